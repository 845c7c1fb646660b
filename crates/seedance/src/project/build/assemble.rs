//! Makes the blob of one pipeline from its compiled variants.

use std::collections::BTreeSet;

use seedance_blob::{BlobBuilder, BuildError, Declaration, LayoutError, SpecializationConstant, StageId};
use seedance_graph::set;
use seedance_source::{ReportLabel, Span, closest};

use super::findings::Findings;
use super::sources::{Plan, SourceId, Sources};
use super::{Context, Outcome, specialize};
use crate::pipeline::Checked;
use crate::project::cache::{Entry, with_inputs};
use crate::project::pipeline::{KnobKind, Written};
use crate::project::{Variant, codes};
use crate::{Diagnostic, Error, Reflection};

/// What the variants of one job have.
pub(super) struct Compiled {
    /// None after an error.
    pub(super) stages: Vec<(Vec<u32>, Reflection)>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Compiled {
    pub(super) fn failed<'a>(errors: impl IntoIterator<Item = &'a Error>) -> Self {
        Self { stages: Vec::new(), diagnostics: errors.into_iter().flat_map(Error::diagnostics).cloned().collect() }
    }
}

/// What is kept of a [`Compiled`].
struct Stored {
    stages: Vec<StageId>,
    constants: Vec<SpecializationConstant>,
    findings: BTreeSet<usize>,
}

/// A name in the manifest that some shader has to declare: as a dynamic buffer, or for a knob of that kind.
type Reference<'a> = (Option<KnobKind>, &'a Written<String>);

pub(super) struct Assembly<'a> {
    context: &'a Context<'a>,
    sources: &'a Sources<'a>,
    plan: &'a Plan<'a>,
    blob: BlobBuilder,
    reserved: usize,
    stored: Vec<Stored>,
    findings: Findings<'a>,
    unresolved: Vec<Reference<'a>>,
}

impl<'a> Assembly<'a> {
    pub(super) fn new(context: &'a Context<'a>, sources: &'a Sources<'a>, plan: &'a Plan<'a>) -> Self {
        let pipeline = plan.pipeline;
        let mut blob = BlobBuilder::new(pipeline.name());
        blob.state(pipeline.state.clone());
        for axis in &pipeline.axes {
            blob.axis(&axis.label, axis.labels());
        }
        for name in &pipeline.dynamic {
            blob.dynamic(&name.value);
        }
        let knobs = pipeline.knobs().filter(|knob| knob.kind != KnobKind::Define).map(|it| (Some(it.kind), &it.name));
        let unresolved = pipeline.dynamic.iter().map(|name| (None, name)).chain(knobs).collect();
        Self {
            context,
            sources,
            plan,
            blob,
            reserved: 0,
            stored: Vec::new(),
            findings: Findings::default(),
            unresolved,
        }
    }

    /// The index that [`add_variant`](Self::add_variant) will know a job by. Jobs are added in this order.
    pub(super) fn reserve(&mut self) -> usize {
        self.reserved += 1;
        self.reserved - 1
    }

