//! What a build script and cargo tell each other.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use seedance::Diagnostic;

use crate::Error;

/// How many threads cargo wants used.
pub(crate) fn jobs() -> NonZero<usize> {
    let given = std::env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok());
    given.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZero::<usize>::MIN)
}

/// Cargo shows the standard error of a script that fails.
pub(crate) fn fail(error: &Error) -> ! {
    let _ = writeln!(io::stderr(), "{error}");
    std::process::exit(1)
}

/// The lines for a script's standard output.
pub(crate) struct Instructions {
    out_dir: PathBuf,
    watched: BTreeSet<String>,
    warnings: Vec<String>,
}

impl Instructions {
    pub(crate) fn new(out_dir: &Path) -> Self {
        let out_dir = out_dir.canonicalize().unwrap_or_else(|_| out_dir.to_owned());
        Self { out_dir, watched: BTreeSet::new(), warnings: Vec::new() }
    }

    /// Whether the script writes somewhere in `folder`.
    fn holds_output(&self, folder: &Path) -> bool {
        folder.canonicalize().is_ok_and(|folder| self.out_dir.starts_with(folder))
    }

    /// Has the script run again if `path`, or anything in it, changes, appears or goes.
    ///
    /// Cargo would run it every time if it were told of a path that does not exist, so the nearest folder that does is
    /// named instead, as it is for a path that a line of text cannot hold. It would do the same for a folder that the
    /// build writes to, which is therefore left out.
    pub(crate) fn watch(&mut self, path: &Path) {
        let names = path.ancestors().filter_map(Path::to_str).map(|name| if name.is_empty() { "." } else { name });
        let mut usable = names.filter(|name| !name.contains(['\n', '\r']) && name.trim_end() == *name);
        if let Some(name) = usable.find(|name| Path::new(name).exists())
            && !self.holds_output(name.as_ref())
        {
            self.watched.insert(name.to_owned());
        }
    }

    pub(crate) fn warn(&mut self, warnings: &[Diagnostic]) {
        self.warnings.extend(warnings.iter().map(Diagnostic::to_string));
    }

    fn text(&self) -> String {
        let watched = self.watched.iter().map(|name| format!("cargo::rerun-if-changed={name}\n"));
        let lines = self.warnings.iter().flat_map(|text| text.strip_prefix("warning").unwrap_or(text).lines());
        watched.chain(lines.map(|line| format!("cargo::warning={line}\n"))).collect()
    }

    pub(crate) fn print(&self) {
        print!("{}", self.text());
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn only_paths_that_will_not_rerun_the_script_for_ever_are_named() {
        let root = tempfile::tempdir().unwrap();
        let path = |name: &str| root.path().join(name);
        for folder in ["target/out", "include", "odd"] {
            fs::create_dir_all(path(folder)).unwrap();
        }
        fs::write(path("a.frag"), "").unwrap();
        let mut instructions = Instructions::new(&path("target/out"));
        for name in ["a.frag", "include/not/yet.glsl", "absent.glsl", "target", "odd/a\ncargo::rustc-cfg=b"] {
            instructions.watch(&path(name));
        }
        let lines =
            ["a.frag", "include", "odd"].map(|name| format!("cargo::rerun-if-changed={}\n", path(name).display()));
        assert_eq!(instructions.text(), lines.concat());
    }
}
