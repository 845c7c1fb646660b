//! Why a blob could not be built or merged, or a variant not found.

use std::fmt;

use crate::{LayoutError, MAX_VARIANTS, ReadError};

/// Why a blob could not be built.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuildError {
    /// The words are not a header and whole SPIR-V instructions.
    NotSpirv,
    /// The named axis has no value, has one twice, or has the name of another axis.
    Axis(String),
    /// The state breaks the stated rule.
    State(&'static str),
    /// The variant with these choices breaks the stated rule.
    Variant(Vec<u32>, &'static str),
    /// Two variants have these choices.
    DuplicateVariant(Vec<u32>),
    /// There is no variant.
    NoVariants,
    /// There are more than [`MAX_VARIANTS`].
    TooManyVariants,
    /// The variants have no common layout.
    Layout(LayoutError),
    /// A shard's index is not below the number of shards.
    ShardIndex,
    /// One part of the blob would have 4 GiB or more.
    TooLarge,
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotSpirv => f.write_str("a module is not SPIR-V"),
            Self::Axis(name) => write!(f, "the axis `{name}` needs a name of its own and values that all differ"),
            Self::State(rule) => f.write_str(rule),
            Self::Variant(choices, rule) => write!(f, "{rule}: {choices:?}"),
            Self::DuplicateVariant(choices) => write!(f, "two variants have the choices {choices:?}"),
            Self::NoVariants => f.write_str("the pipeline has no variant"),
            Self::TooManyVariants => write!(f, "the pipeline has more than {MAX_VARIANTS} variants"),
            Self::Layout(error) => error.fmt(f),
            Self::ShardIndex => f.write_str("a shard's index is not below the number of shards"),
            Self::TooLarge => f.write_str("a part of the blob would have 4 GiB or more"),
        }
    }
}

impl std::error::Error for BuildError {}

impl From<LayoutError> for BuildError {
    fn from(error: LayoutError) -> Self {
        Self::Layout(error)
    }
}

/// Why shards could not be merged. A `usize` is a position in the list that was given.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MergeError {
    /// This input cannot be read.
    Read(usize, ReadError),
    /// This input is a whole blob.
    NotAShard(usize),
    /// This input is of another pipeline, another build or another number of shards than the first.
    Foreign(usize),
    /// These two inputs are the same shard, or hold the same variant.
    Overlap(usize, usize),
    /// A shard is not among the inputs.
    #[non_exhaustive]
    Missing {
        /// The first that is missing, from 0.
        index: u32,
        /// How many there should be.
        count: u32,
    },
    /// The variants together make no blob.
    Build(BuildError),
}

impl fmt::Display for MergeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Read(input, error) => write!(f, "input {}: {error}", input + 1),
            Self::NotAShard(input) => write!(f, "input {} is a whole blob, not a shard", input + 1),
            Self::Foreign(input) => write!(f, "input {} is not of the same build as the first", input + 1),
            Self::Overlap(first, second) => write!(f, "inputs {} and {} overlap", first + 1, second + 1),
            Self::Missing { index, count } => write!(f, "shard {}/{count} is missing", u64::from(*index) + 1),
            Self::Build(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for MergeError {}

impl From<BuildError> for MergeError {
    fn from(error: BuildError) -> Self {
        Self::Build(error)
    }
}

/// Why no variant was found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LookupError {
    /// The blob has no axis of this name.
    UnknownAxis(String),
    /// The axis, named first, does not have the value.
    UnknownValue(String, String),
    /// This axis was given no value, or more than one.
    NotChosenOnce(String),
    /// The blob was built without that combination.
    Excluded,
}

impl fmt::Display for LookupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownAxis(axis) => write!(f, "there is no axis `{axis}`"),
            Self::UnknownValue(axis, value) => write!(f, "the axis `{axis}` has no value `{value}`"),
            Self::NotChosenOnce(axis) => write!(f, "the axis `{axis}` needs exactly one value"),
            Self::Excluded => f.write_str("the blob was built without that variant"),
        }
    }
}

impl std::error::Error for LookupError {}
