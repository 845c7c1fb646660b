//! The built-in variables of task and mesh shaders that are in no block.

use seedance_grammar::Extension::*;
use seedance_grammar::Since;
use seedance_ir::BuiltIn::{self, *};
use seedance_ir::{ArrayLength, Scalar, Type};

use super::row::*;
use crate::features::Stages;
use crate::interface::MAX_MESH_VIEWS;

const fn indices(built_in: BuiltIn, vertices: u8) -> Row {
    let row = Row::new(built_in, Type::vector(Scalar::U32, vertices)).array(UNSIZED);
    row.output(Stages::MESH).since(Since::only(&[EXT_mesh_shader]))
}

const fn nvidia(built_in: BuiltIn) -> Row {
    Row::new(built_in, Type::U32).since(Since::only(&[NV_mesh_shader]))
}

const BOTH: Stages = Stages::TASK.and(Stages::MESH);

variables! {
    /// The vertex of each point.
    gl_PrimitivePointIndicesEXT: indices(PrimitivePointIndicesEXT, 1);
    /// The vertices of each line.
    gl_PrimitiveLineIndicesEXT: indices(PrimitiveLineIndicesEXT, 2);
    /// The vertices of each triangle.
    gl_PrimitiveTriangleIndicesEXT: indices(PrimitiveTriangleIndicesEXT, 3);

    /// How many workgroups of the mesh shader to launch.
    gl_TaskCountNV: nvidia(TaskCountNV).output(Stages::TASK);
    /// How many primitives the workgroup emits.
    gl_PrimitiveCountNV: nvidia(PrimitiveCountNV).output(Stages::MESH);
    /// The vertices of all primitives, one after another.
    gl_PrimitiveIndicesNV: nvidia(PrimitiveIndicesNV).array(UNSIZED).output(Stages::MESH);
    /// How many views the workgroup is for.
    gl_MeshViewCountNV: nvidia(MeshViewCountNV).input(BOTH);
    /// The views that the workgroup is for.
    gl_MeshViewIndicesNV: nvidia(MeshViewIndicesNV).array(ArrayLength::Fixed(MAX_MESH_VIEWS)).input(BOTH);
}
