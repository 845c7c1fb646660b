//! Cells, and the instructions that read and write them.

use seedance_ir::{Effects, GlobalId, ImageAction, Inst, Op, Space, Type, Value};
use seedance_passes::support::{is_unpredictable, path};

use super::{Leaves, StageBuilder, Walker};
use crate::Place;
use crate::dependence::shape::tagged;
use crate::dependence::{Edge, Fact, Graph, NodeId, Role, Subject};
use crate::describe::block_of;
use crate::set::{is_lookup, source_of};

/// Where a pointer points.
#[derive(Default)]
struct Target {
    places: Vec<Place>,
    /// The pointer is to all of its one cell, and that is one value.
    is_whole: bool,
    /// The innermost tagged member on the way, other than one of a block.
    subject: Option<Subject>,
}

impl Graph {
    pub(super) fn add_cell(&mut self, stage: usize, module: &seedance_ir::Module, place: Place) -> NodeId {
        let cell = self.add(stage, Role::Cell, Fact::Varying);
        let is_shown = !matches!(place.space(module), Space::Private | Space::Shared) || place.tag(module).is_some();
        self.nodes[cell].subject = is_shown.then_some(Subject::Memory(place));
        cell
    }
}

impl StageBuilder<'_> {
    /// `is_overwritten` says that this access, if it is the first, certainly replaces all that the cell held.
    pub(super) fn cell(&mut self, place: Place, is_overwritten: bool) -> NodeId {
        if let Some(&cell) = self.nodes.cells.get(&place) {
            return cell;
        }
        let global = &self.module.globals[place.global];
        let initial = global.initializer.filter(|_| !is_overwritten).map_or_else(Leaves::new, |it| self.constant(it));
        let cell = self.graph.add_cell(self.stage, self.module, place);
        self.graph.add_operands(cell, &initial);
        let is_own =
            matches!(global.space, Space::Private | Space::Output) && !self.module.entry.stage.shares(global.space);
        if is_own && (is_overwritten || global.initializer.is_some() && !self.nodes.shapes.is_split(global.ty())) {
            self.graph.nodes[cell].fact = Fact::Unreached;
        }
        self.nodes.cells.insert(place, cell);
        cell
    }
}

impl Walker<'_, '_> {
    pub(super) fn variable(&mut self, inst: Inst) {
        let pointer = self.function.result(inst);
        let cell = self.stage.graph.add(self.stage.stage, Role::Cell, Fact::Varying);
        self.variables[pointer.as_local().expect("a result")] = Some(cell);
        self.bind(pointer, &[self.stage.address]);
    }

    /// The global that an image, or a pointer to one, comes from.
    pub(super) fn handle(&self, value: Value) -> Option<GlobalId> {
        let source = source_of(self.function, value);
        let global = source.as_global().or_else(|| self.handles[source.as_local()?]);
        global.filter(|&global| self.module.globals[global].space == Space::Handle)
    }

    /// Nothing for a variable or a handle.
    fn target(&self, pointer: Value) -> Target {
        let global = self.function.root(pointer).as_global();
        let Some(global) = global.filter(|&it| self.module.globals[it].space != Space::Handle) else {
            return Target::default();
        };
        let (types, declared) = (&self.module.types, &self.module.globals[global]);
        let (mut place, mut subject, mut ty, mut is_whole) = (Place::whole(global), None, declared.ty(), true);
        for index in path::to(self.function, pointer) {
            let position = self.module.integer_of(index).unwrap_or(0) as u32;
            match types.as_struct(ty) {
                Some(block) if block.is_block && place.member.is_none() => place.member = Some(position),
                Some(inner) => (subject, is_whole) = (tagged(&inner.members[position as usize]).or(subject), false),
                None => is_whole = false,
            }
            ty = types.part(ty, position).expect("an index into a composite");
        }
        match block_of(self.module, declared).filter(|_| place.member.is_none()) {
            Some(block) => {
                let places = (0..block.members.len() as u32).map(|it| Place { global, member: Some(it) }).collect();
                Target { places, ..Target::default() }
            }
            None => {
                Target { places: vec![place], is_whole: is_whole && !self.stage.nodes.shapes.is_split(ty), subject }
            }
        }
    }

    fn cells(&mut self, pointer: Value, target: &Target, is_overwritten: bool) -> Leaves {
        let variable = self.function.root(pointer).as_local().and_then(|local| self.variables[local]);
        target.places.iter().map(|&place| self.stage.cell(place, is_overwritten)).chain(variable).collect()
    }

    /// The cells that `value` gives access to, if it is a pointer to anything but a handle.
    pub(super) fn cell_behind(&mut self, value: Value) -> Option<Leaves> {
        self.module.types.as_pointer(self.type_of(value)).filter(|&(space, _)| space != Space::Handle)?;
        Some(self.cells(value, &self.target(value), false))
    }

