//! Runs the shaders of `tests/shaders/values`, which check their own results: folded, at run time, and optimized.

use seedance::{Optimization, Source};
use seedance_tests::{PLAIN_AND_OPTIMIZED, compile, compiler, dispatch};
use seedance_vulkan::{Dispatch, Resource, Resources, Shader};

use super::shaders_in;

#[test]
fn every_check_holds() {
    let ways = [("0", Optimization::None), ("1", Optimization::None), ("1", Optimization::Speed)];
    for (path, text) in shaders_in("values") {
        let is_check = |line: &&str| ["CHECK(", "CLOSE("].iter().any(|word| line.trim_start().starts_with(word));
        let checks = text.lines().filter(is_check).count() as u32;
        for (at_run_time, optimization) in ways {
            let compiler = compiler().define("AT_RUN_TIME", at_run_time).optimization(optimization);
            let shader = compiler.compile(&Source::file(&path)).unwrap_or_else(|error| panic!("{error}"));
            let [failed_line, made, _] = dispatch(&shader, &[0_u32; 3])[..] else { panic!("three words") };
            assert_eq!(failed_line, 0, "{}:{failed_line} is false ({at_run_time}, {optimization:?})", path.display());
            assert_eq!(made, checks, "{} ({at_run_time}, {optimization:?})", path.display());
        }
    }
}

#[test]
fn blocks_lie_in_memory_as_their_layouts_say() {
    let text = "#version 450
        layout(binding = 0) buffer Results { float results[]; };
        struct Pair { vec2 first; float second; };
        layout(binding = 1) uniform Padded { float a; vec3 b; float c[2]; Pair d; layout(row_major) mat2x3 e; bool f; } u;
        layout(binding = 2) buffer Tight { float a; vec3 b; float c[2]; Pair d[2]; layout(align = 64) mat2 e; } s;
        layout(push_constant) uniform Pushed { layout(offset = 16) float a; layout(offset = 4) float b; } p;
        void main() {
            Pair copy = u.d;
            float found[] = {
                u.b.z, u.c[1], copy.second, u.e[1].z, float(u.f), s.b.z, s.c[1], s.d[1].second, s.e[1].x, p.a, p.b,
            };
            for (int i = 0; i < results.length(); i++) results[i] = found[i];
        }";
    // Each word holds its own number.
    let words: Vec<f32> = (0..64_u8).map(f32::from).collect();
    let resources = Resources::new()
        .bind((0, 0), Resource::storage_buffer(&[0_f32; 11]))
        .bind((0, 1), Resource::uniform_buffer(&words))
        .bind((0, 2), Resource::storage_buffer(&words))
        .push_constants(&words[..8]);
    for optimization in PLAIN_AND_OPTIMIZED {
        let shader = compile(&compiler().optimization(optimization), "layouts.comp", text);
        let output = seedance_tests::DEVICE.run(&Dispatch::new(Shader::new(shader.words())), &resources).unwrap();
        assert_eq!(output.read::<f32>((0, 0)).unwrap(), [6.0, 12.0, 18.0, 29.0, 1.0, 6.0, 8.0, 16.0, 34.0, 4.0, 1.0]);
    }
}

