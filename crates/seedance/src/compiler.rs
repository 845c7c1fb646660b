//! The options, and what can be done with a shader.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use seedance_graph::set::{Replaced, Setting};
use seedance_preprocess::{Define, Preprocessed};

use crate::include::{Callback, Search};
use crate::phases::Phase;
use crate::pipeline::{Checked, Remarks, Session, Stages};
use crate::{
    Diagnostic, Error, GlslVersion, Include, Listing, Optimization, Shader, Source, SpirvVersion, Validation,
    VulkanVersion, Warnings,
};

/// A set of options to compile with. The defaults are glslc's. It is cheap to make and to clone.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Compiler {
    pub(crate) defines: Vec<Define>,
    pub(crate) settings: Vec<Setting>,
    pub(crate) search: Search,
    pub(crate) glsl_version: Option<GlslVersion>,
    pub(crate) language: seedance_glsl::Options,
    pub(crate) invert_y: bool,
    pub(crate) nan_clamp: bool,
    pub(crate) entry_point: Option<String>,
    pub(crate) optimization: Optimization,
    pub(crate) preserve_bindings: bool,
    pub(crate) target_env: VulkanVersion,
    pub(crate) spirv_version: Option<SpirvVersion>,
    pub(crate) debug_info: bool,
    pub(crate) line_tables_only: bool,
    pub(crate) validation: Validation,
    pub(crate) verdicts: Option<Arc<crate::project::Verdicts>>,
    pub(crate) warnings: Warnings,
    pub(crate) observer: Option<fn(Phase)>,
}

/// # Compiling
///
/// No input makes these panic. Should the compiler itself fail, the [`Error`] says `internal compiler error`.
impl Compiler {
    /// Compiles `source` to SPIR-V.
    pub fn compile(&self, source: &Source) -> Result<Shader, Error> {
        if !self.settings.is_empty() {
            return Ok(Stages::compile(self, vec![Checked::new(self, source)?])?.remove(0));
        }
        let ((module, binary), remarks) = Session::run(self, source, |session| {
            session.front(|session, mut unit| {
                session.lower_lighting(&mut unit.module)?;
                self.finish(Phase::Lighting);
                self.optimize(&mut unit.module);
                self.finish(Phase::Optimize);
                let words = session.emit(&unit.module, unit.dialect)?;
                self.finish(Phase::Emit);
                let binary = session.validate(&unit.module, words)?;
                self.finish(Phase::Validate);
                Some((unit.module, binary))
            })
        })?;
        Ok(Shader::new(module, binary, remarks))
    }

    /// Finds what is wrong with `source`, without optimizing or validating it. Success gives the warnings, which
    /// include the lints that compiling does not run.
    pub fn check(&self, source: &Source) -> Result<Vec<Diagnostic>, Error> {
        self.check_pipeline(std::slice::from_ref(source))
    }

    /// Compiles the stages of one pipeline together, and gives a shader for each of `sources`, in their order.
    ///
    /// Each stage's inputs must match the outputs before it. An output that the next stage makes no use of goes, with
    /// the work behind it. Bindings and locations that the compiler chooses are matched by name, and loose uniforms
    /// share one block. A name that is [`set`](Self::set) need only be in one stage.
    ///
    /// ```
    /// use seedance::{Compiler, Source};
    ///
    /// let vertex = "#version 450
    ///     layout(location = 0) in vec4 position;
    ///     layout(location = 0) out vec4 unread;
    ///     void main() { gl_Position = unread = position; }";
    /// let fragment = "#version 450
    ///     layout(location = 0) out vec4 color;
    ///     void main() { color = vec4(1.0); }";
    /// let sources = [Source::text("a.vert", vertex), Source::text("a.frag", fragment)];
    /// let shaders = Compiler::new().compile_pipeline(&sources)?;
    /// assert!(shaders[0].reflection().outputs.is_empty());
    /// # Ok::<(), seedance::Error>(())
    /// ```
    pub fn compile_pipeline(&self, sources: &[Source]) -> Result<Vec<Shader>, Error> {
        let checked = Checked::all(self, sources)?;
        let mut positions = Vec::from_iter(0..checked.len());
        positions.sort_by_key(|&position| checked[position].rank());
        let shaders: BTreeMap<_, _> = positions.into_iter().zip(Stages::compile(self, checked)?).collect();
        Ok(shaders.into_values().collect())
    }

