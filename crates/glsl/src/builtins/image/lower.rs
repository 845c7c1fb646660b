//! From the call of a function on images to its instruction.

use std::ops::RangeInclusive;

use seedance_ir::intrinsic::{Fragment, Texel};
use seedance_ir::{
    AtomicOp, Builder, Constant, ConstantKind, Dim, ImageAction, ImageOp, ImageOperands as Operands, ImageType, Lanes,
    Op, Qualities, Scalar, Space, Type, Value, Values,
};
use smallvec::{SmallVec, smallvec};

use super::{Family, ImageSignature, SPARSE};
use crate::builtins::Call;
use crate::builtins::overload::Signature;
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::expr::Argument;
use crate::features::GPU_SHADER_5;

/// What every Vulkan device supports.
const TEXEL_OFFSETS: RangeInclusive<i64> = -8..=7;

type Given = SmallVec<[(Operands, Value); 6]>;

pub(super) fn lower(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    let subject = &call.args[0];
    let (Signature::Image(signature), Some(image)) =
        (&call.overload.signature, checker.module.types.as_image(subject.ty))
    else {
        return Err(checker.reported());
    };
    checker.check_image_access(signature, subject)?;
    let mut given = Given::new();
    for (role, arg) in signature.roles(image).into_iter().zip(&call.args[1..]).filter(|&(role, _)| role != SPARSE) {
        given.push((role, checker.image_operand(signature.action, role, arg)?));
    }
    if let Family::Atomic(op) = signature.family {
        return checker.image_atomic(call, op, image, &given);
    }
    let handle = match &subject.place {
        Some(place) => checker.load(place, subject.span).value,
        None => call.value(0),
    };
    unpack_coordinate(&mut checker.at(call.span), signature, image, &mut given);
    given.sort_unstable_by_key(|&(role, _)| role.bits());
    let op = ImageOp { action: signature.action, operands: given.iter().map(|&(role, _)| role).collect() };
    let args: Values = std::iter::once(handle).chain(given.iter().map(|&(_, value)| value)).collect();
    let mut builder = checker.builder_for(call);
    let op = match signature.family {
        Family::Fragments { mask: true } => Texel::FragmentMask.op(),
        Family::Fragments { mask: false } => Texel::Fragment.op(),
        Family::Tile => Fragment::ReadColor.op(),
        _ => Op::Image(op),
    };
    if let Some(texel) = signature.result(image).filter(|_| signature.is_sparse()) {
        return Ok(builder.values(op, &args, &[texel, Type::I32]).into_iter().rev().collect());
    }
    let results = builder.values(op, &args, signature.result(image).as_slice());
    if signature.gives_luminance() {
        let one = builder.filled(Type::F32, 1.0);
        return Ok(smallvec![builder.construct(call.result(), &[results[0], results[0], results[0], one])]);
    }
    Ok(results)
}

/// GLSL pads a coordinate, and puts the depth reference in it. The IR has each operand alone.
fn unpack_coordinate(builder: &mut Builder<'_>, signature: &ImageSignature, image: ImageType, given: &mut Given) {
    if image.dim == Dim::Subpass {
        return given.push((Operands::COORDINATE, builder.zero(Type::vector(Scalar::I32, 2))));
    }
    let Some(&(Operands::COORDINATE, packed)) = given.first() else { return };
    let (last, is_projected) = (builder.numeric_of(packed).rows - 1, signature.action == ImageAction::SampleProjected);
    if signature.packs_reference(image) {
        given.push((Operands::REFERENCE, builder.extract(packed, (last - u8::from(is_projected)).into())));
    } else if !is_projected {
        return;
    }
    let lanes: Lanes = (0..image.coordinates()).chain(is_projected.then_some(last)).collect();
    given[0].1 = builder.swizzle(packed, lanes);
}

impl Checker<'_> {
    fn check_image_access(&mut self, signature: &ImageSignature, image: &Argument) -> Checked<()> {
        let Some(place) = &image.place else { return Ok(()) };
        if signature.action == ImageAction::Read && signature.family != Family::Atomic(AtomicOp::Store) {
            self.check_readable(place, image.span)?;
        }
        let writes = signature.action == ImageAction::Write
            || matches!(signature.family, Family::Atomic(op) if op != AtomicOp::Load);
        if writes && place.qualities.contains(Qualities::READ_ONLY) {
            let diagnostic = codes::NOT_WRITABLE.at(image.span, "cannot write to a `readonly` image");
            return self.fail(diagnostic.also(self.declaration_of(place), "declared here"));
        }
        Ok(())
    }

    fn image_operand(&mut self, action: ImageAction, role: Operands, arg: &Argument) -> Checked<Value> {
        let value = self.present(arg.value)?;
        let (what, range) = match role {
            Operands::OFFSET if action == ImageAction::Gather => {
                if value.value.as_constant().is_none() {
                    self.require(GPU_SHADER_5, arg.span, "gather offsets that are not constant");
                }
                return Ok(value.value);
            }
            Operands::OFFSET => ("a texel offset", TEXEL_OFFSETS),
            Operands::OFFSETS => ("the offsets", i64::MIN..=i64::MAX),
            Operands::COMPONENT => ("the component to gather", 0..=3),
            _ => return Ok(value.value),
        };
        let constant = self.expect_constant(value, arg.span, what)?;
        if !self.is_within(constant, &range) {
            let message = format!("{what} must be from {} to {}", range.start(), range.end());
            return self.fail(codes::BAD_ARGUMENT.at(arg.span, message));
        }
        Ok(value.value)
    }

    fn is_within(&self, constant: Constant, range: &RangeInclusive<i64>) -> bool {
        let constants = &self.module.constants;
        match constants.kind(constant) {
            ConstantKind::Composite(parts) => parts.iter().all(|&part| self.is_within(part, range)),
            _ => constants.as_integer(constant).is_none_or(|number| range.contains(&number)),
        }
    }

    fn image_atomic(&mut self, call: &Call<'_>, op: AtomicOp, image: ImageType, given: &Given) -> Checked<Values> {
        let place = self.present(call.args[0].place.as_ref())?;
        // A parameter gets its format from each caller.
        if place.root.as_global().is_some() && image.atomic_type() == Type::scalar(image.texel) {
            self.check_atomic_format(image, call.span)?;
        }
        let with_role = |wanted| given.iter().filter(move |&&(role, _)| role == wanted).map(|&(_, value)| value);
        let (pointer, texel) = (self.pointer_to(place, call.span), image.atomic_type());
        let texel_pointer = self.module.types.pointer(Space::Texel, texel);
        let mut builder = self.at(call.span);
        let sample = with_role(Operands::SAMPLE).next().unwrap_or_else(|| builder.zero(Type::U32));
        let target = builder.value(Op::TexelPointer, &[pointer, call.value(1), sample], texel_pointer);
        self.atomic_at(target, op, call, &call.args[2 + usize::from(image.multisampled)..])
    }
}
