//! The operations that work on each lane of floats by itself.

use std::f64::consts::PI;

use super::lane::{self, Lane};
use super::{Operand, fill};
use crate::{Math, Scalar};

pub(super) fn evaluate(op: Math, args: &[Operand<'_>], width: Scalar, out: &mut [Lane]) {
    let (count, rounded) = (args[0].lanes.len(), |value| lane::from_float(value, width));
    let x = |i| args[0].float(i);
    match (op, args) {
        (Math::IsNan, _) => fill(out, |i| x(i).is_nan().into()),
        (Math::IsInf, _) => fill(out, |i| x(i).is_infinite().into()),
        (Math::Modf, _) => (0..count).for_each(|i| {
            let (fraction, whole) = libm::modf(x(i));
            (out[i], out[count + i]) = (rounded(fraction), rounded(whole));
        }),
        (Math::Frexp, _) => (0..count).for_each(|i| {
            let (significand, exponent) = libm::frexp(x(i));
            (out[i], out[count + i]) = (rounded(significand), i64::from(exponent) as Lane);
        }),
        (Math::Ldexp, [_, exponents]) => fill(out, |i| {
            let exponent = lane::integer(exponents.lanes[i], exponents.ty.scalar).clamp(-4096, 4096);
            rounded(libm::ldexp(x(i), exponent as i32))
        }),
        (Math::Eq | Math::Ne | Math::Lt | Math::Le | Math::Gt | Math::Ge, [_, y]) => {
            fill(out, |i| compare(op, x(i), y.float(i)).into());
        }
        (_, [_, y, z]) => fill(out, |i| rounded(ternary(op, x(i), y.float(i), z.float(i), width))),
        (_, [_, y]) => fill(out, |i| rounded(binary(op, x(i), y.float(i), width))),
        _ => fill(out, |i| rounded(unary(op, x(i)))),
    }
}

#[inline]
pub(super) fn compare<T: PartialOrd>(op: Math, x: T, y: T) -> bool {
    match op {
        Math::Eq => x == y,
        Math::Ne => x != y,
        Math::Lt => x < y,
        Math::Le => x <= y,
        Math::Gt => x > y,
        _ => x >= y,
    }
}

fn unary(op: Math, x: f64) -> f64 {
    match op {
        Math::Neg => -x,
        Math::Radians => x * (PI / 180.0),
        Math::Degrees => x * (180.0 / PI),
        Math::Sin => libm::sin(x),
        Math::Cos => libm::cos(x),
        Math::Tan => libm::tan(x),
        Math::Asin => libm::asin(x),
        Math::Acos => libm::acos(x),
        Math::Atan => libm::atan(x),
        Math::Sinh => libm::sinh(x),
        Math::Cosh => libm::cosh(x),
        Math::Tanh => libm::tanh(x),
        Math::Asinh => libm::asinh(x),
        Math::Acosh => libm::acosh(x),
        Math::Atanh => libm::atanh(x),
        Math::Exp => libm::exp(x),
        Math::Log => libm::log(x),
        Math::Exp2 => libm::exp2(x),
        Math::Log2 => libm::log2(x),
        Math::Sqrt => x.sqrt(),
        Math::InverseSqrt => 1.0 / x.sqrt(),
        Math::Abs => x.abs(),
        Math::Sign => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        Math::Floor => x.floor(),
        Math::Ceil => x.ceil(),
        Math::Trunc => x.trunc(),
        Math::Round | Math::RoundEven => x.round_ties_even(),
        Math::Fract => x - x.floor(),
        _ => unreachable!("{} does not take one float", op.name()),
    }
}

#[inline]
fn binary(op: Math, x: f64, y: f64, width: Scalar) -> f64 {
    match op {
        Math::Add => x + y,
        Math::Sub => x - y,
        Math::Mul => x * y,
        Math::Div => x / y,
        // Rounded at each step as on a device, so that `mod(1.0, 0.1)` is 0 and not almost 0.1.
        Math::Mod => x - lane::round(y * lane::round(x / y, width).floor(), width),
        Math::Atan2 => libm::atan2(x, y),
        Math::Pow => libm::pow(x, y),
        Math::NanMin | Math::NanMax if x.is_nan() => y,
        Math::Min | Math::NanMin => min(x, y),
        Math::Max | Math::NanMax => max(x, y),
        Math::Step => f64::from(u8::from(!compare(Math::Lt, y, x))),
        _ => unreachable!("{} does not take two floats", op.name()),
    }
}

fn ternary(op: Math, x: f64, y: f64, z: f64, width: Scalar) -> f64 {
    match op {
        Math::NanClamp => binary(Math::NanMin, binary(Math::NanMax, x, y, width), z, width),
        Math::Clamp => min(max(x, y), z),
        Math::Mix => x * (1.0 - z) + y * z,
        Math::SmoothStep => {
            let t = min(max((z - x) / (y - x), 0.0), 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        Math::Fma if width == Scalar::F32 => libm::fmaf(x as f32, y as f32, z as f32).into(),
        Math::Fma => libm::fma(x, y, z),
        _ => unreachable!("{} does not take three floats", op.name()),
    }
}

/// GLSL's definition, which unlike `f64::min` also fixes the sign of a zero.
fn min(x: f64, y: f64) -> f64 {
    if y < x { y } else { x }
}

fn max(x: f64, y: f64) -> f64 {
    if x < y { y } else { x }
}
