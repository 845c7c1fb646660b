//! Splits combined samplers, makes textures of subpass inputs, and works projections and offsets into coordinates.
//!
//! Afterwards an instruction that filters takes the result of an [`Op::CombineSampler`], and any other a bare image.
//! The two halves of a combined sampler keep its set and binding.

use rustc_hash::FxHashMap;
use seedance_ir::{
    Builder, BuiltIn, Dim, Global, GlobalId, ImageAction, ImageOp, ImageOperands, ImageType, ImageUse, Lanes, Math,
    Module, Op, Scalar, Space, Type, TypeKind, Types, Value, Values,
};
use seedance_passes::support::path;

use super::rewrite;

pub(super) fn separate(module: &mut Module) {
    let mut halves = Halves::default();
    rewrite(module, |builder, inst| {
        let Op::Image(op) = builder.function[inst].op else { return None };
        let mut lookup = Lookup { op, args: Values::from_slice(builder.function.args(inst)) };
        let image = builder.module.types.as_image(builder.type_of(lookup.args[0]))?;
        match op.action {
            ImageAction::SampleProjected => lookup.project(builder, image),
            ImageAction::Fetch => lookup.add_offset(builder),
            ImageAction::Read if image.dim == Dim::Subpass => lookup.fetch_own_pixel(builder),
            _ => {}
        }
        lookup.args[0] = halves.separated(builder, lookup.args[0], lookup.op.action);
        builder.function[inst].op = Op::Image(lookup.op);
        builder.function.set_args(inst, &lookup.args);
        None
    });
}

struct Lookup {
    op: ImageOp,
    args: Values,
}

impl Lookup {
    fn change(&mut self, operand: ImageOperands, change: impl FnOnce(Value) -> Value) {
        if let Some(position) = self.op.position(operand) {
            self.args[position] = change(self.args[position]);
        }
    }

    fn project(&mut self, builder: &mut Builder<'_>, image: ImageType) {
        let (whole, axes) = (self.args[1], image.dim.coordinates());
        let divisor = builder.extract(whole, axes.into());
        self.args[1] = builder.swizzle(whole, Lanes::first(axes));
        for operand in [ImageOperands::COORDINATE, ImageOperands::REFERENCE] {
            self.change(operand, |value| {
                let divisor = builder.splat(divisor, builder.numeric_of(value));
                builder.math(Math::Div, &[value, divisor])
            });
        }
        self.op.action = ImageAction::Sample;
    }

    fn add_offset(&mut self, builder: &mut Builder<'_>) {
        let Some(position) = self.op.position(ImageOperands::OFFSET) else { return };
        let offset = self.args.remove(position);
        self.op.operands -= ImageOperands::OFFSET;
        self.change(ImageOperands::COORDINATE, |coordinate| {
            let whole = builder.numeric_of(coordinate);
            let mut offset = builder.convert(offset, whole.scalar);
            if builder.numeric_of(offset) != whole {
                let same_layer = builder.zero(whole.component().into());
                offset = builder.construct(whole.into(), &[offset, same_layer]);
            }
            builder.math(Math::Add, &[coordinate, offset])
        });
    }

    fn fetch_own_pixel(&mut self, builder: &mut Builder<'_>) {
        let input = fragment_coordinate(builder);
        let position = builder.load(input.into());
        let pixel = builder.swizzle(position, Lanes::first(2));
        self.change(ImageOperands::COORDINATE, |_| builder.convert(pixel, Scalar::I32));
        self.op.action = ImageAction::Fetch;
    }
}

fn fragment_coordinate(builder: &mut Builder<'_>) -> GlobalId {
    let (module, built_in) = (&mut *builder.module, Some(BuiltIn::FragCoord));
    let declared = module.globals.handles().find(|&id| module.globals[id].decorations.built_in == built_in);
    declared.unwrap_or_else(|| {
        let name = Some(module.names.intern("gl_FragCoord"));
        let mut input = Global::new(&mut module.types, name, Space::Input, Type::vector(Scalar::F32, 4), builder.span);
        input.decorations.built_in = built_in;
        module.globals.push(input)
    })
}

/// The globals that stand in for others, by what they hold.
#[derive(Default)]
struct Halves(FxHashMap<(GlobalId, TypeKind), GlobalId>);

impl Halves {
    fn separated(&mut self, builder: &mut Builder<'_>, handle: Value, action: ImageAction) -> Value {
        let filters = matches!(action, ImageAction::Sample | ImageAction::Gather | ImageAction::QueryLod);
        let (ty, Some(producer)) = (builder.type_of(handle), builder.function.producer(handle)) else { return handle };
        let source = builder.function.args(producer)[0];
        match (builder.function[producer].op, builder.module.types.kind(ty)) {
            (Op::CombineSampler, _) if !filters => source,
            (Op::Load, TypeKind::SampledImage(image)) => {
                let texture = self.load(builder, source, TypeKind::Image(image));
                if !filters {
                    return texture;
                }
                let sampler = self.load(builder, source, TypeKind::Sampler { shadow: image.shadow });
                builder.value(Op::CombineSampler, &[texture, sampler], ty)
            }
            (Op::Load, TypeKind::Image(image)) if image.dim == Dim::Subpass => self.load(
                builder,
                source,
                TypeKind::Image(ImageType { dim: Dim::D2, usage: ImageUse::Sampled, ..image }),
            ),
            _ => handle,
        }
    }

    /// Loads what `pointer` points at, but from the twin of its global that holds `kind`.
    fn load(&mut self, builder: &mut Builder<'_>, pointer: Value, kind: TypeKind) -> Value {
        let original = builder.function.root(pointer).as_global().expect("handles are no longer parameters");
        let twin = *self.0.entry((original, kind)).or_insert_with(|| twin(builder.module, original, kind));
        let indices = path::to(builder.function, pointer);
        let element = builder.access(twin.into(), &indices);
        builder.load(element)
    }
}

fn twin(module: &mut Module, original: GlobalId, kind: TypeKind) -> GlobalId {
    let mut twin = module.globals[original].clone();
    let ty = with_innermost(&mut module.types, twin.ty(), kind);
    twin.set_type(&mut module.types, ty);
    twin.decorations.input_attachment = None;
    if let (TypeKind::Sampler { .. }, Some(name)) = (kind, twin.name) {
        let name = format!("{}_sampler", &module.names[name]);
        twin.name = Some(module.names.intern(&name));
    }
    module.globals.push(twin)
}

fn with_innermost(types: &mut Types, ty: Type, innermost: TypeKind) -> Type {
    let Some((element, length)) = types.as_array(ty) else { return types.intern(innermost) };
    let element = with_innermost(types, element, innermost);
    types.array(element, length)
}
