//! Tangents through calls.
//!
//! An active call goes to a *variant* of its callee: a copy with more parameters and results, which has been swept.
//! Calls with the same pattern of active inputs and outputs share a variant, even across sweeps.

use rustc_hash::FxHashMap;
use seedance_ir::{Builder, Function, FunctionId, GlobalId, Inst, InstFlags, Module, Op, Type, Values};

use super::activity::{self, Activity, Groups};
use super::shadows::ShadowKey;
use super::sweep::{Context, Sweep};
use super::tangents::{Variable, Variables};
use crate::lighting::flow::{Node, Port, Summaries, Tracking};

/// All that the code of a variant depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Pattern {
    callee: FunctionId,
    variables: Variables,
    /// The active groups of each input and output of the callee's flow.
    inputs: Vec<Groups>,
    outputs: Vec<Groups>,
    /// The globals that the callee uses and the caller has shadows of, each with the group.
    shadows: Vec<(GlobalId, usize)>,
    level: u32,
    flags: InstFlags,
}

/// What the sweeps of one module share.
pub(super) struct Variants {
    pub(super) summaries: Summaries,
    pub(super) shadow_globals: FxHashMap<ShadowKey, GlobalId>,
    known: FxHashMap<Pattern, FunctionId>,
    /// Those that have no body yet.
    pending: Vec<(Pattern, FunctionId)>,
    /// How many more instructions may be made.
    budget: usize,
}

impl Variants {
    pub(super) fn new(budget: usize) -> Self {
        let (summaries, (shadow_globals, known, pending)) = (Summaries::new(Tracking::Derivatives), Default::default());
        Self { summaries, shadow_globals, known, pending, budget }
    }

    pub(super) fn spend(&mut self, insts: usize) {
        self.budget = self.budget.saturating_sub(insts);
    }

    fn request(&mut self, module: &mut Module, pattern: Pattern) -> FunctionId {
        *self.known.entry(pattern).or_insert_with_key(|pattern| {
            let id = module.functions.push(Function::default());
            self.pending.push((pattern.clone(), id));
            id
        })
    }

    /// Gives every variant its body, unless the budget runs out.
    pub(super) fn finish(&mut self, module: &mut Module) -> Option<()> {
        while self.budget > 0 {
            let Some((pattern, id)) = self.pending.pop() else { return Some(()) };
            module.functions[id] = self.build(module, pattern);
            self.spend(module.functions[id].inst_capacity());
        }
        None
    }

    fn build(&mut self, module: &mut Module, pattern: Pattern) -> Function {
        // A copy has the same handles, so the original's flow describes it.
        let (mut function, summary) =
            (module.functions[pattern.callee].clone(), self.summaries.of(module, pattern.callee));
        let flow = &summary.flow;
        let sources =
            (0..pattern.variables.len()).map(|group| nodes(&flow.inputs, &pattern.inputs, move |all| all.holds(group)));
        let goals = nodes(&flow.outputs, &pattern.outputs, |groups| !groups.is_empty());
        let activity = Activity::new(flow, activity::varied(flow, sources), goals);

        let body = function.body();
        let (insts, params) = (std::mem::take(&mut function[body].insts), Values::from_slice(function.params(body)));
        let builder = Builder { flags: pattern.flags, ..Builder::new(module, &mut function, body) };
        let context = Context { activity: &activity, level: pattern.level, variants: self };
        let mut sweep = Sweep::new(builder, pattern.variables, context);
        let types: Vec<_> = params.iter().map(|&param| sweep.type_of(param)).collect();
        let received = sweep.by_position(&types, &flow.inputs, &pattern.inputs);
        sweep.receive(&params, received, |function, ty| function.add_param(body, ty));
        let types = sweep.function().result_types.clone();
        sweep.returned = sweep.by_position(&types, &flow.outputs, &pattern.outputs);
        let carriers =
            types.iter().zip(&sweep.returned).flat_map(|(&ty, &groups)| sweep.tangents.carrier_types(ty, groups));
        let carriers: Vec<_> = carriers.collect();
        sweep.add_shadows(&pattern.shadows);
        insts.into_iter().for_each(|inst| sweep.visit(inst));
        function.result_types.extend(carriers);
        function
    }
}

/// The nodes of those `ports` whose `groups` are wanted.
fn nodes(ports: &[(Port, Node)], groups: &[Groups], is_wanted: impl Fn(Groups) -> bool) -> impl Iterator<Item = Node> {
    ports.iter().zip(groups).filter(move |(_, groups)| is_wanted(**groups)).map(|(&(_, node), _)| node)
}

impl Sweep<'_, '_> {
    pub(super) fn call(&mut self, inst: Inst, callee: FunctionId) {
        let (activity, builder) = (self.context.activity, &self.tangents.builder);
        let (summary, call) = (self.context.variants.summaries.of(builder.module, callee), activity.flow.call(inst));
        let [inputs, outputs]: [Vec<_>; 2] =
            [&call.inputs, &call.outputs].map(|nodes| nodes.iter().map(|&node| activity.of_node(node)).collect());
        let used = summary.reads.union(&summary.writes);
        let mut shadows: Vec<_> =
            used.flat_map(|&global| Groups::ALL.iter().map(move |group| (global, group))).collect();
        shadows.retain(|&(global, group)| self.shadows.contains_key(&(global.into(), group)));
        shadows.sort();
        // Even a constant that is stored over an active value changes the shadow.
        let writes_shadow = shadows.iter().any(|(global, _)| summary.writes.contains(global));
        if !writes_shadow && outputs.iter().all(|groups| groups.is_empty()) {
            return self.keep(inst);
        }

        let [args, results] = [self.function().args(inst), self.function().results(inst)].map(Values::from_slice);
        let types = |values: &Values| values.iter().map(|&value| self.type_of(value)).collect::<Vec<_>>();
        let sent = self.by_position(&types(&args), &summary.flow.inputs, &inputs);
        let received = self.by_position(&types(&results), &summary.flow.outputs, &outputs);
        // What the callee cannot see must not keep calls from sharing a variant.
        let as_seen = |Variable { lanes, memory }: Variable| Variable {
            lanes,
            memory: memory.filter(|(global, _)| summary.reads.contains(global)),
        };
        let variables = self.tangents.variables.iter().cloned().map(as_seen).collect();
        let level = if shadows.is_empty() && summary.writes.is_empty() { 0 } else { self.context.level };
        let pattern = Pattern { callee, variables, inputs, outputs, shadows, level, flags: builder.flags };
        let variant = self.context.variants.request(self.tangents.builder.module, pattern);

        self.builder().function[inst].op = Op::Call(variant);
        self.send(inst, 0, sent);
        self.keep(inst);
        self.receive(&results, received, |function, ty| function.add_result(inst, ty));
    }

    /// The groups that each parameter or result, of these `types`, carries tangents for, given those of the `ports`.
    fn by_position(&self, types: &[Type], ports: &[(Port, Node)], groups: &[Groups]) -> Vec<Groups> {
        let mut all = vec![Groups::default(); types.len()];
        for ((port, _), &groups) in ports.iter().zip(groups) {
            if let Port::Value { position, .. } = *port {
                all[position] = Groups::union([all[position], self.if_float(types[position], groups)]);
            }
        }
        all
    }
}
