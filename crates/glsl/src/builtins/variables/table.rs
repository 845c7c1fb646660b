//! The built-in variables of the language itself.

use seedance_grammar::Extension::*;
use seedance_grammar::Since;
use seedance_ir::BuiltIn::{self, *};
use seedance_ir::{ArrayLength, Type};

use super::row::*;
use crate::features::Stages;

const CLIPPING: Since = Since::desktop(130).or(&[EXT_clip_cull_distance]);
const CULLING: Since = Since::desktop(450).or(&[ARB_cull_distance, EXT_clip_cull_distance]);
const DRAWS: Since = Since::desktop(460);
const ARB_DRAWS: Since = Since::only(&[ARB_shader_draw_parameters]);
const SAMPLES: Since = Since::new(400, 320).or(&[ARB_sample_shading, OES_sample_variables]);
const PRIMITIVES: Since = Since::new(150, 320).or(&[
    EXT_geometry_shader,
    OES_geometry_shader,
    EXT_tessellation_shader,
    OES_tessellation_shader,
]);
const VIEWPORTS: Since = Since::desktop(410).or(&[ARB_viewport_array]);
const DRAWING: Stages = Stages::VERTEX.and(Stages::TASK).and(Stages::MESH);

const fn of_vertex(built_in: BuiltIn) -> Row {
    Row::new(built_in, Type::I32).input(Stages::VERTEX)
}

const fn of_workgroup(built_in: BuiltIn, ty: Type) -> Row {
    Row::new(built_in, ty).input(Stages::WORKGROUPS)
}

const fn levels(built_in: BuiltIn, count: u32) -> Row {
    Row::new(built_in, Type::F32)
        .array(ArrayLength::Fixed(count))
        .input(Stages::TESS_EVALUATION)
        .output(Stages::TESS_CONTROL)
}

