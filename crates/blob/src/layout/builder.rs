//! Merges reflections into the least layout that suits them all.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{ConflictKind, Declaration, DescriptorSet, LayoutBinding, LayoutError, PipelineLayout};
use super::{PushConstantRange, VertexInput};
use crate::{
    BaseType, Binding, DescriptorType, Reflection, Scalar, Size, Specialization, Stage, Stages, Struct, Variable,
};

/// Far more than any device has. It bounds the attributes made from one array.
const VERTEX_LOCATIONS: u32 = 1024;

/// Makes a [`PipelineLayout`] from the stages of a pipeline's variants.
///
/// ```
/// use seedance_blob::{LayoutBuilder, LayoutError, PipelineLayout, Reflection};
///
/// fn layout(vertex: &Reflection, fragment: &Reflection) -> Result<PipelineLayout, LayoutError> {
///     let mut builder = LayoutBuilder::new();
///     builder.add(&[], vertex, &[])?;
///     builder.add(&[], fragment, &[])?;
///     builder.finish(&[])
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct LayoutBuilder {
    slots: BTreeMap<(u32, u32), Slot>,
    push_constants: BTreeMap<Stage, Range<u32>>,
    vertex_inputs: BTreeMap<u32, (VertexInput, Declaration)>,
}

#[derive(Clone, Debug)]
struct Slot {
    binding: LayoutBinding,
    first: Declaration,
    /// Of every variable and block declared here.
    names: BTreeSet<String>,
}

/// The stage being added.
#[derive(Clone, Copy)]
struct Source<'a> {
    variant: &'a [u32],
    reflection: &'a Reflection,
    specialization: &'a [Specialization],
}

impl LayoutBuilder {
    /// A builder with no stages.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one stage of a variant. `variant` only labels errors; `specialization` may size arrays of descriptors.
    pub fn add(
        &mut self,
        variant: &[u32],
        reflection: &Reflection,
        specialization: &[Specialization],
    ) -> Result<&mut Self, LayoutError> {
        let source = Source { variant, reflection, specialization };
        for aliases in reflection.bindings.chunk_by(|a, b| (a.set, a.binding) == (b.set, b.binding)) {
            let combined = is_combined(aliases);
            for binding in aliases {
                let ty = if combined { DescriptorType::CombinedImageSampler } else { binding.descriptor_type };
                self.add_binding(source, binding, ty)?;
            }
        }
        if let Some(block) = &reflection.push_constants {
            self.add_push_constants(source, block)?;
        }
        if reflection.stage == Stage::Vertex {
            reflection.inputs.iter().try_for_each(|input| self.add_vertex_input(source, input))?;
        }
        Ok(self)
    }

    /// Whether a variable or a block with a binding is called `name`.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.slots.values().any(|slot| slot.names.contains(name))
    }

    /// The layout, in which the buffers whose variable or block is named in `dynamic` have dynamic offsets.
    pub fn finish(mut self, dynamic: &[&str]) -> Result<PipelineLayout, LayoutError> {
        for &name in dynamic {
            let mut named = self.slots.values_mut().filter(|slot| slot.names.contains(name)).peekable();
            named.peek().ok_or_else(|| LayoutError::UnknownDynamic(name.to_owned()))?;
            named.try_for_each(Slot::make_dynamic)?;
        }
        let mut sets = BTreeMap::<u32, Vec<_>>::new();
        for ((set, _), slot) in self.slots {
            sets.entry(set).or_default().push(slot.binding);
        }
        Ok(PipelineLayout {
            sets: sets.into_iter().map(|(set, bindings)| DescriptorSet { set, bindings }).collect(),
            push_constants: disjoint_ranges(self.push_constants),
            vertex_inputs: self.vertex_inputs.into_values().map(|(input, _)| input).collect(),
        })
    }

    fn add_binding(&mut self, source: Source<'_>, declared: &Binding, ty: DescriptorType) -> Result<(), LayoutError> {
        let Binding { set, binding, ref name, .. } = *declared;
        let slot = self.slots.entry((set, binding)).or_insert_with(|| Slot {
            binding: LayoutBinding { count: 0, ..LayoutBinding::new(name.clone(), binding, ty, Stages::default()) },
            first: source.declaration(name),
            names: BTreeSet::new(),
        });
        if slot.binding.descriptor_type != ty {
            let kind = ConflictKind::DescriptorType { set, binding, types: [slot.binding.descriptor_type, ty] };
            return Err(LayoutError::conflict(kind, &slot.first, source.declaration(name)));
        }
        match source.count(declared)? {
            Some(count) => slot.binding.count = slot.binding.count.max(count),
            None => slot.binding.runtime_sized = true,
        }
        slot.binding.stages |= source.reflection.stage.into();
        slot.names.extend(declared.block.iter().map(|block| &block.name).chain([name]).cloned());
        Ok(())
    }

    fn add_push_constants(&mut self, source: Source<'_>, block: &Struct) -> Result<(), LayoutError> {
        let end = u32::try_from(block.size).ok().and_then(|size| size.checked_next_multiple_of(4));
        let end = end.ok_or_else(|| LayoutError::TooLarge(source.declaration(&block.name)))?;
        let start = block.members.iter().map(|member| member.offset).fold(end.into(), u64::min) as u32 & !3;
        if start < end {
            let range = self.push_constants.entry(source.reflection.stage).or_insert(start..end);
            *range = range.start.min(start)..range.end.max(end);
        }
        Ok(())
    }

    fn add_vertex_input(&mut self, source: Source<'_>, input: &Variable) -> Result<(), LayoutError> {
        let (scalar, lanes) = match input.ty.base {
            BaseType::Scalar(scalar) => (scalar, 1),
            BaseType::Vector(scalar, lanes) | BaseType::Matrix { scalar, rows: lanes, .. } => (scalar, lanes),
            BaseType::Reference(_) => (crate::Scalar::U64, 1),
            BaseType::Struct(_) => return Ok(()),
        };
        let declaration = || source.declaration(&input.name);
        let end = input.location.checked_add(input.locations).filter(|&end| end <= VERTEX_LOCATIONS);
        let end = end.ok_or_else(|| LayoutError::TooLarge(declaration()))?;
        let components = (input.component / words(scalar)).saturating_add(lanes.into()).min(4) as u8;
        for location in (input.location..end).step_by((words(scalar) * u32::from(lanes)).div_ceil(4).max(1) as usize) {
            let new = || (VertexInput { name: input.name.clone(), location, scalar, components }, declaration());
            let (known, first) = self.vertex_inputs.entry(location).or_insert_with(new);
            if known.scalar != scalar {
                let kind = ConflictKind::VertexInput { location, scalars: [known.scalar, scalar] };
                return Err(LayoutError::conflict(kind, first, declaration()));
            }
            known.components = known.components.max(components);
        }
        Ok(())
    }
}

