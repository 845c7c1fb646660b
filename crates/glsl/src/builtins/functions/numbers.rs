//! Trigonometry, exponentials, the common functions, geometry, matrices and comparisons.

use seedance_grammar::Extension::*;
use seedance_grammar::Since;
use seedance_grammar::widths::INT16;
use seedance_ir::Math::{self, *};
use seedance_ir::Scalar;

use super::vocabulary::*;
use crate::builtins::bits::short_frexp;
use crate::builtins::call::select;
use crate::features::{GPU_SHADER_5, V120, V130, V400};

const MIX_OF_BITS: Since = Since::new(450, 310).or(&[EXT_shader_integer_mix]);
const DETERMINANTS: Since = Since::new(140, 300);
const FUSED: Since = GPU_SHADER_5.or(&[ARB_gpu_shader_fp64]);

const fn map(op: Math) -> Overload {
    math(T, &[T], op)
}

const fn transcendental(op: Math) -> Overload {
    map(op).over(Scalars::NARROW_FLOATS)
}

const fn of_integers(params: &'static [Slot], op: Math) -> Overload {
    math(T, params, op).over(Scalars::INTEGERS).since(V130)
}

const fn comparison(op: Math, scalars: Scalars) -> Overload {
    math(BOOLS, &[T, T], op).over(scalars).shapes(Shapes::Vectors)
}

const fn of_bools(result: Slot, op: Math) -> Overload {
    math(result, &[T], op).over(Scalars::BOOL).shapes(Shapes::Vectors)
}

