//! Rough costs, for the passes that trade size against speed.

use seedance_ir::{Function, Inst, Math, Op};

/// The size of `inst` without the blocks it owns, where an addition is 1.
pub(crate) fn size_of(function: &Function, inst: Inst) -> u32 {
    let (args, results) = (function.args(inst).len() as u32, function.results(inst).len() as u32);
    match function[inst].op {
        Op::If { .. } | Op::Switch(_) => 2 + results,
        Op::Loop { .. } => 4 + args,
        Op::Call(_) => results.max(1) + args / 4,
        Op::Exit(_) => 0,
        _ => 1,
    }
}

/// The time that a speculatable instruction takes, where a scalar addition is 1.
pub(crate) fn time_of(function: &Function, inst: Inst) -> u32 {
    use Math::*;
    let result = function.results(inst).first().and_then(|result| result.as_local());
    let lanes = result.and_then(|local| function.local_type(local).as_numeric()).map_or(1, |it| it.components().into());
    match function[inst].op {
        Op::Construct | Op::Extract(_) | Op::Insert(_) | Op::Shuffle(_) | Op::Bitcast | Op::Access | Op::Exit(_) => 0,
        Op::Math(Neg | Abs) => 0,
        Op::Math(Div | Sqrt | InverseSqrt | Exp | Exp2 | Log | Log2 | Sin | Cos | Normalize | MatMul) => 4 * lanes,
        Op::Math(Dot | Cross | Mix | Reflect | FaceForward) => 3 * lanes,
        Op::Math(Mod | Pow | Tan | SmoothStep | Length | Distance | Refract) => 8 * lanes,
        Op::Math(Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh) => 16 * lanes,
        Op::Math(Determinant | Inverse) => 16 * lanes,
        _ => lanes,
    }
}
