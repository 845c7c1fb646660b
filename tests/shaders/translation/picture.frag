#version 450
#extension GL_SEEDANCE_lighting : require
layout(binding = 0) uniform Frame { mat2 turn; float weights[2]; } frame;
layout(binding = 1) uniform sampler2D plane;
layout(binding = 2) uniform sampler2DArray layers;
layout(binding = 3) uniform sampler2DShadow shadow;

layout(location = 0) in Surface { vec2 uv; flat int number; mat2 basis; } surface;
layout(location = 4, component = 0) in float near;
layout(location = 4, component = 2) in vec2 far;
layout(location = 0) out vec4 color;

vec4 blurred(sampler2D image, vec2 at) { return 0.5 * (texture(image, at) + textureOffset(image, at, ivec2(1, -2))); }
float height(vec2 at) { return sin(4.0 * at.x) * at.y; }

void main() {
    vec2 uv = surface.uv;
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    color = frame.weights[1] * blurred(plane, uv) + textureProj(plane, vec3(uv, near));
    color += texture(layers, vec3(uv, uv.x + 0.2)) + textureGather(plane, gl_FragCoord.xy / 16.0 + 0.01, 2);
    color += texelFetchOffset(layers, ivec3(pixel / 2, 1), 0, ivec2(2, 1));
    color.x += texture(shadow, vec3(gl_FragCoord.xy / 16.0, 0.5)) + textureSize(layers, 0).z + surface.number;
    color.yz += surface.basis * far + gradient(height(uv), uv) + vec2(dFdx(uv.x), dFdy(uv.y));
    color.w += gl_FragCoord.w + mod(far.x, 0.7);
    for (int stripe = 0; ; stripe += 5) {
        if (stripe == pixel.x) discard;
        if (stripe > pixel.x) break;
    }
}
