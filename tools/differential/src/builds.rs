//! The four builds of a shader. Ours are made afresh each time, and glslc's are kept in a folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fmt, fs};

use seedance::{Compiler, Optimization, Shader, Source, Validation, VulkanVersion};
use seedance_bench::Result;

/// How many files one glslc process is given.
const BATCH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Plain,
    Optimized,
}

impl Level {
    pub(crate) const ALL: [Self; 2] = [Self::Plain, Self::Optimized];

    fn flag(self) -> &'static str {
        match self {
            Self::Plain => "-O0",
            Self::Optimized => "-O",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Build {
    Glslc(Level),
    Seedc(Level),
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Glslc(level) => write!(f, "glslc {}", level.flag()),
            Self::Seedc(level) => write!(f, "seedc {}", level.flag()),
        }
    }
}

pub(crate) fn ours(file: &Path, level: Level) -> std::result::Result<Shader, seedance::Error> {
    let optimization = if level == Level::Plain { Optimization::None } else { Optimization::Speed };
    let compiler = Compiler::new().target_env(VulkanVersion::V1_2).validation(Validation::Off);
    compiler.optimization(optimization).compile(&Source::file(file))
}

/// glslc's modules: `glslc-O0/NAME.spv` and `glslc-O/NAME.spv` for the shader `NAME`. An empty one is a refusal.
pub(crate) struct Store {
    shaders: PathBuf,
    modules: PathBuf,
}

impl Store {
    pub(crate) fn new(shaders: &Path, modules: &Path) -> Result<Self> {
        Ok(Self { shaders: std::path::absolute(shaders)?, modules: modules.into() })
    }

    pub(crate) fn name_of<'a>(&self, file: &'a Path) -> &'a Path {
        file.strip_prefix(&self.shaders).expect("a file of the folder")
    }

    fn path(&self, file: &Path, level: Level) -> PathBuf {
        let mut path = self.modules.join(format!("glslc{}", level.flag())).join(self.name_of(file));
        path.as_mut_os_string().push(".spv");
        path
    }

    /// Compiles the modules that are missing.
    pub(crate) fn complete(&self, glslc: &Path, files: &[PathBuf]) -> Result {
        // glslc runs in the folder that it writes to.
        let glslc = if glslc.components().count() > 1 { &std::path::absolute(glslc)? } else { glslc };
        for level in Level::ALL {
            let mut missing = BTreeMap::<_, Vec<_>>::new();
            for file in files.iter().filter(|file| !self.path(file, level).exists()) {
                missing.entry(self.path(file, level).with_file_name("")).or_default().push(file);
            }
            for (folder, batch) in missing.iter().flat_map(|(it, files)| files.chunks(BATCH).map(move |all| (it, all)))
            {
                fs::create_dir_all(folder)?;
                let mut command = Command::new(glslc);
                command.current_dir(folder).args([level.flag(), "--target-env=vulkan1.2", "-c"]).args(batch);
                let status = command.stderr(Stdio::null()).status();
                let status = status.map_err(|error| format!("cannot run `{}`: {error}", glslc.display()))?;
                if status.code().is_none() {
                    return Err(format!("`{}` ended with {status}", glslc.display()).into());
                }
                let paths = batch.iter().map(|file| self.path(file, level));
                paths.filter(|path| !path.exists()).try_for_each(|path| fs::write(path, []))?;
            }
        }
        Ok(())
    }

    pub(crate) fn read(&self, file: &Path, level: Level) -> Result<Vec<u32>> {
        let bytes = fs::read(self.path(file, level))?;
        let words: Vec<_> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        if words.is_empty() { Err("it refuses the shader".into()) } else { Ok(words) }
    }
}
