//! Seeded contents for a job's resources, to compare builds of a shader on.

use fastrand::Rng;
use seedance::blob::{BaseType, Scalar};

use crate::block::Place;
use crate::error::Result;
use crate::job::{Contents, Descriptor, Work};
use crate::texture::Texture;
use crate::varying::Varying;
use crate::{Job, Picture};

/// The fewest elements in a runtime array.
const ELEMENTS: u64 = 256;

/// The most that [`Job::nudge`] changes a number by, as a part of it: 16 to 32 units in the last place.
const NUDGE: f64 = 1.0 / (1 << 19) as f64;

impl Job<'_> {
    /// Fills every block, image and input from `seed`. `suggest` may give the leading numbers of a block's member, by
    /// its name. Images take the size of the target.
    pub fn fill(&mut self, seed: u64, mut suggest: impl FnMut(&str) -> Vec<f64>) -> Result<()> {
        let (random, reflection) = (&mut Rng::with_seed(seed), self.shader.reflection());
        for block in self.blocks_mut() {
            block.grow(ELEMENTS)?;
            for (name, member) in block.members() {
                let mut numbers = Vec::new();
                block.visit(reflection, member, &mut |place| {
                    numbers.extend(place.components().zip(0..).map(|(it, i)| (it, number(random, place, it.1, i))));
                });
                numbers.iter_mut().zip(suggest(name)).for_each(|((_, number), suggested)| *number = suggested);
                numbers.into_iter().for_each(|(component, number)| block.write_number(component, number));
            }
        }
        for Descriptor { binding, contents } in &mut self.descriptors {
            // What cannot be made is unused, or there would be no job.
            if let Some(image) = &binding.image
                && let Ok(texture) = Texture::new(binding, image, &picture(random, self.size), self.size)
            {
                *contents = Contents::Texture(texture);
            }
        }
        if let Work::Draw(varyings, _) = &mut self.work {
            varyings.0.iter_mut().for_each(|varying| vary(random, varying));
        }
        self.binds_unused = true;
        Ok(())
    }

    /// Leaves each texture with its first level, so that derivatives have no say in a lookup.
    pub fn drop_mipmaps(&mut self) {
        for descriptor in &mut self.descriptors {
            if let Contents::Texture(Texture { format, shape, levels, bytes }) = &mut descriptor.contents {
                bytes.truncate(shape.texels(0) * format.vulkan.bytes());
                *levels = 1;
            }
        }
    }

    /// Moves the floats in blocks and inputs by a rounding error or so. Round numbers stay, since shaders test for them.
    pub fn nudge(&mut self, seed: u64) {
        let (mut random, reflection) = (Rng::with_seed(seed), self.shader.reflection());
        let mut nudged = |number: f64| match (number * 1024.0).fract() {
            0.0 => number,
            _ => number * (1.0 + NUDGE * (2.0 * random.f64() - 1.0)),
        };
        for block in self.blocks_mut() {
            for component in block.components(reflection) {
                if let Some(number) = block.read(component).as_float() {
                    block.write_number(component, nudged(number));
                }
            }
        }
        if let Work::Draw(varyings, _) = &mut self.work {
            let numbers = varyings.0.iter_mut().flat_map(|it| it.start.iter_mut().chain(it.slopes.as_flattened_mut()));
            numbers.for_each(|number| *number = nudged((*number).into()) as f32);
        }
    }
}

/// Component `index` of `place`. Numbers are small and positive, so that loops end and most results are defined, and
/// a matrix is near the identity.
fn number(random: &mut Rng, place: Place<'_>, scalar: Scalar, index: u8) -> f64 {
    match (place.base, scalar) {
        (BaseType::Matrix { rows, .. }, _) => f64::from(index / rows == index % rows) + 0.4 * random.f64() - 0.2,
        (_, Scalar::Bool) => random.bool().into(),
        (BaseType::Scalar(_), Scalar::F32) if random.u8(..4) == 0 => random.u8(1..4).into(),
        (_, Scalar::F16 | Scalar::F32 | Scalar::F64) => 0.1 + random.f64(),
        _ => random.u8(..5).into(),
    }
}

/// Even components go from about 0 to about 1 across the target, and odd ones down it, as texture coordinates do.
fn vary(random: &mut Rng, varying: &mut Varying) {
    for i in 0..4 {
        let (start, along, across) = match varying.scalar {
            Scalar::F32 if varying.is_flat => (0.1 + random.f32(), 0.0, 0.0),
            Scalar::F32 => (0.01 + 0.04 * random.f32(), 0.9 + 0.04 * random.f32(), 0.01 * random.f32()),
            _ => (random.u8(..3).into(), 0.0, 0.0),
        };
        (varying.start[i], varying.slopes[i % 2][i], varying.slopes[1 - i % 2][i]) = (start, along, across);
    }
}

/// Pixel art in a few colors on the left, for shaders that look for equal neighbours, and a noisy ramp on the right.
fn picture(random: &mut Rng, size @ [width, height]: [u32; 2]) -> Picture {
    const CELLS: u32 = 24;
    let palette = [(); 4].map(|()| random.u32(..).to_le_bytes());
    let cells: Vec<_> = (0..CELLS * CELLS).map(|_| palette[usize::from(random.u8(..4))]).collect();
    Picture::from_fn(size, |[x, y]| match 2 * x < width {
        true => cells[(y * CELLS / height * CELLS + x * CELLS / width) as usize],
        false => {
            let (right, down) = (192 * x / width, 192 * y / height);
            [right, down, 192 - right / 2 - down / 2, 192].map(|ramp| ramp as u8 + random.u8(..64))
        }
    })
}
