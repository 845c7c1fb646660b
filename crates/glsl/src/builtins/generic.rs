//! Signatures that are generic over one scalar and one shape, such as `T mix(T, T, S)`.
//!
//! No conversion changes a shape, so the arguments settle that. The scalar is tried in turn.

use seedance_ir::{Numeric, Scalar, Type, TypeKind, Types};
use smallvec::smallvec;

use super::Overload;
use super::overload::Candidates;
use crate::checker::Checker;
use crate::expr::{Argument, Callee, Candidate, Parameter, Passing};
use crate::types::{numeric_name, vector_prefix};

/// A set of scalars. A shader sees those that its dialect has.
#[derive(Clone, Copy)]
pub(super) struct Scalars(u32);

impl Scalars {
    pub(super) const FLOAT: Self = Self::of(&[Scalar::F32]);
    /// What the trigonometric and exponential functions take.
    pub(super) const NARROW_FLOATS: Self = Self::of(&[Scalar::F16, Scalar::F32]);
    pub(super) const FLOATS: Self = Self::of(&[Scalar::F16, Scalar::F32, Scalar::F64]);
    pub(super) const SIGNED: Self = Self::of(&[Scalar::I8, Scalar::I16, Scalar::I32, Scalar::I64]);
    pub(super) const UNSIGNED: Self = Self::of(&[Scalar::U8, Scalar::U16, Scalar::U32, Scalar::U64]);
    /// `int` and `uint`.
    pub(super) const WORDS: Self = Self::of(&[Scalar::I32, Scalar::U32]);
    pub(super) const INTEGERS: Self = Self::SIGNED.and(Self::UNSIGNED);
    pub(super) const BOOL: Self = Self::of(&[Scalar::Bool]);
    pub(super) const NUMBERS: Self = Self::FLOATS.and(Self::INTEGERS);
    pub(super) const ALL: Self = Self::NUMBERS.and(Self::BOOL);

    pub(super) const fn of(scalars: &[Scalar]) -> Self {
        match scalars {
            [first, rest @ ..] => Self(1 << *first as u32).and(Self::of(rest)),
            [] => Self(0),
        }
    }

    pub(super) const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn contains(self, scalar: Scalar) -> bool {
        self.0 & 1 << scalar as u32 != 0
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shapes {
    /// Scalars and vectors.
    Lanes,
    Vectors,
    Triples,
    Matrices,
    Squares,
}

impl Shapes {
    fn hold(self, shape: Numeric) -> bool {
        match self {
            Self::Lanes => !shape.is_matrix(),
            Self::Vectors => shape.is_vector(),
            Self::Triples => shape.is_vector() && shape.rows == 3,
            Self::Matrices => shape.is_matrix() && shape.rows > 1,
            Self::Squares => shape.is_matrix() && shape.rows == shape.columns,
        }
    }
}

/// A type, in terms of the generic numeric type `T`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pattern {
    Void,
    Exact(Type),
    /// A parameter of a type that is not numeric, which nothing converts to.
    Compound(TypeKind),
    Whole,
    Component,
    /// `T`'s shape, made of another scalar.
    Like(Scalar),
    /// `T`'s shape, made of the signed integer that is as wide as its scalar.
    Signed,
    SignedComponent,
    Column,
    Row,
    Transposed,
    /// The type of the last argument, whatever that is.
    Last,
}

/// A parameter or a result.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pattern: Pattern,
    pub(super) passing: Passing,
}

impl Slot {
    pub(super) const fn new(pattern: Pattern) -> Self {
        Self { pattern, passing: Passing::In }
    }

    pub(super) const fn out(self) -> Self {
        Self { passing: Passing::Out, ..self }
    }

    pub(super) const fn place(self) -> Self {
        Self { passing: Passing::Reference, ..self }
    }

    fn has_generic_scalar(self) -> bool {
        !matches!(
            self.pattern,
            Pattern::Void
                | Pattern::Exact(_)
                | Pattern::Compound(_)
                | Pattern::Like(_)
                | Pattern::Signed
                | Pattern::SignedComponent
                | Pattern::Last
        )
    }

