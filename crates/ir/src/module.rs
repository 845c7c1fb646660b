//! One shader stage: its tables, globals, functions and entry point.

use seedance_source::{Arena, Name, Names, SideTable, Span};
pub use spirv::BuiltIn;

use crate::named::named_enum;
use crate::{Constant, Constants, Function, Op, Packing, RawId, RawSpirv, Space, Type, Types, Value, ValueKind};

/// The block that holds OpenGL's uniforms outside blocks. No shader can declare this name itself.
pub const LOOSE_UNIFORMS: &str = "gl_DefaultUniformBlock";

seedance_source::handle! {
    pub struct GlobalId;
    pub struct FunctionId;
}

named_enum! {
    /// In pipeline order.
    pub enum Stage {
        Vertex = "vertex",
        TessControl = "tess_control",
        TessEvaluation = "tess_evaluation",
        Geometry = "geometry",
        Task = "task",
        Mesh = "mesh",
        Fragment = "fragment",
        Compute = "compute",
        RayGeneration = "ray_generation",
        Intersection = "intersection",
        AnyHit = "any_hit",
        ClosestHit = "closest_hit",
        Miss = "miss",
        Callable = "callable",
    }
}

impl Stage {
    /// The name in messages.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::TessControl => "tessellation control",
            Self::TessEvaluation => "tessellation evaluation",
            Self::RayGeneration => "ray generation",
            Self::AnyHit => "any-hit",
            Self::ClosestHit => "closest-hit",
            stage => stage.name(),
        }
    }

    pub fn has_workgroups(self) -> bool {
        matches!(self, Self::Compute | Self::Task | Self::Mesh)
    }

    /// Whether it is a stage of a ray tracing pipeline.
    pub fn is_for_rays(self) -> bool {
        self >= Self::RayGeneration
    }

    /// Whether a variable in `space` is an array with an element for each vertex, unless it is per patch. In a mesh
    /// shader it may have one for each primitive instead.
    pub fn has_per_vertex_arrays(self, space: Space) -> bool {
        match space {
            Space::Input => matches!(self, Self::TessControl | Self::TessEvaluation | Self::Geometry),
            Space::Output => matches!(self, Self::TessControl | Self::Mesh),
            _ => false,
        }
    }

    /// Whether the outermost array of an input or output is that of the vertices, and so takes no locations.
    pub fn is_arrayed(self, space: Space, qualities: Qualities) -> bool {
        qualities.contains(Qualities::PER_VERTEX)
            || (self.has_per_vertex_arrays(space) && !qualities.contains(Qualities::PATCH))
    }

    /// Whether other invocations can see what this one stores in `space`.
    pub fn shares(self, space: Space) -> bool {
        matches!(space, Space::Buffer | Space::Device | Space::Shared | Space::Texel | Space::TaskPayload)
            || (space == Space::Output && self.has_per_vertex_arrays(space))
    }
}

