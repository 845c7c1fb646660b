//! Operators and built-in functions, each with the guards that make it defined and exact for any operands.
//!
//! Nothing here shows the sign of a zero. A function that a device may approximate gets arguments whose results are far
//! from halves, and is rounded. `operations.rs` explains the notation.

use self::Growth::{Fixed, Product, Sum, Whole};
use self::Results::{Aggregates, Any, Floats, Integers, Matrices, Numbers, Numerics, Of, Scalars, Vectors, Where};
use crate::types::Scalar::{Bool, Double, Float, Int, Uint};
use crate::types::{Bound, Numeric, Scalar, Type};

pub(super) struct Family {
    pub(super) results: Results,
    pub(super) weight: usize,
    pub(super) growth: Growth,
    /// Whether GLSL evaluates the operands from left to right.
    pub(super) is_ordered: bool,
    pub(super) templates: &'static [&'static str],
}

/// Only `Any`, `Numerics` and `Matrices` have matrices among them.
#[derive(Clone, Copy)]
pub(super) enum Results {
    Any,
    /// Arrays and structs.
    Aggregates,
    /// All but those.
    Numerics,
    Matrices,
    Numbers,
    Integers,
    Floats,
    Of(Scalar),
    Scalars(Scalar),
    Vectors(Scalar),
    Where(fn(Numeric) -> bool),
}

impl Results {
    pub(super) fn includes(self, ty: &Type) -> bool {
        match (self, ty.numeric()) {
            (Any, _) | (Aggregates, None) | (Numerics, Some(_)) => true,
            (Aggregates, _) | (_, None) => false,
            (Matrices, Some(it)) => it.is_matrix(),
            (_, Some(it)) if it.is_matrix() => false,
            (Numbers, Some(it)) => it.scalar != Bool,
            (Integers, Some(it)) => it.scalar.is_integer(),
            (Floats, Some(it)) => it.scalar.is_float(),
            (Of(scalar), Some(it)) => it.scalar == scalar,
            (Scalars(scalar), Some(it)) => it == scalar.lanes(1),
            (Vectors(scalar), Some(it)) => it.scalar == scalar && it.is_vector(),
            (Where(test), Some(it)) => test(it),
        }
    }
}

/// How the bound of a result follows from those of the float operands.
#[derive(Clone, Copy)]
pub(super) enum Growth {
    /// That of the widest, and so many more bits.
    Sum(Bound),
    /// That of their product, and so many more bits.
    Product(Bound),
    /// That of the widest, with no fraction.
    Whole,
    /// This, for operands within [`Bound::STORED`].
    Fixed(Bound),
}

const fn bits(whole: u8, fraction: u8) -> Bound {
    Bound::new(whole, fraction)
}

const SAME: Growth = Sum(bits(0, 0));

const fn family(results: Results, weight: usize, growth: Growth, templates: &'static [&'static str]) -> Family {
    Family { results, weight, growth, is_ordered: false, templates }
}

const fn ordered(results: Results, weight: usize, templates: &'static [&'static str]) -> Family {
    Family { is_ordered: true, ..family(results, weight, SAME, templates) }
}

fn is_word(it: Numeric) -> bool {
    matches!(it.scalar, Int | Uint)
}

/// They also stand as statements.
#[rustfmt::skip]
pub(super) const UPDATES: Family = family(Integers, 3, SAME, &[
    "(@T++)", "(@T--)", "(++@T)", "(--@T)", "(@T += $T)", "(@T -= $T)", "(@T *= $T)", "(@T += $s)", "(@T ^= $T)",
    "(@T |= $T)", "(@T &= $T)", "(@T <<= $I & 7)", "(@T >>= $u & 7u)", "(@T /= ($T & #s(7)) + #s(1))",
]);

