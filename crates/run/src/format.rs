//! The bytes of a texel, in the formats whose channels are all alike.

use half::f16;
use seedance::blob::{Format, Scalar};
use seedance_interpret::Texel;
use seedance_vulkan::Format as Vulkan;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Unorm,
    Snorm,
    Uint,
    Sint,
    Float,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TexelFormat {
    pub(crate) vulkan: Vulkan,
    kind: Kind,
    channels: usize,
}

/// Each row has the formats of one, two and four channels, by their names in reflection and in Vulkan.
macro_rules! formats {
    ($($kind:ident: $($declared:ident $vulkan:ident),+;)+) => {
        &[$((Kind::$kind, [$((Format::$declared, Vulkan::$vulkan)),+])),+]
    };
}

type Row = (Kind, [(Format, Vulkan); 3]);

const FORMATS: &[Row] = formats! {
    Unorm: R8 R8Unorm, Rg8 Rg8Unorm, Rgba8 Rgba8Unorm;
    Unorm: R16 R16Unorm, Rg16 Rg16Unorm, Rgba16 Rgba16Unorm;
    Snorm: R8Snorm R8Snorm, Rg8Snorm Rg8Snorm, Rgba8Snorm Rgba8Snorm;
    Snorm: R16Snorm R16Snorm, Rg16Snorm Rg16Snorm, Rgba16Snorm Rgba16Snorm;
    Uint: R8ui R8Uint, Rg8ui Rg8Uint, Rgba8ui Rgba8Uint;
    Uint: R16ui R16Uint, Rg16ui Rg16Uint, Rgba16ui Rgba16Uint;
    Uint: R32ui R32Uint, Rg32ui Rg32Uint, Rgba32ui Rgba32Uint;
    Sint: R8i R8Sint, Rg8i Rg8Sint, Rgba8i Rgba8Sint;
    Sint: R16i R16Sint, Rg16i Rg16Sint, Rgba16i Rgba16Sint;
    Sint: R32i R32Sint, Rg32i Rg32Sint, Rgba32i Rgba32Sint;
    Float: R16f R16Float, Rg16f Rg16Float, Rgba16f Rgba16Float;
    Float: R32f R32Float, Rg32f Rg32Float, Rgba32f Rgba32Float;
};

impl TexelFormat {
    pub(crate) const DEPTH: Self = Self { vulkan: Vulkan::Depth32Float, kind: Kind::Float, channels: 1 };

    pub(crate) fn of(format: Format) -> Option<Self> {
        FORMATS.iter().find_map(|&(kind, row)| {
            let position = row.iter().position(|&(declared, _)| declared == format)?;
            Some(Self { vulkan: row[position].1, kind, channels: 1 << position })
        })
    }

    /// One that holds a picture exactly, for an image that is read as `scalar` and declares no format.
    pub(crate) fn holding(scalar: Scalar) -> Option<Self> {
        match scalar {
            Scalar::F32 => Self::of(Format::Rgba8),
            Scalar::U32 => Self::of(Format::Rgba8ui),
            Scalar::I32 => Self::of(Format::Rgba16i),
            _ => None,
        }
    }

    pub(crate) fn is_integer(self) -> bool {
        matches!(self.kind, Kind::Uint | Kind::Sint)
    }

    /// The distance between the values of a normalized channel.
    pub(crate) fn step(self) -> Option<f64> {
        matches!(self.kind, Kind::Unorm | Kind::Snorm).then(|| 1.0 / f64::from(self.largest()))
    }

    fn channel_bytes(self) -> usize {
        self.vulkan.bytes() / self.channels
    }

    /// The largest integer in a channel.
    fn largest(self) -> u32 {
        u32::MAX >> (32 - 8 * self.channel_bytes() + usize::from(matches!(self.kind, Kind::Snorm | Kind::Sint)))
    }

    /// Appends a pixel: from 0 to 255 in an integer format, and from 0 to 1 in the others.
    pub(crate) fn encode(self, pixel: [u8; 4], bytes: &mut Vec<u8>) {
        for &channel in &pixel[..self.channels] {
            let fraction = f64::from(channel) / 255.0;
            let bits = match self.kind {
                Kind::Uint | Kind::Sint => u32::from(channel).min(self.largest()),
                Kind::Unorm | Kind::Snorm => (fraction * f64::from(self.largest())).round() as u32,
                Kind::Float if self.channel_bytes() == 2 => f16::from_f64(fraction).to_bits().into(),
                Kind::Float => (fraction as f32).to_bits(),
            };
            bytes.extend_from_slice(&bits.to_le_bytes()[..self.channel_bytes()]);
        }
    }

    /// The texels as a shader sees them.
    pub(crate) fn decode(self, bytes: &[u8]) -> impl Iterator<Item = Texel> {
        bytes.chunks_exact(self.vulkan.bytes()).map(move |texel| {
            let mut channels = texel.chunks_exact(self.channel_bytes()).map(|channel| self.decode_channel(channel));
            [0.0, 0.0, 0.0, 1.0].map(|absent| channels.next().unwrap_or(absent))
        })
    }

    fn decode_channel(self, bytes: &[u8]) -> f64 {
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte));
        let unused = 32 - 8 * bytes.len();
        let signed = f64::from((bits << unused) as i32 >> unused);
        match self.kind {
            Kind::Uint => bits.into(),
            Kind::Sint => signed,
            Kind::Unorm => f64::from(bits) / f64::from(self.largest()),
            Kind::Snorm => (signed / f64::from(self.largest())).max(-1.0),
            Kind::Float if bytes.len() == 2 => f16::from_bits(bits as u16).to_f64(),
            Kind::Float => f32::from_bits(bits).into(),
        }
    }

    /// The inverse of [`encode`](Self::encode), as near as may be. One channel shows as grey.
    pub(crate) fn pixel(self, texel: Texel) -> [u8; 4] {
        let [red, green, blue, alpha] =
            if self.is_integer() { texel.map(|channel| channel as u8) } else { crate::picture::quantize(texel) };
        match self.channels {
            1 => [red, red, red, u8::MAX],
            2 => [red, green, 0, u8::MAX],
            _ => [red, green, blue, alpha],
        }
    }
}
