//! seedc beside glslc.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::{Result, timing};

const NAMES: [&str; 2] = ["seedc", "glslc"];

pub(crate) struct Contest {
    pub(crate) seedc: Tool,
    pub(crate) glslc: Tool,
    pub(crate) runs: NonZero<usize>,
}

impl Contest {
    pub(crate) fn process_each(&self, files: &[PathBuf]) -> Result {
        println!("\na process for each file, seedc validating");
        let (files, _) = self.common_ground(files, "-O0")?;
        let mut times = [Duration::ZERO; 2];
        for file in &files {
            times[0] += self.seedc.time(&[file], &["--validate=required"])?;
            times[1] += self.glslc.time(&[file], &[])?;
        }
        timing::print(NAMES, times, files.len());
        Ok(())
    }

    pub(crate) fn one_process(&self, files: &[PathBuf], level: &str) -> Result {
        println!("\none process, one thread, {level}, seedc not validating");
        let (files, [ours, theirs]) = self.common_ground(files, level)?;
        let seedc = || self.seedc.time(&files, &[level, "--no-validate"]);
        let glslc = || self.glslc.time(&files, &[level]);
        timing::print(NAMES, timing::medians(self.runs, [&seedc, &glslc])?, files.len());
        println!("  seedc wrote {ours} bytes and glslc {theirs}: {:.3} times as much", ours as f64 / theirs as f64);
        Ok(())
    }

    /// The files that both compile at `level`, and how many bytes each side makes of them. This also warms the caches.
    fn common_ground<'a>(&self, files: &'a [PathBuf], level: &str) -> Result<(Vec<&'a Path>, [u64; 2])> {
        let mut files: Vec<_> = files.iter().map(PathBuf::as_path).collect();
        let sizes = [self.seedc.sizes(&files, level)?, self.glslc.sizes(&files, level)?];
        let all = files.len();
        files.retain(|file| sizes.iter().all(|sizes| sizes.contains_key(file)));
        println!(
            "  of {all} files, seedc compiles {}, glslc {} and both {}",
            sizes[0].len(),
            sizes[1].len(),
            files.len()
        );
        if files.is_empty() {
            return Err("there is nothing to time".into());
        }
        let totals = sizes.map(|sizes| files.iter().map(|file| sizes[file]).sum());
        Ok((files, totals))
    }
}

/// A compiler with glslc's command line.
pub(crate) struct Tool {
    program: PathBuf,
    flags: Vec<OsString>,
    scratch: PathBuf,
}

impl Tool {
    pub(crate) fn glslc(program: &Path, flags: &[OsString], scratch: &Path) -> Result<Self> {
        // It runs in another folder. A bare name is for `PATH` to find.
        let program = if program.components().count() > 1 { std::path::absolute(program)? } else { program.into() };
        Ok(Self { program, flags: flags.to_vec(), scratch: scratch.to_owned() })
    }

    pub(crate) fn seedc(program: &Path, flags: &[OsString], scratch: &Path) -> Result<Self> {
        Self::glslc(program, &[flags, &["-j1".into()]].concat(), scratch)
    }

    fn output_folder(&self) -> Result<TempDir> {
        Ok(TempDir::new_in(&self.scratch).map_err(|error| format!("cannot use the scratch folder: {error}"))?)
    }

    fn run(&self, files: &[&Path], flags: &[&str], outputs: &Path) -> Result<ExitStatus> {
        let mut command = Command::new(&self.program);
        command.args(["-c", "-w"]).args(&self.flags).args(flags).args(files);
        let status = command.current_dir(outputs).stderr(Stdio::null()).status();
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