    pub(super) fn add_compiled<'c>(&mut self, compiled: Compiled, checked: impl Iterator<Item = &'c Checked>) {
        checked.for_each(|checked| self.resolve(checked));
        let findings =
            compiled.diagnostics.into_iter().filter_map(|diagnostic| self.findings.add(diagnostic)).collect();
        let (mut stages, mut constants) = (Vec::new(), Vec::new());
        for (words, reflection) in compiled.stages {
            stages.push(self.blob.add_stage(&words, &reflection).expect("the back end writes whole instructions"));
            constants.extend(reflection.specialization_constants);
        }
        self.stored.push(Stored { stages, constants, findings });
    }

    pub(super) fn add_variant(&mut self, variant: Variant<'a>, job: usize) {
        let Stored { stages, constants, findings } = &self.stored[job];
        findings.iter().for_each(|&finding| self.findings.blame(finding, variant));
        match specialize::values(variant, constants) {
            Ok(values) => drop(self.blob.add_variant(variant.choices, stages, &values)),
            Err(error) => drop(self.findings.add(self.context.manifest.report(&error))),
        }
    }

    pub(super) fn finish(mut self) -> Outcome {
        if !self.findings.has_errors() {
            self.report_undeclared();
        }
        let blob = (!self.findings.has_errors()).then(|| self.write().map_err(|error| self.report_unwritable(&error)));
        let (diagnostics, paths) = (self.findings.into_diagnostics(self.plan.pipeline), self.plan.paths.clone());
        match blob {
            Some(Ok(blob)) => Outcome::Built(Entry { blob, warnings: diagnostics, paths }),
            _ => Outcome::Failed(diagnostics, paths),
        }
    }

    fn write(&mut self) -> Result<Vec<u8>, BuildError> {
        let blob = std::mem::replace(&mut self.blob, BlobBuilder::new(""));
        let Some(shard) = self.context.builder.shard else { return blob.finish() };
        // A conflict within the shard is better shown now, with its source, than by the merge.
        if let Err(error @ BuildError::Layout(_)) = blob.clone().finish() {
            return Err(error);
        }
        let origin = with_inputs(self.plan.recipe.shared, &self.plan.paths, &self.context.snapshot);
        blob.finish_shard(shard.index, shard.count, origin.as_ref())
    }

    fn resolve(&mut self, checked: &Checked) {
        self.unresolved.retain(|&(kind, name)| match kind {
            Some(KnobKind::Set) => !checked.has_name(&name.value),
            _ => !declared_names(checked, kind).contains(&name.value),
        });
    }

    /// Checks the sources again as far as it takes, since a shard has seen only its own.
    fn report_undeclared(&mut self) {
        let mut first = Vec::new();
        for &source in BTreeSet::from_iter(self.plan.combinations.iter().flatten()) {
            if self.unresolved.is_empty() {
                return;
            }
            // The shard that has a broken source reports it.
            let Some(checked) = self.check(source) else { return };
            self.resolve(&checked);
            first.extend(self.plan.combinations[0].contains(&source).then_some(checked));
        }
        for (kind, Written { value: name, span }) in std::mem::take(&mut self.unresolved) {
            let what = match kind {
                None => "buffer",
                Some(KnobKind::Specialize) => "specialization constant",
                Some(_) => "tag, specialization constant or uniform",
            };
            let message = format!("no variant of `{}` has a {what} `{name}`", self.plan.pipeline.name());
            let mut error = codes::UNDECLARED.at(*span, message);
            if kind == Some(KnobKind::Set) {
                let unknown = set::unknown(&Vec::from_iter(first.iter().map(Checked::module)), name);
                (error.notes, error.help) = (unknown.notes, unknown.help);
            } else {
                let known = Vec::from_iter(first.iter().flat_map(|checked| declared_names(checked, kind)));
                error
                    .help
                    .extend(closest(name, known.iter().map(String::as_str)).map(|it| format!("did you mean `{it}`?")));
            }
            self.findings.add(self.context.manifest.report(&error));
        }
    }

    fn check(&self, source: SourceId) -> Option<Checked> {
        self.sources.distinct[source].check(self.context).ok()
    }

    fn report_unwritable(&mut self, error: &BuildError) {
        let pipeline = self.plan.pipeline;
        let (message, declarations) = match error {
            BuildError::Layout(LayoutError::Conflict(conflict)) => {
                let (place, [first, second]) = conflict.kind.describe();
                let [earlier, later] = &conflict.declarations;
                let labels = vec![(later, format!("`{second}` here")), (earlier, format!("`{first}` here"))];
                (format!("the variants of `{}` disagree about {place}", pipeline.name()), labels)
            }
            BuildError::Layout(
                error @ (LayoutError::CannotBeDynamic(it) | LayoutError::UnknownCount(it) | LayoutError::TooLarge(it)),
            ) => {
                // The label names the variant better than its indices do.
                let message = error.to_string().replace(&it.to_string(), &format!("`{}`", it.name));
                (message, vec![(it, "declared here".to_owned())])
            }
            error => (error.to_string(), Vec::new()),
        };
        let mut report = self.context.manifest.report(&codes::LAYOUT_CONFLICT.at(pipeline.name.span, message)).0;
        let mut labels = declarations.into_iter().filter_map(|(declaration, text)| self.label(declaration, text));
        report.primary = labels.next().or(report.primary);
        report.secondary.extend(labels);
        self.findings.add(Diagnostic(report));
    }

    fn label(&self, declaration: &Declaration, mut text: String) -> Option<ReportLabel> {
        let index = self.plan.pipeline.variants.binary_search(&declaration.variant).ok()?;
        if !declaration.variant.is_empty() {
            text += &format!(", in the variant `{}`", self.plan.pipeline.variant(index));
        }
        let mut stages = self.plan.sources_of(index).iter().filter_map(|&source| self.check(source));
        let checked = stages.find(|checked| checked.stage() == declaration.stage)?;
        checked.label(checked.span_of(&declaration.name, None).unwrap_or(Span::NONE), text)
    }
}

/// What `specialize` can name in a shader, or else what `dynamic` can.
fn declared_names(checked: &Checked, kind: Option<KnobKind>) -> Vec<String> {
    match kind {
        Some(_) => checked.specialization_constants(),
        None => checked.resources(),
    }
}
