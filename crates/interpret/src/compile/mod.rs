//! Turns a verified module into a [`Program`].
//!
//! A register is allocated after those of the values that it is computed from, and is written only where its value is
//! defined. So a part of a value needs no copy, and the arguments of a terminator never overlap their targets.

mod control;
mod globals;
mod images;
mod pointers;
mod shapes;
mod values;

use rustc_hash::FxHashMap;
use seedance_ir::eval::lane::Lane;
use seedance_ir::{Function, Module, Type, Value};

use crate::error::{Error, Result};
use crate::step::{Label, Register, Step};
use crate::{Options, Program};
use pointers::View;
use shapes::Shapes;

/// The most lanes of one invocation, and of a workgroup's shared memory.
pub(crate) const MAX_LANES: u32 = 1 << 24;

pub(crate) fn compile(module: &Module, options: &Options) -> Result<Program> {
    if module.globals.values().any(|global| global.space == seedance_ir::Space::Device) {
        return crate::error::unsupported("buffer references");
    }
    if module.globals.values().any(|global| global.space == seedance_ir::Space::Shared && global.packing.is_some()) {
        return crate::error::unsupported("`shared` blocks");
    }
    if module.globals.values().any(seedance_ir::Global::is_in_heap) {
        return crate::error::unsupported("descriptor heaps");
    }
    let shapes = Shapes::new(module, options);
    let program = Program {
        stage: module.entry.stage,
        entry: module.entry.function,
        precision: options.precision,
        step_budget: options.step_budget,
        steps: Vec::new(),
        labels: Default::default(),
        functions: Default::default(),
        loops: Vec::new(),
        lanes: Vec::new(),
        globals: Register::default(),
        shared_lanes: 0,
        inputs: Vec::new(),
        outputs: Vec::new(),
        workgroup_size: module.entry.workgroup_size.map_or([1; 3], |size| size.map(|side| shapes.integer(side) as u32)),
        takes_derivatives: false,
    };
    let (function, (registers, views)) = (&module.functions[module.entry.function], Default::default());
    let mut compiler = Compiler { module, function, shapes, program, registers, views };
    let functions = module.reachable_functions();
    compiler.globals(&functions)?;
    functions.into_iter().try_for_each(|id| compiler.function(id))?;
    Ok(compiler.program)
}

struct Compiler<'m> {
    module: &'m Module,
    function: &'m Function,
    shapes: Shapes<'m>,
    program: Program,
    /// A local is entered where it is defined, which replaces its namesake in an earlier function.
    registers: FxHashMap<Value, Register>,
    views: FxHashMap<Value, View>,
}

impl Compiler<'_> {
    fn type_of(&self, value: Value) -> Type {
        self.module.type_of(self.function, value)
    }

    fn allocate(&mut self, len: u32) -> Result<Register> {
        let start = self.program.lanes.len() as u32;
        let end = start.checked_add(len).filter(|&end| end <= MAX_LANES).ok_or(Error::TooLarge)?;
        self.program.lanes.resize(end as usize, 0);
        Ok(Register { start, len })
    }

    /// A register that always holds `lanes`.
    fn fixed(&mut self, lanes: &[Lane]) -> Result<Register> {
        let register = self.allocate(lanes.len() as u32)?;
        self.program.lanes[register.range()].copy_from_slice(lanes);
        Ok(register)
    }

    /// One register for `values` end to end.
    fn define(&mut self, values: &[Value]) -> Result<Register> {
        let start = self.program.lanes.len() as u32;
        for &value in values {
            let register = self.allocate(self.shapes.lanes(self.type_of(value)))?;
            self.registers.insert(value, register);
        }
        Ok(Register { start, len: self.program.lanes.len() as u32 - start })
    }

    fn register(&mut self, value: Value) -> Result<Register> {
        let (Some(constant), false) = (value.as_constant(), self.registers.contains_key(&value)) else {
            return Ok(self.registers[&value]);
        };
        let register = self.define(&[value])?;
        self.shapes.write_constant(constant, &mut self.program.lanes[register.range()]);
        Ok(register)
    }

    fn push(&mut self, step: Step) {
        self.program.steps.push(step);
    }

    fn label(&mut self) -> Label {
        self.program.labels.push(0)
    }

    /// Makes `label` name the next step.
    fn place(&mut self, label: Label) {
        self.program.labels[label] = self.program.steps.len();
    }

    /// Copies `values` end to end into `target`.
    fn copy(&mut self, values: &[Value], target: Register) -> Result<()> {
        let mut offset = 0;
        for &value in values {
            let from = self.register(value)?;
            let len = from.len.min(target.len - offset);
            self.push(Step::Copy { from: from.part(0, len), to: target.part(offset, len) });
            offset += len;
        }
        Ok(())
    }
}
