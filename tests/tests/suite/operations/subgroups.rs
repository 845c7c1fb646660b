//! Each subgroup operation runs on a device, and is held against the same in Rust.

use seedance::VulkanVersion;
use seedance_tests::{PLAIN_AND_OPTIMIZED, compile, compiler, dispatch, on_newer_lavapipe};

const INVOCATIONS: usize = 64;

/// What an invocation should get, from its number in the subgroup and the subgroup's size.
type Expected = fn(i32, i32) -> i32;

/// The value `x` of an invocation.
fn x(lane: i32) -> i32 {
    (lane * 7 + 3) % 11 - 5
}

fn thirds(lanes: std::ops::Range<i32>) -> impl Iterator<Item = i32> {
    lanes.filter(|lane| lane % 3 == 1)
}

const CASES: &[(&str, Expected)] = &[
    ("subgroupElect()", |lane, _| (lane == 0).into()),
    ("subgroupAll(x < 0)", |_, _| 0),
    ("subgroupAny(x < 0)", |_, _| 1),
    ("subgroupAllEqual(vec2(size))", |_, _| 1),
    ("subgroupAllEqual(x)", |_, _| 0),
    ("subgroupBroadcast(x, 2)", |_, _| x(2)),
    ("subgroupBroadcast(x, size - 1)", |_, size| x(size - 1)),
    ("subgroupBroadcastFirst(x)", |_, _| x(0)),
    ("subgroupInverseBallot(thirds)", |lane, _| (lane % 3 == 1).into()),
    ("subgroupBallotBitExtract(thirds, lane ^ 1)", |lane, _| ((lane ^ 1) % 3 == 1).into()),
    ("subgroupBallotBitCount(thirds)", |_, size| thirds(0..size).count() as i32),
    ("subgroupBallotInclusiveBitCount(thirds)", |lane, _| thirds(0..lane + 1).count() as i32),
    ("subgroupBallotExclusiveBitCount(thirds)", |lane, _| thirds(0..lane).count() as i32),
    ("subgroupBallotFindLSB(thirds)", |_, _| 1),
    ("subgroupBallotFindMSB(thirds)", |_, size| thirds(0..size).last().unwrap()),
    ("subgroupBallotFindLSB(gl_SubgroupEqMask)", |lane, _| lane),
    ("subgroupBallotBitCount(gl_SubgroupGeMask)", |lane, size| size - lane),
    ("subgroupBallotBitCount(gl_SubgroupGtMask)", |lane, size| size - lane - 1),
    ("subgroupBallotBitCount(gl_SubgroupLeMask)", |lane, _| lane + 1),
    ("subgroupBallotBitCount(gl_SubgroupLtMask)", |lane, _| lane),
    ("gl_NumSubgroups * size", |_, _| INVOCATIONS as i32),
    ("subgroupShuffle(x, size - 1 - lane)", |lane, size| x(size - 1 - lane)),
    ("subgroupShuffleXor(ivec2(0, x), 3).y", |lane, _| x(lane ^ 3)),
    ("subgroupShuffleUp(x, 1) * int(lane > 0)", |lane, _| if lane > 0 { x(lane - 1) } else { 0 }),
    ("subgroupShuffleDown(x, 2) * int(lane < 2)", |lane, _| if lane < 2 { x(lane + 2) } else { 0 }),
    ("subgroupRotate(x, 3)", |lane, size| x((lane + 3) % size)),
    ("subgroupClusteredRotate(x, 1, 4)", |lane, _| x(lane / 4 * 4 + (lane + 1) % 4)),
    ("subgroupQuadBroadcast(x, 3)", |lane, _| x(lane | 3)),
    ("subgroupQuadSwapHorizontal(x)", |lane, _| x(lane ^ 1)),
    ("subgroupQuadSwapVertical(x)", |lane, _| x(lane ^ 2)),
    ("subgroupQuadSwapDiagonal(x)", |lane, _| x(lane ^ 3)),
    ("subgroupAdd(x)", |_, size| (0..size).map(x).sum()),
    ("subgroupAdd(x * 0.5) * 2", |_, size| (0..size).map(x).sum()),
    ("subgroupMul(lane < 3 ? x : 1)", |_, _| (0..3).map(x).product()),
    ("subgroupMin(x)", |_, size| (0..size).map(x).min().unwrap()),
    ("subgroupMin(float(x))", |_, size| (0..size).map(x).min().unwrap()),
    ("subgroupMin(uint(x))", |_, size| (0..size).map(x).min_by_key(|&x| x as u32).unwrap()),
    ("subgroupMax(x)", |_, size| (0..size).map(x).max().unwrap()),
    ("subgroupMax(uint(x))", |_, size| (0..size).map(x).max_by_key(|&x| x as u32).unwrap()),
    ("subgroupAnd(lane | 256)", |_, _| 256),
    ("subgroupOr(lane)", |_, size| size - 1),
    ("subgroupXor(lane == 1)", |_, _| 1),
    ("subgroupInclusiveAdd(x)", |lane, _| (0..=lane).map(x).sum()),
    ("subgroupExclusiveAdd(x)", |lane, _| (0..lane).map(x).sum()),
    ("subgroupInclusiveMax(x)", |lane, _| (0..=lane).map(x).max().unwrap()),
    ("subgroupExclusiveXor(x)", |lane, _| (0..lane).map(x).fold(0, |all, x| all ^ x)),
    ("subgroupClusteredAdd(x, 2)", |lane, _| x(lane) + x(lane ^ 1)),
    // The same operation among other invocations is another value, whether it is nested, alike in both arms or called.
    ("lane < 3 ? subgroupAdd(x) : 0", |lane, _| if lane < 3 { (0..3).map(x).sum() } else { 0 }),
    ("lane < 2 ? subgroupAdd(1) : subgroupAdd(1)", |lane, size| if lane < 2 { 2 } else { size - 2 }),
    ("count() + (lane == 1 ? count() : 0)", |lane, size| size + i32::from(lane == 1)),
    ("passed(x)", |lane, _| x(lane ^ 1)),
];

