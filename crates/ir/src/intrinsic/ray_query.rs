//! Ray queries. Their type brings the capability that all of these need.

use spirv::Capability::*;
use spirv::Op::{self, *};

use super::Operand::{Constant, Pointer};
use super::ray::*;
use super::{Fit, Operand, Row, Use};
use crate::{RayType, SpirvVersion, TypeKind};

const QUERY: Fit = Fit::Test(|types, ty| types.kind(ty) == TypeKind::Ray(RayType::Query));
pub(super) const READ_QUERY: Operand = Pointer(Use::Read, QUERY);
const CHANGED: Operand = Pointer(Use::Update, QUERY);

const fn of_query(op: Op, result: &'static [Fit]) -> Row {
    Row::new(op, &[READ_QUERY], result).removable()
}

/// Takes 1 for the committed intersection, and 0 for the candidate.
const fn of_intersection(op: Op, result: &'static [Fit]) -> Row {
    Row::new(op, &[READ_QUERY, Constant(Fit::U32)], result).removable()
}

const fn of_cluster(op: Op, result: &'static [Fit]) -> Row {
    of_intersection(op, result).needs(RayTracingClusterAccelerationStructureNV).since(SpirvVersion::V1_4)
}

const fn of_sphere(op: Op, result: &'static [Fit]) -> Row {
    of_intersection(op, result).needs(RayTracingSpheresGeometryNV).since(SpirvVersion::V1_4)
}

const fn of_swept_sphere(op: Op, result: &'static [Fit]) -> Row {
    of_intersection(op, result).needs(RayTracingLinearSweptSpheresGeometryNV).since(SpirvVersion::V1_4)
}

family! {
    RayQuery, "ray_query", "a ray query";

    /// `(query, scene, flags, mask, origin, nearest, direction, farthest)`
    Initialize: Row::new(RayQueryInitializeKHR, &[CHANGED, SCENE, UINT, UINT, POINT, FLOAT, POINT, FLOAT], &[]);
    Proceed: Row::new(RayQueryProceedKHR, &[CHANGED], BOOL);
    Terminate: Row::new(RayQueryTerminateKHR, &[CHANGED], &[]);
    Generate: Row::new(RayQueryGenerateIntersectionKHR, &[CHANGED, FLOAT], &[]);
    Confirm: Row::new(RayQueryConfirmIntersectionKHR, &[CHANGED], &[]);

    Nearest: of_query(RayQueryGetRayTMinKHR, F32);
    Flags: of_query(RayQueryGetRayFlagsKHR, U32);
    WorldOrigin: of_query(RayQueryGetWorldRayOriginKHR, VEC3);
    WorldDirection: of_query(RayQueryGetWorldRayDirectionKHR, VEC3);
    IsOpaqueBox: of_query(RayQueryGetIntersectionCandidateAABBOpaqueKHR, BOOL);

    Kind: of_intersection(RayQueryGetIntersectionTypeKHR, U32);
    Distance: of_intersection(RayQueryGetIntersectionTKHR, F32);
    CustomIndex: of_intersection(RayQueryGetIntersectionInstanceCustomIndexKHR, I32);
    Instance: of_intersection(RayQueryGetIntersectionInstanceIdKHR, I32);
    RecordOffset: of_intersection(RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR, U32);
    Geometry: of_intersection(RayQueryGetIntersectionGeometryIndexKHR, I32);
    Primitive: of_intersection(RayQueryGetIntersectionPrimitiveIndexKHR, I32);
    Barycentrics: of_intersection(RayQueryGetIntersectionBarycentricsKHR, VEC2);
    FrontFace: of_intersection(RayQueryGetIntersectionFrontFaceKHR, BOOL);
    ObjectOrigin: of_intersection(RayQueryGetIntersectionObjectRayOriginKHR, VEC3);
    ObjectDirection: of_intersection(RayQueryGetIntersectionObjectRayDirectionKHR, VEC3);
    ObjectToWorld: of_intersection(RayQueryGetIntersectionObjectToWorldKHR, TRANSFORM);
    WorldToObject: of_intersection(RayQueryGetIntersectionWorldToObjectKHR, TRANSFORM);
    Corners: of_intersection(RayQueryGetIntersectionTriangleVertexPositionsKHR, CORNERS).needs(RayQueryPositionFetchKHR);
    Cluster: of_cluster(RayQueryGetIntersectionClusterIdNV, I32);

    IsSphere: of_sphere(RayQueryIsSphereHitNV, BOOL);
    SphereCenter: of_sphere(RayQueryGetIntersectionSpherePositionNV, VEC3);
    SphereRadius: of_sphere(RayQueryGetIntersectionSphereRadiusNV, F32);
    IsSweptSphere: of_swept_sphere(RayQueryIsLSSHitNV, BOOL);
    SweptEnds: of_swept_sphere(RayQueryGetIntersectionLSSPositionsNV, ENDS);
    SweptRadii: of_swept_sphere(RayQueryGetIntersectionLSSRadiiNV, RADII);
    SweptFraction: of_swept_sphere(RayQueryGetIntersectionLSSHitValueNV, F32);
}
