#version 450
struct S { float a; };
layout(binding = 0) buffer B { readonly int r; writeonly int w; int open[]; };
layout(binding = 1) uniform sampler2D map;
layout(binding = 2, rgba8i) uniform readonly iimage2D picture;
layout(constant_id = 0) const float SPECIAL = 1.0;

void two(float a, int b) {}
void two(int a, float b) {}
void fill(out float x) { x = 1.0; }

void main() {
    int n = 1.5; //~ E0401
    n = unknown + unknown * 2; //~ E0301
    vec3 v = vec3(1) + vec2(1); //~ E0402
    v.x %= 2.0; //~ E0402
    n += 0.5; //~ E0402
    if (n) {} //~ E0401
    v = true ? v : 1.0; //~ E0401
    v = vec3(1, 2); //~ E0405
    v = vec3(1, 2, 3, 4); //~ E0405
    S s = S(1.0, 2.0); //~ E0405
    s.b = 1.0; //~ E0406
    v.xr; //~ E0406
    v.w; //~ E0406
    v[3]; //~ E0407
    v[1.0]; //~ E0407
    n[0]; //~ E0407
    v.xx = vec2(1); //~ E0408
    r = 1; //~ E0408
    fill(1.0); //~ E0408
    n = w; //~ E0409
    float sized[n]; //~ E0410
    sized[0] = 1.0;
    float by_float[int(SPECIAL * 2.0)]; //~ E0410
    float empty[0]; //~ E0501
    two(1, 1); //~ E0404
    sin(true); //~ E0403
    texture(map, 1); //~ E0403
    atomicAdd(n, 1); //~ E0411
    textureOffset(map, v.xy, ivec2(8, 0)); //~ E0411
    textureOffset(map, v.xy, ivec2(n)); //~ E0410
    imageStore(picture, ivec2(0), ivec4(0)); //~ E0408
    map == map; //~ E0506 E0506
    n = fill(v.x); //~ E0401
    S = s; //~ E0304
    v(1); //~ E0304
    dFdx(1.0); //~ E0305
    gl_FragCoord; //~ E0305
    texture2D(map, v.xy); //~ E0306
}
