//! The fixed-function state of a graphics pipeline.

use crate::Format;
use crate::named::named_enum;
use crate::wire::record;

/// The fixed-function state of a graphics pipeline. Start from the default and set fields.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct State {
    /// How vertices make primitives. Triangle lists by default.
    pub topology: Topology,
    /// Whether the greatest index starts a new strip or fan.
    pub primitive_restart: bool,
    /// The vertices in a patch, for [`Topology::PatchList`]. Three by default.
    pub patch_control_points: u32,
    /// How triangles are drawn. Filled by default.
    pub polygon_mode: PolygonMode,
    /// Which triangles are dropped. None by default.
    pub cull: Cull,
    /// Which winding faces the viewer. Counter-clockwise by default.
    pub front_face: FrontFace,
    /// The samples in a pixel. One by default.
    pub samples: Samples,
    /// Whether the first output's alpha masks samples.
    pub alpha_to_coverage: bool,
    /// The colour attachments, by location.
    pub color: Vec<ColorTarget>,
    /// The depth attachment. Without one, the other depth fields have no effect.
    pub depth: Option<Format>,
    /// Whether fragments are tested against the depth attachment. True by default.
    pub depth_test: bool,
    /// Whether fragments that pass the test write their depth. True by default.
    pub depth_write: bool,
    /// How a fragment's depth has to compare with the attachment's. Less by default.
    pub depth_compare: Compare,
}

record!(State {
    ;
    topology, primitive_restart, patch_control_points = 3, polygon_mode, cull, front_face, samples, alpha_to_coverage,
    color, depth, depth_test = true, depth_write = true, depth_compare,
});

impl Default for State {
    fn default() -> Self {
        Self::new()
    }
}

impl State {
    /// What Vulkan would refuse on any device.
    #[doc(hidden)]
    pub fn fault(&self) -> Option<&'static str> {
        let blends_integers = |target: &ColorTarget| target.blend != Blend::Off && target.format.is_integer();
        let faults = [
            (self.color.iter().any(|target| target.format.has_depth()), "a colour attachment has a depth format"),
            (self.color.iter().any(blends_integers), "an attachment of integers cannot be blended"),
            (self.depth.is_some_and(|format| !format.has_depth()), "the depth attachment has a colour format"),
            (self.patch_control_points == 0, "a patch needs at least one control point"),
        ];
        faults.into_iter().find_map(|(found, fault)| found.then_some(fault))
    }
}

/// A colour attachment. Make one from its format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ColorTarget {
    /// The format.
    pub format: Format,
    /// How an output is combined with what is there.
    pub blend: Blend,
}

record!(ColorTarget { format: Format; blend });

impl From<Format> for ColorTarget {
    fn from(format: Format) -> Self {
        Self::new(format)
    }
}

named_enum! {
    /// How vertices make primitives.
    #[derive(Default)]
    pub enum Topology as "VkPrimitiveTopology": i32 {
        PointList = (0, "point_list"),
        LineList = (1, "line_list"),
        LineStrip = (2, "line_strip"),
        #[default]
        TriangleList = (3, "triangle_list"),
        TriangleStrip = (4, "triangle_strip"),
        TriangleFan = (5, "triangle_fan"),
        LineListWithAdjacency = (6, "line_list_with_adjacency"),
        LineStripWithAdjacency = (7, "line_strip_with_adjacency"),
        TriangleListWithAdjacency = (8, "triangle_list_with_adjacency"),
        TriangleStripWithAdjacency = (9, "triangle_strip_with_adjacency"),
        PatchList = (10, "patch_list"),
    }
}

named_enum! {
    /// How triangles are drawn. Lines and points need the feature `fillModeNonSolid`.
    #[derive(Default)]
    pub enum PolygonMode as "VkPolygonMode": i32 {
        #[default]
        Fill = (0, "fill"),
        Line = (1, "line"),
        Point = (2, "point"),
    }
}

named_enum! {
    /// Which triangles are dropped.
    #[derive(Default)]
    pub enum Cull as "VkCullModeFlags": u32 {
        #[default]
        None = (0, "none"),
        Front = (1, "front"),
        Back = (2, "back"),
        FrontAndBack = (3, "front_and_back"),
    }
}

named_enum! {
    /// The winding of a triangle that faces the viewer.
    #[derive(Default)]
    pub enum FrontFace as "VkFrontFace": i32 {
        #[default]
        CounterClockwise = (0, "counter_clockwise"),
        Clockwise = (1, "clockwise"),
    }
}

named_enum! {
    /// The samples in a pixel.
    #[derive(Default)]
    pub enum Samples as "VkSampleCountFlagBits": u32 {
        #[default]
        X1 = (1, "1"),
        X2 = (2, "2"),
        X4 = (4, "4"),
        X8 = (8, "8"),
        X16 = (16, "16"),
        X32 = (32, "32"),
        X64 = (64, "64"),
    }
}

named_enum! {
    /// A comparison of a new value with a stored one.
    #[derive(Default)]
    pub enum Compare as "VkCompareOp": i32 {
        Never = (0, "never"),
        #[default]
        Less = (1, "less"),
        Equal = (2, "equal"),
        LessOrEqual = (3, "less_or_equal"),
        Greater = (4, "greater"),
        NotEqual = (5, "not_equal"),
        GreaterOrEqual = (6, "greater_or_equal"),
        Always = (7, "always"),
    }
}

named_enum! {
    /// How an output `s` with alpha `a` is combined with the colour `d` in an attachment.
    #[derive(Default)]
    pub enum Blend {
        /// `s`.
        #[default]
        Off = (0, "off"),
        /// `a s + (1 - a) d`; alpha as for `Premultiplied`.
        Alpha = (1, "alpha"),
        /// `s + (1 - a) d`.
        Premultiplied = (2, "premultiplied"),
        /// `s + d`.
        Additive = (3, "additive"),
        /// `s d`.
        Multiply = (4, "multiply"),
    }
}

/// How colour or alpha is blended, in Vulkan's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct BlendEquation {
    /// The `VkBlendFactor` of the output.
    pub source: i32,
    /// The `VkBlendFactor` of the attachment.
    pub destination: i32,
    /// The `VkBlendOp`.
    pub operation: i32,
}

impl Blend {
    /// The equations for colour and for alpha, unless blending is off.
    pub fn to_vulkan(self) -> Option<[BlendEquation; 2]> {
        const ZERO: i32 = 0;
        const ONE: i32 = 1;
        const DST_COLOR: i32 = 4;
        const SRC_ALPHA: i32 = 6;
        const ONE_MINUS_SRC_ALPHA: i32 = 7;
        const ADD: i32 = 0;
        let (sources, destination) = match self {
            Self::Off => return None,
            Self::Alpha => ([SRC_ALPHA, ONE], ONE_MINUS_SRC_ALPHA),
            Self::Premultiplied => ([ONE; 2], ONE_MINUS_SRC_ALPHA),
            Self::Additive => ([ONE; 2], ONE),
            Self::Multiply => ([DST_COLOR; 2], ZERO),
        };
        Some(sources.map(|source| BlendEquation { source, destination, operation: ADD }))
    }
}
