#version 460
// Brings the box and the sets of a touched tile up to date. One workgroup is for one tile.

#define PREPARED
#include "reach.glsl"
#include "set_builder.glsl"
#include "surface.glsl"
#include "tiles.glsl"

shared Box parts[BUILDERS];

Box joined(Box a, Box b) {
    return Box(min(a.low, b.low), max(a.high, b.high));
}

Box measure(uint tile) {
    uint own = gl_LocalInvocationIndex;
    Box box = Box(vec3(FAR), vec3(-FAR));
    for (uint place = own; place < TILE_SIDE * TILE_SIDE; place += BUILDERS) {
        uvec2 pixel = first_pixel(tile) + uvec2(place % TILE_SIDE, place / TILE_SIDE);
        if (is_in_picture(pixel) && shows_surface(pixel)) {
            vec3 position = position_at(pixel);
            box = joined(box, Box(position, position));
        }
    }
    parts[own] = box;
    for (uint stride = BUILDERS / 2u; stride > 0u; stride /= 2u) {
        barrier();
        if (own < stride) {
            parts[own] = joined(parts[own], parts[own + stride]);
        }
    }
    barrier();
    return parts[0];
}

bool is_disturbed(uint light) {
    FOR_EACH(occluder, CHANGED_OCCLUDERS) {
        if (contains(casters_of(light), occluder)) {
            return true;
        }
    }
    return contains(CHANGED_LIGHTS, light);
}

void insert_what_is_near(Box box) {
    for (uint light = gl_LocalInvocationIndex; light < frame.light_count; light += BUILDERS) {
        if (light_is_near(light, box)) {
            insert(LIGHTS, light);
            if (is_disturbed(light)) {
                insert(DISTURBED_LIGHTS, light);
            }
        }
    }
    for (uint occluder = gl_LocalInvocationIndex; occluder < frame.occluder_count; occluder += BUILDERS) {
        if (occluder_is_near(occluder, box)) {
            insert(NEARBY_OCCLUDERS, occluder);
        }
    }
}

void main() {
    uint tile;
    if (!take_tile(tile)) {
        return;
    }
    Box box;
    if (is_stale(tile)) {
        box = measure(tile);
        if (gl_LocalInvocationIndex == 0u) {
            boxes[tile] = box;
        }
    } else {
        box = boxes[tile];
    }
    begin_sets(SETS_PER_TILE);
    if (shows_surfaces(box)) {
        insert_what_is_near(box);
    }
    end_sets(set_of(tile, 0u), SETS_PER_TILE);
}
