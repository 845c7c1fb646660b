#version 450
#extension GL_SEEDANCE_lighting : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Out { vec4 lanes; vec4 chosen[4]; float times[4]; uint owner; };

void main() {
    uint id = gl_LocalInvocationIndex;
    vec4 local = vec4(1.0, 2.0, 3.0, 4.0);
    mask_if(lessThan(uvec4(0, 1, 2, 3), uvec4(id)), -local, local);
    chosen[id] = no_grad(local);
    mask_if(equal(uvec4(0, 1, 2, 9), uvec4(id)), vec4(id + 10u), lanes);
    mask_if(id == 2u, id, owner);
    times[id] = dt_sample(2.0, 0.25, id * 5u);
}
