//! Folds an operation whose arguments are all constants.
//!
//! On plain constants, whatever the evaluator takes gives a constant, and so does building, taking apart or choosing
//! between arrays and structs. If the host can specialize an argument, the result is a constant only where
//! `OpSpecConstantOp` can compute it in a SPIR-V 1.0 shader. Such a [`ConstantKind::Derived`] is one of:
//!
//! - arithmetic, logic, a shift or a comparison on integers or bools;
//! - a `Convert` between floats, or between integers and bools, which widens an integer only if it is signed;
//! - a `Select` of scalars or vectors, with a condition of the same shape;
//! - an `Extract` from a derived vector.

use smallvec::SmallVec;

use crate::eval::lane::{self, Lane};
use crate::eval::{self, MAX_LANES, Operand, Precision};
use crate::{Constant, ConstantKind, Constants, Math, Module, Numeric, Op, Scalar, Type, Types, Value};

/// The longest array of zeros that an insertion spells out.
const MAX_EXPANDED_ZEROS: u32 = 256;

/// One constant for each result.
pub type Folded = SmallVec<[Constant; 2]>;

type Parts = SmallVec<[Constant; 4]>;

/// The results of `op`, whose arguments and results have the types that it takes and gives.
#[inline]
pub fn fold(module: &mut Module, op: Op, args: &[Value], results: &[Type]) -> Option<Folded> {
    match *results {
        _ if !may_fold(op, args) => None,
        [ty] => Folder::new(module).single(op, args, ty).map(|result| SmallVec::from_buf_and_len([result; 2], 1)),
        _ => Folder::new(module).several(op, args, results),
    }
}

/// Like [`fold`], for an operation with one result.
#[inline]
pub(crate) fn fold_one(module: &mut Module, op: Op, args: &[Value], ty: Type) -> Option<Constant> {
    if may_fold(op, args) { Folder::new(module).single(op, args, ty) } else { None }
}

#[inline]
fn may_fold(op: Op, args: &[Value]) -> bool {
    args.iter().all(|arg| arg.as_constant().is_some()) && eval::can_evaluate(op)
}

fn constants_in(args: &[Value]) -> Parts {
    let mut constants = Parts::new();
    args.iter().filter_map(|arg| arg.as_constant()).for_each(|constant| constants.push(constant));
    constants
}

struct Folder<'a> {
    types: &'a Types,
    constants: &'a mut Constants,
}

impl<'a> Folder<'a> {
    fn new(module: &'a mut Module) -> Self {
        Self { types: &module.types, constants: &mut module.constants }
    }

    fn single(&mut self, op: Op, args: &[Value], ty: Type) -> Option<Constant> {
        self.on_scalars(op, args, ty).or_else(|| self.fold(op, &constants_in(args), ty))
    }

    /// No specialization constant has two results.
    fn several(&mut self, op: Op, args: &[Value], results: &[Type]) -> Option<Folded> {
        let args = constants_in(args);
        let is_plain = !args.iter().any(|&arg| self.constants.is_specialized(arg));
        (is_plain && !results.is_empty()).then(|| self.evaluate(op, &args, results))
    }

    /// The commonest case, such as `-0.5`, which needs no lists: one or two plain scalars give a scalar.
    fn on_scalars(&mut self, op: Op, args: &[Value], ty: Type) -> Option<Constant> {
        let (Op::Math(_) | Op::Convert | Op::Bitcast, 1 | 2) = (op, args.len()) else { return None };
        let result = ty.as_numeric().filter(|result| result.is_scalar())?;
        let scalar = |arg: Value| {
            let constant = arg.as_constant()?;
            let ConstantKind::Scalar(bits) = self.constants.kind(constant) else { return None };
            Some((self.numeric_of(constant), [bits]))
        };
        let (first, last, mut out) = (scalar(args[0])?, scalar(args[args.len() - 1])?, [0]);
        let operands = [&first, &last].map(|(ty, lanes)| Operand { ty: *ty, lanes });
        eval::evaluate(op, &operands[..args.len()], result.scalar, Precision::AsTyped, &mut out);
        Some(self.constants.intern(ty, ConstantKind::Scalar(out[0])))
    }

