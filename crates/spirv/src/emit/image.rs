//! Lookups, reads, writes and queries.

use seedance_ir::{
    Dim, ImageAction, ImageFormat, ImageOp, ImageOperands, ImageType, ImageUse, Inst, InstFlags, Numeric, Op, Scalar,
    TypeKind, Value,
};
use spirv::{Capability, ImageOperands as Mask, Op as Spv};

use super::Id;
use super::function::FunctionWriter;
use super::types::Ids;

/// The operands that follow the mask, in the order of its bits.
const OPTIONAL: [(ImageOperands, Mask); 8] = [
    (ImageOperands::BIAS, Mask::BIAS),
    (ImageOperands::LOD, Mask::LOD),
    (ImageOperands::GRADIENT_X, Mask::GRAD),
    (ImageOperands::GRADIENT_Y, Mask::GRAD),
    (ImageOperands::OFFSET, Mask::CONST_OFFSET),
    (ImageOperands::OFFSETS, Mask::CONST_OFFSETS),
    (ImageOperands::SAMPLE, Mask::SAMPLE),
    (ImageOperands::MIN_LOD, Mask::MIN_LOD),
];

const REQUIRED: [ImageOperands; 4] =
    [ImageOperands::COORDINATE, ImageOperands::TEXEL, ImageOperands::REFERENCE, ImageOperands::COMPONENT];

fn opcode(op: ImageOp, image: ImageType, implicit_lod: bool) -> Spv {
    use ImageAction::*;
    match (op.action, op.operands.contains(ImageOperands::REFERENCE), implicit_lod) {
        (Sample, false, true) => Spv::ImageSampleImplicitLod,
        (Sample, false, false) => Spv::ImageSampleExplicitLod,
        (Sample, true, true) => Spv::ImageSampleDrefImplicitLod,
        (Sample, true, false) => Spv::ImageSampleDrefExplicitLod,
        (SampleProjected, false, true) => Spv::ImageSampleProjImplicitLod,
        (SampleProjected, false, false) => Spv::ImageSampleProjExplicitLod,
        (SampleProjected, true, true) => Spv::ImageSampleProjDrefImplicitLod,
        (SampleProjected, true, false) => Spv::ImageSampleProjDrefExplicitLod,
        (Gather, false, _) => Spv::ImageGather,
        (Gather, true, _) => Spv::ImageDrefGather,
        (Fetch, ..) => Spv::ImageFetch,
        (Read, ..) => Spv::ImageRead,
        (Write, ..) => Spv::ImageWrite,
        (Size, ..) if image.has_levels() => Spv::ImageQuerySizeLod,
        (Size, ..) => Spv::ImageQuerySize,
        (Levels, ..) => Spv::ImageQueryLevels,
        (Samples, ..) => Spv::ImageQuerySamples,
        (QueryLod, ..) => Spv::ImageQueryLod,
    }
}

/// The form of `op` that also says whether the texels were resident.
fn sparse(op: Spv) -> Spv {
    match op {
        Spv::ImageSampleImplicitLod => Spv::ImageSparseSampleImplicitLod,
        Spv::ImageSampleExplicitLod => Spv::ImageSparseSampleExplicitLod,
        Spv::ImageSampleDrefImplicitLod => Spv::ImageSparseSampleDrefImplicitLod,
        Spv::ImageSampleDrefExplicitLod => Spv::ImageSparseSampleDrefExplicitLod,
        Spv::ImageGather => Spv::ImageSparseGather,
        Spv::ImageDrefGather => Spv::ImageSparseDrefGather,
        Spv::ImageFetch => Spv::ImageSparseFetch,
        _ => Spv::ImageSparseRead,
    }
}

fn capability(action: ImageAction, image: ImageType) -> Option<Capability> {
    let formatless = image.usage == ImageUse::Storage(ImageFormat::Unknown) && image.dim != Dim::Subpass;
    match action {
        ImageAction::Read if formatless => Some(Capability::StorageImageReadWithoutFormat),
        ImageAction::Write if formatless => Some(Capability::StorageImageWriteWithoutFormat),
        ImageAction::Size | ImageAction::Levels | ImageAction::Samples | ImageAction::QueryLod => {
            Some(Capability::ImageQuery)
        }
        _ => None,
    }
}

