//! The values that a variant gives its specialization constants when the pipeline is created.

use std::collections::BTreeMap;

use seedance_blob::{Scalar, Specialization, SpecializationConstant, Value};
use seedance_source::Diagnostic;

use crate::project::pipeline::KnobKind;
use crate::project::{Variant, codes};

/// A name that is not among `constants` has no effect on this variant.
pub(super) fn values(
    variant: Variant<'_>,
    constants: &[SpecializationConstant],
) -> Result<Vec<Specialization>, Box<Diagnostic>> {
    let mut values = BTreeMap::new();
    for (knob, position) in variant.positions(KnobKind::Specialize) {
        let (name, Some(text)) = (&knob.name.value, &position.value) else { continue };
        for constant in constants.iter().filter(|it| it.name.as_ref() == Some(name) || it.id.to_string() == *name) {
            let error = || codes::BAD_VALUE.at(position.label.span, format!("`{name}` cannot be `{text}`"));
            let value =
                parse(constant.ty, text).ok_or_else(|| error().label(format!("its type is {}", constant.ty)))?;
            values.insert(constant.id, value);
        }
    }
    Ok(values.into_iter().map(Specialization::from).collect())
}

fn parse(ty: Scalar, text: &str) -> Option<Value> {
    let bits = match ty {
        Scalar::Bool => ["false", "true", "0", "1"].iter().position(|&known| known == text)? as u64 % 2,
        Scalar::F16 => half::f16::from_f64(text.parse().ok()?).to_bits().into(),
        Scalar::F32 => text.parse::<f32>().ok()?.to_bits().into(),
        Scalar::F64 => text.parse::<f64>().ok()?.to_bits(),
        Scalar::BF16 | Scalar::E4M3 | Scalar::E5M2 => {
            let scalar = seedance_ir::Scalar::from_name(ty.name())?;
            seedance_ir::eval::lane::to_memory(text.parse::<f64>().ok()?.to_bits(), scalar)
        }
        _ => text.parse::<i128>().ok()? as u64,
    };
    let value = Value::from_bits(ty, bits);
    let fits =
        value.as_integer().is_none_or(|held| text.parse() == Ok(held)) && value.as_float().is_none_or(f64::is_finite);
    fits.then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_has_to_fit_its_type() {
        let bits = |ty, text| parse(ty, text).map(Value::to_bits);
        assert_eq!(bits(Scalar::I32, "-1"), Some(0xffff_ffff));
        assert_eq!(bits(Scalar::F32, "2"), Some(0x4000_0000));
        assert_eq!([bits(Scalar::Bool, "true"), bits(Scalar::Bool, "0")], [Some(1), Some(0)]);
        let misfits = [
            (Scalar::U32, "-1"),
            (Scalar::I8, "128"),
            (Scalar::I32, "0.5"),
            (Scalar::F32, "1e39"),
            (Scalar::Bool, "2"),
        ];
        assert_eq!(misfits.map(|(ty, text)| bits(ty, text)), [None; 5]);
    }
}
