//! The pipeline part of a blob: its axes, variants, layout and state.
//!
//! Modules and reflections lie in the order of their first use, and a later use names the one before it by their
//! distance. Giving one variant another module thus changes a few bytes here, where indices would all shift.

use std::collections::HashSet;

use super::container::Digest;
use crate::error::ensure;
use crate::wire::record;
use crate::{PipelineLayout, ReadError, State, Value};

/// The most variants that a pipeline can have.
pub const MAX_VARIANTS: usize = 65_536;

/// One way in which the variants of a pipeline differ, such as a macro and the values it takes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Axis {
    /// The name.
    pub name: String,
    /// A variant's choice on this axis is an index into these.
    pub values: Vec<String>,
}

record!(Axis { name: String, values: Vec<String>; });

/// The value that a variant gives a specialization constant. Make one from `(id, value)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Specialization {
    /// The `constant_id`.
    pub id: u32,
    /// The value.
    pub value: Value,
}

record!(Specialization { id: u32, value: Value; });

impl<T: Into<Value>> From<(u32, T)> for Specialization {
    fn from((id, value): (u32, T)) -> Self {
        Self { id, value: value.into() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table {
    pub(crate) name: String,
    pub(crate) axes: Vec<Axis>,
    /// In the order of their choices.
    pub(crate) variants: Vec<VariantEntry>,
    /// Empty in a shard: it depends on every variant.
    pub(crate) layout: PipelineLayout,
    pub(crate) state: State,
    pub(crate) shard: Option<ShardEntry>,
}

record!(Table { name: String; axes, variants, layout, state, shard });

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct VariantEntry {
    pub(crate) choices: Vec<u32>,
    /// In the order of the stages' bits.
    pub(crate) stages: Vec<StageEntry>,
    /// By id.
    pub(crate) specialization: Vec<Specialization>,
}

record!(VariantEntry { choices: Vec<u32>, stages: Vec<StageEntry>; specialization });

/// Indices in memory, and distances when stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StageEntry {
    pub(crate) module: usize,
    pub(crate) reflection: usize,
}

record!(StageEntry { module: usize, reflection: usize; });

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ShardEntry {
    pub(crate) index: u32,
    pub(crate) count: u32,
    pub(crate) origin: Digest,
    /// Sorted.
    pub(crate) dynamic: Vec<String>,
}

record!(ShardEntry { index: u32, count: u32, origin: Digest; dynamic });

/// Picks the module or the reflection of a stage.
pub(crate) type Column = fn(&mut StageEntry) -> &mut usize;

pub(crate) const MODULES: Column = |stage| &mut stage.module;
pub(crate) const REFLECTIONS: Column = |stage| &mut stage.reflection;

impl Table {
    fn uses(&mut self, column: Column) -> impl Iterator<Item = &mut usize> {
        self.variants.iter_mut().flat_map(|variant| &mut variant.stages).map(column)
    }

    /// Turns indices into `count` parts into distances. Returns the parts that are used, in the order to store them.
    pub(crate) fn encode_uses(&mut self, column: Column, count: usize) -> Vec<usize> {
        let (mut order, mut last_use) = (Vec::new(), vec![None; count]);
        for (position, entry) in self.uses(column).enumerate() {
            let previous = last_use[*entry].replace(position);
            order.extend(previous.is_none().then_some(*entry));
            *entry = position - previous.unwrap_or(position);
        }
        order
    }

    /// Turns distances into indices into the `count` stored parts.
    pub(crate) fn decode_uses(&mut self, column: Column, count: usize) -> Result<(), ReadError> {
        let (mut earlier, mut seen) = (Vec::new(), 0);
        for entry in self.uses(column) {
            ensure(*entry <= earlier.len(), "a stage refers to one before the first")?;
            *entry = earlier.get(earlier.len() - *entry).copied().unwrap_or(seen);
            seen = seen.max(*entry + 1);
            earlier.push(*entry);
        }
        ensure(seen == count, "the variants do not use exactly the stored parts")
    }
}

impl Axis {
    /// The first axis that has no value, has one twice, or has the name of an earlier axis.
    pub(crate) fn first_invalid(axes: &[Axis]) -> Option<&Axis> {
        let mut names = HashSet::new();
        axes.iter().find(|Axis { name, values }| {
            !names.insert(name) || values.is_empty() || HashSet::<&String>::from_iter(values).len() < values.len()
        })
    }
}
