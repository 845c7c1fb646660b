//! The signatures of the functions on images. A row names an action and its optional operands; which images it takes,
//! and every parameter's type, follow from those.

mod lower;

use seedance_ir::ImageAction::{self, *};
use seedance_ir::Scalar::{F32, I32};
use seedance_ir::{ArrayLength, AtomicOp, Dim, ImageOperands as Operands, ImageType, ImageUse, Type, TypeKind};
use smallvec::SmallVec;

use super::Overload;
use super::overload::{Candidates, Lowering, Signature};
use crate::checker::Checker;
use crate::expr::{Argument, Callee, Candidate, Parameter, Passing};

/// The kind of image that a function takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Texture,
    /// A texture without a sampler.
    Samplerless,
    /// Depth textures of any shape, whose level the language itself lets only some choose.
    Shadow,
    /// Multisampled images, as the distinct colors of each texel and the mask that maps samples to them.
    Fragments {
        mask: bool,
    },
    /// Float textures of one shape, for OpenGL's functions that have the shape in their names.
    Named {
        dim: Dim,
        arrayed: bool,
        shadow: Comparison,
    },
    Storage,
    Atomic(AtomicOp),
    Subpass,
    Tile,
}

/// What a lookup with a depth reference gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Comparison {
    None,
    Float,
    /// The result in red, green and blue, as OpenGL's default depth texture mode has it.
    Luminance,
}

#[derive(Clone, Copy)]
pub(super) struct ImageSignature {
    family: Family,
    action: ImageAction,
    /// The last parameters.
    extras: &'static [Operands],
}

/// Among the extras of a lookup, the `out` parameter for the texel. The result then tells whether that was resident.
pub(super) const SPARSE: Operands = Operands::from_bits_retain(1 << 15);

/// Among the extras of an atomic operation, a scope or semantics.
pub(super) const ORDERING: Operands = Operands::from_bits_retain(1 << 14);

impl Overload {
    pub(super) const fn image(family: Family, action: ImageAction, extras: &'static [Operands]) -> Self {
        let overload =
            Self::new(Signature::Image(ImageSignature { family, action, extras }), Lowering::With(lower::lower));
        if matches!(action, Size | Levels | Samples | QueryLod) { overload.highp() } else { overload }
    }
}

/// What each parameter after the image is for.
type Roles = SmallVec<[Operands; 6]>;

impl ImageSignature {
    fn takes(&self, image: ImageType, has_sampler: bool) -> bool {
        let is_storage = image.usage != ImageUse::Sampled && !matches!(image.dim, Dim::Subpass | Dim::Tile);
        let is_of_family = match self.family {
            Family::Texture => has_sampler || (image.usage, image.dim) == (ImageUse::Sampled, Dim::Buffer),
            Family::Samplerless => !has_sampler && image.usage == ImageUse::Sampled,
            Family::Shadow => {
                has_sampler && image.shadow && (image.dim == Dim::Cube || (image.dim == Dim::D2 && image.arrayed))
            }
            Family::Fragments { .. } => image.multisampled && (has_sampler || image.dim == Dim::Subpass),
            Family::Named { dim, arrayed, shadow } => {
                has_sampler
                    && (image.dim, image.texel, image.arrayed) == (dim, F32, arrayed)
                    && image.shadow == (shadow != Comparison::None)
            }
            Family::Storage => is_storage,
            Family::Atomic(op) => is_storage && (image.texel.is_integer() || op.takes_floats()),
            Family::Subpass => image.dim == Dim::Subpass,
            Family::Tile => image.dim == Dim::Tile,
        };
        let filters = !image.multisampled && image.dim != Dim::Buffer;
        let has_action = match self.action {
            Sample => filters,
            SampleProjected => filters && !image.arrayed && image.dim != Dim::Cube,
            Gather => filters && matches!(image.dim, Dim::D2 | Dim::Cube | Dim::Rect),
            Fetch => image.dim != Dim::Cube && !image.shadow,
            Read | Write | Size => true,
            Levels | QueryLod => image.has_levels(),
            Samples => image.multisampled,
        };
        let takes_extra = |&extra| match extra {
            Operands::BIAS | Operands::LOD if self.family == Family::Shadow => true,
            Operands::BIAS | Operands::LOD if self.action == Gather && image.shadow => false,
            Operands::LOD if is_storage => filters && image.dim != Dim::Rect,
            _ => takes_extra(image, extra),
        };
        is_of_family && has_action && self.extras.iter().all(takes_extra)
    }

    fn is_sparse(&self) -> bool {
        self.extras.contains(&SPARSE)
    }

    /// Whether the depth reference is a component of the coordinate, which it is where there is room.
    fn packs_reference(&self, image: ImageType) -> bool {
        image.shadow && matches!(self.action, Sample | SampleProjected) && image.coordinates() < 4
    }

