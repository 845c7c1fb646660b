//! Needs `spirv-as` and, unless the validator is bundled, `spirv-val` on `PATH`, and lavapipe.

mod cases;
mod execution;
mod limits;
mod programs;
mod tools;

use libtest_mimic::{Arguments, Trial};
use seedance_ir::Module;
use seedance_spirv::{BlockLayout, EmitOptions, Target, Validation, VulkanVersion, emit, validate};

/// Trials named after these functions.
macro_rules! trials {
    ($($test:ident),+ $(,)?) => {
        vec![$(libtest_mimic::Trial::test(stringify!($test), || Ok($test()))),+]
    };
}
use trials;

fn main() {
    let trials: [Vec<Trial>; 4] = [cases::trials(), execution::trials(), limits::trials(), tools::trials()];
    libtest_mimic::run(&Arguments::from_args(), trials.into_iter().flatten().collect()).exit();
}

fn parse(text: &str) -> Module {
    let module = seedance_ir::text::parse(text).unwrap_or_else(|error| panic!("{error}"));
    seedance_ir::verify(&module).unwrap_or_else(|error| panic!("{error}"));
    module
}

fn options(vulkan: VulkanVersion) -> EmitOptions<'static> {
    EmitOptions { target: Target::new(vulkan), ..EmitOptions::default() }
}

fn emit_valid(module: &Module, options: &EmitOptions<'_>) -> Vec<u32> {
    let words = emit(module, options).unwrap_or_else(|error| panic!("{}", error.message));
    assert_eq!(
        validate(&words, options.target, BlockLayout::of(module)),
        Validation::Validated,
        "{:?}",
        options.target
    );
    words
}
