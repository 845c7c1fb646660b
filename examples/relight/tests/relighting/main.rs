//! Tests of seedance-relight, on lavapipe or the device that `SEEDANCE_DEVICE` names, under the validation layer.

mod demo;
mod masks;
mod misuse;
mod motion;
mod shading;
mod time;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use relight_demo::{Measurement, Plan, Result, Rig, World, Yard};
use seedance_relight::vulkan::{Commands, Device, Preference, Texture};

/// Neither side is a whole number of tiles.
const SIZE: [u32; 2] = [104, 58];

/// The default `replay_threshold`.
const THRESHOLD: f32 = 0.025;

static DEVICE: LazyLock<Device> =
    LazyLock::new(|| Device::builder().prefer(Preference::Lavapipe).strict_validation().open().unwrap());

/// A rig with the default settings and no frame. The tests share one, because compiling is most of lavapipe's work.
fn rig() -> MutexGuard<'static, Rig> {
    static RIG: LazyLock<Mutex<Rig>> = LazyLock::new(|| Mutex::new(Rig::new(&DEVICE, SIZE, |it| it).unwrap()));
    let mut rig = RIG.lock().unwrap_or_else(PoisonError::into_inner);
    rig.incremental.reset();
    rig.full.reset();
    rig
}

/// With more than 32 lights and props, a set takes several words.
fn yard() -> World {
    Yard::new(Plan { size: SIZE, lights: 40, range: 3.5, moving_lights: 0, moving_props: 0, speed: 0.0 }).at(0.0)
}

/// The index of the point light that is nearest to the middle of the picture.
fn central_light(world: &World) -> usize {
    let off_centre = |index: &usize| glam::Vec3::from(world.lights[*index].position).length();
    let points = (0..world.lights.len()).filter(|index| index % 5 != 4);
    points.min_by(|a, b| off_centre(a).total_cmp(&off_centre(b))).unwrap()
}

/// One frame, against a redraw that keeps nothing from the last, not even its culling.
fn frame(rig: &mut Rig, world: &World) -> Result<Measurement> {
    rig.full.reset();
    rig.frame(world)
}

fn submit<T>(record: impl FnOnce(&mut Commands<'_>) -> Result<T>) -> Result<T> {
    let mut commands = Commands::new(&DEVICE)?;
    let result = record(&mut commands)?;
    commands.submit().map(|()| result)
}

/// Row by row.
fn radiance(frame: &Texture) -> Result<Vec<glam::Vec3>> {
    let texels = frame.read::<[u16; 4]>(frame.region(0, 0))?;
    let channel = |bits| half::f16::from_bits(bits).to_f32();
    Ok(texels.into_iter().map(|[red, green, blue, _]| [red, green, blue].map(channel).into()).collect())
}

/// The column and the row of each pixel, row by row.
fn pixels() -> impl Iterator<Item = [u32; 2]> {
    (0..SIZE[1]).flat_map(|row| (0..SIZE[0]).map(move |column| [column, row]))
}
