//! Reading and writing places, and who may.

use seedance_ir::{
    Builder, BuiltIn, Contents, Global, InstFlags, Lanes, Mode, Op, Qualities, Space, Stage, Type, TypeKind, Value,
    Values, one_value,
};
use seedance_source::Span;

use super::{Operand, Place, Precision, Rvalue};
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::{Origin, VariableId};

impl Checker<'_> {
    #[inline]
    pub(crate) fn place_of(&mut self, id: VariableId) -> Place {
        let (variable, mut indices) = (&self.variables[id], Values::new());
        if let Some(member) = variable.member {
            indices.push(self.module.constants.i32(member as i32).into());
        }
        Place {
            variable: Some(id),
            root: variable.root,
            space: variable.space,
            indices,
            stored: variable.ty,
            swizzle: None,
            precision: variable.precision,
            qualities: variable.qualities,
        }
    }

    /// What the name of a variable gives.
    #[inline]
    pub(super) fn operand_of(&mut self, id: VariableId, span: Span) -> Operand {
        match self.variables[id].origin {
            Origin::Derived(derive) => self.derived_value(id, derive, span).into(),
            _ => self.place_of(id).into(),
        }
    }

    #[cold]
    fn derived_value(&mut self, id: VariableId, derive: fn(&mut Builder<'_>, Value) -> Value, span: Span) -> Rvalue {
        let place = self.place_of(id);
        let stored = self.load(&place, span);
        let value = derive(&mut self.at(span), stored.value);
        self.typed(value, stored.precision)
    }

    /// A pointer to the place, without its swizzle.
    #[inline]
    pub(crate) fn pointer_to(&mut self, place: &Place, span: Span) -> Value {
        if place.indices.is_empty() { place.root } else { self.pointer_to_part(place, span) }
    }

    fn pointer_to_part(&mut self, place: &Place, span: Span) -> Value {
        // The root's own type may not be settled yet, so the builder cannot work this one out.
        let ty = self.module.types.pointer(place.space, place.stored);
        let mut args = one_value(place.root);
        place.indices.iter().for_each(|&index| args.push(index));
        let mut builder = self.at(span);
        builder.flags.set(InstFlags::NON_UNIFORM, place.qualities.contains(Qualities::NON_UNIFORM));
        builder.push_value(Op::Access, &args, ty)
    }

    /// The value of an operand, which is not opaque.
    #[inline(always)]
    pub(crate) fn read(&mut self, operand: Operand, span: Span) -> Checked<Rvalue> {
        match operand {
            Operand::Value(value) => self.check_is_data(value.ty, span).map(|()| value),
            Operand::Place(place) => self.read_place(&place, span),
            Operand::Void => self.not_a_value(span),
        }
    }

    pub(crate) fn not_a_value<T>(&mut self, span: Span) -> Checked<T> {
        self.fail(codes::MISMATCHED_TYPES.at(span, "expected a value, found `void`").label("this gives nothing"))
    }

    #[inline]
    pub(crate) fn read_place(&mut self, place: &Place, span: Span) -> Checked<Rvalue> {
        self.check_is_data(place.stored, span)?;
        self.check_readable(place, span)?;
        Ok(self.load(place, span))
    }

    #[inline]
    pub(crate) fn check_readable(&mut self, place: &Place, span: Span) -> Checked<()> {
        if place.qualities.contains(Qualities::WRITE_ONLY) { self.not_readable(place, span) } else { Ok(()) }
    }

    #[cold]
    fn not_readable(&mut self, place: &Place, span: Span) -> Checked<()> {
        let diagnostic = codes::NOT_READABLE.at(span, "cannot read `writeonly` memory");
        self.fail(diagnostic.also(self.declaration_of(place), "declared here"))
    }

    /// Refuses the types whose values cannot be copied.
    #[inline]
    pub(crate) fn check_is_data(&mut self, ty: Type, span: Span) -> Checked<()> {
        if ty.as_numeric().is_some() { Ok(()) } else { self.check_compound_is_data(ty, span) }
    }

    fn check_compound_is_data(&mut self, ty: Type, span: Span) -> Checked<()> {
        let types = &self.module.types;
        let reason = if matches!(types.kind(types.innermost(ty)), TypeKind::Ray(_)) {
            "it can only be passed to functions"
        } else if types.contents(ty).contains(Contents::OPAQUE) {
            "samplers and images can only be passed to functions"
        } else if types.as_struct(types.innermost(ty)).is_some_and(|definition| definition.is_block) {
            "a block is used through its members"
        } else if types.contents(ty).contains(Contents::RUNTIME_ARRAY) {
            "an array without a size can only be indexed"
        } else {
            return Ok(());
        };
        let message = format!("`{}` cannot be used as a value", self.type_name(ty));
        self.fail(codes::TYPE_NOT_ALLOWED.at(span, message).label(reason))
    }

    pub(crate) fn load(&mut self, place: &Place, span: Span) -> Rvalue {
        let pointer = self.pointer_to(place, span);
        let precision = place.precision.for_type(place.stored);
        let mut builder = self.with_precision(span, precision);
        builder
            .flags
            .set(InstFlags::VOLATILE, place.space != Space::Handle && place.qualities.contains(Qualities::VOLATILE));
        builder.flags.set(InstFlags::NON_UNIFORM, place.qualities.contains(Qualities::NON_UNIFORM));
        let mut value = builder.push_value(Op::Load, &[pointer], place.stored);
        if let Some(lanes) = place.swizzle {
            value = self.with_precision(span, precision).swizzle(value, lanes);
        }
        Rvalue { value, ty: place.ty(), precision }
    }

    /// Stores `value`, which has the place's type, in a place that is [`writable`](Self::writable).
    pub(crate) fn store(&mut self, place: &Place, value: Value, span: Span) {
        let Some(lanes) = place.swizzle else { return self.store_whole(place, value, span) };
        let covers_all = self.module.types.part_count(place.stored) == Some(lanes.len() as u32);
        if covers_all {
            let whole = self.at(span).insert_lanes(value, lanes, value);
            self.store_whole(place, whole, span);
        } else if self.stage().shares(place.space) || place.space == Space::Output {
            // Another invocation may be writing the other lanes, and a device has defaults for those of an output.
            for (position, lane) in self.lanes_of(place, lanes).iter().enumerate() {
                let part = self.at(span).extract(value, position as u32);
                self.store_whole(lane, part, span);
            }
        } else {
            let old = self.load(&Place { swizzle: None, ..place.clone() }, span);
            let whole = self.with_precision(span, old.precision).insert_lanes(old.value, lanes, value);
            self.store_whole(place, whole, span);
        }
    }

    /// A place for each of `lanes` in the vector that `place` stores.
    pub(crate) fn lanes_of(&mut self, place: &Place, lanes: Lanes) -> Vec<Place> {
        let component = self.module.types.part(place.stored, 0).unwrap_or(place.stored);
        let lane_place = |&lane: &u8| {
            let mut part = place.clone();
            part.enter(self.module.constants.i32(lane.into()).into(), component);
            part
        };
        lanes.iter().map(lane_place).collect()
    }

    fn store_whole(&mut self, place: &Place, value: Value, span: Span) {
        let pointer = self.pointer_to(place, span);
        let mut builder = self.at(span);
        builder.flags = store_flags(place.qualities);
        builder.store(pointer, value);
    }

    /// The place that `operand` is, if the shader may write it. It counts as written from here on.
    pub(crate) fn writable(&mut self, operand: Operand, span: Span) -> Checked<Place> {
        let (mut place, id) = match operand {
            Operand::Place(place @ Place { variable: Some(id), .. }) => (place, id),
            other => {
                let is_constant = matches!(other, Operand::Value(value) if value.value.as_constant().is_some());
                let reason = if is_constant { "this is a constant" } else { "this is not a variable" };
                return self.fail(codes::NOT_WRITABLE.at(span, "cannot write to this expression").label(reason));
            }
        };
        if place.space == Space::Device && place.qualities.contains(Qualities::READ_ONLY) {
            self.overrule_read_only(&mut place, span);
        }
        if let Some(reason) = self.why_not_writable(&place, id) {
            let variable = &self.variables[id];
            let diagnostic = codes::NOT_WRITABLE.at(span, format!("cannot write to `{}`", self.text(variable.name)));
            return self.fail(diagnostic.label(reason).also(variable.span, "declared here"));
        }
        self.check_is_data(place.stored, span)?;
        self.variables[id].written.get_or_insert(span);
        match self.built_in_of(place.root) {
            Some(BuiltIn::FragDepth) => self.add_mode(Mode::DepthReplacing),
            Some(BuiltIn::FragStencilRefEXT) => self.add_mode(Mode::StencilReplacing),
            _ => {}
        }
        Ok(place)
    }

    fn why_not_writable(&self, place: &Place, id: VariableId) -> Option<&'static str> {
        let repeats = |lanes: Lanes| (1..lanes.len()).any(|end| lanes[..end].contains(&lanes[end]));
        Some(match place.space {
            Space::Input => "inputs are read-only",
            Space::Uniform | Space::PushConstant | Space::Handle => "uniforms are read-only",
            Space::ShaderRecord => "a shader record is read-only",
            Space::HitAttribute if self.stage() != Stage::Intersection => {
                "only an intersection shader writes attributes"
            }
            Space::TaskPayload if self.stage() != Stage::Task => "only a task shader writes the payload",
            _ if self.variables[id].is_const => "it is `const`",
            _ if place.qualities.contains(Qualities::READ_ONLY) => "it is `readonly`",
            _ if place.swizzle.is_some_and(repeats) => "the swizzle names a component twice",
            Space::Output if self.writes_another_vertex(place) => {
                "a per-vertex output must be indexed by `gl_InvocationID`"
            }
            _ => return None,
        })
    }

    fn writes_another_vertex(&self, place: &Place) -> bool {
        if self.stage() != Stage::TessControl || place.qualities.contains(Qualities::PATCH) {
            return false;
        }
        let function = &self.body.function;
        let load = place.indices.first().and_then(|&index| function.producer(index));
        let source = load.filter(|&inst| function[inst].op == Op::Load).map(|inst| function.args(inst)[0]);
        source.and_then(|pointer| self.built_in_of(pointer)) != Some(BuiltIn::InvocationId)
    }

    pub(crate) fn built_in_of(&self, pointer: Value) -> Option<BuiltIn> {
        self.module.globals[pointer.as_global()?].decorations.built_in
    }

    pub(crate) fn declaration_of(&self, place: &Place) -> Span {
        place.variable.map_or(Span::NONE, |id| self.variables[id].span)
    }

    /// A copy of `value` in memory, for indexing by a variable.
    pub(crate) fn spill(&mut self, Rvalue { value, ty, precision }: Rvalue, span: Span) -> Place {
        let (root, space) = match value.as_constant() {
            Some(constant) => {
                let module = &mut self.module;
                let table = *self
                    .constant_tables
                    .entry(constant)
                    .or_insert_with(|| module.globals.push(Global::table(&mut module.types, None, ty, constant, span)));
                (table.into(), Space::Private)
            }
            None => {
                let mut builder = self.at(span);
                let copy = builder.variable(None, ty);
                builder.store(copy, value);
                (copy, Space::Function)
            }
        };
        let (indices, qualities) = (Values::new(), Qualities::empty());
        Place { variable: None, root, space, indices, stored: ty, swizzle: None, precision, qualities }
    }

    /// An [`Rvalue`] for something that the builder made.
    #[inline]
    pub(crate) fn typed(&self, value: Value, precision: Precision) -> Rvalue {
        let ty: Type = self.module.type_of(&self.body.function, value);
        Rvalue { value, ty, precision: precision.for_type(ty) }
    }
}

pub(crate) fn store_flags(qualities: Qualities) -> InstFlags {
    let mut flags = InstFlags::empty();
    flags.set(InstFlags::PRECISE, qualities.contains(Qualities::PRECISE));
    flags.set(InstFlags::VOLATILE, qualities.contains(Qualities::VOLATILE));
    flags
}
