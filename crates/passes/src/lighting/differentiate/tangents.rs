//! Tangents: how a value changes with every lane of the sweep's variables at once.
//!
//! A tangent that is known to be zero is `None`, and costs nothing. Most others start as a linear combination of
//! earlier ones, and become code only when something needs their [`Jacobian`]; `accumulate` says how.

use seedance_ir::{Block, Builder, Contents, GlobalId, Numeric, Type, Value, Values};
use seedance_source::{Arena, Span};
use smallvec::SmallVec;

use super::activity::{Groups, MAX_GROUPS};
use super::factor::{Factor, nonzero_part};

seedance_source::handle! { pub(in crate::lighting) struct Tangent; }

/// A tangent that would be further than this from code is evaluated at once. That bounds the recursion, and how long
/// partial derivatives stay alive.
const MAX_DEPTH: u32 = 48;

/// A variable of the sweep.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Variable {
    pub(super) lanes: u8,
    /// Where it is, if it is an input or a uniform.
    pub(super) memory: Option<(GlobalId, Values)>,
}

pub(super) type Variables = SmallVec<[Variable; MAX_GROUPS]>;

/// The derivative of a value by each lane of one variable, in the type of the value.
pub(super) type Lanes = [Option<Value>; 4];

/// The derivative of a value by one variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Derivative {
    Lanes(Lanes),
    /// One vector with as many lanes as the variable. For a scalar, it holds the derivative by each. For a vector, it
    /// is the diagonal: lane `i` of the value depends on lane `i` of the variable alone.
    Packed(Value),
}

impl Derivative {
    pub(super) const ZERO: Self = Self::Lanes([None; 4]);
}

pub(super) type Jacobian = [Derivative; MAX_GROUPS];

/// A partial derivative times a tangent. Between a scalar and a vector, the product is the one that gives the type of
/// the sum: a dot product for a scalar, a scaled vector for a vector.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub(super) factor: Factor,
    pub(super) tangent: Tangent,
}

#[derive(Clone, Debug)]
pub(super) enum Form {
    Known(Jacobian),
    /// Of scalars and vectors.
    Sum(Vec<Term>),
    /// The tangents of a struct's members, an array's elements, a matrix's columns or a vector's lanes.
    Parts(Vec<Option<Tangent>>),
    /// Of a vector with all its lanes in another order.
    Permuted(seedance_ir::Lanes, Tangent),
}

pub(super) struct TangentData {
    pub(super) ty: Type,
    pub(super) form: Form,
    /// Where its code will go, and inside how many of the sweep's loops that is.
    block: Block,
    pub(super) loops: u32,
    span: Span,
    depth: u32,
    /// How many other tangents have been evaluated from its terms.
    pub(super) visits: u8,
}

pub(super) struct Tangents<'a> {
    pub(super) builder: Builder<'a>,
    pub(super) variables: Variables,
    /// How many of the sweep's loops the builder is in.
    pub(super) loops: u32,
    pub(super) all: Arena<Tangent, TangentData>,
}

impl<'a> Tangents<'a> {
    pub(super) fn new(builder: Builder<'a>, variables: Variables) -> Self {
        Self { builder, variables, loops: 0, all: Arena::default() }
    }

    pub(super) fn lane_count(&self, group: usize) -> usize {
        self.variables[group].lanes.into()
    }

    fn add(&mut self, ty: Type, form: Form, depth: u32) -> Tangent {
        let (block, span, loops) = (self.builder.block, self.builder.span, self.loops);
        let tangent = self.all.push(TangentData { ty, form, block, loops, span, depth, visits: 0 });
        if depth > MAX_DEPTH {
            self.evaluate(tangent);
        }
        tangent
    }

    pub(super) fn known(&mut self, ty: Type, jacobian: Jacobian) -> Option<Tangent> {
        (jacobian != [Derivative::ZERO; MAX_GROUPS]).then(|| self.add(ty, Form::Known(jacobian), 0))
    }

