//! Random statements.

use super::machine::{Code, Exit, Expression, Place, Statement};
use super::program::{Generator, Passing};
use super::types::Type::{self, Vector};
use super::types::Variable;

pub(super) fn sequence(statements: Vec<Statement>) -> Statement {
    let text = statements.iter().map(|statement| statement.text.as_str()).collect();
    Code::new(text, move |m| {
        statements.iter().map(|statement| (statement.run)(m)).find(|&exit| exit != Exit::Next).unwrap_or(Exit::Next)
    })
}

/// The statement `text`, which gives `variable` a value.
pub(super) fn set(text: String, variable: &Variable, value: Expression) -> Statement {
    let addresses = variable.addresses.clone();
    Code::new(text, move |m| {
        let numbers = (value.run)(m);
        m.write(&addresses, &numbers);
        Exit::Next
    })
}

impl Generator {
    /// Up to `most` statements, whose declarations stay in scope.
    pub(super) fn statements(&mut self, most: usize) -> Statement {
        sequence((0..=self.random.below(most)).map(|_| self.statement()).collect())
    }

    pub(super) fn declare(&mut self, variable: Variable, value: Expression) -> Statement {
        let statement = set(format!("{} {} = {};\n", variable.ty, variable.name, value.text), &variable, value);
        self.introduce(variable);
        statement
    }

    pub(super) fn return_statement(&mut self, result: &Variable, value: Expression) -> Statement {
        let text = format!("return {};\n", value.text);
        sequence(vec![set(text, result, value), Code::new(String::new(), |_| Exit::Return)])
    }

    fn statement(&mut self) -> Statement {
        self.fuel = self.fuel.saturating_sub(1);
        match self.random.below(if self.fuel == 0 { 6 } else { 17 }) {
            0..=3 => self.assignment(),
            4 => self.mask_if(),
            6 | 7 => self.branch(),
            8 | 9 if self.counters.len() < 2 => self.repetition(),
            10 => self.switch(),
            11 | 12 if self.result.is_some() || !self.counters.is_empty() => self.early_exit(),
            13 if self.order > 0 => self.gradient(None).0,
            13..=16 if self.functions.iter().any(|function| function.order <= self.order) => self.call(),
            _ => {
                let ty = *self.random.pick(Type::DECLARED);
                let (variable, value) = (self.variable(ty), self.expression(ty, 2));
                self.declare(variable, value)
            }
        }
    }

    fn block(&mut self) -> Statement {
        let outer = self.scope.len();
        let Code { text, run } = self.statements(2);
        self.scope.truncate(outer);
        Code { text: format!("{{\n{text}}}\n"), run }
    }

    fn target(&mut self) -> (Place, Type) {
        let writable: Vec<_> = self.scope.iter().filter(|variable| variable.is_writable).cloned().collect();
        let variable = self.random.pick(&writable);
        self.written.push(variable.clone());
        match self.place(variable, |this, ty| this.random.one_in(4) != matches!(ty, Vector(_))) {
            (Code { text, run }, Vector(lanes @ 3..)) if self.random.one_in(3) => {
                let text = text + [".zx", ".wx"][lanes - 3];
                (Code::new(text, move |m| run(m).into_iter().rev().step_by(lanes - 1).collect()), Vector(2))
            }
            whole => whole,
        }
    }

