//! The named integers that extensions add.

use seedance_grammar::Extension::{self, *};
use seedance_grammar::Since;
use seedance_ir::Mode;
use seedance_source::{Diagnostic, Name, Span};

use crate::checker::Checker;
use crate::scope::Symbol;

pub(super) struct Group {
    pub(super) since: Since,
    is_signed: bool,
    /// What a shader that names one of them declares by that.
    mode: Option<Mode>,
    values: &'static [(&'static str, i32)],
}

const fn uints(extensions: &[Extension], values: &'static [(&'static str, i32)]) -> Group {
    Group { since: Since::only(extensions), is_signed: false, mode: None, values }
}

const fn ints(extensions: &[Extension], values: &'static [(&'static str, i32)]) -> Group {
    Group { is_signed: true, ..uints(extensions, values) }
}

impl Group {
    const fn implying(self, mode: Mode) -> Self {
        Self { mode: Some(mode), ..self }
    }
}

/// Shaders mix the constants of these freely.
const RAYS: &[Extension] = &[EXT_ray_tracing, EXT_ray_query, NV_ray_tracing, NV_displacement_micromap];

#[rustfmt::skip]
static GROUPS: &[Group] = &[
    uints(RAYS, &[
        ("gl_RayFlagsNoneEXT", 0), ("gl_RayFlagsOpaqueEXT", 1), ("gl_RayFlagsNoOpaqueEXT", 2),
        ("gl_RayFlagsTerminateOnFirstHitEXT", 4), ("gl_RayFlagsSkipClosestHitShaderEXT", 8),
        ("gl_RayFlagsCullBackFacingTrianglesEXT", 16), ("gl_RayFlagsCullFrontFacingTrianglesEXT", 32),
        ("gl_RayFlagsCullOpaqueEXT", 64), ("gl_RayFlagsCullNoOpaqueEXT", 128),
    ]),
    uints(RAYS, &[
        ("gl_RayFlagsNoneNV", 0), ("gl_RayFlagsOpaqueNV", 1), ("gl_RayFlagsNoOpaqueNV", 2),
        ("gl_RayFlagsTerminateOnFirstHitNV", 4), ("gl_RayFlagsSkipClosestHitShaderNV", 8),
        ("gl_RayFlagsCullBackFacingTrianglesNV", 16), ("gl_RayFlagsCullFrontFacingTrianglesNV", 32),
        ("gl_RayFlagsCullOpaqueNV", 64), ("gl_RayFlagsCullNoOpaqueNV", 128),
    ]),
    uints(&[EXT_ray_flags_primitive_culling], &[("gl_RayFlagsSkipTrianglesEXT", 256), ("gl_RayFlagsSkipAABBEXT", 512)])
        .implying(Mode::PrimitiveCulling),
    uints(&[NV_linear_swept_spheres], &[("gl_RayFlagsSkipBuiltinPrimitivesNV", 256)]).implying(Mode::PrimitiveCulling),
    uints(&[EXT_opacity_micromap], &[("gl_RayFlagsForceOpacityMicromap2StateEXT", 1024)]).implying(Mode::MicromapFlags),
    uints(RAYS, &[("gl_HitKindFrontFacingTriangleEXT", 0xFE), ("gl_HitKindBackFacingTriangleEXT", 0xFF)]),
    uints(RAYS, &[
        ("gl_RayQueryCandidateIntersectionEXT", 0), ("gl_RayQueryCommittedIntersectionEXT", 1),
        ("gl_RayQueryCommittedIntersectionNoneEXT", 0), ("gl_RayQueryCommittedIntersectionTriangleEXT", 1),
        ("gl_RayQueryCommittedIntersectionGeneratedEXT", 2),
        ("gl_RayQueryCandidateIntersectionTriangleEXT", 0), ("gl_RayQueryCandidateIntersectionAABBEXT", 1),
    ]),
    ints(&[EXT_fragment_shading_rate], &[
        ("gl_ShadingRateFlag2VerticalPixelsEXT", 1), ("gl_ShadingRateFlag4VerticalPixelsEXT", 2),
        ("gl_ShadingRateFlag2HorizontalPixelsEXT", 4), ("gl_ShadingRateFlag4HorizontalPixelsEXT", 8),
    ]),
    ints(&[KHR_memory_scope_semantics], &[
        ("gl_ScopeDevice", 1), ("gl_ScopeWorkgroup", 2), ("gl_ScopeSubgroup", 3), ("gl_ScopeInvocation", 4),
        ("gl_ScopeQueueFamily", 5), ("gl_ScopeShaderCallEXT", 6),
        ("gl_SemanticsRelaxed", 0), ("gl_SemanticsAcquire", 0x2), ("gl_SemanticsRelease", 0x4),
        ("gl_SemanticsAcquireRelease", 0x8), ("gl_SemanticsMakeAvailable", 0x2000),
        ("gl_SemanticsMakeVisible", 0x4000), ("gl_SemanticsVolatile", 0x8000),
        ("gl_StorageSemanticsNone", 0), ("gl_StorageSemanticsBuffer", 0x40), ("gl_StorageSemanticsShared", 0x100),
        ("gl_StorageSemanticsImage", 0x800), ("gl_StorageSemanticsOutput", 0x1000),
    ]),
    ints(&[KHR_cooperative_matrix], &[
        ("gl_MatrixUseA", 0), ("gl_MatrixUseB", 1), ("gl_MatrixUseAccumulator", 2),
        ("gl_CooperativeMatrixLayoutRowMajor", 0), ("gl_CooperativeMatrixLayoutColumnMajor", 1),
        ("gl_MatrixOperandsSaturatingAccumulation", 0x10),
    ]),
    ints(&[NV_cooperative_matrix2], &[
        ("gl_CooperativeMatrixClampModeUndefinedNV", 0), ("gl_CooperativeMatrixClampModeConstantNV", 1),
        ("gl_CooperativeMatrixClampModeClampToEdgeNV", 2), ("gl_CooperativeMatrixClampModeRepeatNV", 3),
        ("gl_CooperativeMatrixClampModeMirrorRepeatNV", 4),
        ("gl_CooperativeMatrixReduceRowNV", 1), ("gl_CooperativeMatrixReduceColumnNV", 2),
        ("gl_CooperativeMatrixReduceRowAndColumnNV", 3), ("gl_CooperativeMatrixReduce2x2NV", 4),
    ]),
    ints(&[NV_cluster_acceleration_structure], &[("gl_ClusterIDNoneNV", -1)]),
];

pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
    GROUPS.iter().flat_map(|group| group.values).map(|&(name, _)| name)
}

pub(super) fn find(name: &str) -> Option<(&'static Group, i32)> {
    GROUPS.iter().find_map(|group| Some((group, group.values.iter().find(|row| row.0 == name)?.1)))
}

impl Checker<'_> {
    pub(super) fn named_constant(&mut self, name: Name) -> Option<Symbol> {
        let (group, value) = find(self.text(name)).filter(|(group, _)| self.dialect.has(group.since))?;
        group.mode.into_iter().for_each(|mode| self.add_mode(mode));
        let constants = &mut self.module.constants;
        let constant = if group.is_signed { constants.i32(value) } else { constants.u32(value as u32) };
        Some(Symbol::Constant(self.constant_value(constant)))
    }

    pub(super) fn explain_missing_constant(&self, name: &str, span: Span) -> Option<Diagnostic> {
        find(name).map(|(group, _)| self.unavailable(group.since, span, &format!("`{name}`")))
    }
}
