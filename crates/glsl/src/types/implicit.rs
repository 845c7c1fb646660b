//! Arrays whose size is left out, and settled by a redeclaration, a `layout` or the largest index used.
//!
//! Until then the array can only be indexed by constants, so no instruction has a type that depends on the size,
//! and its variable's type can be put right afterwards.

use rustc_hash::{FxHashMap, FxHashSet};
use seedance_ir::{ArrayLength, BuiltIn, Contents, GlobalId, Inst, Op, Qualities, Space, StructType, Type, Value};
use seedance_source::{Handle, Span};

use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::VariableId;
use crate::expr::Place;
use crate::non_uniform::NON_UNIFORM;

/// A variable, or a member of a block.
type ArrayKey = (Value, Option<u32>);

/// The least size that each array needs, and where that was found.
#[derive(Default)]
pub(crate) struct ImplicitSizes {
    least: FxHashMap<ArrayKey, (u32, Span)>,
    /// The arrays of descriptors that are indexed by a variable, whose sizes are left to the host.
    unbounded: FxHashSet<ArrayKey>,
}

impl ImplicitSizes {
    fn at_least(&mut self, key: ArrayKey, size: u32, span: Span) {
        let known = self.least.entry(key).or_insert((size, span));
        if size > known.0 {
            *known = (size, span);
        }
    }

    fn take(&mut self, key: ArrayKey) -> ArrayLength {
        if self.unbounded.contains(&key) {
            return ArrayLength::Runtime;
        }
        ArrayLength::Fixed(self.least.remove(&key).map_or(1, |(size, _)| size))
    }
}

