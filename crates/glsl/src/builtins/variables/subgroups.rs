//! Where an invocation is in its subgroup, and where that runs.

use seedance_grammar::Extension::{self, *};
use seedance_grammar::Since;
use seedance_ir::BuiltIn::{self, *};
use seedance_ir::{Scalar, SpirvVersion, Type};

use super::row::*;
use crate::builtins::functions::narrow_ballot;
use crate::features::Stages;

const fn basic(built_in: BuiltIn, stages: Stages) -> Row {
    let row = Row::new(built_in, Type::U32).input(stages);
    row.since(Since::only(&[KHR_shader_subgroup_basic])).needs_spirv(SpirvVersion::V1_3)
}

const fn mask(built_in: BuiltIn) -> Row {
    let row = Row::new(built_in, Type::vector(Scalar::U32, 4)).input(Stages::ALL);
    row.since(Since::only(&[KHR_shader_subgroup_ballot])).needs_spirv(SpirvVersion::V1_3)
}

const fn number(extension: Extension, built_in: BuiltIn) -> Row {
    Row::new(built_in, Type::U32).input(Stages::ALL).since(Since::only(&[extension]))
}

const fn narrow_mask(built_in: BuiltIn) -> Row {
    mask(built_in).since(Since::only(&[ARB_shader_ballot])).needs_spirv(SpirvVersion::V1_0).derived(narrow_ballot)
}

variables! {
    /// How many invocations a subgroup can have.
    gl_SubgroupSize: basic(SubgroupSize, Stages::ALL);
    /// The invocation's number in its subgroup.
    gl_SubgroupInvocationID: basic(SubgroupLocalInvocationId, Stages::ALL);
    /// How many subgroups the workgroup has.
    gl_NumSubgroups: basic(NumSubgroups, Stages::WORKGROUPS);
    /// The subgroup's number in its workgroup.
    gl_SubgroupID: basic(SubgroupId, Stages::WORKGROUPS);

    /// The ballot of this invocation alone.
    gl_SubgroupEqMask: mask(SubgroupEqMask);
    /// The ballot of this invocation and those with greater numbers.
    gl_SubgroupGeMask: mask(SubgroupGeMask);
    /// The ballot of the invocations with greater numbers.
    gl_SubgroupGtMask: mask(SubgroupGtMask);
    /// The ballot of this invocation and those with lesser numbers.
    gl_SubgroupLeMask: mask(SubgroupLeMask);
    /// The ballot of the invocations with lesser numbers.
    gl_SubgroupLtMask: mask(SubgroupLtMask);

    /// The same as `gl_SubgroupSize`.
    gl_SubGroupSizeARB: number(ARB_shader_ballot, SubgroupSize);
    /// The same as `gl_SubgroupInvocationID`.
    gl_SubGroupInvocationARB: number(ARB_shader_ballot, SubgroupLocalInvocationId);
    /// The first 64 bits of `gl_SubgroupEqMask`.
    gl_SubGroupEqMaskARB: narrow_mask(SubgroupEqMask);
    /// The first 64 bits of `gl_SubgroupGeMask`.
    gl_SubGroupGeMaskARB: narrow_mask(SubgroupGeMask);
    /// The first 64 bits of `gl_SubgroupGtMask`.
    gl_SubGroupGtMaskARB: narrow_mask(SubgroupGtMask);
    /// The first 64 bits of `gl_SubgroupLeMask`.
    gl_SubGroupLeMaskARB: narrow_mask(SubgroupLeMask);
    /// The first 64 bits of `gl_SubgroupLtMask`.
    gl_SubGroupLtMaskARB: narrow_mask(SubgroupLtMask);

    /// How many multiprocessors the device has.
    gl_SMCountNV: number(NV_shader_sm_builtins, SMCountNV);
    /// The multiprocessor that runs this invocation.
    gl_SMIDNV: number(NV_shader_sm_builtins, SMIDNV);
    /// The most warps that a multiprocessor runs at once.
    gl_WarpsPerSMNV: number(NV_shader_sm_builtins, WarpsPerSMNV);
    /// The warp's number on its multiprocessor.
    gl_WarpIDNV: number(NV_shader_sm_builtins, WarpIDNV);
    /// How many cores the device has.
    gl_CoreCountARM: number(ARM_shader_core_builtins, CoreCountARM);
    /// The core that runs this invocation.
    gl_CoreIDARM: number(ARM_shader_core_builtins, CoreIDARM);
    /// The greatest `gl_CoreIDARM`.
    gl_CoreMaxIDARM: number(ARM_shader_core_builtins, CoreMaxIDARM);
    /// The warp's number on its core.
    gl_WarpIDARM: number(ARM_shader_core_builtins, WarpIDARM);
    /// The greatest `gl_WarpIDARM`.
    gl_WarpMaxIDARM: number(ARM_shader_core_builtins, WarpMaxIDARM);
}
