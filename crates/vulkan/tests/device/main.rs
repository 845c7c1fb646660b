//! Runs tiny modules on lavapipe under the validation layer. A missing device fails every test.

mod adopted;
mod compute;
mod draw;
mod faults;
mod modules;

use std::sync::LazyLock;

use seedance_vulkan::{Device, DeviceBuilder, Preference};

fn builder() -> DeviceBuilder {
    Device::builder().prefer(Preference::Lavapipe).validation(true)
}

static DEVICE: LazyLock<Device> = LazyLock::new(|| builder().open().unwrap_or_else(|error| panic!("{error}")));
