//! Shaders for other graphics APIs: WGSL, MSL and HLSL.

use std::collections::BTreeMap;
use std::path::PathBuf;

use seedance_graph::set::Replaced;
use seedance_translate as translate;
use serde::Serialize;

use crate::pipeline::{Checked, Remarks, Stages};
use crate::{Compiler, Diagnostic, Error, Reflection, Source, reflect};

/// # Translating
///
/// These need the feature `translate`.
impl Compiler {
    /// Translates a vertex, fragment or compute shader. What `language` cannot express is an error at its line.
    ///
    /// ```
    /// use seedance::translation::Language;
    /// use seedance::{Compiler, Source};
    ///
    /// let text = "#version 450
    ///     layout(binding = 1) uniform sampler2D image;
    ///     layout(location = 0) out vec4 color;
    ///     void main() { color = texture(image, gl_FragCoord.xy); }";
    /// let wgsl = Compiler::new().translate(&Source::text("a.frag", text), Language::Wgsl)?;
    /// assert!(wgsl.text().contains("textureSample(image, image_sampler"));
    /// let slots: Vec<_> = wgsl.interface().resources.iter().map(|resource| resource.slot).collect();
    /// assert_eq!(slots, [Some(1), Some(501)]);
    /// # Ok::<(), seedance::Error>(())
    /// ```
    pub fn translate(&self, source: &Source, language: Language) -> Result<Translation, Error> {
        Ok(self.translate_pipeline(std::slice::from_ref(source), language)?.remove(0))
    }

    /// Links the stages of one pipeline as [`compile_pipeline`](Self::compile_pipeline) does, and gives a translation
    /// for each of `sources`, in their order.
    pub fn translate_pipeline(&self, sources: &[Source], language: Language) -> Result<Vec<Translation>, Error> {
        let checked: Vec<_> =
            Checked::all(self, sources)?.into_iter().map(Checked::with_stack_for_translation).collect();
        let mut positions = Vec::from_iter(0..checked.len());
        positions.sort_by_key(|&position| checked[position].rank());
        let (translated, remarks) = Stages::run(self, checked, |stages| {
            stages.specialize(Replaced::Forgotten)?;
            stages.lower_and_link()?;
            stages.shrink();
            stages.each(|session, module, dialect| {
                let reflection = reflect::reflect(module, &session.emit(module, dialect)?);
                Some((session.translate(module, language.inner())?, reflection))
            })
        })?;
        let translations = translated.into_iter().zip(remarks).map(|((translated, reflection), remarks)| {
            let translate::Translation { text, entry_point, resources, overrides } = translated;
            let resources = resources.into_iter().map(Resource::new).collect();
            Translation {
                text,
                interface: Interface { language, entry_point, resources, overrides },
                reflection,
                remarks,
            }
        });
        let by_position: BTreeMap<_, _> = positions.into_iter().zip(translations).collect();
        Ok(by_position.into_values().collect())
    }
}

/// What to translate to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Language {
    /// For wgpu and WebGPU.
    Wgsl,
    /// For Metal.
    Msl,
    /// For Direct3D 12.
    Hlsl,
}

impl Language {
    fn inner(self) -> translate::Language {
        match self {
            Self::Wgsl => translate::Language::Wgsl,
            Self::Msl => translate::Language::Msl,
            Self::Hlsl => translate::Language::Hlsl,
        }
    }
}

/// What [`Compiler::translate`] gives.
#[derive(Clone, Debug)]
pub struct Translation {
    text: String,
    interface: Interface,
    reflection: Reflection,
    remarks: Remarks,
}

impl Translation {
    /// The shader.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where the text expects its resources.
    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    /// The shader as Vulkan has it. The layouts of its blocks and the locations of its variables hold for the text too.
    pub fn reflection(&self) -> &Reflection {
        &self.reflection
    }

    /// As [`Shader::warnings`](crate::Shader::warnings).
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.remarks.diagnostics
    }

    /// As [`Shader::included_files`](crate::Shader::included_files).
    pub fn included_files(&self) -> &[PathBuf] {
        &self.remarks.included_files
    }
}

/// What the host has to know about a [`Translation`], beyond its [`Reflection`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Interface {
    /// The language of the text.
    pub language: Language,
    /// What the entry point is called in the text. `main` is reserved in MSL.
    pub entry_point: String,
    /// The descriptors that the code uses, by set and binding, and then whatever else has to be bound.
    pub resources: Vec<Resource>,
    /// The ids of the specialization constants that are WGSL overrides, sorted. Any other has its default.
    pub overrides: Vec<u32>,
}

/// Something for the host to bind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Resource {
    /// Its name in the source, with `_sampler` for that half of a combined sampler. The text may add a suffix.
    pub name: String,
    /// What it is.
    pub kind: ResourceKind,
    /// The descriptor set that it has in Vulkan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set: Option<u32>,
    /// The binding that it has in Vulkan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub binding: Option<u32>,
    /// Its bind group in WGSL, or its register space in HLSL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<u32>,
    /// Its binding in WGSL, its register in HLSL, or its index among Metal's buffers, textures or samplers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<u32>,
    /// The length of an array of descriptors, or 0 if the host chooses it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<u32>,
    /// The bytes of [`ResourceKind::SharedMemory`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<u32>,
}

impl Resource {
    fn new(translate::Resource { name, kind, descriptor, group, slot, length, size }: translate::Resource) -> Self {
        let (set, binding) = descriptor.unzip();
        Self { name, kind: ResourceKind::new(kind), set, binding, group, slot, length, size }
    }
}

macro_rules! resource_kinds {
    ($($(#[$doc:meta])+ $kind:ident,)+) => {
        /// What a [`Resource`] is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum ResourceKind { $($(#[$doc])+ $kind,)+ }

        impl ResourceKind {
            fn new(kind: translate::Kind) -> Self {
                match kind { $(translate::Kind::$kind => Self::$kind,)+ }
            }
        }
    };
}

resource_kinds! {
    /// A uniform block.
    UniformBuffer,
    /// A `readonly` buffer, or one that a vertex shader does not write.
    ReadOnlyStorageBuffer,
    /// Any other buffer.
    StorageBuffer,
    /// A texture or a subpass input.
    Texture,
    /// A texture that depths are compared with.
    DepthTexture,
    /// A storage image that the code does not write.
    ReadOnlyStorageTexture,
    /// A storage image that the code writes and does not read.
    WriteOnlyStorageTexture,
    /// Any other storage image.
    StorageTexture,
    /// A sampler. In HLSL its slot is an index into the [`SamplerIndices`](Self::SamplerIndices) of its set.
    Sampler,
    /// Like [`Sampler`](Self::Sampler), but it compares depths.
    ComparisonSampler,
    /// Immediates in WGSL, a buffer in MSL, and root constants in HLSL.
    PushConstants,
    /// In MSL, a buffer with a `uint` for each storage buffer that ends in a runtime array: its size in bytes.
    BufferSizes,
    /// In MSL, a `shared` variable, whose length is set with `setThreadgroupMemoryLength`.
    SharedMemory,
    /// In HLSL, three words: a draw's first vertex and first instance, or the workgroups of a dispatch.
    DrawConstants,
    /// In HLSL, a table of all samplers.
    SamplerHeap,
    /// In HLSL, a table of all comparison samplers.
    ComparisonSamplerHeap,
    /// In HLSL, a buffer of `uint`: where in the heap each sampler of a set is. Its slot is that set.
    SamplerIndices,
}
