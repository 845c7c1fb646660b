//! What comes back from a job.

use std::collections::BTreeMap;
use std::time::Duration;

use bytemuck::Pod;

use crate::Slot;

/// Something that a job can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Written {
    Resource(Slot),
    Color(usize),
    Depth,
}

/// The contents of every writable resource and every target after a job.
///
/// Images are laid out as [`Image`](crate::Image) describes. The bytes are read as any plain type, such as `u8`, `f32`
/// or `[f32; 4]`; a last element that they do not fill is padded with zeros.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output(pub(crate) BTreeMap<Written, Vec<u8>>);

impl Output {
    /// The storage buffer, storage texel buffer or storage image in a slot.
    pub fn read<T: Pod>(&self, slot: impl Into<Slot>) -> Option<Vec<T>> {
        self.get(Written::Resource(slot.into()))
    }

    /// The pixels of the colour target at a location, top row first.
    pub fn color<T: Pod>(&self, location: usize) -> Option<Vec<T>> {
        self.get(Written::Color(location))
    }

    /// The depth buffer, top row first.
    pub fn depth(&self) -> Option<Vec<f32>> {
        self.get(Written::Depth)
    }

    fn get<T: Pod>(&self, what: Written) -> Option<Vec<T>> {
        self.0.get(&what).map(|bytes| bytemuck::pod_collect_to_vec(bytes))
    }
}

/// The device's own time for each repeat of a job. There is at least one.
#[derive(Clone, Debug)]
pub struct Timing(pub(crate) Vec<Duration>);

impl Timing {
    /// In the order in which they ran.
    pub fn samples(&self) -> &[Duration] {
        &self.0
    }

    pub fn median(&self) -> Duration {
        let mut sorted = self.0.clone();
        sorted.sort_unstable();
        (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2
    }
}

/// Where the time of a job goes.
#[derive(Clone, Debug)]
pub struct Profile {
    pub timing: Timing,
    /// How often each stage ran in one repeat. It is empty if the device does not count.
    pub invocations: Vec<(&'static str, u64)>,
    /// Empty if the driver has no statistics.
    pub executables: Vec<Executable>,
}

/// A program that the driver made, with its statistics by the driver's own names.
#[derive(Clone, Debug)]
pub struct Executable {
    pub name: String,
    pub statistics: Vec<(String, String)>,
}
