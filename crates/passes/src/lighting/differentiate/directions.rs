//! Products of vectors in a normal form, so that parallel ones are the same value.
//!
//! Each direction in which a vector changes costs an outer product. A colour is typically a few vectors times many
//! scalars, and changes along the product of those vectors whichever scalar moves.

use rustc_hash::FxHashMap;
use seedance_ir::{Builder, Math, Op, Value, Values};

use super::factor::{Factor, without_splat};

/// How many instructions are looked through for one product, and how many vectors it is taken apart into.
const MAX_STEPS: usize = 8;
const MAX_VECTORS: usize = 3;

/// The products that have been made in one block.
#[derive(Default)]
pub(super) struct Directions {
    products: FxHashMap<[Value; 2], Value>,
}

impl Directions {
    /// The product lane by lane, with the scalars that the vectors were scaled by taken out.
    pub(super) fn product(&mut self, builder: &mut Builder<'_>, a: &Factor, b: &Factor) -> Factor {
        let mut scalars = Factor { vector: None, ..a.times_scalars_of(b) };
        let (mut pending, mut vectors): (Values, _) = (a.vector.into_iter().chain(b.vector).collect(), Values::new());
        let mut steps = 0..MAX_STEPS;
        while let Some(vector) = pending.pop() {
            let room = MAX_VECTORS.saturating_sub(pending.len() + vectors.len());
            let parts = steps.next().and_then(|_| factors_of(builder, vector));
            match parts.filter(|parts| parts.iter().filter(|part| part.vector.is_some()).count() <= room) {
                Some(parts) => parts.iter().for_each(|part| {
                    scalars = scalars.times_scalars_of(part);
                    pending.extend(part.vector);
                }),
                None => vectors.push(vector),
            }
        }
        vectors.sort();
        let multiply = |a, b| *self.products.entry([a, b]).or_insert_with(|| builder.math(Math::Mul, &[a, b]));
        Factor { vector: vectors.into_iter().reduce(multiply), ..scalars }
    }
}

/// The two things that `vector` is a product of, if it is one.
fn factors_of(builder: &mut Builder<'_>, vector: Value) -> Option<[Factor; 2]> {
    let inst = builder.function.producer(vector)?;
    let (Op::Math(op), &[a, b]) = (builder.function[inst].op, builder.function.args(inst)) else { return None };
    let b = match (op, without_splat(builder, b)) {
        (Math::Scale | Math::Mul, b) => b,
        (Math::Div, divisor) if builder.numeric_of(divisor).is_scalar() => {
            let one = builder.filled(builder.type_of(divisor), 1.0);
            builder.math(Math::Div, &[one, divisor])
        }
        _ => return None,
    };
    Some([a, b].map(|value| Factor::of(builder, value)))
}
