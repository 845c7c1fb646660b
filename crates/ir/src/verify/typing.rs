//! The types that each operation takes and gives.

use smallvec::SmallVec;

use super::{Checked, image, intrinsic, require};
use crate::Scalar::{Bool, F32, U32};
use crate::{
    ArrayLength, AtomicOp, Contents, Function, ImageType, ImageUse, InterpolateAt, Module, Numeric, Op, Space, Type,
    TypeKind, Types, Value,
};

pub(super) type TypeList = SmallVec<[Type; 6]>;

pub(super) const WRONG_TYPES: &str = "the operation does not take or give these types";

/// Whether values of this type can be copied freely.
pub(super) fn is_data(types: &Types, ty: Type) -> bool {
    !types.contents(ty).intersects(Contents::OPAQUE | Contents::POINTER | Contents::RUNTIME_ARRAY)
}

/// `ty`, if it is a scalar or a vector.
pub(super) fn lanes(ty: Type) -> Option<Numeric> {
    ty.as_numeric().filter(|numeric| !numeric.is_matrix())
}

pub(super) fn is_integers(ty: Type, count: u8) -> bool {
    lanes(ty).is_some_and(|ty| ty.scalar.is_integer() && ty.rows == count)
}

fn is_floats(ty: Type) -> bool {
    lanes(ty).is_some_and(|ty| ty.scalar.is_float())
}

fn is_vector_of(vector: Type, component: Type) -> bool {
    vector.as_numeric().is_some_and(|vector| vector.is_vector() && component == vector.component().into())
}

/// Whether `condition` can choose between two values of type `ty`.
fn chooses(condition: Type, ty: Type) -> bool {
    condition == Type::BOOL || lanes(ty).is_some_and(|ty| condition == ty.with_scalar(Bool).into())
}

/// The type of the derivative of a `y` by an `x`.
fn derivative(y: Type, x: Type) -> Option<Type> {
    let (y, x) = (lanes(y)?, lanes(x)?);
    let shape = if y.is_scalar() { x } else { Numeric { columns: x.rows, ..y } };
    (y.scalar.is_float() && x.scalar.is_float()).then_some(shape.into())
}

#[derive(Clone, Copy)]
pub(super) struct Typing<'a> {
    pub(super) module: &'a Module,
    pub(super) function: &'a Function,
}