impl Slot {
    fn make_dynamic(&mut self) -> Result<(), LayoutError> {
        use DescriptorType::*;
        self.binding.descriptor_type = match (self.binding.descriptor_type, self.binding.runtime_sized) {
            (UniformBuffer | UniformBufferDynamic, false) => UniformBufferDynamic,
            (StorageBuffer | StorageBufferDynamic, false) => StorageBufferDynamic,
            _ => return Err(LayoutError::CannotBeDynamic(self.first.clone())),
        };
        Ok(())
    }
}

impl Source<'_> {
    fn declaration(self, name: &str) -> Declaration {
        Declaration { variant: self.variant.to_vec(), stage: self.reflection.stage, name: name.to_owned() }
    }

    fn value_of(self, id: u32) -> Option<crate::Value> {
        self.specialization.iter().find(|set| set.id == id).map(|set| set.value)
    }

    /// How many descriptors `binding` has in this variant, unless it is a runtime array.
    fn count(self, binding: &Binding) -> Result<Option<u32>, LayoutError> {
        let mut constants = self.reflection.specialization_constants.iter();
        match binding.count {
            Size::Specialized { id, default } => {
                let set = self.value_of(id).and_then(|value| value.as_integer());
                Ok(Some(set.map_or(default, |count| count.clamp(0, u32::MAX.into()) as u32)))
            }
            Size::Derived { .. } if constants.any(|it| self.value_of(it.id).is_some_and(|set| set != it.default)) => {
                Err(LayoutError::UnknownCount(self.declaration(&binding.name)))
            }
            count => Ok(count.default_value()),
        }
    }
}

/// The 32-bit components of a location that one scalar takes.
fn words(scalar: Scalar) -> u32 {
    scalar.size().div_ceil(4)
}

/// A stage may reach the two halves of a combined image sampler through variables of their own.
fn is_combined(aliases: &[Binding]) -> bool {
    use DescriptorType::*;
    aliases.iter().all(|alias| matches!(alias.descriptor_type, Sampler | SampledImage | CombinedImageSampler))
        && aliases.iter().any(|alias| alias.descriptor_type != aliases[0].descriptor_type)
}

/// Joins the ranges that overlap, since bytes in two ranges would have to be pushed for the stages of both.
fn disjoint_ranges(by_stage: BTreeMap<Stage, Range<u32>>) -> Vec<PushConstantRange> {
    let mut sorted = Vec::from_iter(by_stage);
    sorted.sort_by_key(|(_, range)| range.start);
    let mut ranges = Vec::<PushConstantRange>::new();
    for (stage, Range { start, end }) in sorted {
        match ranges.last_mut().filter(|last| start < last.offset + last.size) {
            Some(last) => {
                last.stages |= stage.into();
                last.size = last.size.max(end - last.offset);
            }
            None => ranges.push(PushConstantRange { stages: stage.into(), offset: start, size: end - start }),
        }
    }
    ranges
}
