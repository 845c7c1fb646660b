//! The type table. Types are logical: memory layout belongs to a global, and forks them only at emission.

use std::fmt;

use rustc_hash::FxHashMap;
use seedance_source::{Arena, Handle, Name, SideTable, Span};

use crate::layout::Extents;
use crate::named::named_enum;
use crate::{AbstractType, Constant, Decorations, Extent, GlobalId, ImageType, Numeric, Qualities, Scalar};

/// An interned type. A [`Numeric`] type is encoded in its handle and needs no table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Type(u32);

const NUMERIC_HANDLES: u32 = 256;

/// What each numeric handle stands for. Those that no type has are filled in too, so that reading needs no check.
static NUMERICS: [(Numeric, Contents); NUMERIC_HANDLES as usize] = {
    let (mut table, mut handle) = ([(Numeric::scalar(Scalar::Bool), Contents::empty()); NUMERIC_HANDLES as usize], 0);
    while handle >> 4 < Scalar::ALL.len() {
        let numeric = Numeric::matrix(Scalar::ALL[handle >> 4], (handle >> 2 & 3) as u8 + 1, (handle & 3) as u8 + 1);
        table[handle] = (numeric, Contents::of_numeric(numeric));
        handle += 1;
    }
    table
};

impl Type {
    pub const BOOL: Type = Type::scalar(Scalar::Bool);
    pub const I32: Type = Type::scalar(Scalar::I32);
    pub const U32: Type = Type::scalar(Scalar::U32);
    pub const F32: Type = Type::scalar(Scalar::F32);
    pub const F64: Type = Type::scalar(Scalar::F64);

    pub const fn numeric(numeric: Numeric) -> Type {
        Type((numeric.scalar as u32) << 4 | (numeric.columns as u32 - 1) << 2 | (numeric.rows as u32 - 1))
    }

    pub const fn scalar(scalar: Scalar) -> Type {
        Type::numeric(Numeric::scalar(scalar))
    }

    /// A vector, or with one lane a scalar.
    pub const fn vector(scalar: Scalar, lanes: u8) -> Type {
        Type::numeric(Numeric::vector(scalar, lanes))
    }

    #[inline]
    pub const fn as_numeric(self) -> Option<Numeric> {
        if self.0 < NUMERIC_HANDLES { Some(NUMERICS[self.0 as usize].0) } else { None }
    }

    /// The scalar that a numeric type is made of.
    #[inline]
    pub fn component(self) -> Option<Scalar> {
        self.as_numeric().map(|numeric| numeric.scalar)
    }
}

impl From<Numeric> for Type {
    fn from(numeric: Numeric) -> Type {
        Type::numeric(numeric)
    }
}

impl Handle for Type {
    fn from_index(index: usize) -> Self {
        Type(index as u32)
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_numeric() {
            Some(Numeric { scalar, columns, rows }) => write!(f, "{columns}x{rows}x{}", scalar.name()),
            None => write!(f, "Type({})", self.0),
        }
    }
}

