//! What is emitted for the stages that no test device runs. Every module is validated, with and without `-O`.

use seedance::{Compiler, Shader, Source, Stage};
use seedance_tests::PLAIN_AND_OPTIMIZED;

use super::{RAY, SCENE, TRIANGLE, compiler, source};

/// As written, optimized, and with debug information. Each also survives the IR's text form.
#[track_caller]
fn variants(source: &Source) -> Vec<Shader> {
    let text = compiler().ir(source).unwrap_or_else(|error| panic!("{error}")).text().to_owned();
    let parsed = seedance_ir::text::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(seedance_ir::text::print(&parsed), text);
    let compile = |compiler: Compiler| compiler.compile(source).unwrap_or_else(|error| panic!("{error}"));
    let compilers = PLAIN_AND_OPTIMIZED.map(|level| compiler().optimization(level));
    compilers.into_iter().chain([compiler().debug_info(true)]).map(compile).collect()
}

/// The instructions of `shader` that are among `wanted`, in order and without their `Op`.
fn sequence(shader: &Shader, wanted: &str) -> String {
    let assembly = shader.assembly();
    let ops = assembly.split_whitespace().filter_map(|word| word.strip_prefix("Op"));
    ops.filter(|op| wanted.split(' ').any(|it| it == *op)).collect::<Vec<_>>().join(" ")
}

/// Each variant has just these instructions of the kinds that `expected` lists.
#[track_caller]
fn assert_sequence(source: &Source, expected: &str) {
    for shader in &variants(source)[..2] {
        assert_eq!(sequence(shader, expected), expected, "{}", shader.assembly());
    }
}

#[test]
fn each_stage_has_its_extension_and_its_pragma() {
    let rays = [
        ("rgen", "raygen", Stage::RayGeneration),
        ("rint", "intersect", Stage::Intersection),
        ("rahit", "anyhit", Stage::AnyHit),
        ("rchit", "closest", Stage::ClosestHit),
        ("rmiss", "miss", Stage::Miss),
        ("rcall", "callable", Stage::Callable),
    ];
    for (extension, pragma, stage) in
        rays.into_iter().chain([("task", "task", Stage::Task), ("mesh", "mesh", Stage::Mesh)])
    {
        let text = format!("{}\nvoid main() {{}}", if stage == Stage::Mesh { TRIANGLE } else { "" });
        for vendor in ["EXT", "NV"] {
            let needs = format!("{vendor}_{}", if stage.is_for_rays() { "ray_tracing" } else { "mesh_shader" });
            let by_pragma = source("glsl", &needs, &format!("#pragma shader_stage({pragma})\n{text}"));
            for source in [source(extension, &needs, &text), by_pragma] {
                let shader = compiler().compile(&source).unwrap_or_else(|error| panic!("{error}"));
                assert_eq!(shader.stage(), stage);
                assert_eq!(shader.assembly().contains("SPV_NV_"), vendor == "NV");
            }
        }
    }
}

#[test]
fn a_trace_reads_and_writes_its_payload() {
    for (vendor, trace, op) in [("EXT", "traceRayEXT", "TraceRayKHR"), ("NV", "traceNV", "TraceNV")] {
        let text = format!(
            "{SCENE} layout(binding = 0) buffer Result {{ float result; }};
            void shoot() {{ {trace}({RAY}, 3); }}
            layout(location = 3) rayPayload{vendor} float light;
            layout(constant_id = 0) const float START = 0.0;
            void main() {{ light = START; shoot(); light += 2.0; shoot(); result = light * 3.0; }}"
        );
        let source = source("rgen", &format!("{vendor}_ray_tracing"), &text);
        variants(&source);
        let shader = compiler().optimization(PLAIN_AND_OPTIMIZED[1]).set("START", "1").compile(&source).unwrap();
        let expected = format!("Store {op} FAdd Store {op} FMul Store");
        assert_eq!(sequence(&shader, &expected), expected, "{}", shader.assembly());
    }
}

