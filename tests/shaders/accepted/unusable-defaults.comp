#version 450
layout(constant_id = 0) const uint WIDTH = 2;
layout(binding = 0) writeonly buffer Out { float total; };

void main() {
    vec4 rows[WIDTH / 4];
    rows[0] = vec4(1);
    total += rows[0].x;
}
