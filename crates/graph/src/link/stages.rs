//! Which stages make a pipeline.

use seedance_ir::{Module, Space, Stage};
use seedance_source::Span;

use super::import::same_type;
use super::{Finding, declared_globals, used_globals};
use crate::codes;
use crate::describe::{stage_name, type_name};

/// The stage that a pipeline with `stage` in it must have. Stages that disagree on it cannot be linked.
fn base_of(stage: Stage, has_mesh: bool) -> Stage {
    match stage {
        Stage::Task | Stage::Mesh => Stage::Mesh,
        Stage::Fragment if has_mesh => Stage::Mesh,
        Stage::Compute => Stage::Compute,
        _ if stage.is_for_rays() => Stage::RayGeneration,
        _ => Stage::Vertex,
    }
}

fn entry_span(module: &Module) -> Span {
    module.functions[module.entry.function].span
}

/// `modules` are two or more, sorted by stage. Only those for rays may be several of one stage.
pub(super) fn check(modules: &[Module]) -> Result<(), Box<Finding>> {
    let error = |at: usize, message| Finding::new(at, codes::NOT_A_PIPELINE.at(entry_span(&modules[at]), message));
    let has = |stage| modules.iter().any(|module| module.entry.stage == stage);
    let has_mesh = has(Stage::Task) || has(Stage::Mesh);
    let base = base_of(modules[0].entry.stage, has_mesh);
    for (at, module) in modules.iter().enumerate() {
        let (stage, name) = (module.entry.stage, stage_name(module));
        let clash = |other: usize, message| {
            Box::new(error(at, message).and(other, entry_span(&modules[other]), "the other one".to_owned()))
        };
        let partner = match stage {
            _ if at > 0 && modules[at - 1].entry.stage == stage && !stage.is_for_rays() => {
                return Err(clash(at - 1, format!("the pipeline has two {name} shaders")));
            }
            Stage::Compute => {
                return Err(error(at, "a compute shader cannot be linked with other stages".into()).into());
            }
            _ if base_of(stage, has_mesh) != base => {
                return Err(clash(
                    0,
                    format!("a pipeline cannot have both {} and {name} shaders", stage_name(&modules[0])),
                ));
            }
            Stage::TessControl => Stage::TessEvaluation,
            Stage::TessEvaluation => Stage::TessControl,
            _ => continue,
        };
        if !has(partner) {
            return Err(
                error(at, format!("the pipeline has a {name} shader but no {} shader", partner.in_words())).into()
            );
        }
    }
    // A library of shaders for rays need not generate any.
    match has(base) || base == Stage::RayGeneration {
        true => Ok(()),
        false => Err(error(0, format!("the pipeline has no {} shader", base.in_words())).into()),
    }
}

/// A mesh shader must read the payload as the task shader before it wrote it.
pub(super) fn check_task_payload(from: usize, task: &Module, mesh: &Module) -> Option<Finding> {
    let payload = |module: &Module| {
        declared_globals(module).into_iter().find(|&id| module.globals[id].space == Space::TaskPayload)
    };
    let read = &mesh.globals[payload(mesh).filter(|&id| used_globals(mesh).contains(id))?];
    let (code, message, span, label) = match payload(task).map(|id| &task.globals[id]) {
        Some(written) if same_type((task, written.ty()), (mesh, read.ty())) => return None,
        Some(written) => {
            let label = format!("written as `{}`", type_name(task, written.ty()));
            (&codes::MISMATCHED_VARYING, "the task shader's payload has another type", written.span, label)
        }
        None => {
            (&codes::MISSING_OUTPUT, "the task shader has no payload", entry_span(task), "the stage before".to_owned())
        }
    };
    let error = code.at(read.span, message).label(format!("read as `{}`", type_name(mesh, read.ty())));
    Some(Finding::new(from + 1, error).and(from, span, label))
}
