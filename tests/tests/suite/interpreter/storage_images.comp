#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform image2D picture;
layout(binding = 1, rg16f) uniform image2DArray halves;
layout(binding = 2, r32ui) uniform uimage2D counts;
layout(binding = 3, rgba8) uniform readonly image2D card;
layout(binding = 4) buffer Out { uint last; vec4 stored; ivec3 size; };

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, imageSize(picture)))) return;
    imageStore(picture, at, imageLoad(card, at).gbra * vec4(2.0, 1.0, -1.0, 0.5));
    if (imageAtomicAdd(counts, ivec2(1, 2), 2u) == 2u * (21u * 13u - 1u)) last = 1u;
    if (at == ivec2(3, 4)) {
        imageStore(halves, ivec3(at, 0), vec4(2048.5, -0.75, 5.0, 6.0));
        memoryBarrierImage();
        stored = imageLoad(halves, ivec3(at, 0));
        size = imageSize(halves);
    }
}
