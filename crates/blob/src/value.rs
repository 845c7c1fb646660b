//! Scalar types and their values.

use crate::ReadError;
use crate::error::ensure;
use crate::named::named_enum;
use crate::wire::{Reader, Wire};

named_enum! {
    /// A scalar type.
    pub enum Scalar {
        /// A 32-bit integer in memory, true unless it is zero.
        Bool = (0, "bool"),
        I8 = (1, "i8"),
        I16 = (2, "i16"),
        I32 = (3, "i32"),
        I64 = (4, "i64"),
        U8 = (5, "u8"),
        U16 = (6, "u16"),
        U32 = (7, "u32"),
        U64 = (8, "u64"),
        F16 = (9, "f16"),
        F32 = (10, "f32"),
        F64 = (11, "f64"),
        /// The high half of an `F32`.
        BF16 = (12, "bf16"),
        /// A float of 8 bits, 4 of them in the exponent, which has no infinities.
        E4M3 = (13, "e4m3"),
        /// The high half of an `F16`.
        E5M2 = (14, "e5m2"),
    }
}

impl Scalar {
    /// The size in a buffer and in specialization data, in bytes.
    pub const fn size(self) -> u32 {
        match self {
            Self::I8 | Self::U8 | Self::E4M3 | Self::E5M2 => 1,
            Self::I16 | Self::U16 | Self::F16 | Self::BF16 => 2,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}

/// A scalar as it lies in memory. Two values are equal if their types and their bits are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    scalar: Scalar,
    bytes: [u8; 8],
}

impl Value {
    /// The value of type `scalar` that has the low bits of `bits`. A bool is true unless `bits` is zero.
    pub const fn from_bits(scalar: Scalar, bits: u64) -> Self {
        let unused = u64::BITS - 8 * scalar.size();
        let bits = if matches!(scalar, Scalar::Bool) { (bits != 0) as u64 } else { bits << unused >> unused };
        Self { scalar, bytes: bits.to_le_bytes() }
    }

    /// The type.
    pub const fn scalar(self) -> Scalar {
        self.scalar
    }

    /// The bits, extended with zeros.
    pub const fn to_bits(self) -> u64 {
        u64::from_le_bytes(self.bytes)
    }

    /// The little-endian bytes to put in a buffer or in `VkSpecializationInfo`.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.scalar.size() as usize]
    }

    /// The truth of a bool.
    pub fn as_bool(self) -> Option<bool> {
        (self.scalar == Scalar::Bool).then_some(self.to_bits() != 0)
    }

    /// The number in an integer of any width and sign.
    pub fn as_integer(self) -> Option<i128> {
        let (bits, unused) = (self.to_bits(), u64::BITS - 8 * self.scalar.size());
        match self.scalar {
            Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => Some(((bits << unused) as i64 >> unused).into()),
            Scalar::U8 | Scalar::U16 | Scalar::U32 | Scalar::U64 => Some(bits.into()),
            _ => None,
        }
    }

    /// The number in a float of any width.
    pub fn as_float(self) -> Option<f64> {
        match self.scalar {
            Scalar::F16 => Some(widen_half(self.to_bits() as u16)),
            Scalar::F32 => Some(f32::from_bits(self.to_bits() as u32).into()),
            Scalar::F64 => Some(f64::from_bits(self.to_bits())),
            Scalar::BF16 => Some(f32::from_bits((self.to_bits() as u32) << 16).into()),
            Scalar::E5M2 => Some(widen_half((self.to_bits() as u16) << 8)),
            Scalar::E4M3 => Some(match (self.to_bits() as u16 & 0x80, self.to_bits() as u16 & 0x7f) {
                (_, 0x7f) => f64::NAN,
                (sign, magnitude) => 256.0 * widen_half(sign << 8 | magnitude << 7),
            }),
            _ => None,
        }
    }
}

fn widen_half(bits: u16) -> f64 {
    const SMALLEST: f64 = 1.0 / (1 << 24) as f64;
    let magnitude = match (bits >> 10 & 0x1f, u64::from(bits & 0x3ff)) {
        (0, fraction) => fraction as f64 * SMALLEST,
        (0x1f, 0) => f64::INFINITY,
        (0x1f, _) => f64::NAN,
        (exponent, fraction) => ((0x400 | fraction) << (exponent - 1)) as f64 * SMALLEST,
    };
    if bits >> 15 == 0 { magnitude } else { -magnitude }
}

macro_rules! values_from {
    ($($rust:ty => $scalar:ident $(.$to_bits:ident())?),+) => {$(
        impl From<$rust> for Value {
            fn from(value: $rust) -> Self {
                Self::from_bits(Scalar::$scalar, value$(.$to_bits())? as u64)
            }
        }
    )+};
}

values_from!(bool => Bool, i8 => I8, i16 => I16, i32 => I32, i64 => I64, u8 => U8, u16 => U16, u32 => U32, u64 => U64);
values_from!(f32 => F32.to_bits(), f64 => F64.to_bits());

impl Wire for Value {
    fn write(&self, out: &mut Vec<u8>) {
        self.scalar.write(out);
        self.to_bits().write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, ReadError> {
        let (scalar, bits) = (input.read()?, input.read()?);
        let value = Self::from_bits(scalar, bits);
        ensure(value.to_bits() == bits, "a value does not fit its type").map(|()| value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_keeps_its_width_and_sign() {
        assert_eq!(Value::from(-2_i16).as_bytes(), [0xfe, 0xff]);
        assert_eq!(Value::from(-2_i16).as_integer(), Some(-2));
        assert_eq!(Value::from(u64::MAX).as_integer(), Some(u64::MAX.into()));
        assert_eq!(Value::from(true).as_bytes(), [1, 0, 0, 0]);
    }

    #[test]
    fn small_floats_widen_exactly() {
        let cases = [(Scalar::BF16, 0xc090), (Scalar::E4M3, 0xfe), (Scalar::E4M3, 0x01), (Scalar::E5M2, 0x7b)];
        let widened = cases.map(|(scalar, bits)| Value::from_bits(scalar, bits).as_float().unwrap());
        assert_eq!(widened, [-4.5, -448.0, 1.0 / 512.0, 57344.0]);
    }

    #[test]
    fn halves_widen_exactly() {
        let widened = [0x3c00, 0xc100, 0x7bff, 0x0001, 0xfc00].map(widen_half);
        assert_eq!(widened, [1.0, -2.5, 65504.0, 1.0 / 16_777_216.0, f64::NEG_INFINITY]);
    }
}