    /// The tangent of the variable of `group` itself, which has type `ty`.
    pub(super) fn seed(&mut self, group: usize, ty: Type) -> Option<Tangent> {
        let (one, mut jacobian) = (self.builder.filled(ty, 1.0), [Derivative::ZERO; MAX_GROUPS]);
        let is_scalar = self.lane_count(group) == 1;
        jacobian[group] =
            if is_scalar { Derivative::Lanes([Some(one), None, None, None]) } else { Derivative::Packed(one) };
        self.known(ty, jacobian)
    }

    pub(super) fn sum(&mut self, ty: Type, mut terms: Vec<Term>) -> Option<Tangent> {
        // A square has the same term twice.
        terms.dedup_by(|next, term| {
            let [a, b] = [&*term, &*next].map(|it| (it.tangent, &it.factor.scalars, it.factor.vector));
            let are_alike = a == b;
            term.factor.number += if are_alike { next.factor.number } else { 0.0 };
            are_alike
        });
        terms.retain(|term| term.factor.number != 0.0);
        if let [Term { ref factor, tangent }] = terms[..]
            && (*factor == Factor::ONE && self.all[tangent].ty == ty)
        {
            return Some(tangent);
        }
        let depth = terms.iter().map(|term| self.all[term.tangent].depth).max()?;
        Some(self.add(ty, Form::Sum(terms), depth + 1))
    }

    pub(super) fn permuted(&mut self, lanes: seedance_ir::Lanes, source: Tangent) -> Tangent {
        self.add(self.all[source].ty, Form::Permuted(lanes, source), self.all[source].depth + 1)
    }

    /// The tangent of a composite, given that of each part.
    pub(super) fn composite(&mut self, ty: Type, parts: Vec<Option<Tangent>>) -> Option<Tangent> {
        let depth = parts.iter().flatten().map(|&part| self.all[part].depth).max()?;
        Some(self.add(ty, Form::Parts(parts), depth + 1))
    }

    /// The tangent of part `index` of a composite.
    pub(super) fn part(&mut self, whole: Tangent, index: u32) -> Option<Tangent> {
        let ty = self.builder.module.types.part(self.all[whole].ty, index)?;
        if let Form::Parts(parts) = &self.all[whole].form {
            return *parts.get(index as usize)?;
        }
        if !self.builder.module.types.contents(ty).contains(Contents::FLOAT) {
            return None;
        }
        let jacobian = self.evaluate(whole).map(|derivative| {
            let mut part = |composite| nonzero_part(&mut self.builder, composite, index);
            match derivative {
                Derivative::Lanes(lanes) => lanes.map(|lane| lane.and_then(&mut part)),
                Derivative::Packed(diagonal) => {
                    std::array::from_fn(|lane| (lane as u32 == index).then(|| part(diagonal))?)
                }
            }
        });
        let jacobian = self.per_group(|this, group| this.packed_if_dense(ty, jacobian[group], group));
        self.known(ty, jacobian)
    }

    /// `tangent` without what it may hold for other groups, which the caller knows to be zero.
    pub(super) fn restricted(&mut self, tangent: Tangent, groups: Groups) -> Option<Tangent> {
        let TangentData { ty, form: Form::Known(all), .. } = self.all[tangent] else { return Some(tangent) };
        let kept = self.per_group(|_, group| if groups.holds(group) { all[group] } else { Derivative::ZERO });
        if kept == all { Some(tangent) } else { self.known(ty, kept) }
    }

    pub(super) fn per_group(&mut self, mut derive: impl FnMut(&mut Self, usize) -> Derivative) -> Jacobian {
        std::array::from_fn(|group| if group < self.variables.len() { derive(self, group) } else { Derivative::ZERO })
    }

