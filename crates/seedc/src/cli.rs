//! The whole command line: glslc's when there is no subcommand.

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::commands::{Command, compile};
use crate::console::{Console, Failure, Outcome};
use crate::{response, spelling};

/// Compiles GLSL to SPIR-V. Without a subcommand it takes the flags of glslc.
#[derive(Parser)]
#[command(name = "seedc", version, args_conflicts_with_subcommands = true, args_override_self = true)]
#[command(override_usage = "seedc [OPTIONS] FILE...\n       seedc COMMAND [OPTIONS]")]
#[command(after_help = "An argument @FILE stands for the arguments in FILE.")]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    compile: compile::Args,
    #[command(flatten)]
    pub(crate) console: Console,
}

pub(crate) enum Request {
    Run(Box<Cli>),
    /// The help or the version.
    Print(String),
}

impl Cli {
    /// Parses the program's name and its arguments.
    pub(crate) fn read(mut arguments: impl Iterator<Item = OsString>) -> Result<Request, Failure> {
        let program = arguments.next().unwrap_or_default();
        let arguments = spelling::for_clap(response::expand(arguments)?)?;
        let matches = Self::command().try_get_matches_from(std::iter::once(program).chain(arguments));
        match matches.and_then(|mut matches| Self::from_arg_matches_mut(&mut matches)) {
            Ok(cli) => Ok(Request::Run(Box::new(cli))),
            Err(error) => {
                let text = spelling::for_people(&error.to_string());
                if !error.use_stderr() {
                    return Ok(Request::Print(text));
                }
                Err(Failure::Message(text.strip_prefix("error: ").unwrap_or(&text).trim_end().to_owned()))
            }
        }
    }

    pub(crate) fn run(self) -> Outcome {
        match self.command {
            Some(command) => command.run(self.console),
            None => self.compile.run(self.console),
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_flags_are_consistent() {
        super::Cli::command().debug_assert();
    }
}
