//! Task and mesh shaders, ray tracing pipelines and ray queries.

mod diagnostics;
mod meshes;
mod modules;
mod pipelines;
mod queries;

use seedance::{Compiler, Source, VulkanVersion};

fn compiler() -> Compiler {
    seedance_tests::compiler().target_env(VulkanVersion::V1_2)
}

/// A shader whose stage is `extension`, with the extensions of GLSL that `needs` lists without their `GL_`.
fn source(extension: &str, needs: &str, text: &str) -> Source {
    let lines: String = needs.split_whitespace().map(|name| format!("#extension GL_{name} : require\n")).collect();
    Source::text(format!("test.{extension}"), format!("#version 460\n{lines}{text}"))
}

const SCENE: &str = "layout(binding = 1) uniform accelerationStructureEXT scene;";
/// The arguments of a trace, up to its payload.
const RAY: &str = "scene, 0, 255, 0, 1, 0, vec3(0), 0.0, vec3(0, 0, 1), 9.0";
const TRIANGLE: &str = "layout(triangles, max_vertices = 3, max_primitives = 1) out;";
