#version 450
#extension GL_EXT_fragment_shader_barycentric : require
#extension GL_EXT_fragment_shading_rate : require
#extension GL_EXT_fragment_invocation_density : require
#extension GL_EXT_multiview : require
#extension GL_EXT_device_group : require
//= FragmentBarycentricKHR fragmentShaderBarycentric VK_KHR_fragment_shader_barycentric
//= FragmentShadingRateKHR pipelineFragmentShadingRate VK_KHR_fragment_shading_rate
//= FragmentDensityEXT fragmentDensityMap VK_EXT_fragment_density_map MultiView multiview DeviceGroup
layout(location = 0) pervertexEXT in ivec2 ids[]; //> PerVertexKHR
layout(location = 1) pervertexEXT in Corner { vec3 tint; } corners[3];
layout(location = 0) out vec4 color;

void main() {
    color = vec4(corners[ids.length() - 1].tint * gl_BaryCoordEXT, ids[1].x);
    if ((gl_ShadingRateEXT & gl_ShadingRateFlag2VerticalPixelsEXT) != 0) color.xy *= gl_FragSizeEXT;
    color.z += gl_ViewIndex + gl_DeviceIndex;
}
