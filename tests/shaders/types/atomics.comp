#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_shared_memory_block : require
#include "expect.glsl"

layout(binding = 1) devicecoherent buffer Counters { int64_t wide; float real; nonprivate uint word; };
layout(binding = 2, r32ui) workgroupcoherent uniform uimage2D texels;
shared Reals { float as_float; };
shared Words { uint as_uint; };

#define RELEASE gl_StorageSemanticsBuffer, gl_SemanticsRelease | gl_SemanticsMakeAvailable
#define ACQUIRE gl_StorageSemanticsBuffer, gl_SemanticsAcquire | gl_SemanticsMakeVisible

uint first_texel(workgroupcoherent uimage2D image) { return imageLoad(image, ivec2(0)).x; }

void main() {
    wide = 1l << 40;
    EXPECT(atomicMin(wide, -5l) == 1l << 40 && wide == -5);
    real = 1.5;
    EXPECT(atomicAdd(real, 2.0) == 1.5 && atomicMax(real, 7.0) == 3.5 && real == 7.0);

    atomicStore(word, 3u, gl_ScopeDevice, RELEASE);
    EXPECT(atomicCompSwap(word, 4u, 9u, gl_ScopeQueueFamily, RELEASE, ACQUIRE) == 3);
    EXPECT(atomicCompSwap(word, 3u, 8u) == 3 && atomicLoad(word, gl_ScopeWorkgroup, ACQUIRE) == 8);

    imageStore(texels, ivec2(0), uvec4(6));
    memoryBarrier(gl_ScopeWorkgroup, gl_StorageSemanticsImage, gl_SemanticsAcquireRelease);
    EXPECT(imageAtomicAdd(texels, ivec2(0), 1u, gl_ScopeDevice, gl_StorageSemanticsImage, gl_SemanticsRelaxed) == 6);
    EXPECT(imageAtomicLoad(texels, ivec2(0), gl_ScopeDevice, 0, 0) == 7 && first_texel(texels) == 7);

    as_uint = 0;
    as_float = 1.0;
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
    EXPECT(as_uint == 0x3f800000u);
}
