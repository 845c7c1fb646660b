//! Hit objects, and the reordering of invocations. NVIDIA's have a type and instructions of their own.
//!
//! The type brings the capability that all of these need.

use spirv::Capability::*;
use spirv::Op::{self, *};

use super::Operand::Pointer;
use super::ray::*;
use super::ray_query::READ_QUERY;
use super::{Fit, Operand, Row, Use};
use crate::{RayType, Scalar, SpirvVersion, TypeKind};

const OBJECT: Fit = Fit::Test(|types, ty| types.kind(ty) == TypeKind::Ray(RayType::HitObject));
const OBJECT_NV: Fit = Fit::Test(|types, ty| types.kind(ty) == TypeKind::Ray(RayType::HitObjectNv));
const READ: Operand = Pointer(Use::Read, OBJECT);
const READ_NV: Operand = Pointer(Use::Read, OBJECT_NV);
const SET: Operand = Pointer(Use::Update, OBJECT);
const SET_NV: Operand = Pointer(Use::Update, OBJECT_NV);
const ATTRIBUTES: Operand = Pointer(Use::Read, Fit::Any);
const ADDRESS: &[Fit] = &[Fit::vector(Scalar::U32, 2)];

const fn action(op: Op, operands: &'static [Operand]) -> Row {
    Row::new(op, operands, &[]).since(SpirvVersion::V1_4)
}

const fn in_motion(op: Op, operands: &'static [Operand]) -> Row {
    action(op, operands).needs(RayTracingMotionBlurNV)
}

const fn of_hit(op: Op, result: &'static [Fit]) -> Row {
    Row::new(op, &[READ], result).removable().since(SpirvVersion::V1_4)
}

const fn of_nv_hit(op: Op, result: &'static [Fit]) -> Row {
    Row::new(op, &[READ_NV], result).removable().since(SpirvVersion::V1_4)
}