    fn assignment(&mut self) -> Statement {
        type Operator = (&'static str, fn(f64, f64) -> f64);
        const OPERATORS: [Operator; 4] =
            [("=", |_, b| b), ("+=", |a, b| a + b), ("-=", |a, b| a - b), ("*=", |a, b| a * b)];
        let (place, ty) = self.target();
        let (symbol, operator) = if let Vector(_) = ty { *self.random.pick(&OPERATORS) } else { OPERATORS[0] };
        let value = self.expression(ty, 2);
        Code::new(format!("{} {symbol} {};\n", place.text, value.text), move |m| {
            for (address, number) in (place.run)(m).into_iter().zip((value.run)(m)) {
                m.memory[address] = m.result(operator(m.memory[address], number), 0.0);
            }
            Exit::Next
        })
    }

    fn mask_if(&mut self) -> Statement {
        let (place, ty) = self.target();
        let mask: Code<Vec<bool>> = match ty {
            Vector(2..) if self.random.one_in(2) => {
                let Code { text, run } = self.expression(ty, 0);
                let text = format!("lessThan({text}, {ty}(0.25))");
                Code::new(text, move |m| run(m).into_iter().map(|lane| m.kink(lane - 0.25) < 0.0).collect())
            }
            _ => {
                let Code { text, run } = self.condition();
                Code::new(text, move |m| vec![run(m); ty.size()])
            }
        };
        let value = self.expression(ty, 1);
        Code::new(format!("mask_if({}, {}, {});\n", mask.text, value.text, place.text), move |m| {
            let lanes = (mask.run)(m).into_iter().zip((value.run)(m)).zip((place.run)(m));
            lanes.filter(|((is_set, _), _)| *is_set).for_each(|((_, number), address)| m.memory[address] = number);
            Exit::Next
        })
    }

    fn branch(&mut self) -> Statement {
        let (condition, then) = (self.condition(), self.block());
        let otherwise = if self.random.one_in(2) { self.block() } else { Code::new("{}\n".into(), |_| Exit::Next) };
        let text = format!("if ({}) {}else {}", condition.text, then.text, otherwise.text);
        Code::new(text, move |m| if (condition.run)(m) { (then.run)(m) } else { (otherwise.run)(m) })
    }

    /// A loop. Its continuing part may be an assignment too.
    fn repetition(&mut self) -> Statement {
        let counter = self.variable(Type::Int);
        let (name, address, fixed) = (counter.name.clone(), counter.addresses[0], 1 + self.random.below(3));
        // The count is taken once, before the body changes what it is computed from.
        let count =
            if self.random.one_in(2) { self.dynamic_index(4) } else { Code::new(fixed.to_string(), move |_| fixed) };
        self.counters.push(counter);
        let step = if self.random.one_in(4) { self.assignment() } else { sequence(Vec::new()) };
        let body = self.block();
        self.counters.pop();
        let head = format!("int {name} = 0, {name}_end = {}; {name} < {name}_end", count.text);
        let text = format!("for ({head}; {}{name}++) {}", step.text.replace(";\n", ", "), body.text);
        Code::new(text, move |m| {
            for iteration in 0..(count.run)(m) {
                m.memory[address] = iteration as f64;
                match (body.run)(m) {
                    Exit::Break => break,
                    Exit::Return => return Exit::Return,
                    Exit::Next | Exit::Continue => (step.run)(m),
                };
            }
            Exit::Next
        })
    }

    fn switch(&mut self) -> Statement {
        let (selector, default) = (self.dynamic_index(3), self.random.below(3));
        let case = |position| {
            let label = if position == default { "default:".into() } else { format!("case {position}:") };
            let (text, exit) = if self.random.one_in(3) { ("", Exit::Next) } else { ("break;\n", Exit::Break) };
            sequence(vec![Code::new(label, |_| Exit::Next), self.block(), Code::new(text.into(), move |_| exit)])
        };
        let cases: Vec<_> = (0..3).map(case).collect();
        let text: String = cases.iter().map(|case| case.text.as_str()).collect();
        Code::new(format!("switch ({}) {{\n{text}}}\n", selector.text), move |m| {
            let exit = cases[(selector.run)(m)..].iter().map(|case| (case.run)(m)).find(|&exit| exit != Exit::Next);
            exit.filter(|&exit| exit != Exit::Break).unwrap_or(Exit::Next)
        })
    }

    fn early_exit(&mut self) -> Statement {
        let condition = self.condition();
        let exit = match self.result.clone() {
            Some(result) if self.counters.is_empty() || self.random.one_in(3) => {
                let value = self.expression(result.ty, 1);
                self.return_statement(&result, value)
            }
            _ if self.random.one_in(2) => Code::new("break;\n".into(), |_| Exit::Break),
            _ => Code::new("continue;\n".into(), |_| Exit::Continue),
        };
        let text = format!("if ({}) {}", condition.text, exit.text);
        Code::new(text, move |m| if (condition.run)(m) { (exit.run)(m) } else { Exit::Next })
    }

    fn call(&mut self) -> Statement {
        let callable: Vec<_> = self.functions.iter().filter(|function| function.order <= self.order).cloned().collect();
        let callee = self.random.pick(&callable).clone();
        let (mut before, mut after, mut texts) = (Vec::new(), Vec::new(), Vec::new());
        for (passing, parameter) in &callee.parameters {
            let mut value = self.expression(parameter.ty, 1);
            if *passing != Passing::In {
                let argument = self.variable(parameter.ty);
                before.push(self.declare(argument.clone(), value));
                after.push(set(String::new(), &argument, parameter.value()));
                value = argument.value();
            }
            texts.push(value.text.clone());
            before.push(set(String::new(), parameter, value));
        }
        self.written.extend(callee.written.iter().cloned());
        let (result, text) = (self.variable(callee.result.ty), format!("{}({})", callee.name, texts.join(", ")));
        let after = sequence(after);
        let value = Code::new(text, move |m| {
            (callee.body.run)(m);
            (after.run)(m);
            m.read(&callee.result.addresses)
        });
        before.push(self.declare(result, value));
        sequence(before)
    }
}
