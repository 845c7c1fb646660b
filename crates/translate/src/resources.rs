//! Where the host binds each resource in the other API.

use rustc_hash::FxHashMap;
use seedance_ir::{Global, GlobalId, ImageUse, Module, Qualities, Space, Stage, TypeKind};

use crate::Language;
use crate::refusal::{Outcome, Refusal, refuse};
use crate::survey::{Survey, Usage};

/// In WGSL, how far the binding of a sampler is from that of the texture that it was combined with. It is the same
/// for every shader, so that the stages and variants of a pipeline agree, and half of WebGPU's limit on bindings.
const SAMPLER_DISTANCE: u32 = 500;

/// The register spaces of HLSL for what has no descriptor set.
pub(crate) const CONSTANTS_SPACE: u8 = 252;
pub(crate) const SAMPLER_HEAP_SPACE: u8 = 253;
pub(crate) const COMPARISON_SAMPLER_HEAP_SPACE: u8 = 254;
const SAMPLER_INDICES_SPACE: u8 = 255;
/// The length that naga declares a heap of samplers with.
const SAMPLER_HEAP_LENGTH: u32 = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    UniformBuffer,
    ReadOnlyStorageBuffer,
    StorageBuffer,
    Texture,
    DepthTexture,
    ReadOnlyStorageTexture,
    WriteOnlyStorageTexture,
    StorageTexture,
    Sampler,
    ComparisonSampler,
    PushConstants,
    BufferSizes,
    SharedMemory,
    DrawConstants,
    SamplerHeap,
    ComparisonSamplerHeap,
    SamplerIndices,
}

impl Kind {
    pub(crate) fn is_sampler(self) -> bool {
        matches!(self, Self::Sampler | Self::ComparisonSampler)
    }

    fn is_texture(self) -> bool {
        use Kind::*;
        matches!(self, Texture | DepthTexture | ReadOnlyStorageTexture | WriteOnlyStorageTexture | StorageTexture)
    }
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub name: String,
    pub kind: Kind,
    /// Its set and binding in Vulkan.
    pub descriptor: Option<(u32, u32)>,
    /// A bind group or a register space. Metal has neither.
    pub group: Option<u32>,
    /// A binding, a register, or an index into one of Metal's tables. WGSL's immediates have none.
    pub slot: Option<u32>,
    /// The length of an array of descriptors, or 0 if only the host knows it.
    pub length: Option<u32>,
    /// The bytes of shared memory.
    pub size: Option<u32>,
}

impl Resource {
    fn new(name: &str, kind: Kind, group: Option<u8>, slot: u32) -> Self {
        let (group, slot) = (group.map(u32::from), Some(slot));
        Self { name: name.into(), kind, descriptor: None, group, slot, length: None, size: None }
    }

