//! `seedc check`

use crate::console::{Console, Outcome};
use crate::flags::{CompileFlags, Input, Inputs};
use crate::parallel::Jobs;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Take the files as the stages of one pipeline, and check how they fit together
    #[arg(long)]
    link: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    flags: CompileFlags,
}

impl Args {
    pub(crate) fn run(&self, console: Console) -> Outcome {
        let compiler = self.flags.compiler();
        if self.link {
            console.diagnostics(&compiler.check_pipeline(&self.inputs.sources()?)?);
            return Ok(());
        }
        let check = |input: &Input| Ok(compiler.check(&input.source()?)?);
        self.jobs.run(console, self.inputs.all()?, check, |input, warnings| {
            console.diagnostics(&warnings);
            console.detail(|| format!("checked `{}`", input.path.display()));
            Ok(())
        })
    }
}
