// Tiles of the picture, and the queues of tiles and pixels that indirect dispatches work through.

#ifndef TILES_GLSL
#define TILES_GLSL

#include "resources.glsl"

const uint TILE_QUEUE = 0u, PIXEL_QUEUE = 1u;
const uint PIXELS_PER_GROUP = 64u;

uint tile_count() {
    return frame.tiles.x * frame.tiles.y;
}

uint tile_of(uvec2 pixel) {
    return pixel.y / TILE_SIDE * frame.tiles.x + pixel.x / TILE_SIDE;
}

uvec2 first_pixel(uint tile) {
    return uvec2(tile % frame.tiles.x, tile / frame.tiles.x) * TILE_SIDE;
}

bool is_in_picture(uvec2 pixel) {
    return all(lessThan(pixel, frame.size));
}

bool is_stale(uint tile) {
    return frame.has_stale_tiles && (stale_tiles[tile / 32u] >> tile % 32u & 1u) != 0u;
}

// Masks the pixels of a tile's row that `bits` names. `pixel` is any in that row.
void add_to_mask(uvec2 pixel, uint bits) {
    atomicOr(mask[tile_of(pixel) * TILE_SIDE + pixel.y % TILE_SIDE], bits);
}

// Makes room for `count` items, and returns the place of the first. Workgroups come in whole rows, because a device
// may allow no more than 65,535 along an axis.
uint enqueue(uint queue, uint count, uint items_per_group) {
    uint first = atomicAdd(queues[queue].count, count);
    uint row = queues[queue].columns * items_per_group;
    uint rows = (first + count + row - 1u) / row;
    if (rows > (first + row - 1u) / row) {
        atomicMax(queues[queue].rows, rows);
    }
    return first;
}

uint group_number() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

// The tile of this workgroup, if it has one.
bool take_tile(out uint tile) {
    bool has_one = group_number() < queues[TILE_QUEUE].count;
    tile = has_one ? touched_tiles[group_number()] : 0u;
    return has_one;
}

// The pixel of this invocation, if it has one.
bool take_pixel(out uvec2 pixel) {
    uint place = group_number() * PIXELS_PER_GROUP + gl_LocalInvocationIndex;
    bool has_one = place < queues[PIXEL_QUEUE].count;
    uint both = has_one ? masked_pixels[place] : 0u;
    pixel = uvec2(both & 0xFFFFu, both >> 16);
    return has_one;
}

#endif
