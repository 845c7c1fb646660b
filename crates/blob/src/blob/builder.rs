//! Writes blobs and shards.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::container::{Container, Digest, Part, sha256};
use super::table::{Column, MODULES, REFLECTIONS, ShardEntry, StageEntry, Table, VariantEntry};
use crate::{Axis, BuildError, LayoutBuilder, MAX_VARIANTS, PipelineLayout, Reflection, Specialization, State};
use crate::{spirv, wire};

/// Makes a blob. Its bytes depend on the order of the axes and of their values, and on no other order.
///
/// ```
/// use seedance_blob::{BlobBuilder, BuildError, Reflection};
///
/// fn pack(rough: (&[u32], &Reflection), fine: (&[u32], &Reflection)) -> Result<Vec<u8>, BuildError> {
///     let mut builder = BlobBuilder::new("blur");
///     builder.axis("QUALITY", ["rough", "fine"]);
///     for (choice, (spirv, reflection)) in [(0, rough), (1, fine)] {
///         let stage = builder.add_stage(spirv, reflection)?;
///         builder.add_variant(&[choice], &[stage], &[]);
///     }
///     builder.finish()
/// }
/// ```
#[derive(Clone, Debug)]
pub struct BlobBuilder {
    table: Table,
    dynamic: BTreeSet<String>,
    modules: Parts,
    reflection_parts: Parts,
    reflections: Vec<Reflection>,
}

/// A compiled stage in the [`BlobBuilder`] that returned it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StageId(StageEntry);

/// Each distinct part once.
#[derive(Clone, Debug, Default)]
struct Parts {
    parts: Vec<Part<'static>>,
    indices: HashMap<Digest, usize>,
}

impl Parts {
    fn intern(&mut self, bytes: Vec<u8>) -> usize {
        let part = Part::new(bytes);
        *self.indices.entry(part.digest).or_insert_with(|| {
            self.parts.push(part);
            self.parts.len() - 1
        })
    }

    fn stored(&self, table: &mut Table, column: Column) -> Vec<Part<'_>> {
        table.encode_uses(column, self.parts.len()).into_iter().map(|index| self.parts[index].borrowed()).collect()
    }
}

impl BlobBuilder {
    /// Starts the pipeline called `name`, with no axes and the default state.
    pub fn new(name: impl Into<String>) -> Self {
        let (dynamic, modules, reflection_parts, reflections) = Default::default();
        Self { table: Table::new(name.into()), dynamic, modules, reflection_parts, reflections }
    }

    /// Adds an axis after the others.
    pub fn axis(&mut self, name: impl Into<String>, values: impl IntoIterator<Item = impl Into<String>>) -> &mut Self {
        self.table.axes.push(Axis { name: name.into(), values: values.into_iter().map(Into::into).collect() });
        self
    }

    /// Sets the fixed-function state.
    pub fn state(&mut self, state: State) -> &mut Self {
        self.table.state = state;
        self
    }

    /// Gives a dynamic offset to the buffer whose variable or block is called `name`, if any variant has one: the
    /// optimiser may have removed it from all.
    pub fn dynamic(&mut self, name: impl Into<String>) -> &mut Self {
        self.dynamic.insert(name.into());
        self
    }

    /// Takes a compiled stage for variants to use. It is stored only if one does.
    pub fn add_stage(&mut self, spirv: &[u32], reflection: &Reflection) -> Result<StageId, BuildError> {
        if !spirv::is_well_formed(spirv) {
            return Err(BuildError::NotSpirv);
        }
        let module = self.modules.intern(spirv::to_bytes(spirv));
        let index = self.reflection_parts.intern(reflection.to_bytes());
        if index == self.reflections.len() {
            self.reflections.push(reflection.clone());
        }
        Ok(StageId(StageEntry { module, reflection: index }))
    }

    /// Adds the variant that has, on each axis, the value with the index in `choices`.
    pub fn add_variant(&mut self, choices: &[u32], stages: &[StageId], specialization: &[Specialization]) -> &mut Self {
        let (stages, specialization) = (stages.iter().map(|id| id.0).collect(), specialization.to_vec());
        self.table.variants.push(VariantEntry { choices: choices.to_vec(), stages, specialization });
        self
    }

    /// The blob.
    pub fn finish(mut self) -> Result<Vec<u8>, BuildError> {
        self.sort_and_check()?;
        if self.table.variants.is_empty() {
            return Err(BuildError::NoVariants);
        }
        self.table.layout = self.layout()?;
        self.write()
    }

    /// Shard `index` of `count`, counted from 0, which holds any number of the variants.
    ///
    /// `origin` stands for all that the whole build depends on, such as a hash of its sources, options and compiler.
    /// [`merge`](crate::merge) refuses shards that differ in it.
    pub fn finish_shard(mut self, index: u32, count: u32, origin: &[u8]) -> Result<Vec<u8>, BuildError> {
        if index >= count {
            return Err(BuildError::ShardIndex);
        }
        self.sort_and_check()?;
        let dynamic = self.dynamic.iter().cloned().collect();
        self.table.shard = Some(ShardEntry { index, count, origin: sha256(origin), dynamic });
        self.write()
    }

    fn sort_and_check(&mut self) -> Result<(), BuildError> {
        let Table { axes, variants, state, .. } = &mut self.table;
        if variants.len() > MAX_VARIANTS {
            return Err(BuildError::TooManyVariants);
        }
        Axis::first_invalid(axes).map_or(Ok(()), |axis| Err(BuildError::Axis(axis.name.clone())))?;
        state.fault().map_or(Ok(()), |rule| Err(BuildError::State(rule)))?;
        variants.sort_by(|a, b| a.choices.cmp(&b.choices));
        if let Some(pair) = variants.windows(2).find(|pair| pair[0].choices == pair[1].choices) {
            return Err(BuildError::DuplicateVariant(pair[0].choices.clone()));
        }
        let is_ours = |it: &StageEntry| it.module < self.modules.parts.len() && it.reflection < self.reflections.len();
        for variant in variants {
            if !variant.stages.iter().all(is_ours) {
                return Err(BuildError::Variant(variant.choices.clone(), "a variant has a stage of another builder"));
            }
            variant.stages.sort_by_key(|stage| self.reflections[stage.reflection].stage);
            variant.specialization.sort_by_key(|set| set.id);
            if let Some(rule) = variant.fault(axes, &self.reflections) {
                return Err(BuildError::Variant(variant.choices.clone(), rule));
            }
        }
        Ok(())
    }

    fn layout(&self) -> Result<PipelineLayout, BuildError> {
        let (mut layout, mut added) = (LayoutBuilder::new(), HashSet::new());
        for VariantEntry { choices, stages, specialization } in &self.table.variants {
            for stage in stages.iter().filter(|stage| added.insert((stage.reflection, specialization))) {
                layout.add(choices, &self.reflections[stage.reflection], specialization)?;
            }
        }
        let dynamic = Vec::from_iter(self.dynamic.iter().map(String::as_str).filter(|name| layout.has(name)));
        Ok(layout.finish(&dynamic)?)
    }

    fn write(mut self) -> Result<Vec<u8>, BuildError> {
        let modules = self.modules.stored(&mut self.table, MODULES);
        let reflections = self.reflection_parts.stored(&mut self.table, REFLECTIONS);
        let pipeline = Part::new(wire::encode(&self.table));
        Container { modules, reflections, pipeline }.write().ok_or(BuildError::TooLarge)
    }
}
