//! From the text of a value to a constant of some type.

use seedance_ir::{Constant, Module, Numeric, Scalar, Type};

use crate::describe::type_name;

/// As in SPIR-V.
const MAX_ELEMENTS: u32 = 65_532;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Number {
    Integer(i128),
    Float(f64),
}

impl Number {
    fn parse(text: &str) -> Option<Self> {
        let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
        let digits = digits.strip_suffix(['u', 'U']).unwrap_or(digits);
        let magnitude = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
            Some(hexadecimal) => u64::from_str_radix(hexadecimal, 16).ok(),
            None => digits.parse().ok(),
        };
        match (text, magnitude) {
            ("true" | "false", _) => Some(Self::Integer((text == "true").into())),
            (_, Some(magnitude)) => Some(Self::Integer(sign * i128::from(magnitude))),
            _ => text
                .strip_suffix(['f', 'F'])
                .unwrap_or(text)
                .parse()
                .ok()
                .filter(|it: &f64| it.is_finite())
                .map(Self::Float),
        }
    }

    fn as_float(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }

    /// `None` unless `scalar` can hold it.
    fn constant(self, module: &mut Module, scalar: Scalar) -> Option<Constant> {
        if scalar.is_float() {
            let constant = module.constants.float(scalar, self.as_float());
            return module.constants.as_float(constant)?.is_finite().then_some(constant);
        }
        let integer = match self {
            Self::Integer(integer) => integer,
            Self::Float(float) => (float.fract() == 0.0).then_some(float as i128)?,
        };
        let bits = if scalar == Scalar::Bool { 1 } else { 8 * scalar.bytes() };
        let range = if scalar.is_signed() { -(1 << (bits - 1))..1 << (bits - 1) } else { 0..1 << bits };
        range.contains(&integer).then(|| module.constants.integer(scalar, integer as i64))
    }
}

/// One number or more. Each error is a reason to show beside the declaration.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Numbers(Vec<Number>);

impl Numbers {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let numbers: Option<_> = text.split(',').map(|number| Number::parse(number.trim())).collect();
        numbers.map(Self).ok_or_else(|| "expected `true`, `false`, a number, or numbers such as `1,0.5,0`".to_owned())
    }

    pub(super) fn constant(&self, module: &mut Module, ty: Type) -> Result<Constant, String> {
        if let Some(numeric) = ty.as_numeric() {
            return self.numeric(module, numeric);
        }
        if module.types.contents(ty).contains(seedance_ir::Contents::OPAQUE) {
            return Err(format!("a `{}` has no value to set", type_name(module, ty)));
        }
        if self.0.iter().all(|number| number.as_float() == 0.0) {
            return Ok(module.constants.zero(ty));
        }
        match (module.types.as_array(ty), module.types.part_count(ty)) {
            (Some((element, _)), Some(count @ ..=MAX_ELEMENTS)) => {
                let element = self.constant(module, element)?;
                Ok(module.constants.composite(ty, &vec![element; count as usize]))
            }
            _ => Err(format!("a whole `{}` can only be set to 0", type_name(module, ty))),
        }
    }

    /// The result of a lookup. Missing components are those of an image format that lacks them.
    pub(super) fn texel(&self, module: &mut Module, ty: Type) -> Result<Constant, String> {
        let mut padded = self.clone();
        if matches!(self.0.len(), 2 | 3) && ty.as_numeric().is_some_and(|numeric| numeric.rows == 4) {
            padded.0.resize(3, Number::Integer(0));
            padded.0.push(Number::Integer(1));
        }
        padded.constant(module, ty)
    }

    fn numeric(&self, module: &mut Module, ty: Numeric) -> Result<Constant, String> {
        let (name, rows) = (type_name(module, ty.into()), usize::from(ty.rows));
        let number = |at: usize| match self.0[..] {
            [_] if ty.is_matrix() && at / rows != at % rows => Number::Integer(0),
            [only] => only,
            _ => self.0[at],
        };
        let count = usize::from(ty.components());
        if ![1, count].contains(&self.0.len()) {
            let wanted = if count == 1 { "1 number".to_owned() } else { format!("1 or {count} numbers") };
            return Err(format!("a `{name}` takes {wanted}, not {}", self.0.len()));
        }
        let lanes: Option<Vec<_>> = (0..count).map(|at| number(at).constant(module, ty.scalar)).collect();
        let lanes = lanes.ok_or_else(|| format!("a `{name}` cannot hold that"))?;
        if ty.is_scalar() {
            return Ok(lanes[0]);
        }
        let columns: Vec<_> = lanes.chunks(rows).map(|it| module.constants.composite(ty.column().into(), it)).collect();
        Ok(if ty.is_matrix() { module.constants.composite(ty.into(), &columns) } else { columns[0] })
    }
}

#[cfg(test)]
mod tests {
    use super::Number::{self, Float, Integer};

    #[test]
    fn numbers_are_read_as_in_glsl() {
        let read = ["true", "-3", "7u", "0x1f", "0.5f", "-1e2", ".25"].map(Number::parse);
        let expected = [Integer(1), Integer(-3), Integer(7), Integer(31), Float(0.5), Float(-100.0), Float(0.25)];
        assert_eq!(read, expected.map(Some));
        assert_eq!(["", "keep", "nan", "inf", "1e999", "--1", "0x"].map(Number::parse), [None; 7]);
    }
}
