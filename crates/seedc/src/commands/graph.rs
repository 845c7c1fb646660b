//! `seedc graph`

use std::path::PathBuf;

use clap::ValueEnum;

use crate::console::{Console, Outcome};
use crate::flags::{CompileFlags, Inputs};
use crate::output::{STANDARD_STREAM, Writer};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// What to write [default: by the extension of the output, or else json]
    #[arg(long)]
    format: Option<Format>,
    /// Write to FILE; - is standard output
    #[arg(short, value_name = "FILE", default_value = STANDARD_STREAM)]
    output: PathBuf,
    #[command(flatten)]
    flags: CompileFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Json,
    #[value(alias = "gv")]
    Dot,
    Svg,
}

impl Args {
    pub(crate) fn run(&self, console: Console) -> Outcome {
        let graph = self.flags.compiler().graph(&self.inputs.sources()?)?;
        console.diagnostics(graph.warnings());
        let implied = || Format::from_str(self.output.extension()?.to_str()?, true).ok();
        let text = match self.format.or_else(implied).unwrap_or(Format::Json) {
            Format::Json => graph.to_json(),
            Format::Dot => graph.to_dot(),
            Format::Svg => graph.to_svg(),
        };
        Writer::new(self.inputs.files()).write(&[(&self.output, text.as_bytes())], graph.included_files())
    }
}
