//! `GL_EXT_shader_invocation_reorder`: hit objects, which keep what a ray found until its shader is run.

use seedance_grammar::Extension::*;
use seedance_ir::RayType;
use seedance_ir::intrinsic::HitObject::{self, *};

use super::rays::*;
use super::vocabulary::*;

const HIT: Slot = opaque(RayType::HitObject).place();

const fn row(result: Slot, params: &'static [Slot], op: HitObject) -> Overload {
    of_ray(EXT_shader_invocation_reorder, result, params, op.op()).only_in(Stages::TRACING)
}

const fn in_motion(params: &'static [Slot], op: HitObject) -> Overload {
    of_ray(NV_ray_tracing_motion_blur, VOID, params, op.op()).only_in(Stages::TRACING)
}

const fn reordering(params: &'static [Slot], op: HitObject) -> Overload {
    row(VOID, params, op).only_in(Stages::RAY_GENERATION)
}

functions! {
    /// `traceRayEXT`, which fills the hit object and runs neither a closest-hit nor a miss shader.
    "hitObjectTraceRayEXT": row(VOID, &[HIT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, LOCATION], Trace);
    /// `hitObjectTraceRayEXT`, with a time before the payload.
    "hitObjectTraceRayMotionEXT":
        in_motion(&[HIT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, LOCATION], TraceMotion);
    /// Fills it with a miss, for `(object, flags, record, origin, tMin, direction, tMax)`.
    "hitObjectRecordMissEXT": row(VOID, &[HIT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT], RecordMiss);
    /// `hitObjectRecordMissEXT`, with a time last.
    "hitObjectRecordMissMotionEXT": in_motion(&[HIT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT], RecordMissMotion);
    /// Empties it.
    "hitObjectRecordEmptyEXT": row(VOID, &[HIT], RecordEmpty);
    /// Runs its closest-hit or miss shader on the payload at a location.
    "hitObjectExecuteShaderEXT": row(VOID, &[HIT, LOCATION], Execute);
    /// Copies its attributes to the variable at a location.
    "hitObjectGetAttributesEXT": row(VOID, &[HIT, LOCATION], Attributes);
    /// Lets the device regroup invocations by a hit object, by the low `bits` of a `hint`, or by both.
    "reorderThreadEXT": reordering(&[UINT, UINT], ReorderByHint), reordering(&[HIT], Reorder),
        reordering(&[HIT, UINT, UINT], Reorder);
    /// Fills it with a query's committed hit, for `(object, query, record, attributes)` and any kind of hit.
    "hitObjectRecordFromQueryEXT": row(VOID, &[HIT, QUERY, UINT, LOCATION], RecordFromQuery),
        row(VOID, &[HIT, QUERY, UINT, LOCATION, UINT], RecordFromQuery);
    /// Chooses the shader that it will run.
    "hitObjectSetShaderBindingTableRecordIndexEXT": row(VOID, &[HIT, UINT], SetRecord);
    /// `reorderThreadEXT` and then `hitObjectExecuteShaderEXT`.
    "hitObjectReorderExecuteEXT": reordering(&[HIT, LOCATION], ReorderExecute),
        reordering(&[HIT, UINT, UINT, LOCATION], ReorderExecute);
    /// `hitObjectTraceRayEXT` and then `hitObjectReorderExecuteEXT`.
    "hitObjectTraceReorderExecuteEXT":
        reordering(&[HIT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, LOCATION], TraceReorderExecute),
        reordering(&[HIT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, UINT, UINT, LOCATION],
            TraceReorderExecute);
    /// `hitObjectTraceRayMotionEXT` and then `hitObjectReorderExecuteEXT`.
    "hitObjectTraceMotionReorderExecuteEXT":
        in_motion(&[HIT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, LOCATION],
            TraceMotionReorderExecute).only_in(Stages::RAY_GENERATION),
        in_motion(&[HIT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, UINT, UINT, LOCATION],
            TraceMotionReorderExecute).only_in(Stages::RAY_GENERATION);

    /// Whether it holds neither a hit nor a miss.
    "hitObjectIsEmptyEXT": row(BOOL, &[HIT], IsEmpty);
    /// Whether it holds a hit.
    "hitObjectIsHitEXT": row(BOOL, &[HIT], IsHit);
    /// Whether it holds a miss.
    "hitObjectIsMissEXT": row(BOOL, &[HIT], IsMiss);
    /// How far along the ray hits start to count.
    "hitObjectGetRayTMinEXT": row(FLOAT, &[HIT], Nearest);
    /// How far along the ray the hit is, or the ray ends.
    "hitObjectGetRayTMaxEXT": row(FLOAT, &[HIT], Farthest);
    /// The ray's origin.
    "hitObjectGetWorldRayOriginEXT": row(VEC3, &[HIT], WorldOrigin);
    /// The ray's direction.
    "hitObjectGetWorldRayDirectionEXT": row(VEC3, &[HIT], WorldDirection);
    /// The number that the host gave the instance.
    "hitObjectGetInstanceCustomIndexEXT": row(INT, &[HIT], CustomIndex);
    /// The instance's place in the acceleration structure.
    "hitObjectGetInstanceIdEXT": row(INT, &[HIT], Instance);
    /// The geometry's place in its instance.
    "hitObjectGetGeometryIndexEXT": row(INT, &[HIT], Geometry);
    /// The triangle's or box's place in its geometry.
    "hitObjectGetPrimitiveIndexEXT": row(INT, &[HIT], Primitive);
    /// The ray's origin in the instance's space.
    "hitObjectGetObjectRayOriginEXT": row(VEC3, &[HIT], ObjectOrigin);
    /// The ray's direction in the instance's space.
    "hitObjectGetObjectRayDirectionEXT": row(VEC3, &[HIT], ObjectDirection);
    /// The instance's transform.
    "hitObjectGetObjectToWorldEXT": row(TRANSFORM, &[HIT], ObjectToWorld);
    /// The inverse of the instance's transform.
    "hitObjectGetWorldToObjectEXT": row(TRANSFORM, &[HIT], WorldToObject);
    /// What `gl_HitKindEXT` would be.
    "hitObjectGetHitKindEXT": row(UINT, &[HIT], Kind);
    /// The shader's place in the shader binding table.
    "hitObjectGetShaderBindingTableRecordIndexEXT": row(UINT, &[HIT], Record);
    /// The address of the data in the shader's record.
    "hitObjectGetShaderRecordBufferHandleEXT": row(UVEC2, &[HIT], RecordAddress);
    /// The ray's time.
    "hitObjectGetCurrentTimeEXT": row(FLOAT, &[HIT], Time);
    /// The ray's flags.
    "hitObjectGetRayFlagsEXT": row(UINT, &[HIT], Flags);
    /// Writes the triangle's vertices, in the instance's space.
    "hitObjectGetIntersectionTriangleVertexPositionsEXT": row(VOID, &[HIT, CORNERS], Corners);
}
