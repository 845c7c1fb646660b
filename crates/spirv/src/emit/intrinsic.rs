//! Writes the operations of extensions, as their rows say.

use seedance_ir::intrinsic::{Cooperative, Mesh, Opcode, Operand, Row};
use seedance_ir::{Intrinsic, Type, Value};
use seedance_source::Name;
use smallvec::SmallVec;
use spirv::Op;

use super::function::FunctionWriter;
use super::limits::Limit;
use super::types::Ids;
use super::{Id, Writer};
use crate::{SpirvVersion, codes};

impl<'a> Writer<'a> {
    /// The id of an extended instruction set.
    pub(super) fn import(&mut self, set: &'a str) -> Id {
        self.imports.iter().find(|import| import.0 == set).map(|import| import.1).unwrap_or_else(|| {
            let id = self.new_id();
            self.imports.push((set, id));
            id
        })
    }
}

impl FunctionWriter<'_, '_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value], results: &[Value]) {
        match intrinsic {
            Intrinsic::Verbatim(verbatim) => return self.verbatim(verbatim, args, results),
            Intrinsic::Cooperative(Cooperative::Argument) => return,
            _ => {}
        }
        let row = intrinsic.row();
        if !self.writer.since(row.since) {
            let message = format!("{} needs SPIR-V 1.{}", intrinsic.noun(), row.since.minor());
            self.writer.fail(codes::NOT_EXPRESSIBLE.at(self.writer.span, message));
        }
        row.capabilities.into_iter().flatten().for_each(|capability| self.writer.require(capability));
        row.extension.into_iter().for_each(|extension| self.writer.require_extension(extension));
        let types: SmallVec<[Type; 2]> = results.iter().map(|&result| self.type_of(result)).collect();
        let mut operands = self.intrinsic_operands(row, args);
        if intrinsic == Intrinsic::Mesh(Mesh::SetOutputs) {
            self.limit_mesh_counts(args, &mut operands);
        }
        let op = match row.opcode(types.first().and_then(|&ty| self.writer.module.types.scalar_in(ty))) {
            Opcode::Core(op) if row.ends_invocation => return self.exits.ending = Some((op, operands)),
            Opcode::Core(op) if results.is_empty() => return self.writer.effect(op, &operands),
            Opcode::Core(op) => op,
            Opcode::Extended(set, number) => {
                operands.insert_from_slice(0, &[self.writer.import(set), number]);
                Op::ExtInst
            }
        };
        let ty = self.writer.results_type(&types);
        let id = self.writer.op(op, ty, &operands);
        types.first().into_iter().for_each(|&result| self.complete_intrinsic(intrinsic, args, result, id));
        self.define_results(id, results);
    }

    /// A variable may turn out to be a constant that is too large. That is undefined only if the call is reached, but
    /// the validator refuses it anywhere.
    fn limit_mesh_counts(&mut self, counts: &[Value], operands: &mut [Id]) {
        let (module, entry) = (self.writer.module, &self.writer.module.entry);
        for ((&count, operand), most) in
            counts.iter().zip(operands).zip([entry.output_vertices, entry.output_primitives])
        {
            if let Some(most) = most.filter(|&most| module.integer_of(count) > Some(most.into())) {
                *operand = self.writer.uint(most);
            }
        }
    }

    pub(super) fn print(&mut self, format: Name, values: &[Value]) {
        const DEBUG_PRINTF: u32 = 1;
        let (format, writer) = (&self.writer.module.names[format], &mut *self.writer);
        if !writer.since(SpirvVersion::V1_6) {
            writer.require_extension("SPV_KHR_non_semantic_info");
        }
        writer.check(Limit::WORDS, 3 + format.len() / 4);
        let (void, text) = (writer.results_type(&[]), writer.string(format));
        let mut operands = Ids::from_slice(&[writer.import("NonSemantic.DebugPrintf"), DEBUG_PRINTF, text]);
        operands.extend(self.ids(values));
        self.writer.op(Op::ExtInst, void, &operands);
    }

    fn intrinsic_operands(&mut self, row: &Row, args: &[Value]) -> Ids {
        let (mut words, first, mut args) = (Ids::new(), args.first().copied(), args.iter().copied());
        for &operand in row.operands {
            let word = match operand {
                Operand::Implied(number) => Some(self.writer.uint(number)),
                Operand::Located => args.next().and_then(|arg| self.writer.location_of(arg.as_global()?)),
                Operand::Word(word) => Some(word),
                Operand::TypeOf => args.next().map(|arg| self.writer.ty(self.type_of(arg))),
                Operand::Memory => {
                    words.extend(first.into_iter().flat_map(|pointer| self.memory_operands_of(pointer, row)));
                    None
                }
                Operand::Image => args.next().map(|arg| self.bare_image(arg)),
                Operand::Literal => args.next().and_then(|arg| self.writer.module.integer_of(arg)).map(|it| it as u32),
                Operand::Value(_) | Operand::Constant(_) | Operand::Pointer(..) => args.next().map(|arg| self.id(arg)),
            };
            words.extend(word);
        }
        words.extend(args.map(|arg| self.id(arg)));
        words
    }
}
