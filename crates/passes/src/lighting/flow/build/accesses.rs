//! The nodes and edges of reads and writes of memory.

use seedance_ir::{Inst, Intrinsic, Space, Value};
use seedance_source::Handle;

use super::FlowBuilder;
use crate::lighting::differentiate::rules::SHARED_MEMORY;
use crate::lighting::flow::{Node, NodeData, Obstacle, Place, Port, Root, Tracking};
use crate::support::{path, touches_of};

impl FlowBuilder<'_> {
    pub(super) fn load(&mut self, pointer: Value, result: Value) {
        self.choose(pointer, result);
        self.read_value(&Place::of_pointer(self.module, self.function, pointer), result);
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value) {
        self.write_value(&Place::of_pointer(self.module, self.function, pointer), value);
    }

    /// All that it gives or writes depends on its arguments, and on all of each variable that one points into.
    pub(super) fn intrinsic(&mut self, inst: Inst, intrinsic: Intrinsic) {
        let (function, inputs) = (self.function, self.add_node());
        let obstacle = (self.summaries.tracking != Tracking::Values)
            .then_some(Obstacle::NoDerivative { what: intrinsic.noun(), span: function[inst].span });
        for &arg in function.args(inst) {
            self.nodes(arg).for_each(|node| self.flow.add_edge(Node::from_index(node), inputs, None));
        }
        for touch in touches_of(function, inst) {
            let root = function.root(touch.pointer);
            let whole = Place::of_pointer(self.module, function, root);
            for leaf in self.summaries.leaves.of(&self.module.types, path::pointee(self.module, function, root)).iter()
            {
                self.read(&whole.joined(leaf), inputs);
                if touch.writes {
                    let write = self.write(&whole.joined(leaf));
                    self.flow.add_edge(inputs, write, obstacle);
                }
            }
        }
        for &result in function.results(inst) {
            self.nodes(result).for_each(|node| self.flow.add_edge(inputs, Node::from_index(node), obstacle));
        }
    }

    pub(super) fn read_value(&mut self, place: &Place, result: Value) {
        for (path, node) in
            self.summaries.leaves.of(&self.module.types, self.type_of(result)).iter().zip(self.nodes(result))
        {
            self.read(&place.joined(path), Node::from_index(node));
        }
    }

    pub(super) fn write_value(&mut self, place: &Place, value: Value) {
        let space = match place.root {
            Root::Variable(_) => Space::Function,
            Root::Global(global) => self.module.globals[global].space,
            Root::Anywhere(space) => space,
        };
        let span = self.inst.map(|inst| self.function[inst].span).unwrap_or_default();
        let obstacle = (self.module.entry.stage.shares(space) || matches!(place.root, Root::Anywhere(_)))
            .then_some(Obstacle::NoDerivative { what: SHARED_MEMORY, span });
        let mut leaves = self.nodes(value).map(Node::from_index);
        for path in self.summaries.leaves.of(&self.module.types, self.type_of(value)).iter() {
            let write = self.write(&place.joined(path));
            if let Some(leaf) = leaves.next() {
                self.flow.add_edge(leaf, write, obstacle);
            }
        }
    }

    pub(super) fn read(&mut self, place: &Place, node: Node) {
        if !matches!(place.root, Root::Variable(_)) {
            let input = *self.memory_inputs.entry(place.clone()).or_insert_with(|| {
                let input = self.flow.graph.push(NodeData::default());
                self.flow.inputs.push((Port::Memory(place.clone()), input));
                input
            });
            self.flow.add_edge(input, node, None);
        }
        match &mut self.loop_reads {
            Some(reads) => reads.push((place.clone(), node)),
            None => self.see_writes(place, node),
        }
    }

    pub(super) fn see_writes(&mut self, place: &Place, node: Node) {
        self.memory.visible_at(place).for_each(|write| self.flow.add_edge(write, node, None));
    }

    pub(super) fn write(&mut self, place: &Place) -> Node {
        let node = self.add_node();
        if let Some(previous) = self.memory.write(place, node) {
            self.flow.add_edge(previous, node, None);
        }
        self.flow.writes.push((place.root, node));
        node
    }
}
