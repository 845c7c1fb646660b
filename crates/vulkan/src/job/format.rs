//! Formats of texels and vertex attributes: all that GLSL can name for an image, and those for depth and vertices.

use ash::vk;

/// What a shader sees when it reads a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Numeric {
    Float,
    Uint,
    Sint,
    Depth,
}

macro_rules! formats {
    ($($name:ident $vulkan:ident $bytes:literal $numeric:ident,)*) => {
        /// The layout of one texel or attribute.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Format {
            $($name,)*
        }

        impl Format {
            /// The size of one texel.
            pub fn bytes(self) -> usize {
                match self {
                    $(Self::$name => $bytes,)*
                }
            }

            pub fn numeric(self) -> Numeric {
                match self {
                    $(Self::$name => Numeric::$numeric,)*
                }
            }

            pub(crate) fn vulkan(self) -> vk::Format {
                match self {
                    $(Self::$name => vk::Format::$vulkan,)*
                }
            }
        }
    };
}

formats! {
    R8Unorm R8_UNORM 1 Float,
    R8Snorm R8_SNORM 1 Float,
    R8Uint R8_UINT 1 Uint,
    R8Sint R8_SINT 1 Sint,
    Rg8Unorm R8G8_UNORM 2 Float,
    Rg8Snorm R8G8_SNORM 2 Float,
    Rg8Uint R8G8_UINT 2 Uint,
    Rg8Sint R8G8_SINT 2 Sint,
    Rgba8Unorm R8G8B8A8_UNORM 4 Float,
    Rgba8Snorm R8G8B8A8_SNORM 4 Float,
    Rgba8Uint R8G8B8A8_UINT 4 Uint,
    Rgba8Sint R8G8B8A8_SINT 4 Sint,
    R16Unorm R16_UNORM 2 Float,
    R16Snorm R16_SNORM 2 Float,
    R16Uint R16_UINT 2 Uint,
    R16Sint R16_SINT 2 Sint,
    R16Float R16_SFLOAT 2 Float,
    Rg16Unorm R16G16_UNORM 4 Float,
    Rg16Snorm R16G16_SNORM 4 Float,
    Rg16Uint R16G16_UINT 4 Uint,
    Rg16Sint R16G16_SINT 4 Sint,
    Rg16Float R16G16_SFLOAT 4 Float,
    Rgba16Unorm R16G16B16A16_UNORM 8 Float,
    Rgba16Snorm R16G16B16A16_SNORM 8 Float,
    Rgba16Uint R16G16B16A16_UINT 8 Uint,
    Rgba16Sint R16G16B16A16_SINT 8 Sint,
    Rgba16Float R16G16B16A16_SFLOAT 8 Float,
    R32Uint R32_UINT 4 Uint,
    R32Sint R32_SINT 4 Sint,
    R32Float R32_SFLOAT 4 Float,
    Rg32Uint R32G32_UINT 8 Uint,
    Rg32Sint R32G32_SINT 8 Sint,
    Rg32Float R32G32_SFLOAT 8 Float,
    Rgb32Uint R32G32B32_UINT 12 Uint,
    Rgb32Sint R32G32B32_SINT 12 Sint,
    Rgb32Float R32G32B32_SFLOAT 12 Float,
    Rgba32Uint R32G32B32A32_UINT 16 Uint,
    Rgba32Sint R32G32B32A32_SINT 16 Sint,
    Rgba32Float R32G32B32A32_SFLOAT 16 Float,
    R64Uint R64_UINT 8 Uint,
    R64Sint R64_SINT 8 Sint,
    R64Float R64_SFLOAT 8 Float,
    Rg64Float R64G64_SFLOAT 16 Float,
    Rgb64Float R64G64B64_SFLOAT 24 Float,
    Rgba64Float R64G64B64A64_SFLOAT 32 Float,
    Rgba8Srgb R8G8B8A8_SRGB 4 Float,
    Rgb10A2Unorm A2B10G10R10_UNORM_PACK32 4 Float,
    Rgb10A2Uint A2B10G10R10_UINT_PACK32 4 Uint,
    Rg11B10Float B10G11R11_UFLOAT_PACK32 4 Float,
    Depth32Float D32_SFLOAT 4 Depth,
}
