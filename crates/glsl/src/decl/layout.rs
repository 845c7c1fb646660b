//! The entries of `layout(…)`. Adding one is adding a row.

use seedance_grammar::Extension::{self, *};
use seedance_grammar::Since;
use seedance_grammar::ast::{ExprId, Ident};
use seedance_ir::{ImageFormat, Mode, Packing, Scalar};
use seedance_source::{Span, closest};
use smallvec::SmallVec;

use super::Allowed;
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::features::Stages;

/// An entry that has a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Number {
    Location,
    Component,
    Index,
    Set,
    Binding,
    Offset,
    Align,
    ReferenceAlign,
    DescriptorStride,
    InputAttachment,
    ConstantId,
    XfbBuffer,
    XfbOffset,
    XfbStride,
    Stream,
    OutputVertices,
    OutputPrimitives,
    Invocations,
    Views,
    LocalSize(u8),
    LocalSizeId(u8),
}

/// A word whose meaning depends on the stage, and on whether it is for `in` or `out`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Primitive {
    Points,
    Lines,
    LinesAdjacency,
    Triangles,
    TrianglesAdjacency,
    LineStrip,
    TriangleStrip,
    Quads,
    Isolines,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LayoutEntry {
    Number(Number, u32),
    Packing(Packing),
    RowMajor(bool),
    Format(ImageFormat),
    Primitive(Primitive),
    Mode(Mode),
    Heap,
    /// It says all by being there.
    Flag,
}

/// The entries of a declaration in order. Where two disagree, the later one holds.
#[derive(Default)]
pub(crate) struct Layout(SmallVec<[(LayoutEntry, Span); 3]>);

impl Layout {
    pub(crate) fn entries(&self) -> impl Iterator<Item = (LayoutEntry, Span)> {
        self.0.iter().copied()
    }

    fn last<T>(&self, pick: impl Fn(LayoutEntry) -> Option<T>) -> Option<(T, Span)> {
        self.0.iter().rev().find_map(|&(entry, span)| Some((pick(entry)?, span)))
    }

    pub(crate) fn number_at(&self, wanted: Number) -> Option<(u32, Span)> {
        self.last(|entry| {
            if let LayoutEntry::Number(number, value) = entry { (number == wanted).then_some(value) } else { None }
        })
    }

    pub(crate) fn number(&self, wanted: Number) -> Option<u32> {
        self.number_at(wanted).map(|(value, _)| value)
    }

    pub(crate) fn packing(&self) -> Option<(Packing, Span)> {
        self.last(|entry| if let LayoutEntry::Packing(packing) = entry { Some(packing) } else { None })
    }

    pub(crate) fn row_major(&self) -> Option<bool> {
        self.last(|entry| if let LayoutEntry::RowMajor(row_major) = entry { Some(row_major) } else { None })
            .map(|(row_major, _)| row_major)
    }

    pub(crate) fn format(&self) -> Option<(ImageFormat, Span)> {
        self.last(|entry| if let LayoutEntry::Format(format) = entry { Some(format) } else { None })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    word: &'static str,
    /// A number is the least that it may be.
    entry: LayoutEntry,
    most: u32,
    kind: Allowed,
    stages: Stages,
    since: Since,
}

pub(super) const fn word(word: &'static str, entry: LayoutEntry, kind: Allowed) -> Row {
    Row { word, entry, most: 0, kind, stages: Stages::ALL, since: Since::ALWAYS }
}

const fn number(name: &'static str, number: Number, kind: Allowed) -> Row {
    Row { most: i32::MAX as u32, ..word(name, LayoutEntry::Number(number, 0), kind) }
}

pub(super) const fn count(name: &'static str, what: Number, kind: Allowed) -> Row {
    Row { entry: LayoutEntry::Number(what, 1), ..number(name, what, kind) }
}

const fn primitive(name: &'static str, primitive: Primitive) -> Row {
    word(name, LayoutEntry::Primitive(primitive), Allowed::PRIMITIVE)
}

const fn tessellation(name: &'static str, mode: Mode) -> Row {
    word(name, LayoutEntry::Mode(mode), Allowed::STAGE_INPUT).only_in(Stages::TESS_EVALUATION)
}

pub(super) const fn fragment(name: &'static str, entry: LayoutEntry, kind: Allowed) -> Row {
    word(name, entry, kind).only_in(Stages::FRAGMENT)
}

impl Row {
    pub(super) const fn only_in(self, stages: Stages) -> Self {
        Self { stages, ..self }
    }

