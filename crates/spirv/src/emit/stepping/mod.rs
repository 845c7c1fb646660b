//! `NonSemantic.Shader.DebugInfo.100`: the functions, scopes and variables that a debugger steps through.
//!
//! Its numbers are constants of its own that the code never uses, so that they can be stripped with it.

mod scopes;
mod types;

use rustc_hash::FxHashMap;
use seedance_ir::{Function, Global, Type};
use seedance_source::{Name, SideTable, Span};
use spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op};

use self::scopes::Scopes;
use super::debug::{split_literal, without_nul};
use super::types::Ids;
use super::{Id, Writer};
use crate::{SourceFile, SourceLine, SpirvVersion};

const FORMAT_VERSION: u32 = 100;
const DWARF_VERSION: u32 = 4;
const IS_PUBLIC: u32 = 3;
const IS_LOCAL: u32 = 4;
const IS_DEFINITION: u32 = 8;

#[derive(Default)]
pub(super) struct Stepping {
    /// The compilation unit, or zero if none of this is written.
    unit: Id,
    /// For each file.
    sources: Vec<Id>,
    numbers: FxHashMap<u32, Id>,
    types: SideTable<Type, Id>,
    scopes: Scopes,
    /// The description of the function being written and its id, until its first block links the two.
    definition: Option<[Id; 2]>,
    parameter_count: u32,
    /// The scope and the place of the next instruction, and those that the block has announced.
    next: Option<(Id, SourceLine)>,
    announced: Option<(Id, usize, u32)>,
}

impl Stepping {
    #[inline]
    pub(super) fn is_on(&self) -> bool {
        self.unit != 0
    }

    /// Scopes and lines last only to the end of a block.
    pub(super) fn begin_block(&mut self) {
        self.announced = None;
    }
}

