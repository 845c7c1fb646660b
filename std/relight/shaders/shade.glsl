// The radiance of a pixel. The masked pass and the full redraw both call this, and nothing else shades.

#ifndef SHADE_GLSL
#define SHADE_GLSL

#include "display.glsl"
#include "lights.glsl"
#include "paths.glsl"
#include "tiles.glsl"

vec3 direct_light(Surface surface, uint tile, float moment) {
    vec3 sum = vec3(0.0), start = above(surface.position, surface.normal);
    FOR_EACH(index, set_of(tile, LIGHTS)) {
        if (reaches(index, surface.position)) {
            Light light = light_at(index, moment);
            sum += shadowed(reflected(light.source, surface), light, index, start, NOW);
        }
    }
    return sum;
}

vec3 bounced_light(Bounce bounce, uint tile, float moment) {
    vec3 sum = bounce.glow, start = above(bounce.position, bounce.normal);
    FOR_EACH(index, set_of(tile, LIGHTS)) {
        if (reaches(index, bounce.position)) {
            Light light = light_at(index, moment);
            sum += shadowed(bounced(light.source, bounce), light, index, start, NOW);
        }
    }
    return sum;
}

vec3 shade(uvec2 pixel) {
    if (!shows_surface(pixel)) {
        return storable(frame.ambient);
    }
    Surface surface = surface_at(pixel);
    uint tile = tile_of(pixel);
    float moment = moment_of(pixel);
    vec3 radiance = materials[surface.index].emission + direct_light(surface, tile, moment);
    Reflectance reflectance = reflectance_of(surface);
    radiance += (reflectance.specular + reflectance.diffuse) * frame.ambient;
    for (uint number = 0u; number < path_count(); number++) {
        Path path = start_path(surface, reflectance, pixel, number);
        Hit hit = follow(path, tile, NOW);
        if (hit.occluder != NO_OCCLUDER) {
            radiance += bounced_light(bounce_at(path, hit), tile, moment);
        }
    }
    return storable(radiance);
}

#endif
