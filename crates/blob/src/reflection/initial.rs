//! The initializers of OpenGL-style uniforms.

use crate::wire::{Reader, Wire};
use crate::{BaseType, Dimension, Member, ReadError, Reflection, Struct, Value};

/// The initial value of a uniform, or of a part of one. [`Reflection::write_initial_values`] lays it out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InitialValue {
    /// A scalar, a vector's components, or a matrix's column by column.
    Scalars(Vec<Value>),
    /// An array or a struct of zeros.
    Zero,
    /// Any other array or struct: an index into [`Reflection::composites`].
    Composite(usize),
}

impl InitialValue {
    pub(super) fn refers_below(&self, composites: usize) -> bool {
        !matches!(*self, Self::Composite(index) if index >= composites)
    }
}

/// A value still to be written. Places never overlap, so the work is bounded by the size of the buffer.
struct Place<'a> {
    value: &'a InitialValue,
    base: BaseType,
    array: &'a [Dimension],
    bytes: &'a mut [u8],
}

impl Reflection {
    /// Writes the initial values of `block`, one of this stage's, into `buffer`, which starts where the block does.
    /// Members without one are left as they are, and what lies past the end of `buffer` is left out.
    pub fn write_initial_values(&self, block: &Struct, buffer: &mut [u8]) {
        let initialized = block.members.iter().filter_map(|member| Some((member, member.initial_value.as_ref()?)));
        let mut initialized: Vec<_> = initialized.collect();
        initialized.sort_by_key(|(member, _)| member.offset);
        let mut places = member_places(initialized, buffer);
        while let Some(Place { value, base, array, bytes }) = places.pop() {
            match value {
                _ if bytes.is_empty() => {}
                InitialValue::Zero => bytes.fill(0),
                InitialValue::Scalars(scalars) => write_scalars(scalars, base, bytes),
                InitialValue::Composite(index) => match (array, base) {
                    ([outer, array @ ..], _) => {
                        let elements = bytes.chunks_mut(saturate(outer.stride).max(1)).zip(&self.composites[*index]);
                        places.extend(elements.map(|(bytes, value)| Place { value, base, array, bytes }));
                    }
                    ([], BaseType::Struct(id)) => {
                        places.extend(member_places(
                            self.structs[id].members.iter().zip(&self.composites[*index]),
                            bytes,
                        ));
                    }
                    ([], _) => {}
                },
            }
        }
    }
}

/// Cuts `bytes` into the places of `members`, which are in the order of their offsets.
fn member_places<'a>(
    members: impl IntoIterator<Item = (&'a Member, &'a InitialValue)>,
    mut bytes: &'a mut [u8],
) -> Vec<Place<'a>> {
    let mut cut = |count: u64| bytes.split_off_mut(..saturate(count).min(bytes.len())).unwrap_or_default();
    let mut end = 0;
    let place = |(member, value): (&'a Member, _)| {
        cut(member.offset.saturating_sub(end));
        end = member.offset.saturating_add(member.size);
        Place { value, base: member.ty.base, array: &member.ty.array, bytes: cut(member.size) }
    };
    members.into_iter().map(place).collect()
}

fn write_scalars(scalars: &[Value], base: BaseType, bytes: &mut [u8]) {
    for (index, value) in (0..).zip(scalars) {
        let size = u64::from(value.scalar().size());
        let offset = match base {
            BaseType::Matrix { rows, stride, row_major, .. } => {
                let (column, row) = (index / u64::from(rows), index % u64::from(rows));
                let (vector, lane) = if row_major { (row, column) } else { (column, row) };
                vector * u64::from(stride) + lane * size
            }
            _ => index * size,
        };
        bytes.iter_mut().skip(saturate(offset)).zip(value.as_bytes()).for_each(|(to, &from)| *to = from);
    }
}

fn saturate(bytes: u64) -> usize {
    bytes.try_into().unwrap_or(usize::MAX)
}

impl Wire for InitialValue {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Scalars(scalars) => {
                out.push(0);
                scalars.write(out);
            }
            Self::Zero => out.push(1),
            Self::Composite(index) => {
                out.push(2);
                index.write(out);
            }
        }
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, ReadError> {
        Ok(match input.read::<u32>()? {
            0 => Self::Scalars(input.read()?),
            1 => Self::Zero,
            2 => Self::Composite(input.read()?),
            _ => return Err(ReadError::Unsupported("InitialValue")),
        })
    }
}
