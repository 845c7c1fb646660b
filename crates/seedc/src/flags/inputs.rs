//! The files to compile. As in glslc, `-fshader-stage` applies to those after it.

use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, value_parser};
use seedance::{Source, Stage};

use super::{ordered_flags, positioned};
use crate::console::Outcome;
use crate::output::is_standard_stream;

pub(crate) struct Inputs(Vec<Input>);

pub(crate) struct Input {
    /// As it was written, which for standard input is `-`.
    pub(crate) path: PathBuf,
    stage: Option<Stage>,
    /// From a flag after the file, for when nothing else says.
    default_stage: Option<Stage>,
}

ordered_flags!(Inputs);

impl Inputs {
    fn arguments() -> [Arg; 2] {
        let files = Arg::new("files").value_name("FILE").num_args(1..).value_parser(value_parser!(PathBuf));
        let stage = Arg::new("stage").long("fshader-stage").value_name("STAGE").require_equals(true);
        [
            files.action(ArgAction::Append).help("The shaders; - is standard input"),
            (stage.action(ArgAction::Append).value_parser(parse_stage))
                .help("The stage of the files that follow, as their extension: vert, frag, comp, mesh, rgen and so on"),
        ]
    }

    fn read(matches: &ArgMatches) -> Self {
        let stages: Vec<(usize, &Stage)> = positioned(matches, "stage").collect();
        let input = |(position, path): (usize, &PathBuf)| {
            let (before, after) = stages.split_at(stages.partition_point(|&(flag, _)| flag < position));
            let stage_of = |&(_, &stage): &(usize, &Stage)| stage;
            Input { path: path.clone(), stage: before.last().map(stage_of), default_stage: after.first().map(stage_of) }
        };
        Self(positioned(matches, "files").map(input).collect())
    }

    /// At least one input.
    pub(crate) fn all(&self) -> Outcome<&[Input]> {
        if self.0.is_empty() {
            return Err("no input files; try `seedc --help`".into());
        }
        if self.0.iter().filter(|input| input.file().is_none()).count() > 1 {
            return Err("standard input can be read only once".into());
        }
        Ok(&self.0)
    }

    pub(crate) fn single(&self) -> Outcome<&Input> {
        match self.all()? {
            [input] => Ok(input),
            _ => Err("this command takes one file".into()),
        }
    }

    pub(crate) fn sources(&self) -> Outcome<Vec<Source>> {
        self.all()?.iter().map(Input::source).collect()
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter_map(Input::file)
    }
}

fn parse_stage(name: &str) -> Result<Stage, &'static str> {
    seedance::stage_named(name)
        .ok_or("expected vert, tesc, tese, geom, frag, comp, task, mesh, rgen, rint, rahit, rchit, rmiss or rcall")
}

impl Input {
    /// The path, unless this is standard input.
    pub(crate) fn file(&self) -> Option<&Path> {
        Some(self.path.as_path()).filter(|path| !is_standard_stream(path))
    }

    pub(crate) fn source(&self) -> Outcome<Source> {
        // glslc takes these too, and read as GLSL they would give a page of syntax errors.
        if let Some(kind @ ("hlsl" | "spvasm" | "spv")) = self.path.extension().and_then(OsStr::to_str) {
            return Err(format!("`{}`: .{kind} input is not supported, only GLSL", self.path.display()).into());
        }
        let mut source = match self.file() {
            Some(path) => Source::file(path),
            None => Source::text("<stdin>", read_standard_input()?),
        };
        source = self.stage.into_iter().fold(source, Source::stage);
        Ok(self.default_stage.into_iter().fold(source, Source::default_stage))
    }
}

/// Reads no more than it takes for the compiler to say that there is too much.
fn read_standard_input() -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    match io::stdin().take(Source::MAX_BYTES as u64 + 1).read_to_end(&mut bytes) {
        Ok(_) => Ok(bytes),
        Err(error) => Err(format!("cannot read standard input: {error}").into()),
    }
}
