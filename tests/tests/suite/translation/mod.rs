//! WGSL, MSL and HLSL. The WGSL runs through wgpu, and has to give what the SPIR-V gives on Vulkan.

mod interface;
mod pixels;
mod refusals;
mod values;
mod webgpu;

use seedance::translation::{Language, Translation};
use seedance::{Compiler, Source};
use seedance_tests::repository_file;

const LANGUAGES: [Language; 3] = [Language::Wgsl, Language::Msl, Language::Hlsl];

#[track_caller]
fn translate(compiler: &Compiler, source: &Source, language: Language) -> Translation {
    compiler.translate(source, language).unwrap_or_else(|error| panic!("{error}"))
}

fn shader(name: &str) -> Source {
    Source::file(repository_file("tests/shaders/translation").join(name))
}
