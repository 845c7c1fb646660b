//! One pass over a stretch of code that adds the tangent of each active value.
//!
//! The original instructions stay as they are, so each value is computed, and each side effect happens, once. Regions
//! get more parameters and results to carry tangents.

use std::ops::Range;

use rustc_hash::FxHashMap;
use seedance_ir::{
    Block, Builder, Contents, Function, Inst, InstFlags, Module, Numeric, Op, Terminator, Type, Value, Values,
};

use super::activity::{Activity, Groups};
use super::calls::Variants;
use super::formula::Site;
use super::rules::{self, Rule};
use super::tangents::{Tangent, Tangents, Variable, Variables, is_scalar};
use crate::support::{Enclosing, append, path, take_insts};

/// What a sweep is given besides its code.
pub(super) struct Context<'s> {
    pub(super) activity: &'s Activity<'s>,
    /// Which set of shadow globals it uses.
    pub(super) level: u32,
    pub(super) variants: &'s mut Variants,
}

pub(super) struct Sweep<'s, 'a> {
    pub(super) context: Context<'s>,
    pub(super) tangents: Tangents<'a>,
    /// For a variable or global and a group, a pointer to its derivative by each lane.
    pub(super) shadows: FxHashMap<(Value, usize), Values>,
    /// The groups that each result of the function carries tangents for.
    pub(super) returned: Vec<Groups>,
    known: FxHashMap<Value, Tangent>,
    /// The groups that each result or parameter of a region carries tangents for.
    carried: FxHashMap<Value, Groups>,
    enclosing: Enclosing,
    sources: &'s [Value],
    /// In order, those not yet reached.
    gradients: &'s [Inst],
}

/// Turns `gradients` into code. They are by `sources`, and in order; the stretch holds them and the sources' watches.
pub(super) fn gradients(
    module: &mut Module,
    function: &mut Function,
    context: Context<'_>,
    (block, range): (Block, Range<usize>),
    sources: &[Value],
    gradients: &[Inst],
) {
    let mut builder = Builder::new(module, function, block);
    let variables = sources.iter().map(|&source| variable(&builder, source)).collect();
    builder.flags = gradients.iter().map(|&gradient| builder.function[gradient].flags & InstFlags::PRECISE).collect();
    let rest = builder.function[block].insts.split_off(range.end);
    let stretch = builder.function[block].insts.split_off(range.start);
    let mut sweep = Sweep { sources, gradients, ..Sweep::new(builder, variables, context) };
    sweep.add_shadows(&[]);
    stretch.into_iter().for_each(|inst| sweep.visit(inst));
    function[block].insts.extend(rest);
}

fn variable(builder: &Builder<'_>, source: Value) -> Variable {
    let watch = builder.function.producer(source).expect("a watch");
    let memory = matches!(builder.function[watch].op, Op::WatchMemory(_)).then(|| {
        let pointer = builder.function.args(watch)[0];
        (
            builder.function.root(pointer).as_global().expect("an input or a uniform"),
            path::to(builder.function, pointer),
        )
    });
    Variable { lanes: builder.numeric_of(source).rows, memory }
}

impl<'s, 'a> Sweep<'s, 'a> {
    pub(super) fn new(builder: Builder<'a>, variables: Variables, context: Context<'s>) -> Self {
        let (tangents, (shadows, returned, known, carried, enclosing)) =
            (Tangents::new(builder, variables), Default::default());
        Self { context, tangents, shadows, returned, known, carried, enclosing, sources: &[], gradients: &[] }
    }

