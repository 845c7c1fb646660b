//! What a lone fragment shader gets for its inputs.

use seedance::blob::{BaseType, Interpolation, Scalar, Variable};

use crate::error::{Error, Result};

/// What one input has at one location.
#[derive(Clone, Copy, Debug)]
struct Varying {
    location: u32,
    component: u32,
    scalar: Scalar,
    len: u8,
    /// The components at the top left corner.
    start: [u8; 4],
    /// Whether uv is added to the first two.
    follows_uv: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Varyings(Vec<Varying>);

impl Varyings {
    pub(crate) fn new(inputs: &[Variable]) -> Result<Self> {
        let mut varyings = Vec::new();
        for input in inputs {
            let (scalar, len) = match input.ty.base {
                BaseType::Scalar(scalar) => (scalar, 1),
                BaseType::Vector(scalar, len) | BaseType::Matrix { scalar, rows: len, .. } => (scalar, len),
                _ => (Scalar::Bool, 0),
            };
            if !matches!(scalar, Scalar::F32 | Scalar::I32 | Scalar::U32) {
                return Err(Error::Unsupported(format!("an input of such a type as `{}` has", input.name)));
            }
            let name = input.name.to_ascii_lowercase();
            let (start, follows_uv) = match () {
                () if scalar != Scalar::F32 => ([0; 4], false),
                () if input.location == 0 || len == 2 || name.contains("pos") => ([0, 0, 0, 1], true),
                () if name.contains("normal") => ([0, 0, 1, 0], false),
                () if name.contains("tangent") => ([1, 0, 0, 1], false),
                () => ([1; 4], false),
            };
            let follows_uv = follows_uv && input.interpolation != Interpolation::Flat;
            let varying = |location| Varying { location, component: input.component, scalar, len, start, follows_uv };
            varyings.extend((input.location..).take(input.locations as usize).map(varying));
        }
        Ok(Self(varyings))
    }

    /// The four components at a location.
    pub(crate) fn at(&self, location: u32, [u, v]: [f64; 2]) -> [f64; 4] {
        let mut components = [0.0; 4];
        for varying in self.0.iter().filter(|varying| varying.location == location) {
            let moved = if varying.follows_uv { [u, v, 0.0, 0.0] } else { [0.0; 4] };
            let places = components.iter_mut().skip(varying.component as usize).take(varying.len.into());
            places.enumerate().for_each(|(i, place)| *place = f64::from(varying.start[i]) + moved[i]);
        }
        components
    }

    /// GLSL that gives the same, on one front-facing triangle that covers the target.
    pub(crate) fn vertex_shader(&self) -> String {
        let (mut outputs, mut body) = (String::new(), String::new());
        for (index, &Varying { location, component, scalar, len, start, follows_uv }) in self.0.iter().enumerate() {
            let (single, vector) = match scalar {
                Scalar::I32 => ("int", "ivec"),
                Scalar::U32 => ("uint", "uvec"),
                _ => ("float", "vec"),
            };
            let ty = if len == 1 { single.to_owned() } else { format!("{vector}{len}") };
            let ([x, y, z, w], moved) = (start, if follows_uv { " + vec4(uv, 0, 0)" } else { "" });
            outputs += &format!("layout(location = {location}, component = {component}) out {ty} out{index};\n");
            body += &format!("out{index} = {ty}(vec4({x}, {y}, {z}, {w}){moved});\n");
        }
        format!(
            "#version 450
            {outputs}
            void main() {{
                vec2 uv = vec2(gl_VertexIndex >> 1, gl_VertexIndex & 1) * 2.0;
                gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
                {body}
            }}"
        )
    }
}
