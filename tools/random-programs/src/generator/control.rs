//! Branches, switches, early exits, and loops that end after a few trips whatever their bodies do.

use super::scope::Kind;
use super::{Generator, Position};
use crate::code::{Code, Role, code};
use crate::types::{Scalar, Type};

/// Loop headers with constant trip counts, in which `@` is the counter and `#` a number from 1 to 4.
const COUNTED: &[(Scalar, &str)] = &[
    (Scalar::Int, "@ = 1; @ <= #; ++@"),
    (Scalar::Int, "@ = #; @ > 0; @--"),
    (Scalar::Int, "@ = #; @-- != 0;"),
    (Scalar::Int, "@ = -3; @ < #; @ += 2"),
    (Scalar::Int, "@ = #; @ < 2; @++"),
    (Scalar::Int, "@ = 0x7fffffff - #; @ > 0; @++"),
    (Scalar::Uint, "@ = #u - 1u; @ < 4u; @--"),
    (Scalar::Uint, "@ = #u; @ < 9u; @ <<= 1"),
    (Scalar::Float, "@ = 0.5; @ < #.0; @ += 1.25"),
];

impl Generator {
    pub(super) fn condition(&mut self) -> Code {
        let depth = self.pick(&[1, 1, 2, 3]);
        self.expression(&Scalar::Bool.into(), depth).into()
    }

    /// What stands between the braces of a block.
    fn body(&mut self, size: usize) -> Code {
        let outer = self.scope.len();
        let body = code![self.statements(size), self.notes_since(outer)];
        self.scope.truncate(outer);
        body
    }

    /// A block that may hide a variable, and may end in an exit.
    fn arm(&mut self, size: usize) -> Code {
        let locals: Vec<_> = self.scope.iter().filter(|variable| variable.kind == Kind::Local).cloned().collect();
        let shadow = self.random.choice(locals).filter(|_| self.one_in(10)).map(|hidden| {
            code![hidden.declaration(), " = ", self.storable(&hidden.ty, 1), ";\n"].with_role(Role::Declaration)
        });
        let body = self.body(size);
        let exit = if self.one_in(4) { self.exit() } else { None };
        code!["{\n", Code::from_iter(shadow), body, Code::from_iter(exit), "}\n"]
    }

    fn exit(&mut self) -> Option<Code> {
        let Position { result, loop_depth, is_in_switch } = self.position.clone();
        let exit = match self.random.u8(..5) {
            0 | 1 if loop_depth > 0 => "continue;\n".into(),
            0..4 if loop_depth > 0 || is_in_switch => "break;\n".into(),
            _ => self.return_statement(result?.as_ref()),
        };
        Some(exit.with_role(Role::Statement))
    }

    pub(super) fn early_exit(&mut self) -> Option<Code> {
        Some(code!["if (", self.condition(), ") {\n", self.exit()?, "}\n"])
    }

    pub(super) fn branch(&mut self, size: usize) -> Code {
        let hint = if self.one_in(8) { self.pick(&["[[flatten]] ", "[[branch]] "]) } else { "" };
        let first = self.random.usize(..=size);
        let then = code![hint, "if (", self.condition(), ") ", self.arm(first)];
        let otherwise = match size - first {
            0 => return then,
            rest if self.one_in(4) => self.branch(rest),
            rest => self.arm(rest),
        };
        code![then, code!["else ", otherwise].with_role(Role::Declaration)]
    }

    pub(super) fn switch(&mut self, size: usize) -> Code {
        let (scalar, suffix) = self.pick(&[(Scalar::Int, ""), (Scalar::Int, ""), (Scalar::Uint, "u")]);
        let selector = code![self.expression(&scalar.into(), 1), self.pick(&[String::new(), format!(" & 3{suffix}")])];
        let mut labels: Vec<_> = ["0", "1", "2", "3", "0xffffffff"].map(|it| format!("case {it}{suffix}:\n")).into();
        labels.push("default:\n".into());
        self.random.shuffle(&mut labels);
        labels.truncate(self.random.usize(2..=5));

        let (outer, end) = (std::mem::replace(&mut self.position.is_in_switch, true), self.written + size);
        let case = |label: String| {
            let size = self.random.usize(1..=2).min(end.saturating_sub(self.written));
            let code = match self.random.u8(..6) {
                0 => code![label],
                1 | 2 => code![label, self.arm(size)],
                _ => code![label, self.arm(size), "break;\n"],
            };
            code.with_role(Role::Declaration)
        };
        let cases: Code = labels.into_iter().map(case).collect();
        self.position.is_in_switch = outer;
        code!["switch (", selector, ") {\n", cases, "break;\n}\n"]
    }

    pub(super) fn repetition(&mut self, size: usize) -> Code {
        let hint = if self.one_in(5) { self.pick(&["[[unroll]] ", "[[unroll]] ", "[[dont_unroll]] "]) } else { "" };
        let (form, trips, (scalar, counted)) = (self.random.u8(..10), self.random.u8(1..=4), self.pick(COUNTED));
        let counter = match form {
            0..5 => self.variable("i", Scalar::Int.into(), Kind::Counter(trips)),
            5 | 6 => self.variable("i", scalar.into(), Kind::ReadOnly),
            _ => self.variable("i", Scalar::Int.into(), Kind::ReadOnly),
        };
        let (i, declaration) = (counter.name.clone(), format!("{} = 0;", counter.declaration()));
        self.position.loop_depth += 1;
        self.deepest_loop = self.deepest_loop.max(self.position.loop_depth);
        // A header is written before its counter is in scope, since there it may be `trips`.
        let (head, tail) = match form {
            0..3 => (code![format!("{hint}for ({declaration} {i} < {trips}; {i}++) {{\n")], code!["}\n"]),
            3 => {
                let (end, step) = (self.expression(&Type::from(Scalar::Int), 1), self.any_type());
                let step = self.assignment(&step, 1).map(|step| code![step, ", "].with_role(Role::Declaration));
                let test = code![format!("{i} < min("), end, format!(" & 7, {trips}); ")];
                (
                    code![format!("{hint}for ({declaration} "), test, Code::from_iter(step), format!("{i}++) {{\n")],
                    code!["}\n"],
                )
            }
            4 => (code![format!("{hint}for ({declaration}; {i}++) {{\nif ({i} == {trips}) break;\n")], code!["}\n"]),
            5 | 6 => {
                let header = counted.replace('@', &i).replace('#', &trips.to_string());
                (code![format!("{hint}for ({} {header}) {{\n", counter.ty)], code!["}\n"])
            }
            7 => (
                code![format!("{{\n{declaration}\n{hint}while ({i}++ < {trips} && "), self.condition(), ") {\n"],
                code!["}\n}\n"],
            ),
            _ => {
                let more = if self.one_in(2) { code![" && ", self.condition()] } else { code![] };
                (
                    code![format!("{{\n{declaration}\n{hint}do {{\n")],
                    code![format!("}} while (++{i} < {trips}"), more, ");\n}\n"],
                )
            }
        };
        self.scope.push(counter);
        let body = self.body(size);
        let exit = if self.one_in(12) { self.exit() } else { None };
        self.scope.pop();
        self.position.loop_depth -= 1;
        code![head, body, Code::from_iter(exit), tail]
    }
}
