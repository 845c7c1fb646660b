//! Where an invocation is in its subgroup, and where that runs.

use seedance_grammar::Extension::*;
use seedance_grammar::Since;
use seedance_ir::BuiltIn::{self, *};
use seedance_ir::{Scalar, SpirvVersion, Type};

use super::row::*;
use crate::features::Stages;

const fn basic(built_in: BuiltIn, stages: Stages) -> Row {
    let row = Row::new(built_in, Type::U32).input(stages);
    row.since(Since::only(&[KHR_shader_subgroup_basic])).needs_spirv(SpirvVersion::V1_3)
}

const fn mask(built_in: BuiltIn) -> Row {
    let row = Row::new(built_in, Type::vector(Scalar::U32, 4)).input(Stages::ALL);
    row.since(Since::only(&[KHR_shader_subgroup_ballot])).needs_spirv(SpirvVersion::V1_3)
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
}
