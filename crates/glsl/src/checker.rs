//! The state of one walk over a translation unit. The other modules add their methods to [`Checker`].

use rustc_hash::{FxHashMap, FxHashSet};
use seedance_grammar::{Dialect, Since, ast};
use seedance_ir::{Builder, Constant, GlobalId, Module, SpirvVersion, Stage, Type};
use seedance_source::{Arena, Diagnostic, Diagnostics, Name, SideTable, Span};
use smallvec::{Array, SmallVec};

use crate::builtins::Predeclared;
use crate::decl::{Functions, Variable, VariableId};
use crate::expr::{ExactMatches, Precision, Rvalue};
use crate::interface::Interface;
use crate::outline::Recorder;
use crate::scope::Scopes;
use crate::stmt::Body;
use crate::types::ImplicitSizes;
use crate::{Options, Unit, codes};

/// Proof that an error has been reported. Only [`Checker::reported`] makes one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reported(());

pub(crate) type Checked<T> = Result<T, Reported>;

/// Like [`check_all`], for the short lists of every call.
#[inline]
pub(crate) fn check_few<A: Array>(items: impl Iterator<Item = Checked<A::Item>>, all: &mut SmallVec<A>) -> Checked<()> {
    let mut outcome = Ok(());
    for item in items {
        outcome = item.map(|item| all.push(item)).and(outcome);
    }
    outcome
}

/// Collects every item, even after one has failed, so that each gets to report its own error.
pub(crate) fn check_all<T, C: Default + Extend<T>>(items: impl Iterator<Item = Checked<T>>) -> Checked<C> {
    let (mut all, mut outcome) = (C::default(), Ok(()));
    all.extend(items.filter_map(|item| item.map_err(|reported| outcome = Err(reported)).ok()));
    outcome.map(|()| all)
}

