//! Rust types that lie in memory as the shaders' do. Equal ones are defined once, whichever shaders have them.

use std::collections::{BTreeSet, HashMap};

use seedance::Reflection;
use seedance::blob::{BaseType, Dimension, Member, Scalar, Size, Struct};

use super::Crates;
use super::names::{Case, Scope};

/// The alignment of glam's SIMD types.
const SIMD_ALIGNMENT: u64 = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Ty {
    /// As it is written in the module `types`.
    pub(super) rust: String,
    /// What a type that wraps it is named after.
    stem: String,
    pub(super) size: u64,
    /// The most that any target asks for.
    alignment: u64,
}

impl Ty {
    fn scalar(scalar: Scalar) -> Self {
        let name = match scalar {
            Scalar::Bool => "u32",
            Scalar::F16 | Scalar::BF16 => "u16",
            Scalar::E4M3 | Scalar::E5M2 => "u8",
            _ => scalar.name(),
        };
        Self {
            rust: name.into(),
            stem: name.to_uppercase(),
            size: scalar.size().into(),
            alignment: scalar.size().into(),
        }
    }

    fn array(self, length: u64) -> Self {
        let (rust, stem) = (format!("[{}; {length}]", self.rust), format!("{}x{length}", self.stem));
        Self { rust, stem, size: self.size * length, alignment: self.alignment }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Field {
    /// As in GLSL.
    pub(super) name: String,
    pub(super) ty: Ty,
    pub(super) offset: u64,
    /// What the Rust type does not show.
    pub(super) remark: &'static str,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Definition {
    /// As in GLSL.
    pub(super) name: String,
    pub(super) role: Role,
    /// By offset.
    pub(super) fields: Vec<Field>,
    /// In the shader.
    pub(super) size: u64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Struct,
    Block {
        /// The name and the element of the runtime array that follows the fields.
        array: Option<(String, Ty)>,
        /// Its bytes, if any member has an initializer.
        initial: Option<Vec<u8>>,
    },
    /// An element and the gap up to the next.
    Padded,
    RowMajor {
        scalar: Ty,
        columns: u8,
        rows: u8,
    },
}

impl Definition {
    fn natural_alignment(&self) -> u64 {
        self.fields.iter().map(|field| field.ty.alignment).max().unwrap_or(1)
    }

    /// Nothing follows a block, so it may be longer in Rust.
    pub(super) fn rust_size(&self) -> u64 {
        if matches!(self.role, Role::Block { .. }) {
            self.size.next_multiple_of(self.natural_alignment())
        } else {
            self.size
        }
    }

    /// The scalar layout does not pad the end of a struct, where `repr(C)` alone would.
    pub(super) fn is_packed(&self) -> bool {
        !self.rust_size().is_multiple_of(self.natural_alignment())
            || self.fields.iter().any(|field| field.offset % field.ty.alignment != 0)
    }
}

pub(super) struct Types {
    pub(super) crates: Crates,
    /// Each with its identifier, after those in it.
    pub(super) definitions: Vec<(String, Definition)>,
    pub(super) glam_types: BTreeSet<String>,
    known: HashMap<Definition, Ty>,
    scope: Scope,
}

impl Types {
    pub(super) fn new(crates: Crates) -> Self {
        let (definitions, glam_types, known) = Default::default();
        Self {
            crates,
            definitions,
            glam_types,
            known,
            scope: Scope::new(Case::Camel, &["Binding", "PushConstantRange"]),
        }
    }

    /// Defines the blocks of a stage and the structs in them. It gives each one's name in GLSL and in `types`.
    pub(super) fn define_all(&mut self, reflection: &Reflection) -> Vec<(String, String)> {
        let (mut structs, mut names) = (Vec::new(), Vec::new());
        for declared in &reflection.structs {
            // A struct between stages has no layout, and no use to the host.
            let ty = (declared.size > 0).then(|| self.define_struct(declared, Role::Struct, &structs));
            names.extend(ty.iter().map(|ty| (declared.name.clone(), ty.rust.clone())));
            structs.push(ty);
        }
        let bound = reflection.bindings.iter().flat_map(|binding| &binding.block);
        for block in bound.chain(&reflection.push_constants).chain(&reflection.referenced_blocks) {
            let array = block.members.last().filter(|last| is_runtime_array(last));
            let array = array.map(|array| (array.name.clone(), self.member_type(array, block, &structs)));
            let role = Role::Block { array, initial: initial_bytes(reflection, block) };
            names.push((block.name.clone(), self.define_struct(block, role, &structs).rust));
        }
        names
    }

    fn define_struct(&mut self, declared: &Struct, role: Role, structs: &[Option<Ty>]) -> Ty {
        let fields = declared.members.iter().filter(|member| !is_runtime_array(member)).map(|member| Field {
            name: member.name.clone(),
            ty: self.member_type(member, declared, structs),
            offset: member.offset,
            remark: remark(member),
        });
        let mut fields = Vec::from_iter(fields);
        fields.sort_by_key(|field| field.offset);
        self.define(Definition { name: declared.name.clone(), role, fields, size: declared.size })
    }

    fn define(&mut self, definition: Definition) -> Ty {
        let ty = self.known.entry(definition).or_insert_with_key(|definition| {
            let name = self.scope.claim(type_name(&definition.name));
            self.definitions.push((name.clone(), definition.clone()));
            let alignment = if definition.is_packed() { 1 } else { definition.natural_alignment() };
            Ty { rust: name.clone(), stem: name, size: definition.rust_size(), alignment }
        });
        ty.clone()
    }

    /// For a runtime array, the type of an element.
    fn member_type(&mut self, member: &Member, parent: &Struct, structs: &[Option<Ty>]) -> Ty {
        let strides = member.ty.array.iter().map(|dimension| dimension.stride);
        let simd = strides.chain([member.offset, parent.alignment.into()]).all(|bytes| bytes % SIMD_ALIGNMENT == 0);
        let base = match member.ty.base {
            BaseType::Scalar(scalar) => Some(Ty::scalar(scalar)),
            BaseType::Vector(scalar, lanes) => Some(self.vector(scalar, lanes, simd)),
            BaseType::Matrix { scalar, columns, rows, stride, row_major: false } => {
                Some(self.matrix(scalar, [columns, rows], stride.into(), simd))
            }
            BaseType::Matrix { scalar, columns, rows, stride, row_major: true } => {
                Some(self.row_major(scalar, [columns, rows], stride.into()))
            }
            BaseType::Struct(index) => structs[index].clone(),
            BaseType::Reference(_) => Some(Ty::scalar(Scalar::U64)),
            _ => None,
        };
        let bytes = || Ty::scalar(Scalar::U8).array(member.ty.array.last().map_or(member.size, |inner| inner.stride));
        member.ty.array.iter().rev().fold(base.unwrap_or_else(bytes), |element, &Dimension { length, stride, .. }| {
            let element = self.padded(element, stride);
            length.default_value().map(u64::from).into_iter().fold(element, Ty::array)
        })
    }

    fn vector(&mut self, scalar: Scalar, lanes: u8, simd: bool) -> Ty {
        let plain = Ty::scalar(scalar).array(lanes.into());
        match (scalar, lanes) {
            (Scalar::F32, 4) if simd => self.glam("Vec4", plain, SIMD_ALIGNMENT),
            (Scalar::F32, 2 | 3) => self.glam(&format!("Vec{lanes}"), plain, 4),
            (Scalar::I32, _) => self.glam(&format!("IVec{lanes}"), plain, 4),
            (Scalar::U32, _) => self.glam(&format!("UVec{lanes}"), plain, 4),
            (Scalar::F64, _) => self.glam(&format!("DVec{lanes}"), plain, 8),
            _ => plain,
        }
    }

    fn matrix(&mut self, scalar: Scalar, [columns, rows]: [u8; 2], stride: u64, simd: bool) -> Ty {
        let in_glam = match (scalar, columns, rows, stride) {
            _ if !self.crates.glam => None,
            (Scalar::F32, 2, 2, 8) if simd => Some(("Mat2", SIMD_ALIGNMENT)),
            (Scalar::F32, 3, 3, 12) => Some(("Mat3", 4)),
            (Scalar::F32, 3, 3, 16) if simd => Some(("Mat3A", SIMD_ALIGNMENT)),
            (Scalar::F32, 4, 4, 16) if simd => Some(("Mat4", SIMD_ALIGNMENT)),
            _ => None,
        };
        if let Some((name, alignment)) = in_glam {
            return self.glam(name, Ty::scalar(Scalar::U8).array(stride * u64::from(columns)), alignment);
        }
        let column = self.vector(scalar, rows, simd);
        self.padded(column, stride).array(columns.into())
    }

    /// A type of its own, since an array of rows would take an array of columns without a word.
    fn row_major(&mut self, scalar: Scalar, [columns, rows]: [u8; 2], stride: u64) -> Ty {
        let scalar = Ty::scalar(scalar);
        let ty = self.padded(scalar.clone().array(columns.into()), stride).array(rows.into());
        let name = format!("RowMajor{}x{columns}x{rows}Stride{stride}", scalar.stem);
        self.wrap(name, Role::RowMajor { scalar, columns, rows }, "rows", ty.size, ty)
    }

    fn padded(&mut self, element: Ty, stride: u64) -> Ty {
        if element.size == stride {
            return element;
        }
        self.wrap(format!("{}Stride{stride}", element.stem), Role::Padded, "value", stride, element)
    }

    fn wrap(&mut self, name: String, role: Role, field: &str, size: u64, ty: Ty) -> Ty {
        self.define(Definition {
            name,
            role,
            fields: vec![Field { name: field.into(), ty, offset: 0, remark: "" }],
            size,
        })
    }

    /// glam's type `name` if glam is wanted, and otherwise `plain`, which has its size.
    fn glam(&mut self, name: &str, plain: Ty, alignment: u64) -> Ty {
        if !self.crates.glam {
            return plain;
        }
        self.glam_types.insert(name.to_owned());
        Ty { rust: format!("::glam::{name}"), stem: name.to_owned(), size: plain.size, alignment }
    }
}

/// GLSL lets a struct go without a name.
pub(super) fn type_name(name: &str) -> &str {
    if name.is_empty() { "Anonymous" } else { name }
}

fn is_runtime_array(member: &Member) -> bool {
    member.ty.array.first().is_some_and(|outer| outer.length == Size::Runtime)
}

fn initial_bytes(reflection: &Reflection, block: &Struct) -> Option<Vec<u8>> {
    block.members.iter().any(|member| member.initial_value.is_some()).then(|| {
        let mut bytes = vec![0; block.size as usize];
        reflection.write_initial_values(block, &mut bytes);
        bytes
    })
}

fn remark(member: &Member) -> &'static str {
    let is_specialized = |dimension: &Dimension| !matches!(dimension.length, Size::Fixed(_));
    match member.ty.base {
        _ if member.ty.array.iter().any(is_specialized) => " Its length is the default of a specialization constant.",
        BaseType::Scalar(Scalar::Bool) | BaseType::Vector(Scalar::Bool, _) => " Zero is false, and all else is true.",
        BaseType::Scalar(Scalar::F16) | BaseType::Vector(Scalar::F16, _) => " The bits of 16-bit floats.",
        BaseType::Reference(_) => " A device address.",
        BaseType::Matrix { row_major: false, .. } => " Column by column.",
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_struct_that_rust_would_lengthen_is_packed() {
        let field = |scalar, offset| Field { name: String::new(), ty: Ty::scalar(scalar), offset, remark: "" };
        let fields = vec![field(Scalar::F64, 0), field(Scalar::F32, 8)];
        let sized = |size| Definition { name: "A".into(), role: Role::Struct, fields: fields.clone(), size };
        assert_eq!([12, 16].map(|size| sized(size).is_packed()), [true, false]);
    }
}
