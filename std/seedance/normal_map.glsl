// Normal mapping.
//
// A frame takes tangent space to the space of the normal. Its columns are the tangent, the bitangent and the normal.

#ifndef SD_NORMAL_MAP_GLSL
#define SD_NORMAL_MAP_GLSL

#include <seedance/math.glsl>

/// The tangent-space normal that the red and green of a texel stand for; blue follows from them, so two-channel maps
/// work too. `strength` scales the slope: 0 is flat, and 1 is as drawn.
vec3 sd_unpack_normal(vec2 texel, float strength) {
    vec2 lean = texel * 2.0 - 1.0;
    return normalize(vec3(lean * strength, sqrt(max(1.0 - dot(lean, lean), 1e-6))));
}

/// The orthonormal frame of an interpolated normal and tangent. `tangent.w` is 1, or -1 where the map is mirrored.
mat3 sd_tangent_frame(vec3 normal, vec4 tangent) {
    vec3 n = sd_safe_normalize(normal);
    vec3 t = sd_safe_normalize(tangent.xyz - n * dot(n, tangent.xyz));
    return mat3(t, cross(n, t) * tangent.w, n);
}

/// The same frame for a mesh without tangents, from `dFdx` and `dFdy` of the position and of the texture coordinates.
/// The tangent points the way that u grows, and the bitangent to the side where v grows.
mat3 sd_derivative_frame(vec3 normal, vec3 position_dx, vec3 position_dy, vec2 uv_dx, vec2 uv_dy) {
    // The inverse of the 2 x 2 matrix of the coordinates' derivatives, scaled to keep clear of underflow.
    float orientation = uv_dx.x * uv_dy.y < uv_dx.y * uv_dy.x ? -1.0 : 1.0;
    float scale = orientation / max(length(vec4(uv_dx, uv_dy)), 1e-15);
    vec3 along_u = (position_dx * uv_dy.y - position_dy * uv_dx.y) * scale;
    vec3 along_v = (position_dy * uv_dx.x - position_dx * uv_dy.x) * scale;
    return sd_tangent_frame(normal, vec4(along_u, dot(cross(normal, along_u), along_v) < 0.0 ? -1.0 : 1.0));
}

#endif
