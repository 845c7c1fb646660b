//! Interface blocks.

use seedance_grammar::ast::{self, Declarator, Ident, Qualifiers};
use seedance_ir::{Contents, Decorations, GlobalId, Layout, Member, Packing, Qualities, Space, Stage, Type};
use seedance_source::{List, Span};

use super::offsets::Placement;
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::{Allowed, Number, Qualified, Variable};
use crate::features::{SCALAR_LAYOUT, SHARED_BLOCKS, STAGE_BLOCKS, UNIFORM_BLOCKS};
use crate::scope::Symbol;
use crate::types::Members;

/// A block hands these to the members that have none of their own.
const INTERPOLATION: Qualities =
    Qualities::FLAT.union(Qualities::NO_PERSPECTIVE).union(Qualities::EXPLICIT_INTERPOLATION);

/// All of a block's declaration but its members.
pub(super) struct Header<'q> {
    pub(super) qualified: &'q Qualified,
    pub(super) name: Ident,
    pub(super) instance: Option<Declarator>,
    pub(super) space: Space,
}

impl Checker<'_> {
    pub(crate) fn block(
        &mut self,
        qualifiers: Qualifiers,
        name: Ident,
        lines: List<ast::Variables>,
        instance: Option<Declarator>,
    ) -> Checked<()> {
        let qualified = self.qualifiers(qualifiers);
        self.refuse_initializer(instance.and_then(|instance| instance.initializer), "a block");
        let declared = self.block_space(&qualified, name).and_then(|space| {
            let header = Header { qualified: &qualified, name, instance, space };
            if matches!(space, Space::Input | Space::Output) {
                self.varying_block(&header, lines)
            } else if space.is_payload() && !qualified.has(Allowed::TASK_MEMORY) {
                self.payload_block(&header, lines)
            } else {
                self.memory_block(&header, lines)
            }
        });
        self.module.kept.extend(
            declared.ok().filter(|&id| self.module.globals[id].space != Space::Device).map(seedance_ir::Value::from),
        );
        // A type of reference has its members to itself.
        if qualified.has(Allowed::REFERENCE) && instance.is_none() && declared.is_ok() {
            return Ok(());
        }
        // Whatever was lost to an error is not reported again where it is used.
        let tree = self.tree;
        let members = tree.members[lines].iter().flat_map(|line| &tree.declarators[line.declarators]);
        for Declarator { name, .. } in instance.iter().chain(members.filter(|_| instance.is_none())) {
            if self.scopes.lookup(name.name).is_none() && !self.predeclared.is_known(name.name) {
                self.poison(*name);
            }
        }
        Ok(())
    }

    fn block_space(&mut self, qualified: &Qualified, name: Ident) -> Checked<Space> {
        let space = self.space_of(qualified)?;
        let refusal = match (self.stage(), space) {
            _ if !self.scopes.is_global() => "a block must be global",
            (_, Space::Handle | Space::Private) => "a block must be `uniform`, `buffer`, `in` or `out`",
            (Stage::Vertex, Space::Input) => "a vertex shader's inputs cannot be a block",
            (Stage::Fragment, Space::Output) => "a fragment shader's outputs cannot be a block",
            (_, Space::Uniform) if qualified.has(Allowed::PUSH_CONSTANT) => return Ok(Space::PushConstant),
            (_, Space::Buffer) if qualified.has(Allowed::SHADER_RECORD) => return Ok(Space::ShaderRecord),
            (Stage::Task, Space::Output) | (Stage::Mesh, Space::Input) if qualified.has(Allowed::TASK_MEMORY) => {
                return Ok(Space::TaskPayload);
            }
            _ => return Ok(space),
        };
        self.fail(codes::BAD_DECLARATION.at(name.span, refusal))
    }

    pub(super) fn block_layout(&mut self, qualified: &Qualified, space: Space) -> Layout {
        let default = match space {
            Space::Buffer | Space::ShaderRecord => self.interface.buffer_layout,
            Space::TaskPayload => Layout::new(Packing::Std430),
            Space::Shared => Layout::new(Packing::Std430),
            Space::PushConstant => Layout { packing: Packing::Std430, ..self.interface.uniform_layout },
            _ => self.interface.uniform_layout,
        };
        let packing = qualified.layout.packing();
        match (space, packing) {
            (_, Some((Packing::Scalar, span))) => self.require(SCALAR_LAYOUT, span, "the `scalar` layout"),
            (Space::Uniform, Some((Packing::Std430, span))) => {
                self.require(SCALAR_LAYOUT, span, "`std430` on uniform blocks")
            }
            _ => {}
        }
        Layout {
            packing: packing.map_or(default.packing, |(packing, _)| packing),
            row_major: qualified.layout.row_major().unwrap_or(default.row_major),
        }
    }

    /// A block that has a layout in memory.
    fn memory_block(&mut self, header: &Header<'_>, lines: List<ast::Variables>) -> Checked<GlobalId> {
        let &Header { qualified, name, space, .. } = header;
        self.require(UNIFORM_BLOCKS, name.span, "uniform blocks");
        let (its_own, subject) = match space {
            Space::Buffer if qualified.has(Allowed::REFERENCE) && qualified.has(Allowed::RECORD_REFERENCE) => (
                Allowed::REFERENCE | Allowed::REFERENCE_ALIGN | Allowed::RECORD_REFERENCE,
                "a reference to a shader record",
            ),
            Space::Buffer => {
                (Allowed::BINDING | Allowed::HEAP | Allowed::REFERENCE | Allowed::REFERENCE_ALIGN, "a buffer block")
            }
            Space::Uniform => (Allowed::BINDING | Allowed::HEAP, "a uniform block"),
            Space::Shared => (Allowed::empty(), "a `shared` block"),
            Space::ShaderRecord => (Allowed::SHADER_RECORD | Allowed::MEMORY, "a shader record"),
            Space::TaskPayload => (Allowed::TASK_MEMORY, "a `taskNV` block"),
            _ => (Allowed::PUSH_CONSTANT, "a push-constant block"),
        };
        let arrangement =
            Allowed::STORAGE | Allowed::MATRIX_ORDER | Allowed::ALIGN | Allowed::MEMORY | Allowed::PRECISION;
        self.restrict(qualified, arrangement | Allowed::PACKING | Allowed::PRECISE | its_own, subject);
        let is_referent = space == Space::Buffer && qualified.has(Allowed::REFERENCE);
        let referent = is_referent.then(|| self.declare_reference(qualified, name)).transpose()?;
        let (layout, mut placements) = (self.block_layout(qualified, space), Vec::new());
        let mut members = self.members(lines, |checker, own, member| {
            checker.restrict(own, arrangement | Allowed::DATA | Allowed::OFFSET, "this member");
            checker.check_member(header, own, member)?;
            let has_matrices = checker.module.types.contents(member.ty).contains(Contents::MATRIX);
            member.row_major = has_matrices && own.layout.row_major().unwrap_or(layout.row_major);
            let align = own.layout.number(Number::Align).or(qualified.layout.number(Number::Align));
            placements.push(Placement { offset: own.layout.number_at(Number::Offset), align });
            Ok(())
        });
        self.check_member_sizes(&members.list, space);
        let is_placed = placements.iter().any(|&placement| placement != Placement::default());
        if is_placed {
            self.place_members(&mut members.list, &placements, Layout::new(layout.packing));
        }
        let ty = self.block_type(header, members)?;
        self.resource_type(ty, name.span)?;
        self.check_size(self.module.types.innermost(ty), layout.packing, name.span)?;
        if let Some(referent) = referent {
            self.define_reference(referent, qualified, name, self.module.types.innermost(ty), layout.packing)?;
            if header.instance.is_none() {
                return Ok(referent);
            }
        }
        let mut decorations = Decorations { qualities: qualified.qualities, ..Decorations::default() };
        if space == Space::PushConstant {
            self.check_single_block(header, "push-constant block");
        } else if space == Space::ShaderRecord {
            self.check_single_block(header, "shader record");
        } else if space == Space::TaskPayload {
            self.check_single_block(header, "`taskNV` block");
        } else if space == Space::Shared {
            self.require(SHARED_BLOCKS, name.span, "`shared` blocks");
            self.require_spirv(seedance_ir::SpirvVersion::V1_4, name.span, "a `shared` block");
        } else {
            self.check_descriptor_array(ty, name.span)?;
            if !self.join_heap(qualified, name, ty, &mut decorations) {
                self.bind(qualified, name, &mut decorations);
            }
        }
        let global = self.declare_block(header, ty, decorations);
        self.module.globals[global].packing = Some(layout.packing);
        if is_placed {
            self.interface.placements.insert(global, placements);
        }
        Ok(global)
    }

    fn check_single_block(&mut self, header: &Header<'_>, noun: &str) {
        if let Some(instance) = header.instance.filter(|instance| !instance.dimensions.is_empty()) {
            self.report(codes::BAD_DECLARATION.at(instance.name.span, format!("a {noun} cannot be an array")));
        }
        self.check_only_one(header.space, header.name.span, noun);
    }

    pub(super) fn check_only_one(&mut self, space: Space, span: Span, noun: &str) {
        if let Some(earlier) = self.interface.singles.insert(space, span) {
            let diagnostic = codes::BAD_DECLARATION.at(span, format!("a shader can have only one {noun}"));
            self.report(diagnostic.also(earlier, "the other is here"));
        }
    }

    /// What holds for a member of any block.
    pub(super) fn check_member(&mut self, header: &Header<'_>, own: &Qualified, member: &mut Member) -> Checked<()> {
        if let Some((storage, span)) = own.storage
            && header.qualified.storage.is_some_and(|(of_block, _)| of_block != storage)
        {
            self.report(codes::BAD_QUALIFIER.at(span, "a member cannot have another storage than its block"));
        }
        if self.module.types.contents(member.ty).contains(Contents::OPAQUE) {
            let diagnostic = codes::TYPE_NOT_ALLOWED.at(member.span, "a block cannot hold a sampler or an image");
            return self.fail(diagnostic.help("declare it as a uniform of its own"));
        }
        self.check_is_concrete(member.ty, member.span)?;
        member.decorations.qualities |= own.qualities | (header.qualified.qualities & Qualities::PRECISE);
        self.sized_inside(member.ty, member.span).map(drop)
    }

    fn check_member_sizes(&mut self, members: &[Member], space: Space) {
        let but_the_last = members.len().saturating_sub(usize::from(space == Space::Buffer));
        for member in &members[..but_the_last] {
            let _ = self.implicitly_sized(member.ty, member.span);
        }
    }

    fn varying_block(&mut self, header: &Header<'_>, lines: List<ast::Variables>) -> Checked<GlobalId> {
        let &Header { qualified, name, instance, space } = header;
        self.check_has_varyings(space, name.span)?;
        self.require(STAGE_BLOCKS, name.span, "input and output blocks");
        if let Some(block) = self.mesh_block_named(name) {
            return self.redeclare_mesh_block(block, qualified, name, lines, instance);
        }
        self.restrict_varying(qualified, space, Allowed::COMPONENT | Allowed::TAG);
        let is_built_in = self.text(name.name) == "gl_PerVertex";
        let mut decorations = Decorations::default();
        self.place_varying(qualified, space, &mut decorations);
        // Each member has the array of views.
        decorations.qualities -= Qualities::PER_VIEW;
        decorations.qualities -= INTERPOLATION;
        let members = self.members(lines, |checker, own, member| {
            checker.varying_member(header, own, member)?;
            if is_built_in {
                checker.per_vertex_member(member)
            } else {
                checker.check_not_reserved(Ident { name: member.name, span: member.span })
            }
        });
        if space == Space::Output {
            self.capture(
                qualified,
                &mut decorations,
                members.list.iter().any(|member| member.decorations.xfb_offset.is_some()),
            );
        }
        if is_built_in {
            return if members.list.is_empty() {
                Err(self.reported())
            } else {
                self.redeclare_per_vertex(space, members.list, instance, decorations, name.span)
            };
        }
        self.check_member_sizes(&members.list, space);
        let located = members.list.iter().filter(|member| member.decorations.location.is_some()).count();
        let unlocated =
            members.list.iter().find(|member| member.decorations.location.is_none()).map(|member| member.span);
        let ty = self.block_type(header, members)?;
        let for_one_vertex = self.without_vertex_array(
            ty,
            space,
            decorations.qualities,
            instance.map_or(name, |instance| instance.name),
        )?;
        self.check_block_locations(header, for_one_vertex, located > 0, unlocated);
        Ok(self.declare_block(header, ty, decorations))
    }

    fn varying_member(&mut self, header: &Header<'_>, own: &Qualified, member: &mut Member) -> Checked<()> {
        self.restrict_varying(own, header.space, Allowed::empty());
        member.decorations.qualities |= header.qualified.qualities & Qualities::PER_VIEW;
        member.ty = self.with_views(member.ty, own.qualities | header.qualified.qualities, member.span)?;
        member.decorations.qualities |=
            self.implied_by_rate(member.ty, own.qualities | header.qualified.qualities, member.span);
        self.check_member(header, own, member)?;
        if own.qualities.contains(Qualities::PER_VERTEX) {
            let message = "only a whole block can be per vertex, not one member";
            self.report(codes::BAD_QUALIFIER.at(own.span_of(Allowed::SAMPLING), message));
        }
        self.place_varying(own, header.space, &mut member.decorations);
        if !own.has(Allowed::INTERPOLATION) {
            member.decorations.qualities |= header.qualified.qualities & INTERPOLATION;
        }
        let qualities = member.decorations.qualities | (header.qualified.qualities - INTERPOLATION);
        let whole = Decorations { qualities, ..member.decorations };
        self.check_varying_type(member.ty, header.space, &whole, member.span);
        if own.has(Allowed::XFB_BUFFER | Allowed::XFB_OFFSET) {
            let buffer = self.feedback_buffer(header.qualified, None);
            if self.feedback_buffer(own, Some(buffer)) != buffer {
                self.report(
                    codes::BAD_LAYOUT.at(member.span, "a member cannot have another `xfb_buffer` than its block"),
                );
            }
            member.decorations.xfb_offset = own.layout.number(Number::XfbOffset);
        }
        Ok(())
    }

    /// Either the block has a location, or every member has.
    fn check_block_locations(
        &mut self,
        header: &Header<'_>,
        ty: Type,
        some_are_located: bool,
        unlocated: Option<Span>,
    ) {
        match unlocated.filter(|_| !header.qualified.has(Allowed::LOCATION)) {
            _ if some_are_located && self.module.types.as_array(ty).is_some() => {
                self.report(
                    codes::BAD_LAYOUT.at(header.name.span, "the members of an array of blocks cannot have locations"),
                );
            }
            Some(span) if some_are_located => {
                self.report(
                    codes::MISSING_NUMBER
                        .at(span, "this member has no location")
                        .note("the block has none, so every member needs one"),
                );
            }
            Some(_) => self.missing_location(header.qualified, header.name, header.space),
            None => {}
        }
    }

    /// The block, in any arrays that its instance has.
    pub(super) fn block_type(&mut self, header: &Header<'_>, members: Members) -> Checked<Type> {
        let block = self.add_struct(Some(header.name), members, true, header.name.span)?;
        let Some(instance) = header.instance else { return Ok(block) };
        self.with_dimensions(block, instance.dimensions)
    }

    pub(super) fn declare_block(&mut self, header: &Header<'_>, ty: Type, decorations: Decorations) -> GlobalId {
        let &Header { name, instance, space, .. } = header;
        if let Some(earlier) = self.interface.block_names.insert((name.name, space), name.span) {
            let message = format!("there are two blocks named `{}`", self.text(name.name));
            self.report(codes::REDECLARED.at(name.span, message).also(earlier, "the other is here"));
        } else if !header.qualified.has(Allowed::REFERENCE)
            && !matches!(self.scopes.lookup(name.name).map(|binding| binding.symbol), Some(Symbol::Block))
        {
            self.declare(name, Symbol::Block);
        }
        let ident = instance.map(|instance| instance.name);
        let mut decorations = decorations;
        header.qualified.raw.decorate(&mut decorations);
        let global = self.add_global(ident.map(|ident| ident.name), space, ty, decorations, ident.unwrap_or(name).span);
        let variables: Vec<_> = match ident {
            Some(ident) => vec![Variable::of_global(ident, global, &self.module)],
            None => (0..self.module.types.part_count(ty).unwrap_or(0))
                .map(|index| Variable::of_member(global, index, &self.module))
                .collect(),
        };
        for variable in variables {
            let (ident, id) = (Ident { name: variable.name, span: variable.span }, self.variables.push(variable));
            self.declare(ident, Symbol::Variable(id));
            if self.is_per_vertex(space, decorations.qualities) {
                self.size_per_vertex(id, ident.span);
            }
        }
        global
    }
}
