//! Spreads `precise` backwards.
//!
//! Before: [`InstFlags::PRECISE`] is on the stores into precise variables and on the returns of precise functions.
//! After: it is on every arithmetic instruction that feeds one of those values, and on no store or return.
//!
//! Values are followed through regions, and through memory to every store into the same variable or global. They are
//! followed from a call's results to its arguments but, as GLSL specifies, not into the callee.

use rustc_hash::FxHashMap;
use seedance_ir::{Function, FunctionId, GlobalId, Inst, InstFlags, Local, Module, Op, Value};
use seedance_source::{Handle, SideTable};

use crate::support::{Structure, touches_of};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Memory {
    Global(GlobalId),
    /// A variable of the function at this position.
    Variable(usize, Value),
}

impl Memory {
    fn behind(function: &Function, position: usize, pointer: Value) -> Self {
        let root = function.root(pointer);
        root.as_global().map_or(Self::Variable(position, root), Self::Global)
    }
}

/// Values that must be precise, each with the position of its function.
type Demands = Vec<(usize, Value)>;

pub(crate) fn spread(module: &mut Module, functions: &[FunctionId]) {
    if !functions.iter().any(|&id| mentions_precise(&module.functions[id])) {
        return;
    }
    let structures: Vec<_> = functions.iter().map(|&id| Structure::of(&module.functions[id])).collect();
    let (mut demands, mut stored) = (Demands::new(), FxHashMap::<Memory, Demands>::default());
    for (position, &id) in functions.iter().enumerate() {
        let function = &mut module.functions[id];
        for &inst in &structures[position].insts {
            for touch in touches_of(function, inst).iter().filter(|touch| touch.writes) {
                let values = function.args(inst).iter().filter(|&&arg| arg != touch.pointer);
                let memory = Memory::behind(function, position, touch.pointer);
                stored.entry(memory).or_default().extend(values.map(|&value| (position, value)));
            }
            take_demand(function, inst, |value| demands.push((position, value)));
        }
    }

    let mut seen = vec![SideTable::<Local, bool>::default(); functions.len()];
    while let Some((position, value)) = demands.pop() {
        let Some(local) = value.as_local().filter(|&local| !std::mem::replace(&mut seen[position][local], true)) else {
            continue;
        };
        let function = &mut module.functions[functions[position]];
        let Some(inst) = function.producer(value).filter(|&inst| !function[inst].op.is_region()) else {
            demands.extend(structures[position].incoming(function, local).map(|value| (position, value)));
            continue;
        };
        let touches = touches_of(function, inst);
        for touch in &touches {
            demands.extend(stored.remove(&Memory::behind(function, position, touch.pointer)).unwrap_or_default());
        }
        if !touches.is_empty() {
            continue;
        }
        if matches!(function[inst].op, Op::Math(_)) {
            function[inst].flags |= InstFlags::PRECISE;
        }
        demands.extend(function.args(inst).iter().map(|&arg| (position, arg)));
    }
}

fn mentions_precise(function: &Function) -> bool {
    (0..function.inst_capacity()).any(|index| function[Inst::from_index(index)].flags.contains(InstFlags::PRECISE))
}

/// Gives `demand` the values that a precise store or return passes on, and clears its flag.
fn take_demand(function: &mut Function, inst: Inst, demand: impl FnMut(Value)) {
    if !function[inst].flags.contains(InstFlags::PRECISE) {
        return;
    }
    let args = function.args(inst);
    match function[inst].op {
        Op::Store | Op::MaskStore => &args[1..2],
        Op::Exit(_) => args,
        _ => return,
    }
    .iter()
    .copied()
    .for_each(demand);
    function[inst].flags -= InstFlags::PRECISE;
}
