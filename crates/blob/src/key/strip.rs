//! Removes debug information from SPIR-V, and closes the gaps that its strings leave among the ids.
//!
//! The result is hashed, never run. A module with an opcode that is not known here keeps its ids, since a literal
//! taken for an id could give different code the same key.

use std::collections::HashSet;

use super::operands::literals;
use crate::spirv::instructions;

const STRING: u32 = 7;
const EXT_INST: u32 = 12;
const ENTRY_POINT: u32 = 15;
const TYPE_INT: u32 = 21;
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
    let dropped = debug_strings(module);
    let is_dropped_string =
        |it: &[u32]| opcode(it) == STRING && it.get(1).is_some_and(|id| dropped.binary_search(id).is_ok());
    let code = || instructions(module).filter(|it| !is_debug(it) && !is_dropped_string(it));
    let mut out = vec![module[VERSION]];
    if dropped.is_empty() || Renumbering::new(&dropped).append(code(), &mut out).is_none() {
        out.truncate(1);
        out.extend(code().flatten());
    }
    out
}

/// The ids, sorted, of the strings that only debug information uses. `debugPrintfEXT`'s formats are code.
fn debug_strings(module: &[u32]) -> Vec<u32> {
    let having = |wanted| instructions(module).filter(move |it| opcode(it) == wanted);
    let mut strings: HashSet<u32> = having(STRING).filter_map(|it| it.get(1).copied()).collect();
    for operand in having(EXT_INST).flat_map(|it| it.iter().skip(5)) {
        strings.remove(operand);
    }
    let mut strings = Vec::from_iter(strings);
    strings.sort_unstable();
    strings
}

struct Renumbering<'a> {
    dropped: &'a [u32],
    /// The 64-bit integer types and their values, whose cases in a switch take two words.
    wide_types: HashSet<u32>,
    wide_values: HashSet<u32>,
}

impl<'a> Renumbering<'a> {
    fn new(dropped: &'a [u32]) -> Self {
        Self { dropped, wide_types: HashSet::new(), wide_values: HashSet::new() }
    }

    fn append<'i>(mut self, code: impl Iterator<Item = &'i [u32]>, out: &mut Vec<u32>) -> Option<()> {
        for instruction in code {
            let (opcode, operands) = (opcode(instruction), &instruction[1..]);
            out.push(instruction[0]);
            let start = out.len();
            out.extend(operands);
            self.renumber(opcode, &mut out[start..])?;
            match *operands {
                [ty, 64, ..] if opcode == TYPE_INT => self.wide_types.insert(ty),
                [ty, value, ..] if self.wide_types.contains(&ty) => self.wide_values.insert(value),
                _ => false,
            };
        }
        Some(())
    }

    fn renumber(&self, opcode: u32, operands: &mut [u32]) -> Option<()> {
        let close = |id: &mut u32| *id -= self.dropped.partition_point(|dropped| dropped < id) as u32;
        match (opcode, operands) {
            (ENTRY_POINT, [_, function, rest @ ..]) => {
                close(function);
                // The word that ends a string has a zero in its last byte.
                rest.iter_mut().skip_while(|word| **word >> 24 != 0).skip(1).for_each(close);
            }
            (SWITCH, [selector, default, cases @ ..]) => {
                let words = 2 + usize::from(self.wide_values.contains(selector));
                [selector, default].into_iter().chain(cases.iter_mut().skip(words - 1).step_by(words)).for_each(close);
            }
            (SPEC_CONSTANT_OP, [ty, result, inner, rest @ ..]) => {
                let literals = literals(*inner, &[])?;
                let ids = [ty, result].into_iter().chain(rest).enumerate().filter(|(at, _)| !literals.contains(at));
                ids.for_each(|(_, id)| close(id));
            }
            (_, operands) => {
                let literals = literals(opcode, operands)?;
                operands.iter_mut().enumerate().filter(|(at, _)| !literals.contains(at)).for_each(|(_, id)| close(id));
            }
        }
        Some(())
    }
}