functions! {
    /// Converts degrees to radians.
    "radians": transcendental(Radians);
    /// Converts radians to degrees.
    "degrees": transcendental(Degrees);
    /// The sine of an angle in radians.
    "sin": transcendental(Sin);
    /// The cosine of an angle in radians.
    "cos": transcendental(Cos);
    /// The tangent of an angle in radians.
    "tan": transcendental(Tan);
    /// The angle from -π/2 to π/2 that has this sine.
    "asin": transcendental(Asin);
    /// The angle from 0 to π that has this cosine.
    "acos": transcendental(Acos);
    /// The angle that has this tangent, or with `(y, x)` the angle of that point, from -π to π.
    "atan": transcendental(Atan), math(T, &[T, T], Atan2).over(Scalars::NARROW_FLOATS);
    /// The hyperbolic sine.
    "sinh": transcendental(Sinh).since(V130);
    /// The hyperbolic cosine.
    "cosh": transcendental(Cosh).since(V130);
    /// The hyperbolic tangent.
    "tanh": transcendental(Tanh).since(V130);
    /// The inverse of `sinh`.
    "asinh": transcendental(Asinh).since(V130);
    /// The inverse of `cosh` that is not negative.
    "acosh": transcendental(Acosh).since(V130);
    /// The inverse of `tanh`.
    "atanh": transcendental(Atanh).since(V130);

    /// `x` to the power `y`. It is undefined for a negative `x`.
    "pow": math(T, &[T, T], Pow).over(Scalars::NARROW_FLOATS);
    /// e to this power.
    "exp": transcendental(Exp);
    /// The natural logarithm.
    "log": transcendental(Log);
    /// 2 to this power.
    "exp2": transcendental(Exp2);
    /// The logarithm to base 2.
    "log2": transcendental(Log2);
    /// The square root.
    "sqrt": map(Sqrt);
    /// 1 over the square root.
    "inversesqrt": map(InverseSqrt);

    /// The magnitude.
    "abs": map(Abs), map(Abs).over(Scalars::SIGNED).since(V130);
    /// -1, 0 or 1.
    "sign": map(Sign), map(Sign).over(Scalars::SIGNED).since(V130);
    /// Rounds down.
    "floor": map(Floor);
    /// Rounds up.
    "ceil": map(Ceil);
    /// Rounds towards zero.
    "trunc": map(Trunc).since(V130);
    /// Rounds to the nearest whole number. The device chooses which way halves go.
    "round": map(Round).since(V130);
    /// Rounds to the nearest whole number, and halves to the even one.
    "roundEven": map(RoundEven).since(V130);
    /// `x - floor(x)`
    "fract": map(Fract);
    /// `x - y * floor(x / y)`
    "mod": math(T, &[T, T], Mod), math(T, &[T, S], Mod);
    /// Returns the fraction and writes the whole part, both with the sign of the argument.
    "modf": math(T, &[T, T.out()], Modf).since(V130);
    /// The lesser of two.
    "min": math(T, &[T, T], Min), math(T, &[T, S], Min), of_integers(&[T, T], Min), of_integers(&[T, S], Min);
    /// The greater of two.
    "max": math(T, &[T, T], Max), math(T, &[T, S], Max), of_integers(&[T, T], Max), of_integers(&[T, S], Max);
    /// `min(max(x, low), high)`
    "clamp": math(T, &[T, T, T], Clamp), math(T, &[T, S, S], Clamp),
        of_integers(&[T, T, T], Clamp), of_integers(&[T, S, S], Clamp);
    /// Goes from `x` to `y` as `a` goes from 0 to 1, or chooses `y` where a boolean `a` is true.
    "mix": math(T, &[T, T, T], Mix), math(T, &[T, T, S], Mix), with(T, &[T, T, BOOLS], select).since(V130),
        with(T, &[T, T, BOOLS], select).over(Scalars::INTEGERS.and(Scalars::BOOL)).since(MIX_OF_BITS);
    /// 0 where `x` is less than `edge`, and 1 elsewhere, for `(edge, x)`.
    "step": math(T, &[T, T], Step), math(T, &[S, T], Step);
    /// Rises smoothly from 0 to 1 as `x` goes between the edges, for `(edge0, edge1, x)`.
    "smoothstep": math(T, &[T, T, T], SmoothStep), math(T, &[S, S, T], SmoothStep);
    /// Whether it is not a number.
    "isnan": math(BOOLS, &[T], IsNan).since(V130);
    /// Whether it is infinite.
    "isinf": math(BOOLS, &[T], IsInf).since(V130);
    /// `a * b + c`, as one operation where it is `precise`.
    "fma": math(T, &[T, T, T], Fma).since(FUSED);
    /// Returns a significand of magnitude 0.5 up to 1, and writes the power of two.
    "frexp": math(T, &[T, INTS.out()], Frexp).since(V400).highp(),
        with(T, &[T, like(Scalar::I16).out()], short_frexp).over(Scalars::of(&[Scalar::F16])).since(INT16);
    /// `x` times 2 to a whole power.
    "ldexp": math(T, &[T, INTS], Ldexp).since(V400).highp();

    /// The length of a vector.
    "length": math(S, &[T], Length);
    /// The distance between two points.
    "distance": math(S, &[T, T], Distance);
    /// The dot product.
    "dot": math(S, &[T, T], Dot), super::quantized::BFLOAT_DOT;
    /// The cross product.
    "cross": math(T, &[T, T], Cross).shapes(Shapes::Triples);
    /// The same direction, with length 1.
    "normalize": map(Normalize);
    /// `n` if `incident` points against `reference`, and otherwise `-n`, for `(n, incident, reference)`.
    "faceforward": math(T, &[T, T, T], FaceForward);
    /// The direction in which `incident` leaves a mirror with this unit normal.
    "reflect": math(T, &[T, T], Reflect);
    /// The direction in which `incident` goes on through a surface, or zero if it is wholly reflected.
    "refract": math(T, &[T, T, S], Refract);

    /// Multiplies two matrices component by component.
    "matrixCompMult": math(T, &[T, T], Mul).shapes(Shapes::Matrices);
    /// A column times a row.
    "outerProduct": math(T, &[COLUMN, ROW], OuterProduct).shapes(Shapes::Matrices).since(V120);
    /// Swaps rows and columns.
    "transpose": math(TRANSPOSED, &[T], Transpose).shapes(Shapes::Matrices).since(V120);
    /// The determinant.
    "determinant": math(S, &[T], Determinant).shapes(Shapes::Squares).since(DETERMINANTS);
    /// The inverse matrix.
    "inverse": map(Inverse).shapes(Shapes::Squares).since(DETERMINANTS);

    /// `<` on each component.
    "lessThan": comparison(Lt, Scalars::NUMBERS);
    /// `<=` on each component.
    "lessThanEqual": comparison(Le, Scalars::NUMBERS);
    /// `>` on each component.
    "greaterThan": comparison(Gt, Scalars::NUMBERS);
    /// `>=` on each component.
    "greaterThanEqual": comparison(Ge, Scalars::NUMBERS);
    /// `==` on each component.
    "equal": comparison(Eq, Scalars::ALL);
    /// `!=` on each component.
    "notEqual": comparison(Ne, Scalars::ALL);
    /// Whether some component is true.
    "any": of_bools(S, Any);
    /// Whether every component is true.
    "all": of_bools(S, All);
    /// `!` on each component.
    "not": of_bools(T, Not);
}
