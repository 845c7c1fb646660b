//! Parts of composites, pointers, loads and stores, and the conversions between [`Form`]s that they need.

use seedance_ir::intrinsic::Use;
use seedance_ir::{ArrayLength, Contents, Inst, InstFlags, Op, Scalar, Space, Type, TypeKind, Types, Value, Values};
use seedance_source::Name;
use spirv::{Decoration, LoopControl, Op as Spv};

use super::access::Memory;
use super::form::Form;
use super::function::{FunctionWriter, Slot};
use super::limits::Limit;
use super::types::Ids;
use super::{Id, Operand, Writer};
use crate::SpirvVersion;

/// An aggregate with more parts than this is converted in memory, with a loop for each array.
const MOST_PARTS_BY_VALUE: u32 = 64;

/// A pointer that has been written.
#[derive(Clone, Copy)]
struct Place {
    id: Id,
    space: Space,
    ty: Type,
    form: Form,
    memory: Memory,
}

/// What is left of `budget` after one for each part of `ty`, at any depth.
fn count_parts(types: &Types, ty: Type, budget: u32) -> Option<u32> {
    let budget = budget.checked_sub(1)?;
    match types.kind(ty) {
        TypeKind::Numeric(_) | TypeKind::Reference(_) => Some(budget),
        _ => {
            (0..types.part_count(ty)?).try_fold(budget, |left, index| count_parts(types, types.part(ty, index)?, left))
        }
    }
}

impl Writer<'_> {
    fn can_copy_logically(&self, ty: Type, from: Form, to: Form) -> bool {
        let changes_bools =
            from.layout.is_some() != to.layout.is_some() && self.module.types.contents(ty).contains(Contents::BOOL);
        self.since(SpirvVersion::V1_4) && !changes_bools
    }

    /// Whether [`reform`](Self::reform) takes a `ty`.
    fn reforms_by_value(&self, ty: Type, from: Form, to: Form) -> bool {
        from == to
            || self.can_copy_logically(ty, from, to)
            || count_parts(&self.module.types, ty, MOST_PARTS_BY_VALUE).is_some()
    }

    /// The same value in another form.
    fn reform(&mut self, id: Id, ty: Type, from: Form, to: Form) -> Id {
        if from == to || self.type_in(ty, from) == self.type_in(ty, to) {
            return id;
        }
        if let Some(bools) = ty.as_numeric() {
            let words = bools.with_scalar(Scalar::U32);
            let (from, to) = if from.layout.is_some() { (words, bools) } else { (bools, words) };
            return self.convert(Operand { id, ty: from.into() }, to);
        }
        let (types, result) = (&self.module.types, self.type_in(ty, to));
        if self.can_copy_logically(ty, from, to) {
            return self.op(Spv::CopyLogical, result, &[id]);
        }
        let mut parts = Ids::new();
        for index in 0..types.part_count(ty).expect("an aggregate of known length") {
            let ((part_ty, part_from), (_, part_to)) = (from.part(types, ty, index), to.part(types, ty, index));
            let stored_as = self.type_in(part_ty, part_from);
            let part = self.op(Spv::CompositeExtract, stored_as, &[id, index]);
            parts.push(self.reform(part, part_ty, part_from, part_to));
        }
        self.op(Spv::CompositeConstruct, result, &parts)
    }

    fn load(&mut self, place: Place) -> Id {
        let (ty, mut operands) = (self.type_in(place.ty, place.form), Ids::from_slice(&[place.id]));
        operands.extend(self.memory_operands(place.space, place.ty, place.memory, Use::Read));
        self.op(Spv::Load, ty, &operands)
    }

    fn store(&mut self, place: Place, value: Id, form: Form) {
        let mut operands = Ids::from_slice(&[place.id, self.reform(value, place.ty, form, place.form)]);
        operands.extend(self.memory_operands(place.space, place.ty, place.memory, Use::Write));
        self.effect(Spv::Store, &operands);
    }

    fn temporary(&mut self, ty: Type) -> Place {
        Place { id: self.variable(ty), space: Space::Function, ty, form: Form::PLAIN, memory: Memory::default() }
    }

    /// The part of `whole` that `index` chooses, which for a struct is `member`.
    fn part_of(&mut self, whole: Place, member: u32, index: Id) -> Place {
        let (ty, form) = whole.form.part(&self.module.types, whole.ty, member);
        let pointer = self.pointer_type(whole.space, ty, form);
        Place {
            id: self.op(Spv::AccessChain, pointer, &[whole.id, index]),
            space: whole.space,
            ty,
            form,
            memory: whole.memory.part(),
        }
    }

    /// Copies between places of one type and any forms. One is a temporary; the other may be `non_uniform`.
    fn copy(&mut self, from: Place, to: Place, non_uniform: bool) {
        if self.has_stopped() {
            return;
        }
        if self.reforms_by_value(from.ty, from.form, to.form) {
            let value = self.load(from);
            return self.store(to, value, from.form);
        }
        let copy_part = |this: &mut Self, member, index| {
            let parts = [from, to].map(|whole| this.part_of(whole, member, index));
            for part in parts.iter().filter(|part| non_uniform && part.space != Space::Function) {
                this.decorate(part.id, Decoration::NonUniform, &[]);
            }
            this.copy(parts[0], parts[1], non_uniform);
        };
        match self.module.types.as_array(from.ty) {
            Some((_, length)) => self.count_up_to(length, |this, index| copy_part(this, 0, index)),
            None => {
                for member in 0..self.module.types.part_count(from.ty).expect("a struct") {
                    let index = self.uint(member);
                    copy_part(self, member, index);
                }
            }
        }
    }

    /// A loop that runs `body` with each index of an array.
    fn count_up_to(&mut self, length: ArrayLength, body: impl FnOnce(&mut Self, Id)) {
        let Some(length) = self.array_length(length) else { return self.unexpected("a copy of a runtime array") };
        let (uint, zero, one, merge) = (self.ty(Type::U32), self.uint(0), self.uint(1), self.new_id());
        let open = self.begin_loop(&[(uint, zero)], merge, LoopControl::NONE);
        let more = self.typed_op(Spv::ULessThan, Type::BOOL, &[open.first_phi, length]);
        let [inside, outside] = self.branch_if(more);
        self.direct(outside, merge);
        self.enter(inside);
        // The body has no exits, so all of it can be the continue construct.
        let continue_target = self.label();
        body(self, open.first_phi);
        let next = self.op(Spv::IAdd, uint, &[open.first_phi, one]);
        self.repeat(&open, continue_target, &[next]);
        self.start_merge(merge);
    }
}

