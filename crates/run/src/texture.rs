//! The contents of an image, made from a picture to suit a binding.

use seedance::blob::{Binding, DescriptorType, Image, ImageDimension};
use seedance_interpret::Texel;
use seedance_vulkan::Shape;

use crate::Picture;
use crate::error::{Error, Result};
use crate::format::TexelFormat;

#[derive(Clone, Debug)]
pub(crate) struct Texture {
    pub(crate) format: TexelFormat,
    pub(crate) shape: Shape,
    pub(crate) levels: u32,
    /// As [`seedance_vulkan::Image`] takes them.
    pub(crate) bytes: Vec<u8>,
}

impl Texture {
    /// A texture gets all its levels, every face of a cube is the same, and an array or a volume has one layer.
    pub(crate) fn new(binding: &Binding, image: &Image, picture: &Picture, target: [u32; 2]) -> Result<Self> {
        let unsupported = |what: &str| Error::Unsupported(format!("{what} (`{}`)", binding.name));
        let format = match image.format {
            _ if image.multisampled => return Err(unsupported("a multisampled image")),
            _ if image.shadow => TexelFormat::DEPTH,
            Some(format) => TexelFormat::of(format).ok_or_else(|| unsupported(&format!("the format {format}")))?,
            None => TexelFormat::holding(image.scalar).ok_or_else(|| unsupported("such a type of texel"))?,
        };
        let shape = shape(image, picture.size, target).ok_or_else(|| unsupported("such a shape of image"))?;
        let has_levels =
            matches!(binding.descriptor_type, DescriptorType::CombinedImageSampler | DescriptorType::SampledImage);
        let levels = if has_levels { shape.extent(0).into_iter().fold(1, u32::max).ilog2() + 1 } else { 1 };
        let mut bytes = Vec::new();
        for [width, height, _] in (0..levels).map(|level| shape.extent(level)) {
            let level = picture.resized([width, height]);
            for _ in 0..shape.layers() {
                level.pixels.iter().for_each(|&pixel| format.encode(pixel, &mut bytes));
            }
        }
        Ok(Self { format, shape, levels, bytes })
    }

    /// The first layer of `texels`, which are this image's after a run.
    pub(crate) fn picture(&self, texels: impl Iterator<Item = Texel>) -> Picture {
        let [width, height, _] = self.shape.extent(0);
        let pixels = texels.take(width as usize * height as usize).map(|texel| self.format.pixel(texel));
        Picture { size: [width, height], pixels: pixels.collect() }
    }
}

fn shape(image: &Image, [width, height]: [u32; 2], target: [u32; 2]) -> Option<Shape> {
    Some(match (image.dimension, image.arrayed) {
        (ImageDimension::D1 | ImageDimension::Buffer, false) => Shape::D1 { width },
        (ImageDimension::D1, true) => Shape::D1Array { width, layers: 1 },
        (ImageDimension::D2, false) => Shape::D2 { width, height },
        (ImageDimension::D2, true) => Shape::D2Array { width, height, layers: 1 },
        (ImageDimension::D3, _) => Shape::D3 { width, height, depth: 1 },
        (ImageDimension::Cube, false) => Shape::Cube { size: width.min(height) },
        (ImageDimension::Cube, true) => Shape::CubeArray { size: width.min(height), cubes: 1 },
        (ImageDimension::Subpass, _) => Shape::D2 { width: target[0], height: target[1] },
        _ => return None,
    })
}
