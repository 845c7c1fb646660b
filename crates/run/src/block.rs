//! The bytes of a uniform, storage or push-constant block, and the places in it.

use half::f16;
use seedance::Reflection;
use seedance::blob::{BaseType, Dimension, Member, Scalar, Struct, Value};

use crate::error::{Error, Result};

const MAX_BYTES: u64 = 1 << 28;

#[derive(Clone, Debug)]
pub(crate) struct Block<'a> {
    pub(crate) name: &'a str,
    pub(crate) layout: &'a Struct,
    pub(crate) bytes: Vec<u8>,
}

impl<'a> Block<'a> {
    /// All zeros, with `elements` in its runtime array if it has one.
    pub(crate) fn new(name: &'a str, layout: &'a Struct, elements: u64) -> Result<Self> {
        let mut block = Self { name, layout, bytes: Vec::new() };
        block.grow(elements)?;
        Ok(block)
    }

    /// The offset and the stride of the runtime array.
    fn runtime_array(&self) -> Option<(u64, u64)> {
        let last = self.layout.members.last()?;
        let outer = last.ty.array.first().filter(|outer| outer.length.default_value().is_none())?;
        Some((last.offset, outer.stride.max(1)))
    }

    /// Makes the runtime array at least this long.
    pub(crate) fn grow(&mut self, elements: u64) -> Result<()> {
        let end = |(offset, stride): (u64, u64)| offset.saturating_add(stride.saturating_mul(elements));
        let size = self.runtime_array().map_or(self.layout.size.next_multiple_of(4), end);
        if size > MAX_BYTES {
            return Err(Error::Setting(format!("`{}` would take more than {} MiB", self.name, MAX_BYTES >> 20)));
        }
        self.bytes.resize(self.bytes.len().max(size as usize), 0);
        Ok(())
    }

    /// Takes `bytes` for its contents. They may lack the padding at the end of a block, or of its last element.
    pub(crate) fn replace(&mut self, bytes: &[u8]) -> Result<()> {
        let given = bytes.len() as u64;
        let elements = self.runtime_array().map_or(0, |(offset, stride)| given.saturating_sub(offset).div_ceil(stride));
        let mut new = Self::new(self.name, self.layout, elements.max(1))?;
        let least = self.layout.members.iter().map(|member| member.offset + member.size).max().unwrap_or(0);
        let most = (new.bytes.len() as u64).next_multiple_of(16);
        if !(least..=most).contains(&given) {
            return Err(Error::Setting(format!("`{}` takes {least} bytes, not {given}", self.name)));
        }
        new.bytes.iter_mut().zip(bytes).for_each(|(byte, given)| *byte = *given);
        *self = new;
        Ok(())
    }

    /// The number of elements along `dimension`.
    pub(crate) fn length(&self, dimension: &Dimension) -> u64 {
        let runtime = || self.runtime_array().map_or(0, |(offset, stride)| (self.bytes.len() as u64 - offset) / stride);
        dimension.length.default_value().map_or_else(runtime, u64::from)
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = (&'a str, Place<'a>)> + use<'a> {
        members(self.layout, 0)
    }

