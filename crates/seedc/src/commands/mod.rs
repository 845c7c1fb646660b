//! The commands. Each is a module with an `Args` that has a `run`.

mod blob;
mod build;
mod check;
pub(crate) mod compile;
mod completions;
mod explain;
mod graph;
mod init;
mod lsp;
mod reflect;
mod run;
mod stats;

use crate::console::{Console, Outcome};

macro_rules! subcommands {
    ($($(#[$help:meta])+ $name:ident => $module:ident,)+) => {
        #[derive(clap::Subcommand)]
        #[command(defer = true)]
        pub(crate) enum Command {
            $($(#[$help])+ $name(Box<$module::Args>),)+
        }

        impl Command {
            pub(crate) fn run(self, console: Console) -> Outcome {
                match self {
                    $(Self::$name(args) => args.run(console),)+
                }
            }
        }
    };
}

subcommands! {
    /// Report errors and warnings, and write nothing
    Check => check,
    /// Describe a shader's resources, inputs and outputs as JSON
    Reflect => reflect,
    /// Show the lighting semantic graph of a shader, or of a pipeline's stages
    Graph => graph,
    /// Count the work in a shader or a pipeline's stages, whole and by tag
    Stats => stats,
    /// Run a fragment or compute shader, and write its picture or its buffers
    Run => run,
    /// Write a Seedance.toml for the shaders in a folder
    Init => init,
    /// Compile every variant of every pipeline in Seedance.toml, to a blob for each pipeline
    Build => build,
    /// Inspect, verify, extract, diff, patch and merge blobs
    Blob => blob,
    /// Serve an editor over the Language Server Protocol, on standard input and output
    Lsp => lsp,
    /// Explain the code of an error or a warning
    Explain => explain,
    /// Print a completion script for a shell
    Completions => completions,
}
