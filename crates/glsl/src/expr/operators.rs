//! Unary and binary operators.

use seedance_grammar::ast::{BinaryOp, ExprId, ExprKind, Literal, UnaryOp};
use seedance_ir::{Builder, Contents, Layout, Math, Numeric, Op, Packing, Scalar, Type, Value};
use seedance_source::{Diagnostic, Span};
use smallvec::SmallVec;

use super::{Precision, Rvalue};
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::features::V130;
use crate::types::MAX_ELEMENTS;

/// An operand, and where it was written.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub(super) value: Rvalue,
    pub(super) span: Span,
}

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn unary(&mut self, op: UnaryOp, operand: ExprId, span: Span) -> Checked<Rvalue> {
        // Tables of weights are mostly these, and the positive number is then never needed.
        if let (UnaryOp::Minus, ExprKind::Literal(literal)) = (op, self.tree.exprs[operand].kind) {
            let negated = match self.tree.literals[literal] {
                Literal::Float(number) => Some(self.module.constants.float(Scalar::F32, (-number).into())),
                Literal::Int(number) => Some(self.module.constants.i32(number.wrapping_neg())),
                _ => None,
            };
            if let Some(negated) = negated {
                return Ok(self.constant_value(negated));
            }
        }
        let operand = self.rvalue(operand)?;
        if op == UnaryOp::Minus && self.is_arithmetic_matrix(operand.ty) {
            return Ok(self.negate_matrix(operand, span));
        }
        let scalar = operand.ty.component();
        let is_number = scalar.is_some_and(|scalar| scalar != Scalar::Bool && !scalar.is_small_float());
        let (symbol, applies, math) = match op {
            UnaryOp::Plus => ("+", is_number, None),
            UnaryOp::Minus => ("-", is_number, Some(Math::Neg)),
            UnaryOp::Not => ("!", operand.ty == Type::BOOL, Some(Math::Not)),
            UnaryOp::Complement => ("~", scalar.is_some_and(Scalar::is_integer), Some(Math::Not)),
        };
        if !applies {
            let diagnostic =
                codes::BAD_OPERANDS.at(span, format!("cannot apply `{symbol}` to `{}`", self.type_name(operand.ty)));
            let negates_vector = op == UnaryOp::Not && scalar == Some(Scalar::Bool);
            return self.fail(if negates_vector {
                diagnostic.help("`not(…)` negates each component")
            } else {
                diagnostic
            });
        }
        self.require_arithmetic(operand.ty, span, "arithmetic on");
        let mut builder = self.with_precision(span, operand.precision);
        Ok(Rvalue { value: math.map_or(operand.value, |math| builder.math(math, &[operand.value])), ..operand })
    }

    /// `a + b + c`. It leans left as far as it is long, so it is walked by a loop.
    pub(super) fn binary_chain(&mut self, id: ExprId) -> Checked<Rvalue> {
        let (mut first, mut links) = (id, SmallVec::<[_; 4]>::new());
        while let ExprKind::Binary(op, left, right) = self.tree.exprs[first].kind {
            links.push((op, right, self.span_of(first)));
            first = left;
        }
        let (mut so_far, mut so_far_span) = (self.rvalue(first), self.span_of(first));
        for &(op, right, span) in links.iter().rev() {
            let left = so_far.map(|value| Side { value, span: so_far_span });
            so_far = if matches!(op, BinaryOp::And | BinaryOp::Or) {
                self.short_circuit(op, left, right, span)
            } else {
                let right = self.rvalue(right).map(|value| Side { value, span: self.span_of(right) });
                left.and_then(|left| self.binary(op, left, right?, span))
            };
            so_far_span = span;
        }
        so_far
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Side, right: Side, span: Span) -> Checked<Rvalue> {
        use BinaryOp::*;
        if matches!(op, Mod | Shl | Shr | BitAnd | BitOr | BitXor) {
            self.require(V130, span, "integer operators");
        }
        let result = match (left.value.ty.as_numeric(), right.value.ty.as_numeric()) {
            (Some(a), Some(b)) if matches!(op, Shl | Shr) => self.shift(op, (left.value, a), (right.value, b), span),
            (Some(a), Some(b)) => {
                self.common_scalar(a.scalar, b.scalar).filter(|scalar| !scalar.is_small_float()).and_then(|scalar| {
                    let (left, right) = (self.convert_to(left, scalar), self.convert_to(right, scalar));
                    self.require_arithmetic(left.ty, span, "arithmetic on");
                    let precision = left.precision.max(right.precision);
                    let (left, right) = ((left.value, a.with_scalar(scalar)), (right.value, b.with_scalar(scalar)));
                    let (value, ty) = numeric_binary(&mut self.with_precision(span, precision), op, left, right)?;
                    Some(Rvalue { value, ty, precision: precision.for_type(ty) })
                })
            }
            _ => self.compound_binary(op, left.value, right.value, span)?,
        };
        result.map_or_else(|| self.fail(self.bad_operands(op, left, right, span)), Ok)
    }

    /// `op` where a side is not numeric, if it takes their types.
    #[inline(never)]
    fn compound_binary(&mut self, op: BinaryOp, left: Rvalue, right: Rvalue, span: Span) -> Checked<Option<Rvalue>> {
        if let Some(result) = self.reference_arithmetic(op, left, right, span) {
            return result.map(Some);
        }
        if [left, right].iter().any(|side| self.module.types.as_cooperative(side.ty).is_some()) {
            return Ok(self.matrix_binary(op, left, right, span));
        }
        if !matches!(op, BinaryOp::Eq | BinaryOp::Ne) || left.ty != right.ty {
            return Ok(None);
        }
        self.check_comparable(left.ty, span)?;
        let value = compare(&mut self.at(span), op == BinaryOp::Eq, left.value, right.value);
        Ok(Some(self.typed(value, Precision::Unspecified)))
    }

    #[inline]
    fn convert_to(&mut self, side: Side, scalar: Scalar) -> Rvalue {
        if side.value.ty.component() == Some(scalar) { side.value } else { self.convert(side.value, scalar, side.span) }
    }

    /// The two sides of a shift keep their own types, and the result has the left one's precision.
    fn shift(&mut self, op: BinaryOp, left: (Rvalue, Numeric), right: (Rvalue, Numeric), span: Span) -> Option<Rvalue> {
        let ((left, shape), (right, count_shape)) = (left, right);
        let fits = count_shape.is_scalar() || count_shape.rows == shape.rows;
        (shape.scalar.is_integer() && count_shape.scalar.is_integer() && fits).then(|| {
            self.require_arithmetic(left.ty, span, "arithmetic on");
            let mut builder = self.with_precision(span, left.precision);
            let count = builder.splat(right.value, shape);
            let math = if op == BinaryOp::Shl { Math::Shl } else { Math::Shr };
            Rvalue { value: builder.math(math, &[left.value, count]), ..left }
        })
    }

    /// Arrays and structs are compared part by part, which needs the parts to be known and not too many.
    fn check_comparable(&mut self, ty: Type, span: Span) -> Checked<()> {
        let types = &self.module.types;
        if types.contents(ty).contains(Contents::REFERENCE) {
            let diagnostic = codes::BAD_OPERANDS.at(span, "references cannot be compared");
            return self.fail(diagnostic.help("compare their addresses, as `uint64_t(…)` or `uvec2(…)`"));
        }
        if types.contents(ty).intersects(Contents::ABSTRACT | Contents::BFLOAT16 | Contents::FLOAT8) {
            return self.fail(codes::BAD_OPERANDS.at(span, format!("`{}` cannot be compared", self.type_name(ty))));
        }
        if types.contents(ty).contains(Contents::SPECIALIZED_ARRAY) {
            return self
                .fail(codes::BAD_OPERANDS.at(span, "arrays sized by a specialization constant cannot be compared"));
        }
        if types.extent(ty, Layout::new(Packing::Scalar)).size / 4 > MAX_ELEMENTS as u64 {
            return self
                .fail(codes::LIMIT.at(span, format!("one comparison may cover at most {MAX_ELEMENTS} components")));
        }
        Ok(())
    }

    #[cold]
    pub(super) fn bad_operands(&self, op: BinaryOp, left: Side, right: Side, span: Span) -> Diagnostic {
        use BinaryOp::*;
        let (left_name, right_name) = (self.type_name(left.value.ty), self.type_name(right.value.ty));
        let diagnostic = codes::BAD_OPERANDS
            .at(span, format!("cannot apply `{}` to `{left_name}` and `{right_name}`", op.symbol()))
            .also(left.span, format!("`{left_name}`"))
            .also(right.span, format!("`{right_name}`"));
        let (Some(a), Some(b)) = (left.value.ty.as_numeric(), right.value.ty.as_numeric()) else { return diagnostic };
        match op {
            _ if a.scalar.is_small_float() => {
                diagnostic.help("these floats have no arithmetic; convert them to `float`")
            }
            Mod if a.scalar.is_float() || b.scalar.is_float() => diagnostic.help("for floats, use `mod(a, b)`"),
            Lt | Le | Gt | Ge if a.is_vector() || b.is_vector() => {
                diagnostic.help("vectors are compared with `lessThan`, `greaterThan` and their like")
            }
            And | Or | Xor => diagnostic.note("both sides must be `bool`"),
            Shl | Shr | BitAnd | BitOr | BitXor if !a.scalar.is_integer() || !b.scalar.is_integer() => {
                diagnostic.note("both sides must be integers")
            }
            _ if self.common_scalar(a.scalar, b.scalar).is_none() => diagnostic
                .help(format!("{} does not convert between these implicitly; use a constructor", self.dialect)),
            _ => diagnostic,
        }
    }
}

