//! Atomics and barriers, and the scopes and semantics that `GL_KHR_memory_scope_semantics` lets them have.

use seedance_grammar::Extension::*;
use seedance_grammar::Since;
use seedance_ir::intrinsic::Barrier;
use seedance_ir::{AtomicOp, Mode, Op, Scalar, Space, SpirvVersion, Stage, Value, Values};
use seedance_source::Span;
use smallvec::smallvec;

use super::Call;
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::expr::Argument;

pub(super) const SCOPES: Since = Since::only(&[KHR_memory_scope_semantics]);

pub(super) const HALF_VECTORS: Since = Since::only(&[NV_shader_atomic_fp16_vector]);

const DEVICE: u32 = 1;
const WORKGROUP: u32 = 2;
const SUBGROUP: u32 = 3;
const INVOCATION: u32 = 4;
const QUEUE_FAMILY: u32 = 5;
const SHADER_CALL: u32 = 6;

bitflags::bitflags! {
    /// The values of `gl_Semantics…` and `gl_StorageSemantics…`, which are SPIR-V's.
    #[derive(Clone, Copy, PartialEq, Eq)]
    struct Semantics: u32 {
        const ACQUIRE = 0x2;
        const RELEASE = 0x4;
        const ACQUIRE_RELEASE = 0x8;
        const BUFFER = 0x40;
        const SHARED = 0x100;
        const IMAGE = 0x800;
        const OUTPUT = 0x1000;
        const MAKE_AVAILABLE = 0x2000;
        const MAKE_VISIBLE = 0x4000;
        const VOLATILE = 0x8000;

        const ACQUIRES = Self::ACQUIRE.bits() | Self::ACQUIRE_RELEASE.bits();
        const RELEASES = Self::RELEASE.bits() | Self::ACQUIRE_RELEASE.bits();
        const ORDER = Self::ACQUIRES.bits() | Self::RELEASES.bits();
        const STORAGE = Self::BUFFER.bits() | Self::SHARED.bits() | Self::IMAGE.bits() | Self::OUTPUT.bits();
        /// What only Vulkan's memory model has.
        const VULKAN = Self::OUTPUT.bits() | Self::MAKE_AVAILABLE.bits() | Self::MAKE_VISIBLE.bits() | Self::VOLATILE.bits();
    }
}

/// Who has `op` on this scalar in this space, and what messages call such operations.
fn availability(op: AtomicOp, scalar: Scalar, space: Space) -> (Since, &'static str) {
    let (float, float2) = (Since::only(&[EXT_shader_atomic_float]), Since::only(&[EXT_shader_atomic_float2]));
    match (scalar, op) {
        (Scalar::F16, _) => (float2, "atomics on `float16_t`"),
        (Scalar::F32 | Scalar::F64, AtomicOp::Min | AtomicOp::Max) => (float2, "atomic minima and maxima of floats"),
        (Scalar::F32, AtomicOp::Exchange) if space == Space::Texel => (Since::ALWAYS, ""),
        (Scalar::F32 | Scalar::F64, _) => (float.union(float2), "atomics on floats"),
        (Scalar::I64 | Scalar::U64, _) if space != Space::Texel => (
            Since::only(&[EXT_shader_atomic_int64, NV_shader_atomic_int64]).union(SCOPES),
            "atomics on 64-bit integers",
        ),
        _ => (Since::ALWAYS, ""),
    }
}

