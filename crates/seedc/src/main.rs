//! The `seedc` command: flags in, files and messages out. The compiler itself is the `seedance` crate.

mod cli;
mod commands;
mod console;
mod depfile;
mod flags;
mod output;
mod parallel;
mod response;
mod spelling;

use std::process::ExitCode;

use crate::cli::{Cli, Request};
use crate::console::{Console, Outcome};

#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // Build scripts expect 0 or 1, so not even a panic, which has printed its own message, may give another status.
    match std::panic::catch_unwind(run) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) | Err(_) => ExitCode::FAILURE,
    }
}

fn run() -> bool {
    let (console, outcome): (Console, Outcome) = match Cli::read(std::env::args_os()) {
        Ok(Request::Run(cli)) => (cli.console, cli.run()),
        Ok(Request::Print(text)) => (Console::default(), output::print(text.as_bytes())),
        Err(failure) => (Console::default(), Err(failure)),
    };
    console.finish(outcome).is_ok()
}
