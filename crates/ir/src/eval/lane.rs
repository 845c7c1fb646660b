//! One number: its rounding, its conversions, and its bits in memory.

use half::f16;

use super::{Precision, small_float};
use crate::Scalar;

/// A number as in [`ConstantKind::Scalar`](crate::ConstantKind::Scalar).
pub type Lane = u64;

/// The NaN that arithmetic gives. Processors disagree about the sign and the payload, so theirs is not kept.
pub const NAN: Lane = 0x7ff8 << 48;

const F64_FRACTION_BITS: u32 = 52;

/// The low bits of `bits` as an integer or a bool.
#[inline]
pub fn wrap(bits: u64, scalar: Scalar) -> Lane {
    let unused = 64 - 8 * scalar.bytes();
    match scalar {
        Scalar::Bool => bits & 1,
        _ if scalar.is_signed() => ((bits << unused) as i64 >> unused) as u64,
        _ => bits << unused >> unused,
    }
}

/// The nearest value of the float type `scalar`, with ties to even.
#[inline]
pub fn round(value: f64, scalar: Scalar) -> f64 {
    match scalar {
        Scalar::F32 => f64::from(value as f32),
        Scalar::F16 => to_f16(value).to_f64_const(),
        _ if scalar.is_small_float() => f64::from_bits(from_memory(to_memory(value.to_bits(), scalar), scalar)),
        _ => value,
    }
}

/// `half` looks only at the high word, so the low one is folded into it to break ties.
fn to_f16(value: f64) -> f16 {
    let bits = value.to_bits();
    f16::from_f64_const(f64::from_bits(bits | u64::from(bits as u32 != 0) << 32))
}

#[inline]
pub fn from_float(value: f64, scalar: Scalar) -> Lane {
    if value.is_nan() { NAN } else { round(value, scalar).to_bits() }
}

/// The value of an integer or a bool.
#[inline]
pub(super) fn integer(lane: Lane, scalar: Scalar) -> i128 {
    if scalar.is_signed() { (lane as i64).into() } else { lane.into() }
}

/// The least and the greatest value of an integer type.
pub(crate) fn range(scalar: Scalar) -> (i128, i128) {
    let count = 1i128 << (8 * scalar.bytes());
    if scalar.is_signed() { (-count / 2, count / 2 - 1) } else { (0, count - 1) }
}

/// A float too large for an integer type saturates, and NaN gives 0. A negative one wraps into an unsigned type,
/// because shaders rely on `uint(x)` being `uint(int(x))`.
#[inline]
pub fn convert(lane: Lane, from: Scalar, to: Scalar, precision: Precision) -> Lane {
    let (float, width) = (f64::from_bits(lane), precision.width(to));
    match (from.is_float(), to) {
        (true, Scalar::Bool) => (float != 0.0).into(),
        (true, _) if to.is_float() => from_float(float, width),
        (true, _) => {
            let (least, greatest) = range(to);
            wrap((float as i128).clamp(if to.is_signed() { least } else { -greatest }, greatest) as u64, to)
        }
        (false, Scalar::Bool) => (lane != 0).into(),
        // Going through `f64` would round a 64-bit integer twice.
        (false, Scalar::F32) if width == to && from.bytes() == 8 => f64::from(integer(lane, from) as f32).to_bits(),
        (false, _) if to.is_float() => {
            from_float(if from.is_signed() { lane as i64 as f64 } else { lane as f64 }, width)
        }
        (false, _) => wrap(lane, to),
    }
}

/// For a float narrower than `f64`: the position of its sign, and how many bits its fraction has.
fn narrow_format(scalar: Scalar) -> (u32, u32) {
    if scalar == Scalar::F16 { (15, 10) } else { (31, 23) }
}

/// The bits that stand for `lane` in memory. A NaN keeps its sign and payload.
#[inline]
pub fn to_memory(lane: Lane, scalar: Scalar) -> u64 {
    let float = f64::from_bits(lane);
    match scalar {
        Scalar::F16 | Scalar::F32 if float.is_nan() => {
            let (sign, fraction) = narrow_format(scalar);
            let payload = lane << 12 >> (64 - fraction);
            let exponent = (1 << sign) - (1 << fraction);
            lane >> 63 << sign | exponent | if payload == 0 { 1 << (fraction - 1) } else { payload }
        }
        Scalar::F16 => to_f16(float).to_bits().into(),
        Scalar::F32 => (float as f32).to_bits().into(),
        _ if scalar.is_small_float() => small_float::encode(lane, scalar),
        _ => lane & u64::MAX >> (64 - 8 * scalar.bytes()),
    }
}

/// The inverse of [`to_memory`]. Bits above the size of `scalar` are ignored.
#[inline]
pub fn from_memory(bits: u64, scalar: Scalar) -> Lane {
    let float = match scalar {
        Scalar::F16 => f16::from_bits(bits as u16).to_f64_const(),
        Scalar::F32 => f32::from_bits(bits as u32).into(),
        Scalar::F64 => return bits,
        _ if scalar.is_small_float() => return small_float::decode(wrap(bits, scalar), scalar),
        Scalar::Bool => return (bits as u32 != 0).into(),
        _ => return wrap(bits, scalar),
    };
    if !float.is_nan() {
        return float.to_bits();
    }
    let (sign, fraction) = narrow_format(scalar);
    bits >> sign << 63 | 0x7ff << F64_FRACTION_BITS | bits << (64 - fraction) >> (64 - F64_FRACTION_BITS)
}
