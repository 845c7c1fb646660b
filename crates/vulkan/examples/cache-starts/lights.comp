#version 450
// Eight GGX lights on one surface: in a loop, or written out and each with a shadow of 25 taps.

layout(local_size_x = 64) in;

struct Light { vec4 position; vec4 color; mat4 to_shadow; };
struct Surface { vec4 position; vec4 normal; vec4 albedo; };
layout(binding = 0) uniform Frame { vec4 eye; Light lights[8]; };
layout(binding = 1) buffer Surfaces { Surface surfaces[]; };
layout(binding = 2) uniform sampler2DArrayShadow shadows;

const int INDEX = 8 * ROW + COLUMN;
const float ROUGHNESS = 0.1 + 0.02 * INDEX + (INDEX == CHANGED ? 0.005 : 0.0);
const float PI = 3.14159265;

vec3 shade(Surface surface, Light light) {
    vec3 to_light = light.position.xyz - surface.position.xyz;
    vec3 n = normalize(surface.normal.xyz), l = normalize(to_light), v = normalize(eye.xyz - surface.position.xyz);
    vec3 h = normalize(l + v);
    float nl = max(dot(n, l), 0.0), nv = max(dot(n, v), 1e-4), nh = max(dot(n, h), 0.0);
    float a2 = pow(ROUGHNESS * surface.albedo.w, 4.0);
    float spread = nh * nh * (a2 - 1.0) + 1.0;
    float visibility = 0.5 / (nl * sqrt(nv * nv * (1.0 - a2) + a2) + nv * sqrt(nl * nl * (1.0 - a2) + a2));
    vec3 f0 = mix(vec3(0.04), surface.albedo.rgb, surface.normal.w);
    vec3 fresnel = f0 + (1.0 - f0) * pow(1.0 - max(dot(v, h), 0.0), 5.0);
    vec3 brdf = (1.0 - fresnel) * surface.albedo.rgb / PI + fresnel * visibility * a2 / (PI * spread * spread);
    return brdf * light.color.rgb * nl / dot(to_light, to_light);
}

#define FIVE(F, y) (F(-2, y) + F(-1, y) + F(0, y) + F(1, y) + F(2, y))
#define TAP(x, y) textureGrad(shadows, vec4(at.xy / at.w + vec2(x, y) * eye.w, index, at.z / at.w), vec2(0), vec2(0))

vec3 shadowed(Surface surface, int index) {
    vec4 at = lights[index].to_shadow * surface.position;
    float lit = FIVE(TAP, -2) + FIVE(TAP, -1) + FIVE(TAP, 0) + FIVE(TAP, 1) + FIVE(TAP, 2);
    return shade(surface, lights[index]) * lit / 25.0;
}

void main() {
    Surface surface = surfaces[gl_GlobalInvocationID.x];
    vec3 sum = vec3(0.0);
#if SHADOWS
    sum += shadowed(surface, 0) + shadowed(surface, 1) + shadowed(surface, 2) + shadowed(surface, 3);
    sum += shadowed(surface, 4) + shadowed(surface, 5) + shadowed(surface, 6) + shadowed(surface, 7);
#else
    for (int i = 0; i < 8; i++) {
        sum += shade(surface, lights[i]);
    }
#endif
    surfaces[gl_GlobalInvocationID.x].albedo.rgb = sum;
}
