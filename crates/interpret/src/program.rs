//! A module that is ready to run.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use seedance_ir::eval::Precision;
use seedance_ir::eval::lane::{self, Lane};
use seedance_ir::{BuiltIn, FunctionId, Module, Scalar, Stage};
use seedance_source::Arena;

use crate::error::{Error, Result, unsupported};
use crate::invocation::{Invocation, Stop};
use crate::memory::World;
use crate::step::{Label, Register, Step};
use crate::{Resources, compile};

#[derive(Clone, Debug)]
pub struct Options {
    /// Buffers keep their declared widths at either precision.
    pub precision: Precision,
    /// The most steps that one workgroup, quad of pixels or call may take. A step is about one instruction.
    pub step_budget: u64,
    /// Values for specialization constants, by id, as their bits in memory.
    pub specialization: BTreeMap<u32, u64>,
}

impl Default for Options {
    fn default() -> Self {
        Self { precision: Precision::AsTyped, step_budget: 100_000_000, specialization: BTreeMap::new() }
    }
}

/// A scalar or a vector among a stage's inputs or outputs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Port {
    pub(crate) name: PortName,
    pub(crate) scalar: Scalar,
    pub(crate) register: Register,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum PortName {
    BuiltIn(BuiltIn),
    Location { location: u32, component: u32 },
}

impl Port {
    pub(crate) fn set(&self, lanes: &mut [Lane], values: &[f64], precision: Precision) {
        for (lane, &value) in lanes[self.register.range()].iter_mut().zip(values) {
            *lane = lane_of(value, self.scalar, precision);
        }
    }
}

pub(crate) fn lane_of(number: f64, scalar: Scalar, precision: Precision) -> Lane {
    lane::convert(number.to_bits(), Scalar::F64, scalar, precision)
}

pub(crate) fn number_of(lane: Lane, scalar: Scalar) -> f64 {
    f64::from_bits(lane::convert(lane, scalar, Scalar::F64, Precision::Wide))
}

#[derive(Debug)]
pub(crate) struct Callee {
    pub(crate) name: Option<String>,
    pub(crate) start: Label,
    pub(crate) params: Register,
    pub(crate) results: Register,
    /// What each lane of the parameters and then of the results holds, unless a parameter is a handle.
    pub(crate) scalars: Option<Vec<Scalar>>,
}

#[derive(Debug)]
pub struct Program {
    pub(crate) stage: Stage,
    pub(crate) entry: FunctionId,
    pub(crate) precision: Precision,
    pub(crate) step_budget: u64,
    pub(crate) steps: Vec<Step>,
    pub(crate) labels: Arena<Label, usize>,
    pub(crate) functions: FxHashMap<FunctionId, Callee>,
    /// The steps of each loop and the count of its iterations, each before those around it.
    pub(crate) loops: Vec<(Range<usize>, Register)>,
    /// An invocation's lanes before it starts.
    pub(crate) lanes: Vec<Lane>,
    /// The private variables, inputs and outputs.
    pub(crate) globals: Register,
    pub(crate) shared_lanes: usize,
    pub(crate) inputs: Vec<Port>,
    pub(crate) outputs: Vec<Port>,
    pub(crate) workgroup_size: [u32; 3],
    pub(crate) takes_derivatives: bool,
}

impl Program {
    /// Verifies `module` and prepares all that its entry point reaches.
    pub fn new(module: &Module, options: &Options) -> Result<Self> {
        seedance_ir::verify(module)?;
        compile::compile(module, options)
    }

    /// The first function called `name`.
    pub fn function(&self, name: &str) -> Option<FunctionId> {
        self.functions.iter().filter(|(_, callee)| callee.name.as_deref() == Some(name)).map(|(&id, _)| id).min()
    }

    /// Runs one function by itself. Its arguments and its results are all their components end to end.
    pub fn call(&self, function: FunctionId, args: &[f64], resources: &mut Resources) -> Result<Vec<f64>> {
        let callee = self.functions.get(&function).ok_or(Error::UnknownFunction)?;
        let Some(scalars) = &callee.scalars else { return unsupported("calling a function that takes a handle") };
        let (params, results) = scalars.split_at(callee.params.len as usize);
        if args.len() != params.len() {
            return Err(Error::WrongArguments { wanted: params.len(), given: args.len() });
        }
        let mut invocation = Invocation::new(self);
        invocation.restart(callee.start);
        for ((lane, &arg), &scalar) in invocation.lanes[callee.params.range()].iter_mut().zip(args).zip(params) {
            *lane = lane_of(arg, scalar, self.precision);
        }
        let mut world = self.world(resources);
        loop {
            match invocation.run(&mut world)? {
                Stop::Ended if invocation.is_helper => return unsupported("discarding in a function called by itself"),
                Stop::Ended => break,
                Stop::Barrier => {}
                Stop::Derivatives(_) => return unsupported("derivatives in a function called by itself"),
            }
        }
        let lanes = &invocation.lanes[callee.results.range()];
        Ok(lanes.iter().zip(results).map(|(&lane, &scalar)| number_of(lane, scalar)).collect())
    }

    pub(crate) fn world<'a>(&self, resources: &'a mut Resources) -> World<'a> {
        World { resources, shared: vec![0; self.shared_lanes], steps_left: self.step_budget }
    }

    /// Where the entry point starts, if it is of the stage `wanted`.
    pub(crate) fn start_of(&self, wanted: Stage) -> Result<Label> {
        if self.stage != wanted {
            return Err(Error::WrongStage { wanted, found: self.stage });
        }
        Ok(self.functions[&self.entry].start)
    }
}
