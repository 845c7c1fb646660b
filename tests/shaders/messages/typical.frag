#version 450
#define BRIGHTEN(c) ((c) * exposure)

struct Light { vec3 position; vec3 color; };
layout(binding = 0) uniform Frame { Light light; float exposure; };
uniform sampler2D albedo;
layout(location = 0) in vec3 normal;
layout(location = 0) out vec4 color;

float shade(vec3 n, vec3 l) { return max(dot(n, l), 0.0); }

void main() {
    vec3 n = normalise(normal);
    float lit = shade(normal, light.position.xy);
    vec3 tint = mix(light.colour, vec3(1), 0.5);
    vec3 bounced = reflect(normal, vec2(0, 1));
    color = BRIGHTEN(true);
    normal = vec3(0);
    gl_FragColor = color;
}
