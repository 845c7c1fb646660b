//! Holds an [`Intrinsic`](crate::Intrinsic) against its row.

use super::typing::{TypeList, WRONG_TYPES, is_data, is_integers, lanes};
use super::{Checked, require};
use crate::intrinsic::{Fit, Operand, Row};
use crate::{Module, Type, Value};

pub(super) fn check(module: &Module, row: &Row, args: &[Value], types: &[Type], results: &[Type]) -> Checked {
    let listed = row.arguments().count();
    let counts_agree = args.len() + row.optional >= listed && (row.is_variadic || args.len() <= listed);
    require(counts_agree && results.len() == row.results.len(), WRONG_TYPES)?;
    let pointee = |ty| module.types.as_pointer(ty).map(|(_, pointee)| pointee);
    let subjects: TypeList = types.iter().map(|&ty| pointee(ty).unwrap_or(ty)).collect();
    let fits = |fit: Fit, ty: Type| match fit {
        Fit::Any => true,
        Fit::Is(wanted) => ty == wanted,
        Fit::Lanes => lanes(ty).is_some(),
        Fit::Integers(count) => is_integers(ty, count),
        Fit::Same(position) => subjects.get(usize::from(position)) == Some(&ty),
        Fit::Test(test) => test(&module.types, ty),
    };
    for (operand, (&arg, &ty)) in row.arguments().zip(args.iter().zip(types)) {
        match operand {
            Operand::Value(fit) => require(pointee(ty).is_none() && fits(fit, ty), WRONG_TYPES)?,
            Operand::Image => require(module.types.as_image(ty).is_some(), WRONG_TYPES)?,
            Operand::Constant(fit) => {
                require(arg.as_constant().is_some(), "an argument is not a constant")?;
                require(fits(fit, ty), WRONG_TYPES)?;
            }
            Operand::Literal => require(module.integer_of(arg).is_some(), "an argument is not a fixed integer")?,
            Operand::Pointer(usage, fit) => {
                let (space, target) = module.types.as_pointer(ty).ok_or(WRONG_TYPES)?;
                require(fits(fit, target), WRONG_TYPES)?;
                require(!usage.writes() || !space.is_read_only(), "the memory is read-only")?;
            }
            Operand::Located => {
                let location = arg.as_global().and_then(|global| module.globals[global].decorations.location);
                require(location.is_some(), "an argument is not a global with a location")?;
            }
            Operand::TypeOf | Operand::Memory | Operand::Implied(_) | Operand::Word(_) => {}
        }
    }
    require(row.takes_anything || types.iter().skip(listed).all(|&ty| is_data(&module.types, ty)), WRONG_TYPES)?;
    require(row.results.iter().zip(results).all(|(&fit, &ty)| fits(fit, ty)), WRONG_TYPES)
}
