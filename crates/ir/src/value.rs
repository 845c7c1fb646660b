//! What an instruction takes as an argument.

use std::fmt;
use std::num::NonZeroU32;

use seedance_source::Handle;

use crate::{Constant, GlobalId, Local};

/// A short list of values that usually stays on the stack.
pub type Values = smallvec::SmallVec<[Value; 6]>;

/// A list of `value` alone, made without a call of `memcpy`.
#[inline]
pub fn one_value(value: Value) -> Values {
    Values::from_buf_and_len([value; 6], 1)
}

/// A [`ValueKind`] in 32 bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(NonZeroU32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// A result or a block parameter of the function at hand.
    Local(Local),
    Constant(Constant),
    /// A pointer to a global.
    Global(GlobalId),
}

const LOCAL: u32 = 1;
const CONSTANT: u32 = 2;
const GLOBAL: u32 = 3;

impl Value {
    #[inline]
    fn pack(tag: u32, handle: impl Handle) -> Self {
        Self(NonZeroU32::new((handle.index() as u32) << 2 | tag).expect("no tag is zero"))
    }

    #[inline]
    pub fn kind(self) -> ValueKind {
        let index = (self.0.get() >> 2) as usize;
        match self.0.get() & 3 {
            LOCAL => ValueKind::Local(Local::from_index(index)),
            CONSTANT => ValueKind::Constant(Constant::from_index(index)),
            _ => ValueKind::Global(GlobalId::from_index(index)),
        }
    }

    #[inline]
    pub fn as_local(self) -> Option<Local> {
        if let ValueKind::Local(local) = self.kind() { Some(local) } else { None }
    }

    #[inline]
    pub fn as_constant(self) -> Option<Constant> {
        if let ValueKind::Constant(constant) = self.kind() { Some(constant) } else { None }
    }

    #[inline]
    pub fn as_global(self) -> Option<GlobalId> {
        if let ValueKind::Global(global) = self.kind() { Some(global) } else { None }
    }
}

impl From<Local> for Value {
    #[inline]
    fn from(local: Local) -> Self {
        Self::pack(LOCAL, local)
    }
}

impl From<Constant> for Value {
    #[inline]
    fn from(constant: Constant) -> Self {
        Self::pack(CONSTANT, constant)
    }
}

impl From<GlobalId> for Value {
    #[inline]
    fn from(global: GlobalId) -> Self {
        Self::pack(GLOBAL, global)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            ValueKind::Local(local) => local.fmt(f),
            ValueKind::Constant(constant) => constant.fmt(f),
            ValueKind::Global(global) => global.fmt(f),
        }
    }
}
