//! The names of built-in types, read and written. They are regular enough to be parsed rather than listed.

use seedance_grammar::Extension::*;
use seedance_grammar::{GenericType, Since};
use seedance_ir::{ArrayLength, Dim, ImageFormat, ImageType, ImageUse, Numeric, Scalar, Type, TypeKind};

use super::rays;
use super::widths::{WIDTHS, Width};
use crate::checker::Checker;
use crate::features::{DOUBLES, IMAGES, V120, V130};

/// For "did you mean".
pub(crate) const COMMON_TYPE_NAMES: &[&str] = &[
    "void",
    "float",
    "int",
    "uint",
    "bool",
    "double",
    "vec2",
    "vec3",
    "vec4",
    "ivec2",
    "ivec3",
    "ivec4",
    "uvec2",
    "uvec3",
    "uvec4",
    "bvec2",
    "bvec3",
    "bvec4",
    "dvec2",
    "dvec3",
    "dvec4",
    "mat2",
    "mat3",
    "mat4",
    "sampler",
    "sampler1D",
    "sampler2D",
    "sampler3D",
    "samplerCube",
    "sampler2DArray",
    "sampler2DShadow",
    "sampler2DMS",
    "texture2D",
    "texture3D",
    "textureCube",
    "image2D",
    "image3D",
    "subpassInput",
];

/// Each scalar's own name, and the prefix of its vectors, matrices and images.
const SCALARS: [(Scalar, &str, &str); 5] = [
    (Scalar::F32, "float", ""),
    (Scalar::I32, "int", "i"),
    (Scalar::U32, "uint", "u"),
    (Scalar::Bool, "bool", "b"),
    (Scalar::F64, "double", "d"),
];

const ATTACHMENT: &str = "attachmentEXT";

