//! What a shader of a ray tracing pipeline knows about its launch, its ray and its hit.

use seedance_grammar::Extension::{self, *};
use seedance_grammar::Since;
use seedance_ir::BuiltIn::{self, *};
use seedance_ir::{ArrayLength, Builder, Math, Numeric, Scalar, Space, Stage, Type, Value};
use seedance_source::Span;

use super::row::*;
use crate::checker::Checker;
use crate::features::Stages;

const WITH_RAY: Stages = Stages::AT_INSTANCE.and(Stages::MISS);
const TRANSFORM: Type = Type::numeric(Numeric::matrix(Scalar::F32, 4, 3));
const LAUNCH_ID: Row = khronos(LaunchIdKHR, UVEC3, Stages::RAYS);

const fn of(extension: Extension, built_in: BuiltIn, ty: Type, stages: Stages) -> Row {
    Row::new(built_in, ty).input(stages).since(Since::only(&[extension]))
}

const fn khronos(built_in: BuiltIn, ty: Type, stages: Stages) -> Row {
    of(EXT_ray_tracing, built_in, ty, stages)
}

const fn nvidia(built_in: BuiltIn, ty: Type, stages: Stages) -> Row {
    of(NV_ray_tracing, built_in, ty, stages)
}

const fn of_hit(extension: Extension, built_in: BuiltIn, ty: Type) -> Row {
    of(extension, built_in, ty, Stages::HITS)
}

const fn array_of_hit(extension: Extension, built_in: BuiltIn, element: Type, count: u32) -> Row {
    of_hit(extension, built_in, element).array(ArrayLength::Fixed(count))
}

fn transposed(builder: &mut Builder<'_>, matrix: Value) -> Value {
    builder.math(Math::Transpose, &[matrix])
}

/// Whether running another shader can change it. The device may then move the invocation to another subgroup.
pub(super) fn is_volatile(built_in: BuiltIn, stage: Stage) -> bool {
    match built_in {
        RayTmaxKHR => stage == Stage::Intersection,
        SubgroupSize
        | SubgroupLocalInvocationId
        | SubgroupEqMask
        | SubgroupGeMask
        | SubgroupGtMask
        | SubgroupLeMask
        | SubgroupLtMask
        | WarpIDNV
        | SMIDNV => stage.is_for_rays() && stage != Stage::AnyHit,
        _ => false,
    }
}

impl Checker<'_> {
    /// `gl_LaunchIDEXT`, whichever extension the shader has.
    pub(crate) fn read_launch_id(&mut self, span: Span) -> Value {
        let name = self.module.names.intern("gl_LaunchIDEXT");
        let id = self.plain_built_in(name, &LAUNCH_ID, Space::Input);
        let place = self.place_of(id);
        self.load(&place, span).value
    }
}

