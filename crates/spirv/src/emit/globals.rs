//! Declares globals, and decorates them and the members of their blocks.
//!
//! GLSL allows qualifiers where they mean nothing, such as `flat` on a vertex shader's input block. Vulkan refuses the
//! decorations there, so they are left out.

use seedance_ir::{ArrayLength, BuiltIn, Contents, Decorations, Global, GlobalId, Qualities, Space, Stage, StructType};
use spirv::{Capability, Decoration, Op, StorageClass};

use super::form::Form;
use super::limits::Limit;
use super::{Id, Writer};
use crate::SpirvVersion;

const INTERPOLATION: Qualities =
    Qualities::FLAT.union(Qualities::NO_PERSPECTIVE).union(Qualities::CENTROID).union(Qualities::SAMPLE);

const MEMORY: Qualities = Qualities::COHERENT
    .union(Qualities::VOLATILE)
    .union(Qualities::RESTRICT)
    .union(Qualities::READ_ONLY)
    .union(Qualities::WRITE_ONLY);

const QUALITIES: &[(Qualities, Decoration)] = &[
    (Qualities::FLAT, Decoration::Flat),
    (Qualities::NO_PERSPECTIVE, Decoration::NoPerspective),
    (Qualities::CENTROID, Decoration::Centroid),
    (Qualities::SAMPLE, Decoration::Sample),
    (Qualities::PATCH, Decoration::Patch),
    (Qualities::PER_VERTEX, Decoration::PerVertexKHR),
    (Qualities::EXPLICIT_INTERPOLATION, Decoration::ExplicitInterpAMD),
    (Qualities::VIEWPORT_RELATIVE, Decoration::ViewportRelativeNV),
    (Qualities::PER_PRIMITIVE, Decoration::PerPrimitiveEXT),
    (Qualities::PER_VIEW, Decoration::PerViewNV),
    (Qualities::INVARIANT, Decoration::Invariant),
    (Qualities::COHERENT.union(Qualities::VOLATILE), Decoration::Coherent),
    (Qualities::VOLATILE, Decoration::Volatile),
    (Qualities::RESTRICT, Decoration::Restrict),
    (Qualities::READ_ONLY, Decoration::NonWritable),
    (Qualities::WRITE_ONLY, Decoration::NonReadable),
];

/// What is decorated: a variable, or a member of a struct type.
#[derive(Clone, Copy)]
struct Subject {
    id: Id,
    member: Option<u32>,
}

