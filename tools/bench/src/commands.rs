//! seedc beside glslc.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::table::Row;
use crate::usage::{self, Usage};
use crate::{Result, timing};

/// Peak memory of a process for each file is taken on this many of the largest.
const LARGEST_FILES: usize = 10;

pub(crate) struct Contest {
    pub(crate) seedc: Tool,
    pub(crate) glslc: Tool,
    pub(crate) runs: NonZero<usize>,
}

impl Contest {
    pub(crate) fn process_each(&self, files: &[PathBuf]) -> Result<Row> {
        let mut files = self.common_ground(files, "-O0")?;
        files.sort_by_cached_key(|file| Reverse(file.metadata().map_or(0, |it| it.len())));
        let sides = [(&self.seedc, &["--validate=required"][..]), (&self.glslc, &[])];
        let (mut times, mut peaks) = ([Duration::ZERO; 2], [0; 2]);
        for (index, file) in files.iter().enumerate() {
            for (side, (tool, flags)) in sides.into_iter().enumerate() {
                times[side] += tool.time(&[file], flags)?;
                if index < LARGEST_FILES {
                    peaks[side] = tool.usage(&[file], flags)?.peak_bytes.max(peaks[side]);
                }
            }
        }
        Ok(Row { work: "a process each, validated".into(), rival: "glslc", times, peak_bytes: Some(peaks) })
    }

    /// Without and with validation, beside the same runs of glslc.
    pub(crate) fn one_process(&self, files: &[PathBuf], level: &str) -> Result<[Row; 2]> {
        let files = self.common_ground(files, level)?;
        let seedc = |validation| self.seedc.usage(&files, &["-j1", level, validation]);
        let glslc = || self.glslc.usage(&files, &[level]);
        let sides: [&dyn Fn() -> _; 3] = [&|| seedc("--no-validate"), &|| seedc("--validate=required"), &glslc];
        let [unvalidated, validated, theirs] = timing::medians_by(self.runs, sides, |usage| usage.wall)?;
        Ok([(unvalidated, "not validated"), (validated, "validated")].map(|(ours, validation)| Row {
            work: format!("one process, `{level}`, {validation}"),
            rival: "glslc",
            times: [ours.wall, theirs.wall],
            peak_bytes: Some([ours.peak_bytes, theirs.peak_bytes]),
        }))
    }

    pub(crate) fn two_threads(&self, files: &[PathBuf]) -> Result<Row> {
        let mut files = Vec::from_iter(files.iter().map(PathBuf::as_path));
        let compiled = self.seedc.sizes(&files, "-O0")?;
        files.retain(|file| compiled.contains_key(file));
        let with = |threads| self.seedc.time(&files, &[threads, "--validate=required"]);
        let times = timing::medians(self.runs, [&|| with("-j2"), &|| with("-j1")])?;
        Ok(Row { work: "two threads, validated".into(), rival: "one thread", times, peak_bytes: None })
    }

    /// Runs a project's own build once with each compiler, which it takes from `$GLSLC`. Compares processor time.
    pub(crate) fn script(&self, script: &str) -> Result<Row> {
        let with = |tool: &Tool| {
            let outputs = tool.output_folder()?;
            usage::of(Command::new("sh").args(["-ec", script]).env("GLSLC", &tool.program).current_dir(&outputs))
        };
        let both = [with(&self.seedc)?, with(&self.glslc)?];
        let (times, peaks) = (both.map(|it| it.processor), both.map(|it| it.peak_bytes));
        Ok(Row { work: "its own build, in processor time".into(), rival: "glslc", times, peak_bytes: Some(peaks) })
    }

    /// The files that both compile at `level`. This also warms the caches.
    fn common_ground<'a>(&self, files: &'a [PathBuf], level: &str) -> Result<Vec<&'a Path>> {
        let mut files: Vec<_> = files.iter().map(PathBuf::as_path).collect();
        let sizes = [self.seedc.sizes(&files, level)?, self.glslc.sizes(&files, level)?];
        files.retain(|file| sizes.iter().all(|sizes| sizes.contains_key(file)));
        let [ours, theirs] = sizes.each_ref().map(|sizes| files.iter().map(|file| sizes[file]).sum::<u64>());
        let (by_us, by_them, by_both) = (sizes[0].len(), sizes[1].len(), files.len());
        println!("  {level}: seedc compiles {by_us}, glslc {by_them} and both {by_both}, to {ours} and {theirs} bytes");
        if files.is_empty() { Err("there is nothing to time".into()) } else { Ok(files) }
    }
}

