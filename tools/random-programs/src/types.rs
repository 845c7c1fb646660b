//! GLSL's types, and the bounds that keep float arithmetic exact.

use std::fmt;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
    Double,
    Int64,
    Uint64,
    Int16,
    Uint16,
    Int8,
    Uint8,
}

impl Scalar {
    pub(crate) const UNUSUAL: [Self; 7] =
        [Self::Double, Self::Int64, Self::Uint64, Self::Int16, Self::Uint16, Self::Int8, Self::Uint8];

    /// Its name, and what stands before `vec` in its vectors'.
    fn names(self) -> [&'static str; 2] {
        match self {
            Self::Bool => ["bool", "b"],
            Self::Int => ["int", "i"],
            Self::Uint => ["uint", "u"],
            Self::Float => ["float", ""],
            Self::Double => ["double", "d"],
            Self::Int64 => ["int64_t", "i64"],
            Self::Uint64 => ["uint64_t", "u64"],
            Self::Int16 => ["int16_t", "i16"],
            Self::Uint16 => ["uint16_t", "u16"],
            Self::Int8 => ["int8_t", "i8"],
            Self::Uint8 => ["uint8_t", "u8"],
        }
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }

    pub(crate) fn is_integer(self) -> bool {
        self != Self::Bool && !self.is_float()
    }

    pub(crate) fn is_signed_integer(self) -> bool {
        matches!(self, Self::Int | Self::Int64 | Self::Int16 | Self::Int8)
    }

    pub(crate) fn lanes(self, rows: u8) -> Numeric {
        Numeric { scalar: self, rows, columns: 1 }
    }
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Numeric {
    pub(crate) scalar: Scalar,
    pub(crate) rows: u8,
    pub(crate) columns: u8,
}

impl Numeric {
    pub(crate) fn matrix(columns: u8, rows: u8) -> Self {
        Self { scalar: Scalar::Float, rows, columns }
    }

    pub(crate) fn is_scalar(self) -> bool {
        self.rows == 1
    }

    pub(crate) fn is_vector(self) -> bool {
        !self.is_scalar() && !self.is_matrix()
    }

    pub(crate) fn is_matrix(self) -> bool {
        self.columns > 1
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [name, prefix] = self.scalar.names();
        match (self.columns, self.rows) {
            (1, 1) => f.write_str(name),
            (1, rows) => write!(f, "{prefix}vec{rows}"),
            (columns, rows) => write!(f, "{prefix}mat{columns}x{rows}"),
        }
    }
}

/// Its members are called `m0`, `m1` and so on.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Struct {
    pub(crate) name: String,
    pub(crate) members: Vec<Type>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Numeric(Numeric),
    Array(Rc<Type>, u8),
    Struct(Rc<Struct>),
}

impl Type {
    pub(crate) fn numeric(&self) -> Option<Numeric> {
        if let Self::Numeric(numeric) = *self { Some(numeric) } else { None }
    }

    /// Its elements, members or columns, each with the text that selects it. A vector has none.
    pub(crate) fn parts(&self) -> Vec<(String, Self)> {
        let indexed = |count, ty: Self| (0..count).map(|at| (format!("[{at}]"), ty.clone())).collect();
        match self {
            Self::Numeric(it) if it.is_matrix() => indexed(it.columns, it.scalar.lanes(it.rows).into()),
            Self::Numeric(_) => Vec::new(),
            Self::Array(element, length) => indexed(*length, (**element).clone()),
            Self::Struct(it) => it.members.iter().zip(0..).map(|(ty, at)| (format!(".m{at}"), ty.clone())).collect(),
        }
    }

    /// The scalars and vectors in `name`, which is of this type.
    pub(crate) fn leaves(&self, name: &str) -> Vec<(String, Numeric)> {
        match self.numeric().filter(|numeric| !numeric.is_matrix()) {
            Some(numeric) => vec![(name.into(), numeric)],
            None => self.parts().iter().flat_map(|(step, ty)| ty.leaves(&format!("{name}{step}"))).collect(),
        }
    }

    /// Whether indices, members and swizzles lead from this type to `wanted`.
    pub(crate) fn holds(&self, wanted: &Self) -> bool {
        match self {
            _ if self == wanted => true,
            Self::Numeric(whole) => wanted
                .numeric()
                .is_some_and(|part| part.scalar == whole.scalar && !part.is_matrix() && part.rows <= whole.rows),
            Self::Array(element, _) => element.holds(wanted),
            Self::Struct(it) => it.members.iter().any(|member| member.holds(wanted)),
        }
    }

    /// A constant made of `number`.
    pub(crate) fn filled(&self, number: u8) -> String {
        match self {
            _ if *self == Scalar::Int.into() => number.to_string(),
            Self::Numeric(_) => format!("{self}({number})"),
            _ => format!("{self}({})", Vec::from_iter(self.parts().iter().map(|(_, ty)| ty.filled(number))).join(", ")),
        }
    }
}

impl From<Numeric> for Type {
    fn from(numeric: Numeric) -> Self {
        Self::Numeric(numeric)
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Self {
        scalar.lanes(1).into()
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut base, mut lengths) = (self, String::new());
        loop {
            match base {
                Self::Numeric(numeric) => return write!(f, "{numeric}{lengths}"),
                Self::Struct(it) => return write!(f, "{}{lengths}", it.name),
                Self::Array(element, length) => (base, lengths) = (element, format!("{lengths}[{length}]")),
            }
        }
    }
}

/// Says of each float in a value that it is at most `2^whole` in size, and a multiple of `2^-fraction`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bound {
    pub(crate) whole: u8,
    pub(crate) fraction: u8,
}

impl Bound {
    /// What variables, parameters, results, arrays and structs keep to: quarters from -16 to 16.
    pub(crate) const STORED: Self = Self::new(4, 2);
    pub(crate) const LITERAL: Self = Self::new(2, 2);

    pub(crate) const fn new(whole: u8, fraction: u8) -> Self {
        Self { whole, fraction }
    }

    /// Whether a 32-bit float holds all such numbers, so that no order of operations rounds.
    pub(crate) fn is_exact(self) -> bool {
        self.whole + self.fraction <= 23
    }

    pub(crate) fn covers(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self::new(self.whole.max(other.whole), self.fraction.max(other.fraction))
    }

    pub(crate) fn product(self, other: Self) -> Self {
        Self::new(self.whole + other.whole, self.fraction + other.fraction)
    }
}
