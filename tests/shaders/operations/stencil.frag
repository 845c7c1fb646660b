#version 450
#extension GL_ARB_shader_stencil_export : require
#extension GL_AMD_shader_early_and_late_fragment_tests : require
//= StencilExportEXT VK_EXT_shader_stencil_export
//= shaderEarlyAndLateFragmentTests VK_AMD_shader_early_and_late_fragment_tests
layout(early_and_late_fragment_tests_amd) in; //> EarlyAndLateFragmentTestsAMD
layout(stencil_ref_less_back_amd) out int gl_FragStencilRefARB; //> StencilRefLessBackAMD

void main() {
    gl_FragStencilRefARB = 3; //> StencilRefReplacingEXT
}
