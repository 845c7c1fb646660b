//! Lowers the operations on rays.

use seedance_grammar::Extension::{EXT_ray_query, EXT_ray_tracing};
use seedance_grammar::Since;
use seedance_ir::intrinsic::{HitObject, Operand, Ray};
use seedance_ir::{Intrinsic, Scalar, Space, Type, Value, Values};
use seedance_source::Span;
use smallvec::SmallVec;

use super::Call;
use crate::checker::{Checked, Checker, check_all};
use crate::codes;
use crate::expr::{Passing, Precision, Rvalue};

/// Where the variable lives that `intrinsic` names by its location.
fn located_in(intrinsic: Intrinsic) -> Space {
    use HitObject::*;
    match intrinsic {
        Intrinsic::Ray(Ray::ExecuteCallable | Ray::ExecuteCallableNv) => Space::CallableData,
        Intrinsic::HitObject(Attributes | RecordFromQuery) => Space::HitObjectAttribute,
        Intrinsic::HitObject(
            AttributesNv | RecordHitNv | RecordHitMotionNv | RecordIndexedHitNv | RecordIndexedHitMotionNv,
        ) => Space::HitObjectAttributeNv,
        _ => Space::RayPayload,
    }
}

impl Checker<'_> {
    pub(super) fn call_on_ray(&mut self, call: &Call<'_>, intrinsic: Intrinsic) -> Checked<Values> {
        let (row, params) = (intrinsic.row(), &call.candidate.params);
        let mut order: SmallVec<[usize; 16]> =
            (0..params.len()).filter(|&at| params[at].passing != Passing::Out).collect();
        // GLSL has a hint for reordering before the payload, and SPIR-V has it after.
        if row.optional == 2 && order.len() == row.operands.len() && order.len() > 3 {
            order[row.operands.len() - 3..].rotate_right(1);
        }
        let args = row.arguments().zip(order).map(|(operand, position)| {
            Ok((self.ray_argument(call, position, operand, located_in(intrinsic))?, call.args[position].span))
        });
        let args: SmallVec<[_; 16]> = check_all(args)?;
        let filled = params.iter().filter(|param| param.passing == Passing::Out).map(|param| param.ty);
        let results: SmallVec<[Type; 1]> = call.candidate.result.into_iter().chain(filled).collect();
        self.intrinsic(call, intrinsic, &args, &results)
    }

    fn ray_argument(&mut self, call: &Call<'_>, position: usize, operand: Operand, space: Space) -> Checked<Value> {
        let arg = &call.args[position];
        match (operand, arg.value) {
            (Operand::Pointer(..), None) => self.pointer_argument(call, position),
            (Operand::Pointer(..) | Operand::Located, Some(location)) => {
                let number = self.fixed_argument(location, arg.span, "a location")?;
                Ok(self.payload_at(space, number, arg.span, matches!(operand, Operand::Located))?.into())
            }
            (Operand::Constant(_), Some(committed)) => {
                let value = self.at(arg.span).convert(committed.value, Scalar::U32);
                self.fixed_argument(Rvalue { value, ..committed }, arg.span, "the choice of intersection")
                    .map(|_| value)
            }
            (_, Some(value)) => Ok(value.value),
            (_, None) => Ok(self.load(self.present(arg.place.as_ref())?, arg.span).value),
        }
    }

    fn fixed_argument(&mut self, argument: Rvalue, span: Span, role: &str) -> Checked<i64> {
        self.expect_constant(argument, span, role)?;
        let specialized = || codes::NOT_CONSTANT.at(span, format!("{role} cannot depend on a specialization constant"));
        self.module.integer_of(argument.value).map_or_else(|| self.fail(specialized()), Ok)
    }

    /// `accelerationStructureEXT(address)`, or `None` if `args` are not one address.
    pub(crate) fn structure_at(&mut self, ty: Type, args: &[Rvalue], span: Span) -> Option<Rvalue> {
        let &[address] = args else { return None };
        [Type::scalar(Scalar::U64), Type::vector(Scalar::U32, 2)].contains(&address.ty).then(|| {
            self.require(
                Since::only(&[EXT_ray_tracing, EXT_ray_query]),
                span,
                "acceleration structures from addresses",
            );
            let value = self.at(span).value(Ray::StructureAt.op(), &[address.value], ty);
            Rvalue { value, ty, precision: Precision::Unspecified }
        })
    }
}
