//! Finds the shaders in a folder, and compiles each by itself.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::thread;

use seedance::project::find_shaders;
use seedance::{Compiler, Diagnostic, Optimization, Reflection, Shader, Source, Validation};

use crate::Error;
use crate::cargo::{self, Instructions};

pub(crate) struct Compiled {
    /// From the folder.
    pub(crate) path: PathBuf,
    pub(crate) words: Vec<u32>,
    /// Of all that the shader declares, so that the generated code does not change with what it uses.
    pub(crate) reflection: Reflection,
}

pub(crate) fn compile(folder: &Path, compiler: &Compiler, cargo: &mut Instructions) -> Result<Vec<Compiled>, Error> {
    cargo.watch(folder);
    let paths = find_shaders(folder).map_err(Error::at(folder))?;
    let (mut compiled, mut diagnostics) = (Vec::new(), Vec::<Diagnostic>::new());
    let mut said = HashSet::new();
    for (path, outcome) in paths.iter().zip(compile_all(&paths, compiler)) {
        let (remarks, included, missing) = match &outcome {
            Ok((shader, _)) => (shader.warnings(), shader.included_files(), shader.missing_files()),
            Err(error) => (error.diagnostics(), error.included_files(), error.missing_files()),
        };
        included.iter().chain(missing).chain([path]).for_each(|path| cargo.watch(path));
        // What is wrong in an included file is wrong in each shader that includes it.
        diagnostics.extend(remarks.iter().filter(|it| said.insert(it.render(seedance::Style::Short))).cloned());
        if let Ok((shader, reflection)) = outcome {
            let path = path.strip_prefix(folder).unwrap_or(path).to_owned();
            compiled.push(Compiled { path, words: shader.into_words(), reflection });
        }
    }
    if compiled.len() < paths.len() {
        return Err(Error::Compile(diagnostics));
    }
    cargo.warn(&diagnostics);
    Ok(compiled)
}

fn compile_all(paths: &[PathBuf], compiler: &Compiler) -> Vec<Result<(Shader, Reflection), seedance::Error>> {
    let as_written = compiler.clone().optimization(Optimization::None).validation(Validation::Off);
    let compile = |path| {
        let source = Source::file(path);
        Ok((compiler.compile(&source)?, as_written.compile(&source)?.reflection().clone()))
    };
    thread::scope(|scope| {
        let shares = paths.chunks(paths.len().div_ceil(cargo::jobs().get()).max(1));
        let workers = Vec::from_iter(shares.map(|share| scope.spawn(|| Vec::from_iter(share.iter().map(&compile)))));
        workers.into_iter().flat_map(|worker| worker.join().expect("the compiler catches its panics")).collect()
    })
}
