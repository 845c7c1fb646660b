//! What a compilation gives.

use std::fmt;
use std::path::PathBuf;
use std::sync::OnceLock;

use seedance_ir::Module;

use crate::pipeline::{Binary, Remarks};
use crate::{Diagnostic, Reflection, Stage, reflect};

/// A SPIR-V module, and what is known about it.
#[derive(Clone)]
pub struct Shader {
    binary: Binary,
    remarks: Remarks,
    /// What the words were written from, which is kept so that only those who want reflection pay for it.
    module: Module,
    reflection: OnceLock<Reflection>,
}

impl Shader {
    pub(crate) fn new(module: Module, binary: Binary, remarks: Remarks) -> Self {
        Self { binary, remarks, module, reflection: OnceLock::new() }
    }

    /// The module, as `vkCreateShaderModule` takes it.
    pub fn words(&self) -> &[u32] {
        &self.binary.words
    }

    /// The module alone.
    pub fn into_words(self) -> Vec<u32> {
        self.binary.words
    }

    /// The contents of a `.spv` file: the words, little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.words().iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened()
    }

    /// The module as text that `spirv-as` reads.
    #[cfg(feature = "assembly")]
    pub fn assembly(&self) -> String {
        seedance_spirv::disassemble(self.words()).unwrap_or_else(|error| panic!("internal compiler error: {error}"))
    }

    /// The stage that it was compiled for.
    pub fn stage(&self) -> Stage {
        reflect::stage(self.module.entry.stage)
    }

    /// The module's resources, inputs, outputs and needs, which are worked out at the first call.
    ///
    /// ```
    /// use seedance::{Compiler, Source};
    ///
    /// let text = "#version 450
    ///     layout(set = 1, binding = 2) buffer Counter { uint count; };
    ///     void main() { count++; }";
    /// let shader = Compiler::new().compile(&Source::text("count.comp", text))?;
    /// let binding = &shader.reflection().bindings[0];
    /// assert_eq!((binding.set, binding.binding), (1, 2));
    /// # Ok::<(), seedance::Error>(())
    /// ```
    pub fn reflection(&self) -> &Reflection {
        self.reflection.get_or_init(|| reflect::reflect(&self.module, self.words()))
    }

    /// The IR that the words were written from, for Seedance's own tools. It is no part of the API.
    #[doc(hidden)]
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Whether spirv-val has passed the module. See [`Validation`](crate::Validation).
    pub fn is_validated(&self) -> bool {
        self.binary.is_validated
    }

    /// The warnings, in the order that they were found.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.remarks.diagnostics
    }

    /// The files that were read for `#include`, each once, in order. The shader itself is not among them.
    pub fn included_files(&self) -> &[PathBuf] {
        &self.remarks.included_files
    }

    /// The paths at which an included file was looked for before it was found. A file that appears at one would be
    /// included instead.
    pub fn missing_files(&self) -> &[PathBuf] {
        &self.remarks.missing_files
    }

    pub(crate) fn into_parts(mut self) -> (Vec<u32>, Reflection) {
        let reflection = self.reflection.take().unwrap_or_else(|| reflect::reflect(&self.module, self.words()));
        (self.binary.words, reflection)
    }
}

impl fmt::Debug for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shader")
            .field("stage", &self.stage())
            .field("words", &self.words().len())
            .finish_non_exhaustive()
    }
}

/// A shader as text, from [`Compiler::preprocess`](crate::Compiler::preprocess) or
/// [`Compiler::ir`](crate::Compiler::ir).
#[derive(Clone, Debug)]
pub struct Listing {
    pub(crate) text: String,
    pub(crate) remarks: Remarks,
}

impl Listing {
    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// As [`Shader::warnings`].
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.remarks.diagnostics
    }

    /// As [`Shader::included_files`].
    pub fn included_files(&self) -> &[PathBuf] {
        &self.remarks.included_files
    }
}
