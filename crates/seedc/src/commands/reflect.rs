//! `seedc reflect`

use std::path::PathBuf;

use clap::ValueEnum;
use seedance::translation::{Interface, Language, Translation};
use seedance::{Diagnostic, Reflection, Shader, Validation};
use serde::Serialize;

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
    /// Take the files as the stages of one pipeline, and describe each, in a list
    #[arg(long)]
    link: bool,
    /// Add where the translation to LANGUAGE expects its resources: wgsl, msl or hlsl
    #[arg(long, value_name = "LANGUAGE", hide_possible_values = true)]
    emit: Option<Emit>,
    #[command(flatten)]
    flags: CompileFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Emit {
    Wgsl,
    Msl,
    Hlsl,
}

impl Emit {
    fn language(self) -> Language {
        match self {
            Self::Wgsl => Language::Wgsl,
            Self::Msl => Language::Msl,
            Self::Hlsl => Language::Hlsl,
        }
    }
}

#[derive(Serialize)]
struct Description<'a> {
    #[serde(flatten)]
    reflection: &'a Reflection,
    #[serde(skip_serializing_if = "Option::is_none")]
    translation: Option<&'a Interface>,
    #[serde(skip)]
    warnings: &'a [Diagnostic],
    #[serde(skip)]
    included_files: &'a [PathBuf],
}

impl<'a> Description<'a> {
    fn of_shader(shader: &'a Shader) -> Self {
        let (warnings, included_files) = (shader.warnings(), shader.included_files());
        Self { reflection: shader.reflection(), translation: None, warnings, included_files }
    }

    fn of_translation(shader: &'a Translation) -> Self {
        let (warnings, included_files) = (shader.warnings(), shader.included_files());
        Self { reflection: shader.reflection(), translation: Some(shader.interface()), warnings, included_files }
    }
}

impl Args {
    pub(crate) fn run(&self, console: Console) -> Outcome {
        let compiler = self.flags.compiler().validation(Validation::Off);
        let sources = if self.link { self.inputs.sources()? } else { vec![self.inputs.single()?.source()?] };
        let Some(emit) = self.emit else {
            let shaders =
                if self.link { compiler.compile_pipeline(&sources)? } else { vec![compiler.compile(&sources[0])?] };
            return self.write(console, &shaders.iter().map(Description::of_shader).collect::<Vec<_>>());
        };
        let translations = compiler.translate_pipeline(&sources, emit.language())?;
        self.write(console, &translations.iter().map(Description::of_translation).collect::<Vec<_>>())
    }

    fn write(&self, console: Console, stages: &[Description<'_>]) -> Outcome {
        stages.iter().for_each(|stage| console.diagnostics(stage.warnings));
        let json = match stages {
            [only] if !self.link => serde_json::to_string_pretty(only),
            _ => serde_json::to_string_pretty(stages),
        };
        let json = json.map_err(|error| error.to_string())? + "\n";
        let included_files: Vec<_> = stages.iter().flat_map(|stage| stage.included_files).cloned().collect();
        Writer::new(self.inputs.files()).write(&[(&self.output, json.as_bytes())], &included_files)
    }
}
