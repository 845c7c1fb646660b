//! The types whose values can be copied like any data, but whose size and parts only the device knows.

use crate::named::named_enum;
use crate::{Constant, RawId, Scalar, Type, TypeKind, Types};

pub const MAX_TENSOR_DIMENSIONS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AbstractType {
    Matrix(CooperativeMatrix),
    /// How a tensor lies in memory. `clamp` says what is read outside it.
    TensorLayout {
        dimensions: u8,
        clamp: Constant,
    },
    /// Another order for a tensor's dimensions. The unused end of `permutation` is zero.
    TensorView {
        dimensions: u8,
        has_dimensions: bool,
        permutation: [u8; MAX_TENSOR_DIMENSIONS],
    },
    Raw(RawId),
}

/// A matrix whose components are spread over the invocations of a scope. [`Op::Construct`](crate::Op::Construct)
/// fills it with one scalar, and [`Op::Access`](crate::Op::Access) reaches those of this invocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CooperativeMatrix {
    pub component: Scalar,
    pub scope: Constant,
    pub rows: Constant,
    pub columns: Constant,
    /// NVIDIA's earlier matrices have none.
    pub role: Option<MatrixRole>,
}

named_enum! {
    /// The operand of `A * B + C` that a matrix can be, numbered as in SPIR-V.
    pub enum MatrixRole {
        A = "a",
        B = "b",
        Accumulator = "accumulator",
    }
}

impl AbstractType {
    /// The same, with each of its [`constants`](Self::constants) replaced.
    pub fn map(self, replace: impl Fn(Constant) -> Constant) -> Self {
        match self {
            Self::Matrix(matrix) => {
                let [scope, rows, columns] = [matrix.scope, matrix.rows, matrix.columns].map(replace);
                Self::Matrix(CooperativeMatrix { scope, rows, columns, ..matrix })
            }
            Self::TensorLayout { dimensions, clamp } => Self::TensorLayout { dimensions, clamp: replace(clamp) },
            Self::TensorView { .. } | Self::Raw(_) => self,
        }
    }

    /// The constants among its parameters, which may be specialized.
    pub fn constants(self) -> Vec<Constant> {
        match self {
            Self::Matrix(matrix) => vec![matrix.scope, matrix.rows, matrix.columns],
            Self::TensorLayout { clamp, .. } => vec![clamp],
            Self::TensorView { .. } | Self::Raw(_) => Vec::new(),
        }
    }
}

impl Types {
    pub fn abstract_type(&mut self, definition: AbstractType) -> Type {
        self.intern(TypeKind::Abstract(definition))
    }

    pub fn as_abstract(&self, ty: Type) -> Option<AbstractType> {
        if let TypeKind::Abstract(definition) = self.kind(ty) { Some(definition) } else { None }
    }

    pub fn as_cooperative(&self, ty: Type) -> Option<CooperativeMatrix> {
        if let AbstractType::Matrix(matrix) = self.as_abstract(ty)? { Some(matrix) } else { None }
    }

    /// What a numeric type or a cooperative matrix is made of.
    pub fn scalar_in(&self, ty: Type) -> Option<Scalar> {
        ty.component().or_else(|| Some(self.as_cooperative(ty)?.component))
    }
}
