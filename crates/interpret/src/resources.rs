//! What a shader reads and writes through descriptors and push constants.

use std::collections::BTreeMap;
use std::fmt;

use crate::error::{Error, Result};
use crate::{Image, Sampler};

/// The place of one descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub set: u32,
    pub binding: u32,
    pub element: u32,
}

impl Slot {
    /// A descriptor that is not in an array, or is the first of one.
    pub const fn new(set: u32, binding: u32) -> Self {
        Self { set, binding, element: 0 }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { set, binding, element } = self;
        write!(f, "set {set}, binding {binding}")?;
        if *element > 0 { write!(f, ", element {element}") } else { Ok(()) }
    }
}

#[derive(Clone, Debug)]
pub enum Resource {
    /// A uniform or storage buffer, little-endian.
    Buffer(Vec<u8>),
    /// A texture, a storage image, a texel buffer or an input attachment.
    Image(Image),
    Sampler(Sampler),
    SampledImage(Image, Sampler),
}

/// A run changes the storage buffers and images in place.
#[derive(Clone, Debug, Default)]
pub struct Resources {
    pub slots: BTreeMap<Slot, Resource>,
    pub push_constants: Vec<u8>,
}

impl Resources {
    #[must_use]
    pub fn with(mut self, slot: Slot, resource: Resource) -> Self {
        self.slots.insert(slot, resource);
        self
    }

    pub fn buffer(&mut self, slot: Slot) -> Result<&mut [u8]> {
        match self.slots.get_mut(&slot) {
            Some(Resource::Buffer(bytes)) => Ok(bytes),
            _ => Err(Error::Unbound { slot, wanted: "a buffer" }),
        }
    }

    pub fn image(&mut self, slot: Slot) -> Result<&mut Image> {
        match self.slots.get_mut(&slot) {
            Some(Resource::Image(image) | Resource::SampledImage(image, _)) => Ok(image),
            _ => Err(Error::Unbound { slot, wanted: "an image" }),
        }
    }

    pub(crate) fn sampler(&self, slot: Slot) -> Result<Sampler> {
        match self.slots.get(&slot) {
            Some(&(Resource::Sampler(sampler) | Resource::SampledImage(_, sampler))) => Ok(sampler),
            _ => Err(Error::Unbound { slot, wanted: "a sampler" }),
        }
    }
}