impl FunctionWriter<'_, '_> {
    pub(super) fn image(&mut self, op: ImageOp, args: &[Value], results: &[Value]) {
        use ImageAction::{Gather, QueryLod, Sample, SampleProjected};
        let has_derivatives = self.writer.module.entry.has_derivatives();
        if op.action == QueryLod && !has_derivatives {
            return self.define_zero(results[0]);
        }
        let image = self.image_of(args[0]);
        capability(op.action, image).into_iter().for_each(|capability| self.writer.require(capability));
        let handle = match op.action {
            Sample | SampleProjected | Gather | QueryLod => self.sampled_image(args[0]),
            _ => self.bare_image(args[0]),
        };
        let implicit_lod = op.uses_derivatives() && has_derivatives;
        let opcode = opcode(op, image, implicit_lod);

        let mut operands = Ids::from_slice(&[handle]);
        operands.extend(REQUIRED.into_iter().filter_map(|operand| op.operand(args, operand)).map(|arg| self.id(arg)));
        // What SPIR-V requires and GLSL does not have is zero.
        let (omissible, lanes) = match opcode {
            Spv::ImageGather => (ImageOperands::COMPONENT, 1),
            Spv::ImageRead => (ImageOperands::COORDINATE, 2),
            Spv::ImageQuerySizeLod => (ImageOperands::LOD, 1),
            _ => (ImageOperands::empty(), 0),
        };
        if !op.operands.contains(omissible) {
            operands.push(self.writer.filled(Numeric::vector(Scalar::I32, lanes), 0));
        }
        match opcode {
            Spv::ImageQuerySizeLod => operands.extend(op.operand(args, ImageOperands::LOD).map(|lod| self.id(lod))),
            Spv::ImageQuerySize | Spv::ImageQueryLod => {}
            _ => self.optional_operands(op, args, op.uses_derivatives() && !implicit_lod, &mut operands),
        }
        match *results {
            [texel, residency] => {
                self.writer.require(Capability::SparseResidency);
                let both = self.writer.results_type(&[self.type_of(residency), self.type_of(texel)]);
                let id = self.writer.op(sparse(opcode), both, &operands);
                // The code is opaque, so it keeps its precision whatever the texel's is.
                let code = self.writer.typed_op(Spv::CompositeExtract, self.type_of(residency), &[id, 0]);
                self.bind(residency, code);
                self.compute(Spv::CompositeExtract, &[id, 1], texel);
            }
            [result] => self.compute(opcode, &operands, result),
            _ => self.writer.effect(opcode, &operands),
        }
    }

    fn image_of(&self, value: Value) -> ImageType {
        self.writer.module.types.as_image(self.type_of(value)).expect("an image")
    }

    /// With `base_level`, the level is zero instead of implicit, as GLSL has it in stages without derivatives.
    fn optional_operands(&mut self, op: ImageOp, args: &[Value], base_level: bool, operands: &mut Ids) {
        let (start, mut mask) = (operands.len(), Mask::empty());
        if base_level {
            mask = Mask::LOD;
            operands.push(match op.operand(args, ImageOperands::MIN_LOD) {
                Some(finest) => self.id(finest),
                None => self.writer.filled(Numeric::scalar(Scalar::F32), 0),
            });
        }
        for (operand, bit) in OPTIONAL {
            let is_replaced = base_level && (Mask::BIAS | Mask::MIN_LOD).contains(bit);
            let Some(arg) = op.operand(args, operand).filter(|_| !is_replaced) else { continue };
            mask |= if bit == Mask::CONST_OFFSET && arg.as_constant().is_none() { Mask::OFFSET } else { bit };
            operands.push(self.id(arg));
        }
        if mask.intersects(Mask::OFFSET | Mask::CONST_OFFSETS) {
            self.writer.require(Capability::ImageGatherExtended);
        }
        if mask.contains(Mask::MIN_LOD) {
            self.writer.require(Capability::MinLod);
        }
        match op.action {
            _ if !mask.intersects(Mask::BIAS | Mask::LOD) => {}
            ImageAction::Gather => self.writer.require(Capability::ImageGatherBiasLodAMD),
            ImageAction::Read | ImageAction::Write => self.writer.require(Capability::ImageReadWriteLodAMD),
            _ => {}
        }
        mask |= self.texel_operands(op.action, args[0], operands);
        if !mask.is_empty() {
            operands.insert(start, mask.bits());
        }
    }

    /// The `CombineSampler` that `value` comes from.
    pub(super) fn combination(&self, value: Value) -> Option<Inst> {
        if !matches!(self.writer.module.types.kind(self.type_of(value)), TypeKind::SampledImage(_)) {
            return None;
        }
        let inst = self.function.producer(value)?;
        match self.function[inst].op {
            Op::CombineSampler => Some(inst),
            Op::Tag { .. } => self.combination(self.function.args(inst)[0]),
            _ => None,
        }
    }

    /// `OpSampledImage` must be in the block of its user, so each user gets its own.
    fn sampled_image(&mut self, value: Value) -> Id {
        let Some(inst) = self.combination(value) else { return self.id(value) };
        let [image, sampler] = [0, 1].map(|index| self.slot(self.function.args(inst)[index]));
        let id = self.writer.typed_op(Spv::SampledImage, self.type_of(value), &[image.id, sampler.id]);
        let flagged = self.function[inst].flags.contains(InstFlags::NON_UNIFORM);
        self.mark_if(flagged || image.non_uniform || sampler.non_uniform, id);
        id
    }

    /// The image without its sampler, if it has one.
    pub(super) fn bare_image(&mut self, value: Value) -> Id {
        let image = self.image_of(value);
        if let Some(inst) = self.combination(value) {
            return self.id(self.function.args(inst)[0]);
        }
        let handle = self.slot(value);
        let combined = matches!(self.writer.module.types.kind(self.type_of(value)), TypeKind::SampledImage(_));
        if !combined || !self.writer.can_have_sampler(image) {
            return handle.id;
        }
        let ty = self.writer.image_type(image);
        let id = self.writer.op(Spv::Image, ty, &[handle.id]);
        self.mark_if(handle.non_uniform, id);
        id
    }
}
