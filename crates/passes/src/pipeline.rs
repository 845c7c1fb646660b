//! The order of the passes.

use seedance_ir::{Function, FunctionId, Module, Op};
use seedance_source::SideTable;

use crate::context::Context;
use crate::dead::{self, Keep};
use crate::inline::Inliner;
use crate::shared_order::SharedOrder;
use crate::support::debug_verify;
use crate::{
    UnusedBindings, arms, constants, flatten, globals, interface, markers, memory, precise, promote, signatures,
    simplify, split, tables, unroll,
};

/// How often a group of passes is repeated while it finds more to do. This keeps the time linear.
const MOST_ROUNDS: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Speed,
    Size,
}

/// Turns what the front end made into SSA: spreads `precise`, promotes variables and removes dead instructions.
/// Control flow, calls and side effects stay as they were written.
pub fn prepare(module: &mut Module) {
    debug_verify(module, "lowering");
    let functions = module.reachable_functions();
    precise::spread(module, &functions);
    for id in functions {
        module.edit(id, |module, function| {
            promote::variables(module, function);
            dead::remove(module, function, Keep::ControlFlow);
        });
    }
    debug_verify(module, "prepare");
}

/// Like [`prepare`], but locals stay in memory for a debugger to show, unless a gradient needs them as values.
pub fn prepare_for_stepping(module: &mut Module) {
    let functions = module.reachable_functions();
    let needs_values = |function: &Function| {
        function.all_insts().into_iter().any(|inst| matches!(function[inst].op, Op::Gradient | Op::GradLight))
    };
    if functions.iter().any(|&id| needs_values(&module.functions[id])) {
        prepare(module);
    } else {
        precise::spread(module, &functions);
    }
}

/// Spreads constants, across calls too, and removes the branches, loops, code, functions and bindings that this leaves
/// dead. Nothing is inlined, unrolled or flattened. Of the Seedance operations, only tags may be left in `module`.
pub fn prune(module: &mut Module, bindings: UnusedBindings) {
    let mut optimizer = Optimizer::new(module, Goal::Size);
    optimizer.settle(&[Pass::Globals, Pass::Constants, Pass::Signatures]);
    optimizer.finish(bindings);
}

/// Runs every pass. Of the Seedance operations, only tags may be left in `module`.
pub fn optimize(module: &mut Module, goal: Goal, bindings: UnusedBindings) {
    use Pass::*;
    let mut optimizer = Optimizer::new(module, goal);
    optimizer.run(Inline);
    optimizer.settle(&[Globals, Constants, Signatures, Split, Tables, Unroll, Inline]);
    optimizer.run(Arms);
    optimizer.run(Flatten);
    optimizer.clean_changed();
    optimizer.each_function(|_, function, _| {
        markers::lower_masks(function);
        false
    });
    optimizer.finish(bindings);
}

/// A step of [`optimize`], named after its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    Arms,
    Constants,
    Dead,
    Flatten,
    Globals,
    Inline,
    Memory,
    Signatures,
    Simplify,
    Split,
    Tables,
    Unroll,
}

/// Runs some passes and no others, to see what they do.
pub fn run_only(module: &mut Module, passes: &[Pass], goal: Goal) {
    let mut optimizer = Optimizer::new(module, goal);
    optimizer.cleans = false;
    passes.iter().for_each(|&pass| optimizer.run(pass));
}

struct Optimizer<'a> {
    module: &'a mut Module,
    /// The reachable functions, each after its callees.
    functions: Vec<FunctionId>,
    context: Context,
    tables: tables::Tables,
    /// The functions that no pass has changed since they were cleaned.
    is_clean: SideTable<FunctionId, bool>,
    cleans: bool,
    shared_order: SharedOrder,
}

impl<'a> Optimizer<'a> {
    fn new(module: &'a mut Module, goal: Goal) -> Self {
        let functions = module.reachable_functions();
        functions.iter().for_each(|&id| markers::remove_tags(&mut module.functions[id]));
        let (context, (tables, is_clean)) = (Context::new(module, &functions, goal), Default::default());
        let shared_order = SharedOrder::of(module, &functions);
        Self { module, functions, context, tables, is_clean, cleans: true, shared_order }
    }

    fn finish(self, bindings: UnusedBindings) {
        interface::trim(self.module, bindings);
        self.shared_order.restore(self.module);
    }

