//! Finds in a checked shader what the manifest and the reflection name.

use seedance_graph::set::{self, Replaced, Setting};
use seedance_ir::{ConstantKind, Global, Module, Space};
use seedance_source::{Diagnostics, ReportLabel, Span};

use crate::pipeline::Checked;
use crate::project::codes;

impl Checked {
    pub(super) fn module(&self) -> &Module {
        &self.unit.module
    }

    /// Whether the value suits what the name matches.
    pub(super) fn accepts(&self, setting: &Setting) -> bool {
        let mut diagnostics = Diagnostics::default();
        set::apply(&mut self.module().clone(), std::slice::from_ref(setting), Replaced::Forgotten, &mut diagnostics);
        !diagnostics.has_errors()
    }

    /// The names of what has a binding, and of the blocks among that.
    pub(super) fn resources(&self) -> Vec<String> {
        let globals = self.module().globals.values();
        let resources = globals.filter(|global| matches!(global.space, Space::Uniform | Space::Buffer | Space::Handle));
        resources.flat_map(|global| self.names_of(global)).map(str::to_owned).collect()
    }

    /// The name and the id of each.
    pub(super) fn specialization_constants(&self) -> Vec<String> {
        let Module { constants, names, .. } = self.module();
        let spellings = |constant| match constants.kind(constant) {
            ConstantKind::Specializable { id, name, .. } => [Some(id.to_string()), name.map(|it| names[it].to_owned())],
            _ => [None, None],
        };
        constants.handles().flat_map(spellings).flatten().collect()
    }

    /// Where the variable or block `name` is declared, or a member of that.
    pub(super) fn span_of(&self, name: &str, member: Option<&str>) -> Option<Span> {
        let Module { globals, types, names, .. } = self.module();
        let global = globals.values().find(|global| self.names_of(global).any(|known| known == name))?;
        let mut members = types.as_struct(types.innermost(global.ty())).into_iter().flat_map(|block| &block.members);
        Some(members.find(|it| Some(&names[it.name]) == member).map_or(global.span, |member| member.span))
    }

    pub(super) fn label(&self, span: Span, text: String) -> Option<ReportLabel> {
        self.sources.report(&codes::LAYOUT_CONFLICT.at(span, "").label(text)).primary
    }

    fn names_of(&self, global: &Global) -> impl Iterator<Item = &str> {
        let Module { types, names, .. } = self.module();
        let block = types.as_struct(types.innermost(global.ty())).and_then(|block| block.name);
        global.name.into_iter().chain(block).map(|name| &names[name])
    }
}
