//! Rules for what depends on neighbouring pixels and texels.
//!
//! A lookup is differentiated by central differences, one texel wide along each coordinate that varies and one level
//! wide along an explicit level or bias. The texel is one of the level nearest to the one that is sampled. So that
//! moving the coordinate cannot change that level, each probe is given the original's screen derivatives explicitly.

use seedance_ir::{
    Axis, Builder, Dim, Granularity, ImageAction, ImageOp, ImageOperands as Operands, ImageType, InstFlags, Lanes,
    Math, Numeric, Op, Scalar, Type, Value, Values,
};

use super::super::factor::nonzero;
use super::super::formula::{Formula, Site, apply, number};
use super::super::tangents::Tangent;

/// `dFdx` and `dFdy` apply to the tangent. `fwidth` is the sum of their magnitudes.
pub(super) fn screen_derivative(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let (Op::Derivative(axis, granularity), ty) = (site.op, site.ty()) else { unreachable!("a derivative") };
    let along = |site: &mut Site<'_, '_>, axis| {
        let derive = |builder: &mut Builder<'_>, tangents: &[_]| {
            // A constant is the same in every pixel.
            let tangent = Option::filter(tangents[0], |tangent: &Value| tangent.as_constant().is_none())?;
            Some(derivative(builder, axis, granularity, tangent))
        };
        site.tangents.map_lanewise(ty, &site.inputs, derive)
    };
    if axis != Axis::Width {
        return along(site, axis);
    }
    let terms = [Axis::X, Axis::Y].map(|axis| {
        let slope = derivative(&mut site.tangents.builder, axis, granularity, site.args[0]);
        (apply(Math::Sign, [Formula::Value(slope)]), along(site, axis))
    });
    site.combine(site.shape(), terms)
}

fn derivative(builder: &mut Builder<'_>, axis: Axis, granularity: Granularity, value: Value) -> Value {
    builder.value(Op::Derivative(axis, granularity), &[value], builder.type_of(value))
}

pub(super) fn lookup(site: &mut Site<'_, '_>) -> Option<Tangent> {
    let Op::Image(op) = site.op else { unreachable!("a lookup") };
    let tangent_of = |operand| site.inputs[op.position(operand)?];
    let (of_coordinate, of_level) =
        (tangent_of(Operands::COORDINATE), tangent_of(Operands::LOD).or(tangent_of(Operands::BIAS)));
    let lookup = Lookup::new(site, op);
    let moving: Vec<_> = (0..lookup.image.dim.coordinates().into())
        .filter_map(|axis| Some((axis, lookup.tangent_along(site, of_coordinate?, axis)?)))
        .collect();

    let mut terms = Vec::new();
    let texels = (!moving.is_empty()).then(|| lookup.texels_per_unit(site.builder()));
    for ((axis, tangent), texels) in moving.into_iter().zip(std::iter::repeat(texels).flatten()) {
        let texels = Formula::Value(site.builder().swizzle(texels, [axis as u8].into_iter().collect()));
        let half = site.value(&(0.5 / texels.clone()));
        let [ahead, behind] = [Math::Add, Math::Sub].map(|step| lookup.moved(site.builder(), axis, step, half));
        terms.push(((Formula::Value(ahead) - Formula::Value(behind)) * texels, Some(tangent)));
    }
    if of_level.is_some() {
        let [coarser, finer] = [0.5, -0.5].map(|levels| lookup.at_other_level(site.builder(), levels));
        terms.push((Formula::Value(coarser) - Formula::Value(finer), of_level));
    }
    site.combine(site.shape(), terms)
}

#[derive(Clone, Copy)]
enum Level {
    Explicit(Value),
    /// The change of the coordinate from one pixel to the next, along x and y.
    Gradients([Value; 2]),
}

/// A lookup that is not projective, and whose level does not depend on neighbouring pixels.
#[derive(Clone, Copy)]
struct Lookup {
    sampler: Value,
    image: ImageType,
    coordinate: Value,
    /// What the original's coordinate was divided by, and which of its lanes that is.
    divisor: Option<(Value, u32)>,
    reference: Option<Value>,
    level: Level,
    offset: Option<Value>,
    ty: Type,
    flags: InstFlags,
}

