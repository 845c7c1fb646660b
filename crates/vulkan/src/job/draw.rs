//! An offscreen draw: its stages, vertices and targets.

use std::collections::{BTreeMap, BTreeSet};

use ash::vk;
use bytemuck::NoUninit;

use crate::error::{Result, ensure};
use crate::{Compare, Format, Shader, Shape};

/// How vertices make primitives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    Points,
    Lines,
    LineStrip,
    Triangles,
    TriangleStrip,
    TriangleFan,
    LinesWithAdjacency,
    TrianglesWithAdjacency,
    /// For tessellation, with the number of vertices in a patch.
    Patches(u32),
}

impl Topology {
    pub(crate) fn vulkan(self) -> vk::PrimitiveTopology {
        match self {
            Self::Points => vk::PrimitiveTopology::POINT_LIST,
            Self::Lines => vk::PrimitiveTopology::LINE_LIST,
            Self::LineStrip => vk::PrimitiveTopology::LINE_STRIP,
            Self::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
            Self::TriangleStrip => vk::PrimitiveTopology::TRIANGLE_STRIP,
            Self::TriangleFan => vk::PrimitiveTopology::TRIANGLE_FAN,
            Self::LinesWithAdjacency => vk::PrimitiveTopology::LINE_LIST_WITH_ADJACENCY,
            Self::TrianglesWithAdjacency => vk::PrimitiveTopology::TRIANGLE_LIST_WITH_ADJACENCY,
            Self::Patches(_) => vk::PrimitiveTopology::PATCH_LIST,
        }
    }

    pub(crate) fn patch_size(self) -> Option<u32> {
        if let Self::Patches(size) = self { Some(size) } else { None }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Attribute {
    pub location: u32,
    pub format: Format,
    pub offset: u32,
}

/// An array of records, one for each vertex or instance, and the attributes in a record.
#[derive(Clone, Debug)]
#[must_use]
pub struct VertexBuffer {
    pub(crate) bytes: Vec<u8>,
    pub(crate) stride: u32,
    pub(crate) per_instance: bool,
    pub(crate) attributes: Vec<Attribute>,
}

impl VertexBuffer {
    /// Each element of `records` is one record.
    pub fn new<T: NoUninit>(records: &[T]) -> Self {
        let bytes = bytemuck::cast_slice(records).to_vec();
        Self { bytes, stride: size_of::<T>() as u32, per_instance: false, attributes: Vec::new() }
    }

    /// The size of a record in bytes, where it is not that of an element.
    pub fn stride(self, stride: u32) -> Self {
        Self { stride, ..self }
    }

    pub fn per_instance(self) -> Self {
        Self { per_instance: true, ..self }
    }

    pub fn attribute(mut self, location: u32, format: Format, offset: u32) -> Self {
        self.attributes.push(Attribute { location, format, offset });
        self
    }
}

/// An attachment that a draw clears, writes and returns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub format: Format,
    pub clear: [f64; 4],
}

/// One draw into fresh targets, with no culling, blending or multisampling.
///
/// The viewport covers the targets, so clip-space y = -1 is the top row. Counter-clockwise triangles face the front.
#[derive(Clone, Debug)]
#[must_use]
pub struct Draw {
    pub(crate) stages: BTreeMap<vk::ShaderStageFlags, Shader>,
    pub(crate) size: [u32; 2],
    pub(crate) layers: u32,
    pub(crate) topology: Topology,
    pub(crate) vertices: u32,
    pub(crate) instances: u32,
    /// For a draw of meshes, the workgroups of its first stage.
    pub(crate) groups: Option<[u32; 3]>,
    pub(crate) vertex_buffers: Vec<VertexBuffer>,
    pub(crate) colors: Vec<Target>,
    pub(crate) depth: Option<(Compare, Target)>,
}

impl Draw {
    /// One triangle on `[width, height]` pixels, with no targets yet.
    pub fn new(vertex: Shader, fragment: Shader, size: [u32; 2]) -> Self {
        Self::starting_with((vk::ShaderStageFlags::VERTEX, vertex), fragment, size)
    }

    /// Launches `groups` workgroups of `mesh`, or of the [`task`](Self::task) shader if it is given one.
    pub fn meshes(mesh: Shader, fragment: Shader, size: [u32; 2], groups: [u32; 3]) -> Self {
        Self { groups: Some(groups), ..Self::starting_with((vk::ShaderStageFlags::MESH_EXT, mesh), fragment, size) }
    }

