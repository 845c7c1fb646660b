//! Making the layouts and views by which cooperative matrices are loaded from tensors.

use spirv::Op::{self, *};

use super::{Fit, Operand, Row};
use crate::AbstractType;

pub(super) const LAYOUT_OR_VIEW: Fit = Fit::Test(|types, ty| {
    matches!(types.as_abstract(ty), Some(AbstractType::TensorLayout { .. } | AbstractType::TensorView { .. }))
});

/// `(layout or view, numbers…) ->` a changed copy
const fn setter(op: Op) -> Row {
    Row::new(op, &[Operand::Value(LAYOUT_OR_VIEW)], &[Fit::Same(0)]).variadic().pure()
}

family! {
    Tensor, "tensor", "an operation on a tensor's layout";

    Layout: Row::new(CreateTensorLayoutNV, &[], &[LAYOUT_OR_VIEW]).pure();
    SetBlockSize: setter(TensorLayoutSetBlockSizeNV);
    SetDimensions: setter(TensorLayoutSetDimensionNV);
    SetStrides: setter(TensorLayoutSetStrideNV);
    SetClampValue: setter(TensorLayoutSetClampValueNV);
    Slice: setter(TensorLayoutSliceNV);
    View: Row::new(CreateTensorViewNV, &[], &[LAYOUT_OR_VIEW]).pure();
    SetViewDimensions: setter(TensorViewSetDimensionNV);
    SetViewStrides: setter(TensorViewSetStrideNV);
    SetViewClip: setter(TensorViewSetClipNV);
}
