//! `seedc completions`

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::Cli;
use crate::console::{Console, Outcome};
use crate::output;

#[derive(clap::Args)]
pub(crate) struct Args {
    shell: Shell,
}

impl Args {
    pub(crate) fn run(&self, _: Console) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "seedc", &mut script);
        output::print(&script)
    }
}
