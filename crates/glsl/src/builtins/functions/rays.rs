//! Ray tracing pipelines, and the words that all rows about rays are written in.

use seedance_grammar::Extension::{self, *};
use seedance_grammar::Since;
use seedance_ir::intrinsic::Ray;
use seedance_ir::{ArrayLength, Numeric, Op, RayType, Scalar, Type, TypeKind};

use super::vocabulary::*;
use crate::builtins::generic::Pattern;
use crate::builtins::overload::Lowering;

pub(super) const SCENE: Slot = opaque(RayType::AccelerationStructure);
pub(super) const QUERY: Slot = opaque(RayType::Query).place();
pub(super) const TRANSFORM: Slot = Slot::new(Pattern::Exact(Type::numeric(Numeric::matrix(Scalar::F32, 4, 3))));
pub(super) const CORNERS: Slot = filled_array(3, 3);
pub(super) const ENDS: Slot = filled_array(3, 2);
pub(super) const RADII: Slot = filled_array(1, 2);
/// The `location` of a payload, of callable data or of a hit object's attributes.
pub(super) const LOCATION: Slot = INT;

pub(super) const fn opaque(ray: RayType) -> Slot {
    Slot::new(Pattern::Compound(TypeKind::Ray(ray)))
}

const fn filled_array(lanes: u8, count: u32) -> Slot {
    Slot::new(Pattern::Compound(TypeKind::Array(Type::vector(Scalar::F32, lanes), ArrayLength::Fixed(count)))).out()
}

pub(super) const fn of_ray(extension: Extension, result: Slot, params: &'static [Slot], op: Op) -> Overload {
    let Op::Intrinsic(intrinsic) = op else { panic!("not an operation of an extension") };
    Overload::generic(result, params, Lowering::Ray(intrinsic)).since(Since::only(&[extension])).highp()
}

const fn trace(extension: Extension, params: &'static [Slot], ray: Ray) -> Overload {
    of_ray(extension, VOID, params, ray.op()).only_in(Stages::TRACING)
}

const fn execute(extension: Extension, ray: Ray) -> Overload {
    of_ray(extension, VOID, &[UINT, LOCATION], ray.op()).only_in(Stages::CALLING)
}

const fn report(extension: Extension) -> Overload {
    of_ray(extension, BOOL, &[FLOAT, UINT], Ray::ReportIntersection.op()).only_in(Stages::INTERSECTION)
}

const fn micro_vertex(result: Slot, ray: Ray) -> Overload {
    const PARAMS: &[Slot] = &[SCENE, INT, INT, INT, exactly(Scalar::I32, 2)];
    let stages = Stages::RAY_GENERATION.and(Stages::MESH).and(Stages::COMPUTE);
    of_ray(NV_displacement_micromap, result, PARAMS, ray.op()).only_in(stages)
}

const TRACE: &[Slot] = &[SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, LOCATION];

functions! {
    /// Traces a ray, for `(scene, flags, mask, recordOffset, recordStride, miss, origin, tMin, direction, tMax, payload)`.
    "traceRayEXT": trace(EXT_ray_tracing, TRACE, Ray::Trace);
    /// `traceRayEXT`, with a time before the payload.
    "traceRayMotionNV": trace(NV_ray_tracing_motion_blur,
        &[SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, LOCATION], Ray::TraceMotion);
    /// Runs a callable shader on the data at a location, for `(record, location)`.
    "executeCallableEXT": execute(EXT_ray_tracing, Ray::ExecuteCallable);
    /// Offers a hit, and returns whether it was accepted, for `(t, kind)`.
    "reportIntersectionEXT": report(EXT_ray_tracing);

    /// The same as `traceRayEXT`.
    "traceNV": trace(NV_ray_tracing, TRACE, Ray::TraceNv);
    /// The same as `executeCallableEXT`.
    "executeCallableNV": execute(NV_ray_tracing, Ray::ExecuteCallableNv);
    /// The same as `reportIntersectionEXT`.
    "reportIntersectionNV": report(NV_ray_tracing);
    /// Ends the shader, and lets the ray go on as if there were no hit.
    "ignoreIntersectionNV": of_ray(NV_ray_tracing, VOID, &[], Ray::IgnoreIntersectionNv.op()).only_in(Stages::ANY_HIT);
    /// Ends the shader, and makes this hit the closest.
    "terminateRayNV": of_ray(NV_ray_tracing, VOID, &[], Ray::TerminateNv.op()).only_in(Stages::ANY_HIT);

    /// A displaced vertex in its instance's space, for `(scene, instance, geometry, primitive, barycentrics)`.
    "fetchMicroTriangleVertexPositionNV": micro_vertex(VEC3, Ray::MicroVertexPosition);
    /// Where in its base triangle a displaced vertex lies.
    "fetchMicroTriangleVertexBarycentricNV": micro_vertex(VEC2, Ray::MicroVertexBarycentrics);
}
