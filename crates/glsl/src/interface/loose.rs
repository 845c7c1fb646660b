//! OpenGL's uniforms outside blocks, which are gathered in one std140 block.

use seedance_grammar::ast::{Declarator, Ident};
use seedance_ir::{Constant, Decorations, LOOSE_UNIFORMS, Member, Packing, Space, Type};
use seedance_source::Span;

use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::{Allowed, Qualified, Variable, VariableId};
use crate::types::Members;

impl Checker<'_> {
    pub(super) fn loose_uniform(
        &mut self,
        qualified: &Qualified,
        declarator: &Declarator,
        ty: Type,
    ) -> Checked<VariableId> {
        let ident = declarator.name;
        if self.options.relaxed {
            self.restrict(qualified, Allowed::STORAGE | Allowed::DATA | Allowed::LOCATION, "a uniform outside a block");
        }
        let decorations = self.data_decorations(qualified, ty, ident.span);
        let (ty, initial) = match declarator.initializer {
            Some(initializer) => {
                let value = self.initializer(initializer, ty)?;
                (value.ty, Some(self.expect_constant(value, self.span_of(initializer), "a uniform's initializer")?))
            }
            None => (self.implicitly_sized(ty, ident.span)?, None),
        };
        Ok(self.gather_uniform(ident, ty, decorations, initial))
    }

    pub(crate) fn gather_uniform(
        &mut self,
        ident: Ident,
        ty: Type,
        decorations: Decorations,
        initial: Option<Constant>,
    ) -> VariableId {
        if !self.options.relaxed {
            let diagnostic = codes::LOOSE_UNIFORM
                .at(ident.span, format!("the uniform `{}` is not in a block", self.text(ident.name)));
            self.report(
                diagnostic.help("put it in `layout(binding = …) uniform Name { … };`, or compile with `--relaxed`"),
            );
        }
        let (block, mut members) = self.interface.loose.take().unwrap_or_else(|| {
            let block = self.add_global(None, Space::Uniform, Type::F32, Decorations::default(), ident.span);
            self.module.globals[block].packing = Some(Packing::Std140);
            self.module.kept.push(block.into());
            (block, Vec::new())
        });
        let variable = Variable::new(ident, block.into(), Space::Uniform, ty, decorations.qualities);
        let id = self.variables.push(Variable { member: Some(members.len() as u32), ..variable });
        members.push(Member {
            decorations: Decorations {
                qualities: decorations.qualities,
                tag: decorations.tag,
                ..Decorations::default()
            },
            initial_value: initial.map(|value| self.module.constants.default_of(value)),
            ..Member::new(ident.name, ty, ident.span)
        });
        self.interface.loose = Some((block, members));
        id
    }

    pub(super) fn finish_loose_uniforms(&mut self) {
        let Some((block, members)) = &mut self.interface.loose else { return };
        let (block, members) = (*block, Members { list: std::mem::take(members), is_damaged: false });
        let (name, span) = (self.module.names.intern(LOOSE_UNIFORMS), self.module.globals[block].span);
        if let Ok(ty) = self.add_struct(Some(Ident { name, span: Span::NONE }), members, true, span) {
            let _ = self.check_size(ty, Packing::Std140, span);
            self.module.globals[block].set_type(&mut self.module.types, ty);
        }
    }
}
