//! Writes a function: its signature, its values and the instructions that own no block.

use seedance_ir::{
    Axis, Function, FunctionId, Granularity, Inlining, Inst, InstData, InstFlags, InterpolateAt, Local, MemoryKinds,
    MemoryScope, Op, Stage, Type, Value, ValueKind, Vote,
};
use seedance_source::SideTable;
use smallvec::SmallVec;
use spirv::{Capability, Decoration, FunctionControl, GlslStd450Op, MemorySemantics, Op as Spv, Scope};

use super::flow::{Exits, Target};
use super::form::Form;
use super::limits::Limit;
use super::precision::FullPrecision;
use super::types::Ids;
use super::usage::Usage;
use super::{Id, Operand, Writer};
use crate::SpirvVersion;

/// What a value became.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub(super) id: Id,
    /// Of the value, or of what it points at.
    pub(super) form: Form,
    pub(super) non_uniform: bool,
}

pub(super) struct FunctionWriter<'w, 'a> {
    pub(super) writer: &'w mut Writer<'a>,
    pub(super) function: &'a Function,
    pub(super) usage: Usage,
    pub(super) exits: Exits,
    slots: SideTable<Local, Slot>,
    /// Worked out at the first relaxed value.
    full_precision: Option<FullPrecision>,
}

/// Its callees are written already.
pub(super) fn write(writer: &mut Writer<'_>, handle: FunctionId) {
    const WORDS_PER_INST: usize = 6;
    let function = &writer.module.functions[handle];
    writer.span = function.span;
    writer.cursor.code.reserve(WORDS_PER_INST * function.inst_capacity());
    writer.functions.reserve(WORDS_PER_INST * function.inst_capacity());
    let slots = SideTable::with_len(function.local_capacity());
    let (usage, exits) = (Usage::of(function), Exits::default());
    let mut this = FunctionWriter { writer, function, usage, exits, slots, full_precision: None };
    this.header(handle);
    this.block(function.body(), &mut Target::default());
    writer.variables.move_to(&mut writer.functions);
    writer.cursor.code.move_to(&mut writer.functions);
    writer.functions.inst(Spv::FunctionEnd, &[], &[]);
}

impl FunctionWriter<'_, '_> {
    /// Everything up to the variables.
    fn header(&mut self, handle: FunctionId) {
        let (function, entry) = (self.function, &self.writer.module.entry);
        let params = function.params(function.body());
        self.writer.check(Limit::PARAMETERS, params.len());
        let mut signature = Ids::from_slice(&[self.writer.results_type(&function.result_types)]);
        signature.extend(params.iter().map(|&param| self.writer.ty(self.type_of(param))));
        let (ty, id) = (self.writer.intern(Spv::TypeFunction, None, &signature), self.writer.new_id());
        self.writer.function_ids[handle] = id;
        self.writer.name(id, if handle == entry.function { Some(entry.name) } else { function.name });
        if self.writer.stepping.is_on() {
            self.writer.describe_function(id, function, handle == entry.function);
        }
        if let Some((file, line)) = self.writer.place_of(function.span).map(|place| self.writer.line_of(place)) {
            self.writer.functions.inst(Spv::Line, &[file, line, 0], &[]);
        }
        let control = function.inlining.map_or(FunctionControl::NONE, |inlining| match inlining {
            Inlining::Always => FunctionControl::INLINE,
            Inlining::Never => FunctionControl::DONT_INLINE,
        });
        self.writer.functions.inst(Spv::Function, &[signature[0], id, control.bits(), ty], &[]);
        for (&param, &ty) in params.iter().zip(&signature[1..]) {
            let id = self.writer.new_id();
            self.writer.functions.inst(Spv::FunctionParameter, &[ty, id], &[]);
            self.writer.allow_aliasing(id, self.type_of(param), Decoration::Aliased);
            self.bind(param, id);
        }
        let label = self.writer.new_id();
        self.writer.functions.inst(Spv::Label, &[label], &[]);
        self.writer.begin_body(label);
    }

    #[inline]
    pub(super) fn type_of(&self, value: Value) -> Type {
        self.writer.module.type_of(self.function, value)
    }

