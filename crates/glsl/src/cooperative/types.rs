//! The types that take arguments.

use seedance_grammar::GenericType;
use seedance_grammar::ast::{ExprId, ExprKind};
use seedance_ir::{
    AbstractType, Constant, Contents, CooperativeMatrix, MAX_TENSOR_DIMENSIONS, MatrixRole, Scalar, SpirvVersion, Type,
};
use seedance_source::Span;

use crate::checker::{Checked, Checker};
use crate::codes;
use crate::types::numeric_name;

impl Checker<'_> {
    /// The type that an [`ExprKind::Generic`] spells.
    pub(crate) fn generic_type(&mut self, id: ExprId) -> Checked<Type> {
        let (ExprKind::Generic(name, args), span) = (self.tree.exprs[id].kind, self.span_of(id)) else {
            return Err(self.reported());
        };
        let args = &self.tree.expr_lists[args];
        let Some(generic) = GenericType::from_name(self.text(name)) else { return self.raw_type(args, span) };
        if !self.dialect.has(generic.since()) {
            self.report(self.unavailable(generic.since(), span, &format!("the type `{}`", self.text(name))));
            self.dialect.extensions = self.dialect.extensions.union(generic.since().extensions);
        }
        let definition = match generic {
            GenericType::TensorLayout => self.tensor_layout(args, span)?,
            GenericType::TensorView => self.tensor_view(args, span)?,
            _ => AbstractType::Matrix(self.matrix_type(generic, args, span)?),
        };
        Ok(self.module.types.abstract_type(definition))
    }

    fn matrix_type(&mut self, generic: GenericType, args: &[ExprId], span: Span) -> Checked<CooperativeMatrix> {
        self.require_spirv(SpirvVersion::V1_3, span, "a cooperative matrix");
        self.use_vulkan_memory_model(span);
        let (component, role) = if generic == GenericType::CooperativeMatrix {
            let ([component, _, _, _, role], _) = self.leading(args, 0, span)?;
            let (component, role) = (self.component_type(component), self.fixed_below(role, 3, "a matrix's use"));
            (component?, Some(MatrixRole::ALL[usize::from(role?)]))
        } else {
            let ([bits, _, _, _], _) = self.leading(args, 0, span)?;
            (self.component_of_width(generic, bits)?, None)
        };
        let [scope, rows, columns] = [1, 2, 3].map(|position| self.type_parameter(args[position]));
        Ok(CooperativeMatrix { component, scope: scope?, rows: rows?, columns: columns?, role })
    }

    fn component_type(&mut self, id: ExprId) -> Checked<Scalar> {
        let span = self.span_of(id);
        let Some(ty) = self.type_in_expression(id).transpose()? else {
            self.operand(id)?;
            return self.fail(codes::WRONG_KIND_OF_NAME.at(span, "expected the type of the matrix's components"));
        };
        match ty.as_numeric().filter(|numeric| numeric.is_scalar() && numeric.scalar != Scalar::Bool) {
            Some(numeric) => Ok(numeric.scalar),
            None => self.expected_instead("an integer or a floating-point type", ty, span),
        }
    }

    fn component_of_width(&mut self, generic: GenericType, id: ExprId) -> Checked<Scalar> {
        let choices = match generic {
            GenericType::SignedMatrixNv => [Scalar::I8, Scalar::I16, Scalar::I32],
            GenericType::UnsignedMatrixNv => [Scalar::U8, Scalar::U16, Scalar::U32],
            _ => [Scalar::F16, Scalar::F32, Scalar::F64],
        };
        let (widths, (bits, _)) = (choices.map(|scalar| 8 * i64::from(scalar.bytes())), self.integer(id, "a width")?);
        let position = widths.iter().position(|&width| width == bits);
        self.demand(position.is_some(), self.span_of(id), &format!("the width must be one of {widths:?}"))?;
        self.present(position.map(|position| choices[position]))
    }

    /// A 32-bit integer, which may be specialized. One that is not is made unsigned, so that `8` and `8u` agree.
    fn type_parameter(&mut self, id: ExprId) -> Checked<Constant> {
        let (constant, span) = (self.constant(id, "an argument of a type")?, self.span_of(id));
        match (self.module.constants.ty(constant), self.module.constants.as_integer(constant)) {
            (_, Some(value)) => {
                self.demand(u32::try_from(value).is_ok(), span, "this argument must fit in a `uint`")?;
                Ok(self.module.constants.u32(value as u32))
            }
            (Type::I32 | Type::U32, None) => Ok(constant),
            (ty, None) => self.expected_instead("`int` or `uint`", ty, span),
        }
    }

    fn fixed_below(&mut self, id: ExprId, limit: usize, role: &str) -> Checked<u8> {
        let (value, _) = self.integer(id, role)?;
        let rule = format!("{role} must be from 0 to {}", limit - 1);
        self.demand((0..limit as i64).contains(&value), self.span_of(id), &rule).map(|()| value as u8)
    }

    fn tensor_dimensions(&mut self, id: ExprId) -> Checked<u8> {
        let (count, _) = self.integer(id, "the number of dimensions")?;
        let rule = format!("a tensor has from 1 to {MAX_TENSOR_DIMENSIONS} dimensions");
        self.demand((1..=MAX_TENSOR_DIMENSIONS as i64).contains(&count), self.span_of(id), &rule).map(|()| count as u8)
    }

    /// `dimensions, [clamp mode]`
    pub(super) fn tensor_layout(&mut self, args: &[ExprId], span: Span) -> Checked<AbstractType> {
        const CLAMP_MODES: i64 = 5;
        self.require_spirv(SpirvVersion::V1_6, span, "a tensor's layout");
        let ([dimensions], rest) = self.leading(args, 1, span)?;
        let dimensions = self.tensor_dimensions(dimensions)?;
        let clamp = rest.first().map(|&clamp| self.type_parameter(clamp)).transpose()?;
        let clamp = clamp.unwrap_or_else(|| self.module.constants.u32(0));
        let is_known = self.module.constants.as_integer(clamp).is_none_or(|mode| mode < CLAMP_MODES);
        self.demand(is_known, span, "there is no such clamp mode")?;
        Ok(AbstractType::TensorLayout { dimensions, clamp })
    }

    /// `dimensions, [whether it has its own, [their order…]]`
    pub(super) fn tensor_view(&mut self, args: &[ExprId], span: Span) -> Checked<AbstractType> {
        self.require_spirv(SpirvVersion::V1_6, span, "a tensor's view");
        let ([dimensions], _) = self.leading(args, usize::MAX, span)?;
        let dimensions = self.tensor_dimensions(dimensions)?;
        let ([_], rest) = self.leading(args, 1 + usize::from(dimensions), span)?;
        let (mut has_dimensions, mut permutation) = (false, [0; MAX_TENSOR_DIMENSIONS]);
        if let Some(&flag) = rest.first() {
            let value = self.value_as(flag, Type::BOOL)?;
            let known = self.module.bool_of(value);
            self.demand(known.is_some(), self.span_of(flag), "this must be a constant that is not specialized")?;
            has_dimensions = known == Some(true);
        }
        for index in 0..dimensions {
            let given = rest.get(1 + usize::from(index));
            let given = given.map(|&id| self.fixed_below(id, dimensions.into(), "a dimension")).transpose()?;
            permutation[usize::from(index)] = given.unwrap_or(index);
        }
        let has_each = (0..dimensions).all(|index| permutation[..dimensions.into()].contains(&index));
        self.demand(has_each, span, "a view must list each dimension once")?;
        Ok(AbstractType::TensorView { dimensions, has_dimensions, permutation })
    }

    /// Refuses an abstract type where anything but this invocation would see it.
    pub(crate) fn check_is_concrete(&mut self, ty: Type, span: Span) -> Checked<()> {
        if !self.module.types.contents(ty).contains(Contents::ABSTRACT) {
            return Ok(());
        }
        let message = format!("`{}` can only be a plain variable, a parameter or a result", self.type_name(ty));
        self.fail(codes::TYPE_NOT_ALLOWED.at(span, message).note("only the device knows its size"))
    }

    pub(crate) fn abstract_name(&self, definition: AbstractType) -> String {
        let constants = &self.module.constants;
        let spell = |constant| match (constants.as_integer(constant), constants.kind(constant)) {
            (Some(value), _) => value.to_string(),
            (None, seedance_ir::ConstantKind::Specializable { name: Some(name), .. }) => self.text(name).to_owned(),
            (None, _) => "specialized".to_owned(),
        };
        let listed = definition.constants().into_iter().map(spell).collect::<Vec<_>>().join(", ");
        match definition {
            AbstractType::Matrix(CooperativeMatrix { component, role: Some(role), .. }) => {
                format!(
                    "coopmat<{}, {listed}, gl_MatrixUse{role:?}>",
                    numeric_name(seedance_ir::Numeric::scalar(component))
                )
            }
            AbstractType::Matrix(CooperativeMatrix { component, .. }) => {
                format!("{}coopmatNV<{}, {listed}>", &component.name()[..1], 8 * component.bytes())
            }
            AbstractType::TensorLayout { dimensions, .. } => format!("tensorLayoutNV<{dimensions}, {listed}>"),
            AbstractType::TensorView { dimensions, has_dimensions, permutation } => {
                let order: Vec<_> = permutation[..dimensions.into()].iter().map(u8::to_string).collect();
                format!("tensorViewNV<{dimensions}, {has_dimensions}, {}>", order.join(", "))
            }
            AbstractType::Raw(id) => format!("spirv_type(id = {})", self.module.raw[id].number),
        }
    }
}
