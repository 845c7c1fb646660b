//! Every stage, and what passes between them.

use seedance::{Source, VulkanVersion};
use seedance_tests::{DEVICE, PLAIN_AND_OPTIMIZED, compile, compiler, draw};
use seedance_vulkan::{Draw, Format, Resources, Shader, Topology};

use super::shaders_in;

#[test]
fn unusual_declarations_give_valid_modules_for_every_target() {
    for (path, _) in shaders_in("accepted") {
        for (target, optimization) in [VulkanVersion::V1_0, VulkanVersion::V1_3].into_iter().zip(PLAIN_AND_OPTIMIZED) {
            let compiled = compiler().target_env(target).optimization(optimization).compile(&Source::file(&path));
            assert!(compiled.unwrap_or_else(|error| panic!("{error}")).is_validated());
        }
    }
}

#[test]
fn a_value_passes_through_all_five_stages() {
    let sources = [
        (
            "a.vert",
            "layout(location = 0) out float digit;
            void main() {
                digit = float(gl_VertexIndex + 1);
                gl_Position = vec4(4 * (gl_VertexIndex & 1) - 1, 4 * (gl_VertexIndex >> 1) - 1, 0, 1);
            }",
        ),
        (
            "a.tesc",
            "layout(vertices = 3) out;
            layout(location = 0) in float digit[];
            layout(location = 0) out float tens[];
            layout(location = 1) patch out float count;
            void main() {
                gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
                tens[gl_InvocationID] = 10.0 * digit[gl_InvocationID];
                count = float(gl_PatchVerticesIn);
                gl_TessLevelInner[0] = gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 1.0;
            }",
        ),
        (
            "a.tese",
            "layout(triangles) in;
            layout(location = 0) in float tens[];
            layout(location = 1) patch in float count;
            layout(location = 0) out Totals { float sum, count; } totals;
            void main() {
                gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
                totals.sum = tens[0] + tens[1] + tens[2];
                totals.count = count;
            }",
        ),
        (
            "a.geom",
            "layout(location = 0) in Totals { float sum, count; } totals[];
            layout(triangles) in;
            layout(triangle_strip, max_vertices = 3) out;
            layout(location = 0) flat out vec2 pair;
            layout(location = 0, component = 2) flat out float corners;
            void main() {
                for (int i = 0; i < gl_in.length(); i++) {
                    gl_Position = gl_in[i].gl_Position;
                    pair = vec2(totals[i].sum, totals[i].count);
                    corners = float(totals.length());
                    EmitVertex();
                }
            }",
        ),
        (
            "a.frag",
            "layout(location = 0) flat in vec2 pair;
            layout(location = 0, component = 2) flat in float corners;
            layout(location = 0) out vec4 color;
            void main() { color = vec4(pair, corners, gl_FragCoord.x); }",
        ),
    ];
    for optimization in PLAIN_AND_OPTIMIZED {
        let compiler = compiler().optimization(optimization);
        let [vertex, control, evaluation, geometry, fragment] =
            sources.map(|(name, text)| Shader::new(compile(&compiler, name, &format!("#version 450\n{text}")).words()));
        let job = Draw::new(vertex, fragment, [2, 1]).tessellation(control, evaluation).geometry(geometry);
        let job = job.topology(Topology::Patches(3)).vertices(3).target(Format::Rgba32Float);
        let pixels = DEVICE.run(&job, &Resources::new()).unwrap().color::<[f32; 4]>(0).unwrap();
        assert_eq!(pixels, [[60.0, 3.0, 3.0, 0.5], [60.0, 3.0, 3.0, 1.5]]);
    }
}

#[test]
fn derivatives_see_neighbours_and_discard_leaves_the_pixel() {
    let text = "#version 450
        layout(location = 0) out vec4 color;
        void drop_if(bool condition) { if (condition) discard; }
        void main() {
            float slope = 3.0 * gl_FragCoord.x - 5.0 * gl_FragCoord.y;
            color = vec4(dFdx(slope), dFdy(slope), fwidth(slope), 1);
            drop_if(gl_FragCoord.y > 1.0);
        }";
    for optimization in PLAIN_AND_OPTIMIZED {
        let shader = compile(&compiler().optimization(optimization), "slopes.frag", text);
        let drawn = [3.0, -5.0, 8.0, 1.0];
        assert_eq!(draw(&shader, [2, 2], &Resources::new()), [drawn, drawn, [0.0; 4], [0.0; 4]]);
    }
}

#[test]
fn transform_feedback_gets_offsets_and_strides() {
    let text = "#version 450
        layout(location = 0, xfb_buffer = 1, xfb_offset = 4) out Captured { float a; double b; vec3 c; };
        void main() {}";
    let assembly = compile(&compiler(), "captured.vert", text).assembly();
    for fact in [" Xfb", "XfbBuffer 1", "XfbStride 32", "0 Offset 4", "1 Offset 8", "2 Offset 16"] {
        assert!(assembly.contains(fact), "{fact} is not in\n{assembly}");
    }
}

/// Devices give an unwritten alpha the value 1, and shaders that are blended rely on it.
#[test]
fn a_lane_of_an_output_that_is_never_assigned_is_left_alone() {
    let text = "#version 450
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 color;
        void main() { color.rgb = uv.xyx; color.b *= uv.y; }";
    for optimization in PLAIN_AND_OPTIMIZED {
        let ir = compiler().optimization(optimization).ir(&Source::text("a.frag", text)).unwrap();
        assert!(ir.text().contains("access @color, 1"), "{}", ir.text());
        assert!(!ir.text().contains("store @color") && !ir.text().contains("access @color, 3"), "{}", ir.text());
    }
}