    #[inline]
    pub(super) fn id(&mut self, value: Value) -> Id {
        match value.kind() {
            ValueKind::Local(local) => self.slots[local].id,
            ValueKind::Constant(constant) => self.writer.constant(constant),
            ValueKind::Global(global) => self.writer.global(global),
        }
    }

    pub(super) fn ids(&mut self, values: &[Value]) -> Ids {
        values.iter().map(|&value| self.id(value)).collect()
    }

    pub(super) fn slot(&mut self, value: Value) -> Slot {
        let form = match value.kind() {
            ValueKind::Local(local) => return self.slots[local],
            ValueKind::Constant(_) => Form::PLAIN,
            ValueKind::Global(global) => Form::of_global(self.writer.module, global),
        };
        Slot { id: self.id(value), form, non_uniform: false }
    }

    /// Makes `value` another name for `id`.
    pub(super) fn bind(&mut self, value: Value, id: Id) {
        self.set(value, Slot { id, ..Slot::default() });
    }

    fn set(&mut self, value: Value, slot: Slot) {
        self.slots[value.as_local().expect("a result or a parameter")] = slot;
    }

    /// Makes `slot` a result of the instruction being written, decorated as its flags say.
    pub(super) fn define(&mut self, result: Value, mut slot: Slot) {
        let flags = self.writer.flags;
        slot.non_uniform |= flags.contains(InstFlags::NON_UNIFORM);
        // An operation that turned out to be the identity must not change its argument.
        if slot.id == self.writer.cursor.last_result {
            if flags.contains(InstFlags::RELAXED) && self.may_relax(result) {
                self.writer.decorate(slot.id, Decoration::RelaxedPrecision, &[]);
            }
            self.mark_if(slot.non_uniform, slot.id);
        }
        self.set(result, slot);
    }

    fn may_relax(&mut self, value: Value) -> bool {
        self.writer.has_precision(self.type_of(value))
            && !self.full_precision.get_or_insert_with(|| FullPrecision::of(self.function)).includes(value)
    }

    pub(super) fn define_plain(&mut self, result: Value, id: Id) {
        self.define(result, Slot { id, ..Slot::default() });
    }

    pub(super) fn define_zero(&mut self, result: Value) {
        let zero = self.writer.null(self.type_of(result));
        self.bind(result, zero);
    }

    pub(super) fn mark_if(&mut self, non_uniform: bool, id: Id) {
        if non_uniform {
            self.writer.require(Capability::ShaderNonUniform);
            self.writer.decorate(id, Decoration::NonUniform, &[]);
        }
    }

    /// Notes that what follows is written for `inst`.
    #[inline]
    pub(super) fn locate(&mut self, inst: Inst) {
        let InstData { flags, span, .. } = self.function[inst];
        (self.writer.flags, self.writer.span, self.writer.cursor.last_result) = (flags, span, 0);
        if let Some(place) = self.writer.place_of(span) {
            self.writer.cursor.line = Some(self.writer.line_of(place));
            if self.writer.stepping.is_on() {
                self.writer.step_to(place);
            }
        }
    }