    /// Like [`check`](Self::check), for the stages of one pipeline and for how they fit together.
    pub fn check_pipeline(&self, sources: &[Source]) -> Result<Vec<Diagnostic>, Error> {
        let (_, remarks) = Stages::run(self, Checked::all(self, sources)?, |stages| {
            let as_written = stages.modules.clone();
            stages.specialize(Replaced::Forgotten)?;
            stages.lower_and_link()?;
            stages.each(|session, module, dialect| session.emit(module, dialect))?;
            stages.lint(as_written);
            Some(())
        })?;
        Ok(Remarks::join(remarks).diagnostics)
    }

    /// Gives `source` with its includes and macros expanded. It needs no stage.
    ///
    /// ```
    /// use seedance::{Compiler, Source};
    ///
    /// let listing = Compiler::new().define("N", "4").preprocess(&Source::text("a.glsl", "float a[N];"))?;
    /// assert_eq!(listing.text(), "float a[4];\n");
    /// # Ok::<(), seedance::Error>(())
    /// ```
    pub fn preprocess(&self, source: &Source) -> Result<Listing, Error> {
        let (text, remarks) = Session::run(self, source, |session| session.preprocessed(Preprocessed::text))?;
        Ok(Listing { text, remarks })
    }

    /// Gives `source` in the Seedance IR: as it was written, or if there is any [`Optimization`], as it would be
    /// emitted. The text is for people to read, and may change in any release.
    pub fn ir(&self, source: &Source) -> Result<Listing, Error> {
        let (text, remarks) = Stages::run(self, vec![Checked::new(self, source)?], |stages| {
            stages.specialize(Replaced::Forgotten)?;
            if self.optimization != Optimization::None {
                stages.lower_and_link()?;
                stages.shrink();
            }
            Some(seedance_ir::text::print(&stages.modules[0]))
        })?;
        Ok(Listing { text, remarks: Remarks::join(remarks) })
    }
}

/// # Options
impl Compiler {
    /// Vulkan 1.0, no optimization, no macros and no include folders.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the version of Vulkan to compile for.
    pub fn target_env(self, target_env: VulkanVersion) -> Self {
        Self { target_env, ..self }
    }

    /// Sets the version of SPIR-V, which is otherwise the newest that the target environment has.
    pub fn spirv_version(self, version: SpirvVersion) -> Self {
        Self { spirv_version: Some(version), ..self }
    }

    /// Sets what to optimize for. An optimized module has no names unless it has [`debug_info`](Self::debug_info).
    pub fn optimization(self, optimization: Optimization) -> Self {
        Self { optimization, ..self }
    }

    /// Puts the source, its file names and its line numbers in the module. Without optimization it also describes
    /// functions, scopes and variables for a debugger, for which a device before Vulkan 1.3 needs
    /// `VK_KHR_shader_non_semantic_info`.
    pub fn debug_info(self, debug_info: bool) -> Self {
        Self { debug_info, ..self }
    }

    /// Limits [`debug_info`](Self::debug_info) to the source, names and lines, which ask nothing of the device.
    pub fn line_tables_only(self, line_tables_only: bool) -> Self {
        Self { line_tables_only, ..self }
    }

    /// Defines a macro, or gives one that was defined here a new value. It may have parameters: `SQUARE(x)`.
    pub fn define(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.defines.push(Define { name: name.into(), value: Some(value.into()) });
        self
    }

    /// Takes back an earlier [`define`](Self::define).
    pub fn undefine(mut self, name: impl Into<String>) -> Self {
        self.defines.push(Define { name: name.into(), value: None });
        self
    }

