// Shadow maps.
//
// A result is the fraction of the light that arrives: 1 is lit. The sampler should compare with LESS_OR_EQUAL and
// filter linearly. Lookups are at level 0, so these functions are safe in any stage and under any condition.

#ifndef SD_SHADOW_GLSL
#define SD_SHADOW_GLSL

/// Four shadow maps of one light, each for a slice of the view. Repeat the last of `ends` to use fewer.
struct SdCascades {
    mat4 world_to_clip[4]; // For each layer of the map, the matrix that it was drawn with.
    vec4 ends;             // The view depth at which each slice ends, ascending.
};

/// Where `position` lies in a shadow map that was drawn with `world_to_clip`: texture coordinates, and depth.
vec3 sd_shadow_coordinate(mat4 world_to_clip, vec3 position) {
    vec4 clip = world_to_clip * vec4(position, 1.0);
    vec3 projected = clip.xyz / clip.w;
    return vec3(projected.xy * 0.5 + 0.5, projected.z);
}

/// Percentage-closer filtering: the mean of 3 x 3 comparisons, one texel apart.
float sd_shadow_pcf(highp sampler2DShadow map, vec3 coordinate) {
    vec2 texel = 1.0 / vec2(textureSize(map, 0));
    float lit = 0.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            lit += textureLod(map, coordinate + vec3(vec2(x, y) * texel, 0.0), 0.0);
        }
    }
    return lit / 9.0;
}

/// Percentage-closer filtering in one layer of an array of shadow maps.
float sd_shadow_pcf_layer(highp sampler2DArrayShadow map, vec3 coordinate, int layer) {
    vec2 texel = 1.0 / vec2(textureSize(map, 0).xy);
    float lit = 0.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            // Core GLSL has no `textureLod` for this type of sampler.
            lit += textureGrad(map, vec4(coordinate.xy + vec2(x, y) * texel, layer, coordinate.z), vec2(0), vec2(0));
        }
    }
    return lit / 9.0;
}

/// The slice that holds `view_depth`, from 0 to 3, or 4 beyond the last.
int sd_cascade_index(vec4 ends, float view_depth) {
    return int(dot(step(ends, vec4(view_depth)), vec4(1.0)));
}

/// The filtered shadow at `position`, which is `view_depth` in front of the camera. Beyond the last slice all is lit.
/// `bias` is taken off the depth, so that a surface does not shadow itself.
float sd_cascaded_shadow(highp sampler2DArrayShadow map, SdCascades cascades, vec3 position, float view_depth,
                         float bias) {
    int layer = sd_cascade_index(cascades.ends, view_depth);
    if (layer > 3) {
        return 1.0;
    }
    // Indexing a parameter by a variable would copy all four matrices to memory.
    mat4 world_to_clip = layer < 2 ? (layer == 0 ? cascades.world_to_clip[0] : cascades.world_to_clip[1])
                                   : (layer == 2 ? cascades.world_to_clip[2] : cascades.world_to_clip[3]);
    return sd_shadow_pcf_layer(map, sd_shadow_coordinate(world_to_clip, position) - vec3(0.0, 0.0, bias), layer);
}

#endif