    pub(super) fn builder(&mut self) -> &mut Builder<'a> {
        &mut self.tangents.builder
    }

    pub(super) fn function(&self) -> &Function {
        self.tangents.builder.function
    }

    pub(super) fn type_of(&self, value: Value) -> Type {
        self.tangents.builder.type_of(value)
    }

    pub(super) fn tangent(&self, value: Value) -> Option<Tangent> {
        self.known.get(&value).copied()
    }

    /// Those of `groups` that a value of type `ty` can have a tangent for.
    pub(super) fn if_float(&self, ty: Type, groups: Groups) -> Groups {
        if self.tangents.builder.module.types.contents(ty).contains(Contents::FLOAT) {
            groups
        } else {
            Groups::default()
        }
    }

    fn groups(&self, value: Value) -> Groups {
        self.if_float(self.type_of(value), self.context.activity.of_value(value))
    }

    /// Appends `inst` to the block that is being rebuilt.
    pub(super) fn keep(&mut self, inst: Inst) {
        append(self.builder(), inst);
    }

    pub(super) fn visit(&mut self, inst: Inst) {
        let data = self.function()[inst];
        self.builder().span = data.span;
        match data.op {
            Op::Gradient if self.gradients.first() == Some(&inst) => self.gradient(inst),
            Op::If { .. } | Op::Loop { .. } | Op::Switch(_) => self.region(inst),
            Op::Exit(terminator) => self.exit(inst, terminator),
            Op::Call(callee) => self.call(inst, callee),
            Op::Store => self.store(inst),
            _ => {
                self.keep(inst);
                let Some(&result) = self.function().results(inst).first() else { return };
                let groups = self.groups(result);
                if !groups.is_empty() {
                    let tangent =
                        self.derive(inst, result).and_then(|tangent| self.tangents.restricted(tangent, groups));
                    self.known.extend(tangent.map(|tangent| (result, tangent)));
                }
            }
        }
    }

    fn derive(&mut self, inst: Inst, result: Value) -> Option<Tangent> {
        let (data, args) = (self.function()[inst], Values::from_slice(self.function().args(inst)));
        if let Some(group) = self.sources.iter().position(|&source| source == result) {
            return self.tangents.seed(group, self.type_of(result));
        }
        if matches!(data.op, Op::Load | Op::WatchMemory(_) | Op::Interpolate(_)) {
            return self.load(args[0], self.type_of(result), self.groups(result));
        }
        let followed = |(position, &arg)| self.tangent(arg).filter(|_| rules::follows(data.op, position, 0));
        let (inputs, results) = (args.iter().enumerate().map(followed).collect(), self.function().results(inst).into());
        let (tangents, computed) = (&mut self.tangents, Vec::new());
        let mut site = Site { tangents, op: data.op, flags: data.flags, args, results, inputs, computed };
        site.inputs.iter().flatten().next()?;
        match rules::rule(data.op) {
            Rule::Partials(partials) => site.chain(partials()),
            Rule::Custom(derive) => derive(&mut site),
            _ => unreachable!("{:?} is never active", data.op),
        }
    }

    /// Makes a gradient a watch of its value, which later sweeps see through.
    fn gradient(&mut self, inst: Inst) {
        self.gradients = &self.gradients[1..];
        let (y, x) = (self.function().args(inst)[0], self.function().args(inst)[1]);
        let group = self.sources.iter().position(|&source| source == x).expect("a source");
        let (ty, wanted) = (self.type_of(y), self.tangents.builder.numeric_of(self.function().result(inst)));
        let derivative = match self.tangents.carriers(ty, self.tangent(y), Groups::only(group))[..] {
            [whole] if is_scalar(ty) || !wanted.is_matrix() => whole,
            ref columns => {
                let shape: Numeric = wanted.with_scalar(ty.component().expect("a vector"));
                self.builder().construct(shape.into(), columns)
            }
        };
        let builder = self.builder();
        let derivative = builder.convert(derivative, wanted.scalar);
        let watch = builder.function.producer(x).map(|watch| builder.function[watch].op);
        let Some(Op::Watch(name) | Op::WatchMemory(name)) = watch else { unreachable!("a source is watched") };
        builder.function[inst].op = Op::Watch(name);
        builder.function.set_args(inst, &[derivative]);
        self.keep(inst);
    }

    fn region(&mut self, inst: Inst) {
        let blocks = self.enclosing.blocks_of(self.function(), inst);
        let is_loop = matches!(self.function()[inst].op, Op::Loop { .. });
        let params: Vec<Values> = blocks.iter().map(|&(block, _)| self.function().params(block).into()).collect();
        let results = Values::from_slice(self.function().results(inst));
        for &value in params.iter().flatten().chain(&results) {
            self.carried.insert(value, self.groups(value));
        }
        if !is_loop {
            // Every case of a switch has the same parameters.
            for position in 0..params[0].len() {
                let groups = Groups::union(params.iter().map(|case| self.groups(case[position])));
                self.carried.extend(params.iter().map(|case| (case[position], groups)));
            }
        }
        self.send(inst, usize::from(!is_loop), self.carried_by(&params[0]));

        let outer = (self.builder().block, self.enclosing);
        self.tangents.loops += u32::from(is_loop);
        for (&(block, around), params) in blocks.iter().zip(&params) {
            (self.builder().block, self.enclosing) = (block, around);
            self.receive(params, self.carried_by(params), |function, ty| function.add_param(block, ty));
            take_insts(self.builder().function, block).into_iter().for_each(|inst| self.visit(inst));
        }
        self.tangents.loops -= u32::from(is_loop);
        (self.builder().block, self.enclosing) = outer;
        self.keep(inst);
        self.receive(&results, self.carried_by(&results), |function, ty| function.add_result(inst, ty));
    }

    fn carried_by(&self, targets: &[Value]) -> Vec<Groups> {
        targets.iter().map_while(|target| self.carried.get(target).copied()).collect()
    }

    fn exit(&mut self, inst: Inst, terminator: Terminator) {
        let groups = match self.enclosing.target(self.function(), terminator) {
            Some(target) => self.carried_by(target.values(self.function())),
            None if terminator == Terminator::Return => self.returned.clone(),
            None => Vec::new(),
        };
        self.send(inst, 0, groups);
        self.keep(inst);
    }

    /// Adds to the arguments of `inst` the tangents of those from position `first` on, each for its groups.
    pub(super) fn send(&mut self, inst: Inst, first: usize, groups: Vec<Groups>) {
        let (args, mut carriers) = (Values::from_slice(&self.function().args(inst)[first..]), Values::new());
        for (arg, groups) in args.into_iter().zip(groups) {
            carriers.extend(self.tangents.carriers(self.type_of(arg), self.tangent(arg), groups));
        }
        if !carriers.is_empty() {
            self.builder().function.add_args(inst, carriers);
        }
    }

    /// Gives `values` the tangents that [`send`](Self::send) sent, in parameters or results that `add` makes.
    pub(super) fn receive(
        &mut self,
        values: &[Value],
        groups: Vec<Groups>,
        mut add: impl FnMut(&mut Function, Type) -> Value,
    ) {
        for (&value, groups) in values.iter().zip(groups) {
            let ty = self.type_of(value);
            let types = self.tangents.carrier_types(ty, groups);
            let carriers = types.into_iter().map(|ty| add(self.builder().function, ty)).collect();
            self.known.extend(self.tangents.carried(ty, groups, carriers).map(|tangent| (value, tangent)));
        }
    }
}
