//! Checks the rules of the IR, in time linear in the size of the module.
//!
//! Only what is part of the shader is checked. A failure is a bug in whatever made or last changed the module.

mod image;
mod intrinsic;
mod structure;
mod tables;
mod typing;

use std::fmt;

use seedance_source::SideTable;

use crate::{FunctionId, GlobalId, Inst, Module, text};

/// The first broken rule that was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyError {
    pub rule: &'static str,
    /// The function and the instruction, or the declaration, in the text form.
    pub place: String,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.rule, self.place)
    }
}

impl std::error::Error for VerifyError {}

/// An error is what is wrong.
type Checked = Result<(), &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

fn error_in(module: &Module, function: FunctionId, inst: Option<Inst>, rule: &'static str) -> VerifyError {
    VerifyError { rule, place: text::describe_place(module, function, inst) }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Progress {
    #[default]
    Unseen,
    /// The function is on the path of calls being followed.
    Active,
    Done,
}

pub fn verify(module: &Module) -> Result<(), VerifyError> {
    let (entry, mut progress) = (module.entry.function, SideTable::<FunctionId, Progress>::default());
    let mut used_globals = SideTable::<GlobalId, bool>::with_len(module.globals.len());
    let mut path = vec![(entry, structure::check(module, entry, &mut used_globals)?)];
    progress[entry] = Progress::Active;
    while let Some((caller, calls)) = path.last_mut() {
        let Some((call, callee)) = calls.pop() else {
            progress[*caller] = Progress::Done;
            path.pop();
            continue;
        };
        match progress[callee] {
            Progress::Done => {}
            Progress::Active => return Err(error_in(module, *caller, Some(call), "the call is recursive")),
            Progress::Unseen => {
                progress[callee] = Progress::Active;
                path.push((callee, structure::check(module, callee, &mut used_globals)?));
            }
        }
    }
    tables::check(module, used_globals)
}
