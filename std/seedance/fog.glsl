// Fog.
//
// A result is the fraction of a surface's light that gets through: `mix(fog_color, radiance, fraction)`.

#ifndef SD_FOG_GLSL
#define SD_FOG_GLSL

/// The Beer-Lambert law, over a path of the length `path` through even fog.
float sd_fog(float density, float path) {
    return exp(-density * path);
}

/// The same between two points, in fog that has `density` at y = 0 and thins upward as `exp(-falloff * y)`.
float sd_height_fog(float density, float falloff, vec3 eye, vec3 position) {
    bool thins = falloff * (position.y - eye.y) >= 0.0;
    float thick_end = thins ? eye.y : position.y;
    float thin_end = thins ? position.y : eye.y;
    // The mean density is that at the thick end, times (1 - exp(-rise)) / rise, which needs its series near 0.
    float rise = falloff * (thin_end - thick_end);
    float mean = rise < 0.05 ? 1.0 - rise * (0.5 - rise * (1.0 / 6.0 - rise / 24.0)) : (1.0 - exp(-rise)) / rise;
    return sd_fog(density * exp(-falloff * thick_end) * mean, distance(eye, position));
}

#endif
