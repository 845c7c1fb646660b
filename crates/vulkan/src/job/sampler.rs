//! How a texture is filtered, wrapped and compared.

use ash::vk;

/// How texels are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    #[default]
    Nearest,
    Linear,
}

/// What lies outside a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    #[default]
    ClampToEdge,
    /// Zero in every component.
    ClampToBorder,
    Repeat,
    MirroredRepeat,
}

/// A depth comparison, with the shader's value on the left and the stored one on the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compare {
    Never,
    Less,
    Equal,
    LessOrEqual,
    Greater,
    NotEqual,
    GreaterOrEqual,
    Always,
}

impl Compare {
    pub(crate) fn vulkan(self) -> vk::CompareOp {
        match self {
            Self::Never => vk::CompareOp::NEVER,
            Self::Less => vk::CompareOp::LESS,
            Self::Equal => vk::CompareOp::EQUAL,
            Self::LessOrEqual => vk::CompareOp::LESS_OR_EQUAL,
            Self::Greater => vk::CompareOp::GREATER,
            Self::NotEqual => vk::CompareOp::NOT_EQUAL,
            Self::GreaterOrEqual => vk::CompareOp::GREATER_OR_EQUAL,
            Self::Always => vk::CompareOp::ALWAYS,
        }
    }
}

/// A sampler. The default takes the nearest texel of the nearest level and clamps to the edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Sampler {
    filter: Filter,
    mip_filter: Filter,
    wrap: Wrap,
    compare: Option<Compare>,
}

impl Sampler {
    /// The filter within a level, for both magnifying and minifying.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// The filter between levels.
    pub fn mip_filter(self, mip_filter: Filter) -> Self {
        Self { mip_filter, ..self }
    }

    /// The wrap mode on every axis.
    pub fn wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// Makes this a shadow sampler.
    pub fn compare(self, compare: Compare) -> Self {
        Self { compare: Some(compare), ..self }
    }

    pub(crate) fn compares(self) -> bool {
        self.compare.is_some()
    }

    /// Comparing needs no support for linear filtering from the format.
    pub(crate) fn needs_linear_filtering(self) -> bool {
        [self.filter, self.mip_filter].contains(&Filter::Linear) && !self.compares()
    }

    /// The border of an integer texture has to be declared as one.
    pub(crate) fn vulkan(self, integer: bool) -> vk::SamplerCreateInfo<'static> {
        let filter = match self.filter {
            Filter::Nearest => vk::Filter::NEAREST,
            Filter::Linear => vk::Filter::LINEAR,
        };
        let mip_filter = match self.mip_filter {
            Filter::Nearest => vk::SamplerMipmapMode::NEAREST,
            Filter::Linear => vk::SamplerMipmapMode::LINEAR,
        };
        let wrap = match self.wrap {
            Wrap::ClampToEdge => vk::SamplerAddressMode::CLAMP_TO_EDGE,
            Wrap::ClampToBorder => vk::SamplerAddressMode::CLAMP_TO_BORDER,
            Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
            Wrap::MirroredRepeat => vk::SamplerAddressMode::MIRRORED_REPEAT,
        };
        let border =
            if integer { vk::BorderColor::INT_TRANSPARENT_BLACK } else { vk::BorderColor::FLOAT_TRANSPARENT_BLACK };
        vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .mipmap_mode(mip_filter)
            .address_mode_u(wrap)
            .address_mode_v(wrap)
            .address_mode_w(wrap)
            .border_color(border)
            .compare_enable(self.compare.is_some())
            .compare_op(self.compare.unwrap_or(Compare::Never).vulkan())
            .max_lod(vk::LOD_CLAMP_NONE)
    }
}
