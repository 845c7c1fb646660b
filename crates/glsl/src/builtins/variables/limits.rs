//! The `gl_Max…` constants. A shader is not compiled for one device, so they have the values that glslc gives them.

use seedance_ir::{Scalar, Type};
use seedance_source::Name;

use crate::checker::Checker;
use crate::interface::{MAX_MESH_VIEWS, MAX_PATCH_VERTICES};
use crate::scope::Symbol;

/// Each value, and the names that have it without their `gl_Max`.
#[rustfmt::skip]
const MAXIMA: &[(&[i32], &[&str])] = &[
    (&[0], &["FragmentAtomicCounterBuffers", "GeometryAtomicCounterBuffers", "GeometryAtomicCounters",
        "GeometryImageUniforms", "ImageSamples", "TessControlAtomicCounterBuffers", "TessControlAtomicCounters",
        "TessControlImageUniforms", "TessEvaluationAtomicCounterBuffers", "TessEvaluationAtomicCounters",
        "TessEvaluationImageUniforms", "VertexAtomicCounterBuffers", "VertexAtomicCounters",
        "VertexImageUniforms"]),
    (&[1], &["AtomicCounterBindings", "CombinedAtomicCounterBuffers", "ComputeAtomicCounterBuffers",
        "DualSourceDrawBuffersEXT"]),
    (&[2], &["TextureUnits"]),
    (&[4], &["Samples", "TransformFeedbackBuffers"]),
    (&[6], &["ClipPlanes"]),
    (&[7], &["ProgramTexelOffset"]),
    (&[8], &["ClipDistances", "CombinedAtomicCounters", "CombinedClipAndCullDistances", "CombinedImageUniforms",
        "CombinedImageUnitsAndFragmentOutputs", "CombinedShaderOutputResources", "ComputeAtomicCounters",
        "ComputeImageUniforms", "CullDistances", "DrawBuffers", "FragmentAtomicCounters", "FragmentImageUniforms",
        "ImageUnits", "Lights", "TextureCoords"]),
    (&[15], &["FragmentInputVectors", "VaryingVectors"]),
    (&[16], &["ComputeTextureImageUnits", "GeometryTextureImageUnits", "TessControlTextureImageUnits",
        "TessEvaluationTextureImageUnits", "TextureImageUnits", "VertexAttribs", "VertexOutputVectors",
        "VertexTextureImageUnits", "Viewports"]),
    (&[32], &["AtomicCounterBufferSize"]),
    (&[60], &["GeometryVaryingComponents", "VaryingComponents", "VaryingFloats"]),
    (&[64], &["GeometryInputComponents", "TessGenLevel", "TransformFeedbackInterleavedComponents",
        "VertexOutputComponents"]),
    (&[80], &["CombinedTextureImageUnits"]),
    (&[120], &["TessPatchComponents"]),
    (&[128], &["FragmentInputComponents", "GeometryOutputComponents", "TessControlInputComponents",
        "TessControlOutputComponents", "TessEvaluationInputComponents", "TessEvaluationOutputComponents"]),
    (&[256], &["FragmentUniformVectors", "GeometryOutputVertices", "VertexUniformVectors"]),
    (&[512], &["ComputeUniformComponents", "GeometryUniformComponents"]),
    (&[1024], &["FragmentUniformComponents", "GeometryTotalOutputComponents", "TessControlUniformComponents",
        "TessEvaluationUniformComponents"]),
    (&[4096], &["TessControlTotalOutputComponents", "VertexUniformComponents"]),
    (&[MAX_PATCH_VERTICES as i32], &["PatchVertices"]),
    (&[1024, 1024, 64], &["ComputeWorkGroupSize"]),
    (&[MAX_MESH_VIEWS as i32], &["MeshViewCountNV"]),
    (&[256], &["MeshOutputVerticesNV"]),
    (&[512], &["MeshOutputPrimitivesNV"]),
    (&[32, 1, 1], &["MeshWorkGroupSizeNV", "TaskWorkGroupSizeNV"]),
    (&[65535; 3], &["ComputeWorkGroupCount"]),
];

impl Checker<'_> {
    pub(super) fn limit(&mut self, name: Name) -> Option<Symbol> {
        let values = match self.text(name) {
            "gl_MinProgramTexelOffset" => &[-8],
            text => {
                text.strip_prefix("gl_Max").and_then(|rest| MAXIMA.iter().find(|(_, names)| names.contains(&rest)))?.0
            }
        };
        let constants = &mut self.module.constants;
        let constant = match values.iter().map(|&value| constants.i32(value)).collect::<Vec<_>>()[..] {
            [only] => only,
            ref parts => constants.composite(Type::vector(Scalar::I32, parts.len() as u8), parts),
        };
        Some(Symbol::Constant(self.constant_value(constant)))
    }
}
