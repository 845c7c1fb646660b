//! Regions whose way is known.
//!
//! An `if` or a `switch` on a constant becomes the code that it chooses, and a loop that never repeats becomes its
//! body. Where that code ends in an exit, the rest of the block around it goes. A condition is a constant within its
//! arms, and after an `if` that only one arm comes out of; that arm's code moves to after the `if`.

use seedance_ir::{Block, Case, Cases, Inst, InstFlags, Op, Terminator, Value, Values};

use super::{Flow, Simplifier};
use crate::support::{Enclosing, Target, append, case_for};

impl Simplifier<'_> {
    pub(super) fn region(&mut self, region: Inst, enclosing: Enclosing) -> Flow {
        match self.builder.function[region].op {
            Op::If { then, otherwise } => self.branch(region, [then, otherwise], enclosing),
            Op::Loop { body, continuing } => self.repetition(region, body, continuing, enclosing),
            Op::Switch(cases) => self.switch(region, cases, enclosing),
            op => unreachable!("{op:?} owns no blocks"),
        }
    }

    fn ends_in(&self, block: Block, terminator: Terminator) -> bool {
        self.builder.function.terminator(block).is_some_and(|(_, found)| found == terminator)
    }

    fn branch(&mut self, region: Inst, mut arms: [Block; 2], enclosing: Enclosing) -> Flow {
        let mut condition = self.builder.function.args(region)[0];
        if let Some(opposite) = self.inverted(condition) {
            (condition, arms) = (self.map.resolve(opposite), [arms[1], arms[0]]);
            self.builder.function.args_mut(region)[0] = condition;
            self.builder.function[region].op = Op::If { then: arms[0], otherwise: arms[1] };
        }
        if let Some(truth) = self.builder.module.bool_of(condition) {
            let insts = std::mem::take(&mut self.builder.function[arms[usize::from(!truth)]].insts);
            let results = Values::from_slice(self.builder.function.results(region));
            return self.splice_arm(&insts, &results, enclosing);
        }
        let yields = arms.map(|arm| self.ends_in(arm, Terminator::Yield));
        let survivor = (yields[0] != yields[1]).then(|| self.empty_arm(region, arms[usize::from(yields[1])]));
        for ((arm, around), truth) in enclosing.blocks_of(self.builder.function, region).into_iter().zip([true, false])
        {
            self.block(arm, around, Some((condition, truth)));
        }
        let Some((insts, results)) = survivor else { return self.keep(region, enclosing) };
        append(&mut self.builder, region);
        self.assume(condition, yields[0]);
        self.splice_arm(&insts, &results, enclosing)
    }

    /// Leaves `arm` with only a yield and its `if` with no results. Returns the instructions and results they had.
    fn empty_arm(&mut self, region: Inst, arm: Block) -> (Vec<Inst>, Values) {
        let function = &mut *self.builder.function;
        let results = Values::from_slice(function.results(region));
        function.retain_results(region, |_, _| false);
        let bare = function.add_inst(Op::Exit(Terminator::Yield), &[], &[], InstFlags::empty(), function[region].span);
        (std::mem::replace(&mut function[arm].insts, vec![bare]), results)
    }

    /// Walks the instructions of an arm as part of the current block. What they yield stands for `results`.
    fn splice_arm(&mut self, insts: &[Inst], results: &[Value], enclosing: Enclosing) -> Flow {
        match insts.split_last() {
            Some((&exit, code)) if self.builder.function[exit].op == Op::Exit(Terminator::Yield) => {
                self.map.insert_all(results, self.builder.function.args(exit));
                self.insts(code, enclosing)
            }
            _ => self.insts(insts, enclosing),
        }
    }

    /// Appends a region whose blocks have been walked.
    fn keep(&mut self, region: Inst, enclosing: Enclosing) -> Flow {
        append(&mut self.builder, region);
        let (function, exits) = (&*self.builder.function, self.exits.to(Target::Results(region)));
        let Some(first) = exits.clone().next() else {
            if enclosing.in_continuing {
                return Flow::Continues;
            }
            self.builder.flags = InstFlags::empty();
            self.builder.exit(Terminator::Unreachable, &[]);
            return Flow::Ended;
        };
        // A local that both arms of an `if` see is defined outside it.
        let is_outside = |value: Value| {
            value.as_local().is_none() || matches!(function[region].op, Op::If { .. }) && exits.clone().count() == 2
        };
        for (position, (&result, &value)) in function.results(region).iter().zip(function.args(first)).enumerate() {
            if is_outside(value) && exits.clone().all(|exit| function.args(exit)[position] == value) {
                self.map.insert(result, value);
            }
        }
        Flow::Continues
    }

    fn walk_blocks(&mut self, region: Inst, enclosing: Enclosing) {
        for (block, around) in enclosing.blocks_of(self.builder.function, region) {
            self.block(block, around, None);
        }
    }

    fn repetition(&mut self, region: Inst, body: Block, continuing: Block, enclosing: Enclosing) -> Flow {
        self.walk_blocks(region, enclosing);
        if self.exits.to(Target::Params(continuing)).next().is_some() {
            return self.keep(region, enclosing);
        }
        let function = &mut *self.builder.function;
        self.map.insert_all(function.params(body), function.args(region));
        self.has_late_replacements |= !function.params(body).is_empty();
        function.retain_params(body, |_, _| false);
        function.set_args(region, &[]);
        let repeat =
            function.add_inst(Op::Exit(Terminator::Repeat), &[], &[], InstFlags::empty(), function[region].span);
        function.retain_params(continuing, |_, _| false);
        function[continuing].insts = vec![repeat];
        self.dissolve(region, body, enclosing)
    }

    fn switch(&mut self, region: Inst, cases: Cases, enclosing: Enclosing) -> Flow {
        let function = &*self.builder.function;
        let (all, selector) = (&function[cases], self.builder.module.integer_of(function.args(region)[0]));
        let chosen = match selector {
            _ if all.len() == 1 => Some(0),
            selector => selector.and_then(|selector| case_for(all, selector)),
        };
        let only_case = chosen.map(|first| self.keep_only_case(region, cases, first));
        self.walk_blocks(region, enclosing);
        match only_case {
            Some(block) => self.dissolve(region, block, enclosing),
            None => self.keep(region, enclosing),
        }
    }

    /// Makes case `first`, with those that it falls into, the only one.
    fn keep_only_case(&mut self, region: Inst, cases: Cases, first: usize) -> Block {
        let function = &mut *self.builder.function;
        let all = std::mem::take(&mut function[cases]);
        let (block, mut insts) = (all[first].block, Vec::new());
        let mut carried = Values::from_slice(&function.args(region)[1..]);
        for case in &all[first..] {
            self.map.insert_all(function.params(case.block), &carried);
            insts.append(&mut function[case.block].insts);
            match insts.pop_if(|&mut last| function[last].op == Op::Exit(Terminator::Fallthrough)) {
                Some(fallthrough) => carried = Values::from_slice(function.args(fallthrough)),
                None => break,
            }
        }
        function.retain_args(region, |position, _| position == 0);
        function.retain_params(block, |_, _| false);
        function[block].insts = insts;
        function[cases] = vec![Case { values: Default::default(), is_default: true, block }];
        block
    }

    /// Puts `block`, which has been walked and is all of `region` that runs, in the region's place. That cannot be
    /// done if it breaks out before its end.
    fn dissolve(&mut self, region: Inst, block: Block, enclosing: Enclosing) -> Flow {
        let last = self.builder.function[block].insts.last().copied();
        let breaks = || self.exits.to(Target::Results(region));
        let ends_in_break = breaks().next().is_some();
        if breaks().any(|exit| Some(exit) != last) || !ends_in_break && enclosing.in_continuing {
            return self.keep(region, enclosing);
        }
        let function = &mut *self.builder.function;
        let mut insts = std::mem::take(&mut function[block].insts);
        if let Some(exit) = insts.pop_if(|_| ends_in_break) {
            self.map.insert_all(function.results(region), function.args(exit));
        }
        function[self.builder.block].insts.append(&mut insts);
        self.scopes.open(block);
        if ends_in_break { Flow::Continues } else { Flow::Ended }
    }
}
