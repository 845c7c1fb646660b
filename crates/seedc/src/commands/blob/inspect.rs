//! `seedc blob inspect`

use std::path::PathBuf;

use seedance::blob::{Blob, PipelineLayout, Shader, Stages, Variant};
use serde_json::{Map, Value, json};

use super::{read, unreadable};
use crate::commands::build::count;
use crate::console::Outcome;
use crate::output;

#[derive(clap::Args)]
pub(super) struct Args {
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Put each stage's reflection in the JSON
    #[arg(long, requires = "json")]
    reflection: bool,
}

impl Args {
    pub(super) fn run(&self) -> Outcome {
        let bytes = read(&self.file)?;
        let blob = Blob::parse(&bytes).map_err(unreadable(&self.file))?;
        let text =
            if self.json { format!("{:#}\n", self.to_json(&blob, bytes.len())) } else { describe(&blob, bytes.len()) };
        output::print(text.as_bytes())
    }

    fn to_json(&self, blob: &Blob<'_>, size: usize) -> Value {
        let stage = |shader: Shader<'_>| {
            let entry_point = &shader.reflection().entry_point;
            let mut stage =
                json!({ "stage": shader.stage(), "module": shader.module_index(), "entry_point": entry_point });
            if self.reflection {
                stage["reflection"] = json!(shader.reflection());
            }
            stage
        };
        let variant = |variant: Variant<'_>| {
            let specialization = variant.specialization().iter().map(|it| json!({ "id": it.id, "value": it.value }));
            json!({
                "key": variant.content_key(),
                "values": Map::from_iter(variant.values().map(|(axis, value)| (axis.to_owned(), value.into()))),
                "stages": Value::from_iter(variant.shaders().map(stage)),
                "specialization": Value::from_iter(specialization),
            })
        };
        json!({
            "name": blob.name(),
            "hash": hash(blob),
            "size": size,
            "axes": Value::from_iter(blob.axes().iter().map(|axis| json!({ "name": axis.name, "values": axis.values }))),
            "layout": blob.layout(),
            "state": blob.state(),
            "modules": Value::from_iter(blob.modules().map(|words| json!({ "size": size_of_val(words) }))),
            "variants": Value::from_iter(blob.variants().map(variant)),
        })
    }
}

fn hash(blob: &Blob<'_>) -> String {
    blob.hash().map(|byte| format!("{byte:02x}")).concat()
}

fn describe(blob: &Blob<'_>, size: usize) -> String {
    let [variants, modules] = [count(blob.variants().len(), "variant"), count(blob.modules().len(), "module")];
    let mut lines =
        vec![format!("{}: {variants}, {modules}, {size} bytes", blob.name()), format!("hash {}", hash(blob))];
    let mut section = |title: &str, entries: Vec<String>| {
        lines.extend([String::new(), title.to_owned()].into_iter().filter(|_| !entries.is_empty()));
        lines.extend(entries.into_iter().map(|entry| format!("  {entry}")));
    };
    section("axes", blob.axes().iter().map(|axis| format!("{}: {}", axis.name, axis.values.join(" | "))).collect());
    section("layout", describe_layout(blob.layout()));
    let [state, default] = [json!(blob.state()), json!(seedance::blob::State::default())];
    let changed = state.as_object().into_iter().flatten().filter(|&(key, value)| default[key] != *value);
    section("state, where it is not the default", changed.map(|(key, value)| format!("{key}: {value}")).collect());
    section("variants: number, key, the module of each stage, values", blob.variants().map(describe_variant).collect());
    // The names come from the file, and must not control the terminal.
    lines.iter().map(|line| line.trim_end().replace(char::is_control, "?") + "\n").collect()
}

fn describe_layout(layout: &PipelineLayout) -> Vec<String> {
    let stages = |stages: Stages| Vec::from_iter(stages.iter().map(|stage| stage.name())).join(", ");
    let mut lines = Vec::new();
    for (set, it) in layout.sets.iter().flat_map(|set| set.bindings.iter().map(|binding| (set.set, binding))) {
        let length = match (it.runtime_sized, it.count) {
            (true, _) => "[]".to_owned(),
            (false, 1) => String::new(),
            (false, count) => format!("[{count}]"),
        };
        let (binding, ty, name) = (it.binding, it.descriptor_type, &it.name);
        lines.push(format!("set {set}, binding {binding}: {ty} {name}{length} ({})", stages(it.stages)));
    }
    let pushed = layout.push_constants.iter();
    lines
        .extend(pushed.map(|it| format!("push constants: {} bytes at {} ({})", it.size, it.offset, stages(it.stages))));
    let inputs = layout.vertex_inputs.iter();
    lines.extend(
        inputs.map(|it| format!("vertex input {}: {} x {} {}", it.location, it.components, it.scalar, it.name)),
    );
    let limits = layout.raised_limits().into_iter();
    lines.extend(limits.map(|it| format!("needs {} of {}; only {} is guaranteed", it.name, it.needed, it.guaranteed)));
    lines
}

fn describe_variant(variant: Variant<'_>) -> String {
    let modules = variant.shaders().map(|shader| format!("{} {}", shader.stage(), shader.module_index()));
    let values = variant.values().map(|(axis, value)| format!("{axis}={value}"));
    let [modules, values] = [Vec::from_iter(modules).join(", "), Vec::from_iter(values).join(" ")];
    format!("{}  {}  {modules}  {values}", variant.index(), variant.content_key())
}
