#version 450
#extension GL_NV_fragment_shader_barycentric : require
#extension GL_NV_shading_rate_image : require
#extension GL_NV_conservative_raster_underestimation : require
#extension GL_NV_shader_sm_builtins : require
//= FragmentBarycentricKHR fragmentShaderBarycentric VK_NV_fragment_shader_barycentric
//= FragmentDensityEXT shadingRateImage VK_NV_shading_rate_image
//= FragmentFullyCoveredEXT VK_EXT_conservative_rasterization ShaderSMBuiltinsNV shaderSMBuiltins VK_NV_shader_sm_builtins
layout(location = 0) out vec4 color;

void main() {
    color = vec4(gl_BaryCoordNV, gl_FragFullyCoveredNV) * gl_FragmentSizeNV.x + gl_SMIDNV;
}
