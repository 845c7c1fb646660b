//! Incremental relighting: keeps a lit frame, and shades again only the pixels that a change of the lights touches.
//!
//! An engine gives its [`GBuffer`] once, and a [`Scene`] for each frame. The result is linear radiance in
//! [`Relighter::frame`].
//!
//! ```no_run
//! use seedance_relight::vulkan::{Commands, Device, Error};
//! use seedance_relight::{GBuffer, Relighter, Scene};
//!
//! fn run(device: &Device, g_buffer: &GBuffer, mut scene: Scene) -> Result<(), Error> {
//!     let mut relighter = Relighter::builder(g_buffer).build(device)?;
//!     loop {
//!         scene.lights[0].position[0] += 0.01;
//!         let mut commands = Commands::new(device)?;
//!         if relighter.should_recompute(relighter.previous(), &scene) {
//!             relighter.generate_mask(&mut commands, &scene)?;
//!             relighter.trace_masked(&mut commands)?;
//!             relighter.blend(&mut commands)?;
//!         }
//!         commands.submit()?;
//!     }
//! }
//! ```

#![warn(missing_docs)]

mod builder;
mod change;
mod check;
mod encode;
mod light;
mod passes;
mod relighter;
mod resources;
mod scene;
mod tiles;
mod upload;

use seedance_relight_shaders as shaders;
pub use seedance_vulkan as vulkan;

pub use crate::builder::{GBuffer, RelighterBuilder};
pub use crate::light::Light;
pub use crate::relighter::Relighter;
pub use crate::scene::{Camera, Material, Occluder, Scene};

type Result<T> = std::result::Result<T, vulkan::Error>;

fn length(vector: [f32; 3]) -> f32 {
    distance(vector, [0.0; 3])
}

fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt()
}
