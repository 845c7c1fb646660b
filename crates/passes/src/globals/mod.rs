//! Turns globals into constants and variables, which the other passes can do more with.
//!
//! - Stores into a private global that nothing reads are removed.
//! - A constant that the entry point stores into a private global, before anything else can touch that, becomes its
//!   initializer. A private global that is then never stored into is a table, whose entries are constants.
//! - A private global that only the entry point uses becomes a variable of it.
//! - So does a plain output that only the entry point uses, if it is read or stored in parts and
//!   [always written](outputs). It is stored at each return. Stages whose outputs are seen before then are left alone.

mod outputs;

use seedance_ir::{
    Builder, Function, FunctionId, Global, GlobalId, Inst, InstFlags, Module, Op, Space, Stage, Terminator, Value,
};
use seedance_source::SideTable;

use crate::support::{GlobalSet, Summaries, append, rebuild, redirect, retain_insts, touches_of};

/// `functions` are the reachable ones. Returns those that it changed.
pub(crate) fn localize(module: &mut Module, functions: &[FunctionId], summaries: &Summaries) -> Vec<FunctionId> {
    let (entry, mut changed) = (module.entry.function, Vec::new());
    let is_private = |module: &Module, global: GlobalId| module.globals[global].space == Space::Private;
    let is_unread = |module: &Module, global| is_private(module, global) && !summaries[entry].reads.contains(global);
    for &id in functions {
        if summaries[id].writes.iter().any(|global| is_unread(module, global)) {
            module.edit(id, |module, function| {
                retain_insts(function, &mut |function, inst| {
                    !stored_global(function, inst).is_some_and(|global| is_unread(module, global))
                });
            });
            changed.push(id);
        }
    }
    module.edit(entry, |module, function| {
        let adopted = adopt_initializers(module, function, summaries);
        let chosen = choose_locals(module, function, summaries);
        changed.extend((adopted || !chosen.is_empty()).then_some(entry));
        make_variables(module, function, &chosen);
    });
    changed
}

fn stored_global(function: &Function, inst: Inst) -> Option<GlobalId> {
    (function[inst].op == Op::Store).then(|| function.root(function.args(inst)[0]))?.as_global()
}

/// Adds to `touched` the globals that `inst` reads or writes through a callee.
fn note_call(touched: &mut GlobalSet, function: &Function, inst: Inst, summaries: &Summaries) {
    if let Op::Call(callee) = function[inst].op {
        touched.insert_all(&summaries[callee].reads);
        touched.insert_all(&summaries[callee].writes);
    }
}

fn touched_globals(function: &Function, inst: Inst) -> impl Iterator<Item = GlobalId> {
    touches_of(function, inst).into_iter().filter_map(|touch| function.root(touch.pointer).as_global())
}

fn adopt_initializers(module: &mut Module, function: &mut Function, summaries: &Summaries) -> bool {
    let (body, mut touched) = (function.body(), GlobalSet::default());
    let mut insts = std::mem::take(&mut function[body].insts);
    let count = insts.len();
    insts.retain(|&inst| {
        if let (Op::Store, &[pointer, value]) = (function[inst].op, function.args(inst))
            && let Some((global, constant)) = pointer.as_global().zip(value.as_constant())
            && module.globals[global].space == Space::Private
            && !touched.contains(global)
        {
            module.globals[global].initializer = Some(constant);
            return false;
        }
        let mut note = |inst| {
            note_call(&mut touched, function, inst, summaries);
            touched_globals(function, inst).for_each(|global| touched.insert(global));
        };
        note(inst);
        function.blocks_of(inst).into_iter().for_each(|block| function.walk(block, &mut note));
        true
    });
    function[body].insts = insts;
    function[body].insts.len() != count
}

/// The globals that are to be variables of the entry point, `function`.
fn choose_locals(module: &Module, function: &Function, summaries: &Summaries) -> Vec<GlobalId> {
    let (mut shared, mut written, mut reworked) = (GlobalSet::default(), GlobalSet::default(), GlobalSet::default());
    function.walk(function.body(), &mut |inst| {
        note_call(&mut shared, function, inst, summaries);
        for global in touched_globals(function, inst) {
            match function[inst].op {
                _ if function[inst].flags.contains(InstFlags::VOLATILE) => shared.insert(global),
                Op::Store if function.args(inst)[0] == global.into() => written.insert(global),
                Op::Store => [&mut written, &mut reworked].into_iter().for_each(|set| set.insert(global)),
                Op::Load => reworked.insert(global),
                _ => shared.insert(global),
            }
        }
    });
    let shows_outputs_early = matches!(module.entry.stage, Stage::TessControl | Stage::Geometry);
    let qualifies = |&id: &GlobalId| match &module.globals[id] {
        global if shared.contains(id) || global.decorations.raw.is_some() => false,
        output if output.space == Space::Output => {
            let is_plain = output.decorations.built_in.is_none() && output.ty().as_numeric().is_some();
            is_plain && reworked.contains(id) && !shows_outputs_early
        }
        global => global.space == Space::Private,
    };
    let (mut outputs, mut chosen): (Vec<_>, _) =
        written.iter().filter(qualifies).partition(|&id| module.globals[id].space == Space::Output);
    outputs::retain_written(module, function, &mut outputs);
    chosen.append(&mut outputs);
    chosen
}

fn make_variables(module: &mut Module, function: &mut Function, globals: &[GlobalId]) {
    if globals.is_empty() {
        return;
    }
    let start = function.add_block();
    let (mut builder, mut variables) =
        (Builder::new(module, function, start), SideTable::<_, Option<Value>>::default());
    for &id in globals {
        let Global { name, initializer, .. } = builder.module.globals[id];
        let variable = builder.variable(name, builder.module.globals[id].ty());
        initializer.into_iter().for_each(|initializer| builder.store(variable, initializer.into()));
        variables[id] = Some(variable);
    }
    redirect(module, function, |pointer| variables[pointer.as_global()?]);
    let outputs: Vec<_> = globals.iter().copied().filter(|&id| module.globals[id].space == Space::Output).collect();
    rebuild(module, function, |builder, inst| {
        if builder.function[inst].op == Op::Exit(Terminator::Return) {
            for &output in &outputs {
                let value = builder.load(variables[output].expect("a variable for each global"));
                builder.store(output.into(), value);
            }
        }
        append(builder, inst);
    });
    let (body, declarations) = (function.body(), std::mem::take(&mut function[start].insts));
    function[body].insts.splice(0..0, declarations);
}
