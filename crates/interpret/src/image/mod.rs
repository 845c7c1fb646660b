//! Images and samplers, and the steps that use them.

mod cube;
mod encoding;
mod sampling;
mod step;

pub(crate) use encoding::Encoding;
pub(crate) use step::ImageStep;

/// Red, green, blue and alpha as a shader sees them. An integer is exact.
pub type Texel = [f64; 4];

/// Texels by `[x, y, z]`, where `z` is the layer or the depth slice. A cube is six layers: +X, -X, +Y, -Y, +Z, -Z.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    levels: Vec<Level>,
}

#[derive(Clone, Debug, PartialEq)]
struct Level {
    size: [u32; 3],
    texels: Vec<Texel>,
}

impl Image {
    /// An image whose levels all have `size[2]` layers, of `texel(level, [x, y, z])`. Each count is at least 1.
    pub fn layered(size: [u32; 3], levels: u32, texel: impl FnMut(u32, [u32; 3]) -> Texel) -> Self {
        Self::with_halving_axes(2, size, levels, texel)
    }

    /// Like [`layered`](Self::layered), for a 3D image, whose depth halves from level to level.
    pub fn volume(size: [u32; 3], levels: u32, texel: impl FnMut(u32, [u32; 3]) -> Texel) -> Self {
        Self::with_halving_axes(3, size, levels, texel)
    }

    fn with_halving_axes(
        axes: usize,
        size: [u32; 3],
        levels: u32,
        mut texel: impl FnMut(u32, [u32; 3]) -> Texel,
    ) -> Self {
        let level = |level| {
            let size = std::array::from_fn(|axis| size[axis].unbounded_shr(if axis < axes { level } else { 0 }).max(1));
            Level { size, texels: crate::compute::grid(size).map(|point| texel(level, point)).collect() }
        };
        Self { levels: (0..levels.max(1)).map(level).collect() }
    }

    /// The first level, with x changing fastest.
    pub fn texels(&self) -> &[Texel] {
        &self.levels[0].texels
    }

    fn level(&self, level: i64) -> Option<&Level> {
        self.levels.get(usize::try_from(level).ok()?)
    }
}

impl Level {
    fn position(&self, point: [i64; 3]) -> Option<usize> {
        let step = |position: usize, (coordinate, side): (i64, u32)| {
            (0..side.into()).contains(&coordinate).then(|| position * side as usize + coordinate as usize)
        };
        point.into_iter().zip(self.size).try_rfold(0, step)
    }

    /// Zero outside the image.
    fn texel(&self, point: [i64; 3]) -> Texel {
        self.position(point).map_or([0.0; 4], |position| self.texels[position])
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    #[default]
    Nearest,
    Linear,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    Repeat,
    MirroredRepeat,
    #[default]
    ClampToEdge,
    /// The border is transparent black.
    ClampToBorder,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Sampler {
    /// Within a level.
    pub filter: Filter,
    /// Between levels.
    pub mip_filter: Filter,
    pub wrap: Wrap,
    /// Whether the shader's depth passes against the stored one, such as `f64::le`. A shadow lookup needs it.
    pub compare: Option<fn(&f64, &f64) -> bool>,
}
