//! Gradients outside compute shaders.

use seedance_tests::draw;
use seedance_vulkan::Resources;

use super::{HEADER, assert_close, both_ways, count};

const SIZE: u32 = 4;

/// Draws `color`, and compares each pixel with `expected` of its `uv`.
#[track_caller]
pub(super) fn expect_pixels(
    resources: &Resources,
    declarations: &str,
    main: &str,
    expected: impl Fn(f32, f32) -> [f32; 4],
) {
    let text = format!(
        "{HEADER}layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;
        {declarations} void main() {{ {main} }}"
    );
    let centre = |pixel: u32| (pixel as f32 + 0.5) / SIZE as f32;
    let expected: Vec<_> = (0..SIZE * SIZE).map(|at| expected(centre(at % SIZE), centre(at / SIZE))).collect();
    for shader in both_ways("test.frag", &text) {
        assert_close(draw(&shader, [SIZE; 2], resources).as_flattened(), expected.as_flattened());
    }
}

#[test]
fn by_a_stage_input() {
    let main = "color = vec4(gradient(area(), uv), gradient(gl_FragCoord.x * gl_FragCoord.y, gl_FragCoord).xy);";
    expect_pixels(&Resources::new(), "float area() { return uv.x * uv.y; }", main, |u, v| [v, u, 4.0 * v, 4.0 * u]);
}

#[test]
fn through_an_output() {
    let main = "color = vec4(uv, 0.0, 0.0); color.x *= color.y; color.zw = gradient(color.x, uv);";
    expect_pixels(&Resources::new(), "", main, |u, v| [u * v, v, v, u]);
}

#[test]
fn screen_derivatives_apply_to_the_derivative() {
    let main = "float k = 3.0; float y = k * k * (uv.x - 2.0 * uv.y);
        color = gradient(vec4(dFdx(y), dFdyFine(y), fwidth(y), dFdx(k) + k), k);";
    expect_pixels(&Resources::new(), "", main, |_, _| [1.5, -3.0, 4.5, 1.0]);
}

#[test]
fn every_stage_takes_gradients() {
    let stages = [
        ("vert", "layout(location = 0) in vec4 p;", "gl_Position", "p"),
        ("tesc", "layout(vertices = 1) out;", "gl_out[gl_InvocationID].gl_Position", "gl_in[0].gl_Position"),
        ("tese", "layout(triangles) in;", "gl_Position", "gl_TessCoord.xyzz"),
        ("geom", "layout(points) in; layout(points, max_vertices = 1) out;", "gl_Position", "gl_in[0].gl_Position"),
    ];
    for (stage, declarations, output, input) in stages {
        let main = format!("vec4 x = {input}; {output} = gradient(sin(dot(x, x)), x);");
        for shader in both_ways(&format!("test.{stage}"), &format!("{HEADER}{declarations} void main() {{ {main} }}")) {
            assert_eq!(count(&shader, "Cos"), 1, "{stage}");
        }
    }
}

#[test]
fn through_a_block_of_outputs() {
    let main = "gl_Position = sin(p); gl_PointSize = gradient(gl_Position.y, p).y;";
    for shader in both_ways("test.vert", &format!("{HEADER}layout(location = 0) in vec4 p; void main() {{ {main} }}")) {
        assert_eq!(count(&shader, "Cos"), 1);
    }
}
