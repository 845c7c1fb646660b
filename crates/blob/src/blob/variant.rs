//! Views of one variant and of its stages.

use std::fmt;

use super::Blob;
use super::table::{StageEntry, VariantEntry};
use crate::{ContentKey, Reflection, Specialization, Stage, key};

/// One variant of a [`Blob`].
#[derive(Clone, Copy)]
pub struct Variant<'a> {
    blob: &'a Blob<'a>,
    index: usize,
}

/// One stage of a [`Variant`].
#[derive(Clone, Copy)]
pub struct Shader<'a> {
    blob: &'a Blob<'a>,
    pub(crate) entry: StageEntry,
}

impl<'a> Variant<'a> {
    pub(super) fn new(blob: &'a Blob<'a>, index: usize) -> Self {
        Self { blob, index }
    }

    fn entry(self) -> &'a VariantEntry {
        &self.blob.table.variants[self.index]
    }

    /// Its position in [`Blob::variants`].
    pub fn index(self) -> usize {
        self.index
    }

    /// The index of its value on each axis.
    pub fn choices(self) -> &'a [u32] {
        &self.entry().choices
    }

    /// Each axis's name, with this variant's value.
    pub fn values(self) -> impl ExactSizeIterator<Item = (&'a str, &'a str)> {
        let axes = self.blob.axes().iter().zip(self.choices());
        axes.map(|(axis, &choice)| (axis.name.as_str(), axis.values[choice as usize].as_str()))
    }

    /// Its stages, in the order of their bits.
    pub fn shaders(self) -> impl ExactSizeIterator<Item = Shader<'a>> {
        self.entry().stages.iter().map(move |&entry| Shader { blob: self.blob, entry })
    }

    /// One of its stages. Of several shaders for rays that have this stage, it is the first.
    pub fn shader(self, stage: Stage) -> Option<Shader<'a>> {
        self.shaders().find(|shader| shader.stage() == stage)
    }

    /// The specialization values for all its stages, by id.
    pub fn specialization(self) -> &'a [Specialization] {
        &self.entry().specialization
    }

    /// What identifies the pipeline that it makes. A module is hashed the first time a key needs it.
    pub fn content_key(self) -> ContentKey {
        let shared = self.blob.shared_digest.get_or_init(|| key::shared_digest(self.blob.layout(), self.blob.state()));
        let stages = self.shaders().map(|shader| {
            let module = &self.blob.modules[shader.entry.module];
            (shader.reflection(), module.code_digest.get_or_init(|| key::code_digest(&module.words)))
        });
        key::content_key(stages, shared, self.specialization())
    }
}

impl<'a> Shader<'a> {
    /// Which stage it is.
    pub fn stage(self) -> Stage {
        self.reflection().stage
    }

    /// The module.
    pub fn spirv(self) -> &'a [u32] {
        &self.blob.modules[self.entry.module].words
    }

    /// The module's position in [`Blob::modules`], the same for all variants that share it.
    pub fn module_index(self) -> usize {
        self.entry.module
    }

    /// Its interface and entry point.
    pub fn reflection(self) -> &'a Reflection {
        &self.blob.reflections[self.entry.reflection]
    }
}

impl fmt::Debug for Variant<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Variant ")?;
        f.debug_map().entries(self.values()).finish()
    }
}

impl fmt::Debug for Shader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shader").field("stage", &self.stage()).field("module_index", &self.module_index()).finish()
    }
}