#[rustfmt::skip]
pub(super) const FAMILIES: &[Family] = &[
    ordered(Any, 1, &["($A, $T)"]),
    ordered(Numerics, 3, &["($b ? $T : $T)"]),
    ordered(Aggregates, 3, &["($b ? $T : ARM($T))"]),
    family(Where(|_| true), 2, SAME, &["mix($T, $T, $B)", "#T($s)", "#T($W)"]),
    family(Numbers, 10, Sum(bits(1, 0)), &["($T + $T)", "($T - $T)", "($T + $T)", "($T - $T)", "($T + $s)", "($s - $T)"]),
    family(Numbers, 6, Product(bits(0, 0)), &["($T * $T)", "($T * $T)", "($T * $s)", "($s * $T)"]),
    family(Numbers, 4, SAME, &["(-$T)", "(-$T)", "(+$T)", "min($T, $T)", "max($T, $T)", "min($T, $s)", "#T($B)"]),
    family(Numbers, 1, Sum(bits(2, 0)), &["clamp($T, #s(0), #s(3))", "clamp($T, min($T, #s(1)), max($T, #s(2)))"]),
    family(Where(|it| it.scalar.is_float() || it.scalar.is_signed_integer()), 1, SAME, &["abs($T)", "sign($T)"]),

    UPDATES,
    family(Integers, 8, SAME, &[
        "($T & $T)", "($T | $T)", "($T ^ $T)", "($T & $s)", "(~$T)", "($T << ($I & 7))", "($T >> ($j & #j(7)))",
    ]),
    family(Integers, 2, SAME, &[
        "($T / (($T & #s(7)) + #s(1)))", "($T / #s(4))", "(($T & #s(127)) % (($T & #s(7)) + #s(1)))",
    ]),
    family(Integers, 4, SAME, &["#T($J)", "#T(#I($F))", "#T(#I($N))"]),
    family(Where(|it| it.scalar.is_signed_integer()), 1, SAME, &["($T / (#s(-2) - ($T & #s(3))))", "($T / #s(-3))"]),
    family(Where(is_word), 2, SAME, &[
        "($T << ($U & 31u))", "($T >> ($I & 31))", "bitfieldReverse($T)", "bitfieldExtract($T, $i & 15, $i & 15)",
        "bitfieldInsert($T, $T, $i & 15, $i & 15)", "#T(abs($F))",
    ]),
    family(Where(|it| is_word(it) && it.is_scalar()), 1, SAME, &[
        "atomicAdd(`T, $T)", "atomicXor(`T, $T)", "atomicMin(`T, $T)", "atomicMax(`T, $T)", "atomicExchange(`T, $T)",
        "atomicCompSwap(`T, $T, $T)",
    ]),
    family(Of(Int), 1, SAME, &[
        "bitCount($I)", "findLSB($U)", "findMSB($I)", "findMSB($U)", "floatBitsToInt(abs($F) + 1.0)",
        "(imulExtended($I, $I, @I, @I), $I)",
    ]),
    family(Of(Uint), 2, SAME, &[
        "($T + $I)", "($I * $T)", "($T / ($T | 1u))", "($T % max($T, 1u))", "uaddCarry($T, $T, @T)",
        "usubBorrow($T, $T, @T)", "(umulExtended($T, $T, @T, @T), $T)",
    ]),
    ordered(Of(Uint), 1, &["($b ? $I : $T)"]),
    family(Scalars(Uint), 1, Fixed(bits(0, 0)), &[
        "packHalf2x16(abs($2) + 1.0)", "packSnorm4x8(sign($4))", "packUnorm2x16(floor($2))",
    ]),

    family(Floats, 2, Whole, &["floor($T)", "ceil($T)", "trunc($T)", "roundEven($T)", "step($T, $T)", "step($s, $T)"]),
    family(Floats, 1, Sum(bits(2, 0)), &["fract($T)", "mod($T, 4.0)", "($T + ($I & 3))", "(($u & 3u) - $T)"]),
    family(Floats, 2, Sum(bits(2, 2)), &["($T / 4.0)", "($T / -0.5)", "($T / 1.0)", "ldexp($T, ($I & 3) - 2)"]),
    family(Floats, 2, Product(bits(2, 0)), &["fma($T, $T, $T)", "mix($T, $T, $T)", "mix($T, $T, $s)"]),
    family(Floats, 3, Fixed(bits(4, 0)), &["#T($J & #j(15))", "#T($I >> 27)", "#T(($I & 15) - 8)"]),
    family(Floats, 1, Fixed(bits(16, 0)), &["floor(reflect($T, $T))", "floor(faceforward($T, $T, $T))"]),
    family(Floats, 1, Fixed(bits(0, 2)), &["modf($T, @T)"]),
    family(Of(Double), 2, Product(bits(0, 0)), &["#T($F)", "($T * $F)"]),
    family(Of(Float), 1, SAME, &["#T($D)", "intBitsToFloat(floatBitsToInt($T))", "no_grad($T)"]),
    family(Of(Float), 1, Fixed(bits(0, 7)), &["frexp(abs($T) + 1.0, @I)", "smoothstep(0.0, 1.0, $T)"]),
    family(Of(Float), 2, Fixed(bits(7, 0)), &[
        "round(8.0 * sin(#T($I & 3)))", "round(8.0 * cos(#T($I & 3)))", "round(exp2(#T($I & 7)))",
        "round(sqrt(abs(floor($T))))", "round(pow(#T($I & 7) + 1.0, #T($I & 1) + 1.0))", "round(floor($T) / 3.0)",
        "round(log2(#T($I & 7) + 1.0))", "round(pow(#T(2), #T($I & 3)))", "round(7.0 * inversesqrt(#T($I & 1) + 1.0))",
    ]),
    family(Vectors(Float), 1, SAME, &["#T($H)"]),
    family(Scalars(Float), 2, Product(bits(2, 0)), &["dot($V, $V)", "dot($T, $T)"]),
    family(Scalars(Float), 1, Fixed(bits(15, 6)), &["determinant($Q)", "round(length(floor($V)))"]),
    family(Scalars(Float), 1, Fixed(bits(4, 0)), &["floor(dt_sample(0.0, 16.0, $P, $u))"]),
    family(Where(|it| it == Float.lanes(2)), 1, Fixed(Bound::STORED), &["unpackHalf2x16(packHalf2x16($2))"]),
    family(Where(|it| it == Float.lanes(3)), 1, Product(bits(1, 0)), &["cross($T, $T)"]),
    family(Vectors(Float), 2, Product(bits(2, 0)), &["($M * $V)", "($V * $X)"]),

    family(Matrices, 3, Sum(bits(1, 0)), &["($T + $T)", "($T - $T)", "($T + $s)", "($s - $T)"]),
    family(Matrices, 3, SAME, &["(-$T)", "transpose($Z)", "#T($s)", "#T($Q)", "#T($M)"]),
    family(Matrices, 4, Product(bits(2, 0)), &["($M * $Y)", "($T * $s)", "matrixCompMult($T, $T)"]),
    family(Matrices, 1, Product(bits(0, 0)), &["outerProduct($S, $R)"]),
    family(Matrices, 1, Sum(bits(0, 1)), &["($T / 2.0)"]),

    family(Scalars(Bool), 12, SAME, &["($n < $n)", "($n <= $n)", "($n > $n)", "($n >= $n)", "(($i & 1) == 0)"]),
    family(Scalars(Bool), 4, SAME, &["($A == $A)", "($A != $A)", "($n == $n)", "any($V)", "all($V)"]),
    family(Scalars(Bool), 3, SAME, &["(!$b)", "(!$b)", "($b ^^ $b)", "($b == $b)"]),
    ordered(Scalars(Bool), 6, &["($b && $b)", "($b || $b)"]),
    family(Of(Bool), 1, SAME, &["#T($N)", "#T($N)", "isnan($F)", "isinf($F)"]),
    family(Vectors(Bool), 12, SAME, &[
        "lessThan($N, $N)", "lessThanEqual($N, $N)", "greaterThan($N, $N)", "greaterThanEqual($N, $N)",
        "equal($N, $N)", "notEqual($N, $N)", "equal($T, $T)", "notEqual($T, $T)", "not($T)",
    ]),
];
