#pragma once

struct Particle {
    vec3 position;
    bool isAlive;
    vec2 size;
};
