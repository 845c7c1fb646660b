//! Hands files to worker processes, and replaces a worker that dies or stops answering.

use std::io::{self, BufRead, BufReader, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use crate::verdict::{Kind, Message, Verdict};

/// A verdict on each file, in no order. `report` hears of each as it comes.
pub(crate) fn judge(
    files: &[PathBuf],
    jobs: NonZero<usize>,
    timeout: Duration,
    command: &(impl Fn() -> Command + Sync),
    report: &(impl Fn(&Path, &Verdict) + Sync),
) -> io::Result<Vec<Verdict>> {
    let queue = Mutex::new(files.iter());
    let next = || queue.lock().ok()?.next();
    let work = || {
        let (mut verdicts, mut idle) = (Vec::new(), None);
        while let Some(file) = next() {
            let worker = idle.take().map_or_else(|| Worker::start(command()), Ok)?;
            let verdict;
            (verdict, idle) = worker.judge(file, timeout);
            report(file, &verdict);
            verdicts.push(verdict);
        }
        Ok(verdicts)
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..jobs.get()).map(|_| scope.spawn(work)).collect();
        let verdicts = threads.into_iter().map(|thread| thread.join().expect("no thread panics"));
        Ok(verdicts.collect::<io::Result<Vec<_>>>()?.concat())
    })
}

struct Worker {
    process: Child,
    messages: Receiver<Message>,
}

impl Worker {
    fn start(mut command: Command) -> io::Result<Self> {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (output, (sender, messages)) = (process.stdout.take().expect("a pipe"), mpsc::channel());
        thread::spawn(move || {
            let lines = BufReader::new(output).lines().map_while(Result::ok);
            lines.filter_map(|line| Message::from_line(&line)).try_for_each(|message| sender.send(message))
        });
        Ok(Self { process, messages })
    }

    /// Gives the worker back if it can go on.
    fn judge(mut self, file: &Path, timeout: Duration) -> (Verdict, Option<Self>) {
        let mut provisional = Verdict::new(Kind::NotRun, "the worker did not start");
        if writeln!(self.process.stdin.as_mut().expect("a pipe"), "{}", file.display()).is_ok() {
            while let Ok(message) = self.messages.recv_timeout(timeout) {
                match message {
                    Message::Provisional(verdict) => provisional = verdict,
                    Message::Final(verdict) => return (verdict, Some(self)),
                }
            }
        }
        (provisional, None)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Vulkan cannot stop a job, but the end of its process does. This fails only if the process has gone already.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_worker_that_dies_or_hangs_costs_one_file() {
        let script = "while read file; do
            echo noise; echo provisional fault $file
            case $file in dies) exit 1;; hangs) read never;; esac
            echo final same $file
        done";
        let command = || {
            let mut command = Command::new("sh");
            command.args(["-c", script]);
            command
        };
        let files = ["a", "dies", "b", "hangs", "c"].map(PathBuf::from);
        let verdicts = judge(&files, NonZero::<usize>::MIN, Duration::from_secs(5), &command, &|_, _| {}).unwrap();
        let found: Vec<_> = verdicts.iter().map(|verdict| (verdict.kind, verdict.detail.as_str())).collect();
        use Kind::{Fault, Same};
        assert_eq!(found, [(Same, "a"), (Fault, "dies"), (Same, "b"), (Fault, "hangs"), (Same, "c")]);
    }
}
