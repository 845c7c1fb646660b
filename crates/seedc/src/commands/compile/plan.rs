//! Which files a command line asks for, by glslc's rules.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use seedance::stage_named;
use seedance::translation::Language;

use super::product::WordFormat;
use super::{Args, Emit};
use crate::console::Outcome;
use crate::flags::Input;
use crate::output::{STANDARD_STREAM, is_standard_stream};

/// What is made of each input.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Spirv(WordFormat),
    Assembly,
    Translation(Language),
    Ir,
    Preprocessed,
    Dependencies,
}

impl Kind {
    fn extension(self) -> &'static str {
        match self {
            Self::Assembly => "spvasm",
            Self::Translation(Language::Wgsl) => "wgsl",
            Self::Translation(Language::Msl) => "metal",
            Self::Translation(Language::Hlsl) => "hlsl",
            _ => "spv",
        }
    }
}

pub(super) struct Job<'a> {
    pub(super) input: &'a Input,
    /// Absent if only the rule is wanted.
    pub(super) output: Option<PathBuf>,
    pub(super) rule: Option<Rule>,
}

/// A dependency rule to write.
pub(super) struct Rule {
    pub(super) file: PathBuf,
    /// Unless `-MT` names another.
    pub(super) target: PathBuf,
}

impl Args {
    pub(super) fn kind(&self) -> Outcome<Kind> {
        let kind = match self.emit {
            _ if self.only_dependencies => return Ok(Kind::Dependencies),
            _ if self.preprocess => Kind::Preprocessed,
            _ if self.assembly => Kind::Assembly,
            Some(Emit::Asm) => Kind::Assembly,
            Some(Emit::Ir) if self.link => return Err("--link does not write the IR".into()),
            Some(Emit::Ir) => Kind::Ir,
            Some(Emit::Wgsl) => Kind::Translation(Language::Wgsl),
            Some(Emit::Msl) => Kind::Translation(Language::Msl),
            Some(Emit::Hlsl) => Kind::Translation(Language::Hlsl),
            Some(Emit::Spv) | None => return Ok(Kind::Spirv(self.word_format.unwrap_or(WordFormat::Bin))),
        };
        if self.word_format.is_some() { Err("-mfmt applies only to a SPIR-V binary".into()) } else { Ok(kind) }
    }

    pub(super) fn plan(&self, kind: Kind) -> Outcome<Vec<Job<'_>>> {
        let inputs = self.inputs.all()?;
        let shapes_the_rule = self.depfile.is_some() || self.rule_target.is_some();
        if shapes_the_rule && !self.only_dependencies && !self.also_dependencies {
            return Err("-MF and -MT need -M or -MD".into());
        }
        if let [first, _, ..] = inputs {
            if first.file().is_some_and(|path| path.extension().is_none() && !path.exists()) {
                return Err(
                    format!("`{}` is neither a file nor a command; try `seedc --help`", first.path.display()).into()
                );
            } else if self.output.is_some() || shapes_the_rule {
                return Err("-o, -MF and -MT cannot be used with several inputs".into());
            } else if matches!(kind, Kind::Spirv(_)) && !self.separately && !self.link {
                return Err("several inputs cannot be linked into one module; use -c to compile each".into());
            }
        }
        inputs.iter().map(|input| self.job(input, kind)).collect()
    }

    fn job<'a>(&self, input: &'a Input, kind: Kind) -> Outcome<Job<'a>> {
        let derived = || derived_name(&input.path, kind.extension());
        if kind == Kind::Dependencies {
            let file = self.depfile.as_ref().or(self.output.as_ref()).map_or(STANDARD_STREAM.into(), PathBuf::clone);
            return Ok(Job { input, output: None, rule: Some(Rule { file, target: derived() }) });
        }
        let output = self.output.clone().unwrap_or_else(|| match kind {
            Kind::Spirv(_) if !self.separately && !self.link => "a.spv".into(),
            Kind::Spirv(_) | Kind::Assembly | Kind::Translation(_) => derived(),
            _ => STANDARD_STREAM.into(),
        });
        let rule = self.also_dependencies.then(|| {
            let target = self.output.clone().filter(|path| !is_standard_stream(path)).unwrap_or_else(derived);
            Rule { file: self.depfile.clone().unwrap_or_else(|| with_suffix(target.as_os_str(), "d")), target }
        });
        if rule.as_ref().is_some_and(|rule| rule.file == output) {
            return Err("-o and -MF name the same file".into());
        }
        Ok(Job { input, output: Some(output), rule })
    }
}

/// A name in the current folder. An extension that names a stage is kept, and any other is replaced.
fn derived_name(input: &Path, extension: &str) -> PathBuf {
    let names_a_stage = input.extension().and_then(OsStr::to_str).and_then(stage_named).is_some();
    with_suffix(if names_a_stage { input.file_name() } else { input.file_stem() }.unwrap_or_default(), extension)
}

fn with_suffix(name: &OsStr, extension: &str) -> PathBuf {
    [name, extension.as_ref()].join(".".as_ref()).into()
}
