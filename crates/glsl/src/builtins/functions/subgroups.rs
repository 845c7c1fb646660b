//! What the invocations of a subgroup do together.

use seedance_grammar::Extension::{self, *};
use seedance_grammar::Since;
use seedance_ir::intrinsic::Subgroup;
use seedance_ir::{Builder, Intrinsic, Lanes, Op, Scalar, Type, Value, Values};
use smallvec::smallvec;

use super::vocabulary::*;
use crate::builtins::Call;
use crate::builtins::overload::Lower;
use crate::checker::{Checked, Checker};
use crate::codes;

const NUMBERS: Scalars = Scalars::NUMBERS;
const BITS: Scalars = Scalars::INTEGERS.and(Scalars::BOOL);
const BALLOT: Slot = exactly(Scalar::U32, 4);

const fn of(extension: Extension, overload: Overload) -> Overload {
    overload.over(Scalars::ALL).since(Since::only(&[extension]))
}

const fn basic(result: Slot, operation: Subgroup) -> Overload {
    of(KHR_shader_subgroup_basic, op(result, &[], operation.op()))
}

const fn vote(params: &'static [Slot], operation: Subgroup) -> Overload {
    of(KHR_shader_subgroup_vote, op(BOOL, params, operation.op()))
}

const fn ballot(result: Slot, params: &'static [Slot], operation: Subgroup) -> Overload {
    of(KHR_shader_subgroup_ballot, op(result, params, operation.op()).highp())
}

const fn exchange(extension: Extension, params: &'static [Slot], operation: Subgroup) -> Overload {
    of(extension, op(T, params, operation.op()))
}

const fn arithmetic(operation: Subgroup, scalars: Scalars) -> Overload {
    exchange(KHR_shader_subgroup_arithmetic, &[T], operation).over(scalars)
}

const fn clustered(scalars: Scalars, lower: Lower) -> Overload {
    of(KHR_shader_subgroup_clustered, with(T, &[T, UINT], lower)).over(scalars)
}

const fn partitioned(operation: Subgroup, scalars: Scalars) -> Overload {
    exchange(NV_shader_subgroup_partitioned, &[T, BALLOT], operation).over(scalars)
}

const fn early_read(params: &'static [Slot], lower: Lower) -> Overload {
    of(ARB_shader_ballot, with(T, params, lower)).over(Scalars::WORDS.and(Scalars::FLOAT))
}

/// The first 64 bits of a ballot, as one number.
pub(in crate::builtins) fn narrow_ballot(builder: &mut Builder<'_>, ballot: Value) -> Value {
    let halves = builder.swizzle(ballot, Lanes::first(2));
    builder.value(Op::Bitcast, &[halves], Type::scalar(Scalar::U64))
}

fn early_ballot(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    let ballot = checker.at(call.span).value(Subgroup::EarlyBallot.op(), &call.values(), Type::vector(Scalar::U32, 4));
    Ok(smallvec![narrow_ballot(&mut checker.at(call.span), ballot)])
}

/// For an operation that takes only scalars.
fn lane_by_lane(checker: &mut Checker<'_>, call: &Call<'_>, operation: Subgroup) -> Checked<Values> {
    let (mut args, ty, mut builder) = (call.values(), call.result(), checker.builder_for(call));
    if builder.numeric_of(args[0]).is_scalar() {
        return Ok(builder.values(operation.op(), &args, &[ty]));
    }
    Ok(smallvec![builder.map_parts(ty, &[args[0]], |builder, lane| {
        args[0] = lane[0];
        builder.value(operation.op(), &args, builder.type_of(lane[0]))
    })])
}

