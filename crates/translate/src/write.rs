//! Has naga validate its module and write it.

use naga::back::{hlsl, msl, wgsl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use seedance_source::{Pos, Span};

use crate::Language;
use crate::refusal::{Outcome, Refusal};
use crate::resources::{self, Kind, Resource, Resources, Table};
use crate::survey::Survey;

/// GLSL takes derivatives anywhere, and leaves it to the author that the neighbours are there too.
const ALLOW_DERIVATIVES: &str = "diagnostic(off, derivative_uniformity);\n\n";

/// The text, and the name of the entry point in it.
pub(crate) fn text(
    module: &naga::Module,
    resources: &Resources,
    survey: &Survey,
    language: Language,
) -> Outcome<(String, String)> {
    let info = validator(language).validate(module).map_err(|error| {
        let innermost = error.spans().filter_map(|(span, _)| span.to_range()).last();
        let span = innermost.map_or(Span::NONE, |range| Span::new(Pos(range.start as u32), Pos(range.end as u32)));
        Refusal::by_naga("this code", error.as_inner()).or_at(span)
    })?;
    match language {
        Language::Wgsl => write_wgsl(module, &info, survey),
        Language::Msl => write_msl(module, &info, resources, survey),
        Language::Hlsl => write_hlsl(module, &info, resources, survey),
    }
}

fn validator(language: Language) -> Validator {
    let capabilities: Capabilities = match language {
        Language::Wgsl => wgsl::supported_capabilities(),
        Language::Msl => msl::supported_capabilities(),
        Language::Hlsl => hlsl::supported_capabilities(),
    };
    Validator::new(ValidationFlags::all(), capabilities)
}

fn refused(error: impl std::error::Error) -> Refusal {
    Refusal::by_naga("this shader", &error)
}

/// The text is read back, since WGSL has rules that naga's module does not.
fn write_wgsl(module: &naga::Module, info: &ModuleInfo, survey: &Survey) -> Outcome<(String, String)> {
    let mut text = wgsl::write_string(module, info, wgsl::WriterFlags::empty()).map_err(refused)?;
    if survey.takes_derivatives && module.entry_points[0].stage == naga::ShaderStage::Fragment {
        text.insert_str(0, ALLOW_DERIVATIVES);
    }
    let mut read = naga::front::wgsl::parse_str(&text).map_err(refused)?;
    validator(Language::Wgsl).validate(&read).map_err(|error| refused(error.into_inner()))?;
    Ok((text, read.entry_points.remove(0).name))
}

fn keyed(resources: &Resources, language: Language) -> impl Iterator<Item = (naga::ResourceBinding, &Resource)> {
    let all = resources.iter().enumerate();
    all.filter_map(move |(position, it)| Some((resources::key(position, it, language)?, it)))
}

fn write_msl(
    module: &naga::Module,
    info: &ModuleInfo,
    resources: &Resources,
    survey: &Survey,
) -> Outcome<(String, String)> {
    let slot = |resource: &Resource| resource.slot.map(|slot| slot as msl::Slot);
    let slot_of = |kind| resources.iter().find(|resource| resource.kind == kind).and_then(slot);
    let target = |resource: &Resource| {
        let slot_in = |table| slot(resource).filter(|_| resource.table(Language::Msl) == table);
        msl::BindTarget {
            buffer: slot_in(Table::Buffers),
            texture: slot_in(Table::Textures),
            sampler: slot_in(Table::Samplers).map(msl::BindSamplerTarget::Resource),
            external_texture: None,
            mutable: matches!(
                resource.kind,
                Kind::StorageBuffer | Kind::StorageTexture | Kind::WriteOnlyStorageTexture
            ),
        }
    };
    let slots = msl::EntryPointResources {
        resources: keyed(resources, Language::Msl).map(|(key, resource)| (key, target(resource))).collect(),
        immediates_buffer: slot_of(Kind::PushConstants),
        sizes_buffer: slot_of(Kind::BufferSizes),
    };
    let options = msl::Options {
        lang_version: (3, 2),
        per_entry_point_map: [(module.entry_points[0].name.clone(), slots)].into(),
        fake_missing_bindings: false,
        zero_initialize_workgroup_memory: survey.clears_shared_memory,
        force_loop_bounding: false,
        ..Default::default()
    };
    let pipeline = msl::PipelineOptions {
        allow_and_force_point_size: survey.writes_point_size,
        ..msl::PipelineOptions::default()
    };
    let (text, mut written) = msl::write_string(module, info, &options, &pipeline).map_err(refused)?;
    Ok((text, written.entry_point_names.remove(0).map_err(refused)?))
}

fn write_hlsl(
    module: &naga::Module,
    info: &ModuleInfo,
    resources: &Resources,
    survey: &Survey,
) -> Outcome<(String, String)> {
    let register = |space, register| hlsl::BindTarget { space, register, ..Default::default() };
    let target = |it: &Resource| register(it.group.unwrap_or(0) as u8, it.slot.unwrap_or(0));
    let of_kind = |kind| resources.iter().filter(move |resource| resource.kind == kind).map(target);
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_1,
        binding_map: keyed(resources, Language::Hlsl).map(|(key, resource)| (key, target(resource))).collect(),
        fake_missing_bindings: false,
        special_constants_binding: of_kind(Kind::DrawConstants).next(),
        immediates_target: of_kind(Kind::PushConstants).next(),
        sampler_heap_target: hlsl::SamplerHeapBindTargets {
            standard_samplers: register(resources::SAMPLER_HEAP_SPACE, 0),
            comparison_samplers: register(resources::COMPARISON_SAMPLER_HEAP_SPACE, 0),
        },
        sampler_buffer_binding_map: of_kind(Kind::SamplerIndices)
            .map(|target| (hlsl::SamplerIndexBufferKey { group: target.register }, target))
            .collect(),
        zero_initialize_workgroup_memory: survey.clears_shared_memory,
        restrict_indexing: false,
        force_loop_bounding: false,
        ..Default::default()
    };
    let (mut text, pipeline) = (String::new(), hlsl::PipelineOptions::default());
    let mut written = hlsl::Writer::new(&mut text, &options, &pipeline).write(module, info, None).map_err(refused)?;
    Ok((text, written.entry_point_names.remove(0).map_err(refused)?))
}
