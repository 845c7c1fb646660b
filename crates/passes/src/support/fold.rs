//! Folding that respects `precise`.

use seedance_ir::fold::{Folded, fold};
use seedance_ir::{Function, Inst, InstFlags, Math, Module, Op, Scalar, Type, Value};
use smallvec::SmallVec;

/// The results of `inst` if its arguments were `args`, where they are all constants and it can be folded.
#[inline]
pub fn fold_inst(module: &mut Module, function: &Function, inst: Inst, args: &[Value]) -> Option<Folded> {
    if args.is_empty() || args.iter().any(|arg| arg.as_constant().is_none()) {
        return None;
    }
    let types: SmallVec<[Type; 2]> = function.results(inst).iter().map(|&it| module.type_of(function, it)).collect();
    let is_float = module.type_of(function, args[0]).component().is_some_and(Scalar::is_float);
    match function[inst].op {
        Op::Math(op) if is_float && function[inst].flags.contains(InstFlags::PRECISE) && !is_exact(op) => None,
        op => fold(module, op, args, &types),
    }
}

/// Whether the evaluator and every device give the same bits for `op` on floats.
fn is_exact(op: Math) -> bool {
    use Math::*;
    matches!(op, Neg | Add | Sub | Mul | Scale | Abs | Sign | Floor | Ceil | Trunc | RoundEven | Min | Max | Clamp)
        || matches!(op, Eq | Ne | Lt | Le | Gt | Ge | IsNan | IsInf | Step | Transpose)
}
