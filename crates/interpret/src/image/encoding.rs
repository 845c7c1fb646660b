//! What is left of a texel after it is stored in an image format.

use seedance_ir::ImageFormat::{self, *};
use seedance_ir::Scalar;
use seedance_ir::eval::lane;

use super::Texel;
use crate::error::{Result, unsupported};

#[derive(Clone, Copy, Debug)]
enum Kind {
    Float(Scalar),
    Unorm,
    Snorm,
    Unsigned,
    Signed,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Encoding {
    kind: Kind,
    /// Of each component; 0 for one that the format lacks.
    bits: [u32; 4],
}

impl Encoding {
    pub(crate) const EXACT: Self = Self { kind: Kind::Float(Scalar::F64), bits: [64; 4] };

    pub(crate) fn of(format: ImageFormat) -> Result<Self> {
        let (kind, bits) = match format {
            Unknown => return Ok(Self::EXACT),
            Rgb10A2 => return Ok(Self { kind: Kind::Unorm, bits: [10, 10, 10, 2] }),
            Rgb10a2ui => return Ok(Self { kind: Kind::Unsigned, bits: [10, 10, 10, 2] }),
            R32f | Rg32f | Rgba32f => (Kind::Float(Scalar::F32), 32),
            R16f | Rg16f | Rgba16f => (Kind::Float(Scalar::F16), 16),
            R16 | Rg16 | Rgba16 => (Kind::Unorm, 16),
            R8 | Rg8 | Rgba8 => (Kind::Unorm, 8),
            R16Snorm | Rg16Snorm | Rgba16Snorm => (Kind::Snorm, 16),
            R8Snorm | Rg8Snorm | Rgba8Snorm => (Kind::Snorm, 8),
            R32ui | Rg32ui | Rgba32ui => (Kind::Unsigned, 32),
            R16ui | Rg16ui | Rgba16ui => (Kind::Unsigned, 16),
            R8ui | Rg8ui | Rgba8ui => (Kind::Unsigned, 8),
            R32i | Rg32i | Rgba32i => (Kind::Signed, 32),
            R16i | Rg16i | Rgba16i => (Kind::Signed, 16),
            R8i | Rg8i | Rgba8i => (Kind::Signed, 8),
            _ => return unsupported(format!("writing the image format {format:?}")),
        };
        let components = match format {
            R32f | R16f | R16 | R8 | R16Snorm | R8Snorm | R32ui | R16ui | R8ui | R32i | R16i | R8i => 1,
            Rg32f | Rg16f | Rg16 | Rg8 | Rg16Snorm | Rg8Snorm | Rg32ui | Rg16ui | Rg8ui | Rg32i | Rg16i | Rg8i => 2,
            _ => 4,
        };
        Ok(Self { kind, bits: std::array::from_fn(|i| if i < components { bits } else { 0 }) })
    }

    pub(super) fn quantize(self, texel: Texel) -> Texel {
        std::array::from_fn(|i| {
            let (value, count) = (texel[i], (1u128 << self.bits[i]) as f64);
            let normalized = |least: f64, one: f64| (value.max(least).min(1.0) * one).round_ties_even() / one;
            match self.kind {
                _ if self.bits[i] == 0 => [0.0, 0.0, 0.0, 1.0][i],
                Kind::Float(scalar) => lane::round(value, scalar),
                Kind::Unorm => normalized(0.0, count - 1.0),
                Kind::Snorm => normalized(-1.0, count / 2.0 - 1.0),
                Kind::Unsigned => value.clamp(0.0, count - 1.0),
                Kind::Signed => value.clamp(-count / 2.0, count / 2.0 - 1.0),
            }
        })
    }
}
