// Lights as functions of time, and their shadows.

#ifndef LIGHTS_GLSL
#define LIGHTS_GLSL

#include "sets.glsl"
#include "shapes.glsl"

// A directional light casts shadows from this far away.
const float SUN_DISTANCE = 1e4;

// A penumbra lies within this many of the light's radii of its occluder. The root of 3 is for a box's corners.
const float PENUMBRA = 1.75;

// The moment at which a pixel sees the lights, in seconds after the scene's. It is the same in every frame.
float moment_of(uvec2 pixel) {
    return dt_sample(0.0, frame.shutter, pixel, 0u);
}

Light advanced(Light light, float seconds) {
    light.source.position += light.velocity * seconds;
    light.source.direction = sd_safe_normalize(light.source.direction + light.direction_rate * seconds);
    light.source.intensity = max(light.source.intensity + light.intensity_rate * seconds, 0.0);
    return light;
}

Light light_at(uint index, float moment) {
    Light light = lights[index];
    if (frame.shutter > 0.0) {
        light = advanced(light, moment);
    }
    return light;
}

bool reaches(uint light, vec3 position) {
    vec4 bounds = lights[light].bounds;
    return squared(position - bounds.xyz) < bounds.w * bounds.w;
}

// The cone from a point to a light's disc.
struct Beam {
    vec3 start;
    vec3 ray;
    float radius;
};

Beam beam_to(Light light, vec3 start) {
    if (light.source.kind == SD_DIRECTIONAL_LIGHT) {
        return Beam(start, -light.source.direction * SUN_DISTANCE, light.radius * SUN_DISTANCE);
    }
    return Beam(start, light.source.position - start, light.radius);
}

// False only if nothing within the sphere `bounds` dims the beam.
bool may_dim(Beam beam, vec4 bounds) {
    float span = length(beam.ray), margin = PENUMBRA * beam.radius;
    vec3 direction = beam.ray / max(span, 1e-9), to_centre = bounds.xyz - beam.start;
    float along = clamp(dot(to_centre, direction), 0.0, span);
    float farthest_fraction = min((along + bounds.w) * (1.0 / max(span - margin, 1e-9)), 1.0);
    float limit = bounds.w + margin * farthest_fraction;
    return bounds.w > 0.0 && squared(to_centre - along * direction) < limit * limit;
}

float unblocked(Beam beam, Occluder occluder) {
    vec3 start = beam.start - occluder.bounds.xyz;
    float clearance;
    if (occluder.radius > 0.0) {
        clearance = capsule_clearance(start, beam.ray, occluder.extent, occluder.radius);
    } else {
        vec3 ray = unrotate(occluder.rotation, beam.ray);
        clearance = box_clearance(unrotate(occluder.rotation, start), ray, occluder.extent, beam.radius);
    }
    return smoothstep(-beam.radius, beam.radius, clearance);
}

// What the occluders, as they are `when`, leave of the `radiance` that a light brings to `start`.
vec3 shadowed(vec3 radiance, Light light, uint index, vec3 start, uint when) {
    if (largest(abs(radiance)) > 0.0) {
        Beam beam = beam_to(light, start);
        float visibility = 1.0;
        FOR_EACH(caster, casters_of(index)) {
            if (may_dim(beam, occluders[when + caster].bounds)) {
                visibility *= unblocked(beam, occluders[when + caster]);
                if (visibility == 0.0) {
                    break;
                }
            }
        }
        radiance *= visibility;
    }
    return radiance;
}

#endif
