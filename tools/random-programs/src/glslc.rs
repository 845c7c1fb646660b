//! Runs glslc on many shaders at once, since starting it takes longer than compiling one.

use std::process::Command;
use std::{fs, io};

use seedance_spirv::{BlockLayout, Target, Validation, VulkanVersion, validate};

use crate::pack::Pack;

/// Some shaders make glslc take all the memory there is. For later versions of Vulkan, it copies an array of bools out
/// of a buffer with an invalid `OpCopyLogical`.
const SCRIPT: &str = "ulimit -v 2000000; ulimit -t 120; exec glslc -c -w --target-env=vulkan1.0 *.comp";

/// The shell's exit status.
const NOT_FOUND: i32 = 127;

/// The words, or why there are none.
pub(crate) type Module = Result<Vec<u32>, String>;

/// A module for each pack. Only a glslc that cannot be started is an error.
pub(crate) fn compile(packs: &[Pack]) -> io::Result<Vec<Module>> {
    let folder = tempfile::tempdir()?;
    let name = |index| format!("{index}.comp");
    for (index, pack) in packs.iter().enumerate() {
        fs::write(folder.path().join(name(index)), pack.code.to_string())?;
    }
    let output = Command::new("sh").current_dir(&folder).args(["-c", SCRIPT]).output()?;
    if output.status.code() == Some(NOT_FOUND) {
        return Err(io::Error::other("no glslc is on PATH"));
    }
    if output.status.code().is_none() && packs.len() > 1 {
        // It died of one of them, and did not get to the rest.
        return Ok(packs.chunks(1).map(compile).collect::<io::Result<Vec<_>>>()?.concat());
    }
    let errors = String::from_utf8_lossy(&output.stderr);
    let module = |index| match fs::read(folder.path().join(name(index) + ".spv")) {
        Ok(bytes) => validated(bytemuck::pod_collect_to_vec(&bytes)),
        Err(_) => {
            let error = errors.lines().find(|line| line.starts_with(&name(index)));
            Err(error.and_then(|line| line.split_once("error: ")).map_or("it gave no reason", |it| it.1).to_owned())
        }
    };
    Ok((0..packs.len()).map(module).collect())
}

/// A driver may do anything with an invalid module, and glslc does not check its own.
fn validated(words: Vec<u32>) -> Module {
    match validate(&words, Target::new(VulkanVersion::V1_0), BlockLayout::Scalar) {
        Validation::Validated => Ok(words),
        Validation::Refused(reason) | Validation::NotValidated(reason) => Err(format!("spirv-val: {reason}")),
    }
}
