//! The features that no capability stands for: those of some operations, modes and variables.

use seedance_ir::intrinsic::{Clock, Fragment, Subgroup};
use seedance_ir::{BuiltIn, Global, Intrinsic, Mode, Scalar, Space};
use spirv::Capability;

/// For an operation with `count` arguments, of which the first is made of `scalar`.
pub(in crate::reflect) fn features(
    intrinsic: Intrinsic,
    count: usize,
    scalar: Option<Scalar>,
) -> impl Iterator<Item = &'static str> {
    let own = match intrinsic {
        Intrinsic::Subgroup(Subgroup::BroadcastDynamic | Subgroup::QuadBroadcastDynamic) => {
            Some("subgroupBroadcastDynamicId")
        }
        Intrinsic::Subgroup(Subgroup::Rotate) if count == 3 => Some("shaderSubgroupRotateClustered"),
        Intrinsic::Clock(Clock::Subgroup) => Some("shaderSubgroupClock"),
        Intrinsic::Clock(Clock::Device) => Some("shaderDeviceClock"),
        Intrinsic::Fragment(Fragment::Terminate) => Some("shaderTerminateInvocation"),
        _ => None,
    };
    let is_extended =
        scalar.is_some_and(|scalar| scalar != Scalar::Bool && scalar != Scalar::F64 && scalar.bytes() != 4);
    let of_type = (matches!(intrinsic, Intrinsic::Subgroup(_)) && is_extended).then_some("shaderSubgroupExtendedTypes");
    own.into_iter().chain(of_type)
}

/// The feature for a capability that NVIDIA's extension shares with a later one, if the shader names NVIDIA's.
pub(super) fn nvidia_feature(capability: Capability, modes: &[Mode]) -> Option<&'static str> {
    (capability == Capability::FragmentDensityEXT && modes.contains(&Mode::NvidiaShadingRate))
        .then_some("shadingRateImage")
}

pub(super) fn mode_feature(mode: Mode) -> Option<&'static str> {
    Some(match mode {
        Mode::MaximalReconvergence => "shaderMaximalReconvergence",
        Mode::SubgroupUniformControlFlow => "shaderSubgroupUniformControlFlow",
        Mode::EarlyAndLateFragmentTests => "shaderEarlyAndLateFragmentTests",
        _ => return None,
    })
}

pub(super) fn global_feature(global: &Global) -> Option<&'static str> {
    match (global.space, global.decorations.built_in) {
        (Space::Shared, _) if global.initializer.is_some() => Some("shaderZeroInitializeWorkgroupMemory"),
        (Space::Output, Some(BuiltIn::PrimitiveShadingRateKHR)) => Some("primitiveFragmentShadingRate"),
        _ => None,
    }
}
