//! Removes debug information from SPIR-V, and closes the gaps that it leaves among the ids.
//!
//! The result is hashed, never run. A module with an opcode that is not known here keeps its ids, since a literal
//! taken for an id could give different code the same key.

use std::collections::{BTreeSet, HashSet};

use super::operands::literals;
use crate::spirv::instructions;

const STRING: u32 = 7;
const EXT_INST_IMPORT: u32 = 11;
const EXT_INST: u32 = 12;
const ENTRY_POINT: u32 = 15;
const TYPE_INT: u32 = 21;
const CONSTANT: u32 = 43;
const SPEC_CONSTANT_OP: u32 = 52;
const SWITCH: u32 = 251;
const VERSION: usize = 1;

fn opcode(instruction: &[u32]) -> u32 {
    instruction[0] & 0xffff
}

/// `OpSource` and its relatives, `OpName`, `OpMemberName`, `OpLine`, `OpNoLine` and `OpModuleProcessed`.
fn is_debug(instruction: &[u32]) -> bool {
    matches!(opcode(instruction), 2..=6 | 8 | 317 | 330)
}

/// The version word of a well-formed module, then its instructions without the debug ones.
pub(super) fn without_debug_information(module: &[u32]) -> Vec<u32> {
    let stepping =
        instructions(module).find(|it| opcode(it) == EXT_INST_IMPORT && imports_stepping(it)).map(|it| it[1]);
    let describes = |it: &[u32]| opcode(it) == EXT_INST && stepping.is_some_and(|set| it.get(3) == Some(&set));
    let code = || instructions(module).filter(|it| !is_debug(it) && !describes(it));
    // Strings go, and the constants that the descriptions use, unless the code uses them too.
    let described: HashSet<u32> =
        instructions(module).filter(|it| describes(it)).flat_map(|it| it.iter().skip(5).copied()).collect();
    let candidate = |it: &[u32]| match opcode(it) {
        STRING => it.get(1).copied(),
        CONSTANT => it.get(2).copied().filter(|id| described.contains(id)),
        _ => None,
    };
    let mut dropped: BTreeSet<u32> = code().filter_map(candidate).collect();
    let mut out = vec![module[VERSION]];
    if !dropped.is_empty()
        && append(code().filter(|it| candidate(it).is_none()), &mut Vec::new(), |id| _ = dropped.remove(id)).is_some()
    {
        dropped.extend(instructions(module).filter(|it| describes(it)).map(|it| it[2]));
        let (kept, dropped) =
            (code().filter(|it| candidate(it).is_none_or(|id| !dropped.contains(&id))), Vec::from_iter(&dropped));
        append(kept, &mut out, |id| *id -= dropped.partition_point(|&&dropped| dropped < *id) as u32);
    } else {
        // Only an extended instruction can use a string.
        let used: HashSet<u32> =
            code().filter(|it| opcode(it) == EXT_INST).flat_map(|it| it.iter().skip(5).copied()).collect();
        out.extend(code().filter(|it| opcode(it) != STRING || it.get(1).is_some_and(|id| used.contains(id))).flatten());
    }
    out
}

fn imports_stepping(import: &[u32]) -> bool {
    let name = import.iter().skip(2).flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    name.eq(*b"NonSemantic.Shader.DebugInfo.100")
}

/// Copies `code` to `out`, with `visit` called on each id. Fails at an opcode that is not known.
fn append<'i>(
    code: impl Iterator<Item = &'i [u32]>,
    out: &mut Vec<u32>,
    mut visit: impl FnMut(&mut u32),
) -> Option<()> {
    // The 64-bit integer types and their values, whose cases in a switch take two words.
    let (mut wide_types, mut wide_values) = (HashSet::new(), HashSet::new());
    for instruction in code {
        let (opcode, operands) = (opcode(instruction), &instruction[1..]);
        out.push(instruction[0]);
        let start = out.len();
        out.extend(operands);
        visit_ids(opcode, &mut out[start..], &wide_values, &mut visit)?;
        match *operands {
            [ty, 64, ..] if opcode == TYPE_INT => wide_types.insert(ty),
            [ty, value, ..] if wide_types.contains(&ty) => wide_values.insert(value),
            _ => false,
        };
    }
    Some(())
}

fn visit_ids(
    opcode: u32,
    operands: &mut [u32],
    wide_values: &HashSet<u32>,
    visit: &mut impl FnMut(&mut u32),
) -> Option<()> {
    match (opcode, operands) {
        (ENTRY_POINT, [_, function, rest @ ..]) => {
            visit(function);
            // The word that ends a string has a zero in its last byte.
            rest.iter_mut().skip_while(|word| **word >> 24 != 0).skip(1).for_each(visit);
        }
        (SWITCH, [selector, default, cases @ ..]) => {
            let words = 2 + usize::from(wide_values.contains(selector));
            [selector, default].into_iter().chain(cases.iter_mut().skip(words - 1).step_by(words)).for_each(visit);
        }
        (SPEC_CONSTANT_OP, [ty, result, inner, rest @ ..]) => {
            let literals = literals(*inner, &[])?;
            let ids = [ty, result].into_iter().chain(rest).enumerate().filter(|(at, _)| !literals.contains(at));
            ids.for_each(|(_, id)| visit(id));
        }
        (_, operands) => {
            let literals = literals(opcode, operands)?;
            operands.iter_mut().enumerate().filter(|(at, _)| !literals.contains(at)).for_each(|(_, id)| visit(id));
        }
    }
    Some(())
}
