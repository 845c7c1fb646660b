//! Points of control, and the values that cross from one to another.
//!
//! A point depends on the conditions that decide whether it is reached. After a region, those are the conditions of the
//! exits that would have skipped it. A `discard` is an output of its own, and skips nothing.

use seedance_ir::{Block, FunctionId, Inst, Op, Terminator, Value};
use seedance_passes::support::{Enclosing, Target};

use super::{Arrival, Entrance, Leaves, Walker};
use crate::dependence::{Edge, Loop, NodeId, Role, Subject};

impl Walker<'_, '_> {
    /// Walks the function, whose parameters have their nodes.
    pub(super) fn body(mut self) {
        self.block(self.function.body(), Enclosing::default());
        let shapes = &self.stage.nodes.shapes;
        let counts: Vec<_> = self.function.result_types.iter().map(|&ty| shapes.count(ty)).collect();
        let results: Vec<_> = (0..counts.iter().sum()).map(|_: usize| self.unguarded(Role::Merge)).collect();
        std::mem::take(&mut self.returns).iter().for_each(|arrival| self.connect(arrival, &results));
        if let Some((tag, &count)) = self.function.tag.zip(counts.first()) {
            let subject = Subject::Tagged { tag, name: self.function.name, span: self.function.span };
            results[..count].iter().for_each(|&result| self.node(result).subject = Some(subject));
        }
        self.frame.results = results;
        self.stage.nodes.frames[self.id] = self.frame;
    }

    fn block(&mut self, block: Block, enclosing: Enclosing) {
        for &inst in &self.function[block].insts {
            match self.function[inst].op {
                Op::If { .. } | Op::Switch(_) => self.branch(inst, enclosing),
                Op::Loop { .. } => self.repetition(inst, enclosing),
                Op::Call(callee) => self.call(inst, callee),
                Op::Exit(terminator) => self.exit(inst, terminator, enclosing),
                _ => self.inst(inst),
            }
        }
    }

    pub(super) fn condition(&mut self, inst: Inst, value: Value) -> NodeId {
        let operand = self.leaves(value);
        let condition = self.work(inst, Role::Handover, &operand);
        let is_fixed = value.as_constant().is_some_and(|constant| !self.module.constants.is_specialized(constant));
        if self.function[inst].op.is_region() || !is_fixed {
            // The expression says more than the whole statement does, if it is part of that statement.
            let whole = self.function[inst].span;
            let part = self.function.producer(value).map(|producer| self.function[producer].span);
            let span = part.filter(|part| whole.start <= part.start && part.end <= whole.end).unwrap_or(whole);
            self.node(condition).subject = Some(Subject::Condition(span));
        }
        condition
    }

    fn branch(&mut self, region: Inst, enclosing: Enclosing) {
        let (before, first_escape, args) = (self.point, self.escapes.len(), self.function.args(region));
        let condition = self.condition(region, args[0]);
        for ((block, around), position) in enclosing.blocks_of(self.function, region).into_iter().zip(0..) {
            self.point = self.guarded(Role::Arm(position), condition, &[]);
            let (arm, id) = (self.point, self.id);
            self.node(arm).origin = Some((id, region));
            let mut arrivals = std::mem::take(&mut self.to_params[block]);
            arrivals.push(self.arrive(&args[1..]));
            if arrivals.len() > 1 {
                self.point = self.join(&arrivals, arrivals.iter().map(|arrival| arrival.point));
            }
            self.merge(self.function.params(block), &arrivals);
            self.block(block, around);
        }
        if matches!(self.function[region].op, Op::Switch(_)) {
            self.settle(first_escape, Terminator::BreakSwitch);
        }
        self.leave(region, before, first_escape);
    }

    fn repetition(&mut self, region: Inst, enclosing: Enclosing) {
        let (before, first_escape) = (self.point, self.escapes.len());
        let [(body, inside), (continuing, in_continuing)] = enclosing.blocks_of(self.function, region)[..] else {
            unreachable!("a loop has two blocks")
        };
        let entry = [self.arrive(self.function.args(region))];
        let header = self.join(&entry, [before]);
        let params = self.merge(self.function.params(body), &entry);
        self.point = header;
        self.block(body, inside);

        self.settle(first_escape, Terminator::Continue);
        if self.escapes.len() == first_escape {
            // Never ending is an effect.
            self.stage.graph.roots.push(header);
        }
        let arrivals = std::mem::take(&mut self.to_params[continuing]);
        self.point = self.join_past_escapes(&arrivals, header, first_escape);
        self.merge_differences(self.function.params(continuing), &arrivals);
        self.block(continuing, in_continuing);
        for repeat in std::mem::take(&mut self.to_params[body]) {
            self.edge(repeat.point, header, Edge::Control);
            self.connect(&repeat, &params);
        }

        let end = NodeId::new(self.stage.graph.nodes.node_count());
        self.settle(first_escape, Terminator::BreakLoop);
        self.leave(region, before, first_escape);
        self.frame.loops.insert(region, Loop { header, end, after: self.point });
    }