    fn roles(&self, image: ImageType) -> Roles {
        let is_placed = !matches!(self.action, Size | Levels | Samples);
        let implied = [
            (Operands::COORDINATE, is_placed && !matches!(image.dim, Dim::Subpass | Dim::Tile)),
            (
                Operands::REFERENCE,
                image.shadow && matches!(self.action, Sample | Gather) && !self.packs_reference(image),
            ),
            (Operands::LOD, matches!(self.action, Fetch | Size) && image.has_levels()),
            (Operands::SAMPLE, is_placed && image.multisampled && self.family != Family::Fragments { mask: true }),
        ];
        let implied = implied.into_iter().filter_map(|(role, is_there)| is_there.then_some(role));
        implied.chain(self.extras.iter().copied()).collect()
    }

    /// The sizes that the coordinate may have. A projected one has two.
    fn coordinate_sizes(&self, image: ImageType) -> impl Iterator<Item = u8> + use<> {
        let axes = image.dim.coordinates();
        let least = match self.action {
            SampleProjected if image.shadow => 4,
            SampleProjected => axes + 1,
            QueryLod => axes,
            _ if self.packs_reference(image) => (image.coordinates() + 1).max(3),
            _ => image.coordinates(),
        };
        std::iter::once(least).chain((self.action == SampleProjected && least < 4).then_some(4))
    }

    /// The type of the instruction's result.
    fn result(&self, image: ImageType) -> Option<Type> {
        Some(match self.action {
            _ if self.family == Family::Atomic(AtomicOp::Store) => return None,
            _ if matches!(self.family, Family::Atomic(_)) => image.atomic_type(),
            _ if self.family == Family::Fragments { mask: true } => Type::U32,
            Sample | SampleProjected if image.shadow => Type::scalar(image.texel),
            Sample | SampleProjected | Gather | Fetch | Read => Type::vector(image.texel, 4),
            Size => Type::vector(I32, image.size_components()),
            Levels | Samples => Type::I32,
            QueryLod => Type::vector(F32, 2),
            Write => return None,
        })
    }

    fn gives_luminance(&self) -> bool {
        matches!(self.family, Family::Named { shadow: Comparison::Luminance, .. })
    }
}

fn takes_extra(image: ImageType, extra: Operands) -> bool {
    let is_layered_shadow = image.shadow && image.arrayed && image.dim != Dim::D1;
    match extra {
        Operands::BIAS => image.has_levels() && !is_layered_shadow,
        Operands::LOD => image.has_levels() && !is_layered_shadow && !(image.shadow && image.dim == Dim::Cube),
        Operands::GRADIENT_X => !(is_layered_shadow && image.dim == Dim::Cube),
        Operands::OFFSET | Operands::OFFSETS => !image.multisampled && !matches!(image.dim, Dim::Cube | Dim::Buffer),
        Operands::MIN_LOD => image.has_levels(),
        SPARSE => !matches!(image.dim, Dim::D1 | Dim::Buffer),
        Operands::COMPONENT => !image.shadow,
        _ => true,
    }
}

impl Checker<'_> {
    pub(super) fn instantiate_image(
        &mut self,
        overload: &'static Overload,
        signature: &ImageSignature,
        args: &[Argument],
    ) -> Candidates {
        let Some(first) = args.first() else { return Candidates::new() };
        let image = match self.module.types.kind(first.ty) {
            TypeKind::SampledImage(image) if signature.takes(image, true) => image,
            TypeKind::Image(image) if signature.takes(image, false) => image,
            _ => return Candidates::new(),
        };
        let result = match signature {
            _ if signature.gives_luminance() => Some(Type::vector(F32, 4)),
            _ if signature.is_sparse() => Some(Type::I32),
            _ => signature.result(image),
        };
        let roles = signature.roles(image);
        let candidate = |size| {
            let operands = roles.iter().map(|&role| match signature.result(image).filter(|_| role == SPARSE) {
                Some(ty) => Parameter { ty, passing: Passing::Out },
                None => Parameter { ty: self.operand_type(signature, image, role, size), passing: Passing::In },
            });
            let params = std::iter::once(Parameter { ty: first.ty, passing: Passing::In }).chain(operands);
            Candidate { params: params.collect(), result, callee: Callee::BuiltIn(overload) }
        };
        signature.coordinate_sizes(image).map(candidate).collect()
    }

    fn operand_type(
        &mut self,
        signature: &ImageSignature,
        image: ImageType,
        role: Operands,
        coordinate_size: u8,
    ) -> Type {
        let position = if matches!(signature.action, Sample | SampleProjected | Gather | QueryLod) { F32 } else { I32 };
        match role {
            Operands::COORDINATE => Type::vector(position, coordinate_size),
            Operands::SAMPLE if matches!(signature.family, Family::Fragments { .. }) => Type::U32,
            Operands::REFERENCE | Operands::BIAS | Operands::LOD | Operands::MIN_LOD => Type::scalar(position),
            Operands::GRADIENT_X | Operands::GRADIENT_Y => Type::vector(F32, image.dim.coordinates()),
            Operands::OFFSET => Type::vector(I32, image.dim.coordinates()),
            Operands::OFFSETS => self.module.types.array(Type::vector(I32, 2), ArrayLength::Fixed(4)),
            Operands::TEXEL if signature.action == Write => Type::vector(image.texel, 4),
            Operands::TEXEL => image.atomic_type(),
            _ => Type::I32,
        }
    }
}
