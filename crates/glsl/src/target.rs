//! Features that the older targets lack.

use seedance_grammar::Extension::{EXT_mesh_shader, NV_mesh_shader, NV_ray_tracing};
use seedance_grammar::Since;
use seedance_ir::{Mode, SpirvVersion, Stage};
use seedance_source::{Diagnostic, Span};

use crate::checker::{Checker, a_shader};
use crate::codes;

impl Checker<'_> {
    /// Rays and meshes are NVIDIA's if the shader asks for that extension. Those of Khronos need a newer target.
    pub(crate) fn choose_stage_model(&mut self) {
        let (stage, extensions) = (self.stage(), self.dialect.extensions);
        let is_for_meshes = matches!(stage, Stage::Task | Stage::Mesh);
        let [khronos, nvidia] = [EXT_mesh_shader, NV_mesh_shader].map(|extension| extensions.contains(extension));
        if is_for_meshes && khronos && nvidia {
            let message = "a shader cannot use both `GL_EXT_mesh_shader` and `GL_NV_mesh_shader`";
            self.report(codes::UNAVAILABLE.at(Span::NONE, message));
        } else if is_for_meshes && !nvidia {
            self.require(Since::only(&[EXT_mesh_shader]), Span::NONE, &format!("{} shaders", stage.in_words()));
        }
        let is_nvidia = match stage {
            Stage::Task | Stage::Mesh | Stage::Fragment => nvidia && !khronos,
            _ => stage.is_for_rays() && extensions.contains(NV_ray_tracing),
        };
        if is_nvidia {
            self.add_mode(Mode::Nvidia);
        } else if is_for_meshes || stage.is_for_rays() {
            self.require_spirv(SpirvVersion::V1_4, Span::NONE, &a_shader(stage));
        }
    }

    pub(crate) fn use_vulkan_memory_model(&mut self, span: Span) {
        self.require_spirv(SpirvVersion::V1_3, span, "Vulkan's memory model");
        self.add_mode(Mode::VulkanMemoryModel);
    }

    /// Reports the use of `feature` under a target older than `version`. Checking goes on as if it were not.
    #[inline]
    pub(crate) fn require_spirv(&mut self, version: SpirvVersion, span: Span, feature: &str) {
        if self.spirv < version {
            self.report(self.old_target(version, span, feature));
            self.spirv = version;
        }
    }

    #[cold]
    pub(crate) fn old_target(&self, version: SpirvVersion, span: Span, feature: &str) -> Diagnostic {
        let (needed, given) = (version.minor(), self.spirv.minor());
        let vulkan = match version {
            SpirvVersion::V1_6 => 3,
            SpirvVersion::V1_4 | SpirvVersion::V1_5 => 2,
            _ => 1,
        };
        let diagnostic = codes::OLD_TARGET.at(span, format!("{feature} needs SPIR-V 1.{needed} or later"));
        let help = format!("compile with `--target-env=vulkan1.{vulkan}`, or with `--target-spv=spv1.{needed}`");
        diagnostic.label(format!("not in SPIR-V 1.{given}")).help(help)
    }
}