pub(crate) struct Checker<'a> {
    pub(crate) tree: &'a ast::Tree,
    pub(crate) dialect: Dialect,
    /// The target, until something needs a newer one: that is reported once, and checking goes on with the newer.
    pub(crate) spirv: SpirvVersion,
    /// With everything that OpenGL-style source implies turned on.
    pub(crate) options: Options,
    pub(crate) diagnostics: &'a mut Diagnostics,
    pub(crate) module: Module,
    /// The function that instructions go to. At global scope, that is the one that runs the globals' initializers.
    pub(crate) body: Body,
    pub(crate) scopes: Scopes,
    pub(crate) predeclared: Predeclared,
    /// Those that have been used.
    pub(crate) literals: SideTable<ast::LiteralId, Option<Rvalue>>,
    pub(crate) variables: Arena<VariableId, Variable>,
    pub(crate) functions: Functions,
    pub(crate) exact_matches: ExactMatches,
    pub(crate) interface: Interface,
    pub(crate) implicit_sizes: ImplicitSizes,
    /// For each type of reference whose block has been defined, the variable that stands for all such blocks.
    pub(crate) referents: FxHashMap<GlobalId, VariableId>,
    /// Structs and blocks that lost a member to an error, so that a missing member is no news.
    pub(crate) damaged_structs: FxHashSet<Type>,
    /// The private globals that hold constants which are indexed dynamically.
    pub(crate) constant_tables: FxHashMap<Constant, GlobalId>,
    /// For a struct with samplers in it, the struct of its other members.
    pub(crate) stripped_structs: FxHashMap<Type, Option<Type>>,
    /// The parser lost part of the source, so that whatever seems to be missing may have been there.
    pub(crate) source_is_partial: bool,
    /// Only an editor asks for one.
    pub(crate) recorder: Option<Box<Recorder>>,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(tree: &'a ast::Tree, unit: Unit, options: &Options, diagnostics: &'a mut Diagnostics) -> Self {
        let relaxed = options.relaxed || unit.dialect.is_opengl_style();
        let mut checker = Self {
            tree,
            dialect: unit.dialect,
            spirv: unit.spirv,
            options: Options {
                relaxed,
                auto_bind_uniforms: relaxed || options.auto_bind_uniforms,
                auto_map_locations: relaxed || options.auto_map_locations,
            },
            source_is_partial: diagnostics.has_errors(),
            recorder: None,
            diagnostics,
            scopes: Scopes::new(unit.names.len()),
            predeclared: Predeclared::new(unit.names.len()),
            literals: SideTable::with_len(tree.literals.len()),
            module: Module::new(unit.stage, unit.names),
            body: Body::for_initializers(),
            variables: Arena::with_capacity(16 + tree.declarators.len()),
            functions: Functions::default(),
            exact_matches: ExactMatches::default(),
            interface: Interface::new(unit.invariant_all),
            implicit_sizes: ImplicitSizes::default(),
            referents: FxHashMap::default(),
            damaged_structs: FxHashSet::default(),
            constant_tables: FxHashMap::default(),
            stripped_structs: FxHashMap::default(),
        };
        checker.module.constants.reserve(tree.literals.len() + 8);
        checker.module.entry.modes = unit.modes;
        if checker.module.entry.modes.contains(&seedance_ir::Mode::VulkanMemoryModel) {
            checker.use_vulkan_memory_model(Span::NONE);
        }
        checker.predeclare_precisions();
        checker.choose_stage_model();
        checker
    }

    pub(crate) fn stage(&self) -> Stage {
        self.module.entry.stage
    }

    pub(crate) fn text(&self, name: Name) -> &str {
        &self.module.names[name]
    }

    /// Appends instructions that came from `span`.
    pub(crate) fn at(&mut self, span: Span) -> Builder<'_> {
        self.with_precision(span, Precision::Unspecified)
    }

    pub(crate) fn with_precision(&mut self, span: Span, precision: Precision) -> Builder<'_> {
        let Body { function, block, .. } = &mut self.body;
        Builder { module: &mut self.module, function, block: *block, span, flags: precision.flags() }
    }

    pub(crate) fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.report(diagnostic);
    }

    pub(crate) fn fail<T>(&mut self, diagnostic: Diagnostic) -> Checked<T> {
        self.report(diagnostic);
        Err(self.reported())
    }

    /// For what fails because of an earlier error.
    ///
    /// # Panics
    ///
    /// If there was none: the module would silently lack whatever failed.
    #[cold]
    #[track_caller]
    pub(crate) fn reported(&self) -> Reported {
        assert!(self.diagnostics.has_errors(), "a check failed with no error, at {}", std::panic::Location::caller());
        Reported(())
    }

    /// Something that only an earlier error leaves out.
    #[inline]
    #[track_caller]
    pub(crate) fn present<T>(&self, found: Option<T>) -> Checked<T> {
        match found {
            Some(found) => Ok(found),
            None => Err(self.reported()),
        }
    }

    /// Reports the use of a feature that this dialect lacks. Checking goes on as if it had it.
    #[inline]
    pub(crate) fn require(&mut self, since: Since, span: Span, feature: &str) {
        if !self.dialect.has(since) {
            self.report(self.unavailable(since, span, feature));
        }
    }

    #[cold]
    pub(crate) fn unavailable(&self, since: Since, span: Span, feature: &str) -> Diagnostic {
        let mut diagnostic = codes::UNAVAILABLE.at(span, format!("{} does not have {feature}", self.dialect));
        let (version, suffix) = if self.dialect.is_es() { (since.es, " es") } else { (since.desktop, "") };
        if version != Since::NEVER {
            diagnostic = diagnostic.help(format!("use `#version {version}{suffix}` or later"));
        } else if since.desktop != Since::NEVER {
            diagnostic = diagnostic.note(format!("desktop GLSL has it from version {}", since.desktop));
        }
        if let Some(extension) = since.extensions.iter().find(|extension| extension.exists_in(self.dialect.profile)) {
            diagnostic = diagnostic.help(format!("add `#extension {} : require`", extension.name()));
        }
        diagnostic
    }

    pub(crate) fn wrong_stage(&self, span: Span, feature: &str) -> Diagnostic {
        codes::UNAVAILABLE.at(span, format!("{} shaders do not have {feature}", self.stage().in_words()))
    }
}

/// `a vertex shader`, `an any-hit shader`.
pub(crate) fn a_shader(stage: Stage) -> String {
    let article = if stage.in_words().starts_with(['a', 'i']) { "an" } else { "a" };
    format!("{article} {} shader", stage.in_words())
}

/// `1 argument`, `2 arguments`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
