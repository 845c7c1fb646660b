//! The walk before promotion: which variables can be promoted, and which of them each loop changes.

use seedance_ir::{ArrayLength, Block, Contents, Function, Inst, InstFlags, Local, Module, Op, Type, TypeKind, Value};
use seedance_source::{Arena, List, Pool, SideTable};

use crate::support::path::{self, pointee};

seedance_source::handle! {
    /// One [`Op::Variable`].
    pub(super) struct Slot;
}

/// An array with more numeric values than this stays in memory, where storing one does not make a new array.
const MOST_ARRAY_LEAVES: u32 = 64;

pub(super) struct Variable {
    pub(super) ty: Type,
    pub(super) is_promoted: bool,
    /// How many loops are around its declaration.
    loop_depth: usize,
    /// The latest loop that lists it.
    listed_by: Option<Inst>,
}

pub(super) struct Survey {
    pub(super) variables: Arena<Slot, Variable>,
    /// The variable that each pointer points into.
    slots: SideTable<Local, Option<Slot>>,
    changed_by_loop: SideTable<Inst, List<Slot>>,
    lists: Pool<Slot>,
    /// The loops around the walk, each with the outer variables stored in it so far.
    open_loops: Vec<(Inst, Vec<Slot>)>,
}

impl Survey {
    pub(super) fn of(module: &Module, function: &Function) -> Self {
        let mut survey = Self {
            variables: Arena::default(),
            slots: SideTable::default(),
            changed_by_loop: SideTable::default(),
            lists: Pool::default(),
            open_loops: Vec::new(),
        };
        survey.block(module, function, function.body());
        survey
    }

    #[inline]
    fn slot(&self, pointer: Value) -> Option<Slot> {
        self.slots[pointer.as_local()?]
    }

    /// The promoted variable that `pointer` points into.
    #[inline]
    pub(super) fn promoted(&self, pointer: Value) -> Option<Slot> {
        self.slot(pointer).filter(|&slot| self.variables[slot].is_promoted)
    }

    /// The promoted variables from outside `region`, a loop, that it stores into.
    pub(super) fn changed_by(&self, region: Inst) -> impl Iterator<Item = Slot> {
        self.lists[self.changed_by_loop[region]].iter().copied().filter(|&slot| self.variables[slot].is_promoted)
    }

    fn block(&mut self, module: &Module, function: &Function, block: Block) {
        for &inst in &function[block].insts {
            let args = function.args(inst);
            match function[inst].op {
                Op::Variable(_) => self.declare(module, function, function.result(inst)),
                Op::Access | Op::Load | Op::Store => {
                    if let Some(slot) = self.slot(args[0]) {
                        self.note_use(module, function, inst, slot);
                    }
                }
                Op::Loop { body, continuing } => {
                    self.open_loops.push((inst, Vec::new()));
                    self.block(module, function, body);
                    self.block(module, function, continuing);
                    self.close_loop();
                }
                Op::If { .. } | Op::Switch(_) => {
                    function.blocks_of(inst).into_iter().for_each(|nested| self.block(module, function, nested));
                }
                Op::Math(_) | Op::Construct | Op::Extract(_) | Op::Shuffle(_) => {}
                // Anything else that takes the pointer needs real memory.
                _ => {
                    for &arg in args {
                        self.slot(arg).into_iter().for_each(|slot| self.variables[slot].is_promoted = false);
                    }
                }
            }
        }
    }

    fn point(&mut self, pointer: Value, slot: Slot) {
        self.slots[pointer.as_local().expect("a result")] = Some(slot);
    }

    fn declare(&mut self, module: &Module, function: &Function, pointer: Value) {
        let ty = pointee(module, function, pointer);
        let (is_promoted, loop_depth) = (fits_in_values(module, ty), self.open_loops.len());
        let slot = self.variables.push(Variable { ty, is_promoted, loop_depth, listed_by: None });
        self.point(pointer, slot);
    }

    fn note_use(&mut self, module: &Module, function: &Function, inst: Inst, slot: Slot) {
        // These flags say something about the access itself, so it has to stay.
        let mut promotable = !function[inst].flags.intersects(InstFlags::VOLATILE | InstFlags::NON_UNIFORM);
        match (function[inst].op, function.args(inst)) {
            (Op::Access, [pointer, indices @ ..]) => {
                promotable &= path::suits_values(module, pointee(module, function, *pointer), indices);
                self.point(function.result(inst), slot);
            }
            (Op::Store, _) => self.note_store(slot),
            _ => {}
        }
        self.variables[slot].is_promoted &= promotable;
    }

    fn note_store(&mut self, slot: Slot) {
        let (variable, depth) = (&mut self.variables[slot], self.open_loops.len());
        if let Some((region, changed)) = self.open_loops.last_mut()
            && variable.loop_depth < depth
            && variable.listed_by.replace(*region) != Some(*region)
        {
            changed.push(slot);
        }
    }

    fn close_loop(&mut self) {
        let (region, mut changed) = self.open_loops.pop().expect("an open loop");
        changed.sort_unstable();
        changed.dedup();
        changed.iter().for_each(|&slot| self.note_store(slot));
        self.changed_by_loop[region] = self.lists.add(changed);
    }
}

fn fits_in_values(module: &Module, ty: Type) -> bool {
    !module.types.contents(ty).intersects(Contents::ARRAY | Contents::ABSTRACT) || has_few_leaves(module, ty)
}

/// Whether `ty` holds a small and fixed number of scalars, vectors and matrices.
pub(crate) fn has_few_leaves(module: &Module, ty: Type) -> bool {
    spend_on_leaves(module, ty, &mut { MOST_ARRAY_LEAVES })
}

/// Takes one from `budget` for each numeric value in `ty`. False if it runs out, or if their number is not known.
fn spend_on_leaves(module: &Module, ty: Type, budget: &mut u32) -> bool {
    match module.types.kind(ty) {
        TypeKind::Array(element, ArrayLength::Fixed(count)) => {
            count <= *budget && (0..count).all(|_| spend_on_leaves(module, element, budget))
        }
        TypeKind::Array(..) | TypeKind::Abstract(_) => false,
        TypeKind::Struct(id) => module.types[id].members.iter().all(|it| spend_on_leaves(module, it.ty, budget)),
        _ => budget.checked_sub(1).map(|rest| *budget = rest).is_some(),
    }
}
