//! Which blocks a forward walk is in.

use seedance_ir::Block;
use seedance_source::SideTable;

/// A fact learnt in a block holds while that block is open, so tables of facts need no undo log.
#[derive(Debug, Default)]
pub struct Scopes {
    is_open: SideTable<Block, bool>,
    open: Vec<Block>,
}

impl Scopes {
    /// Returns the mark to pass to [`close`](Self::close).
    pub fn open(&mut self, block: Block) -> usize {
        self.is_open[block] = true;
        self.open.push(block);
        self.open.len() - 1
    }

    /// Closes the block that `mark` was returned for, and those opened since.
    pub fn close(&mut self, mark: usize) {
        self.open.drain(mark..).for_each(|block| self.is_open[block] = false);
    }

    #[inline]
    pub fn is_open(&self, block: Block) -> bool {
        self.is_open[block]
    }
}
