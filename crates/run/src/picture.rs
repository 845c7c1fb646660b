//! Pictures, in memory and as PNG.

use std::io::Cursor;

use png::{ColorType, Transformations};

use crate::error::{Error, Result};

/// The most pixels along one side of a picture.
const MAX_SIDE: u32 = 8192;

/// Red, green, blue and alpha in eight bits each, top row first. No color space is implied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub(crate) size: [u32; 2],
    pub(crate) pixels: Vec<[u8; 4]>,
}

pub(crate) fn check_size(size @ [width, height]: [u32; 2]) -> Result<()> {
    if size.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
        return Ok(());
    }
    Err(Error::Setting(format!("a picture has 1 to {MAX_SIDE} pixels each way, not {width}x{height}")))
}

/// A color from 0 to 1 as a UNORM target stores it.
pub(crate) fn quantize(color: [f64; 4]) -> [u8; 4] {
    color.map(|channel| (channel * 255.0).round_ties_even() as u8)
}

impl Picture {
    pub fn from_fn(size @ [width, height]: [u32; 2], pixel: impl FnMut([u32; 2]) -> [u8; 4]) -> Self {
        Self { size, pixels: (0..height).flat_map(|y| (0..width).map(move |x| [x, y])).map(pixel).collect() }
    }

    /// An 8 by 8 checkerboard, redder to the right and greener downward, so that any distortion shows.
    pub(crate) fn test_card() -> Self {
        Self::from_fn([128; 2], |[x, y]| {
            let shade = if (x / 16 + y / 16) % 2 == 0 { 128 } else { 0 };
            [(x + shade) as u8, (y + shade) as u8, (64 + shade) as u8, u8::MAX]
        })
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    pub fn pixel(&self, [x, y]: [u32; 2]) -> [u8; 4] {
        self.pixels[y as usize * self.size[0] as usize + x as usize]
    }

    /// Each new pixel is the mean of the old ones that it covers.
    pub(crate) fn resized(&self, size: [u32; 2]) -> Self {
        let covered = |axis: usize, at: u32| {
            let [start, end] = [at, at + 1].map(|edge| edge * self.size[axis] / size[axis]);
            start..end.max(start + 1)
        };
        Self::from_fn(size, |[x, y]| {
            let (mut sums, mut count) = ([0_u64; 4], 0);
            for old in covered(1, y).flat_map(|y| covered(0, x).map(move |x| self.pixel([x, y]))) {
                sums.iter_mut().zip(old).for_each(|(sum, channel)| *sum += u64::from(channel));
                count += 1;
            }
            sums.map(|sum| ((sum + count / 2) / count) as u8)
        })
    }

    /// Reads any kind of PNG. Channels of 16 bits lose their low byte.
    pub fn from_png(file: &[u8]) -> Result<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let size = reader.info().size().into();
        check_size(size)?;
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut bytes)?;
        let pixels = bytes[..frame.buffer_size()].chunks_exact(frame.color_type.samples()).map(|pixel| match *pixel {
            [grey] => [grey, grey, grey, u8::MAX],
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => std::array::from_fn(|channel| pixel.get(channel).copied().unwrap_or(u8::MAX)),
        });
        Ok(Self { size: [frame.width, frame.height], pixels: pixels.collect() })
    }

    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size[0], self.size[1]);
        encoder.set_color(ColorType::Rgba);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.pixels.as_flattened())?;
            writer.finish()
        });
        written.expect("the pixels fill the size, and memory takes any write");
        file
    }
}