impl Typing<'_> {
    pub(super) fn types_of(self, values: &[Value]) -> TypeList {
        values.iter().map(|&value| self.module.type_of(self.function, value)).collect()
    }

    /// For any operation but a region or a terminator.
    pub(super) fn check(self, op: Op, args: &[Value], results: &[Type]) -> Checked {
        let types = self.types_of(args);
        if let Op::Image(op) = op {
            return image::check(self.module, op, args, &types, results);
        }
        if let Op::Intrinsic(op) = op {
            return intrinsic::check(self.module, op.row(), args, &types, results);
        }
        let on_memory = || self.fits_memory(op, args, &types, results);
        require(self.fits_values(op, &types, results).or_else(on_memory) == Some(true), WRONG_TYPES)?;
        self.check_origins(op, args, &types)
    }

    fn is_data(self, ty: Type) -> bool {
        is_data(&self.module.types, ty)
    }

    /// The type of a part that is surely there.
    fn part(self, whole: Type, index: u32) -> Option<Type> {
        let types = &self.module.types;
        types.part(whole, index).filter(|_| types.part_count(whole).is_none_or(|count| index < count))
    }

    /// Whether the types suit an operation on values. Other operations give `None`.
    fn fits_values(self, op: Op, args: &[Type], results: &[Type]) -> Option<bool> {
        Some(match (op, args, results) {
            (Op::Math(math), ..) => {
                let args: Option<SmallVec<[Numeric; 4]>> = args.iter().map(|ty| ty.as_numeric()).collect();
                math.results(&args?)?.types().eq(results.iter().copied())
            }
            (Op::Convert, &[from], &[to]) => lanes(from)?.rows == lanes(to)?.rows,
            (Op::Bitcast, &[from], &[to]) => {
                let bytes =
                    |ty| lanes(ty).filter(|ty| ty.scalar != Bool).map(|ty| ty.scalar.bytes() * u32::from(ty.rows));
                bytes(from)? == bytes(to)?
            }
            (Op::Select | Op::MaskIf, &[condition, a, b], &[ty]) => {
                [a, b] == [ty; 2] && self.is_data(ty) && chooses(condition, ty)
            }
            (Op::Construct, _, &[ty]) => self.is_data(ty) && self.constructs(args, ty)?,
            (Op::Extract(index), &[whole], &[part]) => self.part(whole, index)? == part,
            (Op::Insert(index), &[whole, part], &[ty]) => {
                whole == ty && self.is_data(ty) && self.part(ty, index)? == part
            }
            (Op::Shuffle(chosen), [_] | [_, _], &[ty]) => {
                let component = lanes(ty).filter(|ty| usize::from(ty.rows) == chosen.len())?.component().into();
                let available: u8 = args.iter().filter_map(|&arg| lanes(arg)).map(|arg| arg.rows).sum();
                args.iter().chain(results).all(|&vector| is_vector_of(vector, component))
                    && chosen.iter().all(|&lane| lane < available)
            }
            (Op::ExtractDynamic, &[vector, index], &[part]) => is_vector_of(vector, part) && is_integers(index, 1),
            (Op::InsertDynamic, &[vector, part, index], &[ty]) => {
                vector == ty && is_vector_of(vector, part) && is_integers(index, 1)
            }
            (Op::CombineSampler, &[image, sampler], &[ty]) => {
                match [image, sampler, ty].map(|ty| self.module.types.kind(ty)) {
                    [TypeKind::Image(image), TypeKind::Sampler { .. }, TypeKind::SampledImage(combined)] => {
                        image.usage == ImageUse::Sampled && combined == ImageType { shadow: combined.shadow, ..image }
                    }
                    _ => false,
                }
            }
            (Op::Derivative(..), &[from], &[to]) => from == to && lanes(to)?.scalar == F32,
            (Op::Print(_), _, []) => args.iter().all(|&ty| self.is_data(ty)),
            (Op::Vote(_), &[Type::BOOL], &[Type::BOOL]) => true,
            (Op::ControlBarrier | Op::MemoryBarrier(..) | Op::Demote, [], []) => true,
            (Op::EmitVertex | Op::EndPrimitive, [] | [_], []) => args.iter().all(|&stream| is_integers(stream, 1)),
            (Op::Call(callee), ..) => {
                let function = Some(&self.module.functions[callee]).filter(|callee| callee.has_body())?;
                Self { function, ..self }.types_of(function.params(function.body()))[..] == *args
                    && function.result_types == results
            }
            (Op::DtSample, &[Type::F32, Type::F32, pixel, Type::U32], &[Type::F32]) => pixel == Type::vector(U32, 2),
            (Op::Watch(_) | Op::NoGrad | Op::SyncGrad | Op::Tag { .. }, &[from], &[to]) => {
                from == to && self.is_data(to)
            }
            (Op::Gradient, &[y, x], &[by_x]) => derivative(y, x)? == by_x,
            (Op::GradLight, &[y, position, direction], _) => {
                [derivative(y, position)?, derivative(y, direction)?] == results
            }
            _ => return None,
        })
    }

    fn constructs(self, parts: &[Type], ty: Type) -> Option<bool> {
        if let Some(vector) = ty.as_numeric().filter(|ty| ty.is_vector()) {
            let rows =
                |&part| lanes(part).filter(|part| part.scalar == vector.scalar).map(|part| usize::from(part.rows));
            return Some(parts.iter().map(rows).sum::<Option<usize>>()? == vector.rows.into());
        }
        let types = &self.module.types;
        let count = match types.as_cooperative(ty) {
            Some(_) => 1,
            None => types.part_count(ty).or_else(|| types.as_array(ty)?.1.default_count())?,
        };
        Some(count as usize == parts.len() && (0..).zip(parts).all(|(i, &part)| types.part(ty, i) == Some(part)))
    }

    /// Like [`fits_values`](Self::fits_values), for the operations on pointers.
    fn fits_memory(self, op: Op, values: &[Value], args: &[Type], results: &[Type]) -> Option<bool> {
        let types = &self.module.types;
        let pointer = match op {
            Op::Variable(_) => results.first(),
            Op::MaskStore => args.last(),
            _ => args.first(),
        };
        let (space, pointee) = types.as_pointer(*pointer?)?;
        let is_whole = space != Space::Texel && !types.contents(pointee).contains(Contents::RUNTIME_ARRAY);
        Some(match (op, args, results) {
            (Op::Variable(_), [], [_]) => space == Space::Function && self.is_data(pointee),
            (Op::Access, _, &[ty]) => {
                let referent = values[0].as_global().filter(|_| space == Space::Device);
                let step = |whole, (position, (&index, &ty))| {
                    let by_address = position == 1 && referent.is_some();
                    let suits = if by_address { types.as_reference(ty) == referent } else { is_integers(ty, 1) };
                    self.indexed(whole, index).filter(|_| suits)
                };
                types.as_pointer(ty)? == (space, values.iter().zip(args).enumerate().skip(1).try_fold(pointee, step)?)
            }
            (Op::Load | Op::WatchMemory(_), [_], &[ty]) | (Op::Store, &[_, ty], []) => is_whole && ty == pointee,
            (Op::MaskStore, &[condition, ty, _], []) => is_whole && ty == pointee && chooses(condition, ty),
            (Op::RuntimeLength, [_], &[Type::U32]) => {
                types.as_array(types.as_struct(pointee)?.members.last()?.ty)?.1 == ArrayLength::Runtime
            }
            (Op::Atomic(atomic), [_, rest @ ..], _) => {
                let (operands, ordering) = rest.split_at_checked(atomic.operands())?;
                let Numeric { scalar, rows, .. } = lanes(pointee)?;
                ((rows == 1 || scalar == crate::Scalar::F16)
                    && (scalar.is_integer() || (scalar.is_float() && atomic.takes_floats())))
                    && operands.iter().all(|&operand| operand == pointee)
                    && (ordering.is_empty() || *ordering == [Type::U32; 3][..atomic.ordering()])
                    && *results == [pointee][..usize::from(atomic != AtomicOp::Store)]
            }
            (Op::TexelPointer, &[_, coordinate, sample], &[ty]) => {
                let image = types.as_image(pointee).filter(|image| image.usage != ImageUse::Sampled)?;
                is_integers(coordinate, image.coordinates())
                    && is_integers(sample, 1)
                    && types.as_pointer(ty)? == (Space::Texel, image.atomic_type())
            }
            (Op::Interpolate(at), [_, place @ ..], &[ty])
                if space == Space::Input && ty == pointee && is_floats(ty) =>
            {
                match at {
                    InterpolateAt::Centroid => place.is_empty(),
                    InterpolateAt::Sample => matches!(*place, [sample] if is_integers(sample, 1)),
                    InterpolateAt::Offset => place == [Type::vector(F32, 2)],
                }
            }
            _ => return None,
        })
    }

    fn indexed(self, whole: Type, index: Value) -> Option<Type> {
        let types = &self.module.types;
        let member =
            if types.as_struct(whole).is_some() { self.module.integer_of(index)?.try_into().ok()? } else { 0 };
        types.part(whole, member)
    }

    /// The rules on where well-typed arguments point, or come from.
    fn check_origins(self, op: Op, args: &[Value], types: &[Type]) -> Checked {
        let points_to = |arg: usize, wanted: &dyn Fn(Space) -> bool| {
            self.module.types.as_pointer(types[arg]).is_some_and(|(space, _)| wanted(space))
        };
        let producer =
            |value| self.function.producer(value).map(|inst| (self.function[inst].op, self.function.args(inst)));
        let is_shared = |space| self.module.entry.stage.shares(space);
        match op {
            Op::Store => require(!points_to(0, &Space::is_read_only), "the memory is read-only"),
            Op::Atomic(_) => require(points_to(0, &is_shared), "no other invocation sees the memory"),
            Op::MaskStore => require(points_to(2, &is_shared), "no other invocation sees the memory"),
            Op::EmitVertex | Op::EndPrimitive => {
                require(args.iter().all(|stream| stream.as_constant().is_some()), "the stream is not a constant")
            }
            Op::WatchMemory(_) => {
                let base = if let Some((Op::Access, &[base, ..])) = producer(args[0]) { base } else { args[0] };
                require(base.as_global().is_some(), "the pointer is neither a global nor one access into it")
            }
            Op::Gradient | Op::GradLight => {
                // Until SSA is built, a watched value passes through its variable. After that it is merged or
                // undefined where a `case` jumps over its declaration, which differentiation reports.
                let is_source = |op: Op| matches!(op, Op::Watch(_) | Op::WatchMemory(_) | Op::Load) || op.is_region();
                let is_watched = |&x| producer(x).is_none_or(|(op, _)| is_source(op));
                require(args[1..].iter().all(is_watched), "the variable is not the result of a watch")
            }
            _ => Ok(()),
        }
    }
}
