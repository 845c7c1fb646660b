//! The types, decorations and capabilities of ray tracing and of mesh shading.

use seedance_ir::{BuiltIn, Global, GlobalId, Mode, RayType, Space, Stage, TypeKind};
use spirv::Capability::{self, *};
use spirv::{Decoration, Op, StorageClass};

use super::section::Section;
use super::{Id, Writer};
use crate::codes;
use crate::recent::{MICROMAP_MODE, MICROMAP_MODE_CAPABILITY};

/// The SPIR-V extension that brings a capability.
pub(super) fn extension_of(capability: Capability) -> Option<&'static str> {
    Some(match capability {
        MeshShadingEXT => "SPV_EXT_mesh_shader",
        MeshShadingNV => "SPV_NV_mesh_shader",
        RayTracingKHR => "SPV_KHR_ray_tracing",
        RayTracingNV => "SPV_NV_ray_tracing",
        RayQueryKHR => "SPV_KHR_ray_query",
        RayCullMaskKHR => "SPV_KHR_ray_cull_mask",
        RayTracingPositionFetchKHR | RayQueryPositionFetchKHR => "SPV_KHR_ray_tracing_position_fetch",
        RayTracingOpacityMicromapEXT => "SPV_EXT_opacity_micromap",
        RayTracingMotionBlurNV => "SPV_NV_ray_tracing_motion_blur",
        ShaderInvocationReorderEXT => "SPV_EXT_shader_invocation_reorder",
        ShaderInvocationReorderNV => "SPV_NV_shader_invocation_reorder",
        DisplacementMicromapNV | RayTracingDisplacementMicromapNV => "SPV_NV_displacement_micromap",
        RayTracingSpheresGeometryNV | RayTracingLinearSweptSpheresGeometryNV => "SPV_NV_linear_swept_spheres",
        RayTracingClusterAccelerationStructureNV => "SPV_NV_cluster_acceleration_structure",
        _ => return None,
    })
}

/// What a built-in variable of a ray needs besides its stage.
pub(super) fn capability_of(built_in: BuiltIn) -> Option<Capability> {
    use BuiltIn::*;
    Some(match built_in {
        RayGeometryIndexKHR => RayTracingKHR,
        CullMaskKHR => RayCullMaskKHR,
        HitTriangleVertexPositionsKHR => RayTracingPositionFetchKHR,
        CurrentRayTimeNV => RayTracingMotionBlurNV,
        ClusterIDNV => RayTracingClusterAccelerationStructureNV,
        HitIsSphereNV | HitSpherePositionNV | HitSphereRadiusNV => RayTracingSpheresGeometryNV,
        HitIsLSSNV | HitLSSPositionsNV | HitLSSRadiiNV => RayTracingLinearSweptSpheresGeometryNV,
        HitMicroTriangleVertexPositionsNV
        | HitMicroTriangleVertexBarycentricsNV
        | HitKindFrontFacingMicroTriangleNV
        | HitKindBackFacingMicroTriangleNV => RayTracingDisplacementMicromapNV,
        _ => return None,
    })
}

impl Writer<'_> {
    pub(super) fn is_nvidia(&self) -> bool {
        self.module.entry.modes.contains(&Mode::Nvidia)
    }

    pub(super) fn mesh_shading(&self) -> Capability {
        if self.is_nvidia() { MeshShadingNV } else { MeshShadingEXT }
    }

    pub(super) fn ray_tracing(&self) -> Capability {
        if self.is_nvidia() { RayTracingNV } else { RayTracingKHR }
    }

    pub(super) fn task_payload_class(&self) -> StorageClass {
        match self.module.entry.stage {
            _ if !self.is_nvidia() => StorageClass::TaskPayloadWorkgroupEXT,
            Stage::Task => StorageClass::Output,
            _ => StorageClass::Input,
        }
    }

    #[inline]
    pub(super) fn check_readable(&mut self, space: Space) {
        if (space, self.module.entry.stage) == (Space::Output, Stage::Mesh) && !self.is_nvidia() {
            let error = codes::NOT_EXPRESSIBLE.at(self.span, "Vulkan does not let a mesh shader read its outputs");
            self.fail(error.help("compute the value in a local variable, and store it once"));
        }
    }

    pub(super) fn ray_type(&mut self, ray: RayType) -> Id {
        let (op, capability) = match ray {
            RayType::AccelerationStructure => return self.declare(Op::TypeAccelerationStructureKHR, None, &[]),
            RayType::Query => (Op::TypeRayQueryKHR, RayQueryKHR),
            RayType::HitObject => (Op::TypeHitObjectEXT, ShaderInvocationReorderEXT),
            RayType::HitObjectNv => (Op::TypeHitObjectNV, ShaderInvocationReorderNV),
        };
        self.require(capability);
        self.declare(op, None, &[])
    }

    pub(super) fn decorate_payload(&mut self, id: Id, global: &Global) {
        match (global.space, global.decorations.location) {
            (Space::HitObjectAttribute, _) => self.require(ShaderInvocationReorderEXT),
            (Space::HitObjectAttributeNv, _) => self.require(ShaderInvocationReorderNV),
            // Only NVIDIA's instructions find a payload by its number.
            (_, Some(location)) if self.is_nvidia() => self.decorate(id, Decoration::Location, &[location]),
            _ => {}
        }
    }

    /// The constant by which NVIDIA's instructions name a payload.
    pub(super) fn location_of(&mut self, payload: GlobalId) -> Option<Id> {
        self.global(payload);
        self.module.globals[payload].decorations.location.map(|location| self.uint(location))
    }

    /// Says whether the module's ray queries, if it has any, may meet opacity micromaps.
    pub(super) fn micromap_mode(&mut self, section: &mut Section, function: Id) {
        if let Some(switch) = self.module.entry.queries_micromaps.filter(|_| self.requirements.has(RayQueryKHR)) {
            self.require_number(MICROMAP_MODE_CAPABILITY);
            self.require_extension("SPV_KHR_opacity_micromap");
            section.inst(Op::ExecutionModeId, &[function, MICROMAP_MODE, self.constant(switch)], &[]);
        }
    }

    /// For what any of several capabilities allows. It comes last, and adds one only if the module has none of them.
    pub(super) fn require_for_rays(&mut self) {
        let (module, mut allowed_by) = (self.module, &[][..]);
        let structure = module.types.find(TypeKind::Ray(RayType::AccelerationStructure));
        if structure.is_some_and(|ty| self.plain_types[ty] != 0) {
            allowed_by = &[RayQueryKHR, RayTracingKHR, RayTracingNV, DisplacementMicromapNV];
        }
        let flags = [
            (Mode::PrimitiveCulling, RayTraversalPrimitiveCullingKHR),
            (Mode::MicromapFlags, RayTracingOpacityMicromapEXT),
        ];
        for (_, capability) in flags.into_iter().filter(|(mode, _)| module.entry.modes.contains(mode)) {
            self.require(capability);
            allowed_by = &[RayQueryKHR, RayTracingKHR];
        }
        if !allowed_by.is_empty() && !allowed_by.iter().any(|&capability| self.requirements.has(capability)) {
            self.require(RayQueryKHR);
        }
    }
}
