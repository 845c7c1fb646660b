//! The operations that reinterpret or pack bits. The first lane is always the least significant.

use super::lane::{self, Lane};
use super::{Operand, Precision, fill};
use crate::Scalar;

pub(super) fn bitcast(value: Operand<'_>, to: Scalar, out: &mut [Lane]) {
    let from = value.ty.scalar;
    if from.bytes() == to.bytes() {
        return fill(out, |i| lane::from_memory(lane::to_memory(value.lanes[i], from), to));
    }
    // Four 64-bit lanes, and room to read a whole word at the last byte.
    let mut bytes = [0; 40];
    for (i, &lane) in value.lanes.iter().enumerate() {
        bytes[i * from.bytes() as usize..][..8].copy_from_slice(&lane::to_memory(lane, from).to_le_bytes());
    }
    fill(out, |i| {
        let word = std::array::from_fn(|byte| bytes[i * to.bytes() as usize + byte]);
        lane::from_memory(u64::from_le_bytes(word), to)
    });
}

/// For `count` normalized numbers in a word: the bits of each, the least value, and the integer that stands for 1.
fn normalized_format(count: usize, signed: bool) -> (usize, f64, f64) {
    let bits = 32 / count;
    (bits, if signed { -1.0 } else { 0.0 }, f64::from((1 << (bits - usize::from(signed))) - 1))
}

pub(super) fn pack_normalized(vector: Operand<'_>, signed: bool) -> Lane {
    let (bits, least, one) = normalized_format(vector.lanes.len(), signed);
    let fixed = |i| lane::round(vector.float(i).clamp(least, 1.0) * one, Scalar::F32).round_ties_even() as i64 as u64;
    (0..vector.lanes.len()).fold(0, |word, i| word | (fixed(i) & ((1 << bits) - 1)) << (i * bits))
}

pub(super) fn unpack_normalized(word: Lane, signed: bool, precision: Precision, out: &mut [Lane]) {
    let (bits, least, one) = normalized_format(out.len(), signed);
    fill(out, |i| {
        let at_top = word << (64 - (i + 1) * bits);
        let fixed = if signed { (at_top as i64 >> (64 - bits)) as f64 } else { (at_top >> (64 - bits)) as f64 };
        lane::from_float((fixed / one).max(least), precision.width(Scalar::F32))
    });
}
