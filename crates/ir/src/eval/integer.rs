//! The operations on integers and bools.
//!
//! Arithmetic wraps. Dividing by zero gives the extreme value with the dividend's sign, and leaves the dividend as
//! the remainder. A shift counts modulo the width, and a bit field ends where the integer does.

use super::float::compare;
use super::lane::{self, Lane};
use super::{Operand, fill};
use crate::{Math, Scalar};

pub(super) fn evaluate(op: Math, args: &[Operand<'_>], out: &mut [Lane]) {
    let (Operand { ty, lanes }, scalar) = (args[0], args[0].ty.scalar);
    let value = |arg: usize, i: usize| lane::integer(args[arg].lanes[i], scalar);
    let (wrapped, bits) = (|value: i128| lane::wrap(value as u64, scalar), |i| lane::to_memory(lanes[i], scalar));
    let width = 8 * scalar.bytes();
    match op {
        Math::Any => out[0] = lanes.contains(&1).into(),
        Math::All => out[0] = (!lanes.contains(&0)).into(),
        Math::Eq | Math::Ne | Math::Lt | Math::Le | Math::Gt | Math::Ge => {
            fill(out, |i| compare(op, value(0, i), value(1, i)).into());
        }
        Math::Neg => fill(out, |i| wrapped(-value(0, i))),
        Math::Not => fill(out, |i| wrapped(!value(0, i))),
        Math::Abs => fill(out, |i| wrapped(value(0, i).abs())),
        Math::Sign => fill(out, |i| wrapped(value(0, i).signum())),
        Math::Clamp => fill(out, |i| wrapped(value(0, i).max(value(1, i)).min(value(2, i)))),
        Math::BitReverse => fill(out, |i| lane::wrap(bits(i).reverse_bits() >> (64 - width), scalar)),
        Math::BitCount => fill(out, |i| bits(i).count_ones().into()),
        Math::FindLsb => fill(out, |i| if lanes[i] == 0 { Lane::MAX } else { lanes[i].trailing_zeros().into() }),
        Math::FindMsb => fill(out, |i| value(0, i).max(!value(0, i)).checked_ilog2().map_or(Lane::MAX, Lane::from)),
        Math::AddCarry | Math::SubBorrow | Math::MulExtended => (0..lanes.len()).for_each(|i| {
            let (x, y) = (i128::from(bits(i)), i128::from(lane::to_memory(args[1].lanes[i], scalar)));
            let (low, high) = match op {
                Math::AddCarry => (x + y, (x + y) >> width),
                Math::SubBorrow => (x - y, (x < y).into()),
                _ => (x.wrapping_mul(y), value(0, i).wrapping_mul(value(1, i)) >> width),
            };
            (out[i], out[usize::from(ty.rows) + i]) = (wrapped(low), wrapped(high));
        }),
        Math::BitfieldExtract => {
            let (offset, mask) = field(&args[1..], width);
            let sign = if scalar.is_signed() { (mask + 1) >> 1 } else { 0 };
            fill(out, |i| wrapped((value(0, i) >> offset & mask ^ sign) - sign));
        }
        Math::BitfieldInsert => {
            let (offset, mask) = field(&args[2..], width);
            fill(out, |i| wrapped(value(0, i) & !(mask << offset) | (value(1, i) & mask) << offset));
        }
        _ => fill(out, |i| wrapped(binary(op, value(0, i), value(1, i), scalar))),
    }
}

/// The offset of the field that `(offset, count)` name, and as many ones as it has bits.
fn field(range: &[Operand<'_>], width: u32) -> (u64, i128) {
    let offset = range[0].lanes[0].min(width.into());
    (offset, (1 << range[1].lanes[0].min(u64::from(width) - offset)) - 1)
}

#[inline]
fn binary(op: Math, x: i128, y: i128, scalar: Scalar) -> i128 {
    let shift = y as u32 & (8 * scalar.bytes() - 1);
    match op {
        Math::Add => x + y,
        Math::Sub => x - y,
        Math::Mul => x.wrapping_mul(y),
        Math::Div if y == 0 && x < 0 => lane::range(scalar).0,
        Math::Div if y == 0 => lane::range(scalar).1,
        Math::Div => x / y,
        Math::Mod if y == 0 => x,
        Math::Mod => (x % y + y) % y,
        Math::And => x & y,
        Math::Or => x | y,
        Math::Xor => x ^ y,
        Math::Shl => x << shift,
        Math::Shr => x >> shift,
        Math::Min => x.min(y),
        Math::Max => x.max(y),
        _ => unreachable!("{} does not take two integers", op.name()),
    }
}
