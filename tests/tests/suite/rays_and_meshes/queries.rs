//! Ray queries run against a small scene.

use seedance_tests::{DEVICE, PLAIN_AND_OPTIMIZED, on_newer_lavapipe};
use seedance_vulkan::{self as vulkan, Dispatch, Geometry, Instance, Resource, Resources};

use super::{SCENE, compiler, source};

/// Rays go along z, at y = 0.25. At x = 0.25 there are opaque triangles at z = 2 and 5. At x = 10.25 there are
/// triangles at z = 3 and 6 that need confirming. At x = 20.25 there is a box from z = 4 to 8.
fn scene() -> Resource {
    let triangles =
        |depths: [f32; 2]| Geometry::Triangles(depths.map(|z| [[0.0, 0.0, z], [1.0, 0.0, z], [0.0, 2.0, z]]).into());
    Resource::AccelerationStructure(vec![
        Instance::new(triangles([5.0, 2.0])).custom_index(70),
        Instance::new(triangles([2.0, 5.0])).custom_index(71).moved_by([10.0, 0.0, 1.0]).opaque(false),
        Instance::new(Geometry::Boxes(vec![[[20.0, 0.0, 4.0], [21.0, 1.0, 8.0]]])).custom_index(72),
    ])
}

const HELPERS: &str = "
    layout(binding = 0) buffer Results { float results[]; };
    int count = 0;
    void put(float value) { results[count++] = value; }
    void start(rayQueryEXT query, accelerationStructureEXT within, float x, uint flags) {
        rayQueryInitializeEXT(query, within, flags, 0xff, vec3(x, 0.25, 0.0), 0.5, vec3(0, 0, 1), 100.0);
    }
    void finish(in rayQueryEXT query) { while (rayQueryProceedEXT(query)) {} }
    float distance_of(rayQueryEXT query) {
        bool missed = rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT;
        return missed ? -1.0 : rayQueryGetIntersectionTEXT(query, true);
    }
    rayQueryEXT everywhere;
    layout(constant_id = 0) const int UNUSED = 0;";

#[track_caller]
fn check(main: &str, expected: &[f32]) {
    let text = format!("{SCENE}{HELPERS}\nvoid main() {{ {main} }}");
    let source = source("comp", "EXT_ray_query EXT_ray_flags_primitive_culling", &text);
    let resources =
        Resources::new().bind((0, 0), Resource::storage_buffer(&vec![9e9f32; expected.len()])).bind((0, 1), scene());
    for level in PLAIN_AND_OPTIMIZED {
        let compiler = compiler().optimization(level);
        // A setting has the graph prune the shader first.
        for compiler in [compiler.clone(), compiler.set("UNUSED", "1")] {
            let shader = compiler.compile(&source).unwrap_or_else(|error| panic!("{error}"));
            let output = DEVICE.run(&Dispatch::new(vulkan::Shader::new(shader.words())), &resources);
            let results: Vec<f32> = output.unwrap_or_else(|error| panic!("{error}")).read((0, 0)).unwrap();
            assert_eq!(results, expected, "{level:?}");
        }
    }
}

#[test]
fn a_query_describes_its_ray_and_its_closest_hit() {
    on_newer_lavapipe(|| {
        let main = "
            rayQueryEXT query;
            start(query, scene, 10.25, gl_RayFlagsOpaqueEXT);
            finish(query);
            put(rayQueryGetRayTMinEXT(query));
            put(rayQueryGetRayFlagsEXT(query));
            put(rayQueryGetWorldRayOriginEXT(query).x);
            put(rayQueryGetWorldRayDirectionEXT(query).z);
            put(rayQueryGetIntersectionTEXT(query, true));
            put(rayQueryGetIntersectionInstanceCustomIndexEXT(query, true));
            put(rayQueryGetIntersectionInstanceIdEXT(query, true));
            put(rayQueryGetIntersectionPrimitiveIndexEXT(query, true));
            put(rayQueryGetIntersectionBarycentricsEXT(query, true).x);
            put(rayQueryGetIntersectionBarycentricsEXT(query, true).y);
            put(rayQueryGetIntersectionObjectRayOriginEXT(query, true).z);
            put(rayQueryGetIntersectionObjectToWorldEXT(query, true)[3].x);
            put(rayQueryGetIntersectionWorldToObjectEXT(query, true)[3].x);";
        check(main, &[0.5, 1.0, 10.25, 1.0, 3.0, 71.0, 1.0, 0.0, 0.25, 0.125, -1.0, 10.0, -10.0]);
    });
}

#[test]
fn the_shader_decides_on_candidates() {
    on_newer_lavapipe(|| {
        let main = "
            rayQueryEXT query;
            for (int ray = 0; ray < 4; ray++) {
                start(query, scene, 0.25 + 10.0 * ray, gl_RayFlagsNoneEXT);
                while (rayQueryProceedEXT(query)) {
                    if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionAABBEXT) {
                        rayQueryGenerateIntersectionEXT(query, 7.5);
                    } else if (rayQueryGetIntersectionTEXT(query, false) > 4.0) {
                        rayQueryConfirmIntersectionEXT(query);
                    }
                }
                put(distance_of(query));
            }
            start(query, scene, 0.25, gl_RayFlagsSkipTrianglesEXT);
            finish(query);
            put(distance_of(query));";
        check(main, &[2.0, 6.0, 7.5, -1.0, -1.0]);
    });
}

#[test]
fn a_query_is_passed_by_reference_and_read_anew_after_each_change() {
    on_newer_lavapipe(|| {
        let main = "
            rayQueryEXT own;
            start(own, scene, 0.25, 0);
            start(everywhere, scene, 10.25, gl_RayFlagsOpaqueEXT);
            finish(own);
            finish(everywhere);
            float first = distance_of(own);
            start(own, scene, 30.25, 0);
            finish(own);
            put(distance_of(own));
            put(first);
            put(distance_of(everywhere));";
        check(main, &[-1.0, 2.0, 3.0]);
    });
}
