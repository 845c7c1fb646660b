//! `seedc reflect`

use std::path::PathBuf;

use seedance::Validation;

use crate::console::{Console, Outcome};
use crate::flags::{CompileFlags, Inputs};
use crate::output::{STANDARD_STREAM, Writer};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Write to FILE; - is standard output
    #[arg(short, value_name = "FILE", default_value = STANDARD_STREAM)]
    output: PathBuf,
    #[command(flatten)]
    flags: CompileFlags,
}

impl Args {
    pub(crate) fn run(&self, console: Console) -> Outcome {
        let compiler = self.flags.compiler().validation(Validation::Off);
        let shader = compiler.compile(&self.inputs.single()?.source()?)?;
        console.diagnostics(shader.warnings());
        let json = serde_json::to_string_pretty(shader.reflection()).map_err(|error| error.to_string())? + "\n";
        Writer::new(self.inputs.files()).write(&[(&self.output, json.as_bytes())], shader.included_files())
    }
}
