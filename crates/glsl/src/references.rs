//! `GL_EXT_buffer_reference` and the two extensions on top of it.
//!
//! All the blocks that one type of reference can reach are one global in [`Space::Device`], an endless array, and a
//! reference is an index into that. So a member of such a block is a place like any other.

use seedance_grammar::Extension::*;
use seedance_grammar::Since;
use seedance_grammar::ast::{BinaryOp, Ident};
use seedance_ir::intrinsic::Reference;
use seedance_ir::{
    ArrayLength, Constant, Contents, Decorations, GlobalId, Layout, Math, Op, Packing, Qualities, Scalar, Space,
    StructType, Type, TypeKind, Value,
};
use seedance_source::Span;

use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::{Allowed, Number, Qualified, Storage, Variable};
use crate::expr::{Operand, Place, Precision, Rvalue};
use crate::scope::Symbol;

const REFERENCES: Since = Since::only(&[EXT_buffer_reference]);
const ARITHMETIC: Since = Since::only(&[EXT_buffer_reference2]);
const AS_WORDS: Since = Since::only(&[EXT_buffer_reference_uvec2]);

const ADDRESS: Type = Type::scalar(Scalar::U64);
const WORDS: Type = Type::vector(Scalar::U32, 2);
const DEFAULT_ALIGNMENT: u32 = 16;

