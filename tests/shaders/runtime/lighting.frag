#version 450
layout(input_attachment_index = 0, binding = 0) uniform subpassInput albedo;
layout(input_attachment_index = 1, binding = 1) uniform subpassInput normal;
layout(input_attachment_index = 2, binding = 2) uniform subpassInput depth;
layout(binding = 3) uniform sampler2DArrayShadow cascades;
layout(binding = 4) readonly buffer Light { vec4 direction; vec4 color; float intensity; uint casts; } light;
layout(location = 0) out vec4 radiance;

void main() {
    float distance = subpassLoad(depth).r;
    // Each column of pixels has its own cascade.
    float lit = texture(cascades, vec4(gl_FragCoord.xy / 4.0, floor(gl_FragCoord.x), distance));
    float cosine = max(dot(subpassLoad(normal).xyz, light.direction.xyz), 0.0);
    radiance = subpassLoad(albedo) * light.color * light.intensity * cosine * (light.casts == 1u ? lit : 1.0);
}
