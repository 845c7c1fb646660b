//! The blocks of a mesh shader's vertices and primitives, as they are implied or as the shader redeclares them.

use seedance_grammar::Extension::{self, *};
use seedance_grammar::Since;
use seedance_grammar::ast::{self, Declarator, Ident};
use seedance_ir::BuiltIn::{self, *};
use seedance_ir::{Decorations, GlobalId, Member, Qualities, Space, Stage, Type};
use seedance_source::{Diagnostic, List, Name, Span};

use super::row::{Row, UNSIZED, VEC4};
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::{Allowed, Qualified, Variable};
use crate::scope::Symbol;
use crate::types::Members;

pub(crate) struct MeshBlock {
    name: &'static str,
    instance: &'static str,
    extension: Extension,
    qualities: Qualities,
    members: &'static [(&'static str, Row, Qualities)],
}

const PLAIN: Qualities = Qualities::empty();
const PER_VIEW: Qualities = Qualities::PER_VIEW;

const fn only(extension: Extension, built_in: BuiltIn, ty: Type) -> Row {
    Row::new(built_in, ty).since(Since::only(&[extension]))
}

const OF_VERTEX: &[(&str, Row, Qualities)] = &[
    ("gl_Position", Row::new(Position, VEC4), PLAIN),
    ("gl_PointSize", Row::new(PointSize, Type::F32), PLAIN),
    ("gl_ClipDistance", Row::new(ClipDistance, Type::F32).array(UNSIZED), PLAIN),
    ("gl_CullDistance", Row::new(CullDistance, Type::F32).array(UNSIZED), PLAIN),
    ("gl_PositionPerViewNV", only(NV_mesh_shader, PositionPerViewNV, VEC4), PER_VIEW),
    ("gl_ClipDistancePerViewNV", only(NV_mesh_shader, ClipDistancePerViewNV, Type::F32).array(UNSIZED), PER_VIEW),
    ("gl_CullDistancePerViewNV", only(NV_mesh_shader, CullDistancePerViewNV, Type::F32).array(UNSIZED), PER_VIEW),
];

const OF_PRIMITIVE: &[(&str, Row, Qualities)] = &[
    ("gl_PrimitiveID", Row::new(PrimitiveId, Type::I32), PLAIN),
    ("gl_Layer", Row::new(Layer, Type::I32), PLAIN),
    ("gl_ViewportIndex", Row::new(ViewportIndex, Type::I32), PLAIN),
    ("gl_CullPrimitiveEXT", only(EXT_mesh_shader, CullPrimitiveEXT, Type::BOOL), PLAIN),
    ("gl_PrimitiveShadingRateEXT", only(EXT_fragment_shading_rate, PrimitiveShadingRateKHR, Type::I32), PLAIN),
    ("gl_ViewportMask", only(NV_mesh_shader, ViewportMaskNV, Type::I32).array(UNSIZED), PLAIN),
    ("gl_LayerPerViewNV", only(NV_mesh_shader, LayerPerViewNV, Type::I32), PER_VIEW),
    ("gl_ViewportMaskPerViewNV", only(NV_mesh_shader, ViewportMaskPerViewNV, Type::I32).array(UNSIZED), PER_VIEW),
];

const fn vertices(name: &'static str, instance: &'static str, extension: Extension) -> MeshBlock {
    MeshBlock { name, instance, extension, qualities: PLAIN, members: OF_VERTEX }
}

const fn primitives(name: &'static str, instance: &'static str, extension: Extension) -> MeshBlock {
    MeshBlock { name, instance, extension, qualities: Qualities::PER_PRIMITIVE, members: OF_PRIMITIVE }
}

static BLOCKS: [MeshBlock; 4] = [
    vertices("gl_MeshPerVertexEXT", "gl_MeshVerticesEXT", EXT_mesh_shader),
    primitives("gl_MeshPerPrimitiveEXT", "gl_MeshPrimitivesEXT", EXT_mesh_shader),
    vertices("gl_MeshPerVertexNV", "gl_MeshVerticesNV", NV_mesh_shader),
    primitives("gl_MeshPerPrimitiveNV", "gl_MeshPrimitivesNV", NV_mesh_shader),
];