impl Checker<'_> {
    /// Whether `place`, an array without a size, ends a buffer block and gets its size from the buffer.
    pub(crate) fn is_runtime_array(&self, place: &Place) -> bool {
        let (Space::Buffer | Space::Device, Some(global), Some(&member)) =
            (place.space, place.root.as_global(), place.indices.last())
        else {
            return false;
        };
        let types = &self.module.types;
        let members = types.part_count(types.innermost(self.module.globals[global].ty()));
        self.module.integer_of(member).map(|index| index as u32 + 1) == members
    }

    /// The type of a resource, which in GLSL ES too may leave its number of descriptors to the host.
    pub(crate) fn resource_type(&mut self, ty: Type, span: Span) -> Checked<Type> {
        if self.dialect.has(NON_UNIFORM.union(crate::interface::HEAPS)) {
            self.sized_inside(ty, span)
        } else {
            self.implicitly_sized(ty, span)
        }
    }

    /// Notes that the array at `place`, which has no size yet, is indexed by `index`.
    pub(crate) fn index_unsized(&mut self, place: &Place, index: Option<u32>, span: Span) -> Checked<()> {
        // What is per view has the member's number before the view's.
        let member = place.indices.iter().nth_back(usize::from(place.qualities.contains(Qualities::PER_VIEW)));
        let member = member.and_then(|&member| self.module.integer_of(member));
        let key = (place.root, member.map(|member| member as u32));
        match index {
            _ if self.is_runtime_array(place) => {}
            _ if place.indices.is_empty() && place.qualities.contains(Qualities::IN_HEAP) => {}
            Some(index) => self.implicit_sizes.at_least(key, index.saturating_add(1), span),
            // One word holds the samples of any device.
            None if self.built_in_of(place.root) == Some(BuiltIn::SampleMask) => {}
            None if place.indices.is_empty()
                && matches!(place.space, Space::Uniform | Space::Buffer | Space::Handle) =>
            {
                self.require(NON_UNIFORM, span, "variable indices into arrays of resources that have no size");
                self.implicit_sizes.unbounded.insert(key);
            }
            None if member.is_none() && self.awaits_vertex_count(place.root) => {}
            None => {
                let diagnostic = codes::BAD_INDEX.at(span, "an array without a size can only be indexed by constants");
                let declared = place.variable.map_or(Span::NONE, |variable| self.variables[variable].span);
                return self.fail(diagnostic.label("not a constant").also(declared, "give it a size here"));
            }
        }
        Ok(())
    }

    /// Gives a variable that was declared without a size `size` elements.
    pub(crate) fn settle_size(&mut self, id: VariableId, size: u32, span: Span) {
        let variable = &self.variables[id];
        let (key, Some((element, _))) = ((variable.root, variable.member), self.module.types.as_array(variable.ty))
        else {
            return;
        };
        if let Some(&(needed, used)) = self.implicit_sizes.least.get(&key).filter(|&&(needed, _)| needed > size) {
            let message = format!("index {} is out of range for an array of {size}", needed - 1);
            self.report(codes::BAD_INDEX.at(used, message).also(span, "the size is set here"));
        }
        self.implicit_sizes.at_least(key, size, span);
        self.variables[id].ty = self.module.types.array(element, ArrayLength::Fixed(size));
    }

    /// Sizes a local that was declared without a size, once its function is complete.
    pub(crate) fn finish_local_size(&mut self, pointer: Value) {
        let (space, ty) = self.at(Span::NONE).pointee(pointer);
        if let (Some(local), Some((element, _))) = (pointer.as_local(), self.module.types.as_array(ty)) {
            let sized = self.module.types.array(element, self.implicit_sizes.take((pointer, None)));
            self.body.function.set_local_type(local, self.module.types.pointer(space, sized));
        }
    }

    pub(crate) fn finish_global_sizes(&mut self) {
        for global in self.module.globals.handles() {
            let ty = self.module.globals[global].ty();
            if self.module.types.contents(ty).contains(Contents::RUNTIME_ARRAY)
                && self.module.globals[global].space != Space::Device
            {
                let sized = self.sized_global_type(global, ty);
                let entry = &mut self.module.globals[global];
                entry.set_type(&mut self.module.types, sized);
                let (packing, span) = (entry.packing.unwrap_or(seedance_ir::Packing::Std430), entry.span);
                let _ = self.check_size(sized, packing, span);
            }
        }
    }

    fn sized_global_type(&mut self, global: GlobalId, ty: Type) -> Type {
        if let Some((element, length)) = self.module.types.as_array(ty) {
            let element = self.sized_global_type(global, element);
            let length = if length == ArrayLength::Runtime && !self.module.globals[global].is_in_heap() {
                self.implicit_sizes.take((global.into(), None))
            } else {
                length
            };
            return self.module.types.array(element, length);
        }
        let Some(block) = self.module.types.as_struct(ty).filter(|definition| definition.is_block) else { return ty };
        let (mut block, mut changed): (StructType, _) = (block.clone(), false);
        let sized_members = block.members.len() - usize::from(self.module.globals[global].space == Space::Buffer);
        for (index, member) in block.members[..sized_members].iter_mut().enumerate() {
            let of_one_view = self.module.types.of_one_view(member.ty, member.decorations.qualities);
            if let Some((element, ArrayLength::Runtime)) = self.module.types.as_array(of_one_view) {
                let sized =
                    self.module.types.array(element, self.implicit_sizes.take((global.into(), Some(index as u32))));
                let views = self.module.types.as_array(member.ty).filter(|_| of_one_view != member.ty);
                member.ty = views.map_or(sized, |(_, views)| self.module.types.array(sized, views));
                changed = true;
            }
        }
        if !changed {
            return ty;
        }
        self.place_members_again(global, &mut block.members);
        let sized = self.module.types.add_struct(block);
        self.retype_block_pointers(global, sized);
        sized
    }

    /// `length()` takes a pointer to one whole block of an array, which is the one type that depends on the sizes.
    fn retype_block_pointers(&mut self, global: GlobalId, block: Type) {
        let pointer = self.module.types.pointer(self.module.globals[global].space, block);
        for function in self.module.functions.values_mut().chain([&mut self.body.function]) {
            for inst in (0..function.inst_capacity()).map(Inst::from_index) {
                let base = function.args(inst).first().filter(|_| function[inst].op == Op::RuntimeLength);
                if let Some(local) =
                    base.filter(|&&base| function.root(base) == global.into()).and_then(|base| base.as_local())
                {
                    function.set_local_type(local, pointer);
                }
            }
        }
    }
}
