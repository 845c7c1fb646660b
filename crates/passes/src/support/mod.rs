//! What the passes share: analyses of a function or a module, and ways to edit one.

mod copy;
mod fold;
pub mod path;
mod structure;
mod summary;
mod value_map;

pub use copy::Copier;
pub use fold::fold_inst;
pub use structure::{Enclosing, Exits, Structure, Target};
pub use summary::{GlobalSet, Summaries, Summary, Touch, touch_of};
pub use value_map::ValueMap;
