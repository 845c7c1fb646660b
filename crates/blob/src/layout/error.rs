//! Why stages have no common layout.

use std::fmt;

use crate::{DescriptorType, Scalar, Stage};

/// Why the stages and variants of a pipeline have no common layout.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LayoutError {
    /// Two declarations want different things in one place.
    Conflict(Box<Conflict>),
    /// No variable or block has this name, which was asked to have a dynamic offset.
    UnknownDynamic(String),
    /// A dynamic offset was asked for what is not a buffer, or is a runtime array of them.
    CannotBeDynamic(Declaration),
    /// The length of an array of descriptors is computed from specialization constants, and the variant sets some.
    UnknownCount(Declaration),
    /// A push-constant block ends past 4 GiB, or a vertex input past location 1,023.
    TooLarge(Declaration),
}

/// Two declarations that cannot both hold.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// What they disagree about.
    pub kind: ConflictKind,
    /// The earlier and the later declaration.
    pub declarations: [Declaration; 2],
}

/// What two declarations disagree about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConflictKind {
    /// The type of a descriptor.
    #[non_exhaustive]
    DescriptorType {
        /// The set.
        set: u32,
        /// The binding.
        binding: u32,
        /// What each declares.
        types: [DescriptorType; 2],
    },
    /// The type of a vertex attribute's components.
    #[non_exhaustive]
    VertexInput {
        /// The location.
        location: u32,
        /// What each declares.
        scalars: [Scalar; 2],
    },
}

/// Where something is declared.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Declaration {
    /// The variant, as its choice on each axis.
    pub variant: Vec<u32>,
    /// The stage.
    pub stage: Stage,
    /// The name that the stage's reflection has for it.
    pub name: String,
}

impl LayoutError {
    pub(super) fn conflict(kind: ConflictKind, earlier: &Declaration, later: Declaration) -> Self {
        Self::Conflict(Box::new(Conflict { kind, declarations: [earlier.clone(), later] }))
    }
}

impl fmt::Display for LayoutError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Conflict(conflict) => conflict.fmt(f),
            Self::UnknownDynamic(name) => write!(f, "there is no buffer `{name}` to give a dynamic offset"),
            Self::CannotBeDynamic(it) => {
                write!(f, "{it} cannot have a dynamic offset: only a buffer or a sized array of buffers can")
            }
            Self::UnknownCount(it) => {
                write!(f, "the length of {it} is an expression of specialization constants; make it a single one")
            }
            Self::TooLarge(it) => write!(f, "{it} is larger than any device allows"),
        }
    }
}

impl ConflictKind {
    /// The place, and what each declaration has there.
    #[doc(hidden)]
    pub fn describe(self) -> (String, [&'static str; 2]) {
        match self {
            ConflictKind::DescriptorType { set, binding, types } => {
                (format!("set {set}, binding {binding}"), types.map(DescriptorType::name))
            }
            ConflictKind::VertexInput { location, scalars } => {
                (format!("vertex input {location}"), scalars.map(Scalar::name))
            }
        }
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (place, [first, second]) = self.kind.describe();
        let [earlier, later] = &self.declarations;
        write!(f, "{place} is `{first}` as {earlier}, but `{second}` as {later}")
    }
}

impl fmt::Display for Declaration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` in the {} stage", self.name, self.stage)?;
        if self.variant.is_empty() { Ok(()) } else { write!(f, " of variant {:?}", self.variant) }
    }
}

impl std::error::Error for LayoutError {}
