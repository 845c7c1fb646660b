#version 450
layout(post_depth_coverage) in; //~ E0305
layout(location = 0) pervertexEXT in float corners[]; //~ E0305
layout(binding = 0) uniform texture2D bare;
layout(binding = 1) uniform samplerCubeShadow cube;
layout(binding = 2) uniform image2D formatless; //~ E0503

void main() [[maximally_reconverges]] { //~ E0305
    vec4 zero = {}; //~ E0305
    subgroupElect(); //~ E0305
    gl_ViewIndex; //~ E0305
    texelFetch(bare, ivec2(0), 0); //~ E0305
    textureLod(cube, zero, 0.0); //~ E0305
    debugPrintfEXT(1); //~ E0305
    "text"; //~ E0305
    [[peel_count(1)]] while (false) {} //~ E0305
    demote; //~ E0305
}
