//! Removes the results that no call uses and the parameters that their function does not use, with all dead code.
//!
//! Callers decide which results are needed, so they go first; callees decide which arguments are, so they then go
//! first. A parameter that is given one constant by every call is unused after [`constants`](crate::constants).

use seedance_ir::{Function, FunctionId, Inst, InstFlags, Local, Module, Op, Terminator, Value};
use seedance_source::SideTable;

use crate::dead::{self, Keep};
use crate::support::Summaries;

/// For each function, which of its results or parameters stay.
type Wanted = SideTable<FunctionId, Vec<bool>>;

/// `functions` are the reachable ones, each after its callees.
pub(crate) fn trim(module: &mut Module, functions: &[FunctionId], summaries: &Summaries) {
    if functions.len() == 1 {
        return;
    }
    let (mut results, mut is_operand) = (Wanted::default(), SideTable::<FunctionId, bool>::default());
    functions.iter().for_each(|&id| results[id] = vec![false; module.functions[id].result_types.len()]);
    for &id in functions.iter().rev() {
        module.edit(id, |module, function| {
            if trim_results(function, &results[id]) {
                dead::remove(module, function, Keep::OnlyEffects(summaries));
            }
            let (insts, is_used) = uses(function);
            for (call, callee) in calls(function, &insts) {
                is_operand[callee] |= function[call].flags.contains(InstFlags::STAND_IN);
                results[callee].iter_mut().zip(function.results(call)).for_each(|(it, &result)| *it |= is_used(result));
            }
        });
    }

    let mut params = Wanted::default();
    for &id in functions {
        module.edit(id, |module, function| {
            let mut dropped_args = false;
            for (call, callee) in calls(function, &function.all_insts()) {
                function.retain_results(call, |position, _| results[callee][position]);
                function.retain_args(call, |position, _| params[callee][position]);
                dropped_args |= params[callee].contains(&false);
            }
            if dropped_args {
                dead::remove(module, function, Keep::OnlyEffects(summaries));
            }
            let (body, (_, is_used)) = (function.body(), uses(function));
            let is_used = |param| is_operand[id] || is_used(param);
            params[id] = function.params(body).iter().map(|&param| is_used(param)).collect();
            function.retain_params(body, |_, param| is_used(param));
        });
    }
}

/// Returns whether any went.
fn trim_results(function: &mut Function, wanted: &[bool]) -> bool {
    if !wanted.contains(&false) {
        return false;
    }
    for inst in function.all_insts() {
        if function[inst].op == Op::Exit(Terminator::Return) {
            function.retain_args(inst, |position, _| wanted[position]);
        }
    }
    function.tag = function.tag.filter(|_| wanted[0]);
    function.result_types =
        function.result_types.iter().zip(wanted).filter_map(|(&ty, &it)| it.then_some(ty)).collect();
    true
}

/// The instructions of `function`, and a test of whether any of them uses a value.
fn uses(function: &Function) -> (Vec<Inst>, impl Fn(Value) -> bool + use<>) {
    let (insts, mut used) = (function.all_insts(), SideTable::<Local, bool>::with_len(function.local_capacity()));
    let args = insts.iter().flat_map(|&inst| function.args(inst));
    args.filter_map(|arg| arg.as_local()).for_each(|local| used[local] = true);
    (insts, move |value: Value| value.as_local().is_some_and(|local| used[local]))
}

fn calls(function: &Function, insts: &[Inst]) -> Vec<(Inst, FunctionId)> {
    let callee = |inst: Inst| if let Op::Call(callee) = function[inst].op { Some((inst, callee)) } else { None };
    insts.iter().filter_map(|&inst| callee(inst)).collect()
}
