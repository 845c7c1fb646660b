//! Source text as a tree, which knows what can be taken out of it without making the program undefined.
//!
//! Whatever keeps a program well defined, such as the mask on an index, is plain text, so it only goes with the part
//! that it guards.

use std::fmt;

use crate::types::{Bound, Type};

#[derive(Clone, Debug)]
pub(crate) enum Code {
    Text(String),
    List(Vec<Code>),
    Part(Role, Box<Code>),
}

#[derive(Clone, Debug)]
pub(crate) enum Role {
    /// May be left out.
    Declaration,
    /// May be left out, or give way to a statement inside it.
    Statement,
    /// May give way to any value of this type within this bound.
    Value(Type, Bound),
}

impl Role {
    fn admits(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Statement, Self::Statement) => true,
            (Self::Value(ty, bound), Self::Value(other, within)) => ty == other && bound.covers(*within),
            _ => false,
        }
    }
}

/// Joins text and trees.
macro_rules! code {
    ($($part:expr),* $(,)?) => { $crate::code::Code::List(vec![$($crate::code::Code::from($part)),*]) };
}
pub(crate) use code;

impl Code {
    pub(crate) fn with_role(self, role: Role) -> Self {
        Self::Part(role, Box::new(self))
    }

    pub(crate) fn with_commas(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(items.into_iter().flat_map(|item| [", ".into(), item]).skip(1).collect())
    }

    /// The part that comes after `skipped` others, where a part comes before those inside it.
    pub(crate) fn part_mut(&mut self, skipped: &mut usize) -> Option<&mut Self> {
        match self {
            Self::Text(_) => None,
            Self::List(items) => items.iter_mut().find_map(|item| item.part_mut(skipped)),
            Self::Part(..) if *skipped == 0 => Some(self),
            Self::Part(_, inner) => {
                *skipped -= 1;
                inner.part_mut(skipped)
            }
        }
    }

    /// What could stand in the place of this part, simplest first. Each has fewer parts.
    pub(crate) fn replacements(&self) -> Vec<Self> {
        let Self::Part(role, inner) = self else { return Vec::new() };
        let mut found = match role {
            Role::Value(ty, _) => [0, 1].map(|number| ty.filled(number).into()).into(),
            Role::Declaration | Role::Statement => vec![code![]],
        };
        inner.find_admitted(role, &mut found);
        found
    }

    fn find_admitted(&self, outer: &Role, found: &mut Vec<Self>) {
        match self {
            Self::Text(_) => {}
            Self::List(items) => items.iter().for_each(|item| item.find_admitted(outer, found)),
            Self::Part(role, _) if outer.admits(role) => found.push(self.clone()),
            Self::Part(_, inner) => inner.find_admitted(outer, found),
        }
    }

    pub(crate) fn indented(&self) -> String {
        let (mut text, mut depth) = (String::new(), 0);
        for line in self.to_string().lines() {
            depth -= usize::from(line.starts_with('}'));
            text.extend([&"    ".repeat(depth), line, "\n"]);
            depth += usize::from(line.ends_with('{'));
        }
        text
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::List(items) => items.iter().try_for_each(|item| item.fmt(f)),
            Self::Part(_, inner) => inner.fmt(f),
        }
    }
}

impl From<String> for Code {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Code {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl FromIterator<Code> for Code {
    fn from_iter<I: IntoIterator<Item = Code>>(items: I) -> Self {
        Self::List(items.into_iter().collect())
    }
}
