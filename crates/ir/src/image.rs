//! Image types and the instructions on images.

pub use spirv::ImageFormat;

use crate::named::named_enum;
use crate::{Scalar, Value};

named_enum! {
    pub enum Dim {
        D1 = "1d",
        D2 = "2d",
        D3 = "3d",
        Cube = "cube",
        Rect = "rect",
        Buffer = "buffer",
        Subpass = "subpass",
        /// A color attachment, read at the fragment's own pixel. It has a location instead of a descriptor.
        Tile = "tile",
    }
}

impl Dim {
    /// The coordinates that name a point, without an array layer. A cube's are a direction.
    pub const fn coordinates(self) -> u8 {
        match self {
            Self::D1 | Self::Buffer => 1,
            Self::D2 | Self::Rect | Self::Subpass | Self::Tile => 2,
            Self::D3 | Self::Cube => 3,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageUse {
    /// A texture, read through a sampler or fetched from.
    Sampled,
    /// A storage image or a subpass input.
    Storage(ImageFormat),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageType {
    pub texel: Scalar,
    pub dim: Dim,
    pub arrayed: bool,
    pub multisampled: bool,
    pub shadow: bool,
    pub usage: ImageUse,
}

impl ImageType {
    /// The coordinates of a lookup, with the array layer. A storage cube folds face and layer into one.
    pub const fn coordinates(self) -> u8 {
        let folded = matches!((self.dim, self.usage), (Dim::Cube, ImageUse::Storage(_)));
        self.dim.coordinates() + (self.arrayed && !folded) as u8
    }

    /// The components of the image's size, with the number of layers.
    pub const fn size_components(self) -> u8 {
        self.dim.coordinates() - matches!(self.dim, Dim::Cube) as u8 + self.arrayed as u8
    }

    /// What an atomic operation on a texel takes and gives.
    pub const fn atomic_type(self) -> crate::Type {
        match self.usage {
            ImageUse::Storage(ImageFormat::Rg16f) => crate::Type::vector(Scalar::F16, 2),
            ImageUse::Storage(ImageFormat::Rgba16f) => crate::Type::vector(Scalar::F16, 4),
            _ => crate::Type::scalar(self.texel),
        }
    }

    pub const fn has_levels(self) -> bool {
        matches!(self.usage, ImageUse::Sampled) && !self.multisampled && !matches!(self.dim, Dim::Rect | Dim::Buffer)
    }
}

named_enum! {
    pub enum ImageAction {
        /// Filters a sampled image. Without `LOD` or the gradients, the level comes from derivatives.
        Sample = "sample",
        /// Like `Sample`, with the coordinate (and the reference) divided by one more component at its end.
        SampleProjected = "sample_projected",
        Gather = "gather",
        /// One texel of a texture or sampled image.
        Fetch = "fetch",
        /// One texel of a storage image or subpass input.
        Read = "read",
        Write = "write",
        /// Signed, and takes `LOD` where the image has levels.
        Size = "size",
        Levels = "levels",
        Samples = "samples",
        /// The level that `Sample` would use at a coordinate that has no layer.
        QueryLod = "query_lod",
    }
}

bitflags::bitflags! {
    /// The operands that follow the image, in the order of their bits.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ImageOperands: u16 {
        const COORDINATE = 1;
        /// The four components to write.
        const TEXEL = 1 << 1;
        /// The depth to compare with.
        const REFERENCE = 1 << 2;
        /// The constant component to gather.
        const COMPONENT = 1 << 3;
        const BIAS = 1 << 4;
        const LOD = 1 << 5;
        const GRADIENT_X = 1 << 6;
        const GRADIENT_Y = 1 << 7;
        /// Constant, except in a gather.
        const OFFSET = 1 << 8;
        /// A constant array of four offsets.
        const OFFSETS = 1 << 9;
        const SAMPLE = 1 << 10;
        /// The finest level that may be read.
        const MIN_LOD = 1 << 11;
    }
}

/// An instruction on the image, or sampled image, that is its first argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageOp {
    pub action: ImageAction,
    pub operands: ImageOperands,
}

impl ImageOp {
    /// Where among the instruction's arguments `operand` is.
    pub fn position(self, operand: ImageOperands) -> Option<usize> {
        let earlier = self.operands.bits() & (operand.bits() - 1);
        self.operands.contains(operand).then_some(1 + earlier.count_ones() as usize)
    }

    pub fn operand(self, args: &[Value], operand: ImageOperands) -> Option<Value> {
        self.position(operand).map(|position| args[position])
    }

    /// Whether it needs the coordinates of neighbouring pixels.
    pub fn uses_derivatives(self) -> bool {
        match self.action {
            ImageAction::Sample | ImageAction::SampleProjected => {
                !self.operands.intersects(ImageOperands::LOD | ImageOperands::GRADIENT_X)
            }
            ImageAction::Gather => self.operands.contains(ImageOperands::BIAS),
            action => action == ImageAction::QueryLod,
        }
    }
}
