//! Casts and packing for the numbers that are not 32 bits wide.

use seedance_grammar::Since;
use seedance_grammar::widths::{FLOAT16, INT16, INT64};
use seedance_ir::Op;
use seedance_ir::Scalar::{self, *};

use super::vocabulary::*;
use crate::types::WIDTH_CONVERSIONS;

const HALF_BITS: Since = FLOAT16.union(INT16);

pub(super) const fn cast(to: Slot, from: &'static [Slot], since: Since) -> Overload {
    op(to, from, Op::Bitcast).since(since).highp()
}

const fn unpack(from: &'static [Slot], piece: Scalar, count: u8) -> Overload {
    cast(exactly(piece, count), from, WIDTH_CONVERSIONS)
}

const fn pack(from: &'static [Slot], whole: Scalar) -> Overload {
    unpack(from, whole, 1)
}

functions! {
    /// The bits of a `double`, as an `int64_t`.
    "doubleBitsToInt64": cast(like(I64), &[like(F64)], INT64);
    /// The `double` with the bits of an `int64_t`.
    "int64BitsToDouble": cast(like(F64), &[like(I64)], INT64);
    /// The bits of a `double`, as a `uint64_t`.
    "doubleBitsToUint64": cast(like(U64), &[like(F64)], INT64);
    /// The `double` with the bits of a `uint64_t`.
    "uint64BitsToDouble": cast(like(F64), &[like(U64)], INT64);
    /// The bits of a `float16_t`, as an `int16_t`.
    "float16BitsToInt16": cast(like(I16), &[like(F16)], HALF_BITS);
    /// The `float16_t` with the bits of an `int16_t`.
    "int16BitsToFloat16": cast(like(F16), &[like(I16)], HALF_BITS);
    /// The bits of a `float16_t`, as a `uint16_t`.
    "float16BitsToUint16": cast(like(U16), &[like(F16)], HALF_BITS);
    /// The `float16_t` with the bits of a `uint16_t`.
    "uint16BitsToFloat16": cast(like(F16), &[like(U16)], HALF_BITS);
    /// The bits of a `float16_t`, as an `int16_t`.
    "halfBitsToInt16": cast(like(I16), &[like(F16)], HALF_BITS);
    /// The `float16_t` with the bits of an `int16_t`.
    "int16BitsToHalf": cast(like(F16), &[like(I16)], HALF_BITS);
    /// The bits of a `float16_t`, as a `uint16_t`.
    "halfBitsToUint16": cast(like(U16), &[like(F16)], HALF_BITS);
    /// The `float16_t` with the bits of a `uint16_t`.
    "uint16BitsToHalf": cast(like(F16), &[like(U16)], HALF_BITS);
    /// Packs two 16-bit floats in one integer, the first lowest.
    "packFloat2x16": cast(exactly(U32, 1), &[exactly(F16, 2)], FLOAT16);
    /// Undoes `packFloat2x16`.
    "unpackFloat2x16": cast(exactly(F16, 2), &[exactly(U32, 1)], FLOAT16);
    /// Packs two 16-bit signed integers in one integer, the first lowest.
    "packInt2x16": cast(exactly(I32, 1), &[exactly(I16, 2)], INT16);
    /// Undoes `packInt2x16`.
    "unpackInt2x16": cast(exactly(I16, 2), &[exactly(I32, 1)], INT16);
    /// Packs two 16-bit unsigned integers in one integer, the first lowest.
    "packUint2x16": cast(exactly(U32, 1), &[exactly(U16, 2)], INT16);
    /// Undoes `packUint2x16`.
    "unpackUint2x16": cast(exactly(U16, 2), &[exactly(U32, 1)], INT16);
    /// Packs four 16-bit signed integers in one integer, the first lowest.
    "packInt4x16": cast(exactly(I64, 1), &[exactly(I16, 4)], INT16);
    /// Undoes `packInt4x16`.
    "unpackInt4x16": cast(exactly(I16, 4), &[exactly(I64, 1)], INT16);
    /// Packs four 16-bit unsigned integers in one integer, the first lowest.
    "packUint4x16": cast(exactly(U64, 1), &[exactly(U16, 4)], INT16);
    /// Undoes `packUint4x16`.
    "unpackUint4x16": cast(exactly(U16, 4), &[exactly(U64, 1)], INT16);
    /// Packs two 32-bit signed integers in one integer, the first lowest.
    "packInt2x32": cast(exactly(I64, 1), &[exactly(I32, 2)], INT64);
    /// Undoes `packInt2x32`.
    "unpackInt2x32": cast(exactly(I32, 2), &[exactly(I64, 1)], INT64);
    /// Packs two 32-bit unsigned integers in one integer, the first lowest.
    "packUint2x32": cast(exactly(U64, 1), &[exactly(U32, 2)], INT64);
    /// Undoes `packUint2x32`.
    "unpackUint2x32": cast(exactly(U32, 2), &[exactly(U64, 1)], INT64);
    /// Packs a vector of integers in 16 bits, the first lowest.
    "pack16": pack(&[exactly(I8, 2)], I16), pack(&[exactly(U8, 2)], U16);
    /// Packs a vector of integers in 32 bits, the first lowest.
    "pack32": pack(&[exactly(I8, 4)], I32), pack(&[exactly(U8, 4)], U32),
        pack(&[exactly(I16, 2)], I32), pack(&[exactly(U16, 2)], U32);
    /// Packs a vector of integers in 64 bits, the first lowest.
    "pack64": pack(&[exactly(I16, 4)], I64), pack(&[exactly(U16, 4)], U64),
        pack(&[exactly(I32, 2)], I64), pack(&[exactly(U32, 2)], U64);
    /// Splits an integer into pieces of 8 bits, the lowest first.
    "unpack8": unpack(&[exactly(I16, 1)], I8, 2), unpack(&[exactly(U16, 1)], U8, 2),
        unpack(&[exactly(I32, 1)], I8, 4), unpack(&[exactly(U32, 1)], U8, 4);
    /// Splits an integer into pieces of 16 bits, the lowest first.
    "unpack16": unpack(&[exactly(I32, 1)], I16, 2), unpack(&[exactly(U32, 1)], U16, 2),
        unpack(&[exactly(I64, 1)], I16, 4), unpack(&[exactly(U64, 1)], U16, 4);
    /// Splits an integer into pieces of 32 bits, the lowest first.
    "unpack32": unpack(&[exactly(I64, 1)], I32, 2), unpack(&[exactly(U64, 1)], U32, 2);
}
