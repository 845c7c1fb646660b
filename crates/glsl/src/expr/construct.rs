//! Constructors.

use seedance_grammar::ast::{Dimension, ExprId, ExprKind, Ident};
use seedance_ir::{
    ArrayLength, Builder, Contents, ImageType, ImageUse, Lanes, Numeric, Op, RayType, Type, TypeKind, Value, Values,
};
use seedance_source::Span;
use smallvec::SmallVec;

use super::{Operand, Precision, Rvalue};
use crate::checker::{Checked, Checker, check_all, check_few, counted};
use crate::codes;
use crate::features::V120;
use crate::scope::Symbol;
use crate::types::MAX_ELEMENTS;

type Rvalues = SmallVec<[Rvalue; 16]>;

impl Checker<'_> {
    /// The type that `id` spells, such as `vec3` or `S[2][]`, or `None` if it is not a type at all.
    pub(crate) fn type_in_expression(&mut self, id: ExprId) -> Option<Checked<Type>> {
        let (mut base, mut dimensions) = (id, SmallVec::<[Dimension; 2]>::new());
        while let ExprKind::Index(inner, size) = self.tree.exprs[base].kind {
            dimensions.push(Dimension { size, span: self.span_of(base) });
            base = inner;
        }
        let symbol = match self.tree.exprs[base].kind {
            ExprKind::Name(name) => self.use_name(Ident { name, span: self.span_of(base) })?,
            ExprKind::Generic(..) => match self.generic_type(base) {
                Ok(ty) => Symbol::Type(ty),
                Err(reported) => return Some(Err(reported)),
            },
            _ => return None,
        };
        match symbol {
            Symbol::Type(ty) => {
                Some(dimensions.into_iter().try_fold(ty, |element, dimension| self.array_of(element, dimension)))
            }
            Symbol::Void => Some(self.misplaced_void(self.span_of(id))),
            _ => None,
        }
    }

    #[inline(never)]
    pub(super) fn construct(&mut self, ty: Type, args: &[ExprId], span: Span) -> Checked<Rvalue> {
        if let TypeKind::SampledImage(image) = self.module.types.kind(ty) {
            return self.combine_sampler(ty, image, args, span);
        }
        let mut values = Rvalues::new();
        check_few(args.iter().map(|&arg| self.rvalue(arg)), &mut values)?;
        if values.is_empty() {
            return self.bad_constructor(ty, span, "it needs at least one argument".to_owned());
        }
        if let [only] = values[..]
            && (only.ty.as_numeric().is_none() || ty.as_numeric().is_none())
            && let Some(converted) = self.convert_reference(only, ty, span)
        {
            return Ok(converted);
        }
        match ty.as_numeric() {
            Some(numeric) => self.construct_numeric(numeric, args, &values, span),
            None => self.construct_compound(ty, args, &values, span),
        }
    }

    #[inline(never)]
    fn construct_compound(&mut self, ty: Type, args: &[ExprId], values: &[Rvalue], span: Span) -> Checked<Rvalue> {
        match self.module.types.kind(ty) {
            TypeKind::Reference(_) => {
                self.bad_constructor(ty, span, "it takes another reference, a `uint64_t` or a `uvec2`".to_owned())
            }
            TypeKind::Abstract(_) => self.construct_abstract(ty, values, span),
            TypeKind::Ray(RayType::AccelerationStructure) => match self.structure_at(ty, values, span) {
                Some(structure) => Ok(structure),
                None => self.bad_constructor(ty, span, "it takes an address: a `uint64_t` or a `uvec2`".to_owned()),
            },
            TypeKind::Ray(_) => self.bad_constructor(ty, span, "declare a variable of this type".to_owned()),
            _ if self.module.types.contents(ty).contains(Contents::OPAQUE) => {
                self.bad_constructor(ty, span, "samplers and images come only from uniforms".to_owned())
            }
            kind => {
                if matches!(kind, TypeKind::Array(..)) {
                    self.require(V120, span, "array constructors");
                }
                let ty = self.sized_for(ty, values.len(), values[0].ty);
                self.check_part_count(ty, values.len(), "argument", span)?;
                let parts = values.iter().zip(args).enumerate().map(|(index, (&value, &arg))| {
                    let part = self.present(self.module.types.part(ty, index as u32))?;
                    self.coerce(value, part, self.span_of(arg))
                });
                let parts: Rvalues = check_all(parts)?;
                Ok(self.assemble(ty, &parts, span))
            }
        }
    }

    /// `ty`, with any sizes that it leaves out taken from its `count` elements, the first of which is a `first`.
    pub(super) fn sized_for(&mut self, ty: Type, count: usize, first: Type) -> Type {
        let Some((element, length)) = self.module.types.as_array(ty) else { return ty };
        let element = self.sized_like(element, first);
        self.module
            .types
            .array(element, if length == ArrayLength::Runtime { ArrayLength::Fixed(count as u32) } else { length })
    }

    /// `ty`, with any sizes that it leaves out taken from `model`.
    pub(super) fn sized_like(&mut self, ty: Type, model: Type) -> Type {
        match (self.module.types.as_array(ty), self.module.types.as_array(model)) {
            (Some((element, length)), Some((model_element, model_length))) => {
                let element = self.sized_like(element, model_element);
                self.module.types.array(element, if length == ArrayLength::Runtime { model_length } else { length })
            }
            _ => ty,
        }
    }

    pub(super) fn check_part_count(&mut self, ty: Type, given: usize, noun: &str, span: Span) -> Checked<()> {
        match self.module.types.part_count(ty) {
            _ if self.damaged_structs.contains(&ty) => Err(self.reported()),
            _ if given > MAX_ELEMENTS => {
                self.fail(codes::LIMIT.at(span, format!("a constructor may have at most {MAX_ELEMENTS} elements")))
            }
            Some(needed) if needed as usize == given => Ok(()),
            Some(needed) => {
                self.bad_constructor(ty, span, format!("expected {}, found {given}", counted(needed as usize, noun)))
            }
            None => self.bad_constructor(ty, span, "its number of elements is not known at compile time".to_owned()),
        }
    }

    /// A composite from parts that have exactly the right types.
    pub(super) fn assemble(&mut self, ty: Type, parts: &[Rvalue], span: Span) -> Rvalue {
        let values: Values = parts.iter().map(|part| part.value).collect();
        let value = self.at(span).construct(ty, &values);
        self.typed(value, greatest_precision(parts))
    }

    pub(crate) fn bad_constructor<T>(&mut self, ty: Type, span: Span, reason: String) -> Checked<T> {
        self.fail(codes::BAD_CONSTRUCTOR.at(span, format!("cannot construct `{}`", self.type_name(ty))).label(reason))
    }

    fn construct_numeric(
        &mut self,
        target: Numeric,
        args: &[ExprId],
        values: &[Rvalue],
        span: Span,
    ) -> Checked<Rvalue> {
        let (needed, mut given) = (usize::from(target.components()), 0);
        for (value, &arg) in values.iter().zip(args) {
            self.check_has_conversion(value.ty, target.scalar, self.span_of(arg))?;
            let reason = match value.ty.as_numeric() {
                None => format!("`{}` is not a scalar, a vector or a matrix", self.type_name(value.ty)),
                Some(_) if given >= needed => format!("it already has its {}", counted(needed, "component")),
                Some(part) if part.is_matrix() && target.is_matrix() && values.len() > 1 => {
                    "a matrix must be the only argument".to_owned()
                }
                Some(part) => {
                    given += usize::from(part.components());
                    continue;
                }
            };
            return self.bad_constructor(target.into(), self.span_of(arg), reason);
        }
        let only = if let [only] = values { only.ty.as_numeric() } else { None };
        let fills_all = only.is_some_and(|only| only.is_scalar() || (only.is_matrix() && target.is_matrix()));
        if given < needed && !fills_all {
            return self.bad_constructor(target.into(), span, format!("expected {needed} components, found {given}"));
        }
        let precision = greatest_precision(values).for_type(target.into());
        let builder = &mut self.with_precision(span, precision);
        let value = match only {
            Some(only) if fills_all && target.is_matrix() && only.is_scalar() => {
                diagonal(builder, target, values[0].value)
            }
            Some(_) if fills_all && target.is_matrix() => resize_matrix(builder, target, values[0].value),
            Some(_) if fills_all => {
                let scalar = builder.convert(values[0].value, target.scalar);
                builder.splat(scalar, target)
            }
            _ => gather(builder, target, values),
        };
        Ok(Rvalue { value, ty: target.into(), precision })
    }

    /// `sampler2D(texture, sampler)`
    #[inline(never)]
    fn combine_sampler(&mut self, ty: Type, image: ImageType, args: &[ExprId], span: Span) -> Checked<Rvalue> {
        let operands: SmallVec<[Operand; 2]> = check_all(args.iter().map(|&arg| self.operand(arg)))?;
        let texture =
            self.module.types.intern(TypeKind::Image(ImageType { shadow: false, usage: ImageUse::Sampled, ..image }));
        match &operands[..] {
            [Operand::Place(first), Operand::Place(second)]
                if first.stored == texture
                    && matches!(self.module.types.kind(second.stored), TypeKind::Sampler { .. }) =>
            {
                let (texture, sampler) = (self.load(first, span), self.load(second, span));
                let value = self.at(span).value(Op::CombineSampler, &[texture.value, sampler.value], ty);
                Ok(Rvalue { value, ty, precision: texture.precision })
            }
            _ => self.bad_constructor(ty, span, format!("it takes a `{}` and a `sampler`", self.type_name(texture))),
        }
    }

    /// Whether `id` is the word `void`, as in `f(void)`.
    pub(super) fn is_void(&mut self, id: ExprId) -> bool {
        matches!(self.tree.exprs[id].kind, ExprKind::Name(name) if matches!(self.lookup(name), Some(Symbol::Void)))
    }

    pub(crate) fn as_ident(&self, id: ExprId) -> Option<Ident> {
        let expr = self.tree.exprs[id];
        if let ExprKind::Name(name) = expr.kind { Some(Ident { name, span: expr.span }) } else { None }
    }
}