    #[inline(never)]
    pub(super) fn instruction(&mut self, inst: Inst) {
        let function = self.function;
        let (args, results) = (function.args(inst), function.results(inst));
        match function[inst].op {
            // These are written by their users.
            Op::Extract(_) | Op::Access if self.usage.is_step(results[0]) => {}
            Op::Insert(_) if self.usage.is_reinserted(results[0]) => {}
            Op::CombineSampler => {}

            Op::Extract(_) => self.extract(inst),
            Op::Insert(_) => self.insert(inst),
            Op::Math(math) if results.len() == 2 => {
                let (args, types) = (self.operands(args), [results[0], results[1]].map(|result| self.type_of(result)));
                let pair = self.writer.math_pair(math, &args, types);
                self.take_apart(pair, results);
            }
            op @ (Op::Math(_)
            | Op::Convert
            | Op::Bitcast
            | Op::Select
            | Op::Construct
            | Op::Shuffle(_)
            | Op::ExtractDynamic
            | Op::InsertDynamic) => {
                let operands = self.operands(args);
                let id = self.writer.operation(op, &operands, self.type_of(results[0]));
                let non_uniform = matches!(op, Op::Convert | Op::Bitcast) && self.slot(args[0]).non_uniform;
                self.define(results[0], Slot { id, form: Form::PLAIN, non_uniform });
            }
            Op::Tag { .. } if self.combination(args[0]).is_some() => {}
            Op::Tag { .. } => {
                let slot = self.slot(args[0]);
                self.define(results[0], slot);
            }

            Op::Variable(name) => self.variable(name, results[0]),
            Op::Access => self.access(inst),
            Op::Load => self.load(args[0], results[0]),
            Op::Store => self.store(args[0], args[1]),
            Op::RuntimeLength => self.runtime_length(args[0], results[0]),
            Op::Atomic(op) => self.atomic(op, args, results.first().copied()),
            Op::TexelPointer => self.texel_pointer(args, results[0]),
            Op::Image(op) => self.image(op, args, results),

            Op::Derivative(..) if !self.writer.module.entry.has_derivatives() => self.define_zero(results[0]),
            Op::Derivative(axis, granularity) => self.derivative(axis, granularity, args[0], results[0]),
            Op::Interpolate(at) => self.interpolate(at, args, results[0]),
            Op::Vote(vote) => self.vote(vote, args[0], results[0]),
            Op::ControlBarrier => self.control_barrier(),
            Op::MemoryBarrier(scope, kinds) => self.memory_barrier(scope, kinds),
            Op::EmitVertex => self.stream_op(Spv::EmitVertex, Spv::EmitStreamVertex, args),
            Op::EndPrimitive => self.stream_op(Spv::EndPrimitive, Spv::EndStreamPrimitive, args),
            Op::Demote => {
                self.writer.require(Capability::DemoteToHelperInvocation);
                self.writer.effect(Spv::DemoteToHelperInvocation, &[]);
            }
            Op::Print(format) => self.print(format, args),
            Op::Intrinsic(intrinsic) => self.intrinsic(intrinsic, args, results),
            Op::Call(callee) if self.writer.flags.contains(InstFlags::STAND_IN) => {
                self.bind(results[0], self.writer.function_ids[callee]);
            }
            Op::Call(callee) => self.call(callee, args, results),

            op @ (Op::If { .. }
            | Op::Loop { .. }
            | Op::Switch(_)
            | Op::Exit(_)
            | Op::MaskIf
            | Op::MaskStore
            | Op::DtSample
            | Op::Watch(_)
            | Op::WatchMemory(_)
            | Op::Gradient
            | Op::GradLight
            | Op::NoGrad
            | Op::SyncGrad) => self.writer.unexpected(&format!("the operation `{op:?}`")),
        }
    }

    #[inline(always)]
    fn operands(&mut self, values: &[Value]) -> SmallVec<[Operand; 4]> {
        let mut operands = SmallVec::new();
        values.iter().for_each(|&value| operands.push(Operand { id: self.id(value), ty: self.type_of(value) }));
        operands
    }

    /// Writes `op` and makes it `result`.
    pub(super) fn compute(&mut self, op: Spv, operands: &[Id], result: Value) {
        let id = self.writer.typed_op(op, self.type_of(result), operands);
        self.define_plain(result, id);
    }

    /// Defines `results` as the members of the struct `all`.
    fn take_apart(&mut self, all: Id, results: &[Value]) {
        for (index, &result) in (0..).zip(results) {
            if self.usage.is_used(result) {
                self.compute(Spv::CompositeExtract, &[all, index], result);
            }
        }
    }

    fn call(&mut self, callee: FunctionId, args: &[Value], results: &[Value]) {
        let mut operands: Ids = args.iter().map(|&arg| self.argument(arg)).collect();
        operands.insert(0, self.writer.function_ids[callee]);
        let ty = self.writer.results_type(&self.writer.module.functions[callee].result_types);
        let id = self.writer.op(Spv::FunctionCall, ty, &operands);
        self.define_results(id, results);
    }

    /// Makes `id` the one result, or the struct of several.
    pub(super) fn define_results(&mut self, id: Id, results: &[Value]) {
        match *results {
            [only] => self.define_plain(only, id),
            _ => self.take_apart(id, results),
        }
    }

