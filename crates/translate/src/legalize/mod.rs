//! Rewrites what naga lacks in terms of what it has. The result is valid IR that computes the same.

mod arithmetic;
mod bitcasts;
mod composites;
mod constants;
mod handles;
mod images;
mod inverse;
mod undefined;

use seedance_ir::{Builder, Inst, Math, Module, Op, Value, Values};
use seedance_passes::support::{ValueMap, append, debug_verify, rebuild};
use seedance_passes::{Goal, Pass, run_only};

use crate::Language;

pub(crate) fn run(module: &mut Module, language: Language) {
    remove_dead_code_and_tags(module);
    handles::specialize(module);
    debug_verify(module, "specializing for handles");
    images::separate(module);
    debug_verify(module, "separating samplers");
    // The operations that make up a constant may be among those that are rewritten below.
    let fixed = constants::Fixed::of(module, language);
    constants::expand(module, &fixed);
    let mut inverses = inverse::Functions::default();
    rewrite(module, |builder, inst| {
        undefined::mend(builder, inst);
        let args = Values::from_slice(builder.function.args(inst));
        match builder.function[inst].op {
            Op::Bitcast | Op::Math(Math::PackDouble2x32 | Math::UnpackDouble2x32) => {
                let (from, to) = (builder.type_of(args[0]), builder.type_of(builder.function.result(inst)));
                let (_, to) = from.as_numeric().zip(to.as_numeric())?;
                Some(one(bitcasts::reinterpret(builder, args[0], to)))
            }
            Op::Math(op) => arithmetic::expand(builder, op, &args, &mut inverses),
            op => composites::expand(builder, op, &args).map(one),
        }
    });
    // The builder has folded some of those into constants again.
    constants::expand(module, &fixed);
    debug_verify(module, "expanding operations");
    remove_dead_code_and_tags(module);
}

fn remove_dead_code_and_tags(module: &mut Module) {
    run_only(module, &[Pass::Dead], Goal::Size);
}

/// Offers every instruction to `replace`, which builds what takes its place and gives the results, or keeps it.
fn rewrite(module: &mut Module, mut replace: impl FnMut(&mut Builder<'_>, Inst) -> Option<Values>) {
    for id in module.reachable_functions() {
        module.edit(id, |module, function| {
            let mut map = ValueMap::default();
            rebuild(module, function, |builder, inst| {
                map.apply(builder.function, inst);
                match replace(builder, inst) {
                    Some(values) => map.insert_all(builder.function.results(inst), &values),
                    None => append(builder, inst),
                }
            });
        });
    }
}

fn one(value: Value) -> Values {
    Values::from_slice(&[value])
}
