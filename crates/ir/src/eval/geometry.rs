//! The operations on whole vectors and matrices of floats.

use super::lane::{self, Lane};
use super::{Operand, fill};
use crate::{Math, Scalar};

pub(super) fn evaluate(op: Math, args: &[Operand<'_>], width: Scalar, out: &mut [Lane]) {
    let (a, b) = (args[0], args[args.len().min(2) - 1]);
    let rows = usize::from(a.ty.rows);
    let dot = |a: Operand<'_>, b: Operand<'_>| sum(rows, |i| a.float(i) * b.float(i));
    let mut give = |value: &dyn Fn(usize) -> f64| fill(out, |i| lane::from_float(value(i), width));
    match op {
        Math::Dot => give(&|_| dot(a, b)),
        Math::Length if rows == 1 => give(&|_| a.float(0).abs()),
        Math::Length => give(&|_| dot(a, a).sqrt()),
        Math::Distance => give(&|_| sum(rows, |i| square(a.float(i) - b.float(i))).sqrt()),
        Math::Normalize => {
            let length = dot(a, a).sqrt();
            give(&|i| a.float(i) / length);
        }
        Math::Cross => {
            let term = |i: usize, j: usize| a.float(i % 3) * b.float(j % 3);
            give(&|i| term(i + 1, i + 2) - term(i + 2, i + 1));
        }
        Math::FaceForward if dot(args[2], b) < 0.0 => give(&|i| a.float(i)),
        Math::FaceForward => give(&|i| -a.float(i)),
        Math::Reflect => give(&|i| a.float(i) - 2.0 * dot(b, a) * b.float(i)),
        Math::Refract => {
            let (eta, cosine) = (args[2].float(0), dot(b, a));
            let k = 1.0 - square(eta) * (1.0 - square(cosine));
            give(&|i| if k < 0.0 { 0.0 } else { eta * a.float(i) - (eta * cosine + k.sqrt()) * b.float(i) });
        }
        Math::Scale => give(&|i| a.float(i) * b.float(0)),
        Math::MatMul => {
            // A vector on the left is a matrix of one row.
            let (rows, inner) = (if a.ty.is_matrix() { rows } else { 1 }, usize::from(b.ty.rows));
            give(&|i| sum(inner, |k| a.float(k * rows + i % rows) * b.float(i / rows * inner + k)));
        }
        Math::OuterProduct => give(&|i| a.float(i % rows) * b.float(i / rows)),
        Math::Transpose => {
            let columns = usize::from(a.ty.columns);
            give(&|i| a.float(i % columns * rows + i / columns));
        }
        Math::Determinant => give(&|_| Minor::whole(a).determinant()),
        Math::Inverse => {
            let determinant = Minor::whole(a).determinant();
            give(&|i| Minor::whole(a).cofactor(i % rows, i / rows) / determinant);
        }
        _ => unreachable!("{} does not take floats", op.name()),
    }
}

fn square(x: f64) -> f64 {
    x * x
}

#[inline]
fn sum(count: usize, term: impl Fn(usize) -> f64) -> f64 {
    (1..count).fold(term(0), |sum, i| sum + term(i))
}

/// Some columns of a square matrix and as many of its rows, as sets of bits.
#[derive(Clone, Copy)]
struct Minor<'a> {
    matrix: Operand<'a>,
    columns: u8,
    rows: u8,
}

impl<'a> Minor<'a> {
    fn whole(matrix: Operand<'a>) -> Self {
        let all = (1 << matrix.ty.rows) - 1;
        Self { matrix, columns: all, rows: all }
    }

    /// Laplace expansion along the first column.
    fn determinant(self) -> f64 {
        if self.columns == 0 {
            return 1.0;
        }
        let (column, size) = (self.columns.trailing_zeros() as usize, usize::from(self.matrix.ty.rows));
        let rows = (0..size).filter(|row| self.rows >> row & 1 != 0);
        rows.map(|row| self.matrix.float(column * size + row) * self.cofactor(column, row)).sum()
    }

    fn cofactor(self, column: usize, row: usize) -> f64 {
        let position = |set: u8, member: usize| (set & ((1 << member) - 1)).count_ones();
        let rest = Self { columns: self.columns & !(1 << column), rows: self.rows & !(1 << row), ..self }.determinant();
        if (position(self.columns, column) + position(self.rows, row)) % 2 == 0 { rest } else { -rest }
    }
}
