//! Value numbering: an instruction gives way to an equal one that is visible from it.
//!
//! Lookups and loads count if what they read cannot change. A derivative or an implicit-level lookup may give way to
//! one further out, which ran with at least the same invocations; nothing is ever moved.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;
use seedance_ir::{
    Block, BuiltIn, Effects, Function, ImageAction, Inst, InstFlags, Math, Module, Op, Qualities, Value,
};

use crate::context::Context;
use crate::support::Scopes;

/// Whether the results of `inst` depend on nothing but its arguments.
#[inline]
pub(crate) fn is_numbered(module: &Module, function: &Function, inst: Inst, context: &Context) -> bool {
    use Op::*;
    let is_function_of_args = match function[inst].op {
        Math(_) | Convert | Bitcast | Select | MaskIf | DtSample | CombineSampler | Derivative(..) => true,
        Construct | Extract(_) | Insert(_) | Shuffle(_) | ExtractDynamic | InsertDynamic => true,
        Access | TexelPointer | RuntimeLength | Interpolate(_) => true,
        Image(image) => !matches!(image.action, ImageAction::Read | ImageAction::Write),
        Intrinsic(intrinsic) => intrinsic.row().effects == Effects::PURE,
        Load => never_changes(module, function, function.args(inst)[0], context),
        Call(callee) => {
            let summary = &context.summaries[callee];
            let is_fixed = |global| is_fixed_global(module, global, context);
            !summary.has_effects && !summary.depends_on_others && summary.reads.iter().all(is_fixed)
        }
        _ => false,
    };
    is_function_of_args && !function[inst].flags.contains(InstFlags::VOLATILE)
}

fn never_changes(module: &Module, function: &Function, pointer: Value, context: &Context) -> bool {
    match function.root(pointer).as_global() {
        Some(global) => is_fixed_global(module, global, context),
        None => module.types.as_pointer(module.type_of(function, pointer)).is_some_and(|it| it.0.is_read_only()),
    }
}

fn is_fixed_global(module: &Module, id: seedance_ir::GlobalId, context: &Context) -> bool {
    let global = &module.globals[id];
    // A demotion changes whether this is a helper.
    let is_volatile = global.decorations.built_in == Some(BuiltIn::HelperInvocation)
        || global.decorations.qualities.contains(Qualities::VOLATILE);
    global.space.is_read_only() && !is_volatile || context.is_table(module, id)
}

struct Seen {
    hash: u64,
    inst: Inst,
    block: Block,
}

/// Instructions, found by what they compute.
#[derive(Default)]
pub(crate) struct Expressions {
    table: HashTable<Seen>,
}

impl Expressions {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self { table: HashTable::with_capacity(capacity) }
    }

    /// An equal instruction in an open block. If there is none, `inst` is added as being in `block`.
    #[inline]
    pub(crate) fn find_or_add(
        &mut self,
        function: &Function,
        inst: Inst,
        block: Block,
        scopes: &Scopes,
    ) -> Option<Inst> {
        let hash = hash_of(function, inst);
        let is_match = |seen: &Seen| seen.hash == hash && are_equal(function, seen.inst, inst);
        match self.table.entry(hash, is_match, |seen| seen.hash) {
            Entry::Occupied(entry) if scopes.is_open(entry.get().block) => return Some(entry.get().inst),
            entry => entry.insert(Seen { hash, inst, block }),
        };
        None
    }

    /// An equal instruction in `block`.
    pub(crate) fn find_in(&self, function: &Function, inst: Inst, block: Block) -> Option<Inst> {
        let is_match = |seen: &Seen| seen.block == block && are_equal(function, seen.inst, inst);
        self.table.find(hash_of(function, inst), is_match).map(|seen| seen.inst)
    }
}

fn commutes(op: Op) -> bool {
    use Math::*;
    matches!(op, Op::Math(Add | Mul | And | Or | Xor | Eq | Ne | Dot))
}

#[inline]
fn hash_of(function: &Function, inst: Inst) -> u64 {
    let (op, mut hasher) = (function[inst].op, FxHasher::default());
    op.hash(&mut hasher);
    match *function.args(inst) {
        [a, b] if commutes(op) => (a.min(b), a.max(b)).hash(&mut hasher),
        ref args => args.iter().for_each(|arg| arg.hash(&mut hasher)),
    }
    hasher.finish()
}

fn are_equal(function: &Function, a: Inst, b: Inst) -> bool {
    let (op, args, other) = (function[a].op, function.args(a), function.args(b));
    let types = |inst| function.results(inst).iter().filter_map(|it| Some(function.local_type(it.as_local()?)));
    (op, function[a].flags) == (function[b].op, function[b].flags)
        && (args == other || commutes(op) && args.iter().rev().eq(other))
        && types(a).eq(types(b))
}
