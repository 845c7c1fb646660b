//! Looks at frames as a display shows them.

use seedance_relight::vulkan::ash::vk::{BufferUsageFlags, Format};
use seedance_relight::vulkan::{Buffer, Commands, Device, Placement, Texture};

use crate::{PixelPass, Result, image, shaders};

const BINS: usize = 10_000;

/// The exposure of the demo's camera.
const EXPOSURE: f32 = 1.0;

/// How far two frames are apart, in the units of `replay_threshold`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Errors {
    pub max: f32,
    /// What 99% of the pixels are within, rounded up to 0.0001.
    pub p99: f32,
}

pub struct Meter {
    device: Device,
    compare: PixelPass,
    display: PixelPass,
    tally: Buffer,
}

impl Meter {
    pub(crate) fn new(device: &Device, size: [u32; 2]) -> Result<Self> {
        let bytes = size_of::<[u32; 1 + BINS]>() as u64;
        Ok(Self {
            device: device.clone(),
            compare: PixelPass::new(device, shaders::compare::BLOB, size)?,
            display: PixelPass::new(device, shaders::display::BLOB, size)?,
            tally: Buffer::new(device, "tally", bytes, BufferUsageFlags::STORAGE_BUFFER, Placement::Device)?,
        })
    }

    pub fn errors(&self, first: &Texture, second: &Texture) -> Result<Errors> {
        let group = self.compare.pipeline.group(0).bind("first", first).bind("second", second);
        let mut commands = Commands::new(&self.device)?;
        commands.fill_buffer(&self.tally, 0..self.tally.size(), 0)?;
        commands.push_constants(0, &EXPOSURE)?;
        self.compare.record(&mut commands, &group.bind("Tally", &self.tally).build()?)?;
        commands.submit()?;

        let tally = self.tally.read::<u32>()?;
        let spared = self.compare.size.iter().product::<u32>() / 100;
        let mut worse = 0;
        let reaches_the_rest = |count: &u32| {
            worse += count;
            worse > spared
        };
        let p99 = tally[1..].iter().rposition(reaches_the_rest).map_or(0.0, |bin| (bin + 1) as f32 / BINS as f32);
        Ok(Errors { max: f32::from_bits(tally[0]), p99 })
    }

    /// The frame in sRGB, row by row.
    pub fn picture(&self, frame: &Texture) -> Result<Vec<[u8; 3]>> {
        let picture = image(&self.device, "picture", Format::R8G8B8A8_UNORM, self.display.size)?;
        let group = self.display.pipeline.group(0).bind("frame", frame).bind("picture", &picture).build()?;
        let mut commands = Commands::new(&self.device)?;
        commands.push_constants(0, &EXPOSURE)?;
        self.display.record(&mut commands, &group)?;
        commands.submit()?;
        let pixels = picture.read::<[u8; 4]>(picture.region(0, 0))?;
        Ok(pixels.into_iter().map(|[red, green, blue, _]| [red, green, blue]).collect())
    }
}
