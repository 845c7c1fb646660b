//! `seedc run`

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use seedance_run::{Job, Picture};
use seedance_vulkan::Device;

use crate::console::{Console, Failure, Outcome};
use crate::flags::{CompileFlags, Input, Inputs};
use crate::output::{STANDARD_STREAM, Writer};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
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
    /// Interpret the shader, which needs no Vulkan
    #[arg(long)]
    cpu: bool,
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
        let input = self.inputs.single()?;
        let shader = self.flags.compiler().compile(&input.source()?)?;
        console.diagnostics(shader.warnings());
        let mut job = Job::new(&shader, self.size, self.groups)?;
        self.fill(&mut job)?;
        let (path, wants_picture) = self.destination(input, job.has_picture())?;
        let outcome = if self.cpu { job.run_on_cpu()? } else { job.run_on(&open_device(console)?)? };
        let bytes = match outcome.picture().filter(|_| wants_picture) {
            Some(picture) => picture.to_png(),
            None => outcome.buffers_as_json().into_bytes(),
        };
        let read = self.inputs.files().chain(self.textures.iter().map(|(_, file)| Path::new(file)));
        Writer::new(read).write(&[(&path, &bytes)], shader.included_files())?;
        console.detail(|| format!("wrote `{}`", path.display()));
        Ok(())
    }

    fn fill(&self, job: &mut Job<'_>) -> Outcome {
        for (name, values) in &self.uniforms {
            job.set_uniform(name, values).map_err(|error| format!("`--uniform {name}`: {error}"))?;
        }
        for (name, file) in &self.textures {
            let bytes = fs::read(file).map_err(|error| Failure::io("read", Path::new(file), &error))?;
            let picture = Picture::from_png(&bytes).map_err(|error| format!("cannot read `{file}` as PNG: {error}"))?;
            job.set_texture(name, &picture).map_err(|error| format!("`--texture {name}`: {error}"))?;
        }
        Ok(())
    }

    /// Where the result goes, and whether it is the picture.
    fn destination(&self, input: &Input, has_picture: bool) -> Outcome<(PathBuf, bool)> {
        let Some(path) = &self.output else {
            let mut name = input.file().and_then(Path::file_name).unwrap_or(OsStr::new("a")).to_owned();
            name.push(".png");
            return Ok((if has_picture { name.into() } else { STANDARD_STREAM.into() }, has_picture));
        };
        let ends_in = |suffix| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(suffix));
        if ends_in("png") && !has_picture {
            return Err("the shader writes no color and no image; leave out `-o` to see its buffers".into());
        }
        Ok((path.clone(), has_picture && !ends_in("json")))
    }
}

fn open_device(console: Console) -> Outcome<Device> {
    let device = Device::builder().open().map_err(|error| format!("{error}; `--cpu` runs without Vulkan"))?;
    console.detail(|| format!("running on {device:?}"));
    Ok(device)
}
