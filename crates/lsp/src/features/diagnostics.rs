//! The compiler's errors and lints, and the code that the chosen variant leaves out.

use std::ops::Range;
use std::path::{Path, PathBuf};

use seedance::editor::{self, Depth, normalize};
use seedance::project::Manifest;
use seedance::{Diagnostic, Location, Severity, threads};
use serde_json::{Value, json};

use super::{Fix, location};
use crate::context::{Context, Project, manifest_places};
use crate::text::Text;
use crate::workspace::Workspace;

const ERROR: u8 = 1;
const WARNING: u8 = 2;
const HINT: u8 = 4;
/// Editors grey what has this tag.
const UNNECESSARY: u8 = 1;
const NO_MAIN: &str = "E0307";

fn file_of(location: Location<'_>) -> PathBuf {
    normalize(location.path().as_ref())
}

/// The diagnostics of an open document. Also brings up to date what it depends on, and its fixes.
pub(crate) fn check(workspace: &mut Workspace, path: &Path) -> Vec<Value> {
    let project = Project::around(workspace, path);
    let mut page = Page {
        workspace,
        path,
        text: &workspace.documents[path].text,
        is_shader: true,
        shown: Vec::new(),
        fixes: Vec::new(),
    };
    project
        .manifest_error
        .iter()
        .flat_map(seedance::Error::diagnostics)
        .for_each(|diagnostic| page.show(diagnostic, true));
    let (mut dependencies, mut includer) = (Vec::from_iter(manifest_places(path)), None);
    if !path.ends_with(Manifest::FILE_NAME) {
        let context = project.context();
        page.is_shader = context.shader.path() == path;
        includer = (!page.is_shader).then(|| context.shader.path().to_owned());
        dependencies.extend(page.compile(&context));
    }
    let Page { shown, fixes, .. } = page;
    if let Some(document) = workspace.documents.get_mut(path) {
        (document.dependencies, document.includer, document.fixes) =
            (dependencies.iter().map(|path| normalize(path)).collect(), includer, fixes);
    }
    shown
}

/// What is shown in one document.
struct Page<'w> {
    workspace: &'w Workspace,
    path: &'w Path,
    text: &'w Text,
    /// Then it also shows what is wrong in the files that it includes, and with the shader as a whole.
    is_shader: bool,
    shown: Vec<Value>,
    fixes: Vec<Fix>,
}

