//! Joins the stages of a pipeline: chooses what was left to the compiler alike in all of them, and holds each stage's
//! inputs against the outputs before it.

mod import;
mod loose;
mod resources;
mod stages;
mod varyings;

use seedance_ir::{GlobalId, Module};
use seedance_passes::support::GlobalSet;
use seedance_source::{Diagnostic, Label, Span};

pub(crate) use self::import::Importer;
pub(crate) use self::loose::find_loose_block;
use crate::Place;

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
    stages::check(modules).map_err(|error| vec![*error])?;
    let (mut links, mut errors) = (Vec::new(), Vec::new());
    loose::share_block(modules, &mut errors);
    resources::assign_bindings(modules, &mut errors);
    resources::check_bindings(modules, &mut errors);
    for from in 0..modules.len() - 1 {
        let [producer, consumer, ..] = &mut modules[from..] else { unreachable!("a stage and the next") };
        varyings::assign_locations(producer, consumer);
        varyings::connect(from, producer, consumer, &mut links, &mut errors);
        errors.extend(stages::check_task_payload(from, producer, consumer));
    }
    if errors.is_empty() { Ok(links) } else { Err(errors) }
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