    fn starting_with(first: (vk::ShaderStageFlags, Shader), fragment: Shader, size: [u32; 2]) -> Self {
        Self {
            stages: [first, (vk::ShaderStageFlags::FRAGMENT, fragment)].into(),
            groups: None,
            size,
            layers: 1,
            topology: Topology::Triangles,
            vertices: 3,
            instances: 1,
            vertex_buffers: Vec::new(),
            colors: Vec::new(),
            depth: None,
        }
    }

    /// Goes with [`Topology::Patches`].
    pub fn tessellation(mut self, control: Shader, evaluation: Shader) -> Self {
        self.stages.insert(vk::ShaderStageFlags::TESSELLATION_CONTROL, control);
        self.stages.insert(vk::ShaderStageFlags::TESSELLATION_EVALUATION, evaluation);
        self
    }

    pub fn geometry(mut self, geometry: Shader) -> Self {
        self.stages.insert(vk::ShaderStageFlags::GEOMETRY, geometry);
        self
    }

    pub fn task(mut self, task: Shader) -> Self {
        self.stages.insert(vk::ShaderStageFlags::TASK_EXT, task);
        self
    }

    pub fn topology(self, topology: Topology) -> Self {
        Self { topology, ..self }
    }

    pub fn vertices(self, vertices: u32) -> Self {
        Self { vertices, ..self }
    }

    pub fn instances(self, instances: u32) -> Self {
        Self { instances, ..self }
    }

    /// The number of layers in every target, for `gl_Layer`.
    pub fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    pub fn vertex_buffer(mut self, buffer: VertexBuffer) -> Self {
        self.vertex_buffers.push(buffer);
        self
    }

    /// Adds a colour target at the next location, cleared to zero.
    pub fn target(self, format: Format) -> Self {
        self.target_cleared(format, [0; 4])
    }

    /// Adds a colour target at the next location, cleared to a colour that is converted to the format's numeric type.
    pub fn target_cleared(mut self, format: Format, color: [impl Into<f64>; 4]) -> Self {
        self.colors.push(Target { format, clear: color.map(Into::into) });
        self
    }

    /// Adds a 32-bit float depth buffer, tested and written.
    pub fn depth(self, test: Compare, clear: f32) -> Self {
        Self { depth: Some((test, Target { format: Format::Depth32Float, clear: [clear.into(); 4] })), ..self }
    }

    /// The stages that may see its resources.
    pub(crate) fn visibility(&self) -> vk::ShaderStageFlags {
        use vk::ShaderStageFlags as Stages;
        if self.groups.is_some() {
            Stages::TASK_EXT | Stages::MESH_EXT | Stages::FRAGMENT
        } else {
            Stages::ALL_GRAPHICS
        }
    }

    pub(crate) fn target_shape(&self) -> Shape {
        Shape::D2Array { width: self.size[0], height: self.size[1], layers: self.layers }
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.target_shape().check(1)?;
        let is_one_kind = self.stages.keys().all(|&stage| self.visibility().contains(stage));
        ensure!(is_one_kind, InvalidJob, "a draw has stages for both meshes and vertices");
        let tessellates = self.stages.contains_key(&vk::ShaderStageFlags::TESSELLATION_CONTROL);
        let patch_size = self.topology.patch_size();
        ensure!(tessellates == patch_size.is_some(), InvalidJob, "patches and tessellation shaders need each other");
        ensure!(patch_size != Some(0), InvalidJob, "a patch has no vertices");
        let clear_in_range = self.depth.is_none_or(|(_, target)| (0.0..=1.0).contains(&target.clear[0]));
        ensure!(clear_in_range, InvalidJob, "depth is cleared to a value outside 0 to 1");
        let mut locations = BTreeSet::new();
        for buffer in &self.vertex_buffers {
            let records = if buffer.per_instance { self.instances } else { self.vertices };
            let last = u64::from(records.saturating_sub(1)) * u64::from(buffer.stride);
            for &Attribute { location, format, offset } in &buffer.attributes {
                ensure!(locations.insert(location), InvalidJob, "two attributes are at location {location}");
                let fits = last + u64::from(offset) + format.bytes() as u64 <= buffer.bytes.len() as u64;
                ensure!(fits, InvalidJob, "the buffer for location {location} is too short for {records} records");
            }
        }
        Ok(())
    }
}
