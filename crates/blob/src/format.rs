//! Image formats.

use crate::named::named_enum;

named_enum! {
    /// The format of a storage image or an attachment, named as GLSL's layout qualifiers name them: without a
    /// suffix it is unsigned normalized, `f` is float, `i` and `ui` are integers.
    pub enum Format as "VkFormat": i32 {
        R8 = (9, "r8"),
        R8Snorm = (10, "r8_snorm"),
        R8ui = (13, "r8ui"),
        R8i = (14, "r8i"),
        Rg8 = (16, "rg8"),
        Rg8Snorm = (17, "rg8_snorm"),
        Rg8ui = (20, "rg8ui"),
        Rg8i = (21, "rg8i"),
        Rgba8 = (37, "rgba8"),
        Rgba8Snorm = (38, "rgba8_snorm"),
        Rgba8ui = (41, "rgba8ui"),
        Rgba8i = (42, "rgba8i"),
        Rgba8Srgb = (43, "rgba8_srgb"),
        Bgra8 = (44, "bgra8"),
        Bgra8Srgb = (50, "bgra8_srgb"),
        Bgr10A2 = (58, "bgr10_a2"),
        Rgb10A2 = (64, "rgb10_a2"),
        Rgb10A2ui = (68, "rgb10_a2ui"),
        R16 = (70, "r16"),
        R16Snorm = (71, "r16_snorm"),
        R16ui = (74, "r16ui"),
        R16i = (75, "r16i"),
        R16f = (76, "r16f"),
        Rg16 = (77, "rg16"),
        Rg16Snorm = (78, "rg16_snorm"),
        Rg16ui = (81, "rg16ui"),
        Rg16i = (82, "rg16i"),
        Rg16f = (83, "rg16f"),
        Rgba16 = (91, "rgba16"),
        Rgba16Snorm = (92, "rgba16_snorm"),
        Rgba16ui = (95, "rgba16ui"),
        Rgba16i = (96, "rgba16i"),
        Rgba16f = (97, "rgba16f"),
        R32ui = (98, "r32ui"),
        R32i = (99, "r32i"),
        R32f = (100, "r32f"),
        Rg32ui = (101, "rg32ui"),
        Rg32i = (102, "rg32i"),
        Rg32f = (103, "rg32f"),
        Rgba32ui = (107, "rgba32ui"),
        Rgba32i = (108, "rgba32i"),
        Rgba32f = (109, "rgba32f"),
        R64ui = (110, "r64ui"),
        R64i = (111, "r64i"),
        R11fG11fB10f = (122, "r11f_g11f_b10f"),
        D16 = (124, "d16"),
        D24 = (125, "d24"),
        D32f = (126, "d32f"),
        D16S8 = (128, "d16s8"),
        D24S8 = (129, "d24s8"),
        D32fS8 = (130, "d32fs8"),
    }
}

impl Format {
    /// Whether it is the format of a depth attachment.
    pub const fn has_depth(self) -> bool {
        matches!(self, Self::D16 | Self::D24 | Self::D32f) || self.has_stencil()
    }

    /// Whether it has a stencil aspect.
    pub const fn has_stencil(self) -> bool {
        matches!(self, Self::D16S8 | Self::D24S8 | Self::D32fS8)
    }

    /// Whether a shader reads and writes it as integers.
    pub fn is_integer(self) -> bool {
        self.name().ends_with('i')
    }
}
