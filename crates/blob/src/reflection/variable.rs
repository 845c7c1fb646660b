//! Stage inputs and outputs.

use crate::Type;
use crate::named::named_enum;
use crate::wire::record;

/// A stage input or output, or one member of a block of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Variable {
    /// The name of the variable or the member.
    pub name: String,
    /// The first location.
    pub location: u32,
    /// The type, without the array that [`per_vertex`](Self::per_vertex) stands for.
    pub ty: Type,
    /// How many locations it takes.
    pub locations: u32,
    /// The first 32-bit component in each location.
    pub component: u32,
    /// The blend input that a fragment output feeds.
    pub index: Option<u32>,
    /// How it varies across a primitive.
    pub interpolation: Interpolation,
    /// Where in the pixel it is evaluated.
    pub sampling: Sampling,
    /// Whether there is one for a whole tessellation patch.
    pub patch: bool,
    /// Whether it is declared as an array with an element for each vertex of a patch or a primitive.
    pub per_vertex: bool,
    /// Whether a mesh shader gives it once for each primitive.
    pub per_primitive: bool,
    /// The name of the block that it is a member of.
    pub block: Option<String>,
    /// The semantic tag.
    pub tag: Option<String>,
}

record!(Variable {
    name: String, location: u32, ty: Type;
    locations = 1, component, index, interpolation, sampling, patch, per_vertex, block, tag, per_primitive,
});

named_enum! {
    /// How a variable varies across a primitive.
    #[derive(Default)]
    pub enum Interpolation {
        #[default]
        Smooth = (0, "smooth"),
        Flat = (1, "flat"),
        NoPerspective = (2, "noperspective"),
    }
}

named_enum! {
    /// Where in a pixel a variable is evaluated.
    #[derive(Default)]
    pub enum Sampling {
        #[default]
        Center = (0, "center"),
        Centroid = (1, "centroid"),
        Sample = (2, "sample"),
    }
}
