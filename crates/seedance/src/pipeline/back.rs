//! From the IR to validated SPIR-V, or to another language.

use rustc_hash::FxHashMap;
use seedance_grammar::Dialect;
use seedance_ir::Module;
use seedance_source::{SourceMap, Span};
use seedance_spirv::{self as spirv, BlockLayout, DebugInfo, EmitOptions, Language, SourceFile, SourceLine, Target};

use super::Session;
use crate::{Optimization, Validation, VulkanVersion, codes};

#[derive(Clone, Debug)]
pub(crate) struct Binary {
    pub(crate) words: Vec<u32>,
    pub(crate) is_validated: bool,
}

impl Session<'_> {
    pub(crate) fn emit(&mut self, module: &Module, dialect: Dialect) -> Option<Vec<u32>> {
        let sources = self.options.debug_info.then(|| DebugSources::new(&self.sources));
        let debug = match &sources {
            Some(sources) if self.options.is_for_stepping() => DebugInfo::Stepping(sources),
            Some(sources) => DebugInfo::Full(sources),
            None if self.options.optimization == Optimization::None => DebugInfo::Names,
            None => DebugInfo::None,
        };
        let language = Language { version: dialect.version.into(), es: dialect.is_es() };
        let words = spirv::emit(module, &EmitOptions { target: self.target(), debug, language });
        words.map_err(|error| self.diagnostics.report(error)).ok()
    }

    #[cfg(feature = "translate")]
    pub(crate) fn translate(
        &mut self,
        module: &Module,
        language: seedance_translate::Language,
    ) -> Option<seedance_translate::Translation> {
        seedance_translate::translate(module.clone(), language, &mut self.diagnostics)
    }

    pub(crate) fn validate(&mut self, module: &Module, words: Vec<u32>) -> Option<Binary> {
        if self.options.validation == Validation::Off {
            return Some(Binary { words, is_validated: false });
        }
        let verdict = match &self.options.verdicts {
            Some(verdicts) => verdicts.validate(&words, self.target(), BlockLayout::of(module)),
            None => spirv::validate(&words, self.target(), BlockLayout::of(module)),
        };
        match verdict {
            spirv::Validation::Refused(complaint) if !module.raw.is_empty() => {
                let message =
                    format!("spirv-val refused `{}`, which has SPIR-V of its own: {complaint}", self.source.name());
                self.fail(&codes::REFUSED_INTRINSICS, message)
            }
            verdict => self.accept(words, verdict),
        }
    }

    pub(super) fn accept(&mut self, words: Vec<u32>, verdict: spirv::Validation) -> Option<Binary> {
        match verdict {
            spirv::Validation::Validated => Some(Binary { words, is_validated: true }),
            spirv::Validation::NotValidated(reason) if self.options.validation == Validation::Required => {
                self.fail(&codes::NOT_VALIDATED, format!("`{}` could not be validated: {reason}", self.source.name()))
            }
            spirv::Validation::NotValidated(_) => Some(Binary { words, is_validated: false }),
            spirv::Validation::Refused(complaint) => self.internal_error("spirv-val refused the module", &complaint),
        }
    }

    /// The public versions and the back end's are listed in the same order.
    pub(super) fn target(&self) -> Target {
        let older = VulkanVersion::ALL.iter().filter(|&&version| version < self.options.target_env).count();
        let vulkan = spirv::VulkanVersion::ALL[older];
        let chosen = self.options.spirv_version.map(|version| spirv::SpirvVersion::ALL[version as usize]);
        Target { vulkan, spirv: chosen.unwrap_or(vulkan.spirv()) }
    }
}

/// The source for `-g`: each file once, however often it is included. Lines are those of the embedded text, whatever
/// `#line` says.
struct DebugSources<'a> {
    map: &'a SourceMap,
    files: Vec<SourceFile<'a>>,
    indices: FxHashMap<&'a str, usize>,
}

impl<'a> DebugSources<'a> {
    fn new(map: &'a SourceMap) -> Self {
        let (mut files, mut indices) = (Vec::new(), FxHashMap::default());
        for (_, file) in map.files() {
            indices.entry(file.name()).or_insert_with(|| {
                files.push(SourceFile { name: file.name(), text: file.text() });
                files.len() - 1
            });
        }
        Self { map, files, indices }
    }
}

impl spirv::Sources for DebugSources<'_> {
    fn files(&self) -> Vec<SourceFile<'_>> {
        self.files.clone()
    }

    fn locate(&self, span: Span) -> Option<SourceLine> {
        let (id, bytes) = self.map.file_range(span.before())?;
        let file = self.map.file(id);
        Some(SourceLine {
            file: *self.indices.get(file.name())?,
            line: file.line_index(bytes.start) as u32 + 1,
            offset: bytes.start,
        })
    }
}
