//! What the back end writes that is newer than the tables of the `spirv` and `rspirv` crates.

use spirv::Word;

pub(crate) const MICROMAP_MODE: Word = 6031;
pub(crate) const MICROMAP_MODE_CAPABILITY: Word = 6032;
