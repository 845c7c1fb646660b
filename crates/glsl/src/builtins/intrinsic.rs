//! Lowers calls to the operations of extensions, and checks what their rows ask of the source.

use seedance_ir::intrinsic::Operand;
use seedance_ir::{Intrinsic, Op, Type, Value, Values};
use seedance_source::Span;
use smallvec::SmallVec;

use super::Call;
use crate::checker::{Checked, Checker, check_all};
use crate::codes;
use crate::expr::Passing;

impl Checker<'_> {
    /// An operation that takes the call's arguments in their order, and gives its result and its `out` parameters.
    pub(crate) fn call_intrinsic(&mut self, call: &Call<'_>, intrinsic: Intrinsic) -> Checked<Values> {
        let (mut args, mut results) = (SmallVec::<[_; 6]>::new(), SmallVec::<[Type; 2]>::new());
        results.extend(call.candidate.result);
        for (position, param) in call.candidate.params.iter().enumerate() {
            match param.passing {
                Passing::Out => {}
                Passing::Reference => args.push((self.pointer_argument(call, position)?, call.args[position].span)),
                _ => args.push((call.value(position), call.args[position].span)),
            }
            results.extend(param.passing.copies_out().then_some(param.ty));
        }
        self.intrinsic(call, intrinsic, &args, &results)
    }

    /// Appends `intrinsic` on behalf of `call`. Each argument comes with where it was written.
    pub(crate) fn intrinsic(
        &mut self,
        call: &Call<'_>,
        intrinsic: Intrinsic,
        args: &[(Value, Span)],
        results: &[Type],
    ) -> Checked<Values> {
        let row = intrinsic.row();
        if self.spirv < row.since {
            self.require_spirv(row.since, call.span, &format!("this call of `{}`", self.text(call.name)));
        }
        if let Intrinsic::Subgroup(_) = intrinsic {
            self.check_subgroup_width(call);
        }
        let checked = row.arguments().zip(args).map(|(operand, &(value, span))| {
            let problem = match operand {
                Operand::Constant(_) | Operand::Literal if value.as_constant().is_none() => {
                    "must be a constant expression"
                }
                Operand::Literal if self.module.integer_of(value).is_none() => "cannot be a specialization constant",
                _ => return Ok(()),
            };
            self.fail(codes::NOT_CONSTANT.at(span, format!("this argument of `{}` {problem}", self.text(call.name))))
        });
        check_all::<(), ()>(checked)?;
        let values: Values = args.iter().map(|&(value, _)| value).collect();
        Ok(self.builder_for(call).values(Op::Intrinsic(intrinsic), &values, results))
    }

    /// A pointer to the place that the argument at `position` is.
    pub(crate) fn pointer_argument(&mut self, call: &Call<'_>, position: usize) -> Checked<Value> {
        let arg = &call.args[position];
        match arg.place.as_ref().filter(|place| place.swizzle.is_none()) {
            Some(place) => Ok(self.pointer_to(place, arg.span)),
            None => {
                let message = format!("this argument of `{}` must be a variable", self.text(call.name));
                self.fail(codes::BAD_ARGUMENT.at(arg.span, message))
            }
        }
    }
}
