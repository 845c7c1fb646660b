//! Types and how they lie in memory. Structs refer to each other by index, so a description is never larger than
//! the declarations it came from.

use crate::error::ensure;
use crate::wire::{Reader, Wire, record};
use crate::{InitialValue, ReadError, Scalar};

/// A base type and the arrays around it.
///
/// Stage inputs and outputs are not in memory: in their types every offset, size, alignment and stride is zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Type {
    /// The type without its arrays.
    pub base: BaseType,
    /// The array dimensions, outermost first.
    pub array: Vec<Dimension>,
}

impl Type {
    pub(super) fn refers_below(&self, structs: usize, referenced_blocks: usize) -> bool {
        match self.base {
            BaseType::Struct(index) => index < structs,
            BaseType::Reference(index) => index < referenced_blocks,
            _ => true,
        }
    }
}

impl From<BaseType> for Type {
    fn from(base: BaseType) -> Self {
        Self { base, array: Vec::new() }
    }
}

/// A type that is not an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BaseType {
    /// A scalar.
    Scalar(Scalar),
    /// A vector of two to four components.
    Vector(Scalar, u8),
    /// A matrix.
    Matrix {
        /// The type of a component.
        scalar: Scalar,
        /// Two to four.
        columns: u8,
        /// Two to four.
        rows: u8,
        /// The bytes from one column to the next, or in a row-major matrix from one row to the next.
        stride: u32,
        /// Whether it is stored row by row.
        row_major: bool,
    },
    /// An index into [`Reflection::structs`](crate::Reflection::structs).
    Struct(usize),
    /// A buffer reference: eight bytes that hold the device address of one of
    /// [`Reflection::referenced_blocks`](crate::Reflection::referenced_blocks), which this is an index into.
    Reference(usize),
}

/// One dimension of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Dimension {
    /// How many elements. Offsets and sizes are those of the default length.
    pub length: Size,
    /// The bytes from one element to the next.
    pub stride: u64,
}

record!(Dimension { length: Size, stride: u64; });

/// The length of an array, or the size of a workgroup along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Size {
    /// A constant.
    Fixed(u32),
    /// A specialization constant.
    Specialized {
        /// Its `constant_id`.
        id: u32,
        /// The size unless the host sets it.
        default: u32,
    },
    /// An expression of specialization constants.
    Derived {
        /// The size unless the host sets one of them.
        default: u32,
    },
    /// As many as the host binds.
    Runtime,
}

impl Size {
    /// The size if the host sets no specialization constant. A runtime array has none.
    pub const fn default_value(self) -> Option<u32> {
        match self {
            Self::Fixed(size) | Self::Specialized { default: size, .. } | Self::Derived { default: size } => Some(size),
            Self::Runtime => None,
        }
    }
}

/// A block, or a struct in one layout.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Struct {
    /// The name of the type, which is empty if it has none.
    pub name: String,
    /// In bytes. A struct's includes the padding at its end. A block's ends with its last member, so it is the least
    /// range to bind, with a runtime array counted as empty.
    pub size: u64,
    /// In bytes.
    pub alignment: u32,
    /// In the order of declaration.
    pub members: Vec<Member>,
}

record!(Struct { name: String; size, alignment, members });

impl Struct {
    /// The member called `name`.
    pub fn member(&self, name: &str) -> Option<&Member> {
        self.members.iter().find(|member| member.name == name)
    }
}

/// A member of a block or a struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Member {
    /// The name.
    pub name: String,
    /// The type.
    pub ty: Type,
    /// In bytes, from the start of the block or struct that holds it.
    pub offset: u64,
    /// In bytes. A runtime array's is zero.
    pub size: u64,
    /// The initializer of an OpenGL-style uniform, which only the host can apply.
    pub initial_value: Option<InitialValue>,
    /// The semantic tag.
    pub tag: Option<String>,
}

record!(Member { name: String, ty: Type; offset, size, initial_value, tag });

impl Wire for Type {
    fn write(&self, out: &mut Vec<u8>) {
        match self.base {
            BaseType::Scalar(scalar) => out.extend([0, scalar as u8]),
            BaseType::Vector(scalar, components) => out.extend([1, scalar as u8, components]),
            BaseType::Matrix { scalar, columns, rows, stride, row_major } => {
                out.extend([2, scalar as u8, columns, rows]);
                stride.write(out);
                row_major.write(out);
            }
            BaseType::Struct(index) => {
                out.push(3);
                index.write(out);
            }
            BaseType::Reference(index) => {
                out.push(4);
                index.write(out);
            }
        }
        self.array.write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, ReadError> {
        let base = match input.read::<u32>()? {
            0 => BaseType::Scalar(input.read()?),
            1 => BaseType::Vector(input.read()?, read_components(input)?),
            2 => BaseType::Matrix {
                scalar: input.read()?,
                columns: read_components(input)?,
                rows: read_components(input)?,
                stride: input.read()?,
                row_major: input.read()?,
            },
            3 => BaseType::Struct(input.read()?),
            4 => BaseType::Reference(input.read()?),
            _ => return Err(ReadError::Unsupported("Type")),
        };
        Ok(Self { base, array: input.read()? })
    }
}

fn read_components(input: &mut Reader<'_>) -> Result<u8, ReadError> {
    let count = input.read()?;
    ensure((2..=4).contains(&count), "a vector does not have two to four components").map(|()| count)
}

impl Wire for Size {
    fn write(&self, out: &mut Vec<u8>) {
        let numbers: &[u32] = match *self {
            Self::Fixed(size) => &[0, size],
            Self::Specialized { id, default } => &[1, id, default],
            Self::Derived { default } => &[2, default],
            Self::Runtime => &[3],
        };
        numbers.iter().for_each(|number| number.write(out));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, ReadError> {
        Ok(match input.read::<u32>()? {
            0 => Self::Fixed(input.read()?),
            1 => Self::Specialized { id: input.read()?, default: input.read()? },
            2 => Self::Derived { default: input.read()? },
            3 => Self::Runtime,
            _ => return Err(ReadError::Unsupported("Size")),
        })
    }
}
