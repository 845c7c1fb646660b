//! Declarations with qualifiers alone: the layout of the stage itself, and the defaults for blocks.

use seedance_grammar::ast::Qualifiers;
use seedance_ir::{Constant, ConstantKind, Mode, Scalar, Space, Stage, Type};
use seedance_source::Span;

use crate::checker::{Checked, Checker, a_shader};
use crate::codes;
use crate::decl::{Allowed, LayoutEntry, Number, Primitive, Qualified};
use crate::expr::{Precision, Rvalue};

/// Modes that exclude each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Choice {
    Input,
    Output,
    Spacing,
    Winding,
    Depth,
    Interlock,
    FrontStencil,
    BackStencil,
    Neighbours,
}

fn choice_of(mode: Mode) -> Option<Choice> {
    use Mode::*;
    Some(match mode {
        InputPoints | InputLines | InputLinesAdjacency | Triangles | InputTrianglesAdjacency | Quads | Isolines => {
            Choice::Input
        }
        OutputPoints | OutputLineStrip | OutputTriangleStrip | OutputLines | OutputTriangles => Choice::Output,
        SpacingEqual | SpacingFractionalEven | SpacingFractionalOdd => Choice::Spacing,
        Clockwise | CounterClockwise => Choice::Winding,
        DepthGreater | DepthLess | DepthUnchanged => Choice::Depth,
        PixelInterlockOrdered
        | PixelInterlockUnordered
        | SampleInterlockOrdered
        | SampleInterlockUnordered
        | ShadingRateInterlockOrdered
        | ShadingRateInterlockUnordered => Choice::Interlock,
        StencilUnchangedFront | StencilGreaterFront | StencilLessFront => Choice::FrontStencil,
        StencilUnchangedBack | StencilGreaterBack | StencilLessBack => Choice::BackStencil,
        DerivativeGroupQuads | DerivativeGroupLinear => Choice::Neighbours,
        _ => return None,
    })
}

fn primitive_mode(stage: Stage, space: Space, primitive: Primitive) -> Option<Mode> {
    use Primitive::*;
    use Stage::{Geometry, Mesh, TessEvaluation};
    Some(match (stage, space, primitive) {
        (Geometry, Space::Input, Points) => Mode::InputPoints,
        (Geometry, Space::Input, Lines) => Mode::InputLines,
        (Geometry, Space::Input, LinesAdjacency) => Mode::InputLinesAdjacency,
        (Geometry, Space::Input, TrianglesAdjacency) => Mode::InputTrianglesAdjacency,
        (Geometry | TessEvaluation, Space::Input, Triangles) => Mode::Triangles,
        (TessEvaluation, Space::Input, Quads) => Mode::Quads,
        (TessEvaluation, Space::Input, Isolines) => Mode::Isolines,
        (Geometry | Mesh, Space::Output, Points) => Mode::OutputPoints,
        (Mesh, Space::Output, Lines) => Mode::OutputLines,
        (Mesh, Space::Output, Triangles) => Mode::OutputTriangles,
        (Geometry, Space::Output, LineStrip) => Mode::OutputLineStrip,
        (Geometry, Space::Output, TriangleStrip) => Mode::OutputTriangleStrip,
        _ => return None,
    })
}

/// What has been declared, and where.
#[derive(Default)]
pub(super) struct StageLayout {
    choices: Vec<(Choice, Mode, Span)>,
    numbers: Vec<(Number, u32, Span)>,
    is_workgroup_size_read: bool,
}

impl StageLayout {
    pub(super) fn chosen(&self, wanted: Choice) -> Option<(Mode, Span)> {
        self.choices.iter().find(|&&(choice, ..)| choice == wanted).map(|&(_, mode, span)| (mode, span))
    }

    pub(super) fn input_primitive(&self) -> Option<(Mode, Span)> {
        self.chosen(Choice::Input)
    }

    pub(super) fn output_primitive(&self) -> Option<(Mode, Span)> {
        self.chosen(Choice::Output)
    }

    pub(super) fn number_at(&self, wanted: Number) -> Option<(u32, Span)> {
        self.numbers.iter().find(|&&(number, ..)| number == wanted).map(|&(_, value, span)| (value, span))
    }

    fn number(&self, wanted: Number) -> Option<u32> {
        self.number_at(wanted).map(|(value, _)| value)
    }
}

