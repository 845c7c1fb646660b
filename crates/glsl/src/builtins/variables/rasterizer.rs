//! What extensions let a shader tell the rasterizer, and ask of it.

use seedance_grammar::Extension::{self, *};
use seedance_grammar::Since;
use seedance_ir::BuiltIn::{self, *};
use seedance_ir::{Scalar, Type};

use super::row::*;
use crate::features::Stages;

const IVEC2: Type = Type::vector(Scalar::I32, 2);
const BEFORE_GEOMETRY: Stages = Stages::VERTEX.and(Stages::TESS_EVALUATION);
const DRAWING: Stages = BEFORE_GEOMETRY
    .and(Stages::TESS_CONTROL)
    .and(Stages::GEOMETRY)
    .and(Stages::MESH)
    .and(Stages::TASK)
    .and(Stages::FRAGMENT);
const ROUTING: Since = Since::only(&[ARB_shader_viewport_layer_array, NV_viewport_array2]);

const fn fragment(extension: Extension, built_in: BuiltIn, ty: Type) -> Row {
    of_fragment(built_in, ty).since(Since::only(&[extension]))
}

const fn amd(built_in: BuiltIn, ty: Type) -> Row {
    fragment(AMD_shader_explicit_vertex_parameter, built_in, ty)
}

const fn int(extension: Extension, built_in: BuiltIn) -> Row {
    Row::new(built_in, Type::I32).since(Since::only(&[extension]))
}

variables! {
    /// The view that is being drawn.
    gl_ViewIndex: int(EXT_multiview, ViewIndex).input(DRAWING);
    /// The same as `gl_ViewIndex`, unsigned.
    gl_ViewID_OVR: int(OVR_multiview, ViewIndex).input(DRAWING).derived(|builder, view| builder.convert(view, Scalar::U32));
    /// Which device of its group runs the shader.
    gl_DeviceIndex: int(EXT_device_group, DeviceIndex).input(Stages::ALL);

    /// The layer of the framebuffer that the primitive goes to.
    gl_Layer: Row::new(Layer, Type::I32).output(BEFORE_GEOMETRY).since(ROUTING);
    /// The viewport that the primitive goes to.
    gl_ViewportIndex: Row::new(ViewportIndex, Type::I32).output(BEFORE_GEOMETRY).since(ROUTING);
    /// A bit for each viewport that the primitive goes to.
    gl_ViewportMask: int(NV_viewport_array2, ViewportMaskNV).array(UNSIZED)
        .output(BEFORE_GEOMETRY.and(Stages::GEOMETRY));

    /// How many pixels each of the primitive's fragments should cover, as `gl_ShadingRateFlag…` bits.
    gl_PrimitiveShadingRateEXT: int(EXT_fragment_shading_rate, PrimitiveShadingRateKHR).output(Stages::VERTEX.and(Stages::GEOMETRY));
    /// How many pixels this fragment covers, as `gl_ShadingRateFlag…` bits.
    gl_ShadingRateEXT: fragment(EXT_fragment_shading_rate, ShadingRateKHR, Type::I32);
    /// The fragment's width and height, in pixels.
    gl_FragSizeEXT: fragment(EXT_fragment_invocation_density, FragSizeEXT, IVEC2);
    /// The most invocations that one pixel of a primitive gets.
    gl_FragInvocationCountEXT: fragment(EXT_fragment_invocation_density, FragInvocationCountEXT, Type::I32);
    /// The same as `gl_FragSizeEXT`.
    gl_FragmentSizeNV: fragment(NV_shading_rate_image, FragSizeEXT, IVEC2);
    /// The same as `gl_FragInvocationCountEXT`.
    gl_InvocationsPerPixelNV: fragment(NV_shading_rate_image, FragInvocationCountEXT, Type::I32);
    /// Whether the primitive covers all of the pixel.
    gl_FragFullyCoveredNV: fragment(NV_conservative_raster_underestimation, FullyCoveredEXT, Type::BOOL);
    /// The reference for the stencil test, in place of the pipeline's.
    gl_FragStencilRefARB: int(ARB_shader_stencil_export, FragStencilRefEXT).output(Stages::FRAGMENT);

    /// The weight of each vertex at this fragment, with perspective.
    gl_BaryCoordEXT: fragment(EXT_fragment_shader_barycentric, BaryCoordKHR, VEC3);
    /// The weight of each vertex at this fragment, on the screen.
    gl_BaryCoordNoPerspEXT: fragment(EXT_fragment_shader_barycentric, BaryCoordNoPerspKHR, VEC3);
    /// The same as `gl_BaryCoordEXT`.
    gl_BaryCoordNV: fragment(NV_fragment_shader_barycentric, BaryCoordKHR, VEC3);
    /// The same as `gl_BaryCoordNoPerspEXT`.
    gl_BaryCoordNoPerspNV: fragment(NV_fragment_shader_barycentric, BaryCoordNoPerspKHR, VEC3);
    /// The weights of two vertices at the pixel's centre, with perspective.
    gl_BaryCoordSmoothAMD: amd(BaryCoordSmoothAMD, VEC2);
    /// `gl_BaryCoordSmoothAMD` at the centroid.
    gl_BaryCoordSmoothCentroidAMD: amd(BaryCoordSmoothCentroidAMD, VEC2);
    /// `gl_BaryCoordSmoothAMD` at this sample.
    gl_BaryCoordSmoothSampleAMD: amd(BaryCoordSmoothSampleAMD, VEC2);
    /// The weights of two vertices at the pixel's centre, on the screen.
    gl_BaryCoordNoPerspAMD: amd(BaryCoordNoPerspAMD, VEC2);
    /// `gl_BaryCoordNoPerspAMD` at the centroid.
    gl_BaryCoordNoPerspCentroidAMD: amd(BaryCoordNoPerspCentroidAMD, VEC2);
    /// `gl_BaryCoordNoPerspAMD` at this sample.
    gl_BaryCoordNoPerspSampleAMD: amd(BaryCoordNoPerspSampleAMD, VEC2);
    /// What the weights anywhere in the pixel can be worked out from.
    gl_BaryCoordPullModelAMD: amd(BaryCoordPullModelAMD, VEC3);
}
