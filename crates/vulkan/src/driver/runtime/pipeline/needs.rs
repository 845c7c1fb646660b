//! What a variant needs of the device, and of the resources that are bound for it.

use ash::vk;
use seedance_blob::{Binding, Blob, ImageDimension, PipelineLayout, PolygonMode, Stage, Variant};

use crate::Shape;
use crate::driver::runtime::group::Bound;
use crate::driver::runtime::{Context, Texture, listed, texels};
use crate::error::{Result, ensure};

/// The features, extensions and subgroup operations that the variant needs and the device lacks.
pub(super) fn check_device(context: &Context, blob: &Blob<'_>, variant: Variant<'_>) -> Result<()> {
    let (enabled, state) = (&context.enabled, blob.state());
    let blends_differ = state.color.windows(2).any(|pair| pair[0].blend != pair[1].blend);
    let of_state = [(state.polygon_mode != PolygonMode::Fill, "fillModeNonSolid"), (blends_differ, "independentBlend")];
    let of_state = of_state.into_iter().filter(|&(needed, feature)| needed && enabled.lacks(feature));
    let mut missing: Vec<&str> = of_state.map(|(_, feature)| feature).collect();
    let operations = format!("{:?}", context.adapter.subgroup_operations);
    let has_operation = |name: &str| {
        let name = name.trim_start_matches("VK_SUBGROUP_FEATURE_").replace("_BIT", "");
        operations.split(" | ").any(|known| known.trim_end_matches("_KHR") == name.trim_end_matches("_KHR"))
    };
    for shader in variant.shaders() {
        ensure!(!shader.stage().is_for_rays(), Misuse, "`{}` traces rays, which this library does not", blob.name());
        let needs = &shader.reflection().requirements;
        let stage = vk::ShaderStageFlags::from_raw(shader.stage().to_vulkan());
        let has_subgroups = context.adapter.subgroup_stages.contains(stage);
        let features = needs.features.iter().filter(|name| enabled.lacks(name));
        let extensions = needs.extensions.iter().filter(|name| !enabled.has_extension(name));
        let operations = needs.subgroup_operations.iter().filter(|name| !(has_subgroups && has_operation(name)));
        missing.extend(features.chain(extensions).chain(operations).map(String::as_str));
        check_workgroup(context, blob, variant, shader.reflection())?;
    }
    missing.sort_unstable();
    missing.dedup();
    ensure!(missing.is_empty(), Unsupported, "{}, which `{}` needs", listed(missing), blob.name());
    Ok(())
}

fn check_workgroup(
    context: &Context,
    blob: &Blob<'_>,
    variant: Variant<'_>,
    reflection: &seedance_blob::Reflection,
) -> Result<()> {
    let (Stage::Compute, Some(size), []) = (reflection.stage, reflection.workgroup_size, variant.specialization())
    else {
        return Ok(());
    };
    let (limits, size) = (&context.adapter.limits, size.map(|side| side.default_value().unwrap_or(1)));
    let fits = size.iter().zip(limits.max_compute_work_group_size).all(|(&side, most)| side <= most)
        && size.into_iter().fold(1, u32::saturating_mul) <= limits.max_compute_work_group_invocations;
    ensure!(fits, Unsupported, "workgroups of {size:?}, which `{}` needs", blob.name());
    Ok(())
}

pub(super) fn check_limits(context: &Context, name: &str, layout: &PipelineLayout) -> Result<()> {
    let limits = &context.adapter.limits;
    for limit in layout.raised_limits() {
        let most = match limit.name {
            "maxBoundDescriptorSets" => limits.max_bound_descriptor_sets,
            "maxDescriptorSetUniformBuffersDynamic" => limits.max_descriptor_set_uniform_buffers_dynamic,
            "maxDescriptorSetStorageBuffersDynamic" => limits.max_descriptor_set_storage_buffers_dynamic,
            "maxPushConstantsSize" => limits.max_push_constants_size,
            // Attributes are checked one by one.
            _ => continue,
        };
        ensure!(limit.needed <= most.into(), Unsupported, "a {} of {}, which `{name}` needs", limit.name, limit.needed);
    }
    Ok(())
}

/// Whether what is bound suits the shader's declaration.
pub(in crate::driver::runtime) fn check_bound(declared: &Binding, bound: &Bound) -> Result<()> {
    let (buffer, size) = match bound {
        Bound::Buffer(buffer, bytes) => (buffer, bytes.end - bytes.start),
        Bound::Array(array) => (&array.buffer, array.element_size),
        Bound::Texture(texture, sampler) => return check_texture(declared, texture, sampler.map(|it| it.compares())),
        Bound::Texels(buffer, format) => return check_format(declared, &buffer.0.name, *format),
        Bound::Sampler(_) => return Ok(()),
    };
    let needed = declared.block.as_ref().and_then(|block| block.members.iter().map(|it| it.offset + it.size).max());
    let (name, needed) = (&declared.name, needed.unwrap_or(0));
    ensure!(needed <= size, Misuse, "`{name}` needs {needed} bytes, and `{}` gives it {size}", buffer.0.name);
    Ok(())
}

fn check_texture(declared: &Binding, texture: &Texture, compares: Option<bool>) -> Result<()> {
    let (Some(image), about, name) = (&declared.image, &texture.0.about, &declared.name) else { return Ok(()) };
    let kind = match about.shape {
        Shape::D2 { .. } if image.dimension == ImageDimension::Subpass => (ImageDimension::Subpass, false),
        Shape::D1 { .. } => (ImageDimension::D1, false),
        Shape::D1Array { .. } => (ImageDimension::D1, true),
        Shape::D2 { .. } => (ImageDimension::D2, false),
        Shape::D2Array { .. } => (ImageDimension::D2, true),
        Shape::D3 { .. } => (ImageDimension::D3, false),
        Shape::Cube { .. } => (ImageDimension::Cube, false),
        Shape::CubeArray { .. } => (ImageDimension::Cube, true),
    };
    let is_multisampled = about.samples != vk::SampleCountFlags::TYPE_1;
    let fits = kind == (image.dimension, image.arrayed) && is_multisampled == image.multisampled;
    let (given, shape) = (texture.name(), about.shape);
    ensure!(fits, Misuse, "`{name}` is declared with another shape or samples than `{given}`, a {shape:?}");
    let compares_well = compares.is_none_or(|it| it == image.shadow && (!it || texels::has_depth(about.format)));
    ensure!(compares_well, Misuse, "`{name}` needs depths and a sampler that compares if, and only if, it is a shadow");
    check_format(declared, given, about.format)
}

fn check_format(declared: &Binding, given: &str, format: vk::Format) -> Result<()> {
    let fits = declared.image.as_ref().is_none_or(|image| {
        image.format.is_none_or(|exact| exact.to_vulkan() == format.as_raw())
            && super::integer_sign(image.scalar) == texels::integer_sign(format)
    });
    ensure!(fits, Misuse, "`{}` is declared with other texels than the {format:?} of `{given}`", declared.name);
    Ok(())
}