    pub(super) const fn with(self, extensions: &[Extension]) -> Self {
        Self { since: Since::only(extensions), ..self }
    }

    const fn at_most(self, most: u32) -> Self {
        Self { most, ..self }
    }
}

static ROWS: &[Row] = &[
    number("location", Number::Location, Allowed::LOCATION),
    number("binding", Number::Binding, Allowed::BINDING),
    number("set", Number::Set, Allowed::BINDING),
    word("std140", LayoutEntry::Packing(Packing::Std140), Allowed::PACKING),
    word("std430", LayoutEntry::Packing(Packing::Std430), Allowed::PACKING),
    word("push_constant", LayoutEntry::Flag, Allowed::PUSH_CONSTANT),
    word("scalar", LayoutEntry::Packing(Packing::Scalar), Allowed::PACKING),
    word("buffer_reference", LayoutEntry::Flag, Allowed::REFERENCE),
    count("buffer_reference_align", Number::ReferenceAlign, Allowed::REFERENCE_ALIGN),
    word("descriptor_heap", LayoutEntry::Heap, Allowed::HEAP),
    count("descriptor_stride", Number::DescriptorStride, Allowed::HEAP),
    word("row_major", LayoutEntry::RowMajor(true), Allowed::MATRIX_ORDER),
    word("column_major", LayoutEntry::RowMajor(false), Allowed::MATRIX_ORDER),
    number("offset", Number::Offset, Allowed::OFFSET),
    count("align", Number::Align, Allowed::ALIGN),
    number("constant_id", Number::ConstantId, Allowed::CONSTANT_ID),
    number("component", Number::Component, Allowed::COMPONENT).at_most(3),
    number("index", Number::Index, Allowed::INDEX).at_most(1),
    number("input_attachment_index", Number::InputAttachment, Allowed::INPUT_ATTACHMENT),
    count("local_size_x", Number::LocalSize(0), Allowed::STAGE_INPUT).only_in(Stages::WORKGROUPS),
    count("local_size_y", Number::LocalSize(1), Allowed::STAGE_INPUT).only_in(Stages::WORKGROUPS),
    count("local_size_z", Number::LocalSize(2), Allowed::STAGE_INPUT).only_in(Stages::WORKGROUPS),
    number("local_size_x_id", Number::LocalSizeId(0), Allowed::STAGE_INPUT).only_in(Stages::WORKGROUPS),
    number("local_size_y_id", Number::LocalSizeId(1), Allowed::STAGE_INPUT).only_in(Stages::WORKGROUPS),
    number("local_size_z_id", Number::LocalSizeId(2), Allowed::STAGE_INPUT).only_in(Stages::WORKGROUPS),
    number("xfb_buffer", Number::XfbBuffer, Allowed::XFB_BUFFER),
    number("xfb_stride", Number::XfbStride, Allowed::XFB_BUFFER),
    number("xfb_offset", Number::XfbOffset, Allowed::XFB_OFFSET),
    number("stream", Number::Stream, Allowed::STREAM).only_in(Stages::GEOMETRY),
    count("vertices", Number::OutputVertices, Allowed::STAGE_OUTPUT).only_in(Stages::TESS_CONTROL),
    number("max_vertices", Number::OutputVertices, Allowed::STAGE_OUTPUT).only_in(Stages::GEOMETRY.and(Stages::MESH)),
    count("max_primitives", Number::OutputPrimitives, Allowed::STAGE_OUTPUT).only_in(Stages::MESH),
    word("shaderRecordEXT", LayoutEntry::Flag, Allowed::SHADER_RECORD).only_in(Stages::RAYS).with(&[EXT_ray_tracing]),
    word("shaderRecordNV", LayoutEntry::Flag, Allowed::SHADER_RECORD).only_in(Stages::RAYS).with(&[NV_ray_tracing]),
    // Hints that a buffer reference points into the shader binding table.
    word("hitObjectShaderRecordEXT", LayoutEntry::Flag, Allowed::RECORD_REFERENCE)
        .with(&[EXT_shader_invocation_reorder]),
    word("hitObjectShaderRecordNV", LayoutEntry::Flag, Allowed::RECORD_REFERENCE).with(&[NV_shader_invocation_reorder]),
    word("primitive_culling", LayoutEntry::Mode(Mode::PrimitiveCulling), Allowed::ALONE)
        .with(&[EXT_ray_flags_primitive_culling]),
    count("invocations", Number::Invocations, Allowed::STAGE_INPUT).only_in(Stages::GEOMETRY),
    primitive("points", Primitive::Points),
    primitive("lines", Primitive::Lines),
    primitive("lines_adjacency", Primitive::LinesAdjacency),
    primitive("triangles", Primitive::Triangles),
    primitive("triangles_adjacency", Primitive::TrianglesAdjacency),
    primitive("line_strip", Primitive::LineStrip),
    primitive("triangle_strip", Primitive::TriangleStrip),
    primitive("quads", Primitive::Quads),
    primitive("isolines", Primitive::Isolines),
    tessellation("equal_spacing", Mode::SpacingEqual),
    tessellation("fractional_even_spacing", Mode::SpacingFractionalEven),
    tessellation("fractional_odd_spacing", Mode::SpacingFractionalOdd),
    tessellation("cw", Mode::Clockwise),
    tessellation("ccw", Mode::CounterClockwise),
    tessellation("point_mode", Mode::PointMode),
    fragment("early_fragment_tests", LayoutEntry::Mode(Mode::EarlyFragmentTests), Allowed::STAGE_INPUT),
    fragment("origin_upper_left", LayoutEntry::Flag, Allowed::PIXEL_ORIGIN),
    fragment("pixel_center_integer", LayoutEntry::Mode(Mode::PixelCenterInteger), Allowed::PIXEL_ORIGIN),
    fragment("depth_any", LayoutEntry::Flag, Allowed::DEPTH),
    fragment("depth_greater", LayoutEntry::Mode(Mode::DepthGreater), Allowed::DEPTH),
    fragment("depth_less", LayoutEntry::Mode(Mode::DepthLess), Allowed::DEPTH),
    fragment("depth_unchanged", LayoutEntry::Mode(Mode::DepthUnchanged), Allowed::DEPTH),
];

fn rows<'a>() -> impl Iterator<Item = &'a Row> {
    ROWS.iter().chain(super::layout_extras::ROWS)
}

#[cfg(test)]
pub(crate) fn offers() -> impl Iterator<Item = crate::support::Offer> {
    let attributes = super::attributes::ATTRIBUTES.iter().map(|row| (row.0, Since::only(&[row.1])));
    rows().map(|row| (row.word, row.since)).chain(attributes)
}

#[rustfmt::skip]
static FORMATS: &[(&str, ImageFormat)] = {
    use ImageFormat::*;
    &[
        ("rgba32f", Rgba32f), ("rgba16f", Rgba16f), ("rg32f", Rg32f), ("rg16f", Rg16f), ("r32f", R32f), ("r16f", R16f),
        ("r11f_g11f_b10f", R11fG11fB10f), ("rgb10_a2", Rgb10A2), ("rgb10_a2ui", Rgb10a2ui),
        ("rgba16", Rgba16), ("rgba8", Rgba8), ("rg16", Rg16), ("rg8", Rg8), ("r16", R16), ("r8", R8),
        ("rgba16_snorm", Rgba16Snorm), ("rgba8_snorm", Rgba8Snorm), ("rg16_snorm", Rg16Snorm), ("rg8_snorm", Rg8Snorm),
        ("r16_snorm", R16Snorm), ("r8_snorm", R8Snorm),
        ("rgba32i", Rgba32i), ("rgba16i", Rgba16i), ("rgba8i", Rgba8i), ("rg32i", Rg32i), ("rg16i", Rg16i),
        ("rg8i", Rg8i), ("r32i", R32i), ("r16i", R16i), ("r8i", R8i),
        ("rgba32ui", Rgba32ui), ("rgba16ui", Rgba16ui), ("rgba8ui", Rgba8ui), ("rg32ui", Rg32ui), ("rg16ui", Rg16ui),
        ("rg8ui", Rg8ui), ("r32ui", R32ui), ("r16ui", R16ui), ("r8ui", R8ui),
        ("r64i", R64i), ("r64ui", R64ui),
    ]
};

/// The scalar that an image in `format` is read as.
pub(crate) fn texel_of(format: ImageFormat) -> Scalar {
    match FORMATS.iter().find(|row| row.1 == format).map_or(&[][..], |row| row.0.as_bytes()) {
        b"r64i" => Scalar::I64,
        b"r64ui" => Scalar::U64,
        [.., b'u', b'i'] => Scalar::U32,
        [.., b'i'] => Scalar::I32,
        _ => Scalar::F32,
    }
}

impl Checker<'_> {
    /// Adds an entry to `layout`, and gives its usual spelling and its kind.
    pub(super) fn layout_entry(
        &mut self,
        name: Ident,
        value: Option<ExprId>,
        span: Span,
        layout: &mut Layout,
    ) -> Checked<(&'static str, Allowed)> {
        let row = self.layout_row(name)?;
        if !row.stages.contains(self.stage()) {
            return self.fail(self.wrong_stage(name.span, &format!("`{}`", row.word)));
        }
        if !self.dialect.has(row.since) {
            self.report(self.unavailable(row.since, name.span, &format!("`{}`", row.word)));
        }
        let entry = match (row.entry, value) {
            (LayoutEntry::Number(number, least), Some(value)) => {
                LayoutEntry::Number(number, self.layout_value(&row, least, value))
            }
            (LayoutEntry::Number(..), None) => {
                let diagnostic = codes::BAD_LAYOUT.at(span, format!("`{}` needs a value", row.word));
                return self.fail(diagnostic.help(format!("write `{} = N`", row.word)));
            }
            (_, Some(_)) => return self.fail(codes::BAD_LAYOUT.at(span, format!("`{}` takes no value", row.word))),
            (entry, None) => entry,
        };
        layout.0.push((entry, span));
        Ok((row.word, row.kind))
    }

