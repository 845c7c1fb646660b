#version 450
layout(constant_id = 0) const uint FACTOR = 1;
layout(binding = 0) buffer Numbers { uint numbers[]; };

void main() {
    numbers[gl_WorkGroupID.x] *= FACTOR;
}
