//! Level selection, wrapping and filtering, by the formulas of the Vulkan specification, without anisotropy.

use std::array::from_fn;

use seedance_ir::{Dim, ImageType};

use super::cube::Face;
use super::{Filter, Image, Level, Sampler, Texel, Wrap};

/// One lookup in a texture.
pub(super) struct Lookup<'a> {
    image: &'a Image,
    sampler: Sampler,
    /// From 0 to 1 along each of `axes`.
    point: [f64; 3],
    axes: usize,
    /// Of a cube, the layer of its first face.
    layer: i64,
    cube: Option<(Face, [f64; 3])>,
    pub(super) reference: Option<f64>,
}

fn weighted(terms: impl Iterator<Item = (f64, Texel)>) -> Texel {
    // Skipping what has no weight keeps an infinite neighbour out of the result.
    terms.filter(|term| term.0 != 0.0).fold([0.0; 4], |sum, (weight, texel)| from_fn(|i| sum[i] + weight * texel[i]))
}

fn flat([s, t]: [f64; 2]) -> [f64; 3] {
    [s, t, 0.0]
}

impl<'a> Lookup<'a> {
    pub(super) fn new(image: &'a Image, sampler: Sampler, ty: ImageType, coordinate: [f64; 4]) -> Self {
        let (point, axes) = (from_fn(|axis| coordinate[axis]), usize::from(ty.dim.coordinates()));
        let cube = (ty.dim == Dim::Cube).then(|| (Face::towards(point), point));
        let faces = if cube.is_some() { 6 } else { 1 };
        let last_layer = (i64::from(image.levels[0].size[2]) / faces - 1).max(0);
        let layer =
            if ty.arrayed { (coordinate[axes].round_ties_even() as i64).clamp(0, last_layer) * faces } else { 0 };
        let (point, axes) = cube.map_or((point, axes), |(face, _)| (flat(face.point(point)), 2));
        Self { image, sampler, point, axes, layer, cube, reference: None }
    }

    /// The level of detail for these changes of the coordinate from pixel to pixel.
    pub(super) fn level_of_detail(&self, gradients: [[f64; 3]; 2]) -> f64 {
        let size = self.image.levels[0].size;
        let [x, y] = gradients.map(|change| {
            let change = self.cube.map_or(change, |(face, direction)| flat(face.gradient(direction, change)));
            (0..self.axes).map(|axis| change[axis] * f64::from(size[axis])).fold(0.0, libm::hypot)
        });
        libm::log2(x.max(y))
    }

    /// The level that is read, which may lie between two.
    pub(super) fn level(&self, level_of_detail: f64) -> f64 {
        let level = level_of_detail.max(0.0).min((self.image.levels.len() - 1) as f64);
        if self.sampler.mip_filter == Filter::Nearest { (level + 0.5).ceil() - 1.0 } else { level }
    }

    pub(super) fn sample(&self, level_of_detail: f64, offset: [i64; 3]) -> Texel {
        let level = self.level(level_of_detail);
        let levels = [(1.0 - level.fract(), level as usize), (level.fract(), level.ceil() as usize)];
        let read = levels.into_iter().filter(|term| term.0 != 0.0);
        weighted(read.map(|(weight, level)| (weight, self.filter(&self.image.levels[level], offset))))
    }

    /// The first texel that `filter` reads, and how far the point is from it to the next.
    fn footprint(&self, level: &Level, filter: Filter, offset: [i64; 3]) -> ([i64; 3], [f64; 3]) {
        let centre = if filter == Filter::Linear { 0.5 } else { 0.0 };
        let position: [f64; 3] = from_fn(|axis| self.point[axis] * f64::from(level.size[axis]) - centre);
        // The narrow integer leaves room for offsets and neighbours.
        (from_fn(|axis| i64::from(position[axis].floor() as i32) + offset[axis]), position.map(|p| p - p.floor()))
    }

    fn filter(&self, level: &Level, offset: [i64; 3]) -> Texel {
        let (first, fractions) = self.footprint(level, self.sampler.filter, offset);
        if self.sampler.filter == Filter::Nearest {
            let on_face = |axis: usize| first[axis].clamp(0, i64::from(level.size[axis]) - 1);
            return self.texel(level, if self.cube.is_some() { from_fn(on_face) } else { first });
        }
        weighted((0..1 << self.axes).map(|corner: i64| {
            let weight = |axis: usize| if corner >> axis & 1 == 1 { fractions[axis] } else { 1.0 - fractions[axis] };
            (
                (0..self.axes).map(weight).product(),
                self.texel(level, from_fn(|axis| first[axis] + (corner >> axis & 1))),
            )
        }))
    }

    /// One component of the texel at `corner` of those that linear filtering would read in the first level.
    pub(super) fn gather(&self, corner: [i64; 3], offset: [i64; 3], component: usize) -> f64 {
        let level = &self.image.levels[0];
        let (first, _) = self.footprint(level, Filter::Linear, offset);
        self.texel(level, from_fn(|axis| first[axis] + corner[axis]))[component.min(3)]
    }

    fn texel(&self, level: &Level, point: [i64; 3]) -> Texel {
        if let Some((face, _)) = self.cube {
            return self.cube_texel(level, face, [point[0], point[1]]);
        }
        self.compared(level.texel(from_fn(|axis| match axis {
            _ if axis < self.axes => wrap(self.sampler.wrap, point[axis], level.size[axis].into()),
            2 => self.layer,
            _ => 0,
        })))
    }

    /// Beyond an edge lies the next face; beyond a corner, the mean of the three texels that meet there.
    fn cube_texel(&self, level: &Level, face: Face, [x, y]: [i64; 2]) -> Texel {
        let [inside_x, inside_y] = [x, y].map(|coordinate| coordinate.clamp(0, i64::from(level.size[0]) - 1));
        if x != inside_x && y != inside_y {
            let meeting = [[inside_x, inside_y], [x, inside_y], [inside_x, y]];
            return weighted(meeting.into_iter().map(|texel| (1.0 / 3.0, self.cube_texel(level, face, texel))));
        }
        let is_inside = [x, y] == [inside_x, inside_y];
        let (face, [x, y]) = if is_inside { (face, [x, y]) } else { face.across_edge([x, y], level.size[0]) };
        self.compared(level.texel([x, y, self.layer + face.0 as i64]))
    }

    fn compared(&self, texel: Texel) -> Texel {
        match self.reference.zip(self.sampler.compare) {
            Some((reference, passes)) => [u8::from(passes(&reference, &texel[0])).into(); 4],
            None => texel,
        }
    }
}

fn wrap(mode: Wrap, coordinate: i64, side: i64) -> i64 {
    match mode {
        Wrap::Repeat => coordinate.rem_euclid(side),
        Wrap::MirroredRepeat => coordinate.rem_euclid(2 * side).min((-1 - coordinate).rem_euclid(2 * side)),
        Wrap::ClampToEdge => coordinate.clamp(0, side - 1),
        Wrap::ClampToBorder => coordinate,
    }
}
