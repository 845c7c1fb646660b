//! WGSL, MSL and HLSL from the Seedance IR, by way of naga's.
//!
//! | Step | Does |
//! |---|---|
//! | `legalize` | Rewrites, in our IR, what naga lacks in terms of what it has |
//! | `survey` | Finds out what the code does with each global, which naga wants to know in its type |
//! | `resources` | Gives each resource its place in the other API |
//! | `lower` | Builds naga's module, with our spans |
//! | `write` | Has naga validate it and write it |
//!
//! Internal to Seedance; use the `seedance` crate.

pub mod codes;
mod legalize;
mod lower;
mod refusal;
mod resources;
mod survey;
mod write;

use seedance_ir::{Module, Stage};
use seedance_source::Diagnostics;

use crate::refusal::{Outcome, Refusal};
pub use crate::resources::{Kind, Resource};
use crate::survey::Survey;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Wgsl,
    Msl,
    Hlsl,
}

impl Language {
    fn name(self) -> &'static str {
        match self {
            Self::Wgsl => "WGSL",
            Self::Msl => "MSL",
            Self::Hlsl => "HLSL",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Translation {
    pub text: String,
    /// What the entry point is called in `text`.
    pub entry_point: String,
    pub resources: Vec<Resource>,
    /// The ids of the specialization constants that can still be set, sorted.
    pub overrides: Vec<u32>,
}

/// Translates `module`, in which no Seedance operation but `Tag` may be left, or reports the first obstacle.
pub fn translate(mut module: Module, language: Language, diagnostics: &mut Diagnostics) -> Option<Translation> {
    let main = module.functions[module.entry.function].span;
    let outcome = run(&mut module, language, diagnostics);
    outcome.map_err(|refusal| diagnostics.report(refusal.or_at(main).into_diagnostic(language))).ok()
}

fn run(module: &mut Module, language: Language, diagnostics: &mut Diagnostics) -> Outcome<Translation> {
    let stage = module.entry.stage;
    if !matches!(stage, Stage::Vertex | Stage::Fragment | Stage::Compute) {
        let refusal = Refusal::new(format!("the {} stage", stage.in_words()));
        return Err(refusal.help("only vertex, fragment and compute shaders are translated"));
    }
    legalize::run(module, language);
    let survey = Survey::of(module);
    let mut resources = resources::place(module, &survey, language)?;
    let lowered = lower::module(module, &survey, &resources, language)?;
    resources.add_implied(&lowered, language)?;
    let (text, entry_point) = write::text(&lowered, &resources, &survey, language)?;
    if let Some(span) = survey.first_precise {
        let message = format!("{} has no precise arithmetic, so this may be fused or reordered", language.name());
        diagnostics.report(codes::IMPRECISE.at(span, message));
    }
    let mut overrides: Vec<_> = lowered.overrides.iter().filter_map(|(_, it)| it.id.map(u32::from)).collect();
    overrides.sort_unstable();
    Ok(Translation { text, entry_point, resources: resources.into_list(), overrides })
}
