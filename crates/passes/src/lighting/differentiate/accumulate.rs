//! Evaluates a linear combination of tangents, choosing the order in which the chain rule multiplies.
//!
//! Pushing six lanes through every step of a formula costs six times the formula. So the partial derivatives of the
//! steps that have no code yet are multiplied together first, from the result backwards, and only the product meets
//! the lanes: what one does by hand. For a scalar the product is a scalar or a vector at every step. For a vector it
//! stays a vector as far as the steps are lanewise, and each scalar that feeds them contributes an outer product.
//!
//! A step is gone through at most once less than there are lanes, and then gets code of its own. The whole therefore
//! costs at most twice what pushing every lane forwards would, and with one lane it is just that.

use std::collections::BTreeMap;

use seedance_ir::{Math, Numeric, Value};
use smallvec::SmallVec;

use super::activity::MAX_GROUPS;
use super::directions::Directions;
use super::factor::{Factor, nonzero};
use super::tangents::{Derivative, Form, Jacobian, Tangent, Tangents, Term};

type Factors = SmallVec<[Factor; 2]>;

/// What is yet to be added up to give the derivative by one variable, in both forms of [`Derivative`].
#[derive(Default)]
struct Total {
    packed: Factors,
    lanes: [Factors; 4],
}

type Totals = [Total; MAX_GROUPS];

/// The tangents that have yet to be added to a result of `shape`.
struct Pending {
    shape: Numeric,
    weights: BTreeMap<Tangent, Factors>,
    products: Directions,
}

impl Pending {
    fn add(&mut self, tangent: Tangent, weight: Factor) {
        self.weights.entry(tangent).or_default().push(weight);
    }
}

