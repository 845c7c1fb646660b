//! `-fnan-clamp`: `min`, `max` and `clamp` on floats prefer a number to a NaN.
//!
//! It only picks one of the results that GLSL allows, so it may run at any point, but it should come before folding.

use seedance_ir::{Math, Module, Op, Scalar};

pub fn nan_clamp(module: &mut Module) {
    for id in module.reachable_functions() {
        module.edit(id, |module, function| {
            for inst in function.all_insts() {
                let preferring_numbers = match function[inst].op {
                    Op::Math(Math::Min) => Math::NanMin,
                    Op::Math(Math::Max) => Math::NanMax,
                    Op::Math(Math::Clamp) => Math::NanClamp,
                    _ => continue,
                };
                if module.type_of(function, function.result(inst)).component().is_some_and(Scalar::is_float) {
                    function[inst].op = Op::Math(preferring_numbers);
                }
            }
        });
    }
}