named_enum! {
    /// An execution mode that takes no number, or another such fact about the whole stage.
    pub enum Mode {
        EarlyFragmentTests = "early_fragment_tests",
        PixelCenterInteger = "pixel_center_integer",
        DepthReplacing = "depth_replacing",
        DepthGreater = "depth_greater",
        DepthLess = "depth_less",
        DepthUnchanged = "depth_unchanged",
        InputPoints = "input_points",
        InputLines = "input_lines",
        InputLinesAdjacency = "input_lines_adjacency",
        /// A geometry shader's input, or the domain of tessellation.
        Triangles = "triangles",
        InputTrianglesAdjacency = "input_triangles_adjacency",
        Quads = "quads",
        Isolines = "isolines",
        OutputPoints = "output_points",
        OutputLineStrip = "output_line_strip",
        OutputTriangleStrip = "output_triangle_strip",
        OutputLines = "output_lines",
        OutputTriangles = "output_triangles",
        /// Rays or meshes are as NVIDIA's extensions have them, not as the later ones of Khronos do.
        Nvidia = "nvidia",
        /// A ray's flags may skip all triangles or all boxes.
        PrimitiveCulling = "primitive_culling",
        /// A ray's flags may force opacity micromaps to two states.
        MicromapFlags = "micromap_flags",
        SpacingEqual = "spacing_equal",
        SpacingFractionalEven = "spacing_fractional_even",
        SpacingFractionalOdd = "spacing_fractional_odd",
        Clockwise = "clockwise",
        CounterClockwise = "counter_clockwise",
        PointMode = "point_mode",
        /// Vulkan's memory model holds in place of GLSL's.
        VulkanMemoryModel = "vulkan_memory_model",
        /// An atomic or a barrier names the device as its scope.
        DeviceScope = "device_scope",
        /// Buffers have their own storage class, even before SPIR-V 1.3.
        StorageBufferClass = "storage_buffer_class",
        TransformFeedback = "transform_feedback",
        PostDepthCoverage = "post_depth_coverage",
        EarlyAndLateFragmentTests = "early_and_late_fragment_tests",
        StencilReplacing = "stencil_replacing",
        StencilUnchangedFront = "stencil_unchanged_front",
        StencilGreaterFront = "stencil_greater_front",
        StencilLessFront = "stencil_less_front",
        StencilUnchangedBack = "stencil_unchanged_back",
        StencilGreaterBack = "stencil_greater_back",
        StencilLessBack = "stencil_less_back",
        PixelInterlockOrdered = "pixel_interlock_ordered",
        PixelInterlockUnordered = "pixel_interlock_unordered",
        SampleInterlockOrdered = "sample_interlock_ordered",
        SampleInterlockUnordered = "sample_interlock_unordered",
        ShadingRateInterlockOrdered = "shading_rate_interlock_ordered",
        ShadingRateInterlockUnordered = "shading_rate_interlock_unordered",
        NonCoherentColorReads = "non_coherent_color_reads",
        NonCoherentDepthReads = "non_coherent_depth_reads",
        NonCoherentStencilReads = "non_coherent_stencil_reads",
        DerivativeGroupQuads = "derivative_group_quads",
        DerivativeGroupLinear = "derivative_group_linear",
        QuadDerivatives = "quad_derivatives",
        FullQuads = "full_quads",
        MaximalReconvergence = "maximal_reconvergence",
        SubgroupUniformControlFlow = "subgroup_uniform_control_flow",
        /// The device is asked for NVIDIA's extension, and not for the later one that has the same capability.
        NvidiaBarycentrics = "nvidia_barycentrics",
        NvidiaDerivatives = "nvidia_derivatives",
        NvidiaShadingRate = "nvidia_shading_rate",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct EntryPoint {
    pub name: Name,
    pub stage: Stage,
    /// Takes nothing and returns nothing.
    pub function: FunctionId,
    pub modes: Vec<Mode>,
    /// A workgroup's three `u32` sizes, which may be specialized.
    pub workgroup_size: Option<[Constant; 3]>,
    /// The vertices of an output patch, or the most that a geometry or mesh shader emits.
    pub output_vertices: Option<u32>,
    /// The most primitives that a mesh shader emits.
    pub output_primitives: Option<u32>,
    /// Whether ray queries may meet opacity micromaps: a bool, which may be specialized.
    pub queries_micromaps: Option<Constant>,
    /// How many times a geometry shader runs for each primitive.
    pub invocations: Option<u32>,
}

impl EntryPoint {
    /// Whether invocations have neighbours. Without any, derivatives are zero and lookups read the finest level.
    pub fn has_derivatives(&self) -> bool {
        let forms_quads = |mode: &Mode| matches!(mode, Mode::DerivativeGroupQuads | Mode::DerivativeGroupLinear);
        self.stage == Stage::Fragment || self.modes.iter().any(forms_quads)
    }
}

bitflags::bitflags! {
    /// The decorations that take no number.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Qualities: u32 {
        const FLAT = 1;
        const NO_PERSPECTIVE = 1 << 1;
        const CENTROID = 1 << 2;
        const SAMPLE = 1 << 3;
        const PATCH = 1 << 4;
        /// A fragment shader's input that is an array of what each vertex gave, not interpolated.
        const PER_VERTEX = 1 << 24;
        /// A fragment shader's input that is only read at its vertices.
        const EXPLICIT_INTERPOLATION = 1 << 25;
        /// The viewport's number is added to this layer.
        const VIEWPORT_RELATIVE = 1 << 26;
        /// A mesh shader gives it once for each primitive, not for each vertex.
        const PER_PRIMITIVE = 1 << 30;
        /// Inside the array of vertices or primitives, it has an element for each view.
        const PER_VIEW = 1 << 31;
        const INVARIANT = 1 << 5;
        const RELAXED = 1 << 6;
        const COHERENT = 1 << 7;
        const VOLATILE = 1 << 8;
        const RESTRICT = 1 << 9;
        const READ_ONLY = 1 << 10;
        const WRITE_ONLY = 1 << 11;
        /// What is stored here is computed precisely. The instructions carry that; SPIR-V has no such decoration.
        const PRECISE = 1 << 12;
        /// What is loaded from here may differ between invocations. The instructions carry that too.
        const NON_UNIFORM = 1 << 13;
/// These say how far `COHERENT` reaches, if not through the queue family.
const DEVICE_SCOPE = 1 << 14;
const WORKGROUP_SCOPE = 1 << 15;
const SUBGROUP_SCOPE = 1 << 16;
const SHADER_CALL_SCOPE = 1 << 17;
/// Barriers order its accesses, though it is not coherent.
const NON_PRIVATE = 1 << 18;
const NONTEMPORAL = 1 << 19;
/// An array of descriptors that has no binding, and lies on the whole of a descriptor heap.
const IN_HEAP = 1 << 20;
    }
}

/// How a global or a member meets the world outside the shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Decorations {
    pub qualities: Qualities,
    pub built_in: Option<BuiltIn>,
    pub location: Option<u32>,
    pub component: Option<u32>,
    /// The blend input that a fragment output feeds.
    pub index: Option<u32>,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub input_attachment: Option<u32>,
    pub xfb_buffer: Option<u32>,
    pub xfb_offset: Option<u32>,
    pub xfb_stride: Option<u32>,
    pub stream: Option<u32>,
    /// What the address of a block in device memory is a multiple of.
    pub alignment: Option<u32>,
    /// The bytes from one descriptor in a heap to the next, if that is not the size of one.
    pub descriptor_stride: Option<u32>,
    /// The last of those that the shader gave by number.
    pub raw: Option<RawId>,
    /// The semantic tag.
    pub tag: Option<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Global {
    /// A block without an instance name has none.
    pub name: Option<Name>,
    pub space: Space,
    /// Present for the spaces that the host lays out, and for NVIDIA's form of a task's payload.
    pub packing: Option<Packing>,
    pub decorations: Decorations,
    /// Only for the private space, or zero for the shared one.
    pub initializer: Option<Constant>,
    /// The compiler chose the binding or the location, so linking may choose again.
    pub auto_assigned: bool,
    pub span: Span,
    ty: Type,
    pointer: Type,
}

impl Global {
    pub fn new(types: &mut Types, name: Option<Name>, space: Space, ty: Type, span: Span) -> Self {
        let (decorations, pointer) = (Decorations::default(), types.pointer(space, ty));
        Self { name, space, packing: None, decorations, initializer: None, auto_assigned: false, span, ty, pointer }
    }

    /// Private memory that holds `contents` and is never written, so that a constant can be indexed.
    pub fn table(types: &mut Types, name: Option<Name>, ty: Type, contents: Constant, span: Span) -> Self {
        let decorations = Decorations { qualities: Qualities::READ_ONLY, ..Decorations::default() };
        Self { initializer: Some(contents), decorations, ..Self::new(types, name, Space::Private, ty, span) }
    }

    /// The type of what it holds.
    pub fn ty(&self) -> Type {
        self.ty
    }

    pub fn is_in_heap(&self) -> bool {
        self.decorations.qualities.contains(Qualities::IN_HEAP)
    }

    pub fn pointer_type(&self) -> Type {
        self.pointer
    }

    pub fn set_type(&mut self, types: &mut Types, ty: Type) {
        (self.ty, self.pointer) = (ty, types.pointer(self.space, ty));
    }
}

/// The tables only grow. A function is part of the shader if the entry point reaches it; a global or a
/// specialization constant, if such a function uses it or [`kept`](Self::kept) lists it.
#[derive(Clone, Debug)]
pub struct Module {
    pub names: Names,
    pub types: Types,
    pub constants: Constants,
    pub globals: Arena<GlobalId, Global>,
    pub functions: Arena<FunctionId, Function>,
    pub entry: EntryPoint,
    /// Globals and specialization constants that stay in the shader's interface even if nothing uses them. They are
    /// declared first, in this order.
    pub kept: Vec<Value>,
    pub raw: RawSpirv,
}

impl Module {
    /// A module whose entry point, `main`, has no body yet.
    pub fn new(stage: Stage, mut names: Names) -> Self {
        let mut functions = Arena::default();
        let entry = EntryPoint {
            name: names.intern("main"),
            stage,
            function: functions.push(Function::default()),
            modes: Vec::new(),
            workgroup_size: None,
            output_vertices: None,
            output_primitives: None,
            queries_micromaps: None,
            invocations: None,
        };
        let (types, constants, globals) = Default::default();
        Self { names, types, constants, globals, functions, entry, kept: Vec::new(), raw: RawSpirv::default() }
    }

    /// The type of `value`, which if it is local belongs to `function`.
    #[inline]
    pub fn type_of(&self, function: &Function, value: Value) -> Type {
        match value.kind() {
            ValueKind::Local(local) => function.local_type(local),
            ValueKind::Constant(constant) => self.constants.ty(constant),
            ValueKind::Global(global) => self.globals[global].pointer,
        }
    }

    /// The number in an integer constant that the host cannot change.
    pub fn integer_of(&self, value: Value) -> Option<i64> {
        self.constants.as_integer(value.as_constant()?)
    }

    /// The truth of a bool constant that the host cannot change.
    pub fn bool_of(&self, value: Value) -> Option<bool> {
        self.constants.as_bool(value.as_constant()?)
    }

    /// Lends out a function together with the rest of the module.
    pub fn edit<R>(&mut self, id: FunctionId, edit: impl FnOnce(&mut Module, &mut Function) -> R) -> R {
        let mut function = std::mem::take(&mut self.functions[id]);
        let result = edit(self, &mut function);
        self.functions[id] = function;
        result
    }

    /// The functions that `function` calls, once for each call.
    pub fn callees(&self, function: FunctionId) -> Vec<FunctionId> {
        let (function, mut callees) = (&self.functions[function], Vec::new());
        function.walk(function.body(), &mut |inst| {
            if let Op::Call(callee) = function[inst].op {
                callees.push(callee);
            }
        });
        callees
    }

    /// The globals that `functions` use or [`kept`](Self::kept) lists, in the order of their declaration.
    pub fn used_globals(&self, functions: &[FunctionId]) -> Vec<GlobalId> {
        let mut used = SideTable::<GlobalId, bool>::with_len(self.globals.len());
        let mut mark =
            |values: &[Value]| values.iter().filter_map(|value| value.as_global()).for_each(|id| used[id] = true);
        mark(&self.kept);
        for function in functions.iter().map(|&id| &self.functions[id]) {
            function.walk(function.body(), &mut |inst| mark(function.args(inst)));
        }
        self.globals.handles().filter(|&id| used[id]).collect()
    }

    /// The functions that the entry point reaches, each after its callees. There is no recursion.
    pub fn reachable_functions(&self) -> Vec<FunctionId> {
        if self.functions.len() == 1 {
            return vec![self.entry.function];
        }
        let (mut order, mut seen) = (Vec::new(), SideTable::<FunctionId, bool>::with_len(self.functions.len()));
        let mut path = vec![(self.entry.function, self.callees(self.entry.function).into_iter())];
        while let Some((function, callees)) = path.last_mut() {
            match callees.find(|&callee| !std::mem::replace(&mut seen[callee], true)) {
                Some(callee) => path.push((callee, self.callees(callee).into_iter())),
                None => {
                    order.push(*function);
                    path.pop();
                }
            }
        }
        order
    }
}
