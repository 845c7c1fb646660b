//! Constants, and the instructions that compute values.

use seedance_ir::{Constant, ConstantKind, Effects, Inst, Op, Space, Type, Value, ValueKind, eval};

use super::{Leaves, StageBuilder, Walker};
use crate::Place;
use crate::dependence::{Fact, NodeId, Role, Subject};

impl StageBuilder<'_> {
    pub(super) fn constant(&mut self, constant: Constant) -> Leaves {
        if let Some(known) = self.constants.get(&constant) {
            return known.clone();
        }
        let table = &self.module.constants;
        let (ty, kind) = (table.ty(constant), table.kind(constant));
        let leaves: Leaves = match kind {
            ConstantKind::Composite(parts) if self.nodes.shapes.is_split(ty) => {
                parts.iter().flat_map(|&part| self.constant(part)).collect()
            }
            _ if self.nodes.shapes.is_split(ty) => {
                let types: Vec<_> = self.nodes.shapes.leaves(ty).map(|leaf| leaf.ty).collect();
                types.into_iter().map(|ty| self.graph.add(self.stage, Role::Zero(ty), Fact::Unreached)).collect()
            }
            _ if table.is_specialized(constant) => Leaves::from_slice(&[self.specialized(constant, kind)]),
            _ => Leaves::from_slice(&[self.graph.add(self.stage, Role::Given, Fact::Constant(constant))]),
        };
        self.constants.insert(constant, leaves.clone());
        leaves
    }

    fn specialized(&mut self, constant: Constant, kind: ConstantKind<'_>) -> NodeId {
        let parts = match kind {
            ConstantKind::Composite(parts) | ConstantKind::Derived { args: parts, .. } => parts,
            _ => &[],
        };
        let operands: Vec<_> = parts.iter().flat_map(|&part| self.constant(part)).collect();
        let node = self.graph.add(self.stage, Role::Given, Fact::Varying);
        self.graph.add_operands(node, &operands);
        self.graph.nodes[node].subject = parts.is_empty().then_some(Subject::Specialization(constant));
        node
    }
}

impl Walker<'_, '_> {
    pub(super) fn leaves(&mut self, value: Value) -> Leaves {
        match value.kind() {
            ValueKind::Local(local) => Leaves::from_slice(
                &self.stage.graph.lists[self.frame.leaves[local].expect("a definition before a use")],
            ),
            ValueKind::Constant(constant) => self.stage.constant(constant),
            // A handle stands for what it gives access to.
            ValueKind::Global(global) if self.module.globals[global].space == Space::Handle => {
                Leaves::from_slice(&[self.stage.cell(Place::whole(global), false)])
            }
            ValueKind::Global(_) => Leaves::from_slice(&[self.stage.address]),
        }
    }

    pub(super) fn all_leaves(&mut self, values: &[Value]) -> Leaves {
        let mut all = Leaves::new();
        values.iter().for_each(|&value| self.leaves(value).iter().for_each(|&leaf| all.push(leaf)));
        all
    }

    /// Any instruction that leaves control where it is.
    pub(super) fn inst(&mut self, inst: Inst) {
        let (op, args, results) = (self.function[inst].op, self.function.args(inst), self.function.results(inst));
        match (op, args) {
            (Op::Variable(_), _) => self.variable(inst),
            (Op::Load | Op::Interpolate(_) | Op::WatchMemory(_), _) => self.load(inst),
            (Op::Store, &[pointer, _]) | (Op::MaskStore, &[_, _, pointer]) => self.store(inst, pointer),
            (Op::Access | Op::TexelPointer, _) => drop(self.opaque(inst)),
            (Op::Image(_), _) => self.image(inst),
            (Op::Tag { tag, name }, &[value]) => {
                let subject = Subject::Tagged { tag, name: Some(name), span: self.function[inst].span };
                self.copy(inst, value).into_iter().for_each(|leaf| self.node(leaf).subject = Some(subject));
            }
            (Op::NoGrad | Op::SyncGrad, &[value]) => drop(self.copy(inst, value)),
            (Op::Select | Op::MaskIf, &[condition, a, b]) if self.type_of(condition) == Type::BOOL => {
                let (condition, a, b) = (self.condition(inst, condition), self.leaves(a), self.leaves(b));
                for leaf in self.define(results[0], |it, at| it.guarded(Role::Choice, condition, &[a[at], b[at]])) {
                    self.node(leaf).origin = self.node(condition).origin;
                }
            }
            (Op::Construct, _) if self.is_split(results[0]) => {
                let leaves = self.all_leaves(args);
                self.bind(results[0], &leaves);
            }
            (Op::Extract(position) | Op::Insert(position), &[whole, ref part @ ..]) if self.is_split(whole) => {
                let range = self.stage.nodes.shapes.member(self.module, self.type_of(whole), position);
                let (mut leaves, new) = (self.leaves(whole), self.all_leaves(part));
                if part.is_empty() {
                    return self.bind(results[0], &leaves[range]);
                }
                leaves[range].copy_from_slice(&new);
                self.bind(results[0], &leaves);
            }
            _ if eval::can_evaluate(op) && !args.iter().chain(results).any(|&value| self.is_split(value)) => {
                let operands = self.all_leaves(args);
                for (&result, position) in results.iter().zip(0..) {
                    self.define(result, |walker, _| walker.work(inst, Role::Computed(position), &operands));
                }
            }
            _ if self.function.effects(inst).contains(Effects::REMOVABLE) => {
                let node = self.opaque(inst);
                self.read_pointers(inst, node);
            }
            _ => {
                let node = self.unknown_effect(inst);
                self.follow(results, node);
            }
        }
    }

    fn copy(&mut self, inst: Inst, value: Value) -> Leaves {
        let leaves = self.leaves(value);
        self.define(self.function.result(inst), |walker, at| walker.work(inst, Role::Copy, &[leaves[at]]))
    }

    /// A node that depends on all the arguments of `inst`, and on which all its results depend.
    pub(super) fn opaque(&mut self, inst: Inst) -> NodeId {
        let operands = self.all_leaves(self.function.args(inst));
        let node = self.work(inst, Role::Opaque, &operands);
        self.follow(self.function.results(inst), node);
        node
    }

    /// Makes `node` all that `results` depend on.
    pub(super) fn follow(&mut self, results: &[Value], node: NodeId) {
        for &result in results {
            let is_whole = results.len() == 1 && !self.is_split(result);
            self.define(result, |it, _| if is_whole { node } else { it.guarded(Role::Opaque, it.point, &[node]) });
        }
    }
}
