//! The built-in functions that work on a place and not on its value: atomics and interpolation.

use seedance_ir::{AtomicOp, InterpolateAt, Op, Space, Values};
use smallvec::smallvec;

use super::Call;
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::expr::Place;

impl Checker<'_> {
    /// The place that the first argument is, if `accepts` its space. `expected` names what does.
    fn place_argument<'c>(
        &mut self,
        call: &Call<'c>,
        accepts: fn(Space) -> bool,
        expected: &str,
    ) -> Checked<&'c Place> {
        let arg = &call.args[0];
        arg.place.as_ref().filter(|place| accepts(place.space)).map_or_else(
            || {
                let message = format!("the first argument of `{}` must be {expected}", self.text(call.name));
                let declared = arg.place.as_ref().map(|place| self.declaration_of(place)).unwrap_or_default();
                self.fail(codes::BAD_ARGUMENT.at(arg.span, message).also(declared, "declared here"))
            },
            Ok,
        )
    }
}

pub(super) fn atomic(checker: &mut Checker<'_>, call: &Call<'_>, op: AtomicOp) -> Checked<Values> {
    let is_visible = |space| matches!(space, Space::Buffer | Space::Device | Space::Shared | Space::TaskPayload);
    let place = checker.place_argument(call, is_visible, "in a buffer or in shared memory")?;
    let span = call.args[0].span;
    let place = match op {
        AtomicOp::Load => checker.check_readable(place, span).map(|()| place.clone())?,
        _ => checker.writable(place.clone().into(), span)?,
    };
    let pointer = checker.pointer_to(&place, call.span);
    checker.atomic_at(pointer, op, call, &call.args[1..])
}

pub(super) fn interpolate(checker: &mut Checker<'_>, call: &Call<'_>, at: InterpolateAt) -> Checked<Values> {
    let place = checker.place_argument(call, |space| space == Space::Input, "an input of the shader")?;
    let mut args = call.values();
    args.insert(0, checker.pointer_to(place, call.span));
    let mut builder = checker.builder_for(call);
    let whole = builder.value(Op::Interpolate(at), &args, place.stored);
    Ok(smallvec![place.swizzle.map_or(whole, |lanes| builder.swizzle(whole, lanes))])
}
