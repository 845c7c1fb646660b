//! Reads the qualifiers of a declaration, and refuses those that its kind may not have.

use seedance_grammar::ast::{Attribute, ExprKind, Ident, QualifierKeyword, QualifierKind, Qualifiers};
use seedance_ir::{Qualities, Space, Stage};
use seedance_source::{Span, closest};
use smallvec::SmallVec;

use super::layout::Layout;
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::expr::Precision;
use crate::features::LIGHTING;
use crate::non_uniform::NON_UNIFORM;
use crate::raw::RawQualifiers;

bitflags::bitflags! {
    /// Kinds of qualifier.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Allowed: u64 {
        const CONST = 1;
        const STORAGE = 1 << 1;
        const INTERPOLATION = 1 << 2;
        /// `centroid` and `sample`.
        const SAMPLING = 1 << 3;
        const PATCH = 1 << 4;
        const INVARIANT = 1 << 5;
        const PRECISE = 1 << 6;
        const PRECISION = 1 << 7;
        /// `readonly` and its like. As in glslc, they may also stand where they mean nothing.
        const MEMORY = 1 << 8;
        const TAG = 1 << 9;
        const NON_UNIFORM = 1 << 10;

        const PER_PRIMITIVE = 1 << 13;
        const PER_VIEW = 1 << 14;
        const TASK_MEMORY = 1 << 15;

        const LOCATION = 1 << 16;
        const COMPONENT = 1 << 17;
        const INDEX = 1 << 18;
        /// `set` and `binding`.
        const BINDING = 1 << 19;
        const OFFSET = 1 << 20;
        const ALIGN = 1 << 21;
        const PACKING = 1 << 22;
        const MATRIX_ORDER = 1 << 23;
        const PUSH_CONSTANT = 1 << 24;
        const FORMAT = 1 << 25;
        const INPUT_ATTACHMENT = 1 << 26;
        const CONSTANT_ID = 1 << 27;
        /// `xfb_buffer` and `xfb_stride`.
        const XFB_BUFFER = 1 << 28;
        const XFB_OFFSET = 1 << 29;
        const STREAM = 1 << 30;
        const PIXEL_ORIGIN = 1 << 31;
        const DEPTH = 1 << 32;
        /// What only `layout(…) in;` has.
        const STAGE_INPUT = 1 << 33;
        /// What only `layout(…) out;` has.
        const STAGE_OUTPUT = 1 << 34;
        const PRIMITIVE = 1 << 35;

        const SPIRV_INSTRUCTION = 1 << 44;
        const SPIRV_MODE = 1 << 45;
        const SPIRV_BY_REFERENCE = 1 << 46;
        const SPIRV_LITERAL = 1 << 47;
        const STENCIL = 1 << 52;
        const VIEWPORT_RELATIVE = 1 << 53;

        const RECORD_REFERENCE = 1 << 61;
        const SHADER_RECORD = 1 << 62;
        /// What only `layout(…);` has.
        const ALONE = 1 << 63;

        const REFERENCE_ALIGN = 1 << 51;
        const REFERENCE = 1 << 50;
        /// `descriptor_heap` and `descriptor_stride`.
        const HEAP = 1 << 49;

        const PLACEMENT = Self::LOCATION.bits() | Self::COMPONENT.bits() | Self::INDEX.bits();
        /// What anything that holds a value may have.
        const DATA = Self::PRECISION.bits() | Self::PRECISE.bits() | Self::TAG.bits();
        const SPIRV = 0b1111 << 44;
        const LAYOUT = u64::MAX << 16;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    In,
    Out,
    InOut,
    Uniform,
    Buffer,
    Shared,
    TileImage,
    Payload(Space),
    Attribute,
    Varying,
}

#[derive(Clone, Copy)]
struct Written {
    kind: Allowed,
    word: &'static str,
    span: Span,
}

/// What stands before a declaration's type.
#[derive(Default)]
pub(crate) struct Qualified {
    pub(crate) storage: Option<(Storage, Span)>,
    pub(crate) qualities: Qualities,
    pub(crate) precision: Option<(Precision, Span)>,
    pub(crate) layout: Layout,
    pub(crate) tag: Option<Ident>,
    pub(crate) raw: RawQualifiers,
    kinds: Allowed,
    written: SmallVec<[Written; 2]>,
}

impl Qualified {
    pub(crate) fn has(&self, kinds: Allowed) -> bool {
        self.kinds.intersects(kinds)
    }

    pub(crate) fn span_of(&self, kind: Allowed) -> Span {
        self.written.iter().rfind(|written| written.kind == kind).map_or(Span::NONE, |written| written.span)
    }

