// Motion blur. This file turns on GL_SEEDANCE_lighting.
//
// `pixel` decides the pattern of the samples: in a fragment shader, pass `uvec2(gl_FragCoord.xy)`.

#ifndef SD_MOTION_GLSL
#define SD_MOTION_GLSL

#extension GL_SEEDANCE_lighting : require

/// The time of sample `index` of `count`, for a shutter that is open for `exposure` around `time`. Each sample has its
/// own equal part of the exposure, and neighbouring pixels take different moments of that part.
float sd_shutter_time(float time, float exposure, highp uvec2 pixel, uint index, uint count) {
    float part = exposure / float(count);
    return dt_sample(time - 0.5 * exposure + float(index) * part, part, pixel, 0u);
}

/// The mean of `samples` lookups in `picture` along `motion`, which is how far the point at `uv` moves in texture
/// coordinates while the shutter is open.
vec4 sd_motion_blur(highp sampler2D picture, vec2 uv, vec2 motion, highp uvec2 pixel, uint samples) {
    vec4 sum = vec4(0.0);
    for (uint index = 0u; index < samples; index++) {
        sum += textureLod(picture, uv + motion * sd_shutter_time(0.0, 1.0, pixel, index, samples), 0.0);
    }
    return sum / float(samples);
}

#endif
