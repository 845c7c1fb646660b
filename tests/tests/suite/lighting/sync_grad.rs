use seedance::Shader;

use super::{HEADER, both_ways, count};

/// A masked store ends where its branches meet.
const ENDS_OF_WRITES: [&str; 4] = ["OpStore", "OpImageWrite", "OpAtomicIAdd", "OpLabel"];

// The scopes and memory semantics of SPIR-V.
const DEVICE: u32 = 1;
const WORKGROUP: u32 = 2;
const BUFFER: u32 = 0x40;
const SHARED: u32 = 0x100;
const IMAGE: u32 = 0x800;

/// The scope and the kinds of memory of each barrier, which has to come straight after a write.
fn barriers(shader: &Shader) -> Vec<(u32, u32)> {
    let assembly = shader.assembly();
    let lines: Vec<Vec<_>> = assembly.lines().map(|line| line.split_whitespace().collect()).collect();
    let number = |id| -> u32 {
        let constant = lines.iter().find(|words| words.starts_with(&[id, "=", "OpConstant"]));
        constant.and_then(|words| words.last()?.parse().ok()).expect("a constant")
    };
    let pairs = lines.windows(2).filter(|pair| pair[1].first() == Some(&"OpMemoryBarrier"));
    pairs
        .map(|pair| {
            assert!(pair[0].iter().any(|word| ENDS_OF_WRITES.contains(word)), "{assembly}");
            (number(pair[1][1]), number(pair[1][2]) & (BUFFER | SHARED | IMAGE))
        })
        .collect()
}

#[track_caller]
fn expect_barriers(main: &str, expected: &[(u32, u32)]) {
    let text = format!(
        "{HEADER}layout(binding = 0) buffer Data {{ float at, value, other; uint total; }};
        layout(binding = 1, r32f) uniform image2D picture;
        shared float tile;
        float own;
        void save(float number) {{ value = number; }}
        void save_own() {{ value = own; }}
        float slope_at(float x) {{ return gradient(sin(x), x); }}
        void main() {{ float x = at, y = exp(x), slope = gradient(y * x, x); {main} }}"
    );
    for shader in both_ways("test.comp", &text) {
        assert_eq!(barriers(&shader), expected, "{main}");
        assert_eq!(count(&shader, "OpControlBarrier"), 0);
    }
}

#[test]
fn a_stored_gradient_is_followed_by_a_barrier_for_that_memory() {
    expect_barriers("value = slope;", &[(DEVICE, BUFFER)]);
    expect_barriers("tile = slope;", &[(WORKGROUP, SHARED)]);
    expect_barriers("imageStore(picture, ivec2(0), vec4(slope));", &[(DEVICE, IMAGE)]);
    expect_barriers("mask_if(x > 0.0, slope, value);", &[(DEVICE, BUFFER)]);
}

#[test]
fn so_is_a_value_computed_from_it() {
    expect_barriers("value = 2.0 * floor(slope) + y; other = y;", &[(DEVICE, BUFFER)]);
    expect_barriers("atomicAdd(total, uint(slope));", &[(DEVICE, BUFFER)]);
    expect_barriers("if (gl_LocalInvocationIndex == 0) value = slope;", &[(DEVICE, BUFFER)]);
}

#[test]
fn so_is_a_store_in_a_callee() {
    expect_barriers("save(slope);", &[(DEVICE, BUFFER)]);
    expect_barriers("own = slope; save_own();", &[(DEVICE, BUFFER)]);
}

#[test]
fn both_results_of_grad_light_count() {
    let main = "vec3 p = vec3(at), d = vec3(y), a, b; grad_light(dot(p, d), p, d, a, b); value = a.x; tile = b.x;";
    expect_barriers(main, &[(DEVICE, BUFFER), (WORKGROUP, SHARED)]);
}

#[test]
fn otherwise_there_is_none() {
    expect_barriers("value = y; own = slope;", &[]);
    expect_barriers("if (slope > 0.0) value = y;", &[]);
    expect_barriers("value = slope_at(x);", &[]);
    let text = format!(
        "{HEADER}layout(location = 0) in vec2 uv; layout(location = 0) out vec2 color;
        void main() {{ color = gradient(length(uv), uv); }}"
    );
    for shader in both_ways("test.frag", &text) {
        assert_eq!(barriers(&shader), []);
    }
}
