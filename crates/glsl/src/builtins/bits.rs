//! The built-in functions that Vulkan has only for 32-bit numbers, written in those for the other widths.

use seedance_ir::{Builder, Math, Op, Scalar, Value, Values};
use smallvec::smallvec;

use super::Call;
use crate::checker::{Checked, Checker};

/// The result of `call`, from what `compute` makes of its first argument in another width.
fn resized(
    checker: &mut Checker<'_>,
    call: &Call<'_>,
    compute: impl FnOnce(&mut Builder<'_>, Value, Scalar) -> Value,
) -> Checked<Values> {
    let (value, result) = (call.value(0), checker.present(call.result().component())?);
    let builder = &mut checker.at(call.span);
    let scalar = builder.numeric_of(value).scalar;
    let computed = compute(builder, value, scalar);
    Ok(smallvec![builder.convert(computed, result)])
}

fn widen(builder: &mut Builder<'_>, value: Value) -> Value {
    builder.convert(value, builder.numeric_of(value).scalar.widened())
}

fn zero_extend(builder: &mut Builder<'_>, value: Value) -> Value {
    let unsigned = builder.convert(value, builder.numeric_of(value).scalar.as_integer(false));
    widen(builder, unsigned)
}

/// `op` of `value` and a constant in every lane.
fn with_number(builder: &mut Builder<'_>, op: Math, value: Value, number: u32) -> Value {
    let number = builder.filled(builder.type_of(value), number.into());
    builder.math(op, &[value, number])
}

/// `op` of the low word and of the high word of 64-bit integers.
fn of_halves(builder: &mut Builder<'_>, op: Math, value: Value) -> [Value; 2] {
    [value, with_number(builder, Math::Shr, value, 32)].map(|half| {
        let word = builder.convert(half, Scalar::U32);
        builder.math(op, &[word])
    })
}

/// The position that `op` finds in each word of 64-bit integers. Where there is none, all its bits stay set.
fn positions(builder: &mut Builder<'_>, op: Math, value: Value) -> [Value; 2] {
    let [low, high] = of_halves(builder, op, value);
    [low, with_number(builder, Math::Or, high, 32)]
}

pub(super) fn count(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    resized(checker, call, |builder, value, scalar| {
        if scalar.bytes() == 8 {
            let counts = of_halves(builder, Math::BitCount, value);
            return builder.math(Math::Add, &counts);
        }
        let word = zero_extend(builder, value);
        builder.math(Math::BitCount, &[word])
    })
}

pub(super) fn find_lowest(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    resized(checker, call, |builder, value, scalar| {
        if scalar.bytes() == 8 {
            let both = positions(builder, Math::FindLsb, value).map(|position| builder.convert(position, Scalar::U32));
            let least = builder.math(Math::Min, &both);
            return builder.convert(least, Scalar::I32);
        }
        let word = widen(builder, value);
        builder.math(Math::FindLsb, &[word])
    })
}

pub(super) fn find_highest(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    resized(checker, call, |builder, mut value, scalar| {
        if scalar.bytes() < 8 {
            let word = widen(builder, value);
            return builder.math(Math::FindMsb, &[word]);
        }
        if scalar.is_signed() {
            let signs = with_number(builder, Math::Shr, value, 63);
            value = builder.math(Math::Xor, &[value, signs]);
        }
        let both = positions(builder, Math::FindMsb, value);
        builder.math(Math::Max, &both)
    })
}

pub(super) fn reverse(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    resized(checker, call, |builder, value, scalar| {
        let word = widen(builder, value);
        let reversed = builder.math(Math::BitReverse, &[word]);
        with_number(builder, Math::Shr, reversed, 32 - 8 * scalar.bytes())
    })
}

pub(super) fn field(checker: &mut Checker<'_>, call: &Call<'_>, op: Math) -> Checked<Values> {
    resized(checker, call, |builder, _, _| {
        let words: Values = call.values().into_iter().map(|arg| widen(builder, arg)).collect();
        builder.math(op, &words)
    })
}

/// An operation that gives the type that it takes.
pub(super) fn widened(checker: &mut Checker<'_>, call: &Call<'_>, op: Op) -> Checked<Values> {
    resized(checker, call, |builder, value, _| {
        let wide = widen(builder, value);
        builder.value(op, &[wide], builder.type_of(wide))
    })
}

/// `frexp`, with an exponent of 16 bits.
pub(super) fn short_frexp(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    let builder = &mut checker.at(call.span);
    let [significand, exponent] = builder.math_pair(Math::Frexp, &call.values());
    Ok(smallvec![significand, builder.convert(exponent, Scalar::I16)])
}
