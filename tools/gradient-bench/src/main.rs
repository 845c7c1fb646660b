//! Times `grad_light` on a GGX point light beside a derivative written by hand and central differences, after checking
//! that the three agree.
//!
//! ```text
//! cargo run --release -p seedance-gradient-bench [WORKGROUPS [LIGHTS]]
//! ```

use std::error::Error;

use seedance::{Compiler, Optimization, Shader, Source};
use seedance_vulkan::{self as vulkan, Device, Dispatch, Resource, Resources};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// As in the shader.
const WORKGROUP_SIZE: usize = 128;
const MAX_LIGHTS: usize = 1024;

/// The radiance, and the columns of its two derivatives.
type Shaded = [[f32; 4]; 7];

const REPEATS: u16 = 15;

/// The shader's `METHOD` and `BRDF`, and how far the results may be from those of the first.
const METHODS: [(&str, &str, Option<f32>); 5] = [
    ("by_hand", "bare_ggx", Some(0.0)),
    ("automatic", "bare_ggx", Some(1e-3)),
    ("central_differences", "bare_ggx", Some(2e-2)),
    ("value_alone", "bare_ggx", None),
    ("automatic", "sd_ggx", Some(1e-3)),
];

/// Points that cover the cube from -1 to 1 evenly.
fn spread(index: usize) -> [f32; 3] {
    [0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9].map(|step| ((index as f64 * step).fract() * 2.0 - 1.0) as f32)
}

/// Surfaces that face roughly up, with the eye and the lights above them, so that no derivative meets a kink.
fn scene(groups: usize, light_count: usize) -> Resources {
    let light = |index| {
        let [x, y, z] = spread(index);
        [[3.0 * x, 4.0 + y, 3.0 * z, 0.0], [10.0 + x, 9.0 + y, 8.0 + z, 0.0]]
    };
    let surface = |index| {
        let [x, y, z] = spread(index + MAX_LIGHTS);
        let n = [0.2 * z, 1.0, 0.2 * x, 0.0].map(|it| it / (1.0 + 0.04 * (x * x + z * z)).sqrt());
        [[x, 0.2 * y, z, 0.0], [y, 1.0, x, 0.0], n, [0.5 + 0.4 * x, 0.5 + 0.4 * y, 0.04, 0.55 + 0.2 * z]]
    };
    let invocations = groups * WORKGROUP_SIZE;
    Resources::new()
        .push_constants(&[light_count as u32])
        .bind((0, 0), Resource::uniform_buffer(&Vec::from_iter((0..MAX_LIGHTS).map(light))))
        .bind((0, 1), Resource::storage_buffer(&Vec::from_iter((0..invocations).map(surface))))
        .bind((0, 2), Resource::storage_buffer(&vec![Shaded::default(); invocations]))
}

fn compile(method: &str, brdf: &str) -> Result<Shader> {
    let compiler = Compiler::new().optimization(Optimization::Speed).define("METHOD", method).define("BRDF", brdf);
    Ok(compiler.compile(&Source::text("ggx.comp", include_str!("ggx.comp")))?)
}

fn dispatch(shader: &Shader, groups: usize) -> Dispatch {
    Dispatch::new(vulkan::Shader::new(shader.words())).groups([groups as u32, 1, 1])
}

/// The SPIR-V instructions of the entry point, with a callee counted at each of its calls.
fn instructions(shader: &Shader) -> usize {
    fn count(lines: &[Vec<&str>], function: &str) -> usize {
        let start = lines.iter().skip_while(|words| !words.starts_with(&[function, "=", "OpFunction"]));
        let cost = |words: &Vec<&str>| match words[..] {
            [_, "=", "OpFunctionCall", _, callee, ..] => count(lines, callee),
            [] | [_, "=", "OpFunction" | "OpFunctionParameter" | "OpLabel", ..] => 0,
            _ => 1,
        };
        start.take_while(|words| **words != ["OpFunctionEnd"]).map(cost).sum()
    }
    let assembly = shader.assembly();
    let lines: Vec<Vec<_>> = assembly.lines().map(|line| line.split_whitespace().collect()).collect();
    lines.iter().filter(|words| words.starts_with(&["OpEntryPoint"])).map(|words| count(&lines, words[2])).sum()
}

/// The largest difference between two results of one invocation, relative to the largest number in the first.
fn disagreement(expected: &[Shaded], found: &[Shaded]) -> f32 {
    let largest = |numbers: &mut dyn Iterator<Item = f32>| numbers.map(f32::abs).max_by(f32::total_cmp).unwrap_or(0.0);
    largest(&mut expected.iter().zip(found).map(|(expected, found)| {
        let (expected, found) = (expected.as_flattened(), found.as_flattened());
        largest(&mut expected.iter().zip(found).map(|(a, b)| a - b)) / largest(&mut expected.iter().copied())
    }))
}

/// Each method's module and disagreement with the first, on a few lights so that errors cannot cancel.
fn checked_methods(device: &Device) -> Result<Vec<(String, Shader, Option<f32>)>> {
    const GROUPS: usize = 8;
    let (resources, mut expected, mut checked) = (scene(GROUPS, 2), None, Vec::new());
    for (method, brdf, tolerance) in METHODS {
        let shader = compile(method, brdf)?;
        let found: Vec<Shaded> =
            device.run(&dispatch(&shader, GROUPS), &resources)?.read((0, 2)).ok_or("no results")?;
        let error = disagreement(expected.get_or_insert_with(|| found.clone()), &found);
        if tolerance.is_some_and(|tolerance| error.is_nan() || error > tolerance) {
            return Err(format!("{method} on {brdf} is off by {error}").into());
        }
        checked.push((format!("{method} on {brdf}"), shader, tolerance.map(|_| error)));
    }
    Ok(checked)
}

fn main() -> Result {
    let argument = |position, default| std::env::args().nth(position).map_or(Ok(default), |text| text.parse());
    let (groups, lights) = (argument(1, 4096)?, argument(2, MAX_LIGHTS)?.min(MAX_LIGHTS));
    let device = Device::builder().robust(false).open()?;
    let resources = scene(groups, lights);
    println!("{device:?}: {} points, {lights} lights, median of {REPEATS} dispatches\n", groups * WORKGROUP_SIZE);
    println!("| Method | Instructions | Time | Against the first | Largest difference |\n|---|---|---|---|---|");
    let mut first = None;
    for (method, shader, error) in checked_methods(&device)? {
        let time = device.time(&dispatch(&shader, groups), &resources, REPEATS)?.median().as_secs_f64();
        let (ratio, error) =
            (time / *first.get_or_insert(time), error.map(|it| format!("{it:.1e}")).unwrap_or_default());
        println!("| {method} | {} | {:.2} ms | {ratio:.2} | {error} |", instructions(&shader), time * 1e3);
    }
    Ok(())
}

#[test]
fn the_methods_agree() {
    let device = Device::builder().prefer(vulkan::Preference::Lavapipe).validation(true).open().unwrap();
    checked_methods(&device).unwrap();
}
