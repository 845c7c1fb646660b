//! Animates the yard, and writes pictures of the last frame and a report on all of them.

mod pictures;
mod report;

use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, value_parser};
use relight_demo::{Plan, Rig, Yard};
use seedance_relight::vulkan::Device;

const FRAMES_PER_SECOND: f32 = 60.0;

/// Frames that are not reported: the first shades every pixel, and a driver may compile during the next.
const WARM_UP: u32 = 3;

/// Relights a procedural yard, and holds each frame against a full redraw. SEEDANCE_DEVICE chooses the device.
#[derive(Parser)]
struct Options {
    /// The size of the picture, as WxH
    #[arg(long, default_value = "1280x720", value_parser = size)]
    size: [u32; 2],
    /// The frames to measure, at 60 a second
    #[arg(long, default_value_t = 60, value_parser = value_parser!(u32).range(1..1_000_000))]
    frames: u32,
    /// The folder for the pictures and report.json
    #[arg(long, default_value = "target/relight")]
    out: PathBuf,
    /// The lights; the yard has four square metres and one prop for each
    #[arg(long, default_value_t = 256, value_parser = value_parser!(u16).range(4..=256))]
    lights: u16,
    /// How many of the lights move
    #[arg(long, default_value_t = 4)]
    moving: u16,
    /// How many of the props move
    #[arg(long, default_value_t = 0)]
    moving_props: u16,
    /// The speed of what moves, in metres a second
    #[arg(long, default_value_t = 1.0)]
    speed: f32,
    /// The range of each light, in metres
    #[arg(long, default_value_t = 3.5)]
    range: f32,
    /// The replay threshold
    #[arg(long, default_value_t = 0.025)]
    threshold: f32,
    /// The pixels by which the mask is widened
    #[arg(long, default_value_t = 3)]
    expansion: u32,
    /// How far light bounces, in metres
    #[arg(long, default_value_t = 1.0)]
    bounce: f32,
    /// The diffuse paths of a pixel
    #[arg(long, default_value_t = 3)]
    paths: u32,
    /// The seconds for which the shutter is open
    #[arg(long, default_value_t = 0.0)]
    shutter: f32,
    /// Mask all that is within range of a changed light, in place of estimating the change
    #[arg(long)]
    radius_mask: bool,
    /// Write only the report
    #[arg(long)]
    no_pictures: bool,
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (16..=8192).contains(side));
    let both = text.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?]));
    both.ok_or("expected WxH, each from 16 to 8192")
}

fn main() -> ExitCode {
    run(&Options::parse()).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let Options { size, range, speed, ref out, .. } = *options;
    let [lights, moving_lights, moving_props] = [options.lights, options.moving, options.moving_props].map(usize::from);
    if moving_lights.max(moving_props) > lights {
        return Err(format!("there are only {lights} lights and as many props to move").into());
    }
    fs::create_dir_all(out).map_err(|error| format!("cannot make `{}`: {error}", out.display()))?;
    let write = |name: &str, contents: &[u8]| {
        fs::write(out.join(name), contents)
            .map_err(|error| format!("cannot write `{}`: {error}", out.join(name).display()))
    };

    let device = Device::builder().robust(false).open()?;
    let mut rig = Rig::new(&device, size, |builder| {
        let builder = builder.replay_threshold(options.threshold).mask_expansion_px(options.expansion);
        let builder = builder.mask_by_radius(options.radius_mask);
        builder.bounce_distance(options.bounce).diffuse_paths(options.paths).shutter(options.shutter)
    })?;
    let yard = Yard::new(Plan { size, lights, range, moving_lights, moving_props, speed });
    let all = (0..WARM_UP + options.frames).map(|frame| rig.frame(&yard.at(frame as f32 / FRAMES_PER_SECOND)));
    let frames = all.collect::<Result<Vec<_>, _>>()?.split_off(WARM_UP as usize);

    let mut report = report::summary(&frames);
    report["device"] = format!("{device:?}").into();
    report["size"] = size.as_slice().into();
    report["frames"] = options.frames.into();
    report["lights"] = lights.into();
    report["moving_lights"] = moving_lights.into();
    let report = format!("{report:#}\n");
    write("report.json", report.as_bytes())?;
    print!("{report}");
    if !options.no_pictures {
        let is_shaded = frames.last().is_some_and(|frame| frame.recomputed);
        for (name, file) in pictures::pictures(&rig, options.threshold, is_shaded)? {
            write(name, &file)?;
        }
    }
    Ok(())
}