    fn ty(self, types: &Types, whole: Numeric, last: Option<Type>) -> Option<Type> {
        Some(Type::numeric(match self.pattern {
            Pattern::Void => return None,
            Pattern::Exact(ty) => return Some(ty),
            Pattern::Compound(kind) => return types.find(kind),
            Pattern::Last => return last,
            Pattern::Whole => whole,
            Pattern::Component => whole.component(),
            Pattern::Like(scalar) => whole.with_scalar(scalar),
            Pattern::Signed => whole.with_scalar(whole.scalar.as_integer(true)),
            Pattern::SignedComponent => Numeric::scalar(whole.scalar.as_integer(true)),
            Pattern::Column => whole.column(),
            Pattern::Row => Numeric::vector(whole.scalar, whole.columns),
            Pattern::Transposed => Numeric::matrix(whole.scalar, whole.rows, whole.columns),
        }))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Generic {
    pub(super) result: Slot,
    pub(super) params: &'static [Slot],
    pub(super) scalars: Scalars,
    pub(super) shapes: Shapes,
}

impl Generic {
    /// The shape of `T` for these arguments.
    fn shape(&self, args: &[Argument]) -> Option<Numeric> {
        let mut shape = Numeric::scalar(Scalar::F32);
        for (slot, arg) in self.params.iter().zip(args) {
            match slot.pattern {
                Pattern::Whole | Pattern::Like(_) => return arg.ty.as_numeric(),
                Pattern::Column => shape.rows = arg.ty.as_numeric()?.rows,
                Pattern::Row => shape.columns = arg.ty.as_numeric()?.rows,
                _ => {}
            }
        }
        Some(shape)
    }
}

impl Checker<'_> {
    pub(super) fn instantiate_generic(
        &self,
        overload: &'static Overload,
        generic: &Generic,
        args: &[Argument],
    ) -> Candidates {
        let shape =
            generic.shape(args).filter(|&shape| generic.params.len() == args.len() && generic.shapes.hold(shape));
        let Some(shape) = shape else { return Candidates::new() };
        let last = args.last().map(|arg| arg.ty);
        let candidate = |scalar| {
            let whole = shape.with_scalar(scalar);
            let param =
                |slot: &Slot| Some(Parameter { ty: slot.ty(&self.module.types, whole, last)?, passing: slot.passing });
            let params = generic.params.iter().filter_map(param).collect();
            Candidate {
                params,
                result: generic.result.ty(&self.module.types, whole, last),
                callee: Callee::BuiltIn(overload),
            }
        };
        let slots = generic.params.iter().zip(args);
        let mut given = slots.filter(|(slot, _)| slot.has_generic_scalar()).map(|(_, arg)| arg.ty.component());
        match given.next() {
            None => self.scalars_in(generic.scalars).take(1).map(candidate).collect(),
            // No other scalar could fit better.
            Some(Some(first))
                if generic.scalars.contains(first)
                    && self.has_scalar(first)
                    && given.all(|other| other == Some(first)) =>
            {
                smallvec![candidate(first)]
            }
            Some(_) => self.scalars_in(generic.scalars).map(candidate).collect(),
        }
    }

    fn scalars_in(&self, scalars: Scalars) -> impl Iterator<Item = Scalar> {
        Scalar::ALL.iter().copied().filter(move |&scalar| scalars.contains(scalar) && self.has_scalar(scalar))
    }

    /// One line for each scalar, with `N` and `M` for the sizes.
    pub(super) fn describe_generic(&self, name: &str, generic: &Generic) -> Vec<String> {
        let line = |scalar| {
            let spell =
                |slot: &Slot| slot.passing.prefix().to_owned() + &self.spell(slot.pattern, generic.shapes, scalar);
            format!(
                "{} {name}({})",
                spell(&generic.result),
                generic.params.iter().map(spell).collect::<Vec<_>>().join(", ")
            )
        };
        self.scalars_in(generic.scalars).map(line).collect()
    }

    fn spell(&self, pattern: Pattern, shapes: Shapes, scalar: Scalar) -> String {
        let scalar = match pattern {
            Pattern::Like(other) => other,
            Pattern::Signed | Pattern::SignedComponent => scalar.as_integer(true),
            _ => scalar,
        };
        let prefix = vector_prefix(scalar);
        let shape = match (pattern, shapes) {
            (Pattern::Void, _) => return "void".to_owned(),
            (Pattern::Last, _) => return "T".to_owned(),
            (Pattern::Exact(ty), _) => return self.type_name(ty),
            (Pattern::Compound(kind), _) => return self.kind_name(kind),
            (Pattern::Component | Pattern::SignedComponent, _) => return numeric_name(Numeric::scalar(scalar)),
            (_, Shapes::Lanes) => {
                return format!("gen{}Type", if prefix.is_empty() { "F".to_owned() } else { prefix.to_uppercase() });
            }
            (Pattern::Column, _) => "vecM",
            (Pattern::Row, _) | (_, Shapes::Vectors) => "vecN",
            (Pattern::Transposed, _) => "matMxN",
            (_, Shapes::Triples) => "vec3",
            (_, Shapes::Matrices) => "matNxM",
            (_, Shapes::Squares) => "matN",
        };
        format!("{prefix}{shape}")
    }
}
