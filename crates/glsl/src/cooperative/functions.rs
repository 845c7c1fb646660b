//! Products, transposes, reductions and saturating conversions.

use seedance_grammar::ast::ExprId;
use seedance_ir::intrinsic::{Cooperative, Quantized};
use seedance_ir::{MatrixRole, Scalar, Type, Value, Values};
use seedance_source::Span;

use super::Matrix;
use crate::checker::{Checked, Checker, check_all};
use crate::expr::{Operand, Precision};

const SATURATING: i64 = 0x10;
const ACCUMULATOR: Option<MatrixRole> = Some(MatrixRole::Accumulator);

/// The operands of `a * b + c`, which must have `roles`.
fn factors(
    checker: &mut Checker<'_>,
    args: [ExprId; 3],
    roles: [Option<MatrixRole>; 3],
) -> Checked<[Matrix<Value>; 3]> {
    let [a, b, c] = args.map(|arg| checker.matrix(arg));
    let matrices @ [a, b, c] = [a?, b?, c?];
    for (matrix, role) in matrices.iter().zip(roles) {
        let kind = role.map_or("no use, as NVIDIA's types do".to_owned(), |role| format!("`gl_MatrixUse{role:?}`"));
        checker.demand(matrix.shape.role == role, matrix.span, &format!("this matrix must have {kind}"))?;
    }
    let (span, [a, b, c]) = (a.span.to(c.span), [a.shape, b.shape, c.shape]);
    checker.demand(
        checker.may_agree(&[(a.scope, c.scope), (b.scope, c.scope)]),
        span,
        "the matrices must have one scope",
    )?;
    let sizes_fit = checker.may_agree(&[(a.rows, c.rows), (a.columns, b.rows), (b.columns, c.columns)]);
    checker.demand(sizes_fit, span, "the matrices must be M by K, K by N and M by N").map(|()| matrices)
}

pub(crate) fn multiply_add(checker: &mut Checker<'_>, args: &[ExprId], span: Span) -> Checked<Operand> {
    let (matrices, rest) = checker.leading(args, 1, span)?;
    let [a, b, c] = factors(checker, matrices, [Some(MatrixRole::A), Some(MatrixRole::B), ACCUMULATOR])?;
    let mut flags = 0;
    if let Some(&given) = rest.first() {
        flags = checker.integer(given, "`matrixOperands`")?.0;
        checker.demand(
            (0..2 * SATURATING).contains(&flags),
            checker.span_of(given),
            "there are no such matrix operands",
        )?;
    }
    // A bit each says that `a`, `b`, `c` and the result are signed.
    let signs =
        [a, b, c, c].into_iter().zip(0..).map(|(matrix, bit)| u32::from(matrix.shape.component.is_signed()) << bit);
    let flags = checker.literal_operand(flags as u32 | signs.sum::<u32>());
    let value = checker.at(span).value(Cooperative::MulAdd.op(), &[a.it, b.it, c.it, flags], c.ty);
    Ok(checker.typed(value, Precision::Unspecified).into())
}

pub(crate) fn multiply_add_nv(checker: &mut Checker<'_>, args: &[ExprId], span: Span) -> Checked<Operand> {
    let (matrices, _) = checker.leading(args, 0, span)?;
    let [a, b, c] = factors(checker, matrices, [None; 3])?;
    let value = checker.at(span).value(Cooperative::MulAddNv.op(), &[a.it, b.it, c.it], c.ty);
    Ok(checker.typed(value, Precision::Unspecified).into())
}

pub(crate) fn transpose(checker: &mut Checker<'_>, args: &[ExprId], span: Span) -> Checked<Operand> {
    let ([target, source], _) = checker.leading(args, 0, span)?;
    let (target, source) = (checker.matrix_target(target)?, checker.matrix(source)?);
    let (to, from) = (target.shape, source.shape);
    checker.demand(from.role == ACCUMULATOR, source.span, "only an accumulator can be transposed")?;
    checker.demand(to.role == Some(MatrixRole::B), target.span, "the result must have `gl_MatrixUseB`")?;
    let fits = checker.may_agree(&[(to.scope, from.scope), (to.rows, from.columns), (to.columns, from.rows)]);
    let rule = "the result must have the same components and scope, with rows and columns swapped";
    checker.demand(fits && to.component == from.component, target.span, rule)?;
    checker.give(&target, Cooperative::Transpose.op(), &[source.it], span)
}

