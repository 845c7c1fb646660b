//! Everything that can go wrong between opening a device and reading a result.

use std::path::PathBuf;
use std::time::Duration;

use ash::vk;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a device did not open, an object was not made, or a command was not recorded or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot load the Vulkan loader (Debian package libvulkan1): {0}")]
    NoLoader(String),
    #[error("the Khronos validation layer is not installed (Debian package vulkan-validationlayers)")]
    NoValidationLayer,
    #[error("no Vulkan 1.3 device was found (Debian package mesa-vulkan-drivers has one that needs no GPU)")]
    NoDevice,
    #[error("no Vulkan 1.3 device is named `{wanted}`; there are: {}", found.join(", "))]
    NoSuchDevice { wanted: String, found: Vec<String> },
    /// A check failed before Vulkan was called. The text names the pipeline or the resource.
    #[error("{0}")]
    Misuse(String),
    /// The description of a job contradicts itself.
    #[doc(hidden)]
    #[error("invalid job: {0}")]
    InvalidJob(String),
    /// The description is sound, and this device cannot run it.
    #[error("the device does not support {0}")]
    Unsupported(String),
    #[error("the validation layer reports:\n{}", .0.join("\n"))]
    Validation(Vec<String>),
    #[error("the job did not finish in {0:?}")]
    Timeout(Duration),
    #[error("the device is still busy with a job that timed out")]
    Hung,
    #[error("cannot allocate device memory: {0}")]
    Memory(String),
    #[error("cannot save the pipeline cache `{}`: {source}", path.display())]
    CacheFile { path: PathBuf, source: std::io::Error },
    /// The commands are the last that were recorded, oldest first.
    #[error("the device was lost in {call}{}", commands.iter().map(|it| format!("\n  after {it}")).collect::<String>())]
    DeviceLost { call: &'static str, commands: Vec<String> },
    #[error("{call} failed: {result}")]
    Driver { call: &'static str, result: String },
}

impl Error {
    /// Adds the commands that led up to a lost device.
    pub(crate) fn after(self, commands: Vec<String>) -> Self {
        if let Self::DeviceLost { call, .. } = self { Self::DeviceLost { call, commands } } else { self }
    }
}

/// For `map_err`: names the Vulkan call that gave a result.
pub(crate) fn failed(call: &'static str) -> impl FnOnce(vk::Result) -> Error {
    move |result| match result {
        vk::Result::ERROR_DEVICE_LOST => Error::DeviceLost { call, commands: Vec::new() },
        _ => Error::Driver { call, result: format!("{result:?}") },
    }
}

/// Returns the named variant of [`Error`] with a formatted message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $variant:ident, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Error::$variant(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_device_tells_of_the_last_commands() {
        let error = failed("vkQueueSubmit")(vk::Result::ERROR_DEVICE_LOST).after(vec!["draw sky".into()]);
        assert_eq!(error.to_string(), "the device was lost in vkQueueSubmit\n  after draw sky");
    }
}
