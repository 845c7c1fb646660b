//! For those who debug and tune a shader: printing, clocks and hints.

use seedance_grammar::Extension::{self, *};
use seedance_grammar::Since;
use seedance_ir::Scalar;
use seedance_ir::intrinsic::{Clock, Hint};

use super::vocabulary::*;

use crate::builtins::print::{PRINTING, print};

const UINT64: Slot = exactly(Scalar::U64, 1);
const HINTS: Since = Since::only(&[EXT_expect_assume]);

const fn clock(extension: Extension, result: Slot, clock: Clock) -> Overload {
    op(result, &[], clock.op()).since(Since::only(&[extension])).highp()
}

functions! {
    /// Sends a format, which is a string as for C's `printf`, and its values to the validation layer's log.
    "debugPrintfEXT": special(print).since(PRINTING);

    /// The subgroup's clock, whose unit is the device's own.
    "clockARB": clock(ARB_shader_clock, UINT64, Clock::Subgroup);
    /// `clockARB`, with the low half first.
    "clock2x32ARB": clock(ARB_shader_clock, UVEC2, Clock::Subgroup);
    /// A clock that all invocations on the device share.
    "clockRealtimeEXT": clock(EXT_shader_realtime_clock, UINT64, Clock::Device);
    /// `clockRealtimeEXT`, with the low half first.
    "clockRealtime2x32EXT": clock(EXT_shader_realtime_clock, UVEC2, Clock::Device);

    /// Lets the driver take the condition to be true. If it is not, the behaviour is undefined.
    "assumeEXT": op(VOID, &[BOOL], Hint::Assume.op()).since(HINTS);
    /// The first value, which is most likely the second.
    "expectEXT": op(T, &[T, T], Hint::Expect.op()).over(Scalars::INTEGERS.and(Scalars::BOOL)).since(HINTS);
}
