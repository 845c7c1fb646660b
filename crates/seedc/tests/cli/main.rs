//! Runs the built `seedc` in scratch folders.

mod blobs;
mod build;
mod dependencies;
#[cfg(unix)]
mod files;
mod flags;
mod lsp;
mod messages;
mod outputs;
mod run;
mod scratch;
mod subcommands;
