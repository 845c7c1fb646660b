//! Prints abstract types and raw SPIR-V.

use seedance_source::Handle;

use super::{Printer, attributes, commas, keyed};
use crate::{AbstractType, RawOperand};

impl Printer<'_> {
    pub(super) fn abstract_type(&mut self, definition: AbstractType) -> String {
        let constants = commas(definition.constants().into_iter().map(|constant| self.constant(constant)));
        match definition {
            AbstractType::Matrix(matrix) => {
                let role = matrix.role.map(|role| format!(", {}", role.name())).unwrap_or_default();
                format!("cooperative<{}, {constants}{role}>", matrix.component.name())
            }
            AbstractType::TensorLayout { dimensions, .. } => format!("tensor_layout<{dimensions}, {constants}>"),
            AbstractType::TensorView { dimensions, has_dimensions, permutation } => {
                let order = commas(permutation[..dimensions.into()].iter().map(u8::to_string));
                format!("tensor_view<{has_dimensions}, {order}>")
            }
            AbstractType::Raw(id) => format!("raw<{}>", id.index()),
        }
    }

    /// The entries are numbered from 0 in the order of their lines.
    pub(super) fn raw_spirv(&mut self) -> String {
        let (spirv, mut lines) = (&self.module.raw, Vec::new());
        lines.extend(spirv.extensions.iter().map(|&name| format!("raw extension {}\n", self.name(name))));
        lines.extend(spirv.capabilities.iter().map(|number| format!("raw capability {number}\n")));
        for raw in spirv.entries() {
            let operands = commas(raw.operands.iter().map(|&operand| match operand {
                RawOperand::Word(word) => word.to_string(),
                RawOperand::String(text) => format!("string {}", self.name(text)),
                RawOperand::Constant(constant) => format!("constant {}", self.constant(constant)),
                RawOperand::Type(ty) => format!("type {}", self.ty(ty)),
                RawOperand::Argument => "argument".to_owned(),
            }));
            let set = keyed("set", raw.set.map(|set| self.name(set)));
            let listed: Vec<_> = set.into_iter().chain(keyed("previous", raw.previous.map(Handle::index))).collect();
            lines.push(format!("raw {}({operands}){}\n", raw.number, attributes(&listed)));
        }
        lines.extend(spirv.last_mode.map(|id| format!("raw mode {}\n", id.index())));
        lines.concat()
    }
}
