//! Walks that change the lists of instructions.

use seedance_ir::{Block, Builder, Function, Inst, Module, Op, Value};

use super::path;

/// Keeps the instructions, at any depth, for which `keep` is true.
pub fn retain_insts(function: &mut Function, keep: &mut impl FnMut(&Function, Inst) -> bool) {
    let mut blocks = vec![function.body()];
    while let Some(block) = blocks.pop() {
        let mut insts = std::mem::take(&mut function[block].insts);
        insts.retain(|&inst| keep(function, inst));
        insts.iter().for_each(|&inst| blocks.extend(function.blocks_of(inst)));
        function[block].insts = insts;
    }
}

/// Builds every block again. `rewrite` sees each instruction, a region after its blocks, with a builder that appends
/// in its place. It keeps the instruction by calling [`append`].
pub fn rebuild(module: &mut Module, function: &mut Function, mut rewrite: impl FnMut(&mut Builder<'_>, Inst)) {
    let body = function.body();
    rebuild_block(&mut Builder::new(module, function, body), body, &mut rewrite);
}

fn rebuild_block(builder: &mut Builder<'_>, block: Block, rewrite: &mut impl FnMut(&mut Builder<'_>, Inst)) {
    for inst in take_insts(builder.function, block) {
        if builder.function[inst].op.is_region() {
            builder.function.blocks_of(inst).into_iter().for_each(|nested| rebuild_block(builder, nested, rewrite));
        }
        (builder.block, builder.span) = (block, builder.function[inst].span);
        rewrite(builder, inst);
    }
}

/// Puts an existing instruction at the end of the builder's block.
#[inline]
pub fn append(builder: &mut Builder<'_>, inst: Inst) {
    builder.function[builder.block].insts.push(inst);
}

/// Empties `block`, leaving room to fill it again.
pub fn take_insts(function: &mut Function, block: Block) -> Vec<Inst> {
    let insts = &mut function[block].insts;
    std::mem::replace(insts, Vec::with_capacity(insts.len()))
}

/// Replaces some variables or globals by others, and corrects the spaces of the pointers derived from them.
pub fn redirect(module: &mut Module, function: &mut Function, replacement: impl Fn(Value) -> Option<Value>) {
    for inst in function.all_insts() {
        if !matches!(function[inst].op, Op::Access | Op::Load | Op::Store) {
            continue;
        }
        let pointer = &mut function.args_mut(inst)[0];
        *pointer = replacement(*pointer).unwrap_or(*pointer);
        let base = module.types.as_pointer(module.type_of(function, function.args(inst)[0]));
        if let (Op::Access, Some((space, _))) = (function[inst].op, base)
            && let Some(result) = function.result(inst).as_local()
        {
            let pointee = path::pointee(module, function, result.into());
            function.set_local_type(result, module.types.pointer(space, pointee));
        }
    }
}
