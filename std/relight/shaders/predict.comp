#version 460
// Carries the kept frame's direct light forward in time. Shadows and bounces stay where they are.

#include "display.glsl"
#include "lights.glsl"
#include "surface.glsl"
#include "tiles.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Ahead { float seconds; };

bool is_changing(uint light) {
    return lights[light].velocity != vec3(0.0) || lights[light].direction_rate != vec3(0.0)
        || lights[light].intensity_rate != 0.0;
}

vec3 coming_change(uvec2 pixel) {
    Surface surface = surface_at(pixel);
    vec3 sum = vec3(0.0), start = above(surface.position, surface.normal);
    FOR_EACH(index, set_of(tile_of(pixel), LIGHTS)) {
        if (reaches(index, surface.position) && is_changing(index)) {
            Light light = light_at(index, moment_of(pixel));
            vec3 is, will_be;
            reflect_both(light.source, advanced(light, seconds).source, surface, is, will_be);
            sum += shadowed(will_be - is, light, index, start, NOW);
        }
    }
    return sum;
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (is_in_picture(pixel)) {
        vec3 change = shows_surface(pixel) ? coming_change(pixel) : vec3(0.0);
        imageStore(traced, ivec2(pixel), vec4(storable(imageLoad(kept, ivec2(pixel)).rgb + change), 1.0));
    }
}
