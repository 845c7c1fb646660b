//! What the smaller extensions add to a stage: its modes, its way of reading inputs, and tile images.

use seedance_grammar::Extension::*;
use seedance_grammar::Since;
use seedance_grammar::ast::{Declarator, QualifierKeyword};
use seedance_ir::intrinsic::Fragment;
use seedance_ir::{Global, Mode, Space, Stage, Type};
use seedance_source::Span;

use super::stage::Choice;
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::{Allowed, Number, Qualified, Variable, VariableId};
use crate::features::TILE_IMAGES;

impl Checker<'_> {
    /// These are keywords everywhere, so that the error can name the extension.
    pub(crate) fn check_fragment_keyword(&mut self, keyword: QualifierKeyword, span: Span) {
        let (since, what) = match keyword {
            QualifierKeyword::PerVertex => {
                (Since::only(&[EXT_fragment_shader_barycentric, NV_fragment_shader_barycentric]), "per-vertex inputs")
            }
            QualifierKeyword::TileImage => (TILE_IMAGES, "tile images"),
            // The stage before may have it too.
            QualifierKeyword::ExplicitInterpolation => {
                return self.require(
                    Since::only(&[AMD_shader_explicit_vertex_parameter]),
                    span,
                    "`__explicitInterpAMD`",
                );
            }
            _ => return,
        };
        self.require(since, span, what);
        if self.stage() != Stage::Fragment {
            self.report(self.wrong_stage(span, what));
        }
    }

    /// A `tileImageEXT` variable, which names a color attachment by its location.
    pub(super) fn tile_image(
        &mut self,
        qualified: &Qualified,
        declarator: &Declarator,
        ty: Type,
    ) -> Checked<VariableId> {
        let ident = declarator.name;
        if !self.module.types.is_tile_image(ty) {
            return self.fail(codes::TYPE_NOT_ALLOWED.at(ident.span, "only attachments can be `tileImageEXT`"));
        }
        self.restrict(qualified, Allowed::STORAGE | Allowed::PRECISION | Allowed::LOCATION, "a tile image");
        self.refuse_initializer(declarator.initializer, "a tile image");
        self.sized(ty, ident.span).and_then(|ty| self.check_descriptor_array(ty, ident.span))?;
        let Some(location) = qualified.layout.number(Number::Location) else {
            let message = format!("the tile image `{}` has no location", self.text(ident.name));
            return self.fail(codes::MISSING_NUMBER.at(ident.span, message).help("give that of its color attachment"));
        };
        let types = &self.module.types;
        let end = |first: u32, ty| first.saturating_add(types.part_count(ty).unwrap_or(1));
        let overlaps = |other: &&Global| {
            let first = other.decorations.location.filter(|_| types.is_tile_image(other.ty()));
            first.is_some_and(|first| first < end(location, ty) && location < end(first, other.ty()))
        };
        if let Some(other) = self.module.globals.values().find(overlaps) {
            let diagnostic = codes::BAD_LAYOUT.at(ident.span, "two tile images have the same location");
            return self.fail(diagnostic.also(other.span, "the other is here"));
        }
        let mut decorations = self.data_decorations(qualified, ty, ident.span);
        decorations.location = Some(location);
        let global = self.add_global(Some(ident.name), Space::Handle, ty, decorations, ident.span);
        Ok(self.variables.push(Variable::of_global(ident, global, &self.module)))
    }

    /// Adds the modes that follow from others, and from the extensions.
    pub(super) fn finish_modes(&mut self) {
        let extensions = self.dialect.extensions;
        for (nvidia, later, mode) in [
            (NV_fragment_shader_barycentric, EXT_fragment_shader_barycentric, Mode::NvidiaBarycentrics),
            (NV_compute_shader_derivatives, KHR_compute_shader_derivatives, Mode::NvidiaDerivatives),
            (NV_shading_rate_image, EXT_fragment_invocation_density, Mode::NvidiaShadingRate),
        ] {
            if extensions.contains(nvidia) && !extensions.contains(later) {
                self.add_mode(mode);
            }
        }
        if self.module.entry.modes.contains(&Mode::PostDepthCoverage) {
            self.add_mode(Mode::EarlyFragmentTests);
        }
        if extensions.contains(ARB_fragment_shader_interlock) {
            self.finish_interlock();
        }
        self.check_neighbours();
    }

    fn finish_interlock(&mut self) {
        let main = &self.module.functions[self.module.entry.function];
        let find = |end: Fragment| main[main.body()].insts.iter().map(|&inst| main[inst]).find(|it| it.op == end.op());
        let Some(begin) = main.has_body().then(|| find(Fragment::BeginInterlock)).flatten() else { return };
        if find(Fragment::EndInterlock).is_none() && !self.diagnostics.has_errors() {
            let diagnostic = codes::MISPLACED_STATEMENT.at(begin.span, "this interlock never ends");
            self.report(diagnostic.help("call `endInvocationInterlockARB()` later in `main`"));
        }
        if self.interface.stage.chosen(Choice::Interlock).is_none() {
            self.add_mode(Mode::PixelInterlockOrdered);
        }
    }

    /// A workgroup that takes derivatives must divide into quads. A size that the host chooses is the host's to check.
    fn check_neighbours(&mut self) {
        let Some(((mode, span), size)) =
            self.interface.stage.chosen(Choice::Neighbours).zip(self.module.entry.workgroup_size)
        else {
            return;
        };
        let [x, y, z] = size.map(|side| self.module.constants.as_integer(side).map_or(0, |side| side % 4));
        let rule = match mode {
            Mode::DerivativeGroupQuads if x % 2 != 0 || y % 2 != 0 => "`local_size_x` and `local_size_y` must be even",
            Mode::DerivativeGroupLinear if x * y * z % 4 != 0 => "its size must be a multiple of 4",
            _ => return,
        };
        self.report(codes::BAD_LAYOUT.at(span, "the workgroup does not divide into quads").label(rule));
    }
}
