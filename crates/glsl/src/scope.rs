//! Nested scopes, with constant-time lookup: each name points at its innermost binding, which remembers the one it
//! hides.

use seedance_grammar::ast::Ident;
use seedance_ir::Type;
use seedance_source::{Name, SideTable, Span, closest};

use crate::builtins;
use crate::checker::{Checked, Checker, Reported};
use crate::codes;
use crate::decl::VariableId;
use crate::expr::{Precision, Rvalue};

/// What a name stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Symbol {
    Variable(VariableId),
    Constant(Rvalue),
    Type(Type),
    Void,
    /// The shader's own functions of this name.
    Functions,
    /// The name of an interface block, which only reserves it.
    Block,
    /// Its declaration had an error.
    Poisoned(Reported),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Binding {
    name: Name,
    pub(crate) symbol: Symbol,
    pub(crate) span: Span,
    hidden: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct ScopeStart {
    bindings: usize,
    precisions: usize,
}

pub(crate) struct Scopes {
    innermost: SideTable<Name, Option<u32>>,
    /// The names that are known not to be reserved.
    is_free: SideTable<Name, bool>,
    bindings: Vec<Binding>,
    /// The `precision` statements in force, oldest first.
    precisions: Vec<(Type, Precision)>,
    starts: Vec<ScopeStart>,
}

impl Scopes {
    pub(crate) fn new(names: usize) -> Self {
        let bindings = Vec::with_capacity(32);
        let (innermost, is_free) = (SideTable::with_len(names), SideTable::with_len(names));
        Self { innermost, is_free, bindings, precisions: Vec::new(), starts: Vec::new() }
    }

    pub(crate) fn is_global(&self) -> bool {
        self.starts.is_empty()
    }

    pub(crate) fn lookup(&self, name: Name) -> Option<&Binding> {
        self.innermost[name].map(|index| &self.bindings[index as usize])
    }

    /// The binding of `name` in the innermost scope alone.
    pub(crate) fn lookup_here(&self, name: Name) -> Option<Binding> {
        let first = self.starts.last().map_or(0, |start| start.bindings);
        self.innermost[name].filter(|&index| index as usize >= first).map(|index| self.bindings[index as usize])
    }

    pub(crate) fn bind(&mut self, Ident { name, span }: Ident, symbol: Symbol) {
        let hidden = self.innermost[name].replace(self.bindings.len() as u32);
        self.bindings.push(Binding { name, symbol, span, hidden });
    }

    pub(crate) fn set_precision(&mut self, ty: Type, precision: Precision) {
        let first = self.starts.last().map_or(0, |start| start.precisions);
        match self.precisions[first..].iter_mut().find(|(known, _)| *known == ty) {
            Some(entry) => entry.1 = precision,
            None => self.precisions.push((ty, precision)),
        }
    }

    /// Gives `ty` a default precision beneath all scopes.
    pub(crate) fn set_global_precision(&mut self, ty: Type, precision: Precision) {
        self.precisions.insert(0, (ty, precision));
        self.starts.iter_mut().for_each(|start| start.precisions += 1);
    }

    pub(crate) fn precision(&self, ty: Type) -> Option<Precision> {
        self.precisions.iter().rev().find(|&&(known, _)| known == ty).map(|&(_, precision)| precision)
    }

    fn open(&mut self) {
        self.starts.push(ScopeStart { bindings: self.bindings.len(), precisions: self.precisions.len() });
    }

    fn close(&mut self) {
        let start = self.starts.pop().unwrap_or_default();
        for binding in self.bindings.drain(start.bindings..).rev() {
            self.innermost[binding.name] = binding.hidden;
        }
        self.precisions.truncate(start.precisions);
    }
}

impl Checker<'_> {
    pub(crate) fn scoped<R>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> R) -> R {
        let (is_body, bindings) = (self.scopes.is_global(), self.scopes.bindings.len());
        self.scopes.open();
        self.record(|recorder| recorder.scopes.push(span));
        let result = check(self);
        self.record(|recorder| _ = recorder.scopes.pop());
        if is_body || self.scopes.bindings.len() > bindings {
            self.body.function.scopes.push(span);
        }
        self.scopes.close();
        result
    }

    /// What `name` stands for here: something that the shader declared, or a built-in type or variable.
    #[inline]
    pub(crate) fn lookup(&mut self, name: Name) -> Option<Symbol> {
        match self.scopes.lookup(name) {
            Some(binding) => Some(binding.symbol),
            None => self.built_in_symbol(name),
        }
    }

    /// Like [`lookup`](Self::lookup), where the shader spells the name.
    #[inline]
    pub(crate) fn use_name(&mut self, ident: Ident) -> Option<Symbol> {
        self.record_use(ident);
        self.lookup(ident.name)
    }

    /// Binds a name in the innermost scope, unless it is reserved or already bound there.
    pub(crate) fn declare(&mut self, ident: Ident, symbol: Symbol) {
        if let Some(earlier) = self.scopes.lookup_here(ident.name) {
            if !matches!(earlier.symbol, Symbol::Poisoned(_)) {
                let message = format!("`{}` is already declared in this scope", self.text(ident.name));
                let diagnostic = codes::REDECLARED.at(ident.span, message).label("declared again here");
                self.report(diagnostic.also(earlier.span, "first declared here"));
            }
            return self.poison(ident);
        }
        if self.check_not_reserved(ident).is_ok() {
            self.record(|recorder| recorder.declare(ident, symbol));
            self.scopes.bind(ident, symbol);
        }
    }

    pub(crate) fn check_not_reserved(&mut self, Ident { name, span }: Ident) -> Checked<()> {
        // Most names are declared again and again.
        if self.scopes.is_free[name] {
            return Ok(());
        }
        let text = self.text(name);
        let reason = if text.starts_with("gl_") && !self.dialect.has(crate::raw::INTRINSICS) {
            "names that start with `gl_` are reserved"
        } else if self.is_reserved_type_name(text) {
            "this is the name of a built-in type"
        } else {
            self.scopes.is_free[name] = true;
            return Ok(());
        };
        self.fail(codes::RESERVED_NAME.at(span, format!("`{text}` cannot be declared")).label(reason))
    }

    /// Reports a name that [`lookup`](Self::lookup) did not find. `kind` says what was expected.
    #[cold]
    pub(crate) fn undeclared<T>(&mut self, ident: Ident, kind: NameKind) -> Checked<T> {
        if self.diagnostics.is_full() || self.tree.skipped_names.contains(&ident.name) {
            return Err(self.reported());
        }
        let text = self.text(ident.name);
        let diagnostic = self.explain_missing_built_in(ident).unwrap_or_else(|| {
            let declared = self.scopes.bindings.iter().rev().filter(|binding| kind.suits(binding.symbol));
            let candidates = declared.map(|binding| self.text(binding.name)).chain(kind.built_in_names());
            let diagnostic = codes::UNDECLARED.at(ident.span, format!("cannot find {} `{text}`", kind.noun()));
            diagnostic.label("not declared before this point").did_you_mean(closest(text, candidates))
        });
        self.report(diagnostic);
        // One mistake is reported once in a scope, however often the name is used.
        self.poison(ident);
        Err(self.reported())
    }

    /// Has the uses of a name fail in silence, after an error.
    pub(crate) fn poison(&mut self, ident: Ident) {
        self.scopes.bind(ident, Symbol::Poisoned(self.reported()));
    }

    #[cold]
    pub(crate) fn wrong_kind<T>(&mut self, ident: Ident, symbol: Symbol, expected: NameKind) -> Checked<T> {
        let found = match symbol {
            Symbol::Variable(_) => "variable",
            Symbol::Constant(_) => "constant",
            Symbol::Type(_) | Symbol::Void => "type",
            Symbol::Functions => "function",
            Symbol::Block => "block name",
            Symbol::Poisoned(reported) => return Err(reported),
        };
        let message = format!("expected a {}, found the {found} `{}`", expected.noun(), self.text(ident.name));
        let declared = self.scopes.lookup(ident.name).map_or(Span::NONE, |binding| binding.span);
        self.fail(codes::WRONG_KIND_OF_NAME.at(ident.span, message).also(declared, "declared here"))
    }
}

/// What the place of a name calls for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NameKind {
    Value,
    Type,
    Function,
}

impl NameKind {
    fn noun(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Type => "type",
            Self::Function => "function",
        }
    }

    fn suits(self, symbol: Symbol) -> bool {
        match symbol {
            Symbol::Variable(_) | Symbol::Constant(_) => self == Self::Value,
            Symbol::Type(_) => self != Self::Value,
            Symbol::Functions => self == Self::Function,
            Symbol::Void | Symbol::Block | Symbol::Poisoned(_) => false,
        }
    }

    fn built_in_names<'a>(self) -> Vec<&'a str> {
        let types = crate::types::COMMON_TYPE_NAMES.iter().copied();
        match self {
            Self::Value => builtins::variable_names().collect(),
            Self::Type => types.collect(),
            Self::Function => builtins::function_names().chain(types).collect(),
        }
    }
}
