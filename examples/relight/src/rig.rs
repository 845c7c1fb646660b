//! The render loop: each frame is relit by one relighter, and redrawn in full by another.

use std::time::{Duration, Instant};

use seedance_relight::vulkan::{Commands, Device, Stopwatch};
use seedance_relight::{GBuffer, Relighter, RelighterBuilder, Scene};

use crate::geometry::Geometry;
use crate::{Errors, Meter, Result, World};

pub struct Rig {
    pub incremental: Relighter,
    pub full: Relighter,
    pub meter: Meter,
    device: Device,
    geometry: Geometry,
    /// What the G-buffer shows.
    drawn: Option<World>,
    stopwatch: Stopwatch,
}

/// Of one frame. Filling the G-buffer is in none of the times.
#[derive(Clone, Copy, Debug, Default)]
pub struct Measurement {
    /// Whether `should_recompute` said so.
    pub recomputed: bool,
    pub shaded_fraction: f32,
    pub errors: Errors,
    /// By the device's timestamps: `generate_mask`, `trace_masked` and `blend`.
    pub steps: [Duration; 3],
    /// By the device's timestamps.
    pub full: Duration,
    /// What the host took to decide on the steps and to record them.
    pub recording: Duration,
}

impl Rig {
    pub fn new(
        device: &Device,
        size: [u32; 2],
        configure: impl Fn(RelighterBuilder<'_>) -> RelighterBuilder<'_>,
    ) -> Result<Self> {
        let geometry = Geometry::new(device, size)?;
        let relighter = || configure(Relighter::builder(&geometry.g_buffer)).build(device);
        let (incremental, full) = (relighter()?, relighter()?);
        let (meter, stopwatch) = (Meter::new(device, size)?, Stopwatch::new(device, 3)?);
        Ok(Self { incremental, full, meter, device: device.clone(), geometry, drawn: None, stopwatch })
    }

    pub fn g_buffer(&self) -> &GBuffer {
        &self.geometry.g_buffer
    }

    pub fn frame(&mut self, world: &World) -> Result<Measurement> {
        self.draw(world)?;
        let scene = world.scene();
        let full = self.redraw(&scene)?;
        let relit = self.relight(&scene)?;
        Ok(Measurement { full, errors: self.meter.errors(self.incremental.frame(), self.full.frame())?, ..relit })
    }

    /// Brings the G-buffer up to date, and tells the relighters where it is new.
    pub fn draw(&mut self, world: &World) -> Result<()> {
        let drawn = self.drawn.replace(world.clone());
        if drawn.as_ref().is_some_and(|drawn| (drawn.eye, &drawn.props) == (world.eye, &world.props)) {
            return Ok(());
        }
        let old = drawn.map(|drawn| drawn.props).unwrap_or_default();
        let pairs = (0..old.len().max(world.props.len())).map(|index| [old.get(index), world.props.get(index)]);
        for prop in pairs.filter(|[old, new]| old != new).flatten().flatten() {
            self.incremental.invalidate(world.area_of(prop));
            self.full.invalidate(world.area_of(prop));
        }
        self.geometry.draw(&self.device, world)
    }

    fn redraw(&mut self, scene: &Scene) -> Result<Duration> {
        let mut commands = Commands::new(&self.device)?;
        commands.start(&self.stopwatch)?;
        self.full.redraw(&mut commands, scene)?;
        commands.lap(&self.stopwatch)?;
        commands.submit()?;
        let [time] = self.laps()?;
        Ok(time)
    }

    /// The four steps alone, on the G-buffer as it is.
    pub fn relight(&mut self, scene: &Scene) -> Result<Measurement> {
        let (relighter, mut commands) = (&mut self.incremental, Commands::new(&self.device)?);
        let start = Instant::now();
        if !relighter.should_recompute(relighter.previous(), scene) {
            return Ok(Measurement { recording: start.elapsed(), ..Measurement::default() });
        }
        commands.start(&self.stopwatch)?;
        relighter.generate_mask(&mut commands, scene)?;
        commands.lap(&self.stopwatch)?;
        relighter.trace_masked(&mut commands)?;
        commands.lap(&self.stopwatch)?;
        relighter.blend(&mut commands)?;
        commands.lap(&self.stopwatch)?;
        let recording = start.elapsed();
        commands.submit()?;

        let pixels: u32 = relighter.frame().region(0, 0).extent.iter().product();
        let shaded_fraction = relighter.read_shaded_count()? as f32 / pixels as f32;
        Ok(Measurement { recomputed: true, shaded_fraction, steps: self.laps()?, recording, ..Measurement::default() })
    }

    fn laps<const N: usize>(&self) -> Result<[Duration; N]> {
        Ok(self.stopwatch.laps()?.and_then(|laps| laps.try_into().ok()).expect("the commands have run"))
    }
}
