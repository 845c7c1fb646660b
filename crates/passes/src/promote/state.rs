//! The value of every promoted variable at one point of the walk, with a log to go back by.

use seedance_ir::Value;
use seedance_source::SideTable;

use super::survey::Slot;

/// A variable's value. `None` is the zero that it starts with, which is only made into a constant if it is read.
pub(super) type Held = Option<Value>;

#[derive(Clone, Copy, Default)]
struct Binding {
    value: Held,
    /// The depth of the innermost open block that has declared it or logged a change to it.
    logged_at: u32,
}

/// The point just before a region.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    log_len: usize,
    depth: u32,
}

/// A variable is logged at most once in each open block, and never in its own. So listing what has changed since a
/// checkpoint costs nothing for repeated stores or for temporaries.
#[derive(Default)]
pub(super) struct State {
    bindings: SideTable<Slot, Binding>,
    log: Vec<(Slot, Binding)>,
    depth: u32,
}

impl State {
    pub(super) fn declare(&mut self, slot: Slot) {
        self.bindings[slot] = Binding { value: None, logged_at: self.depth };
    }

    #[inline]
    pub(super) fn get(&self, slot: Slot) -> Held {
        self.bindings[slot].value
    }

    #[inline]
    pub(super) fn set(&mut self, slot: Slot, value: Held) {
        let binding = &mut self.bindings[slot];
        if binding.logged_at != self.depth {
            self.log.push((slot, *binding));
        }
        (binding.value, binding.logged_at) = (value, self.depth);
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint { log_len: self.log.len(), depth: self.depth }
    }

    pub(super) fn enter_block(&mut self) {
        self.depth += 1;
    }

    /// Leaves a block of the region that follows `checkpoint`, undoing what it did.
    pub(super) fn restore(&mut self, checkpoint: Checkpoint) {
        for (slot, binding) in self.log.drain(checkpoint.log_len..).rev() {
            self.bindings[slot] = binding;
        }
        self.depth = checkpoint.depth;
    }

    /// The variables that existed at `checkpoint` and have another value now, each once, with that value.
    pub(super) fn changes_since(&self, checkpoint: Checkpoint) -> impl Iterator<Item = (Slot, Held)> {
        self.log[checkpoint.log_len..].iter().filter_map(move |&(slot, before)| {
            let is_first_change = before.logged_at <= checkpoint.depth;
            (is_first_change && before.value != self.get(slot)).then(|| (slot, self.get(slot)))
        })
    }
}