/// `2DRect` comes before `2D`, which it starts with.
const DIMS: [(Dim, &str); 6] = [
    (Dim::Rect, "2DRect"),
    (Dim::D2, "2D"),
    (Dim::D3, "3D"),
    (Dim::Cube, "Cube"),
    (Dim::D1, "1D"),
    (Dim::Buffer, "Buffer"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BuiltInType {
    Void,
    Type(TypeKind),
    /// A type under a name that gives its width, such as `f16vec2` or `int32_t`.
    Sized(TypeKind),
    /// `atomic_uint`, which Vulkan does not have.
    AtomicCounter,
}

impl BuiltInType {
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        let kind = match name {
            _ if !may_name_a_type(name) => return None,
            "void" => return Some(Self::Void),
            "atomic_uint" => return Some(Self::AtomicCounter),
            _ if name.ends_with(['T', 'V']) && !name.ends_with(ATTACHMENT) => rays::from_name(name)?,
            "sampler" => TypeKind::Sampler { shadow: false },
            "samplerShadow" => TypeKind::Sampler { shadow: true },
            _ => match SCALARS.iter().find_map(|&spelling| parse(name, spelling)) {
                Some(kind) => kind,
                None => return WIDTHS.iter().find_map(|width| parse_sized(name, width)).map(Self::Sized),
            },
        };
        Some(Self::Type(kind))
    }

    pub(crate) fn since(self) -> Since {
        match self {
            Self::Void => Since::ALWAYS,
            Self::Sized(kind) => sized_since(kind),
            Self::AtomicCounter => Since::only(&[]),
            Self::Type(TypeKind::Numeric(numeric)) => match numeric.scalar {
                Scalar::F64 => DOUBLES,
                Scalar::U32 => V130,
                _ if numeric.is_matrix() && numeric.columns != numeric.rows => V120,
                _ => Since::ALWAYS,
            },
            Self::Type(TypeKind::Image(ImageType { dim: Dim::Tile, .. })) => crate::features::TILE_IMAGES,
            Self::Type(TypeKind::SampledImage(image)) => image_since(image),
            Self::Type(TypeKind::Image(image)) if image.usage != ImageUse::Sampled && image.dim != Dim::Subpass => {
                let shape = if image.multisampled { Since::desktop(0) } else { image_since(image) };
                let in_every_es = shape.es <= IMAGES.es;
                Since {
                    es: shape.es.max(IMAGES.es),
                    ..if in_every_es { IMAGES } else { Since { desktop: 420, ..shape } }
                }
                .or(&[ARB_shader_image_load_store])
            }
            Self::Type(TypeKind::Ray(ray)) => rays::since(ray),
            Self::Type(_) => Since::new(140, 310),
        }
    }

    /// Whether OpenGL lacks the type, so that its shaders may use the name for something else.
    pub(crate) fn is_vulkan_only(self) -> bool {
        match self {
            Self::Type(TypeKind::Image(image)) => image.usage == ImageUse::Sampled || image.dim == Dim::Subpass,
            Self::Type(kind) => matches!(kind, TypeKind::Sampler { .. }),
            Self::Void | Self::Sized(_) | Self::AtomicCounter => false,
        }
    }
}

/// Quickly turns away most of the names that shaders declare.
fn may_name_a_type(name: &str) -> bool {
    match name.as_bytes() {
        [.., b'T' | b'V'] | [.., b'_', b't'] => true,
        [.., b'c' | b't' | b'x', b'2'..=b'4'] => true,
        [.., b'1'..=b'3', b'D'] | [.., b'M', b'S'] | b"void" | b"bool" | b"double" | b"sampler" => true,
        [.., b'n' | b'a' | b'c' | b'u', b't'] => true,
        _ => ["Cube", "Buffer", "Array", "Shadow"].iter().any(|ending| name.ends_with(ending)),
    }
}

fn image_since(image: ImageType) -> Since {
    match image {
        ImageType { dim: Dim::Rect, .. } => Since::desktop(140).or(&[ARB_texture_rectangle]),
        ImageType { dim: Dim::Buffer, .. } => Since::new(140, 320).or(&[EXT_texture_buffer, OES_texture_buffer]),
        ImageType { dim: Dim::Cube, arrayed: true, .. } => Since::new(400, 320).or(&[
            ARB_texture_cube_map_array,
            EXT_texture_cube_map_array,
            OES_texture_cube_map_array,
        ]),
        ImageType { multisampled: true, arrayed: true, .. } => {
            Since::new(150, 320).or(&[ARB_texture_multisample, OES_texture_storage_multisample_2d_array])
        }
        ImageType { multisampled: true, .. } => Since::new(150, 310).or(&[ARB_texture_multisample]),
        ImageType { dim: Dim::D1, arrayed: false, texel: Scalar::F32, .. } => Since::desktop(110),
        ImageType { dim, arrayed: true, texel: Scalar::F32, .. } => {
            (if dim == Dim::D1 { Since::desktop(130) } else { V130 }).or(&[EXT_texture_array])
        }
        ImageType { dim: Dim::D1, .. } => Since::desktop(130),
        ImageType { arrayed: true, .. } | ImageType { texel: Scalar::I32 | Scalar::U32, .. } => V130,
        ImageType { dim: Dim::Cube, shadow: true, .. } => V130,
        ImageType { shadow: true, .. } => Since::new(110, 300).or(&[EXT_shadow_samplers]),
        ImageType { dim: Dim::D3, .. } => Since::new(110, 300).or(&[OES_texture_3D]),
        _ => Since::ALWAYS,
    }
}

fn sized_since(kind: TypeKind) -> Since {
    let TypeKind::Numeric(numeric) = kind else { return Since::only(&[EXT_shader_image_int64]) };
    match Width::of(numeric.scalar) {
        // The storage extensions have no matrices.
        Some(width) if numeric.is_matrix() && numeric.scalar.bytes() < 4 => width.arithmetic,
        Some(width) => width.since,
        None => Since::ALWAYS,
    }
}

fn parse(name: &str, (scalar, own_name, prefix): (Scalar, &str, &str)) -> Option<TypeKind> {
    if name == own_name {
        return Some(TypeKind::Numeric(Numeric::scalar(scalar)));
    }
    let rest = name.strip_prefix(prefix)?;
    parse_shape(scalar, rest).map(TypeKind::Numeric).or_else(|| parse_image(scalar, rest))
}

fn parse_sized(name: &str, width: &Width) -> Option<TypeKind> {
    parse(name, (width.scalar, width.name, width.prefix))
        .filter(|kind| matches!(kind, TypeKind::Numeric(_)) || width.scalar.bytes() == 8)
}

fn parse_shape(scalar: Scalar, name: &str) -> Option<Numeric> {
    match *name.as_bytes() {
        [b'v', b'e', b'c', lanes @ b'2'..=b'4'] => Some(Numeric::vector(scalar, lanes - b'0')),
        _ if !scalar.is_float() || scalar.is_small_float() => None,
        [b'm', b'a', b't', size @ b'2'..=b'4'] => Some(Numeric::matrix(scalar, size - b'0', size - b'0')),
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] => {
            Some(Numeric::matrix(scalar, columns - b'0', rows - b'0'))
        }
        _ => None,
    }
}

