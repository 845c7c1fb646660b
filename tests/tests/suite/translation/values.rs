//! Compute shaders through wgpu.

use seedance::translation::Language;
use seedance::{Optimization, Source};
use seedance_tests::{DEVICE, PLAIN_AND_OPTIMIZED, compiler, repository_file};
use seedance_vulkan::{Dispatch, Resource, Resources, Shader};

use super::webgpu::{self, Given, Inputs};
use super::{LANGUAGES, shader, translate};
use crate::language::shaders_in;

#[test]
fn every_check_holds_in_wgsl() {
    let own = repository_file("tests/shaders/translation/rewritten.comp");
    let ways = [("0", Optimization::None), ("1", Optimization::None), ("1", Optimization::Speed)];
    for (path, text) in shaders_in("values").into_iter().chain([(own.clone(), std::fs::read_to_string(own).unwrap())]) {
        let is_check = |line: &&str| ["CHECK(", "CLOSE("].iter().any(|word| line.trim_start().starts_with(word));
        let checks = text.lines().filter(is_check).count() as u32;
        for (at_run_time, optimization) in ways {
            let compiler = compiler().define("AT_RUN_TIME", at_run_time).optimization(optimization);
            let wgsl = translate(&compiler, &Source::file(&path), Language::Wgsl);
            let report = webgpu::dispatch(&wgsl, &Inputs { bindings: &[Given::Buffer(&[0; 12])], ..Inputs::default() });
            let (failed_line, made) = (report[0], report[1]);
            assert_eq!(failed_line, 0, "{}:{failed_line} is false ({at_run_time}, {optimization:?})", path.display());
            assert_eq!(made, checks, "{} ({at_run_time}, {optimization:?})", path.display());
        }
    }
}

#[test]
fn memory_is_read_and_written_where_vulkan_has_it() {
    // Each word holds its own number.
    let words: Vec<f32> = (0..=255_u8).map(f32::from).collect();
    let resources = Resources::new()
        .bind((0, 0), Resource::storage_buffer(&words))
        .bind((0, 1), Resource::uniform_buffer(&words))
        .bind((0, 2), Resource::storage_buffer(&words))
        .push_constants(&words[..12]);
    let bytes = bytemuck::cast_slice(&words);
    let bindings = &[(); 3].map(|()| Given::Buffer(bytes));
    for optimization in PLAIN_AND_OPTIMIZED {
        let (compiler, source) = (compiler().optimization(optimization), shader("layouts.comp"));
        let spirv = compiler.compile(&source).unwrap();
        let output = DEVICE.run(&Dispatch::new(Shader::new(spirv.words())), &resources).unwrap();
        let expected = output.read::<u32>((0, 0)).unwrap();
        assert_ne!(bytemuck::cast_slice::<_, u8>(&expected), bytes);
        let [wgsl, ..] = LANGUAGES.map(|language| translate(&compiler, &source, language));
        let found = webgpu::dispatch(&wgsl, &Inputs { bindings, push_constants: &bytes[..48], overrides: &[] });
        assert_eq!(found, expected, "{optimization:?}");
    }
}

#[test]
fn a_workgroup_has_atomics_and_barriers() {
    let text = "#version 450
        layout(local_size_x = 4) in;
        struct Tally { uint total, plain; };
        layout(binding = 0) buffer Results { uvec4 lanes; Tally tallies[2]; uint winners, owner, reversed[4]; };
        shared uint tile[4];
        void main() {
            uint me = gl_LocalInvocationIndex;
            tile[me] = 10u * me;
            atomicAdd(tallies[0].total, me);
            atomicMax(lanes[me], me + 1u);
            if (atomicCompSwap(owner, 0u, 7u) == 0u) atomicAdd(winners, 1u);
            memoryBarrier();
            barrier();
            reversed[me] = atomicExchange(tile[3u - me], 0u);
            if (me == 0u) tallies[1] = tallies[0];
        }";
    for optimization in PLAIN_AND_OPTIMIZED {
        let (compiler, source) = (compiler().optimization(optimization), Source::text("atomics.comp", text));
        let [wgsl, ..] = LANGUAGES.map(|language| translate(&compiler, &source, language));
        let found = webgpu::dispatch(&wgsl, &Inputs { bindings: &[Given::Buffer(&[0; 64])], ..Inputs::default() });
        assert_eq!(found[..14], [1, 2, 3, 4, 6, 0, 6, 0, 1, 7, 30, 20, 10, 0]);
    }
}

#[test]
fn specialization_constants_are_overrides_unless_they_size_something() {
    let text = "#version 450
        layout(constant_id = 0) const int COUNT = 2;
        layout(constant_id = 1) const bool DOUBLED = false;
        layout(constant_id = 2) const int LENGTH = 3;
        layout(binding = 0) buffer Results { int scaled, started, length_of_array; };
        const int SCALED = DOUBLED ? COUNT * 2 : COUNT % 3;
        ivec2 start = ivec2(SCALED, LENGTH);
        shared int scratch[LENGTH + 1];
        void main() {
            scratch[0] = SCALED;
            scaled = scratch[0];
            started = start.x + start.y;
            length_of_array = scratch.length();
        }";
    let source = Source::text("specialized.comp", text);
    let [wgsl, msl, hlsl] = LANGUAGES.map(|language| translate(&compiler(), &source, language));
    assert_eq!([&wgsl, &msl, &hlsl].map(|it| &it.interface().overrides[..]), [&[0, 1][..], &[], &[]]);
    let bindings = &[Given::Buffer(&[0; 12])];
    assert_eq!(webgpu::dispatch(&wgsl, &Inputs { bindings, ..Inputs::default() }), [2, 5, 4]);
    let overrides = &[("0", 5.0), ("1", 1.0)];
    assert_eq!(webgpu::dispatch(&wgsl, &Inputs { bindings, overrides, ..Inputs::default() }), [10, 13, 4]);
}

#[test]
fn the_deepest_branches_do_not_overflow_the_stack() {
    let arms: String = (0..1000).map(|arm| format!("if (x == {arm}u) x = {}u; else ", 7 * arm)).collect();
    let text = format!("#version 450\nlayout(binding = 0) buffer B {{ uint x; }};\nvoid main() {{ {arms} x = 1u; }}");
    let source = Source::text("arms.comp", text);
    for language in [Language::Msl, Language::Hlsl] {
        assert!(translate(&compiler(), &source, language).text().contains("6993u"));
    }
    // WGSL allows 127 braces.
    assert_eq!(compiler().translate(&source, Language::Wgsl).unwrap_err().diagnostics()[0].code(), "E0060");
}

#[test]
fn a_long_sum_is_not_nesting() {
    let text = format!(
        "#version 450\nlayout(binding = 0) buffer B {{ uint x; }};\nvoid main() {{ x = 1u{}; }}",
        " + x".repeat(2000)
    );
    let [wgsl, ..] =
        LANGUAGES.map(|language| translate(&compiler(), &Source::text("sum.comp", text.as_str()), language));
    let bindings = &[Given::Buffer(bytemuck::bytes_of(&3_u32))];
    assert_eq!(webgpu::dispatch(&wgsl, &Inputs { bindings, ..Inputs::default() }), [6001]);
}
