//! Which words are keywords in which versions. The names of types are not here: they are identifiers.

use crate::Extension::*;
use crate::ast::{Precision, QualifierKeyword as Q, SpirvQualifier as S};
use crate::parser::Terminal as T;
use crate::{Dialect, Since};

/// A word that is not an identifier in every version.
pub(crate) struct Keyword {
    pub(crate) terminal: T,
    pub(crate) since: Since,
    /// Where `since` does not hold and this does, the word may not be used at all.
    pub(crate) reserved: Since,
}

const NEVER: Since = Since::only(&[]);
const ES_300: Since = Since::new(Since::NEVER, 300);
const SPIRV: Since = Since::only(&[EXT_spirv_intrinsics]);
const GLSL_130: Since = Since::new(130, 300);
const LAYOUT: Since = Since::new(140, 300).or(&[
    ARB_explicit_attrib_location,
    ARB_shading_language_420pack,
    ARB_uniform_buffer_object,
    ARB_separate_shader_objects,
]);
const MEMORY: Since = Since::new(420, 310).or(&[ARB_shader_image_load_store, ARB_shader_storage_buffer_object]);
const SCOPES: Since = Since::only(&[KHR_memory_scope_semantics]);
const BUFFER: Since = Since::new(430, 310).or(&[ARB_shader_storage_buffer_object]);
const SHARED: Since = Since::new(420, 310).or(&[ARB_compute_shader]);
const NO_PERSPECTIVE: Since = Since::desktop(130).or(&[NV_shader_noperspective_interpolation]);
const SAMPLE: Since = Since::new(400, 320).or(&[ARB_gpu_shader5, OES_shader_multisample_interpolation]);
const PRECISE: Since = Since::new(400, 320).or(&[ARB_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5]);
const PATCH: Since =
    Since::new(400, 320).or(&[ARB_tessellation_shader, EXT_tessellation_shader, OES_tessellation_shader]);
const RAYS: Since = Since::only(&[EXT_ray_tracing, NV_ray_tracing]);
const NV_RAYS: Since = Since::only(&[NV_ray_tracing]);
const MESHES: Since = Since::only(&[EXT_mesh_shader]);
const NV_MESHES: Since = Since::only(&[NV_mesh_shader]);

/// Whether `word` is a keyword or is reserved, in any version.
pub fn is_keyword(word: &str) -> bool {
    Keyword::find(word).is_some()
}

