//! Writes instructions into basic blocks, and the branches between them.
//!
//! Two things are put off, so that no block is written that the code can do without. The label of an [`Arm`] waits
//! for its first instruction: if that is a branch, the conditional branch goes straight there instead. And
//! `OpLoopMerge` waits for the first branch in the loop, so that the header holds the loop's test.

use seedance_ir::{InstFlags, Type};
use spirv::{Decoration, LoopControl, Op, SelectionControl};

use super::debug::Line;
use super::form::Form;
use super::limits::Limit;
use super::section::Section;
use super::{Id, Writer};

/// The code of the function being written, and the state of its last block.
#[derive(Default)]
pub(super) struct Cursor {
    pub(super) code: Section,
    label: Id,
    is_merge: bool,
    /// The block has not been written yet, and is this arm.
    pending: Option<Arm>,
    /// The block is a loop's header, and owes the `OpLoopMerge` for this merge block.
    header: Option<(Id, LoopControl)>,
    /// Where the continue target goes in the `OpLoopMerge` of each open loop.
    continue_operands: Vec<usize>,
    depth: usize,
    variable_count: usize,
    pub(super) line: Option<Line>,
    written_line: Option<Line>,
    /// The result of the last instruction that had one.
    pub(super) last_result: Id,
}

/// One way out of a conditional branch, whose target is still to be filled in.
#[derive(Clone, Copy)]
pub(super) struct Arm {
    from: Id,
    /// Where in the code its target goes, and the other arm's.
    operand: usize,
    other_operand: usize,
}

pub(super) struct OpenLoop {
    header: Id,
    /// Where in the code its phis start.
    phis: usize,
    pub(super) first_phi: Id,
}

/// The words of a phi with two incoming values.
const LOOP_PHI_WORDS: usize = 7;

fn is_float_arithmetic(op: Op) -> bool {
    use Op::*;
    matches!(op, FNegate | FAdd | FSub | FMul | FDiv | FMod | Dot | OuterProduct)
        || matches!(
            op,
            VectorTimesScalar | MatrixTimesScalar | VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix
        )
}

