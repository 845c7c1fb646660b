#version 450
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#include "expect.glsl"

layout(buffer_reference) buffer Node;
struct Link { Node to; bool is_last; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Node { int value; Link next; };
layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Words { int words[]; };
layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Point { ivec3 position; };

// Both hold the address of the buffer at binding 1, whose word `n` starts as `n`.
layout(push_constant) uniform Roots { Node first; Words all; };
layout(binding = 1) buffer Bound { int bound[]; };

#define SIZE_OF(Type) uint64_t(Type(uint64_t(0)) + 1)
const uint64_t NODE_BYTES = SIZE_OF(Node);

int sum(Node node, out Node last) {
    int total = node.value;
    for (Link link = node.next; !link.is_last; link = node.next) {
        node = link.to;
        total += node.value;
    }
    last = node;
    return total;
}

void clear(Words target, int index) { target.words[index] = 0; }

void main() {
    EXPECT(NODE_BYTES == 24 && SIZE_OF(Point) == 12);
    EXPECT(Point(all)[2].position == ivec3(6, 7, 8) && (Point(all) + 3u - 2).position.y == 4);

    Node nodes[3];
    for (int i = 0; i < 3; i++) nodes[i] = first + i;
    nodes[zero].next = Link(nodes[2], false);
    nodes[2].next = Link(nodes[1], false);
    // Lavapipe reads through this too, though the loop has ended by then.
    nodes[1].next = Link(first, true);
    Node last;
    EXPECT(sum(first, last) == 0 + 12 + 6);
    EXPECT(last - first == 1 && first - nodes[2] == -2);
    EXPECT((zero == 0 ? last : first).value == 6);
    EXPECT((zero == 0 ? first.next : last.next).to.value == 12 && (zero == 0 ? first.next.to : last).value == 12);

    // Every way to the same word sees what the others wrote.
    first.value = 1;
    all.words[0] = 2;
    EXPECT(first.value == 2);
    Node same = Node(uvec2(first) + zero);
    same.value = 3;
    EXPECT(first.value == 3);
    clear(all, 0);
    EXPECT(first.value == 0);
    bound[0] = 4;
    EXPECT(atomicAdd(first.value, 1) == 4 && all.words[0] == 5);
}
