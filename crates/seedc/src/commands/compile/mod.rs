//! What `seedc` does without a subcommand: glslc's job.

mod plan;
mod product;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use seedance::Warnings;

use self::plan::{Job, Kind};
use self::product::{Product, WordFormat};
use crate::console::{Console, Outcome};
use crate::depfile::{self, Target};
use crate::flags::{CompileFlags, Inputs};
use crate::output::{Writer, is_standard_stream};
use crate::parallel::Jobs;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Write to FILE; - is standard output [default: a.spv]
    #[arg(short, value_name = "FILE", allow_hyphen_values = true)]
    output: Option<PathBuf>,
    /// Compile each input to a file of its own, such as lit.frag.spv
    #[arg(short = 'c')]
    separately: bool,
    /// Compile the inputs together as the stages of one pipeline, each to a file of its own
    #[arg(long)]
    link: bool,
    /// Write SPIR-V assembly, to a file such as lit.frag.spvasm
    #[arg(short = 'S')]
    assembly: bool,
    /// Only preprocess, to standard output
    #[arg(short = 'E')]
    preprocess: bool,
    /// What to write: spv, asm (as -S does), ir (to standard output), wgsl, msl or hlsl
    #[arg(long, value_name = "KIND", hide_possible_values = true, conflicts_with_all = ["assembly", "preprocess"])]
    emit: Option<Emit>,
    /// SPIR-V as bin (binary), c (a C initializer) or num (a list of numbers)
    #[arg(long = "mfmt", value_name = "FORMAT", require_equals = true, hide_possible_values = true)]
    word_format: Option<WordFormat>,
    /// Only list the dependencies, as a rule for Make or Ninja
    #[arg(long = "M", alias = "MM", conflicts_with = "also_dependencies")]
    only_dependencies: bool,
    /// Also write the dependencies, to the output's name with .d added
    #[arg(long = "MD")]
    also_dependencies: bool,
    /// Write the dependencies to FILE
    #[arg(long = "MF", value_name = "FILE", allow_hyphen_values = true)]
    depfile: Option<PathBuf>,
    /// Name TARGET in the dependency rule
    #[arg(long = "MT", value_name = "TARGET", allow_hyphen_values = true)]
    rule_target: Option<OsString>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    flags: CompileFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Emit {
    Spv,
    Asm,
    Ir,
    Wgsl,
    Msl,
    Hlsl,
}

impl Args {
    pub(crate) fn run(&self, console: Console) -> Outcome {
        let kind = self.kind()?;
        let jobs = self.plan(kind)?;
        if self.flags.warnings() != Warnings::Ignore {
            warn_of_shared_outputs(&jobs, console);
        }
        let mut compiler = self.flags.compiler();
        if kind == Kind::Dependencies {
            compiler = compiler.warnings(Warnings::Ignore);
        }
        let writer = Writer::new(self.inputs.files());
        let finish = |job: &Job, product: Product| {
            console.diagnostics(&product.warnings);
            self.write(job, &product, &writer)?;
            console.detail(|| describe(job, &product));
            Ok(())
        };
        if self.link && matches!(kind, Kind::Spirv(_) | Kind::Assembly | Kind::Translation(_)) {
            let products = Product::link(&compiler, &self.inputs.sources()?, kind)?;
            return jobs.iter().zip(products).try_for_each(|(job, product)| finish(job, product));
        }
        self.jobs.run(console, &jobs, |job: &Job| Product::make(&compiler, &job.input.source()?, kind), finish)
    }

    fn write(&self, job: &Job, product: &Product, writer: &Writer) -> Outcome {
        let mut files = Vec::new();
        let text;
        if let Some(rule) = &job.rule {
            let target = self.rule_target.as_deref().map_or(Target::File(&rule.target), Target::Given);
            let included = product.included_files.iter().map(PathBuf::as_path);
            text = depfile::rule(target, job.input.file().into_iter().chain(included))?;
            files.push((rule.file.as_path(), text.as_slice()));
        }
        files.extend(job.output.as_deref().map(|path| (path, product.bytes.as_slice())));
        writer.write(&files, &product.included_files)
    }
}

/// Inputs of one name in different folders have one output. As with glslc, the last of them gets it.
fn warn_of_shared_outputs(jobs: &[Job], console: Console) {
    let mut writers: HashMap<&Path, &Path> = HashMap::with_capacity(jobs.len());
    for job in jobs {
        let Some(output) = job.output.as_deref().filter(|output| !is_standard_stream(output)) else { continue };
        if let Some(earlier) = writers.insert(output, &job.input.path).filter(|&earlier| earlier != job.input.path) {
            let [output, earlier, later] = [output, earlier, &job.input.path].map(Path::display);
            console.warn(&format!("`{later}` replaces `{earlier}` as the source of `{output}`"));
        }
    }
}

fn describe(job: &Job, product: &Product) -> String {
    let input = job.input.path.display();
    let Some(output) = &job.output else { return format!("listed the dependencies of `{input}`") };
    let validation = match product.is_validated {
        Some(true) => ", validated",
        Some(false) => ", not validated",
        None => "",
    };
    format!("wrote `{}` from `{input}`: {} bytes{validation}", output.display(), product.bytes.len())
}