    fn derivative(&mut self, axis: Axis, granularity: Granularity, arg: Value, result: Value) {
        let [x, y, width] = match granularity {
            Granularity::Any => [Spv::DPdx, Spv::DPdy, Spv::Fwidth],
            Granularity::Fine => [Spv::DPdxFine, Spv::DPdyFine, Spv::FwidthFine],
            Granularity::Coarse => [Spv::DPdxCoarse, Spv::DPdyCoarse, Spv::FwidthCoarse],
        };
        if granularity != Granularity::Any {
            self.writer.require(Capability::DerivativeControl);
        }
        let op = match axis {
            Axis::X => x,
            Axis::Y => y,
            Axis::Width => width,
        };
        let arg = self.id(arg);
        self.compute(op, &[arg], result);
    }

    fn interpolate(&mut self, at: InterpolateAt, args: &[Value], result: Value) {
        let op = match at {
            InterpolateAt::Centroid => GlslStd450Op::InterpolateAtCentroid,
            InterpolateAt::Sample => GlslStd450Op::InterpolateAtSample,
            InterpolateAt::Offset => GlslStd450Op::InterpolateAtOffset,
        };
        self.writer.require(Capability::InterpolationFunction);
        let (ty, args) = (self.writer.ty(self.type_of(result)), self.ids(args));
        let id = self.writer.extended(op, ty, &args);
        self.define_plain(result, id);
    }

    fn vote(&mut self, vote: Vote, arg: Value, result: Value) {
        let (core, extension) = match vote {
            Vote::Any => (Spv::GroupNonUniformAny, Spv::SubgroupAnyKHR),
            Vote::All => (Spv::GroupNonUniformAll, Spv::SubgroupAllKHR),
            Vote::AllEqual => (Spv::GroupNonUniformAllEqual, Spv::SubgroupAllEqualKHR),
        };
        let arg = self.id(arg);
        if self.writer.since(SpirvVersion::V1_3) {
            self.writer.require(Capability::GroupNonUniformVote);
            let scope = self.writer.uint(Scope::Subgroup as u32);
            self.compute(core, &[scope, arg], result);
        } else {
            self.writer.require(Capability::SubgroupVoteKHR);
            self.compute(extension, &[arg], result);
        }
    }

    fn control_barrier(&mut self) {
        // In a tessellation control shader the instruction itself orders the outputs.
        let (memory, semantics) = match self.writer.module.entry.stage {
            Stage::TessControl if self.writer.has_vulkan_model() => {
                (Scope::Workgroup, MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::OUTPUT_MEMORY)
            }
            Stage::TessControl => (Scope::Invocation, MemorySemantics::empty()),
            _ => (Scope::Workgroup, MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY),
        };
        let operands = [Scope::Workgroup as u32, memory as u32, semantics.bits()].map(|word| self.writer.uint(word));
        self.writer.effect(Spv::ControlBarrier, &operands);
    }

    fn memory_barrier(&mut self, scope: MemoryScope, kinds: MemoryKinds) {
        if kinds.is_empty() {
            return;
        }
        let mut semantics = MemorySemantics::ACQUIRE_RELEASE;
        semantics.set(MemorySemantics::UNIFORM_MEMORY, kinds.contains(MemoryKinds::BUFFER));
        semantics.set(MemorySemantics::WORKGROUP_MEMORY, kinds.contains(MemoryKinds::SHARED));
        semantics.set(MemorySemantics::IMAGE_MEMORY, kinds.contains(MemoryKinds::IMAGE));
        semantics.set(MemorySemantics::ATOMIC_COUNTER_MEMORY, kinds.is_all() && !self.writer.has_vulkan_model());
        let scope = if scope == MemoryScope::Workgroup { Scope::Workgroup } else { self.writer.widest_scope() };
        let operands = [scope as u32, semantics.bits()].map(|word| self.writer.uint(word));
        self.writer.effect(Spv::MemoryBarrier, &operands);
    }

    fn stream_op(&mut self, single: Spv, streamed: Spv, stream: &[Value]) {
        if !stream.is_empty() {
            self.writer.require(Capability::GeometryStreams);
        }
        let operands = self.ids(stream);
        self.writer.effect(if stream.is_empty() { single } else { streamed }, &operands);
    }
}
