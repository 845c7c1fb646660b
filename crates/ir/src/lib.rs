//! The Seedance IR: structured SSA.
//!
//! `if`, `loop` and `switch` are instructions that own blocks and have results, and a value leaves a block only as
//! an argument of its terminator. Whatever a pass does within those rules is still valid structured SPIR-V.
//! [`Op`] defines every instruction.
//!
//! Internal to Seedance; use the `seedance` crate.

mod abstract_type;
mod builder;
mod constant;
pub mod eval;
pub mod fold;
mod function;
mod image;
pub mod intrinsic;
mod layout;
mod math;
mod module;
mod named;
mod numeric;
mod op;
mod raw;
pub mod text;
mod types;
mod value;
mod verify;
mod version;

pub use abstract_type::{AbstractType, CooperativeMatrix, MAX_TENSOR_DIMENSIONS, MatrixRole};
pub use builder::Builder;
pub use constant::{Constant, ConstantKind, Constants};
pub use function::{
    Block, BlockData, Case, Cases, Definition, Function, Inlining, Inst, InstData, InstFlags, Local, MAX_CONTROL_DEPTH,
};
pub use image::{Dim, ImageAction, ImageFormat, ImageOp, ImageOperands, ImageType, ImageUse};
pub use intrinsic::Intrinsic;
pub use layout::{Extent, Layout, Packing};
pub use math::{Math, MathResults};
pub use module::{
    BuiltIn, Decorations, EntryPoint, FunctionId, Global, GlobalId, LOOSE_UNIFORMS, Mode, Module, Qualities, Stage,
};
pub use numeric::{Numeric, Scalar};
pub use op::{
    AtomicOp, Axis, Effects, Granularity, InterpolateAt, Lanes, MemoryKinds, MemoryScope, Op, Terminator, Vote,
};
pub use raw::{Raw, RawId, RawOperand, RawSpirv};
pub use types::{ArrayLength, Contents, Member, RayType, Space, StructId, StructType, Type, TypeKind, Types};
pub use value::{Value, ValueKind, Values, one_value};
pub use verify::{VerifyError, verify};
pub use version::SpirvVersion;
