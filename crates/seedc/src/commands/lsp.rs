//! `seedc lsp`

use std::io::{self, BufReader};

use crate::console::{Console, Outcome};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Accepted because some clients pass it; there is no other transport
    #[arg(long = "stdio")]
    _stdio: bool,
}

impl Args {
    pub(crate) fn run(&self, _: Console) -> Outcome {
        let serve = || seedance_lsp::serve(BufReader::new(io::stdin()), io::stdout().lock());
        seedance::threads::on_worker(serve).map_err(|error| error.to_string().into())
    }
}
