//! Writes the module of a pipeline: its blob, and types that choose a variant.

use std::collections::{BTreeSet, HashSet};

use seedance::blob::{Axis, Binding, Blob, Stage, Variant};

use super::code::{Code, emit};
use super::interface::{Interface, Slot};
use super::names::{Case, Scope, quoted};
use super::types::Types;

const DERIVES: &str = "#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]";

pub(crate) struct Pipeline<'a> {
    pub(crate) blob: Blob<'a>,
    pub(crate) bytes: &'a [u8],
    /// Where the bytes are, from the generated file.
    pub(crate) file: String,
}

impl Pipeline<'_> {
    pub(super) fn write(&self, code: &mut Code, name: &str, types: &mut Types) {
        code.module(name, &format!("The pipeline {}.", quoted(self.blob.name())), |code| {
            let support = code.types() + "::support";
            code.lines("/// The blob, aligned so that `seedance_blob::Blob::parse` reads it in place.");
            emit!(code, "pub static BLOB: &[u8] = &{support}::Aligned(*include_bytes!({:?})).0;", self.file);

            let mut scope = Scope::new(Case::Camel, &["Variant"]);
            let ranges = self.blob.layout().push_constants.iter();
            let ranges = ranges.map(|range| (range.stages, range.offset.into(), range.size.into()));
            self.interface(types).write(code, &mut scope, ranges);

            let axes = self.blob.axes();
            let enums = scope.claim_all(axes.iter().map(|axis| lower_case_if_capitals(&axis.name)));
            axes.iter().zip(&enums).for_each(|(axis, name)| write_axis(code, axis, name));
            let stages = self.blob.variants().flat_map(Variant::shaders).map(|shader| shader.stage());
            let stages = Vec::from_iter(BTreeSet::from_iter(stages));
            self.write_variant(code, &enums, &stages, &support);
            self.write_tables(code, &stages, &support);
        });
    }

    fn interface(&self, types: &mut Types) -> Interface<'_> {
        let slot = |binding: &Binding| {
            let merged = self.blob.layout().bindings(binding.set).iter().find(|it| it.binding == binding.binding);
            let merged = merged.expect("the layout has every variant's bindings");
            Slot::new(binding, (merged.descriptor_type, merged.count, merged.stages))
        };
        let (mut interface, mut seen) = (Interface::default(), HashSet::new());
        for variant in self.blob.variants() {
            let values = Vec::from_iter(variant.values());
            // Variants that have the same reflection have it at the same address.
            for reflection in variant.shaders().map(|it| it.reflection()).filter(|&it| seen.insert(&raw const *it)) {
                interface.add(reflection, &values, types, slot);
                match reflection.stage {
                    Stage::Vertex => interface.add_inputs(reflection, &values),
                    Stage::Fragment => interface.add_outputs(reflection, &values),
                    _ => {}
                }
            }
        }
        interface
    }

    fn write_variant(&self, code: &mut Code, enums: &[String], stages: &[Stage], support: &str) {
        let (blob, axes) = (&self.blob, enums.len());
        let fields = Scope::new(Case::Snake, &[]).claim_all(blob.axes().iter().map(|axis| &axis.name));
        emit!(code, "\n/// A value on each axis. The default has the first of each.\n{DERIVES}");
        if fields.is_empty() {
            code.lines("pub struct Variant;");
        } else {
            code.block("pub struct Variant", |code| {
                for ((field, ty), axis) in fields.iter().zip(enums).zip(blob.axes()) {
                    emit!(code, "/// {}\npub {field}: {ty},", quoted(&axis.name));
                }
            });
        }
        let is_total = blob.variants().len() == blob.axes().iter().map(|axis| axis.values.len()).product::<usize>()
            && blob.variants().all(|variant| variant.shaders().len() == stages.len());
        let method = |code: &mut Code, summary: &str, name: &str, ty: &str, value: &str| {
            code.blank();
            if is_total {
                emit!(code, "/// {summary}.\npub fn {name}(self) -> {ty} {{");
                emit!(code, "    self.row().{value}.expect(\"every variant was built\")\n}}");
            } else {
                emit!(code, "/// {summary}, unless the variant is excluded.");
                emit!(code, "pub fn {name}(self) -> ::std::option::Option<{ty}> {{\n    self.row().{value}\n}}");
            }
        };
        code.blank();
        code.block("impl Variant", |code| {
            let chosen = fields.iter().zip(enums).enumerate();
            let chosen = chosen.map(|(axis, (field, ty))| format!("{field}: {ty}::ALL[_row.0[{axis}] as usize]"));
            let value =
                if axes == 0 { "Self".into() } else { format!("Self {{ {} }}", Vec::from_iter(chosen).join(", ")) };
            code.lines("/// Those that were built, in the order of the blob.");
            emit!(code, "pub fn all() -> impl ::std::iter::ExactSizeIterator<Item = Self> {{");
            emit!(code, "    VARIANTS.iter().map(|_row| {value})\n}}");

            let choices = Vec::from_iter(fields.iter().map(|field| format!("self.{field} as u32"))).join(", ");
            code.lines("\n/// What `seedance_blob::Blob::variant` takes.");
            emit!(code, "pub const fn choices(self) -> [u32; {axes}] {{\n    [{choices}]\n}}");
            for (index, stage) in stages.iter().enumerate() {
                let words = format!("and_then(|row| MODULES.get(row.1[{index}])).map(|module| module.words(BLOB))");
                method(code, &format!("The module of the {stage} stage"), stage.name(), "&'static [u32]", &words);
            }
            let summary = "The id and the bytes of each value for `VkSpecializationInfo`";
            method(code, summary, "specialization", "&'static [(u32, &'static [u8])]", "map(|row| row.2)");

            emit!(
                code,
                "\nfn row(self) -> ::std::option::Option<&'static {support}::Row<{axes}, {}>> {{",
                stages.len()
            );
            code.lines(
                "    VARIANTS.binary_search_by_key(&self.choices(), |row| row.0).ok().map(|at| &VARIANTS[at])\n}",
            );
        });
    }

    fn write_tables(&self, code: &mut Code, stages: &[Stage], support: &str) {
        let (modules, variants) = (self.blob.modules(), self.blob.variants());
        let absent = modules.len();
        let mut end = self.first_module_offset();
        code.blank();
        let module = |words: &[u32]| {
            end += size_of_val(words);
            format!("{support}::Module::at({}, {end})", end - size_of_val(words))
        };
        code.list(&format!("static MODULES: [{support}::Module; {}] = ", modules.len()), modules.map(module));
        let row = |variant: Variant<'_>| {
            let modules = stages.iter().map(|&stage| variant.shader(stage).map_or(absent, |it| it.module_index()));
            let values = variant.specialization().iter().map(|it| format!("({}, &{:?})", it.id, it.value.as_bytes()));
            format!(
                "({:?}, {:?}, &[{}])",
                variant.choices(),
                Vec::from_iter(modules),
                Vec::from_iter(values).join(", ")
            )
        };
        let ty = format!("[{support}::Row<{}, {}>; {}]", self.blob.axes().len(), stages.len(), variants.len());
        code.blank();
        code.list(&format!("static VARIANTS: {ty} = "), variants.map(row));
    }

    /// The modules follow the header, whose last words count the reflections and give the length of each part.
    fn first_module_offset(&self) -> usize {
        let reflections = u32::from_le_bytes(std::array::from_fn(|index| self.bytes[16 + index])) as usize;
        20 + 4 * (self.blob.modules().len() + reflections + 1)
    }
}