impl Lookup {
    fn new(site: &mut Site<'_, '_>, op: ImageOp) -> Self {
        let (ty, flags, builder) = (site.ty(), site.flags, &mut site.tangents.builder);
        let (sampler, operand) = (site.args[0], |operand| op.operand(&site.args, operand));
        let image = builder.module.types.as_image(builder.type_of(sampler)).expect("a sampled image");
        let (mut coordinate, mut reference) =
            (operand(Operands::COORDINATE).expect("a coordinate"), operand(Operands::REFERENCE));
        let axes = Lanes::first(image.dim.coordinates());
        let divisor = (op.action == ImageAction::SampleProjected).then(|| {
            let lane = u32::from(builder.numeric_of(coordinate).rows) - 1;
            let (divisor, dividend) = (builder.extract(coordinate, lane), builder.swizzle(coordinate, axes));
            coordinate = with_scalar(builder, Math::Div, dividend, divisor);
            reference = reference.map(|reference| builder.math(Math::Div, &[reference, divisor]));
            (divisor, lane)
        });
        let level = match (operand(Operands::LOD), operand(Operands::GRADIENT_X).zip(operand(Operands::GRADIENT_Y))) {
            (Some(level), _) => Level::Explicit(level),
            (_, Some(gradients)) => Level::Gradients(gradients.into()),
            _ if !image.has_levels() || !builder.module.entry.has_derivatives() => {
                Level::Explicit(builder.zero(Type::F32))
            }
            _ => {
                let position = builder.swizzle(coordinate, axes);
                let own = Level::Gradients(
                    [Axis::X, Axis::Y].map(|axis| derivative(builder, axis, Granularity::Any, position)),
                );
                operand(Operands::BIAS).map_or(own, |bias| own.raised(builder, bias))
            }
        };
        Self { sampler, image, coordinate, divisor, reference, level, offset: operand(Operands::OFFSET), ty, flags }
    }

    fn axis(&self, builder: &mut Builder<'_>, axis: u32) -> Value {
        builder.swizzle(self.coordinate, [axis as u8].into_iter().collect())
    }

    /// The tangent of one lane of this lookup's coordinate, given that of the original's.
    fn tangent_along(&self, site: &mut Site<'_, '_>, original: Tangent, axis: u32) -> Option<Tangent> {
        let Some((divisor, lane)) = self.divisor else {
            let is_scalar = site.builder().numeric_of(self.coordinate).is_scalar();
            return if is_scalar { Some(original) } else { site.tangents.part(original, axis) };
        };
        let [of_dividend, of_divisor] = [axis, lane].map(|lane| site.tangents.part(original, lane));
        let (quotient, divisor) = (Formula::Value(self.axis(site.builder(), axis)), Formula::Value(divisor));
        let terms = [(number(1.0) / divisor.clone(), of_dividend), (-quotient / divisor, of_divisor)];
        site.combine(Numeric::scalar(Scalar::F32), terms)
    }

    /// How many texels one unit of each coordinate spans.
    fn texels_per_unit(&self, builder: &mut Builder<'_>) -> Value {
        let finest = builder.zero(Type::I32);
        if !self.image.has_levels() {
            return builder.filled(Type::vector(Scalar::F32, self.image.dim.coordinates()), 1.0);
        }
        let level = match self.level {
            Level::Explicit(level) if nonzero(builder, level).is_none() => return self.texels_at(builder, finest),
            Level::Explicit(level) => level,
            Level::Gradients(gradients) => {
                let texels = self.texels_at(builder, finest);
                let spans = gradients.map(|gradient| {
                    let span = builder.math(Math::Mul, &[gradient, texels]);
                    builder.math(Math::Length, &[span])
                });
                let (longer, one) = (builder.math(Math::Max, &spans), builder.filled(Type::F32, 1.0));
                let minified = builder.math(Math::Max, &[longer, one]);
                builder.math(Math::Log2, &[minified])
            }
        };
        let nearest = builder.math(Math::Round, &[level]);
        let (nearest, one) = (builder.convert(nearest, Scalar::I32), builder.index(1));
        let count = self.query(builder, ImageAction::Levels, &[], Type::I32);
        let coarsest = builder.math(Math::Sub, &[count, one]);
        let level = builder.math(Math::Clamp, &[nearest, finest, coarsest]);
        self.texels_at(builder, level)
    }

