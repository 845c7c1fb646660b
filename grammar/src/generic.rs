//! The types that take arguments in angle brackets.

use crate::Extension::*;
use crate::Since;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GenericType {
    CooperativeMatrix,
    FloatMatrixNv,
    SignedMatrixNv,
    UnsignedMatrixNv,
    TensorLayout,
    TensorView,
}

impl GenericType {
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "coopmat" => Self::CooperativeMatrix,
            "fcoopmatNV" => Self::FloatMatrixNv,
            "icoopmatNV" => Self::SignedMatrixNv,
            "ucoopmatNV" => Self::UnsignedMatrixNv,
            "tensorLayoutNV" => Self::TensorLayout,
            "tensorViewNV" => Self::TensorView,
            _ => return None,
        })
    }

    pub const fn since(self) -> Since {
        Since::only(match self {
            Self::CooperativeMatrix => &[KHR_cooperative_matrix],
            Self::FloatMatrixNv => &[NV_cooperative_matrix],
            Self::SignedMatrixNv | Self::UnsignedMatrixNv => &[NV_integer_cooperative_matrix],
            Self::TensorLayout | Self::TensorView => &[NV_cooperative_matrix2],
        })
    }
}
