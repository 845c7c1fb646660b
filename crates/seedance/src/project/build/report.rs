//! What a build gives.

use std::collections::HashSet;
use std::path::Path;
use std::{fmt, io};

use super::findings::identity;
use super::{Context, Outcome};
use crate::project::Pipeline;
use crate::project::snapshot::Input;
use crate::{Diagnostic, Severity};

/// The blobs of the pipelines that have no errors, and all that there is to say.
#[derive(Debug, Default)]
#[must_use = "a build may have errors"]
pub struct Build {
    pub(in crate::project) outputs: Vec<Output>,
    pub(in crate::project) inputs: Vec<Input>,
    pub(super) statistics: Statistics,
    pub(super) cache_error: Option<io::Error>,
    diagnostics: Vec<Diagnostic>,
}

/// The blob of one pipeline, or a shard of it.
#[derive(Clone)]
pub struct Output {
    name: String,
    bytes: Vec<u8>,
}

/// How much a build did, and how much it was spared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// In the manifest.
    pub pipelines: usize,
    /// Those that did not have to be built.
    pub pipelines_unchanged: usize,
    /// Those that have errors.
    pub pipelines_failed: usize,
    /// Of all pipelines, or of this shard's part of them.
    pub variants: usize,
    /// Those that were not in the cache and could differ from every earlier one.
    pub variants_compiled: usize,
    /// The sources of those that were distinct after preprocessing.
    pub sources_checked: usize,
    /// The distinct modules that spirv-val judged.
    pub modules_validated: usize,
    /// Those for which there was no validator, or none that is new enough.
    pub modules_not_validated: usize,
}

impl Build {
    /// In the order of the manifest.
    pub fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    /// The errors and warnings, also those of blobs from the cache. One that many variants or pipelines share is there
    /// once.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether any blob is missing because of an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error)
    }

    /// The shaders and the files that they include, sorted. The manifest is not among them.
    pub fn input_files(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().filter(|input| input.exists).map(|input| input.path.as_path())
    }

    /// The paths at which a file was looked for in vain. If one appears there, the build may come out differently.
    pub fn missing_files(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().filter(|input| !input.exists).map(|input| input.path.as_path())
    }

    /// The counts.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// Why the cache could not be written to. That costs a later build time, and does this one no harm.
    pub fn cache_error(&self) -> Option<&io::Error> {
        self.cache_error.as_ref()
    }

    pub(in crate::project) fn failed(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, ..Self::default() }
    }

    pub(super) fn add(&mut self, context: &Context<'_>, pipeline: &Pipeline, outcome: Outcome) {
        let statistics = &mut self.statistics;
        statistics.pipelines += 1;
        statistics.variants += context.share_of(pipeline).len();
        statistics.pipelines_unchanged += usize::from(matches!(outcome, Outcome::Cached(_) | Outcome::Remembered(..)));
        statistics.pipelines_failed += usize::from(matches!(outcome, Outcome::Failed(..)));
        let (mut diagnostics, paths) = match outcome {
            Outcome::Built(entry) | Outcome::Cached(entry) => {
                self.outputs.push(Output { name: pipeline.name().to_owned(), bytes: entry.blob });
                (entry.warnings, entry.paths)
            }
            Outcome::Remembered(diagnostics, paths) | Outcome::Failed(diagnostics, paths) => (diagnostics, paths),
        };
        // The compiler knew the files by their paths from the manifest, and the reader knows them by those from here.
        for location in diagnostics.iter_mut().flat_map(|diagnostic| diagnostic.0.locations_mut()) {
            for name in [&mut location.file, &mut location.path] {
                if paths.binary_search_by(|path| path.as_path().cmp(name.as_ref())).is_ok() {
                    *name = context.manifest.root().join(&name).display().to_string();
                }
            }
        }
        self.diagnostics.append(&mut diagnostics);
        self.inputs.extend(paths.iter().map(|path| context.snapshot.input(path)));
    }

    pub(super) fn finish(mut self, context: &Context<'_>) -> Self {
        let mut said = HashSet::new();
        self.diagnostics.retain(|diagnostic| said.insert(identity(diagnostic)));
        self.inputs.sort_by(|a, b| a.path.cmp(&b.path));
        self.inputs.dedup_by(|a, b| a.path == b.path);
        (self.statistics.modules_validated, self.statistics.modules_not_validated) = context.verdicts.counts();
        self
    }
}

impl Output {
    /// The pipeline's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The contents of a `.seedblob` file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output").field("name", &self.name).field("bytes", &self.bytes.len()).finish()
    }
}