    fn texels_at(&self, builder: &mut Builder<'_>, level: Value) -> Value {
        let ty = Type::vector(Scalar::I32, self.image.size_components());
        let size = self.query(builder, ImageAction::Size, &[(Operands::LOD, level)], ty);
        let size = builder.convert(size, Scalar::F32);
        if self.image.dim != Dim::Cube {
            return builder.swizzle(size, Lanes::first(self.image.dim.coordinates()));
        }
        // A face reaches as far to either side as the direction does along its major axis.
        let magnitudes = builder.math(Math::Abs, &[self.coordinate]);
        let [x, y, z] = [0, 1, 2].map(|axis| builder.extract(magnitudes, axis));
        let major = [y, z].into_iter().fold(x, |a, b| builder.math(Math::Max, &[a, b]));
        let (edge, face) = (builder.extract(size, 0), builder.math(Math::Add, &[major, major]));
        let texels = builder.math(Math::Div, &[edge, face]);
        builder.splat(texels, Numeric::vector(Scalar::F32, 3))
    }

    /// Samples with `distance` added to, or subtracted from, one coordinate.
    fn moved(&self, builder: &mut Builder<'_>, axis: u32, step: Math, distance: Value) -> Value {
        let lane = self.axis(builder, axis);
        let lane = builder.math(step, &[lane, distance]);
        let coordinate = builder.insert_lanes(self.coordinate, [axis as u8].into_iter().collect(), lane);
        Self { coordinate, ..*self }.sample(builder)
    }

    fn at_other_level(&self, builder: &mut Builder<'_>, levels: f64) -> Value {
        let levels = builder.filled(Type::F32, levels);
        Self { level: self.level.raised(builder, levels), ..*self }.sample(builder)
    }

    fn sample(&self, builder: &mut Builder<'_>) -> Value {
        let mut operands = vec![(Operands::COORDINATE, self.coordinate)];
        operands.extend(self.reference.map(|reference| (Operands::REFERENCE, reference)));
        match self.level {
            Level::Explicit(level) => operands.push((Operands::LOD, level)),
            Level::Gradients([x, y]) => operands.extend([(Operands::GRADIENT_X, x), (Operands::GRADIENT_Y, y)]),
        }
        operands.extend(self.offset.map(|offset| (Operands::OFFSET, offset)));
        self.query(builder, ImageAction::Sample, &operands, self.ty)
    }

    fn query(&self, builder: &mut Builder<'_>, action: ImageAction, operands: &[(Operands, Value)], ty: Type) -> Value {
        let op = ImageOp { action, operands: operands.iter().map(|&(operand, _)| operand).collect() };
        let args: Values = [self.sampler].into_iter().chain(operands.iter().map(|&(_, value)| value)).collect();
        let inst = builder.push(Op::Image(op), &args, &[ty]);
        builder.function[inst].flags |= self.flags & InstFlags::NON_UNIFORM;
        builder.function.result(inst)
    }
}

impl Level {
    /// Coarser by `levels`.
    fn raised(self, builder: &mut Builder<'_>, levels: Value) -> Self {
        match self {
            Self::Explicit(level) => Self::Explicit(builder.math(Math::Add, &[level, levels])),
            Self::Gradients(gradients) => {
                let factor = builder.math(Math::Exp2, &[levels]);
                Self::Gradients(gradients.map(|gradient| with_scalar(builder, Math::Mul, gradient, factor)))
            }
        }
    }
}

/// A lanewise operation on a scalar or vector and a scalar.
fn with_scalar(builder: &mut Builder<'_>, op: Math, value: Value, scalar: Value) -> Value {
    let scalar = builder.splat(scalar, builder.numeric_of(value));
    builder.math(op, &[value, scalar])
}
