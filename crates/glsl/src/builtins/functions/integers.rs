//! Bits: casts, packing, wide arithmetic and bit fields.

use seedance_grammar::Extension::*;
use seedance_grammar::Since;
use seedance_ir::Math::{self, *};
use seedance_ir::{Op, Scalar};

use super::vocabulary::*;
use crate::builtins::bits::{count, field, find_highest, find_lowest, reverse};
use crate::builtins::generic::Pattern;
use crate::builtins::overload::Lower;
use crate::features::{DOUBLES, V400};
use crate::types::WIDTH_CONVERSIONS;

const BIT_CASTS: Since = Since::new(330, 300).or(&[ARB_shader_bit_encoding, ARB_gpu_shader5]);
const PAIRS: Since = Since::new(400, 300).or(&[ARB_shading_language_packing, ARB_gpu_shader5]);
const QUADS: Since = V400.or(&[ARB_shading_language_packing]);

const fn bit_cast(to: Slot, from: &'static [Slot]) -> Overload {
    op(to, from, Op::Bitcast).since(BIT_CASTS).highp()
}

const fn packing(to: Slot, from: &'static [Slot], op: Math, since: Since) -> Overload {
    math(to, from, op).since(since).highp()
}

const fn bits(result: Slot, params: &'static [Slot], op: Math) -> Overload {
    math(result, params, op).over(Scalars::WORDS).since(V400).highp()
}

const SHORTS: Scalars = Scalars::of(&[Scalar::I8, Scalar::U8, Scalar::I16, Scalar::U16]);
const SIGNED: Slot = Slot::new(Pattern::Signed);
const SIGNED_SCALAR: Slot = Slot::new(Pattern::SignedComponent);

const fn of_shorts(params: &'static [Slot], lower: Lower) -> Overload {
    with(T, params, lower).over(SHORTS).since(WIDTH_CONVERSIONS)
}

/// On integers that are not 32 bits wide, the result is as wide as the argument.
const fn search(lower: Lower) -> Overload {
    with(SIGNED, &[T], lower).over(SHORTS.and(Scalars::of(&[Scalar::I64, Scalar::U64]))).since(WIDTH_CONVERSIONS)
}

functions! {
    /// The bits of a float, as an `int`.
    "floatBitsToInt": bit_cast(INTS, &[FLOATS]);
    /// The bits of a float, as a `uint`.
    "floatBitsToUint": bit_cast(UINTS, &[FLOATS]);
    /// The float with the bits of an `int`.
    "intBitsToFloat": bit_cast(FLOATS, &[INTS]);
    /// The float with the bits of a `uint`.
    "uintBitsToFloat": bit_cast(FLOATS, &[UINTS]);

    /// Packs two numbers from 0 to 1 in 16 bits each, the first lowest.
    "packUnorm2x16": packing(UINT, &[VEC2], PackUnorm2x16, PAIRS);
    /// Packs two numbers from -1 to 1 in 16 bits each, the first lowest.
    "packSnorm2x16": packing(UINT, &[VEC2], PackSnorm2x16, PAIRS);
    /// Packs four numbers from 0 to 1 in 8 bits each, the first lowest.
    "packUnorm4x8": packing(UINT, &[VEC4], PackUnorm4x8, QUADS);
    /// Packs four numbers from -1 to 1 in 8 bits each, the first lowest.
    "packSnorm4x8": packing(UINT, &[VEC4], PackSnorm4x8, QUADS);
    /// Packs two numbers as 16-bit floats, the first lowest.
    "packHalf2x16": packing(UINT, &[VEC2], PackHalf2x16, PAIRS);
    /// The double with the bits of two words, the first lowest.
    "packDouble2x32": packing(DOUBLE, &[UVEC2], PackDouble2x32, DOUBLES);
    /// Undoes `packUnorm2x16`.
    "unpackUnorm2x16": packing(VEC2, &[UINT], UnpackUnorm2x16, PAIRS);
    /// Undoes `packSnorm2x16`.
    "unpackSnorm2x16": packing(VEC2, &[UINT], UnpackSnorm2x16, PAIRS);
    /// Undoes `packUnorm4x8`.
    "unpackUnorm4x8": packing(VEC4, &[UINT], UnpackUnorm4x8, QUADS);
    /// Undoes `packSnorm4x8`.
    "unpackSnorm4x8": packing(VEC4, &[UINT], UnpackSnorm4x8, QUADS);
    /// Undoes `packHalf2x16`.
    "unpackHalf2x16": packing(VEC2, &[UINT], UnpackHalf2x16, PAIRS);
    /// Undoes `packDouble2x32`.
    "unpackDouble2x32": packing(UVEC2, &[DOUBLE], UnpackDouble2x32, DOUBLES);

    /// Returns the sum, and writes 1 if it wrapped.
    "uaddCarry": bits(UINTS, &[UINTS, UINTS, UINTS.out()], AddCarry);
    /// Returns the difference, and writes 1 if it wrapped.
    "usubBorrow": bits(UINTS, &[UINTS, UINTS, UINTS.out()], SubBorrow);
    /// Writes the high and then the low half of an unsigned 64-bit product.
    "umulExtended": bits(VOID, &[UINTS, UINTS, UINTS.out(), UINTS.out()], MulExtended);
    /// Writes the high and then the low half of a signed 64-bit product.
    "imulExtended": bits(VOID, &[INTS, INTS, INTS.out(), INTS.out()], MulExtended);
    /// `count` bits from `offset` up, sign-extended if the value is signed, for `(value, offset, count)`.
    "bitfieldExtract": bits(T, &[T, INT, INT], BitfieldExtract),
        of_shorts(&[T, SIGNED_SCALAR, SIGNED_SCALAR], |checker, call| field(checker, call, BitfieldExtract));
    /// `base` with the low bits of `insert` put in, for `(base, insert, offset, count)`.
    "bitfieldInsert": bits(T, &[T, T, INT, INT], BitfieldInsert),
        of_shorts(&[T, T, SIGNED_SCALAR, SIGNED_SCALAR], |checker, call| field(checker, call, BitfieldInsert));
    /// The bits in the opposite order.
    "bitfieldReverse": bits(T, &[T], BitReverse), of_shorts(&[T], reverse);
    /// How many bits are set.
    "bitCount": bits(INTS, &[T], BitCount), search(count);
    /// The number of the lowest set bit, or -1.
    "findLSB": bits(INTS, &[T], FindLsb), search(find_lowest);
    /// The number of the highest bit that differs from the sign, or -1.
    "findMSB": bits(INTS, &[T], FindMsb), search(find_highest);
}
