//! Fills in the templates of operators and built-in functions.
//!
//! In a template `$X` is an expression of type `X`, `@X` a place that is written, `` `X `` one in memory that is written
//! atomically, and `#X` the type's name. [`Shape::of`] gives the types.

use super::Generator;
use super::expressions::Expression;
use super::scope::{Access, Effects};
use super::templates::{FAMILIES, Family, Growth};
use crate::code::{Code, code};
use crate::types::{Bound, Numeric, Scalar, Type};

/// The choices that all of a template's holes share.
struct Shape {
    result: Type,
    any: Type,
    number: Scalar,
    integer: Scalar,
    lanes: u8,
}

impl Shape {
    fn of(&self, letter: char) -> Type {
        let numeric @ Numeric { scalar, rows, columns } = self.result.numeric().unwrap_or(Scalar::Int.lanes(1));
        let of_lanes = |scalar: Scalar| scalar.lanes(if letter.is_uppercase() { rows } else { 1 });
        Type::from(match letter {
            'T' => return self.result.clone(),
            'A' => return self.any.clone(),
            // A capital has as many lanes as the result, and a small letter has one.
            'S' | 's' => of_lanes(scalar),
            'B' | 'b' => of_lanes(Scalar::Bool),
            'I' | 'i' => of_lanes(Scalar::Int),
            'U' | 'u' => of_lanes(Scalar::Uint),
            'F' | 'f' => of_lanes(Scalar::Float),
            'D' => of_lanes(Scalar::Double),
            'N' | 'n' => of_lanes(self.number),
            'J' | 'j' => of_lanes(self.integer),
            // Vectors.
            'V' => scalar.lanes(self.lanes),
            'R' => scalar.lanes(columns),
            'W' => scalar.lanes(4),
            '2' => Scalar::Float.lanes(2),
            '4' => Scalar::Float.lanes(4),
            'P' => Scalar::Uint.lanes(2),
            // Matrices: `M * Y` and `V * X` are the result's type, `Z` is its transpose, and `Q` is square.
            'M' => Numeric { columns: self.lanes, ..numeric },
            'Y' => Numeric { rows: self.lanes, ..numeric },
            'X' => Numeric::matrix(rows, self.lanes),
            'H' => Numeric::matrix(2, self.lanes),
            'Z' => Numeric::matrix(rows, columns),
            'Q' => Numeric::matrix(self.lanes.min(3), self.lanes.min(3)),
            _ => unreachable!("no type is called {letter}"),
        })
    }
}

enum Piece {
    Code(Code),
    Operand(Expression),
}

impl Growth {
    /// `None` if the operands have to be tamed first.
    fn bound(self, pieces: &[Piece], are_tame: bool) -> Option<Bound> {
        let bounds = pieces.iter().filter_map(|it| if let Piece::Operand(it) = it { Some(it.bound) } else { None });
        let widest = bounds.clone().fold(Bound::default(), Bound::union);
        let bound = match self {
            Self::Sum(more) => widest.product(more),
            Self::Product(more) => bounds.fold(more, Bound::product),
            Self::Whole => Bound { fraction: 0, ..widest },
            Self::Fixed(bound) => return are_tame.then_some(bound),
        };
        (bound.is_exact() && widest.is_exact()).then_some(bound)
    }
}

impl Generator {
    pub(super) fn operation(&mut self, ty: &Type, depth: u8) -> Option<Expression> {
        let fitting = FAMILIES.iter().filter(|family| family.results.includes(ty));
        let weighted: Vec<_> = fitting.flat_map(|family| std::iter::repeat_n(family, family.weight)).collect();
        let family = self.pick(&weighted);
        self.member_of(family, ty, depth)
    }

    /// `None` if it needs a place and there is none.
    pub(super) fn member_of(&mut self, family: &Family, ty: &Type, depth: u8) -> Option<Expression> {
        let template = self.pick(family.templates);
        let mut pieces = self.pieces(template, family.is_ordered, ty, depth)?;
        let bound = family.growth.bound(&pieces, false).unwrap_or_else(|| {
            let tame = |piece| if let Piece::Operand(it) = piece { Piece::Operand(self.tame(it)) } else { piece };
            pieces = pieces.drain(..).map(tame).collect();
            family.growth.bound(&pieces, true).unwrap_or_else(|| panic!("`{template}` is never exact"))
        });
        let code = pieces.into_iter().map(|piece| match piece {
            Piece::Code(code) => code,
            Piece::Operand(operand) => operand.into(),
        });
        Some(Expression::new(code.collect(), ty, bound))
    }

    fn pieces(&mut self, mut template: &str, is_ordered: bool, ty: &Type, depth: u8) -> Option<Vec<Piece>> {
        let shape = Shape {
            result: ty.clone(),
            any: self.any_type(),
            number: self.scalar_that(|scalar| scalar != Scalar::Bool),
            integer: self.scalar_that(Scalar::is_integer),
            lanes: self.lane_count(),
        };
        let (mut pieces, mut siblings) = (Vec::new(), Effects::default());
        while let Some(at) = template.find(['$', '@', '`', '#']) {
            let (sigil, ty) = (template.as_bytes()[at], shape.of(template.as_bytes()[at + 1].into()));
            if is_ordered {
                siblings = Effects::default();
            }
            let hole = self.beside(&mut siblings, |this| match sigil {
                b'$' => Some(Piece::Operand(this.operand(&ty, depth))),
                b'@' => Some(Piece::Code(this.place(&ty, Access::Write, depth)?.code)),
                b'`' => Some(Piece::Code(this.place(&ty, Access::Atomic, depth)?.code)),
                _ => Some(Piece::Code(ty.to_string().into())),
            });
            pieces.extend([Piece::Code(template[..at].into()), hole?]);
            template = &template[at + 2..];
        }
        pieces.push(Piece::Code(code![template]));
        Some(pieces)
    }
}
