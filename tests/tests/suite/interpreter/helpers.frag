#version 450
// Neither a discarded pixel nor one beyond the edge may be counted.
layout(binding = 0) buffer Out { uint kept; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(uv, dFdx(uv.x), 1.0);
    if ((int(gl_FragCoord.x) + int(gl_FragCoord.y)) % 3 == 0) discard;
    atomicAdd(kept, 1u);
}
