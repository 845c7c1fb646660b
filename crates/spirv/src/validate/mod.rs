//! Holds a module against Khronos's validator: the bundled one if there is one, or else `spirv-val` on `PATH`.
//!
//! A validator that is older than the module cannot judge it, so its complaint about an unknown capability or target
//! is not a refusal. Where the bundled one refuses, a newer one on `PATH` has the last word.

#[cfg(feature = "bundled-validator")]
mod bundled;

use std::io::{self, Write};
use std::process::{Command, Output, Stdio};

use seedance_ir::{Module, Packing, Space};

use crate::Target;

#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Validation {
    Validated,
    /// No validator could judge the module, for this reason.
    NotValidated(String),
    /// What the validator said.
    Refused(String),
}

/// The rules for offsets and strides in blocks. Each admits all that those before it do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum BlockLayout {
    #[default]
    Standard,
    /// The device feature `uniformBufferStandardLayout`.
    Std430Uniforms,
    /// The device feature `scalarBlockLayout`.
    Scalar,
    /// `workgroupMemoryExplicitLayoutScalarBlockLayout` too.
    ScalarShared,
}

impl BlockLayout {
    /// The strictest rules that admit the packings that `module` asks for.
    pub fn of(module: &Module) -> Self {
        let needed = module.globals.values().map(|global| match (global.packing, global.space) {
            (Some(Packing::Scalar), Space::Shared) => Self::ScalarShared,
            (Some(Packing::Scalar), _) => Self::Scalar,
            (Some(Packing::Std430), Space::Uniform) => Self::Std430Uniforms,
            _ => Self::Standard,
        });
        needed.max().unwrap_or_default()
    }
}

pub fn validate(words: &[u32], target: Target, layout: BlockLayout) -> Validation {
    #[cfg(feature = "bundled-validator")]
    match bundled::complaint(words, target, layout).map_or(Validation::Validated, |said| judge(&said)) {
        // Its bindings have no option for these rules.
        _ if layout == BlockLayout::ScalarShared => {}
        Validation::NotValidated(_) => {}
        Validation::Refused(complaint) if bundled::may_be_mistaken(&complaint) => {
            return match installed_release() {
                Some(release) if release > bundled::RELEASE => with_installed(words, target, layout),
                _ => Validation::NotValidated(format!("the bundled validator misjudges such modules: {complaint}")),
            };
        }
        Validation::Refused(_) if installed_release().is_some_and(|release| release > bundled::RELEASE) => {}
        verdict => return verdict,
    }
    with_installed(words, target, layout)
}

/// The year and the number of the `spirv-val` on `PATH`, which says `SPIRV-Tools v2025.3 …`.
#[cfg(feature = "bundled-validator")]
fn installed_release() -> Option<(u32, u32)> {
    let said = Command::new("spirv-val").arg("--version").stdin(Stdio::null()).output().ok()?.stdout;
    let mut numbers =
        said.split(|byte| !byte.is_ascii_digit()).filter_map(|digits| str::from_utf8(digits).ok()?.parse().ok());
    numbers.next().zip(numbers.next())
}

fn with_installed(words: &[u32], target: Target, layout: BlockLayout) -> Validation {
    let mut command = Command::new("spirv-val");
    command.args(["--target-env", target.environment()]).args(match layout {
        BlockLayout::Standard => &[][..],
        BlockLayout::Std430Uniforms => &["--uniform-buffer-standard-layout"],
        BlockLayout::Scalar => &["--scalar-block-layout"],
        BlockLayout::ScalarShared => &["--scalar-block-layout", "--workgroup-scalar-block-layout"],
    });
    match run(command.arg("-"), words) {
        Ok(output) if output.status.success() => Validation::Validated,
        Ok(output) if output.status.code() == Some(1) => judge(&String::from_utf8_lossy(&output.stderr)),
        Ok(output) => Validation::NotValidated(format!("spirv-val ended with {}", output.status)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Validation::NotValidated("no spirv-val that knows this module is on PATH".into())
        }
        Err(error) => Validation::NotValidated(format!("spirv-val could not be run: {error}")),
    }
}

fn run(command: &mut Command, words: &[u32]) -> io::Result<Output> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let sent = child.stdin.take().map_or(Ok(()), |mut input| input.write_all(&bytes));
    let output = child.wait_with_output()?;
    // One that dislikes its flags exits without reading, and then what it said matters more than the broken pipe.
    if output.status.success() { sent.map(|()| output) } else { Ok(output) }
}

fn judge(complaint: &str) -> Validation {
    const TOO_OLD: [&str; 2] = ["Invalid capability operand", "Unrecognized target env"];
    let complaint = complaint.trim();
    if TOO_OLD.iter().any(|sign| complaint.contains(sign)) {
        Validation::NotValidated(format!("the validator is older than the module: {complaint}"))
    } else {
        Validation::Refused(complaint.into())
    }
}
