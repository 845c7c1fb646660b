//! The table of derivatives: one [`Rule`] for each operation.
//!
//! In a formula, `A`, `B` and `C` are the arguments and `R` is the result. A rule reuses the result where it can.

mod composite;
mod geometry;
mod matrix;
mod piecewise;
mod texture;

use std::f64::consts::{LN_2, LOG2_E, PI};

use seedance_ir::{ImageAction, ImageOperands, Math, Op};

use super::formula::{A, B, C, Formula, R, Site, apply, number, unless_zero};
use super::tangents::Tangent;

pub(in crate::lighting) const SHARED_MEMORY: &str = "memory that other invocations see";

#[derive(Clone, Copy)]
pub(in crate::lighting) enum Rule {
    /// The partial derivative of the first result by each argument.
    Partials(fn() -> Vec<Formula>),
    /// Works out the tangent of the first result.
    Custom(fn(&mut Site<'_, '_>) -> Option<Tangent>),
    /// The results change only in steps, if at all.
    Constant,
    /// Takes no floats, but may pass on the bits of one.
    Integer,
    /// Has no derivative. The words name it in the error.
    Refused(&'static str),
    /// Is turned into plain code before it is differentiated.
    Lowered,
    /// Moves values without computing; the sweep moves their tangents alongside.
    Transport,
}

use Rule::{Constant, Custom, Integer, Lowered, Partials, Refused, Transport};

pub(in crate::lighting) fn rule(op: Op) -> Rule {
    match op {
        Op::Math(op) => math_rule(op),
        Op::Convert => Custom(composite::convert),
        Op::Bitcast => Refused("a bit cast"),
        Op::Select => Custom(|site| site.choose(A, site.inputs[1], site.inputs[2])),
        Op::Construct => Custom(composite::construct),
        Op::Extract(_) => Custom(composite::extract),
        Op::Insert(_) => Custom(composite::insert),
        Op::Shuffle(_) => Custom(composite::shuffle),
        Op::ExtractDynamic | Op::InsertDynamic => Custom(composite::rearrange),
        Op::Watch(_) | Op::Tag { .. } => Custom(|site| site.inputs[0]),
        Op::Derivative(..) => Custom(texture::screen_derivative),
        Op::Image(image) => match image.action {
            _ if image.operands.contains(ImageOperands::MIN_LOD) => Refused("a lookup with a clamped level"),
            ImageAction::Sample | ImageAction::SampleProjected => Custom(texture::lookup),
            ImageAction::Gather | ImageAction::Fetch => Constant,
            ImageAction::Size | ImageAction::Levels | ImageAction::Samples => Constant,
            ImageAction::QueryLod => Refused("a level-of-detail query"),
            ImageAction::Read | ImageAction::Write => Refused(SHARED_MEMORY),
        },
        Op::Interpolate(_) => Refused("the offset of an interpolation"),
        Op::Print(_) => Constant,
        Op::Intrinsic(intrinsic) => Refused(intrinsic.noun()),
        Op::Atomic(_) => Refused(SHARED_MEMORY),
        Op::Gradient | Op::GradLight | Op::SyncGrad | Op::MaskIf | Op::MaskStore | Op::DtSample => Lowered,
        Op::NoGrad | Op::Vote(_) | Op::RuntimeLength => Constant,
        Op::Variable(_) | Op::Access | Op::TexelPointer | Op::CombineSampler => Constant,
        Op::ControlBarrier | Op::MemoryBarrier(..) | Op::EmitVertex | Op::EndPrimitive | Op::Demote => Constant,
        Op::Load | Op::Store | Op::WatchMemory(_) | Op::Call(_) => Transport,
        Op::If { .. } | Op::Loop { .. } | Op::Switch(_) | Op::Exit(_) => Transport,
    }
}

fn math_rule(op: Math) -> Rule {
    use Math::*;
    match op {
        Neg => Partials(|| vec![number(-1.0)]),
        Add => Partials(|| vec![number(1.0), number(1.0)]),
        Sub => Partials(|| vec![number(1.0), number(-1.0)]),
        Mul => Partials(|| vec![B, A]),
        Div => Custom(piecewise::divide),
        Mod => Partials(|| vec![number(1.0), -apply(Floor, [A / B])]),
        Fma => Partials(|| vec![B, A, number(1.0)]),
        Mix => Partials(|| vec![1.0 - C, C, B - A]),

        Radians => Partials(|| vec![number(PI / 180.0)]),
        Degrees => Partials(|| vec![number(180.0 / PI)]),
        Sin => Partials(|| vec![apply(Cos, [A])]),
        Cos => Partials(|| vec![-apply(Sin, [A])]),
        Tan => Partials(|| vec![1.0 + R * R]),
        Asin => Partials(|| vec![inverse_root(1.0 - A * A)]),
        Acos => Partials(|| vec![-inverse_root(1.0 - A * A)]),
        Atan => Partials(|| vec![1.0 / (1.0 + A * A)]),
        Atan2 => Partials(|| vec![B * reciprocal(A * A + B * B), -A * reciprocal(A * A + B * B)]),
        Sinh => Partials(|| vec![apply(Cosh, [A])]),
        Cosh => Partials(|| vec![apply(Sinh, [A])]),
        Tanh => Partials(|| vec![1.0 - R * R]),
        Asinh => Partials(|| vec![apply(InverseSqrt, [A * A + 1.0])]),
        Acosh => Partials(|| vec![inverse_root(A * A - 1.0)]),
        Atanh => Partials(|| vec![reciprocal(1.0 - A * A)]),
        Pow => Custom(piecewise::power),
        Exp => Partials(|| vec![R]),
        Exp2 => Partials(|| vec![LN_2 * R]),
        Log => Partials(|| vec![reciprocal(A)]),
        Log2 => Partials(|| vec![LOG2_E * reciprocal(A)]),
        Sqrt => Partials(|| vec![0.5 * reciprocal(R)]),
        InverseSqrt => Custom(piecewise::inverse_sqrt),

        Abs => Partials(|| vec![apply(Sign, [A])]),
        Fract | Modf => Partials(|| vec![number(1.0)]),
        Frexp => Partials(|| vec![apply(Ldexp, [number(1.0), -Formula::Result(1)])]),
        Ldexp => Partials(|| vec![apply(Ldexp, [number(1.0), B])]),
        Min | Max | NanMin | NanMax => Custom(piecewise::extreme),
        Clamp | NanClamp => Custom(piecewise::clamp),
        SmoothStep => Custom(piecewise::smooth_step),
        Sign | Floor | Ceil | Trunc | Round | RoundEven | Step => Constant,
        Eq | Ne | Lt | Le | Gt | Ge | IsNan | IsInf | Any | All => Constant,

        Dot => Partials(|| vec![B, A]),
        Length => Partials(|| vec![A * reciprocal(R)]),
        Distance => Partials(|| vec![(A - B) * reciprocal(R), -(A - B) * reciprocal(R)]),
        Normalize => Custom(geometry::normalize),
        FaceForward => Custom(geometry::face_forward),
        Reflect => Custom(geometry::reflect),
        Refract => Custom(geometry::refract),

        Scale => Custom(|site| if site.shape().is_matrix() { matrix::product(site) } else { site.chain([B, A]) }),
        Cross | MatMul | OuterProduct => Custom(matrix::product),
        Transpose => Custom(composite::rearrange),
        Determinant => Custom(matrix::determinant),
        Inverse => Custom(matrix::inverse),

        Not | And | Or | Xor | Shl | Shr | AddCarry | SubBorrow | MulExtended => Integer,
        BitfieldExtract | BitfieldInsert | BitReverse | BitCount | FindLsb | FindMsb => Integer,
        PackUnorm2x16 | PackSnorm2x16 | PackUnorm4x8 | PackSnorm4x8 | PackHalf2x16 | PackDouble2x32 => {
            Refused("packing")
        }
        UnpackUnorm2x16 | UnpackSnorm2x16 | UnpackUnorm4x8 | UnpackSnorm4x8 | UnpackHalf2x16 | UnpackDouble2x32 => {
            Refused("unpacking")
        }
    }
}

/// Whether the rule of `op` looks at how this argument changes to find how this result does.
pub(in crate::lighting) fn follows(op: Op, argument: usize, result: usize) -> bool {
    match op {
        Op::Math(Math::Modf | Math::Frexp) => result == 0,
        Op::Math(Math::FaceForward) | Op::ExtractDynamic => argument == 0,
        Op::InsertDynamic => argument < 2,
        Op::Select | Op::Interpolate(_) => argument > 0,
        Op::Gradient => argument == 0,
        Op::Image(_) if result > 0 => false,
        Op::Image(image) => {
            [ImageOperands::COORDINATE, ImageOperands::LOD, ImageOperands::BIAS, ImageOperands::MIN_LOD]
                .into_iter()
                .any(|operand| image.position(operand) == Some(argument))
        }
        _ => true,
    }
}

fn reciprocal(x: Formula) -> Formula {
    unless_zero(x.clone(), 1.0 / x)
}

fn inverse_root(x: Formula) -> Formula {
    unless_zero(x.clone(), apply(Math::InverseSqrt, [x]))
}

#[cfg(test)]
mod tests {
    use seedance_ir::{Numeric, Scalar};