impl Keyword {
    pub(crate) fn find(word: &str) -> Option<Keyword> {
        let keyword = |terminal, since| Keyword { terminal, since, reserved: NEVER };
        let always = |terminal| keyword(terminal, Since::ALWAYS);
        let qualifier = |qualifier, since, reserved| Keyword { terminal: T::Qualifier(qualifier), since, reserved };
        let reserved = |reserved| Keyword { terminal: T::Name, since: NEVER, reserved };
        Some(match word {
            "true" => always(T::Bool(true)),
            "false" => always(T::Bool(false)),
            "if" => always(T::If),
            "else" => always(T::Else),
            "for" => always(T::For),
            "while" => always(T::While),
            "do" => always(T::Do),
            "break" => always(T::Break),
            "continue" => always(T::Continue),
            "return" => always(T::Return),
            "discard" => always(T::Discard),
            "struct" => always(T::Struct),
            "precision" => always(T::Precision),
            "lowp" => always(T::PrecisionQualifier(Precision::Low)),
            "mediump" => always(T::PrecisionQualifier(Precision::Medium)),
            "highp" => always(T::PrecisionQualifier(Precision::High)),
            "const" => always(T::Qualifier(Q::Const)),
            "in" => always(T::Qualifier(Q::In)),
            "out" => always(T::Qualifier(Q::Out)),
            "inout" => always(T::Qualifier(Q::InOut)),
            "uniform" => always(T::Qualifier(Q::Uniform)),
            "attribute" => always(T::Qualifier(Q::Attribute)),
            "varying" => always(T::Qualifier(Q::Varying)),
            "invariant" => always(T::Qualifier(Q::Invariant)),
            "nonuniformEXT" => always(T::Qualifier(Q::NonUniform)),
            "pervertexEXT" | "pervertexNV" => always(T::Qualifier(Q::PerVertex)),
            "__explicitInterpAMD" => always(T::Qualifier(Q::ExplicitInterpolation)),
            "tileImageEXT" => always(T::Qualifier(Q::TileImage)),
            "switch" => keyword(T::Switch, GLSL_130),
            "case" => keyword(T::Case, GLSL_130),
            "default" => keyword(T::Default, GLSL_130),
            "layout" => keyword(T::Layout, LAYOUT),
            "centroid" => qualifier(Q::Centroid, Since::new(120, 300), NEVER),
            "flat" => qualifier(Q::Flat, GLSL_130, NEVER),
            "smooth" => qualifier(Q::Smooth, GLSL_130, NEVER),
            "noperspective" => qualifier(Q::NoPerspective, NO_PERSPECTIVE, ES_300),
            "sample" => qualifier(Q::Sample, SAMPLE, ES_300),
            "patch" => qualifier(Q::Patch, PATCH, ES_300),
            "precise" => qualifier(Q::Precise, PRECISE, Since::new(Since::NEVER, 310)),
            "buffer" => qualifier(Q::Buffer, BUFFER, NEVER),
            "shared" => qualifier(Q::Shared, SHARED, NEVER),
            "coherent" => qualifier(Q::Coherent, MEMORY, ES_300),
            "devicecoherent" => qualifier(Q::DeviceCoherent, SCOPES, Since::ALWAYS),
            "queuefamilycoherent" => qualifier(Q::QueueFamilyCoherent, SCOPES, Since::ALWAYS),
            "workgroupcoherent" => qualifier(Q::WorkgroupCoherent, SCOPES, Since::ALWAYS),
            "subgroupcoherent" => qualifier(Q::SubgroupCoherent, SCOPES, Since::ALWAYS),
            "shadercallcoherent" => qualifier(Q::ShaderCallCoherent, Since::only(&[EXT_ray_tracing]), Since::ALWAYS),
            "nonprivate" => qualifier(Q::NonPrivate, SCOPES, NEVER),
            "nontemporal" => qualifier(Q::Nontemporal, Since::only(&[EXT_nontemporal_keyword]), NEVER),
            "restrict" => qualifier(Q::Restrict, MEMORY, ES_300),
            "readonly" => qualifier(Q::ReadOnly, MEMORY, ES_300),
            "writeonly" => qualifier(Q::WriteOnly, MEMORY, ES_300),
            "volatile" => qualifier(Q::Volatile, MEMORY, Since::ALWAYS),
            "rayPayloadEXT" => qualifier(Q::RayPayload, RAYS, NEVER),
            "rayPayloadNV" => qualifier(Q::RayPayload, NV_RAYS, NEVER),
            "rayPayloadInEXT" => qualifier(Q::RayPayloadIn, RAYS, NEVER),
            "rayPayloadInNV" => qualifier(Q::RayPayloadIn, NV_RAYS, NEVER),
            "callableDataEXT" => qualifier(Q::CallableData, RAYS, NEVER),
            "callableDataNV" => qualifier(Q::CallableData, NV_RAYS, NEVER),
            "callableDataInEXT" => qualifier(Q::CallableDataIn, RAYS, NEVER),
            "callableDataInNV" => qualifier(Q::CallableDataIn, NV_RAYS, NEVER),
            "hitAttributeEXT" => qualifier(Q::HitAttribute, RAYS, NEVER),
            "hitAttributeNV" => qualifier(Q::HitAttribute, NV_RAYS, NEVER),
            "hitObjectAttributeEXT" => {
                qualifier(Q::HitObjectAttribute, Since::only(&[EXT_shader_invocation_reorder]), NEVER)
            }
            "hitObjectAttributeNV" => {
                qualifier(Q::HitObjectAttributeNv, Since::only(&[NV_shader_invocation_reorder]), NEVER)
            }
            "taskPayloadSharedEXT" => qualifier(Q::TaskPayload, MESHES, NEVER),
            "perprimitiveEXT" => qualifier(Q::PerPrimitive, MESHES, NEVER),
            "perprimitiveNV" => qualifier(Q::PerPrimitive, NV_MESHES, NEVER),
            "perviewNV" => qualifier(Q::PerView, NV_MESHES, NEVER),
            "taskNV" => qualifier(Q::TaskMemory, NV_MESHES, NEVER),

            "inline" | "noinline" => {
                Keyword { since: Since::only(&[EXT_function_control_attributes]), ..reserved(Since::ALWAYS) }
            }
            "spirv_instruction" => keyword(T::SpirvQualifier(S::Instruction), SPIRV),
            "spirv_execution_mode" => keyword(T::SpirvQualifier(S::ExecutionMode), SPIRV),
            "spirv_execution_mode_id" => keyword(T::SpirvQualifier(S::ExecutionModeId), SPIRV),
            "spirv_decorate" => keyword(T::SpirvQualifier(S::Decorate), SPIRV),
            "spirv_decorate_id" => keyword(T::SpirvQualifier(S::DecorateId), SPIRV),
            "spirv_decorate_string" => keyword(T::SpirvQualifier(S::DecorateString), SPIRV),
            "spirv_storage_class" => keyword(T::SpirvQualifier(S::StorageClass), SPIRV),
            "spirv_type" => keyword(T::SpirvType, SPIRV),
            "spirv_id" => keyword(T::SpirvId, SPIRV),
            "spirv_by_reference" => qualifier(Q::SpirvByReference, SPIRV, NEVER),
            "spirv_literal" => qualifier(Q::SpirvLiteral, SPIRV, NEVER),
            "subroutine" => reserved(Since::new(400, 300)),
            "resource" => reserved(Since::new(420, 300)),
            "superp" => reserved(Since::new(130, 100)),
            "common" | "partition" | "active" | "filter" => reserved(GLSL_130),
            "asm" | "class" | "union" | "enum" | "typedef" | "template" | "this" | "goto" | "public" | "static"
            | "extern" | "external" | "interface" | "long" | "short" | "half" | "fixed" | "unsigned" | "input"
            | "output" | "hvec2" | "hvec3" | "hvec4" | "fvec2" | "fvec3" | "fvec4" | "sampler3DRect" | "sizeof"
            | "cast" | "namespace" | "using" => reserved(Since::ALWAYS),
            _ => return None,
        })
    }
}

/// What a shader in `dialect` must ask for to get a feature, as the end of a sentence.
pub(crate) fn requirement(since: Since, dialect: &Dialect) -> String {
    let (version, suffix) = if dialect.is_es() { (since.es, " es") } else { (since.desktop, "") };
    let version = (version != Since::NEVER).then(|| format!("`#version {version}{suffix}`"));
    let extensions = since.extensions.iter().filter(|extension| extension.exists_in(dialect.profile));
    let ways: Vec<_> =
        version.into_iter().chain(extensions.map(|extension| format!("`{}`", extension.name()))).collect();
    if ways.is_empty() { "desktop GLSL".to_owned() } else { ways.join(" or ") }
}
