//! The manifest's tables: `[project]` and each `[pipeline.NAME]`.

use std::collections::HashMap;

use seedance_blob::{State, Topology};
use seedance_source::Diagnostics;

use super::document::{Node, Parsed, Value};
use super::{options, state, variants};
use crate::project::codes;
use crate::project::pipeline::{Knob, KnobKind, Pipeline, Written};
use crate::stage::STAGES;
use crate::{Compiler, Optimization, Source, Stage, stage_named};

const PIPELINE_KEYS: [&str; 7] = ["stages", "defines", "set", "specialize", "dynamic", "state", "variants"];

/// With its extension, a name of this many bytes suits every file system.
const MAX_NAME_BYTES: usize = 200;

/// What every pipeline starts from.
#[derive(Clone, Debug)]
pub(super) struct Defaults {
    pub(super) compiler: Compiler,
    pub(super) defines: Vec<Knob>,
}

pub(super) fn read(root: &Node, diagnostics: &mut Diagnostics) -> Parsed<(Defaults, Vec<Pipeline>)> {
    let mut defaults = Defaults { compiler: Compiler::new().optimization(Optimization::Speed), defines: Vec::new() };
    let mut tables = &[][..];
    root.each_entry(diagnostics, |entry, diagnostics| match entry.key.as_str() {
        "project" => entry.each_entry(diagnostics, |entry, _| match entry.key.as_str() {
            "defines" => variants::fixed(KnobKind::Define, entry).map(|defines| defaults.defines = defines),
            _ => options::apply(&mut defaults.compiler, entry, &["defines"]),
        }),
        "pipeline" => entry.table().map(|entries| tables = entries),
        _ => Err(entry.unknown_key(["project", "pipeline"])),
    })?;
    let (mut pipelines, mut names) = (Vec::new(), HashMap::new());
    for table in tables {
        match check_name(table, &mut names).and_then(|()| pipeline(table, &defaults, diagnostics)) {
            Ok(pipeline) => pipelines.push(pipeline),
            Err(error) => diagnostics.report(error),
        }
    }
    Ok((defaults, pipelines))
}

fn check_name<'a>(table: &'a Node, earlier: &mut HashMap<String, &'a Node>) -> Parsed<()> {
    let name = &table.key;
    let error = |message| codes::BAD_PIPELINE_NAME.at(table.key_span, message);
    let is_file_name = name.starts_with(|first: char| first.is_alphanumeric() || first == '_')
        && name.chars().all(|it| it.is_alphanumeric() || "_-.".contains(it))
        && name.len() <= MAX_NAME_BYTES;
    if !is_file_name {
        let help = format!("use up to {MAX_NAME_BYTES} letters, digits, `_`, `-` and `.`, starting with no `-` or `.`");
        return Err(error(format!("a pipeline cannot be named {name:?}")).help(help));
    }
    earlier.insert(name.to_lowercase(), table).map_or(Ok(()), |other| {
        Err(error(format!("`{name}` and `{}` differ only in case", other.key)).also(other.key_span, "the other"))
    })
}

fn pipeline(table: &Node, defaults: &Defaults, diagnostics: &mut Diagnostics) -> Parsed<Pipeline> {
    let mut pipeline = Pipeline {
        name: Written { value: table.key.clone(), span: table.key_span },
        compiler: defaults.compiler.clone(),
        stages: Vec::new(),
        fixed: defaults.defines.clone(),
        axes: Vec::new(),
        variants: vec![Vec::new()],
        dynamic: Vec::new(),
        state: State::default(),
    };
    let errors = diagnostics.error_count();
    table.each_entry(diagnostics, |entry, diagnostics| {
        match entry.key.as_str() {
            "stages" => pipeline.stages = each_item(entry, stage)?,
            "dynamic" => pipeline.dynamic = each_item(entry, |name| name.text().map(str::to_owned))?,
            "state" => state::read(&mut pipeline.state, entry, diagnostics)?,
            "variants" => (pipeline.axes, pipeline.variants) = variants::read(entry, diagnostics)?,
            key => match KnobKind::with_key(key) {
                Some(kind) => pipeline.fixed.extend(variants::fixed(kind, entry)?),
                None => options::apply(&mut pipeline.compiler, entry, &PIPELINE_KEYS)?,
            },
        }
        Ok(())
    })?;
    if pipeline.stages.is_empty() && diagnostics.error_count() == errors {
        let error = codes::BAD_VALUE.at(table.key_span, format!("the pipeline `{}` has no stages", table.key));
        return Err(error.help(r#"add `stages = ["NAME.vert", "NAME.frag"]`"#));
    }
    let is_tessellation = |source: &Source| source.stage.or(source.implied_stage()) == Some(Stage::TessEvaluation);
    if pipeline.stages().any(is_tessellation) {
        // Vulkan allows no other.
        pipeline.state.topology = Topology::PatchList;
    }
    Ok(pipeline)
}

fn each_item<T>(list: &Node, read: impl Fn(&Node) -> Parsed<T>) -> Parsed<Vec<Written<T>>> {
    list.list()?.iter().map(|item| Ok(Written { value: read(item)?, span: item.span })).collect()
}

/// `"lit.vert"`, or `{ file = "lit.glsl", stage = "vertex" }`.
fn stage(node: &Node) -> Parsed<Source> {
    let Value::Table(entries) = &node.value else { return node.path().map(Source::file) };
    let (mut file, mut stage) = (None, None);
    for entry in entries {
        match entry.key.as_str() {
            "file" => file = Some(entry.path()?),
            "stage" => {
                let unknown = || entry.not_one_of(&Vec::from_iter(STAGES.iter().map(|forms| forms.pragma)));
                stage = Some(stage_named(entry.text()?).ok_or_else(unknown)?);
            }
            _ => return Err(entry.unknown_key(["file", "stage"])),
        }
    }
    let source = Source::file(file.ok_or_else(|| node.expected("a `file`"))?);
    Ok(stage.into_iter().fold(source, Source::stage))
}
