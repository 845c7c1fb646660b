//! The instructions that are not control flow.

use naga::{BinaryOperator, Expression, MathFunction, RelationalFunction, Statement, UnaryOperator};
use seedance_ir::intrinsic::{Fragment, Hint};
use seedance_ir::{Axis, FunctionId, Granularity, Inst, Intrinsic, Math, Op, Scalar, Space, Type, Value};

use super::Expr;
use super::body::Body;
use super::memory::{Index, Place};
use super::types::vector_size;
use crate::Language;
use crate::refusal::{Outcome, refuse};

impl Body<'_, '_> {
    pub(super) fn operation(&mut self, inst: Inst) -> Outcome<()> {
        let (op, args, results) = (self.ir[inst].op, self.ir.args(inst), self.ir.results(inst));
        let types = &self.shared.module.types;
        match (op, args) {
            // An image is looked at by the instruction that uses it.
            (Op::CombineSampler | Op::TexelPointer, _) => {}
            (Op::Load, &[pointer]) if matches!(types.as_pointer(self.type_of(pointer)), Some((Space::Handle, _))) => {}
            (Op::Variable(name), _) => {
                let (_, ty) = types.as_pointer(self.type_of(results[0])).expect("a pointer");
                let pointer = self.variable(self.shared.name(name), ty)?;
                self.places.insert(results[0], Place::new(pointer, ty, None));
            }
            (Op::Access, &[pointer, ref indices @ ..]) => {
                let place = self.access(pointer, indices)?;
                self.places.insert(results[0], place);
            }
            (Op::Store, &[pointer, value]) => {
                let (place, value) = (self.place(pointer)?, self.value(value)?);
                self.store(&place, value)?;
            }
            (Op::Call(callee), _) => self.call(callee, args, results)?,
            (Op::Math(Math::Frexp), &[x]) => self.frexp(x, results)?,
            (Op::Atomic(op), _) => self.atomic(op, args, results.first().copied())?,
            (Op::Image(op), _) => self.image(op, args, results)?,
            (Op::ControlBarrier, _) => self.push(Statement::ControlBarrier(naga::Barrier::WORK_GROUP)),
            (Op::Demote, _) => self.push(Statement::Kill),
            // A `discard` follows the first, and the second promises nothing that has to be passed on.
            (Op::Intrinsic(Intrinsic::Fragment(Fragment::Terminate) | Intrinsic::Hint(Hint::Assume)), _) => {}
            _ => {
                let Some(&result) = results.first() else { return refuse(noun(op)) };
                let expression = self.expression(op, args, self.type_of(result))?;
                self.bind(result, expression);
            }
        }
        Ok(())
    }

    fn expression(&mut self, op: Op, args: &[Value], ty: Type) -> Outcome<Expr> {
        // This is also how naga learns that a type, such as `f16`, has to be enabled.
        let handle = self.shared.ty(ty)?;
        let expression = match (op, args) {
            (Op::Math(op), _) => return self.arithmetic(op, args),
            (Op::Load, &[pointer]) => return self.place(pointer).and_then(|place| self.load(&place)),
            (Op::Convert, &[value]) => return self.value_as(value, ty.component().expect("a number")),
            (Op::Intrinsic(Intrinsic::Hint(Hint::Expect)), _) => return self.value(args[0]),
            (Op::Intrinsic(Intrinsic::Subgroup(op)), _) => return self.subgroup(op, args, handle),
            (Op::Vote(vote), &[predicate]) => return self.vote(vote, predicate, handle),
            (Op::Bitcast, &[value]) => {
                let has_double = [ty, self.type_of(value)].iter().any(|ty| ty.component() == Some(Scalar::F64));
                if has_double && self.shared.language == Language::Hlsl {
                    return refuse("taking a `double` as bits");
                }
                Expression::Bitcast { expr: self.value(value)?, ty: handle }
            }
            (Op::Select, &[condition, accept, reject]) => Expression::Select {
                condition: self.value(condition)?,
                accept: self.value(accept)?,
                reject: self.value(reject)?,
            },
            (Op::Construct, &[first, ref rest @ ..]) => {
                let vector = ty.as_numeric().filter(|it| it.is_vector() && usize::from(it.rows) == args.len());
                match vector.and_then(|it| vector_size(it.rows)).filter(|_| rest.iter().all(|&part| part == first)) {
                    Some(size) => Expression::Splat { size, value: self.value(first)? },
                    None => Expression::Compose { ty: handle, components: self.all_values(args)? },
                }
            }
            (Op::Extract(index), &[composite]) => Expression::AccessIndex { base: self.composite(composite)?, index },
            (Op::ExtractDynamic, &[vector, index]) => {
                let (base, index) = (self.composite(vector)?, self.index(index, self.type_of(vector))?);
                return Ok(self.indexed(base, index));
            }
            (Op::Shuffle(lanes), &[vector]) => return self.value(vector).map(|vector| self.swizzle(vector, &lanes)),
            (Op::RuntimeLength, &[block]) => Expression::ArrayLength(self.last_member(block)?),
            (Op::Derivative(axis, granularity), &[value]) => self.derivative(axis, granularity, value)?,
            _ => return refuse(noun(op)),
        };
        Ok(self.add(expression))
    }

