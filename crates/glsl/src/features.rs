//! The versions and extensions that have each feature of the language, and the stages.

use seedance_grammar::Extension::*;
use seedance_grammar::Since;
pub(crate) use seedance_grammar::widths::DOUBLES;
use seedance_ir::Stage;

pub(crate) const V120: Since = Since::new(120, 300);
pub(crate) const V130: Since = Since::new(130, 300);
pub(crate) const V400: Since = Since::new(400, 310).or(&[ARB_gpu_shader5, ARB_gpu_shader_fp64]);

pub(crate) const ARRAYS_OF_ARRAYS: Since = Since::new(430, 310).or(&[ARB_arrays_of_arrays]);
/// Brace initializers, scalar swizzles and `const` locals that are not constant.
pub(crate) const PACK_420: Since = Since::desktop(420).or(&[ARB_shading_language_420pack]);
pub(crate) const INT_TO_FLOAT: Since = Since::desktop(120).or(&[EXT_shader_implicit_conversions]);
pub(crate) const INT_TO_UINT: Since = Since::desktop(400).or(&[ARB_gpu_shader5, EXT_shader_implicit_conversions]);
pub(crate) const GLOBAL_INITIALIZERS: Since = Since::desktop(110).or(&[EXT_shader_non_constant_global_initializers]);

pub(crate) const UNIFORM_BLOCKS: Since = Since::new(140, 300).or(&[ARB_uniform_buffer_object]);
pub(crate) const SCALAR_LAYOUT: Since = Since::only(&[EXT_scalar_block_layout]);
pub(crate) const SHARED_BLOCKS: Since = Since::only(&[EXT_shared_memory_block]);
pub(crate) const STAGE_BLOCKS: Since = Since::new(150, 320).or(&[
    ARB_separate_shader_objects,
    EXT_shader_io_blocks,
    OES_shader_io_blocks,
    EXT_geometry_shader,
    OES_geometry_shader,
    EXT_tessellation_shader,
    OES_tessellation_shader,
]);
pub(crate) const IMAGES: Since = Since::new(420, 310).or(&[ARB_shader_image_load_store]);
pub(crate) const COMPUTE: Since = Since::new(420, 310).or(&[ARB_compute_shader, ARB_shader_storage_buffer_object]);
pub(crate) const GPU_SHADER_5: Since = Since::new(400, 320).or(&[ARB_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5]);
pub(crate) const COMPUTE_DERIVATIVES: Since =
    Since::only(&[KHR_compute_shader_derivatives, NV_compute_shader_derivatives]);
pub(crate) const TILE_IMAGES: Since = Since::only(&[EXT_shader_tile_image]);
pub(crate) const LIGHTING: Since = Since::only(&[SEEDANCE_lighting]);

/// A set of stages.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stages(u32);

impl Stages {
    pub(crate) const NONE: Stages = Stages(0);
    pub(crate) const ALL: Stages = Stages(u32::MAX);
    pub(crate) const VERTEX: Stages = Stages::of(Stage::Vertex);
    pub(crate) const TESS_CONTROL: Stages = Stages::of(Stage::TessControl);
    pub(crate) const TESS_EVALUATION: Stages = Stages::of(Stage::TessEvaluation);
    pub(crate) const TESSELLATION: Stages = Self::TESS_CONTROL.and(Self::TESS_EVALUATION);
    pub(crate) const GEOMETRY: Stages = Stages::of(Stage::Geometry);
    pub(crate) const FRAGMENT: Stages = Stages::of(Stage::Fragment);
    pub(crate) const COMPUTE: Stages = Stages::of(Stage::Compute);
    pub(crate) const TASK: Stages = Stages::of(Stage::Task);
    pub(crate) const MESH: Stages = Stages::of(Stage::Mesh);
    pub(crate) const WORKGROUPS: Stages = Self::COMPUTE.and(Self::TASK).and(Self::MESH);
    pub(crate) const RAY_GENERATION: Stages = Stages::of(Stage::RayGeneration);
    pub(crate) const INTERSECTION: Stages = Stages::of(Stage::Intersection);
    pub(crate) const ANY_HIT: Stages = Stages::of(Stage::AnyHit);
    pub(crate) const MISS: Stages = Stages::of(Stage::Miss);
    pub(crate) const CALLABLE: Stages = Stages::of(Stage::Callable);
    pub(crate) const HITS: Stages = Self::ANY_HIT.and(Stages::of(Stage::ClosestHit));
    /// Those in which a ray has met an instance.
    pub(crate) const AT_INSTANCE: Stages = Self::HITS.and(Self::INTERSECTION);
    /// Those that may trace a ray.
    pub(crate) const TRACING: Stages = Self::RAY_GENERATION.and(Stages::of(Stage::ClosestHit)).and(Self::MISS);
    /// Those that may run a callable shader.
    pub(crate) const CALLING: Stages = Self::TRACING.and(Self::CALLABLE);
    pub(crate) const RAYS: Stages = Self::CALLING.and(Self::AT_INSTANCE);

    const fn of(stage: Stage) -> Stages {
        Stages(1 << stage as u32)
    }

    pub(crate) const fn and(self, other: Stages) -> Stages {
        Stages(self.0 | other.0)
    }

    pub(crate) fn contains(self, stage: Stage) -> bool {
        self.0 & Self::of(stage).0 != 0
    }
}
