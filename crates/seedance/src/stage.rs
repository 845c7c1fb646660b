//! The names of the stages.

use seedance_ir as ir;

use crate::Stage;

/// The stage that a file extension (`frag`) or a `#pragma shader_stage` (`fragment`) stands for.
///
/// ```
/// use seedance::{Stage, stage_named};
///
/// assert_eq!(stage_named("tese"), Some(Stage::TessEvaluation));
/// assert_eq!(stage_named("glsl"), None);
/// ```
pub fn stage_named(name: &str) -> Option<Stage> {
    STAGES.iter().find(|known| known.extension == name || known.pragma == name).map(|known| known.stage)
}

/// A stage in each of its forms.
pub(crate) struct StageForms {
    stage: Stage,
    pub(crate) ir: ir::Stage,
    extension: &'static str,
    pub(crate) pragma: &'static str,
}

pub(crate) const STAGES: &[StageForms] = &[
    StageForms { stage: Stage::Vertex, ir: ir::Stage::Vertex, extension: "vert", pragma: "vertex" },
    StageForms { stage: Stage::TessControl, ir: ir::Stage::TessControl, extension: "tesc", pragma: "tesscontrol" },
    StageForms { stage: Stage::TessEvaluation, ir: ir::Stage::TessEvaluation, extension: "tese", pragma: "tesseval" },
    StageForms { stage: Stage::Geometry, ir: ir::Stage::Geometry, extension: "geom", pragma: "geometry" },
    StageForms { stage: Stage::Fragment, ir: ir::Stage::Fragment, extension: "frag", pragma: "fragment" },
    StageForms { stage: Stage::Compute, ir: ir::Stage::Compute, extension: "comp", pragma: "compute" },
    StageForms { stage: Stage::Task, ir: ir::Stage::Task, extension: "task", pragma: "task" },
    StageForms { stage: Stage::Mesh, ir: ir::Stage::Mesh, extension: "mesh", pragma: "mesh" },
    StageForms { stage: Stage::RayGeneration, ir: ir::Stage::RayGeneration, extension: "rgen", pragma: "raygen" },
    StageForms { stage: Stage::Intersection, ir: ir::Stage::Intersection, extension: "rint", pragma: "intersect" },
    StageForms { stage: Stage::AnyHit, ir: ir::Stage::AnyHit, extension: "rahit", pragma: "anyhit" },
    StageForms { stage: Stage::ClosestHit, ir: ir::Stage::ClosestHit, extension: "rchit", pragma: "closest" },
    StageForms { stage: Stage::Miss, ir: ir::Stage::Miss, extension: "rmiss", pragma: "miss" },
    StageForms { stage: Stage::Callable, ir: ir::Stage::Callable, extension: "rcall", pragma: "callable" },
];

impl StageForms {
    pub(crate) fn of(stage: Stage) -> Option<&'static Self> {
        STAGES.iter().find(|known| known.stage == stage)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stage_has_its_forms() {
        for &stage in Stage::ALL {
            assert_eq!(StageForms::of(stage).map(|forms| crate::reflect::stage(forms.ir)), Some(stage));
        }
    }
}
