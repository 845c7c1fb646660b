#version 460
// Moves the mask's pixels into their queue, a tile at a time, so that those which are shaded together have the same
// lights. One invocation is for one row of a tile.

#include "sets.glsl"
#include "tiles.glsl"

const uint TILES_PER_GROUP = 16u;
layout(local_size_x = TILE_SIDE, local_size_y = TILES_PER_GROUP) in;

shared uint row_counts[TILES_PER_GROUP][TILE_SIDE];
shared uint tile_counts[TILES_PER_GROUP];
shared uint group_start;

void main() {
    uint row = gl_LocalInvocationID.x, own = gl_LocalInvocationID.y, tile = gl_WorkGroupID.x * TILES_PER_GROUP + own;
    uvec2 first = first_pixel(tile) + uvec2(0u, row);
    uint bits = tile < tile_count() ? mask[tile * TILE_SIDE + row] : 0u;
    if (bits != 0u) {
        mask[tile * TILE_SIDE + row] = 0u;
        bits &= (1u << min(frame.size.x - first.x, TILE_SIDE)) - 1u;
    }
    uint count = uint(bitCount(bits)), place = 0u;
    row_counts[own][row] = count;
    barrier();

    for (uint earlier = 0u; earlier < row; earlier++) {
        place += row_counts[own][earlier];
    }
    bool ends_tile = row == TILE_SIDE - 1u;
    if (ends_tile) {
        tile_counts[own] = place + count;
    }
    barrier();

    for (uint earlier = 0u; earlier < own; earlier++) {
        place += tile_counts[earlier];
    }
    if (ends_tile && own == TILES_PER_GROUP - 1u) {
        group_start = place + count > 0u ? enqueue(PIXEL_QUEUE, place + count, PIXELS_PER_GROUP) : 0u;
    }
    barrier();

    for (place += group_start; bits != 0u; place++) {
        masked_pixels[place] = (first.x + take_lowest_bit(bits)) | first.y << 16;
    }
}
