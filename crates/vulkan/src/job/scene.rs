//! What an acceleration structure holds.

/// The primitives of an [`Instance`], in its own space. There is at least one.
#[derive(Clone, Debug)]
pub enum Geometry {
    Triangles(Vec<[[f32; 3]; 3]>),
    /// The least and the greatest corner of each.
    Boxes(Vec<[[f32; 3]; 2]>),
}

/// Some geometry, placed in a scene.
#[derive(Clone, Debug)]
#[must_use]
pub struct Instance {
    pub(crate) geometry: Geometry,
    pub(crate) offset: [f32; 3],
    pub(crate) custom_index: u16,
    pub(crate) is_opaque: bool,
}

impl Instance {
    /// Opaque, at the origin, and seen by every ray.
    pub fn new(geometry: Geometry) -> Self {
        Self { geometry, offset: [0.0; 3], custom_index: 0, is_opaque: true }
    }

    pub fn moved_by(self, offset: [f32; 3]) -> Self {
        Self { offset, ..self }
    }

    pub fn custom_index(self, custom_index: u16) -> Self {
        Self { custom_index, ..self }
    }

    /// The shader must confirm each hit on a triangle that is not opaque.
    pub fn opaque(self, is_opaque: bool) -> Self {
        Self { is_opaque, ..self }
    }
}
