//! Gives calls copies of their functions, so that what one call passes is not mixed up with what another does.

use seedance_ir::{Function, FunctionId, Inst, Module, Op};
use seedance_source::SideTable;

/// How many instructions the copies may add up to.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub(crate) per_instruction: usize,
    pub(crate) besides: usize,
}

/// For copies that are only looked at.
const GENEROUS: Budget = Budget { per_instruction: 16, besides: 200_000 };

/// Separates the wanted calls from all others, until the shader has grown as far as it may.
pub(crate) fn separate(
    module: &mut Module,
    budget: Budget,
    is_wanted: impl Fn(&Module, &Function, Inst) -> bool,
) -> Separated {
    let (functions, mut callers) = (module.reachable_functions(), SideTable::<FunctionId, usize>::default());
    functions.iter().flat_map(|&id| module.callees(id)).for_each(|callee| callers[callee] += 1);
    let size: usize = functions.iter().map(|&id| module.functions[id].inst_capacity()).sum();
    let (mut room, mut outcome) = (budget.per_instruction * size + budget.besides, Separated::Nothing);
    // A function's callers are all known before its own calls are looked at, and it is copied before they change.
    let mut copies = SideTable::<FunctionId, Vec<FunctionId>>::default();
    for &original in functions.iter().rev() {
        for id in std::mem::take(&mut copies[original]).into_iter().chain([original]) {
            for inst in module.functions[id].all_insts() {
                let Op::Call(callee) = module.functions[id][inst].op else { continue };
                if callers[callee] == 1 || !is_wanted(module, &module.functions[id], inst) {
                    continue;
                }
                let Some(left) = room.checked_sub(module.functions[callee].inst_capacity() + 1) else {
                    outcome = Separated::Some;
                    continue;
                };
                module.callees(callee).into_iter().for_each(|inner| callers[inner] += 1);
                let copy = module.functions.push(module.functions[callee].clone());
                module.functions[id][inst].op = Op::Call(copy);
                copies[callee].push(copy);
                callers[callee] -= 1;
                (room, outcome) = (left, if outcome == Separated::Some { outcome } else { Separated::All });
            }
        }
    }
    outcome
}

/// Which of the wanted calls that shared a function got their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Separated {
    /// There were none.
    Nothing,
    Some,
    All,
}

/// Returns whether each function now has one call.
pub(crate) fn separate_all(modules: &mut [Module]) -> bool {
    let outcomes: Vec<_> = modules.iter_mut().map(|module| separate(module, GENEROUS, |_, _, _| true)).collect();
    !outcomes.contains(&Separated::Some)
}
