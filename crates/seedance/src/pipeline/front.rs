//! From bytes to SSA.

use seedance_grammar::{MAX_NAME_BYTES, ast};
use seedance_ir::{self as ir, Module};
use seedance_preprocess::Preprocessed;
use seedance_source::{Span, closest};

use super::stack::Demand;
use super::{Session, Unit};
use crate::editor::{Depth, Survey};
use crate::include::Resolver;
use crate::phases::Phase;
use crate::stage::{STAGES, StageForms};
use crate::{Stage, codes, stage_named};

/// A parsed shader. Up to here, no step recurses deeply.
struct Syntax {
    tree: ast::Tree,
    unit: seedance_glsl::Unit,
    stack: Demand,
}

impl Session<'_> {
    /// Runs the whole front end and then `rest`, on a stack that is large enough for this shader.
    pub(crate) fn front<T: Send>(&mut self, rest: impl FnOnce(&mut Self, Unit) -> Option<T> + Send) -> Option<T> {
        let preprocessed = self.preprocess()?;
        self.options.finish(Phase::Preprocess);
        let syntax = self.parse(preprocessed)?;
        self.options.finish(Phase::Parse);
        let outcome = syntax.stack.run(|| self.lower(syntax).and_then(|unit| rest(self, unit)));
        outcome.unwrap_or_else(|error| self.fail(&codes::NO_THREAD, format!("cannot start a thread: {error}")))
    }

    /// Only preprocesses, and gives what `look` makes of the result.
    pub(crate) fn preprocessed<T>(&mut self, look: impl FnOnce(&Preprocessed) -> T) -> Option<T> {
        let preprocessed = self.preprocess()?;
        let seen = look(&preprocessed);
        self.sources = preprocessed.sources.into();
        Some(seen)
    }

    /// Goes as far as it can, whatever is wrong with the shader.
    pub(crate) fn survey(&mut self, depth: Depth) -> Survey {
        self.is_for_editor = true;
        let Some(mut preprocessed) = self.preprocess() else { return Survey::default() };
        let trace = std::mem::take(&mut preprocessed.trace);
        if depth == Depth::Directives {
            return Survey { sources: preprocessed.sources.into(), trace, outline: Default::default() };
        }
        let outline = self.parse(preprocessed).and_then(|Syntax { tree, unit, stack }| {
            stack
                .run(|| seedance_glsl::outline::outline(&tree, unit, &self.options.language, &mut self.diagnostics))
                .ok()
        });
        Survey { sources: self.sources.clone(), trace, outline: outline.unwrap_or_default() }
    }

    /// The caller moves the result's source map into the session when it has no more use for it.
    fn preprocess(&mut self) -> Option<Preprocessed> {
        let (source, name) = (self.source, self.source.name());
        let bytes = match self.options.search.read(source) {
            Ok(bytes) => bytes,
            Err(error) => return self.fail(&codes::UNREADABLE, format!("cannot read `{name}`: {error}")),
        };
        let resolver = Resolver::new(&self.options.search, source);
        let options = seedance_preprocess::Options {
            defines: &self.options.defines,
            forced_dialect: self.options.glsl_version.map(|version| version.0),
            stage: source.stage.or_else(|| source.implied_stage()).and_then(StageForms::of).map(|forms| forms.pragma),
            includer: Some(&resolver),
            for_editor: self.is_for_editor,
        };
        let preprocessed = seedance_preprocess::preprocess(&name, bytes.into_owned(), &options, &mut self.diagnostics);
        (self.included_files, self.missing_files) = resolver.into_files();
        Some(preprocessed)
    }

    fn parse(&mut self, preprocessed: Preprocessed) -> Option<Syntax> {
        let stage = (preprocessed.is_complete || self.is_for_editor).then(|| self.stage(&preprocessed)).flatten();
        let Preprocessed { tokens, dialect, names, sources, pragmas, .. } = preprocessed;
        self.sources = sources.into();
        let unit = seedance_glsl::Unit {
            names,
            dialect,
            stage: stage?,
            spirv: self.target().spirv,
            invariant_all: pragmas.invariant_all.is_some(),
            modes: [
                (pragmas.vulkan_memory_model, ir::Mode::VulkanMemoryModel),
                (pragmas.storage_buffer, ir::Mode::StorageBufferClass),
            ]
            .into_iter()
            .filter_map(|(is_given, mode)| is_given.then_some(mode))
            .collect(),
        };
        let tree = seedance_grammar::parse(&tokens, &dialect, &unit.names, &mut self.diagnostics);
        Some(Syntax { stack: Demand { depth: tree.depth, tokens: tokens.len() }, tree, unit })
    }

    fn stage(&mut self, preprocessed: &Preprocessed) -> Option<ir::Stage> {
        let stage = match (self.source.stage, preprocessed.pragmas.shader_stage) {
            (Some(stage), _) => Some(stage),
            (None, Some(word)) => Some(self.pragma_stage(&preprocessed.names[word.name], word.span)?),
            (None, None) => self.source.implied_stage(),
        };
        stage.and_then(StageForms::of).map(|forms| forms.ir).or_else(|| {
            let message = format!("the stage of `{}` is not known", self.source.name());
            let help =
                "give it an extension such as `.frag`, a `#pragma shader_stage(fragment)`, or `-fshader-stage=frag`";
            self.diagnostics.report(codes::NO_STAGE.at(Span::NONE, message).help(help));
            None
        })
    }

    fn pragma_stage(&mut self, word: &str, span: Span) -> Option<Stage> {
        stage_named(word).or_else(|| {
            let known = STAGES.iter().map(|forms| forms.pragma);
            let error = codes::NO_STAGE.at(span, format!("the stage `{word}` is not supported"));
            let error = error.note(format!("the stages are {}", known.clone().collect::<Vec<_>>().join(", ")));
            self.diagnostics.report(error.did_you_mean(closest(word, known)));
            None
        })
    }

    /// Runs after syntax errors too, so that one run finds the errors of both kinds.
    fn lower(&mut self, Syntax { tree, unit, stack }: Syntax) -> Option<Unit> {
        let dialect = unit.dialect;
        let mut module = seedance_glsl::lower(&tree, unit, &self.options.language, &mut self.diagnostics)?;
        drop(tree);
        self.options.finish(Phase::Check);
        debug_assert_eq!(ir::verify(&module), Ok(()));
        self.rename_entry_point(&mut module)?;
        if self.options.invert_y {
            seedance_passes::invert_y(&mut module);
        }
        if self.options.nan_clamp {
            seedance_passes::nan_clamp(&mut module);
        }
        if self.options.is_for_stepping() {
            seedance_passes::prepare_for_stepping(&mut module);
        } else {
            seedance_passes::prepare(&mut module);
        }
        self.options.finish(Phase::Ssa);
        Some(Unit { module, dialect, stack })
    }

    fn rename_entry_point(&mut self, module: &mut Module) -> Option<()> {
        let Some(name) = &self.options.entry_point else { return Some(()) };
        if name.is_empty() || name.len() > MAX_NAME_BYTES || name.contains('\0') {
            return self.fail(&codes::BAD_ENTRY_POINT, format!("the entry point cannot be named {name:?}"));
        }
        module.entry.name = module.names.intern(name);
        Some(())
    }
}
