#version 450
// Lists every number in its blocks, in the order of their declarations.

#include "particle.glsl"

struct Wave {
    float phases[2];
    mat2 turn;
};

struct Sea {
    int depth;
    Wave waves[2];
};

layout(set = 0, binding = 0, std140) uniform Uniforms {
    float type;
    vec3 points[2];
    mat3 basis;
    layout(row_major) mat2x3 skew;
    bvec2 switches;
    Sea sea;
    uint grid[2][2];
    float fooBar;
    float foo_bar;
} uniforms;

layout(set = 0, binding = 1, std430) readonly buffer Storage {
    Sea sea;
    vec3 self;
    float loop;
    layout(row_major) mat3x2 skews[2];
    Particle particles[];
} storage;

layout(set = 1, binding = 0, std430) readonly buffer Normals { vec3 normals[]; };
layout(set = 1, binding = 1, std430) writeonly buffer Numbers { float numbers[]; };

layout(push_constant) uniform Pushed {
    layout(offset = 8) ivec2 cell;
} pushed;

uint count = 0;

void put(float it) { numbers[count++] = it; }
void put(vec2 it) { put(it.x); put(it.y); }
void put(vec3 it) { put(it.xy); put(it.z); }

void put(Sea sea) {
    put(float(sea.depth));
    for (int i = 0; i < 2; i++) {
        Wave wave = sea.waves[i];
        put(vec2(wave.phases[0], wave.phases[1]));
        put(wave.turn[0]);
        put(wave.turn[1]);
    }
}

// The host numbers the other fields, and a flag that is set stands for its own number.
void put(bool it) { put(it ? float(count + 1) : 0.0); }

void main() {
    put(uniforms.type);
    for (int i = 0; i < 2; i++) put(uniforms.points[i]);
    for (int i = 0; i < 3; i++) put(uniforms.basis[i]);
    for (int i = 0; i < 2; i++) put(uniforms.skew[i]);
    put(uniforms.switches.x);
    put(uniforms.switches.y);
    put(uniforms.sea);
    for (int i = 0; i < 4; i++) put(float(uniforms.grid[i / 2][i % 2]));
    put(uniforms.fooBar);
    put(uniforms.foo_bar);

    put(storage.sea);
    put(storage.self);
    put(storage.loop);
    for (int i = 0; i < 6; i++) put(storage.skews[i / 3][i % 3]);
    for (int i = 0; i < storage.particles.length(); i++) {
        put(storage.particles[i].position);
        put(storage.particles[i].isAlive);
        put(storage.particles[i].size);
    }
    for (int i = 0; i < normals.length(); i++) put(normals[i]);
    put(vec2(pushed.cell));
}
