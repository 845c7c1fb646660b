//! Runs one operation on an image.

use std::array::from_fn;
use std::ops::{Index, IndexMut};

use seedance_ir::eval::Precision;
use seedance_ir::eval::lane::Lane;
use seedance_ir::{Dim, ImageAction, ImageOperands as Operands, ImageType, Scalar};

use super::sampling::Lookup;
use super::{Encoding, Image, Texel};
use crate::Resources;
use crate::error::{Error, Result};
use crate::memory::{HANDLE_LANES, slot_of};
use crate::program::{lane_of, number_of};
use crate::step::Register;

/// The texels of a gather, in the order of its result.
const GATHERED_CORNERS: [[i64; 3]; 4] = [[0, 1, 0], [1, 1, 0], [1, 0, 0], [0, 0, 0]];

#[derive(Debug)]
pub(crate) struct ImageStep {
    pub(crate) action: ImageAction,
    pub(crate) ty: ImageType,
    pub(crate) encoding: Encoding,
    pub(crate) image: Register,
    /// An operand that is absent has no lanes, and reads as zeros.
    pub(crate) operands: [Register; Operands::all().bits().count_ones() as usize],
    pub(crate) out: Register,
}

impl Index<Operands> for ImageStep {
    type Output = Register;

    fn index(&self, operand: Operands) -> &Register {
        &self.operands[operand.bits().ilog2() as usize]
    }
}

impl IndexMut<Operands> for ImageStep {
    fn index_mut(&mut self, operand: Operands) -> &mut Register {
        &mut self.operands[operand.bits().ilog2() as usize]
    }
}

impl ImageStep {
    pub(crate) fn writes(&self) -> bool {
        self.action == ImageAction::Write
    }

    fn has(&self, operand: Operands) -> bool {
        self[operand].len > 0
    }

    fn operand<const N: usize>(&self, lanes: &[Lane], operand: Operands) -> [Lane; N] {
        from_fn(|i| lanes[self[operand].range()].get(i).copied().unwrap_or(0))
    }

    fn floats<const N: usize>(&self, lanes: &[Lane], operand: Operands) -> [f64; N] {
        self.operand(lanes, operand).map(f64::from_bits)
    }

    fn integers<const N: usize>(&self, lanes: &[Lane], operand: Operands) -> [i64; N] {
        self.operand(lanes, operand).map(|lane| (lane as i32).into())
    }

    pub(crate) fn run(
        &self,
        lanes: &mut [Lane],
        resources: &mut Resources,
        pixel: [u32; 2],
        precision: Precision,
    ) -> Result<()> {
        let (result, scalar) = match self.action {
            ImageAction::Sample | ImageAction::SampleProjected | ImageAction::Gather => {
                (self.filtered(lanes, resources)?, self.ty.texel)
            }
            ImageAction::QueryLod => (self.filtered(lanes, resources)?, Scalar::F32),
            _ => self.unfiltered(lanes, resources.image(slot_of(&lanes[self.image.range()]))?, pixel),
        };
        lanes[self.out.range()]
            .iter_mut()
            .zip(result)
            .for_each(|(out, number)| *out = lane_of(number, scalar, precision));
        Ok(())
    }

    fn filtered(&self, lanes: &[Lane], resources: &mut Resources) -> Result<Texel> {
        let (image, sampler) = lanes[self.image.range()].split_at(HANDLE_LANES as usize);
        let (slot, [reference]) = (slot_of(sampler), self.floats(lanes, Operands::REFERENCE));
        let sampler = resources.sampler(slot)?;
        if self.has(Operands::REFERENCE) && sampler.compare.is_none() {
            return Err(Error::Unbound { slot, wanted: "a sampler that compares" });
        }
        let coordinate = self.floats(lanes, Operands::COORDINATE);
        let mut lookup = Lookup::new(resources.image(slot_of(image))?, sampler, self.ty, coordinate);
        lookup.reference = self.has(Operands::REFERENCE).then_some(reference);
        let ([mut level], [bias]) = (self.floats(lanes, Operands::LOD), self.floats(lanes, Operands::BIAS));
        if self.has(Operands::GRADIENT_X) {
            let gradients = [Operands::GRADIENT_X, Operands::GRADIENT_Y].map(|operand| self.floats(lanes, operand));
            level = lookup.level_of_detail(gradients) + bias;
        }
        let (offset, [component]) = (self.integers(lanes, Operands::OFFSET), self.integers(lanes, Operands::COMPONENT));
        Ok(match self.action {
            ImageAction::QueryLod => [lookup.level(level), level, 0.0, 0.0],
            ImageAction::Gather if self.has(Operands::OFFSETS) => {
                let offsets: [i64; 8] = self.integers(lanes, Operands::OFFSETS);
                from_fn(|i| lookup.gather([0; 3], [offsets[2 * i], offsets[2 * i + 1], 0], component as usize))
            }
            ImageAction::Gather => GATHERED_CORNERS.map(|corner| lookup.gather(corner, offset, component as usize)),
            _ => lookup.sample(level, offset),
        })
    }

    /// The `[x, y, z]` that integer coordinates name.
    fn point(&self, lanes: &[Lane], pixel: [u32; 2]) -> [i64; 3] {
        let (point, offset) =
            (self.integers::<3>(lanes, Operands::COORDINATE), self.integers::<3>(lanes, Operands::OFFSET));
        let [x, y, z] = from_fn(|axis| point[axis] + offset[axis]);
        match self.ty.dim {
            Dim::D1 => [x, 0, y],
            Dim::Subpass => [x + i64::from(pixel[0]), y + i64::from(pixel[1]), 0],
            _ => [x, y, z],
        }
    }

    fn unfiltered(&self, lanes: &[Lane], image: &mut Image, pixel: [u32; 2]) -> (Texel, Scalar) {
        let (point, [level]) = (self.point(lanes, pixel), self.integers(lanes, Operands::LOD));
        match self.action {
            ImageAction::Levels => ([image.levels.len() as f64; 4], Scalar::I32),
            ImageAction::Size => {
                let [width, height, depth] = image.level(level).map_or([0; 3], |level| level.size);
                let size = match self.ty.dim {
                    Dim::D1 => [width, depth, 0, 0],
                    Dim::Cube => [width, height, depth / 6, 0],
                    _ => [width, height, depth, 0],
                };
                (size.map(f64::from), Scalar::I32)
            }
            ImageAction::Write => {
                let texel = self.operand(lanes, Operands::TEXEL).map(|lane| number_of(lane, self.ty.texel));
                if let Some(position) = image.levels[0].position(point) {
                    image.levels[0].texels[position] = self.encoding.quantize(texel);
                }
                (texel, self.ty.texel)
            }
            _ => (image.level(level).map_or([0.0; 4], |level| level.texel(point)), self.ty.texel),
        }
    }
}
