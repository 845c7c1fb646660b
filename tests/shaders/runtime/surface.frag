#version 450
layout(set = 1, binding = 0) uniform Material { vec4 color; vec4 facing; } material;
layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal;

void main() {
    albedo = SWAPPED == 1 ? material.color.bgra : material.color;
    normal = material.facing;
}
