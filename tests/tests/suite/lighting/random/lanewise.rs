//! The operators and built-ins that treat each lane on its own, by their definitions in the GLSL specification.

use super::machine::Machine;

/// Functions with `out` parameters or other types, wrapped so that they fit in an expression.
pub(super) const WRAPPERS: &str = "
#define WRAP(T, I, D) \\
    T fraction(T x) { T whole; T part = modf(x, whole); return part + 0.5 * whole; } \\
    T significand(T x) { I exponent; return frexp(x, exponent); } \\
    T quartered(T x) { return ldexp(x, I(-2)); } \\
    T wide_product(T a, T b) { return T(D(a) * D(b)); } \\
    T truncated(T x) { return T(I(x)); }
WRAP(float, int, double) WRAP(vec2, ivec2, dvec2) WRAP(vec3, ivec3, dvec3) WRAP(vec4, ivec4, dvec4)";

pub(super) struct Lanewise {
    /// `#0`, `#1` and `#2` stand for the arguments.
    pub(super) template: &'static str,
    /// The arguments that may, all together, be scalars among vectors.
    pub(super) scalars: &'static [usize],
    /// How wrong a device's result may be.
    pub(super) error: f64,
    pub(super) lane: fn(&mut Machine, [f64; 3]) -> f64,
}

pub(super) const ROUNDING: f64 = 2e-6;

const fn row(template: &'static str, lane: fn(&mut Machine, [f64; 3]) -> f64) -> Lanewise {
    Lanewise { template, scalars: &[], error: ROUNDING, lane }
}

impl Lanewise {
    const fn or_scalar(self, scalars: &'static [usize]) -> Self {
        Self { scalars, ..self }
    }

    const fn coarse(self) -> Self {
        Self { error: 5e-4, ..self }
    }
}

fn floor(m: &mut Machine, x: f64) -> f64 {
    m.kink(x - x.round());
    x.floor()
}

fn trunc(m: &mut Machine, x: f64) -> f64 {
    floor(m, x.abs()).copysign(x)
}

fn max(m: &mut Machine, a: f64, b: f64) -> f64 {
    if m.kink(a - b) < 0.0 { b } else { a }
}

fn clamp(m: &mut Machine, x: f64, low: f64, high: f64) -> f64 {
    let raised = max(m, x, low);
    -max(m, -raised, -high)
}

/// `x`, which has to stay well clear of a pole at zero.
pub(super) fn clear_of_pole(m: &mut Machine, x: f64) -> f64 {
    m.kink(x / 50.0);
    x
}

/// `max(x, 0.0)`, for a function that is steep just above zero.
fn flattened(m: &mut Machine, x: f64) -> f64 {
    clear_of_pole(m, x).max(0.0)
}

pub(super) const ARITHMETIC: &[Lanewise] = &[
    row("(#0 + #1)", |_, [a, b, _]| a + b).or_scalar(&[0]),
    row("(#0 - #1)", |_, [a, b, _]| a - b).or_scalar(&[1]),
    row("(#0 * #1)", |_, [a, b, _]| a * b).or_scalar(&[0]),
    row("(#0 * #1)", |_, [a, b, _]| a * b).or_scalar(&[1]),
    row("(#0 / (abs(#1) + 0.5))", |m, [a, b, _]| a / (m.kink(b).abs() + 0.5)).or_scalar(&[1]),
    row("(#0 / (cos(#1) - 2.0))", |_, [a, b, _]| a / (b.cos() - 2.0)).or_scalar(&[0]),
    row("(-#0)", |_, [a, ..]| -a),
];

