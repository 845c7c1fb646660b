//! Runs glslc on many shaders at once, since starting it takes longer than compiling one.

use std::process::Command;
use std::{fs, io};

use seedance::VulkanVersion;
use seedance_spirv::{BlockLayout, Target, Validation, validate};

use crate::pack::Pack;

/// The words, or why there are none.
pub(crate) type Module = Result<Vec<u32>, String>;

/// A module for each pack. Only a glslc that cannot be started is an error.
pub(crate) fn compile(packs: &[Pack]) -> io::Result<Vec<Module>> {
    let folder = tempfile::tempdir()?;
    let name = |index| format!("{index}.comp");
    let mut errors = String::new();
    for target in VulkanVersion::ALL {
        let mut names = Vec::new();
        for (index, pack) in packs.iter().enumerate().filter(|(_, pack)| pack.target == *target) {
            fs::write(folder.path().join(name(index)), pack.code.to_string())?;
            names.push(name(index));
        }
        if !names.is_empty() {
            let flags = ["-c", "-w", &format!("--target-env=vulkan{target}")];
            let output = Command::new("glslc").current_dir(&folder).args(flags).args(&names).output();
            let output = output.map_err(|error| io::Error::other(format!("cannot run glslc: {error}")))?;
            if output.status.code().is_none() && packs.len() > 1 {
                // It died of one of them, and did not get to the rest.
                let alone = packs.chunks(1).map(compile);
                return Ok(alone.collect::<io::Result<Vec<_>>>()?.concat());
            }
            errors += &String::from_utf8_lossy(&output.stderr);
        }
    }
    let module = |(index, pack): (usize, &Pack)| match fs::read(folder.path().join(name(index) + ".spv")) {
        Ok(bytes) => validated(bytemuck::pod_collect_to_vec(&bytes), pack.target),
        Err(_) => {
            let error = errors.lines().find(|line| line.starts_with(&name(index)));
            Err(error.and_then(|line| line.split_once("error: ")).map_or("it gave no reason", |it| it.1).to_owned())
        }
    };
    Ok(packs.iter().enumerate().map(module).collect())
}

/// A driver may do anything with an invalid module, and glslc does not check its own.
fn validated(words: Vec<u32>, vulkan: VulkanVersion) -> Module {
    let older = VulkanVersion::ALL.iter().filter(|&&version| version < vulkan).count();
    match validate(&words, Target::new(seedance_spirv::VulkanVersion::ALL[older]), BlockLayout::Scalar) {
        Validation::Validated => Ok(words),
        Validation::Refused(reason) | Validation::NotValidated(reason) => Err(format!("spirv-val: {reason}")),
    }
}