    /// naga writes out the base of an access at every use of the part, so the base had better be a name.
    fn composite(&mut self, value: Value) -> Outcome<Expr> {
        let composite = self.value(value)?;
        self.compute_once(composite);
        Ok(composite)
    }

    fn last_member(&mut self, block: Value) -> Outcome<Expr> {
        let types = &self.shared.module.types;
        let count = types.as_pointer(self.type_of(block)).and_then(|(_, ty)| types.part_count(ty)).expect("a block");
        let block = self.place(block)?;
        self.part_of(&block, Index::Fixed(count - 1))?.pointer()
    }

    fn derivative(&mut self, axis: Axis, granularity: Granularity, value: Value) -> Outcome<Expression> {
        if !self.shared.module.entry.has_derivatives() {
            return Ok(Expression::ZeroValue(self.shared.ty(self.type_of(value))?));
        }
        let axis = match axis {
            Axis::X => naga::DerivativeAxis::X,
            Axis::Y => naga::DerivativeAxis::Y,
            Axis::Width => naga::DerivativeAxis::Width,
        };
        let ctrl = match granularity {
            Granularity::Any => naga::DerivativeControl::None,
            Granularity::Fine => naga::DerivativeControl::Fine,
            Granularity::Coarse => naga::DerivativeControl::Coarse,
        };
        Ok(Expression::Derivative { axis, ctrl, expr: self.value(value)? })
    }

    fn call(&mut self, callee: FunctionId, args: &[Value], results: &[Value]) -> Outcome<()> {
        let (function, arguments) = (self.shared.functions[&callee], self.all_values(args)?);
        let result = (!results.is_empty()).then(|| self.result(Expression::CallResult(function)));
        self.push(Statement::Call { function, arguments, result });
        match (result, results) {
            (Some(result), &[only]) => self.bind(only, result),
            (Some(result), _) => self.bind_members(results, result),
            (None, _) => {}
        }
        Ok(())
    }

    fn bind_members(&mut self, values: &[Value], whole: Expr) {
        self.compute_once(whole);
        for (&value, index) in values.iter().zip(0..) {
            let member = self.part(whole, index);
            self.bind(value, member);
        }
    }

    fn frexp(&mut self, x: Value, results: &[Value]) -> Outcome<()> {
        let numeric = self.numeric_of(x)?;
        if numeric.scalar != Scalar::F32 {
            return refuse("`frexp` of anything but a `float`");
        }
        let pair = naga::PredeclaredType::FrexpResult { size: vector_size(numeric.rows), scalar: naga::Scalar::F32 };
        self.shared.out.generate_predeclared_type(pair);
        let x = self.value(x)?;
        let pair = self.math(MathFunction::Frexp, &[x]);
        self.bind_members(results, pair);
        Ok(())
    }

