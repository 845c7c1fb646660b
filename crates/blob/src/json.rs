//! `Serialize` for the types that are neither records nor named enums. The shapes are made for JSON.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::{BaseType, InitialValue, Scalar, Size, Stages, Type, Value};

/// The key of a record's field.
pub(crate) fn key(field: &str) -> &str {
    if field == "ty" { "type" } else { field }
}

impl Serialize for Stages {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.as_integer(), self.as_float()) {
            (Some(negative @ ..0), _) => serializer.serialize_i64(negative as i64),
            (Some(natural), _) => serializer.serialize_u64(natural as u64),
            // JSON has no number for these.
            (_, Some(float)) if !float.is_finite() => serializer.collect_str(&float),
            (_, Some(float)) if self.scalar() == Scalar::F64 => serializer.serialize_f64(float),
            (_, Some(float)) => serializer.serialize_f32(float as f32),
            (None, None) => serializer.serialize_bool(self.to_bits() != 0),
        }
    }
}

impl Serialize for Size {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Fixed(size) => serializer.serialize_u32(size),
            Self::Specialized { id, default } => serializer.collect_map([("default", default), ("constant_id", id)]),
            Self::Derived { default } => serializer.collect_map([("default", default)]),
            Self::Runtime => serializer.serialize_str("runtime"),
        }
    }
}

impl Serialize for InitialValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Scalars(scalars) if scalars.len() == 1 => scalars[0].serialize(serializer),
            Self::Scalars(scalars) => scalars.serialize(serializer),
            Self::Zero => serializer.serialize_str("zero"),
            Self::Composite(index) => serializer.collect_map([("composite", index)]),
        }
    }
}

impl Serialize for Type {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        let mut begin =
            |kind, scalar| map.serialize_entry("kind", kind).and_then(|()| map.serialize_entry("scalar", scalar));
        match &self.base {
            BaseType::Scalar(scalar) => begin("scalar", scalar)?,
            BaseType::Vector(scalar, components) => {
                begin("vector", scalar)?;
                map.serialize_entry("components", components)?;
            }
            BaseType::Matrix { scalar, columns, rows, stride, row_major } => {
                begin("matrix", scalar)?;
                map.serialize_entry("columns", columns)?;
                map.serialize_entry("rows", rows)?;
                map.serialize_entry("stride", stride)?;
                map.serialize_entry("row_major", row_major)?;
            }
            BaseType::Reference(index) => {
                map.serialize_entry("kind", "reference")?;
                map.serialize_entry("index", index)?;
            }
            BaseType::Struct(index) => {
                map.serialize_entry("kind", "struct")?;
                map.serialize_entry("index", index)?;
            }
        }
        if !self.array.is_empty() {
            map.serialize_entry("array", &self.array)?;
        }
        map.end()
    }
}
