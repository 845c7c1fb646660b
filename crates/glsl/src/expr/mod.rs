//! Expressions. Checking one emits its instructions, left to right, and gives an [`Operand`].

mod access;
mod assign;
mod branch;
mod call;
mod construct;
mod convert;
mod initializer;
mod operand;
mod operators;
mod overload;
mod place;

use seedance_grammar::ast::{Expr, ExprId, ExprKind, Ident, Literal, LiteralId};
use seedance_ir::{Constant, Op, Scalar, Type};
use seedance_source::Span;
use smallvec::SmallVec;

pub(crate) use call::Argument;
pub(crate) use operand::{Operand, Place, Precision, Rvalue};
pub(crate) use overload::{Callee, Candidate, ExactMatches, Parameter, Passing};
pub(crate) use place::store_flags;

use crate::checker::{Checked, Checker};
use crate::codes;
use crate::scope::{NameKind, Symbol};

impl Checker<'_> {
    // What these two call is kept out of line, so that a name or a number pays for no large stack frame.
    pub(crate) fn operand(&mut self, id: ExprId) -> Checked<Operand> {
        let Expr { kind, span } = self.tree.exprs[id];
        match kind {
            ExprKind::Name(name) => self.name(Ident { name, span }),
            ExprKind::Literal(literal) => Ok(self.literal(literal).into()),
            ExprKind::Unary(op, operand) => self.unary(op, operand, span).map(Operand::from),
            ExprKind::Step(step, target) => self.step(step, target, span).map(Operand::from),
            ExprKind::Binary(..) => self.binary_chain(id).map(Operand::from),
            ExprKind::Assign(op, target, value) => self.assignment(op, target, value, span).map(Operand::from),
            ExprKind::Conditional(condition, then, otherwise) => self.conditional(condition, [then, otherwise], span),
            ExprKind::Sequence(..) => self.sequence(id),
            ExprKind::Index(base, index) => self.index(base, index, span),
            ExprKind::Field(base, field) => self.field(base, self.tree.fields[field], span),
            ExprKind::Call(callee, args) => self.call(callee, &self.tree.expr_lists[args], span),
            ExprKind::String(_) | ExprKind::Braces(_) | ExprKind::Generic(..) | ExprKind::Error => self.no_operand(id),
        }
    }

    #[inline]
    pub(crate) fn rvalue(&mut self, id: ExprId) -> Checked<Rvalue> {
        let Expr { kind, span } = self.tree.exprs[id];
        // These give data and no place, so they need no `Operand`, which is large.
        match kind {
            ExprKind::Name(name) => self.value_of_name(Ident { name, span }),
            ExprKind::Literal(literal) => Ok(self.literal(literal)),
            ExprKind::Unary(op, operand) => self.unary(op, operand, span),
            ExprKind::Binary(..) => self.binary_chain(id),
            _ => self.value_of_operand(id, span),
        }
    }

    #[inline(never)]
    fn value_of_name(&mut self, ident: Ident) -> Checked<Rvalue> {
        let operand = self.name(ident)?;
        self.read(operand, ident.span)
    }

    #[inline(never)]
    fn value_of_operand(&mut self, id: ExprId, span: Span) -> Checked<Rvalue> {
        match &self.operand(id) {
            Ok(Operand::Place(place)) => self.read_place(place, span),
            &Ok(Operand::Value(value)) => self.check_is_data(value.ty, span).map(|()| value),
            Ok(Operand::Void) => self.not_a_value(span),
            &Err(reported) => Err(reported),
        }
    }

    #[cold]
    fn no_operand(&mut self, id: ExprId) -> Checked<Operand> {
        let Expr { kind, span } = self.tree.exprs[id];
        match kind {
            ExprKind::String(_) => self.stray_string(span),
            ExprKind::Braces(_) => self.fail(codes::BAD_INITIALIZER.at(span, "braces can only be an initializer")),
            ExprKind::Generic(..) => self
                .generic_type(id)
                .and_then(|_| self.fail(codes::WRONG_KIND_OF_NAME.at(span, "expected a value, found a type"))),
            _ => Err(self.reported()),
        }
    }

    pub(crate) fn span_of(&self, id: ExprId) -> Span {
        self.tree.exprs[id].span
    }

    /// A scalar `bool`, which nothing converts to implicitly.
    pub(crate) fn condition(&mut self, id: ExprId) -> Checked<Rvalue> {
        let value = self.rvalue(id)?;
        self.coerce(value, Type::BOOL, self.span_of(id))
    }

    /// The value of a constant expression, which may be specialized. `role` says what it is for.
    pub(crate) fn constant(&mut self, id: ExprId, role: &str) -> Checked<Constant> {
        let value = self.rvalue(id)?;
        self.expect_constant(value, self.span_of(id), role)
    }

    pub(crate) fn expect_constant(&mut self, value: Rvalue, span: Span, role: &str) -> Checked<Constant> {
        value.value.as_constant().map_or_else(
            || {
                self.fail(
                    codes::NOT_CONSTANT.at(span, format!("{role} must be a constant expression")).label("not constant"),
                )
            },
            Ok,
        )
    }

    /// The value of a constant integer expression that the host cannot change.
    pub(crate) fn integer(&mut self, id: ExprId, role: &str) -> Checked<(i64, Type)> {
        let (constant, span) = (self.constant(id, role)?, self.span_of(id));
        let (constants, ty) = (&self.module.constants, self.module.constants.ty(constant));
        match constants.as_integer(constant) {
            Some(value) => Ok((value, ty)),
            None if constants.is_specialized(constant) => {
                self.fail(codes::NOT_CONSTANT.at(span, format!("{role} cannot depend on a specialization constant")))
            }
            None => {
                let label = format!("this is `{}`", self.type_name(ty));
                self.fail(codes::MISMATCHED_TYPES.at(span, format!("{role} must be an integer")).label(label))
            }
        }
    }

    #[inline(always)]
    fn name(&mut self, ident: Ident) -> Checked<Operand> {
        match self.use_name(ident) {
            Some(Symbol::Variable(id)) => Ok(self.operand_of(id, ident.span)),
            Some(Symbol::Constant(value)) => Ok(value.into()),
            Some(other) => self.wrong_kind(ident, other, NameKind::Value),
            None => self.undeclared(ident, NameKind::Value),
        }
    }

    #[inline]
    fn literal(&mut self, id: LiteralId) -> Rvalue {
        self.literals[id].unwrap_or_else(|| self.first_use_of_literal(id))
    }

    #[inline(never)]
    fn first_use_of_literal(&mut self, id: LiteralId) -> Rvalue {
        let constants = &mut self.module.constants;
        let constant = match self.tree.literals[id] {
            Literal::Bool(value) => constants.bool(value),
            Literal::Int(value) => constants.i32(value),
            Literal::Uint(value) => constants.u32(value),
            Literal::Float(value) => constants.float(Scalar::F32, value.into()),
            Literal::Double(value) => constants.float(Scalar::F64, value),
            Literal::Half(value) => constants.float(Scalar::F16, value),
            Literal::Int16(value) => constants.integer(Scalar::I16, value.into()),
            Literal::Uint16(value) => constants.integer(Scalar::U16, value.into()),
            Literal::Int64(value) => constants.integer(Scalar::I64, value),
            Literal::Uint64(value) => constants.integer(Scalar::U64, value as i64),
        };
        let value = self.constant_value(constant);
        *self.literals[id].insert(value)
    }

    pub(crate) fn constant_value(&self, constant: Constant) -> Rvalue {
        Rvalue { value: constant.into(), ty: self.module.constants.ty(constant), precision: Precision::Unspecified }
    }

    /// `a, b, c`. It leans left as far as it is long, so it is walked by a loop.
    #[inline(never)]
    fn sequence(&mut self, id: ExprId) -> Checked<Operand> {
        let (mut first, mut rest) = (id, SmallVec::<[ExprId; 4]>::new());
        while let ExprKind::Sequence(left, right) = self.tree.exprs[first].kind {
            rest.push(right);
            first = left;
        }
        let mut last = self.operand(first);
        for &next in rest.iter().rev() {
            last = self.operand(next);
        }
        let span = self.span_of(id);
        let mut result = match last? {
            Operand::Void => return Ok(Operand::Void),
            operand => self.read(operand, span)?,
        };
        if result.value.as_constant().is_some() {
            // A sequence is never a constant expression, so its value must come from an instruction.
            let always = self.module.constants.bool(true).into();
            let inst = self.at(span).push(Op::Select, &[always, result.value, result.value], &[result.ty]);
            result.value = self.body.function.result(inst);
        }
        Ok(result.into())
    }
}