variables! {
    /// The invocation's place in the launch.
    gl_LaunchIDEXT: LAUNCH_ID;
    /// The size of the launch.
    gl_LaunchSizeEXT: khronos(LaunchSizeKHR, UVEC3, Stages::RAYS);
    /// The ray's origin.
    gl_WorldRayOriginEXT: khronos(WorldRayOriginKHR, VEC3, WITH_RAY);
    /// The ray's direction.
    gl_WorldRayDirectionEXT: khronos(WorldRayDirectionKHR, VEC3, WITH_RAY);
    /// How far along the ray hits start to count.
    gl_RayTminEXT: khronos(RayTminKHR, Type::F32, WITH_RAY);
    /// How far along the ray this hit is, or else the closest so far, or else its end.
    gl_RayTmaxEXT: khronos(RayTmaxKHR, Type::F32, WITH_RAY);
    /// The ray's flags.
    gl_IncomingRayFlagsEXT: khronos(IncomingRayFlagsKHR, Type::U32, WITH_RAY);
    /// The number that the host gave the instance.
    gl_InstanceCustomIndexEXT: khronos(InstanceCustomIndexKHR, Type::I32, Stages::AT_INSTANCE);
    /// The ray's origin in the instance's space.
    gl_ObjectRayOriginEXT: khronos(ObjectRayOriginKHR, VEC3, Stages::AT_INSTANCE);
    /// The ray's direction in the instance's space.
    gl_ObjectRayDirectionEXT: khronos(ObjectRayDirectionKHR, VEC3, Stages::AT_INSTANCE);
    /// The instance's transform.
    gl_ObjectToWorldEXT: khronos(ObjectToWorldKHR, TRANSFORM, Stages::AT_INSTANCE);
    /// The inverse of the instance's transform.
    gl_WorldToObjectEXT: khronos(WorldToObjectKHR, TRANSFORM, Stages::AT_INSTANCE);
    /// How far along the ray this hit is.
    gl_HitTEXT: khronos(RayTmaxKHR, Type::F32, Stages::HITS);
    /// The triangle's side, or what the intersection shader reported.
    gl_HitKindEXT: khronos(HitKindKHR, Type::U32, Stages::HITS);
    /// The transpose of `gl_ObjectToWorldEXT`.
    gl_ObjectToWorld3x4EXT: khronos(ObjectToWorldKHR, TRANSFORM, Stages::AT_INSTANCE).derived(transposed);
    /// The transpose of `gl_WorldToObjectEXT`.
    gl_WorldToObject3x4EXT: khronos(WorldToObjectKHR, TRANSFORM, Stages::AT_INSTANCE).derived(transposed);
    /// The instance's place in the acceleration structure.
    gl_InstanceID: Row::new(InstanceId, Type::I32).input(Stages::AT_INSTANCE);
    /// The geometry's place in its instance.
    gl_GeometryIndexEXT: khronos(RayGeometryIndexKHR, Type::I32, Stages::AT_INSTANCE);
    /// The triangle's or box's place in its geometry.
    gl_PrimitiveID: Row::new(PrimitiveId, Type::I32).input(Stages::AT_INSTANCE);

    /// The mask that the ray was traced with.
    gl_CullMaskEXT: of(EXT_ray_cull_mask, CullMaskKHR, Type::U32, WITH_RAY);
    /// The triangle's vertices, in the instance's space.
    gl_HitTriangleVertexPositionsEXT: array_of_hit(EXT_ray_tracing_position_fetch, HitTriangleVertexPositionsKHR, VEC3, 3);
    /// The time that the ray was traced at.
    gl_CurrentRayTimeNV: of(NV_ray_tracing_motion_blur, CurrentRayTimeNV, Type::F32, WITH_RAY);
    /// The number that the host gave the cluster, or `gl_ClusterIDNoneNV`.
    gl_ClusterIDNV: of(NV_cluster_acceleration_structure, ClusterIDNV, Type::I32, Stages::AT_INSTANCE);

    /// The displaced triangle's vertices, in the instance's space.
    gl_HitMicroTriangleVertexPositionsNV: array_of_hit(NV_displacement_micromap, HitMicroTriangleVertexPositionsNV, VEC3, 3);
    /// Where in their base triangle the displaced triangle's vertices lie.
    gl_HitMicroTriangleVertexBarycentricsNV: array_of_hit(NV_displacement_micromap, HitMicroTriangleVertexBarycentricsNV, VEC2, 3);
    /// What `gl_HitKindEXT` is for the front of a displaced triangle.
    gl_HitKindFrontFacingMicroTriangleNV: of(NV_displacement_micromap, HitKindFrontFacingMicroTriangleNV, Type::U32, Stages::RAYS);
    /// What `gl_HitKindEXT` is for the back of a displaced triangle.
    gl_HitKindBackFacingMicroTriangleNV: of(NV_displacement_micromap, HitKindBackFacingMicroTriangleNV, Type::U32, Stages::RAYS);

    /// Whether the primitive is a sphere.
    gl_HitIsSphereNV: of_hit(NV_linear_swept_spheres, HitIsSphereNV, Type::BOOL);
    /// The sphere's centre.
    gl_HitSpherePositionNV: of_hit(NV_linear_swept_spheres, HitSpherePositionNV, VEC3);
    /// The sphere's radius.
    gl_HitSphereRadiusNV: of_hit(NV_linear_swept_spheres, HitSphereRadiusNV, Type::F32);
    /// Whether the primitive is a swept sphere.
    gl_HitIsLSSNV: of_hit(NV_linear_swept_spheres, HitIsLSSNV, Type::BOOL);
    /// The centres of the swept sphere's two ends.
    gl_HitLSSPositionsNV: array_of_hit(NV_linear_swept_spheres, HitLSSPositionsNV, VEC3, 2);
    /// The radii of the swept sphere's two ends.
    gl_HitLSSRadiiNV: array_of_hit(NV_linear_swept_spheres, HitLSSRadiiNV, Type::F32, 2);

    /// The same as `gl_LaunchIDEXT`.
    gl_LaunchIDNV: nvidia(LaunchIdKHR, UVEC3, Stages::RAYS);
    /// The same as `gl_LaunchSizeEXT`.
    gl_LaunchSizeNV: nvidia(LaunchSizeKHR, UVEC3, Stages::RAYS);
    /// The same as `gl_WorldRayOriginEXT`.
    gl_WorldRayOriginNV: nvidia(WorldRayOriginKHR, VEC3, WITH_RAY);
    /// The same as `gl_WorldRayDirectionEXT`.
    gl_WorldRayDirectionNV: nvidia(WorldRayDirectionKHR, VEC3, WITH_RAY);
    /// The same as `gl_RayTminEXT`.
    gl_RayTminNV: nvidia(RayTminKHR, Type::F32, WITH_RAY);
    /// The same as `gl_RayTmaxEXT`.
    gl_RayTmaxNV: nvidia(RayTmaxKHR, Type::F32, WITH_RAY);
    /// The same as `gl_IncomingRayFlagsEXT`.
    gl_IncomingRayFlagsNV: nvidia(IncomingRayFlagsKHR, Type::U32, WITH_RAY);
    /// The same as `gl_InstanceCustomIndexEXT`.
    gl_InstanceCustomIndexNV: nvidia(InstanceCustomIndexKHR, Type::I32, Stages::AT_INSTANCE);
    /// The same as `gl_ObjectRayOriginEXT`.
    gl_ObjectRayOriginNV: nvidia(ObjectRayOriginKHR, VEC3, Stages::AT_INSTANCE);
    /// The same as `gl_ObjectRayDirectionEXT`.
    gl_ObjectRayDirectionNV: nvidia(ObjectRayDirectionKHR, VEC3, Stages::AT_INSTANCE);
    /// The same as `gl_ObjectToWorldEXT`.
    gl_ObjectToWorldNV: nvidia(ObjectToWorldKHR, TRANSFORM, Stages::AT_INSTANCE);
    /// The same as `gl_WorldToObjectEXT`.
    gl_WorldToObjectNV: nvidia(WorldToObjectKHR, TRANSFORM, Stages::AT_INSTANCE);
    /// The same as `gl_HitTEXT`.
    gl_HitTNV: nvidia(RayTmaxKHR, Type::F32, Stages::HITS);
    /// The same as `gl_HitKindEXT`.
    gl_HitKindNV: nvidia(HitKindKHR, Type::U32, Stages::HITS);
}
