//! The instruction set. Each variant's comment gives `(arguments) -> results`.

use seedance_source::Name;

use crate::named::named_enum;
use crate::{Block, Cases, FunctionId, ImageAction, ImageOp, Intrinsic, Math};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Math(Math),
    /// `(scalar or vector) ->` the same numbers, made of another scalar. A bool is 0 or 1, and true if not zero.
    Convert,
    /// `(scalar or vector) ->` the same bits. Neither side is a bool.
    Bitcast,
    /// `(condition, if_true, if_false) -> T`, for any `T` that is not opaque or a pointer. The condition is one
    /// bool, or for vectors may be one for each lane.
    Select,

    /// `(parts…) -> composite`. The parts of a vector may be shorter vectors.
    Construct,
    /// `(composite) -> part`
    Extract(u32),
    /// `(composite, part) -> composite`
    Insert(u32),
    /// `(vector) -> vector`, or `(a, b) -> vector` where the lanes of `b` are numbered after those of `a`.
    Shuffle(Lanes),
    /// `(vector, index) -> component`
    ExtractDynamic,
    /// `(vector, component, index) -> vector`
    InsertDynamic,

    /// `() -> pointer` to function memory that lasts to the end of the block, and starts undefined each time.
    Variable(Option<Name>),
    /// `(pointer, indices…) -> pointer` to a part. The index into a struct is a constant, and that into a
    /// global in [`Space::Device`](crate::Space::Device) is a reference.
    Access,
    /// `(pointer) -> value`
    Load,
    /// `(pointer, value)`
    Store,
    /// `(pointer to a block) -> u32`: the length of its last member, a runtime array.
    RuntimeLength,
    /// `(pointer, operands…, [scope, semantics…]) -> previous value`. The last are `u32` constants as SPIR-V has them.
    /// Without them it is relaxed, among all invocations that see the memory.
    Atomic(AtomicOp),
    /// `(pointer to an image, coordinate, sample) -> pointer` for [`Op::Atomic`].
    TexelPointer,

    /// `(image, sampler) -> sampled image`, whose type alone says whether it compares depths.
    CombineSampler,
    /// `(image, operands…) -> value`. An image is never a block parameter or a result of a region or function. What
    /// reads texels may have a second result, the `i32` that tells whether they were resident.
    Image(ImageOp),

    /// `(f32 scalar or vector) -> T`
    Derivative(Axis, Granularity),
    /// `(pointer to an input, [sample or offset]) -> value`
    Interpolate(InterpolateAt),
    /// `(bool) -> bool`
    Vote(Vote),
    /// GLSL's `barrier()`, which also orders shared memory and tessellation control outputs.
    ControlBarrier,
    MemoryBarrier(MemoryScope, MemoryKinds),
    /// `([constant stream])`. Reads every output and leaves it undefined.
    EmitVertex,
    /// `([constant stream])`
    EndPrimitive,
    /// Makes this a helper invocation, which goes on running.
    Demote,
    /// `(values…)`: sends a format and its values to the debug log.
    Print(Name),
    /// An operation of an extension, as its row describes it.
    Intrinsic(Intrinsic),

    /// `(arguments…) -> results…`. Only what is opaque is passed by pointer: `out` is a result, `inout` is both.
    Call(FunctionId),
    /// `(condition) -> results…`, given by [`Terminator::Yield`].
    If {
        then: Block,
        otherwise: Block,
    },
    /// `(initial values of the body's parameters…) -> results…`, given by [`Terminator::BreakLoop`].
    /// `continuing` sees no value of the body except through its parameters, and it ends in
    /// [`Terminator::Repeat`], which is the only way out of it.
    Loop {
        body: Block,
        continuing: Block,
    },
    /// `(selector, carried…) -> results…`, given by [`Terminator::BreakSwitch`]. Every case has one parameter for
    /// each carried value. Exactly one case is the default.
    Switch(Cases),
    /// The last instruction of every block.
    Exit(Terminator),

    /// `(condition, new, old) -> T`: `mask_if` on a value, typed like [`Op::Select`].
    MaskIf,
    /// `(condition, new, pointer)`: `mask_if` on memory that other invocations see. A false lane stores nothing.
    MaskStore,
    /// `(time: f32, step: f32, pixel: vector<2xu32>, index: u32) -> f32`
    DtSample,
    /// `(value) -> value`: marks where a variable that a gradient is taken by gets its value. Opaque to folding.
    Watch(Name),
    /// `(pointer) -> value`: like [`Op::Watch`], for an input or a uniform. From here on every load of that place,
    /// in this function and its callees, is the variable. The pointer is a global or one [`Op::Access`] into it.
    WatchMemory(Name),
    /// `(y, x) -> derivative`, where `x` is the result of a watch.
    Gradient,
    /// `(radiance, position, direction) -> (by position, by direction)`, each held while the other moves.
    GradLight,
    /// `(value) -> value`, with derivative zero.
    NoGrad,
    /// `(derivative) -> derivative`: a store of anything computed from the result is followed by a memory barrier.
    SyncGrad,
    /// `(value) -> value`: the initial value of the local `name`, which has a semantic tag. Opaque to folding.
    Tag {
        tag: Name,
        name: Name,
    },
}

