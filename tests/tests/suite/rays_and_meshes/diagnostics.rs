//! Each mistake gets one error of ours, and never a validator's refusal.

use seedance::{Compiler, Source};

use super::{RAY, SCENE, TRIANGLE, compiler, source};

#[track_caller]
fn assert_refused(compiler: &Compiler, source: &Source, words: &str) {
    let Err(error) = compiler.compile(source) else { panic!("expected an error with: {words}") };
    assert!(error.errors().count() == 1 && error.to_string().contains(words), "expected: {words}\n{error}");
}

/// Each case is a stage, declarations, the body of `main`, and words of the error.
#[track_caller]
fn assert_all_refused(needs: &str, cases: &[(&str, &str, &str, &str)]) {
    for (stage, declarations, main, words) in cases {
        let text = format!("{declarations}\nvoid main() {{ {main} }}")
            .replace("SCENE", SCENE)
            .replace("RAY", RAY)
            .replace("TRIANGLE", TRIANGLE);
        assert_refused(&compiler(), &source(stage, needs, &text), words);
    }
}

#[test]
fn a_missing_extension_is_named() {
    assert_all_refused(
        "",
        &[
            ("rgen", "", "gl_LaunchIDEXT;", "#extension GL_EXT_ray_tracing : require"),
            ("rgen", "layout(location = 0) rayPayloadEXT vec3 light;", "", "GL_EXT_ray_tracing"),
            ("rahit", "", "terminateRayEXT;", "#extension GL_EXT_ray_tracing : require"),
            ("comp", "", "rayQueryEXT query;", "#extension GL_EXT_ray_query : require"),
            ("comp", "", "gl_RayFlagsSkipAABBEXT;", "#extension GL_EXT_ray_flags_primitive_culling : require"),
            ("comp", "layout(primitive_culling);", "", "#extension GL_EXT_ray_flags_primitive_culling : require"),
            ("mesh", "TRIANGLE", "", "#extension GL_EXT_mesh_shader : require"),
        ],
    );
}

#[test]
fn an_old_target_is_told_the_flag() {
    let input = "layout(location = 0) perprimitiveEXT in float shade;";
    for (stage, declarations) in [("rgen", ""), ("task", ""), ("frag", input)] {
        let source = source(stage, "EXT_mesh_shader", &format!("{declarations} void main() {{}}"));
        assert_refused(&seedance_tests::compiler(), &source, "--target-env=vulkan1.2");
    }
    let extensions = "EXT_ray_query NV_cluster_acceleration_structure NV_linear_swept_spheres";
    for function in ["rayQueryGetIntersectionClusterIdNV", "rayQueryIsSphereHitNV", "rayQueryIsLSSHitNV"] {
        let source = source("comp", extensions, &format!("void main() {{ rayQueryEXT q; {function}(q, true); }}"));
        assert_refused(&seedance_tests::compiler(), &source, "--target-env=vulkan1.2");
    }
}

#[test]
fn mistakes_with_rays() {
    assert_all_refused(
        "EXT_ray_tracing EXT_ray_query",
        &[
            ("rgen", "SCENE", "traceRayEXT(RAY, 2);", "no `rayPayloadEXT` has location 2"),
            ("rgen", "layout(location = 0) rayPayloadEXT int a;", "executeCallableEXT(0, 0);", "no `callableDataEXT`"),
            ("rgen", "SCENE", "int at = 0; traceRayEXT(RAY, at);", "must be a constant"),
            ("rahit", "SCENE", "traceRayEXT(RAY, 0);", "any-hit shaders do not have `traceRayEXT`"),
            ("rgen", "rayPayloadInEXT int a;", "", "do not have `rayPayloadInEXT`"),
            ("rmiss", "rayPayloadInEXT int a; rayPayloadInEXT int b;", "", "only one `rayPayloadInEXT`"),
            (
                "rmiss",
                "layout(location = 1) rayPayloadInEXT int a; layout(location = 1) rayPayloadEXT int b;",
                "",
                "used twice",
            ),
            ("rmiss", "rayPayloadInEXT int a[];", "", "needs a size"),
            ("rmiss", "", "rayPayloadInEXT int a;", "cannot have `rayPayloadInEXT`"),
            ("rchit", "hitAttributeEXT vec2 a;", "a.x = 1.0;", "only an intersection shader writes"),
            ("rchit", "", "ignoreIntersectionEXT;", "only an any-hit shader"),
            ("rchit", "", "gl_ObjectToWorld3x4EXT[0].x = 1.0;", "cannot write"),
            ("rchit", "layout(location = 0) in float a;", "", "inputs of their own"),
            ("rcall", "layout(shaderRecordEXT) buffer Record { int a; };", "a = 1;", "a shader record is read-only"),
            ("rcall", "layout(shaderRecordEXT, binding = 0) buffer Record { int a; };", "", "cannot have `binding`"),
            ("comp", "uniform rayQueryEXT query;", "", "cannot have `uniform`"),
            ("comp", "struct S { rayQueryEXT query; };", "", "cannot be a member"),
            ("comp", "", "rayQueryEXT a; -a;", "cannot be used as a value"),
            (
                "comp",
                "",
                "rayQueryEXT a; bool which = true; rayQueryGetIntersectionTEXT(a, which);",
                "must be a constant",
            ),
            ("comp", "void f(rayQueryEXT a) {}", "rayQueryEXT all[2]; f(all[1]);", "pass the whole array"),
            (
                "comp",
                "void f(accelerationStructureEXT a) {}",
                "f(accelerationStructureEXT(uvec2(0)));",
                "pass its address",
            ),
            ("comp", "", "accelerationStructureEXT(1.0);", "it takes an address"),
            ("comp", "", "rayQueryProceedEXT(1);", "bool rayQueryProceedEXT(rayQueryEXT)"),
        ],
    );
}

