//! AMD's instructions.

use spirv::Capability;
use spirv::Op::*;

use super::Operand::{Constant, Value};
use super::subgroup::{EXCLUSIVE, INCLUSIVE, REDUCE, on_numbers};
use super::{Fit, Opcode, Operand, Row};
use crate::Scalar;

/// Each of these names both an extension and its set of instructions.
const BALLOT: &str = "SPV_AMD_shader_ballot";
const GCN: &str = "SPV_AMD_gcn_shader";
const TRINARY: &str = "SPV_AMD_shader_trinary_minmax";

const DATA: Operand = Value(Fit::Lanes);
const LIKE_IT: Operand = Value(Fit::Same(0));
const SAME: &[Fit] = &[Fit::Same(0)];
const DIRECTION: &[Operand] = &[Value(Fit::vector(Scalar::F32, 3))];

const ADD: [Opcode; 4] = on_numbers(GroupFAdd, GroupIAdd, GroupIAdd);
const MIN: [Opcode; 4] = on_numbers(GroupFMin, GroupSMin, GroupUMin);
const MAX: [Opcode; 4] = on_numbers(GroupFMax, GroupSMax, GroupUMax);
const ADD_ACTIVE: [Opcode; 4] = on_numbers(GroupFAddNonUniformAMD, GroupIAddNonUniformAMD, GroupIAddNonUniformAMD);
const MIN_ACTIVE: [Opcode; 4] = on_numbers(GroupFMinNonUniformAMD, GroupSMinNonUniformAMD, GroupUMinNonUniformAMD);
const MAX_ACTIVE: [Opcode; 4] = on_numbers(GroupFMaxNonUniformAMD, GroupSMaxNonUniformAMD, GroupUMaxNonUniformAMD);

const fn extended(set: &'static str, number: u32, operands: &'static [Operand], results: &'static [Fit]) -> Row {
    Row::by_scalar([Opcode::Extended(set, number); 4], operands, results).needs_extension(set)
}

/// The instructions for unsigned and for signed integers follow that for floats.
const fn of_three(for_floats: u32) -> Row {
    let (unsigned, signed) = (Opcode::Extended(TRINARY, for_floats + 1), Opcode::Extended(TRINARY, for_floats + 2));
    let opcodes = [Opcode::Extended(TRINARY, for_floats), signed, unsigned, unsigned];
    Row::by_scalar(opcodes, &[DATA, LIKE_IT, LIKE_IT], SAME).pure().needs_extension(TRINARY)
}

const fn together(number: u32, operands: &'static [Operand], results: &'static [Fit]) -> Row {
    extended(BALLOT, number, operands, results).convergent()
}

const fn group(opcodes: [Opcode; 4], operands: &'static [Operand]) -> Row {
    Row::by_scalar(opcodes, operands, SAME).convergent().needs(Capability::Groups).needs_extension(BALLOT)
}

family! {
    Amd, "amd", "an instruction of AMD's";

    MinOfThree: of_three(1);
    MaxOfThree: of_three(4);
    MidOfThree: of_three(7);

    CubeFaceIndex: extended(GCN, 1, DIRECTION, &[Fit::F32]).pure();
    CubeFaceCoordinate: extended(GCN, 2, DIRECTION, &[Fit::vector(Scalar::F32, 2)]).pure();
    Time: extended(GCN, 3, &[], &[Fit::vector(Scalar::U64, 1)]);

    Swizzle: together(1, &[DATA, Constant(Fit::vector(Scalar::U32, 4))], SAME);
    SwizzleMasked: together(2, &[DATA, Constant(Fit::vector(Scalar::U32, 3))], SAME);
    WriteInvocation: together(3, &[DATA, LIKE_IT, Value(Fit::U32)], SAME);
    CountBelow: together(4, &[Value(Fit::INTEGER)], &[Fit::U32]);

    Add: group(ADD, REDUCE);
    Min: group(MIN, REDUCE);
    Max: group(MAX, REDUCE);
    InclusiveAdd: group(ADD, INCLUSIVE);
    InclusiveMin: group(MIN, INCLUSIVE);
    InclusiveMax: group(MAX, INCLUSIVE);
    ExclusiveAdd: group(ADD, EXCLUSIVE);
    ExclusiveMin: group(MIN, EXCLUSIVE);
    ExclusiveMax: group(MAX, EXCLUSIVE);
    AddActive: group(ADD_ACTIVE, REDUCE);
    MinActive: group(MIN_ACTIVE, REDUCE);
    MaxActive: group(MAX_ACTIVE, REDUCE);
    InclusiveAddActive: group(ADD_ACTIVE, INCLUSIVE);
    InclusiveMinActive: group(MIN_ACTIVE, INCLUSIVE);
    InclusiveMaxActive: group(MAX_ACTIVE, INCLUSIVE);
    ExclusiveAddActive: group(ADD_ACTIVE, EXCLUSIVE);
    ExclusiveMinActive: group(MIN_ACTIVE, EXCLUSIVE);
    ExclusiveMaxActive: group(MAX_ACTIVE, EXCLUSIVE);
}
