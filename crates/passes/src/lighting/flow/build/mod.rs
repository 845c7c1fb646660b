//! Builds a [`Flow`] in one walk over the instructions.

mod accesses;

use std::ops::Range;

use rustc_hash::FxHashMap;
use seedance_ir::{Function, FunctionId, ImageAction, ImageOperands, Inst, Module, Op, Terminator, Type, Value};
use seedance_source::Handle;

use super::memory::Memory;
use super::{Call, Flow, Node, NodeData, Obstacle, Place, Port, Root, Summaries, Tracking};
use crate::lighting::differentiate::rules::{self, Rule};
use crate::support::Enclosing;

/// The indices of consecutive nodes.
type Nodes = Range<usize>;

pub(super) struct FlowBuilder<'a> {
    module: &'a Module,
    function: &'a Function,
    summaries: &'a mut Summaries,
    flow: Flow,
    sources: &'a [Value],
    held: Option<Value>,
    enclosing: Enclosing,
    results: Vec<Nodes>,
    memory: Memory,
    memory_inputs: FxHashMap<Place, Node>,
    /// In a loop, the reads so far. They also see the writes that come after them.
    loop_reads: Option<Vec<(Place, Node)>>,
    inst: Option<Inst>,
}

impl<'a> FlowBuilder<'a> {
    /// The function's callees must have been summarised.
    pub(super) fn new(module: &'a Module, function: &'a Function, summaries: &'a mut Summaries) -> Self {
        let (flow, enclosing, results, memory, memory_inputs) = Default::default();
        let (sources, held, loop_reads, inst) = (&[][..], None, None, None);
        Self {
            module,
            function,
            summaries,
            flow,
            sources,
            held,
            enclosing,
            results,
            memory,
            memory_inputs,
            loop_reads,
            inst,
        }
    }

    pub(super) fn stretch(mut self, insts: &[Inst], sources: &'a [Value], held: Option<Value>) -> Flow {
        (self.sources, self.held) = (sources, held);
        insts.iter().for_each(|&inst| self.visit(inst));
        self.flow
    }

    pub(super) fn whole_function(mut self) -> Flow {
        let function = self.function;
        let ports = |nodes: &[Nodes]| {
            let of_value = |(position, nodes): (usize, Nodes)| {
                nodes.enumerate().map(move |(leaf, node)| (Port::Value { position, leaf }, Node::from_index(node)))
            };
            nodes.iter().cloned().enumerate().flat_map(of_value).collect()
        };
        let params: Vec<_> = function.params(function.body()).iter().map(|&param| self.nodes(param)).collect();
        self.results = function.result_types.iter().map(|&ty| self.add_nodes(ty)).collect();
        (self.flow.inputs, self.flow.outputs) = (ports(&params), ports(&self.results));
        function[function.body()].insts.iter().for_each(|&inst| self.visit(inst));
        let lasting = self.memory.all().filter(|(place, _)| !matches!(place.root, Root::Variable(_)));
        self.flow.outputs.extend(lasting.map(|(place, node)| (Port::Memory(place), node)));
        self.flow
    }

