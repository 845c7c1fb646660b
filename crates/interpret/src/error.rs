//! Why a run fails.

use seedance_ir::{Stage, VerifyError};

use crate::Slot;

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the module is not valid: {0}")]
    Invalid(#[from] VerifyError),
    #[error("the interpreter does not support {0}")]
    Unsupported(String),
    #[error("`gradient` and `grad_light` can only run after the differentiation pass")]
    NotDifferentiated,
    #[error("this needs a {} shader, not a {} shader", .wanted.name(), .found.name())]
    WrongStage { wanted: Stage, found: Stage },
    #[error("the shader needs {wanted} at {slot}")]
    Unbound { slot: Slot, wanted: &'static str },
    #[error("the shader did not end within {0} steps")]
    OutOfSteps(u64),
    #[error("the shader reached code that it declares unreachable")]
    Unreachable,
    #[error("the shader needs more memory than the interpreter allows")]
    TooLarge,
    #[error("the entry point does not reach the function")]
    UnknownFunction,
    #[error("the function takes {wanted} numbers, not {given}")]
    WrongArguments { wanted: usize, given: usize },
}

pub(crate) fn unsupported<T>(what: impl Into<String>) -> Result<T> {
    Err(Error::Unsupported(what.into()))
}
