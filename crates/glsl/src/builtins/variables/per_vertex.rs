//! The block `gl_PerVertex`, as it is implied or as the shader redeclares it.

use seedance_grammar::ast::{Declarator, Ident};
use seedance_ir::{ArrayLength, Decorations, GlobalId, Member, Space, Stage, StructType};
use seedance_source::{Name, Span};

use super::row::Row;
use super::variables;
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::Variable;
use crate::scope::Symbol;

fn rows() -> impl Iterator<Item = (&'static str, &'static Row)> {
    variables().filter(|variable| variable.row.is_per_vertex).map(|variable| (variable.name, &variable.row))
}

impl Checker<'_> {
    /// Declares the whole block in `space`, and gives what `wanted` then stands for.
    pub(super) fn implicit_per_vertex(&mut self, space: Space, wanted: Name) -> Option<Symbol> {
        let mut members = Vec::with_capacity(4);
        for (name, row) in rows() {
            if self.dialect.has(row.since) {
                let mut member = Member::new(self.module.names.intern(name), self.type_of_row(row), Span::NONE);
                member.decorations.built_in = Some(row.built_in);
                members.push(member);
            }
        }
        let length = self.stage().has_per_vertex_arrays(space).then_some(ArrayLength::Runtime);
        self.declare_per_vertex(space, members, length, Decorations::default(), Span::NONE);
        self.built_in_symbol(wanted)
    }

    /// Checks one member of a redeclaration, and says which built-in it is.
    pub(crate) fn per_vertex_member(&mut self, member: &mut Member) -> Checked<()> {
        let text = self.text(member.name);
        let Some((_, row)) = rows().find(|&(name, _)| name == text) else {
            return self.fail(codes::BAD_DECLARATION.at(member.span, format!("`gl_PerVertex` has no member `{text}`")));
        };
        let expected = self.type_of_row(row);
        self.check_same_built_in_type(expected, member.ty, member.span)?;
        member.decorations.built_in = Some(row.built_in);
        Ok(())
    }

    pub(crate) fn redeclare_per_vertex(
        &mut self,
        space: Space,
        members: Vec<Member>,
        instance: Option<Declarator>,
        decorations: Decorations,
        span: Span,
    ) -> Checked<GlobalId> {
        if !matches!(space, Space::Input | Space::Output)
            || matches!(self.stage(), Stage::Fragment | Stage::Compute | Stage::Mesh)
        {
            return self.fail(self.wrong_stage(span, "this `gl_PerVertex`"));
        }
        let expected = self.per_vertex_instance(space);
        let length = match instance {
            None if expected.is_none() => None,
            Some(instance) if Some(instance.name.name) == expected && instance.dimensions.len() == 1 => {
                let array = self.with_dimensions(seedance_ir::Type::F32, instance.dimensions)?;
                Some(self.present(self.module.types.as_array(array))?.1)
            }
            _ => {
                let ending = expected.map_or("};".to_owned(), |name| format!("}} {}[];", self.text(name)));
                return self
                    .fail(codes::BAD_DECLARATION.at(span, format!("this `gl_PerVertex` must end with `{ending}`")));
            }
        };
        let member_names: Vec<_> = rows().map(|(name, _)| self.module.names.intern(name)).collect();
        let names = if expected.is_some() { expected.as_slice() } else { &member_names };
        if names.iter().any(|&name| self.predeclared.is_known(name)) {
            return self
                .fail(codes::REDECLARED.at(span, "`gl_PerVertex` can only be redeclared once, before its first use"));
        }
        names.iter().for_each(|&name| self.predeclared.set(name, None));
        Ok(self.declare_per_vertex(space, members, length, decorations, span))
    }

    fn per_vertex_instance(&mut self, space: Space) -> Option<Name> {
        let name = if space == Space::Input { "gl_in" } else { "gl_out" };
        self.stage().has_per_vertex_arrays(space).then(|| self.module.names.intern(name))
    }

    fn declare_per_vertex(
        &mut self,
        space: Space,
        mut members: Vec<Member>,
        length: Option<ArrayLength>,
        decorations: Decorations,
        span: Span,
    ) -> GlobalId {
        members.iter_mut().for_each(|member| member.decorations.qualities |= self.interface.implied_qualities(space));
        let (count, name) = (members.len() as u32, Some(self.module.names.intern("gl_PerVertex")));
        let block = self.module.types.add_struct(StructType { name, members, is_block: true });
        let ty = length.map_or(block, |length| self.module.types.array(block, length));
        let instance = self.per_vertex_instance(space);
        let global = self.add_global(instance, space, ty, decorations, span);
        let variables: Vec<_> = match instance {
            Some(name) => vec![Variable::of_global(Ident { name, span }, global, &self.module)],
            None => (0..count).map(|index| Variable::of_member(global, index, &self.module)).collect(),
        };
        for variable in variables {
            let (name, id) = (variable.name, self.variables.push(variable));
            self.predeclared.set(name, Some(Symbol::Variable(id)));
            if instance.is_some() {
                self.size_per_vertex(id, span);
            }
        }
        global
    }
}
