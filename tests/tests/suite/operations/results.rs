//! The smaller extensions that a test device has, held against what they should compute.

use seedance::VulkanVersion;
use seedance_tests::{PLAIN_AND_OPTIMIZED, compile, compiler, dispatch, draw, on_newer_lavapipe};
use seedance_vulkan::Resources;

fn assert_dispatch_gives(text: &str, expected: &[i32]) {
    for optimization in PLAIN_AND_OPTIMIZED {
        let compiler = compiler().target_env(VulkanVersion::V1_2).optimization(optimization);
        assert_eq!(dispatch(&compile(&compiler, "a.comp", text), &vec![-1; expected.len()]), expected);
    }
}

#[test]
fn a_demoted_invocation_goes_on_as_a_helper_and_a_terminated_one_writes_nothing() {
    let text = "#version 450
        #extension GL_EXT_demote_to_helper_invocation : require
        #extension GL_EXT_terminate_invocation : require
        layout(location = 0) out vec4 color;
        void main() {
            int x = int(gl_FragCoord.x);
            if (x == 1) demote;
            color = vec4(0.0, dFdxFine(float(helperInvocationEXT())), 0.0, 1.0);
            if (x == 3) terminateInvocation;
        }";
    on_newer_lavapipe(|| {
        for optimization in PLAIN_AND_OPTIMIZED {
            let shader = compile(&compiler().optimization(optimization), "helpers.frag", text);
            let top_row = [[0.0, 1.0, 0.0, 1.0], [0.0; 4], [0.0, 0.0, 0.0, 1.0], [0.0; 4]];
            assert_eq!(draw(&shader, [4, 2], &Resources::new())[..4], top_row);
        }
    });
}

#[test]
fn null_initializers_clear_shared_memory_and_variables() {
    let text = "#version 450
        #extension GL_EXT_null_initializer : require
        struct Pair { int first; vec2 second[2]; };
        layout(local_size_x = 4) in;
        layout(binding = 0) buffer Results { int total, untouched, local; };
        shared int count = {};
        shared Pair pairs[2] = {};
        void main() {
            Pair own[2] = { { 7, {} }, {} };
            atomicAdd(count, 3);
            barrier();
            total = count;
            untouched = int(pairs[1].second[1].y);
            local = own[0].first + own[1].first + int(own[0].second[1].x);
        }";
    on_newer_lavapipe(|| assert_dispatch_gives(text, &[12, 0, 7]));
}

#[test]
fn the_early_ballots_are_one_number() {
    let text = "#version 450
        #extension GL_ARB_shader_ballot : require
        layout(local_size_x = 4) in;
        layout(binding = 0) buffer Results { ivec4 results[]; };
        void main() {
            uint me = gl_SubGroupInvocationARB;
            ivec2 third = readInvocationARB(ivec2(me, 10u * me), 2u);
            results[me] = ivec4(ballotARB(me != 1u), gl_SubGroupLtMaskARB, third);
        }";
    on_newer_lavapipe(|| assert_dispatch_gives(text, &[0, 1, 3, 7].map(|below| [13, below, 2, 20]).concat()));
}

#[test]
fn derivatives_in_a_workgroup_follow_its_layout() {
    let text = |layout: &str| {
        format!(
            "#version 450
            #extension GL_KHR_compute_shader_derivatives : require
            layout(local_size_x = 4, local_size_y = 2 {layout}) in;
            layout(binding = 0) buffer Results {{ ivec2 slopes; }};
            void main() {{
                float x = float(gl_LocalInvocationIndex);
                ivec2 found = ivec2(dFdx(x), dFdy(x));
                if (x == 0.0) slopes = found;
            }}"
        )
    };
    on_newer_lavapipe(|| {
        assert_dispatch_gives(&text(", derivative_group_quadsKHR"), &[1, 4]);
        assert_dispatch_gives(&text(", derivative_group_linearKHR"), &[1, 2]);
        assert_dispatch_gives(&text(""), &[0, 0]);
    });
}
