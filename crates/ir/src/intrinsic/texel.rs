//! What can be asked of texels besides their values.

use spirv::{Capability, Op};

use super::Operand::{Image, Value};
use super::{Fit, Row};

family! {
    Texel, "texel", "a query of texels";

    /// Reads the second result of a lookup.
    AreResident: Row::new(Op::ImageSparseTexelsResident, &[Value(Fit::I32)], &[Fit::BOOL]).pure().needs(Capability::SparseResidency);
    /// `(image, coordinate)`: which stored color each sample has.
    FragmentMask: Row::new(Op::FragmentMaskFetchAMD, &[Image, Value(Fit::Lanes)], &[Fit::U32])
        .removable().needs(Capability::FragmentMaskAMD);
    /// `(image, coordinate, number of a stored color)`
    Fragment: Row::new(Op::FragmentFetchAMD, &[Image, Value(Fit::Lanes), Value(Fit::U32)], &[Fit::Lanes])
        .removable().needs(Capability::FragmentMaskAMD);
}
