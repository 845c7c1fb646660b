//! Runs what was emitted on lavapipe.

use std::sync::LazyLock;

use libtest_mimic::Trial;
use seedance_spirv::{SpirvVersion, Target, VulkanVersion};
use seedance_vulkan::{Device, Dispatch, Preference, Resource, Resources, Shader};

use crate::programs::{Block, Exit, Random};
use crate::{emit_valid, options, parse, trials};

static DEVICE: LazyLock<Device> =
    LazyLock::new(|| Device::builder().prefer(Preference::Lavapipe).validation(true).open().unwrap());

pub(crate) fn trials() -> Vec<Trial> {
    trials![random_control_flow_is_valid, random_control_flow_computes_what_it_means, copies_change_the_layout]
}

/// The buffer at binding 0 after one workgroup.
fn run(shader: Shader, resources: &Resources) -> Vec<u32> {
    DEVICE.run(&Dispatch::new(shader), resources).unwrap().read((0, 0)).unwrap()
}

const INVOCATIONS: usize = 32;

/// A shader in which each invocation passes a number of its own through each of the programs.
fn random_shader(seed: u32, count: usize) -> (Vec<Block>, String) {
    let mut random = Random(seed);
    let programs: Vec<_> = (0..count).map(|_| Block::random(&mut random, 3, Exit::Return, &[Exit::Return])).collect();
    let mut text = format!(
        "block !Data {{\nrows : array<array<u32, {INVOCATIONS}>>\n}}\n\
         global @data : buffer !Data [std430, set = 0, binding = 0]\n\
         global @index : input u32 [built_in = LocalInvocationIndex]\n\
         entry compute @main [workgroup_size = [{INVOCATIONS}u, 1u, 1u]]\n"
    );
    let mut main = "func @main() {\n%0 = load @index : u32\n".to_owned();
    for (row, program) in programs.iter().enumerate() {
        text += &format!("func @f{row}(%0 : u32) -> u32 {{\n{}}}\n", program.write(&mut 1, 0, 0));
        let [place, before, after] = [1, 2, 3].map(|offset| 3 * row + offset);
        main += &format!(
            "%{place} = access @data, 0, {row}, %0 : ptr<buffer, u32>\n%{before} = load %{place} : u32\n\
             %{after} = call @f{row}(%{before} : u32) -> u32\nstore %{place}, %{after}\n"
        );
    }
    (programs, text + &main + "return\n}\n")
}

fn random_control_flow_is_valid() {
    for (seed, vulkan) in (100..).zip(VulkanVersion::ALL) {
        emit_valid(&parse(&random_shader(seed, 300).1), &options(vulkan));
    }
}

fn random_control_flow_computes_what_it_means() {
    const PROGRAMS: usize = 20;
    let inputs: Vec<_> = (0..(PROGRAMS * INVOCATIONS) as u32).map(|index| index.wrapping_mul(0x9e37_79b9)).collect();
    for seed in 0..10 {
        let (programs, text) = random_shader(seed, PROGRAMS);
        let words = emit_valid(&parse(&text), &options(VulkanVersion::V1_0));
        let outputs = run(Shader::new(&words), &Resources::new().bind((0, 0), Resource::storage_buffer(&inputs)));
        for (index, (&input, output)) in inputs.iter().zip(outputs).enumerate() {
            let row = index / INVOCATIONS;
            assert_eq!(output, programs[row].run(input).1, "@f{row}({input}) of\n{text}");
        }
    }
}

fn copies_change_the_layout() {
    const SPECIALIZED: u32 = 5;
    let module = parse(include_str!("cases/copies.ir"));
    // In std140 each item is 48 bytes: a bool, then two numbers 16 bytes apart. In std430 it is 12.
    let padded = |item| [item % 2 * 7, 0, 0, 0, item, 0, 0, 0, 1000 + item, 0, 0, 0];
    let input: Vec<u32> = (0..1 + 100 + SPECIALIZED).flat_map(padded).collect();
    let expected: Vec<u32> = (0..1 + 100 + SPECIALIZED).flat_map(|item| [item % 2, item, 1000 + item]).collect();
    let resources = Resources::new()
        .bind((0, 0), Resource::storage_buffer(&vec![u32::MAX; expected.len()]))
        .bind((0, 1), Resource::uniform_buffer(&input));
    for spirv in [SpirvVersion::V1_0, SpirvVersion::V1_5] {
        let target = Target { vulkan: VulkanVersion::V1_2, spirv };
        let words = emit_valid(&module, &seedance_spirv::EmitOptions { target, ..Default::default() });
        let mut output = run(Shader::new(&words).specialize(0, SPECIALIZED), &resources);
        // Any word but zero is true.
        output.iter_mut().step_by(3).for_each(|flag| *flag = u32::from(*flag != 0));
        assert_eq!(output, expected);
    }
}
