//! The notation in which rules write partial derivatives, and the [`Site`] where a rule is applied.
//!
//! A formula becomes code only for arguments that have a tangent. Scalars stand for vectors wherever they meet one,
//! and so stay scalars for as long as they can.

use seedance_ir::{Builder, InstFlags, Math, Numeric, Op, Type, Value, Values};
use smallvec::SmallVec;

use super::factor::{Factor, without_splat};
use super::tangents::{Tangent, Tangents, Term};

#[derive(Clone, Debug)]
pub(in crate::lighting) enum Formula {
    Number(f64),
    Argument(usize),
    Result(usize),
    Value(Value),
    Apply(Math, Vec<Formula>),
    /// `[condition, if_true, if_false]`
    Select(Box<[Formula; 3]>),
}

/// The arguments.
pub(super) const A: Formula = Formula::Argument(0);
pub(super) const B: Formula = Formula::Argument(1);
pub(super) const C: Formula = Formula::Argument(2);
/// The result.
pub(super) const R: Formula = Formula::Result(0);

pub(super) fn apply<const N: usize>(op: Math, args: [Formula; N]) -> Formula {
    Formula::Apply(op, args.into())
}

pub(super) const fn number(number: f64) -> Formula {
    Formula::Number(number)
}

pub(super) fn select(condition: Formula, if_true: Formula, if_false: Formula) -> Formula {
    Formula::Select(Box::new([condition, if_true, if_false]))
}

/// `partial`, but zero where `gap` is. It is infinite there, which would turn the zero tangent of a value that is
/// clamped flat into a NaN.
pub(super) fn unless_zero(gap: Formula, partial: Formula) -> Formula {
    select(apply(Math::Eq, [gap, number(0.0)]), number(0.0), partial)
}

