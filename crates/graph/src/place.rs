//! The parts of a shader's interface.

use seedance_ir::{Decorations, GlobalId, Member, Module, Space};
use seedance_source::{Name, Span};

use crate::describe::{block_of, global_name, member_name};

/// A variable, or a member of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub global: GlobalId,
    pub member: Option<u32>,
}

impl Place {
    pub(crate) fn whole(global: GlobalId) -> Self {
        Self { global, member: None }
    }

    pub(crate) fn space(self, module: &Module) -> Space {
        module.globals[self.global].space
    }

    pub(crate) fn declaration(self, module: &Module) -> Option<&Member> {
        block_of(module, &module.globals[self.global])?.members.get(self.member? as usize)
    }

    pub(crate) fn tag(self, module: &Module) -> Option<Name> {
        self.declaration(module).and_then(|it| it.decorations.tag).or(module.globals[self.global].decorations.tag)
    }

    pub(crate) fn name(self, module: &Module) -> String {
        let global = &module.globals[self.global];
        match self.declaration(module) {
            Some(member) => member_name(module, global, &module.names[member.name]),
            None => global_name(module, global).to_owned(),
        }
    }

    pub(crate) fn span(self, module: &Module) -> Span {
        let own = self.declaration(module).map(|member| member.span).filter(|span| !span.is_none());
        own.unwrap_or(module.globals[self.global].span)
    }

    /// Its own decorations, and those of the block that it is in.
    pub(crate) fn decorations(self, module: &Module) -> impl Iterator<Item = &Decorations> {
        self.declaration(module).map(|it| &it.decorations).into_iter().chain([&module.globals[self.global].decorations])
    }
}