fn parse_image(texel: Scalar, mut name: &str) -> Option<TypeKind> {
    let is_wide_image = matches!(texel, Scalar::I64 | Scalar::U64) && name.starts_with("image");
    if !matches!(texel, Scalar::F32 | Scalar::I32 | Scalar::U32) && !is_wide_image {
        return None;
    }
    if name == ATTACHMENT {
        let (dim, usage) = (Dim::Tile, ImageUse::Storage(ImageFormat::Unknown));
        return Some(TypeKind::Image(ImageType {
            texel,
            dim,
            usage,
            arrayed: false,
            multisampled: false,
            shadow: false,
        }));
    }
    let mut eat = |part: &str| name.strip_prefix(part).map(|rest| name = rest).is_some();
    let storage = ImageUse::Storage(ImageFormat::Unknown);
    let (combined, usage, subpass) = match () {
        () if eat("sampler") => (true, ImageUse::Sampled, false),
        () if eat("texture") => (false, ImageUse::Sampled, false),
        () if eat("image") => (false, storage, false),
        () if eat("subpassInput") => (false, storage, true),
        () => return None,
    };
    let dim = if subpass { Dim::Subpass } else { DIMS.iter().find(|(_, spelling)| eat(spelling))?.0 };
    let multisampled = matches!(dim, Dim::D2 | Dim::Subpass) && eat("MS");
    let arrayed = matches!(dim, Dim::D1 | Dim::D2 | Dim::Cube) && eat("Array");
    let can_compare = combined && texel == Scalar::F32 && !multisampled && !matches!(dim, Dim::D3 | Dim::Buffer);
    let shadow = can_compare && eat("Shadow");
    let image = ImageType { texel, dim, arrayed, multisampled, shadow, usage };
    name.is_empty().then_some(if combined { TypeKind::SampledImage(image) } else { TypeKind::Image(image) })
}

fn spellings(scalar: Scalar) -> (&'static str, &'static str) {
    let sized = || Width::of(scalar).map_or((scalar.name(), scalar.name()), |width| (width.name, width.prefix));
    SCALARS.iter().find(|row| row.0 == scalar).map_or_else(sized, |row| (row.1, row.2))
}

pub(crate) fn vector_prefix(scalar: Scalar) -> &'static str {
    spellings(scalar).1
}

pub(crate) fn numeric_name(Numeric { scalar, columns, rows }: Numeric) -> String {
    let (own_name, prefix) = spellings(scalar);
    match (columns, rows) {
        (1, 1) => own_name.to_owned(),
        (1, _) => format!("{prefix}vec{rows}"),
        _ if columns == rows => format!("{prefix}mat{rows}"),
        _ => format!("{prefix}mat{columns}x{rows}"),
    }
}

