//! One row of the table of built-in variables, and the words that rows are written in.

use seedance_grammar::Since;
use seedance_ir::{ArrayLength, Builder, BuiltIn, Scalar, Space, SpirvVersion, Stage, Type, Value};

use crate::features::Stages;

pub(super) struct BuiltInVariable {
    pub(super) name: &'static str,
    pub(super) summary: &'static str,
    pub(super) row: Row,
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) built_in: BuiltIn,
    pub(super) element: Type,
    pub(super) length: Option<ArrayLength>,
    pub(super) since: Since,
    pub(super) spirv: SpirvVersion,
    /// For a name that only OpenGL-style source has, the one that took its place.
    pub(super) successor: Option<&'static str>,
    /// A member of `gl_PerVertex`, in the stages that have that block.
    pub(super) is_per_vertex: bool,
    /// Makes the variable's value from that of the built-in, which has the type `element`.
    pub(super) derivation: Option<fn(&mut Builder<'_>, Value) -> Value>,
    inputs: Stages,
    outputs: Stages,
}

impl Row {
    pub(super) const fn new(built_in: BuiltIn, element: Type) -> Self {
        let (inputs, outputs) = (Stages::NONE, Stages::NONE);
        Self {
            built_in,
            element,
            length: None,
            since: Since::ALWAYS,
            spirv: SpirvVersion::V1_0,
            successor: None,
            is_per_vertex: false,
            derivation: None,
            inputs,
            outputs,
        }
    }

    pub(super) const fn input(self, inputs: Stages) -> Self {
        Self { inputs, ..self }
    }

    pub(super) const fn output(self, outputs: Stages) -> Self {
        Self { outputs, ..self }
    }

    pub(super) const fn array(self, length: ArrayLength) -> Self {
        Self { length: Some(length), ..self }
    }

    pub(super) const fn since(self, since: Since) -> Self {
        Self { since, ..self }
    }

    pub(super) const fn needs_spirv(self, spirv: SpirvVersion) -> Self {
        Self { spirv, ..self }
    }

    pub(super) const fn replaced_by(self, successor: &'static str) -> Self {
        Self { successor: Some(successor), ..self }
    }

    pub(super) const fn derived(self, derivation: fn(&mut Builder<'_>, Value) -> Value) -> Self {
        Self { derivation: Some(derivation), ..self }
    }

    pub(super) const fn per_vertex(self) -> Self {
        Self { is_per_vertex: true, ..self.output(Stages::VERTEX.and(Stages::TESS_EVALUATION).and(Stages::GEOMETRY)) }
    }

    /// Where `stage` has the variable under its own name.
    pub(super) fn space(&self, stage: Stage) -> Option<Space> {
        [(self.inputs, Space::Input), (self.outputs, Space::Output)]
            .into_iter()
            .find(|(stages, _)| stages.contains(stage))
            .map(|(_, space)| space)
    }
}

pub(super) const VEC2: Type = Type::vector(Scalar::F32, 2);
pub(super) const VEC3: Type = Type::vector(Scalar::F32, 3);
pub(super) const VEC4: Type = Type::vector(Scalar::F32, 4);
pub(super) const UVEC3: Type = Type::vector(Scalar::U32, 3);
pub(super) const UNSIZED: ArrayLength = ArrayLength::Runtime;

pub(super) const fn of_fragment(built_in: BuiltIn, ty: Type) -> Row {
    Row::new(built_in, ty).input(Stages::FRAGMENT)
}
