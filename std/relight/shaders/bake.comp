#version 460
// Integrates each material's BRDF into its table. One workgroup is for one material.

#define PREPARED
#include <seedance/environment.glsl>
#include "resources.glsl"

layout(local_size_x = TABLE_COSINES) in;

const uint SAMPLES = 256u;

void main() {
    float cosine = float(gl_LocalInvocationIndex) / float(TABLE_COSINES - 1u);
    tables[gl_GlobalInvocationID.x] = sd_integrate_split_sum(cosine, materials[gl_WorkGroupID.x].roughness, SAMPLES);
}
