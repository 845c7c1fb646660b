#version 450
layout(binding = 0) uniform Paint { vec4 tint; } paint;
layout(binding = 1) uniform sampler2D pattern;
layout(location = 0) out vec4 color;

void main() {
    color = paint.tint * texelFetch(pattern, ivec2(0), 0);
}
