//! The extensions on types and memory.

mod atomics;
mod descriptors;
mod layouts;
mod references;
mod widths;

use std::fs;

use seedance::{Shader, Source, VulkanVersion};
use seedance_tests::{DEVICE, PLAIN_AND_OPTIMIZED, compiler, on_newer_lavapipe, repository_file};
use seedance_vulkan::{self as vulkan, Dispatch, Resource, Resources};

/// A file of `tests/shaders/types`, without and with optimisation.
fn compiled(name: &str, target: VulkanVersion) -> [Shader; 2] {
    let source = Source::file(repository_file("tests/shaders/types").join(name));
    PLAIN_AND_OPTIMIZED.map(|optimization| {
        let shader = compiler().target_env(target).optimization(optimization).compile(&source);
        shader.unwrap_or_else(|error| panic!("{error}"))
    })
}

/// Runs a shader that includes `expect.glsl`, and passes each of its checks once. A test calls this once, last.
fn checks_itself(name: &str, resources: Resources) {
    let text = fs::read_to_string(repository_file("tests/shaders/types").join(name)).unwrap();
    let resources = resources.bind((0, 0), Resource::storage_buffer(&[0_u32; 3]));
    on_newer_lavapipe(|| {
        for shader in compiled(name, VulkanVersion::V1_2) {
            let output = DEVICE.run(&Dispatch::new(vulkan::Shader::new(shader.words())), &resources);
            let outcome: Vec<u32> = output.unwrap_or_else(|error| panic!("{error}")).read((0, 0)).unwrap();
            assert_eq!(outcome[0], 0, "the check on this line of {name} failed");
            assert_eq!(outcome[1] as usize, text.matches("EXPECT(").count());
        }
    });
}

fn features(shader: &Shader) -> Vec<&str> {
    shader.reflection().requirements.features.iter().map(String::as_str).collect()
}

/// Checks that a compute shader with these extensions is refused in words that include `expected`.
#[track_caller]
fn refuses(extensions: &[&str], text: &str, expected: &str) {
    let lines: String = extensions.iter().map(|name| format!("#extension GL_{name} : require\n")).collect();
    let source = Source::text("refused.comp", format!("#version 450\n{lines}{text}"));
    let error = compiler().target_env(VulkanVersion::V1_2).compile(&source).expect_err(text).to_string();
    assert!(error.contains(expected) && !error.contains("internal"), "{error}");
}