    use super::*;

    /// Whether `op` takes or gives floats, for any arguments made of a few types.
    fn handles_floats(op: Math) -> bool {
        let shapes = (1..=4).map(|lanes| (1, lanes)).chain([(2, 2)]);
        let types: Vec<_> = shapes
            .flat_map(|(columns, rows)| {
                [Scalar::F32, Scalar::F64, Scalar::U32].map(|s| Numeric::matrix(s, columns, rows))
            })
            .collect();
        types.iter().flat_map(|&a| types.iter().map(move |&b| [[a, b, b], [a, a, b]])).flatten().any(|args| {
            let is_float = |results: seedance_ir::MathResults| results.first.scalar.is_float();
            (1..=3)
                .filter_map(|count| op.results(&args[..count]))
                .any(|results| args[0].scalar.is_float() || is_float(results))
        })
    }

    #[test]
    fn every_operation_on_floats_has_a_rule_or_a_refusal() {
        for &op in Math::ALL {
            let is_stated = matches!(math_rule(op), Partials(_) | Custom(_) | Constant | Refused(_));
            assert!(is_stated || !handles_floats(op), "{} has neither", op.name());
        }
        assert!(handles_floats(Math::Refract) && handles_floats(Math::UnpackHalf2x16) && !handles_floats(Math::Xor));
    }

    #[test]
    fn only_steps_and_tests_count_as_constant() {
        let constant = Math::ALL.iter().filter(|&&op| matches!(math_rule(op), Constant)).map(|op| op.name());
        assert_eq!(
            constant.collect::<Vec<_>>().join(" "),
            "eq ne lt le gt ge is_nan is_inf any all sign floor ceil trunc round round_even step"
        );
    }
}