impl Writer<'_> {
    pub(super) fn begin_stepping(&mut self, files: &[SourceFile<'_>], language: u32) {
        if !self.since(SpirvVersion::V1_6) {
            self.require_extension("SPV_KHR_non_semantic_info");
        }
        for (index, file) in files.iter().enumerate() {
            let text = without_nul(file.text);
            let (mut part, mut rest) = split_literal(&text);
            let operands = [self.files[index], self.string(part)];
            let source = self.describe(Debug::DebugSource, &operands);
            self.stepping.sources.push(source);
            while !rest.is_empty() {
                (part, rest) = split_literal(rest);
                let part = self.string(part);
                self.describe(Debug::DebugSourceContinued, &[part]);
            }
        }
        if let Some(&main) = self.stepping.sources.first() {
            let [format, dwarf, language] =
                [FORMAT_VERSION, DWARF_VERSION, language].map(|number| self.debug_number(number));
            self.stepping.unit = self.describe(Debug::DebugCompilationUnit, &[format, dwarf, main, language]);
        }
    }

    pub(super) fn describe_global(&mut self, id: Id, global: &Global) {
        let (name, ty) = (self.debug_name(global.name), self.debug_type(global.ty()));
        let ([source, line, column], flags) = (self.debug_place(global.span), self.debug_number(IS_DEFINITION));
        self.describe(
            Debug::DebugGlobalVariable,
            &[name, ty, source, line, column, self.stepping.unit, name, id, flags],
        );
    }

    pub(super) fn describe_function(&mut self, id: Id, function: &Function, is_entry: bool) {
        let (flags, name) = (self.debug_number(IS_PUBLIC), self.debug_name(function.name));
        let result = match function.result_types[..] {
            [only] => self.debug_type(only),
            _ => self.results_type(&[]),
        };
        let mut signature = Ids::from_slice(&[flags, result]);
        signature.extend(
            function.params(function.body()).iter().map(|&param| self.debug_type(self.module.type_of(function, param))),
        );
        let (ty, [source, line, column]) =
            (self.describe(Debug::DebugTypeFunction, &signature), self.debug_place(function.span));
        let described = self
            .describe(Debug::DebugFunction, &[name, ty, source, line, column, self.stepping.unit, name, flags, line]);
        if is_entry {
            let (compiler, arguments) = (self.string("seedance"), self.string(""));
            self.describe(Debug::DebugEntryPoint, &[described, self.stepping.unit, compiler, arguments]);
        }
        self.stepping.scopes = self.describe_scopes(function, described);
        (self.stepping.definition, self.stepping.parameter_count) = (Some([described, id]), 0);
        self.stepping.next = self.place_of(function.span).map(|place| (described, place));
    }

    /// For the variable `id`, at the place where it is declared.
    pub(super) fn describe_local(&mut self, id: Id, name: Name, ty: Type) {
        let Some(place) = self.place_of(self.span) else { return };
        let (name, ty, [source, line, column]) =
            (self.debug_name(Some(name)), self.debug_type(ty), self.debug_place(self.span));
        let mut operands = Ids::from_slice(&[
            name,
            ty,
            source,
            line,
            column,
            self.stepping.scopes.at(place),
            self.debug_number(IS_LOCAL),
        ]);
        if self.stepping.scopes.is_in_header(place) {
            self.stepping.parameter_count += 1;
            operands.push(self.debug_number(self.stepping.parameter_count));
        }
        let (local, as_it_is) =
            (self.describe(Debug::DebugLocalVariable, &operands), self.describe(Debug::DebugExpression, &[]));
        self.open(Op::ExtInst);
        self.describe_in_code(Debug::DebugDeclare, &[local, id, as_it_is]);
    }

    pub(super) fn step_to(&mut self, place: SourceLine) {
        self.stepping.next = Some((self.stepping.scopes.at(place), place));
    }

    /// Writes what a debugger must know before the next instruction.
    pub(super) fn announce_step(&mut self) {
        if let Some((scope, SourceLine { file, line, .. })) = self.stepping.next {
            let earlier = self.stepping.announced.replace((scope, file, line));
            if earlier.is_none_or(|(earlier, ..)| earlier != scope) {
                self.describe_in_code(Debug::DebugScope, &[scope]);
            }
            if earlier != self.stepping.announced {
                let (line, column) = (self.debug_number(line), self.debug_number(0));
                self.describe_in_code(Debug::DebugLine, &[self.stepping.sources[file], line, line, column, column]);
            }
        }
        if let Some(definition) = self.stepping.definition.take() {
            self.describe_in_code(Debug::DebugFunctionDefinition, &definition);
        }
    }

    /// The source, line and column of a declaration. Columns are not given.
    fn debug_place(&mut self, span: Span) -> [Id; 3] {
        let (file, line) = self.place_of(span).map_or((0, 1), |place| (place.file, place.line));
        [self.stepping.sources[file], self.debug_number(line), self.debug_number(0)]
    }

    fn debug_number(&mut self, number: u32) -> Id {
        self.stepping.numbers.get(&number).copied().unwrap_or_else(|| {
            let ty = self.ty(Type::U32);
            let id = self.declare(Op::Constant, Some(ty), &[number]);
            *self.stepping.numbers.entry(number).or_insert(id)
        })
    }

    fn debug_name(&mut self, name: Option<Name>) -> Id {
        self.string(name.map_or("", |name| &self.module.names[name]))
    }

    /// The start of an `OpExtInst`.
    fn debug_header(&mut self, op: Debug) -> [Id; 4] {
        [self.results_type(&[]), self.new_id(), self.import("NonSemantic.Shader.DebugInfo.100"), op as u32]
    }

    fn describe(&mut self, op: Debug, operands: &[Id]) -> Id {
        let header = self.debug_header(op);
        self.declarations.section.inst(Op::ExtInst, &header, operands);
        header[1]
    }

    fn describe_in_code(&mut self, op: Debug, operands: &[Id]) {
        let header = self.debug_header(op);
        self.cursor.code.inst(Op::ExtInst, &header, operands);
    }
}