family! {
    HitObject, "hit_object", "a traced ray";

    Trace: action(HitObjectTraceRayEXT, &[SET, SCENE, UINT, UINT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, PAYLOAD]);
    TraceMotion: in_motion(HitObjectTraceRayMotionEXT, &[SET, SCENE, UINT, UINT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, FLOAT, PAYLOAD]);
    /// `(object, query, record, attributes, [kind])`
    RecordFromQuery: action(HitObjectRecordFromQueryEXT, &[SET, READ_QUERY, UINT, ATTRIBUTES, UINT]).with_optional(1);
    RecordMiss: action(HitObjectRecordMissEXT, &[SET, UINT, UINT, POINT, FLOAT, POINT, FLOAT]);
    RecordMissMotion: in_motion(HitObjectRecordMissMotionEXT, &[SET, UINT, UINT, POINT, FLOAT, POINT, FLOAT, FLOAT]);
    RecordEmpty: action(HitObjectRecordEmptyEXT, &[SET]);
    SetRecord: action(HitObjectSetShaderBindingTableRecordIndexEXT, &[SET, UINT]);
    Execute: action(HitObjectExecuteShaderEXT, &[READ, PAYLOAD]);
    Attributes: action(HitObjectGetAttributesEXT, &[READ, PAYLOAD]);
    /// `(hint, bits)`. The rows that may end in two more numbers take the same.
    ReorderByHint: action(ReorderThreadWithHintEXT, &[UINT, UINT]).needs(ShaderInvocationReorderEXT);
    Reorder: action(ReorderThreadWithHitObjectEXT, &[READ, UINT, UINT]).with_optional(2);
    ReorderExecute: action(HitObjectReorderExecuteShaderEXT, &[READ, PAYLOAD, UINT, UINT]).with_optional(2);
    TraceReorderExecute: action(HitObjectTraceReorderExecuteEXT,
        &[SET, SCENE, UINT, UINT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, PAYLOAD, UINT, UINT]).with_optional(2);
    TraceMotionReorderExecute: in_motion(HitObjectTraceMotionReorderExecuteEXT,
        &[SET, SCENE, UINT, UINT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, FLOAT, PAYLOAD, UINT, UINT]).with_optional(2);

    IsEmpty: of_hit(HitObjectIsEmptyEXT, BOOL);
    IsHit: of_hit(HitObjectIsHitEXT, BOOL);
    IsMiss: of_hit(HitObjectIsMissEXT, BOOL);
    Nearest: of_hit(HitObjectGetRayTMinEXT, F32);
    Farthest: of_hit(HitObjectGetRayTMaxEXT, F32);
    WorldOrigin: of_hit(HitObjectGetWorldRayOriginEXT, VEC3);
    WorldDirection: of_hit(HitObjectGetWorldRayDirectionEXT, VEC3);
    CustomIndex: of_hit(HitObjectGetInstanceCustomIndexEXT, I32);
    Instance: of_hit(HitObjectGetInstanceIdEXT, I32);
    Geometry: of_hit(HitObjectGetGeometryIndexEXT, I32);
    Primitive: of_hit(HitObjectGetPrimitiveIndexEXT, I32);
    ObjectOrigin: of_hit(HitObjectGetObjectRayOriginEXT, VEC3);
    ObjectDirection: of_hit(HitObjectGetObjectRayDirectionEXT, VEC3);
    ObjectToWorld: of_hit(HitObjectGetObjectToWorldEXT, TRANSFORM);
    WorldToObject: of_hit(HitObjectGetWorldToObjectEXT, TRANSFORM);
    Kind: of_hit(HitObjectGetHitKindEXT, U32);
    Record: of_hit(HitObjectGetShaderBindingTableRecordIndexEXT, U32);
    RecordAddress: of_hit(HitObjectGetShaderRecordBufferHandleEXT, ADDRESS);
    Time: of_hit(HitObjectGetCurrentTimeEXT, F32).needs(RayTracingMotionBlurNV);
    Flags: of_hit(HitObjectGetRayFlagsEXT, U32);
    Corners: of_hit(HitObjectGetIntersectionTriangleVertexPositionsEXT, CORNERS);

    TraceNv: action(HitObjectTraceRayNV, &[SET_NV, SCENE, UINT, UINT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, PAYLOAD]);
    TraceMotionNv: in_motion(HitObjectTraceRayMotionNV,
        &[SET_NV, SCENE, UINT, UINT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, FLOAT, PAYLOAD]);
    RecordHitNv: action(HitObjectRecordHitNV,
        &[SET_NV, SCENE, INT, INT, INT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, ATTRIBUTES]);
    RecordHitMotionNv: in_motion(HitObjectRecordHitMotionNV,
        &[SET_NV, SCENE, INT, INT, INT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, FLOAT, ATTRIBUTES]);
    RecordIndexedHitNv: action(HitObjectRecordHitWithIndexNV,
        &[SET_NV, SCENE, INT, INT, INT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, ATTRIBUTES]);
    RecordIndexedHitMotionNv: in_motion(HitObjectRecordHitWithIndexMotionNV,
        &[SET_NV, SCENE, INT, INT, INT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, FLOAT, ATTRIBUTES]);
    RecordMissNv: action(HitObjectRecordMissNV, &[SET_NV, UINT, POINT, FLOAT, POINT, FLOAT]);
    RecordMissMotionNv: in_motion(HitObjectRecordMissMotionNV, &[SET_NV, UINT, POINT, FLOAT, POINT, FLOAT, FLOAT]);
    RecordEmptyNv: action(HitObjectRecordEmptyNV, &[SET_NV]);
    ExecuteNv: action(HitObjectExecuteShaderNV, &[READ_NV, PAYLOAD]);
    AttributesNv: action(HitObjectGetAttributesNV, &[READ_NV, PAYLOAD]);
    ReorderByHintNv: action(ReorderThreadWithHintNV, &[UINT, UINT]).needs(ShaderInvocationReorderNV);
    ReorderNv: action(ReorderThreadWithHitObjectNV, &[READ_NV, UINT, UINT]).with_optional(2);

    IsEmptyNv: of_nv_hit(HitObjectIsEmptyNV, BOOL);
    IsHitNv: of_nv_hit(HitObjectIsHitNV, BOOL);
    IsMissNv: of_nv_hit(HitObjectIsMissNV, BOOL);
    NearestNv: of_nv_hit(HitObjectGetRayTMinNV, F32);
    FarthestNv: of_nv_hit(HitObjectGetRayTMaxNV, F32);
    WorldOriginNv: of_nv_hit(HitObjectGetWorldRayOriginNV, VEC3);
    WorldDirectionNv: of_nv_hit(HitObjectGetWorldRayDirectionNV, VEC3);
    CustomIndexNv: of_nv_hit(HitObjectGetInstanceCustomIndexNV, I32);
    InstanceNv: of_nv_hit(HitObjectGetInstanceIdNV, I32);
    GeometryNv: of_nv_hit(HitObjectGetGeometryIndexNV, I32);
    PrimitiveNv: of_nv_hit(HitObjectGetPrimitiveIndexNV, I32);
    ObjectOriginNv: of_nv_hit(HitObjectGetObjectRayOriginNV, VEC3);
    ObjectDirectionNv: of_nv_hit(HitObjectGetObjectRayDirectionNV, VEC3);
    ObjectToWorldNv: of_nv_hit(HitObjectGetObjectToWorldNV, TRANSFORM);
    WorldToObjectNv: of_nv_hit(HitObjectGetWorldToObjectNV, TRANSFORM);
    KindNv: of_nv_hit(HitObjectGetHitKindNV, U32);
    RecordNv: of_nv_hit(HitObjectGetShaderBindingTableRecordIndexNV, U32);
    RecordAddressNv: of_nv_hit(HitObjectGetShaderRecordBufferHandleNV, ADDRESS);
    TimeNv: of_nv_hit(HitObjectGetCurrentTimeNV, F32);
    ClusterNv: of_nv_hit(HitObjectGetClusterIdNV, I32).needs(RayTracingClusterAccelerationStructureNV);
    IsSphereNv: of_nv_hit(HitObjectIsSphereHitNV, BOOL).needs(RayTracingSpheresGeometryNV);
    SphereCenterNv: of_nv_hit(HitObjectGetSpherePositionNV, VEC3).needs(RayTracingSpheresGeometryNV);
    SphereRadiusNv: of_nv_hit(HitObjectGetSphereRadiusNV, F32).needs(RayTracingSpheresGeometryNV);
    IsSweptSphereNv: of_nv_hit(HitObjectIsLSSHitNV, BOOL).needs(RayTracingLinearSweptSpheresGeometryNV);
    SweptEndsNv: of_nv_hit(HitObjectGetLSSPositionsNV, ENDS).needs(RayTracingLinearSweptSpheresGeometryNV);
    SweptRadiiNv: of_nv_hit(HitObjectGetLSSRadiiNV, RADII).needs(RayTracingLinearSweptSpheresGeometryNV);
}
