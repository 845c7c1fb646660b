//! What the manifest says of one pipeline.

use std::fmt;

use seedance_blob::State;
use seedance_source::Span;

use crate::{Compiler, Source};

/// Stages that are used together, and the ways in which they are compiled.
// The build cache knows a pipeline by its `Debug` form, which must therefore hold all that can change the blob.
#[derive(Clone, Debug)]
pub struct Pipeline {
    pub(super) name: Written<String>,
    /// Without the macros of `fixed` and `axes`.
    pub(super) compiler: Compiler,
    pub(super) stages: Vec<Written<Source>>,
    /// Each has one position. A later knob overrides an earlier one, and an axis overrides these.
    pub(super) fixed: Vec<Knob>,
    pub(super) axes: Vec<Knob>,
    /// The position of each axis in each variant, sorted.
    pub(super) variants: Vec<Vec<u32>>,
    pub(super) dynamic: Vec<Written<String>>,
    pub(super) state: State,
}

impl Pipeline {
    /// The name, which is also that of its blob.
    pub fn name(&self) -> &str {
        &self.name.value
    }

    /// Its files, with paths that start from the manifest's [`root`](super::Manifest::root).
    pub fn stages(&self) -> impl ExactSizeIterator<Item = &Source> {
        self.stages.iter().map(|stage| &stage.value)
    }

    /// Its variants, of which there is at least one, in the order of the blob.
    pub fn variants(&self) -> impl ExactSizeIterator<Item = Variant<'_>> {
        (0..self.variants.len()).map(|index| self.variant(index))
    }

    pub(super) fn variant(&self, index: usize) -> Variant<'_> {
        Variant { pipeline: self, choices: &self.variants[index] }
    }

    pub(super) fn knobs(&self) -> impl Iterator<Item = &Knob> {
        self.fixed.iter().chain(&self.axes)
    }
}

/// One value on each axis of a [`Pipeline`]. It displays as `SKINNED=1 EMISSION=keep`.
#[derive(Clone, Copy)]
pub struct Variant<'a> {
    pub(super) pipeline: &'a Pipeline,
    pub(super) choices: &'a [u32],
}

impl<'a> Variant<'a> {
    /// Each axis's name with this variant's value, as [`Blob::find`](seedance_blob::Blob::find) takes them.
    pub fn values(self) -> impl ExactSizeIterator<Item = (&'a str, &'a str)> {
        self.on_axes().map(|(axis, position)| (axis.label.as_str(), position.label.value.as_str()))
    }

    /// What the variant gives to [`Compiler::set`].
    pub(crate) fn settings(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.positions(KnobKind::Set)
            .into_iter()
            .filter_map(|(knob, position)| Some((knob.name.value.as_str(), position.value.as_deref()?)))
    }

    fn on_axes(self) -> impl ExactSizeIterator<Item = (&'a Knob, &'a Position)> {
        self.pipeline.axes.iter().zip(self.choices).map(|(axis, &choice)| (axis, &axis.positions[choice as usize]))
    }

    /// The position of each knob of one kind that no later one overrides.
    pub(super) fn positions(self, kind: KnobKind) -> Vec<(&'a Knob, &'a Position)> {
        let all = self.pipeline.fixed.iter().map(|knob| (knob, &knob.positions[0])).chain(self.on_axes());
        let mut positions: Vec<_> = all.filter(|(knob, _)| knob.kind == kind).collect();
        let mut names = rustc_hash::FxHashSet::default();
        positions.reverse();
        positions.retain(|(knob, _)| names.insert(&knob.name.value));
        positions.reverse();
        positions
    }

    pub(crate) fn compiler(self) -> Compiler {
        with_defines(&self.pipeline.compiler, self.positions(KnobKind::Define))
    }
}

/// Puts the macros before those that `compiler` has, which came from [`Manifest::configure`](super::Manifest::configure).
pub(super) fn with_defines<'a>(
    compiler: &Compiler,
    defines: impl IntoIterator<Item = (&'a Knob, &'a Position)>,
) -> Compiler {
    let mut compiler = compiler.clone();
    let defines = defines.into_iter().map(|(knob, position)| seedance_preprocess::Define {
        name: knob.name.value.clone(),
        value: position.value.clone(),
    });
    compiler.defines.splice(..0, defines.filter(|define| define.value.is_some()));
    compiler
}

impl fmt::Display for Variant<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.values().map(|(axis, value)| format!("{axis}={value}"))).join(" "))
    }
}

impl fmt::Debug for Variant<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Variant ")?;
        f.debug_map().entries(self.values()).finish()
    }
}

/// Something in the shaders that the manifest gives a value, or a list of values to choose from.
#[derive(Clone, Debug)]
pub(super) struct Knob {
    pub(super) kind: KnobKind,
    pub(super) name: Written<String>,
    /// What the blob calls the axis.
    pub(super) label: String,
    pub(super) positions: Vec<Position>,
}

impl Knob {
    /// Such as `defines.SKINNED`.
    pub(super) fn path(&self) -> String {
        format!("{}.{}", self.kind.key(), self.name.value)
    }

    pub(super) fn labels(&self) -> impl Iterator<Item = &str> {
        self.positions.iter().map(|position| position.label.value.as_str())
    }
}

#[derive(Clone, Debug)]
pub(super) struct Position {
    /// What the blob calls the value.
    pub(super) label: Written<String>,
    /// Without one, the macro is not defined, or the shader keeps its own value.
    pub(super) value: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum KnobKind {
    /// A macro.
    Define,
    /// What `--set` takes.
    Set,
    /// A specialization constant that gets its value when the host creates the pipeline.
    Specialize,
}

impl KnobKind {
    pub(super) const ALL: [Self; 3] = [Self::Define, Self::Set, Self::Specialize];

    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Define => "defines",
            Self::Set => "set",
            Self::Specialize => "specialize",
        }
    }

    pub(super) fn with_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.key() == key)
    }
}

/// A value and its place in the manifest. `Debug` leaves the place out, since it has no effect on the blob.
#[derive(Clone)]
pub(super) struct Written<T> {
    pub(super) value: T,
    pub(super) span: Span,
}

impl<T: fmt::Debug> fmt::Debug for Written<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
