#version 450
float never_defined(float x);
float never_returns() {} //~ E0604
void returns_something() { return 1; } //~ E0604
int returns_nothing() { return; } //~ E0604
void twice() {}
void twice() {} //~ E0601
int other_result();
float other_result() { return 1.0; } //~ E0601
void other_passing(int x);
void other_passing(out int x) {} //~ E0601
void shadows(int a) { int a; } //~ E0302
void ping();
void pong() { ping(); } //~ E0603
void ping() { pong(); }

void main() {
    never_defined(1.0); //~ E0602
    break; //~ E0605
    continue; //~ E0605
    discard; //~ E0605
    for (int i = 0; i < 2; i++) { int i; } //~ E0302
    switch (1.0) { default: break; } //~ E0606
    switch (1) { case 1: case 1: break; } //~ E0606
    switch (1) { case 0: { case 1: break; } } //~ E0605
    [[unrol]] for (;;) {} //~ W0601
    float vec2; //~ E0303
    float gl_Mine; //~ E0303
    const int unset; //~ E0508
    uniform float local; //~ E0502
    void nothing; //~ E0506
}