#[test]
fn a_payload_is_stored_before_the_shader_ends_early() {
    let text = "rayPayloadInEXT vec2 light;
        hitAttributeEXT Hit { vec2 weights; };
        void main() {
            light.x = 1.0;
            if (weights.x < 0.5) ignoreIntersectionEXT;
            light.x = 2.0;
            if (weights.y < 0.5) { terminateRayEXT; } else { light.x = 3.0; }
        }";
    for shader in variants(&source("rahit", "EXT_ray_tracing", text)) {
        assert_eq!(
            sequence(&shader, "Store IgnoreIntersectionKHR TerminateRayKHR Kill"),
            "Store IgnoreIntersectionKHR Store TerminateRayKHR Store"
        );
    }
}

#[test]
fn a_report_reads_the_attributes_and_shortens_the_ray() {
    let text = "hitAttributeEXT float along;
        void main() {
            along = gl_RayTmaxEXT;
            reportIntersectionEXT(1.0, 0);
            along = gl_RayTmaxEXT;
            reportIntersectionEXT(2.0, 0);
        }";
    let source = source("rint", "EXT_ray_tracing", text);
    assert_sequence(&source, "Load Store ReportIntersectionKHR Load Store ReportIntersectionKHR");
}

#[test]
fn a_hint_for_reordering_goes_after_the_payload() {
    let text = format!(
        "{SCENE} layout(location = 0) rayPayloadEXT float light; layout(location = 0) hitObjectAttributeEXT vec2 weights;
        void main() {{
            hitObjectEXT hit;
            hitObjectTraceReorderExecuteEXT(hit, {RAY}, 5, 3, 0);
            hitObjectGetAttributesEXT(hit, 0);
            reorderThreadEXT(hit, 6, 4);
            if (hitObjectIsHitEXT(hit)) hitObjectReorderExecuteEXT(hit, 7, 2, 0);
        }}"
    );
    let listing = compiler().ir(&source("rgen", "EXT_ray_tracing EXT_shader_invocation_reorder", &text)).unwrap();
    for ending in ["9.0, @light, 5u, 3u", "@hit, @weights", "@hit, 6u, 4u", "@hit, @light, 7u, 2u"] {
        assert!(listing.text().lines().any(|line| line.ends_with(ending)), "{ending}\n{}", listing.text());
    }
}

#[test]
fn a_shader_says_whether_its_queries_meet_micromaps() {
    const SWITCH: &str = "gl_EnableOpacityMicromapEXT";
    let declaring = |line: &str| {
        let text = format!("{line} void main() {{ rayQueryEXT query; rayQueryProceedEXT(query); }}");
        source("comp", "EXT_ray_query EXT_opacity_micromap_ray_query_mode", &text)
    };
    let specialized = declaring(&format!("layout(constant_id = 2) {SWITCH};"));
    let set = vec![compiler().set(SWITCH, "true").compile(&specialized).unwrap()];
    for (shaders, constant) in [
        (variants(&declaring("")), "OpConstantFalse"),
        (variants(&declaring(&format!("const bool {SWITCH} = true;"))), "OpConstantTrue"),
        (variants(&specialized), "OpSpecConstantFalse"),
        (set, "OpConstantTrue"),
    ] {
        for assembly in shaders.iter().map(Shader::assembly) {
            let id = assembly.split_once("OpacityMicromapIdKHR ").unwrap().1.lines().next().unwrap();
            assert!(assembly.contains(&format!("{id} = {constant} ")), "{assembly}");
        }
    }
}

