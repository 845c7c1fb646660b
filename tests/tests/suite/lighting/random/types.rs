//! The types and variables of generated programs.

use std::fmt;

use Type::*;

use super::machine::Expression;

pub(super) const RECORD: &str = "struct Record { float a; int n; vec3 b; vec2 c[2]; };";
const MEMBERS: [(&str, Type); 4] = [("a", FLOAT), ("n", Int), ("b", Vector(3)), ("c", Array(&Vector(2), 2))];

pub(super) const FLOAT: Type = Vector(1);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Type {
    Int,
    /// With one lane, a float.
    Vector(usize),
    /// Columns and rows.
    Matrix(usize, usize),
    Array(&'static Type, usize),
    Record,
}

impl Type {
    /// The types of variables, the likelier ones more than once.
    pub(super) const DECLARED: &[Type] = &[
        FLOAT,
        FLOAT,
        FLOAT,
        FLOAT,
        Vector(2),
        Vector(2),
        Vector(3),
        Vector(3),
        Vector(3),
        Vector(4),
        Matrix(2, 2),
        Matrix(2, 3),
        Array(&FLOAT, 3),
        Array(&Vector(2), 2),
        Record,
    ];

    /// What indexing or selecting a member gives. A scalar has no parts.
    pub(super) fn parts(self) -> Vec<Type> {
        match self {
            Int | FLOAT => Vec::new(),
            Vector(lanes) => vec![FLOAT; lanes],
            Matrix(columns, rows) => vec![Vector(rows); columns],
            Array(&element, count) => vec![element; count],
            Record => MEMBERS.map(|(_, ty)| ty).into(),
        }
    }

    pub(super) fn member_name(index: usize) -> &'static str {
        MEMBERS[index].0
    }

    /// How many numbers it holds.
    pub(super) fn size(self) -> usize {
        self.parts().into_iter().map(Type::size).sum::<usize>().max(1)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Int => write!(f, "int"),
            FLOAT => write!(f, "float"),
            Vector(lanes) => write!(f, "vec{lanes}"),
            Matrix(columns, rows) => write!(f, "mat{columns}x{rows}"),
            Array(element, count) => write!(f, "{element}[{count}]"),
            Record => write!(f, "Record"),
        }
    }
}

#[derive(Clone)]
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) ty: Type,
    pub(super) addresses: Vec<usize>,
    pub(super) is_writable: bool,
}

impl Variable {
    pub(super) fn value(&self) -> Expression {
        let addresses = self.addresses.clone();
        Expression::new(self.name.clone(), move |m| m.read(&addresses))
    }
}