#[test]
fn specialization_reaches_expressions_sizes_and_the_workgroup() {
    let text = "#version 450
        layout(constant_id = 0) const int COUNT = 2;
        layout(constant_id = 1) const bool DOUBLED = false;
        layout(local_size_x = 1, local_size_x_id = 2) in;
        layout(binding = 0) buffer Results { int length_of_array, scaled, width, runs, looked_up; };
        const int SCALED = DOUBLED ? COUNT * 2 : COUNT;
        const float SQUARE = int[](0, 1, 4, 9, 16, 25)[COUNT], TENFOLD = SQUARE * 10.0;
        shared int scratch[COUNT + 1];
        void main() {
            length_of_array = scratch.length();
            scaled = SCALED;
            width = int(gl_WorkGroupSize.x);
            atomicAdd(runs, 1);
            looked_up = int(TENFOLD);
        }";
    for optimization in PLAIN_AND_OPTIMIZED {
        let shader = compile(&compiler().optimization(optimization), "specialized.comp", text);
        assert_eq!(dispatch(&shader, &[0; 5]), [3, 2, 1, 1, 40]);
        let specialized = Shader::new(shader.words()).specialize(0, 5).specialize(1, 1).specialize(2, 4);
        let resources = Resources::new().bind((0, 0), Resource::storage_buffer(&[0; 5]));
        let output = seedance_tests::DEVICE.run(&Dispatch::new(specialized), &resources).unwrap();
        assert_eq!(output.read::<i32>((0, 0)).unwrap(), [6, 10, 4, 4, 250]);
    }
}

#[test]
fn a_workgroup_shares_memory_across_a_barrier() {
    let text = "#version 450
        layout(local_size_x = 4) in;
        layout(binding = 0) buffer Results { uvec4 lanes; uint reversed[4]; };
        shared uint tile[4];
        void main() {
            uint me = gl_LocalInvocationIndex;
            tile[me] = 10u * me;
            barrier();
            reversed[me] = tile[3u - me];
            // A swizzled store must leave alone the lanes that others write.
            if (me == 0u) lanes.xz = uvec2(1, 3);
            if (me == 1u) lanes.wy = uvec2(4, 2);
        }";
    for optimization in PLAIN_AND_OPTIMIZED {
        let shader = compile(&compiler().optimization(optimization), "shared.comp", text);
        assert_eq!(dispatch(&shader, &[0_u32; 8]), [1, 2, 3, 4, 30, 20, 10, 0]);
    }
}

#[test]
fn precise_reaches_back_to_what_feeds_it() {
    let text = "#version 450
        layout(binding = 0) uniform Given { float a, b, c; };
        layout(binding = 1) buffer Results { float exact, loose; };
        void main() {
            float product = a * b;
            precise float sum = product + c;
            exact = sum;
            loose = b - c;
        }";
    assert_eq!(compile(&compiler(), "precise.comp", text).assembly().matches("NoContraction").count(), 2);
}

#[test]
fn a_block_of_outputs_may_be_precise() {
    let mesh = "#extension GL_EXT_mesh_shader : require\nlayout(triangles, max_vertices = 3, max_primitives = 1) out;";
    for (name, head, block, target) in [
        ("a.vert", "", "layout(location = 0) out Next { vec4 value; }", "value"),
        ("a.vert", "", "out gl_PerVertex { vec4 gl_Position; }", "gl_Position"),
        (
            "a.mesh",
            mesh,
            "out gl_MeshPerVertexEXT { vec4 gl_Position; } gl_MeshVerticesEXT[]",
            "gl_MeshVerticesEXT[0].gl_Position",
        ),
    ] {
        let text = format!(
            "#version 450\n{head} precise {block};
            layout(binding = 0) uniform Given {{ vec4 a; }};
            void main() {{ {target} = a * a + a; }}"
        );
        let shader = compile(&compiler().target_env(seedance::VulkanVersion::V1_2), name, &text);
        assert_eq!(shader.assembly().matches("NoContraction").count(), 2, "{block}");
    }
}

#[test]
fn a_precise_block_has_precise_members() {
    let text = "#version 450
        #extension GL_EXT_buffer_reference : require
        precise layout(buffer_reference) buffer Far { float value; };
        precise layout(push_constant) uniform Given { float a, b; Far far; };
        precise layout(binding = 0) buffer Named { float value; } named;
        precise layout(binding = 1) buffer Open { float open; };
        layout(binding = 2) buffer Loose { float loose; };
        void main() { named.value = a + b; open = a - b; far.value = a * b; loose = a + 1.0; }";
    assert_eq!(compile(&compiler(), "precise.comp", text).assembly().matches("NoContraction").count(), 3);
}
