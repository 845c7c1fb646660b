// Sets of lights or occluders. A set is 32 words of bits, after a summary that says which of them are not zero.
//
// Members come out in ascending order, and a light or an occluder that is out of reach has no effect at all. So a
// larger set than is needed gives the same picture.

#ifndef SETS_GLSL
#define SETS_GLSL

#include "resources.glsl"

const uint SET_WORDS = 33u;

// The host writes these two.
const uint CHANGED_LIGHTS = 0u, CHANGED_OCCLUDERS = 1u;

// The occluders that may cast a shadow of a light.
uint casters_of(uint light) {
    return 2u + light;
}

// A tile has a set of each kind: the lights that reach it or its paths, those of them that have changed or whose
// casters have, and the occluders that its paths may hit.
const uint LIGHTS = 0u, DISTURBED_LIGHTS = 1u, NEARBY_OCCLUDERS = 2u, SETS_PER_TILE = 3u;

uint set_of(uint tile, uint kind) {
    return casters_of(CAPACITY) + tile * SETS_PER_TILE + kind;
}

bool contains(uint set, uint index) {
    return (sets[set * SET_WORDS + 1u + index / 32u] >> index % 32u & 1u) != 0u;
}

// What is left of a walk through a set.
struct Members {
    uint first_word;
    uint summary;
    uint word;
    uint bits;
};

Members members(uint set) {
    return Members(set * SET_WORDS + 1u, sets[set * SET_WORDS], 0u, 0u);
}

uint take_lowest_bit(inout uint bits) {
    uint lowest = uint(findLSB(bits));
    bits &= bits - 1u;
    return lowest;
}

bool next(inout Members rest, out uint index) {
    if (rest.bits == 0u && rest.summary != 0u) {
        rest.word = take_lowest_bit(rest.summary);
        rest.bits = sets[rest.first_word + rest.word];
    }
    bool has_one = rest.bits != 0u;
    index = rest.word * 32u + take_lowest_bit(rest.bits);
    return has_one;
}

uint count_common(uint a, uint b) {
    uint count = 0u;
    for (uint summary = sets[a * SET_WORDS] & sets[b * SET_WORDS]; summary != 0u;) {
        uint word = 1u + take_lowest_bit(summary);
        count += uint(bitCount(sets[a * SET_WORDS + word] & sets[b * SET_WORDS + word]));
    }
    return count;
}

#define FOR_EACH(index, set) \
    uint index; \
    for (Members rest_of_##index = members(set); next(rest_of_##index, index);)

#endif
