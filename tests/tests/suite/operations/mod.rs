//! The extensions that add functions, variables and modes to the classic stages.

mod modules;
mod results;
mod subgroups;
