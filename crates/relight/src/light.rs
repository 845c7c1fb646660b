//! Lights, as linear functions of time.

use crate::length;

/// A point, spot or directional light. It falls off as `SdLight` of Seedance's standard library does.
///
/// The rates are per second. They matter while the [shutter](crate::RelighterBuilder::shutter) is open and to
/// [`predict`](crate::Relighter::predict); moving a light from frame to frame is up to the engine.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Where a point or a spot light is.
    pub position: [f32; 3],
    /// The way that a spot or a directional light shines, at any length above 0.
    pub direction: [f32; 3],
    /// Linear.
    pub color: [f32; 3],
    /// Scales the colour, which is then the irradiance at distance 1.
    pub intensity: f32,
    /// Where a point or a spot light has faded to nothing, or 0 for nowhere.
    pub range: f32,
    /// The radius of the source, which softens its shadows. For a directional light it is an angle in radians.
    pub radius: f32,
    /// The rate of `position`.
    pub velocity: [f32; 3],
    /// The rate of `direction`, taken at length 1.
    pub direction_rate: [f32; 3],
    /// The rate of `intensity`.
    pub intensity_rate: f32,
    pub(crate) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Point,
    Spot { cos_inner: f32, cos_outer: f32 },
    Directional,
}

impl Light {
    /// A light of radius 0.1 that shines all around.
    pub fn point(position: [f32; 3], color: [f32; 3], intensity: f32, range: f32) -> Self {
        Self {
            position,
            direction: [0.0, 0.0, -1.0],
            color,
            intensity,
            range,
            radius: 0.1,
            velocity: [0.0; 3],
            direction_rate: [0.0; 3],
            intensity_rate: 0.0,
            kind: Kind::Point,
        }
    }

    /// A light that is as far away as the sun, and has an angular radius of 0.01.
    pub fn directional(direction: [f32; 3], color: [f32; 3], intensity: f32) -> Self {
        Self { direction, radius: 0.01, kind: Kind::Directional, ..Self::point([0.0; 3], color, intensity, 0.0) }
    }

    /// Makes this a spot light: at full strength within `inner_angle` of `direction`, and dark outside `outer_angle`.
    /// Both are in radians.
    #[must_use]
    pub fn spot(self, direction: [f32; 3], inner_angle: f32, outer_angle: f32) -> Self {
        Self { direction, kind: Kind::Spot { cos_inner: inner_angle.cos(), cos_outer: outer_angle.cos() }, ..self }
    }

    pub(crate) fn unit_direction(&self) -> [f32; 3] {
        let length = length(self.direction);
        self.direction.map(|part| part / length)
    }
}
