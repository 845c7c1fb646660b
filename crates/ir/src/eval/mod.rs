//! The one evaluator of operations on numbers, behind constant expressions, folding and the interpreter.
//!
//! It gives the same bits on every machine and never panics on well-typed arguments. Where GLSL leaves a result
//! undefined, it gives a fixed one. A float operation is computed in `f64` and then rounded to its type.

mod float;
mod geometry;
mod integer;
pub mod lane;
mod packing;
mod small_float;

use lane::Lane;

use crate::{Math, Numeric, Op, Scalar};

/// The components of the largest numeric type.
pub const MAX_LANES: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// Each result is rounded to its type.
    #[default]
    AsTyped,
    /// Floats of every width are carried as `f64`, for reference values.
    Wide,
}

impl Precision {
    /// The type that a float declared as `scalar` is rounded to.
    #[inline]
    pub fn width(self, scalar: Scalar) -> Scalar {
        if self == Self::Wide { Scalar::F64 } else { scalar }
    }
}

/// A scalar, a vector, or a matrix with its columns end to end.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'a> {
    pub ty: Numeric,
    pub lanes: &'a [Lane],
}

impl Operand<'_> {
    #[inline]
    fn float(&self, lane: usize) -> f64 {
        f64::from_bits(self.lanes[lane])
    }
}

/// Whether [`evaluate`] takes `op`, if its arguments and results are numeric.
#[inline]
pub fn can_evaluate(op: Op) -> bool {
    use Op::*;
    matches!(op, Math(_) | Convert | Bitcast | Select | MaskIf | DtSample)
        || matches!(op, Construct | Extract(_) | Insert(_) | Shuffle(_) | ExtractDynamic | InsertDynamic)
}

/// Fills `out`, which is exactly as long as the results end to end. The first result is made of `result`.
pub fn evaluate(op: Op, args: &[Operand<'_>], result: Scalar, precision: Precision, out: &mut [Lane]) {
    let (first, width) = (args[0], precision.width(result));
    let all_lanes = || args.iter().flat_map(|arg| arg.lanes).copied();
    match op {
        Op::Math(op) => math(op, args, precision, out),
        Op::Convert => fill(out, |i| lane::convert(first.lanes[i], first.ty.scalar, result, precision)),
        Op::Bitcast => packing::bitcast(first, result, out),
        Op::Select | Op::MaskIf => {
            let last = first.lanes.len() - 1;
            fill(out, |i| args[if first.lanes[i.min(last)] != 0 { 1 } else { 2 }].lanes[i]);
        }
        Op::DtSample => {
            let offset = lane::round(args[1].float(0) * sample_position(args[2].lanes, args[3].lanes[0]), width);
            out[0] = lane::from_float(first.float(0) + offset, width);
        }
        Op::Construct => out.iter_mut().zip(all_lanes()).for_each(|(out, lane)| *out = lane),
        Op::Shuffle(lanes) => fill(out, |i| all_lanes().nth(lanes[i].into()).unwrap_or(0)),
        Op::Extract(index) => extract(first, index.into(), out),
        Op::ExtractDynamic => extract(first, args[1].lanes[0], out),
        Op::Insert(index) => insert(first, index.into(), args[1], out),
        Op::InsertDynamic => insert(first, args[2].lanes[0], args[1], out),
        _ => panic!("{op:?} is not an operation on numbers"),
    }
}

#[inline]
fn fill(out: &mut [Lane], mut lane: impl FnMut(usize) -> Lane) {
    out.iter_mut().enumerate().for_each(|(i, out)| *out = lane(i));
}

fn math(op: Math, args: &[Operand<'_>], precision: Precision, out: &mut [Lane]) {
    use Math::*;
    let scalar = args[0].ty.scalar;
    match op {
        PackUnorm2x16 | PackUnorm4x8 => out[0] = packing::pack_normalized(args[0], false),
        PackSnorm2x16 | PackSnorm4x8 => out[0] = packing::pack_normalized(args[0], true),
        UnpackUnorm2x16 | UnpackUnorm4x8 => packing::unpack_normalized(args[0].lanes[0], false, precision, out),
        UnpackSnorm2x16 | UnpackSnorm4x8 => packing::unpack_normalized(args[0].lanes[0], true, precision, out),
        PackHalf2x16 => packing::bitcast(Operand { ty: Numeric::vector(Scalar::F16, 2), ..args[0] }, Scalar::U32, out),
        UnpackHalf2x16 => packing::bitcast(args[0], Scalar::F16, out),
        PackDouble2x32 => packing::bitcast(args[0], Scalar::F64, out),
        UnpackDouble2x32 => packing::bitcast(args[0], Scalar::U32, out),
        _ if !scalar.is_float() => integer::evaluate(op, args, out),
        _ if op.is_lanewise() => float::evaluate(op, args, precision.width(scalar), out),
        _ => geometry::evaluate(op, args, precision.width(scalar), out),
    }
}

/// A part that is out of range is zero.
fn extract(whole: Operand<'_>, index: Lane, out: &mut [Lane]) {
    match usize::try_from(index).ok().and_then(|index| whole.lanes.chunks(out.len()).nth(index)) {
        Some(part) => out.copy_from_slice(part),
        None => out.fill(0),
    }
}

/// A part that is out of range is dropped.
fn insert(whole: Operand<'_>, index: Lane, part: Operand<'_>, out: &mut [Lane]) {
    out.copy_from_slice(whole.lanes);
    if let Some(place) = usize::try_from(index).ok().and_then(|index| out.chunks_mut(part.lanes.len()).nth(index)) {
        place.copy_from_slice(part.lanes);
    }
}

/// Where in its interval `dt_sample` falls: the R2 sequence over pixels, and the golden ratio over samples.
fn sample_position(pixel: &[Lane], index: Lane) -> f64 {
    let terms = [(pixel[0], 0xC13F_A9A9), (pixel[1], 0x91E1_0DA5), (index, 0x9E37_79B9)];
    let phase = terms.iter().fold(1u32 << 31, |sum, &(n, step)| sum.wrapping_add((n as u32).wrapping_mul(step)));
    f64::from(phase >> 8) / f64::from(1 << 24)
}
