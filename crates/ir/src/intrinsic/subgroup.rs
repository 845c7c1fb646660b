//! What the invocations of a subgroup do together.
//!
//! None is removable. Shaders rely on them to bring a subgroup back together, even where the result is not used, and
//! on seeing afterwards what its other invocations stored before.

use spirv::Op::*;
use spirv::{Capability, GroupOperation, MemorySemantics, Op, Scope};

use super::Operand::{Constant, Implied, Value, Word};
use super::{Fit, Opcode, Operand, Row};
use crate::{Scalar, SpirvVersion};

const SCOPE: Operand = Implied(Scope::Subgroup as u32);
const DATA: Operand = Value(Fit::Lanes);
const PREDICATE: Operand = Value(Fit::BOOL);
const INDEX: Operand = Value(Fit::U32);
const BALLOT: Fit = Fit::vector(Scalar::U32, 4);
const SAME: &[Fit] = &[Fit::Same(0)];

const fn over(operation: GroupOperation) -> Operand {
    Word(operation as u32)
}

pub(super) const REDUCE: &[Operand] = &[SCOPE, over(GroupOperation::Reduce), DATA];
pub(super) const INCLUSIVE: &[Operand] = &[SCOPE, over(GroupOperation::InclusiveScan), DATA];
pub(super) const EXCLUSIVE: &[Operand] = &[SCOPE, over(GroupOperation::ExclusiveScan), DATA];
const CLUSTERED: &[Operand] = &[SCOPE, over(GroupOperation::ClusteredReduce), DATA, Constant(Fit::U32)];
const PARTITIONED: &[Operand] = &[SCOPE, over(GroupOperation::PartitionedReduceEXT), DATA, Value(BALLOT)];
const PARTITIONED_INCLUSIVE: &[Operand] =
    &[SCOPE, over(GroupOperation::PartitionedInclusiveScanEXT), DATA, Value(BALLOT)];
const PARTITIONED_EXCLUSIVE: &[Operand] =
    &[SCOPE, over(GroupOperation::PartitionedExclusiveScanEXT), DATA, Value(BALLOT)];

pub(super) const fn on_numbers(float: Op, signed: Op, unsigned: Op) -> [Opcode; 4] {
    [Opcode::Core(float), Opcode::Core(signed), Opcode::Core(unsigned), Opcode::Core(unsigned)]
}

const fn on_bits(bitwise: Op, logical: Op) -> [Opcode; 4] {
    [Opcode::Core(bitwise), Opcode::Core(bitwise), Opcode::Core(bitwise), Opcode::Core(logical)]
}

const ADD: [Opcode; 4] = on_numbers(GroupNonUniformFAdd, GroupNonUniformIAdd, GroupNonUniformIAdd);
const MUL: [Opcode; 4] = on_numbers(GroupNonUniformFMul, GroupNonUniformIMul, GroupNonUniformIMul);
const MIN: [Opcode; 4] = on_numbers(GroupNonUniformFMin, GroupNonUniformSMin, GroupNonUniformUMin);
const MAX: [Opcode; 4] = on_numbers(GroupNonUniformFMax, GroupNonUniformSMax, GroupNonUniformUMax);
const AND: [Opcode; 4] = on_bits(GroupNonUniformBitwiseAnd, GroupNonUniformLogicalAnd);
const OR: [Opcode; 4] = on_bits(GroupNonUniformBitwiseOr, GroupNonUniformLogicalOr);
const XOR: [Opcode; 4] = on_bits(GroupNonUniformBitwiseXor, GroupNonUniformLogicalXor);

const fn together(row: Row, capability: Capability) -> Row {
    row.convergent().needs(capability).since(SpirvVersion::V1_3)
}

const fn ballot(op: Op, operands: &'static [Operand], results: &'static [Fit]) -> Row {
    together(Row::new(op, operands, results), Capability::GroupNonUniformBallot)
}

/// An operation that gives another invocation's value.
const fn exchange(op: Op, operands: &'static [Operand], capability: Capability) -> Row {
    together(Row::new(op, operands, SAME), capability)
}

const fn quad_vote(op: Op) -> Row {
    together(Row::new(op, &[PREDICATE], &[Fit::BOOL]), Capability::QuadControlKHR)
}

const fn arithmetic(opcodes: [Opcode; 4], operands: &'static [Operand]) -> Row {
    together(Row::by_scalar(opcodes, operands, SAME), Capability::GroupNonUniformArithmetic)
}

const fn clustered(opcodes: [Opcode; 4]) -> Row {
    together(Row::by_scalar(opcodes, CLUSTERED, SAME), Capability::GroupNonUniformClustered)
}

const fn partitioned(opcodes: [Opcode; 4], operands: &'static [Operand]) -> Row {
    together(Row::by_scalar(opcodes, operands, SAME), Capability::GroupNonUniformPartitionedEXT)
}

