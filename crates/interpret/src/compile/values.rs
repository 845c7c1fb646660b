//! Compiles the operations on values.

use seedance_ir::intrinsic::Fragment;
use seedance_ir::{Axis, Granularity, InterpolateAt, Intrinsic, Math, Numeric, Op, Scalar, Type, Value, Vote, eval};

use super::Compiler;
use crate::error::{Error, Result, unsupported};
use crate::step::{Derivatives, Register, Step};

/// A numeric value.
pub(super) type Number = (Numeric, Register);

impl Compiler<'_> {
    /// Any instruction but a region, a terminator or a call.
    pub(super) fn operation(&mut self, op: Op, args: &[Value], results: &[Value]) -> Result<()> {
        let is_numeric = args.iter().chain(results).all(|&value| self.type_of(value).as_numeric().is_some());
        let register = match (op, args) {
            (Op::Extract(index), &[whole]) => self.part(whole, index, self.type_of(results[0]))?,
            _ if is_numeric && eval::can_evaluate(op) => return self.evaluate_values(op, args, results),
            (Op::Construct | Op::CombineSampler, _) => {
                let out = self.define(results)?;
                return self.copy(args, out);
            }
            (Op::Insert(index), &[whole, part]) => self.insert(whole, index, part)?,
            (Op::Select | Op::MaskIf, &[condition, if_true, if_false]) => {
                let out = self.define(results)?;
                self.copy(&[if_false], out)?;
                return self.when(condition, |compiler| compiler.copy(&[if_true], out));
            }
            (Op::Vote(Vote::AllEqual), _) => self.fixed(&[1])?,
            (Op::Vote(_) | Op::Watch(_) | Op::NoGrad | Op::SyncGrad | Op::Tag { .. }, _) => self.register(args[0])?,
            (Op::Derivative(axis, granularity), _) => self.derivative(args[0], axis, granularity)?,
            (Op::Image(op), _) => self.image_operation(op, args, results)?,
            (Op::Variable(_), _) => self.variable(results[0])?,
            (Op::Access, _) => self.access(args[0], &args[1..], results[0])?,
            (Op::TexelPointer, _) => self.texel_pointer(args, results[0])?,
            (Op::Interpolate(InterpolateAt::Offset), _) => return unsupported("interpolation at an offset"),
            (Op::Load | Op::WatchMemory(_) | Op::Interpolate(_), _) => self.load(args[0])?,
            (Op::Atomic(atomic), _) => self.atomic(atomic, args[0], &args[1..])?,
            (Op::RuntimeLength, _) => self.runtime_length(args[0])?,
            _ => return self.effect(op, args),
        };
        self.registers.extend(results.first().map(|&result| (result, register)));
        Ok(())
    }

    fn effect(&mut self, op: Op, args: &[Value]) -> Result<()> {
        match (op, args) {
            (Op::Store, &[pointer, value]) => self.register(value).and_then(|value| self.store(pointer, value))?,
            (Op::MaskStore, &[condition, value, pointer]) => self.mask_store(condition, value, pointer)?,
            (Op::ControlBarrier, _) => self.push(Step::Barrier),
            (Op::Demote, _) => self.push(Step::Demote),
            // Every store is seen at once.
            (Op::MemoryBarrier(..), _) => {}
            // The `discard` that follows does it.
            (Op::Intrinsic(Intrinsic::Fragment(Fragment::Terminate)), _) => {}
            (Op::Print(_), _) => return unsupported("`debugPrintfEXT`"),
            (Op::Intrinsic(intrinsic), _) => return unsupported(format!("{}: `{intrinsic}`", intrinsic.noun())),
            (Op::Gradient | Op::GradLight, _) => return Err(Error::NotDifferentiated),
            _ => return unsupported(format!("the operation {op:?}")),
        }
        Ok(())
    }

    pub(super) fn number(&mut self, value: Value) -> Result<Number> {
        Ok((self.type_of(value).as_numeric().expect("a numeric value"), self.register(value)?))
    }

    fn evaluate_values(&mut self, op: Op, args: &[Value], results: &[Value]) -> Result<()> {
        let args = args.iter().map(|&arg| self.number(arg)).collect::<Result<_>>()?;
        let (out, result) = (self.define(results)?, self.number(results[0])?.0.scalar);
        self.push(Step::Evaluate { op, args, result, out });
        Ok(())
    }

    pub(super) fn evaluate(&mut self, op: Op, args: &[Number], ty: Numeric) -> Result<Number> {
        let out = self.allocate(ty.components().into())?;
        self.push(Step::Evaluate { op, args: args.into(), result: ty.scalar, out });
        Ok((ty, out))
    }

    pub(super) fn when(&mut self, condition: Value, then: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (condition, end) = (self.register(condition)?, self.label());
        self.push(Step::JumpUnless(condition, end));
        let compiled = then(self);
        self.place(end);
        compiled
    }

    fn part(&mut self, whole: Value, index: u32, part: Type) -> Result<Register> {
        let (ty, len) = (self.type_of(whole), self.shapes.lanes(part));
        if index >= self.shapes.part_count(ty) {
            return self.allocate(len);
        }
        Ok(self.register(whole)?.part(self.shapes.offset(ty, index), len))
    }

    fn insert(&mut self, whole: Value, index: u32, part: Value) -> Result<Register> {
        let (ty, len) = (self.type_of(whole), self.register(part)?.len);
        let out = self.allocate(self.shapes.lanes(ty))?;
        self.copy(&[whole], out)?;
        if index < self.shapes.part_count(ty) {
            self.copy(&[part], out.part(self.shapes.offset(ty, index), len))?;
        }
        Ok(out)
    }

    /// Along x and along y.
    pub(super) fn derivatives(&mut self, value: Register, is_coarse: bool) -> Result<[Register; 2]> {
        let out = [self.allocate(value.len)?, self.allocate(value.len)?];
        self.push(Step::Derivatives(Derivatives { value, out, is_coarse }));
        self.program.takes_derivatives = true;
        Ok(out)
    }

    fn derivative(&mut self, value: Value, axis: Axis, granularity: Granularity) -> Result<Register> {
        let value = self.register(value)?;
        let [x, y] = self.derivatives(value, granularity == Granularity::Coarse)?;
        match axis {
            Axis::X => Ok(x),
            Axis::Y => Ok(y),
            Axis::Width => {
                let (ty, abs) = (Numeric::vector(Scalar::F32, value.len as u8), Op::Math(Math::Abs));
                let magnitudes = [self.evaluate(abs, &[(ty, x)], ty)?, self.evaluate(abs, &[(ty, y)], ty)?];
                Ok(self.evaluate(Op::Math(Math::Add), &magnitudes, ty)?.1)
            }
        }
    }
}
