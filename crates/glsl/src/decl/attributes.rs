//! The attributes of functions.

use seedance_grammar::Extension::{self, *};
use seedance_grammar::Since;
use seedance_grammar::ast::{Attribute, Ident};
use seedance_ir::{Inlining, Mode};

use crate::checker::Checker;
use crate::codes;

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Inlining(Inlining),
    /// For the whole shader, so that only `main` may have it.
    Mode(Mode),
}

pub(super) const ATTRIBUTES: &[(&str, Extension, Meaning)] = &[
    ("inline", EXT_function_control_attributes, Meaning::Inlining(Inlining::Always)),
    ("noinline", EXT_function_control_attributes, Meaning::Inlining(Inlining::Never)),
    ("maximally_reconverges", EXT_maximal_reconvergence, Meaning::Mode(Mode::MaximalReconvergence)),
    (
        "subgroup_uniform_control_flow",
        EXT_subgroup_uniform_control_flow,
        Meaning::Mode(Mode::SubgroupUniformControlFlow),
    ),
];

pub(super) fn is_for_functions(attribute: &str) -> bool {
    ATTRIBUTES.iter().any(|row| row.0 == attribute)
}

impl Checker<'_> {
    /// Applies those of `attributes` that are for functions, and gives what they ask for the calls of `function`.
    pub(super) fn function_attributes(&mut self, function: Ident, attributes: &[Attribute]) -> Option<Inlining> {
        let mut inlining = None;
        for attribute in attributes {
            let found = ATTRIBUTES.iter().find(|row| row.0 == self.text(attribute.name.name));
            let Some(&(name, extension, meaning)) = found else { continue };
            self.require(Since::only(&[extension]), attribute.span, &format!("the attribute `{name}`"));
            match meaning {
                Meaning::Inlining(asked) => inlining = Some(asked),
                Meaning::Mode(mode) if function.name == self.module.entry.name => self.add_mode(mode),
                Meaning::Mode(_) => {
                    self.report(codes::IGNORED_ATTRIBUTE.at(attribute.span, format!("only `main` can have `{name}`")));
                }
            }
        }
        inlining
    }
}
