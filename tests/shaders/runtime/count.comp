#version 450
layout(binding = 0) writeonly buffer Arguments { uvec3 groups; } arguments;
layout(push_constant) uniform Push { uint count; };

void main() {
    arguments.groups = uvec3(count, 1, 1);
}