    /// Makes a semantic tag, a specialization constant, or a member of a uniform or push-constant block a constant,
    /// and removes the code and the bindings that this leaves without effect. A name that matches nothing is an error.
    ///
    /// `value` is `true`, `false`, a number, which fills a vector, or numbers such as `1,0.5,0`.
    ///
    /// ```
    /// use seedance::{Compiler, Source};
    ///
    /// let text = "#version 450
    ///     layout(binding = 0) uniform Material { float glow; } material;
    ///     layout(binding = 1) uniform sampler2D glow_map;
    ///     layout(location = 0) out vec4 color;
    ///     void main() { color = material.glow * texture(glow_map, gl_FragCoord.xy); }";
    /// let shader = Compiler::new().set("material.glow", "0").compile(&Source::text("a.frag", text))?;
    /// assert!(shader.reflection().bindings.is_empty());
    /// # Ok::<(), seedance::Error>(())
    /// ```
    pub fn set(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        let setting = Setting { name: name.into(), value: value.into() };
        self.settings.retain(|earlier| earlier.name != setting.name);
        self.settings.push(setting);
        self
    }

    /// Adds a folder to look in for included files, after those that were added before. `#include "…"` first looks
    /// beside the file that holds it.
    pub fn include_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.search.folders.push(folder.into());
        self
    }

    /// Has `callback` asked for each included file before any folder is. It answers with a file or a text, with
    /// `None` to go on to the folders, or with an error to refuse the `#include`. It runs on the calling thread.
    ///
    /// ```
    /// use seedance::{Compiler, Source};
    ///
    /// let compiler = Compiler::new().include_with(|include| {
    ///     Ok((include.name() == "size.h").then(|| Source::text("size.h", "const uint SIZE = 64;")))
    /// });
    /// let text = "#version 450
    ///     #include <size.h>
    ///     layout(local_size_x = SIZE) in;
    ///     void main() {}";
    /// let shader = compiler.compile(&Source::text("a.comp", text))?;
    /// assert!(shader.assembly().contains("LocalSize 64 1 1"));
    /// # Ok::<(), seedance::Error>(())
    /// ```
    pub fn include_with<F>(mut self, callback: F) -> Self
    where
        F: Fn(&Include<'_>) -> io::Result<Option<Source>> + Send + Sync + 'static,
    {
        self.search.callback = Some(Callback(Arc::new(callback)));
        self
    }

    /// Compiles as this version of GLSL, whatever `#version` says.
    pub fn glsl_version(self, version: GlslVersion) -> Self {
        Self { glsl_version: Some(version), ..self }
    }

    /// Accepts OpenGL-style source, with loose uniforms and no bindings or locations, in any version of GLSL.
    pub fn relaxed(mut self, relaxed: bool) -> Self {
        self.language.relaxed = relaxed;
        self
    }

    /// Gives a binding to each resource that has none.
    pub fn auto_bind_uniforms(mut self, auto_bind_uniforms: bool) -> Self {
        self.language.auto_bind_uniforms = auto_bind_uniforms;
        self
    }

    /// Gives a location to each input and output that has none.
    pub fn auto_map_locations(mut self, auto_map_locations: bool) -> Self {
        self.language.auto_map_locations = auto_map_locations;
        self
    }

    /// Keeps unused resources in an optimized module.
    pub fn preserve_bindings(self, preserve_bindings: bool) -> Self {
        Self { preserve_bindings, ..self }
    }

    /// Negates the y of the position that a vertex, tessellation evaluation or geometry shader puts out.
    pub fn invert_y(self, invert_y: bool) -> Self {
        Self { invert_y, ..self }
    }

    /// Makes `min`, `max` and `clamp` prefer a number to a NaN.
    pub fn nan_clamp(self, nan_clamp: bool) -> Self {
        Self { nan_clamp, ..self }
    }

    /// Exports the shader's `main` under another name.
    pub fn entry_point(self, name: impl Into<String>) -> Self {
        Self { entry_point: Some(name.into()), ..self }
    }

    /// Sets what becomes of warnings.
    pub fn warnings(self, warnings: Warnings) -> Self {
        Self { warnings, ..self }
    }

    /// Sets whether modules are validated.
    pub fn validation(self, validation: Validation) -> Self {
        Self { validation, ..self }
    }
}
