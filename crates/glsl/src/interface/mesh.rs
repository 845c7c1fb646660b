//! The outputs of a mesh shader: arrays with an element for each vertex or primitive, and inside that for each view.

use seedance_ir::intrinsic::Mesh;
use seedance_ir::{ArrayLength, BuiltIn, Contents, Intrinsic, Mode, Qualities, SpirvVersion, Stage, Type, Values};
use seedance_source::Span;

use crate::builtins::Call;
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::{Number, Variable};

pub(crate) const MAX_MESH_VIEWS: u32 = 4;

/// Each primitive, its number of vertices, and the array that lists them.
const PRIMITIVES: [(Mode, u32, BuiltIn, &str); 3] = [
    (Mode::OutputPoints, 1, BuiltIn::PrimitivePointIndicesEXT, "gl_PrimitivePointIndicesEXT"),
    (Mode::OutputLines, 2, BuiltIn::PrimitiveLineIndicesEXT, "gl_PrimitiveLineIndicesEXT"),
    (Mode::OutputTriangles, 3, BuiltIn::PrimitiveTriangleIndicesEXT, "gl_PrimitiveTriangleIndicesEXT"),
];

pub(crate) fn set_mesh_outputs(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    for (position, maximum) in [Number::OutputVertices, Number::OutputPrimitives].into_iter().enumerate() {
        let count = checker.module.integer_of(call.value(position));
        checker.interface.mesh_counts.extend(count.map(|count| (maximum, count, call.args[position].span)));
    }
    checker.call_intrinsic(call, Intrinsic::Mesh(Mesh::SetOutputs))
}

impl Checker<'_> {
    /// How many elements an output has, and the declaration that says so.
    pub(super) fn mesh_output_count(&self, output: &Variable) -> Option<(u32, Span)> {
        let layout = &self.interface.stage;
        let (primitives, global) = (layout.number_at(Number::OutputPrimitives), output.root.as_global()?);
        match self.module.globals[global].decorations.built_in {
            Some(BuiltIn::PrimitiveIndicesNV) => {
                let ((count, span), (mode, _)) = primitives.zip(layout.output_primitive())?;
                PRIMITIVES.iter().find(|row| row.0 == mode).map(|row| (count.saturating_mul(row.1), span))
            }
            None if !output.qualities.contains(Qualities::PER_PRIMITIVE) => {
                layout.number_at(Number::OutputVertices).map(|(count, span)| (count.max(1), span))
            }
            _ => primitives,
        }
    }

    /// `ty`, whose first dimension has an element for each view if `qualities` say so.
    pub(crate) fn with_views(&mut self, ty: Type, qualities: Qualities, span: Span) -> Checked<Type> {
        const VIEWS: ArrayLength = ArrayLength::Fixed(MAX_MESH_VIEWS);
        match self.module.types.as_array(ty) {
            _ if !qualities.contains(Qualities::PER_VIEW) => Ok(ty),
            Some((element, ArrayLength::Runtime | VIEWS)) => Ok(self.module.types.array(element, VIEWS)),
            _ => {
                let diagnostic = codes::BAD_ARRAY_SIZE.at(span, "a `perviewNV` output needs an element for each view");
                self.fail(diagnostic.help("give it the dimension `[]` or `[gl_MaxMeshViewCountNV]`"))
            }
        }
    }

    /// [`with_views`](Self::with_views), for what is inside the array of vertices or primitives.
    pub(super) fn with_views_inside(&mut self, ty: Type, qualities: Qualities, span: Span) -> Checked<Type> {
        let Some((element, length)) = self.module.types.as_array(ty) else { return Ok(ty) };
        self.with_views(element, qualities, span).map(|element| self.module.types.array(element, length))
    }

    /// A fragment's input that is per primitive is not interpolated, but Vulkan still wants integers to be flat.
    pub(super) fn implied_by_rate(&mut self, ty: Type, qualities: Qualities, span: Span) -> Qualities {
        if self.stage() != Stage::Fragment || !qualities.contains(Qualities::PER_PRIMITIVE) {
            return Qualities::empty();
        }
        if !self.module.entry.modes.contains(&Mode::Nvidia) {
            self.require_spirv(SpirvVersion::V1_4, span, "`perprimitiveEXT`");
        }
        let is_discrete = self.module.types.contents(ty).intersects(Contents::INTEGER | Contents::SIXTY_FOUR_BIT);
        if is_discrete { Qualities::FLAT } else { Qualities::empty() }
    }

    fn check_mesh_counts(&mut self) {
        for (maximum, count, span) in std::mem::take(&mut self.interface.mesh_counts) {
            if let Some((most, declared)) = self.interface.stage.number_at(maximum)
                && count > most.into()
            {
                let message = format!("the count is {count}, and the shader declares at most {most}");
                self.report(codes::BAD_ARGUMENT.at(span, message).also(declared, "declared here"));
            }
        }
    }

    pub(super) fn finish_mesh(&mut self) {
        self.check_mesh_counts();
        let layout = &self.interface.stage;
        let Some((mode, declared)) = layout.output_primitive().filter(|_| self.stage() == Stage::Mesh) else { return };
        if let Some((0, span)) = layout.number_at(Number::OutputVertices) {
            self.report(codes::BAD_LAYOUT.at(span, "`max_vertices` must be at least 1"));
        }
        let Some(&(.., right)) = PRIMITIVES.iter().find(|row| row.0 == mode) else { return };
        for &(_, _, built_in, wrong) in PRIMITIVES.iter().filter(|row| row.0 != mode) {
            if self.module.globals.values().any(|global| global.decorations.built_in == Some(built_in)) {
                let diagnostic =
                    codes::BAD_LAYOUT.at(declared, format!("`{wrong}` is for another primitive than this"));
                self.report(diagnostic.help(format!("use `{right}`")));
            }
        }
    }
}