    /// Visits each scalar, vector and matrix within `place`, in the order of a constructor's arguments.
    pub(crate) fn visit(&self, reflection: &'a Reflection, place: Place<'a>, visit: &mut impl FnMut(Place<'a>)) {
        match (place.array, place.members(reflection)) {
            ([outer, ..], _) => (0..self.length(outer)).for_each(|i| self.visit(reflection, place.element(i), visit)),
            (_, Some(members)) => members.for_each(|(_, member)| self.visit(reflection, member, visit)),
            _ => visit(place),
        }
    }

    pub(crate) fn read(&self, (offset, scalar): Component) -> Value {
        let bytes = &self.bytes[offset as usize..][..scalar.size() as usize];
        Value::from_bits(scalar, bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    }

    pub(crate) fn write(&mut self, offset: u64, value: Value) {
        self.bytes[offset as usize..][..value.as_bytes().len()].copy_from_slice(value.as_bytes());
    }

    /// Writes the nearest float, or an integer with the fraction dropped.
    pub(crate) fn write_number(&mut self, (offset, scalar): Component, number: f64) {
        self.write(offset, float(scalar, number).unwrap_or(Value::from_bits(scalar, number as i64 as u64)));
    }

    /// Every scalar of the block, in order.
    pub(crate) fn components(&self, reflection: &'a Reflection) -> Vec<Component> {
        let mut components = Vec::new();
        for (_, member) in self.members() {
            self.visit(reflection, member, &mut |place| components.extend(place.components()));
        }
        components
    }

    /// Gives values to the uniforms for which zero is of no use: a square matrix is the identity, and a vector whose
    /// name ends in `resolution` starts with the size of the picture.
    pub(crate) fn fill_defaults(&mut self, reflection: &'a Reflection, [width, height]: [u32; 2]) {
        let mut numbers = Vec::new();
        for (name, member) in self.members() {
            let is_resolution = name.to_ascii_lowercase().ends_with("resolution");
            self.visit(reflection, member, &mut |place| match place.base {
                BaseType::Matrix { columns, rows, .. } if columns == rows => {
                    numbers.extend(place.components().step_by(usize::from(rows) + 1).map(|diagonal| (diagonal, 1)));
                }
                BaseType::Vector(..) if is_resolution => numbers.extend(place.components().zip([width, height, 1])),
                _ => {}
            });
        }
        for ((offset, scalar), number) in numbers {
            self.write_number((offset, scalar), number.into());
        }
        reflection.write_initial_values(self.layout, &mut self.bytes);
    }
}

/// The value nearest to `number`, if `scalar` is a type of float.
pub(crate) fn float(scalar: Scalar, number: f64) -> Option<Value> {
    match scalar {
        Scalar::F16 => Some(Value::from_bits(scalar, f16::from_f64(number).to_bits().into())),
        Scalar::F32 => Some((number as f32).into()),
        Scalar::F64 => Some(number.into()),
        _ => None,
    }
}

/// The offset and the type of one scalar.
pub(crate) type Component = (u64, Scalar);

/// A member of a block, or a part of one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place<'a> {
    pub(crate) base: BaseType,
    pub(crate) array: &'a [Dimension],
    offset: u64,
}

fn members(layout: &Struct, start: u64) -> impl Iterator<Item = (&str, Place<'_>)> {
    layout.members.iter().map(move |Member { name, ty, offset, .. }| {
        (name.as_str(), Place { base: ty.base, array: &ty.array, offset: start + offset })
    })
}

impl<'a> Place<'a> {
    /// Those of a struct.
    pub(crate) fn members(self, reflection: &'a Reflection) -> Option<impl Iterator<Item = (&'a str, Self)>> {
        let (BaseType::Struct(index), []) = (self.base, self.array) else { return None };
        Some(members(&reflection.structs[index], self.offset))
    }

    /// One of an array.
    pub(crate) fn element(self, index: u64) -> Self {
        Self { array: &self.array[1..], offset: self.offset + index * self.array[0].stride, ..self }
    }

    /// Those of a scalar, a vector, or a matrix column by column.
    pub(crate) fn components(self) -> impl Iterator<Item = Component> + use<> {
        let (scalar, columns, rows, stride, row_major) = match self.base {
            BaseType::Scalar(scalar) => (scalar, 1, 1, 0, false),
            BaseType::Vector(scalar, components) => (scalar, 1, components, 0, false),
            BaseType::Matrix { scalar, columns, rows, stride, row_major } => (scalar, columns, rows, stride, row_major),
            _ => (Scalar::Bool, 0, 0, 0, false),
        };
        let (across, down) = if row_major { (scalar.size(), stride) } else { (stride, scalar.size()) };
        let (start, rows) = (self.offset, u32::from(rows));
        (0..u32::from(columns) * rows).map(move |i| (start + u64::from(i / rows * across + i % rows * down), scalar))
    }
}
