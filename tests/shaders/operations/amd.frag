#version 450
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_AMD_gcn_shader : require
#extension GL_AMD_shader_ballot : require
#extension GL_AMD_shader_explicit_vertex_parameter : require
#extension GL_AMD_shader_fragment_mask : require
#extension GL_AMD_shader_image_load_store_lod : require
#extension GL_AMD_texture_gather_bias_lod : require
//= Groups InterpolationFunction FragmentMaskAMD ImageReadWriteLodAMD ImageGatherBiasLodAMD sampleRateShading
//= VK_AMD_shader_trinary_minmax VK_AMD_gcn_shader VK_AMD_shader_ballot VK_AMD_shader_explicit_vertex_parameter
//= VK_AMD_shader_fragment_mask VK_AMD_shader_image_load_store_lod VK_AMD_texture_gather_bias_lod
layout(binding = 0) uniform sampler2DMS samples;
layout(binding = 1) uniform sampler2D map;
layout(binding = 2, rgba8) uniform readonly image2D levels;
layout(location = 0) __explicitInterpAMD in vec4 corner; //> ExplicitInterpAMD
layout(location = 0) out vec4 color;

void main() {
    vec3 first = interpolateAtVertexAMD(corner.xyz, 0);
    ivec2 pixel = ivec2(gl_FragCoord);
    color = fragmentFetchAMD(samples, pixel, fragmentMaskFetchAMD(samples, pixel) & 15u); //> OpFragmentFetchAMD
    color += textureGatherLodAMD(map, cubeFaceCoordAMD(first), 2.0) + textureGather(map, gl_BaryCoordSmoothAMD, 1, 0.5);
    color += imageLoadLodAMD(levels, pixel, mid3(pixel.x, pixel.y, 3));
    color.x += minInvocationsInclusiveScanNonUniformAMD(pixel.x); //> OpGroupSMinNonUniformAMD, InclusiveScan
    color = swizzleInvocationsAMD(color, uvec4(1, 0, 3, 2));
}
