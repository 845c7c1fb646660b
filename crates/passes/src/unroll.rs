//! Unrolls loops that run a small, constant number of times.
//!
//! The number is found by running the loop on its constants, until an `if` at the top of the body is known to break.
//! The body then becomes that many copies of itself and of the continuing block, and never repeats.
//! [`simplify`](crate::simplify) folds the tests and dissolves the loop, unless it has other breaks.
//!
//! A loop is unrolled if that does not make it larger. For speed it may grow a little, and more if its counter
//! indexes a variable or a table, which then need not be in memory. `[[unroll]]` and `[[dont_unroll]]` are obeyed,
//! within a limit. A loop that holds one that was just unrolled waits for the next run.

use seedance_ir::{
    Block, Case, Function, Inst, InstFlags, MAX_CONTROL_DEPTH, Module, Op, Space, Terminator, Type, Value, Values,
};
use seedance_source::SideTable;

use crate::support::{Copier, Structure, Target, ValueMap, fold_inst};
use crate::{Goal, cost};

/// For speed, the size that any loop may grow to.
const SMALL: u32 = 32;
/// For speed, the size that a loop may grow to if that makes indices constant.
const WORTHWHILE: u32 = 400;
/// The size that a loop may grow to if the source asks for it.
const REQUESTED: u32 = 4096;

/// Returns whether it unrolled any.
pub(crate) fn loops(module: &mut Module, function: &mut Function, goal: Goal) -> bool {
    let (structure, mut changed) = (Structure::of(function), false);
    let (mut waits, mut heights) = (SideTable::<Inst, bool>::default(), SideTable::<Inst, u32>::default());
    let mut sizes = SideTable::<Inst, u32>::default();
    for &inst in structure.insts.iter().rev() {
        let Some(parent) = structure.parent(inst) else { continue };
        sizes[parent] += sizes[inst] + cost::size_of(function, inst);
    }
    for &region in &structure.regions {
        if let Op::Loop { body, continuing } = function[region].op
            && !waits[region]
            && structure.depth(body) + heights[region] + 1 < MAX_CONTROL_DEPTH as u32
        {
            let candidate = Candidate { region, body, continuing, size: sizes[region], structure: &structure };
            if let Some(plan) = candidate.plan(module, function, goal) {
                candidate.unroll(module, function, plan);
                (waits[region], changed) = (true, true);
            }
        }
        if let Some(parent) = structure.parent(region) {
            waits[parent] |= waits[region];
            heights[parent] = heights[parent].max(heights[region] + 1);
        }
    }
    changed
}

struct Plan {
    /// How many times the whole body runs.
    trips: u32,
    /// The `if` that then breaks, and the arm that does.
    test: (Inst, Block),
}

struct Candidate<'a> {
    region: Inst,
    body: Block,
    continuing: Block,
    size: u32,
    structure: &'a Structure,
}

/// A run of a loop on the values that are constants.
#[derive(Default)]
struct Trial {
    known: ValueMap,
    /// The size of what did not fold.
    size: u32,
    fixes_an_index: bool,
    has_seen_a_test: bool,
}

impl Trial {
    fn set(&mut self, value: Value, to: Option<Value>) {
        match to.filter(|to| to.as_constant().is_some()) {
            Some(constant) => self.known.insert(value, constant),
            None => self.known.remove(value),
        }
    }

    /// Gives `params` what all of `senders` pass.
    fn pass(&mut self, function: &Function, senders: impl Iterator<Item = Inst> + Clone, params: &[Value]) {
        let agreed = |position: usize| {
            let mut values = senders.clone().map(|sender| self.known.get(function.args(sender)[position]));
            values.next().filter(|&first| values.all(|other| other == first))
        };
        let values: Vec<_> = (0..params.len()).map(agreed).collect();
        params.iter().zip(values).for_each(|(&param, value)| self.set(param, value));
    }

    /// Folds what it can of `inst` and of the blocks it owns, whether or not they would run.
    fn run(&mut self, module: &mut Module, function: &Function, inst: Inst) {
        let args: Values = function.args(inst).iter().map(|&arg| self.known.get(arg)).collect();
        let folded = fold_inst(module, function, inst, &args);
        for (position, &result) in function.results(inst).iter().enumerate() {
            self.set(result, folded.as_ref().map(|folded| folded[position].into()));
        }
        if function[inst].op == Op::Access && args[1..] != function.args(inst)[1..] {
            let space = module.types.as_pointer(module.type_of(function, args[0])).map(|(space, _)| space);
            self.fixes_an_index |= matches!(space, Some(Space::Function | Space::Private));
        }
        self.size += if folded.is_some() { 0 } else { cost::size_of(function, inst) };
        for block in function.blocks_of(inst) {
            function[block].insts.iter().for_each(|&nested| self.run(module, function, nested));
        }
    }

    /// Runs `block`, up to an `if` that is known to break.
    fn run_block(&mut self, module: &mut Module, function: &Function, block: Block) -> Option<(Inst, Block)> {
        let breaks = |arm| matches!(function.terminator(arm), Some((_, Terminator::BreakLoop)));
        for &inst in &function[block].insts {
            if let Op::If { then, otherwise } = function[inst].op
                && (breaks(then) || breaks(otherwise))
                && let Some(truth) = module.bool_of(self.known.get(function.args(inst)[0]))
            {
                let arm = if truth { then } else { otherwise };
                if breaks(arm) {
                    return Some((inst, arm));
                }
                self.has_seen_a_test = true;
                function[arm].insts.iter().for_each(|&nested| self.run(module, function, nested));
            } else {
                self.run(module, function, inst);
            }
        }
        None
    }
}

