#version 450
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_ARB_fragment_shader_interlock : require
#extension GL_EXT_fragment_shader_barycentric : require
#extension GL_EXT_shader_tile_image : require
#extension GL_EXT_debug_printf : require
#extension GL_EXT_null_initializer : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_ARB_sparse_texture2 : require
layout(pixel_interlock_ordered) in;
layout(sample_interlock_ordered) in; //~ E0503
layout(location = 0) pervertexEXT in float single; //~ E0510
layout(location = 1) pervertexEXT in float four[4]; //~ E0501
layout(location = 0) tileImageEXT attachmentEXT both[2];
layout(location = 1) tileImageEXT attachmentEXT again; //~ E0503
layout(binding = 0) uniform attachmentEXT bound; //~ E0506
layout(binding = 1) uniform sampler2D map;

void lock() {
    beginInvocationInterlockARB(); //~ E0605
}

void main() {
    uint size = subgroupClusteredAdd(1u, 2); //~ E0309
    subgroupClusteredAdd(1u, 3); //~ E0411
    subgroupClusteredAdd(1u, size); //~ E0410
    subgroupClusteredAdd(int8_t(1), 2); //~ E0305
    endInvocationInterlockARB(); //~ E0605
    if (size > 1u) beginInvocationInterlockARB(); //~ E0605
    debugPrintfEXT(size); //~ E0411
    debugPrintfEXT("\q"); //~ E0411
    debugPrintfEXT("%d", map); //~ E0506
    sparseTextureARB(map, vec2(0.0), vec4(0.0)); //~ E0408
    float none[] = {}; //~ E0501
}
