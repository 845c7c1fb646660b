//! `GL_EXT_descriptor_heap`: arrays of resources that have no binding, and lie on the heaps that the host binds.

use seedance_grammar::Extension::EXT_descriptor_heap;
use seedance_grammar::Since;
use seedance_grammar::ast::Ident;
use seedance_ir::{ArrayLength, Contents, Decorations, Qualities, SpirvVersion, Type, TypeKind};

use crate::checker::Checker;
use crate::codes;
use crate::decl::{Allowed, LayoutEntry, Number, Qualified};

pub(crate) const HEAPS: Since = Since::only(&[EXT_descriptor_heap]);

impl Checker<'_> {
    /// Puts a resource of type `ty` on its heap if it belongs there, and says whether it does. An array that has
    /// neither a size nor a binding need not ask.
    pub(super) fn join_heap(
        &mut self,
        qualified: &Qualified,
        ident: Ident,
        ty: Type,
        decorations: &mut Decorations,
    ) -> bool {
        let (types, stride) = (&self.module.types, qualified.layout.number_at(Number::DescriptorStride));
        let length = types.as_array(ty).map(|(_, length)| length);
        let is_implied =
            self.dialect.has(HEAPS) && length == Some(ArrayLength::Runtime) && !qualified.has(Allowed::BINDING);
        let asked = qualified.layout.entries().find(|&(entry, _)| entry == LayoutEntry::Heap).map(|(_, span)| span);
        let Some(span) = asked.or(is_implied.then_some(ident.span)) else {
            if let Some((_, span)) = stride {
                self.report(codes::BAD_LAYOUT.at(span, "`descriptor_stride` needs `descriptor_heap`"));
            }
            return false;
        };
        let refusals = [
            (qualified.has(Allowed::BINDING), "what is on a heap has no `set` or `binding`"),
            (length.is_none(), "only an array can lie on a heap"),
            (
                matches!(types.kind(types.innermost(ty)), TypeKind::SampledImage(_)),
                "textures and samplers lie on separate heaps",
            ),
            (types.contents(ty).contains(Contents::OPAQUE | Contents::STRUCT), "a struct cannot lie on a heap"),
        ];
        if let Some((_, refusal)) = refusals.into_iter().find(|&(applies, _)| applies) {
            self.report(codes::BAD_LAYOUT.at(span, refusal));
        }
        self.require(HEAPS, span, "descriptor heaps");
        self.require_spirv(SpirvVersion::V1_4, span, "a descriptor heap");
        decorations.qualities |= Qualities::IN_HEAP;
        decorations.descriptor_stride = stride.map(|(stride, _)| stride);
        true
    }
}