fn greatest_precision(values: &[Rvalue]) -> Precision {
    values.iter().map(|value| value.precision).max().unwrap_or_default()
}

/// Fills `target` with the components of `values` in order, keeping vectors whole where they fit.
fn gather(builder: &mut Builder<'_>, target: Numeric, values: &[Rvalue]) -> Value {
    if values.iter().all(|value| value.ty == target.component().into()) {
        let mut column_of = |column: &[Rvalue]| {
            let parts = [0, 1, 2, 3].map(|row| column[(column.len() - 1).min(row)].value);
            join(builder, target.column(), &parts[..column.len()])
        };
        if !target.is_matrix() {
            return column_of(values);
        }
        let columns: Values = values.chunks(target.rows.into()).map(column_of).collect();
        return join(builder, target, &columns);
    }
    let (mut columns, mut pieces, mut filled) = (Values::new(), Values::new(), 0);
    for value in values {
        let shape = builder.numeric_of(value.value);
        for column in 0..shape.columns {
            let mut taken = 0;
            while taken < shape.rows && columns.len() < target.columns.into() {
                let source = if shape.is_matrix() { builder.extract(value.value, column.into()) } else { value.value };
                let count = (shape.rows - taken).min(target.rows - filled);
                let piece = builder.swizzle(source, (taken..taken + count).collect());
                pieces.push(builder.convert(piece, target.scalar));
                (taken, filled) = (taken + count, filled + count);
                if filled == target.rows {
                    columns.push(join(builder, target.column(), &pieces));
                    pieces.clear();
                    filled = 0;
                }
            }
        }
    }
    join(builder, target, &columns)
}