    fn layout_row(&mut self, name: Ident) -> Checked<Row> {
        let text = self.text(name.name);
        if let Some(row) = rows().find(|row| row.word.eq_ignore_ascii_case(text)) {
            return Ok(*row);
        }
        if let Some(&(name, format)) = FORMATS.iter().find(|row| row.0.eq_ignore_ascii_case(text)) {
            return Ok(word(name, LayoutEntry::Format(format), Allowed::FORMAT));
        }
        let diagnostic = match ["shared", "packed"].into_iter().find(|&known| known == text) {
            // OpenGL leaves these layouts to the compiler.
            Some(known) if self.options.relaxed => {
                return Ok(word(known, LayoutEntry::Packing(Packing::Std140), Allowed::PACKING));
            }
            Some(_) => {
                let diagnostic = codes::NOT_IN_VULKAN.at(name.span, format!("Vulkan has no `{text}` layout"));
                diagnostic.fix("use `std140`", name.span, "std140")
            }
            None => {
                let known = rows().map(|row| row.word).chain(FORMATS.iter().map(|row| row.0));
                codes::BAD_LAYOUT
                    .at(name.span, format!("`{text}` is not a layout qualifier"))
                    .did_you_mean(closest(text, known))
            }
        };
        // It may have been a misspelt `binding`.
        self.interface.has_damaged_layout = true;
        self.fail(diagnostic)
    }

    /// A wrong value is reported and replaced by the least, so that the entry does not seem to be missing too.
    fn layout_value(&mut self, row: &Row, least: u32, value: ExprId) -> u32 {
        let Ok((number, _)) = self.integer(value, "the value of a layout qualifier") else {
            self.interface.has_damaged_layout = true;
            return least;
        };
        let rule = match number {
            _ if number < least.into() => format!("at least {least}"),
            _ if number > row.most.into() => format!("at most {}", row.most),
            _ if (Allowed::ALIGN | Allowed::REFERENCE_ALIGN | Allowed::HEAP).contains(row.kind)
                && !(number as u32).is_power_of_two() =>
            {
                "a power of two".to_owned()
            }
            _ => return number as u32,
        };
        self.interface.has_damaged_layout = true;
        self.report(
            codes::BAD_LAYOUT
                .at(self.span_of(value), format!("`{}` must be {rule}", row.word))
                .label(format!("this is {number}")),
        );
        least
    }
}
