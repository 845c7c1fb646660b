//! What the passes share: analyses of a function or a module, and ways to edit one.

mod copy;
mod edit;
mod fold;
pub mod path;
mod scopes;
mod structure;
mod summary;
mod value_map;

pub use copy::Copier;
pub use edit::{append, rebuild, redirect, retain_insts, take_insts};
pub use fold::fold_inst;
pub use scopes::Scopes;
pub use structure::{Enclosing, Exits, Structure, Target, case_for};
pub use summary::{GlobalSet, Summaries, Summary, Touch, is_unpredictable, touches_of};
pub use value_map::ValueMap;

/// In a build with assertions, panics if `pass` has left `module` breaking a rule of the IR.
#[track_caller]
pub fn debug_verify(module: &seedance_ir::Module, pass: impl std::fmt::Debug) {
    if cfg!(debug_assertions)
        && let Err(error) = seedance_ir::verify(module)
    {
        panic!("after {pass:?}: {error}");
    }
}
