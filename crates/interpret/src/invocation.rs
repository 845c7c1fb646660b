//! Runs one invocation until it ends or has to wait for others.

use seedance_ir::eval::lane::Lane;
use seedance_ir::eval::{self, Operand};
use seedance_ir::{Numeric, Scalar};

use crate::Program;
use crate::error::{Error, Result};
use crate::memory::{self, Memory, World};
use crate::step::{Derivatives, Label, Step};

/// Why an invocation is not running.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stop {
    Ended,
    Barrier,
    Derivatives(Derivatives),
}

pub(crate) struct Invocation<'p> {
    program: &'p Program,
    pub(crate) lanes: Vec<Lane>,
    /// The next step.
    pub(crate) next: usize,
    /// The step after each call that has not returned.
    pub(crate) callers: Vec<usize>,
    pub(crate) pixel: [u32; 2],
    /// It runs only for its neighbours' derivatives, or was discarded: nothing it writes is seen.
    pub(crate) is_helper: bool,
}

impl<'p> Invocation<'p> {
    pub(crate) fn new(program: &'p Program) -> Self {
        Self { program, lanes: program.lanes.clone(), next: 0, callers: Vec::new(), pixel: [0; 2], is_helper: false }
    }

    /// Only globals need their first values back: constants never change, and the rest is written before it is read.
    pub(crate) fn restart(&mut self, at: Label) {
        let globals = self.program.globals.range();
        self.lanes[globals.clone()].copy_from_slice(&self.program.lanes[globals]);
        self.callers.clear();
        self.is_helper = false;
        self.jump(at);
    }

    fn jump(&mut self, label: Label) {
        self.next = self.program.labels[label];
    }

    pub(crate) fn run(&mut self, world: &mut World<'_>) -> Result<Stop> {
        let program = self.program;
        loop {
            let Some(steps_left) = world.steps_left.checked_sub(1) else {
                return Err(Error::OutOfSteps(program.step_budget));
            };
            world.steps_left = steps_left;
            let (step, lanes) = (&program.steps[self.next], &mut self.lanes[..]);
            self.next += 1;
            match *step {
                Step::Evaluate { op, ref args, result, out } => {
                    let (earlier, later) = lanes.split_at_mut(out.first());
                    let mut operands = [Operand { ty: Numeric::scalar(Scalar::Bool), lanes: &[] }; 4];
                    for (operand, &(ty, register)) in operands.iter_mut().zip(args) {
                        *operand = Operand { ty, lanes: &earlier[register.range()] };
                    }
                    let out = &mut later[..out.len as usize];
                    eval::evaluate(op, &operands[..args.len()], result, program.precision, out);
                }
                Step::Copy { from, to } => lanes.copy_within(from.range(), to.first()),
                Step::Clear(register) => lanes[register.range()].fill(0),
                Step::Access { pointer, ref indices, out } => memory::access(lanes, pointer, indices, out),
                Step::Load { ref memory, pointer, out } => world.load(memory, lanes, pointer, out)?,
                Step::Store { memory: Memory::Buffer(_), .. } if self.is_helper => {}
                Step::Store { ref memory, pointer, value } => world.store(memory, lanes, pointer, value)?,
                Step::RuntimeLength { pointer, offset, stride, out } => {
                    let size = world.resources.buffer(memory::slot_of(&lanes[pointer.range()]))?.len() as u64;
                    lanes[out.first()] = (size.saturating_sub(offset) / stride.max(1)).min(u32::MAX.into());
                }
                Step::Image(ref image) if self.is_helper && image.writes() => {}
                Step::Image(ref image) => image.run(lanes, world.resources, self.pixel, program.precision)?,
                Step::Jump(label) => self.jump(label),
                Step::JumpUnless(condition, label) if lanes[condition.first()] == 0 => self.jump(label),
                Step::JumpUnless(..) => {}
                Step::Switch { selector, ref cases, default } => {
                    let found = cases.binary_search_by_key(&(lanes[selector.first()] as i64), |case| case.0);
                    self.jump(found.map_or(default, |position| cases[position].1));
                }
                Step::Repeat { count, start } => {
                    lanes[count.first()] += 1;
                    self.jump(start);
                }
                Step::Call(label) => {
                    self.callers.push(self.next);
                    self.jump(label);
                }
                Step::Return => match self.callers.pop() {
                    Some(caller) => self.next = caller,
                    None => return Ok(Stop::Ended),
                },
                Step::Barrier => return Ok(Stop::Barrier),
                Step::Derivatives(derivatives) => return Ok(Stop::Derivatives(derivatives)),
                Step::Demote => self.is_helper = true,
                Step::Discard => {
                    self.is_helper = true;
                    return Ok(Stop::Ended);
                }
                Step::Fail(ref error) => return Err(Error::clone(error)),
            }
        }
    }

    /// Orders invocations by how far they have come: for each call, the start and the iteration of each loop around
    /// it, and then the call itself.
    pub(crate) fn progress(&self) -> Vec<u64> {
        let mut progress = Vec::new();
        for step in self.callers.iter().chain([&self.next]).map(|next| next.saturating_sub(1)) {
            for (steps, count) in self.program.loops.iter().rev().filter(|(steps, _)| steps.contains(&step)) {
                progress.extend([steps.start as u64, self.lanes[count.first()]]);
            }
            progress.push(step as u64);
        }
        progress
    }
}