impl FunctionWriter<'_, '_> {
    fn pointee(&self, pointer: Value) -> (Space, Type) {
        self.writer.module.types.as_pointer(self.type_of(pointer)).expect("a pointer")
    }

    /// Also says whether the pointer is non-uniform.
    fn place(&mut self, pointer: Value) -> (Place, bool) {
        let (Slot { id, form, non_uniform }, (space, ty)) = (self.slot(pointer), self.pointee(pointer));
        (Place { id, space, ty, form, memory: self.memory_behind(pointer, space) }, non_uniform)
    }

    /// The instruction that gave `value`, if it is a step that was left for its user to write.
    fn unwritten_step(&self, value: Value) -> Option<Inst> {
        let is_step = |&inst: &Inst| matches!(self.function[inst].op, Op::Extract(_) | Op::Access);
        self.function.producer(value).filter(is_step).filter(|_| self.usage.is_step(value))
    }

    /// Defines `result` as a value in `form`, converted unless its users do not care.
    fn define_in(&mut self, result: Value, mut slot: Slot) {
        let ty = self.type_of(result);
        if slot.form != Form::PLAIN && !self.usage.takes_any_form(result) {
            (slot.id, slot.form) = (self.writer.reform(slot.id, ty, slot.form, Form::PLAIN), Form::PLAIN);
        }
        self.define(result, slot);
    }

    pub(super) fn extract(&mut self, inst: Inst) {
        let function = self.function;
        let (mut operands, mut composite, mut step) = (Ids::new(), function.result(inst), Some(inst));
        while let Some((inst, Op::Extract(index))) = step.map(|inst| (inst, function[inst].op)) {
            operands.push(index);
            composite = function.args(inst)[0];
            step = self.unwritten_step(composite);
        }
        self.writer.check(Limit::INDICES, operands.len());
        let (whole, types) = (self.slot(composite), &self.writer.module.types);
        let (ty, form) = operands
            .iter()
            .rfold((self.type_of(composite), whole.form), |(ty, form), &index| form.part(types, ty, index));
        operands.push(whole.id);
        operands.reverse();
        let ty = self.writer.type_in(ty, form);
        let id = self.writer.op(Spv::CompositeExtract, ty, &operands);
        self.define_in(function.result(inst), Slot { id, form, non_uniform: false });
    }

    pub(super) fn insert(&mut self, inst: Inst) {
        let function = self.function;
        let mut operands = Ids::from_slice(&[0, self.id(function.args(inst)[0])]);
        let (mut part, mut step) = (function.result(inst), Some(inst));
        while let Some((inst, Op::Insert(index))) = step.map(|inst| (inst, function[inst].op)) {
            operands.push(index);
            part = function.args(inst)[1];
            step = function.producer(part).filter(|_| self.usage.is_reinserted(part));
        }
        self.writer.check(Limit::INDICES, operands.len() - 2);
        operands[0] = self.id(part);
        self.compute(Spv::CompositeInsert, &operands, function.result(inst));
    }