impl Writer<'_> {
    #[inline]
    pub(super) fn global(&mut self, global: GlobalId) -> Id {
        if self.global_ids[global] == 0 {
            let outer = std::mem::replace(&mut self.span, self.module.globals[global].span);
            self.global_ids[global] = self.declare_global(global);
            self.span = outer;
        }
        self.global_ids[global]
    }

    fn declare_global(&mut self, handle: GlobalId) -> Id {
        let global = &self.module.globals[handle];
        self.global_count += 1;
        self.check(Limit::GLOBALS, self.global_count);
        let ty = Some(self.pointer_type(global.space, global.ty(), Form::of_global(self.module, handle)));
        let class = self.class_of(global.space, global.ty());
        let initializer = global.initializer.map(|constant| match global.space {
            Space::Shared => self.null(global.ty()),
            _ => self.constant(constant),
        });
        let id = match initializer {
            Some(initializer) => self.declare(Op::Variable, ty, &[class as u32, initializer]),
            None => self.declare(Op::Variable, ty, &[class as u32]),
        };
        if self.since(SpirvVersion::V1_4) || matches!(class, StorageClass::Input | StorageClass::Output) {
            self.interface.push(id);
        }
        self.name_global(id, global.name);
        self.allow_aliasing(id, global.ty(), Decoration::AliasedPointer);
        match global.space {
            Space::Shared if global.packing.is_some() => self.share_memory(id, global),
            Space::Buffer if !self.since(SpirvVersion::V1_3) && class == StorageClass::StorageBuffer => {
                self.require_extension("SPV_KHR_storage_buffer_storage_class")
            }
            _ => {}
        }
        self.require_narrow_storage(global.space, global.ty());
        if let Some((_, ArrayLength::Runtime)) = self.module.types.as_array(global.ty()) {
            self.require(Capability::RuntimeDescriptorArray);
        }
        if global.space.is_payload() {
            self.decorate_payload(id, global);
        }
        self.decorate_global(id, global);
        self.raw_decorations(id, None, global.decorations.raw);
        if self.stepping.is_on() {
            self.describe_global(id, global);
        }
        id
    }

    /// All shared blocks lie on the same memory.
    fn share_memory(&mut self, id: Id, block: &Global) {
        let contents = self.module.types.contents(block.ty());
        self.require(Capability::WorkgroupMemoryExplicitLayoutKHR);
        if contents.contains(Contents::INT8) {
            self.require(Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR);
        }
        if contents.intersects(Contents::INT16 | Contents::FLOAT16) {
            self.require(Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR);
        }
        self.decorate(id, Decoration::Aliased, &[]);
    }

    fn decorate_global(&mut self, id: Id, global: &Global) {
        let types = &self.module.types;
        let mut decorations = global.decorations;
        if global.space == Space::ShaderRecord {
            // Only its members may have these.
            decorations.qualities -= MEMORY;
        }
        if types.as_struct(types.innermost(global.ty())).is_some_and(locates_members) {
            decorations.location = None;
        }
        if let Some(built_in) = decorations.built_in {
            self.require_built_in(built_in);
            let fragment_input = (self.module.entry.stage, global.space) == (Stage::Fragment, Space::Input);
            if fragment_input && types.contents(global.ty()).contains(Contents::INTEGER) {
                decorations.qualities |= Qualities::FLAT;
            }
            match built_in {
                BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner => decorations.qualities |= Qualities::PATCH,
                // Demotion changes it while the shader runs.
                BuiltIn::HelperInvocation if self.since(SpirvVersion::V1_6) => {
                    self.make_volatile(id);
                }
                _ if decorations.qualities.contains(Qualities::VOLATILE) => self.make_volatile(id),
                _ => {}
            }
        }
        if decorations.qualities.contains(Qualities::RELAXED) && self.has_precision(global.ty()) {
            self.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
        let is_table = global.space == Space::Private && decorations.qualities.contains(Qualities::READ_ONLY);
        if is_table && self.since(SpirvVersion::V1_4) {
            self.decorate(id, Decoration::NonWritable, &[]);
        }
        self.apply(Subject { id, member: None }, global.space, &decorations);
        if types.is_tile_image(global.ty()) {
            self.apply_numbers(Subject { id, member: None }, &[(Decoration::Location, decorations.location)]);
        } else if matches!(global.space, Space::Uniform | Space::Buffer | Space::Handle) {
            let numbers = [
                (Decoration::DescriptorSet, decorations.set.or(Some(0))),
                (Decoration::Binding, decorations.binding),
                (Decoration::InputAttachmentIndex, decorations.input_attachment),
            ];
            self.apply_numbers(Subject { id, member: None }, &numbers);
        }
    }

    pub(super) fn decorate_block(&mut self, id: Id, block: &StructType, global: GlobalId) {
        let global = &self.module.globals[global];
        let old_buffer = global.space == Space::Buffer && self.storage_class(global.space) == StorageClass::Uniform;
        self.decorate(id, if old_buffer { Decoration::BufferBlock } else { Decoration::Block }, &[]);
        // Either the variable has a location or every member has.
        let mut next_location = global.decorations.location.filter(|_| locates_members(block));
        for (index, member) in (0..).zip(&block.members) {
            let mut decorations = member.decorations;
            decorations.qualities |= global.decorations.qualities & (MEMORY | Qualities::PER_PRIMITIVE);
            decorations.location = decorations.location.or(next_location);
            let located = self.module.types.of_one_view(member.ty, decorations.qualities);
            next_location = decorations.location.map(|at| at.saturating_add(self.module.types.locations(located)));
            if global.space == Space::TaskPayload {
                self.decorate_member(id, index, Decoration::PerTaskNV, &[]);
            }
            match decorations.built_in {
                // Every `gl_PerVertex` has these, so only an access to one asks for a device feature.
                None | Some(BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance) => {}
                Some(built_in) => self.require_built_in(built_in),
            }
            self.apply(Subject { id, member: Some(index) }, global.space, &decorations);
        }
    }

    /// The decorations that variables and members share.
    fn apply(&mut self, subject: Subject, space: Space, decorations: &Decorations) {
        let stage = self.module.entry.stage;
        let mut qualities = decorations.qualities & meaningful_qualities(stage, space);
        if self.has_vulkan_model() {
            // Each access says so instead.
            qualities -= Qualities::COHERENT | Qualities::VOLATILE;
        }
        if !qualities.is_empty() {
            for (_, decoration) in QUALITIES.iter().copied().filter(|&(quality, _)| qualities.intersects(quality)) {
                self.decorate_subject(subject, decoration, &[]);
            }
        }
        if qualities.contains(Qualities::PER_PRIMITIVE) {
            self.require(self.mesh_shading());
        }
        self.require_qualities(qualities);
        if qualities.contains(Qualities::SAMPLE) {
            self.require(Capability::SampleRateShading);
        }
        if let Some(built_in) = decorations.built_in {
            self.decorate_subject(subject, Decoration::BuiltIn, &[built_in as u32]);
        } else if matches!(space, Space::Input | Space::Output) {
            let numbers = [
                (Decoration::Location, decorations.location),
                (Decoration::Component, decorations.component),
                (Decoration::Index, decorations.index.filter(|_| (stage, space) == (Stage::Fragment, Space::Output))),
            ];
            self.apply_numbers(subject, &numbers);
        }
        if space == Space::Output && stage != Stage::Fragment {
            self.apply_feedback(subject, decorations);
        }
    }

    fn apply_feedback(&mut self, subject: Subject, decorations: &Decorations) {
        // Stream 0 is the default, and naming it would ask for a device feature.
        let stream = decorations.stream.filter(|&stream| stream != 0);
        if stream.is_some() {
            self.require(Capability::GeometryStreams);
        }
        if decorations.xfb_buffer.or(decorations.xfb_stride).is_some() {
            self.require(Capability::TransformFeedback);
        }
        let numbers = [
            (Decoration::Stream, stream),
            (Decoration::XfbBuffer, decorations.xfb_buffer),
            (Decoration::XfbStride, decorations.xfb_stride),
            (Decoration::Offset, decorations.xfb_offset),
        ];
        self.apply_numbers(subject, &numbers);
    }

    fn apply_numbers(&mut self, subject: Subject, numbers: &[(Decoration, Option<u32>)]) {
        for &(decoration, number) in numbers {
            if let Some(number) = number {
                self.decorate_subject(subject, decoration, &[number]);
            }
        }
    }

    fn decorate_subject(&mut self, subject: Subject, decoration: Decoration, operands: &[u32]) {
        match subject.member {
            Some(member) => self.decorate_member(subject.id, member, decoration, operands),
            None => self.decorate(subject.id, decoration, operands),
        }
    }
}