impl Checker<'_> {
    /// `layout(…) in;` and its like.
    pub(crate) fn defaults(&mut self, qualifiers: Qualifiers, span: Span) -> Checked<()> {
        let qualified = self.qualifiers(qualifiers);
        if qualified.has(Allowed::SPIRV_MODE) && self.scopes.is_global() {
            self.restrict(&qualified, Allowed::SPIRV_MODE, "an execution mode");
            return Ok(());
        }
        let space = self.space_of(&qualified)?;
        let of_outputs = self.allowed_on_varyings(space) & (Allowed::XFB_BUFFER | Allowed::STREAM);
        let allowed = match space {
            _ if !self.scopes.is_global() => {
                return self.fail(codes::BAD_DECLARATION.at(span, "this declaration must be global"));
            }
            Space::Input => Allowed::STAGE_INPUT | Allowed::PRIMITIVE,
            Space::Output => Allowed::STAGE_OUTPUT | Allowed::PRIMITIVE | Allowed::STENCIL | of_outputs,
            Space::Private if qualified.has(Allowed::ALONE) => Allowed::ALONE,
            Space::Uniform | Space::Buffer => Allowed::PACKING | Allowed::MATRIX_ORDER,
            _ => return self.fail(codes::BAD_DECLARATION.at(span, "this declares nothing")),
        };
        self.restrict(&qualified, Allowed::STORAGE | allowed, "a declaration without a variable");
        match space {
            Space::Uniform => self.interface.uniform_layout = self.block_layout(&qualified, space),
            Space::Buffer => self.interface.buffer_layout = self.block_layout(&qualified, space),
            _ => self.stage_layout(&qualified, space),
        }
        Ok(())
    }

    fn stage_layout(&mut self, qualified: &Qualified, space: Space) {
        self.apply_modes(qualified);
        for (entry, span) in qualified.layout.entries() {
            match entry {
                LayoutEntry::Primitive(primitive) => match primitive_mode(self.stage(), space, primitive) {
                    Some(mode) => self.choose_mode(mode, span),
                    None => {
                        let side = if space == Space::Input { "input" } else { "output" };
                        self.report(self.wrong_stage(span, &format!("this {side} primitive")));
                    }
                },
                LayoutEntry::Number(Number::XfbBuffer | Number::XfbStride | Number::Stream, _) => {}
                LayoutEntry::Number(number, value) if qualified.layout.number_at(number) == Some((value, span)) => {
                    self.set_number(number, value, span)
                }
                _ => {}
            }
        }
        if space == Space::Output {
            self.set_feedback_defaults(qualified);
        }
        self.settle_vertex_arrays();
    }

    pub(crate) fn apply_modes(&mut self, qualified: &Qualified) {
        for (entry, span) in qualified.layout.entries() {
            if let LayoutEntry::Mode(mode) = entry {
                self.choose_mode(mode, span);
            }
        }
    }

    fn choose_mode(&mut self, mode: Mode, span: Span) {
        if let Some(choice) = choice_of(mode) {
            match self.interface.stage.chosen(choice) {
                Some((earlier, at)) if earlier != mode => return self.contradiction(span, at),
                Some(_) => {}
                None => self.interface.stage.choices.push((choice, mode, span)),
            }
        }
        self.add_mode(mode);
    }

    pub(crate) fn add_mode(&mut self, mode: Mode) {
        if !self.module.entry.modes.contains(&mode) {
            self.module.entry.modes.push(mode);
        }
    }

    fn set_number(&mut self, number: Number, value: u32, span: Span) {
        let layout = &mut self.interface.stage;
        match layout.number_at(number) {
            Some((earlier, at)) if earlier != value => self.contradiction(span, at),
            Some(_) => {}
            None if layout.is_workgroup_size_read && (value != 1 || !matches!(number, Number::LocalSize(_))) => {
                self.report(
                    codes::BAD_LAYOUT
                        .at(span, "the workgroup's size must be declared before `gl_WorkGroupSize` is used"),
                );
            }
            None => layout.numbers.push((number, value, span)),
        }
    }

    pub(super) fn contradiction(&mut self, span: Span, earlier: Span) {
        self.report(codes::BAD_LAYOUT.at(span, "this contradicts an earlier `layout`").also(earlier, "first set here"));
    }

    fn workgroup_size(&mut self) -> [Constant; 3] {
        let (layout, constants) = (&self.interface.stage, &mut self.module.constants);
        [0, 1, 2].map(|axis| {
            let default = constants.u32(layout.number(Number::LocalSize(axis)).unwrap_or(1));
            let id = layout.number(Number::LocalSizeId(axis));
            id.map_or(default, |id| {
                constants.intern(Type::U32, ConstantKind::Specializable { id, name: None, default })
            })
        })
    }

    /// `gl_WorkGroupSize`
    pub(crate) fn read_workgroup_size(&mut self) -> Rvalue {
        self.interface.stage.is_workgroup_size_read = true;
        let sides = self.workgroup_size();
        let size = self.module.constants.composite(Type::vector(Scalar::U32, 3), &sides);
        Rvalue { precision: Precision::Full, ..self.constant_value(size) }
    }

    pub(super) fn finish_stage(&mut self) {
        let (stage, layout) = (self.stage(), &self.interface.stage);
        let [vertices, primitives] =
            [Number::OutputVertices, Number::OutputPrimitives].map(|count| layout.number(count));
        let (input, output) = (layout.chosen(Choice::Input), layout.chosen(Choice::Output));
        let needs: &[_] = match stage {
            Stage::TessControl => &[(vertices.is_some(), "the size of its patch", "layout(vertices = 3) out;")],
            Stage::TessEvaluation => &[(input.is_some(), "its primitive", "layout(triangles) in;")],
            Stage::Geometry => &[
                (input.is_some(), "its input primitive", "layout(triangles) in;"),
                (output.is_some(), "its output primitive", "layout(triangle_strip) out;"),
                (vertices.is_some(), "how many vertices it emits", "layout(max_vertices = 3) out;"),
            ],
            Stage::Mesh => &[
                (output.is_some(), "its primitive", "layout(triangles) out;"),
                (vertices.is_some(), "how many vertices it emits", "layout(max_vertices = 64) out;"),
                (primitives.is_some(), "how many primitives it emits", "layout(max_primitives = 64) out;"),
            ],
            _ => &[],
        };
        (self.module.entry.output_vertices, self.module.entry.invocations) =
            (vertices, layout.number(Number::Invocations));
        self.module.entry.output_primitives = primitives;
        for (is_there, what, example) in needs {
            if !is_there && !self.source_is_partial && !self.interface.has_damaged_layout {
                let message = format!("{} must declare {what}", a_shader(stage));
                self.report(
                    codes::MISSING_STAGE_LAYOUT.at(Span::NONE, message).help(format!("add a line such as `{example}`")),
                );
            }
        }
        if stage.has_workgroups() {
            self.module.entry.workgroup_size = Some(self.workgroup_size());
        }
    }
}
