//! The flat code that an invocation runs.

use std::ops::Range;

use seedance_ir::{Numeric, Op, Scalar};
use smallvec::SmallVec;

use crate::Error;
use crate::image::ImageStep;
use crate::memory::{Index, Memory};

seedance_source::handle! {
    /// A place in the code, which may be named before it is known.
    pub(crate) struct Label;
}

/// Where among an invocation's lanes a value is, with all its components end to end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Register {
    pub(crate) start: u32,
    pub(crate) len: u32,
}

impl Register {
    #[inline]
    pub(crate) fn first(self) -> usize {
        self.start as usize
    }

    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.first()..self.first() + self.len as usize
    }

    pub(crate) fn part(self, offset: u32, len: u32) -> Self {
        Self { start: self.start + offset, len }
    }
}

/// The changes of `value` across a quad of pixels. They are zero where a neighbour does not get to this step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Derivatives {
    pub(crate) value: Register,
    /// Along x and along y.
    pub(crate) out: [Register; 2],
    pub(crate) is_coarse: bool,
}

#[derive(Debug)]
pub(crate) enum Step {
    /// The arguments lie before `out`.
    Evaluate {
        op: Op,
        args: SmallVec<[(Numeric, Register); 4]>,
        result: Scalar,
        out: Register,
    },
    Copy {
        from: Register,
        to: Register,
    },
    Clear(Register),
    Access {
        pointer: Register,
        indices: Vec<Index>,
        out: Register,
    },
    Load {
        memory: Memory,
        pointer: Register,
        out: Register,
    },
    Store {
        memory: Memory,
        pointer: Register,
        value: Register,
    },
    RuntimeLength {
        pointer: Register,
        offset: u64,
        stride: u64,
        out: Register,
    },
    Image(Box<ImageStep>),
    Jump(Label),
    JumpUnless(Register, Label),
    /// The labels are sorted by their values.
    Switch {
        selector: Register,
        cases: Vec<(i64, Label)>,
        default: Label,
    },
    /// Jumps back to the start of a loop, and counts that.
    Repeat {
        count: Register,
        start: Label,
    },
    Call(Label),
    Return,
    Barrier,
    Derivatives(Derivatives),
    Demote,
    Discard,
    /// What cannot run is an error only if it is reached.
    Fail(Box<Error>),
}
