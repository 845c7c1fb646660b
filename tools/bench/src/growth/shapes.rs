//! Shaders that are large in one way each. All of a shader reaches its output, so none of it can be skipped.

pub(super) struct Shape {
    pub(super) name: &'static str,
    pub(super) usual_size: usize,
    /// What follows [`HEAD`].
    pub(super) text: fn(usize) -> String,
}

pub(super) const HEAD: &str = "#version 460
#extension GL_SEEDANCE_lighting : require
layout(location = 0) in vec4 point;
layout(location = 1) flat in int index;
layout(location = 0) out vec4 color;
";

pub(super) const SHAPES: [Shape; 7] = [
    Shape { name: "Statements in a function", usual_size: 500, text: statements },
    Shape { name: "Functions", usual_size: 100, text: functions },
    Shape { name: "Depth of calls", usual_size: 20, text: call_depth },
    Shape { name: "Macros", usual_size: 500, text: macros },
    Shape { name: "Elements of a constant array", usual_size: 500, text: constant_array },
    Shape { name: "Switch cases", usual_size: 100, text: switch_cases },
    Shape { name: "Statements in a loop under `gradient`", usual_size: 100, text: gradient_loop },
];

fn each(size: usize, line: impl Fn(usize) -> String) -> String {
    (0..size).map(|n| line(n) + "\n").collect()
}

fn main(body: &str) -> String {
    format!("void main() {{\nvec4 v = point;\n{body}\ncolor = v;\n}}\n")
}

fn statements(size: usize) -> String {
    main(&each(size, |n| match n % 4 {
        0 => format!("vec4 t{n} = v * {n}.5 + point;"),
        1 => format!("v = mix(v, t{}.yzwx, point.x);", n - 1),
        2 => format!("if (v.x > {n}.0) v.y += sin(v.z);"),
        _ => format!("v.zw -= t{}.xy;", n - 3),
    }))
}

fn functions(size: usize) -> String {
    let definitions =
        each(size, |n| format!("vec4 f{n}(vec4 v) {{ if (v.x > {n}.0) return v.yzwx; return sin(v) * {n}.5; }}"));
    definitions + &main(&each(size, |n| format!("v = f{n}(v);")))
}

fn call_depth(size: usize) -> String {
    let chain = each(size, |n| format!("vec4 f{}(vec4 v) {{ return f{n}(sin(v) + {n}.5) * v; }}", n + 1));
    format!("vec4 f0(vec4 v) {{ return v; }}\n{chain}{}", main(&format!("v = f{size}(v);")))
}

fn macros(size: usize) -> String {
    each(size, |n| format!("#define M{n}(a, b) ((a) * {n}.5 + (b))"))
        + &main(&each(size, |n| format!("v = M{n}(v, point);")))
}

fn constant_array(size: usize) -> String {
    let elements = each(size, |n| format!("vec2({n}.25, {n}.5),"));
    format!("const vec2 TABLE[] = {{\n{elements}}};\n{}", main("v.xy += TABLE[index];"))
}

fn switch_cases(size: usize) -> String {
    main(&format!("switch (index) {{\n{}}}", each(size, |n| format!("case {n}: v = sin(v * {n}.5); break;"))))
}

fn gradient_loop(size: usize) -> String {
    let steps = each(size, |n| format!("s = sin(s * {n}.5) + dot(p, p) * s;"));
    let field = format!(
        "float field(vec3 p) {{\nfloat s = p.x;\nfor (int i = 0; i < {size}; i++) {{\n{steps}}}\nreturn s;\n}}\n"
    );
    field + &main("vec3 p = v.xyz;\nv.xyz = gradient(field(p), p);")
}

/// A manifest, and its shader, with `size` variants that all differ.
pub(super) fn variants(size: usize, is_optimized: bool) -> (String, String) {
    let values = Vec::from_iter(0..size);
    let manifest = format!(
        "[project]\noptimize = {is_optimized}\nvalidate = \"off\"\n[pipeline.grown]\nstages = [\"grown.comp\"]\nvariants.defines.N = {values:?}\n"
    );
    let steps = each(200, |n| format!("data[{n}] = sin(data[N + {n}]);"));
    (
        manifest,
        format!("#version 460\nlayout(binding = 0) buffer Data {{ vec4 data[]; }};\nvoid main() {{\n{steps}}}\n"),
    )
}
