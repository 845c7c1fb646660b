//! What a gradient passes through, and what it takes as constant. Random programs cover their combinations.

use seedance_tests::{compile, compiler};

use super::{both_ways, compute, count, expect};

#[test]
fn calls_out_parameters_and_globals() {
    let declarations = "float kept;
        void split(float x, out float square, inout float product) { square = x * x; product *= x; kept = 5.0 * x; }
        void forget() { kept = 1.0; }";
    let main = "float x = given.x, square, product = x + 1.0;
        split(x, square, product);
        put(gradient(vec3(square, product, kept), x));
        forget();
        put(gradient(kept + x, x));";
    expect(declarations, main, &[4.0, 5.0, 5.0, 1.0]);
}

#[test]
fn the_path_that_is_taken() {
    let declarations = "float chosen(float x, int path) {
            if (path == 0) return x * x;
            float y = x;
            switch (path) { case 1: y *= 3.0; case 2: y *= x; break; default: y = 9.0; }
            return y;
        }";
    let main = "float x = given.y; for (int path = 0; path < 4; path++) put(gradient(chosen(x, path), x));";
    expect(declarations, main, &[6.0, 18.0, 6.0, 0.0]);
}

#[test]
fn a_loop_of_any_length() {
    let main = "float x = given.w, sum = 0.0; while (sum < 10000.0) sum += x * x; put(gradient(sum, x));";
    expect("", main, &[40_000.0]);
}

#[test]
fn arrays_and_structs() {
    let declarations =
        "struct Hit { int id; vec2 at[2]; bool is_inside; }; layout(constant_id = 0) const int COUNT = 3;";
    let main = "float x = given.x, powers[COUNT];
        for (int i = 0; i < COUNT; i++) powers[i] = i == 0 ? x : powers[i - 1] * x;
        Hit hits[2] = Hit[](Hit(1, vec2[](vec2(x), vec2(0.0)), true), Hit(2, vec2[](vec2(1.0), vec2(2.0)), false));
        hits[int(given.w)].at[1].y = powers[int(given.x)];
        Hit first = hits[0];
        put(gradient(vec4(first.at[0], first.at[1]) * first.id, x));";
    expect(declarations, main, &[1.0, 1.0, 0.0, 12.0]);
}

#[test]
fn mask_if_drops_the_derivative_that_is_not_chosen() {
    let main = "vec2 x = given.xz, y = x * x;
        mask_if(greaterThan(x, vec2(0.0)), sqrt(2.0 * x), y);
        put(gradient(y.x + y.y, x));";
    expect("", main, &[0.5, -2.0]);
}

#[test]
fn conditions_integers_and_no_grad_are_constants() {
    let main = "float x = given.x + 0.5;
        put(gradient(vec4(float(x > 1.0), float(int(x)), no_grad(x), no_grad(vec2(x * x)).y) * x, x));";
    expect("", main, &[1.0, 2.0, 2.5, 6.25]);
}

#[test]
fn no_grad_lets_a_bit_cast_and_shared_memory_through() {
    let main = "float x = given.x;
        tile = x * x;
        put(gradient(x * no_grad(tile) + x * no_grad(uintBitsToFloat(floatBitsToUint(x) + 0x800000u)), x));";
    expect("shared float tile;", main, &[8.0]);
}

#[test]
fn what_has_no_derivative_is_harmless_beside_the_path() {
    let declarations = "struct Both { float value; uint bits; float noise; }; shared float tile[2];
        Both both(float x) { return Both(x * x, floatBitsToUint(x), uintBitsToFloat(floatBitsToUint(x) ^ 1u)); }";
    let main = "tile[1] = 5.0;
        float x = given.x;
        Both result = both(x);
        tile[0] = result.noise;
        float factor = result.bits > 0u ? tile[1] : 0.0;
        put(gradient(result.value * factor, x));";
    expect(declarations, main, &[20.0]);
}

#[test]
fn side_effects_happen_once() {
    let declarations = "shared uint calls; float counted(vec3 p) { atomicAdd(calls, 1u); put(p.x); return dot(p, p); }";
    let main = "calls = 0u; vec3 p = given.xyz; float y = counted(p); put(gradient(y, p)); put(gradient(y * y, p).x); put(calls);";
    expect(declarations, main, &[2.0, 4.0, 6.0, -2.0, 112.0, 1.0]);
}

#[test]
fn the_value_is_computed_once_and_only_what_varies_is_differentiated() {
    let main = "vec3 p = given.xyz; float y = exp(dot(p, p)) * sin(given.w); put(y); put(gradient(y, p));";
    for shader in both_ways("test.comp", &compute("", main)) {
        assert_eq!(["Exp", "Sin", "Cos"].map(|name| count(&shader, name)), [1, 1, 0]);
    }
}

#[test]
fn a_callee_is_differentiated_once_for_each_pattern_of_arguments() {
    let functions = |calls: &str| {
        let text = compute(
            "float f(float a, float b) { return a * b; }",
            &format!("float x = given.x; put(gradient({calls}, x));"),
        );
        count(&compile(&compiler(), "test.comp", &text), "OpFunction")
    };
    let one = functions("f(x, 2.0)");
    assert_eq!(functions("f(f(f(x, 2.0), 3.0), given.y)"), one);
    assert_eq!(functions("f(x, 2.0) + f(2.0, x) + f(3.0, x)"), one + 1);
}

#[test]
fn a_long_chain_of_calls_takes_code_in_proportion() {
    let link = |n: usize| format!("float f{}(float x) {{ return 0.5 * (f{n}(x) + f{n}(x + 1.0)); }}\n", n + 1);
    let chain: String = (0..200).map(link).collect();
    let text = compute(
        &format!("float f0(float x) {{ return x * x; }}\n{chain}"),
        "float x = given.x; put(gradient(f200(x), x));",
    );
    assert!(count(&compile(&compiler(), "test.comp", &text), "OpFunction") < 210);
}
