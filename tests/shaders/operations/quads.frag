#version 450
#extension GL_EXT_shader_quad_control : require
#extension GL_EXT_maximal_reconvergence : require
#extension GL_EXT_subgroup_uniform_control_flow : require
//= QuadControlKHR shaderQuadControl VK_KHR_shader_quad_control
//= shaderMaximalReconvergence VK_KHR_shader_maximal_reconvergence
//= shaderSubgroupUniformControlFlow VK_KHR_shader_subgroup_uniform_control_flow
layout(full_quads, quad_derivatives) in; //> RequireFullQuadsKHR, QuadDerivativesKHR
layout(location = 0) out float edge;

[[maximally_reconverges]] void main() [[subgroup_uniform_control_flow]] { //> MaximallyReconvergesKHR
    edge = float(subgroupQuadAny(gl_FrontFacing)); //> OpGroupNonUniformQuadAnyKHR
}
