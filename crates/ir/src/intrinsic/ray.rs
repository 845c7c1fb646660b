//! What the shaders of a ray tracing pipeline do, and the words that all rows about rays are written in.

use spirv::Capability::*;
use spirv::Op::{self, *};

use super::Operand::{Located, Pointer, Value};
use super::{Fit, Operand, Row, Use};
use crate::{ArrayLength, Numeric, RayType, Scalar, SpirvVersion, Type, TypeKind, Types};

pub(super) const INT: Operand = Value(Fit::I32);
pub(super) const UINT: Operand = Value(Fit::U32);
pub(super) const FLOAT: Operand = Value(Fit::F32);
pub(super) const POINT: Operand = Value(VEC3[0]);
pub(super) const SCENE: Operand = Value(STRUCTURE);
pub(super) const PAYLOAD: Operand = Pointer(Use::Update, Fit::Any);

pub(super) const BOOL: &[Fit] = &[Fit::BOOL];
pub(super) const I32: &[Fit] = &[Fit::I32];
pub(super) const U32: &[Fit] = &[Fit::U32];
pub(super) const F32: &[Fit] = &[Fit::F32];
pub(super) const VEC2: &[Fit] = &[Fit::vector(Scalar::F32, 2)];
pub(super) const VEC3: &[Fit] = &[Fit::vector(Scalar::F32, 3)];
pub(super) const TRANSFORM: &[Fit] = &[Fit::Is(Type::numeric(Numeric::matrix(Scalar::F32, 4, 3)))];
pub(super) const CORNERS: &[Fit] = &[Fit::Test(is_array::<3, 3>)];
pub(super) const ENDS: &[Fit] = &[Fit::Test(is_array::<3, 2>)];
pub(super) const RADII: &[Fit] = &[Fit::Test(is_array::<1, 2>)];

const STRUCTURE: Fit = Fit::Test(|types, ty| types.kind(ty) == TypeKind::Ray(RayType::AccelerationStructure));
const ADDRESS: Fit = Fit::Test(|_, ty| ty == Type::scalar(Scalar::U64) || ty == Type::vector(Scalar::U32, 2));

fn is_array<const LANES: u8, const COUNT: u32>(types: &Types, ty: Type) -> bool {
    types.as_array(ty) == Some((Type::vector(Scalar::F32, LANES), ArrayLength::Fixed(COUNT)))
}

const fn khronos(op: Op, operands: &'static [Operand]) -> Row {
    Row::new(op, operands, &[]).needs(RayTracingKHR).since(SpirvVersion::V1_4)
}

const fn nvidia(op: Op, operands: &'static [Operand]) -> Row {
    Row::new(op, operands, &[]).needs(RayTracingNV)
}

const fn micro_vertex(op: Op, result: &'static [Fit]) -> Row {
    const OPERANDS: &[Operand] = &[SCENE, INT, INT, INT, Value(Fit::Integers(2))];
    Row::new(op, OPERANDS, result).removable().needs(DisplacementMicromapNV)
}

family! {
    Ray, "ray", "a traced ray";

    /// `(scene, flags, mask, record offset, record stride, miss index, origin, nearest, direction, farthest, payload)`
    Trace: khronos(TraceRayKHR, &[SCENE, UINT, UINT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, PAYLOAD]);
    /// With a time before the payload.
    TraceMotion: khronos(TraceRayMotionNV, &[SCENE, UINT, UINT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, FLOAT, PAYLOAD])
        .needs(RayTracingMotionBlurNV);
    ExecuteCallable: khronos(ExecuteCallableKHR, &[UINT, PAYLOAD]);
    /// `(distance, kind) -> whether it was accepted`. Reads the hit attribute.
    ReportIntersection: Row::new(ReportIntersectionKHR, &[FLOAT, UINT], BOOL);
    IgnoreIntersection: khronos(IgnoreIntersectionKHR, &[]).ending_invocation();
    Terminate: khronos(TerminateRayKHR, &[]).ending_invocation();
    StructureAt: Row::new(ConvertUToAccelerationStructureKHR, &[Value(ADDRESS)], &[STRUCTURE]).removable();

    TraceNv: nvidia(TraceNV, &[SCENE, UINT, UINT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, Located]);
    ExecuteCallableNv: nvidia(ExecuteCallableNV, &[UINT, Located]);
    /// This and the next end the invocation, but in SPIR-V they do not end their block.
    IgnoreIntersectionNv: nvidia(IgnoreIntersectionNV, &[]);
    TerminateNv: nvidia(TerminateRayNV, &[]);

    MicroVertexPosition: micro_vertex(FetchMicroTriangleVertexPositionNV, VEC3);
    MicroVertexBarycentrics: micro_vertex(FetchMicroTriangleVertexBarycentricNV, VEC2);
}
