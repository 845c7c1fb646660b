//! Why a shader did not run.

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The shader needs something that cannot be made up.
    #[error("cannot run a shader with {0}")]
    Unsupported(String),
    /// A size, a name or a value from the caller does not fit.
    #[error("{0}")]
    Setting(String),
    #[error(transparent)]
    Png(#[from] png::DecodingError),
    #[error(transparent)]
    Device(#[from] seedance_vulkan::Error),
    #[error(transparent)]
    Interpreter(#[from] seedance_interpret::Error),
}

/// `written` is none of the `known` names, each of which is a `kind` of thing.
pub(crate) fn unknown<'a>(kind: &str, written: &str, known: impl Iterator<Item = &'a str>) -> Error {
    const MOST_LISTED: usize = 20;
    let known: Vec<_> = known.collect();
    let hint = match seedance_source::closest(written, known.iter().copied()) {
        Some(near) => format!("; did you mean `{near}`?"),
        None if known.is_empty() || known.len() > MOST_LISTED => String::new(),
        None => format!("; there are: {}", known.join(", ")),
    };
    Error::Setting(format!("there is no {kind} `{written}`{hint}"))
}