seedance_source::handle! { pub struct StructId; }

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Numeric(Numeric),
    Array(Type, ArrayLength),
    Struct(StructId),
    Image(ImageType),
    /// `shadow` only tells GLSL's two sampler types apart; SPIR-V has one.
    Sampler {
        shadow: bool,
    },
    SampledImage(ImageType),
    Ray(RayType),
    Abstract(AbstractType),
    Pointer(Space, Type),
    /// The address of a block in device memory, which is data like any number. It indexes this global.
    Reference(GlobalId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArrayLength {
    Fixed(u32),
    /// Set by a specialization constant. Memory is laid out for `default`.
    Specialized {
        constant: Constant,
        default: u32,
    },
    Runtime,
}

impl ArrayLength {
    /// The length unless the host specializes it.
    pub fn default_count(self) -> Option<u32> {
        match self {
            Self::Fixed(count) | Self::Specialized { default: count, .. } => Some(count),
            Self::Runtime => None,
        }
    }
}

named_enum! {
    /// The opaque types of ray tracing. The first is a handle, and the others live in [`Space::RayState`].
    pub enum RayType {
        AccelerationStructure = "acceleration_structure",
        Query = "ray_query",
        HitObject = "hit_object",
        HitObjectNv = "hit_object_nv",
    }
}

named_enum! {
    /// Where a pointer points.
    pub enum Space {
        Function = "function",
        Private = "private",
        Input = "input",
        Output = "output",
        Uniform = "uniform",
        Buffer = "buffer",
        /// Buffers that are reached by address. A global here is an endless array of blocks, indexed by references.
        Device = "device",
        PushConstant = "push_constant",
        Shared = "shared",
        /// What a task shader's workgroup shares, and hands to the mesh shaders that it launches.
        TaskPayload = "task_payload",
        RayPayload = "ray_payload",
        IncomingRayPayload = "incoming_ray_payload",
        CallableData = "callable_data",
        IncomingCallableData = "incoming_callable_data",
        HitAttribute = "hit_attribute",
        HitObjectAttribute = "hit_object_attribute",
        HitObjectAttributeNv = "hit_object_attribute_nv",
        /// The shader's own entry in the shader binding table.
        ShaderRecord = "shader_record",
        /// Ray queries and hit objects, which change but are never loaded or stored.
        RayState = "ray_state",
        /// Images, samplers and acceleration structures.
        Handle = "handle",
        /// One texel of a storage image, for atomics.
        Texel = "texel",
    }
}

impl Space {
    /// Whether it is memory of storage buffers, any two of which may overlap.
    pub fn is_storage(self) -> bool {
        matches!(self, Self::Buffer | Self::Device)
    }

    /// Whether every load from one place gives the same value throughout an invocation.
    pub fn is_read_only(self) -> bool {
        matches!(self, Self::Input | Self::Uniform | Self::PushConstant | Self::ShaderRecord | Self::Handle)
    }

    /// Whether it is how this shader trades data with the shaders that it starts, or that started it.
    pub fn is_payload(self) -> bool {
        use Space::*;
        matches!(self, TaskPayload | RayPayload | IncomingRayPayload | CallableData | IncomingCallableData)
            || matches!(self, HitAttribute | HitObjectAttribute | HitObjectAttributeNv)
    }
}

/// A struct or an interface block. Two with the same members are still two types.
#[derive(Clone, Debug, PartialEq)]
pub struct StructType {
    pub name: Option<Name>,
    pub members: Vec<Member>,
    pub is_block: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub name: Name,
    pub ty: Type,
    /// The byte offset, where it does not simply follow from the packing rule.
    pub offset: Option<u32>,
    /// Applies to every matrix in the member, however deep.
    pub row_major: bool,
    pub decorations: Decorations,
    /// The initializer of an OpenGL-style uniform, which only the host can apply.
    pub initial_value: Option<Constant>,
    pub span: Span,
}

impl Member {
    pub fn new(name: Name, ty: Type, span: Span) -> Self {
        Self {
            name,
            ty,
            offset: None,
            row_major: false,
            decorations: Decorations::default(),
            initial_value: None,
            span,
        }
    }
}

bitflags::bitflags! {
    /// What a type is or holds, at any depth.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Contents: u32 {
        const BOOL = 1;
        const INTEGER = 1 << 1;
        const FLOAT = 1 << 2;
        const SIXTY_FOUR_BIT = 1 << 3;
        const MATRIX = 1 << 4;
        const ARRAY = 1 << 5;
        const SPECIALIZED_ARRAY = 1 << 6;
        const RUNTIME_ARRAY = 1 << 7;
        const STRUCT = 1 << 8;
        /// An image, a sampler or a [`RayType`].
        const OPAQUE = 1 << 9;
        const POINTER = 1 << 10;
        const REFERENCE = 1 << 11;
        const ABSTRACT = 1 << 12;
        /// An abstract type that has no zero in SPIR-V.
        const NO_ZERO = 1 << 13;
        const BFLOAT16 = 1 << 14;
        const FLOAT8 = 1 << 15;
        const INT8 = 1 << 16;
        const INT16 = 1 << 17;
        const FLOAT16 = 1 << 18;
        /// The numbers that a device may be able to store without being able to compute with them.
        const NARROW = Self::INT8.bits() | Self::INT16.bits() | Self::FLOAT16.bits();
    }
}

impl Contents {
    const fn of_numeric(numeric: Numeric) -> Self {
        let kind = match numeric.scalar {
            Scalar::Bool => Self::BOOL,
            Scalar::BF16 => Self::FLOAT.union(Self::BFLOAT16),
            Scalar::E4M3 | Scalar::E5M2 => Self::FLOAT.union(Self::FLOAT8),
            scalar if scalar.is_float() => Self::FLOAT,
            _ => Self::INTEGER,
        };
        let width = if numeric.scalar.bytes() == 8 { Self::SIXTY_FOUR_BIT } else { Self::narrow(numeric.scalar) };
        kind.union(width).union(if numeric.is_matrix() { Self::MATRIX } else { Self::empty() })
    }

