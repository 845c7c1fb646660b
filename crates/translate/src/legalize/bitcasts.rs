//! A bitcast that changes the number of lanes, as shifts of integers. naga has one only for halves and words.

use seedance_ir::Math::{Or, Shl, Shr};
use seedance_ir::{Builder, Numeric, Op, Scalar, Type, Value, Values};

/// The bits of `value` as a `to`.
pub(super) fn reinterpret(b: &mut Builder<'_>, value: Value, to: Numeric) -> Value {
    let from = b.numeric_of(value);
    let is_pair = |halves: Numeric, words: Numeric| halves.scalar == Scalar::F16 && words.scalar.bytes() == 4;
    if from.rows == to.rows || is_pair(from, to) || is_pair(to, from) {
        return if from == to { value } else { b.value(Op::Bitcast, &[value], to.into()) };
    }
    let [source, target] = [from, to].map(|numeric| numeric.scalar.as_integer(false));
    let bits = reinterpret(b, value, from.with_scalar(source));
    let lane = |b: &mut Builder<'_>, index: u8| if from.is_scalar() { bits } else { b.extract(bits, index.into()) };
    let shifted = |b: &mut Builder<'_>, op, value, parts: u8| {
        let distance = b.filled(Type::U32, (8 * source.bytes().min(target.bytes()) * u32::from(parts)).into());
        b.math(op, &[value, distance])
    };
    let mut lanes = Values::new();
    for index in 0..to.rows {
        lanes.push(if from.rows < to.rows {
            let ratio = to.rows / from.rows;
            let whole = lane(b, index / ratio);
            let lowered = shifted(b, Shr, whole, index % ratio);
            b.convert(lowered, target)
        } else {
            let ratio = from.rows / to.rows;
            (0..ratio).fold(b.zero(Type::scalar(target)), |so_far, position| {
                let part = lane(b, index * ratio + position);
                let widened = b.convert(part, target);
                let raised = shifted(b, Shl, widened, position);
                b.math(Or, &[so_far, raised])
            })
        });
    }
    let bits = if to.is_scalar() { lanes[0] } else { b.construct(to.with_scalar(target).into(), &lanes) };
    reinterpret(b, bits, to)
}
