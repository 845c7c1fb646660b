//! The operators and built-ins on whole vectors and matrices, by their definitions in the GLSL specification.

use super::Random;
use super::lanewise::clear_of_pole;
use super::machine::Machine;
use super::types::FLOAT;
use super::types::Type::{self, Matrix, Vector};

/// Takes the numbers of each argument, a matrix's column by column.
type Meaning = Box<dyn Fn(&mut Machine, &[Vec<f64>]) -> Vec<f64>>;

pub(super) struct Operation {
    /// `#0`, `#1` and so on stand for the arguments, and `#T` for the type of the result.
    pub(super) template: &'static str,
    pub(super) arguments: Vec<Type>,
    pub(super) meaning: Meaning,
}

impl Operation {
    pub(super) fn new(
        template: &'static str,
        arguments: &[Type],
        meaning: impl Fn(&mut Machine, &[Vec<f64>]) -> Vec<f64> + 'static,
    ) -> Self {
        Self { template, arguments: arguments.into(), meaning: Box::new(meaning) }
    }
}

/// An operation that gives a vector of `lanes`, or with one lane a float.
pub(super) fn giving_vector(random: &mut Random, lanes: usize) -> Operation {
    let (ty, other, n) = (Vector(lanes), Vector(1 + random.below(4)), 2 + random.below(3));
    let op = |template, arguments: &[Type], meaning: fn(&mut Machine, &[Vec<f64>]) -> Vec<f64>| {
        Operation::new(template, arguments, meaning)
    };
    match (random.below(10), lanes) {
        (0 | 1, _) => op("normalize(#0)", &[ty], normalize),
        (2, _) => op("reflect(#0, #1)", &[ty, ty], |_, a| combine(1.0, &a[0], -2.0 * dot(&a[0], &a[1]), &a[1])),
        (3, _) => op("refract(#0, #1, #2)", &[ty, ty, FLOAT], refract),
        (4, _) => op("faceforward(#0, #1, #2)", &[ty; 3], |m, a| scale(-m.kink(dot(&a[1], &a[2])).signum(), &a[0])),
        (5 | 6, 1) => op("dot(#0, #1)", &[other; 2], |_, a| vec![dot(&a[0], &a[1])]),
        (7, 1) if n == 2 => op("length(max(#0, 0.0))", &[other], flat_length),
        (7, 1) => op("length(#0)", &[other], |m, a| vec![length(m, &a[0])]),
        (8, 1) => op("distance(#0, #1)", &[other; 2], |m, a| vec![length(m, &combine(1.0, &a[0], -1.0, &a[1]))]),
        (_, 1) => op("determinant(#0)", &[Matrix(n, n)], |_, a| vec![determinant(&a[0])]),
        (5 | 6, 3) => op("cross(#0, #1)", &[ty, ty], cross),
        (5 | 7, _) => op("(#0 * #1)", &[Vector(n), Matrix(lanes, n)], |_, a| product(&a[0], 1, &a[1])),
        (8, _) => op("mix(#0, #1, lessThan(#2, #T(0.25)))", &[ty; 3], choose_lanes),
        _ => Operation::new("(#0 * #1)", &[Matrix(n, lanes), Vector(n)], move |_, a| product(&a[0], lanes, &a[1])),
    }
}

