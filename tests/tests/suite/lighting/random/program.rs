//! Random programs: a few globals and functions, and a gradient that covers calls to them.

use std::rc::Rc;

use super::Random;
use super::machine::{Code, Exit, Expression, Machine, Statement};
use super::statements::{sequence, set};
use super::types::Type::{self, Matrix, Vector};
use super::types::{FLOAT, Variable};

/// A program has a record of floats for each point: its inputs, then its outputs.
pub(super) const INPUTS: usize = 8;
pub(super) const RECORD_SIZE: usize = INPUTS + 24;
pub(super) const UNIFORM: [f32; 3] = [0.3125, -0.703125, 0.546875];

/// Differences of a higher order than this are too inexact, even in 64 bits.
const HIGHEST_ORDER: u32 = 2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Passing {
    In,
    Out,
    InOut,
}

pub(super) struct Function {
    pub(super) name: String,
    pub(super) parameters: Vec<(Passing, Variable)>,
    pub(super) result: Variable,
    pub(super) body: Statement,
    /// How deep gradients may be nested in it.
    pub(super) order: u32,
    pub(super) written: Vec<Variable>,
}

#[derive(Default)]
pub(super) struct Generator {
    pub(super) random: Random,
    /// Sets the names of one program apart from those of the others in its shader.
    prefix: String,
    memory_size: usize,
    pub(super) functions: Vec<Rc<Function>>,
    pub(super) scope: Vec<Variable>,
    /// The variables that have been given a value, the latest last.
    pub(super) written: Vec<Variable>,
    /// Those of the loops around the statement at hand.
    pub(super) counters: Vec<Variable>,
    /// Where `return` puts its value, if it is allowed.
    pub(super) result: Option<Variable>,
    /// How many more gradients may be nested here.
    pub(super) order: u32,
    /// How many more statements may hold others.
    pub(super) fuel: u32,
}

pub(super) struct Program {
    /// The function that takes the start of a record in `data`.
    pub(super) name: String,
    pub(super) text: String,
    body: Statement,
    memory_size: usize,
    /// The addresses of the value and then of its derivatives.
    outputs: Vec<usize>,
    /// How many of the outputs are the value.
    pub(super) value_size: usize,
}

impl Program {
    pub(super) fn new(seed: u64) -> Self {
        let mut this = Generator { random: Random(seed), prefix: format!("p{seed}"), ..Generator::default() };
        let inputs = [Vector(4); 2].map(|ty| this.variable(ty));
        let uniform = Variable { name: "frame.shift".into(), is_writable: false, ..this.variable(Vector(3)) };
        this.scope.push(uniform.clone());
        let globals = sequence((0..=this.random.below(2)).map(|_| this.global()).collect());
        let functions: String = (0..this.random.below(3)).map(|_| this.function()).collect();

        let mut text = format!("{}{functions}void {}(uint at) {{\n", globals.text, this.prefix);
        for Variable { name, addresses, .. } in &inputs {
            let lanes: Vec<_> = addresses.iter().map(|address| format!("data[at + {address}]")).collect();
            text += &format!("vec4 {name} = vec4({});\n", lanes.join(", "));
        }
        this.scope.extend(inputs);
        (this.result, this.order, this.fuel) = (None, HIGHEST_ORDER, 7);
        let by = this.random.one_in(10).then_some(uniform);
        let (gradient, results) = this.gradient(by);
        text += &gradient.text;
        for (position, lane) in results.iter().flat_map(lanes_of).enumerate() {
            text += &format!("data[at + {}] = {lane};\n", INPUTS + position);
        }
        let outputs = results.iter().flat_map(|result| result.addresses.clone()).collect();
        let (body, value_size) = (sequence(vec![globals, gradient]), results[0].ty.size());
        Self { name: this.prefix, text: text + "}\n", body, memory_size: this.memory_size, outputs, value_size }
    }

    /// The outputs, unless the run came near a kink.
    pub(super) fn run(&self, inputs: &[f32], is_noisy: bool) -> Option<Vec<f64>> {
        let mut memory: Vec<_> = inputs.iter().chain(&UNIFORM).map(|&number| number.into()).collect();
        memory.resize(self.memory_size, f64::NAN);
        let mut machine = Machine::new(memory, is_noisy);
        (self.body.run)(&mut machine);
        (!machine.is_near_kink).then(|| machine.read(&self.outputs))
    }
}

fn lanes_of(Variable { name, ty, .. }: &Variable) -> Vec<String> {
    let lane = |at| match *ty {
        FLOAT => name.clone(),
        Matrix(_, rows) => format!("{name}[{}][{}]", at / rows, at % rows),
        _ => format!("{name}[{at}]"),
    };
    (0..ty.size()).map(lane).collect()
}

impl Generator {
    /// A variable that is not in scope yet.
    pub(super) fn variable(&mut self, ty: Type) -> Variable {
        let first = self.memory_size;
        self.memory_size += ty.size();
        Variable { name: format!("v{first}"), ty, addresses: (first..self.memory_size).collect(), is_writable: true }
    }

    pub(super) fn introduce(&mut self, variable: Variable) {
        self.written.push(variable.clone());
        self.scope.push(variable);
    }

    fn global(&mut self) -> Statement {
        let ty = *self.random.pick(Type::DECLARED);
        let (variable, value) = (self.variable(ty), self.literal(ty));
        self.declare(Variable { name: format!("{}_{}", self.prefix, variable.name), ..variable }, value)
    }

