//! The instructions on images.

use naga::{Expression, ImageQuery, Literal, MathFunction, SampleLevel, Statement, SwizzleComponent};
use seedance_ir::{Dim, ImageAction, ImageOp, ImageOperands, ImageType, Lanes, Op, Scalar, Type, Value};

use super::Expr;
use super::body::Body;
use crate::Language;
use crate::refusal::{Outcome, Refusal, refuse};

/// An instruction, with its image at hand.
struct Lookup<'a> {
    op: ImageOp,
    args: &'a [Value],
    ty: ImageType,
    image: Expr,
    /// naga has a texture that depths are compared with anywhere give single numbers everywhere.
    holds_depths: bool,
}

impl Lookup<'_> {
    fn operand(&self, operand: ImageOperands) -> Option<Value> {
        self.op.operand(self.args, operand)
    }
}

impl Body<'_, '_> {
    pub(super) fn image(&mut self, op: ImageOp, args: &[Value], results: &[Value]) -> Outcome<()> {
        let ty = self.shared.module.types.as_image(self.type_of(args[0])).expect("an image");
        if results.len() > 1 {
            return refuse("a lookup in a sparse texture");
        } else if op.operands.contains(ImageOperands::MIN_LOD) {
            return refuse("a lookup with a least level of detail");
        } else if op.operands.contains(ImageOperands::OFFSETS) {
            return refuse("`textureGatherOffsets`");
        } else if op.operands.contains(ImageOperands::LOD) && !ty.has_levels() {
            return refuse("a level of a storage image");
        }
        let pointer = self.descriptor(args[0], 0)?;
        let holds_depths = self.ir.root(pointer).as_global().is_some_and(|id| self.shared.survey.globals[id].compares);
        let lookup = Lookup { op, args, ty, image: self.place(pointer)?.pointer()?, holds_depths };
        let result = match op.action {
            ImageAction::Sample | ImageAction::Gather => self.sample(&lookup)?,
            ImageAction::Fetch | ImageAction::Read => self.fetch(&lookup)?,
            ImageAction::Size => self.size(&lookup)?,
            ImageAction::Levels => self.query(&lookup, ImageQuery::NumLevels)?,
            ImageAction::Samples => self.query(&lookup, ImageQuery::NumSamples)?,
            ImageAction::Write => {
                let ((coordinate, array_index), value) = (self.coordinate(ty, args[1])?, self.value(args[2])?);
                self.push(Statement::ImageStore { image: lookup.image, coordinate, array_index, value });
                return Ok(());
            }
            ImageAction::QueryLod => return refuse("`textureQueryLod`"),
            ImageAction::SampleProjected => unreachable!("projections are worked into the coordinate"),
        };
        self.bind(results[0], result);
        Ok(())
    }

    /// The pointer that `handle` was loaded from, or if it is combined, that its `half` was.
    fn descriptor(&self, handle: Value, half: usize) -> Outcome<Value> {
        match self.ir.producer(handle).map(|inst| (self.ir[inst].op, self.ir.args(inst))) {
            Some((Op::CombineSampler, halves)) => self.descriptor(halves[half], 0),
            Some((Op::Load, &[pointer])) => Ok(pointer),
            _ => refuse("this use of an image"),
        }
    }

    /// The point within a layer, and the layer.
    pub(super) fn coordinate(&mut self, ty: ImageType, coordinate: Value) -> Outcome<(Expr, Option<Expr>)> {
        let is_float = self.numeric_of(coordinate)?.scalar.is_float();
        let whole = self.value_as(coordinate, if is_float { Scalar::F32 } else { Scalar::I32 })?;
        if !ty.arrayed {
            return Ok((whole, None));
        }
        self.compute_once(whole);
        let axes = ty.dim.coordinates();
        let (point, mut layer) = (self.swizzle(whole, &Lanes::first(axes)), self.part(whole, axes.into()));
        if is_float {
            // Metal's layer is unsigned, so it is not clamped from below.
            let bounds = [self.math(MathFunction::Round, &[layer]), self.literal(Literal::F32(0.0))];
            let nearest = self.math(MathFunction::Max, &bounds);
            layer = self.cast(nearest, Scalar::I32)?;
        }
        Ok((point, Some(layer)))
    }

    fn operand_as(&mut self, lookup: &Lookup<'_>, operand: ImageOperands, scalar: Scalar) -> Outcome<Option<Expr>> {
        lookup.operand(operand).map(|value| self.value_as(value, scalar)).transpose()
    }