/// `op` on two numeric values made of the same scalar, if it takes their shapes.
#[inline]
fn numeric_binary(
    builder: &mut Builder<'_>,
    op: BinaryOp,
    (left, a): (Value, Numeric),
    (right, b): (Value, Numeric),
) -> Option<(Value, Type)> {
    use BinaryOp::*;
    let (is_number, is_integer) = (a.scalar != Scalar::Bool, a.scalar.is_integer());
    let (both_scalar, larger) = (a.is_scalar() && b.is_scalar(), if a.is_scalar() { b } else { a });
    let (math, applies) = match op {
        Eq | Ne => return (a == b).then(|| (compare(builder, op == Eq, left, right), Type::BOOL)),
        Mul if a.scalar.is_float() && a.is_scalar() != b.is_scalar() => {
            let args = if a.is_scalar() { [right, left] } else { [left, right] };
            return Some((builder.value(Op::Math(Math::Scale), &args, larger.into()), larger.into()));
        }
        Mul if a.is_matrix() || b.is_matrix() => {
            let ty = Math::MatMul.results(&[a, b])?.first.into();
            return Some((builder.value(Op::Math(Math::MatMul), &[left, right], ty), ty));
        }
        Add => (Math::Add, is_number),
        Sub => (Math::Sub, is_number),
        Mul => (Math::Mul, is_number),
        Div => (Math::Div, is_number),
        Mod => (Math::Mod, is_integer),
        BitAnd => (Math::And, is_integer),
        BitOr => (Math::Or, is_integer),
        BitXor => (Math::Xor, is_integer),
        Lt => (Math::Lt, is_number && both_scalar),
        Le => (Math::Le, is_number && both_scalar),
        Gt => (Math::Gt, is_number && both_scalar),
        Ge => (Math::Ge, is_number && both_scalar),
        Xor => (Math::Ne, !is_number && both_scalar),
        And | Or | Shl | Shr => return None,
    };
    (applies && (a == b || a.is_scalar() || b.is_scalar())).then(|| {
        let args = if a == b { [left, right] } else { [builder.splat(left, b), builder.splat(right, a)] };
        let ty = if matches!(op, Lt | Le | Gt | Ge) { Type::BOOL } else { larger.into() };
        (if larger.is_matrix() { builder.math(math, &args) } else { builder.value(Op::Math(math), &args, ty) }, ty)
    })
}

