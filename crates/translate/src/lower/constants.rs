//! Constants, as expressions that hold anywhere in a module.

use half::f16;
use naga::{Expression, Literal};
use seedance_ir::{Constant, ConstantKind, Scalar};

use super::{Expr, Lowering};
use crate::refusal::{Outcome, refuse};

impl Lowering<'_> {
    pub(super) fn constant(&mut self, constant: Constant) -> Outcome<Expression> {
        if let Some(known) = self.constants.get(&constant) {
            return Ok(known.clone());
        }
        let (module, span) = (self.module, self.here());
        let logical = module.constants.ty(constant);
        let ty = self.ty(logical)?;
        let expression = match (module.constants.kind(constant), logical.component()) {
            (ConstantKind::Scalar(bits), Some(scalar)) => Expression::Literal(literal(scalar, bits)),
            (ConstantKind::Zero, _) => Expression::ZeroValue(ty),
            (ConstantKind::Composite(_), _) => {
                // Only what has a name is written once, rather than at each use.
                let name = module.types.is_aggregate(logical).then(|| "constant".into());
                let init = self.initializer(constant)?;
                Expression::Constant(self.out.constants.append(naga::Constant { name, ty, init }, span))
            }
            (ConstantKind::Specializable { id, name, default }, _) => {
                let (name, init) = (self.name(name), Some(self.initializer(default)?));
                let declared = naga::Override { name, id: Some(id as u16), ty, init };
                Expression::Override(
                    *self.overrides.entry(id).or_insert_with(|| self.out.overrides.append(declared, span)),
                )
            }
            _ => return refuse("this constant"),
        };
        self.constants.insert(constant, expression.clone());
        Ok(expression)
    }

    pub(super) fn initializer(&mut self, constant: Constant) -> Outcome<Expr> {
        let constants = &self.module.constants;
        let expression = match constants.kind(constant) {
            ConstantKind::Composite(parts) => {
                let components = parts.iter().map(|&part| self.initializer(part)).collect::<Outcome<_>>()?;
                Expression::Compose { ty: self.ty(constants.ty(constant))?, components }
            }
            _ => self.constant(constant)?,
        };
        let span = self.here();
        Ok(self.out.global_expressions.append(expression, span))
    }
}

/// `scalar` is one that naga has.
fn literal(scalar: Scalar, bits: u64) -> Literal {
    let float = f64::from_bits(bits);
    match scalar {
        Scalar::Bool => Literal::Bool(bits != 0),
        Scalar::I16 => Literal::I16(bits as i16),
        Scalar::I32 => Literal::I32(bits as i32),
        Scalar::I64 => Literal::I64(bits as i64),
        Scalar::U16 => Literal::U16(bits as u16),
        Scalar::U32 => Literal::U32(bits as u32),
        Scalar::U64 => Literal::U64(bits),
        Scalar::F16 => Literal::F16(f16::from_f64(float)),
        Scalar::F32 => Literal::F32(float as f32),
        Scalar::F64 => Literal::F64(float),
        Scalar::I8 | Scalar::U8 | Scalar::BF16 | Scalar::E4M3 | Scalar::E5M2 => unreachable!("its type was refused"),
    }
}
