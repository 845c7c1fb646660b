//! The built-in types, variables and functions. They are static tables, so nothing is built at start-up: a name is
//! looked up when the shader first uses it, and the answer is kept.

mod bits;
mod call;
mod functions;
mod generic;
mod image;
mod intrinsic;
mod memory;
mod overload;
mod print;
mod rays;
mod scopes;
mod variables;

use seedance_grammar::GenericType;
use seedance_grammar::ast::Ident;
use seedance_source::{Diagnostic, Name, SideTable};

pub(crate) use call::Call;
pub(crate) use functions::{BuiltInFunction, function_names};
pub(crate) use overload::Overload;
pub(crate) use variables::{variable_names, variable_summary};

use crate::checker::Checker;
use crate::codes;
use crate::scope::Symbol;
use crate::types::BuiltInType;

/// What a name is among the built-in functions.
#[derive(Clone, Copy)]
pub(crate) enum FunctionLookup {
    Available(&'static BuiltInFunction),
    /// Only other versions, stages or extensions have it.
    Missing,
    NotBuiltIn,
}

impl FunctionLookup {
    pub(crate) fn available(self) -> Option<&'static BuiltInFunction> {
        if let Self::Available(function) = self { Some(function) } else { None }
    }
}

/// What has been looked up so far. The inner `None` is a name that is not built in.
pub(crate) struct Predeclared {
    symbols: SideTable<Name, Option<Option<Symbol>>>,
    functions: SideTable<Name, Option<FunctionLookup>>,
}

impl Predeclared {
    pub(crate) fn new(names: usize) -> Self {
        Self { symbols: SideTable::with_len(names), functions: SideTable::with_len(names) }
    }

    /// Whether the shader has used or redeclared the built-in variable `name`.
    pub(crate) fn is_known(&self, name: Name) -> bool {
        matches!(self.symbols[name], Some(Some(_)))
    }

    pub(crate) fn set(&mut self, name: Name, symbol: Option<Symbol>) {
        self.symbols[name] = Some(symbol);
    }
}

impl Checker<'_> {
    /// The built-in type or variable that this shader has under `name`.
    #[inline]
    pub(crate) fn built_in_symbol(&mut self, name: Name) -> Option<Symbol> {
        self.predeclared.symbols[name].unwrap_or_else(|| self.find_built_in_symbol(name))
    }

    #[inline(never)]
    fn find_built_in_symbol(&mut self, name: Name) -> Option<Symbol> {
        let symbol = match BuiltInType::from_name(self.text(name)).filter(|ty| self.dialect.has(ty.since())) {
            Some(BuiltInType::Type(kind) | BuiltInType::Sized(kind)) => {
                Some(Symbol::Type(self.module.types.intern(kind)))
            }
            Some(BuiltInType::Void) => Some(Symbol::Void),
            _ if self.text(name).starts_with("gl_") => self.built_in_variable(name),
            _ => None,
        };
        self.predeclared.set(name, symbol);
        symbol
    }

    #[inline]
    pub(crate) fn built_in_function(&mut self, name: Name) -> FunctionLookup {
        self.predeclared.functions[name].unwrap_or_else(|| self.find_built_in_function(name))
    }

    #[inline(never)]
    fn find_built_in_function(&mut self, name: Name) -> FunctionLookup {
        let found = match functions::find(self.text(name)) {
            Some(function) if function.overloads.iter().any(|overload| self.has_overload(overload)) => {
                FunctionLookup::Available(function)
            }
            Some(_) => FunctionLookup::Missing,
            None => FunctionLookup::NotBuiltIn,
        };
        *self.predeclared.functions[name].insert(found)
    }

    /// Why a name that is built in elsewhere is not here.
    pub(crate) fn explain_missing_built_in(&self, ident: Ident) -> Option<Diagnostic> {
        let text = self.text(ident.name);
        if let Some(ty) = GenericType::from_name(text).filter(|ty| !self.dialect.has(ty.since())) {
            return Some(self.unavailable(ty.since(), ident.span, &format!("the type `{text}`")));
        }
        match BuiltInType::from_name(text) {
            Some(BuiltInType::AtomicCounter) => {
                let diagnostic = codes::NOT_IN_VULKAN.at(ident.span, "Vulkan has no atomic counters");
                Some(diagnostic.help("use a `uint` in a buffer block, with `atomicAdd`"))
            }
            Some(ty) => Some(self.unavailable(ty.since(), ident.span, &format!("the type `{text}`"))),
            None => self.explain_missing_variable(ident).or_else(|| self.explain_missing_function(ident)),
        }
    }

    pub(crate) fn explain_missing_function(&self, ident: Ident) -> Option<Diagnostic> {
        let function = functions::find(self.text(ident.name))?;
        let is_missing = !function.overloads.iter().any(|overload| self.has_overload(overload));
        is_missing
            .then(|| self.explain_missing_overload(&function.overloads[0], ident.span, &format!("`{}`", function.name)))
    }
}

#[cfg(test)]
pub(crate) fn offers() -> impl Iterator<Item = crate::support::Offer> {
    let functions = function_names().filter_map(functions::find);
    functions
        .flat_map(|function| function.overloads.iter().map(|it| (function.name, it.since)))
        .chain(variables::offers())
}