    fn sample(&mut self, lookup: &Lookup<'_>) -> Outcome<Expr> {
        let gather = (lookup.op.action == ImageAction::Gather).then(|| {
            let component = lookup.operand(ImageOperands::COMPONENT).and_then(|it| self.shared.module.integer_of(it));
            SwizzleComponent::XYZW[component.unwrap_or(0) as usize % 4]
        });
        if gather.is_none() && !lookup.ty.texel.is_float() {
            return Err(Refusal::new("sampling a texture of integers").help("use `texelFetch`"));
        }
        if lookup.operand(ImageOperands::OFFSET).is_some_and(|offset| offset.as_constant().is_none()) {
            return refuse("an offset that is not constant");
        }
        // Neither WGSL nor MSL has such a function, though naga would write a call of it.
        if lookup.ty.dim == Dim::D1
            && lookup.op.operands.contains(ImageOperands::OFFSET)
            && self.shared.language != Language::Hlsl
        {
            return refuse("an offset into a 1D texture");
        }
        let sampler = self.place(self.descriptor(lookup.args[0], 1)?)?.pointer()?;
        let (coordinate, array_index) = self.coordinate(lookup.ty, lookup.args[1])?;
        let depth_ref = self.operand_as(lookup, ImageOperands::REFERENCE, Scalar::F32)?;
        let sample = Expression::ImageSample {
            image: lookup.image,
            sampler,
            gather,
            coordinate,
            array_index,
            offset: self.operand_as(lookup, ImageOperands::OFFSET, Scalar::I32)?,
            level: self.level(lookup)?,
            depth_ref,
            clamp_to_edge: false,
        };
        let sample = self.add(sample);
        if gather.is_some() || depth_ref.is_some() { Ok(sample) } else { self.texel(lookup, sample) }
    }

    fn level(&mut self, lookup: &Lookup<'_>) -> Outcome<SampleLevel> {
        use ImageOperands as Operands;
        let module = self.shared.module;
        let has_derivatives = module.entry.has_derivatives() && lookup.op.action == ImageAction::Sample;
        let is_zero = |value: Value| value.as_constant().is_some_and(|constant| module.constants.is_zero(constant));
        let [lod, bias, x, y] =
            [Operands::LOD, Operands::BIAS, Operands::GRADIENT_X, Operands::GRADIENT_Y].map(|it| lookup.operand(it));
        let has_one_level = lookup.ty.shadow || lookup.op.action == ImageAction::Gather;
        Ok(match (lod, bias, x.zip(y)) {
            (None, None, None) if has_derivatives => SampleLevel::Auto,
            (None, None, None) => SampleLevel::Zero,
            (Some(lod), ..) if has_one_level && is_zero(lod) => SampleLevel::Zero,
            (_, _, Some((x, y))) if has_one_level && is_zero(x) && is_zero(y) => SampleLevel::Zero,
            _ if has_one_level => return refuse("a comparison or a gather with a level, a bias or gradients"),
            (Some(lod), ..) if lookup.holds_depths => SampleLevel::Exact(self.value_as(lod, Scalar::I32)?),
            (Some(lod), ..) => SampleLevel::Exact(self.value(lod)?),
            (_, Some(bias), _) if has_derivatives => SampleLevel::Bias(self.value(bias)?),
            (_, Some(_), _) => SampleLevel::Zero,
            (_, _, Some((x, y))) => SampleLevel::Gradient { x: self.value(x)?, y: self.value(y)? },
        })
    }

    fn fetch(&mut self, lookup: &Lookup<'_>) -> Outcome<Expr> {
        let (coordinate, array_index) = self.coordinate(lookup.ty, lookup.args[1])?;
        let sample = self.operand_as(lookup, ImageOperands::SAMPLE, Scalar::I32)?;
        let level = self.operand_as(lookup, ImageOperands::LOD, Scalar::I32)?;
        let level = level.or_else(|| lookup.ty.has_levels().then(|| self.literal(Literal::I32(0))));
        let fetched = self.add(Expression::ImageLoad { image: lookup.image, coordinate, array_index, sample, level });
        self.texel(lookup, fetched)
    }

    /// The four components that Vulkan gives.
    fn texel(&mut self, lookup: &Lookup<'_>, read: Expr) -> Outcome<Expr> {
        if !lookup.holds_depths {
            return Ok(read);
        }
        let [zero, one] = [0.0, 1.0].map(|number| self.literal(Literal::F32(number)));
        self.compose(Type::vector(Scalar::F32, 4), vec![read, zero, zero, one])
    }

    fn query(&mut self, lookup: &Lookup<'_>, query: ImageQuery) -> Outcome<Expr> {
        let unsigned = self.add(Expression::ImageQuery { image: lookup.image, query });
        self.cast(unsigned, Scalar::I32)
    }

    fn size(&mut self, lookup: &Lookup<'_>) -> Outcome<Expr> {
        let level = self.operand_as(lookup, ImageOperands::LOD, Scalar::I32)?;
        let size = self.query(lookup, ImageQuery::Size { level })?;
        if !lookup.ty.arrayed {
            return Ok(size);
        }
        let layers = self.query(lookup, ImageQuery::NumLayers)?;
        self.compose(Type::vector(Scalar::I32, lookup.ty.size_components()), vec![size, layers])
    }
}