fn image_name(image: ImageType, family: &str) -> String {
    let part = |present: bool, spelling| if present { spelling } else { "" };
    let shapeless = if image.dim == Dim::Tile { ATTACHMENT } else { "subpassInput" };
    let (family, dim) = DIMS.iter().find(|row| row.0 == image.dim).map_or((shapeless, ""), |row| (family, row.1));
    let (multisampled, arrayed) = (part(image.multisampled, "MS"), part(image.arrayed, "Array"));
    [spellings(image.texel).1, family, dim, multisampled, arrayed, part(image.shadow, "Shadow")].concat()
}

impl Checker<'_> {
    /// Whether the shader may not declare `name`, because it is a type here or in a later version.
    pub(crate) fn is_reserved_type_name(&self, name: &str) -> bool {
        let is_generic = GenericType::from_name(name).is_some_and(|ty| self.dialect.has(ty.since()));
        is_generic
            || BuiltInType::from_name(name).is_some_and(|ty| match ty.is_vulkan_only() {
                true => !self.options.relaxed,
                false if matches!(ty, BuiltInType::Sized(_)) => self.dialect.has(ty.since()),
                false => {
                    self.dialect.has(ty.since()) || self.dialect.version >= if self.dialect.is_es() { 300 } else { 420 }
                }
            })
    }

    /// The name of a type that the shader may never have had.
    pub(crate) fn kind_name(&self, kind: TypeKind) -> String {
        match kind {
            TypeKind::Ray(ray) => rays::name_of(ray).to_owned(),
            TypeKind::Array(element, ArrayLength::Fixed(count)) => format!("{}[{count}]", self.type_name(element)),
            _ => self.module.types.find(kind).map(|ty| self.type_name(ty)).unwrap_or_default(),
        }
    }

    /// The type as GLSL spells it.
    pub(crate) fn type_name(&self, ty: Type) -> String {
        let types = &self.module.types;
        let mut name = match types.kind(types.innermost(ty)) {
            TypeKind::Numeric(numeric) => numeric_name(numeric),
            TypeKind::Struct(id) => types[id].name.map_or("struct { … }", |name| self.text(name)).to_owned(),
            TypeKind::Abstract(definition) => self.abstract_name(definition),
            TypeKind::Sampler { shadow } => if shadow { "samplerShadow" } else { "sampler" }.to_owned(),
            TypeKind::SampledImage(image) => image_name(image, "sampler"),
            TypeKind::Image(image) => {
                image_name(image, if image.usage == ImageUse::Sampled { "texture" } else { "image" })
            }
            TypeKind::Ray(ray) => rays::name_of(ray).to_owned(),
            TypeKind::Reference(referent) => {
                self.module.globals[referent].name.map_or("", |name| self.text(name)).to_owned()
            }
            TypeKind::Array(..) | TypeKind::Pointer(..) => "pointer".to_owned(),
        };
        for (_, length) in std::iter::successors(types.as_array(ty), |&(element, _)| types.as_array(element)) {
            name += &match length {
                ArrayLength::Fixed(count) => format!("[{count}]"),
                ArrayLength::Specialized { .. } => "[specialized]".to_owned(),
                ArrayLength::Runtime => "[]".to_owned(),
            };
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_combinations_are_type_names() {
        for name in ["image2D", "iimage2DMSArray", "samplerCubeArrayShadow", "usubpassInputMS", "dmat2x4", "bvec3"] {
            assert!(BuiltInType::from_name(name).is_some(), "{name}");
        }
        for name in
            ["image", "imat2", "vec5", "sampler3DArray", "isampler2DShadow", "texture", "texture2DProj", "mat2x"]
        {
            assert_eq!(BuiltInType::from_name(name), None, "{name}");
        }
    }
}
