//! Sizes, alignments, offsets and strides in buffer memory.
//!
//! Sizes saturate instead of overflowing; the front end refuses a type of more than 4 GiB.

use crate::named::named_enum;
use crate::{ArrayLength, Member, Numeric, Type, Types};

named_enum! {
    pub enum Packing {
        Std140 = "std140",
        Std430 = "std430",
        Scalar = "scalar",
    }
}

/// All that decides how a type lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub packing: Packing,
    pub row_major: bool,
}

impl Layout {
    /// The layout of a whole block.
    pub const fn new(packing: Packing) -> Self {
        Self { packing, row_major: false }
    }

    /// The layout of `member` in a struct that has this one.
    pub fn of_member(self, member: &Member) -> Self {
        Self { row_major: self.row_major || member.row_major, ..self }
    }

    /// std140 aligns arrays and structs like a `vec4`.
    fn aggregate_alignment(self, of_parts: u32) -> u32 {
        if self.packing == Packing::Std140 { of_parts.max(16) } else { of_parts }
    }

    fn vector_extent(self, vector: Numeric) -> Extent {
        let (bytes, lanes) = (vector.scalar.bytes(), u32::from(vector.rows));
        let alignment = if self.packing == Packing::Scalar { bytes } else { bytes * lanes.next_power_of_two() };
        Extent { size: u64::from(bytes * lanes), alignment }
    }

    /// One element of an array, padded to its stride.
    fn padded(self, element: Extent) -> Extent {
        let alignment = self.aggregate_alignment(element.alignment);
        Extent { size: round_up(element.size, alignment), alignment }
    }

    /// A matrix lies in memory as an array of vectors: one of them, and how many.
    fn matrix_vectors(self, matrix: Numeric) -> (Extent, u8) {
        let (count, lanes) = if self.row_major { (matrix.rows, matrix.columns) } else { (matrix.columns, matrix.rows) };
        (self.padded(self.vector_extent(Numeric::vector(matrix.scalar, lanes))), count)
    }

    /// The bytes from one column to the next, or in a row-major matrix from one row to the next.
    pub fn matrix_stride(self, matrix: Numeric) -> u32 {
        self.matrix_vectors(matrix).0.size as u32
    }
}

/// The size and the alignment of a type, in bytes. A runtime array counts as empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub size: u64,
    pub alignment: u32,
}

impl Default for Extent {
    fn default() -> Self {
        Self { size: 0, alignment: 1 }
    }
}

/// A type's extent in every layout.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extents([[Extent; 2]; Packing::ALL.len()]);

impl Extents {
    pub(crate) fn from_fn(extent: impl Fn(Layout) -> Extent) -> Self {
        Self(std::array::from_fn(|index| {
            [false, true].map(|row_major| extent(Layout { packing: Packing::ALL[index], row_major }))
        }))
    }
}

fn round_up(size: u64, alignment: u32) -> u64 {
    size.checked_next_multiple_of(alignment.into()).unwrap_or(u64::MAX)
}

impl Types {
    pub fn extent(&self, ty: Type, layout: Layout) -> Extent {
        match ty.as_numeric() {
            Some(matrix) if matrix.is_matrix() => {
                let (vector, count) = layout.matrix_vectors(matrix);
                Extent { size: vector.size * u64::from(count), ..vector }
            }
            Some(vector) => layout.vector_extent(vector),
            None => self.extents(ty).0[layout.packing as usize][usize::from(layout.row_major)],
        }
    }

    /// The bytes from one element to the next in an array of `element`.
    pub fn array_stride(&self, element: Type, layout: Layout) -> u64 {
        layout.padded(self.extent(element, layout)).size
    }

    /// The offset and the extent of each member.
    pub fn place_members(&self, members: &[Member], layout: Layout) -> impl Iterator<Item = (u64, Extent)> {
        let mut next = 0;
        members.iter().map(move |member| {
            let extent = self.extent(member.ty, layout.of_member(member));
            let offset = member.offset.map_or_else(|| round_up(next, extent.alignment), u64::from);
            next = offset.saturating_add(extent.size);
            (offset, extent)
        })
    }

    pub(crate) fn array_extent(&self, element: Type, length: ArrayLength, layout: Layout) -> Extent {
        let element = layout.padded(self.extent(element, layout));
        Extent { size: element.size.saturating_mul(length.default_count().unwrap_or(0).into()), ..element }
    }

    pub(crate) fn struct_extent(&self, members: &[Member], layout: Layout) -> Extent {
        let whole = self.place_members(members, layout).fold(Extent::default(), |whole, (offset, member)| Extent {
            size: whole.size.max(offset.saturating_add(member.size)),
            alignment: whole.alignment.max(member.alignment),
        });
        if layout.packing == Packing::Scalar { whole } else { layout.padded(whole) }
    }
}

#[cfg(test)]
mod tests {
    use seedance_source::{Names, Span};

    use super::*;
    use crate::Scalar::F32;

    fn offsets(types: &Types, members: &[Type], packing: Packing) -> Vec<u64> {
        let name = Names::default().intern("m");
        let members: Vec<_> = members.iter().map(|&ty| Member::new(name, ty, Span::NONE)).collect();
        types.place_members(&members, Layout::new(packing)).map(|(offset, _)| offset).collect()
    }

    #[test]
    fn the_packings_differ_on_arrays_and_small_matrices() {
        let mut types = Types::default();
        let floats = types.array(Type::F32, ArrayLength::Fixed(2));
        let members =
            [Type::F32, Type::vector(F32, 3), Type::F32, floats, Numeric::matrix(F32, 2, 2).into(), Type::BOOL];
        assert_eq!(offsets(&types, &members, Packing::Std140), [0, 16, 28, 32, 64, 96]);
        assert_eq!(offsets(&types, &members, Packing::Std430), [0, 16, 28, 32, 40, 56]);
        assert_eq!(offsets(&types, &members, Packing::Scalar), [0, 4, 16, 20, 28, 44]);
    }

    #[test]
    fn a_row_major_matrix_is_an_array_of_rows() {
        let (matrix, layout) = (Numeric::matrix(F32, 2, 3), Layout { packing: Packing::Std430, row_major: true });
        assert_eq!(layout.matrix_stride(matrix), 8);
        assert_eq!(Types::default().extent(matrix.into(), layout), Extent { size: 24, alignment: 8 });
    }
}
