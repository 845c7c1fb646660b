//! Between references and the addresses that they hold.

use spirv::Op::{Bitcast, ConvertPtrToU, ConvertUToPtr};

use super::Operand::Value;
use super::{Fit, Row};
use crate::Scalar::{U32, U64};

const REFERENCE: Fit = Fit::Test(|types, ty| types.as_reference(ty).is_some());
const ADDRESS: Fit = Fit::vector(U64, 1);
const WORDS: Fit = Fit::vector(U32, 2);

family! {
    Reference, "reference", "a buffer reference";

    FromAddress: Row::new(ConvertUToPtr, &[Value(ADDRESS)], &[REFERENCE]).pure();
    ToAddress: Row::new(ConvertPtrToU, &[Value(REFERENCE)], &[ADDRESS]).pure();
    /// The low word comes first.
    FromWords: Row::new(Bitcast, &[Value(WORDS)], &[REFERENCE]).pure();
    ToWords: Row::new(Bitcast, &[Value(REFERENCE)], &[WORDS]).pure();
    /// The same address, as that of another block.
    Cast: Row::new(Bitcast, &[Value(REFERENCE)], &[REFERENCE]).pure();
}