fn source() -> String {
    let parts = ["vote", "ballot", "shuffle", "shuffle_relative", "rotate", "quad", "arithmetic", "clustered"];
    let extensions = parts.map(|part| format!("#extension GL_KHR_shader_subgroup_{part} : require\n")).concat();
    let stores: String = CASES.iter().map(|(text, _)| format!("results[at++] = int({text});\n")).collect();
    format!(
        "#version 450
        {extensions}
        layout(local_size_x = {INVOCATIONS}) in;
        layout(binding = 0) buffer Results {{ int results[]; }};
        shared int tile[{INVOCATIONS}];
        int count() {{ return subgroupAdd(1); }}
        int passed(int x) {{
            uint me = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
            tile[me] = x;
            subgroupBarrier();
            return tile[me ^ 1];
        }}
        void main() {{
            int lane = int(gl_SubgroupInvocationID), size = int(gl_SubgroupSize), x = (lane * 7 + 3) % 11 - 5;
            uvec4 thirds = subgroupBallot(lane % 3 == 1);
            uint at = gl_LocalInvocationIndex * {};
            results[at++] = lane;
            results[at++] = size;
            {stores}
        }}",
        CASES.len() + 2
    )
}

#[test]
fn every_operation_gives_what_its_definition_says() {
    on_newer_lavapipe(|| {
        for optimization in PLAIN_AND_OPTIMIZED {
            let compiler = compiler().target_env(VulkanVersion::V1_2).optimization(optimization);
            let shader = compile(&compiler, "subgroups.comp", &source());
            let results = dispatch(&shader, &[i32::MIN; INVOCATIONS * (CASES.len() + 2)]);
            for invocation in results.chunks(CASES.len() + 2) {
                let (lane, size) = (invocation[0], invocation[1]);
                assert!((0..size).contains(&lane));
                for ((text, expected), &found) in CASES.iter().zip(&invocation[2..]) {
                    assert_eq!(found, expected(lane, size), "{text} in {lane} of {size} ({optimization:?})");
                }
            }
        }
    });
}
