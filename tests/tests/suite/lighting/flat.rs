//! A value that is clamped flat has derivative zero, even under a function that is infinitely steep there.

use super::expect;

/// Each of `formulas`, in `x = -1` or `v = (-1, -2, -3)`, has slope zero.
#[track_caller]
fn expect_flat(formulas: &[&str]) {
    let puts: String = formulas.iter().map(|y| format!("put(length(gradient(float({y}), v)));\n")).collect();
    let main = format!("vec3 v = given.z * vec3(1.0, 2.0, 3.0); float x = v.x, k = given.w;\n{puts}");
    expect("float lit(float x) { return max(x, 0.0); }", &main, &vec![0.0; formulas.len()]);
}

#[test]
fn roots_and_powers() {
    expect_flat(&[
        "sqrt(max(x, 0.0))",
        "sqrt(lit(x))",
        "sqrt(clamp(v, 0.0, 1.0)).y",
        "sqrt(x * step(0.0, x) * x)",
        "pow(max(x, 0.0), 0.5)",
        "pow(max(x, 0.0), 1.0)",
        "pow(max(x, 0.0), 32.0)",
        "pow(lit(x), k)",
        "pow(lit(x), -v.y)",
        "pow(max(v, 0.0), vec3(0.5, 1.0, 2.0)).x",
    ]);
}

#[test]
fn lengths() {
    expect_flat(&["length(max(v, 0.0))", "length(lit(x))", "distance(max(v, 0.5), vec3(0.5))", "length(v - v)"]);
}

#[test]
fn inverse_functions_at_the_ends_of_their_domains() {
    expect_flat(&["acos(clamp(v.y, -1.0, 1.0))", "asin(max(v.y, -1.0))", "acosh(max(x, 1.0))"]);
}

#[test]
fn poles_that_the_shader_clamps_afterwards() {
    expect_flat(&[
        "min(1.0 / lit(x), 9.0)",
        "min(inversesqrt(lit(x)), 9.0)",
        "exp(-1.0 / max(x, 0.0))",
        "exp2(log2(lit(x)))",
    ]);
}

#[test]
fn tiny_bounds_that_keep_a_division_finite() {
    expect_flat(&[
        "(max(v, 0.0) / max(length(max(v, 0.0)), 1e-30)).x",
        "lit(x) * inversesqrt(max(dot(max(v, 0.0), max(v, 0.0)), 1e-30))",
        "1e-30 / clamp(x, 1e-25, 1.0) / clamp(x, 1e-25, 1.0) * 1e-20",
    ]);
}

#[test]
fn built_ins_with_flat_stretches() {
    expect_flat(&[
        "smoothstep(0.0, 1.0, x)",
        "smoothstep(-3.0, -2.0, x)",
        "refract(normalize(v), vec3(1.0, 0.0, 0.0), 3.0).x",
    ]);
}

#[test]
fn second_derivatives() {
    expect_flat(&[
        "gradient(sqrt(lit(x)), v).x",
        "gradient(pow(lit(x), k), v).x",
        "gradient(length(max(v, 0.0)), v).x",
        "gradient(pow(lit(x), 1.5), v).x",
    ]);
}
