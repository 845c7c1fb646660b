#version 450
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
//= SparseResidency MinLod SampledCubeArray
//= shaderResourceResidency shaderResourceMinLod imageCubeArray
layout(binding = 0) uniform sampler2D map;
layout(binding = 1) uniform samplerCubeArrayShadow depths;
layout(binding = 2, r32i) uniform readonly iimage3D grid;
layout(location = 0) in vec4 at;
layout(location = 0) out vec4 color;

void main() {
    vec4 texels[5];
    float lit;
    ivec4 cell;
    int code = sparseTextureARB(map, at.xy, texels[0], 1.0); //> OpImageSparseSampleImplicitLod, Bias
    code |= sparseTextureGradClampARB(map, at.xy, at.zw, at.wz, 2.0, texels[1]); //> Grad|MinLod
    code |= sparseTexelFetchOffsetARB(map, ivec2(at), 1, ivec2(1), texels[2]); //> OpImageSparseFetch
    code |= sparseTextureGatherARB(map, at.xy, texels[3], 2); //> OpImageSparseGather
    code |= sparseTextureARB(depths, at, 0.5, lit); //> OpImageSparseSampleDrefImplicitLod
    code |= sparseImageLoadARB(grid, ivec3(at), cell); //> OpImageSparseRead
    texels[4] = textureClampARB(map, at.xy, 3.0);
    color = sparseTexelsResidentARB(code) ? texels[cell.x] : vec4(lit); //> OpImageSparseTexelsResident
}
