#version 450
layout(bindng = 0) buffer B { int a; }; //~ E0503
layout(binding = -1) buffer C { int b; }; //~ E0503
layout(local_size_x = 0) in; //~ E0503
int main() { return a + b; } //~ E0307
