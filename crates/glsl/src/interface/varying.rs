//! The inputs and outputs of a stage, and the rules that they share with the members of its blocks.

use seedance_grammar::ast::{Declarator, Ident};
use seedance_ir::{Contents, Decorations, Qualities, Space, Stage, Type};
use seedance_source::Span;

use crate::checker::{Checked, Checker, a_shader};
use crate::codes;
use crate::decl::{Allowed, Number, Qualified, Variable, VariableId};

const NOT_INTERPOLATED: Qualities =
    Qualities::FLAT.union(Qualities::PER_VERTEX).union(Qualities::EXPLICIT_INTERPOLATION);

pub(super) fn side(space: Space) -> &'static str {
    if space == Space::Input { "input" } else { "output" }
}

impl Checker<'_> {
    pub(crate) fn allowed_on_varyings(&self, space: Space) -> Allowed {
        let common = Allowed::STORAGE | Allowed::DATA | Allowed::MEMORY | Allowed::LOCATION | Allowed::COMPONENT;
        let common = if space == Space::Input { common | Allowed::NON_UNIFORM } else { common };
        let between_stages = common | Allowed::INTERPOLATION | Allowed::SAMPLING | Allowed::INVARIANT;
        let captured = between_stages | Allowed::XFB_BUFFER | Allowed::XFB_OFFSET | Allowed::STREAM;
        match (self.stage(), space) {
            (Stage::Vertex, Space::Input) => common,
            (Stage::Fragment, Space::Output) => common | Allowed::INDEX | Allowed::INVARIANT,
            (Stage::TessControl, Space::Output) => captured | Allowed::PATCH,
            (Stage::TessEvaluation, Space::Input) => between_stages | Allowed::PATCH,
            (Stage::Mesh, Space::Output) => between_stages | Allowed::PER_PRIMITIVE | Allowed::PER_VIEW,
            (Stage::Fragment, Space::Input) => between_stages | Allowed::PER_PRIMITIVE,
            (_, Space::Output) => captured,
            _ => between_stages,
        }
    }

    pub(super) fn describe_varyings(&self, space: Space) -> String {
        format!("{}'s {}", a_shader(self.stage()), side(space))
    }

    pub(super) fn restrict_varying(&mut self, qualified: &Qualified, space: Space, but_not: Allowed) {
        let allowed = self.allowed_on_varyings(space) - but_not;
        if qualified.has(!allowed) {
            self.restrict(qualified, allowed, &self.describe_varyings(space));
        }
    }

    pub(super) fn varying(
        &mut self,
        qualified: &Qualified,
        declarator: &Declarator,
        space: Space,
        ty: Type,
    ) -> Checked<VariableId> {
        let ident = declarator.name;
        if !qualified.raw.has_decorations() {
            self.check_has_varyings(space, ident.span)?;
        }
        self.restrict_varying(qualified, space, Allowed::empty());
        self.refuse_initializer(declarator.initializer, "an input or an output");
        let mut decorations = self.data_decorations(qualified, ty, ident.span);
        let ty = self.with_views_inside(ty, decorations.qualities, ident.span)?;
        let for_one_vertex = self.without_vertex_array(ty, space, decorations.qualities, ident)?;
        self.place_varying(qualified, space, &mut decorations);
        decorations.qualities |= self.implied_by_rate(ty, decorations.qualities, ident.span);
        self.check_varying_type(for_one_vertex, space, &decorations, ident.span);
        if decorations.location.is_none() {
            self.missing_location(qualified, ident, space);
        }
        if space == Space::Output {
            self.capture(qualified, &mut decorations, false);
        }
        let global = self.add_global(Some(ident.name), space, ty, decorations, ident.span);
        self.module.kept.push(global.into());
        let id = self.variables.push(Variable::of_global(ident, global, &self.module));
        if for_one_vertex != ty {
            self.size_per_vertex(id, ident.span);
        }
        Ok(id)
    }

    pub(super) fn check_has_varyings(&mut self, space: Space, span: Span) -> Checked<()> {
        let stage = self.stage();
        if (stage.has_workgroups() || stage.is_for_rays()) && (stage, space) != (Stage::Mesh, Space::Output) {
            return self.fail(self.wrong_stage(span, &format!("{}s of their own", side(space))));
        }
        Ok(())
    }

    pub(super) fn is_per_vertex(&self, space: Space, qualities: Qualities) -> bool {
        self.stage().is_arrayed(space, qualities)
    }

    /// What one vertex has of an input or output.
    pub(super) fn without_vertex_array(
        &mut self,
        ty: Type,
        space: Space,
        qualities: Qualities,
        ident: Ident,
    ) -> Checked<Type> {
        match self.module.types.as_array(ty) {
            _ if !self.is_per_vertex(space, qualities) => self.implicitly_sized(ty, ident.span),
            Some((element, _)) => self.sized(element, ident.span),
            None => {
                let message =
                    format!("{} must be an array, with an element for each vertex", self.describe_varyings(space));
                self.fail(codes::BAD_DECLARATION.at(ident.span, message).fix("make it one", ident.span.after(), "[]"))
            }
        }
    }

    pub(super) fn place_varying(&mut self, qualified: &Qualified, space: Space, decorations: &mut Decorations) {
        decorations.qualities |= qualified.qualities | self.interface.implied_qualities(space);
        decorations.location = qualified.layout.number(Number::Location);
        decorations.component = qualified.layout.number(Number::Component);
        decorations.index = qualified.layout.number(Number::Index);
    }

    pub(super) fn missing_location(&mut self, qualified: &Qualified, ident: Ident, space: Space) {
        if !self.options.auto_map_locations && !qualified.raw.has_decorations() {
            let message = format!("the {} `{}` has no location", side(space), self.text(ident.name));
            let next = self.next_free_location(space);
            self.missing_number(
                qualified,
                codes::MISSING_NUMBER.at(ident.span, message),
                &format!("location = {next}"),
                "-fauto-map-locations",
            );
        }
    }

    /// Checks a variable or a member. `decorations` includes those that it has from its block.
    pub(super) fn check_varying_type(&mut self, ty: Type, space: Space, decorations: &Decorations, span: Span) {
        let (contents, place) = (self.module.types.contents(ty), (self.stage(), space));
        let is_at_an_end = matches!(place, (Stage::Vertex, Space::Input) | (Stage::Fragment, Space::Output));
        let is_color = place == (Stage::Fragment, Space::Output);
        let refusals = [
            (contents.contains(Contents::BOOL), "a `bool`"),
            (contents.intersects(Contents::BFLOAT16 | Contents::FLOAT8), "`bfloat16_t` or 8-bit floats"),
            (contents.contains(Contents::OPAQUE), "a sampler or an image"),
            (is_at_an_end && contents.contains(Contents::STRUCT), "a struct"),
            (is_color && contents.contains(Contents::MATRIX), "a matrix"),
            (is_color && contents.contains(Contents::SIXTY_FOUR_BIT), "64-bit numbers"),
        ];
        let is_interpolated =
            place == (Stage::Fragment, Space::Input) && !decorations.qualities.intersects(NOT_INTERPOLATED);
        if let Some((_, what)) = refusals.into_iter().find(|&(applies, _)| applies) {
            self.report(
                codes::TYPE_NOT_ALLOWED.at(span, format!("{} cannot hold {what}", self.describe_varyings(space))),
            );
        } else if is_interpolated && contents.intersects(Contents::INTEGER | Contents::SIXTY_FOUR_BIT) {
            let diagnostic =
                codes::TYPE_NOT_ALLOWED.at(span, format!("`{}` cannot be interpolated", self.type_name(ty)));
            self.report(diagnostic.help("declare it `flat`"));
        } else if let Some(component) = decorations.component {
            self.check_component(ty, component, span);
        }
    }

    fn check_component(&mut self, ty: Type, component: u32, span: Span) {
        let vector = self.module.types.innermost(ty).as_numeric().filter(|numeric| !numeric.is_matrix());
        let reason = match vector.map(|vector| (vector.scalar.bytes().div_ceil(4), u32::from(vector.rows))) {
            None => "only scalars, vectors and arrays of them can have a component",
            Some((width, lanes)) if component + width * lanes > 4 => "it would run past the end of the location",
            Some((width, _)) if !component.is_multiple_of(width) => "a 64-bit number starts at component 0 or 2",
            Some(_) => return,
        };
        self.report(
            codes::BAD_LAYOUT
                .at(span, format!("`{}` cannot start at component {component}", self.type_name(ty)))
                .label(reason),
        );
    }
}
