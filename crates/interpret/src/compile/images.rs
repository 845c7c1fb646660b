//! Compiles the operations on images. Projection and implicit derivatives become steps of their own.

use seedance_ir::{
    Dim, ImageAction, ImageOp, ImageOperands as Operands, ImageType, ImageUse, Math, Numeric, Op, Scalar, Stage, Value,
};

use super::Compiler;
use crate::error::{Result, unsupported};
use crate::image::{Encoding, ImageStep};
use crate::step::{Register, Step};

impl Compiler<'_> {
    pub(super) fn image_operation(&mut self, op: ImageOp, args: &[Value], results: &[Value]) -> Result<Register> {
        let ty = self.module.types.as_image(self.type_of(args[0])).expect("an image");
        let has_level = op.operands.intersects(Operands::LOD | Operands::BIAS);
        if results.len() > 1 || op.operands.contains(Operands::MIN_LOD) {
            return unsupported("sparse and clamped lookups");
        } else if has_level && matches!(op.action, ImageAction::Gather | ImageAction::Read | ImageAction::Write) {
            return unsupported("gathers and storage images at a chosen level");
        }
        let mut step = image_step(op.action, ty, self.register(args[0])?)?;
        for (operand, &arg) in op.operands.iter().zip(&args[1..]) {
            step[operand] = self.register(arg)?;
        }
        let axes = ty.dim.coordinates().into();
        if op.action == ImageAction::SampleProjected {
            let divisor = step[Operands::COORDINATE].part(axes, 1);
            step[Operands::COORDINATE] = self.divide(step[Operands::COORDINATE].part(0, axes), divisor)?;
            if ty.shadow {
                step[Operands::REFERENCE] = self.divide(step[Operands::REFERENCE], divisor)?;
            }
        }
        // Other stages have no neighbours, and take the first level.
        if op.uses_derivatives() && self.module.entry.stage == Stage::Fragment {
            [step[Operands::GRADIENT_X], step[Operands::GRADIENT_Y]] =
                self.derivatives(step[Operands::COORDINATE].part(0, axes), false)?;
        }
        let out = self.define(results)?;
        self.push(Step::Image(Box::new(ImageStep { out, ..step })));
        Ok(out)
    }

    fn divide(&mut self, dividend: Register, divisor: Register) -> Result<Register> {
        let ty = Numeric::vector(Scalar::F32, dividend.len as u8);
        let divisor = self.evaluate(Op::Construct, &[(ty.component(), divisor); 4][..ty.rows.into()], ty)?;
        Ok(self.evaluate(Op::Math(Math::Div), &[(ty, dividend), divisor], ty)?.1)
    }

    /// The first component of a texel.
    pub(super) fn read_texel(&mut self, ty: ImageType, image: Register, coordinate: Register) -> Result<Register> {
        let (mut step, out) = (image_step(ImageAction::Read, ty, image)?, self.allocate(1)?);
        (step[Operands::COORDINATE], step.out) = (coordinate, out);
        self.push(Step::Image(Box::new(step)));
        Ok(out)
    }

    pub(super) fn write_texel(
        &mut self,
        ty: ImageType,
        image: Register,
        coordinate: Register,
        texel: Register,
    ) -> Result<()> {
        let mut step = image_step(ImageAction::Write, ty, image)?;
        (step[Operands::COORDINATE], step[Operands::TEXEL]) = (coordinate, texel);
        self.push(Step::Image(Box::new(step)));
        Ok(())
    }
}

fn image_step(action: ImageAction, ty: ImageType, image: Register) -> Result<ImageStep> {
    let encoding = match ty.usage {
        _ if ty.multisampled => return unsupported("multisampled images"),
        _ if ty.dim == Dim::Rect => return unsupported("rectangle images"),
        _ if ty.texel.bytes() == 8 => return unsupported("images of 64-bit numbers"),
        ImageUse::Storage(format) if action == ImageAction::Write => Encoding::of(format)?,
        _ => Encoding::EXACT,
    };
    Ok(ImageStep { action, ty, encoding, image, operands: Default::default(), out: Register::default() })
}
