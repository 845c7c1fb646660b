#version 450
// uniform by_row=1,2,3,4,5,6
// uniform source.items=1,2,3,4,true,5,6,7,8,false
// uniform weights=0.5,0.25,2
// uniform which=1
layout(local_size_x = 1) in;
layout(constant_id = 0) const int COUNT = 3;

struct Item { vec3 at; float size; bool shown; };
layout(binding = 0) uniform Source { layout(row_major) mat2x3 by_row; Item items[2]; float weights[COUNT]; } source;
layout(binding = 1) uniform Each { mat3 turn; } each[2];
layout(push_constant) uniform Push { layout(offset = 16) int which; };
layout(binding = 2, std430) buffer Out {
    mat2x3 by_column;
    layout(row_major) mat3x2 transposed;
    vec3 column;
    Item copies[2];
    double wide;
    int count;
    float rest[];
};

void main() {
    by_column = each[which].turn * source.by_row;
    transposed = transpose(source.by_row);
    transposed[which].y = -1.0;
    column = source.by_row[which];
    copies = source.items;
    copies[which].at.zx = source.items[1 - which].at.xy;
    wide = double(source.weights[which]) + 1e-12lf;
    count = rest.length() + source.weights.length();
    rest[0] = source.weights[COUNT - 1];
}
