//! What the host and the other stages see: resources, blocks, inputs and outputs, and the stage's own layout.
//!
//! A declaration is checked where it stands. Numbers that depend on all declarations, or on the sizes of arrays, are
//! settled at the end.

mod block;
mod extras;
mod feedback;
mod heap;
mod locations;
mod loose;
mod mesh;
mod offsets;
mod payload;
mod resource;
mod stage;
mod varying;
mod vertex_arrays;

use rustc_hash::FxHashMap;
use seedance_grammar::ast::Declarator;
use seedance_ir::{Contents, Decorations, GlobalId, Layout, Member, Packing, Qualities, Space, Type};
use seedance_source::{Name, Span};

pub(crate) use self::heap::HEAPS;
pub(crate) use self::mesh::{MAX_MESH_VIEWS, set_mesh_outputs};
pub(crate) use self::vertex_arrays::MAX_PATCH_VERTICES;
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::{Allowed, Number, Qualified, Variable, VariableId};

pub(crate) struct Interface {
    invariant_all: bool,
    /// What `layout(…) uniform;` and `layout(…) buffer;` have set.
    uniform_layout: Layout,
    buffer_layout: Layout,
    stage: stage::StageLayout,
    feedback: feedback::Feedback,
    /// The arrays that have an element for each vertex of a primitive that the shader declares.
    vertex_arrays: Vec<(VariableId, Span)>,
    /// The constant arguments of `SetMeshOutputsEXT`, each with its maximum, which may be declared later.
    mesh_counts: Vec<(Number, i64, Span)>,
    /// The block that gathers OpenGL-style uniforms. It gets its type at the end.
    loose: Option<(GlobalId, Vec<Member>)>,
    /// The one declaration in each space that cannot have two.
    singles: FxHashMap<Space, Span>,
    payloads: payload::Payloads,
    block_names: FxHashMap<(Name, Space), Span>,
    /// For each block that has an `offset` or an `align`.
    placements: FxHashMap<GlobalId, Vec<offsets::Placement>>,
    pub(crate) constant_ids: FxHashMap<u32, Span>,
    /// `gl_FragData`
    pub(crate) fragment_data: Option<GlobalId>,
    /// Some `layout` had an error, so that a number that is missing or taken twice is no news.
    pub(crate) has_damaged_layout: bool,
}

impl Interface {
    pub(crate) fn new(invariant_all: bool) -> Self {
        Self {
            invariant_all,
            uniform_layout: Layout::new(Packing::Std140),
            buffer_layout: Layout::new(Packing::Std430),
            stage: Default::default(),
            feedback: Default::default(),
            vertex_arrays: Vec::new(),
            mesh_counts: Vec::new(),
            loose: None,
            singles: FxHashMap::default(),
            payloads: Default::default(),
            block_names: FxHashMap::default(),
            placements: FxHashMap::default(),
            constant_ids: FxHashMap::default(),
            fragment_data: None,
            has_damaged_layout: false,
        }
    }

    /// What everything in `space` has without asking.
    pub(crate) fn implied_qualities(&self, space: Space) -> Qualities {
        if self.invariant_all && space == Space::Output { Qualities::INVARIANT } else { Qualities::empty() }
    }
}

impl Checker<'_> {
    /// A global with a storage qualifier that is not a block.
    pub(crate) fn interface_variable(
        &mut self,
        qualified: &Qualified,
        declarator: &Declarator,
        space: Space,
        ty: Type,
    ) -> Checked<VariableId> {
        let span = declarator.name.span;
        self.check_is_concrete(ty, span)?;
        match space {
            Space::Input | Space::Output => self.varying(qualified, declarator, space, ty),
            Space::Handle => self.tile_image(qualified, declarator, ty),
            _ if self.module.types.is_tile_image(ty) => {
                self.fail(codes::TYPE_NOT_ALLOWED.at(span, "an attachment must be declared `tileImageEXT`"))
            }
            Space::Uniform => self.uniform(qualified, declarator, ty),
            _ if space.is_payload() => self.payload(qualified, declarator, space, ty),
            Space::Shared if !self.module.types.contents(ty).contains(Contents::OPAQUE) => {
                self.shared(qualified, declarator, ty)
            }
            Space::Shared => self.fail(codes::TYPE_NOT_ALLOWED.at(span, "samplers and images cannot be `shared`")),
            _ => self.fail(codes::BAD_DECLARATION.at(span, "a `buffer` variable must be a member of a block")),
        }
    }

    fn shared(&mut self, qualified: &Qualified, declarator: &Declarator, ty: Type) -> Checked<VariableId> {
        let ident = declarator.name;
        self.restrict(qualified, Allowed::STORAGE | Allowed::PRECISION | Allowed::PRECISE, "a `shared` variable");
        let zero = declarator.initializer.filter(|&initializer| self.is_null_initializer(initializer));
        self.refuse_initializer(declarator.initializer.filter(|_| zero.is_none()), "a `shared` variable");
        let zero = zero.map(|zero| self.initializer(zero, ty)).transpose()?;
        self.require_arithmetic(ty, ident.span, "`shared` variables of type");
        let ty = self.implicitly_sized(ty, ident.span)?;
        let decorations = self.data_decorations(qualified, ty, ident.span);
        let global = self.add_global(Some(ident.name), Space::Shared, ty, decorations, ident.span);
        self.module.globals[global].initializer = zero.and_then(|zero| zero.value.as_constant());
        Ok(self.variables.push(Variable::of_global(ident, global, &self.module)))
    }

    /// Blocks take all of the shared memory, and leave none for variables.
    fn check_shared_blocks(&mut self) {
        let shared = |is_block| {
            self.module.globals.values().find(|it| it.space == Space::Shared && it.packing.is_some() == is_block)
        };
        if let Some((block, variable)) = shared(true).and_then(|block| Some((block.span, shared(false)?.span))) {
            let diagnostic = codes::BAD_DECLARATION.at(variable, "this `shared` variable must be in a block too");
            self.report(diagnostic.also(block, "this is a `shared` block"));
        }
    }

    /// The decorations that do not come from `layout`.
    fn data_decorations(&mut self, qualified: &Qualified, ty: Type, span: Span) -> Decorations {
        let qualities = qualified.qualities | self.declared_precision(qualified, ty, span).qualities();
        Decorations { qualities, tag: self.tag_for(qualified, ty), ..Decorations::default() }
    }

    pub(crate) fn finish_interface(&mut self) {
        self.finish_stage();
        self.finish_modes();
        self.finish_mesh();
        self.finish_payloads();
        self.check_shared_blocks();
        self.finish_micromap_switch();
        self.finish_loose_uniforms();
        self.finish_global_sizes();
        self.split_fragment_data();
        self.assign_locations();
        self.assign_bindings();
        self.finish_feedback();
    }
}