    fn arithmetic(&mut self, op: Math, args: &[Value]) -> Outcome<Expr> {
        let scalar = self.numeric_of(args[0])?.scalar;
        let mut operands = Vec::with_capacity(args.len());
        for (position, &arg) in args.iter().enumerate() {
            operands.push(match (op, position) {
                (Math::Shl | Math::Shr, 1) | (Math::BitfieldExtract, 1..) | (Math::BitfieldInsert, 2..) => {
                    self.value_as(arg, Scalar::U32)?
                }
                (Math::Ldexp, 1) => self.value_as(arg, Scalar::I32)?,
                _ => self.value(arg)?,
            });
        }
        // In MSL, `&` of two bools is an `int`. For vectors HLSL has only that.
        let binary = match (op, self.type_of(args[0])) {
            (Math::And, Type::BOOL) => Some(BinaryOperator::LogicalAnd),
            (Math::Or, Type::BOOL) => Some(BinaryOperator::LogicalOr),
            _ => binary_operator(op),
        };
        if let Some(op) = binary {
            return Ok(self.binary(op, operands[0], operands[1]));
        }
        let expr = operands[0];
        Ok(match op {
            Math::Neg => self.add(Expression::Unary { op: UnaryOperator::Negate, expr }),
            Math::Not if scalar == Scalar::Bool => self.add(Expression::Unary { op: UnaryOperator::LogicalNot, expr }),
            Math::Not => self.add(Expression::Unary { op: UnaryOperator::BitwiseNot, expr }),
            Math::Any => self.add(Expression::Relational { fun: RelationalFunction::Any, argument: expr }),
            Math::All => self.add(Expression::Relational { fun: RelationalFunction::All, argument: expr }),
            _ => {
                let Some(function) = function(op) else { return refuse(format!("`{}` of this type", op.name())) };
                let result = self.math(function, &operands);
                // naga counts in the type of what is counted.
                let counts = matches!(op, Math::BitCount | Math::FindLsb | Math::FindMsb);
                if counts && scalar != Scalar::I32 { self.cast(result, Scalar::I32)? } else { result }
            }
        })
    }
}

/// What messages call an operation that is not translated.
fn noun(op: Op) -> &'static str {
    match op {
        Op::Intrinsic(intrinsic) => intrinsic.noun(),
        Op::Interpolate(_) => "`interpolateAt…`",
        Op::Print(_) => "`debugPrintfEXT`",
        _ => "this operation",
    }
}

/// Declares a function from our operations to naga's, most of which have the same name.
macro_rules! counterparts {
    (fn $function:ident -> $theirs:ident { $($same:ident),*; $($($ours:ident)|+ => $other:ident),* $(,)? }) => {
        fn $function(op: Math) -> Option<$theirs> {
            match op {
                $(Math::$same => Some($theirs::$same),)*
                $($(Math::$ours)|+ => Some($theirs::$other),)*
                _ => None,
            }
        }
    };
}

counterparts! {
    fn binary_operator -> BinaryOperator {
        Add, And;
        Sub => Subtract, Mul | Scale | MatMul => Multiply, Div => Divide, Mod => Modulo,
        Or => InclusiveOr, Xor => ExclusiveOr, Shl => ShiftLeft, Shr => ShiftRight,
        Eq => Equal, Ne => NotEqual, Lt => Less, Le => LessEqual, Gt => Greater, Ge => GreaterEqual,
    }
}

counterparts! {
    fn function -> MathFunction {
        Radians, Degrees, Sin, Cos, Tan, Asin, Acos, Atan, Atan2, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh, Pow, Exp, Log,
        Exp2, Log2, Sqrt, InverseSqrt, Abs, Sign, Floor, Ceil, Trunc, Round, Fract, Min, Max, Clamp, Mix, Step,
        SmoothStep, Fma, Ldexp, Length, Distance, Dot, Cross, Normalize, FaceForward, Reflect, Refract, Transpose,
        Determinant;
        RoundEven => Round, BitfieldExtract => ExtractBits, BitfieldInsert => InsertBits, BitReverse => ReverseBits,
        BitCount => CountOneBits, FindLsb => FirstTrailingBit, FindMsb => FirstLeadingBit,
        PackUnorm2x16 => Pack2x16unorm, PackSnorm2x16 => Pack2x16snorm, PackHalf2x16 => Pack2x16float,
        PackUnorm4x8 => Pack4x8unorm, PackSnorm4x8 => Pack4x8snorm,
        UnpackUnorm2x16 => Unpack2x16unorm, UnpackSnorm2x16 => Unpack2x16snorm, UnpackHalf2x16 => Unpack2x16float,
        UnpackUnorm4x8 => Unpack4x8unorm, UnpackSnorm4x8 => Unpack4x8snorm,
    }
}
