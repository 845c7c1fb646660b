//! `seedc run`

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use seedance::blob::Blob;
use seedance::project::{Builder, Manifest};
use seedance_run::{Job, Picture};
use seedance_vulkan::{Device, Profile};

use crate::console::{Console, Failure, Outcome};
use crate::flags::{CompileFlags, Inputs};
use crate::output::{STANDARD_STREAM, Writer};

/// How often `--profile` times the shader.
const REPEATS: u16 = 11;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Run the fragment or compute stage of a manifest's pipeline, in place of a file
    #[arg(long, value_name = "NAME", conflicts_with_all = ["files", "cpu"])]
    pipeline: Option<String>,
    /// Choose the pipeline's variant [default: the first that has the values given]
    #[arg(long = "variant", value_name = "AXIS=VALUE", value_parser = parse_assignment, requires = "pipeline")]
    values: Vec<(String, String)>,
    /// [default: the nearest Seedance.toml, here or further up]
    #[arg(long, value_name = "PATH", requires = "pipeline")]
    manifest: Option<PathBuf>,
    /// Write the picture to FILE, or the storage buffers if it ends in .json [default: NAME.png, or the buffers on
    /// standard output if there is no picture]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The size of the picture
    #[arg(long, value_name = "WxH", default_value = "512x512", value_parser = parse_size)]
    size: [u32; 2],
    /// The workgroups of a compute shader [default: enough for the picture, or 1]
    #[arg(long, value_name = "X[xY[xZ]]", value_parser = parse_groups)]
    groups: Option<[u32; 3]>,
    /// Set a uniform, a push constant or a part of a buffer: time=2, frame.tint=1,0.5,0
    #[arg(long = "uniform", value_name = "NAME=VALUES", value_parser = parse_assignment)]
    uniforms: Vec<(String, String)>,
    /// Fill a texture or a storage image from a PNG file
    #[arg(long = "texture", value_name = "NAME=FILE", value_parser = parse_assignment)]
    textures: Vec<(String, String)>,
    /// Fill a uniform, storage or push-constant block with the bytes of a file
    #[arg(long = "buffer", value_name = "NAME=FILE", value_parser = parse_assignment)]
    buffers: Vec<(String, String)>,
    /// Interpret the shader, which needs no Vulkan
    #[arg(long)]
    cpu: bool,
    /// Take the device with this in its name [default: $SEEDANCE_DEVICE, or a GPU]
    #[arg(long, value_name = "NAME", conflicts_with = "cpu")]
    device: Option<String>,
    /// Also report the device's time, the invocations, and the driver's statistics
    #[arg(long, conflicts_with = "cpu")]
    profile: bool,
    #[command(flatten)]
    flags: CompileFlags,
}

fn parse_sides(text: &str) -> Option<Vec<u32>> {
    text.split('x').map(|side| side.parse().ok()).collect()
}

fn parse_size(text: &str) -> Result<[u32; 2], &'static str> {
    parse_sides(text).and_then(|sides| sides.try_into().ok()).ok_or("expected a width and a height, such as 640x360")
}

fn parse_groups(text: &str) -> Result<[u32; 3], &'static str> {
    let sides =
        parse_sides(text).filter(|sides| sides.len() <= 3).ok_or("expected one to three counts, such as 8x8")?;
    Ok(std::array::from_fn(|axis| sides.get(axis).copied().unwrap_or(1)))
}

fn parse_assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("expected a name and `=`")
}

impl From<seedance_run::Error> for Failure {
    fn from(error: seedance_run::Error) -> Self {
        Self::Message(error.to_string())
    }
}

impl Args {
    pub(crate) fn run(&self, console: Console) -> Outcome {
        if let Some(name) = &self.pipeline {
            return self.run_pipeline(name, console);
        }
        let input = self.inputs.single()?;
        let shader = self.flags.compiler().compile(&input.source()?)?;
        console.diagnostics(shader.warnings());
        let name = input.file().and_then(Path::file_name).unwrap_or(OsStr::new("a"));
        self.run_job(Job::new(&shader, self.size, self.groups)?, name, shader.included_files(), console)
    }

