// What the rest of the library shares.

#ifndef SD_MATH_GLSL
#define SD_MATH_GLSL

/// The ratio of a circle's circumference to its diameter.
const float SD_PI = 3.14159265358979;

/// `v` at length 1. A zero vector gives zero, where `normalize` gives NaN.
vec3 sd_safe_normalize(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-20));
}

/// A right-handed orthonormal frame whose third column is the unit vector `n`, by the formula of Duff and others.
mat3 sd_frame_around(vec3 n) {
    float side = n.z < 0.0 ? -1.0 : 1.0;
    vec2 lean = n.xy / (side + n.z);
    vec3 first = vec3(1.0, 0.0, 0.0) - side * vec3(lean.x * n.xy, n.x);
    vec3 second = vec3(0.0, side, 0.0) - vec3(lean.y * n.xy, n.y);
    return mat3(first, second, n);
}

#endif
