//! Blobs: the variants of one pipeline in one file.

mod builder;
pub(crate) mod container;
mod error;
mod merge;
mod rules;
pub(crate) mod table;
mod variant;

use std::borrow::Cow;
use std::fmt;
use std::sync::OnceLock;

pub use builder::{BlobBuilder, StageId};
pub use container::FORMAT_VERSION;
pub use error::{BuildError, LookupError, MergeError};
pub use merge::merge;
pub use table::{Axis, MAX_VARIANTS, Specialization};
pub use variant::{Shader, Variant};

use self::container::{Container, Digest};
use self::table::{MODULES, REFLECTIONS, Table};
use crate::error::ensure;
use crate::{PipelineLayout, ReadError, Reflection, State, spirv, wire};

/// A pipeline's variants, read from bytes that it borrows. All of it has been checked.
#[derive(Clone)]
pub struct Blob<'a> {
    checksum: Digest,
    pub(crate) table: Table,
    modules: Vec<Module<'a>>,
    reflections: Vec<Reflection>,
    /// The part of the content key that all variants share.
    shared_digest: OnceLock<Digest>,
}

#[derive(Clone)]
struct Module<'a> {
    words: Cow<'a, [u32]>,
    /// Of its code without debug information.
    code_digest: OnceLock<Digest>,
}

impl<'a> Blob<'a> {
    /// Reads a blob and checks every byte of it.
    ///
    /// The modules are used in place if `bytes` starts at a multiple of 4 on a little-endian machine, and are copied
    /// otherwise.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, ReadError> {
        Self::open(bytes).map(|(blob, _)| blob)
    }

    /// A whole blob, and the parts it was read from.
    pub(crate) fn open(bytes: &'a [u8]) -> Result<(Self, Container<'a>), ReadError> {
        let (blob, container) = Self::open_blob_or_shard(bytes)?;
        if blob.table.shard.is_some() { Err(ReadError::Shard) } else { Ok((blob, container)) }
    }

    fn open_blob_or_shard(bytes: &'a [u8]) -> Result<(Self, Container<'a>), ReadError> {
        let (container, checksum) = Container::read(bytes)?;
        let modules = container.modules.iter().map(|part| {
            let words = spirv::from_bytes(part.bytes.clone()).ok_or(ReadError::Malformed("a module is not SPIR-V"))?;
            Ok(Module { words, code_digest: OnceLock::new() })
        });
        let reflections = container.reflections.iter().map(|part| Reflection::from_bytes(&part.bytes));
        let mut blob = Self {
            checksum,
            table: wire::decode(&container.pipeline.bytes)?,
            modules: modules.collect::<Result<_, _>>()?,
            reflections: reflections.collect::<Result<_, _>>()?,
            shared_digest: OnceLock::new(),
        };
        blob.table.decode_uses(MODULES, blob.modules.len())?;
        blob.table.decode_uses(REFLECTIONS, blob.reflections.len())?;
        blob.check().map(|()| (blob, container))
    }

    fn check(&self) -> Result<(), ReadError> {
        let Table { axes, variants, state, shard, .. } = &self.table;
        ensure(Axis::first_invalid(axes).is_none(), "an axis or a value is missing or repeated")?;
        ensure(variants.len() <= MAX_VARIANTS, "there are too many variants")?;
        ensure(!variants.is_empty() || shard.is_some(), "there is no variant")?;
        ensure(variants.is_sorted_by(|a, b| a.choices < b.choices), "the variants are out of order")?;
        ensure(shard.iter().all(|shard| shard.index < shard.count), "a shard's index is out of range")?;
        let fault =
            state.fault().or_else(|| variants.iter().find_map(|variant| variant.fault(axes, &self.reflections)));
        fault.map_or(Ok(()), |rule| Err(ReadError::Malformed(rule)))
    }

    /// The same blob with its own copy of the modules.
    pub fn into_owned(self) -> Blob<'static> {
        let Self { checksum, table, modules, reflections, shared_digest } = self;
        let own = |Module { words, code_digest }| Module { words: Cow::Owned(Cow::into_owned(words)), code_digest };
        Blob { checksum, table, modules: modules.into_iter().map(own).collect(), reflections, shared_digest }
    }

    /// The pipeline's name.
    pub fn name(&self) -> &str {
        &self.table.name
    }

    /// The checksum, which depends on every byte. A delta names blobs by it.
    pub fn hash(&self) -> &[u8; 32] {
        &self.checksum
    }

    /// The ways in which the variants differ.
    pub fn axes(&self) -> &[Axis] {
        &self.table.axes
    }

    /// The layout that suits every variant.
    pub fn layout(&self) -> &PipelineLayout {
        &self.table.layout
    }

    /// The fixed-function state.
    pub fn state(&self) -> &State {
        &self.table.state
    }

    /// Each distinct module, in the order of [`Shader::module_index`].
    pub fn modules(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.modules.iter().map(|module| &*module.words)
    }

    /// The variants in the order of their choices. There is at least one.
    pub fn variants(&self) -> impl ExactSizeIterator<Item = Variant<'_>> + DoubleEndedIterator {
        (0..self.table.variants.len()).map(|index| Variant::new(self, index))
    }

    /// The variant that has, on each axis, the value with the index in `choices`.
    pub fn variant(&self, choices: &[u32]) -> Option<Variant<'_>> {
        self.search(choices).ok().map(|index| Variant::new(self, index))
    }

    /// The variant with these choices, or failing that a neighbour of it.
    pub(crate) fn nearest_variant(&self, choices: &[u32]) -> Variant<'_> {
        Variant::new(self, self.search(choices).unwrap_or_else(|next| next.saturating_sub(1)))
    }

    fn search(&self, choices: &[u32]) -> Result<usize, usize> {
        self.table.variants.binary_search_by(|variant| variant.choices[..].cmp(choices))
    }

    /// The variant with these `(axis, value)` pairs: one for each axis, in any order.
    pub fn find(&self, values: &[(&str, &str)]) -> Result<Variant<'_>, LookupError> {
        if let Some((name, _)) = values.iter().find(|(name, _)| self.axes().iter().all(|axis| axis.name != *name)) {
            return Err(LookupError::UnknownAxis((*name).to_owned()));
        }
        let choose = |axis: &Axis| {
            let mut given = values.iter().filter(|(name, _)| axis.name == *name);
            let (Some(&(_, value)), None) = (given.next(), given.next()) else {
                return Err(LookupError::NotChosenOnce(axis.name.clone()));
            };
            let choice = axis.values.iter().position(|known| known == value);
            choice
                .map(|index| index as u32)
                .ok_or_else(|| LookupError::UnknownValue(axis.name.clone(), value.to_owned()))
        };
        self.variant(&self.axes().iter().map(choose).collect::<Result<Vec<_>, _>>()?).ok_or(LookupError::Excluded)
    }
}

impl fmt::Debug for Blob<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Blob").field("name", &self.name()).field("axes", &self.axes()).finish_non_exhaustive()
    }
}
