//! Task and mesh shaders.

use seedance_grammar::Extension::*;
use seedance_grammar::Since;
use seedance_ir::intrinsic::Mesh;

use super::vocabulary::*;
use crate::interface::set_mesh_outputs;
use crate::stmt::emit_mesh_tasks;

const MESHES: Since = Since::only(&[EXT_mesh_shader]);

functions! {
    /// Ends the task shader, and launches that many workgroups of the mesh shader along x, y and z.
    "EmitMeshTasksEXT": with(VOID, &[UINT, UINT, UINT], emit_mesh_tasks).since(MESHES).only_in(Stages::TASK);
    /// Says how many vertices and primitives the workgroup emits. It comes before any of them is written.
    "SetMeshOutputsEXT": with(VOID, &[UINT, UINT], set_mesh_outputs).since(MESHES).only_in(Stages::MESH);
    /// Writes the four bytes of a word to `gl_PrimitiveIndicesNV`, for `(offset, word)`.
    "writePackedPrimitiveIndices4x8NV": op(VOID, &[UINT, UINT], Mesh::WritePackedIndices.op())
        .since(Since::only(&[NV_mesh_shader])).only_in(Stages::MESH);
}
