//! How a file is compiled: in which shader, in which pipeline, and with which variant's options.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use seedance::editor::{self, Depth, Survey, normalize};
use seedance::project::{Manifest, Pipeline, Variant};
use seedance::{Compiler, Error, Source, Stage};

use crate::workspace::Workspace;

/// How many sets of macros a search for references tries on one shader.
const MAX_SEARCHED_VARIANTS: usize = 64;

#[derive(Clone)]
pub(crate) struct Context {
    pub(crate) compiler: Compiler,
    /// The same with what the variant sets, if it sets anything.
    pub(crate) specialized: Option<Compiler>,
    pub(crate) shader: Source,
    /// The stages of its pipeline, itself among them.
    pub(crate) stages: Vec<Source>,
    /// It is a header that nothing includes.
    pub(crate) is_orphan: bool,
}

impl Context {
    pub(crate) fn survey(&self, depth: Depth) -> Survey {
        editor::survey(&self.compiler, &self.shader, depth)
    }

    pub(crate) fn files(&self) -> FxHashSet<PathBuf> {
        self.survey(Depth::Directives).sources.files().map(|(_, file)| normalize(file.name().as_ref())).collect()
    }
}

/// The surroundings of one file.
pub(crate) struct Project<'w> {
    workspace: &'w Workspace,
    path: &'w Path,
    manifest: Option<Manifest>,
    pub(crate) manifest_error: Option<Error>,
}

/// The places where a manifest for `path` could be, nearest first.
pub(crate) fn manifest_places(path: &Path) -> impl Iterator<Item = PathBuf> {
    path.ancestors().skip(1).filter(|folder| folder.has_root()).map(|folder| folder.join(Manifest::FILE_NAME))
}

impl<'w> Project<'w> {
    pub(crate) fn around(workspace: &'w Workspace, path: &'w Path) -> Self {
        let manifest = manifest_places(path).find_map(|place| match workspace.documents.get(&place) {
            Some(document) => Some(Manifest::parse(place, &*document.text.string)),
            None => place.is_file().then(|| Manifest::read(place)),
        });
        let (manifest, manifest_error) = manifest.map_or((None, None), |read| (read.clone().ok(), read.err()));
        Self { workspace, path, manifest, manifest_error }
    }

    /// A header is compiled in the first shader that includes it: the one that it had, an open one, or any.
    pub(crate) fn context(&self) -> Context {
        let text = self.workspace.documents.get(self.path).map_or("", |document| &document.text.string);
        if editor::names_a_stage(self.path)
            || self.pipelines_of(self.path).next().is_some()
            || text.contains("shader_stage")
        {
            return self.context_of(self.path);
        }
        let earlier = self.workspace.documents.get(self.path).and_then(|document| document.includer.clone());
        let mut includers = earlier.into_iter().chain(self.shaders()).map(|shader| self.context_of(&shader));
        includers.find(|context| context.files().contains(self.path)).unwrap_or_else(|| {
            let mut context = Context { is_orphan: true, ..self.context_of(self.path) };
            context.shader = context.shader.default_stage(Stage::Fragment);
            context.stages = vec![context.shader.clone()];
            if let Some(newest) = "460".parse().ok().filter(|_| !text.contains("#version")) {
                context.compiler = context.compiler.glsl_version(newest).relaxed(true);
            }
            context
        })
    }

    /// Every way in which some shader is compiled that reads `file`.
    pub(crate) fn contexts_reading(&self, file: &Path) -> Vec<Context> {
        let mut contexts = Vec::new();
        for shader in self.shaders() {
            let mut macros = FxHashSet::default();
            let variants = self
                .pipelines_of(&shader)
                .flat_map(|pipeline| pipeline.variants().map(move |variant| (pipeline, variant)));
            let distinct =
                variants.filter(|&(_, variant)| macros.insert(editor::macros_of(variant))).take(MAX_SEARCHED_VARIANTS);
            let mut ways: Vec<_> = distinct.map(|chosen| self.context_in(&shader, Some(chosen))).collect();
            if ways.is_empty() {
                ways.push(self.context_in(&shader, None));
            }
            contexts.extend(ways.into_iter().filter(|context| context.files().contains(file)));
        }
        contexts
    }

    /// Each shader once: the open ones, the manifest's, and then those on disk.
    fn shaders(&self) -> impl Iterator<Item = PathBuf> {
        let open = self.workspace.documents.keys().filter(|path| editor::names_a_stage(path)).cloned();
        let listed = self.manifest.iter().flat_map(Manifest::pipelines).flat_map(|pipeline| self.stage_paths(pipeline));
        let on_disk = std::iter::once_with(|| self.workspace.shaders_on_disk(self.path)).flatten();
        let mut seen = FxHashSet::default();
        open.chain(listed).chain(on_disk).filter(move |path| seen.insert(path.clone()))
    }

    fn stage_paths<'p>(&'p self, pipeline: &'p Pipeline) -> impl Iterator<Item = PathBuf> {
        let root = self.manifest.as_ref().map_or(Path::new(""), Manifest::root);
        pipeline.stages().map(move |stage| normalize(&root.join(stage.path())))
    }

    fn pipelines_of<'p>(&'p self, shader: &Path) -> impl Iterator<Item = &'p Pipeline> {
        self.manifest
            .iter()
            .flat_map(Manifest::pipelines)
            .filter(move |pipeline| self.stage_paths(pipeline).any(|path| path == shader))
    }

    /// The pipeline and the variant that come nearest to what the user chose. Ties go to the first.
    pub(crate) fn chosen(&self, shader: &Path) -> Option<(&Pipeline, Variant<'_>)> {
        let choice = &self.workspace.choice;
        let pipeline =
            self.pipelines_of(shader).min_by_key(|pipeline| Some(pipeline.name()) != choice.pipeline.as_deref())?;
        let wanted = |axis: &str| {
            choice.variant.get(axis).map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        };
        let misses = |variant: &Variant<'_>| {
            variant.values().filter(|&(axis, value)| wanted(axis).is_some_and(|wanted| wanted != value)).count()
        };
        let variant = pipeline
            .variants()
            .find(|variant| misses(variant) == 0)
            .or_else(|| pipeline.variants().min_by_key(misses))?;
        Some((pipeline, variant))
    }

    pub(crate) fn other_pipelines(&self, shader: &Path, chosen: &str) -> Vec<&str> {
        self.pipelines_of(shader).map(Pipeline::name).filter(|&name| name != chosen).collect()
    }

    fn context_of(&self, shader: &Path) -> Context {
        self.context_in(shader, self.chosen(shader))
    }

    fn context_in(&self, shader: &Path, chosen: Option<(&Pipeline, Variant<'_>)>) -> Context {
        let variant = chosen.map(|(_, variant)| variant);
        let compiler = self.manifest.as_ref().map_or_else(
            || Compiler::new().target_env(seedance::VulkanVersion::V1_3),
            |manifest| manifest.compiler(variant),
        );
        let compiler = editor::with_buffers(compiler, self.workspace.buffers());
        let stages: Vec<_> = match chosen {
            Some((pipeline, _)) => pipeline
                .stages()
                .zip(self.stage_paths(pipeline))
                .map(|(stage, path)| editor::moved(stage, path))
                .collect(),
            None => vec![Source::file(shader)],
        };
        let shader =
            stages.iter().find(|stage| stage.path() == shader).cloned().unwrap_or_else(|| Source::file(shader));
        let specialized = variant.and_then(|variant| editor::with_settings(&compiler, variant));
        Context { compiler, specialized, shader, stages, is_orphan: false }
    }
}