impl Checker<'_> {
    /// Reports a subgroup operation on numbers of a width that the shader has not asked for.
    pub(in crate::builtins) fn check_subgroup_width(&mut self, call: &Call<'_>) {
        let Some(arg) = call.args.first() else { return };
        let extension = match call.parameter_type(0).component() {
            Some(Scalar::I8 | Scalar::U8) => EXT_shader_subgroup_extended_types_int8,
            Some(Scalar::I16 | Scalar::U16) => EXT_shader_subgroup_extended_types_int16,
            Some(Scalar::I64 | Scalar::U64) => EXT_shader_subgroup_extended_types_int64,
            Some(Scalar::F16) => EXT_shader_subgroup_extended_types_float16,
            _ => return,
        };
        self.require(Since::only(&[extension]), arg.span, "subgroup operations on numbers of this width");
    }
}

fn broadcast(checker: &mut Checker<'_>, call: &Call<'_>, constant: Subgroup, dynamic: Subgroup) -> Checked<Values> {
    let operation = if call.value(1).as_constant().is_some() { constant } else { dynamic };
    checker.call_intrinsic(call, Intrinsic::Subgroup(operation))
}

/// An operation whose last argument is the size of a cluster.
fn in_clusters(checker: &mut Checker<'_>, call: &Call<'_>, operation: Subgroup) -> Checked<Values> {
    let last = call.args.len() - 1;
    if let Some(size) = checker.module.integer_of(call.value(last)).filter(|size| size.count_ones() != 1) {
        let diagnostic = codes::BAD_ARGUMENT.at(call.args[last].span, "the size of a cluster must be a power of two");
        return checker.fail(diagnostic.label(format!("this is {size}")));
    }
    checker.call_intrinsic(call, Intrinsic::Subgroup(operation))
}