fn locates_members(block: &StructType) -> bool {
    block.is_block && block.members.iter().any(|member| member.decorations.location.is_some())
}

fn meaningful_qualities(stage: Stage, space: Space) -> Qualities {
    match (stage, space) {
        (_, Space::Buffer | Space::Device | Space::Handle | Space::ShaderRecord) => MEMORY,
        (Stage::Vertex, Space::Input) => Qualities::empty(),
        (_, Space::Input) if stage.has_workgroups() || stage.is_for_rays() => Qualities::empty(),
        (Stage::Mesh, Space::Output) => {
            INTERPOLATION | Qualities::INVARIANT | Qualities::PER_PRIMITIVE | Qualities::PER_VIEW
        }
        (Stage::Fragment, Space::Input) => {
            INTERPOLATION
                | Qualities::PER_VERTEX
                | Qualities::EXPLICIT_INTERPOLATION
                | Qualities::INVARIANT
                | Qualities::PER_PRIMITIVE
        }
        (_, Space::Uniform) => Qualities::READ_ONLY,
        (Stage::Fragment, Space::Output) => Qualities::INVARIANT,
        (Stage::TessControl, Space::Output) | (Stage::TessEvaluation, Space::Input) => {
            INTERPOLATION | Qualities::INVARIANT | Qualities::PATCH
        }
        (_, Space::Input | Space::Output) => INTERPOLATION | Qualities::VIEWPORT_RELATIVE | Qualities::INVARIANT,
        _ => Qualities::empty(),
    }
}