    /// Adds a function, and returns its text.
    fn function(&mut self) -> String {
        let (outer, name) = (self.scope.len(), format!("{}_f{}", self.prefix, self.functions.len()));
        let (ty, order) = (*self.random.pick(Type::DECLARED), u32::from(self.random.one_in(3)));
        let (result, lanes) = (self.variable(ty), 1 + self.random.below(3));
        (self.result, self.order, self.fuel, self.written) = (Some(result.clone()), order, 4, Vec::new());

        let first = Variable { is_writable: false, ..self.variable(Vector(lanes)) };
        self.scope.push(first.clone());
        let (mut parameters, mut body) = (vec![(Passing::In, first.clone())], Vec::new());
        let mut unset = Vec::new();
        for _ in 0..self.random.below(3) {
            let (passing, ty) =
                (*self.random.pick(&[Passing::In, Passing::Out, Passing::InOut]), *self.random.pick(Type::DECLARED));
            let parameter = self.variable(ty);
            if passing == Passing::Out { &mut unset } else { &mut self.scope }.push(parameter.clone());
            parameters.push((passing, parameter));
        }
        // A gradient by a parameter or a uniform covers the function from its entry.
        if order > 0 && unset.is_empty() {
            let by = if self.random.one_in(4) { self.scope[0].clone() } else { first };
            body.push(self.gradient(Some(by)).0);
        }
        for parameter in unset {
            let value = self.expression(parameter.ty, 1);
            body.push(set(format!("{} = {};\n", parameter.name, value.text), &parameter, value));
            self.scope.push(parameter);
        }
        body.push(self.statements(3));
        let value = self.outcome(ty);
        body.push(self.return_statement(&result, value));
        self.scope.truncate(outer);

        let declare = |(passing, parameter): &(Passing, Variable)| {
            format!("{} {} {}", ["in", "out", "inout"][*passing as usize], parameter.ty, parameter.name)
        };
        let (list, body) = (parameters.iter().map(declare).collect::<Vec<_>>().join(", "), sequence(body));
        let text = format!("{ty} {name}({list}) {{\n{}}}\n", body.text);
        let written = self.written_in_scope();
        self.functions.push(Rc::new(Function { name, parameters, result, body, order, written }));
        text
    }

    fn written_in_scope(&self) -> Vec<Variable> {
        let is_visible = |variable: &&Variable| self.scope.iter().any(|other| other.name == variable.name);
        self.written.iter().filter(is_visible).cloned().collect()
    }

    /// An expression that reads what was written lately, so that those statements matter.
    fn outcome(&mut self, ty: Type) -> Expression {
        let mut sum = self.expression(ty, 1);
        for variable in self.written_in_scope().iter().rev().take(if let Vector(_) = ty { 4 } else { 0 }) {
            let (term, rest) = (self.read(variable, ty), sum.run);
            let text = format!("({} * 0.75 + {})", sum.text, term.text);
            sum = Code::new(text, move |m| rest(m).iter().zip((term.run)(m)).map(|(a, b)| a * 0.75 + b).collect());
        }
        sum
    }

    fn watched(&mut self, lanes: usize) -> (Statement, Variable) {
        let (variable, value) =
            (Variable { is_writable: false, ..self.variable(Vector(lanes)) }, self.expression(Vector(lanes), 1));
        (self.declare(variable.clone(), value), variable)
    }

    /// Statements, and then the gradient of their outcome `by` a variable that has just got its value, or by new ones.
    /// Also gives the variables that hold the outcome and its derivatives.
    pub(super) fn gradient(&mut self, by: Option<Variable>) -> (Statement, Vec<Variable>) {
        let is_light = by.is_none() && self.random.one_in(5);
        let (mut statements, variables): (Vec<_>, Vec<_>) = match by {
            Some(variable) => (Vec::new(), vec![variable]),
            None if is_light => (0..2).map(|_| self.watched(3)).unzip(),
            None => [*self.random.pick(&[1, 1, 2, 3, 3, 4])].into_iter().map(|lanes| self.watched(lanes)).unzip(),
        };
        self.written.extend(variables.iter().cloned());
        self.order -= 1;
        let again = (self.order > 0 && !is_light && self.random.one_in(10))
            .then(|| self.gradient(Some(variables[0].clone())).0);
        let body = sequence(again.into_iter().chain([self.statements(4)]).collect());
        self.order += 1;

        let rows = *self.random.pick(if is_light { &[1, 3] } else { &[1, 1, 2, 3, 4] });
        let y = self.outcome(Vector(rows));
        let derivative = match (variables[0].ty.size(), rows) {
            (1, lanes) | (lanes, 1) => Vector(lanes),
            (columns, rows) => Matrix(columns, rows),
        };
        let types = [Vector(rows)].into_iter().chain(variables.iter().map(|_| derivative));
        let results: Vec<_> = types.map(|ty| self.variable(ty)).collect();
        results.iter().for_each(|result| self.introduce(result.clone()));

        let names: Vec<_> = results.iter().chain(&variables).map(|variable| &variable.name).collect();
        let taking = match names[..] {
            [y, slope, x] => format!("{derivative} {slope} = gradient({y}, {x});"),
            [y, a, b, position, direction] => {
                format!("{derivative} {a}, {b}; grad_light({y}, {position}, {direction}, {a}, {b});")
            }
            _ => unreachable!("one variable or two"),
        };
        let text = format!("{}{} {} = {};\n{taking}\n", body.text, Vector(rows), names[0], y.text);
        let [moved, targets]: [Vec<_>; 2] =
            [&variables, &results].map(|all| all.iter().flat_map(|one| one.addresses.clone()).collect());
        statements.push(Code::new(text, move |m| match m.differentiate(&moved, &body, &y) {
            Ok((value, slopes)) => {
                m.write(&targets, &[value, slopes].concat());
                Exit::Next
            }
            Err(exit) => exit,
        }));
        (sequence(statements), results)
    }
}
