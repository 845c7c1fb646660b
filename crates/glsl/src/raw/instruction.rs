//! Calls of the functions that are declared with `spirv_instruction`.

use seedance_ir::intrinsic::Verbatim;
use seedance_ir::{RawId, RawOperand, Value, Values};
use seedance_source::{Handle, Span};

use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::SignatureId;
use crate::expr::{Argument, Passing};

impl Checker<'_> {
    pub(crate) fn call_instruction(
        &mut self,
        id: SignatureId,
        instruction: RawId,
        args: &[Argument],
        span: Span,
    ) -> Checked<Values> {
        let (mut raw, mut values) = (self.module.raw[instruction].clone(), Values::new());
        for (position, arg) in args.iter().enumerate() {
            let param = self.functions[id].params[position];
            if param.is_literal {
                let constant = self.expect_constant(self.present(arg.value)?, arg.span, "a `spirv_literal`")?;
                self.push_literal(constant, arg.span, &mut raw.operands)?;
            } else {
                values.push(self.instruction_argument(arg, param.passing)?);
                raw.operands.push(RawOperand::Argument);
            }
        }
        let (index, result) = (self.module.raw.intern(raw).index(), self.functions[id].result);
        values.insert(0, self.module.constants.u32(index as u32).into());
        let operation = if result.is_some() { Verbatim::Value } else { Verbatim::Effect };
        Ok(self.at(span).values(operation.op(), &values, result.as_slice()))
    }

    fn instruction_argument(&mut self, arg: &Argument, passing: Passing) -> Checked<Value> {
        match (arg.place.as_ref().filter(|place| place.swizzle.is_none()), arg.value) {
            (Some(place), _) if passing == Passing::Reference => Ok(self.pointer_to(place, arg.span)),
            (_, Some(value)) if passing == Passing::In => self.check_is_data(value.ty, arg.span).map(|()| value.value),
            // A handle, which has not been read yet.
            (Some(place), _) if !self.needs_lifting(place.stored) => Ok(self.load(place, arg.span).value),
            _ => self.fail(codes::BAD_ARGUMENT.at(arg.span, "this argument must be a variable, or a part of one")),
        }
    }
}
