//! The bits of the floats that are only stored and converted: bfloat16, and the two of eight bits.

use super::lane::{Lane, NAN};
use crate::Scalar;

struct Format {
    fraction: u32,
    exponent: u32,
    /// Without infinities the greatest exponent holds numbers too, and only all ones is a NaN.
    has_infinity: bool,
}

impl Format {
    fn of(scalar: Scalar) -> Self {
        match scalar {
            Scalar::E4M3 => Self { fraction: 3, exponent: 4, has_infinity: false },
            Scalar::E5M2 => Self { fraction: 2, exponent: 5, has_infinity: true },
            _ => Self { fraction: 7, exponent: 8, has_infinity: true },
        }
    }

    fn sign(&self) -> u32 {
        self.exponent + self.fraction
    }

    /// The power of two of the least normal number.
    fn least_power(&self) -> i32 {
        2 - (1 << (self.exponent - 1))
    }

    /// The least magnitude that is not a finite number.
    fn overflow(&self) -> u64 {
        (1 << self.sign()) - if self.has_infinity { 1 << self.fraction } else { 1 }
    }
}

/// Rounds to the nearest, with ties to even. A NaN keeps what fits of its payload.
pub(super) fn encode(lane: Lane, scalar: Scalar) -> u64 {
    let (format, magnitude) = (Format::of(scalar), f64::from_bits(lane).abs());
    let bits = if magnitude.is_nan() {
        format.overflow() | (lane << 12 >> (64 - format.fraction)).max(1)
    } else if magnitude.is_infinite() {
        format.overflow()
    } else {
        let power = ((magnitude.to_bits() >> 52) as i32 - 1023).max(format.least_power());
        // The leading one of a normal number, and a carry out of the fraction, each add one to the exponent.
        let steps = libm::ldexp(magnitude, format.fraction as i32 - power).round_ties_even() as u64;
        ((((power - format.least_power()) as u64) << format.fraction) + steps).min(format.overflow())
    };
    lane >> 63 << format.sign() | bits
}

pub(super) fn decode(bits: u64, scalar: Scalar) -> Lane {
    let format = Format::of(scalar);
    let (magnitude, one) = (bits & ((1 << format.sign()) - 1), 1 << format.fraction);
    let (exponent, fraction) = (magnitude / one, magnitude % one);
    let unsigned = if magnitude == format.overflow() && !format.has_infinity {
        NAN
    } else if magnitude >= format.overflow() {
        f64::INFINITY.to_bits() | fraction << (52 - format.fraction)
    } else {
        let (steps, above_least) = if exponent == 0 { (fraction, 0) } else { (one + fraction, exponent - 1) };
        libm::ldexp(steps as f64, above_least as i32 + format.least_power() - format.fraction as i32).to_bits()
    };
    bits >> format.sign() << 63 | unsigned
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scalar::{BF16, E4M3, E5M2};

    #[test]
    fn every_pattern_survives_a_round_trip() {
        for scalar in [BF16, E4M3, E5M2] {
            (0..1 << (8 * scalar.bytes())).for_each(|bits| assert_eq!(encode(decode(bits, scalar), scalar), bits));
        }
    }

    #[test]
    fn numbers_round_to_even_and_overflow() {
        let bits = |scalar, values: [f64; 5]| values.map(|value| encode(value.to_bits(), scalar));
        assert_eq!(bits(BF16, [1.0, -4.5, 257.0, 259.0, 1e39]), [0x3f80, 0xc090, 0x4380, 0x4382, 0x7f80]);
        assert_eq!(bits(E4M3, [1.0, 448.0, 464.0, 465.0, 1.0 / 512.0]), [0x38, 0x7e, 0x7e, 0x7f, 0x01]);
        assert_eq!(bits(E5M2, [1.0, 57344.0, 61440.0, -0.0, 1e-9]), [0x3c, 0x7b, 0x7c, 0x80, 0x00]);
    }
}
