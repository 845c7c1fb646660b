//! Which dialects can compute with the numbers that are not 32 bits wide, and so can write their literals.

use crate::Extension::*;
use crate::{Extension, Since};

const fn explicit(extensions: &[Extension]) -> Since {
    Since::only(extensions).or(&[EXT_shader_explicit_arithmetic_types, NV_gpu_shader5])
}

pub const INT8: Since = explicit(&[EXT_shader_explicit_arithmetic_types_int8]);
pub const INT16: Since = explicit(&[EXT_shader_explicit_arithmetic_types_int16, AMD_gpu_shader_int16]);
pub const INT64: Since = explicit(&[EXT_shader_explicit_arithmetic_types_int64, ARB_gpu_shader_int64]);
pub const FLOAT16: Since = explicit(&[EXT_shader_explicit_arithmetic_types_float16, AMD_gpu_shader_half_float]);
pub const DOUBLES: Since = Since::desktop(400).or(&[ARB_gpu_shader_fp64, ARB_vertex_attrib_64bit]).union(FLOAT64);

/// The names `int32_t` and `uint32_t`.
pub const INT32: Since = explicit(&[EXT_shader_explicit_arithmetic_types_int32]);
/// The name `float32_t`.
pub const FLOAT32: Since = explicit(&[EXT_shader_explicit_arithmetic_types_float32]);
/// The name `float64_t`.
pub const FLOAT64: Since = explicit(&[EXT_shader_explicit_arithmetic_types_float64]);

pub const BFLOAT16: Since = Since::only(&[EXT_bfloat16]);
pub const FLOAT_E4M3: Since = Since::only(&[EXT_float_e4m3]);
pub const FLOAT_E5M2: Since = Since::only(&[EXT_float_e5m2]);