    pub(super) fn variable(&mut self, name: Option<Name>, result: Value) {
        let ty = self.pointee(result).1;
        let id = self.writer.variable(ty);
        self.writer.name(id, name);
        if let Some(name) = name.filter(|_| self.writer.stepping.is_on()) {
            self.writer.describe_local(id, name, ty);
        }
        if self.writer.flags.contains(InstFlags::RELAXED) && self.writer.has_precision(ty) {
            self.writer.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
        self.bind(result, id);
    }

    pub(super) fn access(&mut self, inst: Inst) {
        let (function, module) = (self.function, self.writer.module);
        let (mut indices, mut base, mut step) = (Values::new(), function.result(inst), Some(inst));
        let mut flags = InstFlags::empty();
        while let Some(inst) = step {
            indices.extend(function.args(inst)[1..].iter().rev().copied());
            (base, flags) = (function.args(inst)[0], flags | function[inst].flags);
            step = self.unwritten_step(base);
        }
        self.writer.check(Limit::INDICES, indices.len());
        let (space, mut ty) = self.pointee(base);
        let Slot { id, mut form, mut non_uniform } = match base.as_global() {
            Some(array) if module.globals[array].is_in_heap() => {
                let index = indices.pop().expect("an index into the heap");
                let element = self.element_of_heap(array, index, flags.contains(InstFlags::NON_UNIFORM));
                if indices.is_empty() {
                    return self.define(function.result(inst), element);
                }
                ty = module.types.innermost(ty);
                element
            }
            // The reference is the pointer to its block.
            Some(referent) if space == Space::Device => {
                ty = module.types.innermost(ty);
                let id = indices.pop().map_or(0, |reference| self.id(reference));
                Slot { id, form: Form::of_global(module, referent), non_uniform: false }
            }
            _ => self.slot(base),
        };
        let is_untyped = self.writer.heaps.has_untyped_pointers(space);
        let mut operands: Ids = is_untyped.then(|| self.writer.ty(ty)).into_iter().chain([id]).collect();
        for &index in indices.iter().rev() {
            let slot = self.slot(index);
            let varies = slot.non_uniform || flags.contains(InstFlags::NON_UNIFORM);
            let member = module.integer_of(index).unwrap_or(0) as u32;
            match module.types.kind(ty) {
                TypeKind::Struct(id) => {
                    let built_in = module.types[id].members[member as usize].decorations.built_in;
                    built_in.into_iter().for_each(|built_in| self.writer.require_built_in(built_in));
                }
                TypeKind::Array(..) if varies && (form.block.is_some() || space == Space::Handle) => {
                    self.writer.require_non_uniform_indexing(space, ty);
                    non_uniform = true;
                }
                TypeKind::Array(..) if space == Space::Handle && index.as_constant().is_none() => {
                    self.writer.require_dynamic_indexing(ty)
                }
                _ => {}
            }
            operands.push(slot.id);
            (ty, form) = form.part(&module.types, ty, member);
        }
        let (op, pointer) = match is_untyped {
            true => (Spv::UntypedAccessChainKHR, self.writer.untyped_pointer(space)),
            false => (Spv::AccessChain, self.writer.pointer_type(space, ty, form)),
        };
        let id = self.writer.op(op, pointer, &operands);
        self.define(function.result(inst), Slot { id, form, non_uniform });
    }

    pub(super) fn load(&mut self, pointer: Value, result: Value) {
        self.writer.check_readable(self.pointee(pointer).0);
        let (mut place, non_uniform) = self.place(pointer);
        if !self.writer.reforms_by_value(place.ty, place.form, Form::PLAIN) {
            let temporary = self.writer.temporary(place.ty);
            self.writer.copy(place, temporary, non_uniform);
            place = temporary;
        }
        let id = self.writer.load(place);
        self.define_in(result, Slot { id, form: place.form, non_uniform: non_uniform && place.space == Space::Handle });
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value) {
        let ((place, non_uniform), value) = (self.place(pointer), self.slot(value));
        if self.writer.reforms_by_value(place.ty, value.form, place.form) {
            return self.writer.store(place, value.id, value.form);
        }
        let temporary = self.writer.temporary(place.ty);
        self.writer.store(temporary, value.id, value.form);
        self.writer.copy(temporary, place, non_uniform);
    }

    pub(super) fn runtime_length(&mut self, pointer: Value, result: Value) {
        let block = self.place(pointer).0;
        let members = self.writer.module.types.part_count(block.ty).expect("a block");
        self.compute(Spv::ArrayLength, &[block.id, members - 1], result);
    }

    pub(super) fn texel_pointer(&mut self, args: &[Value], result: Value) {
        let (ty, mut operands) = (self.writer.ty(self.type_of(result)), self.ids(args));
        let id = if self.writer.heaps.has_untyped_pointers(Space::Texel) {
            operands[0] = self.argument(args[0]);
            operands.insert(0, self.writer.ty(self.pointee(args[0]).1));
            self.writer.op(Spv::UntypedImageTexelPointerEXT, ty, &operands)
        } else {
            self.writer.op(Spv::ImageTexelPointer, ty, &operands)
        };
        let non_uniform = self.slot(args[0]).non_uniform;
        self.define(result, Slot { id, form: Form::PLAIN, non_uniform });
    }
}
