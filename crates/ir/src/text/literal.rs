//! Scalar literals, which carry their type: `true`, `1`, `1u`, `1.0`, and with a suffix `1_u8` or `inf_f64`.

use crate::eval::lane;
use crate::{Constant, ConstantKind, Constants, Scalar, Type};

pub(super) fn spell(scalar: Scalar, bits: u64) -> String {
    let float = f64::from_bits(bits);
    let digits = match scalar {
        Scalar::Bool => return (bits != 0).to_string(),
        Scalar::U32 => return format!("{bits}u"),
        _ if scalar.is_signed() => (bits as i64).to_string(),
        _ if scalar.is_unsigned() => bits.to_string(),
        _ if bits == lane::NAN => "nan".to_owned(),
        _ if float.is_nan() => return format!("{bits:#x}_{}", scalar.name()),
        Scalar::F64 => format!("{float:?}"),
        _ => format!("{:?}", float as f32),
    };
    if matches!(scalar, Scalar::I32 | Scalar::F32) { digits } else { format!("{digits}_{}", scalar.name()) }
}

/// `None` if `word` is no literal, or is out of the range of its type.
pub(super) fn read(constants: &mut Constants, word: &str) -> Option<Constant> {
    if let Ok(truth) = word.parse() {
        return Some(constants.bool(truth));
    }
    let (digits, scalar) = match (word.split_once('_'), word.strip_suffix('u')) {
        (Some((digits, suffix)), _) => (digits, Scalar::from_name(suffix)?),
        (None, Some(digits)) => (digits, Scalar::U32),
        (None, None) => (word, if integer(word).is_some() { Scalar::I32 } else { Scalar::F32 }),
    };
    if scalar.is_float() {
        return float(constants, digits, scalar);
    }
    let (value, (least, greatest)) = (integer(digits)?, lane::range(scalar));
    (scalar.is_integer() && (least..=greatest).contains(&value)).then(|| constants.integer(scalar, value as i64))
}

fn integer(digits: &str) -> Option<i128> {
    match digits.strip_prefix("0x") {
        Some(hex) => i128::from_str_radix(hex, 16).ok(),
        None => digits.parse().ok(),
    }
}

fn float(constants: &mut Constants, digits: &str, scalar: Scalar) -> Option<Constant> {
    let nan = match digits.strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16).ok().filter(|&bits| f64::from_bits(bits).is_nan())?,
        None if digits == "nan" => lane::NAN,
        None if scalar == Scalar::F64 => return Some(constants.float(scalar, digits.parse().ok()?)),
        None => return Some(constants.float(scalar, digits.parse::<f32>().ok()?.into())),
    };
    Some(constants.intern(Type::scalar(scalar), ConstantKind::Scalar(nan)))
}
