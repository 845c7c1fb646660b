//! What a SPIR-V module declares before its types.

use std::collections::BTreeSet;

use spirv::{Capability, Decoration, ExecutionMode, Op};

const HEADER_WORDS: usize = 5;

#[derive(Default)]
pub(super) struct Declared {
    /// The minor version of SPIR-V 1.
    pub(super) version: u8,
    pub(super) capabilities: Vec<Capability>,
    pub(super) extensions: Vec<String>,
    pub(super) modes: Vec<ExecutionMode>,
    pub(super) specialization_ids: BTreeSet<u32>,
}

impl Declared {
    pub(super) fn read(spirv: &[u32]) -> Self {
        let mut declared = Self { version: spirv.get(1).map_or(0, |version| (version >> 8) as u8), ..Self::default() };
        let mut rest = spirv.get(HEADER_WORDS..).unwrap_or_default();
        while let Some([first, operands @ ..]) = rest.first().and_then(|first| rest.split_off(..(first >> 16) as usize))
        {
            match (Op::from_u32(first & 0xffff), operands) {
                (Some(Op::Capability), &[capability]) => declared.capabilities.extend(Capability::from_u32(capability)),
                (Some(Op::Extension), name) => declared.extensions.push(string(name)),
                (Some(Op::ExecutionMode | Op::ExecutionModeId), &[_, mode, ..]) => {
                    declared.modes.extend(ExecutionMode::from_u32(mode));
                }
                (Some(Op::Decorate), &[_, decoration, id]) if decoration == Decoration::SpecId as u32 => {
                    declared.specialization_ids.insert(id);
                }
                (Some(Op::Function), _) => break,
                _ => {}
            }
        }
        declared
    }
}

fn string(words: &[u32]) -> String {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).map(char::from).collect()
}
