//! `--set`, linking, pruning, and what is read from the lighting semantic graph.

mod linking;
mod lints;
mod material;
mod random;
mod set;
mod stats;
mod view;

use seedance::{Compiler, Shader, Source};

const HEADER: &str = "#version 450\n#extension GL_SEEDANCE_lighting : require\n";

fn source(name: &str, text: &str) -> Source {
    Source::text(name, [HEADER, text].concat())
}

/// `settings` are `NAME=VALUE`, with spaces between them.
fn setting(settings: &str) -> Compiler {
    let pairs = settings.split_whitespace().map(|setting| setting.split_once('=').unwrap());
    pairs.fold(seedance_tests::compiler(), |compiler, (name, value)| compiler.set(name, value))
}

fn lookups(shader: &Shader) -> usize {
    shader.assembly().matches("OpImageSample").count()
}

fn bindings(shader: &Shader) -> Vec<(u32, u32)> {
    shader.reflection().bindings.iter().map(|binding| (binding.set, binding.binding)).collect()
}
