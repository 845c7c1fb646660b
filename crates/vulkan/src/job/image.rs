//! Images and the layout of their texels in host memory.

use bytemuck::NoUninit;

use crate::Format;
use crate::error::{Result, ensure};

/// The kind of view that a shader has of an image, and the size of its first level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    D1 { width: u32 },
    D1Array { width: u32, layers: u32 },
    D2 { width: u32, height: u32 },
    D2Array { width: u32, height: u32, layers: u32 },
    D3 { width: u32, height: u32, depth: u32 },
    Cube { size: u32 },
    CubeArray { size: u32, cubes: u32 },
}

impl Shape {
    /// The width, height and depth of a mip level.
    pub fn extent(self, level: u32) -> [u32; 3] {
        self.base_extent().map(|side| side.checked_shr(level).unwrap_or(0).max(1))
    }

    /// The number of array layers; a cube has six, in the order +X, -X, +Y, -Y, +Z, -Z.
    pub fn layers(self) -> u32 {
        match self {
            Self::D1 { .. } | Self::D2 { .. } | Self::D3 { .. } => 1,
            Self::D1Array { layers, .. } | Self::D2Array { layers, .. } => layers,
            Self::Cube { .. } => 6,
            Self::CubeArray { cubes, .. } => cubes.saturating_mul(6),
        }
    }

    /// The number of texels in all layers of one mip level.
    pub fn texels(self, level: u32) -> usize {
        self.extent(level).iter().fold(self.layers() as usize, |count, &side| count.saturating_mul(side as usize))
    }

    fn base_extent(self) -> [u32; 3] {
        match self {
            Self::D1 { width } | Self::D1Array { width, .. } => [width, 1, 1],
            Self::D2 { width, height } | Self::D2Array { width, height, .. } => [width, height, 1],
            Self::D3 { width, height, depth } => [width, height, depth],
            Self::Cube { size } | Self::CubeArray { size, .. } => [size, size, 1],
        }
    }

    pub(crate) fn check(self, levels: u32) -> Result<()> {
        let [width, height, depth] = self.base_extent();
        ensure!(![width, height, depth, self.layers()].contains(&0), InvalidJob, "{self:?} is empty");
        let most = width.max(height).max(depth).ilog2() + 1;
        ensure!((1..=most).contains(&levels), InvalidJob, "{self:?} has 1 to {most} mip levels, not {levels}");
        Ok(())
    }
}

/// An image with its contents: tightly packed, by mip level, then layer or depth slice, then row, then column.
#[derive(Clone, Debug)]
#[must_use]
pub struct Image {
    pub(crate) format: Format,
    pub(crate) shape: Shape,
    pub(crate) levels: u32,
    pub(crate) bytes: Vec<u8>,
}

impl Image {
    /// An image of one level.
    pub fn new<T: NoUninit>(format: Format, shape: Shape, contents: &[T]) -> Self {
        Self { format, shape, levels: 1, bytes: bytemuck::cast_slice(contents).to_vec() }
    }

    /// Says how many mip levels the contents hold.
    pub fn levels(self, levels: u32) -> Self {
        Self { levels, ..self }
    }

    /// An image whose texels are `texel(level, [x, y, z])`, where `z` is the layer or the depth slice.
    pub fn from_fn<T: NoUninit>(
        format: Format,
        shape: Shape,
        levels: u32,
        mut texel: impl FnMut(u32, [u32; 3]) -> T,
    ) -> Self {
        let mut contents = Vec::new();
        for level in 0..levels {
            let [width, height, depth] = shape.extent(level);
            for z in 0..depth * shape.layers() {
                for y in 0..height {
                    contents.extend((0..width).map(|x| texel(level, [x, y, z])));
                }
            }
        }
        Self::new(format, shape, &contents).levels(levels)
    }

    pub(crate) fn check(&self) -> Result<()> {
        let Self { format, shape, levels, .. } = *self;
        shape.check(levels)?;
        let texels = (0..levels).map(|level| shape.texels(level)).fold(0, usize::saturating_add);
        let (wanted, given) = (texels.saturating_mul(format.bytes()), self.bytes.len());
        ensure!(
            wanted == given,
            InvalidJob,
            "{levels} levels of {format:?} {shape:?} take {wanted} bytes, not {given}"
        );
        Ok(())
    }
}
