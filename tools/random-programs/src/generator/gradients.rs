//! Gradients of piecewise polynomials, beside the same derivatives worked out here and written in plain GLSL.

use std::fmt::Write;

use super::Generator;
use super::expressions::Expression;
use super::scope::Access;
use crate::code::{Code, Role, code};
use crate::types::{Bound, Numeric, Scalar, Type};

/// The variables of a polynomial. They have the same type, and the derivative by each is in `by_` and its name.
const VARIABLES: [&str; 2] = ["x", "w"];

/// Of one term and its derivatives. A product of three variables and small sums of such fit.
const TERM: Bound = Bound::new(14, 6);

/// Of the total, which takes at most six terms.
const TOTAL: Bound = Bound::new(TERM.whole + 3, TERM.fraction);

/// A float, with its gradient by each of [`VARIABLES`]. The bound covers them all.
struct Term {
    value: String,
    slopes: [String; 2],
    bound: Bound,
}

impl Term {
    fn flat(value: String, ty: Numeric, bound: Bound) -> Self {
        Self { value, slopes: VARIABLES.map(|_| format!("{ty}(0.0)")), bound }
    }

    /// Fills in a rule, in which `A` and `B` are the terms and `A'` and `B'` their gradients.
    fn combine(&self, other: &Self, [value, slope]: [&str; 2], bound: Bound) -> Self {
        let fill = |text: &str| text.replace('A', &self.value).replace('B', &other.value);
        let slopes = [0, 1].map(|by| fill(&slope.replace("A'", &self.slopes[by]).replace("B'", &other.slopes[by])));
        Self { value: fill(value), slopes, bound }
    }
}

#[rustfmt::skip]
const SUMS: &[[&str; 2]] = &[
    ["(A + B)", "(A' + B')"], ["(A - B)", "(A' - B')"], ["(-A)", "(-A')"], ["mod(A, 2.0)", "A'"], ["fract(A)", "A'"],
    ["max(A, B)", "(A >= B ? A' : B')"], ["min(A, B)", "(A <= B ? A' : B')"], ["(A < 1.0 ? A : B)", "(A < 1.0 ? A' : B')"],
    ["(no_grad(A) + B)", "B'"], ["(floor(A) - B)", "(-B')"],
];

const PRODUCTS: &[[&str; 2]] = &[
    ["(A * B)", "(A' * B + A * B')"],
    ["(no_grad(A) * B)", "(A * B')"],
    ["fma(A, B, A)", "(A' * B + A * B' + A')"],
    ["mix(1.0, A, B)", "(A' * B + (A - 1.0) * B')"],
];

impl Generator {
    /// Sums terms along branches and loops, and stores a gradient of the sum.
    pub(super) fn gradient(&mut self) -> Option<Code> {
        let numeric = Scalar::Float.lanes(self.pick(&[1, 1, 2, 3, 3]));
        let ty = Type::from(numeric);
        let [x, w] = VARIABLES.map(|_| self.storable(&ty, 1));
        let start = format!(", by_x = {ty}(0.0), by_w = by_x;\nfloat y = 0.0;\n");
        let mut steps = vec![self.addition(numeric)];
        if self.one_in(2) {
            steps.push(code!["if (", self.condition(), ") {\n", self.addition(numeric), "}\n"]);
        }
        if self.one_in(4) {
            steps.push(code!["for (int i = 0; i < rounds; i++) {\n", self.addition(numeric), "}\n"]);
        }
        let steps: Code = steps.into_iter().map(|step| step.with_role(Role::Statement)).collect();
        let by = self.pick(&VARIABLES);
        let (both, slope) = match numeric.rows == 3 && self.one_in(2) {
            true => ("GRAD_LIGHT(y, x, w, by_x, by_w);\n", format!("by_{by}")),
            false => ("", format!("GRADIENT(y, {by}, by_{by})")),
        };
        let place = self.place(&ty, Access::Write, 0)?.code;
        let slope = self.tame(Expression::new(slope.into(), &ty, TOTAL));
        Some(code![format!("{{\n{ty} x = "), x, ", w = ", w, start, steps, both, place, " = ", slope, ";\n}\n"])
    }

    fn addition(&mut self, ty: Numeric) -> Code {
        let Term { value, slopes, .. } = self.term(ty, 2);
        let mut text = format!("y += {value};\n");
        for (name, slope) in VARIABLES.iter().zip(slopes) {
            writeln!(text, "BY_HAND(by_{name} += {slope});").expect("a string takes any text");
        }
        text.into()
    }

    fn term(&mut self, ty: Numeric, depth: u8) -> Term {
        if depth == 0 {
            return self.simple_term(ty);
        }
        let depths = [depth - 1, self.random.u8(..depth)];
        let [a, b] = depths.map(|depth| self.term(ty, depth));
        let (rule, bound) = match self.one_in(2) {
            true => (self.pick(SUMS), a.bound.union(b.bound).product(Bound::new(1, 0))),
            false => (self.pick(PRODUCTS), a.bound.product(b.bound).product(Bound::new(2, 0))),
        };
        if TERM.covers(bound) { a.combine(&b, rule, bound) } else { a }
    }

    fn simple_term(&mut self, ty: Numeric) -> Term {
        let (by, lane) = (self.random.usize(..VARIABLES.len()), self.random.u8(..ty.rows));
        let name = VARIABLES[by];
        let (value, slope, bound) = match self.random.u8(..8) {
            0 => return Term::flat(self.number(Scalar::Float), ty, Bound::LITERAL),
            1 => (format!("dot({name}, {name})"), format!("(2.0 * {name})"), Bound::new(10, 4)),
            _ if ty.is_scalar() => (name.into(), "1.0".into(), Bound::STORED),
            _ => {
                let axis = Vec::from_iter((0..ty.rows).map(|at| u8::from(at == lane).to_string())).join(", ");
                (format!("{name}[{lane}]"), format!("{ty}({axis})"), Bound::STORED)
            }
        };
        let mut term = Term::flat(value, ty, bound);
        term.slopes[by] = slope;
        term
    }
}
