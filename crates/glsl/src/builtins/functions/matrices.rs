//! Cooperative matrices and tensors.

use seedance_ir::intrinsic::Tensor;

use super::vocabulary::*;
use crate::cooperative::functions::{multiply_add, multiply_add_nv, per_element, reduce, transpose};
use crate::cooperative::memory::Vendor::{Khronos, Nvidia};
use crate::cooperative::memory::{load, load_tensor, store, store_tensor};
use crate::cooperative::tensors::{change, create};
use crate::cooperative::{MATRICES, MATRICES_2, MATRICES_NV};

/// A function of the second extension, which `$lower` checks as the operation `$op`.
macro_rules! tensor {
    ($lower:ident, $op:ident) => {
        special(|checker, args, span| $lower(checker, args, span, Tensor::$op)).since(MATRICES_2)
    };
}

functions! {
    /// Loads a matrix, for `(out matrix, array, first element, stride, layout)`.
    "coopMatLoad": special(|checker, args, span| load(checker, args, span, Khronos)).since(MATRICES);
    /// Stores a matrix, for `(matrix, array, first element, stride, layout)`.
    "coopMatStore": special(|checker, args, span| store(checker, args, span, Khronos)).since(MATRICES);
    /// `a * b + c`, for `(a, b, c, [matrix operands])`.
    "coopMatMulAdd": special(multiply_add).since(MATRICES);
    /// Loads a matrix, for `(out matrix, array, first element, stride, column-major)`.
    "coopMatLoadNV": special(|checker, args, span| load(checker, args, span, Nvidia)).since(MATRICES_NV);
    /// Stores a matrix, for `(matrix, array, first element, stride, column-major)`.
    "coopMatStoreNV": special(|checker, args, span| store(checker, args, span, Nvidia)).since(MATRICES_NV);
    /// `a * b + c`
    "coopMatMulAddNV": special(multiply_add_nv).since(MATRICES_NV);

    /// Loads a matrix from a tensor, for `(inout matrix, array, first element, layout, [view], [decoders])`.
    "coopMatLoadTensorNV": special(load_tensor).since(MATRICES_2);
    /// Stores a matrix in a tensor, for `(matrix, array, first element, layout, [view])`.
    "coopMatStoreTensorNV": special(store_tensor).since(MATRICES_2);
    /// Combines rows, columns or squares of elements, for `(out result, matrix, mask, function)`.
    "coopMatReduceNV": special(reduce).since(MATRICES_2);
    /// Calls a function with each row, column and element, for `(out result, matrix, function, arguments…)`.
    "coopMatPerElementNV": special(per_element).since(MATRICES_2);
    /// Transposes an accumulator into a right operand, for `(out result, matrix)`.
    "coopMatTransposeNV": special(transpose).since(MATRICES_2);

    /// An empty layout, for `(dimensions, [clamp mode])`.
    "createTensorLayoutNV": tensor!(create, Layout);
    /// The layout, with a size of its blocks in each dimension.
    "setTensorLayoutBlockSizeNV": tensor!(change, SetBlockSize);
    /// The layout, with a size in each dimension and the strides that follow from them.
    "setTensorLayoutDimensionNV": tensor!(change, SetDimensions);
    /// The layout, with a stride in each dimension.
    "setTensorLayoutStrideNV": tensor!(change, SetStrides);
    /// The layout, with the bits that are read outside it.
    "setTensorLayoutClampValueNV": tensor!(change, SetClampValue);
    /// Part of a layout, given an offset and a span in each dimension.
    "sliceTensorLayoutNV": tensor!(change, Slice);
    /// A view, for `(dimensions, [whether it has its own sizes, [order of dimensions…]])`.
    "createTensorViewNV": tensor!(create, View);
    /// The view, with a size in each dimension and the strides that follow from them.
    "setTensorViewDimensionsNV": tensor!(change, SetViewDimensions);
    /// The view, with a stride in each dimension.
    "setTensorViewStrideNV": tensor!(change, SetViewStrides);
    /// The view, limited to part of the matrix, for `(view, first row, rows, first column, columns)`.
    "setTensorViewClipNV": tensor!(change, SetViewClip);
}