impl Checker<'_> {
    /// Makes `name` a type of reference, unless it is one. Its block has no members until it is defined.
    pub(crate) fn declare_reference(&mut self, qualified: &Qualified, name: Ident) -> Checked<GlobalId> {
        let span = qualified.span_of(Allowed::REFERENCE);
        self.require(REFERENCES, span, "buffer references");
        if !self.scopes.is_global() || !matches!(qualified.storage, Some((Storage::Buffer, _))) {
            return self.fail(codes::BAD_LAYOUT.at(span, "only a global `buffer` block can have `buffer_reference`"));
        }
        if let Some(Symbol::Type(ty)) = self.scopes.lookup(name.name).map(|binding| binding.symbol)
            && let Some(referent) = self.module.types.as_reference(ty)
        {
            return Ok(referent);
        }
        let types = &mut self.module.types;
        let empty = types.add_struct(StructType { name: Some(name.name), members: Vec::new(), is_block: true });
        let blocks = types.array(empty, ArrayLength::Runtime);
        let decorations = Decorations { alignment: Some(DEFAULT_ALIGNMENT), ..Decorations::default() };
        let referent = self.add_global(Some(name.name), Space::Device, blocks, decorations, name.span);
        self.module.globals[referent].packing = Some(Packing::Std430);
        let ty = self.module.types.intern(TypeKind::Reference(referent));
        self.declare(name, Symbol::Type(ty));
        Ok(referent)
    }

    pub(crate) fn define_reference(
        &mut self,
        referent: GlobalId,
        qualified: &Qualified,
        name: Ident,
        block: Type,
        packing: Packing,
    ) -> Checked<()> {
        if let Some(&earlier) = self.referents.get(&referent) {
            let diagnostic = codes::REDECLARED.at(name.span, format!("`{}` is defined twice", self.text(name.name)));
            return self.fail(diagnostic.also(self.variables[earlier].span, "the other is here"));
        }
        let members = self.module.types.as_struct(block).map(|block| block.members.clone()).unwrap_or_default();
        for member in members.iter().rev().skip(1) {
            self.sized(member.ty, member.span)?;
        }
        let (blocks, global) =
            (self.module.types.array(block, ArrayLength::Runtime), &mut self.module.globals[referent]);
        global.set_type(&mut self.module.types, blocks);
        (global.packing, global.decorations.qualities) = (Some(packing), qualified.qualities);
        global.decorations.alignment = qualified.layout.number(Number::ReferenceAlign).or(Some(DEFAULT_ALIGNMENT));
        let variable = self.variables.push(Variable::of_global(name, referent, &self.module));
        self.referents.insert(referent, variable);
        Ok(())
    }

    /// What a variable of type `ty` keeps of its memory qualifiers, for the accesses that are made through it.
    pub(crate) fn reference_qualities(&self, qualified: &Qualified, ty: Type) -> Qualities {
        let is_watched = qualified.qualities.intersects(Qualities::COHERENT | Qualities::VOLATILE);
        let is_reference = self.module.types.as_reference(self.module.types.innermost(ty)).is_some();
        if is_watched && is_reference { Qualities::VOLATILE } else { Qualities::empty() }
    }

    /// Any of the blocks that `referent` stands for, with the index still to be taken.
    fn defined_referent(&mut self, referent: GlobalId, span: Span) -> Checked<Place> {
        if let Some(&variable) = self.referents.get(&referent) {
            return Ok(self.place_of(variable));
        }
        let diagnostic = codes::UNDECLARED.at(span, "the block that this refers to is not defined yet");
        self.fail(diagnostic.also(self.module.globals[referent].span, "it is only declared"))
    }

    /// The block that a reference refers to.
    pub(crate) fn dereference(&mut self, reference: Operand, referent: GlobalId, span: Span) -> Checked<Place> {
        let mut block = self.defined_referent(referent, span)?;
        if let Operand::Place(holder) = &reference {
            block.qualities |= holder.qualities & Qualities::VOLATILE;
        }
        let reference = self.read(reference, span)?;
        block.enter(reference.value, self.module.types.innermost(block.stored));
        Ok(block)
    }

    /// The constructor `to(from)`, if it makes a reference or takes the address out of one.
    pub(crate) fn convert_reference(&mut self, from: Rvalue, to: Type, span: Span) -> Option<Rvalue> {
        let [is_from, is_to] = [from.ty, to].map(|ty| self.module.types.as_reference(ty).is_some());
        let (op, from) = match (is_from, is_to) {
            (true, true) if from.ty == to => return Some(from),
            (true, true) => (Reference::Cast, from),
            (true, false) if to == ADDRESS => return Some(self.address_of(from, span)),
            (true, false) if to == WORDS => (Reference::ToWords, from),
            (false, true) if from.ty == WORDS => (Reference::FromWords, from),
            (false, true) if self.converts(from.ty, ADDRESS) => {
                (Reference::FromAddress, self.convert(from, Scalar::U64, span))
            }
            _ => return None,
        };
        if matches!(op, Reference::ToWords | Reference::FromWords) {
            self.require(AS_WORDS, span, "conversions between references and `uvec2`");
        }
        Some(self.reference_operation(op, from.value, to, span))
    }

    fn reference_operation(&mut self, op: Reference, arg: Value, ty: Type, span: Span) -> Rvalue {
        Rvalue { value: self.at(span).value(op.op(), &[arg], ty), ty, precision: Precision::Full }
    }

    fn address_of(&mut self, reference: Rvalue, span: Span) -> Rvalue {
        match self.constant_address(reference.value) {
            Some(address) => self.constant_value(address),
            None => self.reference_operation(Reference::ToAddress, reference.value, ADDRESS, span),
        }
    }

    /// No reference is a constant, but one can be part of a constant expression.
    fn constant_address(&self, mut reference: Value) -> Option<Constant> {
        let function = &self.body.function;
        loop {
            let inst = function.producer(reference)?;
            let first = *function.args(inst).first()?;
            reference = match function[inst].op {
                op if op == Reference::FromAddress.op() => return first.as_constant(),
                op if op == Reference::Cast.op() => first,
                Op::If { then, otherwise } => {
                    let taken = if self.module.bool_of(first)? { then } else { otherwise };
                    function.args(function.terminator(taken)?.0)[0]
                }
                _ => return None,
            };
        }
    }

    /// glslc lets a shader write through a reference to a `readonly` block. The driver must not then be told that
    /// nothing does.
    pub(crate) fn overrule_read_only(&mut self, place: &mut Place, span: Span) {
        let Some(referent) = place.root.as_global() else { return };
        let warning = codes::WRITTEN_READ_ONLY.at(span, "this writes to a `readonly` block");
        self.report(warning.also(self.declaration_of(place), "declared here"));
        place.qualities -= Qualities::READ_ONLY;
        let (global, types) = (&mut self.module.globals[referent], &mut self.module.types);
        global.decorations.qualities -= Qualities::READ_ONLY;
        let member = place.indices.get(1).and_then(|index| self.module.constants.as_integer(index.as_constant()?));
        if let (TypeKind::Struct(block), Some(member)) = (types.kind(types.innermost(global.ty())), member) {
            types.member_decorations_mut(block, member as usize).qualities -= Qualities::READ_ONLY;
        }
    }

    /// `left op right`, if that adds to a reference, subtracts from one, or counts the blocks between two.
    #[inline]
    pub(crate) fn reference_arithmetic(
        &mut self,
        op: BinaryOp,
        left: Rvalue,
        right: Rvalue,
        span: Span,
    ) -> Option<Checked<Rvalue>> {
        let is_reference = |ty| self.module.types.as_reference(ty).is_some();
        let is_count = |ty: Type| ty.as_numeric().is_some_and(|it| it.is_scalar() && it.scalar.is_integer());
        let (reference, math, count) = match op {
            BinaryOp::Add if is_reference(left.ty) && is_count(right.ty) => (left, Math::Add, right),
            BinaryOp::Add if is_reference(right.ty) && is_count(left.ty) => (right, Math::Add, left),
            BinaryOp::Sub if is_reference(left.ty) && is_count(right.ty) => (left, Math::Sub, right),
            BinaryOp::Sub if is_reference(left.ty) && left.ty == right.ty => {
                return Some(self.blocks_between(right, left, span));
            }
            _ => return None,
        };
        Some(self.offset_reference(reference, math, count, span))
    }

    /// The reference that is `count` blocks further on, or with [`Math::Sub`] further back.
    pub(crate) fn offset_reference(&mut self, from: Rvalue, op: Math, count: Rvalue, span: Span) -> Checked<Rvalue> {
        let (stride, start) = (self.stride_of_blocks(from.ty, Scalar::U64, span)?, self.address_of(from, span));
        let mut builder = self.at(span);
        let count = builder.convert(count.value, Scalar::U64);
        let distance = builder.math(Math::Mul, &[count, stride]);
        let address = builder.math(op, &[start.value, distance]);
        Ok(self.reference_operation(Reference::FromAddress, address, from.ty, span))
    }

    fn blocks_between(&mut self, first: Rvalue, last: Rvalue, span: Span) -> Checked<Rvalue> {
        let stride = self.stride_of_blocks(first.ty, Scalar::I64, span)?;
        let ends = [last, first].map(|end| self.address_of(end, span).value);
        let mut builder = self.at(span);
        let distance = builder.math(Math::Sub, &ends);
        let distance = builder.convert(distance, Scalar::I64);
        let count = builder.math(Math::Div, &[distance, stride]);
        Ok(self.typed(count, Precision::Full))
    }

    /// The end of the block's last member, rounded up to the reference's alignment.
    fn stride_of_blocks(&mut self, reference: Type, scalar: Scalar, span: Span) -> Checked<Value> {
        self.require(ARITHMETIC, span, "arithmetic on references");
        let referent = self.module.types.as_reference(reference).expect("a reference");
        let blocks = self.defined_referent(referent, span)?.stored;
        let (types, global) = (&self.module.types, &self.module.globals[referent]);
        let block = types.innermost(blocks);
        if types.contents(block).contains(Contents::RUNTIME_ARRAY) {
            let message = format!("`{}` ends in an array without a size", self.type_name(reference));
            return self.fail(codes::BAD_OPERANDS.at(span, message).label("this needs the size of the block"));
        }
        let members = types.as_struct(block).map_or(&[][..], |block| &block.members);
        let places = types.place_members(members, Layout::new(global.packing.unwrap_or(Packing::Std430)));
        let end = places.last().map_or(0, |(offset, extent)| offset + extent.size);
        let stride = end.next_multiple_of(global.decorations.alignment.unwrap_or(DEFAULT_ALIGNMENT).into());
        Ok(self.module.constants.integer(scalar, stride as i64).into())
    }
}