    /// The one of [`NARROW`](Self::NARROW) that `scalar` is, if any.
    pub const fn narrow(scalar: Scalar) -> Self {
        match scalar {
            Scalar::I8 | Scalar::U8 => Self::INT8,
            Scalar::I16 | Scalar::U16 => Self::INT16,
            Scalar::F16 => Self::FLOAT16,
            _ => Self::empty(),
        }
    }
}

/// Computed once for each type, so that no question about a type walks all of it.
#[derive(Clone, Debug)]
struct Entry {
    kind: TypeKind,
    contents: Contents,
    depth: u32,
    locations: u32,
    extents: Extents,
}

#[derive(Clone, Debug, Default)]
pub struct Types {
    entries: Vec<Entry>,
    interned: FxHashMap<TypeKind, Type>,
    /// For each type, the pointer to it that was last asked for.
    recent_pointers: SideTable<Type, Option<(Space, Type)>>,
    structs: Arena<StructId, StructType>,
}

impl Types {
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        if let TypeKind::Numeric(numeric) = kind {
            return numeric.into();
        }
        if let Some(&ty) = self.interned.get(&kind) {
            return ty;
        }
        let ty = Type(NUMERIC_HANDLES + self.entries.len() as u32);
        self.entries.push(self.describe(kind));
        self.interned.insert(kind, ty);
        ty
    }

    /// The type of this kind, if anything has had it yet.
    pub fn find(&self, kind: TypeKind) -> Option<Type> {
        self.interned.get(&kind).copied()
    }

    pub fn array(&mut self, element: Type, length: ArrayLength) -> Type {
        self.intern(TypeKind::Array(element, length))
    }

    #[inline]
    pub fn pointer(&mut self, space: Space, pointee: Type) -> Type {
        match self.recent_pointers[pointee] {
            Some((recent_space, pointer)) if recent_space == space => pointer,
            _ => {
                let pointer = self.intern(TypeKind::Pointer(space, pointee));
                self.recent_pointers[pointee].insert((space, pointer)).1
            }
        }
    }

    pub fn add_struct(&mut self, definition: StructType) -> Type {
        let id = self.structs.push(definition);
        self.intern(TypeKind::Struct(id))
    }

    #[inline]
    pub fn kind(&self, ty: Type) -> TypeKind {
        ty.as_numeric().map_or_else(|| self.entry(ty).kind, TypeKind::Numeric)
    }

    /// Every type that is not numeric, each after its parts.
    pub fn compound(&self) -> impl Iterator<Item = Type> + use<> {
        (NUMERIC_HANDLES..NUMERIC_HANDLES + self.entries.len() as u32).map(Type)
    }

    pub fn as_struct(&self, ty: Type) -> Option<&StructType> {
        match self.kind(ty) {
            TypeKind::Struct(id) => Some(&self.structs[id]),
            _ => None,
        }
    }

    pub fn as_array(&self, ty: Type) -> Option<(Type, ArrayLength)> {
        match self.kind(ty) {
            TypeKind::Array(element, length) => Some((element, length)),
            _ => None,
        }
    }

    pub fn as_pointer(&self, ty: Type) -> Option<(Space, Type)> {
        match self.kind(ty) {
            TypeKind::Pointer(space, pointee) => Some((space, pointee)),
            _ => None,
        }
    }

    /// Whether `ty` is an array or a struct.
    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Array(..) | TypeKind::Struct(_))
    }

    /// The global that a reference indexes.
    pub fn as_reference(&self, ty: Type) -> Option<GlobalId> {
        match self.kind(ty) {
            TypeKind::Reference(referent) => Some(referent),
            _ => None,
        }
    }

    /// The image of an image or of a sampled image.
    pub fn as_image(&self, ty: Type) -> Option<ImageType> {
        match self.kind(ty) {
            TypeKind::Image(image) | TypeKind::SampledImage(image) => Some(image),
            _ => None,
        }
    }

    /// Whether `ty` is a ray query or a hit object, or an array of them.
    pub fn is_ray_state(&self, ty: Type) -> bool {
        matches!(self.kind(self.innermost(ty)), TypeKind::Ray(ray) if ray != RayType::AccelerationStructure)
    }

    /// Whether `ty` is a tile image or an array of them.
    pub fn is_tile_image(&self, ty: Type) -> bool {
        self.as_image(self.innermost(ty)).is_some_and(|image| image.dim == crate::Dim::Tile)
    }

    /// The decorations of a struct's member, which unlike its type and offset may change at any time.
    pub fn member_decorations_mut(&mut self, id: StructId, member: usize) -> &mut Decorations {
        &mut self.structs[id].members[member].decorations
    }

    /// `ty` with all its array dimensions removed.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Some((element, _)) = self.as_array(ty) {
            ty = element;
        }
        ty
    }

    /// The type of part `index` of a composite. Only a struct looks at the index.
    pub fn part(&self, ty: Type, index: u32) -> Option<Type> {
        match self.kind(ty) {
            TypeKind::Numeric(numeric) => numeric.element().map(|(element, _)| element.into()),
            TypeKind::Array(element, _) => Some(element),
            TypeKind::Abstract(AbstractType::Matrix(matrix)) => Some(Type::scalar(matrix.component)),
            TypeKind::Struct(id) => self.structs[id].members.get(index as usize).map(|member| member.ty),
            _ => None,
        }
    }

    /// How many parts a composite has, if that is known at compile time.
    pub fn part_count(&self, ty: Type) -> Option<u32> {
        match self.kind(ty) {
            TypeKind::Numeric(numeric) => numeric.element().map(|(_, count)| count.into()),
            TypeKind::Array(_, ArrayLength::Fixed(count)) => Some(count),
            TypeKind::Struct(id) => Some(self.structs[id].members.len() as u32),
            _ => None,
        }
    }

    #[inline]
    pub fn contents(&self, ty: Type) -> Contents {
        NUMERICS.get(ty.index()).map_or_else(|| self.entry(ty).contents, |&(_, contents)| contents)
    }

    /// How many arrays and structs are nested in `ty`, counting itself.
    pub fn depth(&self, ty: Type) -> u32 {
        if ty.as_numeric().is_some() { 0 } else { self.entry(ty).depth }
    }

    /// How many locations a stage input or output of this type takes.
    pub fn locations(&self, ty: Type) -> u32 {
        let Some(numeric) = ty.as_numeric() else { return self.entry(ty).locations };
        u32::from(numeric.columns) * (u32::from(numeric.rows) * numeric.scalar.bytes()).div_ceil(16)
    }

    /// What takes locations: `ty` without its array of views, if `qualities` say that it has one.
    pub fn of_one_view(&self, ty: Type, qualities: Qualities) -> Type {
        self.as_array(ty).filter(|_| qualities.contains(Qualities::PER_VIEW)).map_or(ty, |(element, _)| element)
    }

    pub(crate) fn extents(&self, compound: Type) -> &Extents {
        &self.entry(compound).extents
    }

    #[inline]
    fn entry(&self, compound: Type) -> &Entry {
        &self.entries[(compound.0 - NUMERIC_HANDLES) as usize]
    }

    fn describe(&self, kind: TypeKind) -> Entry {
        let mut entry = Entry { kind, contents: Contents::OPAQUE, depth: 0, locations: 0, extents: Extents::default() };
        match kind {
            TypeKind::Array(element, length) => {
                entry.contents = self.contents(element) | Contents::ARRAY;
                entry.contents |= match length {
                    ArrayLength::Fixed(_) => Contents::empty(),
                    ArrayLength::Specialized { .. } => Contents::SPECIALIZED_ARRAY,
                    ArrayLength::Runtime => Contents::RUNTIME_ARRAY,
                };
                entry.depth = self.depth(element) + 1;
                entry.locations = self.locations(element).saturating_mul(length.default_count().unwrap_or(1));
                entry.extents = Extents::from_fn(|layout| self.array_extent(element, length, layout));
            }
            TypeKind::Struct(id) => {
                let members = &self.structs[id].members;
                entry.contents = Contents::STRUCT;
                for member in members {
                    entry.contents |= self.contents(member.ty);
                    entry.depth = entry.depth.max(self.depth(member.ty) + 1);
                    entry.locations = entry.locations.saturating_add(self.locations(member.ty));
                }
                entry.extents = Extents::from_fn(|layout| self.struct_extent(members, layout));
            }
            TypeKind::Ray(_) => {}
            TypeKind::Abstract(AbstractType::Matrix(matrix)) => {
                entry.contents = Contents::ABSTRACT | self.contents(Type::scalar(matrix.component));
            }
            TypeKind::Abstract(_) => entry.contents = Contents::ABSTRACT | Contents::NO_ZERO,
            TypeKind::Pointer(..) => entry.contents = Contents::POINTER,
            TypeKind::Reference(_) => {
                (entry.contents, entry.locations) = (Contents::REFERENCE | Contents::SIXTY_FOUR_BIT, 1);
                entry.extents = Extents::from_fn(|_| Extent { size: 8, alignment: 8 });
            }
            TypeKind::Numeric(_) | TypeKind::Image(_) | TypeKind::Sampler { .. } | TypeKind::SampledImage(_) => {}
        }
        entry
    }
}

impl std::ops::Index<StructId> for Types {
    type Output = StructType;

    fn index(&self, id: StructId) -> &StructType {
        &self.structs[id]
    }
}
