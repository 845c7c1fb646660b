use seedance_tests::draw;
use seedance_vulkan::{Resource, Resources};

use super::{HEADER, both_ways, dispatch_with, expect, only_diagnostic};

/// Neither is a short binary fraction, so a fused multiply-add would show.
const TIME: f32 = 12.345_678;
const STEP: f32 = 1.0 / 59.94;

fn formula(time: f32, step: f32, [x, y]: [u32; 2], index: u32) -> f32 {
    let terms = [x.wrapping_mul(0xC13F_A9A9), y.wrapping_mul(0x91E1_0DA5), index.wrapping_mul(0x9E37_79B9)];
    time + step * ((terms.into_iter().fold(0x8000_0000, u32::wrapping_add) >> 8) as f32 / 16_777_216.0)
}

#[test]
fn every_form_matches_the_formula_bit_for_bit_in_a_fragment_shader() {
    let text = format!(
        "{HEADER}layout(binding = 0) uniform Frame {{ float time, step; }} frame;
        layout(location = 0) out vec4 color;
        void main() {{
            uvec2 far = uvec2(gl_FragCoord.yx) + 4000000000u;
            color = vec4(dt_sample(frame.time, frame.step), dt_sample(frame.time, frame.step, 77u),
                         dt_sample(frame.step, frame.time, far, 0xFFFFFFFFu), dt_sample(0.1, 0.7, uvec2(5, 6), 7u));
        }}"
    );
    let resources = Resources::new().bind((0, 0), Resource::uniform_buffer(&[TIME, STEP]));
    for shader in both_ways("test.frag", &text) {
        for (at, pixel) in (0..).zip(draw(&shader, [37, 19], &resources)) {
            let (x, y) = (at % 37, at / 37);
            let expected = [
                formula(TIME, STEP, [x, y], 0),
                formula(TIME, STEP, [x, y], 77),
                formula(STEP, TIME, [y + 4_000_000_000, x + 4_000_000_000], u32::MAX),
                formula(0.1, 0.7, [5, 6], 7),
            ];
            assert_eq!(pixel.map(f32::to_bits), expected.map(f32::to_bits), "at {x}, {y}");
        }
    }
}

#[test]
fn in_a_compute_shader_the_pixel_is_the_invocation_and_the_times_are_even() {
    let text = format!(
        "{HEADER}layout(local_size_x = 16, local_size_y = 8) in; layout(binding = 0) buffer Data {{ float times[]; }};
        void main() {{ times[gl_LocalInvocationIndex] = dt_sample(0.0, 8.0); }}"
    );
    for shader in both_ways("test.comp", &text) {
        let times = dispatch_with(&shader, &[0.0; 128], Resources::new());
        assert_eq!(times, (0..128).map(|at| formula(0.0, 8.0, [at % 16, at / 16], 0)).collect::<Vec<_>>());
        let in_eighth = |eighth| times.iter().filter(|&&time| time as u32 == eighth).count();
        assert!((0..8).map(in_eighth).all(|count| count.abs_diff(16) <= 2));
    }
}

#[test]
fn a_stage_without_pixels_has_only_the_long_form() {
    let vertex = |call| format!("{HEADER}void main() {{ gl_Position = vec4({call}); }}");
    both_ways("test.vert", &vertex("dt_sample(0.0, 1.0, uvec2(gl_VertexIndex), 0u)"));
    for call in ["dt_sample(0.0, 1.0)", "dt_sample(0.0, 1.0, 2u)"] {
        let error = only_diagnostic("test.vert", &vertex(call));
        assert!(error.code().starts_with('E') && error.to_string().contains("pixel, "), "{error}");
    }
}

#[test]
fn it_has_a_gradient() {
    let main = "vec2 x = given.xy; put(gradient(dt_sample(x.x, x.y, uvec2(3, 4), 5u), x));";
    expect("", main, &[1.0, formula(0.0, 1.0, [3, 4], 5)]);
}
