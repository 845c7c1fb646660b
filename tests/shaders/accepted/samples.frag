#version 450
layout(early_fragment_tests) in;
layout(origin_upper_left) in vec4 gl_FragCoord;
layout(depth_greater) out float gl_FragDepth;
layout(location = 0) sample in vec4 tint[2];
layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 weight;
layout(binding = 0, input_attachment_index = 1) uniform usubpassInputMS earlier;
layout(binding = 1) uniform sampler2DMSArray samples;
layout(binding = 2) uniform samplerCubeArrayShadow cubes;
layout(binding = 3) uniform sampler1DShadow line;
layout(binding = 4) uniform textureBuffer texels;
layout(binding = 5) uniform writeonly imageCubeArray faces;
layout(binding = 6) uniform sampler2D maps[2];

vec4 gathered(sampler2D each[2]) {
    return textureGatherOffsets(each[1], tint[0].xy, ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3)), 2);
}

void main() {
    color = vec4(subpassLoad(earlier, gl_SampleID)) + texelFetch(samples, ivec3(0), textureSamples(samples) - 1);
    color.x += texture(cubes, tint[0], 0.5) + textureProj(line, tint[1], 1.0) + textureQueryLod(cubes, color.xyz).y;
    weight = texelFetch(texels, textureSize(texels) - 1) + gathered(maps);
    weight.xy += interpolateAtOffset(tint[1].zw, gl_SamplePosition) + interpolateAtCentroid(tint[0].x);
    imageStore(faces, imageSize(faces), dFdxFine(color));
    gl_SampleMask[0] = gl_SampleMaskIn[0] & gl_Layer;
    gl_FragDepth = gl_FragCoord.z + gl_ClipDistance[1];
}