named_enum! {
    /// How a block ends. Its arguments go to the results or the parameters of its target.
    pub enum Terminator {
        /// To the results of the `if` that owns this very block.
        Yield = "yield",
        /// To the results of the innermost loop, through any `if` and `switch`.
        BreakLoop = "break_loop",
        /// To the parameters of the innermost loop's continuing block, through any `if` and `switch`.
        Continue = "continue",
        /// From the continuing block itself to the parameters of the body.
        Repeat = "repeat",
        /// To the results of the innermost `switch`, through any `if`.
        BreakSwitch = "break_switch",
        /// From a case's own block to the parameters of the next case.
        Fallthrough = "fallthrough",
        Return = "return",
        /// Ends the invocation.
        Discard = "discard",
        Unreachable = "unreachable",
    }
}

named_enum! {
    pub enum AtomicOp {
        Add = "add",
        Min = "min",
        Max = "max",
        And = "and",
        Or = "or",
        Xor = "xor",
        Exchange = "exchange",
        /// `(pointer, expected, value)`
        CompareExchange = "compare_exchange",
        /// It has no operand.
        Load = "load",
        /// It has no result.
        Store = "store",
    }
}

impl AtomicOp {
    /// How many values follow the pointer.
    pub const fn operands(self) -> usize {
        match self {
            Self::Load => 0,
            Self::CompareExchange => 2,
            _ => 1,
        }
    }

    /// How many constants may follow those: a scope, and semantics for each outcome.
    pub const fn ordering(self) -> usize {
        if matches!(self, Self::CompareExchange) { 3 } else { 2 }
    }

    pub const fn takes_floats(self) -> bool {
        !matches!(self, Self::And | Self::Or | Self::Xor | Self::CompareExchange)
    }
}

named_enum! {
    pub enum Axis {
        X = "x",
        Y = "y",
        /// The sum of the magnitudes along both.
        Width = "width",
    }
}

named_enum! {
    pub enum Granularity {
        Any = "any",
        Fine = "fine",
        Coarse = "coarse",
    }
}

named_enum! {
    pub enum InterpolateAt {
        Centroid = "centroid",
        Sample = "sample",
        Offset = "offset",
    }
}

named_enum! {
    pub enum Vote {
        Any = "any",
        All = "all",
        AllEqual = "all_equal",
    }
}

named_enum! {
    pub enum MemoryScope {
        Workgroup = "workgroup",
        Device = "device",
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct MemoryKinds: u8 {
        const BUFFER = 1;
        const SHARED = 1 << 1;
        const IMAGE = 1 << 2;
    }
}

/// One to four lane numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lanes {
    lanes: [u8; 4],
    len: u8,
}

impl Lanes {
    /// `0, 1, …`
    pub fn first(count: u8) -> Self {
        (0..count).collect()
    }

    /// The lanes of `self` that `outer` picks: `v.self.outer` as one swizzle.
    pub fn then(self, outer: Lanes) -> Self {
        outer.iter().map(|&lane| self[usize::from(lane)]).collect()
    }
}

impl std::ops::Deref for Lanes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.lanes[..self.len.into()]
    }
}

impl FromIterator<u8> for Lanes {
    /// Panics on more than four lanes.
    fn from_iter<I: IntoIterator<Item = u8>>(lanes: I) -> Self {
        lanes.into_iter().fold(Self { lanes: [0; 4], len: 0 }, |mut all, lane| {
            all.lanes[usize::from(all.len)] = lane;
            all.len += 1;
            all
        })
    }
}

bitflags::bitflags! {
    /// What a pass may do with an instruction.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Effects: u8 {
        /// It may go if its results are unused.
        const REMOVABLE = 1;
        /// It may run where it would not have.
        const SPECULATABLE = 1 << 1;
        /// It involves other invocations, so it never moves between regions.
        const CONVERGENT = 1 << 2;

        const PURE = Self::REMOVABLE.bits() | Self::SPECULATABLE.bits();
    }
}

impl Op {
    /// What holds for every instruction with this operation; [`Function::effects`](crate::Function::effects) knows
    /// more about a particular one. A call or a region has the effects of what it runs, so here it has the worst.
    pub fn effects(self) -> Effects {
        use Op::*;
        match self {
            // Integer division by zero and an index out of range are undefined behaviour.
            Math(crate::Math::Div | crate::Math::Mod) | ExtractDynamic | InsertDynamic => Effects::REMOVABLE,
            Math(_) | Convert | Bitcast | Select | Construct | Extract(_) | Insert(_) | Shuffle(_) => Effects::PURE,
            CombineSampler | MaskIf | DtSample => Effects::PURE,
            Variable(_) | Access | Load | RuntimeLength | TexelPointer => Effects::REMOVABLE,
            Watch(_) | WatchMemory(_) | Gradient | GradLight | NoGrad | SyncGrad | Tag { .. } => Effects::REMOVABLE,
            Image(ImageOp { action: ImageAction::Write, .. }) => Effects::empty(),
            Image(op) if op.uses_derivatives() => Effects::REMOVABLE | Effects::CONVERGENT,
            Image(_) => Effects::REMOVABLE,
            Derivative(..) | Interpolate(_) | Vote(_) => Effects::REMOVABLE | Effects::CONVERGENT,
            Store | MaskStore | Atomic(_) | MemoryBarrier(..) | EmitVertex | EndPrimitive | Demote | Exit(_) => {
                Effects::empty()
            }
            Print(_) => Effects::empty(),
            Intrinsic(intrinsic) => intrinsic.row().effects,
            ControlBarrier | Call(_) | If { .. } | Loop { .. } | Switch(_) => Effects::CONVERGENT,
        }
    }

    /// Whether it owns blocks.
    pub fn is_region(self) -> bool {
        matches!(self, Op::If { .. } | Op::Loop { .. } | Op::Switch(_))
    }
}
