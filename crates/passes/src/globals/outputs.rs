//! Finds the outputs that are written in full before every return.
//!
//! What a shader leaves unwritten is undefined, but devices give it a value that shaders come to rely on, such as an
//! alpha of 1. Storing a whole variable at each return would overwrite that.

use seedance_ir::{Block, Function, GlobalId, Inst, Module, Op, Terminator};

use crate::support::path;

/// Four bits for each output: one for each lane of a vector or column of a matrix.
type Parts = u128;

const MOST_OUTPUTS: usize = Parts::BITS as usize / 4;
const WHOLE: Parts = 0b1111;

/// Keeps those of `outputs`, which are numeric, that `function` is sure to write. Loops and switches are not trusted to.
pub(super) fn retain_written(module: &Module, function: &Function, outputs: &mut Vec<GlobalId>) {
    outputs.truncate(MOST_OUTPUTS);
    if outputs.is_empty() {
        return;
    }
    let absent = |(position, &output): (usize, &GlobalId)| {
        let count = module.types.part_count(module.globals[output].ty()).unwrap_or(1);
        (WHOLE << count & WHOLE) << (4 * position)
    };
    let mut search = Search { module, function, outputs, at_returns: Parts::MAX };
    search.block(function.body(), outputs.iter().enumerate().map(absent).sum());
    let (at_returns, mut shifts) = (search.at_returns, (0..).step_by(4));
    outputs.retain(|_| shifts.next().is_some_and(|shift: u32| at_returns >> shift & WHOLE == WHOLE));
}

struct Search<'a> {
    module: &'a Module,
    function: &'a Function,
    outputs: &'a [GlobalId],
    at_returns: Parts,
}

impl Search<'_> {
    /// What has been written when `block` yields, which is everything if it never does.
    fn block(&mut self, block: Block, mut written: Parts) -> Parts {
        let function = self.function;
        for &inst in &function[block].insts {
            match function[inst].op {
                Op::Store => written |= self.stored(inst).unwrap_or(0),
                Op::If { then, otherwise } => written = self.block(then, written) & self.block(otherwise, written),
                Op::Exit(Terminator::Yield) => return written,
                Op::Exit(Terminator::Return) => self.at_returns &= written,
                _ => {
                    for nested in function.blocks_of(inst) {
                        self.block(nested, written);
                    }
                }
            }
        }
        Parts::MAX
    }

    fn stored(&self, store: Inst) -> Option<Parts> {
        let pointer = self.function.args(store)[0];
        let output = self.function.root(pointer).as_global()?;
        let position = self.outputs.iter().position(|&it| it == output)?;
        let parts = match *path::to(self.function, pointer) {
            [] => WHOLE,
            [index] => 1 << path::fixed_index(self.module, self.module.globals[output].ty(), index)?,
            _ => return None,
        };
        Some(parts << (4 * position))
    }
}