variables! {
    /// The vertex's position in clip space.
    gl_Position: Row::new(Position, VEC4).per_vertex();
    /// The width of a point, in pixels.
    gl_PointSize: Row::new(PointSize, Type::F32).per_vertex();
    /// The distance to each clip plane. What is negative is cut off.
    gl_ClipDistance: of_fragment(ClipDistance, Type::F32).array(UNSIZED).per_vertex().since(CLIPPING);
    /// The distance to each cull plane. A primitive that is wholly negative for one is dropped.
    gl_CullDistance: of_fragment(CullDistance, Type::F32).array(UNSIZED).per_vertex().since(CULLING);

    /// The vertex's number, counting from the draw's first vertex or vertex offset.
    gl_VertexIndex: of_vertex(VertexIndex);
    /// The instance's number, counting from the draw's first instance.
    gl_InstanceIndex: of_vertex(InstanceIndex);
    /// OpenGL's name for `gl_VertexIndex`.
    gl_VertexID: of_vertex(VertexIndex).replaced_by("gl_VertexIndex");
    /// OpenGL's name for `gl_InstanceIndex`, which here includes the draw's first instance.
    gl_InstanceID: of_vertex(InstanceIndex).replaced_by("gl_InstanceIndex");
    /// The same as `gl_InstanceID`.
    gl_InstanceIDARB: of_vertex(InstanceIndex).since(Since::only(&[ARB_draw_instanced])).replaced_by("gl_InstanceIndex");
    /// The draw's first vertex or vertex offset.
    gl_BaseVertex: of_vertex(BaseVertex).since(DRAWS);
    /// The draw's first instance.
    gl_BaseInstance: of_vertex(BaseInstance).since(DRAWS);
    /// The draw's number among those of one indirect command.
    gl_DrawID: of_vertex(DrawIndex).input(DRAWING).since(DRAWS);
    /// The same as `gl_BaseVertex`.
    gl_BaseVertexARB: of_vertex(BaseVertex).since(ARB_DRAWS);
    /// The same as `gl_BaseInstance`.
    gl_BaseInstanceARB: of_vertex(BaseInstance).since(ARB_DRAWS);
    /// The same as `gl_DrawID`.
    gl_DrawIDARB: of_vertex(DrawIndex).input(DRAWING).since(ARB_DRAWS);

    /// The number of vertices in the input patch.
    gl_PatchVerticesIn: Row::new(PatchVertices, Type::I32).input(Stages::TESSELLATION);
    /// Which output vertex of the patch, or which run of the geometry shader, this is.
    gl_InvocationID: Row::new(InvocationId, Type::I32).input(Stages::TESS_CONTROL.and(Stages::GEOMETRY));
    /// How finely the patch's edges are divided.
    gl_TessLevelOuter: levels(TessLevelOuter, 4);
    /// How finely the patch's inside is divided.
    gl_TessLevelInner: levels(TessLevelInner, 2);
    /// Where in the patch this vertex lies.
    gl_TessCoord: Row::new(TessCoord, VEC3).input(Stages::TESS_EVALUATION);

    /// The primitive's number in the draw.
    gl_PrimitiveID: Row::new(PrimitiveId, Type::I32).input(Stages::TESSELLATION.and(Stages::FRAGMENT))
        .output(Stages::GEOMETRY).since(PRIMITIVES);
    /// The input primitive's number in the draw.
    gl_PrimitiveIDIn: Row::new(PrimitiveId, Type::I32).input(Stages::GEOMETRY);
    /// The layer of the framebuffer that the primitive goes to.
    gl_Layer: of_fragment(Layer, Type::I32).output(Stages::GEOMETRY).since(PRIMITIVES);
    /// The viewport that the primitive goes to.
    gl_ViewportIndex: of_fragment(ViewportIndex, Type::I32).output(Stages::GEOMETRY).since(VIEWPORTS);

    /// The pixel's centre from the top left, its depth, and 1 over w.
    gl_FragCoord: of_fragment(FragCoord, VEC4);
    /// Whether the primitive faces the viewer.
    gl_FrontFacing: of_fragment(FrontFacing, Type::BOOL);
    /// Where in a point this fragment lies, from 0 to 1.
    gl_PointCoord: of_fragment(PointCoord, VEC2);
    /// Whether this invocation runs only so that its neighbours have derivatives.
    gl_HelperInvocation: of_fragment(HelperInvocation, Type::BOOL).since(Since::new(450, 310));
    /// The sample's number. Using it shades every sample.
    gl_SampleID: of_fragment(SampleId, Type::I32).since(SAMPLES);
    /// Where in the pixel the sample lies. Using it shades every sample.
    gl_SamplePosition: of_fragment(SamplePosition, VEC2).since(SAMPLES);
    /// A bit for each sample that this invocation covers.
    gl_SampleMaskIn: of_fragment(SampleMask, Type::I32).array(UNSIZED).since(SAMPLES.or(&[ARB_gpu_shader5]));
    /// A bit for each sample that may be written.
    gl_SampleMask: Row::new(SampleMask, Type::I32).array(UNSIZED).output(Stages::FRAGMENT).since(SAMPLES);
    /// The depth to test and store, in place of `gl_FragCoord.z`.
    gl_FragDepth: Row::new(FragDepth, Type::F32).output(Stages::FRAGMENT).since(Since::new(110, 300));
    /// The same as `gl_FragDepth`.
    gl_FragDepthEXT: Row::new(FragDepth, Type::F32).output(Stages::FRAGMENT).since(Since::only(&[EXT_frag_depth]));

    /// The size of the dispatch, in workgroups.
    gl_NumWorkGroups: of_workgroup(NumWorkgroups, UVEC3);
    /// The workgroup's place in the dispatch.
    gl_WorkGroupID: of_workgroup(WorkgroupId, UVEC3);
    /// The invocation's place in its workgroup.
    gl_LocalInvocationID: of_workgroup(LocalInvocationId, UVEC3);
    /// The invocation's place in the dispatch.
    gl_GlobalInvocationID: of_workgroup(GlobalInvocationId, UVEC3);
    /// The invocation's number in its workgroup, with x counting fastest.
    gl_LocalInvocationIndex: of_workgroup(LocalInvocationIndex, Type::U32);
}
