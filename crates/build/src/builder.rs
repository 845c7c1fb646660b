//! The options, and the two ways to use them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use seedance::blob::Blob;
use seedance::project::{self, Cache, Manifest};
use seedance::{Compiler, Optimization};

use crate::cargo::{self, Instructions};
use crate::rust::{self, Crates};
use crate::{Error, folder};

const CACHE_BYTES: u64 = 256 << 20;

type Change = Arc<dyn Fn(Compiler) -> Compiler + Send + Sync>;

/// [`compile_dir`](crate::compile_dir) and [`compile_manifest`](crate::compile_manifest) with options, and with errors
/// returned.
///
/// ```no_run
/// use seedance_build::seedance::VulkanVersion;
///
/// seedance_build::Builder::new()
///     .define("MAX_LIGHTS", "16")
///     .configure(|compiler| compiler.target_env(VulkanVersion::V1_2))
///     .bytemuck(true)
///     .compile_dir("shaders")?;
/// # Ok::<(), seedance_build::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Builder {
    changes: Vec<Change>,
    crates: Crates,
    out_dir: Option<PathBuf>,
    name: Option<String>,
}

impl Builder {
    /// Optimizes, uses no other crate, and writes `shaders.rs` to `OUT_DIR`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Changes any of the compiler's options, after those of a manifest have been applied.
    pub fn configure(mut self, change: impl Fn(Compiler) -> Compiler + Send + Sync + 'static) -> Self {
        self.changes.push(Arc::new(change));
        self
    }

    /// Defines a macro in every shader.
    pub fn define(self, name: impl Into<String>, value: impl Into<String>) -> Self {
        let (name, value) = (name.into(), value.into());
        self.configure(move |compiler| compiler.define(&name, &value))
    }

    /// Adds a folder to look in for included files. With a manifest, the path starts from the manifest's folder.
    pub fn include_dir(self, folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        self.configure(move |compiler| compiler.include_dir(&folder))
    }

    /// Derives `bytemuck::Pod` and `Zeroable` for each struct. The crate needs bytemuck's features `derive` and
    /// `min_const_generics`.
    pub fn bytemuck(mut self, bytemuck: bool) -> Self {
        self.crates.bytemuck = bytemuck;
        self
    }

    /// Uses glam's vectors and matrices wherever they lie in memory as the shader's do.
    pub fn glam(mut self, glam: bool) -> Self {
        self.crates.glam = glam;
        self
    }

    /// Writes `NAME.rs` instead of `shaders.rs`, so that a script can generate more than one file.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Writes to `folder` instead of `OUT_DIR`.
    pub fn out_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { out_dir: Some(folder.into()), ..self }
    }

    /// Compiles each shader in `folder` and its subfolders by itself. `folder` is also searched for included files.
    pub fn compile_dir(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let compiler = self.configured(Compiler::new().optimization(Optimization::Speed)).include_dir(folder.as_ref());
        self.generate(|_, cargo| {
            Ok(rust::for_shaders(&folder::compile(folder.as_ref(), &compiler, cargo)?, self.crates))
        })
    }

    /// Builds the pipelines of a manifest.
    pub fn compile_manifest(&self, manifest: impl AsRef<Path>) -> Result<(), Error> {
        self.generate(|out_dir, cargo| {
            cargo.watch(manifest.as_ref());
            let manifest = Manifest::read(manifest.as_ref())?.configure(|compiler| self.configured(compiler));
            let cache = Cache::new(out_dir.join("seedance-cache")).max_bytes(CACHE_BYTES);
            let build = project::Builder::new().jobs(cargo::jobs()).cache(cache).build(&manifest);
            build.input_files().chain(build.missing_files()).for_each(|path| cargo.watch(path));
            if build.has_errors() {
                return Err(Error::Compile(build.diagnostics().to_vec()));
            }
            cargo.warn(build.diagnostics());
            let mut pipelines = Vec::new();
            for output in build.outputs() {
                let (file, bytes) = (format!("{}/{}.seedblob", self.file_stem(), output.name()), output.bytes());
                write(&out_dir.join(&file), bytes)?;
                let blob = Blob::parse(bytes).expect("a build that is not sharded makes whole blobs");
                pipelines.push(rust::Pipeline { blob, bytes, file });
            }
            Ok(rust::for_pipelines(&pipelines, self.crates))
        })
    }

    fn configured(&self, compiler: Compiler) -> Compiler {
        self.changes.iter().fold(compiler, |compiler, change| change(compiler))
    }

    fn file_stem(&self) -> &str {
        self.name.as_deref().unwrap_or("shaders")
    }

    /// Cargo is told what to watch even after a failure, since the script may go on without the shaders.
    fn generate(&self, code: impl FnOnce(&Path, &mut Instructions) -> Result<String, Error>) -> Result<(), Error> {
        let out_dir = self.out_dir.clone().or_else(|| std::env::var_os("OUT_DIR").map(PathBuf::from));
        let out_dir = out_dir.ok_or(Error::NoOutDir)?;
        fs::create_dir_all(&out_dir).map_err(Error::at(&out_dir))?;
        let mut cargo = Instructions::new(&out_dir);
        let code = code(&out_dir, &mut cargo);
        cargo.print();
        write(&out_dir.join(format!("{}.rs", self.file_stem())), code?.as_bytes())
    }
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, bytes)).map_err(Error::at(path))
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("out_dir", &self.out_dir).field("name", &self.name).finish_non_exhaustive()
    }
}
