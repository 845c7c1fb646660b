//! GLSL's memory model, in which a variable is coherent or volatile, and Vulkan's, in which each access is.

use seedance_ir::{ImageAction, Mode, Op, Qualities, Space, Value};
use spirv::{Capability, Decoration, ImageOperands, Scope};

use super::function::FunctionWriter;
use super::types::Ids;
use super::{Id, Writer};
use crate::SpirvVersion;

/// The widest comes first.
const SCOPES: [(Qualities, Scope); 4] = [
    (Qualities::DEVICE_SCOPE, Scope::Device),
    (Qualities::SHADER_CALL_SCOPE, Scope::ShaderCallKHR),
    (Qualities::WORKGROUP_SCOPE, Scope::Workgroup),
    (Qualities::SUBGROUP_SCOPE, Scope::Subgroup),
];

const SCOPE_QUALITIES: Qualities = SCOPES[0].0.union(SCOPES[1].0).union(SCOPES[2].0).union(SCOPES[3].0);

/// The qualities of memory that has both `one` and `other`, which is coherent as far as either is.
pub(super) fn combine(one: Qualities, other: Qualities) -> Qualities {
    let reaches_queues = |it: Qualities| it.contains(Qualities::COHERENT) && !it.intersects(SCOPE_QUALITIES);
    let narrower = SCOPE_QUALITIES - Qualities::DEVICE_SCOPE;
    if reaches_queues(one) || reaches_queues(other) { (one | other) - narrower } else { one | other }
}

impl Writer<'_> {
    pub(super) fn has_mode(&self, mode: Mode) -> bool {
        self.module.entry.modes.contains(&mode)
    }

    pub(super) fn has_vulkan_model(&self) -> bool {
        self.has_mode(Mode::VulkanMemoryModel)
    }

    pub(super) fn require_memory_model(&mut self) {
        if self.has_vulkan_model() {
            self.require(Capability::VulkanMemoryModel);
        }
        if self.has_vulkan_model() && self.has_mode(Mode::DeviceScope) {
            self.require(Capability::VulkanMemoryModelDeviceScope);
        }
    }

    /// The scope of the atomics and barriers that name none.
    pub(super) fn widest_scope(&self) -> Scope {
        if self.has_vulkan_model() { Scope::QueueFamily } else { Scope::Device }
    }

    /// For a built-in input that changes while the shader runs.
    pub(super) fn make_volatile(&mut self, input: Id) {
        if self.has_vulkan_model() {
            self.volatile_inputs.push(input);
        } else {
            self.decorate(input, Decoration::Volatile, &[]);
        }
    }

    /// Where an access to such memory has to be made visible or available, if the access has to say so.
    pub(super) fn coherence(&mut self, qualities: Qualities) -> Option<Id> {
        if !self.has_vulkan_model() || !qualities.intersects(Qualities::COHERENT | Qualities::VOLATILE) {
            return None;
        }
        let scope = SCOPES.into_iter().find(|&(quality, _)| qualities.contains(quality)).map(|(_, scope)| scope);
        if scope == Some(Scope::Device) {
            self.require(Capability::VulkanMemoryModelDeviceScope);
        }
        Some(self.uint(scope.unwrap_or(Scope::QueueFamily) as u32))
    }
}

impl FunctionWriter<'_, '_> {
    /// The image operands that come from how `image` is declared. It appends what they take.
    pub(super) fn texel_operands(&mut self, action: ImageAction, image: Value, operands: &mut Ids) -> ImageOperands {
        let publish = match action {
            ImageAction::Read => ImageOperands::MAKE_TEXEL_VISIBLE,
            ImageAction::Write => ImageOperands::MAKE_TEXEL_AVAILABLE,
            _ => return ImageOperands::empty(),
        };
        let (qualities, mut mask) = (self.qualities_of_image(image), ImageOperands::empty());
        if let Some(scope) = self.writer.coherence(qualities) {
            mask = publish | ImageOperands::NON_PRIVATE_TEXEL;
            mask.set(ImageOperands::VOLATILE_TEXEL, qualities.contains(Qualities::VOLATILE));
            operands.push(scope);
        }
        if self.writer.has_vulkan_model() && qualities.contains(Qualities::NON_PRIVATE) {
            mask |= ImageOperands::NON_PRIVATE_TEXEL;
        }
        // It is only a hint, so older targets go without.
        mask.set(
            ImageOperands::NONTEMPORAL,
            qualities.contains(Qualities::NONTEMPORAL) && self.writer.since(SpirvVersion::V1_6),
        );
        mask
    }

    /// A parameter may be any image of its type, so it is as coherent as the most coherent of those.
    fn qualities_of_image(&self, image: Value) -> Qualities {
        let (module, function) = (self.writer.module, self.function);
        let load = function.producer(image).filter(|&inst| function[inst].op == Op::Load);
        match load.and_then(|load| function.root(function.args(load)[0]).as_global()) {
            Some(global) => module.globals[global].decorations.qualities,
            None if self.writer.has_vulkan_model() => (module.globals.values())
                .filter(|it| it.space == Space::Handle && module.types.innermost(it.ty()) == self.type_of(image))
                .fold(Qualities::empty(), |all, global| {
                    combine(all, global.decorations.qualities - Qualities::NONTEMPORAL)
                }),
            None => Qualities::empty(),
        }
    }
}
