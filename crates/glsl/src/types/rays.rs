//! The opaque types of ray tracing.

use seedance_grammar::Extension::*;
use seedance_grammar::Since;
use seedance_grammar::ast::Declarator;
use seedance_ir::{Decorations, RayType, Space, Type, TypeKind};
use seedance_source::Span;

use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::{Allowed, Qualified, Variable, VariableId};
use crate::expr::Place;

const NAMES: [(&str, RayType); 5] = [
    ("accelerationStructureEXT", RayType::AccelerationStructure),
    ("accelerationStructureNV", RayType::AccelerationStructure),
    ("rayQueryEXT", RayType::Query),
    ("hitObjectEXT", RayType::HitObject),
    ("hitObjectNV", RayType::HitObjectNv),
];

pub(super) fn from_name(name: &str) -> Option<TypeKind> {
    NAMES.iter().find(|row| row.0 == name).map(|row| TypeKind::Ray(row.1))
}

pub(super) fn name_of(ray: RayType) -> &'static str {
    NAMES.iter().find(|row| row.1 == ray).map_or("", |row| row.0)
}

pub(super) fn since(ray: RayType) -> Since {
    Since::only(match ray {
        RayType::AccelerationStructure => &[EXT_ray_tracing, EXT_ray_query, NV_ray_tracing, NV_displacement_micromap],
        RayType::Query => &[EXT_ray_query],
        RayType::HitObject => &[EXT_shader_invocation_reorder],
        RayType::HitObjectNv => &[NV_shader_invocation_reorder],
    })
}

impl Checker<'_> {
    /// A ray query or a hit object. Even a local one is a global, which is sound because nothing is recursive, and
    /// gives every parameter of its type one kind of pointer.
    pub(crate) fn ray_state(
        &mut self,
        qualified: &Qualified,
        declarator: &Declarator,
        ty: Type,
    ) -> Checked<VariableId> {
        let (ident, subject) = (declarator.name, format!("`{}`", self.type_name(ty)));
        self.restrict(qualified, Allowed::empty(), &subject);
        self.refuse_initializer(declarator.initializer, &subject);
        let ty = self.sized(ty, ident.span)?;
        let global = self.add_global(Some(ident.name), Space::RayState, ty, Decorations::default(), ident.span);
        Ok(self.variables.push(Variable::of_global(ident, global, &self.module)))
    }

    /// Refuses any of these types as a member.
    pub(super) fn check_member_is_not_for_rays(&mut self, ty: Type, span: Span) -> Checked<()> {
        let types = &self.module.types;
        if !matches!(types.kind(types.innermost(ty)), TypeKind::Ray(_)) {
            return Ok(());
        }
        self.fail(codes::TYPE_NOT_ALLOWED.at(span, format!("`{}` cannot be a member", self.type_name(ty))))
    }

    /// In SPIR-V, only a whole variable can be passed by reference.
    pub(crate) fn check_whole_ray_state(&mut self, argument: &Place, span: Span) -> Checked<()> {
        if argument.space != Space::RayState || argument.indices.is_empty() {
            return Ok(());
        }
        let message = format!(
            "an element of an array of `{}` cannot be passed to this function",
            self.type_name(argument.stored)
        );
        self.fail(codes::BAD_ARGUMENT.at(span, message).help("pass the whole array, and the index"))
    }
}