fn join(builder: &mut Builder<'_>, ty: Numeric, parts: &[Value]) -> Value {
    if let [whole] = *parts { whole } else { builder.construct(ty.into(), parts) }
}

fn diagonal(builder: &mut Builder<'_>, target: Numeric, scalar: Value) -> Value {
    let (on, off) = (builder.convert(scalar, target.scalar), builder.zero(target.component().into()));
    let column = |column| {
        let parts: Values = (0..target.rows).map(|row| if row == column { on } else { off }).collect();
        builder.construct(target.column().into(), &parts)
    };
    let columns: Values = (0..target.columns).map(column).collect();
    builder.construct(target.into(), &columns)
}

/// The part of `matrix` that fits in `target`, and the identity around it.
fn resize_matrix(builder: &mut Builder<'_>, target: Numeric, matrix: Value) -> Value {
    let matrix = builder.convert(matrix, target.scalar);
    let source = builder.numeric_of(matrix);
    if source == target {
        return matrix;
    }
    let column = |column: u8| {
        let (mut parts, mut kept) = (Values::new(), 0);
        if column < source.columns {
            kept = source.rows.min(target.rows);
            let whole = builder.extract(matrix, column.into());
            parts.push(builder.swizzle(whole, Lanes::first(kept)));
        }
        parts
            .extend((kept..target.rows).map(|row| builder.filled(target.component().into(), f64::from(row == column))));
        join(builder, target.column(), &parts)
    };
    let columns: Values = (0..target.columns).map(column).collect();
    builder.construct(target.into(), &columns)
}
