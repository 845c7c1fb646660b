//! `gl_EnableOpacityMicromapEXT`: a constant that the shader sets, to say whether its ray queries meet micromaps.

use seedance_grammar::Extension::EXT_opacity_micromap_ray_query_mode;
use seedance_grammar::Since;
use seedance_grammar::ast::Ident;
use seedance_ir::{SpirvVersion, Type};
use seedance_source::{Diagnostic, Name, Span};

use crate::checker::Checker;
use crate::codes;
use crate::scope::Symbol;

const NAME: &str = "gl_EnableOpacityMicromapEXT";
const SINCE: Since = Since::only(&[EXT_opacity_micromap_ray_query_mode]);

impl Checker<'_> {
    pub(crate) fn is_micromap_switch(&self, name: Name) -> bool {
        self.text(name) == NAME && self.dialect.has(SINCE)
    }

    pub(super) fn default_micromap_switch(&mut self) -> Symbol {
        let off = self.module.constants.bool(false);
        Symbol::Constant(self.constant_value(off))
    }

    pub(super) fn explain_missing_micromap_switch(&self, name: &str, span: Span) -> Option<Diagnostic> {
        (name == NAME).then(|| self.unavailable(SINCE, span, &format!("`{NAME}`")))
    }

    /// `const bool gl_EnableOpacityMicromapEXT = true;`
    pub(crate) fn redeclare_micromap_switch(&mut self, Ident { name, span }: Ident, symbol: Symbol) {
        let is_bool = matches!(symbol, Symbol::Constant(value) if value.ty == Type::BOOL);
        if is_bool && self.scopes.is_global() && !self.predeclared.is_known(name) {
            self.predeclared.set(name, Some(symbol));
        } else if !matches!(symbol, Symbol::Poisoned(_)) {
            let message = format!("`{NAME}` can only be redeclared as a global `const bool`, before its first use");
            self.report(codes::BAD_DECLARATION.at(span, message));
        }
    }

    pub(crate) fn finish_micromap_switch(&mut self) {
        if self.dialect.has(SINCE) {
            self.require_spirv(SpirvVersion::V1_4, Span::NONE, &format!("`{NAME}`"));
            let name = self.module.names.intern(NAME);
            if let Some(Symbol::Constant(switch)) = self.built_in_symbol(name) {
                self.module.entry.queries_micromaps = switch.value.as_constant();
            }
        }
    }
}
