//! A folder to run `seedc` in.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

pub(crate) const EMPTY: &str = "#version 450\nvoid main() {}\n";
pub(crate) const BROKEN: &str = "#version 450\nvoid main() { float a = missing; }\n";
pub(crate) const WARNS: &str = "#version 450\n#extension GL_EXT_unheard_of : enable\nvoid main() {}\n";
pub(crate) const MAGIC: [u8; 4] = [0x03, 0x02, 0x23, 0x07];

pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub(crate) fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// What the folder itself holds, sorted, with spaces between.
    pub(crate) fn listing(&self) -> String {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names.join(" ")
    }

    /// `line` is split as a shell would split it.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_seedc"));
        command.args(shlex::split(line).unwrap()).current_dir(&self.0).env("SEEDANCE_CACHE", self.path(".cache"));
        command
    }

    pub(crate) fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    pub(crate) fn run_with_input(&self, line: &str, input: &str) -> Output {
        let mut command = self.command(line);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    }

    /// The standard output of a run that must succeed in silence.
    #[track_caller]
    pub(crate) fn prints(&self, line: &str) -> String {
        String::from_utf8(silent(self.run(line))).unwrap()
    }

    #[track_caller]
    pub(crate) fn succeeds(&self, line: &str) {
        assert_eq!(self.prints(line), "");
    }

    /// The standard error of a run that must fail.
    #[track_caller]
    pub(crate) fn fails(&self, line: &str) -> String {
        said(self.run(line), 1)
    }

    /// The standard error of a run that must succeed.
    #[track_caller]
    pub(crate) fn says(&self, line: &str) -> String {
        said(self.run(line), 0)
    }

    #[track_caller]
    pub(crate) fn assembly(&self, line: &str) -> String {
        self.prints(&format!("-S -o - {line}"))
    }
}

/// The standard output of a success that said nothing.
#[track_caller]
pub(crate) fn silent(output: Output) -> Vec<u8> {
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
    output.stdout
}

#[track_caller]
pub(crate) fn said(output: Output, status: i32) -> String {
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(status), 0), "{stderr}");
    stderr
}

#[track_caller]
pub(crate) fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

#[track_caller]
pub(crate) fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "`{part}` is in:\n{text}");
}