impl Candidate<'_> {
    fn continues(&self) -> impl Iterator<Item = Inst> + Clone {
        self.structure.exits.to(Target::Params(self.continuing))
    }

    fn plan(&self, module: &mut Module, function: &Function, goal: Goal) -> Option<Plan> {
        let (flags, own_size) = (function[self.region].flags, self.size + cost::size_of(function, self.region));
        let limit = |fixes_an_index: bool| match goal {
            _ if flags.contains(InstFlags::STRAIGHTEN) => REQUESTED,
            Goal::Speed if fixes_an_index => WORTHWHILE,
            Goal::Speed => own_size.clamp(SMALL, WORTHWHILE),
            Goal::Size => own_size.min(WORTHWHILE),
        };
        if flags.contains(InstFlags::KEEP_BRANCHES) || self.size > limit(true) || !self.can_redirect_continues(function)
        {
            return None;
        }
        let (mut trial, (repeat, _)) = (Trial::default(), function.terminator(self.continuing)?);
        trial.pass(function, std::iter::once(self.region), function.params(self.body));
        // What folds away is still copied first, so that is bounded too.
        for trips in 0..=4 * limit(true) / self.size.max(1) {
            if let Some(test) = trial.run_block(module, function, self.body) {
                return (!self.may_continue_by(function, test)).then_some(Plan { trips, test });
            }
            if !trial.has_seen_a_test || trial.size > limit(trial.fixes_an_index) {
                break;
            }
            trial.pass(function, self.continues(), function.params(self.continuing));
            trial.run_block(module, function, self.continuing);
            trial.pass(function, std::iter::once(repeat), function.params(self.body));
        }
        None
    }

    /// Whether the last trip might continue instead of breaking at `test`.
    fn may_continue_by(&self, function: &Function, (test, _): (Inst, Block)) -> bool {
        let up_to_test = function[self.body].insts.split_inclusive(|&inst| inst == test).next().unwrap_or_default();
        let in_body = |inst: &Inst| self.structure.block_of(*inst) == self.body;
        let around = |exit| std::iter::successors(Some(exit), |&inst| self.structure.parent(inst));
        self.continues().filter_map(|exit| around(exit).find(in_body)).any(|top| up_to_test.contains(&top))
    }

    /// A `continue` becomes a break from a switch around the copy, so no other switch may be between them.
    fn can_redirect_continues(&self, function: &Function) -> bool {
        let is_direct = |exit| {
            let around = std::iter::successors(self.structure.parent(exit), |&region| self.structure.parent(region));
            around
                .take_while(|&region| region != self.region)
                .all(|region| matches!(function[region].op, Op::If { .. }))
        };
        self.continues().next().is_some() && self.continues().all(is_direct)
    }

    fn unroll(&self, module: &mut Module, function: &mut Function, Plan { trips, test: (test, arm) }: Plan) {
        let (body, continuing) = (function[self.body].insts.clone(), function[self.continuing].insts.clone());
        let params = [self.body, self.continuing].map(|block| Values::from_slice(function.params(block)));
        let continues: Vec<Inst> = self.continues().collect();
        let iteration = match *continues {
            [only] if body.last() == Some(&only) => None,
            _ => Some(self.iteration_as_switch(module, function, &continues)),
        };
        let (mut carried, mut insts) = (Values::from_slice(function.args(self.region)), Vec::new());
        let mut copier = Copier::within(function);
        for _ in 0..trips {
            copier.map.insert_all(&params[0], &carried);
            carried = match iteration {
                None => copy_code(&mut copier, &body, &mut insts),
                Some(switch) => {
                    insts.push(copier.inst(switch));
                    Values::from_slice(copier.target.results(insts[insts.len() - 1]))
                }
            };
            copier.map.insert_all(&params[1], &carried);
            carried = copy_code(&mut copier, &continuing, &mut insts);
        }
        copier.map.insert_all(&params[0], &carried);
        let last = body.iter().take_while(|&&inst| inst != test).chain(&copier.target[arm].insts).copied();
        insts.extend(last.collect::<Vec<_>>().into_iter().map(|inst| copier.inst(inst)));

        let repeat = function.add_inst(Op::Exit(Terminator::Repeat), &[], &[], InstFlags::empty(), function[test].span);
        let (body, continuing) = (function.add_block(), function.add_block());
        (function[body].insts, function[continuing].insts) = (insts, vec![repeat]);
        function[self.region].op = Op::Loop { body, continuing };
        function.set_args(self.region, &[]);
    }

    /// A switch, in no block, that runs the body once and gives what the continuing block would be given.
    fn iteration_as_switch(&self, module: &mut Module, function: &mut Function, continues: &[Inst]) -> Inst {
        continues.iter().for_each(|&exit| function[exit].op = Op::Exit(Terminator::BreakSwitch));
        let block = function.add_block();
        function[block].insts = function[self.body].insts.clone();
        let cases = function.add_cases(vec![Case { values: Default::default(), is_default: true, block }]);
        let types: Vec<Type> =
            function.params(self.continuing).iter().map(|&it| module.type_of(function, it)).collect();
        let selector = module.constants.i32(0).into();
        function.add_inst(Op::Switch(cases), &[selector], &types, InstFlags::empty(), function[self.region].span)
    }
}

/// Copies all of `code` but its terminator, and returns what the copy of that would pass.
fn copy_code(copier: &mut Copier<'_>, code: &[Inst], copies: &mut Vec<Inst>) -> Values {
    let (&exit, code) = code.split_last().expect("a terminator");
    copies.extend(code.iter().map(|&inst| copier.inst(inst)));
    copier.args(exit)
}
