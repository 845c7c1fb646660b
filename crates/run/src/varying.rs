//! What a lone fragment shader gets for its inputs.

use seedance::Reflection;
use seedance::blob::{BaseType, Interpolation, Scalar, Type};

use crate::error::{Error, Result};

/// What one input has at one location.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Varying {
    location: u32,
    component: u32,
    pub(crate) scalar: Scalar,
    pub(crate) is_flat: bool,
    len: u8,
    /// The components at the top left corner.
    pub(crate) start: [f32; 4],
    /// What is added to them on the way to the right edge, and to the bottom edge.
    pub(crate) slopes: [[f32; 4]; 2],
}

#[derive(Clone, Debug)]
pub(crate) struct Varyings(pub(crate) Vec<Varying>);

/// How many locations one element of `ty` takes, if it has no doubles.
fn element_locations(reflection: &Reflection, ty: &Type) -> u32 {
    match ty.base {
        BaseType::Matrix { columns, .. } => columns.into(),
        BaseType::Struct(index) => {
            reflection.structs[index].members.iter().map(|it| locations(reflection, &it.ty)).sum()
        }
        _ => 1,
    }
}

fn locations(reflection: &Reflection, ty: &Type) -> u32 {
    let elements: u32 = ty.array.iter().map(|dimension| dimension.length.default_value().unwrap_or(1)).product();
    elements * element_locations(reflection, ty)
}

/// The scalar and the number of components that `ty` has at `offset` from its first location.
fn part(reflection: &Reflection, ty: &Type, offset: u32) -> Option<(Scalar, u8)> {
    match ty.base {
        BaseType::Scalar(scalar) => Some((scalar, 1)),
        BaseType::Vector(scalar, len) | BaseType::Matrix { scalar, rows: len, .. } => Some((scalar, len)),
        BaseType::Struct(index) => {
            let mut offset = offset.checked_rem(element_locations(reflection, ty))?;
            let member = reflection.structs[index].members.iter().find(|member| {
                offset.checked_sub(locations(reflection, &member.ty)).map(|rest| offset = rest).is_none()
            })?;
            part(reflection, &member.ty, offset)
        }
        _ => None,
    }
}

impl Varyings {
    pub(crate) fn new(reflection: &Reflection) -> Result<Self> {
        let mut varyings = Vec::new();
        let parts = reflection.inputs.iter().flat_map(|input| {
            (0..input.locations)
                .map(move |offset| (input, input.location + offset, part(reflection, &input.ty, offset)))
        });
        for (input, location, part) in parts {
            let Some((scalar @ (Scalar::F32 | Scalar::I32 | Scalar::U32), len)) = part else {
                return Err(Error::Unsupported(format!("an input of such a type as `{}` has", input.name)));
            };
            let name = input.name.to_ascii_lowercase();
            let (start, follows_uv) = match () {
                () if scalar != Scalar::F32 => ([0; 4], false),
                () if input.location == 0 || len == 2 || name.contains("pos") => ([0, 0, 0, 1], true),
                () if name.contains("normal") => ([0, 0, 1, 0], false),
                () if name.contains("tangent") => ([1, 0, 0, 1], false),
                () => ([1; 4], false),
            };
            let (is_flat, component) = (input.interpolation == Interpolation::Flat, input.component);
            let (start, slope) = (start.map(|number: u8| number.into()), f32::from(follows_uv && !is_flat));
            let slopes = [[slope, 0.0, 0.0, 0.0], [0.0, slope, 0.0, 0.0]];
            varyings.push(Varying { location, component, scalar, is_flat, len, start, slopes });
        }
        Ok(Self(varyings))
    }

    /// The four components at a location.
    pub(crate) fn at(&self, location: u32, [u, v]: [f64; 2]) -> [f64; 4] {
        let mut components = [0.0; 4];
        for varying in self.0.iter().filter(|varying| varying.location == location) {
            let moved = |i: usize| u * f64::from(varying.slopes[0][i]) + v * f64::from(varying.slopes[1][i]);
            let places = components.iter_mut().skip(varying.component as usize).take(varying.len.into());
            places.enumerate().for_each(|(i, place)| *place = f64::from(varying.start[i]) + moved(i));
        }
        components
    }

    /// GLSL that gives the same, on one front-facing triangle that covers the target.
    pub(crate) fn vertex_shader(&self) -> String {
        let (mut outputs, mut body) = (String::new(), String::new());
        for (index, &Varying { location, component, scalar, len, start, slopes, .. }) in self.0.iter().enumerate() {
            let (single, vector) = match scalar {
                Scalar::I32 => ("int", "ivec"),
                Scalar::U32 => ("uint", "uvec"),
                _ => ("float", "vec"),
            };
            let ty = if len == 1 { single.to_owned() } else { format!("{vector}{len}") };
            let [start, right, down] =
                [start, slopes[0], slopes[1]].map(|[x, y, z, w]| format!("vec4({x:?}, {y:?}, {z:?}, {w:?})"));
            outputs += &format!("layout(location = {location}, component = {component}) out {ty} out{index};\n");
            body += &format!("out{index} = {ty}({start} + uv.x * {right} + uv.y * {down});\n");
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