#[test]
fn mistakes_with_meshes() {
    assert_all_refused(
        "EXT_mesh_shader",
        &[
            ("mesh", "layout(lines, max_vertices = 2) out;", "", "how many primitives"),
            ("mesh", "layout(lines, max_vertices = 0, max_primitives = 1) out;", "", "at least 1"),
            ("mesh", "TRIANGLE", "gl_PrimitiveLineIndicesEXT[0] = uvec2(0);", "use `gl_PrimitiveTriangleIndicesEXT`"),
            ("mesh", "TRIANGLE", "gl_MeshPrimitivesEXT[1].gl_Layer = 0;", "out of range"),
            ("mesh", "TRIANGLE layout(location = 0) out float a;", "", "must be an array"),
            ("mesh", "TRIANGLE layout(location = 0) perprimitiveEXT out float a[3];", "", "one for each primitive"),
            (
                "mesh",
                "TRIANGLE out gl_MeshPerVertexEXT { vec3 gl_Position; } gl_MeshVerticesEXT[];",
                "",
                "cannot change its type",
            ),
            ("mesh", "TRIANGLE taskPayloadSharedEXT int a;", "a = 1;", "only a task shader writes"),
            ("mesh", "TRIANGLE", "gl_MeshVerticesEXT[0].gl_Position.y *= 2.0;", "read its outputs"),
            ("mesh", "TRIANGLE", "SetMeshOutputsEXT(4, 1);", "the count is 4, and the shader declares at most 3"),
            ("mesh", "void early() { SetMeshOutputsEXT(3, 2); } TRIANGLE", "early();", "declares at most 1"),
            ("task", "layout(location = 0) out float a;", "", "outputs of their own"),
            ("task", "", "for (;; EmitMeshTasksEXT(1, 1, 1)) {}", "a statement of its own"),
            ("vert", "layout(location = 0) perprimitiveEXT out float a;", "", "cannot have `perprimitiveEXT`"),
        ],
    );
}

#[test]
fn a_count_that_is_too_large_only_in_a_variable_is_no_mistake() {
    let text = format!("{TRIANGLE} void main() {{ uint n = 9; if (n <= 3) SetMeshOutputsEXT(n, n); }}");
    assert!(compiler().compile(&source("mesh", "EXT_mesh_shader", &text)).unwrap().is_validated());
}

#[test]
fn a_ray_has_no_derivative() {
    const TRACED: &str = "SCENE layout(location = 0) rayPayloadEXT vec2 light;
        layout(binding = 0) buffer Data { float given, slope; };
        void shoot(float x) { traceRayEXT(scene, 0, 255, 0, 1, 0, vec3(x), 0.0, vec3(1), 9.0, 0); }
        void start(rayQueryEXT query, float x) { rayQueryInitializeEXT(query, scene, 0, 255, vec3(x), 0.0, vec3(1), 9.0); }
        float reach(rayQueryEXT query) { return rayQueryGetIntersectionTEXT(query, true); }";
    let by_x =
        |steps: &str, y: &str| format!("rayQueryEXT query; float x = given; {steps} slope = gradient(x + {y}, x);");
    assert_all_refused(
        "EXT_ray_tracing EXT_ray_query SEEDANCE_lighting",
        &[
            ("rgen", TRACED, &by_x("shoot(x);", "light.y"), "a traced ray"),
            ("rgen", TRACED, &by_x("light.x = x; shoot(1.0);", "light.y"), "a traced ray"),
            ("rgen", TRACED, &by_x("start(query, x);", "reach(query)"), "a ray query"),
            ("rgen", TRACED, &by_x("start(query, x);", "rayQueryGetWorldRayOriginEXT(query).x"), "a ray query"),
        ],
    );
    let held = by_x("shoot(no_grad(x)); start(query, 1.0);", "x * light.y * reach(query)");
    let text = format!("{} void main() {{ {held} }}", TRACED.replace("SCENE", SCENE));
    compiler().compile(&source("rgen", "EXT_ray_tracing EXT_ray_query SEEDANCE_lighting", &text)).unwrap();
}
