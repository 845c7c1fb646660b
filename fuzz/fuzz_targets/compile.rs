//! Any bytes are compiled or refused, and what is compiled validates, with and without optimization.
//!
//! The words of the last line choose the stage and the options: `// comp vulkan1_2 g`.

#![no_main]

use seedance::{Compiler, Optimization, Source, Stage, Validation, VulkanVersion, stage_named};
use seedance_fuzz::{accepted, render, shader_and_compiler};

seedance_fuzz::mutate_tokens!("compile.dict");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (shader, compiler) = shader_and_compiler(input);
    let last_line = String::from_utf8_lossy(shader.rsplit(|&byte| byte == b'\n').next().unwrap_or(shader));
    let words = Vec::from_iter(last_line.split_whitespace());
    let stage = words.iter().find_map(|word| stage_named(word)).unwrap_or(Stage::Fragment);
    let sources = [Source::text("a.glsl", shader).stage(stage)];
    let compiler = words.iter().copied().fold(compiler.validation(Validation::Required), with_option);

    let Some(plain) = accepted(compiler.compile(&sources[0])) else { return };
    assert_eq!(plain.reflection().stage, stage);
    render(plain.warnings());
    let goal = if words.contains(&"Os") { Optimization::Size } else { Optimization::Speed };
    accepted(compiler.clone().optimization(goal).compile(&sources[0]));
    if words.contains(&"inspect") {
        assert!(plain.assembly().contains("OpEntryPoint"));
        render(&accepted(compiler.check(&sources[0])).unwrap_or_default());
        accepted(compiler.graph(&sources).map(|graph| graph.to_svg()));
        accepted(compiler.stats(&sources));
        accepted(compiler.ir(&sources[0]));
    }
});

fn with_option(compiler: Compiler, word: &str) -> Compiler {
    match word {
        "g" => compiler.debug_info(true),
        "relaxed" => compiler.relaxed(true),
        "adjust" => compiler.invert_y(true).nan_clamp(true).preserve_bindings(true),
        "vulkan1_1" => compiler.target_env(VulkanVersion::V1_1),
        "vulkan1_2" => compiler.target_env(VulkanVersion::V1_2),
        "vulkan1_3" => compiler.target_env(VulkanVersion::V1_3),
        _ => compiler,
    }
}
