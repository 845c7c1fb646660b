//! What only a fragment shader can do.

use spirv::Capability::*;
use spirv::Op;

use super::Operand::{Constant, Image, Pointer, Value};
use super::{Fit, Opcode, Row, Use};

const SAMPLE: super::Operand = Value(Fit::I32);
const EXPLICIT_VERTEX: &str = "SPV_AMD_shader_explicit_vertex_parameter";

family! {
    Fragment, "fragment", "an operation on the fragment";

    /// Unlike the built-in variable, this sees a demotion.
    IsHelper: Row::new(Op::IsHelperInvocationEXT, &[], &[Fit::BOOL]).removable().needs(DemoteToHelperInvocation);
    /// Before SPIR-V 1.6, a plain `discard` may turn out to be a demotion.
    Terminate: Row::new(Op::TerminateInvocation, &[], &[]).ending_invocation().needs_extension("SPV_KHR_terminate_invocation");
    /// The entry point has one of the interlock modes, which brings the capability.
    BeginInterlock: Row::new(Op::BeginInvocationInterlockEXT, &[], &[]).convergent();
    EndInterlock: Row::new(Op::EndInvocationInterlockEXT, &[], &[]).convergent();

    ReadColor: Row::new(Op::ColorAttachmentReadEXT, &[Image, SAMPLE], &[Fit::Lanes])
        .with_optional(1).removable().needs(TileImageColorReadAccessEXT);
    ReadDepth: Row::new(Op::DepthAttachmentReadEXT, &[SAMPLE], &[Fit::F32])
        .with_optional(1).removable().needs(TileImageDepthReadAccessEXT);
    ReadStencil: Row::new(Op::StencilAttachmentReadEXT, &[SAMPLE], &[Fit::U32])
        .with_optional(1).removable().needs(TileImageStencilReadAccessEXT);

    /// `(input, vertex)`
    AtVertex: Row::by_scalar([Opcode::Extended(EXPLICIT_VERTEX, 1); 4], &[Pointer(Use::Read, Fit::Lanes), Constant(Fit::U32)], &[Fit::Same(0)])
        .removable().needs(InterpolationFunction).needs_extension(EXPLICIT_VERTEX);
}
