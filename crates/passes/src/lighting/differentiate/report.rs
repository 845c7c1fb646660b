//! The diagnostics about gradients.

use seedance_ir::{Function, Inst, Module, Op, Value};
use seedance_source::Diagnostic;

use super::activity::Activity;
use super::rules::SHARED_MEMORY;
use crate::lighting::codes::{ALWAYS_ZERO, NO_DERIVATIVE, UNKNOWN_VARIABLE};
use crate::lighting::flow::{Node, Obstacle};

/// Steps of a path after this many, on either side of what blocks it, are not shown.
const MAX_STEPS: usize = 4;

/// The error, if a way from a variable to the value of one of `gradients` has no derivative.
pub(super) fn obstruction(
    module: &Module,
    function: &Function,
    activity: &Activity<'_>,
    gradients: &[Inst],
) -> Option<Diagnostic> {
    let (flow, (edge, varied)) = (activity.flow, activity.blockage()?);
    let Obstacle::NoDerivative { what, span } = edge.obstacle else { unreachable!("a gradient blocks nothing") };
    let (mut before, after): (Vec<_>, Vec<_>) =
        (varied.way_back(edge.from).collect(), activity.useful.way_back(edge.to).collect());
    before.reverse();
    let watch = flow.inst(before[0]).expect("a way starts at a watch");
    let asks = |gradient: &&Inst| flow.nodes(function.args(**gradient)[0]).any(|y| Some(&y) == after.last());
    let gradient = *gradients.iter().find(asks).expect("a way ends at a gradient");
    let name = variable_name(module, function, function.result(watch));

    let mut error = NO_DERIVATIVE
        .at(span, format!("the gradient by `{name}` passes through {what}, which has no derivative"))
        .label(if what == SHARED_MEMORY { "the value is stored here" } else { "this has no derivative" })
        .also(function[watch].span, format!("`{name}` gets its value here"));
    let steps = |nodes: &[Node]| {
        let mut insts: Vec<_> =
            nodes.iter().filter_map(|&node| flow.inst(node)).filter(|&inst| inst != watch).collect();
        insts.dedup();
        let steps = insts.into_iter().filter(|&inst| function[inst].span != span);
        steps.filter_map(|inst| Some((function[inst].span, step(module, function, inst)?))).take(MAX_STEPS).collect()
    };
    let mut shown: Vec<_> = [&before, &after].into_iter().flat_map(|nodes| -> Vec<_> { steps(nodes) }).collect();
    shown.dedup();
    for (span, words) in shown {
        error = error.also(span, words);
    }
    let error = error.also(function[gradient].span, "and reaches this gradient");
    Some(if what == SHARED_MEMORY {
        error.help("use a local copy of the value, or treat what is read back as a constant with `no_grad(...)`")
    } else {
        error.help("to treat the result as a constant, wrap it in `no_grad(...)`")
    })
}

/// Words for those steps of a path that are hard to see in the source.
fn step(module: &Module, function: &Function, inst: Inst) -> Option<String> {
    Some(match function[inst].op {
        Op::Call(callee) => format!("it passes through `{}`", &module.names[module.functions[callee].name?]),
        Op::Store => "it is stored here".to_owned(),
        Op::Load | Op::Atomic(_) => "it is read back here".to_owned(),
        Op::Image(_) => "it passes through this image".to_owned(),
        _ => return None,
    })
}

pub(super) fn always_zero(module: &Module, function: &Function, gradient: Inst) -> Diagnostic {
    let mut variables = function.args(gradient)[1..].to_vec();
    variables.retain(|&variable| function.producer(variable).is_some());
    variables.sort();
    let names: Vec<_> = variables.iter().map(|&variable| variable_name(module, function, variable)).collect();
    let warning = ALWAYS_ZERO
        .at(function[gradient].span, "this gradient is always zero")
        .label(format!("the value does not vary with `{}`", names.join("` or `")))
        .note("a gradient follows the variable: what it was copied from, conditions and integers are constants");
    variables.iter().zip(names).fold(warning, |warning, (&variable, name)| {
        let span = function.producer(variable).map(|watch| function[watch].span).unwrap_or_default();
        warning.also(span, format!("only what is computed from `{name}` after this counts"))
    })
}

pub(super) fn unknown_variable(function: &Function, gradient: Inst) -> Diagnostic {
    UNKNOWN_VARIABLE
        .at(function[gradient].span, "the variable of this gradient may not have been initialized")
        .help("copy it to a new variable, and take the gradient by the copy")
}

fn variable_name<'a>(module: &'a Module, function: &Function, variable: Value) -> &'a str {
    match function.producer(variable).map(|watch| function[watch].op) {
        Some(Op::Watch(name) | Op::WatchMemory(name)) => &module.names[name],
        _ => "x",
    }
}
