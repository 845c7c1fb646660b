//! How a function's blocks nest, and where each exit leads.

use seedance_ir::{Block, Case, Definition, Function, Inst, Local, Op, Terminator, Value};
use seedance_source::SideTable;
use smallvec::SmallVec;

/// What receives the arguments of an exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The results of a region.
    Results(Inst),
    /// The parameters of a loop's body or continuing block, or of a case.
    Params(Block),
}

impl Target {
    pub fn values(self, function: &Function) -> &[Value] {
        match self {
            Self::Results(region) => function.results(region),
            Self::Params(block) => function.params(block),
        }
    }
}

impl From<Definition> for Target {
    fn from(definition: Definition) -> Self {
        match definition {
            Definition::Result(inst) => Self::Results(inst),
            Definition::Param(block) => Self::Params(block),
        }
    }
}

/// The position of the case that `selector` leads to.
pub fn case_for(cases: &[Case], selector: i64) -> Option<usize> {
    let named = cases.iter().position(|case| case.values.contains(&selector));
    named.or_else(|| cases.iter().position(|case| case.is_default))
}

/// The regions around a block, for a walk to hand down. The default is that of a function's body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Enclosing {
    /// The region that owns the block.
    pub owner: Option<Inst>,
    pub innermost_loop: Option<Inst>,
    pub innermost_switch: Option<Inst>,
    /// The case after the block, if it is one.
    pub next_case: Option<Block>,
    /// Whether it is or is in a continuing block, which nothing may leave early.
    pub in_continuing: bool,
    /// How many regions are around it.
    pub depth: u32,
}

impl Enclosing {
    /// The blocks of `region`, in order, each with what is around it.
    pub fn blocks_of(self, function: &Function, region: Inst) -> SmallVec<[(Block, Enclosing); 2]> {
        let inner = Self { owner: Some(region), next_case: None, depth: self.depth + 1, ..self };
        match function[region].op {
            Op::If { then, otherwise } => SmallVec::from_buf([(then, inner), (otherwise, inner)]),
            Op::Loop { body, continuing } => {
                let inner = Self { innermost_loop: Some(region), innermost_switch: None, ..inner };
                SmallVec::from_buf([(body, inner), (continuing, Self { in_continuing: true, ..inner })])
            }
            Op::Switch(cases) => {
                let (cases, inner) = (&function[cases], Self { innermost_switch: Some(region), ..inner });
                let next_case = |position: usize| cases.get(position + 1).map(|next| next.block);
                (0..cases.len()).map(|at| (cases[at].block, Self { next_case: next_case(at), ..inner })).collect()
            }
            _ => SmallVec::new(),
        }
    }

    /// Where `terminator` leads from here, unless that is out of the function.
    pub fn target(self, function: &Function, terminator: Terminator) -> Option<Target> {
        match terminator {
            Terminator::Yield => self.owner.map(Target::Results),
            Terminator::BreakLoop => self.innermost_loop.map(Target::Results),
            Terminator::BreakSwitch => self.innermost_switch.map(Target::Results),
            Terminator::Fallthrough => self.next_case.map(Target::Params),
            Terminator::Continue | Terminator::Repeat => {
                let Op::Loop { body, continuing } = function[self.innermost_loop?].op else { return None };
                Some(Target::Params(if terminator == Terminator::Repeat { body } else { continuing }))
            }
            Terminator::Return | Terminator::Discard | Terminator::Unreachable => None,
        }
    }
}

/// The exits that lead to each target, as linked lists.
#[derive(Debug, Default)]
pub struct Exits {
    /// For a region, the last exit to its results; for an exit, the one before it to the same target.
    links: SideTable<Inst, Option<Inst>>,
    last_to_params: SideTable<Block, Option<Inst>>,
}

impl Exits {
    pub fn for_function(function: &Function) -> Self {
        Self { links: SideTable::with_len(function.inst_capacity()), ..Self::default() }
    }

    pub fn add(&mut self, exit: Inst, target: Target) {
        self.links[exit] = match target {
            Target::Results(region) => self.links[region].replace(exit),
            Target::Params(block) => self.last_to_params[block].replace(exit),
        };
    }

