//! Writes what the host has to know of a shader or a pipeline: its types, bindings, locations and constants.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;

use seedance::Reflection;
use seedance::blob::{Binding, DescriptorType, Stage, Stages};

use super::code::{Code, emit};
use super::names::{Case, Scope, quoted};
use super::types::{Types, type_name};

/// A variant, as the name and the value of each axis.
pub(super) type Values<'a> = [(&'a str, &'a str)];

/// The fields of a generated `Binding`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Slot {
    set: u32,
    binding: u32,
    descriptor_type: i32,
    count: u32,
    stages: u32,
}

impl Slot {
    pub(super) fn new(binding: &Binding, (ty, count, stages): (DescriptorType, u32, Stages)) -> Self {
        let Binding { set, binding, .. } = *binding;
        Self { set, binding, descriptor_type: ty.to_vulkan(), count, stages: stages.to_vulkan() }
    }

    fn literal(self, types: &str) -> String {
        let Self { set, binding, descriptor_type: ty, count, stages } = self;
        format!(
            "{types}::Binding {{ set: {set}, binding: {binding}, descriptor_type: {ty}, count: {count}, stages: {stages:#x} }}"
        )
    }
}

#[derive(Default)]
pub(super) struct Interface<'a> {
    entry_point: String,
    types: Items<'a, String>,
    bindings: Items<'a, Slot>,
    inputs: Items<'a, u32>,
    outputs: Items<'a, u32>,
    constants: Items<'a, u32>,
    workgroup_sizes: Items<'a, [u32; 3]>,
}

impl<'a> Interface<'a> {
    pub(super) fn add(
        &mut self,
        reflection: &Reflection,
        variant: &Values<'a>,
        types: &mut Types,
        slot: impl Fn(&Binding) -> Slot,
    ) {
        let place = (variant, reflection.stage);
        self.entry_point.clone_from(&reflection.entry_point);
        self.types.add(types.define_all(reflection).into_iter().map(|(name, ty)| (type_name(&name).into(), ty)), place);
        self.bindings.add(reflection.bindings.iter().map(|binding| (binding.name.clone(), slot(binding))), place);
        let constants = reflection.specialization_constants.iter();
        self.constants.add(constants.filter_map(|constant| Some((constant.name.clone()?, constant.id))), place);
        let size = reflection.workgroup_size.map(|sizes| sizes.map(|size| size.default_value().unwrap_or(1)));
        self.workgroup_sizes.add(size.map(|size| ("WORKGROUP_SIZE".into(), size)), place);
    }

    pub(super) fn add_inputs(&mut self, reflection: &Reflection, variant: &Values<'a>) {
        self.inputs.add(reflection.inputs.iter().map(|it| (it.name.clone(), it.location)), (variant, reflection.stage));
    }

    pub(super) fn add_outputs(&mut self, reflection: &Reflection, variant: &Values<'a>) {
        self.outputs
            .add(reflection.outputs.iter().map(|it| (it.name.clone(), it.location)), (variant, reflection.stage));
    }

    /// `scope` has the module's types, and `ranges` the stages, offset and size of each range of push constants.
    pub(super) fn write(&self, code: &mut Code, scope: &mut Scope, ranges: impl Iterator<Item = (Stages, u64, u64)>) {
        let types = code.types();
        let entry_point = self.entry_point.as_bytes().escape_ascii();
        code.lines("\n/// The name for `VkPipelineShaderStageCreateInfo`.");
        emit!(code, "pub const ENTRY_POINT: &::std::ffi::CStr = {types}::support::c_str(b\"{entry_point}\\0\");");
        for (identifier, _, size) in self.workgroup_sizes.named(&mut Scope::new(Case::Screaming, &[])) {
            emit!(
                code,
                "\n/// The local size, unless it is specialized.\npub const {identifier}: [u32; 3] = {size:?};"
            );
        }
        let slots = BTreeSet::from_iter(self.bindings.items.iter().map(|&(_, slot)| slot));
        code.lines("\n/// Every binding, by set and number.");
        code.list(
            &format!("pub const BINDINGS: &[{types}::Binding] = &"),
            slots.iter().map(|slot| slot.literal(&types)),
        );
        let range = |(stages, offset, size): (Stages, _, _)| {
            format!(
                "{types}::PushConstantRange {{ stages: {:#x}, offset: {offset}, size: {size} }}",
                stages.to_vulkan()
            )
        };
        code.lines("\n/// The ranges of push constants.");
        code.list(&format!("pub const PUSH_CONSTANTS: &[{types}::PushConstantRange] = &"), ranges.map(range));

        code.blank();
        self.types.named(scope).for_each(|(identifier, _, ty)| emit!(code, "pub use {types}::{ty} as {identifier};"));
        let inner = format!("super::{types}");
        self.bindings.write(code, "bindings", "Where each resource is bound.", |slot| {
            format!("{inner}::Binding = {}", slot.literal(&inner))
        });
        let number = |number: &u32| format!("u32 = {number}");
        self.inputs.write(code, "inputs", "The location of each input.", number);
        self.outputs.write(code, "outputs", "The location of each output.", number);
        self.constants.write(code, "constants", "The id of each specialization constant.", number);
    }
}

/// Named things from many stages and variants. If a name stands for several, all but the first are named after what
/// sets the first variant that has them apart.
struct Items<'a, T> {
    items: Vec<(String, T)>,
    seen: HashSet<(String, T)>,
    first_places: HashMap<String, (Box<Values<'a>>, Stage)>,
}

impl<T> Default for Items<'_, T> {
    fn default() -> Self {
        Self { items: Vec::new(), seen: HashSet::new(), first_places: HashMap::new() }
    }
}

impl<'a, T: Clone + Eq + Hash> Items<'a, T> {
    fn add(&mut self, items: impl IntoIterator<Item = (String, T)>, (variant, stage): (&Values<'a>, Stage)) {
        for (mut name, item) in items.into_iter().filter(|named| self.seen.insert(named.clone())) {
            let (first_variant, first_stage) = self.first_places.entry(name.clone()).or_insert((variant.into(), stage));
            for ((axis, value), _) in variant.iter().zip(first_variant.iter()).filter(|(ours, first)| ours != first) {
                name += &format!(" {axis} {value}");
            }
            if *variant == **first_variant && stage != *first_stage {
                name += &format!(" {stage}");
            }
            self.items.push((name, item));
        }
    }

    fn named(&self, scope: &mut Scope) -> impl Iterator<Item = (String, &str, &T)> {
        let identifiers = scope.claim_all(self.items.iter().map(|(name, _)| name));
        identifiers.into_iter().zip(&self.items).map(|(identifier, (name, item))| (identifier, name.as_str(), item))
    }

    /// Writes a module of constants. `typed_value` gives what follows the colon.
    fn write(&self, code: &mut Code, module: &str, summary: &str, typed_value: impl Fn(&T) -> String) {
        if self.items.is_empty() {
            return;
        }
        code.module(module, summary, |code| {
            for (identifier, name, item) in self.named(&mut Scope::new(Case::Screaming, &[])) {
                emit!(code, "/// {}\npub const {identifier}: {};", quoted(name), typed_value(item));
            }
        });
    }
}
