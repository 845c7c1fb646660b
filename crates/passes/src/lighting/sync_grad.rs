//! Lowers `sync_grad`: to a memory barrier after each store, in its function or a callee, of a value computed from it
//! to buffer, shared or image memory, and otherwise to nothing.
//!
//! Callers are visited before their callees, and tell them which of their inputs come from a gradient.

use rustc_hash::{FxHashMap, FxHashSet};
use seedance_ir::{
    Function, FunctionId, ImageAction, ImageOp, ImageOperands, Inst, MemoryKinds, MemoryScope, Module, Op, Space, Value,
};
use smallvec::smallvec;

use super::flow::{Direction, Node, Summaries, Tracking};
use crate::support::{append, rebuild};

pub(super) fn lower(module: &mut Module) {
    let mut summaries = Summaries::new(Tracking::Values);
    let mut derived_inputs = FxHashMap::default();
    for id in module.reachable_functions().into_iter().rev() {
        let stores = derived_stores(module, id, &mut summaries, &mut derived_inputs);
        if !stores.is_empty() {
            module.edit(id, |module, function| add_barriers(module, function, &stores));
        }
    }
    super::expand_all(module, |op| op == Op::SyncGrad, |builder, inst| smallvec![builder.function.args(inst)[0]]);
}

/// The stores of a function that need a barrier. Adds to `derived_inputs` what it passes to its callees.
fn derived_stores(
    module: &Module,
    id: FunctionId,
    summaries: &mut Summaries,
    derived_inputs: &mut FxHashMap<FunctionId, FxHashSet<usize>>,
) -> FxHashMap<Inst, MemoryKinds> {
    let (function, mut stores) = (&module.functions[id], FxHashMap::default());
    let inputs = derived_inputs.remove(&id).unwrap_or_default();
    if inputs.is_empty() && !super::holds(function, |op| op == Op::SyncGrad) {
        return stores;
    }
    let (summary, insts) = (summaries.of(module, id), function.all_insts());
    let flow = &summary.flow;
    let gradients = insts.iter().filter(|&&inst| function[inst].op == Op::SyncGrad);
    let sources = gradients.flat_map(|&inst| flow.nodes(function.result(inst)));
    let derived = flow.search(Direction::Forward, sources.chain(inputs.iter().map(|&input| flow.inputs[input].1)));
    let is_derived = |node: Node| derived.holds(node);

    for &inst in &insts {
        if let Op::Call(callee) = function[inst].op {
            let passed = flow.call(inst).inputs.iter().enumerate().filter(|(_, node)| is_derived(**node));
            derived_inputs.entry(callee).or_default().extend(passed.map(|(input, _)| input));
        } else if let Some((value, kind)) = stored(module, function, inst)
            && flow.nodes(value).any(is_derived)
        {
            stores.insert(inst, kind);
        }
    }
    stores
}

/// What `inst` writes to memory that a barrier can order, and the kind of that memory.
fn stored(module: &Module, function: &Function, inst: Inst) -> Option<(Value, MemoryKinds)> {
    let args = function.args(inst);
    let (pointer, value) = match function[inst].op {
        Op::Store => (args[0], args[1]),
        Op::Atomic(atomic) => (args[0], *args[1..=atomic.operands()].last()?),
        Op::MaskStore => (args[2], args[1]),
        Op::Image(op @ ImageOp { action: ImageAction::Write, .. }) => {
            return Some((op.operand(args, ImageOperands::TEXEL)?, MemoryKinds::IMAGE));
        }
        _ => return None,
    };
    let kind = match module.types.as_pointer(module.type_of(function, pointer))?.0 {
        Space::Buffer | Space::Device => MemoryKinds::BUFFER,
        Space::Shared | Space::TaskPayload => MemoryKinds::SHARED,
        Space::Texel => MemoryKinds::IMAGE,
        _ => return None,
    };
    Some((value, kind))
}

fn add_barriers(module: &mut Module, function: &mut Function, stores: &FxHashMap<Inst, MemoryKinds>) {
    rebuild(module, function, |builder, inst| {
        append(builder, inst);
        if let Some(&kind) = stores.get(&inst) {
            let scope = if kind == MemoryKinds::SHARED { MemoryScope::Workgroup } else { MemoryScope::Device };
            builder.push(Op::MemoryBarrier(scope, kind), &[], &[]);
        }
    });
}