    fn visit(&mut self, inst: Inst) {
        self.inst = Some(inst);
        let (op, args, results) = (self.function[inst].op, self.function.args(inst), self.function.results(inst));
        for &result in results {
            self.nodes(result);
        }
        match op {
            Op::Watch(_) if self.sources.contains(&results[0]) || self.held == Some(results[0]) => {}
            Op::WatchMemory(_) if self.sources.contains(&results[0]) => self.store(args[0], results[0]),
            Op::Variable(_) => self.flow.variables.extend(results),
            Op::Load | Op::WatchMemory(_) => self.load(args[0], results[0]),
            Op::Store => self.store(args[0], args[1]),
            Op::MaskStore => self.store(args[2], args[1]),
            Op::Atomic(atomic) => {
                results.iter().for_each(|&result| self.load(args[0], result));
                args[1..=atomic.operands()].iter().for_each(|&value| self.store(args[0], value));
            }
            Op::Intrinsic(intrinsic) => self.intrinsic(inst, intrinsic),
            Op::Interpolate(_) => {
                self.load(args[0], results[0]);
                self.compute(inst);
            }
            Op::Image(image) if matches!(image.action, ImageAction::Read | ImageAction::Write) => {
                let place = Place::of_image(self.function, args[0]);
                match image.operand(args, ImageOperands::TEXEL) {
                    Some(texel) => self.write_value(&place, texel),
                    None => self.read_value(&place, results[0]),
                }
            }
            Op::Extract(index) => {
                let (part, whole) = (self.member(args[0], index), self.nodes(args[0]));
                self.connect_to(part.unwrap_or(whole), results[0]);
            }
            Op::Insert(index) => self.insert(args[0], index, args[1], results[0]),
            Op::Construct => (0..).zip(args).for_each(|(index, &part)| self.fill(results[0], index, part)),
            Op::Call(callee) => self.call(inst, callee),
            Op::If { .. } | Op::Loop { .. } | Op::Switch(_) => self.region(inst),
            Op::Exit(terminator) => self.exit(terminator, args),
            _ => self.compute(inst),
        }
    }

    /// Connects the arguments to the results, as far as the operation's rule follows them.
    fn compute(&mut self, inst: Inst) {
        let (op, span) = (self.function[inst].op, self.function[inst].span);
        let (args, results) = (self.function.args(inst), self.function.results(inst));
        let Some(&first) = results.first() else { return };
        let gives_floats = self.type_of(first).component().is_none_or(|scalar| scalar.is_float());
        let obstacle = match rules::rule(op) {
            _ if self.summaries.tracking == Tracking::Values => None,
            Rule::Constant => return,
            Rule::Refused(what) => Some(Obstacle::NoDerivative { what, span }),
            Rule::Lowered => Some(Obstacle::Gradient),
            // A float that is rounded to an integer is constant, but an integer may hold the bits of one.
            _ if op == Op::Convert && !gives_floats && self.is_float(args[0]) => return,
            _ => None,
        };
        for (position, &arg) in args.iter().enumerate() {
            for (index, &result) in results.iter().enumerate() {
                if self.summaries.tracking == Tracking::Values || rules::follows(op, position, index) {
                    let (from, to) = (self.nodes(arg), self.nodes(result));
                    self.connect(from, to, obstacle);
                }
            }
        }
    }

    fn insert(&mut self, composite: Value, index: u32, part: Value, result: Value) {
        let replaced = self.member(result, index).unwrap_or_default();
        for (from, to) in self.nodes(composite).zip(self.nodes(result)).filter(|(_, to)| !replaced.contains(to)) {
            self.flow.add_edge(Node::from_index(from), Node::from_index(to), None);
        }
        self.fill(result, index, part);
    }

    fn fill(&mut self, composite: Value, index: u32, part: Value) {
        let (from, member, whole) = (self.nodes(part), self.member(composite, index), self.nodes(composite));
        self.connect(from, member.unwrap_or(whole), None);
    }

    fn region(&mut self, inst: Inst) {
        let (op, args, blocks) = (self.function[inst].op, self.function.args(inst), self.function.blocks_of(inst));
        let is_loop = matches!(op, Op::Loop { .. });
        if is_loop {
            self.pass(args, self.function.params(blocks[0]));
        } else {
            blocks.iter().for_each(|&block| self.pass(&args[1..], self.function.params(block)));
            self.function.results(inst).iter().for_each(|&result| self.choose(args[0], result));
        }
        let is_outermost_loop = is_loop && self.loop_reads.is_none();
        if is_outermost_loop {
            self.loop_reads = Some(Vec::new());
        }
        let outer = self.enclosing;
        for (block, around) in outer.blocks_of(self.function, inst) {
            self.enclosing = around;
            self.function[block].insts.iter().for_each(|&inst| self.visit(inst));
        }
        self.enclosing = outer;
        if is_outermost_loop {
            self.loop_reads.take().into_iter().flatten().for_each(|(place, node)| self.see_writes(&place, node));
        }
    }