    pub(super) fn load(&mut self, inst: Inst) {
        let (args, result) = (self.function.args(inst), self.function.result(inst));
        let target = self.target(args[0]);
        let mut operands = self.cells(args[0], &target, false);
        operands.extend(self.all_leaves(args));
        let must_stay = is_unpredictable(self.module, self.function, inst);
        let is_copy = target.is_whole && self.function[inst].op == Op::Load && !must_stay;
        let node = self.work(inst, if is_copy { Role::Copy } else { Role::Opaque }, &operands);
        self.stage.graph.roots.extend(must_stay.then_some(node));
        let is_split = self.is_split(result);
        let leaves =
            self.define(result, |it, _| if is_split { it.guarded(Role::Opaque, it.point, &[node]) } else { node });
        if !target.places.is_empty() {
            let shapes = &self.stage.nodes.shapes;
            for (leaf, shape) in leaves.into_iter().zip(shapes.leaves(self.module.type_of(self.function, result))) {
                self.stage.graph.nodes[leaf].subject = shape.subject.or(target.subject);
            }
        }
    }

    pub(super) fn store(&mut self, inst: Inst, pointer: Value) {
        let (args, target) = (self.function.args(inst), self.target(pointer));
        let is_whole = target.is_whole && self.function[inst].op == Op::Store;
        let cells = self.cells(pointer, &target, is_whole && self.point == self.stage.start);
        let mut operands = self.all_leaves(&args[1..]);
        operands.extend(self.leaves(args[0]));
        let node = self.work(inst, if is_whole { Role::Handover } else { Role::Opaque }, &operands);
        cells.iter().for_each(|&cell| self.edge(node, cell, Edge::Value(0)));
        self.frame.stores[inst] = Some(node);

        let space = self.space_of(self.type_of(pointer));
        let is_followed = matches!(space, Some(Space::Function | Space::Private | Space::Output | Space::Shared));
        if cells.is_empty() || !is_followed || is_unpredictable(self.module, self.function, inst) {
            self.stage.graph.roots.push(node);
            self.node(node).subject =
                target.places.first().filter(|_| space.is_some_and(Space::is_storage)).map(|&it| Subject::Written(it));
        }
    }

    fn space_of(&self, pointer: Type) -> Option<Space> {
        self.module.types.as_pointer(pointer).map(|(space, _)| space)
    }

    pub(super) fn image(&mut self, inst: Inst) {
        let Op::Image(op) = self.function[inst].op else { unreachable!("an instruction on an image") };
        let (node, place) = (self.opaque(inst), self.handle(self.function.args(inst)[0]).map(Place::whole));
        if !self.function.effects(inst).contains(Effects::REMOVABLE) {
            self.stage.graph.roots.push(node);
        }
        match place {
            Some(place) if op.action == ImageAction::Write => self.writes(node, place),
            Some(place) if is_lookup(op.action) && place.tag(self.module).is_some() => {
                self.node(node).subject = Some(Subject::Memory(place));
            }
            _ => {}
        }
    }

    fn writes(&mut self, node: NodeId, place: Place) {
        let cell = self.stage.cell(place, false);
        self.edge(node, cell, Edge::Value(0));
        if matches!(place.space(self.module), Space::Buffer | Space::Device | Space::Handle) {
            self.node(node).subject = Some(Subject::Written(place));
        }
    }

    pub(super) fn read_pointers(&mut self, inst: Inst, node: NodeId) {
        for &arg in self.function.args(inst) {
            self.cell_behind(arg).into_iter().flatten().for_each(|cell| self.edge(cell, node, Edge::Value(u32::MAX)));
        }
    }

    /// A side effect that needs all the arguments of `inst`, and may read and write through each pointer.
    pub(super) fn unknown_effect(&mut self, inst: Inst) -> NodeId {
        let operands = self.all_leaves(self.function.args(inst));
        let node = self.work(inst, Role::Opaque, &operands);
        self.stage.graph.roots.push(node);
        self.read_pointers(inst, node);
        for &arg in self.function.args(inst) {
            self.cell_behind(arg).into_iter().flatten().for_each(|cell| self.edge(node, cell, Edge::Value(0)));
            let image = self.handle(arg).filter(|_| self.space_of(self.type_of(arg)) == Some(Space::Texel));
            let written = image.map(Place::whole).or_else(|| self.target(arg).places.first().copied());
            written.into_iter().for_each(|place| self.writes(node, place));
        }
        if self.function[inst].op == Op::Demote {
            self.node(node).subject = Some(Subject::Discard);
        }
        node
    }
}
