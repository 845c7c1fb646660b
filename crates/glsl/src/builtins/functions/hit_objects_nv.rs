//! `GL_NV_shader_invocation_reorder`: hit objects, which keep what a ray found until its shader is run.

use seedance_grammar::Extension::*;
use seedance_ir::RayType;
use seedance_ir::intrinsic::HitObject::{self, *};

use super::rays::*;
use super::vocabulary::*;

const HIT: Slot = opaque(RayType::HitObjectNv).place();

const fn row(result: Slot, params: &'static [Slot], op: HitObject) -> Overload {
    of_ray(NV_shader_invocation_reorder, result, params, op.op()).only_in(Stages::TRACING)
}

const fn in_motion(params: &'static [Slot], op: HitObject) -> Overload {
    of_ray(NV_ray_tracing_motion_blur, VOID, params, op.op()).only_in(Stages::TRACING)
}

const fn reordering(params: &'static [Slot], op: HitObject) -> Overload {
    row(VOID, params, op).only_in(Stages::RAY_GENERATION)
}

const fn of_spheres(result: Slot, params: &'static [Slot], op: HitObject) -> Overload {
    of_ray(NV_linear_swept_spheres, result, params, op.op()).only_in(Stages::TRACING)
}

functions! {
    /// `traceRayEXT`, which fills the hit object and runs neither a closest-hit nor a miss shader.
    "hitObjectTraceRayNV": row(VOID, &[HIT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, LOCATION], TraceNv);
    /// `hitObjectTraceRayNV`, with a time before the payload.
    "hitObjectTraceRayMotionNV":
        in_motion(&[HIT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, LOCATION], TraceMotionNv);
    /// Fills it with a miss, for `(object, record, origin, tMin, direction, tMax)`.
    "hitObjectRecordMissNV": row(VOID, &[HIT, UINT, VEC3, FLOAT, VEC3, FLOAT], RecordMissNv);
    /// `hitObjectRecordMissNV`, with a time last.
    "hitObjectRecordMissMotionNV": in_motion(&[HIT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT], RecordMissMotionNv);
    /// Empties it.
    "hitObjectRecordEmptyNV": row(VOID, &[HIT], RecordEmptyNv);
    /// Runs its closest-hit or miss shader on the payload at a location.
    "hitObjectExecuteShaderNV": row(VOID, &[HIT, LOCATION], ExecuteNv);
    /// Copies its attributes to the variable at a location.
    "hitObjectGetAttributesNV": row(VOID, &[HIT, LOCATION], AttributesNv);
    /// Lets the device regroup invocations by a hit object, by the low `bits` of a `hint`, or by both.
    "reorderThreadNV": reordering(&[UINT, UINT], ReorderByHintNv), reordering(&[HIT], ReorderNv),
        reordering(&[HIT, UINT, UINT], ReorderNv);
    /// Fills it with a hit on the primitive that the arguments name, without tracing.
    "hitObjectRecordHitNV":
        row(VOID, &[HIT, SCENE, INT, INT, INT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, LOCATION], RecordHitNv);
    /// `hitObjectRecordHitNV`, with a time before the attributes.
    "hitObjectRecordHitMotionNV":
        in_motion(&[HIT, SCENE, INT, INT, INT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, LOCATION], RecordHitMotionNv);
    /// `hitObjectRecordHitNV`, with the shader's record in place of an offset and a stride.
    "hitObjectRecordHitWithIndexNV":
        row(VOID, &[HIT, SCENE, INT, INT, INT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, LOCATION], RecordIndexedHitNv);
    /// `hitObjectRecordHitWithIndexNV`, with a time before the attributes.
    "hitObjectRecordHitWithIndexMotionNV":
        in_motion(&[HIT, SCENE, INT, INT, INT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, LOCATION], RecordIndexedHitMotionNv);

    /// Whether it holds neither a hit nor a miss.
    "hitObjectIsEmptyNV": row(BOOL, &[HIT], IsEmptyNv);
    /// Whether it holds a hit.
    "hitObjectIsHitNV": row(BOOL, &[HIT], IsHitNv);
    /// Whether it holds a miss.
    "hitObjectIsMissNV": row(BOOL, &[HIT], IsMissNv);
    /// How far along the ray hits start to count.
    "hitObjectGetRayTMinNV": row(FLOAT, &[HIT], NearestNv);
    /// How far along the ray the hit is, or the ray ends.
    "hitObjectGetRayTMaxNV": row(FLOAT, &[HIT], FarthestNv);
    /// The ray's origin.
    "hitObjectGetWorldRayOriginNV": row(VEC3, &[HIT], WorldOriginNv);
    /// The ray's direction.
    "hitObjectGetWorldRayDirectionNV": row(VEC3, &[HIT], WorldDirectionNv);
    /// The number that the host gave the instance.
    "hitObjectGetInstanceCustomIndexNV": row(INT, &[HIT], CustomIndexNv);
    /// The instance's place in the acceleration structure.
    "hitObjectGetInstanceIdNV": row(INT, &[HIT], InstanceNv);
    /// The geometry's place in its instance.
    "hitObjectGetGeometryIndexNV": row(INT, &[HIT], GeometryNv);
    /// The triangle's or box's place in its geometry.
    "hitObjectGetPrimitiveIndexNV": row(INT, &[HIT], PrimitiveNv);
    /// The ray's origin in the instance's space.
    "hitObjectGetObjectRayOriginNV": row(VEC3, &[HIT], ObjectOriginNv);
    /// The ray's direction in the instance's space.
    "hitObjectGetObjectRayDirectionNV": row(VEC3, &[HIT], ObjectDirectionNv);
    /// The instance's transform.
    "hitObjectGetObjectToWorldNV": row(TRANSFORM, &[HIT], ObjectToWorldNv);
    /// The inverse of the instance's transform.
    "hitObjectGetWorldToObjectNV": row(TRANSFORM, &[HIT], WorldToObjectNv);
    /// What `gl_HitKindEXT` would be.
    "hitObjectGetHitKindNV": row(UINT, &[HIT], KindNv);
    /// The shader's place in the shader binding table.
    "hitObjectGetShaderBindingTableRecordIndexNV": row(UINT, &[HIT], RecordNv);
    /// The address of the data in the shader's record.
    "hitObjectGetShaderRecordBufferHandleNV": row(UVEC2, &[HIT], RecordAddressNv);
    /// The ray's time.
    "hitObjectGetCurrentTimeNV": row(FLOAT, &[HIT], TimeNv);
    /// The number that the host gave the cluster, or `gl_ClusterIDNoneNV`.
    "hitObjectGetClusterIdNV": of_ray(NV_cluster_acceleration_structure, INT, &[HIT], ClusterNv.op()).only_in(Stages::TRACING);

    /// Whether the primitive is a sphere.
    "hitObjectIsSphereHitNV": of_spheres(BOOL, &[HIT], IsSphereNv);
    /// The sphere's centre.
    "hitObjectGetSpherePositionNV": of_spheres(VEC3, &[HIT], SphereCenterNv);
    /// The sphere's radius.
    "hitObjectGetSphereRadiusNV": of_spheres(FLOAT, &[HIT], SphereRadiusNv);
    /// Whether the primitive is a swept sphere.
    "hitObjectIsLSSHitNV": of_spheres(BOOL, &[HIT], IsSweptSphereNv);
    /// Writes the centres of the swept sphere's two ends.
    "hitObjectGetLSSPositionsNV": of_spheres(VOID, &[HIT, ENDS], SweptEndsNv);
    /// Writes the radii of the swept sphere's two ends.
    "hitObjectGetLSSRadiiNV": of_spheres(VOID, &[HIT, RADII], SweptRadiiNv);
}