#[test]
fn a_hit_object_is_filled_from_a_query_and_finds_its_record() {
    let text = "layout(location = 0) hitObjectAttributeEXT vec2 weights;
        layout(buffer_reference, hitobjectshaderrecordext) buffer Record { uint material; };
        void main() {
            rayQueryEXT query;
            hitObjectEXT hit;
            hitObjectRecordFromQueryEXT(hit, query, 1, 0, 7);
            reorderThreadEXT(Record(hitObjectGetShaderRecordBufferHandleEXT(hit)).material, 4);
        }";
    let needs =
        "EXT_ray_tracing EXT_ray_query EXT_shader_invocation_reorder EXT_buffer_reference EXT_buffer_reference_uvec2";
    let expected = "HitObjectRecordFromQueryEXT HitObjectGetShaderRecordBufferHandleEXT ReorderThreadWithHintEXT";
    assert_sequence(&source("rgen", needs, text), expected);
}

#[test]
fn a_module_asks_for_just_the_features_that_it_uses() {
    const ALL: &str =
        "EXT_ray_tracing EXT_ray_query EXT_ray_cull_mask EXT_ray_flags_primitive_culling EXT_opacity_micromap
        EXT_ray_tracing_position_fetch NV_ray_tracing_motion_blur NV_shader_invocation_reorder NV_linear_swept_spheres
        NV_cluster_acceleration_structure NV_displacement_micromap";
    for (statements, value, features) in [
        ("", "gl_ObjectToWorld3x4EXT[2].w + gl_InstanceID + gl_PrimitiveID + gl_HitTEXT", ""),
        ("", "gl_CullMaskEXT", "rayTracingMaintenance1"),
        ("", "gl_IncomingRayFlagsEXT & gl_RayFlagsSkipAABBEXT", "rayTraversalPrimitiveCulling"),
        ("", "gl_IncomingRayFlagsEXT & gl_RayFlagsForceOpacityMicromap2StateEXT", "micromap"),
        ("", "gl_HitTriangleVertexPositionsEXT[2].x", "rayTracingPositionFetch"),
        ("", "gl_CurrentRayTimeNV", "rayTracingMotionBlur"),
        ("", "gl_ClusterIDNV", "clusterAccelerationStructure"),
        ("", "gl_HitSphereRadiusNV", "spheres"),
        ("", "gl_HitKindBackFacingMicroTriangleNV", "displacementMicromap"),
        (
            "rayQueryEXT query; float radii[2]; rayQueryGetIntersectionLSSRadiiNV(query, true, radii);",
            "radii[1]",
            "linearSweptSpheres rayQuery",
        ),
        ("hitObjectNV hit; hitObjectRecordEmptyNV(hit);", "hitObjectGetRayTMaxNV(hit)", "rayTracingInvocationReorder"),
    ] {
        let text = format!("rayPayloadInEXT float light; void main() {{ {statements} light = float({value}); }}");
        let mut expected: Vec<_> = features.split_whitespace().chain(["rayTracingPipeline"]).collect();
        expected.sort_unstable();
        for shader in variants(&source("rchit", ALL, &text)) {
            assert_eq!(shader.reflection().requirements.features, expected, "{value}");
        }
    }
}

#[test]
fn reflection_has_acceleration_structures_and_shader_records() {
    let text = format!(
        "{SCENE} layout(shaderRecordEXT) readonly buffer Record {{ vec3 tint; uvec2 other_scene; }};
        layout(location = 0) callableDataEXT vec3 color; layout(location = 0) rayPayloadEXT float light;
        void main() {{
            color = tint;
            executeCallableEXT(2, 0);
            traceRayEXT({RAY}, 0);
            traceRayEXT({}, 0);
        }}",
        RAY.replace("scene", "accelerationStructureEXT(other_scene)")
    );
    for shader in variants(&source("rmiss", "EXT_ray_tracing", &text)) {
        let reflection = shader.reflection();
        assert_eq!(
            reflection.bindings.iter().map(|it| it.descriptor_type.name()).collect::<Vec<_>>(),
            ["acceleration_structure"]
        );
        assert_eq!(reflection.shader_record.as_ref().unwrap().members[1].offset, 16);
        let extensions = reflection.requirements.extensions.join(" ");
        assert!(extensions.contains("VK_KHR_acceleration_structure VK_KHR_ray_tracing_pipeline"), "{extensions}");
    }
}

