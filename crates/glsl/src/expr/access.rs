//! Indexing, members, swizzles and `.length()`.

use seedance_grammar::ast::{ExprId, Ident};
use seedance_ir::{ArrayLength, Constant, Lanes, Math, Numeric, Op, Qualities, Scalar, Space, Type, TypeKind};
use seedance_source::{Span, closest};

use super::{Operand, Place, Precision, Rvalue};
use crate::checker::{Checked, Checker, counted};
use crate::codes;
use crate::features::{PACK_420, V120};

const SWIZZLE_SETS: [&[u8; 4]; 3] = [b"xyzw", b"rgba", b"stpq"];

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn index(&mut self, base: ExprId, index: Option<ExprId>, span: Span) -> Checked<Operand> {
        let operand = self.operand(base);
        let Some(index) = index else {
            return operand.and_then(|_| self.fail(codes::BAD_INDEX.at(span, "the index is missing")));
        };
        let (position, index_span) = (self.index_value(index), self.span_of(index));
        let (operand, position) = (operand?, position?);
        if operand.ty().is_some_and(|ty| self.module.types.as_reference(ty).is_some()) {
            let reference = self.read(operand, self.span_of(base))?;
            return self.offset_reference(reference, Math::Add, position, span).map(Operand::from);
        }
        if let Some(matrix) = operand.ty().and_then(|ty| self.module.types.as_cooperative(ty)) {
            return self.matrix_component(operand, matrix.component, position.value, span);
        }
        let (element, length) = self.indexable(&operand, self.span_of(base))?;
        let known = self.index_in_range(position, length, index_span)?;
        let mut place = match (operand, known) {
            (Operand::Place(place), _) => place,
            (Operand::Value(whole), Some(known)) => {
                let value = self.with_precision(span, whole.precision).extract(whole.value, known);
                return Ok(self.typed(value, whole.precision).into());
            }
            (Operand::Value(whole), None) if whole.ty.as_numeric().is_some_and(Numeric::is_vector) => {
                let args = [whole.value, position.value];
                let value = self.with_precision(span, whole.precision).value(Op::ExtractDynamic, &args, element);
                return Ok(self.typed(value, whole.precision).into());
            }
            (Operand::Value(whole), None) => self.spill(whole, span),
            (Operand::Void, _) => return Err(self.reported()),
        };
        if length == ArrayLength::Runtime {
            self.index_unsized(&place, known, index_span)?;
        }
        let position = match (place.swizzle, known) {
            (Some(lanes), Some(known)) => self.at(span).index(lanes[known as usize].into()),
            (Some(lanes), None) => {
                let lanes = self.lane_numbers(lanes).into();
                self.at(span).value(Op::ExtractDynamic, &[lanes, position.value], Type::I32)
            }
            (None, _) => position.value,
        };
        place.enter(position, element);
        Ok(place.into())
    }

    fn index_value(&mut self, index: ExprId) -> Checked<Rvalue> {
        let position = self.rvalue(index)?;
        if !position.ty.as_numeric().is_some_and(|ty| ty.is_scalar() && ty.scalar.is_integer()) {
            let label = format!("this is `{}`", self.type_name(position.ty));
            return self.fail(codes::BAD_INDEX.at(self.span_of(index), "an index must be an integer").label(label));
        }
        // SPIR-V takes every index as signed, which 200 in a `uint8_t` is not.
        let scalar = position.ty.component().map_or(Scalar::I32, Scalar::widened);
        Ok(self.convert(position, scalar, self.span_of(index)))
    }

    /// The type of an element of `operand`, and how many it has.
    fn indexable(&mut self, operand: &Operand, span: Span) -> Checked<(Type, ArrayLength)> {
        let Some(ty) = operand.ty() else { return self.not_a_value(span) };
        let of_numeric = |(element, count): (Numeric, u8)| (element.into(), ArrayLength::Fixed(count.into()));
        match ty.as_numeric().and_then(Numeric::element).map(of_numeric).or(self.module.types.as_array(ty)) {
            Some(found) => Ok(found),
            None => {
                let message = format!("`{}` is not an array, a vector or a matrix", self.type_name(ty));
                self.fail(codes::BAD_INDEX.at(span, message))
            }
        }
    }

    /// The index, if it is known at compile time.
    fn index_in_range(&mut self, index: Rvalue, length: ArrayLength, span: Span) -> Checked<Option<u32>> {
        let Some(known) = self.module.integer_of(index.value) else { return Ok(None) };
        let label = match length {
            _ if known < 0 => "an index cannot be negative".to_owned(),
            ArrayLength::Fixed(count) if known >= count.into() => {
                format!("there are only {}", counted(count as usize, "element"))
            }
            _ => return Ok(u32::try_from(known).ok()),
        };
        self.fail(codes::BAD_INDEX.at(span, format!("index {known} is out of range")).label(label))
    }

    fn lane_numbers(&mut self, lanes: Lanes) -> Constant {
        let constants = &mut self.module.constants;
        let numbers: Vec<_> = lanes.iter().map(|&lane| constants.i32(lane.into())).collect();
        constants.composite(Type::vector(Scalar::I32, lanes.len() as u8), &numbers)
    }

    #[inline(never)]
    pub(super) fn field(&mut self, base: ExprId, field: Ident, span: Span) -> Checked<Operand> {
        let operand = self.operand(base)?;
        let Some(ty) = operand.ty() else { return self.not_a_value(self.span_of(base)) };
        match self.module.types.kind(ty) {
            TypeKind::Numeric(vector) if !vector.is_matrix() => {
                let lanes = self.swizzle_lanes(vector, field)?;
                self.swizzle(operand, vector, lanes, span)
            }
            TypeKind::Reference(referent) => {
                let block = self.dereference(operand, referent, self.span_of(base))?;
                let ty = block.stored;
                self.member_of(block.into(), ty, field, span)
            }
            _ => self.member_of(operand, ty, field, span),
        }
    }

    fn member_of(&mut self, operand: Operand, ty: Type, field: Ident, span: Span) -> Checked<Operand> {
        let members = self.module.types.as_struct(ty).map_or(&[][..], |definition| &definition.members);
        let Some(index) = members.iter().position(|member| member.name == field.name) else {
            return self.no_such_member(ty, field);
        };
        let (member_type, qualities) = (members[index].ty, members[index].decorations.qualities);
        let (precision, declared) = (Precision::from_qualities(qualities), members[index].span);
        self.record(|recorder| recorder.uses.push((field.span, declared)));
        match operand {
            Operand::Place(mut place) => {
                place.enter(self.module.constants.i32(index as i32).into(), member_type);
                place.qualities = (place.qualities - Qualities::RELAXED) | qualities;
                place.precision = precision;
                Ok(self.follow_lifting(place).into())
            }
            value => {
                let whole = self.read(value, span)?;
                let value = self.at(span).extract(whole.value, index as u32);
                Ok(self.typed(value, precision).into())
            }
        }
    }

    #[cold]
    fn no_such_member<T>(&mut self, ty: Type, field: Ident) -> Checked<T> {
        if self.damaged_structs.contains(&ty) || self.tree.skipped_names.contains(&field.name) {
            return Err(self.reported());
        }
        let (types, name) = (&self.module.types, self.text(field.name));
        let diagnostic =
            codes::NO_SUCH_FIELD.at(field.span, format!("`{}` has no member `{name}`", self.type_name(ty)));
        let diagnostic = match types.as_struct(ty) {
            Some(definition) => {
                let names = || definition.members.iter().map(|member| self.text(member.name));
                match closest(name, names()) {
                    None if definition.members.len() <= 12 => {
                        diagnostic.note(format!("its members are `{}`", names().collect::<Vec<_>>().join("`, `")))
                    }
                    suggestion => diagnostic.did_you_mean(suggestion),
                }
            }
            None if name == "length" => diagnostic.fix("call it", field.span.after(), "()"),
            None if types.part(ty, 0).is_some() => diagnostic.help("index it first, with `[…]`"),
            None => diagnostic,
        };
        self.fail(diagnostic)
    }

    fn swizzle_lanes(&mut self, vector: Numeric, field: Ident) -> Checked<Lanes> {
        let letters = self.text(field.name).as_bytes();
        let lane_in = |set: &[u8; 4], letter: u8| set.iter().position(|&known| known == letter).map(|lane| lane as u8);
        let set = SWIZZLE_SETS.into_iter().find(|set| letters.iter().all(|&letter| lane_in(set, letter).is_some()));
        let reason = match set {
            Some(_) if letters.len() > 4 => "a swizzle has at most four components".to_owned(),
            Some(set) => {
                let lanes: Lanes = letters.iter().filter_map(|&letter| lane_in(set, letter)).collect();
                if lanes.iter().all(|&lane| lane < vector.rows) {
                    if vector.is_scalar() {
                        self.require(PACK_420, field.span, "swizzles of scalars");
                    }
                    return Ok(lanes);
                }
                format!("it has only `{}`", String::from_utf8_lossy(&set[..vector.rows.into()]))
            }
            None if letters.iter().all(|letter| SWIZZLE_SETS.iter().any(|set| set.contains(letter))) => {
                "the letters must all come from one of `xyzw`, `rgba` and `stpq`".to_owned()
            }
            None if letters == b"length" => return self.no_such_member(vector.into(), field),
            None => "not a swizzle".to_owned(),
        };
        let message = format!("`{}` has no component `{}`", self.type_name(vector.into()), self.text(field.name));
        self.fail(codes::NO_SUCH_FIELD.at(field.span, message).label(reason))
    }

    fn swizzle(&mut self, operand: Operand, vector: Numeric, lanes: Lanes, span: Span) -> Checked<Operand> {
        match operand {
            Operand::Place(_) if vector.is_scalar() && lanes.len() == 1 => Ok(operand),
            Operand::Place(mut place) if vector.is_vector() => {
                let lanes = place.swizzle.map_or(lanes, |inner| inner.then(lanes));
                match *lanes {
                    [lane] => place.enter(self.module.constants.i32(lane.into()).into(), vector.component().into()),
                    _ => place.swizzle = Some(lanes),
                }
                Ok(place.into())
            }
            operand => {
                let whole = self.read(operand, span)?;
                let value = self.with_precision(span, whole.precision).swizzle(whole.value, lanes);
                Ok(self.typed(value, whole.precision).into())
            }
        }
    }

    /// `base.method(args)`, of which GLSL has one.
    #[inline(never)]
    pub(super) fn method(&mut self, base: ExprId, method: Ident, args: &[ExprId], span: Span) -> Checked<Rvalue> {
        let operand = self.operand(base)?;
        if self.text(method.name) != "length" {
            let message = format!("there is no method `{}`", self.text(method.name));
            return self.fail(codes::NO_SUCH_FIELD.at(method.span, message).note("the only method is `length()`"));
        }
        if let Some(&first) = args.first() {
            self.report(codes::BAD_ARGUMENT.at(self.span_of(first), "`length()` takes no arguments"));
        }
        self.require(V120, method.span, "`length()`");
        if let Some(length) = operand.ty().and_then(|ty| self.matrix_length(ty, span)) {
            return Ok(length);
        }
        let count = match (self.indexable(&operand, self.span_of(base))?.1, operand) {
            (ArrayLength::Fixed(count), _) => self.at(span).index(count),
            (ArrayLength::Specialized { constant, .. }, _) => constant.into(),
            (ArrayLength::Runtime, Operand::Place(place)) if place.space == Space::Device => {
                return self.fail(codes::BAD_ARRAY_SIZE.at(span, "a reference does not know where its buffer ends"));
            }
            (ArrayLength::Runtime, Operand::Place(place)) if self.is_runtime_array(&place) => {
                self.runtime_length(place, span)
            }
            (ArrayLength::Runtime, _) => {
                return self.fail(codes::BAD_ARRAY_SIZE.at(span, "this array has no size yet, so it has no length"));
            }
        };
        let count = self.at(span).convert(count, Scalar::I32);
        Ok(self.typed(count, if count.as_constant().is_some() { Precision::Unspecified } else { Precision::Full }))
    }

    fn runtime_length(&mut self, mut place: Place, span: Span) -> seedance_ir::Value {
        place.indices.pop();
        if let Some(global) = place.root.as_global() {
            place.stored = self.module.types.innermost(self.module.globals[global].ty());
        }
        let block = self.pointer_to(&place, span);
        self.at(span).value(Op::RuntimeLength, &[block], Type::U32)
    }
}