    fn note(&mut self, written: Written) {
        self.kinds |= written.kind;
        self.written.push(written);
    }
}

enum Meaning {
    Nothing,
    Storage(Storage),
    Quality(Qualities),
}

fn keyword(keyword: QualifierKeyword) -> (&'static str, Allowed, Meaning) {
    use QualifierKeyword as Q;
    let storage = |word, storage| (word, Allowed::STORAGE, Meaning::Storage(storage));
    let quality = |word, kind, quality| (word, kind, Meaning::Quality(quality));
    match keyword {
        Q::Const => ("const", Allowed::CONST, Meaning::Nothing),
        Q::In => storage("in", Storage::In),
        Q::Out => storage("out", Storage::Out),
        Q::InOut => storage("inout", Storage::InOut),
        Q::Uniform => storage("uniform", Storage::Uniform),
        Q::Buffer => storage("buffer", Storage::Buffer),
        Q::Shared => storage("shared", Storage::Shared),
        Q::RayPayload => storage("rayPayloadEXT", Storage::Payload(Space::RayPayload)),
        Q::RayPayloadIn => storage("rayPayloadInEXT", Storage::Payload(Space::IncomingRayPayload)),
        Q::CallableData => storage("callableDataEXT", Storage::Payload(Space::CallableData)),
        Q::CallableDataIn => storage("callableDataInEXT", Storage::Payload(Space::IncomingCallableData)),
        Q::HitAttribute => storage("hitAttributeEXT", Storage::Payload(Space::HitAttribute)),
        Q::HitObjectAttribute => storage("hitObjectAttributeEXT", Storage::Payload(Space::HitObjectAttribute)),
        Q::HitObjectAttributeNv => storage("hitObjectAttributeNV", Storage::Payload(Space::HitObjectAttributeNv)),
        Q::TaskPayload => storage("taskPayloadSharedEXT", Storage::Payload(Space::TaskPayload)),
        Q::TaskMemory => ("taskNV", Allowed::TASK_MEMORY, Meaning::Nothing),
        Q::PerPrimitive => quality("perprimitiveEXT", Allowed::PER_PRIMITIVE, Qualities::PER_PRIMITIVE),
        Q::PerView => quality("perviewNV", Allowed::PER_VIEW, Qualities::PER_VIEW),
        Q::Attribute => storage("attribute", Storage::Attribute),
        Q::Varying => storage("varying", Storage::Varying),
        Q::SpirvByReference => ("spirv_by_reference", Allowed::SPIRV_BY_REFERENCE, Meaning::Nothing),
        Q::SpirvLiteral => ("spirv_literal", Allowed::SPIRV_LITERAL, Meaning::Nothing),
        Q::Smooth => ("smooth", Allowed::INTERPOLATION, Meaning::Nothing),
        Q::Flat => quality("flat", Allowed::INTERPOLATION, Qualities::FLAT),
        Q::NoPerspective => quality("noperspective", Allowed::INTERPOLATION, Qualities::NO_PERSPECTIVE),
        Q::PerVertex => quality("pervertexEXT", Allowed::SAMPLING, Qualities::PER_VERTEX),
        Q::ExplicitInterpolation => {
            quality("__explicitInterpAMD", Allowed::INTERPOLATION, Qualities::EXPLICIT_INTERPOLATION)
        }
        Q::TileImage => storage("tileImageEXT", Storage::TileImage),
        Q::Centroid => quality("centroid", Allowed::SAMPLING, Qualities::CENTROID),
        Q::Sample => quality("sample", Allowed::SAMPLING, Qualities::SAMPLE),
        Q::Patch => quality("patch", Allowed::PATCH, Qualities::PATCH),
        Q::Invariant => quality("invariant", Allowed::INVARIANT, Qualities::INVARIANT),
        Q::Precise => quality("precise", Allowed::PRECISE, Qualities::PRECISE),
        Q::NonUniform => quality("nonuniformEXT", Allowed::NON_UNIFORM, Qualities::NON_UNIFORM),
        Q::Coherent => quality("coherent", Allowed::MEMORY, Qualities::COHERENT),
        Q::DeviceCoherent => quality("devicecoherent", Allowed::MEMORY, Qualities::COHERENT | Qualities::DEVICE_SCOPE),
        Q::QueueFamilyCoherent => quality("queuefamilycoherent", Allowed::MEMORY, Qualities::COHERENT),
        Q::WorkgroupCoherent => {
            quality("workgroupcoherent", Allowed::MEMORY, Qualities::COHERENT | Qualities::WORKGROUP_SCOPE)
        }
        Q::SubgroupCoherent => {
            quality("subgroupcoherent", Allowed::MEMORY, Qualities::COHERENT | Qualities::SUBGROUP_SCOPE)
        }
        Q::ShaderCallCoherent => {
            quality("shadercallcoherent", Allowed::MEMORY, Qualities::COHERENT | Qualities::SHADER_CALL_SCOPE)
        }
        Q::NonPrivate => quality("nonprivate", Allowed::MEMORY, Qualities::NON_PRIVATE),
        Q::Nontemporal => quality("nontemporal", Allowed::MEMORY, Qualities::NONTEMPORAL),
        Q::Volatile => quality("volatile", Allowed::MEMORY, Qualities::VOLATILE),
        Q::Restrict => quality("restrict", Allowed::MEMORY, Qualities::RESTRICT),
        Q::ReadOnly => quality("readonly", Allowed::MEMORY, Qualities::READ_ONLY),
        Q::WriteOnly => quality("writeonly", Allowed::MEMORY, Qualities::WRITE_ONLY),
    }
}

