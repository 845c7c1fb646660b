//! One row of the table of built-in functions: a signature, who has it, and what it lowers to.

use seedance_grammar::Since;
use seedance_grammar::ast::{ExprId, Ident};
use seedance_ir::{Intrinsic, Math, Op, Values};
use seedance_source::{Diagnostic, Span};
use smallvec::SmallVec;

use super::Call;
use super::generic::{Generic, Scalars, Shapes, Slot};
use super::image::ImageSignature;
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::expr::{Argument, Candidate, Operand};
use crate::features::{COMPUTE_DERIVATIVES, Stages};

pub(super) type Candidates = SmallVec<[Candidate; 2]>;

#[derive(Clone, Copy)]
pub(crate) struct Overload {
    pub(super) signature: Signature,
    pub(super) lowering: Lowering,
    /// The result is `highp` whatever the arguments are.
    pub(super) is_full_precision: bool,
    pub(super) since: Since,
    stages: Stages,
    /// Workgroups have it too, where an extension gives their invocations neighbours.
    takes_derivatives: bool,
    /// For a function that only OpenGL-style source has, what took its place.
    successor: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub(super) enum Signature {
    Generic(Generic),
    Image(ImageSignature),
}

/// Gives the result, if there is one, and then the `out` parameters.
pub(super) type Lower = fn(&mut Checker<'_>, &Call<'_>) -> Checked<Values>;

pub(crate) type LowerSyntax = fn(&mut Checker<'_>, &[ExprId], Span) -> Checked<Operand>;

#[derive(Clone, Copy)]
pub(super) enum Lowering {
    /// On the `in` arguments. Where it works lane by lane, scalars among them are repeated.
    Math(Math),
    /// On the `in` arguments, just as they are. An intrinsic also takes places by pointer, and fills `out` parameters.
    Op(Op),
    /// An operation on rays, whose arguments GLSL gives in other forms than the IR takes them.
    Ray(Intrinsic),
    With(Lower),
    /// On arguments that have not been evaluated, whatever the signature says.
    Syntax(LowerSyntax),
}

impl Overload {
    pub(super) const fn new(signature: Signature, lowering: Lowering) -> Self {
        Self {
            signature,
            lowering,
            is_full_precision: false,
            since: Since::ALWAYS,
            stages: Stages::ALL,
            takes_derivatives: false,
            successor: None,
        }
    }

    /// A row over every float and every size of vector, until [`over`](Self::over) and [`shapes`](Self::shapes).
    pub(super) const fn generic(result: Slot, params: &'static [Slot], lowering: Lowering) -> Self {
        Self::new(
            Signature::Generic(Generic { result, params, scalars: Scalars::FLOATS, shapes: Shapes::Lanes }),
            lowering,
        )
    }

    pub(super) const fn over(mut self, scalars: Scalars) -> Self {
        if let Signature::Generic(generic) = &mut self.signature {
            generic.scalars = scalars;
        }
        self
    }

    pub(super) const fn shapes(mut self, shapes: Shapes) -> Self {
        if let Signature::Generic(generic) = &mut self.signature {
            generic.shapes = shapes;
        }
        self
    }

    pub(super) const fn since(self, since: Since) -> Self {
        Self { since, ..self }
    }

    pub(super) const fn only_in(self, stages: Stages) -> Self {
        Self { stages, ..self }
    }

    pub(super) const fn with_derivatives(self) -> Self {
        Self { takes_derivatives: true, ..self.only_in(Stages::FRAGMENT) }
    }

    pub(super) const fn highp(self) -> Self {
        Self { is_full_precision: true, ..self }
    }

    pub(super) const fn replaced_by(self, successor: &'static str) -> Self {
        Self { successor: Some(successor), ..self }
    }

    pub(crate) fn on_syntax(&self) -> Option<LowerSyntax> {
        if let Lowering::Syntax(lower) = self.lowering { Some(lower) } else { None }
    }

    pub(crate) fn is_on_images(&self) -> bool {
        matches!(self.signature, Signature::Image(_))
    }

    pub(crate) fn is_opengl_only(&self) -> bool {
        self.successor.is_some()
    }

    /// Whether the value of the argument at `position` is copied in.
    pub(crate) fn reads(&self, position: usize) -> bool {
        match &self.signature {
            Signature::Generic(generic) => generic.params.get(position).is_some_and(|slot| slot.passing.copies_in()),
            Signature::Image(_) => true,
        }
    }
}

impl Checker<'_> {
    pub(crate) fn has_overload(&self, overload: &Overload) -> bool {
        self.dialect.has(overload.since)
            && (overload.stages.contains(self.stage())
                || (self.would_have_neighbours(overload) && self.dialect.has(COMPUTE_DERIVATIVES)))
            && (self.options.relaxed || !overload.is_opengl_only())
    }

    fn would_have_neighbours(&self, overload: &Overload) -> bool {
        overload.takes_derivatives && self.stage().has_workgroups()
    }

    /// The signatures that `overload` stands for and that `args` might fit.
    pub(crate) fn instantiate(&mut self, overload: &'static Overload, args: &[Argument]) -> Candidates {
        match &overload.signature {
            Signature::Generic(generic) => self.instantiate_generic(overload, generic, args),
            Signature::Image(signature) => self.instantiate_image(overload, signature, args),
        }
    }

    /// The lines that list `overload` among the candidates for a call.
    pub(crate) fn describe_overload(
        &mut self,
        name: Ident,
        overload: &'static Overload,
        args: &[Argument],
    ) -> Vec<String> {
        match &overload.signature {
            Signature::Generic(generic) => self.describe_generic(self.text(name.name), generic),
            Signature::Image(signature) => {
                let candidates = self.instantiate_image(overload, signature, args);
                candidates.iter().map(|candidate| self.describe_candidate(name, candidate)).collect()
            }
        }
    }

    /// Why this shader does not have `overload`, which `what` names.
    pub(crate) fn explain_missing_overload(&self, overload: &Overload, span: Span, what: &str) -> Diagnostic {
        match overload.successor {
            Some(successor) if !self.options.relaxed => codes::NOT_IN_VULKAN
                .at(span, format!("Vulkan GLSL does not have {what}"))
                .help(format!("use {successor}, or compile OpenGL-style source with `--relaxed`")),
            _ if self.would_have_neighbours(overload) && !self.dialect.has(overload.since) => {
                self.unavailable(overload.since, span, what)
            }
            _ if self.would_have_neighbours(overload) => self.wrong_stage(span, what).help(
                "add `#extension GL_KHR_compute_shader_derivatives : require` and `layout(derivative_group_quadsKHR) in;`",
            ),
            _ if !overload.stages.contains(self.stage()) => self.wrong_stage(span, what),
            _ => self.unavailable(overload.since, span, what),
        }
    }
}
