//! The variables that only OpenGL has. Those that are plain data become ordinary inputs, outputs and uniforms, which
//! the host finds by reflection.

use seedance_grammar::ast::Ident;
use seedance_ir::Scalar::F32;
use seedance_ir::{ArrayLength, Decorations, Numeric, Space, Stage, Type};
use seedance_source::{Diagnostic, Name, Span};

use crate::checker::Checker;
use crate::codes;
use crate::decl::Variable;
use crate::scope::Symbol;

const VEC4: Type = Type::vector(F32, 4);
const EIGHT: Option<ArrayLength> = Some(ArrayLength::Fixed(8));

/// Fixed-function state that has no plain form.
#[rustfmt::skip]
const STATE: &[&str] = &[
    "gl_BackColor", "gl_BackLightModelProduct", "gl_BackLightProduct", "gl_BackMaterial", "gl_BackSecondaryColor",
    "gl_ClipPlane", "gl_ClipVertex", "gl_DepthRange", "gl_Fog", "gl_FrontLightModelProduct", "gl_FrontLightProduct",
    "gl_FrontMaterial", "gl_LightModel", "gl_LightSource", "gl_NumSamples", "gl_Point", "gl_TextureEnvColor",
];

struct StandIn {
    space: Space,
    element: Type,
    length: Option<ArrayLength>,
    /// The name that the stage before writes it under, if that is another.
    written_as: Option<&'static str>,
}

fn stand_in(name: &str, stage: Stage) -> Option<StandIn> {
    use Space::{Input, Output, Uniform};
    use Stage::{Fragment, Vertex};
    let name = name.strip_prefix("gl_")?;
    let matrix = name.strip_suffix("Transpose").unwrap_or(name);
    let matrix = matrix.strip_suffix("Inverse").unwrap_or(matrix);
    let square = |size| Type::numeric(Numeric::matrix(F32, size, size));
    let varying = if stage == Vertex { Output } else { Input };
    let (space, element, length, written_as) = match (stage, name) {
        (Fragment, "FragColor") => (Output, VEC4, None, None),
        (Fragment, "FragData") => (Output, VEC4, EIGHT, None),
        (Fragment, "Color") => (Input, VEC4, None, Some("gl_FrontColor")),
        (Fragment, "SecondaryColor") => (Input, VEC4, None, Some("gl_FrontSecondaryColor")),
        (Vertex, "Vertex" | "Color" | "SecondaryColor") => (Input, VEC4, None, None),
        (Vertex, _) if matches!(name.strip_prefix("MultiTexCoord").map(str::as_bytes), Some([b'0'..=b'7'])) => {
            (Input, VEC4, None, None)
        }
        (Vertex, "Normal") => (Input, Type::vector(F32, 3), None, None),
        (Vertex, "FogCoord") => (Input, Type::F32, None, None),
        (Vertex, "FrontColor" | "FrontSecondaryColor") => (Output, VEC4, None, None),
        (Vertex | Fragment, "TexCoord") => (varying, VEC4, EIGHT, None),
        (Vertex | Fragment, "FogFragCoord") => (varying, Type::F32, None, None),
        (_, "NormalMatrix") => (Uniform, square(3), None, None),
        (_, "NormalScale") => (Uniform, Type::F32, None, None),
        _ if matches!(matrix, "ModelViewMatrix" | "ProjectionMatrix" | "ModelViewProjectionMatrix") => {
            (Uniform, square(4), None, None)
        }
        _ if matrix == "TextureMatrix" => (Uniform, square(4), EIGHT, None),
        _ => return None,
    };
    Some(StandIn { space, element, length, written_as })
}

impl Checker<'_> {
    pub(super) fn opengl_variable(&mut self, name: Name) -> Option<Symbol> {
        let StandIn { space, element, length, written_as } =
            stand_in(self.text(name), self.stage()).filter(|_| self.options.relaxed)?;
        let ty = length.map_or(element, |length| self.module.types.array(element, length));
        let ident = Ident { name, span: Span::NONE };
        if space == Space::Uniform {
            return Some(Symbol::Variable(self.gather_uniform(ident, ty, Decorations::default(), None)));
        }
        let is_color = (self.stage(), space) == (Stage::Fragment, Space::Output);
        let qualities = self.interface.implied_qualities(space);
        let decorations = Decorations { location: is_color.then_some(0), qualities, ..Decorations::default() };
        let outer_name = written_as.map_or(name, |other| self.module.names.intern(other));
        let global = self.add_global(Some(outer_name), space, ty, decorations, Span::NONE);
        if is_color && length.is_some() {
            self.interface.fragment_data = Some(global);
        }
        Some(Symbol::Variable(self.variables.push(Variable::of_global(ident, global, &self.module))))
    }

    pub(super) fn explain_opengl_variable(&self, name: &str, span: Span) -> Option<Diagnostic> {
        let help = match stand_in(name, self.stage()) {
            Some(StandIn { space: Space::Output, .. }) if self.stage() == Stage::Fragment => {
                "declare `layout(location = 0) out vec4 color;`, or compile OpenGL-style source with `--relaxed`"
            }
            Some(_) => "declare a variable of your own, or compile OpenGL-style source with `--relaxed`",
            None if STATE.contains(&name) => "pass what you need in a variable of your own",
            None if stand_in(name, Stage::Vertex).or(stand_in(name, Stage::Fragment)).is_some() => {
                return Some(self.wrong_stage(span, &format!("`{name}`")));
            }
            None => return None,
        };
        Some(codes::NOT_IN_VULKAN.at(span, format!("Vulkan GLSL does not have `{name}`")).help(help))
    }
}
