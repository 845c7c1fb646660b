#version 450
#extension GL_EXT_debug_printf : require
#extension GL_ARB_shader_clock : require
#extension GL_EXT_shader_realtime_clock : require
#extension GL_EXT_expect_assume : require
#extension GL_EXT_function_control_attributes : require
#extension GL_EXT_control_flow_attributes2 : require
//= VK_KHR_shader_non_semantic_info ShaderClockKHR shaderSubgroupClock shaderDeviceClock VK_KHR_shader_clock
//= ExpectAssumeKHR shaderExpectAssume VK_KHR_shader_expect_assume
#define SHOW(x) debugPrintfEXT(#x, x)
layout(binding = 0) buffer Data { uint count; };

[[noinline]] uint twice(uint x) { return 2u * x; } //> DontInline

void main() {
    uvec2 start = clock2x32ARB();
    assumeEXT(count < 100u); //> OpAssumeTrueKHR
    [[unroll, partial_count(2)]] for (uint i = 0u; expectEXT(i < count, true); i++) { //> OpExpectKHR
        debugPrintfEXT("\x41 is %u %v2u", twice(i), clock2x32ARB() - start); //> OpString "A is %u %v2u"
    }
    SHOW(clockRealtime2x32EXT( ).x); //> OpString "clockRealtime2x32EXT( ).x"
}