    /// Repeats `passes`, cleaning up after them, until they change nothing.
    fn settle(&mut self, passes: &[Pass]) {
        self.clean_changed();
        for _ in 0..MOST_ROUNDS {
            let mut changed = false;
            for &pass in passes {
                self.run(pass);
                changed |= self.clean_changed();
            }
            if !changed {
                break;
            }
        }
    }

    fn run(&mut self, pass: Pass) {
        let goal = self.context.goal;
        match pass {
            Pass::Arms => self.each_function(arms::merge),
            Pass::Constants => {
                let changed = constants::propagate(self.module, &self.functions);
                changed.into_iter().for_each(|id| self.is_clean[id] = false);
            }
            Pass::Dead => self.each_function(remove_dead),
            Pass::Flatten => self.each_function(|module, function, _| flatten::branches(module, function, goal)),
            Pass::Globals => self.move_globals(),
            Pass::Inline => self.inline(),
            Pass::Memory => self.each_function(memory::forward),
            Pass::Signatures => {
                signatures::trim(self.module, &self.functions, &self.context.summaries);
                self.refresh();
            }
            Pass::Simplify => self.each_function(|module, function, context| {
                simplify::run(module, function, context);
                false
            }),
            Pass::Split => self.each_function(|module, function, _| split::aggregates(module, function)),
            Pass::Tables => {
                let mut made = std::mem::take(&mut self.tables);
                self.each_function(|module, function, _| tables::make(module, function, &mut made));
                self.tables = made;
            }
            Pass::Unroll => self.each_function(|module, function, _| unroll::loops(module, function, goal)),
        }
        debug_verify(self.module, pass);
    }

    /// `pass` returns whether it has left something to clean up.
    fn each_function(&mut self, mut pass: impl FnMut(&mut Module, &mut Function, &Context) -> bool) {
        for &id in &self.functions {
            self.is_clean[id] &= !self.module.edit(id, |module, function| pass(module, function, &self.context));
        }
    }

    /// Forgets the functions that are no longer reached, and the effects that are gone.
    fn refresh(&mut self) {
        self.functions = self.module.reachable_functions();
        self.context = Context::new(self.module, &self.functions, self.context.goal);
    }

    fn move_globals(&mut self) {
        let written_before = self.context.summaries[self.module.entry.function].writes.clone();
        let changed = globals::localize(self.module, &self.functions, &self.context.summaries);
        if !changed.is_empty() {
            changed.into_iter().for_each(|id| self.is_clean[id] = false);
            self.refresh();
            let is_new_table = |global| written_before.contains(global) && self.context.is_table(self.module, global);
            for &id in &self.functions {
                self.is_clean[id] &= !self.context.summaries[id].reads.iter().any(is_new_table);
            }
        }
    }

    fn inline(&mut self) {
        if self.functions.len() == 1 {
            return;
        }
        let (mut inliner, entry) =
            (Inliner::new(self.module, &self.functions, self.context.goal), self.module.entry.function);
        for position in 0..self.functions.len() {
            let mut next = Some(self.functions[position]).filter(|&id| !inliner.has_one_call(id));
            while let Some(id) = next {
                self.is_clean[id] &= !inliner.inline_into(self.module, id);
                if id != entry {
                    self.clean(id);
                }
                next = inliner.next_stranded();
            }
        }
        self.refresh();
        // The entry point is cleaned once its globals can be variables, which saves doing most of that twice.
        if self.cleans && !self.is_clean[entry] {
            self.move_globals();
        }
    }

    /// Returns whether there were any.
    fn clean_changed(&mut self) -> bool {
        let mut any = false;
        for position in 0..self.functions.len() {
            any |= self.clean(self.functions[position]);
        }
        if any {
            self.refresh();
            debug_verify(self.module, "cleaning");
        }
        any
    }

    /// Runs the passes that only ever shrink a function, if it has changed. Returns whether it had.
    fn clean(&mut self, id: FunctionId) -> bool {
        if !self.cleans || std::mem::replace(&mut self.is_clean[id], true) {
            return false;
        }
        self.module.edit(id, |module, function| {
            promote::variables(module, function);
            for round in 1..=MOST_ROUNDS {
                simplify::run(module, function, &self.context);
                let forwarded = memory::forward(module, function, &self.context);
                remove_dead(module, function, &self.context);
                if round == MOST_ROUNDS || !(promote::variables(module, function) || forwarded) {
                    break;
                }
            }
        });
        self.context.summaries.update(self.module, id);
        true
    }
}

fn remove_dead(module: &mut Module, function: &mut Function, context: &Context) -> bool {
    dead::remove(module, function, Keep::OnlyEffects(&context.summaries));
    false
}
