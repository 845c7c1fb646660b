//! Types, as a debugger shows them.

use seedance_ir::{Numeric, Scalar, StructType, Type, TypeKind};
use seedance_source::Span;
use spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op};

use super::IS_PUBLIC;
use crate::emit::types::Ids;
use crate::emit::{Id, Writer};

const CLASS: u32 = 0;
const STRUCTURE: u32 = 1;

/// The name and the `DebugBaseTypeAttributeEncoding`.
fn basic(scalar: Scalar) -> (&'static str, u32) {
    let name = match scalar {
        Scalar::I32 => "int",
        Scalar::U32 => "uint",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
        other => other.name(),
    };
    let encodings = [(scalar.is_float(), 3), (scalar.is_signed(), 4), (scalar.is_unsigned(), 6)];
    (name, encodings.into_iter().find_map(|(applies, encoding)| applies.then_some(encoding)).unwrap_or(2))
}

impl Writer<'_> {
    pub(super) fn debug_type(&mut self, ty: Type) -> Id {
        if self.stepping.types[ty] == 0 {
            let types = &self.module.types;
            self.stepping.types[ty] = match types.kind(ty) {
                TypeKind::Numeric(numeric) => self.describe_numeric(numeric),
                TypeKind::Array(element, length) => {
                    let operands = [self.debug_type(element), self.debug_number(length.default_count().unwrap_or(0))];
                    self.describe(Debug::DebugTypeArray, &operands)
                }
                TypeKind::Struct(id) => self.describe_struct(&types[id]),
                _ => {
                    // The `@` marks a type that has no members to show.
                    let name = self.string("@opaque");
                    self.describe_composite(name, CLASS, Span::NONE, &[])
                }
            };
        }
        self.stepping.types[ty]
    }

    fn describe_numeric(&mut self, numeric: Numeric) -> Id {
        let Some((element, count)) = numeric.element() else {
            let (name, encoding) = basic(numeric.scalar);
            let [bits, encoding, flags] =
                [8 * numeric.scalar.bytes(), encoding, 0].map(|number| self.debug_number(number));
            let name = self.string(name);
            return self.describe(Debug::DebugTypeBasic, &[name, bits, encoding, flags]);
        };
        let (element, count) = (self.debug_type(element.into()), self.debug_number(count.into()));
        if !numeric.is_matrix() {
            return self.describe(Debug::DebugTypeVector, &[element, count]);
        }
        let bool = self.ty(Type::BOOL);
        let is_column_major = self.intern(Op::ConstantTrue, Some(bool), &[]);
        self.describe(Debug::DebugTypeMatrix, &[element, count, is_column_major])
    }

    /// Offsets and sizes are left zero: one type may lie in memory in several ways.
    fn describe_struct(&mut self, definition: &StructType) -> Id {
        let (zero, flags) = (self.debug_number(0), self.debug_number(IS_PUBLIC));
        let members = definition.members.iter().map(|member| {
            let (name, ty, [source, line, column]) =
                (self.debug_name(Some(member.name)), self.debug_type(member.ty), self.debug_place(member.span));
            self.describe(Debug::DebugTypeMember, &[name, ty, source, line, column, zero, zero, flags])
        });
        let (members, name): (Ids, _) = (members.collect(), self.debug_name(definition.name));
        self.describe_composite(
            name,
            STRUCTURE,
            definition.members.first().map_or(Span::NONE, |first| first.span),
            &members,
        )
    }

    fn describe_composite(&mut self, name: Id, tag: u32, span: Span, members: &[Id]) -> Id {
        let ([tag, size, flags], [source, line, column]) =
            ([tag, 0, IS_PUBLIC].map(|number| self.debug_number(number)), self.debug_place(span));
        let head = [name, tag, source, line, column, self.stepping.unit, name, size, flags];
        self.describe(Debug::DebugTypeComposite, &[&head, members].concat())
    }
}