impl Checker<'_> {
    fn mesh_blocks(&self) -> impl Iterator<Item = &'static MeshBlock> {
        BLOCKS.iter().filter(|block| self.stage() == Stage::Mesh && self.dialect.extensions.contains(block.extension))
    }

    pub(crate) fn mesh_block_named(&self, name: Ident) -> Option<&'static MeshBlock> {
        self.mesh_blocks().find(|block| block.name == self.text(name.name))
    }

    pub(super) fn explain_missing_mesh_block(&self, instance: &str, span: Span) -> Option<Diagnostic> {
        let (block, what) = (BLOCKS.iter().find(|block| block.instance == instance)?, format!("`{instance}`"));
        Some(match self.stage() {
            Stage::Mesh => self.unavailable(Since::only(&[block.extension]), span, &what),
            _ => self.wrong_stage(span, &what),
        })
    }

    /// Declares the whole block whose instance is `instance`, if there is one.
    pub(super) fn implicit_mesh_block(&mut self, instance: Name) -> Option<Symbol> {
        let block = self.mesh_blocks().find(|block| block.instance == self.text(instance))?;
        let mut list = Vec::new();
        for &(name, row, qualities) in block.members {
            if self.dialect.has(row.since) {
                let mut ty = self.type_of_row(&row);
                if qualities == PER_VIEW {
                    ty = self.module.types.array(ty, UNSIZED);
                }
                let mut member = Member::new(self.module.names.intern(name), ty, Span::NONE);
                self.complete_mesh_member(&mut member, row.built_in, qualities).ok()?;
                list.push(member);
            }
        }
        self.declare_mesh_block(block, Members { list, is_damaged: false }, None).ok()?;
        self.built_in_symbol(instance)
    }

    pub(crate) fn redeclare_mesh_block(
        &mut self,
        block: &MeshBlock,
        qualified: &Qualified,
        name: Ident,
        lines: List<ast::Variables>,
        instance: Option<Declarator>,
    ) -> Checked<GlobalId> {
        let mut allowed = Allowed::STORAGE | Allowed::INVARIANT | Allowed::PRECISE;
        allowed.set(Allowed::PER_PRIMITIVE, block.qualities == Qualities::PER_PRIMITIVE);
        self.restrict(qualified, allowed, "this block");
        let members = self.members(lines, |checker, own, member| {
            checker.restrict(own, allowed | Allowed::PRECISION | Allowed::PER_VIEW, "this member");
            let added = (own.qualities | qualified.qualities) & (Qualities::INVARIANT | Qualities::PRECISE);
            checker.redeclare_mesh_member(block, member, added)
        });
        let is_right = |it: &Declarator| self.text(it.name.name) == block.instance && it.dimensions.len() == 1;
        let Some(instance) = instance.filter(is_right) else {
            let message = format!("`{}` must end with `}} {}[];`", block.name, block.instance);
            return self.fail(codes::BAD_DECLARATION.at(name.span, message));
        };
        if self.predeclared.is_known(instance.name.name) {
            let message = format!("`{}` can only be redeclared once, before its first use", block.name);
            return self.fail(codes::REDECLARED.at(name.span, message));
        }
        self.declare_mesh_block(block, members, Some(instance))
    }

    fn redeclare_mesh_member(&mut self, block: &MeshBlock, member: &mut Member, added: Qualities) -> Checked<()> {
        let text = self.text(member.name);
        let Some(&(name, row, qualities)) = block.members.iter().find(|row| row.0 == text) else {
            return self
                .fail(codes::BAD_DECLARATION.at(member.span, format!("`{}` has no member `{text}`", block.name)));
        };
        self.require(row.since, member.span, &format!("`{name}`"));
        self.complete_mesh_member(member, row.built_in, qualities | added)?;
        let (expected, written) = (self.type_of_row(&row), self.module.types.of_one_view(member.ty, qualities));
        self.check_same_built_in_type(expected, written, member.span)
    }

    fn complete_mesh_member(&mut self, member: &mut Member, built_in: BuiltIn, qualities: Qualities) -> Checked<()> {
        member.ty = self.with_views(member.ty, qualities, member.span)?;
        member.decorations.built_in = Some(built_in);
        member.decorations.qualities |= qualities | self.interface.implied_qualities(Space::Output);
        Ok(())
    }

    fn declare_mesh_block(
        &mut self,
        block: &MeshBlock,
        members: Members,
        written: Option<Declarator>,
    ) -> Checked<GlobalId> {
        let span = written.map_or(Span::NONE, |instance| instance.name.span);
        let [name, instance] =
            [block.name, block.instance].map(|text| Ident { name: self.module.names.intern(text), span });
        let element = self.add_struct(Some(name), members, true, span)?;
        let ty = match written {
            Some(written) => self.with_dimensions(element, written.dimensions)?,
            None => self.module.types.array(element, UNSIZED),
        };
        let decorations = Decorations { qualities: block.qualities, ..Decorations::default() };
        let global = self.add_global(Some(instance.name), Space::Output, ty, decorations, span);
        let id = self.variables.push(Variable::of_global(instance, global, &self.module));
        self.predeclared.set(instance.name, Some(Symbol::Variable(id)));
        self.size_per_vertex(id, span);
        Ok(global)
    }
}
