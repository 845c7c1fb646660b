//! `seedc explain`

use crate::console::{Console, Outcome};
use crate::output;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Such as E0301. Without one, every code is listed
    code: Option<String>,
}

impl Args {
    pub(crate) fn run(&self, _: Console) -> Outcome {
        let text = match &self.code {
            Some(code) => seedance::explain(code)
                .ok_or_else(|| format!("there is no code `{code}`; `seedc explain` lists them all"))?,
            None => seedance::codes().filter_map(summary).collect(),
        };
        output::print(text.as_bytes())
    }
}

/// A line with the code and the first sentence of its explanation.
fn summary(code: &str) -> Option<String> {
    let explanation = seedance::explain(code)?;
    let paragraph = explanation.split("\n\n").next()?.trim_end().replace('\n', " ");
    Some(format!("{code}  {}\n", paragraph.split_inclusive(". ").next()?.trim_end()))
}
