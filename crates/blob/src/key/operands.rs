//! Which operands of a SPIR-V instruction are not ids: all of the grammar that renumbering needs. Opcodes are numbers
//! here so that games link no tables; the tests hold them against the grammar.

use std::ops::Range;

const END: usize = usize::MAX;
const ALIGNED: u32 = 2;

/// The run of `operands` that are literals, counting the result type and the result as operands. There is none for
/// an unknown opcode, nor for one such as `OpSwitch` whose literals are not in one run.
pub(super) fn literals(opcode: u32, operands: &[u32]) -> Option<Range<usize>> {
    let only = |position| position..position + 1;
    // A mask, an alignment if the mask says so, and then scopes, which are ids.
    let memory_access = |at: usize| at..at + 1 + usize::from(operands.get(at).is_some_and(|mask| mask & ALIGNED != 0));
    Some(match opcode {
        // Extensions, capabilities and the memory model.
        10 | 14 | 17 => 0..END,
        // Strings, imports, execution modes, scalar types, decorations and selection merges.
        7 | 11 | 16 | 21 | 22 | 39 | 71 | 72 | 247 | 5632 | 5633 => 1..END,
        // Pointer types, and the modes and decorations that take ids.
        32 | 331 | 332 | 4417 => only(1),
        // Vector, matrix and image types, scalar constants and loop merges.
        23..=25 | 43 | 50 | 246 => 2..END,
        // Functions and variables.
        54 | 59 | 4418 => only(2),
        // Array lengths, extracts and branch weights; then shuffles and inserts.
        68 | 81 | 250 => 3..END,
        79 | 82 => 4..END,
        // Extended instructions and group operations.
        12 | 264..=271 | 342 | 349..=364 | 4433 | 5000..=5007 | 5366 | 6401..=6408 => only(3),
        // The masks of image instructions, and those of dot products and cooperative matrices and vectors.
        99 => only(3),
        87 | 88 | 91 | 92 | 95 | 98 | 305 | 306 | 309 | 310 | 313 | 320 | 4450..=4452 => only(4),
        89 | 90 | 93 | 94 | 96 | 97 | 307 | 308 | 311 | 312 | 314 | 315 | 4453..=4455 | 4459 => only(5),
        5283 => only(6),
        5289 => only(12),
        5292 => only(15),
        // Stores and loads.
        62 => memory_access(2),
        61 | 5303 => memory_access(3),
        4458 | 5302 | 5360 => memory_access(4),
        4457 | 5359 => memory_access(5),
        _ if has_only_ids(opcode) => 0..0,
        _ => return None,
    })
}

#[rustfmt::skip]
fn has_only_ids(opcode: u32) -> bool {
    matches!(opcode,
        0 | 1 | 19 | 20 | 26..=30 | 33..=37 | 41 | 42 | 44 | 46 | 48 | 49 | 51 | 55..=57 | 60 | 65..=67 | 69 | 70 | 73
        | 74 | 77 | 78 | 80 | 83 | 84 | 86 | 100..=107 | 109..=122 | 124 | 126..=152 | 154..=191 | 194..=205
        | 207..=215 | 218..=221 | 224 | 225 | 227..=242 | 245 | 248 | 249 | 252..=255 | 316 | 318 | 319 | 333..=341
        | 343..=348 | 365 | 366 | 400..=403 | 4160..=4163 | 4416 | 4419..=4424 | 4426..=4432 | 4445..=4449 | 4456
        | 4460..=4463 | 4472..=4477 | 4479..=4483 | 5011 | 5012 | 5056 | 5249..=5281 | 5288 | 5290 | 5291
        | 5293..=5296 | 5299..=5301 | 5304..=5341 | 5344..=5352 | 5358 | 5361 | 5362 | 5364 | 5365 | 5369..=5382
        | 5384 | 5614 | 5615 | 5630 | 5631 | 6016..=6032 | 6035
    )
}

#[cfg(test)]
mod tests {
    use rspirv::grammar::INSTRUCTION_TABLE;

    use super::*;

    #[test]
    fn the_table_agrees_with_the_grammar() {
        let mut checked = 0;
        for opcode in 0..=u16::MAX {
            let Some(literals) = literals(opcode.into(), &[0; 3]) else { continue };
            let instruction = INSTRUCTION_TABLE.lookup_opcode(opcode.into()).expect("the table has only real opcodes");
            for (position, operand) in instruction.operands.iter().enumerate() {
                let kind = format!("{:?}", operand.kind);
                let is_id = kind.starts_with("Id") || kind == "PairIdRefIdRef";
                assert_eq!(literals.contains(&position), !is_id, "operand {position} of {}", instruction.opname);
            }
            checked += 1;
        }
        assert_eq!(checked, 493);
    }
}