    /// The numbering that its slot is part of. An array of descriptors is an argument buffer in Metal.
    pub(crate) fn table(&self, language: Language) -> Table {
        match (language, self.kind) {
            (Language::Wgsl, _) => Table::Bindings,
            (Language::Msl, _) if self.length.is_some() => Table::Buffers,
            (_, kind) if kind.is_sampler() => Table::Samplers,
            (Language::Msl, kind) if kind.is_texture() => Table::Textures,
            (Language::Msl, _) | (Language::Hlsl, Kind::UniformBuffer) => Table::Buffers,
            (Language::Hlsl, Kind::Texture | Kind::DepthTexture | Kind::ReadOnlyStorageBuffer) => Table::Textures,
            (Language::Hlsl, _) => Table::UnorderedAccess,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Table {
    Bindings,
    Buffers,
    Textures,
    Samplers,
    UnorderedAccess,
}

#[derive(Default)]
pub(crate) struct Resources {
    /// Those that stand for a global, by set and binding, and the push constants last.
    pub(crate) declared: Vec<(GlobalId, Resource)>,
    /// Those that naga's text needs besides.
    implied: Vec<Resource>,
    next_slots: FxHashMap<(Option<u32>, Table), u32>,
}

/// Places the resources that the code uses.
pub(crate) fn place(module: &Module, survey: &Survey, language: Language) -> Outcome<Resources> {
    let mut found = Vec::new();
    for (id, global) in module.globals.iter() {
        let Some(first_use) = survey.globals[id].first else { continue };
        let resource = describe(module, global, &survey.globals[id]);
        found.extend(resource.map_err(|it| it.or_at(global.span).or_at(first_use))?.map(|resource| (id, resource)));
    }
    found.sort_by_key(|(_, it)| (it.descriptor.is_none(), it.descriptor, it.kind.is_sampler()));
    let mut resources = Resources::default();
    for (id, mut resource) in found {
        resources.assign(&mut resource, language).map_err(|refusal| refusal.or_at(module.globals[id].span))?;
        resources.declared.push((id, resource));
    }
    Ok(resources)
}

fn describe(module: &Module, global: &Global, usage: &Usage) -> Outcome<Option<Resource>> {
    let (types, element) = (&module.types, module.types.innermost(global.ty()));
    let changes = usage.is_written || !usage.atomics.is_empty();
    let kind = match (global.space, types.kind(element)) {
        _ if global.is_in_heap() => return refuse("a descriptor heap"),
        (Space::PushConstant, _) => Kind::PushConstants,
        (Space::Uniform, _) => Kind::UniformBuffer,
        // WebGPU lets no vertex shader see a buffer that it could write to.
        (Space::Buffer, _) if is_read_only(module, global) || module.entry.stage == Stage::Vertex && !changes => {
            Kind::ReadOnlyStorageBuffer
        }
        (Space::Buffer, _) => Kind::StorageBuffer,
        (Space::Handle, TypeKind::Sampler { .. }) if usage.compares => Kind::ComparisonSampler,
        (Space::Handle, TypeKind::Sampler { .. }) => Kind::Sampler,
        (Space::Handle, TypeKind::Image(image)) => match image.usage {
            ImageUse::Sampled if usage.compares || image.shadow => Kind::DepthTexture,
            ImageUse::Sampled => Kind::Texture,
            ImageUse::Storage(_) if !changes => Kind::ReadOnlyStorageTexture,
            ImageUse::Storage(_) if !usage.is_read && usage.atomics.is_empty() => Kind::WriteOnlyStorageTexture,
            ImageUse::Storage(_) => Kind::StorageTexture,
        },
        (Space::Handle, TypeKind::Ray(_)) => return refuse("an acceleration structure"),
        (Space::Handle, _) => return refuse("this use of a sampler"),
        _ => return Ok(None),
    };
    let length = match types.as_array(global.ty()) {
        Some((inner, _)) if inner != element => return refuse("an array of arrays of descriptors"),
        array => array.map(|(_, length)| length.default_count().unwrap_or(0)),
    };
    let name = global.name.or(types.as_struct(element).and_then(|block| block.name));
    let name = name.map_or("", |name| &module.names[name]).into();
    let descriptor = (global.decorations.set.unwrap_or(0), global.decorations.binding.unwrap_or(0));
    let descriptor = (kind != Kind::PushConstants).then_some(descriptor);
    Ok(Some(Resource { name, kind, descriptor, group: None, slot: None, length, size: None }))
}

/// The qualities of a block, and those that any of its members has.
pub(crate) fn any_qualities(module: &Module, global: &Global) -> Qualities {
    let members = module.types.as_struct(module.types.innermost(global.ty())).into_iter().flat_map(|it| &it.members);
    members.fold(global.decorations.qualities, |all, member| all | member.decorations.qualities)
}

fn is_read_only(module: &Module, global: &Global) -> bool {
    let says_so = |decorations: &seedance_ir::Decorations| decorations.qualities.contains(Qualities::READ_ONLY);
    let block = module.types.as_struct(module.types.innermost(global.ty()));
    says_so(&global.decorations) || block.is_some_and(|it| it.members.iter().all(|member| says_so(&member.decorations)))
}

impl Resources {
    fn assign(&mut self, resource: &mut Resource, language: Language) -> Outcome<()> {
        let table = resource.table(language);
        let sharer = self.declared.last().map(|(_, it)| it).filter(|it| it.descriptor == resource.descriptor);
        let is_combined = sharer.is_some_and(|texture| texture.kind.is_texture() && resource.kind.is_sampler());
        if let Some(other) = sharer.filter(|_| !is_combined) {
            return refuse(format!("a binding that `{}` shares with `{}`", resource.name, other.name));
        }
        (resource.group, resource.slot) = match (language, resource.descriptor) {
            (Language::Msl, _) => (None, Some(self.next_in_metal(table)?)),
            (Language::Wgsl, None) => (None, None),
            (Language::Wgsl, Some((set, binding))) => {
                let slot = if is_combined { binding.saturating_add(SAMPLER_DISTANCE) } else { binding };
                let mut placed = self.declared.iter().map(|(_, other)| other);
                if let Some(other) = placed.find(|other| (other.group, other.slot) == (Some(set), Some(slot))) {
                    return refuse(format!("binding {slot}, which `{}` needs too,", other.name));
                }
                (Some(set), Some(slot))
            }
            (Language::Hlsl, None) => (Some(CONSTANTS_SPACE.into()), Some(0)),
            (Language::Hlsl, Some((set, _))) if set >= CONSTANTS_SPACE.into() => return refuse(format!("set {set}")),
            (Language::Hlsl, Some(_)) if resource.length == Some(0) => {
                return Err(Refusal::new("an array of descriptors without a length").help("give the array a length"));
            }
            // Each element of an array takes a register.
            (Language::Hlsl, Some((set, binding))) => {
                let next = self.next_slots.entry((Some(set), table)).or_default();
                let slot = binding.max(*next);
                *next = slot.saturating_add(resource.length.unwrap_or(1));
                (Some(set), Some(slot))
            }
        };
        Ok(())
    }

    fn next_in_metal(&mut self, table: Table) -> Outcome<u32> {
        let (limit, noun) = match table {
            Table::Textures => (128, "textures"),
            Table::Samplers => (16, "samplers"),
            _ => (31, "buffers"),
        };
        let next = self.next_slots.entry((None, table)).or_default();
        *next += 1;
        if *next > limit { refuse(format!("a shader with more than {limit} {noun}")) } else { Ok(*next - 1) }
    }

    /// Adds what naga's writer will declare of its own accord.
    pub(crate) fn add_implied(&mut self, lowered: &naga::Module, language: Language) -> Outcome<()> {
        match language {
            Language::Wgsl => {}
            Language::Msl => self.add_for_metal(lowered)?,
            Language::Hlsl => self.add_for_direct3d(lowered),
        }
        Ok(())
    }

    fn add_for_metal(&mut self, lowered: &naga::Module) -> Outcome<()> {
        let globals = || lowered.global_variables.iter().map(|(_, global)| (global, &lowered.types[global.ty].inner));
        if globals().any(|(_, ty)| ty.needs_host_buffer_byte_size(&lowered.types)) {
            let slot = self.next_in_metal(Table::Buffers)?;
            self.implied.push(Resource::new("_buffer_sizes", Kind::BufferSizes, None, slot));
        }
        for ((global, ty), slot) in globals().filter(|(it, _)| it.space == naga::AddressSpace::WorkGroup).zip(0..) {
            let memory = Resource::new(global.name.as_deref().unwrap_or(""), Kind::SharedMemory, None, slot);
            // Metal takes lengths of threadgroup memory in multiples of 16.
            self.implied.push(Resource { size: Some(ty.size(lowered.to_ctx()).next_multiple_of(16)), ..memory });
        }
        Ok(())
    }

    fn add_for_direct3d(&mut self, lowered: &naga::Module) {
        use naga::BuiltIn::{InstanceIndex, NumWorkGroups, VertexIndex};
        let mut inputs = lowered.entry_points.iter().flat_map(|entry| &entry.function.arguments);
        if inputs
            .any(|it| matches!(it.binding, Some(naga::Binding::BuiltIn(VertexIndex | InstanceIndex | NumWorkGroups))))
        {
            self.implied.push(Resource::new("_NagaConstants", Kind::DrawConstants, Some(CONSTANTS_SPACE), 1));
        }
        let mut sets: Vec<_> =
            self.declared.iter().filter(|(_, it)| it.kind.is_sampler()).filter_map(|(_, it)| it.group).collect();
        sets.dedup();
        if !sets.is_empty() {
            let heaps = [
                ("nagaSamplerHeap", Kind::SamplerHeap, SAMPLER_HEAP_SPACE),
                ("nagaComparisonSamplerHeap", Kind::ComparisonSamplerHeap, COMPARISON_SAMPLER_HEAP_SPACE),
            ];
            self.implied.extend(heaps.map(|(name, kind, space)| Resource {
                length: Some(SAMPLER_HEAP_LENGTH),
                ..Resource::new(name, kind, Some(space), 0)
            }));
        }
        for set in sets {
            let name = format!("nagaGroup{set}SamplerIndexArray");
            self.implied.push(Resource::new(&name, Kind::SamplerIndices, Some(SAMPLER_INDICES_SPACE), set));
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Resource> {
        self.declared.iter().map(|(_, resource)| resource).chain(&self.implied)
    }

    pub(crate) fn into_list(self) -> Vec<Resource> {
        self.declared.into_iter().map(|(_, resource)| resource).chain(self.implied).collect()
    }
}

/// What naga knows the declared resource at `position` by. Only in WGSL does that show in the text.
pub(crate) fn key(position: usize, resource: &Resource, language: Language) -> Option<naga::ResourceBinding> {
    let binding = if language == Language::Wgsl { resource.slot? } else { position as u32 };
    resource.descriptor.map(|(group, _)| naga::ResourceBinding { group, binding })
}