const fn barrier(op: Op, operands: &'static [Operand]) -> Row {
    Row::new(op, operands, &[]).convergent().needs(Capability::GroupNonUniform).since(SpirvVersion::V1_3)
}

const fn ordering(memory: MemorySemantics) -> Operand {
    Implied(memory.union(MemorySemantics::ACQUIRE_RELEASE).bits())
}

const ALL_MEMORY: Operand = ordering(
    MemorySemantics::UNIFORM_MEMORY.union(MemorySemantics::WORKGROUP_MEMORY).union(MemorySemantics::IMAGE_MEMORY),
);

/// One of those that came before SPIR-V had subgroups of its own.
const fn early(op: Op, operands: &'static [Operand], results: &'static [Fit]) -> Row {
    Row::new(op, operands, results).convergent().needs(Capability::SubgroupBallotKHR)
}

family! {
    Subgroup, "subgroup", "a subgroup operation";

    Barrier: barrier(ControlBarrier, &[SCOPE, SCOPE, ALL_MEMORY]);
    MemoryBarrier: barrier(MemoryBarrier, &[SCOPE, ALL_MEMORY]);
    BufferBarrier: barrier(MemoryBarrier, &[SCOPE, ordering(MemorySemantics::UNIFORM_MEMORY)]);
    SharedBarrier: barrier(MemoryBarrier, &[SCOPE, ordering(MemorySemantics::WORKGROUP_MEMORY)]);
    ImageBarrier: barrier(MemoryBarrier, &[SCOPE, ordering(MemorySemantics::IMAGE_MEMORY)]);
    Elect: together(Row::new(GroupNonUniformElect, &[SCOPE], &[Fit::BOOL]), Capability::GroupNonUniform);

    All: together(Row::new(GroupNonUniformAll, &[SCOPE, PREDICATE], &[Fit::BOOL]), Capability::GroupNonUniformVote);
    Any: together(Row::new(GroupNonUniformAny, &[SCOPE, PREDICATE], &[Fit::BOOL]), Capability::GroupNonUniformVote);
    AllEqual: together(Row::new(GroupNonUniformAllEqual, &[SCOPE, DATA], &[Fit::BOOL]), Capability::GroupNonUniformVote);

    Broadcast: ballot(GroupNonUniformBroadcast, &[SCOPE, DATA, Constant(Fit::U32)], SAME);
    /// From an invocation whose number is not a constant.
    BroadcastDynamic: ballot(GroupNonUniformBroadcast, &[SCOPE, DATA, INDEX], SAME).since(SpirvVersion::V1_5);
    BroadcastFirst: ballot(GroupNonUniformBroadcastFirst, &[SCOPE, DATA], SAME);
    Ballot: ballot(GroupNonUniformBallot, &[SCOPE, PREDICATE], &[BALLOT]);
    InverseBallot: ballot(GroupNonUniformInverseBallot, &[SCOPE, Value(BALLOT)], &[Fit::BOOL]);
    BitExtract: ballot(GroupNonUniformBallotBitExtract, &[SCOPE, Value(BALLOT), INDEX], &[Fit::BOOL]);
    BitCount: ballot(GroupNonUniformBallotBitCount, REDUCE, &[Fit::U32]);
    InclusiveBitCount: ballot(GroupNonUniformBallotBitCount, INCLUSIVE, &[Fit::U32]);
    ExclusiveBitCount: ballot(GroupNonUniformBallotBitCount, EXCLUSIVE, &[Fit::U32]);
    FindLsb: ballot(GroupNonUniformBallotFindLSB, &[SCOPE, Value(BALLOT)], &[Fit::U32]);
    FindMsb: ballot(GroupNonUniformBallotFindMSB, &[SCOPE, Value(BALLOT)], &[Fit::U32]);

    Shuffle: exchange(GroupNonUniformShuffle, &[SCOPE, DATA, INDEX], Capability::GroupNonUniformShuffle);
    ShuffleXor: exchange(GroupNonUniformShuffleXor, &[SCOPE, DATA, INDEX], Capability::GroupNonUniformShuffle);
    ShuffleUp: exchange(GroupNonUniformShuffleUp, &[SCOPE, DATA, INDEX], Capability::GroupNonUniformShuffleRelative);
    ShuffleDown: exchange(GroupNonUniformShuffleDown, &[SCOPE, DATA, INDEX], Capability::GroupNonUniformShuffleRelative);
    /// `(value, distance, [size of a cluster])`
    Rotate: exchange(GroupNonUniformRotateKHR, &[SCOPE, DATA, INDEX, Constant(Fit::U32)], Capability::GroupNonUniformRotateKHR)
        .with_optional(1);

    QuadBroadcast: exchange(GroupNonUniformQuadBroadcast, &[SCOPE, DATA, Constant(Fit::U32)], Capability::GroupNonUniformQuad);
    QuadBroadcastDynamic: exchange(GroupNonUniformQuadBroadcast, &[SCOPE, DATA, INDEX], Capability::GroupNonUniformQuad)
        .since(SpirvVersion::V1_5);
    QuadSwapHorizontal: exchange(GroupNonUniformQuadSwap, &[SCOPE, DATA, Implied(0)], Capability::GroupNonUniformQuad);
    QuadSwapVertical: exchange(GroupNonUniformQuadSwap, &[SCOPE, DATA, Implied(1)], Capability::GroupNonUniformQuad);
    QuadSwapDiagonal: exchange(GroupNonUniformQuadSwap, &[SCOPE, DATA, Implied(2)], Capability::GroupNonUniformQuad);
    QuadAll: quad_vote(GroupNonUniformQuadAllKHR);
    QuadAny: quad_vote(GroupNonUniformQuadAnyKHR);

    /// The ballot of the invocations that have the same value.
    Partition: together(Row::new(GroupNonUniformPartitionEXT, &[DATA], &[BALLOT]), Capability::GroupNonUniformPartitionedEXT);

    EarlyBallot: early(SubgroupBallotKHR, &[PREDICATE], &[BALLOT]);
    EarlyRead: early(SubgroupReadInvocationKHR, &[DATA, INDEX], SAME);
    EarlyReadFirst: early(SubgroupFirstInvocationKHR, &[DATA], SAME);

    Add: arithmetic(ADD, REDUCE);
    Mul: arithmetic(MUL, REDUCE);
    Min: arithmetic(MIN, REDUCE);
    Max: arithmetic(MAX, REDUCE);
    And: arithmetic(AND, REDUCE);
    Or: arithmetic(OR, REDUCE);
    Xor: arithmetic(XOR, REDUCE);

    InclusiveAdd: arithmetic(ADD, INCLUSIVE);
    InclusiveMul: arithmetic(MUL, INCLUSIVE);
    InclusiveMin: arithmetic(MIN, INCLUSIVE);
    InclusiveMax: arithmetic(MAX, INCLUSIVE);
    InclusiveAnd: arithmetic(AND, INCLUSIVE);
    InclusiveOr: arithmetic(OR, INCLUSIVE);
    InclusiveXor: arithmetic(XOR, INCLUSIVE);

    ExclusiveAdd: arithmetic(ADD, EXCLUSIVE);
    ExclusiveMul: arithmetic(MUL, EXCLUSIVE);
    ExclusiveMin: arithmetic(MIN, EXCLUSIVE);
    ExclusiveMax: arithmetic(MAX, EXCLUSIVE);
    ExclusiveAnd: arithmetic(AND, EXCLUSIVE);
    ExclusiveOr: arithmetic(OR, EXCLUSIVE);
    ExclusiveXor: arithmetic(XOR, EXCLUSIVE);

    ClusteredAdd: clustered(ADD);
    ClusteredMul: clustered(MUL);
    ClusteredMin: clustered(MIN);
    ClusteredMax: clustered(MAX);
    ClusteredAnd: clustered(AND);
    ClusteredOr: clustered(OR);
    ClusteredXor: clustered(XOR);

    PartitionedAdd: partitioned(ADD, PARTITIONED);
    PartitionedMul: partitioned(MUL, PARTITIONED);
    PartitionedMin: partitioned(MIN, PARTITIONED);
    PartitionedMax: partitioned(MAX, PARTITIONED);
    PartitionedAnd: partitioned(AND, PARTITIONED);
    PartitionedOr: partitioned(OR, PARTITIONED);
    PartitionedXor: partitioned(XOR, PARTITIONED);

    PartitionedInclusiveAdd: partitioned(ADD, PARTITIONED_INCLUSIVE);
    PartitionedInclusiveMul: partitioned(MUL, PARTITIONED_INCLUSIVE);
    PartitionedInclusiveMin: partitioned(MIN, PARTITIONED_INCLUSIVE);
    PartitionedInclusiveMax: partitioned(MAX, PARTITIONED_INCLUSIVE);
    PartitionedInclusiveAnd: partitioned(AND, PARTITIONED_INCLUSIVE);
    PartitionedInclusiveOr: partitioned(OR, PARTITIONED_INCLUSIVE);
    PartitionedInclusiveXor: partitioned(XOR, PARTITIONED_INCLUSIVE);

    PartitionedExclusiveAdd: partitioned(ADD, PARTITIONED_EXCLUSIVE);
    PartitionedExclusiveMul: partitioned(MUL, PARTITIONED_EXCLUSIVE);
    PartitionedExclusiveMin: partitioned(MIN, PARTITIONED_EXCLUSIVE);
    PartitionedExclusiveMax: partitioned(MAX, PARTITIONED_EXCLUSIVE);
    PartitionedExclusiveAnd: partitioned(AND, PARTITIONED_EXCLUSIVE);
    PartitionedExclusiveOr: partitioned(OR, PARTITIONED_EXCLUSIVE);
    PartitionedExclusiveXor: partitioned(XOR, PARTITIONED_EXCLUSIVE);
}
