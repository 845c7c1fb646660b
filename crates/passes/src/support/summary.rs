//! What instructions and whole functions do to the world outside their values.

use seedance_ir::intrinsic::Use;
use seedance_ir::{
    Effects, Function, FunctionId, GlobalId, ImageAction, ImageOp, Inst, InstFlags, Module, Op, Qualities, Space,
    Terminator, Value,
};
use seedance_source::{Handle, SideTable};
use smallvec::{SmallVec, smallvec};

/// How an instruction uses the memory behind a pointer argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    pub pointer: Value,
    pub reads: bool,
    pub writes: bool,
}

/// The memory that `inst` itself reads or writes through pointers.
#[inline]
pub fn touches_of(function: &Function, inst: Inst) -> SmallVec<[Touch; 2]> {
    let (position, reads, writes) = match function[inst].op {
        Op::Load | Op::Interpolate(_) | Op::WatchMemory(_) => (0, true, false),
        Op::Store => (0, false, true),
        Op::MaskStore => (2, false, true),
        Op::Atomic(_) => (0, true, true),
        Op::Intrinsic(intrinsic) if intrinsic.row().takes_anything => {
            let is_variable =
                |root| function.producer(root).is_some_and(|it| matches!(function[it].op, Op::Variable(_)));
            let is_memory = |root: Value| root.as_global().is_some() || is_variable(root);
            let pointers = function.args(inst).iter().filter(|&&arg| is_memory(function.root(arg)));
            return pointers.map(|&pointer| Touch { pointer, reads: true, writes: true }).collect();
        }
        Op::Intrinsic(intrinsic) => {
            let touch = |(position, usage): (usize, Use)| {
                Some(Touch {
                    pointer: *function.args(inst).get(position)?,
                    reads: usage.reads(),
                    writes: usage.writes(),
                })
            };
            return intrinsic.row().pointers().filter_map(touch).collect();
        }
        _ => return SmallVec::new(),
    };
    smallvec![Touch { pointer: function.args(inst)[position], reads, writes }]
}

/// Whether `inst` reads or writes memory that others may change or watch at any time.
pub fn is_unpredictable(module: &Module, function: &Function, inst: Inst) -> bool {
    let is_volatile = function[inst].flags.contains(InstFlags::VOLATILE);
    touches_of(function, inst).iter().any(|touch| is_volatile || is_watched(module, function, touch.pointer))
}

fn is_watched(module: &Module, function: &Function, pointer: Value) -> bool {
    let is_shared_block =
        |id: GlobalId| module.globals[id].space == Space::Shared && module.globals[id].packing.is_some();
    // All shared blocks lie on the same memory.
    if function.root(pointer).as_global().is_some_and(is_shared_block) {
        return true;
    }
    let qualities = function.root(pointer).as_global().map_or(Qualities::empty(), |global| {
        let global = &module.globals[global];
        let block = module.types.as_struct(module.types.innermost(global.ty())).filter(|_| global.space.is_storage());
        let members = block.into_iter().flat_map(|block| &block.members).map(|member| member.decorations.qualities);
        let own = if global.space == Space::Handle { Qualities::empty() } else { global.decorations.qualities };
        members.fold(own, Qualities::union)
    });
    qualities.intersects(Qualities::COHERENT | Qualities::VOLATILE)
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GlobalSet {
    words: SmallVec<[u64; 2]>,
}

impl GlobalSet {
    pub fn insert(&mut self, global: GlobalId) {
        self.make_room(global.index() / 64 + 1);
        self.words[global.index() / 64] |= 1 << (global.index() % 64);
    }

    pub fn contains(&self, global: GlobalId) -> bool {
        self.words.get(global.index() / 64).is_some_and(|word| word >> (global.index() % 64) & 1 != 0)
    }

    pub fn insert_all(&mut self, other: &Self) {
        self.make_room(other.words.len());
        self.words.iter_mut().zip(&other.words).for_each(|(word, more)| *word |= more);
    }

    pub fn iter(&self) -> impl Iterator<Item = GlobalId> {
        self.words.iter().enumerate().flat_map(|(position, &word)| {
            let remainders = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            let bits = remainders.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize);
            bits.map(move |bit| GlobalId::from_index(64 * position + bit))
        })
    }

    fn make_room(&mut self, words: usize) {
        if self.words.len() < words {
            self.words.resize(words, 0);
        }
    }
}

/// What a function may do, itself or through its callees.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub reads: GlobalSet,
    pub writes: GlobalSet,
    /// A call must stay even if its results are unused.
    pub has_effects: bool,
    /// It has an effect that [`writes`](Self::writes) does not describe: a barrier, an image write, a discard…
    pub has_other_effects: bool,
    /// It involves other invocations.
    pub is_convergent: bool,
    /// Its results may depend on which invocations run it, or on what they have written to an image.
    pub depends_on_others: bool,
}

impl Summary {
    fn include(&mut self, callee: &Self) {
        self.reads.insert_all(&callee.reads);
        self.writes.insert_all(&callee.writes);
        self.has_effects |= callee.has_effects;
        self.has_other_effects |= callee.has_other_effects;
        self.is_convergent |= callee.is_convergent;
        self.depends_on_others |= callee.depends_on_others;
    }

    fn note(&mut self, module: &Module, function: &Function, inst: Inst) {
        let effects = function.effects(inst);
        let must_stay = !effects.contains(Effects::REMOVABLE);
        self.is_convergent |= effects.contains(Effects::CONVERGENT);
        let (op, touches) = (function[inst].op, touches_of(function, inst));
        self.depends_on_others |= match op {
            Op::Intrinsic(_) => effects != Effects::PURE,
            _ => matches!(op, Op::Vote(_) | Op::Image(ImageOp { action: ImageAction::Read, .. })),
        };
        let is_undescribed = must_stay && (touches.is_empty() || matches!(op, Op::Atomic(_) | Op::Intrinsic(_)));
        if is_undescribed || is_unpredictable(module, function, inst) {
            (self.has_effects, self.has_other_effects) = (true, true);
        }
        for touch in touches {
            let space = module.types.as_pointer(module.type_of(function, touch.pointer)).map(|(space, _)| space);
            self.has_effects |= must_stay && space != Some(Space::Function);
            let Some(global) = function.root(touch.pointer).as_global() else { continue };
            if touch.reads {
                self.reads.insert(global);
            }
            if touch.writes {
                self.writes.insert(global);
            }
        }
    }
}

/// A [`Summary`] for each function, by indexing. It stays safe while code is only moved within a function or removed.
#[derive(Debug, Default)]
pub struct Summaries {
    table: SideTable<FunctionId, Summary>,
}

impl Summaries {
    /// Summarises `functions`, where each comes after its callees, as in [`Module::reachable_functions`].
    pub fn of(module: &Module, functions: &[FunctionId]) -> Self {
        let mut summaries = Self::default();
        functions.iter().for_each(|&id| summaries.update(module, id));
        summaries
    }

    /// Summarises one function, whose callees have been.
    pub fn update(&mut self, module: &Module, id: FunctionId) {
        let (function, mut summary) = (&module.functions[id], Summary::default());
        function.walk(function.body(), &mut |inst| match function[inst].op {
            Op::Call(callee) => summary.include(&self[callee]),
            Op::Exit(terminator) if terminator != Terminator::Discard => {}
            op if op.is_region() => {}
            _ => summary.note(module, function, inst),
        });
        self.table[id] = summary;
    }
}

impl std::ops::Index<FunctionId> for Summaries {
    type Output = Summary;

    fn index(&self, id: FunctionId) -> &Summary {
        &self.table[id]
    }
}
