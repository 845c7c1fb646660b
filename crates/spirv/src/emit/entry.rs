//! The entry point and its execution modes.

use seedance_ir::{Mode, Scalar, Stage, Type};
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Op};

use super::limits::Limit;
use super::section::Section;
use super::{Id, Writer};
use crate::{SpirvVersion, codes};

impl Writer<'_> {
    /// Comes last, when the interface is known.
    pub(super) fn entry_point(&mut self) -> Section {
        let entry = &self.module.entry;
        let (model, capability) = match entry.stage {
            Stage::Vertex => (ExecutionModel::Vertex, Capability::Shader),
            Stage::TessControl => (ExecutionModel::TessellationControl, Capability::Tessellation),
            Stage::TessEvaluation => (ExecutionModel::TessellationEvaluation, Capability::Tessellation),
            Stage::Geometry => (ExecutionModel::Geometry, Capability::Geometry),
            Stage::Fragment => (ExecutionModel::Fragment, Capability::Shader),
            Stage::Compute => (ExecutionModel::GLCompute, Capability::Shader),
            Stage::Task if self.is_nvidia() => (ExecutionModel::TaskNV, self.mesh_shading()),
            Stage::Mesh if self.is_nvidia() => (ExecutionModel::MeshNV, self.mesh_shading()),
            Stage::Task => (ExecutionModel::TaskEXT, self.mesh_shading()),
            Stage::Mesh => (ExecutionModel::MeshEXT, self.mesh_shading()),
            Stage::RayGeneration => (ExecutionModel::RayGenerationKHR, self.ray_tracing()),
            Stage::Intersection => (ExecutionModel::IntersectionKHR, self.ray_tracing()),
            Stage::AnyHit => (ExecutionModel::AnyHitKHR, self.ray_tracing()),
            Stage::ClosestHit => (ExecutionModel::ClosestHitKHR, self.ray_tracing()),
            Stage::Miss => (ExecutionModel::MissKHR, self.ray_tracing()),
            Stage::Callable => (ExecutionModel::CallableKHR, self.ray_tracing()),
        };
        self.require(capability);
        self.require_for_rays();
        entry.modes.iter().for_each(|&mode| self.require_mode(mode));
        if entry.modes.contains(&Mode::PixelCenterInteger) {
            let error = codes::NOT_EXPRESSIBLE.at(self.span, "Vulkan has no `pixel_center_integer`");
            self.fail(error.help("remove the qualifier, and subtract 0.5 from `gl_FragCoord.xy`"));
        }
        let (function, name) = (self.function_ids[entry.function], &self.module.names[entry.name]);
        let mut section = Section::roomy();
        section.inst_with_string(Op::EntryPoint, &[model as u32, function], name, &self.interface);
        self.check(Limit::WORDS, section.len());
        self.execution_modes(&mut section, function);
        self.micromap_mode(&mut section, function);
        self.raw_modes(&mut section, function);
        section
    }

    fn execution_modes(&mut self, section: &mut Section, function: Id) {
        let entry = &self.module.entry;
        let mut set =
            |mode: ExecutionMode, operands: &[u32]| section.inst(Op::ExecutionMode, &[function, mode as u32], operands);
        entry.modes.iter().filter_map(|&mode| execution_mode(mode)).for_each(|mode| set(mode, &[]));
        if let Some(count) = entry.output_vertices {
            set(ExecutionMode::OutputVertices, &[count]);
        }
        if let Some(count) = entry.output_primitives {
            set(ExecutionMode::OutputPrimitivesEXT, &[count]);
        }
        match entry.stage {
            Stage::Fragment => set(ExecutionMode::OriginUpperLeft, &[]),
            Stage::Geometry => set(ExecutionMode::Invocations, &[entry.invocations.unwrap_or(1)]),
            Stage::TessEvaluation => {
                // GLSL has defaults for these, the first of each list, and Vulkan has none.
                let spacings = [Mode::SpacingEqual, Mode::SpacingFractionalEven, Mode::SpacingFractionalOdd];
                for choices in [&spacings[..], &[Mode::CounterClockwise, Mode::Clockwise]] {
                    if !choices.iter().any(|choice| entry.modes.contains(choice)) {
                        execution_mode(choices[0]).into_iter().for_each(|default| set(default, &[]));
                    }
                }
            }
            stage if stage.has_workgroups() => self.workgroup_size(section, function),
            _ => {}
        }
    }

    fn workgroup_size(&mut self, section: &mut Section, function: Id) {
        let (constants, size) = (&self.module.constants, self.module.entry.workgroup_size);
        if let Some(size) = size.filter(|size| size.iter().any(|&extent| constants.is_specialized(extent))) {
            let extents = size.map(|extent| self.constant(extent));
            // SPIR-V 1.6 deprecates the built-in, and the Vulkan that takes it is the first to take the mode.
            if self.since(SpirvVersion::V1_6) {
                return section.inst(Op::ExecutionModeId, &[function, ExecutionMode::LocalSizeId as u32], &extents);
            }
            let ty = self.ty(Type::vector(Scalar::U32, 3));
            let composite = self.intern(Op::SpecConstantComposite, Some(ty), &extents);
            self.decorate(composite, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize as u32]);
        }
        let default = |extent| constants.as_integer(constants.default_of(extent)).unwrap_or(1) as u32;
        let extents = size.map_or([1; 3], |size| size.map(default));
        section.inst(Op::ExecutionMode, &[function, ExecutionMode::LocalSize as u32], &extents);
    }
}

