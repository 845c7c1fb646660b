//! Statements with no control flow, and the notes by which variables reach a program's result.

use super::Generator;
use super::expressions::Expression;
use super::functions::DEEPEST_LOOP;
use super::scope::{Access, Effects, Kind, Variable};
use super::templates::UPDATES;
use crate::code::{Code, Role, code};
use crate::types::{Bound, Numeric, Scalar, Type};

/// The most scalars and vectors of one variable that a note takes.
const MOST_LEAVES: usize = 3;

impl Generator {
    /// About `size` statements, counting nested ones. Their variables stay in scope.
    pub(super) fn statements(&mut self, size: usize) -> Code {
        let (end, mut statements) = (self.written + size, Vec::new());
        while self.written < end {
            (self.written, self.spent) = (self.written + 1, self.spent + 1);
            statements.push(self.statement(end - self.written));
        }
        Code::List(statements)
    }

    /// One with at most `room` others inside it.
    fn statement(&mut self, room: usize) -> Code {
        let (ty, depth) = (self.any_type(), self.pick(&[1, 2, 2, 3]));
        let inside = self.random.usize(room.min(1)..=room);
        let simple = |code: Option<Code>| Some(code![code?, ";\n"]);
        let statement = match self.random.u8(..if room == 0 { 16 } else { 28 }) {
            0..5 => simple(self.assignment(&ty, depth)),
            5 | 6 => self.update(&ty, depth),
            7 | 8 => simple(self.call_where(|_| true, depth - 1)),
            9 | 10 => self.early_exit(),
            11 if self.one_in(2) => self.gradient(),
            11 => self.mask_if(&ty, depth),
            12 if self.one_in(8) => Some("memoryBarrier();\n".into()),
            12 => self.random.choice(&self.scope).cloned().map(|variable| self.note(&variable)),
            16..21 => Some(self.branch(inside)),
            21..26 if self.position.loop_depth < DEEPEST_LOOP - 1 => Some(self.repetition(inside)),
            26 | 27 => Some(self.switch(inside)),
            _ => None,
        };
        let kind = if self.one_in(8) { Kind::ReadOnly } else { Kind::Local };
        statement.map_or_else(|| self.declaration(&ty, kind), |code| code.with_role(Role::Statement))
    }

    pub(super) fn declaration(&mut self, ty: &Type, kind: Kind) -> Code {
        if kind == Kind::Local && !ty.parts().is_empty() && self.one_in(5) {
            let (list, variable) = (self.initializer_list(ty), self.variable("v", ty.clone(), kind));
            self.scope.push(variable.clone());
            return code![variable.declaration(), " = ", list, ";\n"].with_role(Role::Declaration);
        }
        let value = self.storable(ty, 2);
        self.declare(ty, kind, value.into())
    }

    fn initializer_list(&mut self, ty: &Type) -> Code {
        let item = |(_, part): (_, Type)| match part.parts().is_empty() || self.one_in(2) {
            true => self.storable(&part, 0).into(),
            false => self.initializer_list(&part),
        };
        code!["{", Code::with_commas(ty.parts().into_iter().map(item)), "}"]
    }

    pub(super) fn declare(&mut self, ty: &Type, kind: Kind, value: Code) -> Code {
        let variable = self.variable("v", ty.clone(), kind);
        let head = match (kind, self.random.u8(..12)) {
            (Kind::ReadOnly, _) => format!("CONST {}", variable.declaration()),
            (_, 0) => format!("{};\n{}", variable.declaration(), variable.name),
            (_, 1) if ty.numeric().is_some_and(|it| it.scalar.is_float()) => {
                format!("PRECISE {}", variable.declaration())
            }
            _ => variable.declaration(),
        };
        self.scope.push(variable);
        code![head, " = ", value, ";\n"].with_role(Role::Declaration)
    }

    /// `+=` and its like.
    fn update(&mut self, ty: &Type, depth: u8) -> Option<Code> {
        let numeric = ty.numeric().filter(|numeric| numeric.scalar != Scalar::Bool)?;
        if numeric.scalar.is_integer() {
            return Some(code![self.member_of(&UPDATES, ty, depth)?, ";\n"]);
        }
        // The place is named again to tame what it holds, so nothing that it reads may change in between.
        let mut siblings = Effects::default();
        let place = self.beside(&mut siblings, |this| this.place(ty, Access::Write, 0))?.code.to_string();
        let square = if numeric.is_matrix() { numeric.columns } else { numeric.rows };
        let (operator, operand) = match self.random.u8(..4) {
            0 if !numeric.is_scalar() && numeric.scalar == Scalar::Float => (" *= ", Numeric::matrix(square, square)),
            0 | 1 => (self.pick(&[" += ", " *= "]), numeric.scalar.lanes(1)),
            _ => (self.pick(&[" += ", " -= "]), numeric),
        };
        let change = match self.one_in(6) {
            true => code![self.pick(&["++", "--"])],
            false => code![operator, self.beside(&mut siblings, |this| this.storable(&operand.into(), depth))],
        };
        let tamed = self.tame(Expression::new(code![&*place], ty, Bound::new(10, 4)));
        Some(code![&*place, change, format!(";\n{place} = {};\n", Code::from(tamed))])
    }

    fn mask_if(&mut self, ty: &Type, depth: u8) -> Option<Code> {
        let lanes = ty.numeric().filter(|it| it.is_vector() && self.one_in(2)).map(|vector| vector.rows);
        let mask = Type::from(Scalar::Bool.lanes(lanes.unwrap_or(1)));
        let (condition, value) = (self.operand(&mask, depth), self.storable(ty, depth));
        let place = self.place(ty, Access::Write, 0)?.code;
        let name = if lanes.is_some() { "MASK_LANES" } else { "MASK_IF" };
        Some(code![format!("{name}({mask}, {ty}, "), condition, ", ", value, ", ", place, ");\n"])
    }

    /// Notes on most of the variables that have come into scope since it had `outer` of them.
    pub(super) fn notes_since(&mut self, outer: usize) -> Code {
        let variables = self.scope[outer..].to_vec();
        let noted: Vec<_> = variables.iter().filter(|it| it.bit != 0 && !self.one_in(4)).collect();
        noted.into_iter().map(|variable| self.note(variable)).collect()
    }

    /// Adds parts of `variable` to the program's sum. No expression reads that, and additions commute, so a function
    /// with notes can be called anywhere.
    pub(super) fn note(&mut self, variable: &Variable) -> Code {
        self.effects = self.effects | Effects::reading(variable.bit);
        let leaves = self.random.choose_multiple(variable.ty.leaves(&variable.name), MOST_LEAVES);
        let note = |(leaf, Numeric { scalar, rows, .. }): (String, Numeric)| {
            let bits = match scalar {
                Scalar::Float | Scalar::Double => format!("{}({leaf} * 4.0)", Scalar::Int.lanes(rows)),
                Scalar::Int64 | Scalar::Uint64 => format!("{leaf} + ({leaf} >> 32)"),
                _ => leaf,
            };
            let (fold, factor) = (if rows > 1 { "fold" } else { "" }, self.random.u16(..) | 1);
            let text = format!("{}sum += {fold}({}({bits})) * {factor}u;\n", self.prefix, Scalar::Uint.lanes(rows));
            Code::from(text).with_role(Role::Statement)
        };
        leaves.into_iter().map(note).collect()
    }
}
