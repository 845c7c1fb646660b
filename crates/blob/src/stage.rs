//! Shader stages and sets of them.

use std::fmt;

use crate::ReadError;
use crate::named::named_enum;
use crate::wire::{Reader, Wire};

named_enum! {
    /// A shader stage.
    pub enum Stage as "VkShaderStageFlagBits": u32 {
        Vertex = (0x01, "vertex"),
        TessControl = (0x02, "tess_control"),
        TessEvaluation = (0x04, "tess_evaluation"),
        Geometry = (0x08, "geometry"),
        Fragment = (0x10, "fragment"),
        Compute = (0x20, "compute"),
        Task = (0x40, "task"),
        Mesh = (0x80, "mesh"),
        RayGeneration = (0x100, "ray_generation"),
        AnyHit = (0x200, "any_hit"),
        ClosestHit = (0x400, "closest_hit"),
        Miss = (0x800, "miss"),
        Intersection = (0x1000, "intersection"),
        Callable = (0x2000, "callable"),
    }
}

impl Stage {
    /// Whether it is a stage of a ray tracing pipeline, which may have several shaders of one stage.
    pub const fn is_for_rays(self) -> bool {
        use Stage::*;
        matches!(self, RayGeneration | AnyHit | ClosestHit | Miss | Intersection | Callable)
    }
}

/// A set of stages.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Stages(u32);

impl Stages {
    /// Whether `stage` is in the set.
    pub const fn contains(self, stage: Stage) -> bool {
        self.0 & stage.to_vulkan() != 0
    }

    /// The stages, in the order of their bits.
    pub fn iter(self) -> impl Iterator<Item = Stage> {
        Stage::ALL.iter().copied().filter(move |&stage| self.contains(stage))
    }

    /// The `VkShaderStageFlags`.
    pub const fn to_vulkan(self) -> u32 {
        self.0
    }
}

impl From<Stage> for Stages {
    fn from(stage: Stage) -> Self {
        Self(stage.to_vulkan())
    }
}

impl FromIterator<Stage> for Stages {
    fn from_iter<I: IntoIterator<Item = Stage>>(stages: I) -> Self {
        Self(stages.into_iter().fold(0, |bits, stage| bits | stage.to_vulkan()))
    }
}

impl std::ops::BitOrAssign for Stages {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl fmt::Debug for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl Wire for Stages {
    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, ReadError> {
        let stages = Self(input.read()?);
        if stages == stages.iter().collect() { Ok(stages) } else { Err(ReadError::Unsupported("Stage")) }
    }
}
