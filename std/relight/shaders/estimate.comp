#version 460
// Adds each pixel's change to its drift, and masks those that have drifted too far, with their neighbours. One
// workgroup is for one touched tile.

#include "change.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;

// The part of the threshold that a pixel may drift. The rest is for the changes that the host holds back, and for what
// the estimate misses.
const float ALLOWED_DRIFT = 0.7;

const uint WHOLE_ROW = (1u << TILE_SIDE) - 1u;

shared uint seeds[TILE_SIDE];

bool drifts_too_far(uvec2 pixel) {
    float drift = imageLoad(drifts, ivec2(pixel)).x, limit = ALLOWED_DRIFT * frame.threshold;
#ifdef BY_RADIUS
    drift += change_by_radius(pixel);
#else
    drift += estimate_change(pixel, limit - drift);
#endif
    imageStore(drifts, ivec2(pixel), vec4(drift));
    return drift > limit;
}

// Masks what the widened seeds cover of a row that may lie above or below the tile: in the tile on the left if `column`
// is -1, and on the right if it is 1.
void widen(uint tile, int column, int row) {
    int reach = int(frame.expansion);
    uint near = 0u;
    for (int other = max(row - reach, 0); other <= min(row + reach, int(TILE_SIDE) - 1); other++) {
        near |= seeds[other];
    }
    uint rightward = 0u, leftward = 0u;
    for (int shift = 0; shift <= reach; shift++) {
        rightward |= near << shift;
        leftward |= near << TILE_SIDE >> shift;
    }
    uint bits = column < 0 ? leftward : column > 0 ? rightward >> TILE_SIDE : rightward | leftward >> TILE_SIDE;
    // Negative coordinates wrap to beyond the picture.
    uvec2 pixel = first_pixel(tile) + uvec2(column * int(TILE_SIDE), row);
    if ((bits & WHOLE_ROW) != 0u && is_in_picture(pixel)) {
        add_to_mask(pixel, bits & WHOLE_ROW);
    }
}

void main() {
    uint tile;
    if (!take_tile(tile)) {
        return;
    }
    uvec2 place = gl_LocalInvocationID.xy, pixel = first_pixel(tile) + place;
    if (is_stale(tile)) {
        if (is_in_picture(pixel)) {
            imageStore(drifts, ivec2(pixel), vec4(STALE));
            if (place.x == 0u) {
                add_to_mask(pixel, WHOLE_ROW);
            }
        }
        return;
    }
    if (place.x == 0u) {
        seeds[place.y] = 0u;
    }
    barrier();
    if (is_in_picture(pixel) && shows_surface(pixel) && drifts_too_far(pixel)) {
        atomicOr(seeds[place.y], 1u << place.x);
    }
    barrier();
    uint own = gl_LocalInvocationIndex;
    if (own < 3u * (TILE_SIDE + 2u * frame.expansion)) {
        widen(tile, int(own % 3u) - 1, int(own / 3u) - int(frame.expansion));
    }
}
