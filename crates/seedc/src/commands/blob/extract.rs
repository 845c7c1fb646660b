//! `seedc blob extract`

use std::fs;
use std::path::PathBuf;

use seedance::blob::{Blob, LookupError, Shader, Variant};
use seedance::{Stage, stage_named};

use super::{read, unreadable};
use crate::console::{Console, Failure, Outcome};
use crate::output::{Writer, is_standard_stream};

#[derive(clap::Args)]
pub(super) struct Args {
    file: PathBuf,
    /// Take only the variants that have these values
    #[arg(value_name = "AXIS=VALUE", value_parser = parse_value)]
    values: Vec<(String, String)>,
    /// Take only this stage, such as frag
    #[arg(long, value_parser = parse_stage)]
    stage: Option<Stage>,
    /// A folder for files named BLOB.VARIANT.STAGE.spv; or for one module, a .spv file or -
    #[arg(short, long = "out", value_name = "PATH", default_value = ".")]
    output: PathBuf,
}

fn parse_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(axis, value)| (axis.to_owned(), value.to_owned())).ok_or("expected AXIS=VALUE")
}

fn parse_stage(text: &str) -> Result<Stage, String> {
    stage_named(text).map_or_else(|| text.parse::<Stage>().map_err(|error| error.to_string()), Ok)
}

impl Args {
    pub(super) fn run(&self, console: Console) -> Outcome {
        let bytes = read(&self.file)?;
        let blob = Blob::parse(&bytes).map_err(unreadable(&self.file))?;
        let chosen = self.choose(&blob).map_err(|error| error.to_string())?;
        let (_, first) = chosen.first().ok_or("the blob has no such stage")?;
        let writer = Writer::new([self.file.as_path()].into_iter());
        let write = |path: &PathBuf, shader: &Shader<'_>| {
            console.detail(|| format!("module {} goes to `{}`", shader.module_index(), path.display()));
            writer.write(&[(path, &Vec::from_iter(shader.spirv().iter().flat_map(|word| word.to_le_bytes())))], &[])
        };
        if is_standard_stream(&self.output) || self.output.extension().is_some_and(|extension| extension == "spv") {
            if chosen.iter().any(|(_, shader)| shader.module_index() != first.module_index()) {
                return Err("that is more than one module; choose with AXIS=VALUE and --stage, or name a folder".into());
            }
            return write(&self.output, first);
        }
        fs::create_dir_all(&self.output).map_err(|error| Failure::io("create", &self.output, &error))?;
        // The name inside the blob could lead out of the folder.
        let stem = self.file.file_stem().unwrap_or_default().to_string_lossy();
        chosen.iter().try_for_each(|(variant, shader)| {
            write(&self.output.join(format!("{stem}.{}.{}.spv", variant.index(), shader.stage())), shader)
        })
    }

    fn choose<'a>(&self, blob: &'a Blob<'a>) -> Result<Vec<(Variant<'a>, Shader<'a>)>, LookupError> {
        let mut variants = Vec::from_iter(blob.variants());
        for (name, value) in &self.values {
            let axis = blob.axes().iter().position(|axis| axis.name == *name);
            let axis = axis.ok_or_else(|| LookupError::UnknownAxis(name.clone()))?;
            let choice = blob.axes()[axis].values.iter().position(|known| known == value);
            let choice = choice.ok_or_else(|| LookupError::UnknownValue(name.clone(), value.clone()))?;
            variants.retain(|variant| variant.choices()[axis] as usize == choice);
        }
        if variants.is_empty() {
            return Err(LookupError::Excluded);
        }
        let all = variants.into_iter().flat_map(|variant| variant.shaders().map(move |shader| (variant, shader)));
        Ok(all.filter(|(_, shader)| self.stage.is_none_or(|stage| stage == shader.stage())).collect())
    }
}
