//! The inputs and outputs that have an element for each vertex, and get their size from the stage.

use seedance_ir::{ArrayLength, Mode, Qualities, Space, Stage, Value};
use seedance_source::Span;

use crate::checker::Checker;
use crate::codes;
use crate::decl::{Number, Variable, VariableId};

pub(crate) const MAX_PATCH_VERTICES: u32 = 32;

impl Checker<'_> {
    /// How many elements `variable` has, and the declaration that says so.
    fn vertex_count(&self, variable: &Variable) -> Option<(u32, Span)> {
        if variable.qualities.contains(Qualities::PER_VERTEX) {
            // One that only reads points or lines may have fewer.
            return Some((
                self.module.types.part_count(variable.ty).filter(|&count| count < 3).unwrap_or(3),
                Span::NONE,
            ));
        }
        if self.stage() == Stage::Mesh {
            return self.mesh_output_count(variable);
        }
        if variable.space == Space::Output {
            return self.interface.stage.number_at(Number::OutputVertices);
        }
        if self.stage() != Stage::Geometry {
            return Some((MAX_PATCH_VERTICES, Span::NONE));
        }
        let (primitive, span) = self.interface.stage.input_primitive()?;
        let count = match primitive {
            Mode::InputPoints => 1,
            Mode::InputLines => 2,
            Mode::InputLinesAdjacency => 4,
            Mode::InputTrianglesAdjacency => 6,
            _ => 3,
        };
        Some((count, span))
    }

    /// Sizes the array, or checks its size, as soon as the stage's is known.
    pub(crate) fn size_per_vertex(&mut self, id: VariableId, span: Span) {
        let variable = &self.variables[id];
        let Some((count, source)) = self.vertex_count(variable) else {
            return self.interface.vertex_arrays.push((id, span));
        };
        match self.module.types.as_array(variable.ty) {
            Some((_, ArrayLength::Runtime)) => self.settle_size(id, count, source),
            Some((_, length)) if length != ArrayLength::Fixed(count) => {
                let each = if variable.qualities.contains(Qualities::PER_PRIMITIVE) { "primitive" } else { "vertex" };
                let message = format!("`{}` must have {count} elements, one for each {each}", self.text(variable.name));
                let diagnostic =
                    codes::BAD_ARRAY_SIZE.at(span, message).also(source, "this sets the number of vertices");
                self.report(diagnostic.help("leave the size out: `[]`"));
            }
            _ => {}
        }
    }

    pub(super) fn settle_vertex_arrays(&mut self) {
        for (id, span) in std::mem::take(&mut self.interface.vertex_arrays) {
            self.size_per_vertex(id, span);
        }
    }

    pub(crate) fn awaits_vertex_count(&self, root: Value) -> bool {
        self.interface.vertex_arrays.iter().any(|&(id, _)| self.variables[id].root == root)
    }
}