impl Checker<'_> {
    /// `args` are the operands, and then any scope and semantics.
    pub(super) fn atomic_at(
        &mut self,
        pointer: Value,
        op: AtomicOp,
        call: &Call<'_>,
        args: &[Argument],
    ) -> Checked<Values> {
        let (space, ty) = self.at(call.span).pointee(pointer);
        let numeric = self.present(ty.as_numeric())?;
        let (since, feature) = match (numeric.rows, op) {
            (1, _) => availability(op, numeric.scalar, space),
            (2 | 4, AtomicOp::Add | AtomicOp::Min | AtomicOp::Max | AtomicOp::Exchange) => {
                (HALF_VECTORS, "atomics on vectors")
            }
            _ => return self.refuse_argument(&call.args[0], "this operation is not atomic on such a vector"),
        };
        self.require(since, call.span, feature);
        let (operands, ordering) = args.split_at(op.operands());
        let mut values: Values = smallvec![pointer];
        values.extend(operands.iter().filter_map(|operand| operand.value).map(|operand| operand.value));
        if let [scope, outcomes @ ..] = ordering {
            let scope = self.scope(scope)?;
            let forbidden = match op {
                AtomicOp::Load => Semantics::RELEASES,
                AtomicOp::Store => Semantics::ACQUIRES,
                _ => Semantics::empty(),
            };
            let mut all = vec![self.semantics(&outcomes[..2], forbidden)?];
            if let unequal @ [_, last] = &outcomes[2..] {
                let unequal = self.semantics(unequal, Semantics::RELEASES)?;
                if (all[0] ^ unequal).contains(Semantics::VOLATILE) {
                    return self.refuse_argument(last, "either both outcomes are volatile, or neither is");
                }
                all = vec![at_least(all[0], unequal), unequal];
            }
            values.push(self.module.constants.u32(scope).into());
            values.extend(all.into_iter().map(|semantics| self.semantics_constant(scope, semantics, call.span)));
        }
        Ok(self.at(call.span).values(Op::Atomic(op), &values, &[ty][..usize::from(op != AtomicOp::Store)]))
    }

    fn refuse_argument<T>(&mut self, arg: &Argument, message: &str) -> Checked<T> {
        self.fail(codes::BAD_ARGUMENT.at(arg.span, message))
    }

    fn fixed_word(&mut self, arg: &Argument) -> Checked<u32> {
        match arg.value.and_then(|value| self.module.integer_of(value.value)) {
            Some(word) => Ok(word as u32),
            None => self.fail(
                codes::NOT_CONSTANT.at(arg.span, "scopes and semantics must be constants that the host cannot change"),
            ),
        }
    }

    fn scope(&mut self, arg: &Argument) -> Checked<u32> {
        let (scope, stage) = (self.fixed_word(arg)?, self.stage());
        match scope {
            DEVICE => self.add_mode(Mode::DeviceScope),
            WORKGROUP if stage == Stage::TessControl => self.use_vulkan_memory_model(arg.span),
            WORKGROUP if !stage.has_workgroups() => return self.fail(self.wrong_stage(arg.span, "workgroups")),
            SUBGROUP => self.require_spirv(SpirvVersion::V1_3, arg.span, "the scope of a subgroup"),
            QUEUE_FAMILY => self.use_vulkan_memory_model(arg.span),
            SHADER_CALL if stage < Stage::RayGeneration => {
                return self.fail(self.wrong_stage(arg.span, "shader calls"));
            }
            WORKGROUP | INVOCATION | SHADER_CALL => {}
            _ => return self.refuse_argument(arg, "a scope must be one of the constants `gl_Scope…`"),
        }
        Ok(scope)
    }

    /// From the two arguments that give the storage classes and the rest.
    fn semantics(&mut self, args: &[Argument], forbidden: Semantics) -> Checked<Semantics> {
        let storage = Semantics::from_bits_retain(self.fixed_word(&args[0])?);
        let rest = Semantics::from_bits_retain(self.fixed_word(&args[1])?);
        if !Semantics::STORAGE.contains(storage) {
            return self.refuse_argument(&args[0], "this must be made of the constants `gl_StorageSemantics…`");
        }
        let lacks = |flag, order| rest.contains(flag) && !rest.intersects(order);
        let rules = [
            (
                !(Semantics::all() - Semantics::STORAGE).contains(rest),
                "this must be made of the constants `gl_Semantics…`",
            ),
            (
                (rest & Semantics::ORDER).bits().count_ones() > 1,
                "semantics have at most one of acquire, release and both",
            ),
            (rest.intersects(forbidden), "this operation cannot have these semantics"),
            (lacks(Semantics::MAKE_AVAILABLE, Semantics::RELEASES), "only a release can make writes available"),
            (lacks(Semantics::MAKE_VISIBLE, Semantics::ACQUIRES), "only an acquire can make writes visible"),
        ];
        match rules.into_iter().find(|&(is_broken, _)| is_broken) {
            Some((_, rule)) => self.refuse_argument(&args[1], rule),
            None => Ok(storage | rest),
        }
    }

    /// Vulkan has no way to write semantics that order nothing, so those become relaxed.
    fn semantics_constant(&mut self, scope: u32, mut semantics: Semantics, span: Span) -> Value {
        if scope == INVOCATION || !semantics.intersects(Semantics::ORDER) || !semantics.intersects(Semantics::STORAGE) {
            semantics &= Semantics::VOLATILE;
        }
        if semantics.intersects(Semantics::VULKAN) {
            self.use_vulkan_memory_model(span);
        }
        self.module.constants.u32(semantics.bits()).into()
    }

    /// The scope and the semantics that a barrier's last three arguments give.
    fn barrier_ordering(&mut self, args: &[Argument]) -> Checked<(u32, Semantics)> {
        let (scope, semantics) = (self.scope(&args[0])?, self.semantics(&args[1..], Semantics::VOLATILE)?);
        if semantics.intersects(Semantics::ORDER) && !semantics.intersects(Semantics::STORAGE) {
            return self.refuse_argument(&args[1], "a barrier that orders memory must say which");
        }
        Ok((scope, semantics))
    }
}

/// The semantics of an exchange that succeeds, which Vulkan wants to be no weaker than those of one that fails.
fn at_least(equal: Semantics, unequal: Semantics) -> Semantics {
    let both = equal | unequal;
    if both.intersects(Semantics::ACQUIRES) && both.intersects(Semantics::RELEASES) {
        return (both - Semantics::ORDER) | Semantics::ACQUIRE_RELEASE;
    }
    both
}

pub(super) fn memory_barrier(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    let (scope, semantics) = checker.barrier_ordering(call.args)?;
    if !semantics.intersects(Semantics::ORDER) {
        return checker.refuse_argument(&call.args[2], "a memory barrier must acquire, release or do both");
    }
    if scope == INVOCATION {
        return Ok(Values::new());
    }
    let args = [checker.module.constants.u32(scope).into(), checker.semantics_constant(scope, semantics, call.span)];
    Ok(checker.at(call.span).values(Barrier::Memory.op(), &args, &[]))
}

pub(super) fn control_barrier(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    let execution = checker.scope(&call.args[0])?;
    if !matches!(execution, WORKGROUP | SUBGROUP) {
        return checker.refuse_argument(&call.args[0], "a barrier can only wait for a workgroup or a subgroup");
    }
    let (scope, semantics) = checker.barrier_ordering(&call.args[1..])?;
    let [execution, memory] = [execution, scope].map(|scope| checker.module.constants.u32(scope).into());
    let args = [execution, memory, checker.semantics_constant(scope, semantics, call.span)];
    Ok(checker.at(call.span).values(Barrier::Control.op(), &args, &[]))
}