    fn exit(&mut self, terminator: Terminator, args: &[Value]) {
        if terminator == Terminator::Return {
            for (&arg, to) in args.iter().zip(self.results.clone()) {
                let from = self.nodes(arg);
                self.connect(from, to, None);
            }
        } else if let Some(target) = self.enclosing.target(self.function, terminator) {
            self.pass(args, target.values(self.function));
        }
    }

    fn call(&mut self, inst: Inst, callee: FunctionId) {
        let (summary, mut call) = (self.summaries.known[&callee].clone(), Call::default());
        for (port, _) in &summary.flow.inputs {
            let node = self.add_node();
            match *port {
                Port::Value { position, leaf } => {
                    if let Some(from) = self.nodes(self.function.args(inst)[position]).nth(leaf) {
                        self.flow.add_edge(Node::from_index(from), node, None);
                    }
                }
                Port::Memory(ref place) => self.read(place, node),
            }
            call.inputs.push(node);
        }
        for (port, _) in &summary.flow.outputs {
            call.outputs.push(match *port {
                Port::Value { position, leaf } => {
                    Node::from_index(self.nodes(self.function.results(inst)[position]).start + leaf)
                }
                Port::Memory(ref place) => {
                    let (written, write) = (self.add_node(), self.write(place));
                    self.flow.add_edge(written, write, None);
                    written
                }
            });
        }
        for link in &summary.links {
            self.flow.add_edge(call.inputs[link.input], call.outputs[link.output], link.obstacle);
        }
        self.flow.calls.insert(inst, call);
    }

    /// `chooser` decides which value `result` has, but does not move it.
    fn choose(&mut self, chooser: Value, result: Value) {
        if self.summaries.tracking == Tracking::Values {
            self.pass(&[chooser], &[result]);
        }
    }

    fn pass(&mut self, values: &[Value], targets: &[Value]) {
        for (&value, &target) in values.iter().zip(targets) {
            let from = self.nodes(value);
            self.connect_to(from, target);
        }
    }

    fn connect_to(&mut self, from: Nodes, target: Value) {
        let to = self.nodes(target);
        self.connect(from, to, None);
    }

    /// Leaf by leaf where both sides have as many, and otherwise each with each.
    fn connect(&mut self, from: Nodes, to: Nodes, obstacle: Option<Obstacle>) {
        for (leaf, source) in from.clone().enumerate() {
            let targets = if from.len() == to.len() { to.start + leaf..to.start + leaf + 1 } else { to.clone() };
            targets.for_each(|target| self.flow.add_edge(Node::from_index(source), Node::from_index(target), obstacle));
        }
    }

    fn member(&mut self, composite: Value, index: u32) -> Option<Nodes> {
        let nodes = Some(self.nodes(composite)).filter(|nodes| nodes.len() > 1)?;
        let member = self.summaries.leaves.of_member(&self.module.types, self.type_of(composite), index)?;
        Some(nodes.start + member.start..nodes.start + member.end)
    }

    fn nodes(&mut self, value: Value) -> Nodes {
        if value.as_local().is_none() {
            return Nodes::default();
        }
        self.flow.values.get(&value).cloned().unwrap_or_else(|| {
            let nodes = self.add_nodes(self.type_of(value));
            self.flow.values.insert(value, nodes.clone());
            nodes
        })
    }

    fn add_nodes(&mut self, ty: Type) -> Nodes {
        let first = self.flow.graph.len();
        for _ in self.summaries.leaves.of(&self.module.types, ty).iter() {
            self.add_node();
        }
        first..self.flow.graph.len()
    }

    fn add_node(&mut self) -> Node {
        self.flow.graph.push(NodeData { inst: self.inst, ..NodeData::default() })
    }

    fn type_of(&self, value: Value) -> Type {
        self.module.type_of(self.function, value)
    }

    fn is_float(&self, value: Value) -> bool {
        self.type_of(value).component().is_some_and(|scalar| scalar.is_float())
    }
}
