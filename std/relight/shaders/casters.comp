#version 460
// Finds the occluders that may cast a light's shadows. One workgroup is for one light.

#define PREPARED
#include "reach.glsl"
#include "set_builder.glsl"

bool may_cast(uint occluder, uint light, uint when) {
    vec4 bounds = lights[when + light].bounds;
    float margin = PENUMBRA * lights[when + light].radius + frame.bias;
    return bounds.w > 0.0 && occupies(when + occluder, vec4(bounds.xyz, bounds.w + margin));
}

void main() {
    uint light = gl_WorkGroupID.x;
    begin_sets(1u);
    for (uint occluder = gl_LocalInvocationIndex; occluder < frame.occluder_count; occluder += BUILDERS) {
        if (may_cast(occluder, light, NOW) || may_cast(occluder, light, BEFORE)) {
            insert(0u, occluder);
        }
    }
    end_sets(casters_of(light), 1u);
}
