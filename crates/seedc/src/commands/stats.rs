//! `seedc stats`

use std::collections::BTreeSet;
use std::path::PathBuf;

use seedance::stats::{Cost, StageCosts, Stats};

use crate::console::{Console, Outcome};
use crate::flags::{CompileFlags, Inputs};
use crate::output::{STANDARD_STREAM, Writer};

const HEADINGS: [&str; 5] = ["arithmetic", "lookups", "branches", "longest chain", "most live"];

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Write JSON instead of a table
    #[arg(long)]
    json: bool,
    /// Write to FILE; - is standard output
    #[arg(short, value_name = "FILE", default_value = STANDARD_STREAM)]
    output: PathBuf,
    #[command(flatten)]
    flags: CompileFlags,
}

impl Args {
    pub(crate) fn run(&self, console: Console) -> Outcome {
        let sources = self.inputs.sources()?;
        let stats = self.flags.compiler().stats(&sources)?;
        console.diagnostics(stats.warnings());
        let unset = self.flags.compiler_without_settings().map(|compiler| compiler.stats(&sources)).transpose()?;
        let unset = unset.as_ref().map(Stats::stages);
        let text = match self.json {
            true => format!("{:#}\n", serde_json::json!({ "stages": stats.stages(), "without_set": unset })),
            false => table(stats.stages(), unset.unwrap_or(stats.stages())),
        };
        Writer::new(self.inputs.files()).write(&[(&self.output, text.as_bytes())], stats.included_files())
    }
}

/// A row for each stage and each of its tags. A figure that differs from the one in `unset` says by how much.
fn table(stages: &[StageCosts], unset: &[StageCosts]) -> String {
    let mut rows = vec![(String::new(), HEADINGS.map(str::to_owned))];
    for (now, before) in stages.iter().zip(unset) {
        rows.push((now.stage.to_string(), cells(now.whole, before.whole)));
        for tag in now.by_tag.keys().chain(before.by_tag.keys()).collect::<BTreeSet<_>>() {
            let [now, before] = [now, before].map(|stage| stage.by_tag.get(tag).copied().unwrap_or_default());
            rows.push((format!("  {tag}"), cells(now, before)));
        }
    }
    let name_width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let widths: [usize; 5] = std::array::from_fn(|at| rows.iter().map(|(_, cells)| cells[at].len()).max().unwrap_or(0));
    let line = |(name, cells): &(String, [String; 5])| {
        let cells: Vec<_> = cells.iter().zip(widths).map(|(cell, width)| format!("{cell:>width$}")).collect();
        format!("{name:name_width$}  {}\n", cells.join("  "))
    };
    rows.iter().map(line).collect()
}

fn cells(now: Cost, before: Cost) -> [String; 5] {
    let [now, before] =
        [now, before].map(|it| [it.arithmetic, it.lookups, it.branches, it.longest_chain, it.most_live]);
    std::array::from_fn(|at| match i128::from(now[at]) - i128::from(before[at]) {
        0 => now[at].to_string(),
        change => format!("{} ({change:+})", now[at]),
    })
}
