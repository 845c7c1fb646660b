//! The interpreter against a device: each shader in this folder must give the same buffers and picture on both.
//!
//! Resources are those of `seedc run`. A line `// uniform NAME=VALUES` is its `--uniform`.

use std::fs;

use seedance::Source;
use seedance_interpret::{Options, Program, Resource, Resources, Slot};
use seedance_run::{Job, Outcome};
use seedance_tests::{DEVICE, PLAIN_AND_OPTIMIZED, compile, compiler, dispatch, repository_file};

/// Odd, so that some quads hang over the edge, and taller than one band of rows.
const SIZE: [u32; 2] = [21, 13];

/// Lavapipe filters with weights of eight bits.
const FILTERING_ERROR: u8 = 2;

fn read(name: &str) -> String {
    fs::read_to_string(repository_file("tests/tests/suite/interpreter").join(name)).unwrap()
}

fn cross_check(name: &str, float_tolerance: f64) {
    let text = read(name);
    for optimization in PLAIN_AND_OPTIMIZED {
        let shader = compile(&compiler().optimization(optimization), name, &text);
        let mut job = Job::new(&shader, SIZE, name.starts_with("workgroups").then_some([2, 1, 2])).unwrap();
        for (path, values) in text.lines().filter_map(|line| line.strip_prefix("// uniform ")?.split_once('=')) {
            job.set_uniform(path, values).unwrap();
        }
        assert_alike(&job.run_on(&DEVICE).unwrap(), &job.run_on_cpu().unwrap(), float_tolerance);
    }
}

fn assert_alike(device: &Outcome<'_>, cpu: &Outcome<'_>, float_tolerance: f64) {
    let [expected, found] = [device, cpu].map(Outcome::buffers_as_json);
    let [expected_words, found_words] =
        [&expected, &found].map(|json| Vec::from_iter(json.split([',', ' ', '[', ']', '}', '\n'])));
    assert_eq!(expected_words.len(), found_words.len());
    for (a, b) in expected_words.into_iter().zip(found_words).filter(|(a, b)| a != b) {
        let float = |word: &str| word.parse::<f64>().ok().filter(|_| word.contains(['.', 'e']));
        let is_near = float(a).zip(float(b)).is_some_and(|(a, b)| (a - b).abs() <= float_tolerance * a.abs().max(1.0));
        assert!(is_near, "{a} on the device, {b} in the interpreter:\n{expected}{found}");
    }
    let [expected, found] = [device, cpu].map(|outcome| outcome.picture().map_or(&[][..], |picture| picture.pixels()));
    assert_eq!(expected.len(), found.len());
    for (index, (a, b)) in expected.iter().zip(found).enumerate() {
        assert!(a.iter().zip(b).all(|(a, b)| a.abs_diff(*b) <= FILTERING_ERROR), "pixel {index}: {a:?} and {b:?}");
    }
    let has_content =
        expected.iter().any(|pixel| *pixel != expected[0]) || device.buffers().flatten().any(|&it| it != 0);
    assert!(has_content, "the shader wrote nothing to compare");
}

macro_rules! cross_checks {
    ($($name:ident . $stage:ident within $tolerance:literal,)+) => {
        $(#[test]
        fn $name() {
            cross_check(concat!(stringify!($name), ".", stringify!($stage)), $tolerance);
        })+
    };
}

cross_checks! {
    control.comp within 0.0,
    layouts.comp within 0.0,
    workgroups.comp within 0.0,
    storage_images.comp within 1e-6,
    textures.comp within 0.01,
    masks.comp within 0.0,
    gradients.comp within 1e-4,
    derivatives.frag within 0.0,
    inputs.frag within 0.0,
    helpers.frag within 0.0,
}

#[test]
fn lighting_operations_run_before_they_are_lowered() {
    let text = read("masks.comp");
    let listing = compiler().ir(&Source::text("masks.comp", &*text)).unwrap();
    for operation in ["mask_if", "mask_store", "dt_sample", "no_grad"] {
        assert!(listing.text().contains(&format!(" {operation} ")), "{}", listing.text());
    }
    let (start, slot) = (vec![0x3f_u8; 512], Slot::new(0, 0));
    let mut resources = Resources::default().with(slot, Resource::Buffer(start.clone()));
    let program = Program::new(&seedance_ir::text::parse(listing.text()).unwrap(), &Options::default()).unwrap();
    program.dispatch([1; 3], &mut resources).unwrap();
    assert_eq!(resources.buffer(slot).unwrap(), dispatch(&compile(&compiler(), "masks.comp", &text), &start));
}
