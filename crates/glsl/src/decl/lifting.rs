//! Structs that hold samplers, which Vulkan does not have.
//!
//! A variable of such a type is taken apart: one variable holds its data, in a struct without the samplers, and each
//! sampler is a variable of its own. An array around the struct goes around every part. Expressions see the type as
//! it was written, until they step to a member that lies wholly in one part.

use seedance_grammar::ast::Ident;
use seedance_ir::{Contents, Member, Qualities, Space, StructType, Type, Value, Values};
use seedance_source::Span;

use super::{Origin, Variable, VariableId};
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::expr::Place;

const MAX_LIFTED_HANDLES: usize = 4096;

pub(crate) struct Lifted {
    pub(crate) data: Option<VariableId>,
    /// In the order of the members, depth first.
    pub(crate) handles: Vec<VariableId>,
}

/// A sampler or an image in a struct, or an array of them.
pub(crate) struct Handle {
    /// The members that lead to it, each after a `.`.
    pub(crate) path: String,
    pub(crate) ty: Type,
    pub(crate) qualities: Qualities,
}

/// Where a place of a lifted variable lies in its parts.
struct Parts {
    data: Option<Place>,
    handles: Vec<Place>,
}

impl Checker<'_> {
    /// Whether `ty` is or holds a struct with a sampler in it.
    pub(crate) fn needs_lifting(&self, ty: Type) -> bool {
        self.module.types.contents(ty).contains(Contents::OPAQUE | Contents::STRUCT)
    }

    /// `ty` without its samplers, if that leaves anything.
    pub(crate) fn data_part(&mut self, ty: Type) -> Option<Type> {
        if !self.module.types.contents(ty).contains(Contents::OPAQUE) {
            return Some(ty);
        }
        if let Some((element, length)) = self.module.types.as_array(ty) {
            return self.data_part(element).map(|element| self.module.types.array(element, length));
        }
        if let Some(&known) = self.stripped_structs.get(&ty) {
            return known;
        }
        let whole = self.module.types.as_struct(ty)?.clone();
        let members: Vec<_> = whole
            .members
            .into_iter()
            .filter_map(|member| Some(Member { ty: self.data_part(member.ty)?, ..member }))
            .collect();
        let stripped = (!members.is_empty()).then(|| self.module.types.add_struct(StructType { members, ..whole }));
        self.stripped_structs.insert(ty, stripped);
        stripped
    }

    /// The samplers in `ty`.
    pub(crate) fn handles_in(&mut self, ty: Type, span: Span) -> Checked<Vec<Handle>> {
        let types = &self.module.types;
        if !self.needs_lifting(ty) {
            let is_opaque = types.contents(ty).contains(Contents::OPAQUE);
            return Ok(is_opaque
                .then(|| Handle { path: String::new(), ty, qualities: Qualities::empty() })
                .into_iter()
                .collect());
        }
        if let Some((element, length)) = types.as_array(ty) {
            let mut handles = self.handles_in(element, span)?;
            handles.iter_mut().for_each(|handle| handle.ty = self.module.types.array(handle.ty, length));
            return Ok(handles);
        }
        let mut handles = Vec::new();
        for member in types.as_struct(ty).map(|definition| definition.members.clone()).unwrap_or_default() {
            for Handle { path, ty, qualities } in self.handles_in(member.ty, span)? {
                let path = format!(".{}{path}", self.text(member.name));
                handles.push(Handle { path, ty, qualities: qualities | member.decorations.qualities });
            }
            if handles.len() > MAX_LIFTED_HANDLES {
                return self
                    .fail(codes::LIMIT.at(span, format!("a struct may hold at most {MAX_LIFTED_HANDLES} samplers")));
            }
        }
        Ok(handles)
    }

    /// The variable that stands for `parts` together.
    pub(crate) fn add_lifted(&mut self, ident: Ident, ty: Type, parts: Lifted) -> VariableId {
        let whole = Variable::new(ident, self.variables[parts.handles[0]].root, Space::Handle, ty, Qualities::empty());
        self.variables.push(Variable { origin: Origin::Lifted(Box::new(parts)), ..whole })
    }

    /// `place`, or if it has just stepped to where one part of a lifted variable holds it, that.
    #[inline]
    pub(crate) fn follow_lifting(&mut self, place: Place) -> Place {
        if place.space != Space::Handle || self.needs_lifting(place.stored) {
            return place;
        }
        let part = self.parts_of(&place).and_then(|parts| parts.data.or(parts.handles.into_iter().next()));
        part.map_or(place.clone(), |part| Place { precision: place.precision, qualities: place.qualities, ..part })
    }

    /// Appends the arguments for a parameter that is or holds samplers: its data, and then a pointer to each sampler.
    pub(crate) fn pass_opaque(&mut self, place: &Place, args: &mut Values, span: Span) {
        let Some(Parts { data, handles }) = self.parts_of(place) else {
            return args.push(self.pointer_to(place, span));
        };
        args.extend(data.map(|data| self.load(&data, span).value));
        args.extend(handles.iter().map(|handle| self.pointer_to(handle, span)));
    }

    fn parts_of(&mut self, place: &Place) -> Option<Parts> {
        let Variable { origin: Origin::Lifted(lifted), ty, .. } = &self.variables[place.variable?] else { return None };
        let (mut ty, data, mut handles) = (*ty, lifted.data, &lifted.handles.clone()[..]);
        let (mut data_path, mut handle_path) = (Values::new(), Values::new());
        for &index in &place.indices {
            if let Some((element, _)) = self.module.types.as_array(ty) {
                data_path.push(index);
                handle_path.push(index);
                ty = element;
                continue;
            }
            let (position, mut data_position) = (self.module.integer_of(index)? as u32, 0);
            for earlier in 0..position {
                let earlier = self.module.types.part(ty, earlier)?;
                data_position += i32::from(self.data_part(earlier).is_some());
                handles = &handles[self.handles_in(earlier, Span::NONE).ok()?.len()..];
            }
            data_path.push(self.module.constants.i32(data_position).into());
            ty = self.module.types.part(ty, position)?;
        }
        let data = data.zip(self.data_part(ty)).map(|(data, ty)| self.part_place(data, &data_path, ty));
        let inner = self.handles_in(ty, Span::NONE).ok()?;
        let handles =
            handles.iter().zip(inner).map(|(&id, handle)| self.part_place(id, &handle_path, handle.ty)).collect();
        Some(Parts { data, handles })
    }

    fn part_place(&mut self, part: VariableId, path: &[Value], stored: Type) -> Place {
        let mut place = Place { stored, ..self.place_of(part) };
        place.indices.extend_from_slice(path);
        place
    }
}
