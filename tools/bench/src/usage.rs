//! What a command and its children use, as GNU `time` reports it.
//!
//! A child's peak memory starts from its parent's, so asking from this large process would overstate it.

use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::{Result, timing};

#[derive(Clone, Copy)]
pub(crate) struct Usage {
    pub(crate) wall: Duration,
    /// User and system time, in steps of 10 ms.
    pub(crate) processor: Duration,
    /// Of the largest process.
    pub(crate) peak_bytes: u64,
}

/// Runs `command`, which has to succeed.
pub(crate) fn of(command: &Command) -> Result<Usage> {
    let (report, mut time) = (NamedTempFile::new()?, Command::new("time"));
    time.args(["--format=%U %S %M", "--output"]).arg(report.path()).arg(command.get_program()).args(command.get_args());
    time.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?)))).stdout(Stdio::null());
    if let Some(folder) = command.get_current_dir() {
        time.current_dir(folder);
    }
    let wall = timing::time(|| {
        let output = time.output().map_err(|error| format!("cannot run GNU `time`: {error}"))?;
        let failure = || format!("{:?} failed:\n{}", command.get_program(), String::from_utf8_lossy(&output.stderr));
        if output.status.success() { Ok(()) } else { Err(failure().into()) }
    })?;
    let report = std::fs::read_to_string(report)?;
    let [user, system, kibibytes] = report.split_whitespace().collect::<Vec<_>>()[..] else {
        return Err(format!("`time` reported {report:?}").into());
    };
    let processor = Duration::from_secs_f64(user.parse::<f64>()? + system.parse::<f64>()?);
    Ok(Usage { wall, processor, peak_bytes: kibibytes.parse::<u64>()? * 1024 })
}
