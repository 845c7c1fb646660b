// How visible a difference in radiance is. The threshold is in these units.

#ifndef DISPLAY_GLSL
#define DISPLAY_GLSL

#include <seedance/color.glsl>

// A drift that only an exact value may replace, since the kept one is of another surface.
const float STALE = 1e9;

// Within what a 16-bit float holds.
vec3 storable(vec3 radiance) {
    return clamp(radiance, 0.0, 65504.0);
}

// From 0 to 1. The curve only ever gets flatter.
vec3 displayed(vec3 radiance, float exposure) {
    vec3 exposed = radiance * exposure;
    return sd_linear_to_srgb(exposed / (1.0 + exposed));
}

float visible_difference(vec3 a, vec3 b, float exposure) {
    vec3 difference = abs(displayed(a, exposure) - displayed(b, exposure));
    return max(difference.r, max(difference.g, difference.b));
}

#endif
