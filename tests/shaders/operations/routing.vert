#version 450
#extension GL_ARB_shader_viewport_layer_array : require
#extension GL_NV_viewport_array2 : require
#extension GL_OVR_multiview2 : require
#extension GL_EXT_fragment_shading_rate : require
//= ShaderLayer shaderOutputLayer ShaderViewportMaskNV VK_NV_viewport_array2 MultiView multiview
//= FragmentShadingRateKHR pipelineFragmentShadingRate primitiveFragmentShadingRate VK_KHR_fragment_shading_rate
layout(num_views = 2) in;
layout(viewport_relative) out int gl_Layer; //> ViewportRelativeNV

void main() {
    gl_Layer = int(gl_ViewID_OVR);
    gl_ViewportMask[0] = 5;
    gl_PrimitiveShadingRateEXT = gl_ShadingRateFlag4HorizontalPixelsEXT;
}
