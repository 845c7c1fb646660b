//! The bytes that one input becomes.

use std::path::PathBuf;

use clap::ValueEnum;
use seedance::translation::Translation;
use seedance::{Compiler, Diagnostic, Listing, Shader, Source};

use super::plan::Kind;
use crate::console::Outcome;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum WordFormat {
    Bin,
    C,
    Num,
}

pub(super) struct Product {
    pub(super) bytes: Vec<u8>,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) included_files: Vec<PathBuf>,
    /// Absent for what is not SPIR-V.
    pub(super) is_validated: Option<bool>,
}

impl Product {
    pub(super) fn make(compiler: &Compiler, source: &Source, kind: Kind) -> Outcome<Self> {
        Ok(match kind {
            Kind::Spirv(_) | Kind::Assembly => Self::of_shader(&compiler.compile(source)?, kind),
            Kind::Translation(language) => Self::of_translation(&compiler.translate(source, language)?),
            Kind::Ir => Self::of_listing(&compiler.ir(source)?),
            Kind::Preprocessed | Kind::Dependencies => Self::of_listing(&compiler.preprocess(source)?),
        })
    }

    /// One for each of `sources`.
    pub(super) fn link(compiler: &Compiler, sources: &[Source], kind: Kind) -> Outcome<Vec<Self>> {
        if let Kind::Translation(language) = kind {
            return Ok(compiler.translate_pipeline(sources, language)?.iter().map(Self::of_translation).collect());
        }
        Ok(compiler.compile_pipeline(sources)?.iter().map(|shader| Self::of_shader(shader, kind)).collect())
    }

    fn of_shader(shader: &Shader, kind: Kind) -> Self {
        Self {
            bytes: if let Kind::Spirv(format) = kind { format.encode(shader) } else { shader.assembly().into() },
            warnings: shader.warnings().to_vec(),
            included_files: shader.included_files().to_vec(),
            is_validated: Some(shader.is_validated()),
        }
    }

    fn of_translation(translation: &Translation) -> Self {
        Self {
            bytes: translation.text().into(),
            warnings: translation.warnings().to_vec(),
            included_files: translation.included_files().to_vec(),
            is_validated: None,
        }
    }

    fn of_listing(listing: &Listing) -> Self {
        Self {
            bytes: listing.text().into(),
            warnings: listing.warnings().to_vec(),
            included_files: listing.included_files().to_vec(),
            is_validated: None,
        }
    }
}

impl WordFormat {
    fn encode(self, shader: &Shader) -> Vec<u8> {
        match self {
            Self::Bin => shader.to_bytes(),
            Self::C => format!("{{{}}}\n", number_list(shader.words())).into(),
            Self::Num => format!("{}\n", number_list(shader.words())).into(),
        }
    }
}

fn number_list(words: &[u32]) -> String {
    let line = |words: &[u32]| words.iter().map(|word| format!("{word:#010x}")).collect::<Vec<_>>().join(",");
    words.chunks(4).map(line).collect::<Vec<_>>().join(",\n")
}
