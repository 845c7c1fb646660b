//! `-D` and `-U`, which take effect in the order that they are written.

use clap::{Arg, ArgAction, ArgMatches};
use seedance::Compiler;

use super::{ordered_flags, positioned};

pub(super) struct Macros(Vec<Change>);

enum Change {
    /// `NAME` or `NAME=VALUE`
    Define(String),
    Undefine(String),
}

ordered_flags!(Macros);

impl Macros {
    fn arguments() -> [Arg; 2] {
        let flag = |id, letter| Arg::new(id).short(letter).action(ArgAction::Append);
        [
            flag("define", 'D').value_name("NAME[=VALUE]").help("Define a macro, as nothing if there is no value"),
            flag("undefine", 'U').value_name("NAME").help("Take back an earlier -D"),
        ]
    }

    fn read(matches: &ArgMatches) -> Self {
        let changes = |id, change: fn(String) -> Change| {
            positioned::<String>(matches, id).map(move |(position, text)| (position, change(text.clone())))
        };
        let mut changes: Vec<_> =
            changes("define", Change::Define).chain(changes("undefine", Change::Undefine)).collect();
        changes.sort_by_key(|&(position, _)| position);
        Self(changes.into_iter().map(|(_, change)| change).collect())
    }

    pub(super) fn apply(&self, compiler: Compiler) -> Compiler {
        self.0.iter().fold(compiler, |compiler, change| match change {
            Change::Define(definition) => {
                let (name, value) = definition.split_once('=').unwrap_or((definition, ""));
                compiler.define(name, value)
            }
            Change::Undefine(name) => compiler.undefine(name),
        })
    }
}
