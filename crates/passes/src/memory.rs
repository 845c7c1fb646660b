//! Forwards stored and loaded values to later loads, and removes stores that are overwritten before they are read.
//!
//! One forward walk keeps a few facts for each variable or global: this place holds that value. A fact holds in the
//! block that learnt it and in those nested there, but not inside a further loop. A store that may overlap ends it.
//!
//! Any two storage buffers may overlap. All facts about memory that others see end at a barrier, an atomic, a volatile
//! or coherent access, the use of a storage image, a demotion or an emitted vertex, also when that is in a callee.

use rustc_hash::FxHashMap;
use seedance_ir::{
    Block, Builder, Effects, Function, ImageAction, ImageOp, Inst, InstFlags, Module, Op, Space, Terminator, Value,
    Values,
};
use seedance_source::SideTable;
use smallvec::SmallVec;

use crate::context::Context;
use crate::support::{
    Enclosing, Scopes, Summary, ValueMap, append, is_unpredictable, path, retain_insts, take_insts, touches_of,
};

/// How many facts are kept about one variable, which bounds the work for each access.
const MOST_FACTS: usize = 8;

/// Returns whether it replaced any load.
pub(crate) fn forward(module: &mut Module, function: &mut Function, context: &Context) -> bool {
    let body = function.body();
    let mut forwarder = Forwarder {
        builder: Builder::new(module, function, body),
        context,
        map: ValueMap::default(),
        scopes: Scopes::default(),
        own: FxHashMap::default(),
        seen_by_others: FxHashMap::default(),
        departures: 0,
        overwritten: None,
    };
    forwarder.block(body, Enclosing::default());
    if let Some(overwritten) = forwarder.overwritten {
        retain_insts(forwarder.builder.function, &mut |_, inst| !overwritten[inst]);
    }
    !forwarder.map.is_empty()
}

#[derive(Clone)]
struct Place {
    space: Space,
    root: Value,
    path: Values,
}

impl Place {
    /// What the facts that may concern this place are filed under.
    fn key(&self) -> Option<Value> {
        (!self.space.is_storage()).then_some(self.root)
    }

    /// The rest of the way to `inner`, if that is this place or a part of it.
    fn path_to<'a>(&self, inner: &'a Place) -> Option<&'a [Value]> {
        inner.path.strip_prefix(&self.path[..]).filter(|_| self.root == inner.root)
    }

    /// For two places with the same key.
    fn may_overlap(&self, other: &Place, module: &Module) -> bool {
        // The elements of an array of blocks are separate bindings, so they may be the same buffer.
        let is_block_array = |global| module.types.as_array(module.globals[global].ty()).is_some();
        if self.root != other.root
            || self.space.is_storage()
                && self.root.as_global().is_some_and(is_block_array)
                && self.path.first() != other.path.first()
        {
            return true;
        }
        let differ = |(&a, &b)| module.integer_of(a).zip(module.integer_of(b)).is_some_and(|(a, b)| a != b);
        !self.path.iter().zip(&other.path).any(differ)
    }
}

struct Fact {
    place: Place,
    value: Value,
    block: Block,
    in_loop: Option<Inst>,
    /// The store that made it true, while nothing can have read that, and the count of departures then.
    unread_store: Option<(Inst, u32)>,
}

type Facts = SmallVec<[Fact; 1]>;

struct Forwarder<'a> {
    builder: Builder<'a>,
    context: &'a Context,
    map: ValueMap,
    scopes: Scopes,
    /// About function and private memory.
    own: FxHashMap<Option<Value>, Facts>,
    seen_by_others: FxHashMap<Option<Value>, Facts>,
    /// How many exits have been passed that may skip the rest of a block around them.
    departures: u32,
    overwritten: Option<SideTable<Inst, bool>>,
}

