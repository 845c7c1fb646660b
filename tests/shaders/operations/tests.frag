#version 450
#extension GL_ARB_post_depth_coverage : require
#extension GL_ARB_fragment_shader_interlock : require
//= SampleMaskPostDepthCoverage VK_EXT_post_depth_coverage fragmentStoresAndAtomics
//= FragmentShaderPixelInterlockEXT fragmentShaderPixelInterlock VK_EXT_fragment_shader_interlock
layout(post_depth_coverage) in; //> PostDepthCoverage, EarlyFragmentTests
layout(binding = 0) coherent buffer Seen { int seen; };

void main() {
    beginInvocationInterlockARB(); //> PixelInterlockOrderedEXT, OpBeginInvocationInterlockEXT
    seen |= gl_SampleMaskIn[0];
    endInvocationInterlockARB(); //> OpEndInvocationInterlockEXT
}
