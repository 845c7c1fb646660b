//! The choices that a [`Compiler`](crate::Compiler) offers.

use std::fmt;
use std::str::FromStr;

use seedance_grammar::Dialect;

/// A version of SPIR-V. It parses from `1.3` and the like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SpirvVersion {
    /// SPIR-V 1.0, the newest for Vulkan 1.0.
    V1_0,
    /// SPIR-V 1.1.
    V1_1,
    /// SPIR-V 1.2.
    V1_2,
    /// SPIR-V 1.3, the newest for Vulkan 1.1.
    V1_3,
    /// SPIR-V 1.4.
    V1_4,
    /// SPIR-V 1.5, the newest for Vulkan 1.2.
    V1_5,
    /// SPIR-V 1.6, the newest for Vulkan 1.3 and 1.4.
    V1_6,
}

impl FromStr for SpirvVersion {
    type Err = ParseVersionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(match text {
            "1.0" => Self::V1_0,
            "1.1" => Self::V1_1,
            "1.2" => Self::V1_2,
            "1.3" => Self::V1_3,
            "1.4" => Self::V1_4,
            "1.5" => Self::V1_5,
            "1.6" => Self::V1_6,
            _ => return Err(ParseVersionError("a version of SPIR-V from 1.0 to 1.6")),
        })
    }
}

/// A version and profile of GLSL. It parses from `450`, `450core`, `310es` and the like.
///
/// ```
/// # use seedance::GlslVersion;
/// assert_eq!("450".parse::<GlslVersion>(), "450core".parse());
/// assert!("450es".parse::<GlslVersion>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GlslVersion(pub(crate) Dialect);

impl FromStr for GlslVersion {
    type Err = ParseVersionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let dialect = seedance_preprocess::parse_std(text);
        dialect.map(Self).ok_or(ParseVersionError("a version of GLSL such as 450, 450core or 310es"))
    }
}

/// The text is not a [`SpirvVersion`] or a [`GlslVersion`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseVersionError(&'static str);

impl fmt::Display for ParseVersionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "expected {}", self.0)
    }
}

impl std::error::Error for ParseVersionError {}

/// What to optimize for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Optimization {
    /// Every declared resource and interface variable is kept, and so are their names.
    #[default]
    None,
    /// Like `-O`.
    Speed,
    /// Like `-Os`.
    Size,
}

/// What becomes of warnings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Warnings {
    /// They come with the result.
    #[default]
    Report,
    /// They are dropped, as by `-w`.
    Ignore,
    /// They are errors, as with `-Werror`.
    Deny,
}

/// Whether a module is held against spirv-val, Khronos's validator, before it is handed out.
///
/// With the feature `bundled-validator` it is part of this crate. Otherwise it is the `spirv-val` on `PATH`, which is
/// started once for each module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Validation {
    /// If there is a validator that is new enough for the module. [`Shader::is_validated`](crate::Shader::is_validated)
    /// says whether there was.
    #[default]
    IfAvailable,
    /// It is an error if there is none.
    Required,
    /// Never.
    Off,
}