    fn run_pipeline(&self, name: &str, console: Console) -> Outcome {
        if !self.flags.are_defaults() {
            return Err("a pipeline takes its options from the manifest, not from flags".into());
        }
        let manifest = Manifest::read(super::build::manifest_path(self.manifest.as_deref())?)?;
        let known = Vec::from_iter(manifest.pipelines().iter().map(|pipeline| pipeline.name()));
        if !known.contains(&name) {
            return Err(format!("there is no pipeline `{name}`; there are: {}", known.join(", ")).into());
        }
        let build = Builder::new().build(&manifest);
        console.diagnostics(build.diagnostics());
        let output = build.outputs().iter().find(|output| output.name() == name).ok_or(Failure::Silent)?;
        let blob = Blob::parse(output.bytes()).map_err(|error| error.to_string())?;
        let wanted = || self.values.iter().map(|(axis, value)| (axis.as_str(), value.as_str()));
        let variant = blob.variants().find(|variant| wanted().all(|wanted| variant.values().any(|it| it == wanted)));
        let variant = variant.ok_or_else(|| {
            let axes = blob.axes().iter().map(|axis| format!("; `{}` is one of {}", axis.name, axis.values.join(", ")));
            format!("`{name}` has no such variant{}", String::from_iter(axes))
        })?;
        let read = Vec::from_iter(build.input_files().chain([manifest.path()]).map(Path::to_owned));
        self.run_job(Job::of_variant(variant, self.size, self.groups)?, name.as_ref(), &read, console)
    }

    /// The result is called after `name` by default, and never replaces one of the files that were `read`.
    fn run_job(&self, mut job: Job<'_>, name: &OsStr, read: &[PathBuf], console: Console) -> Outcome {
        self.fill(&mut job)?;
        let (path, wants_picture) = self.destination(name, job.has_picture())?;
        let outcome = if self.cpu { job.run_on_cpu()? } else { job.run_on(&self.open_device(true, console)?)? };
        if self.profile {
            // Bounds checks take time that a game would not spend.
            let device = self.open_device(false, console)?;
            report(&job.profile_on(&device, REPEATS)?, &device, console);
        }
        let bytes = match outcome.picture().filter(|_| wants_picture) {
            Some(picture) => picture.to_png(),
            None => outcome.buffers_as_json().into_bytes(),
        };
        let given = self.textures.iter().chain(&self.buffers).map(|(_, file)| Path::new(file));
        Writer::new(self.inputs.files().chain(given)).write(&[(&path, &bytes)], read)?;
        console.detail(|| format!("wrote `{}`", path.display()));
        Ok(())
    }

    fn fill(&self, job: &mut Job<'_>) -> Outcome {
        let read = |file: &str| fs::read(file).map_err(|error| Failure::io("read", Path::new(file), &error));
        for (name, file) in &self.buffers {
            job.set_buffer(name, &read(file)?).map_err(|error| format!("`--buffer {name}`: {error}"))?;
        }
        for (name, values) in &self.uniforms {
            job.set_uniform(name, values).map_err(|error| format!("`--uniform {name}`: {error}"))?;
        }
        for (name, file) in &self.textures {
            let bytes = read(file)?;
            let picture = Picture::from_png(&bytes).map_err(|error| format!("cannot read `{file}` as PNG: {error}"))?;
            job.set_texture(name, &picture).map_err(|error| format!("`--texture {name}`: {error}"))?;
        }
        Ok(())
    }

    /// Where the result goes, and whether it is the picture.
    fn destination(&self, name: &OsStr, has_picture: bool) -> Outcome<(PathBuf, bool)> {
        let Some(path) = &self.output else {
            let mut name = name.to_owned();
            name.push(".png");
            return Ok((if has_picture { name.into() } else { STANDARD_STREAM.into() }, has_picture));
        };
        let ends_in = |suffix| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(suffix));
        if ends_in("png") && !has_picture {
            return Err("the shader writes no color and no image; leave out `-o` to see its buffers".into());
        }
        Ok((path.clone(), has_picture && !ends_in("json")))
    }

    fn open_device(&self, robust: bool, console: Console) -> Outcome<Device> {
        let builder = self.device.iter().fold(Device::builder().robust(robust), |builder, name| builder.name(name));
        let device = builder.open().map_err(|error| format!("{error}; `--cpu` runs without Vulkan"))?;
        console.detail(|| format!("running on {device:?}"));
        Ok(device)
    }
}

fn report(profile: &Profile, device: &Device, console: Console) {
    let milliseconds = profile.timing.median().as_secs_f64() * 1e3;
    console.status("Time", &format!("{milliseconds:.4} ms, the median of {REPEATS} runs on {device:?}"));
    for (stage, count) in &profile.invocations {
        console.status("Invocations", &format!("{count} {stage}"));
    }
    for executable in &profile.executables {
        let statistics = Vec::from_iter(executable.statistics.iter().map(|(name, value)| format!("{name} = {value}")));
        console.status("Executable", &format!("{}: {}", executable.name, statistics.join(", ")));
    }
    if profile.executables.is_empty() {
        console.status("Executable", "statistics are not offered by this driver");
    }
}
