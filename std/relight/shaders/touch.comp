#version 460
// Queues the tiles that a change may touch, so that the others cost nothing more. One invocation is for one tile.

#include "reach.glsl"
#include "tiles.glsl"

layout(local_size_x = 64) in;

// Whether an occluder may stand, or have stood, between a light and any of the sphere `paths`.
bool may_come_between(uint occluder, uint index, vec4 paths) {
    Light light = lights[index];
    Beam beam = beam_to(light, paths.xyz);
    beam.radius += distance(beam.ray, beam_to(advanced(light, frame.shutter), paths.xyz).ray);
    vec4 margin = vec4(0.0, 0.0, 0.0, paths.w);
    return may_dim(beam, occluders[NOW + occluder].bounds + margin)
        || may_dim(beam, occluders[BEFORE + occluder].bounds + margin);
}

bool is_touched(uint tile) {
    Box box = boxes[tile];
    if (!shows_surfaces(box)) {
        return false;
    }
    FOR_EACH(changed, CHANGED_LIGHTS) {
        if (light_is_near(changed, box)) {
            return true;
        }
    }
    FOR_EACH(occluder, CHANGED_OCCLUDERS) {
        if (occluder_is_near(occluder, box)) {
            return true;
        }
        FOR_EACH(light, set_of(tile, LIGHTS)) {
            if (contains(casters_of(light), occluder) && may_come_between(occluder, light, sphere_around_paths(box))) {
                return true;
            }
        }
    }
    return false;
}

void main() {
    uint tile = gl_GlobalInvocationID.x;
    if (tile < tile_count() && (is_stale(tile) || is_touched(tile))) {
        touched_tiles[enqueue(TILE_QUEUE, 1u, 1u)] = tile;
    }
}