    fn fold(&mut self, op: Op, args: &[Constant], ty: Type) -> Option<Constant> {
        let index = |arg| self.constants.as_integer(arg).map(|index| u32::try_from(index).unwrap_or(u32::MAX));
        Some(match (op, args) {
            (Op::Construct, _) => self.construct(ty, args),
            (Op::Extract(index), &[whole]) => self.extract(whole, index, ty),
            (Op::Insert(index), &[whole, part]) => self.insert(whole, index, part)?,
            (Op::ExtractDynamic, &[whole, at]) => self.extract(whole, index(at)?, ty),
            (Op::InsertDynamic, &[whole, part, at]) => self.insert(whole, index(at)?, part)?,
            (Op::Shuffle(lanes), _) => {
                let all = self.components(args);
                let chosen: Option<Parts> = lanes.iter().map(|&lane| all.get(usize::from(lane)).copied()).collect();
                self.constants.composite(ty, &chosen?)
            }
            (Op::Select | Op::MaskIf, &[condition, a, b]) if self.constants.as_bool(condition).is_some() => {
                if self.constants.is_zero(condition) { b } else { a }
            }
            _ if args.iter().any(|&arg| self.constants.is_specialized(arg)) => self.specialized(op, args, ty)?,
            _ => self.evaluate(op, args, &[ty])[0],
        })
    }

    fn numeric_of(&self, constant: Constant) -> Numeric {
        self.constants.ty(constant).as_numeric().expect("a numeric constant")
    }

    fn construct(&mut self, ty: Type, parts: &[Constant]) -> Constant {
        if ty.as_numeric().is_some_and(|vector| vector.is_vector() && parts.len() != vector.rows.into()) {
            let components = self.components(parts);
            return self.constants.composite(ty, &components);
        }
        self.constants.composite(ty, parts)
    }

    /// The components of scalars and vectors, end to end.
    fn components(&mut self, values: &[Constant]) -> SmallVec<[Constant; 8]> {
        let mut all = SmallVec::new();
        for &value in values {
            match self.numeric_of(value).element() {
                Some((part, count)) => all.extend((0..count).map(|i| self.extract(value, i.into(), part.into()))),
                None => all.push(value),
            }
        }
        all
    }

    /// A part that is out of range is zero.
    fn extract(&mut self, whole: Constant, index: u32, ty: Type) -> Constant {
        match self.constants.kind(whole) {
            ConstantKind::Derived { .. } if Some(index) < self.types.part_count(self.constants.ty(whole)) => {
                self.derive(Op::Extract(index), &[whole], ty)
            }
            _ => self.constants.part(self.types, whole, index).unwrap_or_else(|| self.constants.zero(ty)),
        }
    }

    fn insert(&mut self, whole: Constant, index: u32, part: Constant) -> Option<Constant> {
        let ty = self.constants.ty(whole);
        let is_zero = self.constants.kind(whole) == ConstantKind::Zero;
        if is_zero && self.constants.is_zero(part) {
            return Some(whole);
        }
        let count = self.types.part_count(ty)?;
        if is_zero && count > MAX_EXPANDED_ZEROS && self.types.as_array(ty).is_some() {
            return None;
        }
        let parts: Option<Parts> = (0..count)
            .map(|i| Some(if i == index { part } else { self.extract(whole, i, self.types.part(ty, i)?) }))
            .collect();
        Some(self.constants.composite(ty, &parts?))
    }

