// How much a pixel has changed since the last frame. Only the lights that are disturbed are looked at.
//
// The change is bounded by the sum of each light's along each path, so nothing cancels. A gradient knows nothing of
// shadow edges, so the shadow is looked up at both ends of the move.

#ifndef CHANGE_GLSL
#define CHANGE_GLSL

#include "display.glsl"
#include "lights.glsl"
#include "paths.glsl"
#include "tiles.glsl"

// A change that no threshold lets pass.
const float UNBOUNDED = 1.0;

// So many lights are cheap to estimate, whatever part of a tile's they are.
const uint FEW_LIGHTS = 4u;

// Estimating a changed light takes about three times as long as shading with any light.
bool is_cheaper_to_shade(uint tile) {
    uint near = set_of(tile, LIGHTS), changed = count_common(near, CHANGED_LIGHTS);
    return changed > FEW_LIGHTS && 3u * changed > count_common(near, near);
}

bool reaches_or_reached(uint light, vec3 position) {
    return reaches(NOW + light, position) || reaches(BEFORE + light, position);
}

// Whether a disturbed light has itself changed, or an occluder has that is or was in its way to `start`.
bool is_disturbed_at(uint index, vec3 start, float moment) {
    if (contains(CHANGED_LIGHTS, index)) {
        return true;
    }
    Beam beam = beam_to(light_at(index, moment), start);
    FOR_EACH(caster, casters_of(index)) {
        if (contains(CHANGED_OCCLUDERS, caster)
            && (may_dim(beam, occluders[NOW + caster].bounds) || may_dim(beam, occluders[BEFORE + caster].bounds))) {
            return true;
        }
    }
    return false;
}

vec3 direct_change(Surface surface, uint tile, float moment) {
    vec3 sum = vec3(0.0), start = above(surface.position, surface.normal);
    FOR_EACH(index, set_of(tile, DISTURBED_LIGHTS)) {
        if (reaches_or_reached(index, surface.position) && is_disturbed_at(index, start, moment)) {
            Light now = light_at(NOW + index, moment), before = light_at(BEFORE + index, moment);
            vec3 is, was;
            reflect_both(now.source, before.source, surface, is, was);
            sum += abs(shadowed(is, now, index, start, NOW) - shadowed(was, before, index, start, BEFORE));
        }
    }
    return sum;
}

vec3 bounced_change(Bounce bounce, uint tile, float moment) {
    vec3 sum = vec3(0.0), start = above(bounce.position, bounce.normal);
    FOR_EACH(index, set_of(tile, DISTURBED_LIGHTS)) {
        if (reaches_or_reached(index, bounce.position) && is_disturbed_at(index, start, moment)) {
            Light now = light_at(NOW + index, moment), before = light_at(BEFORE + index, moment);
            vec3 is = shadowed(bounced(now.source, bounce), now, index, start, NOW);
            sum += abs(is - shadowed(bounced(before.source, bounce), before, index, start, BEFORE));
        }
    }
    return sum;
}

bool has_moved(Hit hit) {
    return hit.occluder != NO_OCCLUDER && contains(CHANGED_OCCLUDERS, hit.occluder);
}

// The most that a change of this size, up or down, can show in a pixel of this radiance.
float visible_change(vec3 radiance, vec3 change) {
    vec3 lowest = max(radiance - change, 0.0);
    return visible_difference(lowest, lowest + storable(change), frame.exposure);
}

// Once it is known to be above `enough`, the rest is not worked out.
float estimate_change(uvec2 pixel, float enough) {
    uint tile = tile_of(pixel);
    if (is_cheaper_to_shade(tile)) {
        return UNBOUNDED;
    }
    Surface surface = surface_at(pixel);
    float moment = moment_of(pixel);
    vec3 radiance = imageLoad(kept, ivec2(pixel)).rgb, change = direct_change(surface, tile, moment);
    float direct = visible_change(radiance, change);
    if (direct > enough) {
        return direct;
    }
    Reflectance reflectance = reflectance_of(surface);
    bool is_near_motion = count_common(set_of(tile, NEARBY_OCCLUDERS), CHANGED_OCCLUDERS) > 0u;
    for (uint number = 0u; number < path_count(); number++) {
        Path path = start_path(surface, reflectance, pixel, number);
        Hit hit = follow(path, tile, NOW);
        // A path that ends elsewhere than it did sees all lights anew.
        if (is_near_motion && (has_moved(hit) || has_moved(follow(path, tile, BEFORE)))) {
            return UNBOUNDED;
        }
        if (hit.occluder != NO_OCCLUDER) {
            change += bounced_change(bounce_at(path, hit), tile, moment);
        }
    }
    return visible_change(radiance, change);
}

// The plain rule that the estimate is measured against: all has changed that is within a disturbed light's range.
float change_by_radius(uvec2 pixel) {
    vec3 position = position_at(pixel);
    FOR_EACH(index, set_of(tile_of(pixel), DISTURBED_LIGHTS)) {
        if (reaches_or_reached(index, position)) {
            return UNBOUNDED;
        }
    }
    return 0.0;
}

#endif
