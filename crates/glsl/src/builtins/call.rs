//! Lowers the call of a built-in function whose overload has been chosen.

use seedance_grammar::ast::Ident;
use seedance_ir::{Builder, Math, Op, Scalar, Type, Value, Values, one_value};
use seedance_source::{Name, Span};
use smallvec::smallvec;

use super::Overload;
use super::bits::widened;
use super::overload::Lowering;
use crate::checker::{Checked, Checker};
use crate::expr::{Argument, Candidate, Precision};

/// A call whose `in` arguments have been converted to the types of their parameters.
pub(crate) struct Call<'a> {
    pub(crate) name: Name,
    pub(crate) args: &'a [Argument],
    pub(crate) span: Span,
    pub(crate) precision: Precision,
    pub(super) overload: &'static Overload,
    pub(super) candidate: &'a Candidate,
}

impl Call<'_> {
    /// The arguments that are copied in.
    #[inline]
    pub(crate) fn values(&self) -> Values {
        let copied = self.candidate.params.iter().zip(self.args).filter(|(param, _)| param.passing.copies_in());
        let mut values = Values::new();
        copied.filter_map(|(_, arg)| arg.value).for_each(|value| values.push(value.value));
        values
    }

    pub(crate) fn value(&self, position: usize) -> Value {
        self.args[position].value.expect("the overload copies this argument in").value
    }

    pub(crate) fn parameter_type(&self, position: usize) -> Type {
        self.candidate.params[position].ty
    }

    pub(crate) fn result(&self) -> Type {
        self.candidate.result.expect("the overload has a result")
    }
}

impl Checker<'_> {
    /// Gives the result and the `out` parameters, and the result's precision.
    pub(crate) fn call_built_in(
        &mut self,
        name: Ident,
        overload: &'static Overload,
        candidate: &Candidate,
        args: &[Argument],
        span: Span,
    ) -> Checked<(Values, Precision)> {
        let precision = match args.first() {
            _ if overload.is_full_precision => Precision::Full,
            Some(image) if self.module.types.as_image(image.ty).is_some() => image.precision(),
            _ => args.iter().map(Argument::precision).max().unwrap_or_default(),
        };
        let call = Call { name: name.name, args, span, precision, overload, candidate };
        let results = match overload.lowering {
            Lowering::Math(math) => lower_math(&mut self.builder_for(&call), math, &mut call.values()),
            Lowering::Op(Op::Intrinsic(intrinsic)) => self.call_intrinsic(&call, intrinsic)?,
            // GLSL makes this a constant expression.
            Lowering::Op(Op::Derivative(..)) if call.value(0).as_constant().is_some() => zero(self, &call)?,
            Lowering::Op(op @ Op::Derivative(..)) if args[0].ty.component() == Some(Scalar::F16) => {
                widened(self, &call, op)?
            }
            Lowering::Op(op) => self.builder_for(&call).values(op, &call.values(), candidate.result.as_slice()),
            Lowering::Ray(intrinsic) => self.call_on_ray(&call, intrinsic)?,
            Lowering::With(lower) => lower(self, &call)?,
            Lowering::Syntax(_) => unreachable!("its arguments are not evaluated first"),
        };
        Ok((results, precision))
    }

    pub(crate) fn builder_for(&mut self, call: &Call<'_>) -> Builder<'_> {
        self.with_precision(call.span, call.precision)
    }
}

fn lower_math(builder: &mut Builder<'_>, math: Math, args: &mut [Value]) -> Values {
    if math.is_lanewise()
        && let Some(shape) = args.iter().map(|&arg| builder.numeric_of(arg)).find(|shape| !shape.is_scalar())
    {
        args.iter_mut().for_each(|arg| *arg = builder.splat(*arg, shape));
    }
    match math {
        Math::Modf | Math::Frexp | Math::AddCarry | Math::SubBorrow => {
            Values::from_slice(&builder.math_pair(math, args))
        }
        // GLSL has the high half first.
        Math::MulExtended => builder.math_pair(math, args).into_iter().rev().collect(),
        Math::Dot if builder.numeric_of(args[0]).is_scalar() => one_value(builder.math(Math::Mul, args)),
        _ => one_value(builder.math(math, args)),
    }
}

/// `mix(if_false, if_true, condition)`
pub(super) fn select(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    Ok(smallvec![checker.builder_for(call).select(call.value(2), call.value(1), call.value(0))])
}

/// The noise functions, which GLSL has defined as zero since 4.40.
pub(super) fn zero(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    Ok(smallvec![checker.builder_for(call).zero(call.result())])
}

pub(super) fn fixed_transform(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    let matrix = checker.read_built_in("gl_ModelViewProjectionMatrix", call.span)?;
    let vertex = checker.read_built_in("gl_Vertex", call.span)?;
    Ok(smallvec![checker.builder_for(call).math(Math::MatMul, &[matrix, vertex])])
}

pub(super) fn on_stream(checker: &mut Checker<'_>, call: &Call<'_>, op: Op) -> Checked<Values> {
    let stream = checker.expect_constant(checker.present(call.args[0].value)?, call.args[0].span, "the stream")?;
    Ok(checker.builder_for(call).values(op, &[stream.into()], &[]))
}