impl Writer<'_> {
    /// Starts a function's code in the block `label`, which the caller writes.
    pub(super) fn begin_body(&mut self, label: Id) {
        self.stepping.begin_block();
        let cursor = &mut self.cursor;
        (cursor.label, cursor.variable_count, cursor.written_line) = (label, 0, None);
    }

    /// An instruction with a result.
    pub(super) fn op(&mut self, op: Op, ty: Id, operands: &[Id]) -> Id {
        if self.in_constant {
            return self.constant_op(op, ty, operands);
        }
        self.check(Limit::WORDS, 3 + operands.len());
        self.open(op);
        let id = self.new_id();
        self.cursor.code.inst(op, &[ty, id], operands);
        self.cursor.last_result = id;
        if self.flags.contains(InstFlags::PRECISE) && is_float_arithmetic(op) {
            self.decorate(id, Decoration::NoContraction, &[]);
        }
        id
    }

    /// Like [`op`](Self::op), for a result in the plain form.
    pub(super) fn typed_op(&mut self, op: Op, ty: Type, operands: &[Id]) -> Id {
        let ty = self.ty(ty);
        self.op(op, ty, operands)
    }

    /// An instruction without a result.
    pub(super) fn effect(&mut self, op: Op, operands: &[Id]) {
        self.check(Limit::WORDS, 1 + operands.len());
        self.open(op);
        self.cursor.code.inst(op, operands, &[]);
    }

    /// A new variable in the function's first block.
    pub(super) fn variable(&mut self, ty: Type) -> Id {
        self.cursor.variable_count += 1;
        self.check(Limit::VARIABLES, self.cursor.variable_count);
        let (pointer, id) = (self.pointer_type(seedance_ir::Space::Function, ty, Form::PLAIN), self.new_id());
        self.variables.inst(Op::Variable, &[pointer, id, spirv::StorageClass::Function as u32], &[]);
        self.allow_aliasing(id, ty, Decoration::AliasedPointer);
        id
    }

    /// Writes what must come before the instruction `next`.
    #[inline]
    pub(super) fn open(&mut self, next: Op) {
        if let Some(arm) = self.cursor.pending {
            let label = self.new_id();
            self.cursor.code[arm.operand] = label;
            self.start(label);
        }
        if let Some((file, line)) = self.cursor.line.filter(|&line| Some(line) != self.cursor.written_line) {
            self.cursor.code.inst(Op::Line, &[file, line, 0], &[]);
            self.cursor.written_line = self.cursor.line;
        }
        if self.stepping.is_on() && next != Op::Phi {
            self.announce_step();
        }
    }

    pub(super) fn start(&mut self, label: Id) {
        self.stepping.begin_block();
        let cursor = &mut self.cursor;
        cursor.code.inst(Op::Label, &[label], &[]);
        (cursor.label, cursor.is_merge, cursor.pending, cursor.written_line) = (label, false, None, None);
    }

    /// Ends the innermost construct by starting its merge block.
    pub(super) fn start_merge(&mut self, label: Id) {
        self.start(label);
        self.cursor.is_merge = true;
        self.cursor.depth -= 1;
    }

    pub(super) fn enter(&mut self, arm: Arm) {
        self.cursor.pending = Some(arm);
    }

    /// Sends an arm straight to `target`, and gives the block that it comes from.
    pub(super) fn direct(&mut self, arm: Arm, target: Id) -> Id {
        self.cursor.code[arm.operand] = target;
        arm.from
    }

    /// Ends the block with a branch, and gives the label that a phi in `target` knows it by.
    pub(super) fn branch(&mut self, target: Id) -> Id {
        if let Some(arm) = self.cursor.pending.filter(|arm| self.cursor.code[arm.other_operand] != target) {
            self.cursor.pending = None;
            return self.direct(arm, target);
        }
        self.write_loop_merge();
        self.effect(Op::Branch, &[target]);
        self.cursor.label
    }

    /// Ends the block with a branch on `condition`. Unless a selection was just begun, one of the arms must do nothing
    /// but leave the innermost loop or switch, or continue the loop.
    pub(super) fn branch_if(&mut self, condition: Id) -> [Arm; 2] {
        self.write_loop_merge();
        self.effect(Op::BranchConditional, &[condition, 0, 0]);
        let (from, last) = (self.cursor.label, self.cursor.code.len() - 1);
        [(last - 1, last), (last, last - 1)].map(|(operand, other_operand)| Arm { from, operand, other_operand })
    }

    /// Ends the block with an instruction that leaves the function.
    pub(super) fn leave(&mut self, op: Op, operands: &[Id]) {
        self.leave_header();
        self.effect(op, operands);
    }

    /// Makes this block the header of an `if` or a `switch`. Gives its label and that of the merge block.
    pub(super) fn begin_selection(&mut self, control: SelectionControl) -> (Id, Id) {
        self.leave_header();
        self.nest();
        let merge = self.new_id();
        self.effect(Op::SelectionMerge, &[merge, control.bits()]);
        (self.cursor.label, merge)
    }

    /// Starts a loop's header with a phi for each type and initial value. The phis have consecutive ids.
    pub(super) fn begin_loop(&mut self, carried: &[(Id, Id)], merge: Id, control: LoopControl) -> OpenLoop {
        let header = self.new_id();
        let from = self.branch(header);
        self.nest();
        self.start(header);
        self.cursor.header = Some((merge, control));
        let open = OpenLoop { header, phis: self.cursor.code.len(), first_phi: self.bound };
        for &(ty, initial) in carried {
            let id = self.new_id();
            self.cursor.code.inst(Op::Phi, &[ty, id, initial, from, 0, 0], &[]);
        }
        open
    }

    /// The label of this block, if it could be a loop's continue target as well as what it is.
    pub(super) fn label_without_role(&self) -> Option<Id> {
        let cursor = &self.cursor;
        (cursor.pending.is_none() && cursor.header.is_none() && !cursor.is_merge).then_some(cursor.label)
    }

    /// The label of this block, which is then written even if it stays empty.
    pub(super) fn label(&mut self) -> Id {
        self.open(Op::Phi);
        self.cursor.label
    }

    /// Branches back to the header, with the next value of each phi.
    pub(super) fn repeat(&mut self, open: &OpenLoop, continue_target: Id, next: &[Id]) {
        self.effect(Op::Branch, &[open.header]);
        let Cursor { code, label, continue_operands, .. } = &mut self.cursor;
        code[continue_operands.pop().expect("the header has ended")] = continue_target;
        for (phi, &value) in code[open.phis..].chunks_mut(LOOP_PHI_WORDS).zip(next) {
            phi[LOOP_PHI_WORDS - 2..].copy_from_slice(&[value, *label]);
        }
    }

    fn write_loop_merge(&mut self) {
        if let Some((merge, control)) = self.cursor.header.take() {
            self.effect(Op::LoopMerge, &[merge, 0, control.bits()]);
            self.cursor.continue_operands.push(self.cursor.code.len() - 2);
        }
    }

    /// A loop's header can only end in a plain or a conditional branch.
    fn leave_header(&mut self) {
        if self.cursor.header.is_some() {
            let body = self.new_id();
            self.branch(body);
            self.start(body);
        }
    }

    fn nest(&mut self) {
        self.cursor.depth += 1;
        self.check(Limit::NESTING, self.cursor.depth);
    }
}
