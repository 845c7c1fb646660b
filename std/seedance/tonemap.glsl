// Tone mapping: from linear radiance, which has no upper limit, to linear color from 0 to 1.

#ifndef SD_TONEMAP_GLSL
#define SD_TONEMAP_GLSL

/// Reinhard's curve on each channel, stretched so that the radiance `white` and above gives 1.
vec3 sd_tonemap_reinhard(vec3 radiance, float white) {
    vec3 x = clamp(radiance, 0.0, white);
    return x * (1.0 + x / (white * white)) / (1.0 + x);
}

/// Narkowicz's fit of the ACES film curve. It is bright: scale the radiance by 0.6 to match ACES itself.
vec3 sd_tonemap_aces(vec3 radiance) {
    // The curve passes 1 before 8.
    vec3 x = clamp(radiance, 0.0, 8.0);
    return min(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 1.0);
}

/// Hable's film curve, scaled so that the radiance `white` and above gives 1. The usual `white` is 11.2.
vec3 sd_tonemap_hable(vec3 radiance, float white) {
    vec4 x = vec4(clamp(radiance, 0.0, white), white);
    // The published quotient less its offset, over one denominator, so that black is exactly 0.
    vec4 curve = x * (0.14 * x + 1.0 / 60.0) / (x * (0.15 * x + 0.5) + 0.06);
    return curve.rgb / curve.a;
}

#endif
