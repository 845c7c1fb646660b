//! Parses abstract types and raw SPIR-V.

use seedance_source::Handle;

use super::{Parsed, Parser};
use crate::{AbstractType, CooperativeMatrix, MAX_TENSOR_DIMENSIONS, MatrixRole, Raw, RawId, RawOperand, Scalar};

impl Parser<'_> {
    /// What is inside the angle brackets after `keyword`.
    pub(super) fn abstract_type(&mut self, keyword: &str) -> Parsed<AbstractType> {
        Ok(match keyword {
            "cooperative" => AbstractType::Matrix(CooperativeMatrix {
                component: self.cursor.read("a scalar type", Scalar::from_name)?,
                scope: self.after(",", Self::constant)?,
                rows: self.after(",", Self::constant)?,
                columns: self.after(",", Self::constant)?,
                role: self.optional(",", |this| this.cursor.read("a role", MatrixRole::from_name))?,
            }),
            "tensor_layout" => AbstractType::TensorLayout {
                dimensions: self.cursor.number()?,
                clamp: self.after(",", Self::constant)?,
            },
            "tensor_view" => {
                let has_dimensions = self.cursor.read("a bool", |word| word.parse().ok())?;
                let (mut dimensions, mut permutation) = (0, [0; MAX_TENSOR_DIMENSIONS]);
                for place in &mut permutation {
                    let Some(index) = self.optional(",", |this| this.cursor.number())? else { break };
                    (*place, dimensions) = (index, dimensions + 1);
                }
                AbstractType::TensorView { dimensions, has_dimensions, permutation }
            }
            _ => AbstractType::Raw(self.raw_id()?),
        })
    }

    pub(super) fn raw_id(&mut self) -> Parsed<RawId> {
        self.cursor.number::<u16>().map(|index| RawId::from_index(index.into()))
    }

    /// What follows `raw` at the start of a line.
    pub(super) fn raw_spirv(&mut self) -> Parsed<()> {
        if self.cursor.eat("extension") {
            return self.name().map(|name| self.module.raw.extensions.push(name));
        } else if self.cursor.eat("capability") {
            return self.cursor.number().map(|number| self.module.raw.capabilities.push(number));
        } else if self.cursor.eat("mode") {
            return self.raw_id().map(|id| self.module.raw.last_mode = Some(id));
        }
        let (number, operands) = (self.cursor.number()?, self.list("(", ")", Self::raw_operand)?);
        let mut raw = Raw { number, operands, ..Raw::default() };
        self.attributes(|this, key| match key.text {
            "set" => this.after("=", Self::name).map(|set| raw.set = Some(set)),
            "previous" => this.after("=", Self::raw_id).map(|id| raw.previous = Some(id)),
            _ => Err(this.cursor.expected(key, "`set` or `previous`")),
        })?;
        self.module.raw.intern(raw);
        Ok(())
    }

    fn raw_operand(&mut self) -> Parsed<RawOperand> {
        let token = self.cursor.take();
        match token.text {
            "string" => self.name().map(RawOperand::String),
            "constant" => self.constant().map(RawOperand::Constant),
            "type" => self.ty().map(RawOperand::Type),
            "argument" => Ok(RawOperand::Argument),
            word => word.parse().map(RawOperand::Word).map_err(|_| self.cursor.expected(token, "an operand")),
        }
    }
}