pub(crate) fn reduce(checker: &mut Checker<'_>, args: &[ExprId], span: Span) -> Checked<Operand> {
    let ([target, source, mask, function], _) = checker.leading(args, 0, span)?;
    let (target, source) = (checker.matrix_target(target)?, checker.matrix(source)?);
    let (to, from, (bits, _)) = (target.shape, source.shape, checker.integer(mask, "`reduceMask`")?);
    let are_alike = [to.role, from.role] == [ACCUMULATOR; 2] && to.component == from.component;
    let rule = "both matrices must be accumulators, with the same components and scope";
    checker.demand(are_alike && checker.may_agree(&[(to.scope, from.scope)]), target.span.to(source.span), rule)?;
    let size = |constant| checker.module.constants.as_integer(constant);
    let is_half = |half, whole| size(half).zip(size(whole)).is_none_or(|(half, whole)| 2 * half == whole);
    let (fits, at, rule) = match bits {
        1 => (checker.may_agree(&[(to.rows, from.rows)]), target.span, "the result must have as many rows"),
        2 => (checker.may_agree(&[(to.columns, from.columns)]), target.span, "the result must have as many columns"),
        4 => (
            is_half(to.rows, from.rows) && is_half(to.columns, from.columns),
            target.span,
            "the result must be half the size",
        ),
        _ => (bits == 3, checker.span_of(mask), "a reduction is over rows, columns, both, or squares of 2 by 2"),
    };
    checker.demand(fits, at, rule)?;
    let component = Type::scalar(from.component);
    let function = checker.callback(function, &[Some(component); 2], &[component])?;
    let operands = [source.it, checker.literal_operand(bits as u32), checker.stand_in(function, span)];
    checker.give(&target, Cooperative::Reduce.op(), &operands, span)
}

pub(crate) fn per_element(checker: &mut Checker<'_>, args: &[ExprId], span: Span) -> Checked<Operand> {
    let ([target, source, function], further) = checker.leading(args, usize::MAX, span)?;
    let target = checker.matrix_target(target)?;
    let (source, component) = (checker.value_as(source, target.ty)?, Type::scalar(target.shape.component));
    let values: Vec<_> = check_all(further.iter().map(|&arg| checker.rvalue(arg)))?;
    // The function gets an element of each further matrix.
    let mut params = vec![Some(Type::U32), Some(Type::U32), Some(component)];
    params.extend(values.iter().map(|value| (value.ty == target.ty).then_some(component)));
    let function = checker.callback(function, &params, &[component])?;
    let converted = values.iter().zip(further).zip(3..).map(|((&value, &arg), position)| {
        let ty = if value.ty == target.ty { value.ty } else { checker.functions[function].params[position].ty };
        Ok(checker.coerce(value, ty, checker.span_of(arg))?.value)
    });
    let mut operands: Values = check_all(converted)?;
    operands.insert_from_slice(0, &[source, checker.stand_in(function, span)]);
    checker.give(&target, Cooperative::PerElement.op(), &operands, span)
}

/// `saturatedConvertEXT`, which also takes scalars and vectors.
pub(crate) fn saturate(checker: &mut Checker<'_>, args: &[ExprId], span: Span) -> Checked<Operand> {
    let ([target, source], _) = checker.leading(args, 0, span)?;
    let (place, value, types) = (checker.target(target)?, checker.rvalue(source)?, &checker.module.types);
    let (ty, from) = (place.ty(), types.scalar_in(value.ty));
    let (shapes, to) = (types.as_cooperative(value.ty).zip(types.as_cooperative(ty)), types.scalar_in(ty));
    let is_byte = |scalar| matches!(scalar, Some(Scalar::E4M3 | Scalar::E5M2));
    checker.demand(is_byte(to), checker.span_of(target), "the result must be made of 8-bit floats")?;
    let fits = match (shapes, value.ty.as_numeric().zip(to)) {
        (Some((source, result)), _) => checker.check_convertible(source, result, span).map(|()| from != to)?,
        (None, Some((source, to))) => source.scalar.is_float() && !is_byte(from) && ty == source.with_scalar(to).into(),
        (None, None) => false,
    };
    checker.demand(fits, checker.span_of(source), "this must have the shape of the result, and wider floats")?;
    let operation = match checker.present(from)? {
        scalar if scalar.is_float() => Quantized::SaturateFloat,
        scalar if scalar.is_signed() => Quantized::SaturateSigned,
        _ => Quantized::SaturateUnsigned,
    };
    let converted = checker.at(span).value(operation.op(), &[value.value], ty);
    checker.store(&place, converted, span);
    Ok(Operand::Void)
}
