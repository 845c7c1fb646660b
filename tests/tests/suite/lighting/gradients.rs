//! What a gradient is taken by, and what it gives.

use seedance_vulkan::{Resource, Resources};

use super::{expect, expect_with};

#[test]
fn the_result_has_a_column_for_each_lane_of_the_variable() {
    let main = "float s = given.x; vec2 v = given.xy;
        put(gradient(s * s, s));
        put(gradient(v.x * v.y, v));
        put(gradient(vec3(s, s * s, 1.0), s));
        mat2x3 jacobian = gradient(vec3(v.x * v.y, v.x, 5.0 * v.y), v);
        put(jacobian[0]); put(jacobian[1]); put(jacobian * vec2(0.0, 0.5));";
    expect("", main, &[4.0, 3.0, 2.0, 1.0, 4.0, 0.0, 3.0, 1.0, 0.0, 2.0, 0.0, 5.0, 1.0, 0.0, 2.5]);
}

#[test]
fn it_follows_the_variable_and_not_the_value() {
    let main = "float original = given.x, copy = original, literal = 3.0, later = copy;
        float y = original * copy * later * literal * literal;
        put(vec3(gradient(y, copy), gradient(y, original), gradient(y, literal)));";
    expect("", main, &[72.0, 108.0, 48.0]);
}

#[test]
fn by_a_parameter_the_other_arguments_are_fixed() {
    let declarations = "float kept; float slope(float x, float twin) { return gradient(x * twin * kept, x); }";
    expect(declarations, "float a = given.x; kept = 5.0 * a; put(slope(a, a));", &[20.0]);
}

#[test]
fn by_a_uniform_every_read_since_the_functions_entry_counts() {
    let declarations = "struct Light { vec3 position; float power; };
        layout(binding = 1) uniform Scene { Light lights[2]; float gain; };
        layout(push_constant) uniform Push { vec2 shift; } push;
        float squared() { return gain * gain; }
        float passed_in(float earlier) { return gradient(earlier * squared(), gain); }
        float total(Light all[2]) { return all[0].power * all[0].position.x + all[1].power * all[1].position.y; }";
    let main = "float before = gain;
        put(gradient(before * squared(), gain));
        put(passed_in(gain));
        put(gradient(push.shift.x * push.shift[int(given.w + 0.5)], push.shift));
        put(gradient(total(lights), lights[1].position));
        float sum = 0.0;
        for (int i = 0; i < int(given.x); i++) { Light light = lights[i]; sum += light.power * lights[i].position[i]; }
        put(gradient(sum, lights[0].position));
        put(gradient(sum, lights[1].power));";
    let scene = Resource::uniform_buffer(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 3.0]);
    let resources = Resources::new().bind((0, 1), scene).push_constants(&[10.0f32, 20.0]);
    expect_with(&resources, declarations, main, &[27.0, 18.0, 20.0, 10.0, 0.0, 8.0, 0.0, 4.0, 0.0, 0.0, 6.0]);
}

#[test]
fn in_a_loop_only_the_current_instance_counts() {
    let main = "float sum = 0.0, list[2] = float[](0.0, 0.0);
        for (int i = 0; i < 3; i++) {
            float x = given.x + i;
            sum += x * x; list[i % 2] += x; kept += 2.0 * x;
            put(vec3(gradient(sum, x), gradient(list[0] + list[1], x), gradient(kept, x)));
        }";
    expect("float kept = 0.0;", main, &[4.0, 1.0, 2.0, 6.0, 1.0, 2.0, 8.0, 1.0, 2.0]);
}

#[test]
fn a_variable_from_before_a_loop_counts_in_every_iteration() {
    let main = "float x = given.x, power = 1.0;
        for (int i = 0; i < 3; i++) { power *= x; put(gradient(power, x)); }";
    expect("", main, &[1.0, 4.0, 12.0]);
}

#[test]
fn grad_light_holds_each_variable_while_the_other_moves() {
    let main = "vec3 pos = given.xyz, dir = 2.0 * pos, by_pos, by_dir;
        grad_light(dot(pos, dir), pos, dir, by_pos, by_dir);
        put(by_pos); put(by_dir); put(gradient(dot(pos, dir), pos));
        mat3 colour_by_pos, colour_by_dir;
        grad_light(pos.x * dir, dir, pos, colour_by_dir, colour_by_pos);
        put(colour_by_pos[0]); put(colour_by_pos[1]); put(colour_by_dir[1]);";
    let expected = [[4.0, 6.0, -2.0], [2.0, 3.0, -1.0], [8.0, 12.0, -4.0], [4.0, 6.0, -2.0], [0.0; 3], [0.0, 2.0, 0.0]];
    expect("", main, expected.as_flattened());
}

#[test]
fn grad_light_takes_a_direction_that_is_declared_in_a_loop() {
    let main = "vec3 pos = given.xyz, by_pos, by_dir; float sum = 0.0;
        for (int i = 1; i <= 2; i++) {
            vec3 dir = pos * i;
            sum += dot(pos, dir);
            grad_light(sum, pos, dir, by_pos, by_dir);
        }
        put(by_pos); put(by_dir);";
    expect("", main, &[6.0, 9.0, -3.0, 2.0, 3.0, -1.0]);
}

#[test]
fn grad_light_may_depend_on_one_variable_alone() {
    let main = "vec3 pos = given.xyz, dir = given.wzy, by_pos, by_dir;
        grad_light(pos.y, pos, dir, by_pos, by_dir);
        put(by_pos); put(by_dir);";
    expect("", main, &[0.0, 1.0, 0.0, 0.0, 0.0, 0.0]);
}

#[test]
fn gradients_of_gradients_have_any_order() {
    let main = "float x = given.x; vec2 v = given.xy;
        put(gradient(gradient(gradient(gradient(x * x * x * x * x, x), x), x), x));
        mat2 hessian = gradient(gradient(v.x * v.x * v.y, v), v);
        put(hessian[0]); put(hessian[1]);
        put(gradient(gradient(x * x * v.y * v.y, x), v));";
    expect("", main, &[240.0, 6.0, 4.0, 4.0, 0.0, 0.0, 24.0]);
}

#[test]
fn an_inner_gradient_is_not_confused_with_an_outer_one() {
    let declarations = "float kept; float inner(float x) { float y = 1.0; kept = x + y; return gradient(kept, y); }";
    expect(declarations, "float x = given.x; put(gradient(x * inner(x) + kept * kept, x));", &[7.0]);
}

#[test]
fn it_passes_through_newtons_method() {
    let main = "float square = given.x * 2.0, root = 1.0;
        for (int i = 0; i < 8; i++) { float t = root, error = t * t - square; root -= error / gradient(error, t); }
        put(vec2(root, gradient(root, square)));";
    expect("", main, &[2.0, 0.25]);
}
