//! The objects that an application keeps: pipelines, buffers, textures, groups and passes, and commands that use them.
//!
//! Each is a cheap handle to an [`Owned`], and whatever refers to one holds a handle too. So a Vulkan object outlives
//! every group, framebuffer and command buffer that names it, which the `SAFETY` comments here take for granted.

mod buffer;
mod cache;
mod commands;
mod group;
mod pass;
mod pipeline;
mod sparse;
mod stopwatch;
mod texels;
mod texture;

use std::hash::{Hash, Hasher};
use std::mem;
use std::sync::{Arc, Mutex};

use ash::vk;
use seedance_blob::{Access, Binding, Blob, Shader, Stage};
use xxhash_rust::xxh3::Xxh3Default;

pub use self::buffer::{Buffer, DynamicArray, Placement};
pub use self::cache::{CacheStatistics, PipelineCache, Rejection};
pub use self::commands::{Commands, InFlight};
pub use self::group::{Bindable, Group, GroupBuilder};
pub use self::pass::{Attachment, Framebuffer, RenderPass, RenderPassBuilder};
pub(super) use self::pipeline::KnownLayouts;
pub use self::pipeline::{Pipeline, PipelineBuilder, VertexLayout};
pub use self::sparse::{Page, PagePool, SparseTexture};
pub use self::stopwatch::Stopwatch;
pub use self::texture::{Region, Texture, TextureBuilder};
use super::context::{Context, lock};
use super::scope::{Objects, Scope};
use crate::Device;
use crate::error::{Result, ensure};

/// Vulkan objects and memory that are destroyed together when this is dropped.
struct Owned {
    device: Device,
    objects: Mutex<Objects>,
}

impl Owned {
    /// Keeps all that `make` creates, unless it fails.
    fn make<T>(device: &Device, make: impl FnOnce(&mut Scope<'_>) -> Result<T>) -> Result<(Self, T)> {
        let mut scope = Scope::without_commands(&device.0);
        let made = make(&mut scope)?;
        Ok((Self { device: device.clone(), objects: Mutex::new(mem::take(&mut scope.objects)) }, made))
    }

    fn context(&self) -> &Context {
        &self.device.0
    }

    /// Fails unless this was made on the device that is about to use it.
    fn check_device(&self, context: &Context, name: &str) -> Result<()> {
        ensure!(std::ptr::eq(self.context(), context), Misuse, "`{name}` belongs to another device");
        Ok(())
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: commands hold all that they use until the device has finished with them.
        unsafe { lock(&self.objects).destroy(&self.device.0) }
    }
}

type Name = Arc<str>;

/// Stands for a description when two are compared. It is not meant to stay the same between releases.
fn signature(description: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    description.hash(&mut hasher);
    hasher.finish()
}

fn is_written(binding: &Binding) -> bool {
    matches!(binding.access, Access::Write | Access::ReadWrite)
}

fn pipeline_stage(stage: Stage) -> vk::PipelineStageFlags {
    use vk::PipelineStageFlags as Flags;
    match stage {
        Stage::Vertex => Flags::VERTEX_SHADER,
        Stage::TessControl => Flags::TESSELLATION_CONTROL_SHADER,
        Stage::TessEvaluation => Flags::TESSELLATION_EVALUATION_SHADER,
        Stage::Geometry => Flags::GEOMETRY_SHADER,
        Stage::Fragment => Flags::FRAGMENT_SHADER,
        Stage::Compute => Flags::COMPUTE_SHADER,
        Stage::Task => Flags::TASK_SHADER_EXT,
        Stage::Mesh => Flags::MESH_SHADER_EXT,
        _ => Flags::RAY_TRACING_SHADER_KHR,
    }
}

/// Each distinct stage of all variants.
fn distinct_shaders<'a>(blob: &'a Blob<'a>) -> impl Iterator<Item = Shader<'a>> {
    let mut seen = std::collections::HashSet::new();
    let all = blob.variants().flat_map(|variant| variant.shaders());
    all.filter(move |shader| seen.insert(std::ptr::from_ref(shader.reflection())))
}

/// For messages: "`a`, `b`", or "none".
fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    if names.is_empty() { "none".into() } else { names.join(", ") }
}

/// Implements `Debug` as the type's name alone, since Vulkan handles tell a reader nothing.
macro_rules! opaque_debug {
    ($($name:ident $(<$lifetime:lifetime>)?),*) => {
        $(impl std::fmt::Debug for $name $(<$lifetime>)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        })*
    };
}

opaque_debug!(
    Buffer,
    Commands<'_>,
    Framebuffer,
    Group,
    GroupBuilder<'_>,
    InFlight,
    PagePool,
    Pipeline,
    PipelineBuilder<'_>,
    PipelineCache,
    RenderPass,
    SparseTexture,
    Stopwatch,
    Texture
);