/// A compiler with glslc's command line.
pub(crate) struct Tool {
    program: PathBuf,
    flags: Vec<OsString>,
    scratch: PathBuf,
}

impl Tool {
    pub(crate) fn new(program: &Path, flags: &[OsString], scratch: &Path) -> Result<Self> {
        // It runs in another folder. A bare name is for `PATH` to find.
        let program = if program.components().count() > 1 { std::path::absolute(program)? } else { program.into() };
        Ok(Self { program, flags: flags.to_vec(), scratch: scratch.to_owned() })
    }

    fn output_folder(&self) -> Result<TempDir> {
        Ok(TempDir::new_in(&self.scratch).map_err(|error| format!("cannot use the scratch folder: {error}"))?)
    }

    fn command(&self, files: &[&Path], flags: &[&str], outputs: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.args(["-c", "-w"]).args(&self.flags).args(flags).args(files).current_dir(outputs);
        command
    }

    fn usage(&self, files: &[&Path], flags: &[&str]) -> Result<Usage> {
        let outputs = self.output_folder()?;
        usage::of(&self.command(files, flags, outputs.path()))
    }

    fn run(&self, files: &[&Path], flags: &[&str], outputs: &Path) -> Result<ExitStatus> {
        let status = self.command(files, flags, outputs).stdout(Stdio::null()).stderr(Stdio::null()).status();
        Ok(status.map_err(|error| format!("cannot run `{}`: {error}", self.program.display()))?)
    }

    pub(crate) fn time(&self, files: &[&Path], flags: &[&str]) -> Result<Duration> {
        let outputs = self.output_folder()?;
        timing::time(|| match self.run(files, flags, outputs.path())? {
            status if status.success() => Ok(()),
            status => Err(format!("`{} {}` failed: {status}", self.program.display(), flags.join(" ")).into()),
        })
    }

    /// The size of the module of each file that compiles.
    fn sizes<'a>(&self, files: &[&'a Path], level: &str) -> Result<HashMap<&'a Path, u64>> {
        let (mut sizes, mut groups) = (HashMap::new(), with_distinct_names(files));
        while let Some(group) = groups.pop() {
            let outputs = self.output_folder()?;
            let has_crashed = !matches!(self.run(&group, &[level], outputs.path())?.code(), Some(0 | 1));
            if !has_crashed {
                sizes.extend(group.iter().filter_map(|&file| Some((file, output_size(outputs.path(), file)?))));
            } else if group.len() > 1 {
                groups.extend(group.chunks(group.len().div_ceil(2)).map(<[_]>::to_vec));
            }
        }
        Ok(sizes)
    }
}

fn output_size(outputs: &Path, file: &Path) -> Option<u64> {
    let name = [file.file_name()?, "spv".as_ref()].join(".".as_ref());
    Some(outputs.join(name).metadata().ok()?.len())
}

/// Splits `files` into groups within which no two have one name, and hence one output.
fn with_distinct_names<'a>(files: &[&'a Path]) -> Vec<Vec<&'a Path>> {
    let (mut groups, mut rest) = (Vec::new(), files.to_vec());
    while !rest.is_empty() {
        let (mut names, group) = (HashSet::new(), std::mem::take(&mut rest));
        let (first, repeated) = group.into_iter().partition(|file| names.insert(file.file_name()));
        groups.push(first);
        rest = repeated;
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn namesakes_go_to_different_groups() {
        let [a, b, c] = ["x/lit.frag", "y/lit.frag", "y/lit.vert"].map(Path::new);
        assert_eq!(with_distinct_names(&[a, b, c]), [vec![a, c], vec![b]]);
    }
}