/// One bool: whether two values of one type are equal in every part, or with `equal` false, differ in any.
fn compare(builder: &mut Builder<'_>, equal: bool, left: Value, right: Value) -> Value {
    let (test, across_lanes, across_parts) =
        if equal { (Math::Eq, Math::All, Math::And) } else { (Math::Ne, Math::Any, Math::Or) };
    let ty = builder.type_of(left);
    let is_specialized =
        |value: Value| value.as_constant().is_some_and(|value| builder.module.constants.is_specialized(value));
    // A specialization constant expression has no `all` or `any`.
    let by_lanes = is_specialized(left) || is_specialized(right);
    match ty.as_numeric() {
        Some(scalar) if scalar.is_scalar() => builder.math(test, &[left, right]),
        Some(vector) if vector.is_vector() && !by_lanes => {
            let lanes = builder.math(test, &[left, right]);
            builder.math(across_lanes, &[lanes])
        }
        _ => {
            let compare_part = |builder: &mut Builder<'_>, index| {
                let (left, right) = (builder.extract(left, index), builder.extract(right, index));
                compare(builder, equal, left, right)
            };
            let first = compare_part(builder, 0);
            (1..builder.module.types.part_count(ty).unwrap_or(1)).fold(first, |so_far, index| {
                let part = compare_part(builder, index);
                builder.math(across_parts, &[so_far, part])
            })
        }
    }
}
