// Builds sets in shared memory. Every invocation of the workgroup has to call `begin_sets` and `end_sets`.

#ifndef SET_BUILDER_GLSL
#define SET_BUILDER_GLSL

#include "sets.glsl"

const uint BUILDERS = 64u;
layout(local_size_x = BUILDERS) in;

shared uint drafts[SETS_PER_TILE][SET_WORDS];

void begin_sets(uint count) {
    if (gl_LocalInvocationIndex < SET_WORDS) {
        for (uint draft = 0u; draft < count; draft++) {
            drafts[draft][gl_LocalInvocationIndex] = 0u;
        }
    }
    barrier();
}

void insert(uint draft, uint index) {
    atomicOr(drafts[draft][0], 1u << index / 32u);
    atomicOr(drafts[draft][1u + index / 32u], 1u << index % 32u);
}

void end_sets(uint first, uint count) {
    barrier();
    if (gl_LocalInvocationIndex < SET_WORDS) {
        for (uint draft = 0u; draft < count; draft++) {
            sets[(first + draft) * SET_WORDS + gl_LocalInvocationIndex] = drafts[draft][gl_LocalInvocationIndex];
        }
    }
}

#endif