#[test]
fn a_mesh_has_only_the_built_ins_that_it_redeclares() {
    let text = "out gl_MeshPerVertexEXT { invariant vec4 gl_Position; } gl_MeshVerticesEXT[];
        perprimitiveEXT out gl_MeshPerPrimitiveEXT { bool gl_CullPrimitiveEXT; } gl_MeshPrimitivesEXT[];
        layout(points, max_vertices = 4, max_primitives = 2) out;
        void main() {
            SetMeshOutputsEXT(1, 1);
            gl_MeshVerticesEXT[3].gl_Position = vec4(1.0);
            gl_MeshPrimitivesEXT[1].gl_CullPrimitiveEXT = gl_DrawID > 2;
            gl_PrimitivePointIndicesEXT[1] = 3;
        }";
    for shader in variants(&source("mesh", "EXT_mesh_shader", text)) {
        assert_eq!(shader.reflection().built_in_outputs, ["CullPrimitiveEXT", "Position", "PrimitivePointIndicesEXT"]);
        assert_eq!(shader.reflection().requirements.features, ["meshShader", "shaderDrawParameters"]);
    }
}

#[test]
fn nvidias_meshes_have_task_memory_and_views() {
    let task = "taskNV out Work { vec3 center; float radii[2]; } work;
        void main() { work.radii[1] = 2.0; gl_TaskCountNV = 1; }";
    let mesh = "layout(lines, max_vertices = 8, max_primitives = 5) out;
        taskNV in Work { vec3 center; float radii[2]; } work;
        layout(location = 0) perviewNV out float depths[][];
        layout(location = 1) perprimitiveNV out int sizes[];
        void main() {
            depths[7][gl_MeshViewIndicesNV[0]] = work.radii[1];
            gl_MeshVerticesNV[0].gl_ClipDistancePerViewNV[gl_MeshViewCountNV - 1][2] = 1.0;
            sizes[4] = 0;
            writePackedPrimitiveIndices4x8NV(0, 0x03020100);
            gl_PrimitiveIndicesNV[9] = 4;
            gl_PrimitiveCountNV = gl_PrimitiveIndicesNV.length();
        }";
    let sources = [source("task", "NV_mesh_shader", task), source("mesh", "NV_mesh_shader", mesh)];
    sources.iter().flat_map(variants).for_each(|shader| assert!(shader.assembly().contains("PerTaskNV")));
    let text = compiler().ir(&sources[1]).unwrap().text().to_owned();
    for declared in ["array<u32, 10>", "array<array<f32, 4>, 8>", "array<array<f32, 3>, 4>", "array<i32, 5>"] {
        assert!(text.contains(declared), "{declared}\n{text}");
    }
    let on_oldest_target = seedance_tests::compiler().compile_pipeline(&sources).unwrap();
    let outputs = on_oldest_target[1].reflection().outputs.iter().map(|it| (it.locations, it.per_primitive));
    assert_eq!(outputs.collect::<Vec<_>>(), [(1, false), (1, true)]);
}

#[test]
fn dt_sample_takes_its_pixel_from_the_launch_or_the_dispatch() {
    let text = "layout(binding = 0) buffer Result { float result; }; void main() { result = dt_sample(0.0, 1.0); }";
    for (stage, needs, built_in) in [
        ("rgen", "", "LaunchIdKHR"),
        ("rmiss", "NV_ray_tracing", "LaunchIdKHR"),
        ("task", "EXT_mesh_shader", "GlobalInvocationId"),
    ] {
        for shader in variants(&source(stage, &format!("SEEDANCE_lighting {needs}"), text)) {
            assert_eq!(shader.reflection().built_in_inputs, [built_in]);
        }
    }
}
