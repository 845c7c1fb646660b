#version 450
#include "particle.glsl"

layout(local_size_x = 2) in;

layout(set = 0, binding = 0) buffer Particles {
    float speed;
    Particle particles[];
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < particles.length() && particles[index].isAlive) {
        particles[index].position.y += speed;
    }
}
