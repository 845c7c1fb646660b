// All that the passes share with each other and with the host.

#ifndef RESOURCES_GLSL
#define RESOURCES_GLSL

#extension GL_SEEDANCE_lighting : require
#include <seedance/light.glsl>

// The passes that prepare the tables and the sets define this as nothing.
#ifndef PREPARED
#define PREPARED readonly
#endif

const uint TILE_SIDE = 16u;
const uint TABLE_COSINES = 32u;

// The most lights, and the most occluders: what a set can hold.
const uint CAPACITY = 32u * 32u;

// Add one of these to the index of a light or an occluder, for its state in this frame or in the last.
const uint NOW = 0u, BEFORE = CAPACITY;

struct Light {
    vec4 bounds; // A sphere around all that it lights while the shutter is open. The radius is 0 if it is dark.
    SdLight source;
    vec3 velocity;
    float radius;
    vec3 direction_rate;
    float intensity_rate;
};

struct Occluder {
    vec4 bounds;   // A sphere around it, with the same centre. The radius is 0 if the slot is empty.
    vec4 rotation; // Of a box, as a quaternion.
    vec3 extent;   // Half of a box's size, or of a capsule's axis.
    float radius;  // Of a capsule; 0 for a box.
    uint material;
};

struct Material {
    vec3 albedo;
    float metallic;
    vec3 emission;
    float roughness;
    float bands; // Of toon shading, or 0.
};

// Around the surfaces that a tile shows. If it shows none, `low` is above `high`.
struct Box {
    vec3 low;
    vec3 high;
};

// The arguments of an indirect dispatch, and how many items it is for.
struct Queue {
    uint columns;
    uint rows;
    uint layers;
    uint count;
};

layout(binding = 0) uniform Frame {
    mat4 clip_to_world;
    vec3 eye;
    float exposure;
    vec3 ambient;
    float threshold;
    uvec2 size;
    uvec2 tiles;
    uint light_count;
    uint occluder_count;
    uint material_count;
    uint expansion;
    float blend_weight;
    float shutter;
    float bias;
    float bounce_distance;
    uint diffuse_paths;
    bool has_stale_tiles;
} frame;

layout(binding = 1) uniform sampler2D depths;
layout(binding = 2) uniform sampler2D normals;
layout(binding = 3) uniform sampler2D albedos;
layout(binding = 4) uniform usampler2D material_indices;

layout(binding = 5, rgba16f) uniform image2D kept;
layout(binding = 6, rgba16f) uniform image2D traced;
// How far each kept pixel may be from the truth, in the units of the threshold.
layout(binding = 7, r32f) uniform image2D drifts;

layout(binding = 8) readonly buffer Lights { Light lights[]; };
layout(binding = 9) readonly buffer Occluders { Occluder occluders[]; };
layout(binding = 10) readonly buffer Materials { Material materials[]; };
// A bit for each tile whose part of the G-buffer is new.
layout(binding = 11) readonly buffer StaleTiles { uint stale_tiles[]; };

// For each material, the split sum's scale and bias at evenly spaced cosines from 0 to 1.
layout(binding = 12) PREPARED buffer Tables { vec2 tables[]; };
layout(binding = 13) PREPARED buffer Boxes { Box boxes[]; };
layout(binding = 14) PREPARED buffer Sets { uint sets[]; };

layout(binding = 15) buffer Queues { Queue queues[2]; };
layout(binding = 16) buffer TouchedTiles { uint touched_tiles[]; };
layout(binding = 17) buffer MaskedPixels { uint masked_pixels[]; };
// A word for each row of each tile, with a bit for each pixel that is to be shaded.
layout(binding = 18) buffer Mask { uint mask[]; };

#endif
