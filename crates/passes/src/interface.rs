//! Takes out of [`Module::kept`] what the pipeline does not need if the shader does not use it.
//!
//! Outputs stay, since the next stage or a feedback buffer may expect them, and so do specialization constants
//! and the payloads that another shader must match.
//! An input stays if declaring it has an effect of its own: shading for each sample.

use seedance_ir::{BuiltIn, Decorations, Global, Module, Qualities, Space};

/// What becomes of a binding that nothing uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnusedBindings {
    Drop,
    Preserve,
}

pub(crate) fn trim(module: &mut Module, bindings: UnusedBindings) {
    let mut kept = std::mem::take(&mut module.kept);
    kept.retain(|value| value.as_global().is_none_or(|global| must_stay(module, &module.globals[global], bindings)));
    module.kept = kept;
}

fn must_stay(module: &Module, global: &Global, bindings: UnusedBindings) -> bool {
    let is_per_sample = |decorations: &Decorations| {
        decorations.qualities.contains(Qualities::SAMPLE)
            || matches!(decorations.built_in, Some(BuiltIn::SampleId | BuiltIn::SamplePosition))
    };
    match global.space {
        Space::Output => true,
        Space::TaskPayload | Space::IncomingRayPayload | Space::IncomingCallableData => true,
        Space::Input => {
            let block = module.types.as_struct(module.types.innermost(global.ty()));
            let members = block.into_iter().flat_map(|block| &block.members).map(|member| &member.decorations);
            members.chain([&global.decorations]).any(is_per_sample)
        }
        Space::Uniform | Space::Buffer | Space::Handle | Space::ShaderRecord => bindings == UnusedBindings::Preserve,
        _ => false,
    }
}
