//! Dot products of integers, and saturating conversions to 8-bit floats.

use spirv::Op::*;
use spirv::{Capability, Op, PackedVectorFormat};

use super::Operand::{Value, Word};
use super::{Fit, Operand, Row};

const VECTOR: Operand = Value(Fit::Lanes);
const INTEGER: Operand = Value(Fit::INTEGER);
const BYTES: Operand = Word(PackedVectorFormat::PackedVectorFormat4x8Bit as u32);

const fn dot(op: Op, operands: &'static [Operand]) -> Row {
    Row::new(op, operands, &[Fit::INTEGER]).pure().needs(Capability::DotProduct)
}

const fn packed(op: Op, operands: &'static [Operand]) -> Row {
    dot(op, operands).needs(Capability::DotProductInput4x8BitPacked)
}

/// The argument may be a cooperative matrix.
const fn saturate(op: Op) -> Row {
    Row::new(op, &[Value(Fit::Any)], &[Fit::Any]).removable().convergent()
}

family! {
    Quantized, "quantized", "an operation on quantized numbers";

    SignedDot: dot(SDot, &[VECTOR, VECTOR]);
    UnsignedDot: dot(UDot, &[VECTOR, VECTOR]);
    /// The signed vector comes first.
    MixedDot: dot(SUDot, &[VECTOR, VECTOR]);
    /// `(a, b, sum so far)`, which saturates.
    SignedDotAdd: dot(SDotAccSat, &[VECTOR, VECTOR, INTEGER]);
    UnsignedDotAdd: dot(UDotAccSat, &[VECTOR, VECTOR, INTEGER]);
    MixedDotAdd: dot(SUDotAccSat, &[VECTOR, VECTOR, INTEGER]);
    /// Of the four bytes of two words.
    PackedSignedDot: packed(SDot, &[INTEGER, INTEGER, BYTES]);
    PackedUnsignedDot: packed(UDot, &[INTEGER, INTEGER, BYTES]);
    PackedMixedDot: packed(SUDot, &[INTEGER, INTEGER, BYTES]);
    PackedSignedDotAdd: packed(SDotAccSat, &[INTEGER, INTEGER, INTEGER, BYTES]);
    PackedUnsignedDotAdd: packed(UDotAccSat, &[INTEGER, INTEGER, INTEGER, BYTES]);
    PackedMixedDotAdd: packed(SUDotAccSat, &[INTEGER, INTEGER, INTEGER, BYTES]);

    SaturateFloat: saturate(FConvert);
    SaturateSigned: saturate(ConvertSToF);
    SaturateUnsigned: saturate(ConvertUToF);
}
