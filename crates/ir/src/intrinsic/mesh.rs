//! What task and mesh shaders do.

use spirv::Op::*;

use super::Operand::{Pointer, Value};
use super::{Fit, Operand, Row, Use};

const UINT: Operand = Value(Fit::U32);

family! {
    Mesh, "mesh", "an operation on a mesh";

    /// `(x, y, z, [payload])`
    EmitTasks: Row::new(EmitMeshTasksEXT, &[UINT, UINT, UINT, Pointer(Use::Read, Fit::Any)], &[])
        .with_optional(1).convergent().ending_invocation();
    /// `(vertices, primitives)`
    SetOutputs: Row::new(SetMeshOutputsEXT, &[UINT; 2], &[]).convergent();
    /// `(offset, four indices)`
    WritePackedIndices: Row::new(WritePackedPrimitiveIndices4x8NV, &[UINT; 2], &[]);
}