    /// Turns `tangent` into code, unless that has been done. The code goes to the end of what its block has so far, so
    /// it is visible wherever the tangent may be needed again.
    pub(super) fn evaluate(&mut self, tangent: Tangent) -> Jacobian {
        let TangentData { ty, block, loops, span, .. } = self.all[tangent];
        let outer =
            (std::mem::replace(&mut self.builder.block, block), std::mem::replace(&mut self.builder.span, span));
        let jacobian = match self.all[tangent].form.clone() {
            Form::Known(jacobian) => jacobian,
            Form::Sum(terms) => self.accumulate(terms, ty.as_numeric().expect("a sum of numbers"), loops),
            Form::Permuted(lanes, source) => {
                self.map_jacobian(ty, &[Some(source)], |builder, source| Some(builder.swizzle(source[0]?, lanes)))
            }
            Form::Parts(parts) => self.map_jacobian(ty, &parts, |builder, parts| {
                let part_type = |builder: &Builder<'_>, index| builder.module.types.part(ty, index).expect("a part");
                let or_zero = |(index, part): (u32, &Option<Value>)| {
                    part.unwrap_or_else(|| builder.zero(part_type(builder, index)))
                };
                let parts: Values = (0..).zip(parts).map(or_zero).collect();
                Some(builder.construct(ty, &parts))
            }),
        };
        (self.builder.block, self.builder.span) = outer;
        (self.all[tangent].form, self.all[tangent].depth) = (Form::Known(jacobian), 0);
        jacobian
    }

    pub(super) fn derivative(&mut self, tangent: Option<Tangent>, group: usize) -> Derivative {
        tangent.map_or(Derivative::ZERO, |tangent| self.evaluate(tangent)[group])
    }

    /// The derivative by each lane of a variable.
    pub(super) fn lanes(&mut self, tangent: Option<Tangent>, group: usize) -> Lanes {
        let derivative = self.derivative(tangent, group);
        tangent.map_or([None; 4], |tangent| self.unpacked(self.all[tangent].ty, derivative, group))
    }

    pub(super) fn unpacked(&mut self, ty: Type, derivative: Derivative, group: usize) -> Lanes {
        let packed = match derivative {
            Derivative::Lanes(lanes) => return lanes,
            Derivative::Packed(packed) => packed,
        };
        let (count, builder) = (self.lane_count(group), &mut self.builder);
        std::array::from_fn(|lane| {
            let part = (lane < count).then(|| nonzero_part(builder, packed, lane as u32))??;
            let zero = builder.zero(ty);
            Some(if is_scalar(ty) { part } else { builder.insert(zero, lane as u32, part) })
        })
    }

    /// The derivative of a scalar of type `ty` as one value with the variable's lanes.
    pub(super) fn row(&mut self, ty: Type, derivative: Derivative, group: usize) -> Value {
        let lanes = match derivative {
            Derivative::Lanes(lanes) => self.with_zeros(ty, lanes, group),
            Derivative::Packed(row) => return row,
        };
        if let [only] = lanes[..] { only } else { self.builder.construct(self.row_shape(ty, group).into(), &lanes) }
    }

    pub(super) fn row_shape(&self, ty: Type, group: usize) -> Numeric {
        Numeric::vector(ty.component().expect("a number"), self.variables[group].lanes)
    }

    pub(super) fn with_zeros(&mut self, ty: Type, lanes: Lanes, group: usize) -> Values {
        lanes[..self.lane_count(group)].iter().map(|lane| lane.unwrap_or_else(|| self.builder.zero(ty))).collect()
    }

    /// A scalar's derivative is packed unless that would hide zeros.
    pub(super) fn packed_if_dense(&mut self, ty: Type, lanes: Lanes, group: usize) -> Derivative {
        let (count, unpacked) = (self.lane_count(group), Derivative::Lanes(lanes));
        let is_dense = count > 1 && lanes[..count].iter().all(Option::is_some);
        if is_scalar(ty) && is_dense { Derivative::Packed(self.row(ty, unpacked, group)) } else { unpacked }
    }
}

pub(super) fn is_scalar(ty: Type) -> bool {
    ty.as_numeric().is_some_and(Numeric::is_scalar)
}
