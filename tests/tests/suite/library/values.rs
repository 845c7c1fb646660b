//! Runs the cases on a device, and compares their gradients with central differences taken in float64.

use std::fmt::Write;

use seedance::{Optimization, Shader};
use seedance_interpret::{Options, Precision, Program};
use seedance_tests::{DEVICE, compile, compiler};
use seedance_vulkan::{self as vulkan, Compare, Dispatch, Filter, Format, Image, Resource, Resources, Sampler, Shape};

use super::cases::{Case, Slope, all_cases};
use super::whole_library;

const PRELUDE: &str = "
    layout(binding = 0) buffer Io { float start; vec4 results[][2]; };
    layout(binding = 1) uniform sampler2D ramp;
    layout(binding = 2) uniform sampler2DShadow wall;
    layout(binding = 3) uniform sampler2DArrayShadow floors;
    layout(binding = 4) uniform samplerCube sky;
    vec4 widen(float value) { return vec4(value, 0, 0, 0); }
    vec4 widen(vec2 value) { return vec4(value, 0, 0); }
    vec4 widen(vec3 value) { return vec4(value, 0); }
    vec4 widen(vec4 value) { return value; }
";

/// The textures that the cases name.
fn resources(cases: usize) -> Resources {
    let linear = Sampler::default().filter(Filter::Linear).mip_filter(Filter::Linear);
    let (square, comparing) = (Shape::D2 { width: 8, height: 8 }, Sampler::default().compare(Compare::LessOrEqual));
    let centre = |texel: u32| (texel as f32 + 0.5) / 8.0;
    // u, v, and 1 on the right half.
    let ramp =
        Image::from_fn(Format::Rgba32Float, square, 1, |_, [x, y, _]| [centre(x), centre(y), (x / 4) as f32, 1.0]);
    // At depth 0.25 on the left half, and absent on the right.
    let wall = Image::from_fn(Format::Depth32Float, square, 1, |_, [x, ..]| if x < 4 { 0.25_f32 } else { 1.0 });
    // At depths 0.2, 0.4, 0.6 and 0.8, and absent from the last row.
    let layers = Shape::D2Array { width: 8, height: 8, layers: 4 };
    let floors =
        Image::from_fn(Format::Depth32Float, layers, 1, |_, [_, y, z]| if y < 7 { 0.2 * (z + 1) as f32 } else { 1.0 });
    // Red everywhere, green on the face +y, and the level in blue.
    let sky = Image::from_fn(Format::Rgba32Float, Shape::Cube { size: 64 }, 3, |level, [_, _, face]| {
        [1.0, f32::from(face == 2), level as f32, 1.0]
    });
    Resources::new()
        .bind((0, 0), Resource::storage_buffer(&vec![[0.0_f32; 4]; 1 + 2 * cases]))
        .bind((0, 1), Resource::SampledTexture(ramp, linear))
        .bind((0, 2), Resource::SampledTexture(wall, comparing))
        .bind((0, 3), Resource::SampledTexture(floors, comparing))
        .bind((0, 4), Resource::SampledTexture(sky, linear))
}

/// Makes each float literal move with `x` at a rate of its own, so that one gradient passes through every argument.
fn moving(expression: &str) -> String {
    let mut rates = (1..).map(|n| 0.2 + (f64::from(n) * 0.618).fract());
    let pieces = expression.split_inclusive(|c: char| !c.is_alphanumeric() && c != '.' && c != '_');
    let moved = pieces.map(|piece| {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        match word.parse::<f64>() {
            Ok(_) if word.contains('.') => {
                format!("({word} + {:.3} * x){}", rates.next().unwrap(), &piece[word.len()..])
            }
            _ => piece.to_owned(),
        }
    });
    moved.collect()
}

/// Stores each case as `y`, and beside it `slope`.
fn shader(cases: &[Case], slope: &str, optimization: Optimization) -> Shader {
    let (mut text, mut main) = (format!("#version 450\n{}{PRELUDE}", whole_library()), String::new());
    for (index, case) in cases.iter().enumerate() {
        writeln!(text, "vec4 case{index}(float x) {{ return widen({}); }}", moving(&case.expression)).unwrap();
        writeln!(main, "y = case{index}(x); results[{index}] = vec4[](y, {slope});").unwrap();
    }
    write!(text, "void main() {{ float x = start; vec4 y;\n{main}}}").unwrap();
    compile(&compiler().optimization(optimization), "cases.comp", &text)
}

fn differences(program: &Program, index: usize) -> Vec<f64> {
    const STEP: f64 = 1e-6;
    let function = program.function(&format!("case{index}")).unwrap();
    let [before, after] = [-STEP, STEP].map(|x| program.call(function, &[x], &mut Default::default()).unwrap());
    before.iter().zip(after).map(|(before, after)| (after - before) / (2.0 * STEP)).collect()
}

fn is_near(found: [f32; 4], expected: &[f64], tolerance: f64) -> bool {
    let expected = expected.iter().copied().chain([0.0; 4]);
    found.into_iter().zip(expected).all(|(a, b)| (f64::from(a) - b).abs() <= tolerance * b.abs().max(0.1))
}

fn check(optimization: Optimization) {
    let cases = all_cases();
    let plain = shader(&cases, "y", Optimization::None);
    let wide = Program::new(plain.module(), &Options { precision: Precision::Wide, ..Options::default() }).unwrap();
    let dispatch = Dispatch::new(vulkan::Shader::new(shader(&cases, "gradient(y, x)", optimization).words()));
    let results: Vec<[f32; 4]> = DEVICE.run(&dispatch, &resources(cases.len())).unwrap().read((0, 0)).unwrap();
    let mut faults = String::new();
    for (index, (case, &[value, slope])) in cases.iter().zip(results[1..].as_chunks().0).enumerate() {
        if !is_near(value, &case.value, case.tolerance) {
            writeln!(faults, "{} is {value:?}, not {:?}", case.expression, case.value).unwrap();
        }
        let expected = (case.slope == Slope::Smooth).then(|| differences(&wide, index));
        if !slope.iter().all(|it| it.is_finite()) || expected.iter().any(|expected| !is_near(slope, expected, 2e-3)) {
            writeln!(faults, "{} has the slope {slope:?}, not {expected:?}", case.expression).unwrap();
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn every_case_has_its_value_and_its_slope() {
    check(Optimization::None);
}

#[test]
fn every_case_has_its_value_and_its_slope_when_optimized() {
    check(Optimization::Speed);
}
