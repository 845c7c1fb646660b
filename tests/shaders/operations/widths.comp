#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_NV_shader_subgroup_partitioned : require
#extension GL_ARB_shader_ballot : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
//= GroupNonUniformArithmetic GroupNonUniformBallot Float16 shaderFloat16 shaderSubgroupExtendedTypes
//= subgroupBroadcastDynamicId GroupNonUniformPartitionedEXT VK_NV_shader_subgroup_partitioned
//= SubgroupBallotKHR VK_EXT_shader_subgroup_ballot Int64 shaderInt64
layout(binding = 0) buffer Data { vec2 values; uint lane; uint64_t mask; };

void main() {
    values = subgroupAdd(f16vec2(values)); //> OpGroupNonUniformFAdd
    values = subgroupBroadcast(values, lane);
    lane = subgroupPartitionedInclusiveMinNV(lane, subgroupPartitionNV(values)); //> OpGroupNonUniformUMin
    values = readInvocationARB(values, 1u); //> OpSubgroupReadInvocationKHR
    mask = ballotARB(lane > 2u) & gl_SubGroupLtMaskARB; //> SubgroupLtMask
}
