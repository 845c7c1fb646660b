//! Plain descriptions of work and of what it reads and writes. Nothing here touches a device.

mod draw;
mod format;
mod image;
mod resource;
mod sampler;
mod scene;
mod shader;

pub(crate) use draw::Target;
pub use draw::{Draw, Topology, VertexBuffer};
pub use format::{Format, Numeric};
pub use image::{Image, Shape};
pub use resource::{Resource, Resources, Slot};
pub use sampler::{Compare, Filter, Sampler, Wrap};
pub use scene::{Geometry, Instance};
pub use shader::Shader;

/// Work for a device; made from a reference to either kind.
#[derive(Clone, Copy, Debug)]
pub enum Job<'a> {
    Dispatch(&'a Dispatch),
    Draw(&'a Draw),
}

impl<'a> From<&'a Dispatch> for Job<'a> {
    fn from(dispatch: &'a Dispatch) -> Self {
        Job::Dispatch(dispatch)
    }
}

impl<'a> From<&'a Draw> for Job<'a> {
    fn from(draw: &'a Draw) -> Self {
        Job::Draw(draw)
    }
}

/// One dispatch of a compute shader.
#[derive(Clone, Debug)]
#[must_use]
pub struct Dispatch {
    pub(crate) shader: Shader,
    pub(crate) groups: [u32; 3],
}

impl Dispatch {
    /// A dispatch of one workgroup.
    pub fn new(shader: Shader) -> Self {
        Self { shader, groups: [1; 3] }
    }

    pub fn groups(self, groups: [u32; 3]) -> Self {
        Self { groups, ..self }
    }
}
