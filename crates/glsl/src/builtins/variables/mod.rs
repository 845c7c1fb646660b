//! Built-in variables. Each becomes a global when the shader first names it.

/// Declares `VARIABLES`. Adding one is adding a row; its line of documentation is the doc comment.
macro_rules! variables {
    ($(#[doc = $doc:literal] $name:ident: $row:expr;)+) => {
        pub(super) const VARIABLES: &[BuiltInVariable] =
            &[$(BuiltInVariable { name: stringify!($name), summary: $doc.trim_ascii_start(), row: $row }),+];
    };
}

mod constants;
mod limits;
mod mesh_blocks;
mod meshes;
mod micromaps;
mod opengl;
mod per_vertex;
mod rasterizer;
mod rays;
mod redeclare;
mod row;
mod subgroups;
mod table;

use seedance_grammar::ast::Ident;
use seedance_ir::{ArrayLength, BuiltIn, Decorations, Global, Qualities, Space, Stage, Type, Value};
use seedance_source::{Diagnostic, Name, Span};

use self::row::{BuiltInVariable, Row};
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::{Origin, Variable, VariableId};
use crate::scope::Symbol;

#[rustfmt::skip]
static GROUPS: &[&[BuiltInVariable]] = &[
    table::VARIABLES,
    subgroups::VARIABLES,
    rasterizer::VARIABLES,
    meshes::VARIABLES,
    rays::VARIABLES,
];

fn variables() -> impl Iterator<Item = &'static BuiltInVariable> {
    GROUPS.iter().copied().flatten()
}

pub(crate) fn variable_names<'a>() -> impl Iterator<Item = &'a str> {
    variables().map(|variable| variable.name).chain(constants::names()).chain([
        "gl_in",
        "gl_out",
        "gl_WorkGroupSize",
        "gl_FragColor",
    ])
}

pub(crate) fn variable_summary(name: &str, stage: Stage) -> Option<&'static str> {
    find(name, stage).map(|variable| variable.summary)
}

#[cfg(test)]
pub(super) fn offers() -> impl Iterator<Item = crate::support::Offer> {
    let constants = constants::names().filter_map(|name| Some((name, constants::find(name)?.0.since)));
    variables().map(|variable| (variable.name, variable.row.since)).chain(constants)
}

/// The row for `stage`, or else any row of this name.
fn find(name: &str, stage: Stage) -> Option<&'static BuiltInVariable> {
    let named = || variables().filter(|variable| variable.name == name);
    named().find(|variable| variable.row.space(stage).is_some()).or_else(|| named().next())
}

impl Checker<'_> {
    pub(super) fn built_in_variable(&mut self, name: Name) -> Option<Symbol> {
        let (stage, text) = (self.stage(), self.text(name));
        let Some(BuiltInVariable { row, .. }) = find(text, stage) else {
            return match text {
                "gl_in" if stage.has_per_vertex_arrays(Space::Input) => self.implicit_per_vertex(Space::Input, name),
                "gl_out" if stage == Stage::TessControl => self.implicit_per_vertex(Space::Output, name),
                _ if self.is_micromap_switch(name) => Some(self.default_micromap_switch()),
                "gl_WorkGroupSize" if stage.has_workgroups() => Some(Symbol::Constant(self.read_workgroup_size())),
                _ => (self.limit(name).or_else(|| self.named_constant(name)))
                    .or_else(|| self.implicit_mesh_block(name))
                    .or_else(|| self.opengl_variable(name)),
            };
        };
        match row.space(stage).filter(|_| self.has_variable(row))? {
            Space::Output if row.is_per_vertex => self.implicit_per_vertex(Space::Output, name),
            space => Some(Symbol::Variable(self.plain_built_in(name, row, space))),
        }
    }

    fn has_variable(&self, row: &Row) -> bool {
        self.dialect.has(row.since) && self.spirv >= row.spirv && (row.successor.is_none() || self.options.relaxed)
    }

    fn type_of_row(&mut self, row: &Row) -> Type {
        // GLSL ES gives the masks a size: a word for every 32 of `gl_MaxSamples`.
        let is_one_word = row.built_in == BuiltIn::SampleMask && self.dialect.is_es();
        let length = if is_one_word { Some(ArrayLength::Fixed(1)) } else { row.length };
        length.map_or(row.element, |length| self.module.types.array(row.element, length))
    }

    /// Two names for one built-in share a global.
    fn plain_built_in(&mut self, name: Name, row: &Row, space: Space) -> VariableId {
        let ty = self.type_of_row(row);
        let is_it = |global: &Global| (global.space, global.decorations.built_in) == (space, Some(row.built_in));
        let existing = self.module.globals.iter().find(|(_, global)| is_it(global)).map(|(id, _)| id);
        let ident = Ident { name, span: Span::NONE };
        let global = existing.unwrap_or_else(|| {
            let mut qualities = self.interface.implied_qualities(space);
            qualities.set(Qualities::PATCH, matches!(row.built_in, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner));
            qualities.set(Qualities::VOLATILE, rays::is_volatile(row.built_in, self.stage()));
            self.add_global(
                Some(name),
                space,
                ty,
                Decorations { built_in: Some(row.built_in), qualities, ..Decorations::default() },
                Span::NONE,
            )
        });
        let origin = row.derivation.map_or(Origin::Plain, Origin::Derived);
        let id = self.variables.push(Variable { origin, ..Variable::of_global(ident, global, &self.module) });
        if row.length.is_some() && (self.stage(), space) == (Stage::Mesh, Space::Output) {
            self.size_per_vertex(id, Span::NONE);
        }
        id
    }

    /// The value of a built-in variable that the shader did not name itself.
    pub(crate) fn read_built_in(&mut self, name: &str, span: Span) -> Checked<Value> {
        let name = self.module.names.intern(name);
        let Some(Symbol::Variable(id)) = self.built_in_symbol(name) else { return Err(self.reported()) };
        let place = self.place_of(id);
        Ok(self.load(&place, span).value)
    }

    pub(super) fn explain_missing_variable(&self, Ident { name, span }: Ident) -> Option<Diagnostic> {
        let Some(BuiltInVariable { name, summary, row }) = find(self.text(name), self.stage()) else {
            let text = self.text(name);
            let of_extension =
                self.explain_missing_constant(text, span).or_else(|| self.explain_missing_mesh_block(text, span));
            return of_extension
                .or_else(|| self.explain_missing_micromap_switch(text, span))
                .or_else(|| self.explain_opengl_variable(text, span));
        };
        let what = format!("`{name}`");
        let diagnostic = match row.successor {
            _ if row.is_per_vertex && self.stage() == Stage::TessControl => {
                self.wrong_stage(span, &what).fix("use the output vertex", span.before(), "gl_out[gl_InvocationID].")
            }
            _ if row.space(self.stage()).is_none() => self.wrong_stage(span, &what),
            Some(successor) if !self.options.relaxed => codes::NOT_IN_VULKAN
                .at(span, format!("Vulkan GLSL does not have {what}"))
                .fix(format!("use `{successor}`"), span, successor),
            _ if !self.dialect.has(row.since) => self.unavailable(row.since, span, &what),
            _ if self.spirv < row.spirv => self.old_target(row.spirv, span, &what),
            _ => codes::UNDECLARED.at(span, format!("the redeclaration of `gl_PerVertex` leaves out {what}")),
        };
        Some(diagnostic.note(format!("{what}: {summary}")))
    }
}