impl Checker<'_> {
    #[inline(always)]
    pub(crate) fn qualifiers(&mut self, qualifiers: Qualifiers) -> Qualified {
        self.qualifiers_but(qualifiers, |_| false)
    }

    /// Passes over the attributes that `is_taken` by the caller.
    #[inline(always)]
    pub(super) fn qualifiers_but(&mut self, qualifiers: Qualifiers, is_taken: fn(&str) -> bool) -> Qualified {
        let mut qualified = Qualified::default();
        if !qualifiers.list.is_empty() || !qualifiers.attributes.is_empty() {
            self.read_qualifiers(qualifiers, is_taken, &mut qualified);
        }
        qualified
    }

    fn read_qualifiers(&mut self, qualifiers: Qualifiers, is_taken: fn(&str) -> bool, qualified: &mut Qualified) {
        let tree = self.tree;
        for attribute in &tree.attributes[qualifiers.attributes] {
            if !is_taken(self.text(attribute.name.name)) {
                let _ = self.declaration_attribute(attribute, qualified);
            }
        }
        for qualifier in &tree.qualifiers[qualifiers.list] {
            let span = qualifier.span;
            match qualifier.kind {
                QualifierKind::Keyword(word) => self.keyword_qualifier(word, span, qualified),
                QualifierKind::Precision(precision) => {
                    let word = ["lowp", "mediump", "highp"][precision as usize];
                    if self.add_once(Written { kind: Allowed::PRECISION, word, span }, qualified) {
                        qualified.precision = Some((precision.into(), span));
                    }
                }
                QualifierKind::Spirv(qualifier, args) => {
                    if let Ok(Some((word, kind))) =
                        self.raw_qualifier(qualifier, &tree.expr_lists[args], span, &mut qualified.raw)
                    {
                        self.add_once(Written { kind, word, span }, qualified);
                    }
                }
                QualifierKind::Layout(name, value) => {
                    if let Ok((word, kind)) = self.layout_entry(name, value, span, &mut qualified.layout) {
                        qualified.note(Written { kind, word, span });
                    }
                }
            }
        }
    }

    fn keyword_qualifier(&mut self, word: QualifierKeyword, span: Span, qualified: &mut Qualified) {
        self.check_fragment_keyword(word, span);
        let (word, kind, meaning) = keyword(word);
        if kind == Allowed::NON_UNIFORM {
            self.require(NON_UNIFORM, span, "`nonuniformEXT`");
        }
        match (meaning, qualified.storage) {
            // `in out` is another spelling of `inout`.
            (Meaning::Storage(Storage::In), Some((Storage::Out, _)))
            | (Meaning::Storage(Storage::Out), Some((Storage::In, _))) => {
                qualified.storage = Some((Storage::InOut, span));
            }
            _ if !self.add_once(Written { kind, word, span }, qualified) => {}
            (Meaning::Storage(storage), _) => qualified.storage = Some((storage, span)),
            (Meaning::Quality(quality), _) => qualified.qualities |= quality,
            (Meaning::Nothing, _) => {}
        }
    }

    /// Notes a qualifier, unless it repeats or contradicts an earlier one.
    fn add_once(&mut self, new: Written, qualified: &mut Qualified) -> bool {
        let clashes = |old: &&Written| {
            old.kind == new.kind
                && (old.kind != Allowed::MEMORY
                    || old.word == new.word
                    || [old, &new].iter().all(|it| it.word.ends_with("coherent")))
        };
        let Some(old) = qualified.written.iter().find(clashes) else {
            qualified.note(new);
            return true;
        };
        let message = match old.word == new.word {
            true => format!("`{}` is written twice", new.word),
            false => format!("`{}` cannot be combined with `{}`", new.word, old.word),
        };
        self.report(codes::BAD_QUALIFIER.at(new.span, message).also(old.span, "the other is here"));
        false
    }

    fn declaration_attribute(&mut self, attribute: &Attribute, qualified: &mut Qualified) -> Checked<()> {
        let name = self.text(attribute.name.name);
        if name != "semantic" {
            let warning = codes::IGNORED_ATTRIBUTE
                .at(attribute.name.span, format!("`{name}` is not an attribute of declarations"));
            self.report(warning.did_you_mean(closest(name, ["semantic"])));
            return Ok(());
        }
        self.require(LIGHTING, attribute.span, "semantic tags");
        let argument =
            if let [only] = self.tree.expr_lists[attribute.arguments] { Some(self.tree.exprs[only]) } else { None };
        let Some((ExprKind::Name(name), span)) = argument.map(|argument| (argument.kind, argument.span)) else {
            return self.fail(codes::BAD_TAG.at(attribute.span, "`semantic` takes one name, such as `ALBEDO`"));
        };
        if self.add_once(Written { kind: Allowed::TAG, word: "semantic", span: attribute.span }, qualified) {
            qualified.tag = Some(Ident { name, span });
        }
        Ok(())
    }

    /// Reports each qualifier that is not `allowed` on `subject`.
    pub(crate) fn restrict(&mut self, qualified: &Qualified, allowed: Allowed, subject: &str) {
        if allowed.contains(qualified.kinds) {
            return;
        }
        for Written { kind, word, span } in qualified.written.iter().filter(|written| !allowed.contains(written.kind)) {
            let code = match *kind {
                Allowed::TAG => &codes::BAD_TAG,
                kind if Allowed::SPIRV.contains(kind) => &codes::BAD_INTRINSIC,
                kind if Allowed::LAYOUT.contains(kind) => &codes::BAD_LAYOUT,
                _ => &codes::BAD_QUALIFIER,
            };
            self.report(code.at(*span, format!("{subject} cannot have `{word}`")));
        }
    }

    /// Where a global with these qualifiers lives.
    pub(crate) fn space_of(&mut self, qualified: &Qualified) -> Checked<Space> {
        let Some((storage, span)) = qualified.storage else { return Ok(qualified.raw.space.unwrap_or(Space::Private)) };
        let stage = self.stage();
        match storage {
            Storage::Attribute | Storage::Varying if !self.options.relaxed => {
                let word = if storage == Storage::Varying && stage != Stage::Fragment { "out" } else { "in" };
                let diagnostic = codes::NOT_IN_VULKAN.at(span, "Vulkan GLSL has neither `attribute` nor `varying`");
                self.fail(
                    diagnostic
                        .fix(format!("use `{word}`"), span, word)
                        .help("`--relaxed` compiles OpenGL-style source as it is"),
                )
            }
            Storage::Payload(space) => self.payload_space(space, span),
            Storage::TileImage => Ok(Space::Handle),
            Storage::Uniform => Ok(Space::Uniform),
            Storage::Buffer => Ok(Space::Buffer),
            Storage::In => Ok(Space::Input),
            Storage::Out => Ok(Space::Output),
            Storage::Shared if stage.has_workgroups() => Ok(Space::Shared),
            Storage::Attribute if stage == Stage::Vertex => Ok(Space::Input),
            Storage::Varying if stage == Stage::Vertex => Ok(Space::Output),
            Storage::Varying if stage == Stage::Fragment => Ok(Space::Input),
            Storage::Shared => self.fail(self.wrong_stage(span, "`shared` variables")),
            Storage::Attribute | Storage::Varying => self.fail(self.wrong_stage(span, "this qualifier")),
            Storage::InOut => self.fail(codes::BAD_QUALIFIER.at(span, "only a parameter can be `inout`")),
        }
    }
}

#[cfg(test)]
mod tests {
    use bitflags::Flags;

    use super::*;

    fn assert_distinct<F: Flags<Bits: Into<u64>>>() {
        let mut taken = 0;
        for (name, bits) in F::FLAGS.iter().map(|flag| (flag.name(), flag.value().bits().into())) {
            if bits.is_power_of_two() {
                assert_eq!(taken & bits, 0, "{name} has another's bit");
                taken |= bits;
            }
        }
    }

    #[test]
    fn no_two_kinds_of_qualifier_share_a_bit() {
        assert_distinct::<Allowed>();
        assert_distinct::<Qualities>();
    }
}