pub(super) const BUILT_INS: &[Lanewise] = &[
    row("radians(#0 * 32.0)", |_, [a, ..]| (a * 32.0).to_radians()),
    row("degrees(#0 / 64.0)", |_, [a, ..]| (a / 64.0).to_degrees()),
    row("sin(#0)", |_, [a, ..]| a.sin()),
    row("cos(#0)", |_, [a, ..]| a.cos()),
    row("tan(sin(#0))", |_, [a, ..]| a.sin().tan()),
    row("asin(0.75 * sin(#0))", |_, [a, ..]| (0.75 * a.sin()).asin()).coarse(),
    row("acos(0.75 * sin(#0))", |_, [a, ..]| (0.75 * a.sin()).acos()).coarse(),
    row("acos(clamp(#0, -1.0, 1.0))", |m, [a, ..]| (1.0 - flattened(m, 1.0 - a.abs())).copysign(a).acos()).coarse(),
    row("atan(#0)", |_, [a, ..]| a.atan()).coarse(),
    row("atan(#0, #1)", |m, [y, x, _]| clear_of_pole(m, y).atan2(x)).coarse(),
    row("sinh(sin(#0))", |_, [a, ..]| a.sin().sinh()),
    row("cosh(sin(#0))", |_, [a, ..]| a.sin().cosh()),
    row("tanh(2.0 * sin(#0))", |_, [a, ..]| (2.0 * a.sin()).tanh()),
    row("asinh(#0)", |_, [a, ..]| a.asinh()),
    row("acosh(2.5 + sin(#0))", |_, [a, ..]| (2.5 + a.sin()).acosh()),
    row("atanh(0.75 * sin(#0))", |_, [a, ..]| (0.75 * a.sin()).atanh()),
    row("pow(1.5 + sin(#0), cos(#1))", |_, [a, b, _]| (1.5 + a.sin()).powf(b.cos())),
    row("pow(abs(#0), #T(2.0))", |m, [a, ..]| m.kink(a).powi(2)),
    row("pow(max(#0, 0.0), #T(2.5))", |m, [a, ..]| flattened(m, a).powf(2.5)),
    row("pow(max(#0, 0.0), 1.25 + sin(#1))", |m, [a, b, _]| flattened(m, a).powf(1.25 + b.sin())),
    row("exp(sin(#0))", |_, [a, ..]| a.sin().exp()),
    row("exp2(#0)", |_, [a, ..]| a.exp2()),
    row("log(1.5 + sin(#0))", |_, [a, ..]| (1.5 + a.sin()).ln()),
    row("log2(abs(#0))", |m, [a, ..]| clear_of_pole(m, a).abs().log2()),
    row("sqrt(1.5 + sin(#0))", |_, [a, ..]| (1.5 + a.sin()).sqrt()),
    row("sqrt(max(#0, 0.0))", |m, [a, ..]| flattened(m, a).sqrt()),
    row("inversesqrt(1.5 + sin(#0))", |_, [a, ..]| 1.0 / (1.5 + a.sin()).sqrt()),
    row("abs(#0)", |m, [a, ..]| m.kink(a).abs()),
    row("(sign(#0) * #1)", |m, [a, b, _]| m.kink(a).signum() * b),
    row("(floor(#0) + #1)", |m, [a, b, _]| floor(m, a) + b),
    row("(ceil(#0) * #1)", |m, [a, b, _]| -floor(m, -a) * b),
    row("(trunc(#0) + #1)", |m, [a, b, _]| trunc(m, a) + b),
    row("(truncated(#0) + #1)", |m, [a, b, _]| trunc(m, a) + b),
    row("(round(#0) + #1)", |m, [a, b, _]| floor(m, a + 0.5) + b),
    row("(roundEven(#0) + #1)", |m, [a, b, _]| floor(m, a + 0.5) + b),
    row("fract(#0)", |m, [a, ..]| a - floor(m, a)),
    row("fraction(#0)", |m, [a, ..]| a - 0.5 * trunc(m, a)),
    row("mod(#0, 1.5 + sin(#1))", |m, [a, b, _]| a - (1.5 + b.sin()) * floor(m, a / (1.5 + b.sin()))).or_scalar(&[1]),
    row("min(#0, #1)", |m, [a, b, _]| -max(m, -a, -b)).or_scalar(&[1]),
    row("max(#0, #1)", |m, [a, b, _]| max(m, a, b)).or_scalar(&[1]),
    row("clamp(#0, -0.5, 0.75)", |m, [a, ..]| clamp(m, a, -0.5, 0.75)),
    row("clamp(#0, -exp(sin(#1)), exp(sin(#2)))", |m, [a, b, c]| clamp(m, a, -b.sin().exp(), c.sin().exp()))
        .or_scalar(&[1, 2]),
    row("mix(#0, #1, #2)", |_, [a, b, t]| a * (1.0 - t) + b * t).or_scalar(&[2]),
    row("(step(#0, #1) * #2)", |m, [edge, x, c]| if m.kink(x - edge) < 0.0 { 0.0 } else { c }).or_scalar(&[0]),
    row("smoothstep(-exp(sin(#0)), exp(sin(#1)), #2)", |m, [a, b, x]| {
        let t = clamp(m, (x + a.sin().exp()) / (b.sin().exp() + a.sin().exp()), 0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    })
    .or_scalar(&[0, 1]),
    row("fma(#0, #1, #2)", |_, [a, b, c]| a * b + c),
    row("significand(#0)", |m, [a, ..]| clear_of_pole(m, a) / (floor(m, a.abs().log2()) + 1.0).exp2()),
    row("quartered(#0)", |_, [a, ..]| a / 4.0),
    row("wide_product(#0, #1)", |_, [a, b, _]| a * b),
    row("(no_grad(#0) * #1)", |m, [a, b, _]| m.hold(a) * b).or_scalar(&[0]),
];
