//! GLSL's types. They are the IR's own, so this module is about their names and about what makes one legal.

mod implicit;
mod names;
mod precision;
mod rays;
mod resolve;
mod widths;

pub(crate) use implicit::ImplicitSizes;
pub(crate) use names::{BuiltInType, COMMON_TYPE_NAMES, numeric_name, vector_prefix};
pub(crate) use resolve::{MAX_ELEMENTS, Members};
#[cfg(test)]
pub(crate) use widths::WIDTHS;
pub(crate) use widths::{EXPLICIT_TYPES, WIDTH_CONVERSIONS, Width};