    /// `op` on plain numeric constants.
    fn evaluate(&mut self, op: Op, args: &[Constant], results: &[Type]) -> Folded {
        let mut lanes = SmallVec::new();
        args.iter().for_each(|&arg| flatten(self.constants, arg, &mut lanes));
        let mut rest = &lanes[..];
        let operands: SmallVec<[Operand<'_>; 4]> = (args.iter().map(|&arg| self.numeric_of(arg)))
            .map(|ty| Operand {
                ty,
                lanes: rest.split_off(..ty.components().into()).expect("a lane for each component"),
            })
            .collect();
        let results: SmallVec<[Numeric; 2]> = results.iter().filter_map(|ty| ty.as_numeric()).collect();
        let mut out = [0; MAX_LANES];
        let out = &mut out[..results.iter().map(|ty| usize::from(ty.components())).sum()];
        eval::evaluate(op, &operands, results[0].scalar, Precision::AsTyped, out);
        let mut out = out.iter().copied();
        results.iter().map(|&ty| self.assemble(ty, &mut out)).collect()
    }

    fn assemble(&mut self, ty: Numeric, lanes: &mut impl Iterator<Item = Lane>) -> Constant {
        let Some((element, count)) = ty.element() else {
            return self.constants.intern(ty.into(), ConstantKind::Scalar(lanes.next().unwrap_or(0)));
        };
        let parts: Parts = (0..count).map(|_| self.assemble(element, lanes)).collect();
        self.constants.composite(ty.into(), &parts)
    }

    fn derive(&mut self, op: Op, args: &[Constant], ty: Type) -> Constant {
        let defaults: Parts = args.iter().map(|&arg| self.constants.default_of(arg)).collect();
        let default = self.evaluate(op, &defaults, &[ty])[0];
        if defaults[..] == *args {
            default
        } else {
            self.constants.intern(ty, ConstantKind::Derived { op, args, default })
        }
    }

    /// `op` on constants of which some are specialized.
    fn specialized(&mut self, op: Op, args: &[Constant], ty: Type) -> Option<Constant> {
        use Math::*;
        let (from, to) = (self.numeric_of(args[0]), ty.as_numeric().filter(|to| !to.is_matrix())?);
        match op {
            Op::Select | Op::MaskIf if from.rows != to.rows => {
                let condition =
                    self.constants.composite(Type::vector(Scalar::Bool, to.rows), &[args[0]; 4][..to.rows.into()]);
                Some(self.derive(Op::Select, &[condition, args[1], args[2]], ty))
            }
            Op::Select | Op::MaskIf => Some(self.derive(Op::Select, args, ty)),
            Op::Convert => self.specialized_conversion(args[0], from, to),
            _ if from.scalar.is_float() => None,
            Op::Bitcast if to.scalar.is_integer() && from.rows == to.rows => Some(self.derive(Op::Convert, args, ty)),
            Op::Math(Neg | Add | Sub | Mul | Div | Mod | Not | And | Or | Xor | Shl | Shr) => {
                Some(self.derive(op, args, ty))
            }
            Op::Math(Eq | Ne | Lt | Le | Gt | Ge) => Some(self.derive(op, args, ty)),
            Op::Math(Any | All) => {
                let combine = Op::Math(if op == Op::Math(Any) { Or } else { And });
                self.components(args).into_iter().reduce(|a, b| self.derive(combine, &[a, b], ty))
            }
            _ => None,
        }
    }

    fn specialized_conversion(&mut self, value: Constant, from: Numeric, to: Numeric) -> Option<Constant> {
        let (source, target, ty) = (from.scalar, to.scalar, to.into());
        if source == Scalar::Bool && target.is_float() {
            let choices = [value, self.constants.filled(ty, 1.0), self.constants.zero(ty)];
            return Some(self.derive(Op::Select, &choices, ty));
        }
        if source.is_unsigned() && target.is_integer() && source.bytes() < target.bytes() {
            // `OpUConvert` came with SPIR-V 1.4: extend the sign, then clear what that added.
            let signed = self.derive(Op::Convert, &[value], from.with_scalar(source.as_integer(true)).into());
            let extended = self.derive(Op::Convert, &[signed], ty);
            let mask = self.assemble(to, &mut std::iter::repeat(lane::wrap(lane::wrap(Lane::MAX, source), target)));
            return Some(self.derive(Op::Math(Math::And), &[extended, mask], ty));
        }
        (source.is_float() == target.is_float()).then(|| self.derive(Op::Convert, &[value], ty))
    }
}

fn flatten(constants: &Constants, constant: Constant, lanes: &mut SmallVec<[Lane; 2 * MAX_LANES]>) {
    match constants.kind(constant) {
        ConstantKind::Scalar(bits) => lanes.push(bits),
        ConstantKind::Composite(parts) => parts.iter().for_each(|&part| flatten(constants, part, lanes)),
        _ => unreachable!("a plain numeric constant is spelt out"),
    }
}
