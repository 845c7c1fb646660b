//! Writes the SPIR-V that the shader spelt out. Its opcodes need not be known, so each is written as `OpNop`, whose
//! opcode is zero, and then put in.

use seedance_ir::intrinsic::Verbatim;
use seedance_ir::{Raw, RawId, RawOperand, Type, Value};
use seedance_source::Handle;
use spirv::Op;

use super::entry::execution_mode;
use super::function::FunctionWriter;
use super::limits::Limit;
use super::section::Section;
use super::types::Ids;
use super::{Id, Writer};

/// Gives an opcode to the last instruction of `section`, which has that many words after its first.
fn set_opcode(section: &mut Section, words: usize, opcode: u32) {
    let first = section.len() - words - 1;
    section[first] |= opcode;
}

fn has_ids(raw: &Raw) -> bool {
    raw.operands.iter().any(|operand| matches!(operand, RawOperand::Constant(_)))
}

impl<'a> Writer<'a> {
    pub(super) fn require_raw(&mut self) {
        let module = self.module;
        module.raw.capabilities.iter().for_each(|&number| _ = self.require_number(number));
        module.raw.extensions.iter().for_each(|&name| self.require_extension(&module.names[name]));
    }

    fn raw_operands(&mut self, raw: &Raw, args: &[Id]) -> Ids {
        let (mut words, mut args) = (Ids::new(), args.iter().copied());
        for &operand in &raw.operands {
            match operand {
                RawOperand::Word(word) => words.push(word),
                RawOperand::Constant(constant) => words.push(self.constant(constant)),
                RawOperand::Type(ty) => words.push(self.ty(ty)),
                RawOperand::Argument => words.extend(args.next()),
                RawOperand::String(text) => {
                    let mut spelt = Section::default();
                    spelt.inst_with_string(Op::Nop, &[], &self.module.names[text], &[]);
                    words.extend_from_slice(&spelt[1..]);
                }
            }
        }
        self.check(Limit::WORDS, 4 + words.len());
        words
    }

    /// The opcode and the operands of an instruction or a type.
    fn raw_instruction(&mut self, raw: &Raw, args: &[Id]) -> (u32, Ids) {
        let mut operands = self.raw_operands(raw, args);
        let Some(set) = raw.set else { return (raw.number, operands) };
        operands.insert_from_slice(0, &[self.import(&self.module.names[set]), raw.number]);
        (Op::ExtInst as u32, operands)
    }

    pub(super) fn raw_type(&mut self, id: RawId) -> Id {
        let raw = &self.module.raw[id];
        let ((opcode, operands), void) = (self.raw_instruction(raw, &[]), raw.set.map(|_| self.results_type(&[])));
        let id = self.declare(Op::Nop, void, &operands);
        set_opcode(&mut self.declarations.section, usize::from(void.is_some()) + 1 + operands.len(), opcode);
        id
    }

    pub(super) fn raw_decorations(&mut self, id: Id, member: Option<u32>, last: Option<RawId>) {
        for raw in self.module.raw.chain(last) {
            let has_string = raw.operands.iter().any(|operand| matches!(operand, RawOperand::String(_)));
            let op = match member {
                None if has_ids(raw) => Op::DecorateId,
                None if has_string => Op::DecorateString,
                None => Op::Decorate,
                Some(_) if has_string => Op::MemberDecorateString,
                Some(_) => Op::MemberDecorate,
            };
            let (head, operands): (Ids, _) =
                ([id].into_iter().chain(member).chain([raw.number]).collect(), self.raw_operands(raw, &[]));
            self.annotations.inst(op, &head, &operands);
        }
    }

    pub(super) fn raw_modes(&mut self, section: &mut Section, function: Id) {
        let (spirv, entry) = (&self.module.raw, &self.module.entry);
        // A built-in that is given by its number brings its mode along.
        let is_set =
            |raw: &Raw| entry.modes.iter().filter_map(|&mode| execution_mode(mode)).any(|it| it as u32 == raw.number);
        for raw in spirv.chain(spirv.last_mode).filter(|raw| !is_set(raw)) {
            let op = if has_ids(raw) { Op::ExecutionModeId } else { Op::ExecutionMode };
            section.inst(op, &[function, raw.number], &self.raw_operands(raw, &[]));
        }
    }
}

impl FunctionWriter<'_, '_> {
    pub(super) fn verbatim(&mut self, verbatim: Verbatim, args: &[Value], results: &[Value]) {
        let module = self.writer.module;
        let (id, args) = (RawId::from_index(module.integer_of(args[0]).unwrap_or(0) as usize), self.ids(&args[1..]));
        if verbatim == Verbatim::Decorate {
            return self.writer.raw_decorations(args[0], None, Some(id));
        }
        let (opcode, operands) = self.writer.raw_instruction(&module.raw[id], &args);
        if results.is_empty() && module.raw[id].set.is_none() {
            self.writer.effect(Op::Nop, &operands);
            return set_opcode(&mut self.writer.cursor.code, operands.len(), opcode);
        }
        let types: Vec<Type> = results.iter().map(|&result| self.type_of(result)).collect();
        let ty = self.writer.results_type(&types);
        let id = self.writer.op(Op::Nop, ty, &operands);
        set_opcode(&mut self.writer.cursor.code, 2 + operands.len(), opcode);
        self.define_results(id, results);
    }
}
