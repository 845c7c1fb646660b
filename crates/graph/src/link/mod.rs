//! Joins the stages of a pipeline: chooses what was left to the compiler alike in all of them, and holds each stage's
//! inputs against the outputs before it.

mod import;
mod loose;
mod resources;
mod varyings;

use seedance_ir::{GlobalId, Module, Stage};
use seedance_passes::support::GlobalSet;
use seedance_source::{Diagnostic, Label, Span};

pub(crate) use self::import::Importer;
pub(crate) use self::loose::find_loose_block;
use crate::describe::stage_name;
use crate::{Place, codes};

/// An output of stage `from`, and the input of the next stage that it feeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub from: usize,
    pub output: Place,
    pub input: Place,
}

/// A diagnostic about one stage, which may also point into another. Stages are given by their positions.
#[derive(Debug)]
pub struct Finding {
    pub stage: usize,
    pub diagnostic: Diagnostic,
    pub elsewhere: Option<(usize, Label)>,
}

impl Finding {
    pub(crate) fn new(stage: usize, diagnostic: Diagnostic) -> Self {
        Self { stage, diagnostic, elsewhere: None }
    }

    fn and(self, stage: usize, span: Span, message: String) -> Self {
        Self { elsewhere: Some((stage, Label { span, message })), ..self }
    }
}

/// Links `modules`, which are sorted by stage.
pub fn link(modules: &mut [Module]) -> Result<Vec<Link>, Vec<Finding>> {
    if modules.len() < 2 {
        return Ok(Vec::new());
    }
    check_stages(modules).map_err(|error| vec![*error])?;
    let (mut links, mut errors) = (Vec::new(), Vec::new());
    loose::share_block(modules, &mut errors);
    resources::assign_bindings(modules, &mut errors);
    resources::check_bindings(modules, &mut errors);
    for from in 0..modules.len() - 1 {
        let [producer, consumer, ..] = &mut modules[from..] else { unreachable!("a stage and the next") };
        varyings::assign_locations(producer, consumer);
        varyings::connect(from, producer, consumer, &mut links, &mut errors);
    }
    if errors.is_empty() { Ok(links) } else { Err(errors) }
}

fn check_stages(modules: &[Module]) -> Result<(), Box<Finding>> {
    let entry_span = |at: usize| modules[at].functions[modules[at].entry.function].span;
    let error = |at, message: String| Finding::new(at, codes::NOT_A_PIPELINE.at(entry_span(at), message));
    let has = |stage| modules.iter().any(|module| module.entry.stage == stage);
    for (at, module) in modules.iter().enumerate() {
        let (stage, name) = (module.entry.stage, stage_name(module));
        let partner = match stage {
            _ if at > 0 && modules[at - 1].entry.stage == stage => {
                let twice = error(at, format!("the pipeline has two {name} shaders"));
                return Err(twice.and(at - 1, entry_span(at - 1), "the other one".to_owned()).into());
            }
            Stage::TessControl => Some((Stage::TessEvaluation, "tessellation evaluation")),
            Stage::TessEvaluation => Some((Stage::TessControl, "tessellation control")),
            Stage::Vertex | Stage::Geometry | Stage::Fragment => None,
            _ => return Err(error(at, format!("a {name} shader cannot be linked with other stages")).into()),
        };
        if let Some((_, missing)) = partner.filter(|&(partner, _)| !has(partner)) {
            return Err(error(at, format!("the pipeline has a {name} shader but no {missing} shader")).into());
        }
    }
    if has(Stage::Vertex) { Ok(()) } else { Err(error(0, "the pipeline has no vertex shader".to_owned()).into()) }
}

/// Which globals the shader's code mentions.
pub(crate) fn used_globals(module: &Module) -> GlobalSet {
    let mut used = GlobalSet::default();
    for function in module.reachable_functions().into_iter().map(|id| &module.functions[id]) {
        function.walk(function.body(), &mut |inst| {
            function.args(inst).iter().filter_map(|arg| arg.as_global()).for_each(|global| used.insert(global));
        });
    }
    used
}

/// The globals that are part of the shader, in order of declaration.
pub(crate) fn declared_globals(module: &Module) -> Vec<GlobalId> {
    let mut declared = used_globals(module);
    module.kept.iter().filter_map(|kept| kept.as_global()).for_each(|global| declared.insert(global));
    declared.iter().collect()
}

/// The name by which OpenGL matches `global` between stages: for a block, not that of its instance.
fn link_name(module: &Module, global: GlobalId) -> &str {
    let global = &module.globals[global];
    let block = crate::describe::block_of(module, global).and_then(|block| block.name);
    block.or(global.name).map_or("", |name| &module.names[name])
}
