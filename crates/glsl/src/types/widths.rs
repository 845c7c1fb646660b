//! The scalars whose names give their width, such as `float16_t`: who has them, and what they convert to.

use seedance_grammar::Extension::*;
use seedance_grammar::Since;
use seedance_grammar::widths::{
    BFLOAT16, DOUBLES, FLOAT_E4M3, FLOAT_E5M2, FLOAT16, FLOAT32, FLOAT64, INT8, INT16, INT32, INT64,
};
use seedance_ir::Scalar::{self, *};
use seedance_ir::{Contents, Type};
use seedance_source::Span;

use crate::checker::{Checked, Checker};
use crate::codes;

/// Any part of `GL_EXT_shader_explicit_arithmetic_types`, which also changes how overloads are ranked.
pub(crate) const EXPLICIT_TYPES: Since = Since::only(&[
    EXT_shader_explicit_arithmetic_types,
    EXT_shader_explicit_arithmetic_types_int8,
    EXT_shader_explicit_arithmetic_types_int16,
    EXT_shader_explicit_arithmetic_types_int32,
    EXT_shader_explicit_arithmetic_types_int64,
    EXT_shader_explicit_arithmetic_types_float16,
    EXT_shader_explicit_arithmetic_types_float32,
    EXT_shader_explicit_arithmetic_types_float64,
]);

/// The extensions that bring the conversions in [`WIDTHS`].
pub(crate) const WIDTH_CONVERSIONS: Since = EXPLICIT_TYPES.union(INT16).union(INT64).union(FLOAT16);

const STORAGE_8: Since = Since::only(&[EXT_shader_8bit_storage]);
const STORAGE_16: Since = Since::only(&[EXT_shader_16bit_storage]);

pub(crate) struct Width {
    pub(crate) scalar: Scalar,
    pub(crate) name: &'static str,
    /// What the names of its vectors, matrices and images start with.
    pub(crate) prefix: &'static str,
    /// Who has these names, if only to load, store and convert such numbers.
    pub(crate) since: Since,
    /// Who can compute with the scalar, under any name.
    pub(crate) arithmetic: Since,
    /// The implicit conversion that overloads prefer.
    pub(crate) promotion: Option<Scalar>,
    /// Every implicit conversion.
    pub(crate) conversions: &'static [Scalar],
}

const fn width(scalar: Scalar, name: &'static str, prefix: &'static str, since: Since) -> Width {
    Width { scalar, name, prefix, since, arithmetic: since, promotion: None, conversions: &[] }
}

impl Width {
    const fn stored(self, storage: Since) -> Self {
        Self { since: self.since.union(storage), ..self }
    }

    /// The scalar also has a name without a width, which `arithmetic` has.
    const fn alias(self, arithmetic: Since) -> Self {
        Self { arithmetic, ..self }
    }

    const fn converts(self, promotion: Option<Scalar>, conversions: &'static [Scalar]) -> Self {
        Self { promotion, conversions, ..self }
    }

    pub(crate) fn of(scalar: Scalar) -> Option<&'static Width> {
        WIDTHS.iter().find(|width| width.scalar == scalar)
    }
}

#[rustfmt::skip]
pub(crate) static WIDTHS: &[Width] = &[
    width(F32, "float32_t", "f32", FLOAT32).alias(Since::ALWAYS).converts(Some(F64), &[F64]),
    width(I32, "int32_t", "i32", INT32).alias(Since::ALWAYS).converts(None, &[U32, I64, U64, F32, F64]),
    width(U32, "uint32_t", "u32", INT32).alias(crate::features::V130).converts(None, &[I64, U64, F32, F64]),
    width(F64, "float64_t", "f64", FLOAT64).alias(DOUBLES),
    width(F16, "float16_t", "f16", FLOAT16).stored(STORAGE_16).converts(Some(F64), &[F32, F64]),
    width(I8, "int8_t", "i8", INT8).stored(STORAGE_8)
        .converts(Some(I32), &[U8, I16, U16, I32, U32, I64, U64, F16, F32, F64]),
    width(U8, "uint8_t", "u8", INT8).stored(STORAGE_8)
        .converts(Some(I32), &[I16, U16, I32, U32, I64, U64, F16, F32, F64]),
    width(I16, "int16_t", "i16", INT16).stored(STORAGE_16)
        .converts(Some(I32), &[U16, I32, U32, I64, U64, F16, F32, F64]),
    width(U16, "uint16_t", "u16", INT16).stored(STORAGE_16).converts(Some(I32), &[I32, U32, I64, U64, F16, F32, F64]),
    width(BF16, "bfloat16_t", "bf16", BFLOAT16).converts(Some(F32), &[F32, F64]),
    width(E4M3, "floate4m3_t", "fe4m3", FLOAT_E4M3).converts(Some(F32), &[BF16, F16, F32, F64]),
    width(E5M2, "floate5m2_t", "fe5m2", FLOAT_E5M2).converts(Some(F32), &[BF16, F16, F32, F64]),
    width(I64, "int64_t", "i64", INT64).converts(None, &[U64, F64]),
    width(U64, "uint64_t", "u64", INT64).converts(None, &[F64]),
];

impl Checker<'_> {
    /// Whether the shader can compute with `scalar`.
    pub(crate) fn has_scalar(&self, scalar: Scalar) -> bool {
        Width::of(scalar).is_none_or(|width| self.dialect.has(width.arithmetic))
    }

    /// Refuses a constructor that would convert between bools and the floats that have no arithmetic.
    #[inline]
    pub(crate) fn check_has_conversion(&mut self, from: Type, to: Scalar, span: Span) -> Checked<()> {
        match (from.component(), to) {
            (Some(Bool), small) | (Some(small), Bool) if small.is_small_float() => {
                let message =
                    format!("there is no conversion between `bool` and `{}`", self.type_name(Type::scalar(small)));
                self.fail(codes::BAD_CONSTRUCTOR.at(span, message).help("convert to `float` first"))
            }
            _ => Ok(()),
        }
    }

    /// Reports a number in `ty` that the shader may only keep in a buffer. `what` is the use that it has here.
    #[inline]
    pub(crate) fn require_arithmetic(&mut self, ty: Type, span: Span, what: &str) {
        let narrow = self.module.types.contents(ty) & Contents::NARROW;
        if !narrow.is_empty() {
            self.require_narrow_arithmetic(narrow, ty, span, what);
        }
    }

    #[inline(never)]
    fn require_narrow_arithmetic(&mut self, narrow: Contents, ty: Type, span: Span, what: &str) {
        let mut held = WIDTHS.iter().filter(|width| narrow.intersects(Contents::narrow(width.scalar)));
        if let Some(width) = held.find(|width| !self.dialect.has(width.arithmetic)) {
            let diagnostic = self.unavailable(width.arithmetic, span, &format!("{what} `{}`", self.type_name(ty)));
            self.report(diagnostic.note("the storage extensions only load, store and convert 8- and 16-bit numbers"));
        }
    }
}
