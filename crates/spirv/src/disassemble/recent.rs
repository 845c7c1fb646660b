//! The instructions that rspirv cannot parse.

use spirv::{Op, Word};

use crate::recent::{MICROMAP_MODE, MICROMAP_MODE_CAPABILITY};

/// An instruction with no result: its name, its operands, and the name of the one that is not an id.
#[derive(Clone)]
pub(super) struct Recent {
    name: &'static str,
    operands: Vec<Word>,
    enumerant: Option<(usize, &'static str)>,
}

impl Recent {
    /// `inst`, if rspirv cannot read it.
    pub(super) fn of(inst: &[Word]) -> Option<Self> {
        let (first, operands) = inst.split_first()?;
        let (name, enumerant) = match (Op::from_u32(first & 0xffff)?, operands) {
            (Op::Capability, [MICROMAP_MODE_CAPABILITY]) => {
                ("OpCapability", Some((0, "RayTracingOpacityMicromapExecutionModeKHR")))
            }
            (Op::ExecutionModeId, [_, MICROMAP_MODE, _]) => ("OpExecutionModeId", Some((1, "OpacityMicromapIdKHR"))),
            (Op::HitObjectRecordFromQueryEXT, [_, _, _, _, _]) => ("OpHitObjectRecordFromQueryEXT", None),
            _ => return None,
        };
        Some(Self { name, operands: operands.to_vec(), enumerant })
    }

    pub(super) fn spell(&self, name_of: impl Fn(Word) -> String) -> String {
        let operands = self.operands.iter().enumerate().map(|(position, &word)| match self.enumerant {
            Some((at, name)) if at == position => format!(" {name}"),
            _ => format!(" %{}", name_of(word)),
        });
        self.name.to_owned() + &operands.collect::<String>()
    }
}
