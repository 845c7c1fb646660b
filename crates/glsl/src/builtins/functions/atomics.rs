//! Atomic operations. Which extension each type of number needs is checked where the call is lowered.

use seedance_grammar::Extension::*;
use seedance_grammar::Since;
use seedance_ir::AtomicOp::{self, *};
use seedance_ir::{ImageAction, ImageOperands, Scalar};

use super::vocabulary::*;
use crate::builtins::image::{Family, ORDERING};
use crate::builtins::memory::atomic;
use crate::builtins::overload::Lower;
use crate::builtins::scopes::{HALF_VECTORS, SCOPES};
use crate::features::COMPUTE;

const IMAGE_ATOMICS: Since = Since::new(420, 320).or(&[ARB_shader_image_load_store, OES_shader_image_atomic]);
const INTEGERS: Scalars = Scalars::WORDS.and(Scalars::of(&[Scalar::I64, Scalar::U64]));
const TEXEL: ImageOperands = ImageOperands::TEXEL;
const ORDERED_TEXEL: &[ImageOperands] = &[TEXEL, ORDERING, ORDERING, ORDERING];

const fn row(op: AtomicOp, params: &'static [Slot], lower: Lower) -> Overload {
    with(if matches!(op, Store) { VOID } else { S }, params, lower)
        .over(if op.takes_floats() { INTEGERS.and(Scalars::FLOATS) } else { INTEGERS })
        .since(if params.len() > 1 + op.operands() { SCOPES } else { COMPUTE })
        .highp()
}

macro_rules! on_memory {
    ($op:ident, $($param:ident),+) => {
        row($op, &[S.place(), $($param),+], |checker, call| atomic(checker, call, $op))
    };
}

macro_rules! on_halves {
    ($op:ident) => {
        with(T, &[T.place(), T], |checker, call| atomic(checker, call, $op))
            .over(Scalars::of(&[Scalar::F16]))
            .shapes(Shapes::Vectors)
            .since(HALF_VECTORS)
    };
}

const fn on_texel(op: AtomicOp, params: &'static [ImageOperands]) -> Overload {
    let since = if params.len() > op.operands() { SCOPES } else { IMAGE_ATOMICS };
    Overload::image(Family::Atomic(op), ImageAction::Read, params).since(since).highp()
}

functions! {
    /// Adds to memory in one step, and returns what it held.
    "atomicAdd": on_memory!(Add, S), on_memory!(Add, S, INT, INT, INT), on_halves!(Add);
    /// Keeps the lesser in memory in one step, and returns what it held.
    "atomicMin": on_memory!(Min, S), on_memory!(Min, S, INT, INT, INT), on_halves!(Min);
    /// Keeps the greater in memory in one step, and returns what it held.
    "atomicMax": on_memory!(Max, S), on_memory!(Max, S, INT, INT, INT), on_halves!(Max);
    /// `&=` on memory in one step. Returns what it held.
    "atomicAnd": on_memory!(And, S), on_memory!(And, S, INT, INT, INT);
    /// `|=` on memory in one step. Returns what it held.
    "atomicOr": on_memory!(Or, S), on_memory!(Or, S, INT, INT, INT);
    /// `^=` on memory in one step. Returns what it held.
    "atomicXor": on_memory!(Xor, S), on_memory!(Xor, S, INT, INT, INT);
    /// Writes memory, and returns what it held, in one step.
    "atomicExchange": on_memory!(Exchange, S), on_memory!(Exchange, S, INT, INT, INT), on_halves!(Exchange);
    /// Writes `value` if memory holds `expected`, and returns what it held, for `(memory, expected, value)`.
    "atomicCompSwap": on_memory!(CompareExchange, S, S), on_memory!(CompareExchange, S, S, INT, INT, INT, INT, INT);
    /// Reads memory in one step, for `(memory, scope, storage, semantics)`.
    "atomicLoad": on_memory!(Load, INT, INT, INT);
    /// Writes memory in one step, for `(memory, value, scope, storage, semantics)`.
    "atomicStore": on_memory!(Store, S, INT, INT, INT);

    /// `atomicAdd` on a texel.
    "imageAtomicAdd": on_texel(Add, &[TEXEL]), on_texel(Add, ORDERED_TEXEL);
    /// `atomicMin` on a texel.
    "imageAtomicMin": on_texel(Min, &[TEXEL]), on_texel(Min, ORDERED_TEXEL);
    /// `atomicMax` on a texel.
    "imageAtomicMax": on_texel(Max, &[TEXEL]), on_texel(Max, ORDERED_TEXEL);
    /// `atomicAnd` on a texel.
    "imageAtomicAnd": on_texel(And, &[TEXEL]), on_texel(And, ORDERED_TEXEL);
    /// `atomicOr` on a texel.
    "imageAtomicOr": on_texel(Or, &[TEXEL]), on_texel(Or, ORDERED_TEXEL);
    /// `atomicXor` on a texel.
    "imageAtomicXor": on_texel(Xor, &[TEXEL]), on_texel(Xor, ORDERED_TEXEL);
    /// `atomicExchange` on a texel.
    "imageAtomicExchange": on_texel(Exchange, &[TEXEL]), on_texel(Exchange, ORDERED_TEXEL);
    /// `atomicCompSwap` on a texel.
    "imageAtomicCompSwap": on_texel(CompareExchange, &[TEXEL; 2]),
        on_texel(CompareExchange, &[TEXEL, TEXEL, ORDERING, ORDERING, ORDERING, ORDERING, ORDERING]);
    /// `atomicLoad` on a texel.
    "imageAtomicLoad": on_texel(Load, &[ORDERING; 3]);
    /// `atomicStore` on a texel.
    "imageAtomicStore": on_texel(Store, ORDERED_TEXEL);
}