functions! {
    /// Waits for the active invocations of the subgroup, and makes what they wrote visible to each other.
    "subgroupBarrier": basic(VOID, Subgroup::Barrier);
    /// Orders this invocation's accesses to all memory, as its subgroup sees them.
    "subgroupMemoryBarrier": basic(VOID, Subgroup::MemoryBarrier);
    /// Orders this invocation's accesses to buffers, as its subgroup sees them.
    "subgroupMemoryBarrierBuffer": basic(VOID, Subgroup::BufferBarrier);
    /// Orders this invocation's accesses to shared memory, as its subgroup sees them.
    "subgroupMemoryBarrierShared": basic(VOID, Subgroup::SharedBarrier).only_in(Stages::WORKGROUPS);
    /// Orders this invocation's accesses to images, as its subgroup sees them.
    "subgroupMemoryBarrierImage": basic(VOID, Subgroup::ImageBarrier);
    /// Whether this is the first active invocation of the subgroup.
    "subgroupElect": basic(BOOL, Subgroup::Elect);

    /// Whether the value is true in every active invocation.
    "subgroupAll": vote(&[BOOL], Subgroup::All);
    /// Whether the value is true in some active invocation.
    "subgroupAny": vote(&[BOOL], Subgroup::Any);
    /// Whether the value is the same in every active invocation.
    "subgroupAllEqual": vote(&[T], Subgroup::AllEqual);

    /// The value in the given invocation, which is the same one for all.
    "subgroupBroadcast": of(KHR_shader_subgroup_ballot, with(T, &[T, UINT], |checker, call| {
        broadcast(checker, call, Subgroup::Broadcast, Subgroup::BroadcastDynamic)
    }));
    /// The value in the first active invocation.
    "subgroupBroadcastFirst": exchange(KHR_shader_subgroup_ballot, &[T], Subgroup::BroadcastFirst);
    /// A bit for each active invocation in which the value is true.
    "subgroupBallot": ballot(BALLOT, &[BOOL], Subgroup::Ballot);
    /// This invocation's bit of a ballot that is the same for all.
    "subgroupInverseBallot": ballot(BOOL, &[BALLOT], Subgroup::InverseBallot);
    /// The given invocation's bit of a ballot.
    "subgroupBallotBitExtract": ballot(BOOL, &[BALLOT, UINT], Subgroup::BitExtract);
    /// How many invocations a ballot has.
    "subgroupBallotBitCount": ballot(UINT, &[BALLOT], Subgroup::BitCount);
    /// How many invocations a ballot has up to this one.
    "subgroupBallotInclusiveBitCount": ballot(UINT, &[BALLOT], Subgroup::InclusiveBitCount);
    /// How many invocations a ballot has before this one.
    "subgroupBallotExclusiveBitCount": ballot(UINT, &[BALLOT], Subgroup::ExclusiveBitCount);
    /// The first invocation of a ballot.
    "subgroupBallotFindLSB": ballot(UINT, &[BALLOT], Subgroup::FindLsb);
    /// The last invocation of a ballot.
    "subgroupBallotFindMSB": ballot(UINT, &[BALLOT], Subgroup::FindMsb);

    /// The value in the given invocation.
    "subgroupShuffle": exchange(KHR_shader_subgroup_shuffle, &[T, UINT], Subgroup::Shuffle);
    /// The value in the invocation whose number is this one's `^` the mask.
    "subgroupShuffleXor": exchange(KHR_shader_subgroup_shuffle, &[T, UINT], Subgroup::ShuffleXor);
    /// The value in the invocation that is so many before this one.
    "subgroupShuffleUp": exchange(KHR_shader_subgroup_shuffle_relative, &[T, UINT], Subgroup::ShuffleUp);
    /// The value in the invocation that is so many after this one.
    "subgroupShuffleDown": exchange(KHR_shader_subgroup_shuffle_relative, &[T, UINT], Subgroup::ShuffleDown);
    /// The value in the invocation that is so many after this one, wrapping around the subgroup.
    "subgroupRotate": exchange(KHR_shader_subgroup_rotate, &[T, UINT], Subgroup::Rotate);
    /// `subgroupRotate` within this invocation's cluster of the given size.
    "subgroupClusteredRotate": of(KHR_shader_subgroup_rotate, with(T, &[T, UINT, UINT], |checker, call| {
        in_clusters(checker, call, Subgroup::Rotate)
    }));

    /// The value in the given invocation of this quad.
    "subgroupQuadBroadcast": of(KHR_shader_subgroup_quad, with(T, &[T, UINT], |checker, call| {
        broadcast(checker, call, Subgroup::QuadBroadcast, Subgroup::QuadBroadcastDynamic)
    }));
    /// The value in the other invocation of this row of the quad.
    "subgroupQuadSwapHorizontal": exchange(KHR_shader_subgroup_quad, &[T], Subgroup::QuadSwapHorizontal);
    /// The value in the other invocation of this column of the quad.
    "subgroupQuadSwapVertical": exchange(KHR_shader_subgroup_quad, &[T], Subgroup::QuadSwapVertical);
    /// The value in the opposite invocation of the quad.
    "subgroupQuadSwapDiagonal": exchange(KHR_shader_subgroup_quad, &[T], Subgroup::QuadSwapDiagonal);

    /// Whether the value is true in every active invocation of the quad.
    "subgroupQuadAll": of(EXT_shader_quad_control, op(BOOL, &[BOOL], Subgroup::QuadAll.op()));
    /// Whether the value is true in some active invocation of the quad.
    "subgroupQuadAny": of(EXT_shader_quad_control, op(BOOL, &[BOOL], Subgroup::QuadAny.op()));

    /// `subgroupBallot`, for subgroups of at most 64.
    "ballotARB": of(ARB_shader_ballot, with(exactly(Scalar::U64, 1), &[BOOL], early_ballot));
    /// `subgroupBroadcast`, for numbers of 32 bits.
    "readInvocationARB": early_read(&[T, UINT], |checker, call| lane_by_lane(checker, call, Subgroup::EarlyRead));
    /// `subgroupBroadcastFirst`, for numbers of 32 bits.
    "readFirstInvocationARB": early_read(&[T], |checker, call| lane_by_lane(checker, call, Subgroup::EarlyReadFirst));

    /// The ballot of the active invocations that have the same value.
    "subgroupPartitionNV": of(NV_shader_subgroup_partitioned, op(BALLOT, &[T], Subgroup::Partition.op()).highp());

    /// The sum over the active invocations.
    "subgroupAdd": arithmetic(Subgroup::Add, NUMBERS);
    /// The product over the active invocations.
    "subgroupMul": arithmetic(Subgroup::Mul, NUMBERS);
    /// The minimum over the active invocations.
    "subgroupMin": arithmetic(Subgroup::Min, NUMBERS);
    /// The maximum over the active invocations.
    "subgroupMax": arithmetic(Subgroup::Max, NUMBERS);
    /// The `&` over the active invocations.
    "subgroupAnd": arithmetic(Subgroup::And, BITS);
    /// The `|` over the active invocations.
    "subgroupOr": arithmetic(Subgroup::Or, BITS);
    /// The `^` over the active invocations.
    "subgroupXor": arithmetic(Subgroup::Xor, BITS);

    /// The sum over the active invocations up to this one.
    "subgroupInclusiveAdd": arithmetic(Subgroup::InclusiveAdd, NUMBERS);
    /// The product over the active invocations up to this one.
    "subgroupInclusiveMul": arithmetic(Subgroup::InclusiveMul, NUMBERS);
    /// The minimum over the active invocations up to this one.
    "subgroupInclusiveMin": arithmetic(Subgroup::InclusiveMin, NUMBERS);
    /// The maximum over the active invocations up to this one.
    "subgroupInclusiveMax": arithmetic(Subgroup::InclusiveMax, NUMBERS);
    /// The `&` over the active invocations up to this one.
    "subgroupInclusiveAnd": arithmetic(Subgroup::InclusiveAnd, BITS);
    /// The `|` over the active invocations up to this one.
    "subgroupInclusiveOr": arithmetic(Subgroup::InclusiveOr, BITS);
    /// The `^` over the active invocations up to this one.
    "subgroupInclusiveXor": arithmetic(Subgroup::InclusiveXor, BITS);

    /// The sum over the active invocations before this one.
    "subgroupExclusiveAdd": arithmetic(Subgroup::ExclusiveAdd, NUMBERS);
    /// The product over the active invocations before this one.
    "subgroupExclusiveMul": arithmetic(Subgroup::ExclusiveMul, NUMBERS);
    /// The minimum over the active invocations before this one.
    "subgroupExclusiveMin": arithmetic(Subgroup::ExclusiveMin, NUMBERS);
    /// The maximum over the active invocations before this one.
    "subgroupExclusiveMax": arithmetic(Subgroup::ExclusiveMax, NUMBERS);
    /// The `&` over the active invocations before this one.
    "subgroupExclusiveAnd": arithmetic(Subgroup::ExclusiveAnd, BITS);
    /// The `|` over the active invocations before this one.
    "subgroupExclusiveOr": arithmetic(Subgroup::ExclusiveOr, BITS);
    /// The `^` over the active invocations before this one.
    "subgroupExclusiveXor": arithmetic(Subgroup::ExclusiveXor, BITS);

    /// The sum over this invocation's cluster of the given size.
    "subgroupClusteredAdd": clustered(NUMBERS, |checker, call| in_clusters(checker, call, Subgroup::ClusteredAdd));
    /// The product over this invocation's cluster of the given size.
    "subgroupClusteredMul": clustered(NUMBERS, |checker, call| in_clusters(checker, call, Subgroup::ClusteredMul));
    /// The minimum over this invocation's cluster of the given size.
    "subgroupClusteredMin": clustered(NUMBERS, |checker, call| in_clusters(checker, call, Subgroup::ClusteredMin));
    /// The maximum over this invocation's cluster of the given size.
    "subgroupClusteredMax": clustered(NUMBERS, |checker, call| in_clusters(checker, call, Subgroup::ClusteredMax));
    /// The `&` over this invocation's cluster of the given size.
    "subgroupClusteredAnd": clustered(BITS, |checker, call| in_clusters(checker, call, Subgroup::ClusteredAnd));
    /// The `|` over this invocation's cluster of the given size.
    "subgroupClusteredOr": clustered(BITS, |checker, call| in_clusters(checker, call, Subgroup::ClusteredOr));
    /// The `^` over this invocation's cluster of the given size.
    "subgroupClusteredXor": clustered(BITS, |checker, call| in_clusters(checker, call, Subgroup::ClusteredXor));

    /// The sum over the ballot's invocations.
    "subgroupPartitionedAddNV": partitioned(Subgroup::PartitionedAdd, NUMBERS);
    /// The product over the ballot's invocations.
    "subgroupPartitionedMulNV": partitioned(Subgroup::PartitionedMul, NUMBERS);
    /// The minimum over the ballot's invocations.
    "subgroupPartitionedMinNV": partitioned(Subgroup::PartitionedMin, NUMBERS);
    /// The maximum over the ballot's invocations.
    "subgroupPartitionedMaxNV": partitioned(Subgroup::PartitionedMax, NUMBERS);
    /// The `&` over the ballot's invocations.
    "subgroupPartitionedAndNV": partitioned(Subgroup::PartitionedAnd, BITS);
    /// The `|` over the ballot's invocations.
    "subgroupPartitionedOrNV": partitioned(Subgroup::PartitionedOr, BITS);
    /// The `^` over the ballot's invocations.
    "subgroupPartitionedXorNV": partitioned(Subgroup::PartitionedXor, BITS);

    /// The sum over the ballot's invocations up to this one.
    "subgroupPartitionedInclusiveAddNV": partitioned(Subgroup::PartitionedInclusiveAdd, NUMBERS);
    /// The product over the ballot's invocations up to this one.
    "subgroupPartitionedInclusiveMulNV": partitioned(Subgroup::PartitionedInclusiveMul, NUMBERS);
    /// The minimum over the ballot's invocations up to this one.
    "subgroupPartitionedInclusiveMinNV": partitioned(Subgroup::PartitionedInclusiveMin, NUMBERS);
    /// The maximum over the ballot's invocations up to this one.
    "subgroupPartitionedInclusiveMaxNV": partitioned(Subgroup::PartitionedInclusiveMax, NUMBERS);
    /// The `&` over the ballot's invocations up to this one.
    "subgroupPartitionedInclusiveAndNV": partitioned(Subgroup::PartitionedInclusiveAnd, BITS);
    /// The `|` over the ballot's invocations up to this one.
    "subgroupPartitionedInclusiveOrNV": partitioned(Subgroup::PartitionedInclusiveOr, BITS);
    /// The `^` over the ballot's invocations up to this one.
    "subgroupPartitionedInclusiveXorNV": partitioned(Subgroup::PartitionedInclusiveXor, BITS);

    /// The sum over the ballot's invocations before this one.
    "subgroupPartitionedExclusiveAddNV": partitioned(Subgroup::PartitionedExclusiveAdd, NUMBERS);
    /// The product over the ballot's invocations before this one.
    "subgroupPartitionedExclusiveMulNV": partitioned(Subgroup::PartitionedExclusiveMul, NUMBERS);
    /// The minimum over the ballot's invocations before this one.
    "subgroupPartitionedExclusiveMinNV": partitioned(Subgroup::PartitionedExclusiveMin, NUMBERS);
    /// The maximum over the ballot's invocations before this one.
    "subgroupPartitionedExclusiveMaxNV": partitioned(Subgroup::PartitionedExclusiveMax, NUMBERS);
    /// The `&` over the ballot's invocations before this one.
    "subgroupPartitionedExclusiveAndNV": partitioned(Subgroup::PartitionedExclusiveAnd, BITS);
    /// The `|` over the ballot's invocations before this one.
    "subgroupPartitionedExclusiveOrNV": partitioned(Subgroup::PartitionedExclusiveOr, BITS);
    /// The `^` over the ballot's invocations before this one.
    "subgroupPartitionedExclusiveXorNV": partitioned(Subgroup::PartitionedExclusiveXor, BITS);
}
