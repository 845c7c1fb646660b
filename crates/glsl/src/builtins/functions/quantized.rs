//! Dot products of integers, and the floats that are only stored and converted.

use seedance_grammar::Extension::EXT_integer_dot_product;
use seedance_grammar::Since;
use seedance_grammar::widths::{BFLOAT16, FLOAT_E4M3, FLOAT_E5M2};
use seedance_ir::Scalar::*;
use seedance_ir::intrinsic::Quantized::*;
use seedance_ir::{Math, Values};
use smallvec::smallvec;

use super::vocabulary::*;
use super::widths::cast;
use crate::builtins::Call;
use crate::builtins::generic::Pattern;
use crate::checker::{Checked, Checker};
use crate::cooperative::functions::saturate;

const SIGNED: Slot = Slot::new(Pattern::Signed);
const INT64: Slot = exactly(I64, 1);
const UINT64: Slot = exactly(U64, 1);
const SHORT_SIGNED: Scalars = Scalars::of(&[I8, I16, I32]);
const SHORT_UNSIGNED: Scalars = Scalars::of(&[U8, U16, U32]);
const LONG_SIGNED: Scalars = Scalars::of(&[I64]);
const LONG_UNSIGNED: Scalars = Scalars::of(&[U64]);

/// The overload of `dot`.
pub(super) const BFLOAT_DOT: Overload = with(S, &[T, T], bfloat_dot).over(Scalars::of(&[BF16])).since(BFLOAT16);

const fn packed(result: Slot, params: &'static [Slot]) -> Overload {
    with(result, params, integer_dot).since(Since::only(&[EXT_integer_dot_product])).highp()
}

const fn vectors(result: Slot, params: &'static [Slot], scalars: Scalars) -> Overload {
    packed(result, params).over(scalars).shapes(Shapes::Vectors)
}

fn integer_dot(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    let (mut args, mut builder) = (call.values(), checker.builder_for(call));
    let [a, b] = [args[0], args[1]].map(|arg| builder.numeric_of(arg));
    let [unsigned, mixed, signed] = match (a.is_scalar(), args.len()) {
        (false, 2) => [UnsignedDot, MixedDot, SignedDot],
        (false, _) => [UnsignedDotAdd, MixedDotAdd, SignedDotAdd],
        (true, 2) => [PackedUnsignedDot, PackedMixedDot, PackedSignedDot],
        (true, _) => [PackedUnsignedDotAdd, PackedMixedDotAdd, PackedSignedDotAdd],
    };
    let operation = match (a.scalar.is_signed(), b.scalar.is_signed()) {
        (true, true) => signed,
        (false, false) => unsigned,
        (true, false) => mixed,
        (false, true) => {
            args.swap(0, 1);
            mixed
        }
    };
    Ok(smallvec![builder.value(operation.op(), &args, call.result())])
}

/// There is no instruction for the product of two scalars, which a `float` holds exactly.
fn bfloat_dot(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    let (args, mut builder) = (call.values(), checker.builder_for(call));
    if builder.numeric_of(args[0]).is_vector() {
        return Ok(smallvec![builder.math(Math::Dot, &args)]);
    }
    let factors = [args[0], args[1]].map(|arg| builder.convert(arg, F32));
    let product = builder.math(Math::Mul, &factors);
    Ok(smallvec![builder.convert(product, BF16)])
}