pub(super) fn giving_matrix(random: &mut Random, columns: usize, rows: usize) -> Operation {
    let (ty, n) = (Matrix(columns, rows), 2 + random.below(2));
    match random.below(8) {
        0 => Operation::new("(#0 * #1)", &[ty, FLOAT], |_, a| scale(a[1][0], &a[0])),
        1 => Operation::new("(#0 - #1)", &[ty, ty], |_, a| combine(1.0, &a[0], -1.0, &a[1])),
        2 => Operation::new("matrixCompMult(#0, #1)", &[ty, ty], |_, a| {
            a[0].iter().zip(&a[1]).map(|(a, b)| a * b).collect()
        }),
        3 => Operation::new("transpose(#0)", &[Matrix(rows, columns)], move |_, a| {
            (0..columns * rows).map(|at| a[0][at % rows * columns + at / rows]).collect()
        }),
        4 => {
            Operation::new("(#0 * #1)", &[Matrix(n, rows), Matrix(columns, n)], move |_, a| product(&a[0], rows, &a[1]))
        }
        5 | 6 if columns == rows => Operation::new("inverse(#0 + #T(2.0))", &[ty], inverse),
        _ => Operation::new("outerProduct(#0, #1)", &[Vector(rows), Vector(columns)], move |_, a| {
            product(&a[0], rows, &a[1])
        }),
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn scale(factor: f64, numbers: &[f64]) -> Vec<f64> {
    numbers.iter().map(|number| factor * number).collect()
}

fn combine(s: f64, a: &[f64], t: f64, b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| s * a + t * b).collect()
}

fn length(m: &mut Machine, vector: &[f64]) -> f64 {
    clear_of_pole(m, dot(vector, vector).sqrt())
}

fn flat_length(m: &mut Machine, a: &[Vec<f64>]) -> Vec<f64> {
    let flat: Vec<_> = a[0].iter().map(|&lane| clear_of_pole(m, lane).max(0.0)).collect();
    vec![dot(&flat, &flat).sqrt()]
}

fn normalize(m: &mut Machine, a: &[Vec<f64>]) -> Vec<f64> {
    scale(1.0 / length(m, &a[0]), &a[0])
}

fn refract(m: &mut Machine, a: &[Vec<f64>]) -> Vec<f64> {
    let (cosine, eta) = (dot(&a[0], &a[1]), a[2][0]);
    match clear_of_pole(m, 1.0 - eta * eta * (1.0 - cosine * cosine)) {
        ..0.0 => scale(0.0, &a[0]),
        k => combine(eta, &a[0], -(eta * cosine + k.sqrt()), &a[1]),
    }
}

fn cross(_: &mut Machine, a: &[Vec<f64>]) -> Vec<f64> {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[0][i] * a[1][j] - a[0][j] * a[1][i]).into()
}

fn choose_lanes(m: &mut Machine, a: &[Vec<f64>]) -> Vec<f64> {
    (0..a[0].len()).map(|lane| a[usize::from(m.kink(a[2][lane] - 0.25) < 0.0)][lane]).collect()
}

/// The product of two matrices, of which the first has `rows`.
fn product(a: &[f64], rows: usize, b: &[f64]) -> Vec<f64> {
    let entry = |column: &[f64], row| column.iter().enumerate().map(|(k, b)| a[k * rows + row] * b).sum();
    b.chunks(a.len() / rows).flat_map(|column| (0..rows).map(move |row| entry(column, row))).collect()
}

fn determinant(matrix: &[f64]) -> f64 {
    match matrix {
        [] => 1.0,
        _ => (0..matrix.len().isqrt()).map(|row| matrix[row] * cofactor(matrix, 0, row)).sum(),
    }
}

fn cofactor(matrix: &[f64], column: usize, row: usize) -> f64 {
    let n = matrix.len().isqrt();
    let minor: Vec<_> = (0..n * n).filter(|at| at / n != column && at % n != row).map(|at| matrix[at]).collect();
    (-1.0f64).powi((column + row) as i32) * determinant(&minor)
}

/// Of the argument with 2 added along its diagonal.
fn inverse(m: &mut Machine, a: &[Vec<f64>]) -> Vec<f64> {
    let (mut matrix, n) = (a[0].clone(), a[0].len().isqrt());
    matrix.iter_mut().step_by(n + 1).for_each(|entry| *entry += 2.0);
    let determinant = 5.0 * clear_of_pole(m, determinant(&matrix) / 5.0);
    (0..n * n).map(|at| cofactor(&matrix, at % n, at / n) / determinant).collect()
}
