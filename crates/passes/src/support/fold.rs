//! Folding of one existing instruction.

use seedance_ir::{Builder, Inst, InstData, Type, Values};
use smallvec::SmallVec;

use super::ValueMap;

/// If all the arguments of `inst` are constants, builds it again, which folds it if it can be folded. Returns whether
/// it did, and then `map` has the new results.
#[inline]
pub fn fold_inst(builder: &mut Builder<'_>, inst: Inst, map: &mut ValueMap) -> bool {
    let (args, results) = (builder.function.args(inst), builder.function.results(inst));
    if args.is_empty() || results.is_empty() || args.iter().any(|arg| arg.as_constant().is_none()) {
        return false;
    }
    let InstData { op, flags, span, .. } = builder.function[inst];
    let types: SmallVec<[Type; 2]> = results.iter().map(|&result| builder.type_of(result)).collect();
    let args = Values::from_slice(args);
    let outer = std::mem::replace(&mut builder.flags, flags);
    builder.span = span;
    let folded = builder.values(op, &args, &types);
    builder.flags = outer;
    map.insert_all(builder.function.results(inst), &folded);
    true
}
