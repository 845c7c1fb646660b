//! What involves other invocations or the pipeline: derivatives, interpolation, barriers, votes and geometry.

use seedance_grammar::Extension::*;
use seedance_grammar::Since;
use seedance_ir::{Axis, Granularity, InterpolateAt, MemoryKinds, MemoryScope, Op, Vote};

use super::vocabulary::*;
use crate::builtins::call::on_stream;
use crate::builtins::memory::interpolate;
use crate::builtins::overload::Lower;
use crate::builtins::scopes::{self, SCOPES};
use crate::features::IMAGES;

const DERIVATIVES: Since = Since::new(110, 300).or(&[OES_standard_derivatives]);
const DERIVATIVE_CONTROL: Since = Since::desktop(450).or(&[ARB_derivative_control]);
const INTERPOLATION: Since = Since::new(400, 320).or(&[ARB_gpu_shader5, OES_shader_multisample_interpolation]);
const STREAMS: Since = Since::desktop(400).or(&[ARB_gpu_shader5]);
const VOTES: Since = Since::desktop(460);
const ARB_VOTES: Since = Since::only(&[ARB_shader_group_vote]);

const fn derivative(axis: Axis, granularity: Granularity) -> Overload {
    let since = if matches!(granularity, Granularity::Any) { DERIVATIVES } else { DERIVATIVE_CONTROL };
    op(T, &[T], Op::Derivative(axis, granularity)).over(Scalars::NARROW_FLOATS).since(since).with_derivatives()
}

const fn interpolation(params: &'static [Slot], lower: Lower) -> Overload {
    with(T, params, lower).over(Scalars::FLOAT).since(INTERPOLATION).only_in(Stages::FRAGMENT)
}

const fn memory_barrier(scope: MemoryScope, kinds: MemoryKinds) -> Overload {
    op(VOID, &[], Op::MemoryBarrier(scope, kinds))
        .since(IMAGES.or(&[ARB_compute_shader, ARB_shader_storage_buffer_object]))
}

const fn vote(vote: Vote, since: Since) -> Overload {
    op(BOOL, &[BOOL], Op::Vote(vote)).since(since)
}

functions! {
    /// How much the value changes from this pixel to the next along x.
    "dFdx": derivative(Axis::X, Granularity::Any);
    /// How much the value changes from this pixel to the next along y.
    "dFdy": derivative(Axis::Y, Granularity::Any);
    /// `abs(dFdx(p)) + abs(dFdy(p))`
    "fwidth": derivative(Axis::Width, Granularity::Any);
    /// `dFdx`, from this pixel's own row.
    "dFdxFine": derivative(Axis::X, Granularity::Fine);
    /// `dFdy`, from this pixel's own column.
    "dFdyFine": derivative(Axis::Y, Granularity::Fine);
    /// `fwidth`, from this pixel's own row and column.
    "fwidthFine": derivative(Axis::Width, Granularity::Fine);
    /// `dFdx`, which neighbouring pixels may share.
    "dFdxCoarse": derivative(Axis::X, Granularity::Coarse);
    /// `dFdy`, which neighbouring pixels may share.
    "dFdyCoarse": derivative(Axis::Y, Granularity::Coarse);
    /// `fwidth`, which neighbouring pixels may share.
    "fwidthCoarse": derivative(Axis::Width, Granularity::Coarse);

    /// An input at a point that lies in both the pixel and the primitive.
    "interpolateAtCentroid": interpolation(&[T.place()], |checker, call| interpolate(checker, call, InterpolateAt::Centroid));
    /// An input at one of the pixel's samples.
    "interpolateAtSample": interpolation(&[T.place(), INT], |checker, call| interpolate(checker, call, InterpolateAt::Sample));
    /// An input at an offset from the pixel's centre.
    "interpolateAtOffset": interpolation(&[T.place(), VEC2], |checker, call| interpolate(checker, call, InterpolateAt::Offset));


    /// Waits for the whole workgroup or patch, and makes its shared memory and outputs visible.
    "barrier": op(VOID, &[], Op::ControlBarrier).only_in(Stages::WORKGROUPS.and(Stages::TESS_CONTROL));
    /// Orders this invocation's accesses to all memory.
    "memoryBarrier": memory_barrier(MemoryScope::Device, MemoryKinds::all()),
        with(VOID, &[INT; 3], scopes::memory_barrier).since(SCOPES);
    /// Waits for one scope and orders memory in another, for `(execution, memory, storage, semantics)`.
    "controlBarrier": with(VOID, &[INT; 4], scopes::control_barrier).since(SCOPES);
    /// Orders this invocation's accesses to buffers.
    "memoryBarrierBuffer": memory_barrier(MemoryScope::Device, MemoryKinds::BUFFER);
    /// Orders this invocation's accesses to images.
    "memoryBarrierImage": memory_barrier(MemoryScope::Device, MemoryKinds::IMAGE);
    /// Orders this invocation's accesses to shared memory.
    "memoryBarrierShared": memory_barrier(MemoryScope::Device, MemoryKinds::SHARED).only_in(Stages::WORKGROUPS);
    /// Orders this invocation's accesses to all memory, as its workgroup sees them.
    "groupMemoryBarrier": memory_barrier(MemoryScope::Workgroup, MemoryKinds::all()).only_in(Stages::WORKGROUPS);

    /// Whether the value is true in some active invocation of the subgroup.
    "anyInvocation": vote(Vote::Any, VOTES);
    /// Whether the value is true in every active invocation of the subgroup.
    "allInvocations": vote(Vote::All, VOTES);
    /// Whether the value is the same in every active invocation of the subgroup.
    "allInvocationsEqual": vote(Vote::AllEqual, VOTES);
    /// The same as `anyInvocation`.
    "anyInvocationARB": vote(Vote::Any, ARB_VOTES);
    /// The same as `allInvocations`.
    "allInvocationsARB": vote(Vote::All, ARB_VOTES);
    /// The same as `allInvocationsEqual`.
    "allInvocationsEqualARB": vote(Vote::AllEqual, ARB_VOTES);

    /// Adds a vertex with the outputs' values to the primitive, and leaves the outputs undefined.
    "EmitVertex": op(VOID, &[], Op::EmitVertex).only_in(Stages::GEOMETRY);
    /// Ends the strip, so that the next vertex starts another.
    "EndPrimitive": op(VOID, &[], Op::EndPrimitive).only_in(Stages::GEOMETRY);
    /// `EmitVertex` on a constant stream.
    "EmitStreamVertex": with(VOID, &[INT], |checker, call| on_stream(checker, call, Op::EmitVertex))
        .since(STREAMS).only_in(Stages::GEOMETRY);
    /// `EndPrimitive` on a constant stream.
    "EndStreamPrimitive": with(VOID, &[INT], |checker, call| on_stream(checker, call, Op::EndPrimitive))
        .since(STREAMS).only_in(Stages::GEOMETRY);
}