impl Forwarder<'_> {
    fn block(&mut self, block: Block, enclosing: Enclosing) {
        let scope = self.scopes.open(block);
        for inst in take_insts(self.builder.function, block) {
            self.map.apply(self.builder.function, inst);
            if self.builder.function[inst].op.is_region() {
                for (nested, around) in enclosing.blocks_of(self.builder.function, inst) {
                    self.block(nested, around);
                }
            }
            self.builder.block = block;
            match self.visit(inst, enclosing.innermost_loop) {
                Some(known) => self.map.insert(self.builder.function.result(inst), known),
                None => append(&mut self.builder, inst),
            }
        }
        self.scopes.close(scope);
    }

    /// Returns what `inst` gives, if it is a load and that is known.
    fn visit(&mut self, inst: Inst, in_loop: Option<Inst>) -> Option<Value> {
        let (module, function) = (&*self.builder.module, &*self.builder.function);
        match function[inst].op {
            Op::Load | Op::Store => {
                let pointer = function.args(inst)[0];
                let space = self.builder.pointee(pointer).0;
                if space.is_read_only() {
                    return None;
                }
                let place = Place { space, root: function.root(pointer), path: path::to(function, pointer) };
                match function[inst].op {
                    _ if is_unpredictable(module, function, inst) => self.forget(&place),
                    // The flag is on the result, so the load has to stay.
                    Op::Load if function[inst].flags.contains(InstFlags::NON_UNIFORM) => self.forget(&place),
                    Op::Load => return self.load(inst, place, in_loop),
                    _ => self.store(inst, place, in_loop),
                }
            }
            Op::Call(callee) => self.call(&self.context.summaries[callee]),
            Op::Exit(terminator) => self.departures += u32::from(terminator != Terminator::Yield),
            Op::Image(ImageOp { action: ImageAction::Read, .. }) => self.seen_by_others.clear(),
            op if op.is_region() => {}
            Op::Intrinsic(_) if !touches_of(function, inst).is_empty() => self.forget_touched(inst),
            op if op.effects().contains(Effects::REMOVABLE) => {}
            _ => self.forget_touched(inst),
        }
        None
    }

    fn forget_touched(&mut self, inst: Inst) {
        let function = &*self.builder.function;
        touches_of(function, inst).iter().for_each(|touch| drop(self.own.remove(&Some(function.root(touch.pointer)))));
        self.seen_by_others.clear();
    }

    fn forget(&mut self, place: &Place) {
        self.own.remove(&place.key());
        self.seen_by_others.clear();
    }

    fn call(&mut self, summary: &Summary) {
        if summary.has_other_effects || summary.depends_on_others {
            self.seen_by_others.clear();
        }
        for (globals, are_written) in [(&summary.reads, false), (&summary.writes, true)] {
            for global in globals.iter() {
                let space = self.builder.module.globals[global].space;
                let table = if space == Space::Private { &mut self.own } else { &mut self.seen_by_others };
                match table.get_mut(&Place { space, root: global.into(), path: Values::new() }.key()) {
                    Some(facts) if are_written => facts.clear(),
                    Some(facts) => facts.iter_mut().for_each(|fact| fact.unread_store = None),
                    None => {}
                }
            }
        }
    }

    fn facts_near(&mut self, place: &Place) -> &mut Facts {
        let is_own = matches!(place.space, Space::Function | Space::Private);
        if is_own { &mut self.own } else { &mut self.seen_by_others }.entry(place.key()).or_default()
    }

    fn load(&mut self, load: Inst, place: Place, in_loop: Option<Inst>) -> Option<Value> {
        let mut facts = std::mem::take(self.facts_near(&place));
        facts.retain(|fact| self.scopes.is_open(fact.block));
        let known = facts.iter().filter(|fact| fact.in_loop == in_loop).find_map(|fact| {
            let rest = fact.place.path_to(&place)?;
            path::suits_values(self.builder.module, self.builder.type_of(fact.value), rest)
                .then_some((fact.value, rest))
        });
        self.builder.span = self.builder.function[load].span;
        let known = known.map(|(whole, rest)| path::read(&mut self.builder, whole, rest));
        if known.is_none() {
            let overlapping = facts.iter_mut().filter(|fact| fact.place.may_overlap(&place, self.builder.module));
            overlapping.for_each(|fact| fact.unread_store = None);
            let (value, block) = (self.builder.function.result(load), self.builder.block);
            learn(&mut facts, Fact { place: place.clone(), value, block, in_loop, unread_store: None });
        }
        *self.facts_near(&place) = facts;
        known
    }

    fn store(&mut self, store: Inst, place: Place, in_loop: Option<Inst>) {
        let (mut facts, block) = (std::mem::take(self.facts_near(&place)), self.builder.block);
        for fact in facts.iter().filter(|fact| fact.block == block && place.path_to(&fact.place).is_some()) {
            if let Some((earlier, _)) = fact.unread_store.filter(|&(_, departures)| departures == self.departures) {
                self.overwritten.get_or_insert_default()[earlier] = true;
            }
        }
        facts.retain(|fact| !fact.place.may_overlap(&place, self.builder.module));
        let (value, unread_store) = (self.builder.function.args(store)[1], Some((store, self.departures)));
        learn(&mut facts, Fact { place: place.clone(), value, block, in_loop, unread_store });
        *self.facts_near(&place) = facts;
    }
}

fn learn(facts: &mut Facts, fact: Fact) {
    if facts.len() == MOST_FACTS {
        facts.remove(0);
    }
    facts.push(fact);
}
