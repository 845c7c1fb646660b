//! The functions that make and change the layouts and views of tensors.

use seedance_grammar::ast::ExprId;
use seedance_ir::intrinsic::Tensor;
use seedance_ir::{AbstractType, Type, Values};
use seedance_source::Span;

use crate::checker::{Checked, Checker, check_all, counted};
use crate::codes;
use crate::expr::{Operand, Precision, Rvalue};

/// The arguments are those of the type.
pub(crate) fn create(checker: &mut Checker<'_>, args: &[ExprId], span: Span, op: Tensor) -> Checked<Operand> {
    let definition =
        if op == Tensor::View { checker.tensor_view(args, span)? } else { checker.tensor_layout(args, span)? };
    let ty = checker.module.types.abstract_type(definition);
    let value = checker.at(span).value(op.op(), &[], ty);
    Ok(checker.typed(value, Precision::Unspecified).into())
}

pub(crate) fn change(checker: &mut Checker<'_>, args: &[ExprId], span: Span, op: Tensor) -> Checked<Operand> {
    let ([first], numbers) = checker.leading(args, usize::MAX, span)?;
    let subject = checker.rvalue(first)?;
    let of_view = matches!(op, Tensor::SetViewDimensions | Tensor::SetViewStrides | Tensor::SetViewClip);
    let dimensions = match checker.module.types.as_abstract(subject.ty) {
        Some(AbstractType::TensorLayout { dimensions, .. }) if !of_view => usize::from(dimensions),
        Some(AbstractType::TensorView { dimensions, .. }) if of_view => usize::from(dimensions),
        _ => {
            let expected = if of_view { "a `tensorViewNV`" } else { "a `tensorLayoutNV`" };
            return checker.expected_instead(expected, subject.ty, checker.span_of(first));
        }
    };
    let count = match op {
        Tensor::SetClampValue => 1,
        Tensor::SetViewClip => 4,
        Tensor::Slice => 2 * dimensions,
        _ => dimensions,
    };
    if numbers.len() != count {
        let (name, needed) = (checker.type_name(subject.ty), counted(count, "number"));
        let message = format!("this takes {needed} after a `{name}`, but has {}", numbers.len());
        return checker.fail(codes::NO_MATCHING_OVERLOAD.at(span, message));
    }
    let mut operands: Values = check_all(numbers.iter().map(|&number| checker.value_as(number, Type::U32)))?;
    operands.insert(0, subject.value);
    Ok(Rvalue { value: checker.at(span).value(op.op(), &operands, subject.ty), ..subject }.into())
}
