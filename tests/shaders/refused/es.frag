#version 310 es
layout(location = 0) out vec4 color; //~ E0509
float later;
double wide; //~ E0305
float open[]; //~ E0501
float computed = later; //~ E0305
float sin(int x) { return 1.0; } //~ E0601
highp bool precise_truth; //~ E0502

void main() {
    float x = 1; //~ E0401
    const float y = x; //~ E0410
    vec2 v = { 1.0, 2.0 }; //~ E0305
    void local(); //~ E0510
}
