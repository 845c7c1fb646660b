//! The command that launches task or mesh shaders.

use ash::{ext, vk};

use super::scope::Scope;
use crate::error::{Result, ensure};

/// What every device with mesh shaders takes along one axis, and in all.
const MOST_GROUPS: (u32, u64) = (65_535, 1 << 22);

pub(super) struct MeshLaunch {
    commands: ext::mesh_shader::Device,
    groups: [u32; 3],
}

impl MeshLaunch {
    pub(super) fn new(scope: &Scope<'_>, groups: [u32; 3]) -> Result<Self> {
        ensure!(scope.has_command(c"vkCmdDrawMeshTasksEXT"), Unsupported, "mesh shaders");
        let is_within = groups.iter().all(|&count| count <= MOST_GROUPS.0)
            && groups.map(u64::from).iter().product::<u64>() <= MOST_GROUPS.1;
        ensure!(is_within, Unsupported, "{groups:?} workgroups");
        Ok(Self { commands: ext::mesh_shader::Device::new(&scope.context.instance.raw, scope.device), groups })
    }

    /// # Safety
    /// `commands` must be inside a render pass, with a pipeline for meshes bound.
    pub(super) unsafe fn record(&self, commands: vk::CommandBuffer) {
        let [x, y, z] = self.groups;
        // SAFETY: the counts are within the limits, and the caller vouches for the rest.
        unsafe { self.commands.cmd_draw_mesh_tasks(commands, x, y, z) }
    }
}
