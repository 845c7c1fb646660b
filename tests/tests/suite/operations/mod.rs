//! The extensions that add functions, variables and modes to the classic stages.

mod subgroups;