fn write_axis(code: &mut Code, axis: &Axis, name: &str) {
    let values = Scope::new(Case::Camel, &["ALL"]).claim_all(axis.values.iter().map(|value| value_name(value)));
    emit!(code, "\n/// The values of {}.\n{DERIVES}", quoted(&axis.name));
    code.block(&format!("pub enum {name}"), |code| {
        for (index, (identifier, value)) in values.iter().zip(&axis.values).enumerate() {
            emit!(code, "/// {}\n{}{identifier},", quoted(value), if index == 0 { "#[default]\n" } else { "" });
        }
    });
    code.blank();
    code.block(&format!("impl {name}"), |code| {
        code.lines("/// In the order of the manifest.");
        code.list(
            &format!("pub const ALL: [Self; {}] = ", values.len()),
            values.iter().map(|it| format!("Self::{it}")),
        );
    });
}

/// `0.5` and `-1` become `V0p5` and `Minus1`.
fn value_name(value: &str) -> String {
    match value.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
        true => value.replace('-', " minus ").replace('.', "p").replace(',', "x"),
        false => lower_case_if_capitals(value),
    }
}

/// So that the macro `SKINNED` gives the type `Skinned`.
fn lower_case_if_capitals(name: &str) -> String {
    if name.contains(char::is_lowercase) { name.to_owned() } else { name.to_lowercase() }
}
