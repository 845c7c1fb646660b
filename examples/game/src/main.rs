//! A game's use of `seedance-build`, with checks in place of a window. See `build.rs` first.

#![forbid(unsafe_code)]

mod layouts;
mod sprite;

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

mod pipelines {
    include!(concat!(env!("OUT_DIR"), "/pipelines.rs"));
}

use seedance_vulkan::{Device, Preference};

type Result = std::result::Result<(), Box<dyn std::error::Error>>;

fn main() -> Result {
    let device = Device::builder().prefer(Preference::Lavapipe).validation(cfg!(test)).open()?;
    println!("running on {}", device.name());
    layouts::read_back_every_field(&device)?;
    layouts::step_particles(&device)?;
    sprite::draw_every_variant(&device)
}

#[test]
fn it_runs() -> Result {
    main()
}