impl Page<'_> {
    /// Returns the files that the result depends on.
    fn compile(&mut self, context: &Context) -> Vec<PathBuf> {
        let compiler = context.specialized.as_ref().unwrap_or(&context.compiler);
        let mut files: Vec<_> = context.stages.iter().map(|stage| stage.path().to_owned()).collect();
        let survey = |stage| editor::survey(&context.compiler, stage, Depth::Directives);
        // Lints are about the source as it is written, not about one variant.
        let check = || context.compiler.check_pipeline(&context.stages);
        let (checked, surveys) = threads::both(check, || Vec::from_iter(context.stages.iter().map(survey)));
        match checked {
            Ok(warnings) => warnings.iter().for_each(|warning| self.show(warning, false)),
            Err(error) => {
                let is_ours = context.stages.len() == 1;
                let reported =
                    error.diagnostics().iter().filter(|diagnostic| !context.is_orphan || diagnostic.code() != NO_MAIN);
                reported.for_each(|diagnostic| {
                    self.show(diagnostic, is_ours || diagnostic.message().contains(&*self.path.to_string_lossy()))
                });
                files.extend_from_slice(error.missing_files());
            }
        }
        for (stage, survey) in context.stages.iter().zip(surveys) {
            files.extend(survey.sources.files().map(|(_, file)| file.name().into()));
            let skipped = survey.trace.skipped.iter().filter(|_| stage.path() == context.shader.path());
            let mut here: Vec<_> = skipped
                .filter_map(|&span| survey.sources.file_range(span))
                .filter(|&(id, _)| normalize(survey.sources.file(id).name().as_ref()) == self.path)
                .collect();
            // A header that is included again is skipped whole by its guard.
            here.retain(|&(id, _)| {
                survey
                    .sources
                    .files()
                    .find(|(_, file)| file.name() == survey.sources.file(id).name())
                    .is_some_and(|(first, _)| first == id)
            });
            here.into_iter().for_each(|(_, bytes)| self.grey(bytes, "left out by a conditional directive"));
        }
        if let Some(graph) = context.specialized.as_ref().and_then(|_| compiler.graph(&context.stages).ok()) {
            let pruned: Vec<_> = graph.pruned().filter(|&place| file_of(place) == self.path).collect();
            pruned.into_iter().for_each(|place| self.grey(place.bytes(), "pruned in this variant"));
        }
        files
    }

    fn grey(&mut self, bytes: Range<usize>, message: &str) {
        let stretch = self.text.string.get(bytes.clone()).unwrap_or_default();
        let start = bytes.end - stretch.trim_start().len();
        if !stretch.trim().is_empty() {
            let range = self.text.range(&(start..start + stretch.trim().len()));
            self.shown.push(json!({ "range": range, "severity": HINT, "tags": [UNNECESSARY], "source": "seedc", "message": message }));
        }
    }

    /// `is_about_us` puts it at the top if it has no place in this document.
    fn show(&mut self, diagnostic: &Diagnostic, is_about_us: bool) {
        let is_here = |place: &Location<'_>| file_of(*place) == self.path;
        let own = diagnostic.location().filter(is_here);
        let through_include = || diagnostic.included_from().filter(is_here).last().filter(|_| self.is_shader);
        let at_top = || (is_about_us && self.is_shader).then(|| self.text.line(0));
        let Some(bytes) = own.or_else(through_include).map(Location::bytes).or_else(at_top) else { return };

        let (mut message, mut related) = (diagnostic.message().to_owned(), Vec::new());
        for label in diagnostic.labels() {
            let (place, is_primary) = (
                label.location(),
                diagnostic
                    .location()
                    .is_some_and(|it| (it.path(), it.bytes()) == (label.location().path(), label.location().bytes())),
            );
            if !is_primary || own.is_none() {
                let said = if label.message().is_empty() { "here" } else { label.message() };
                related.extend(
                    location(self.workspace, &file_of(place), &place.bytes())
                        .map(|at| json!({ "location": at, "message": said })),
                );
            } else if !label.message().is_empty() {
                message += &format!("\n{}", label.message());
            }
        }
        message.extend(diagnostic.notes().map(|note| format!("\nnote: {note}")));
        message.extend(
            diagnostic
                .help()
                .chain(diagnostic.fixes().map(seedance::Fix::message))
                .map(|help| format!("\nhelp: {help}")),
        );
        let (range, severity) =
            (self.text.range(&bytes), if diagnostic.severity() == Severity::Error { ERROR } else { WARNING });
        let shown = json!({ "range": range, "severity": severity, "code": diagnostic.code(), "source": "seedc", "message": message, "relatedInformation": related });

        let edits = diagnostic.fixes().filter(|fix| is_here(&fix.location()));
        let edits = edits.map(|fix| (fix.message().to_owned(), fix.location().bytes(), fix.replacement().to_owned()));
        for (title, bytes, text) in
            edits.chain(diagnostic.help().filter_map(|help| self.added_directive(help))).collect::<Vec<_>>()
        {
            self.fixes.push(Fix {
                title,
                at: range,
                diagnostic: shown.clone(),
                edit: json!({ "range": self.text.range(&bytes), "newText": text }),
            });
        }
        self.shown.push(shown);
    }

    /// The edit for help such as "add `#extension …`": a line after `#version`, or at the top of a header.
    fn added_directive(&self, help: &str) -> Option<(String, Range<usize>, String)> {
        let directive = help.strip_prefix("add `")?.strip_suffix('`').filter(|directive| directive.starts_with('#'))?;
        let string = &self.text.string;
        let newline = if string.contains("\r\n") { "\r\n" } else { "\n" };
        let words: Vec<_> = crate::cursor::words(string).take(2).collect();
        let (at, text) = match &words[..] {
            [_, version] if version.text == "version" => {
                (self.text.line(self.text.position(version.bytes.end).line).end, [newline, directive])
            }
            _ => (0, [directive, newline]),
        };
        Some((help.to_owned(), at..at, text.concat()))
    }
}