    fn call(&mut self, call: Inst, callee: FunctionId) {
        let args = self.function.args(call);
        let arrival = self.arrive(args);
        if let Some(Entrance { point, params }) = self.stage.entrances[callee].clone() {
            self.edge(arrival.point, point, Edge::Flow);
            self.edge(arrival.point, point, Edge::Control);
            self.connect(&arrival, &params);
        } else {
            let (arrivals, handles): (_, Vec<_>) = ([arrival], args.iter().map(|&arg| self.handle(arg)).collect());
            let point = self.join(&arrivals, [self.point]);
            self.node(point).origin = Some((self.id, call));
            let mut walker = Walker::new(self.stage, callee, point);
            let params = walker.function.params(walker.function.body());
            params
                .iter()
                .filter_map(|it| it.as_local())
                .zip(handles)
                .for_each(|(it, global)| walker.handles[it] = global);
            walker.stage.entrances[callee] = Some(Entrance { point, params: walker.merge(params, &arrivals) });
            walker.body();
        }
        if args.iter().any(|&arg| self.cell_behind(arg).is_some()) {
            self.unknown_effect(call);
        }
        let mut returned = self.stage.nodes.frames[callee].results.clone().into_iter();
        for &result in self.function.results(call) {
            self.define(result, |walker, _| walker.work(call, Role::Copy, returned.next().as_slice()));
        }
    }

    fn exit(&mut self, exit: Inst, terminator: Terminator, enclosing: Enclosing) {
        use Terminator::*;
        if matches!(terminator, Discard | Unreachable) {
            // The conditions that keep control away from `unreachable` must go on doing so.
            let node = self.guarded(Role::Opaque, self.point, &[]);
            self.stage.graph.roots.push(node);
            if terminator == Discard {
                let origin = Some((self.id, exit));
                (self.node(node).subject, self.node(node).origin) = (Some(Subject::Discard), origin);
            }
            return;
        }
        if matches!(terminator, BreakLoop | Continue | BreakSwitch | Return) {
            self.escapes.push((terminator, self.point));
        }
        let arrival = self.arrive(self.function.args(exit));
        match enclosing.target(self.function, terminator) {
            Some(Target::Results(region)) => self.to_results[region].push(arrival),
            Some(Target::Params(block)) => self.to_params[block].push(arrival),
            None => self.returns.push(arrival),
        }
    }

    /// Forgets the escapes from `first` on that have come to their target.
    fn settle(&mut self, first: usize, arrived: Terminator) {
        let inner = self.escapes.split_off(first);
        self.escapes.extend(inner.into_iter().filter(|&(terminator, _)| terminator != arrived));
    }

    fn leave(&mut self, region: Inst, before: NodeId, first_escape: usize) {
        let arrivals = std::mem::take(&mut self.to_results[region]);
        let is_certain = self.escapes.len() == first_escape;
        self.point = if is_certain { before } else { self.join_past_escapes(&arrivals, before, first_escape) };
        match self.function[region].op {
            // A loop that is not live is removed, so each of its results must depend on it.
            Op::Loop { .. } => drop(self.merge(self.function.results(region), &arrivals)),
            _ => self.merge_differences(self.function.results(region), &arrivals),
        }
    }

    /// The point that `arrivals` lead to, which follows `before` unless one of the escapes from `first` on is taken.
    fn join_past_escapes(&mut self, arrivals: &[Arrival], before: NodeId, first: usize) -> NodeId {
        let deciders: Vec<_> = self.escapes[first..].iter().map(|&(_, point)| point).chain([before]).collect();
        self.join(arrivals, deciders)
    }

    fn join(&mut self, arrivals: &[Arrival], deciders: impl IntoIterator<Item = NodeId>) -> NodeId {
        let join = self.unguarded(Role::Join);
        arrivals.iter().for_each(|arrival| self.edge(arrival.point, join, Edge::Flow));
        deciders.into_iter().for_each(|decider| self.edge(decider, join, Edge::Control));
        join
    }

    fn arrive(&mut self, values: &[Value]) -> Arrival {
        let leaves = self.all_leaves(values);
        let handovers = leaves.iter().map(|&leaf| self.guarded(Role::Handover, self.point, &[leaf])).collect();
        Arrival { point: self.point, leaves, handovers }
    }

    /// Gives nodes to the results or parameters that `arrivals` go to.
    fn merge(&mut self, values: &[Value], arrivals: &[Arrival]) -> Leaves {
        let define = |&value: &Value| self.define(value, |walker, _| walker.unguarded(Role::Merge));
        let merges: Leaves = values.iter().flat_map(define).collect();
        arrivals.iter().for_each(|arrival| self.connect(arrival, &merges));
        merges
    }

    /// Like [`merge`](Self::merge) where there will be no more arrivals. A leaf that they all bring does not depend on
    /// which way control came.
    fn merge_differences(&mut self, values: &[Value], arrivals: &[Arrival]) {
        for (at, merge) in self.merge(values, &[]).into_iter().enumerate() {
            match arrivals {
                [first, rest @ ..] if !rest.is_empty() && rest.iter().all(|it| it.leaves[at] == first.leaves[at]) => {
                    self.edge(first.leaves[at], merge, Edge::Value(0));
                }
                _ => arrivals.iter().for_each(|arrival| self.edge(arrival.handovers[at], merge, Edge::Value(0))),
            }
        }
    }

    fn connect(&mut self, arrival: &Arrival, merges: &[NodeId]) {
        arrival.handovers.iter().zip(merges).for_each(|(&leaf, &merge)| self.edge(leaf, merge, Edge::Value(0)));
    }
}
