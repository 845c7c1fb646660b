#version 450
layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 0) buffer Out { uint total; int least; uint bits; uint winners; uint claimed; uvec4 results[]; };

shared uint sums[16];
shared uint arrived;

// A prefix sum, with its barriers in a loop in a callee.
uint scan(uint index, uint value) {
    sums[index] = value;
    for (uint reach = 1u; reach < 16u; reach *= 2u) {
        barrier();
        uint before = index >= reach ? sums[index - reach] : 0u;
        barrier();
        sums[index] += before;
    }
    return sums[index];
}

void main() {
    uint index = gl_LocalInvocationIndex, group = gl_WorkGroupID.z * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    if (index == 15u) arrived = 0u;
    barrier();
    atomicAdd(arrived, index);
    uint sum = scan(index, index * index + group);
    atomicAdd(total, sum);
    atomicMin(least, 3 - int(sum));
    atomicXor(bits, sum << index);
    if (atomicCompSwap(claimed, 0u, 7u) == 0u) atomicAdd(winners, 1u);
    results[group * 16u + index] = uvec4(sum, arrived, gl_GlobalInvocationID.x + 8u * gl_GlobalInvocationID.z,
                                         gl_LocalInvocationID.y);
}
