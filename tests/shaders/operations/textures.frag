#version 450
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_texture_shadow_lod : require
#extension GL_EXT_shader_image_load_formatted : require
#extension GL_EXT_optional_input_attachment_index : require
//= ImageQuery InputAttachment StorageImageReadWithoutFormat
//= shaderStorageImageReadWithoutFormat
layout(binding = 0) uniform texture2D map;
layout(binding = 1) uniform sampler2DArrayShadow cascades;
layout(binding = 2) uniform readonly image2D any_format;
layout(binding = 3) uniform subpassInput earlier;
layout(location = 0) in vec4 at;
layout(location = 0) out vec4 color;

void main() {
    color = texelFetch(map, textureSize(map, 0) / 2, textureQueryLevels(map) - 1); //> OpImageFetch
    color *= textureLod(cascades, at, 1.0); //> OpImageSampleDrefExplicitLod
    color *= texture(cascades, at, 0.5); //> OpImageSampleDrefImplicitLod
    color += imageLoad(any_format, ivec2(at)) + subpassLoad(earlier);
}
