//! The static cost of a shader or a pipeline.

use std::collections::BTreeMap;
use std::path::PathBuf;

use seedance_graph::set::Replaced;
use seedance_graph::stats;
use serde::Serialize;

use crate::pipeline::{Checked, Remarks, Stages};
use crate::{Compiler, Diagnostic, Error, Source, Stage, reflect};

impl Compiler {
    /// What one shader, or each stage of one pipeline, costs with what is [`set`](Self::set).
    ///
    /// It counts what pruning leaves of the code as it was written: each call what its function does, and each loop its
    /// body once. The level of optimization makes no difference.
    ///
    /// ```
    /// use seedance::{Compiler, Source};
    ///
    /// let text = "#version 450
    ///     layout(binding = 0) uniform sampler2D image;
    ///     layout(location = 0) out vec4 color;
    ///     void main() { color = sqrt(texture(image, gl_FragCoord.xy)); }";
    /// let stats = Compiler::new().stats(&[Source::text("a.frag", text)])?;
    /// let cost = stats.stages()[0].whole;
    /// assert_eq!((cost.arithmetic, cost.lookups), (4, 1));
    /// # Ok::<(), seedance::Error>(())
    /// ```
    pub fn stats(&self, sources: &[Source]) -> Result<Stats, Error> {
        let plain = self.clone().optimization(crate::Optimization::None);
        let (measured, remarks) = Stages::run(&plain, Checked::all(self, sources)?, |stages| {
            stages.specialize(Replaced::Forgotten)?;
            stages.lower_and_link()?;
            Some(stats::measure(std::mem::take(&mut stages.modules), &stages.links))
        })?;
        let stages = measured.into_iter().map(|stats::StageCosts { stage, whole, by_tag }| StageCosts {
            stage: reflect::stage(stage),
            whole: Cost::new(whole),
            by_tag: by_tag.into_iter().map(|(tag, cost)| (tag, Cost::new(cost))).collect(),
        });
        Ok(Stats { stages: stages.collect(), remarks: Remarks::join(remarks) })
    }
}

/// What [`Compiler::stats`] gives.
#[derive(Clone, Debug)]
pub struct Stats {
    stages: Vec<StageCosts>,
    remarks: Remarks,
}

impl Stats {
    /// The stages, in the order in which they run.
    pub fn stages(&self) -> &[StageCosts] {
        &self.stages
    }

    /// As [`Shader::warnings`](crate::Shader::warnings).
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.remarks.diagnostics
    }

    /// As [`Shader::included_files`](crate::Shader::included_files).
    pub fn included_files(&self) -> &[PathBuf] {
        &self.remarks.included_files
    }
}

/// What one stage costs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StageCosts {
    /// The stage.
    pub stage: Stage,
    /// All of its work.
    pub whole: Cost,
    /// For each semantic tag, the work that serves that tag alone. The work for a tag that feeds it is not included.
    pub by_tag: BTreeMap<String, Cost>,
}

/// The size of some work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// Operations on numbers, once for each component.
    pub arithmetic: u64,
    /// Reads of textures and images.
    pub lookups: u64,
    /// `if`s and `switch`es, with the tests of loops.
    pub branches: u64,
    /// The most operations and lookups in a row of which each needs the result of the one before.
    pub longest_chain: u64,
    /// The most scalars that have been computed and are still needed at once, in the order of the source.
    pub most_live: u64,
}

impl Cost {
    fn new(stats::Cost { arithmetic, lookups, branches, longest_chain, most_live }: stats::Cost) -> Self {
        Self { arithmetic, lookups, branches, longest_chain, most_live }
    }
}
