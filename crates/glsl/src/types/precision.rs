//! Precision qualifiers and their defaults. SPIR-V knows two precisions, so `lowp` is `mediump`.

use seedance_grammar::ast::{self, TypeSpec};
use seedance_ir::{Dim, ImageFormat, ImageType, ImageUse, Scalar, Stage, Type, TypeKind};
use seedance_source::Span;

use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::Qualified;
use crate::expr::Precision;

impl Checker<'_> {
    pub(crate) fn predeclare_precisions(&mut self) {
        if !self.dialect.is_es() {
            return;
        }
        let is_fragment = self.stage() == Stage::Fragment;
        if !is_fragment || self.dialect.unversioned {
            self.scopes.set_precision(Type::F32, Precision::Full);
        }
        let is_medium = is_fragment && !self.dialect.unversioned;
        self.scopes.set_precision(Type::I32, if is_medium { Precision::Relaxed } else { Precision::Full });
    }

    /// `precision highp float;`
    pub(crate) fn precision_statement(&mut self, precision: ast::Precision, spec: &TypeSpec) -> Checked<()> {
        let ty = self.value_type(spec)?;
        if self.precision_key(ty) != Some(ty) {
            let message = format!("`{}` cannot have a default precision", self.type_name(ty));
            return self
                .fail(codes::BAD_QUALIFIER.at(spec.span, message).note("only `float`, `int` and opaque types can"));
        }
        self.scopes.set_precision(ty, precision.into());
        Ok(())
    }

    /// The type whose default precision applies to `ty`, if `ty` has a precision at all.
    fn precision_key(&self, ty: Type) -> Option<Type> {
        let ty = self.module.types.innermost(ty);
        match self.module.types.kind(ty) {
            TypeKind::Numeric(numeric) => match numeric.scalar {
                Scalar::F32 => Some(Type::F32),
                Scalar::I32 | Scalar::U32 => Some(Type::I32),
                _ => None,
            },
            TypeKind::Image(_) | TypeKind::SampledImage(_) | TypeKind::Sampler { .. } => Some(ty),
            _ => None,
        }
    }

    /// The precision of something declared with these qualifiers and this type.
    pub(crate) fn declared_precision(&mut self, qualified: &Qualified, ty: Type, span: Span) -> Precision {
        let is_double = self.module.types.innermost(ty).component() == Some(Scalar::F64);
        match (self.precision_key(ty), qualified.precision) {
            (Some(_), Some((precision, _))) => precision,
            (Some(key), None) => self.scopes.precision(key).unwrap_or_else(|| self.fallback_precision(key, span)),
            (None, _) if is_double => Precision::Full,
            (None, None) => Precision::Unspecified,
            (None, Some((_, written))) => {
                self.report(codes::BAD_QUALIFIER.at(written, format!("`{}` has no precision", self.type_name(ty))));
                Precision::Unspecified
            }
        }
    }

    /// For a type that no `precision` statement has covered.
    fn fallback_precision(&mut self, key: Type, span: Span) -> Precision {
        if !self.dialect.is_es() || self.dialect.unversioned {
            return Precision::Full;
        }
        match self.module.types.kind(key) {
            TypeKind::SampledImage(ImageType {
                texel: Scalar::F32,
                dim: Dim::D2 | Dim::Cube,
                arrayed: false,
                multisampled: false,
                shadow: false,
                ..
            }) => return Precision::Relaxed,
            TypeKind::Numeric(_) | TypeKind::SampledImage(_) if self.dialect.version > 100 || key == Type::F32 => {}
            TypeKind::Image(ImageType { usage: ImageUse::Storage(ImageFormat::Unknown), dim, .. })
                if dim != Dim::Subpass => {}
            _ => return Precision::Full,
        }
        let name = self.type_name(key);
        let diagnostic = codes::MISSING_PRECISION.at(span, format!("`{name}` has no default precision here"));
        self.report(diagnostic.help(format!("add `precision highp {name};` at the top of the shader")));
        self.scopes.set_global_precision(key, Precision::Full);
        Precision::Full
    }
}
