//! Meshes are drawn, and their pixels checked.

use seedance::{Compiler, Shader, Source};
use seedance_tests::{DEVICE, PLAIN_AND_OPTIMIZED, on_newer_lavapipe};
use seedance_vulkan::{self as vulkan, Draw, Format, Resource, Resources};

use super::{compiler, source};

/// Each of eight invocations keeps its column if its weight is not zero.
const TASK: &str = "
    layout(local_size_x = 8) in;
    layout(binding = 0) readonly buffer Columns { float weights[8]; };
    struct Work { uint count; uint columns[8]; float weights[8]; };
    taskPayloadSharedEXT Work work;
    void launch() {
        if (work.count == 0) EmitMeshTasksEXT(0, 0, 0);
        EmitMeshTasksEXT(work.count, 1, 1);
    }
    void main() {
        uint column = gl_LocalInvocationIndex;
        if (column == 0) work.count = 0;
        barrier();
        if (weights[column] != 0.0) {
            uint slot = atomicAdd(work.count, 1);
            work.columns[slot] = column;
            work.weights[slot] = weights[column];
        }
        barrier();
        launch();
    }";

/// A triangle for the top pixel of the column, and one for the bottom. Lavapipe 26.2 aborts on a computed
/// `gl_CullPrimitiveEXT`, whoever compiled it, so that is only validated.
const MESH: &str = "
    layout(local_size_x = 6) in;
    layout(triangles, max_vertices = 6, max_primitives = 2) out;
    struct Work { uint count; uint columns[8]; float weights[8]; };
    taskPayloadSharedEXT Work work;
    layout(location = 0) out Vertex { flat float weight; float unread; } vertices[];
    layout(location = 2) perprimitiveEXT out ivec2 cells[];
    const vec2 CORNERS[3] = { vec2(0.0, 0.1), vec2(1.0, 0.1), vec2(0.5, 1.0) };
    void main() {
        uint vertex = gl_LocalInvocationIndex, row = vertex / 3, column = work.columns[gl_WorkGroupID.x];
        SetMeshOutputsEXT(vertices.length(), cells.length());
        gl_MeshVerticesEXT[vertex].gl_Position.zw = vec2(0.0, 1.0);
        gl_MeshVerticesEXT[vertex].gl_Position.xy = (vec2(column, row) + CORNERS[vertex % 3]) / vec2(4, 1) - 1.0;
        vertices[vertex].weight = work.weights[gl_WorkGroupID.x];
        vertices[vertex].unread = 1.0;
        if (vertex % 3 == 0) {
            gl_PrimitiveTriangleIndicesEXT[row] = vertex + uvec3(0, 1, 2);
            gl_MeshPrimitivesEXT[row].gl_PrimitiveID = int(10 * work.count + row);
            cells[row] = ivec2(column, row);
        }
    }";

const FRAGMENT: &str = "
    layout(location = 0) in Vertex { flat float weight; float unread; };
    layout(location = 2) perprimitiveEXT in ivec2 cell;
    layout(location = 0) out vec4 color;
    void main() { color = vec4(weight, cell, gl_PrimitiveID); }";

const WEIGHTS: [f32; 8] = [0.5, 0.0, 2.0, 0.0, 0.0, 7.0, 0.0, 3.0];

fn sources() -> [Source; 3] {
    [("task", TASK), ("mesh", MESH), ("frag", FRAGMENT)].map(|(stage, text)| source(stage, "EXT_mesh_shader", text))
}

fn pixels(shaders: &[Shader]) -> Vec<[f32; 4]> {
    let stage = |at: usize| vulkan::Shader::new(shaders[at].words());
    let draw = Draw::meshes(stage(1), stage(2), [8, 2], [1; 3]).task(stage(0)).target(Format::Rgba32Float);
    let resources = Resources::new().bind((0, 0), Resource::storage_buffer(&WEIGHTS));
    DEVICE.run(&draw, &resources).unwrap_or_else(|error| panic!("{error}")).color(0).unwrap()
}

fn expected(rows: [usize; 2]) -> Vec<[f32; 4]> {
    let pixel = |row: usize, column: usize| match WEIGHTS[column] {
        0.0 => [0.0; 4],
        weight => [weight, column as f32, row as f32, 40.0 + row as f32],
    };
    rows.into_iter().flat_map(|row| (0..8).map(move |column| pixel(row, column))).collect()
}

fn check(compiler: &Compiler, rows: [usize; 2]) {
    for level in PLAIN_AND_OPTIMIZED {
        let compiler = compiler.clone().optimization(level);
        let apart = sources().map(|source| compiler.compile(&source).unwrap_or_else(|error| panic!("{error}")));
        assert_eq!(pixels(&apart), expected(rows), "{level:?}");
        assert_eq!(pixels(&compiler.compile_pipeline(&sources()).unwrap()), expected(rows), "linked, {level:?}");
    }
}

#[test]
fn a_task_shader_launches_meshes_with_its_payload() {
    on_newer_lavapipe(|| check(&compiler(), [0, 1]));
}

#[test]
fn inverting_y_turns_meshes_over() {
    on_newer_lavapipe(|| check(&compiler().invert_y(true), [1, 0]));
}
