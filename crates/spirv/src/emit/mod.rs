//! Writes the IR as SPIR-V, in one pass, straight into a buffer for each section of the module.
//!
//! Types, constants and globals are declared when something first refers to them, and capabilities follow from what
//! is written, so a module holds nothing unused. After an error the writer goes on harmlessly and its words are
//! thrown away, which spares every method a `Result`.

mod access;
mod arithmetic;
mod atomics;
mod blocks;
mod capabilities;
mod constants;
mod cooperative;
mod debug;
mod entry;
mod extras;
mod flow;
mod form;
mod function;
mod globals;
mod heaps;
mod image;
mod intrinsic;
mod limits;
mod memory;
mod memory_model;
mod narrow;
mod operations;
mod precision;
mod raw;
mod rays_and_meshes;
mod references;
mod section;
mod stepping;
mod types;
mod usage;

use rustc_hash::FxHashMap;
use seedance_ir::{Constant, Contents, FunctionId, GlobalId, InstFlags, Module, Type, ValueKind};
use seedance_source::{Diagnostic, Handle, SideTable, Span};
use smallvec::SmallVec;
use spirv::{AddressingModel, Decoration, MemoryModel, Op};

use self::blocks::Cursor;
use self::capabilities::Requirements;
use self::form::Form;
use self::heaps::Heaps;
use self::limits::Limit;
use self::references::ForwardPointers;
use self::section::{Declarations, Section};
use self::stepping::Stepping;
use crate::{EmitOptions, SpirvVersion, codes};

/// Zero is no id.
type Id = spirv::Word;

/// A value that has been written, with its logical type.
#[derive(Clone, Copy)]
struct Operand {
    id: Id,
    ty: Type,
}

/// Khronos's number for tools that have not registered one.
const GENERATOR: u32 = 0;

/// The SPIR-V of `module`, in which no Seedance operation but `Tag` may be left.
#[expect(clippy::result_large_err, reason = "it is returned once for each module")]
pub fn emit(module: &Module, options: &EmitOptions<'_>) -> Result<Vec<u32>, Diagnostic> {
    let (module, stored_only) = narrow::legalize(module);
    let mut writer = Writer { stored_only, ..Writer::new(&module, options) };
    writer.describe_sources();
    for value in &module.kept {
        match value.kind() {
            ValueKind::Global(global) => _ = writer.global(global),
            ValueKind::Constant(constant) => _ = writer.constant(constant),
            ValueKind::Local(_) => writer.unexpected("a local value in the shader's interface"),
        }
    }
    for function in module.reachable_functions() {
        function::write(&mut writer, function);
    }
    writer.span = Span::NONE;
    writer.require_memory_model();
    let entry = writer.entry_point();
    writer.require_raw();
    writer.check(Limit::IDS, writer.bound as usize);
    match writer.error.take() {
        Some(error) => Err(error),
        None => Ok(writer.assemble(&entry)),
    }
}

struct Writer<'a> {
    module: &'a Module,
    options: &'a EmitOptions<'a>,
    /// The next id.
    bound: Id,
    error: Option<Diagnostic>,
    /// Of what is being written.
    span: Span,
    /// Of the instruction being written.
    flags: InstFlags,
    /// Whether operations are written as specialization constants instead of instructions.
    in_constant: bool,

    requirements: Requirements,
    /// The narrow numbers that need no capability but those for storing them.
    stored_only: Contents,
    /// The extended instruction sets that are used.
    imports: SmallVec<[(&'a str, Id); 2]>,
    /// The id of each source file's name.
    files: Vec<Id>,
    /// The variables that the entry point lists.
    interface: Vec<Id>,
    global_count: usize,

    plain_types: SideTable<Type, Id>,
    forked_types: FxHashMap<(Type, Form), Id>,
    forward_pointers: ForwardPointers,
    heaps: Heaps,
    /// The built-in inputs whose every load has to say that it is volatile.
    volatile_inputs: Vec<Id>,
    constant_ids: SideTable<Constant, Id>,
    global_ids: SideTable<GlobalId, Id>,
    function_ids: SideTable<FunctionId, Id>,

    strings: Section,
    debug: Section,
    annotations: Section,
    declarations: Declarations,
    functions: Section,
    /// The variables of the function being written, which must come before its code.
    variables: Section,
    cursor: Cursor,
    stepping: Stepping,
}

impl<'a> Writer<'a> {
    fn new(module: &'a Module, options: &'a EmitOptions<'a>) -> Self {
        let last_type = module.types.compound().last().unwrap_or(Type::F32);
        Self {
            module,
            options,
            bound: 1,
            error: None,
            span: Span::NONE,
            flags: InstFlags::empty(),
            in_constant: false,
            requirements: Requirements::default(),
            stored_only: Contents::empty(),
            imports: SmallVec::new(),
            files: Vec::new(),
            interface: Vec::with_capacity(module.globals.len()),
            global_count: 0,
            plain_types: SideTable::with_len(last_type.index() + 1),
            forked_types: FxHashMap::default(),
            forward_pointers: ForwardPointers::default(),
            heaps: Heaps::new(module),
            volatile_inputs: Vec::new(),
            constant_ids: SideTable::with_len(module.constants.handles().len()),
            global_ids: SideTable::with_len(module.globals.len()),
            function_ids: SideTable::with_len(module.functions.len()),
            strings: Section::default(),
            debug: Section::roomy(),
            annotations: Section::roomy(),
            declarations: Declarations::new(module.constants.handles().len()),
            functions: Section::default(),
            variables: Section::default(),
            cursor: Cursor::default(),
            stepping: Stepping::default(),
        }
    }

    fn new_id(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    /// Whether the target is `version` or later.
    fn since(&self, version: SpirvVersion) -> bool {
        self.options.target.spirv >= version
    }

    fn decorate(&mut self, id: Id, decoration: Decoration, operands: &[u32]) {
        self.annotations.inst(Op::Decorate, &[id, decoration as u32], operands);
    }

    #[cold]
    fn fail(&mut self, error: Diagnostic) {
        self.error.get_or_insert(error);
    }

    #[cold]
    fn unexpected(&mut self, what: &str) {
        self.fail(codes::UNEXPECTED_IR.at(self.span, format!("internal compiler error: {what} reached the back end")));
    }

    fn assemble(&self, entry: &Section) -> Vec<u32> {
        const PREAMBLE: usize = 64;
        let rest = [entry, &self.strings, &self.debug, &self.annotations, &self.declarations.section, &self.functions];
        let mut all = Section::with_capacity(PREAMBLE + rest.iter().map(|section| section.len()).sum::<usize>());
        let version = 1 << 16 | u32::from(self.options.target.spirv.minor()) << 8;
        all.append(&[spirv::MAGIC_NUMBER, version, GENERATOR, self.bound, 0]);
        self.requirements.write(&mut all);
        for &(set, id) in &self.imports {
            all.inst_with_string(Op::ExtInstImport, &[id], set, &[]);
        }
        let has_references = self.requirements.has(spirv::Capability::PhysicalStorageBufferAddresses);
        let addressing =
            if has_references { AddressingModel::PhysicalStorageBuffer64 } else { AddressingModel::Logical };
        let model = if self.has_vulkan_model() { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
        all.inst(Op::MemoryModel, &[addressing as u32, model as u32], &[]);
        rest.into_iter().for_each(|section| all.append(section));
        all.into_words()
    }
}
