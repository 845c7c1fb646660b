//! What an expression gives.

use seedance_grammar::ast;
use seedance_ir::{InstFlags, Lanes, Qualities, Scalar, Space, Type, Value, Values};

use crate::decl::VariableId;

/// Ordered so that an operation has the greatest precision among its operands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precision {
    /// Of a literal, a bool or a struct.
    #[default]
    Unspecified,
    Relaxed,
    Full,
}

impl Precision {
    pub(crate) fn flags(self) -> InstFlags {
        if self == Self::Relaxed { InstFlags::RELAXED } else { InstFlags::empty() }
    }

    pub(crate) fn qualities(self) -> Qualities {
        if self == Self::Relaxed { Qualities::RELAXED } else { Qualities::empty() }
    }

    /// The precision of a member or global that has these qualities.
    pub(crate) fn from_qualities(qualities: Qualities) -> Self {
        if qualities.contains(Qualities::RELAXED) { Self::Relaxed } else { Self::Full }
    }

    /// This precision, if a value of type `ty` can have it.
    pub(crate) fn for_type(self, ty: Type) -> Self {
        match ty.component() {
            Some(Scalar::Bool) => Self::Unspecified,
            Some(scalar) if scalar.bytes() != 4 => Self::Full,
            _ => self,
        }
    }
}

impl From<ast::Precision> for Precision {
    fn from(written: ast::Precision) -> Self {
        if written == ast::Precision::High { Self::Full } else { Self::Relaxed }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rvalue {
    pub(crate) value: Value,
    pub(crate) ty: Type,
    pub(crate) precision: Precision,
}

/// Part of a variable. Its indices have been evaluated; nothing has been loaded.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    /// `None` for a copy of a value, made so that it can be indexed.
    pub(crate) variable: Option<VariableId>,
    pub(crate) root: Value,
    pub(crate) space: Space,
    pub(crate) indices: Values,
    /// The type in memory that `root` and `indices` lead to.
    pub(crate) stored: Type,
    /// Two or more lanes of that; a single lane is an index.
    pub(crate) swizzle: Option<Lanes>,
    pub(crate) precision: Precision,
    /// Those of the variable and of every member on the way.
    pub(crate) qualities: Qualities,
}

impl Place {
    pub(crate) fn ty(&self) -> Type {
        match (self.swizzle, self.stored.component()) {
            (Some(lanes), Some(scalar)) => Type::vector(scalar, lanes.len() as u8),
            _ => self.stored,
        }
    }

    /// Steps to the part at `index`, which has the type `ty`.
    pub(crate) fn enter(&mut self, index: Value, ty: Type) {
        self.indices.push(index);
        (self.stored, self.swizzle) = (ty, None);
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Operand {
    Value(Rvalue),
    Place(Place),
    /// The call of a function without a result.
    Void,
}

impl Operand {
    pub(crate) fn ty(&self) -> Option<Type> {
        match self {
            Self::Value(value) => Some(value.ty),
            Self::Place(place) => Some(place.ty()),
            Self::Void => None,
        }
    }
}

impl From<Rvalue> for Operand {
    fn from(value: Rvalue) -> Self {
        Self::Value(value)
    }
}

impl From<Place> for Operand {
    fn from(place: Place) -> Self {
        Self::Place(place)
    }
}