    /// The exits to `target`, last first.
    pub fn to(&self, target: Target) -> impl Iterator<Item = Inst> + Clone {
        let last = match target {
            Target::Results(region) => self.links[region],
            Target::Params(block) => self.last_to_params[block],
        };
        std::iter::successors(last, |&exit| self.links[exit])
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct BlockFacts {
    owner: Option<Inst>,
    depth: u32,
    /// Where its terminator leads.
    target: Option<Target>,
}

/// A snapshot of a function's shape. It stays true while only arguments change.
#[derive(Debug)]
pub struct Structure {
    /// Every instruction, in the order of the text form.
    pub insts: Vec<Inst>,
    /// Every region, each after those nested in it.
    pub regions: Vec<Inst>,
    pub exits: Exits,
    block_of: SideTable<Inst, Option<Block>>,
    blocks: SideTable<Block, BlockFacts>,
    positions: SideTable<Local, u32>,
}

impl Structure {
    pub fn of(function: &Function) -> Self {
        let mut structure = Self {
            insts: Vec::with_capacity(function.inst_capacity()),
            regions: Vec::new(),
            exits: Exits::for_function(function),
            block_of: SideTable::with_len(function.inst_capacity()),
            blocks: SideTable::default(),
            positions: SideTable::with_len(function.local_capacity()),
        };
        structure.survey(function, function.body(), Enclosing::default());
        structure
    }

    fn survey(&mut self, function: &Function, block: Block, enclosing: Enclosing) {
        self.number(function.params(block));
        let mut target = None;
        for &inst in &function[block].insts {
            self.insts.push(inst);
            self.block_of[inst] = Some(block);
            if function.results(inst).len() > 1 {
                self.number(function.results(inst));
            }
            match function[inst].op {
                Op::Exit(terminator) => {
                    target = enclosing.target(function, terminator);
                    target.into_iter().for_each(|target| self.exits.add(inst, target));
                }
                op if op.is_region() => {
                    for (nested, around) in enclosing.blocks_of(function, inst) {
                        self.survey(function, nested, around);
                    }
                    self.regions.push(inst);
                }
                _ => {}
            }
        }
        self.blocks[block] = BlockFacts { owner: enclosing.owner, depth: enclosing.depth, target };
    }

    fn number(&mut self, values: &[Value]) {
        for (position, local) in values.iter().filter_map(|value| value.as_local()).enumerate() {
            self.positions[local] = position as u32;
        }
    }

    /// The block that lists `inst`.
    #[inline]
    pub fn block_of(&self, inst: Inst) -> Block {
        self.block_of[inst].expect("an instruction that is part of the function")
    }

    /// The region that owns `block`. The function's body has none.
    #[inline]
    pub fn owner(&self, block: Block) -> Option<Inst> {
        self.blocks[block].owner
    }

    /// The region directly around `inst`.
    #[inline]
    pub fn parent(&self, inst: Inst) -> Option<Inst> {
        self.owner(self.block_of(inst))
    }

    /// How many regions are around `block`.
    pub fn depth(&self, block: Block) -> u32 {
        self.blocks[block].depth
    }

    /// Where the terminator `exit` leads, unless that is out of the function.
    pub fn target(&self, exit: Inst) -> Option<Target> {
        self.blocks[self.block_of(exit)].target
    }

    /// Where `local` is among the results of its instruction or the parameters of its block.
    pub fn position(&self, local: Local) -> usize {
        self.positions[local] as usize
    }

    /// Whether `value`, which is used somewhere in `region`, is defined outside it.
    pub fn is_defined_outside(&self, function: &Function, value: Value, region: Inst) -> bool {
        let block = match value.as_local().map(|local| function.definition(local)) {
            None => return true,
            Some(Definition::Param(block)) => block,
            Some(Definition::Result(inst)) => self.block_of(inst),
        };
        self.depth(block) <= self.depth(self.block_of(region))
    }

    /// The values that a region's result or a block's parameter can be given. Any other local has none.
    pub fn incoming(&self, function: &Function, local: Local) -> impl Iterator<Item = Value> {
        let (position, target) = (self.position(local), Target::from(function.definition(local)));
        let entry = match target {
            Target::Params(block) => self.owner(block).and_then(|region| match function[region].op {
                Op::Loop { body, .. } if body == block => Some(function.args(region)[position]),
                Op::Switch(_) => Some(function.args(region)[position + 1]),
                _ => None,
            }),
            Target::Results(_) => None,
        };
        entry.into_iter().chain(self.exits.to(target).map(move |exit| function.args(exit)[position]))
    }
}
