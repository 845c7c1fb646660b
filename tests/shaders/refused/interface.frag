#version 450
uniform sampler2D unbound; //~ E0504
in vec2 unlocated; //~ E0504
uniform float loose; //~ E0507
layout(location = 1) in vec3 first;
layout(location = 1, component = 2) in vec2 second; //~ E0505
layout(location = 2, component = 2) in vec3 too_long; //~ E0503
layout(location = 3) in int interpolated; //~ E0506
layout(location = 4) in bool truth; //~ E0506
layout(location = 5) flat smooth in float both; //~ E0502
layout(location = 6) in float initialized = 1.0; //~ E0508
layout(location = 0) out mat2 matrix; //~ E0506
varying float old; //~ E0306
shared float tile; //~ E0305
sampler2D not_uniform; //~ E0506
layout(binding = 0) uniform atomic_uint counter; //~ E0306
layout(binding = 1) uniform image2D no_format; //~ E0503
layout(binding = 2, r32i) uniform image2D wrong_format; //~ E0503
layout(binding = 3) uniform subpassInput no_index; //~ E0504
layout(binding = 4) uniform sampler2D grid[2][2]; //~ E0306
layout(binding = 9) uniform sampler2DRect rectangle; //~ E0306
layout(binding = 5, std430) uniform Tight { float a; }; //~ E0305
layout(binding = 6) uniform Opaque { sampler2D inside; float b; }; //~ E0506
layout(binding = 7) uniform Misaligned { layout(offset = 4) vec2 c; }; //~ E0503
layout(binding = 8) uniform Overlapping { vec4 d; layout(offset = 8) float e; }; //~ E0505
layout(push_constant) uniform One { float f; };
layout(push_constant) uniform Two { float g; }; //~ E0510
layout(constant_id = 0) const int COUNT = 1;
layout(constant_id = 0) const int SAME = 1; //~ E0505
layout(constant_id = 1) const vec2 WIDE = vec2(1); //~ E0503
layout(triangles) in; //~ E0305

void main() {
    texture(inside, vec2(loose + old + tile));
}
