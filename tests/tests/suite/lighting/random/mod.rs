//! Compares the gradients of random programs on Vulkan with central differences in 64 bits.
//!
//! `SEEDANCE_PROGRAMS` says how many programs to compare, and `SEEDANCE_SEED` which is the first. A failure names the
//! seed of its program.

mod algebra;
mod expressions;
mod lanewise;
mod machine;
mod program;
mod statements;
mod types;

use seedance::{Optimization, Source};
use seedance_ir::{Math, Numeric, Scalar};
use seedance_tests::{PLAIN_AND_OPTIMIZED, compile, compiler};
use seedance_vulkan::Resources;

use self::program::{INPUTS, Program, RECORD_SIZE, UNIFORM};
use super::{HEADER, dispatch_with};

const INTERFACE: &str = "
    layout(binding = 0) buffer Data { float data[]; };
    layout(push_constant) uniform Frame { vec3 shift; } frame;
";

const PROGRAMS_PER_SHADER: usize = 16;
/// Each program runs at this many points, side by side, so that its branches diverge.
const POINTS: usize = 4;
/// A program is passed over if this many random points do not give enough that are away from kinks.
const ATTEMPTS: usize = 24;
/// The error allowed, as a share of one plus the largest output, besides what rounding is seen to cause.
const TOLERANCE: f64 = 1e-3;

/// SplitMix64.
#[derive(Default)]
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    fn below(&mut self, count: usize) -> usize {
        (self.next() % count as u64) as usize
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.next() as f64 / u64::MAX as f64)
    }

    fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }
}

struct Point {
    inputs: [f32; INPUTS],
    expected: Vec<f64>,
    tolerance: f64,
}

impl Point {
    /// Unless it is near a kink, or so ill-conditioned that rounding alone could use up the tolerance.
    fn new(program: &Program, inputs: [f32; INPUTS]) -> Option<Self> {
        let expected = program.run(&inputs, false)?;
        let noise = expected.iter().zip(program.run(&inputs, true)?).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        let tolerance = TOLERANCE * (1.0 + expected.iter().map(|number| number.abs()).fold(0.0, f64::max));
        (noise < tolerance).then_some(Self { inputs, expected, tolerance: tolerance + 4.0 * noise })
    }
}

struct Case {
    program: Program,
    points: Vec<Point>,
}

impl Case {
    /// Unless too few points are away from kinks, or the gradient is zero at all of them.
    fn new(seed: u64) -> Option<Self> {
        let (program, mut random) = (Program::new(seed), Random(!seed));
        let attempts = (0..ATTEMPTS).map(|_| std::array::from_fn(|_| random.between(-1.5, 1.5) as f32));
        let points: Vec<_> = attempts.filter_map(|inputs| Point::new(&program, inputs)).take(POINTS).collect();
        let has_slope = |point: &Point| point.expected[program.value_size..].iter().any(|slope| slope.abs() > 0.01);
        (points.len() == POINTS && points.iter().any(has_slope)).then_some(Self { program, points })
    }
}

fn shader(cases: &[Case]) -> String {
    let programs: String = cases.iter().map(|case| case.program.text.as_str()).collect();
    let call = |(position, case): (usize, &Case)| {
        format!("{}(({} + gl_LocalInvocationIndex) * {RECORD_SIZE});\n", case.program.name, position * POINTS)
    };
    let calls: String = cases.iter().enumerate().map(call).collect();
    let declarations = format!("layout(local_size_x = {POINTS}) in; {}{}", types::RECORD, lanewise::WRAPPERS);
    format!("{HEADER}{INTERFACE}{declarations}\n{programs}void main() {{\n{calls}}}")
}

/// A description of each case that the device gets wrong.
fn mismatches(cases: &[Case], optimization: Optimization) -> Vec<String> {
    let record = |point: &Point| point.inputs.into_iter().chain([f32::NAN; RECORD_SIZE - INPUTS]);
    let data: Vec<f32> = cases.iter().flat_map(|case| &case.points).flat_map(record).collect();
    let shader = compile(&compiler().optimization(optimization), "random.comp", &shader(cases));
    let data = dispatch_with(&shader, &data, Resources::new().push_constants(&UNIFORM));
    let mismatch = |(Case { program, points }, records): (&Case, &[f32])| {
        points.iter().zip(records.chunks(RECORD_SIZE)).find_map(|(Point { inputs, expected, tolerance }, record)| {
            let (actual, text) = (&record[INPUTS..][..expected.len()], &program.text);
            let agrees = expected
                .iter()
                .zip(actual)
                .all(|(expected, &actual)| (expected - f64::from(actual)).abs() <= *tolerance);
            (!agrees).then(|| {
                format!("{text}with {optimization:?} at {inputs:?}\n gives {actual:.4?}\n   not {expected:.4?}\n")
            })
        })
    };
    cases.iter().zip(data.chunks(POINTS * RECORD_SIZE)).filter_map(mismatch).collect()
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|error| panic!("{name}: {error}")))
}

#[test]
fn gradients_match_central_differences() {
    let (count, first) = (setting("SEEDANCE_PROGRAMS", 192) as usize, setting("SEEDANCE_SEED", 0));
    let (mut seeds, mut failures) = (first.., Vec::new());
    for (start, &optimization) in (0..count).step_by(PROGRAMS_PER_SHADER).zip(PLAIN_AND_OPTIMIZED.iter().cycle()) {
        let cases: Vec<_> = seeds.by_ref().filter_map(Case::new).take(PROGRAMS_PER_SHADER.min(count - start)).collect();
        failures.extend(mismatches(&cases, optimization).into_iter().inspect(|failure| println!("{failure}")));
    }
    println!("compared {count} programs, from seeds {first} to {}", seeds.start - 1);
    assert!(failures.is_empty(), "{} programs differ; the number in a program's name is its seed", failures.len());
}

#[test]
fn the_programs_use_every_operation_from_floats_to_floats() {
    let cases: Vec<_> = (0..).filter_map(Case::new).take(192).collect();
    let ir = compiler().ir(&Source::text("random.comp", shader(&cases))).unwrap();
    let (float, vector, matrix) =
        (Numeric::scalar(Scalar::F32), Numeric::vector(Scalar::F32, 3), Numeric::matrix(Scalar::F32, 3, 3));
    let signatures: [&[_]; 8] = [
        &[vector],
        &[vector; 2],
        &[vector; 3],
        &[vector, float],
        &[vector, vector, float],
        &[vector, vector.with_scalar(Scalar::I32)],
        &[matrix],
        &[matrix; 2],
    ];
    let maps_floats =
        |op: &&Math| signatures.iter().filter_map(|args| op.results(args)).any(|it| it.first.scalar.is_float());
    let names = Math::ALL.iter().filter(maps_floats).map(|op| op.name());
    let unused: Vec<_> = names.filter(|name| !ir.text().contains(&format!("@math.{name}("))).collect();
    // No GLSL function is one of these; they have the rules of `min`, `max` and `clamp`.
    assert_eq!(unused, ["nan_min", "nan_max", "nan_clamp"]);
}