pub(super) fn execution_mode(mode: Mode) -> Option<ExecutionMode> {
    use ExecutionMode as E;
    Some(match mode {
        Mode::VulkanMemoryModel | Mode::DeviceScope | Mode::StorageBufferClass => return None,
        Mode::Nvidia | Mode::PrimitiveCulling | Mode::MicromapFlags => return None,
        Mode::EarlyFragmentTests => E::EarlyFragmentTests,
        Mode::PixelCenterInteger => E::PixelCenterInteger,
        Mode::DepthReplacing => E::DepthReplacing,
        Mode::DepthGreater => E::DepthGreater,
        Mode::DepthLess => E::DepthLess,
        Mode::DepthUnchanged => E::DepthUnchanged,
        Mode::InputPoints => E::InputPoints,
        Mode::InputLines => E::InputLines,
        Mode::InputLinesAdjacency => E::InputLinesAdjacency,
        Mode::Triangles => E::Triangles,
        Mode::InputTrianglesAdjacency => E::InputTrianglesAdjacency,
        Mode::Quads => E::Quads,
        Mode::Isolines => E::Isolines,
        Mode::OutputPoints => E::OutputPoints,
        Mode::OutputLineStrip => E::OutputLineStrip,
        Mode::OutputTriangleStrip => E::OutputTriangleStrip,
        Mode::OutputLines => E::OutputLinesEXT,
        Mode::OutputTriangles => E::OutputTrianglesEXT,
        Mode::SpacingEqual => E::SpacingEqual,
        Mode::SpacingFractionalEven => E::SpacingFractionalEven,
        Mode::SpacingFractionalOdd => E::SpacingFractionalOdd,
        Mode::Clockwise => E::VertexOrderCw,
        Mode::CounterClockwise => E::VertexOrderCcw,
        Mode::PointMode => E::PointMode,
        Mode::TransformFeedback => E::Xfb,
        Mode::PostDepthCoverage => E::PostDepthCoverage,
        Mode::EarlyAndLateFragmentTests => E::EarlyAndLateFragmentTestsAMD,
        Mode::StencilReplacing => E::StencilRefReplacingEXT,
        Mode::StencilUnchangedFront => E::StencilRefUnchangedFrontAMD,
        Mode::StencilGreaterFront => E::StencilRefGreaterFrontAMD,
        Mode::StencilLessFront => E::StencilRefLessFrontAMD,
        Mode::StencilUnchangedBack => E::StencilRefUnchangedBackAMD,
        Mode::StencilGreaterBack => E::StencilRefGreaterBackAMD,
        Mode::StencilLessBack => E::StencilRefLessBackAMD,
        Mode::PixelInterlockOrdered => E::PixelInterlockOrderedEXT,
        Mode::PixelInterlockUnordered => E::PixelInterlockUnorderedEXT,
        Mode::SampleInterlockOrdered => E::SampleInterlockOrderedEXT,
        Mode::SampleInterlockUnordered => E::SampleInterlockUnorderedEXT,
        Mode::ShadingRateInterlockOrdered => E::ShadingRateInterlockOrderedEXT,
        Mode::ShadingRateInterlockUnordered => E::ShadingRateInterlockUnorderedEXT,
        Mode::NonCoherentColorReads => E::NonCoherentColorAttachmentReadEXT,
        Mode::NonCoherentDepthReads => E::NonCoherentDepthAttachmentReadEXT,
        Mode::NonCoherentStencilReads => E::NonCoherentStencilAttachmentReadEXT,
        Mode::DerivativeGroupQuads => E::DerivativeGroupQuadsKHR,
        Mode::DerivativeGroupLinear => E::DerivativeGroupLinearKHR,
        Mode::QuadDerivatives => E::QuadDerivativesKHR,
        Mode::FullQuads => E::RequireFullQuadsKHR,
        Mode::MaximalReconvergence => E::MaximallyReconvergesKHR,
        Mode::SubgroupUniformControlFlow => E::SubgroupUniformControlFlowKHR,
        Mode::NvidiaBarycentrics | Mode::NvidiaDerivatives | Mode::NvidiaShadingRate => return None,
    })
}
