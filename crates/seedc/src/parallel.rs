//! Work on many files at once, with the results taken in order, so that nothing depends on the number of threads.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use clap::Args;
use seedance::threads;

use crate::console::{Console, Outcome};

#[derive(Args, Clone, Copy)]
pub(crate) struct Jobs {
    /// How many files to work on at once [default: the number of processors]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
}

impl Jobs {
    /// Calls `work` for each item on some thread, and `finish` with each success on one of them, in the order of `items`.
    /// A failure is reported in its turn and does not stop the rest.
    pub(crate) fn run<T: Sync, R: Send>(
        self,
        console: Console,
        items: &[T],
        work: impl Fn(&T) -> Outcome<R> + Sync,
        mut finish: impl FnMut(&T, R) -> Outcome + Send,
    ) -> Outcome {
        let mut run_all = || {
            let mut outcome = Ok(());
            in_order(self.threads(items.len()), items, &work, |item, result| {
                if let Err(failure) = console.finish(result.and_then(|product| finish(item, product))) {
                    outcome = Err(failure);
                }
            });
            outcome
        };
        if items.len() > 1 { threads::on_worker(run_all) } else { run_all() }
    }

    fn threads(self, items: usize) -> usize {
        // Counting the processors takes several system calls.
        if items < 2 {
            return 1;
        }
        self.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get).min(items)
    }
}

/// This thread is one of the `threads`, so the work gets done even if no other can be started.
fn in_order<T: Sync, R: Send>(threads: usize, items: &[T], work: impl Fn(&T) -> R + Sync, mut take: impl FnMut(&T, R)) {
    if threads == 1 {
        return items.iter().for_each(|item| take(item, work(item)));
    }
    let claimed = AtomicUsize::new(0);
    let work_on_next = || {
        let index = claimed.fetch_add(1, Ordering::Relaxed);
        items.get(index).map(|item| (index, work(item)))
    };
    thread::scope(|scope| {
        let (sender, finished) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, threads - 1) {
            let help = move || std::iter::from_fn(work_on_next).try_for_each(|done| sender.send(done)).is_ok();
            if threads::spawn(scope, help).is_err() {
                break;
            }
        }
        let (mut waiting, mut turn) = (BTreeMap::new(), 0);
        while let Some((index, result)) =
            finished.try_recv().ok().or_else(work_on_next).or_else(|| finished.recv().ok())
        {
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(&turn) {
                take(&items[turn], result);
                turn += 1;
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    #[test]
    fn results_come_in_order_though_the_work_does_not() {
        // The first item cannot finish until the last has begun.
        let (items, barrier): (Vec<u32>, _) = ((0..100).collect(), Barrier::new(2));
        let mut taken = Vec::new();
        let work = |&item: &u32| {
            if item == 0 || item == 99 {
                barrier.wait();
            }
            item
        };
        super::in_order(3, &items, work, |_, result| taken.push(result));
        assert_eq!(taken, items);
    }
}
