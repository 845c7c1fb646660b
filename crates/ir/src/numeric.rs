//! Scalars, vectors and matrices.

use crate::named::named_enum;

named_enum! {
    pub enum Scalar {
        Bool = "bool",
        I8 = "i8",
        I16 = "i16",
        I32 = "i32",
        I64 = "i64",
        U8 = "u8",
        U16 = "u16",
        U32 = "u32",
        U64 = "u64",
        F16 = "f16",
        F32 = "f32",
        F64 = "f64",
        BF16 = "bf16",
        E4M3 = "e4m3",
        E5M2 = "e5m2",
    }
}

impl Scalar {
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64) || self.is_small_float()
    }

    /// Whether it is a float that can be stored and converted, but has no arithmetic.
    pub const fn is_small_float(self) -> bool {
        matches!(self, Self::BF16 | Self::E4M3 | Self::E5M2)
    }

    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    pub const fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
    }

    pub const fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    /// The scalar of the same kind that has at least 32 bits, which holds every value of this one.
    pub const fn widened(self) -> Self {
        match self {
            _ if self.bytes() >= 4 => self,
            _ if self.is_float() => Self::F32,
            _ if self.is_signed() => Self::I32,
            _ => Self::U32,
        }
    }

    /// The integer of the same width.
    pub const fn as_integer(self, signed: bool) -> Self {
        let choices = match self.bytes() {
            1 => [Self::U8, Self::I8],
            2 => [Self::U16, Self::I16],
            4 => [Self::U32, Self::I32],
            _ => [Self::U64, Self::I64],
        };
        choices[signed as usize]
    }

    /// The size in memory, where a bool is a 32-bit integer.
    pub const fn bytes(self) -> u32 {
        match self {
            Self::I8 | Self::U8 | Self::E4M3 | Self::E5M2 => 1,
            Self::I16 | Self::U16 | Self::F16 | Self::BF16 => 2,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}

/// A scalar (one column, one row), a vector (one column) or a matrix, of at most 4 by 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
// Three bytes would take several instructions to copy.
#[repr(align(4))]
pub struct Numeric {
    pub scalar: Scalar,
    pub columns: u8,
    pub rows: u8,
}

impl Numeric {
    pub const fn scalar(scalar: Scalar) -> Self {
        Self::vector(scalar, 1)
    }

    /// A vector, or with one lane a scalar.
    pub const fn vector(scalar: Scalar, lanes: u8) -> Self {
        Self::matrix(scalar, 1, lanes)
    }

    pub const fn matrix(scalar: Scalar, columns: u8, rows: u8) -> Self {
        Self { scalar, columns, rows }
    }

    pub const fn is_scalar(self) -> bool {
        self.rows == 1
    }

    pub const fn is_vector(self) -> bool {
        self.columns == 1 && self.rows > 1
    }

    pub const fn is_matrix(self) -> bool {
        self.columns > 1
    }

    pub const fn components(self) -> u8 {
        self.columns * self.rows
    }

    /// The same shape, made of `scalar`.
    pub const fn with_scalar(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    pub const fn column(self) -> Self {
        Self { columns: 1, ..self }
    }

    pub const fn component(self) -> Self {
        Self::scalar(self.scalar)
    }

    /// What indexing gives, a matrix's column or a vector's component, and how many there are.
    pub const fn element(self) -> Option<(Numeric, u8)> {
        match (self.columns, self.rows) {
            (1, 1) => None,
            (1, rows) => Some((self.component(), rows)),
            (columns, _) => Some((self.column(), columns)),
        }
    }
}