macro_rules! operators {
    ($($operator:ident $method:ident),+) => {$(
        impl<T: Into<Formula>> std::ops::$operator<T> for Formula {
            type Output = Formula;

            fn $method(self, other: T) -> Formula {
                apply(Math::$operator, [self, other.into()])
            }
        }

        impl std::ops::$operator<Formula> for f64 {
            type Output = Formula;

            fn $method(self, other: Formula) -> Formula {
                apply(Math::$operator, [number(self), other])
            }
        }
    )+};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl std::ops::Neg for Formula {
    type Output = Formula;

    fn neg(self) -> Formula {
        apply(Math::Neg, [self])
    }
}

impl From<f64> for Formula {
    fn from(value: f64) -> Self {
        number(value)
    }
}

/// An instruction whose first result needs a tangent.
pub(in crate::lighting) struct Site<'s, 'a> {
    pub(super) tangents: &'s mut Tangents<'a>,
    pub(super) op: Op,
    pub(super) flags: InstFlags,
    pub(super) args: Values,
    pub(super) results: Values,
    /// The tangent of each argument.
    pub(super) inputs: SmallVec<[Option<Tangent>; 4]>,
    /// What formulas have computed here, so that they can repeat themselves freely.
    pub(super) computed: Vec<(Op, Values, Value)>,
}

impl<'a> Site<'_, 'a> {
    pub(super) fn builder(&mut self) -> &mut Builder<'a> {
        &mut self.tangents.builder
    }

    /// The type of the result.
    pub(super) fn ty(&self) -> Type {
        self.tangents.builder.type_of(self.results[0])
    }

    pub(super) fn shape(&self) -> Numeric {
        self.tangents.builder.numeric_of(self.results[0])
    }

    /// The number in every lane of `value`, if it is such a constant.
    pub(super) fn number_in(&self, value: Value) -> Option<f64> {
        let builder = &self.tangents.builder;
        builder.module.constants.as_float(without_splat(builder, value).as_constant()?)
    }

    /// The tangent of the result, given its partial derivative by each argument.
    pub(super) fn chain(&mut self, partials: impl IntoIterator<Item = Formula>) -> Option<Tangent> {
        self.combine(self.shape(), partials.into_iter().zip(self.inputs.clone()))
    }

    /// A sum of partial derivatives times tangents, as [`Term`] defines the product.
    pub(super) fn combine(
        &mut self,
        shape: Numeric,
        terms: impl IntoIterator<Item = (Formula, Option<Tangent>)>,
    ) -> Option<Tangent> {
        let terms = terms.into_iter().filter_map(|(partial, tangent)| Some((partial, tangent?)));
        let terms = terms.map(|(partial, tangent)| Term { factor: self.factor(&partial), tangent }).collect();
        self.tangents.sum(shape.into(), terms)
    }

    /// The tangent of a select. Unlike a product with zero, it drops a NaN or an infinity that is not chosen.
    pub(super) fn choose(
        &mut self,
        condition: Formula,
        if_true: Option<Tangent>,
        if_false: Option<Tangent>,
    ) -> Option<Tangent> {
        if if_true == if_false {
            return if_true;
        }
        let (condition, ty) = (self.value(&condition), self.ty());
        self.tangents.map_lanewise(ty, &[if_true, if_false], |builder, sides| {
            let zero = builder.zero(builder.type_of(sides[0].or(sides[1])?));
            Some(builder.select(condition, sides[0].unwrap_or(zero), sides[1].unwrap_or(zero)))
        })
    }

    fn factor(&mut self, formula: &Formula) -> Factor {
        let (a, b) = match formula {
            Formula::Number(number) => return Factor::number(*number),
            Formula::Apply(Math::Neg, args) => (Factor::number(-1.0), self.factor(&args[0])),
            Formula::Apply(Math::Mul, args) => (self.factor(&args[0]), self.factor(&args[1])),
            Formula::Apply(Math::Div, args) => {
                let reciprocal = self.value(&(1.0 / args[1].clone()));
                (self.factor(&args[0]), Factor::of(self.builder(), reciprocal))
            }
            _ => {
                let value = self.value(formula);
                return Factor::of(self.builder(), value);
            }
        };
        a.times(self.builder(), &b)
    }

    /// The code for `formula`: a scalar, if it is the same in every lane.
    pub(super) fn value(&mut self, formula: &Formula) -> Value {
        let (op, args) = match *formula {
            Formula::Number(number) => {
                let ty = self.shape().component().into();
                return self.builder().filled(ty, number);
            }
            Formula::Argument(position) => return without_splat(&self.tangents.builder, self.args[position]),
            Formula::Result(position) => return self.results[position],
            Formula::Value(value) => return value,
            Formula::Apply(op, ref args) => (Op::Math(op), &args[..]),
            Formula::Select(ref args) => (Op::Select, &args[..]),
        };
        let args: Values = args.iter().map(|arg| self.value(arg)).collect();
        if let Some(&(.., value)) = self.computed.iter().find(|(other, others, _)| (*other, others) == (op, &args)) {
            return value;
        }
        let value = broadcast(self.builder(), op, &args);
        self.computed.push((op, args, value));
        value
    }
}

/// Applies a select or a `Math` to arguments of which some may be scalars where others are vectors.
fn broadcast(builder: &mut Builder<'_>, op: Op, args: &[Value]) -> Value {
    let shapes: SmallVec<[Numeric; 4]> = args.iter().map(|&arg| builder.numeric_of(arg)).collect();
    let widest = *shapes.iter().max_by_key(|shape| shape.rows).expect("an argument");
    if op == Op::Math(Math::Mul) && shapes[0] != shapes[1] {
        return builder.math(Math::Scale, &if shapes[0] == widest { [args[0], args[1]] } else { [args[1], args[0]] });
    }
    let Op::Math(op) = op else {
        let [if_true, if_false] = [args[1], args[2]].map(|side| builder.splat(side, widest));
        return builder.select(args[0], if_true, if_false);
    };
    let args: Values = args.iter().map(|&arg| builder.splat(arg, widest)).collect();
    builder.math(op, &args)
}
