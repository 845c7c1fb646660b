//! The operations on numbers that naga lacks, or has with another meaning or for fewer types.

use seedance_ir::Math::{self, *};
use seedance_ir::{Builder, Numeric, Op, Scalar, Type, Value, Values};

use super::{inverse, one};

/// The results of `op` by other means, if it needs any.
pub(super) fn expand(
    builder: &mut Builder<'_>,
    op: Math,
    args: &[Value],
    inverses: &mut inverse::Functions,
) -> Option<Values> {
    let (first, b) = (builder.numeric_of(args[0]), builder);
    let (ty, scalar) = (Type::from(first), first.scalar);
    Some(one(match (op, args) {
        (Mod, &[x, y]) if !scalar.is_unsigned() => modulo(b, x, y),
        (Neg, &[x]) if scalar.is_unsigned() => {
            let zero = b.zero(ty);
            b.math(Sub, &[zero, x])
        }
        (Sign, &[x]) if scalar.is_unsigned() => with(b, Min, x, 1.0),
        (Xor, _) if scalar == Scalar::Bool => b.math(Ne, args),
        (IsNan, &[x]) => is_nan(b, x),
        (IsInf, &[x]) => is_infinite(b, x),
        (NanMin, &[x, y]) => preferring_numbers(b, Min, x, y),
        (NanMax, &[x, y]) => preferring_numbers(b, Max, x, y),
        (NanClamp, &[x, low, high]) => {
            let raised = preferring_numbers(b, Max, x, low);
            preferring_numbers(b, Min, raised, high)
        }
        (Normalize | FaceForward | Reflect | Refract, _) if first.is_scalar() => in_a_plane(b, op, args),
        (OuterProduct, &[column, row]) => {
            let matrix = Numeric { columns: b.numeric_of(row).rows, ..first };
            b.map_parts(matrix.into(), &[row], |b, factor| b.math(Scale, &[column, factor[0]]))
        }
        (Inverse, &[matrix]) => inverses.call(b, matrix),
        _ => return expand_pair(b, op, args).map(|pair| Values::from_slice(&pair)),
    }))
}

fn expand_pair(b: &mut Builder<'_>, op: Math, args: &[Value]) -> Option<[Value; 2]> {
    let scalar = b.numeric_of(args[0]).scalar;
    Some(match (op, args) {
        (Modf, &[x]) => {
            let whole = b.math(Trunc, &[x]);
            [b.math(Sub, &[x, whole]), whole]
        }
        (AddCarry, &[x, _]) => {
            let sum = b.math(Add, args);
            let carries = b.math(Lt, &[sum, x]);
            [sum, b.convert(carries, scalar)]
        }
        (SubBorrow, _) => {
            let borrows = b.math(Lt, args);
            [b.math(Sub, args), b.convert(borrows, scalar)]
        }
        (MulExtended, &[x, y]) if scalar.bytes() == 4 => [b.math(Mul, args), high_product(b, x, y)],
        _ => return None,
    })
}

/// `op` of `value` and a constant.
fn with(b: &mut Builder<'_>, op: Math, value: Value, number: f64) -> Value {
    let constant = b.filled(b.type_of(value), number);
    b.math(op, &[value, constant])
}

/// Ours has the sign of the divisor, and naga's that of the dividend.
fn modulo(b: &mut Builder<'_>, x: Value, y: Value) -> Value {
    let is_float = b.numeric_of(x).scalar.is_float();
    let quotient = b.math(Div, &[x, y]);
    let whole = if is_float { b.math(Floor, &[quotient]) } else { quotient };
    let product = b.math(Mul, &[y, whole]);
    let remainder = b.math(Sub, &[x, product]);
    if is_float {
        return remainder;
    }
    let signs = b.math(Xor, &[remainder, y]);
    let faults = [with(b, Lt, signs, 0.0), with(b, Ne, remainder, 0.0)];
    let (has_wrong_sign, corrected) = (b.math(And, &faults), b.math(Add, &[remainder, y]));
    b.select(has_wrong_sign, corrected, remainder)
}

/// WGSL has no tests for these, and fast math would remove a comparison of floats, so they look at the bits.
fn compare_with_infinity(b: &mut Builder<'_>, comparison: Math, x: Value) -> Value {
    let single = b.convert(x, Scalar::F32);
    let bits = b.value(Op::Bitcast, &[single], b.numeric_of(x).with_scalar(Scalar::U32).into());
    let magnitude = with(b, And, bits, i32::MAX.into());
    with(b, comparison, magnitude, f32::INFINITY.to_bits().into())
}

fn is_nan(b: &mut Builder<'_>, x: Value) -> Value {
    compare_with_infinity(b, Gt, x)
}

fn is_infinite(b: &mut Builder<'_>, x: Value) -> Value {
    if b.numeric_of(x).scalar != Scalar::F64 {
        return compare_with_infinity(b, Eq, x);
    }
    let magnitude = b.math(Abs, &[x]);
    with(b, Gt, magnitude, f64::MAX)
}

fn preferring_numbers(b: &mut Builder<'_>, op: Math, x: Value, y: Value) -> Value {
    [(x, y), (y, x)].into_iter().fold(b.math(op, &[x, y]), |result, (tested, other)| {
        let is_missing = is_nan(b, tested);
        b.select(is_missing, other, result)
    })
}

/// A geometric function of scalars, as that of vectors along the x axis.
fn in_a_plane(b: &mut Builder<'_>, op: Math, args: &[Value]) -> Value {
    let scalar = b.numeric_of(args[0]).scalar;
    let (zero, mut args) = (b.zero(Type::scalar(scalar)), Values::from_slice(args));
    let directions = if op == Refract { 2 } else { args.len() };
    args[..directions].iter_mut().for_each(|arg| *arg = b.construct(Type::vector(scalar, 2), &[*arg, zero]));
    let result = b.math(op, &args);
    b.extract(result, 0)
}

/// The upper 32 bits of a product, by long multiplication of 16-bit halves.
fn high_product(b: &mut Builder<'_>, x: Value, y: Value) -> Value {
    let scalar = b.numeric_of(x).scalar;
    let halves = |b: &mut Builder<'_>, value| {
        let bits = b.convert(value, Scalar::U32);
        [with(b, And, bits, 65535.0), with(b, Shr, bits, 16.0)]
    };
    let multiply_add = |b: &mut Builder<'_>, factors: [Value; 2], term| {
        let product = b.math(Mul, &factors);
        b.math(Add, &[product, term])
    };
    let ([x_low, x_high], [y_low, y_high]) = (halves(b, x), halves(b, y));
    let lowest = b.math(Mul, &[x_low, y_low]);
    let carry = with(b, Shr, lowest, 16.0);
    let first = multiply_add(b, [x_high, y_low], carry);
    let [first_low, first_high] = halves(b, first);
    let second = multiply_add(b, [x_low, y_high], first_low);
    let (highest, second_high) = (multiply_add(b, [x_high, y_high], first_high), with(b, Shr, second, 16.0));
    let unsigned = b.math(Add, &[highest, second_high]);
    if scalar.is_unsigned() {
        return unsigned;
    }
    // Read as unsigned, a negative factor is too large by 2³², which adds the other factor to the upper half.
    [(x, y), (y, x)].into_iter().fold(b.convert(unsigned, scalar), |high, (factor, other)| {
        let sign = with(b, Shr, factor, 31.0);
        let excess = b.math(And, &[sign, other]);
        b.math(Sub, &[high, excess])
    })
}