impl Tangents<'_> {
    /// The sum of `terms`, which has `shape` and belongs inside that many `loops`.
    pub(super) fn accumulate(&mut self, terms: Vec<Term>, shape: Numeric, loops: u32) -> Jacobian {
        let (mut pending, mut totals) =
            (Pending { shape, weights: BTreeMap::new(), products: Directions::default() }, Totals::default());
        let mut directions: Vec<(Option<Value>, Vec<Term>)> = Vec::new();
        self.distribute(&Factor::ONE, shape, terms, &mut pending);
        // A tangent is younger than its terms, so the youngest has all its weight.
        while let Some((tangent, factors)) = pending.weights.pop_last() {
            let own = self.shape_of(tangent);
            let weight_shape = if own.is_scalar() { shape } else { own };
            let weight = Factor::sum(&mut self.builder, factors.into_iter(), weight_shape).expect("one at least");
            if own.is_scalar() && shape.is_vector() {
                let term = Term { factor: Factor { vector: None, ..weight.clone() }, tangent };
                match directions.iter_mut().find(|(vector, _)| *vector == weight.vector) {
                    Some((_, terms)) => terms.push(term),
                    None => directions.push((weight.vector, vec![term])),
                }
            } else if let Some(form) = self.go_through(tangent, shape, loops) {
                self.pass_back(weight, own, form, &mut pending);
            } else {
                let jacobian = self.evaluate(tangent);
                self.add_weighted(&mut totals, weight, jacobian, own, shape);
            }
        }
        for (vector, terms) in directions {
            let jacobian = self.accumulate(terms, shape.component(), loops);
            self.add_outer_product(&mut totals, vector, jacobian, shape);
        }
        self.per_group(|this, group| this.add_up(std::mem::take(&mut totals[group]), shape, group))
    }

    fn shape_of(&self, tangent: Tangent) -> Numeric {
        self.all[tangent].ty.as_numeric().expect("a term is a number")
    }

    /// The form of `tangent`, unless it has code or had better get some. A loop does not repeat what came before it.
    fn go_through(&mut self, tangent: Tangent, shape: Numeric, loops: u32) -> Option<Form> {
        let lanes: u8 = self.variables.iter().map(|variable| variable.lanes).sum();
        let data = &mut self.all[tangent];
        let is_open = match data.form {
            Form::Known(_) => false,
            Form::Sum(_) => true,
            Form::Parts(_) | Form::Permuted(..) => shape.is_scalar(),
        };
        (is_open && data.visits + 1 < lanes && data.loops == loops).then(|| {
            data.visits += 1;
            data.form.clone()
        })
    }

    /// Passes the `weight` of a tangent of shape `own` on to those that its `form` is made of.
    fn pass_back(&mut self, weight: Factor, own: Numeric, form: Form, pending: &mut Pending) {
        let builder = &mut self.builder;
        match form {
            Form::Known(_) => unreachable!("code is not gone through"),
            Form::Sum(terms) => {
                let weight = if terms.len() > 1 { weight.shared(builder, own.scalar) } else { weight };
                self.distribute(&weight, own, terms, pending);
            }
            Form::Parts(parts) => {
                let weight = weight.shared(builder, own.scalar);
                for (lane, part) in (0..).zip(parts).filter_map(|(lane, part)| Some((lane, part?))) {
                    let share = weight.vector.map(|vector| builder.extract(vector, lane));
                    let share = share.map_or(Factor::ONE, |share| Factor::of(builder, share));
                    pending.add(part, share.times_scalars_of(&weight));
                }
            }
            Form::Permuted(lanes, source) => {
                let position = |lane| lanes.iter().position(|&other| other == lane).map(|position| position as u8);
                let inverse = (0..own.rows).filter_map(position).collect();
                pending.add(source, Factor { vector: weight.vector.map(|it| builder.swizzle(it, inverse)), ..weight });
            }
        }
    }

    /// Passes the `weight` of a sum of shape `own` on to its `terms`.
    fn distribute(&mut self, weight: &Factor, own: Numeric, terms: Vec<Term>, pending: &mut Pending) {
        for Term { factor, tangent } in terms {
            let product = if pending.shape.is_vector() {
                pending.products.product(&mut self.builder, weight, &factor)
            } else if own.is_vector() && self.shape_of(tangent).is_scalar() {
                weight.dot(&mut self.builder, &factor, own)
            } else {
                weight.times(&mut self.builder, &factor)
            };
            pending.add(tangent, product);
        }
    }

    /// Adds `weight` times the `jacobian` of a value of shape `own`.
    fn add_weighted(&mut self, totals: &mut Totals, weight: Factor, jacobian: Jacobian, own: Numeric, shape: Numeric) {
        let uses = |derivative| match derivative {
            Derivative::Packed(_) => 1,
            Derivative::Lanes(lanes) => lanes.iter().flatten().count(),
        };
        let is_shared = jacobian.into_iter().map(uses).sum::<usize>() > 1;
        let weight = match weight.vector {
            _ if !is_shared => weight,
            Some(_) if shape.is_vector() => {
                let magnitude = Factor { number: weight.number.abs(), ..weight.clone() }.value(&mut self.builder, own);
                Factor { vector: Some(magnitude), ..Factor::number(weight.number.signum()) }
            }
            _ => weight.shared(&mut self.builder, shape.scalar),
        };
        for (group, derivative) in jacobian.into_iter().enumerate().take(self.variables.len()) {
            let (builder, total) = (&mut self.builder, &mut totals[group]);
            match derivative {
                Derivative::Packed(packed) => total.packed.push(weight.times(builder, &Factor::of(builder, packed))),
                Derivative::Lanes(lanes) if own == shape => {
                    for (sum, lane) in total.lanes.iter_mut().zip(lanes) {
                        sum.extend(lane.map(|lane| weight.times(builder, &Factor::of(builder, lane))));
                    }
                }
                Derivative::Lanes(lanes) => self.add_dot_products(total, &weight, lanes, own, group),
            }
        }
    }

    /// Adds the derivative of a scalar that is the dot product of `weight` and a vector of shape `own`.
    fn add_dot_products(
        &mut self,
        total: &mut Total,
        weight: &Factor,
        lanes: [Option<Value>; 4],
        own: Numeric,
        group: usize,
    ) {
        let (direction, builder) = (Factor { vector: weight.vector, ..Factor::ONE }, &mut self.builder);
        let dots = lanes.map(|lane| {
            let dot = direction.dot(builder, &Factor::of(builder, lane?), own).value(builder, own.component());
            nonzero(builder, dot)
        });
        let derivative = self.packed_if_dense(own.component().into(), dots, group);
        let scaled = |value| Factor::of(&self.builder, value).times_scalars_of(weight);
        match derivative {
            Derivative::Packed(row) => total.packed.push(scaled(row)),
            Derivative::Lanes(dots) => {
                total.lanes.iter_mut().zip(dots).for_each(|(sum, dot)| sum.extend(dot.map(scaled)))
            }
        }
    }

    /// Adds the derivative of `vector` times a scalar that has `jacobian`.
    fn add_outer_product(&mut self, totals: &mut Totals, vector: Option<Value>, jacobian: Jacobian, shape: Numeric) {
        for (group, derivative) in jacobian.into_iter().enumerate().take(self.variables.len()) {
            let columns = match (derivative, vector) {
                (Derivative::Packed(row), Some(vector)) if row.as_constant().is_none() => {
                    let product = self.builder.math(Math::OuterProduct, &[vector, row]);
                    let count = self.lane_count(group);
                    let column = |lane| (lane < count).then(|| self.builder.extract(product, lane as u32));
                    std::array::from_fn(column).map(|column| Some(Factor { vector: Some(column?), ..Factor::ONE }))
                }
                _ => {
                    let lanes = self.unpacked(shape.component().into(), derivative, group);
                    lanes.map(|lane| Some(Factor { vector, ..Factor::of(&self.builder, lane?) }))
                }
            };
            totals[group].lanes.iter_mut().zip(columns).for_each(|(sum, column)| sum.extend(column));
        }
    }

    fn add_up(&mut self, total: Total, shape: Numeric, group: usize) -> Derivative {
        let (ty, packed_shape) = (shape.into(), self.row_shape(shape.into(), group));
        let Total { mut packed, mut lanes } = total;
        if packed.is_empty() {
            let lanes = lanes.map(|terms| self.value_of_sum(terms, shape));
            return self.packed_if_dense(ty, lanes, group);
        }
        if shape.is_scalar() {
            let rest = Derivative::Lanes(std::mem::take(&mut lanes).map(|terms| self.value_of_sum(terms, shape)));
            if rest != Derivative::ZERO {
                let row = self.row(ty, rest, group);
                packed.push(Factor::of(&self.builder, row));
            }
        }
        let packed = self.value_of_sum(packed, packed_shape).map_or(Derivative::ZERO, Derivative::Packed);
        if lanes.iter().all(|terms| terms.is_empty()) {
            return packed;
        }
        for (terms, diagonal) in lanes.iter_mut().zip(self.unpacked(ty, packed, group)) {
            terms.extend(diagonal.map(|diagonal| Factor::of(&self.builder, diagonal)));
        }
        Derivative::Lanes(lanes.map(|terms| self.value_of_sum(terms, shape)))
    }

    fn value_of_sum(&mut self, terms: Factors, shape: Numeric) -> Option<Value> {
        let value = Factor::sum(&mut self.builder, terms.into_iter(), shape)?.value(&mut self.builder, shape);
        nonzero(&self.builder, value)
    }
}
