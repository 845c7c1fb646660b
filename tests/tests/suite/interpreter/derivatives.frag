#version 450
layout(binding = 0) uniform sampler2D map;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

float slope(float value) {
    return dFdxFine(value) + 2.0 * dFdyFine(value);
}

void main() {
    vec2 at = gl_FragCoord.xy;
    // The pixels of a quad leave this loop at different times, and meet again after it.
    float sum = 0.0;
    for (int i = 0; i < int(at.x + 3.0 * at.y) % 4; i++) sum += 0.05;
    float waves = 0.0;
    for (int i = 1; i <= 2; i++) waves += slope(at.x * at.y * 0.002 * i + sum);
    // Four texels to a pixel is level 2, and the bias makes it 3.
    color = vec4(0.5 + waves * 0.3, fwidth(uv.x + uv.y), texture(map, at / 32.0).r, texture(map, at / 32.0, 1.0).g);
}
