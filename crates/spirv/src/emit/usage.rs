//! Counts how each local value is used, to find the instructions that can be written as part of another.

use seedance_ir::{Function, Inst, Local, Op, Value};
use seedance_source::SideTable;

#[derive(Clone, Copy, Default)]
struct Uses {
    all: u32,
    /// As the base of an `Extract` or an `Access`.
    stepped_into: u32,
    /// As the value of a `Store`.
    stored: u32,
    /// It is an `Insert` into a part, which its one user puts back where the part came from.
    reinserted: bool,
}

pub(super) struct Usage(SideTable<Local, Uses>);

impl Usage {
    pub(super) fn of(function: &Function) -> Self {
        let mut table = SideTable::<Local, Uses>::with_len(function.local_capacity());
        let mut nested_inserts = Vec::new();
        function.walk(function.body(), &mut |inst| {
            let op = function[inst].op;
            for (position, arg) in function.args(inst).iter().enumerate() {
                let Some(local) = arg.as_local() else { continue };
                let uses = &mut table[local];
                uses.all += 1;
                match (op, position) {
                    (Op::Extract(_) | Op::Access, 0) => uses.stepped_into += 1,
                    (Op::Store, 1) => uses.stored += 1,
                    (Op::Insert(index), 1) => nested_inserts.extend(reinsertion(function, inst, index)),
                    _ => {}
                }
            }
        });
        for (new_part, old_part) in nested_inserts {
            if table[new_part].all == 1 {
                table[new_part].reinserted = true;
                table[old_part].all -= 1;
            }
        }
        Self(table)
    }

    fn uses(&self, value: Value) -> Option<Uses> {
        value.as_local().map(|local| self.0[local])
    }

    pub(super) fn is_used(&self, value: Value) -> bool {
        self.uses(value).is_some_and(|uses| uses.all > 0)
    }

    /// Whether the result of an `Extract` or an `Access` is at most a step on the way to one other.
    pub(super) fn is_step(&self, value: Value) -> bool {
        self.uses(value).is_some_and(|uses| uses.all <= 1 && uses.all == uses.stepped_into)
    }

    pub(super) fn is_reinserted(&self, value: Value) -> bool {
        self.uses(value).is_some_and(|uses| uses.reinserted)
    }

    /// Whether an aggregate is only taken apart or stored, for which any form will do.
    pub(super) fn takes_any_form(&self, value: Value) -> bool {
        self.uses(value).is_some_and(|uses| uses.all == uses.stepped_into + uses.stored)
    }
}

/// If `insert` is `insert(whole, index, insert(extract(whole, index), …))`, the inner insert and the extract.
fn reinsertion(function: &Function, insert: Inst, index: u32) -> Option<(Local, Local)> {
    let &[whole, new_part] = function.args(insert) else { return None };
    let inner = function.producer(new_part).filter(|&inner| matches!(function[inner].op, Op::Insert(_)))?;
    let old_part = function.args(inner)[0];
    let extract = function.producer(old_part)?;
    if function[extract].op != Op::Extract(index) || function.args(extract)[0] != whole {
        return None;
    }
    new_part.as_local().zip(old_part.as_local())
}