functions! {
    /// The dot product of two vectors of integers, which wraps.
    "dotEXT":
        vectors(INT, &[T, T], SHORT_SIGNED),
        vectors(UINT, &[T, T], SHORT_UNSIGNED),
        vectors(INT, &[SIGNED, T], SHORT_UNSIGNED),
        vectors(INT, &[T, SIGNED], SHORT_UNSIGNED),
        vectors(INT64, &[T, T], LONG_SIGNED),
        vectors(UINT64, &[T, T], LONG_UNSIGNED),
        vectors(INT64, &[SIGNED, T], LONG_UNSIGNED),
        vectors(INT64, &[T, SIGNED], LONG_UNSIGNED);
    /// Adds the dot product of two vectors of integers to a third argument, and saturates.
    "dotAccSatEXT":
        vectors(INT, &[T, T, INT], SHORT_SIGNED),
        vectors(UINT, &[T, T, UINT], SHORT_UNSIGNED),
        vectors(INT, &[SIGNED, T, INT], SHORT_UNSIGNED),
        vectors(INT, &[T, SIGNED, INT], SHORT_UNSIGNED),
        vectors(INT64, &[T, T, INT64], LONG_SIGNED),
        vectors(UINT64, &[T, T, UINT64], LONG_UNSIGNED),
        vectors(INT64, &[SIGNED, T, INT64], LONG_UNSIGNED),
        vectors(INT64, &[T, SIGNED, INT64], LONG_UNSIGNED);
    /// The dot product of the four bytes of two words.
    "dotPacked4x8EXT":
        packed(INT, &[INT, INT]),
        packed(UINT, &[UINT, UINT]),
        packed(INT, &[INT, UINT]),
        packed(INT, &[UINT, INT]);
    /// Adds the dot product of the four bytes of two words to a third argument, and saturates.
    "dotPacked4x8AccSatEXT":
        packed(INT, &[INT, INT, INT]),
        packed(UINT, &[UINT, UINT, UINT]),
        packed(INT, &[INT, UINT, INT]),
        packed(INT, &[UINT, INT, INT]);

    /// Converts to 8-bit floats, giving the largest for what is too large, for `(out result, value)`.
    "saturatedConvertEXT": special(saturate).since(FLOAT_E4M3.union(FLOAT_E5M2));
    /// The bits of a `bfloat16_t`, as an `int16_t`.
    "bfloat16BitsToIntEXT": cast(like(I16), &[like(BF16)], BFLOAT16);
    /// The `bfloat16_t` with the bits of an `int16_t`.
    "intBitsToBFloat16EXT": cast(like(BF16), &[like(I16)], BFLOAT16);
    /// The bits of a `bfloat16_t`, as a `uint16_t`.
    "bfloat16BitsToUintEXT": cast(like(U16), &[like(BF16)], BFLOAT16);
    /// The `bfloat16_t` with the bits of a `uint16_t`.
    "uintBitsToBFloat16EXT": cast(like(BF16), &[like(U16)], BFLOAT16);
    /// The bits of a `floate4m3_t`, as an `int8_t`.
    "floate4m3BitsToIntEXT": cast(like(I8), &[like(E4M3)], FLOAT_E4M3);
    /// The `floate4m3_t` with the bits of an `int8_t`.
    "intBitsToFloate4m3EXT": cast(like(E4M3), &[like(I8)], FLOAT_E4M3);
    /// The bits of a `floate4m3_t`, as a `uint8_t`.
    "floate4m3BitsToUintEXT": cast(like(U8), &[like(E4M3)], FLOAT_E4M3);
    /// The `floate4m3_t` with the bits of a `uint8_t`.
    "uintBitsToFloate4m3EXT": cast(like(E4M3), &[like(U8)], FLOAT_E4M3);
    /// The bits of a `floate5m2_t`, as an `int8_t`.
    "floate5m2BitsToIntEXT": cast(like(I8), &[like(E5M2)], FLOAT_E5M2);
    /// The `floate5m2_t` with the bits of an `int8_t`.
    "intBitsToFloate5m2EXT": cast(like(E5M2), &[like(I8)], FLOAT_E5M2);
    /// The bits of a `floate5m2_t`, as a `uint8_t`.
    "floate5m2BitsToUintEXT": cast(like(U8), &[like(E5M2)], FLOAT_E5M2);
    /// The `floate5m2_t` with the bits of a `uint8_t`.
    "uintBitsToFloate5m2EXT": cast(like(E5M2), &[like(U8)], FLOAT_E5M2);
}
