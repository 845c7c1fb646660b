//! The ways to build and run a shader. Each must leave what the interpreter leaves when it runs the plain build.

use std::cell::OnceCell;
use std::fmt;
use std::str::FromStr;

use clap::ValueEnum;
use seedance::{Compiler, Optimization, Shader, Source, Validation};
use seedance_interpret as interpret;

use crate::data::{self, Buffers, Data};
use crate::pack::{BLOCKS, Pack};

/// How many sets of inputs the interpreter tries. A device gets the first, since it would compile again for each.
const FILLINGS: u64 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Build {
    /// No flags
    Plain,
    /// -g, with which locals stay in memory, and plain GLSL for the lighting operations
    Debug,
    /// -O
    Speed,
    /// -Os
    Size,
    /// --set for some of the uniforms and specialization constants
    Set,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Interpreter(Build),
    Device(Build),
    /// With no optimization, on the device.
    Glslc,
}

impl Side {
    pub(crate) const REFERENCE: Self = Self::Interpreter(Build::Plain);
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (place, build) = match self {
            Self::Interpreter(build) => ("in the interpreter", build),
            Self::Device(build) => ("on the device", build),
            Self::Glslc => return f.write_str("glslc's build on the device"),
        };
        write!(f, "`{}` {place}", format!("{build:?}").to_lowercase())
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Fault {
    /// No result came of it. `kind` stays the same while the shader is shrunk.
    Failed { kind: String, message: String },
    /// The fields that differ, and how.
    Differs(Vec<(String, String)>),
}

impl Fault {
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Failed { kind, .. }, Self::Failed { kind: other, .. }) => kind == other,
            (Self::Differs(_), Self::Differs(_)) => true,
            _ => false,
        }
    }

    pub(crate) fn failed(error: impl fmt::Display) -> Self {
        let message = error.to_string();
        Self::Failed { kind: message.lines().next().unwrap_or_default().replace(char::is_numeric, ""), message }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failed { message, .. } => write!(f, "fails: {}", message.trim_end()),
            Self::Differs(fields) => {
                write!(
                    f,
                    "differs: {}",
                    Vec::from_iter(fields.iter().map(|(name, how)| format!("{name} {how}"))).join("; ")
                )
            }
        }
    }
}

/// Changes what a program means, as a miscompile would.
#[derive(Clone)]
pub(crate) struct Macro {
    name: String,
    body: String,
}

impl FromStr for Macro {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, body) = text.split_once('=').ok_or("it has no `=`")?;
        Ok(Self { name: name.into(), body: body.into() })
    }
}

/// A shader, with its inputs and what must come of them.
pub(crate) struct Subject<'a> {
    compiler: Compiler,
    planted: Option<&'a Macro>,
    source: Source,
    /// By [`Build`], each made when it is first needed.
    builds: [OnceCell<Result<Shader, Fault>>; 5],
    runs: Vec<(Data, Buffers)>,
}

impl<'a> Subject<'a> {
    /// A fault is that of [`Side::REFERENCE`].
    pub(crate) fn new(pack: &Pack, validation: Validation, planted: Option<&'a Macro>) -> Result<Self, Fault> {
        let compiler = Compiler::new().target_env(pack.target).validation(validation);
        let source = Source::text("random.comp", pack.code.to_string());
        let plain = compiler.compile(&source).map_err(Fault::failed)?;
        let fillings = (0..FILLINGS).map(|filling| Data::new(plain.reflection(), filling));
        let runs = fillings.map(|data| interpret(&plain, &data).map(|expected| (data, expected)));
        let (runs, mut builds) = (runs.collect::<Result<_, _>>()?, <[_; 5]>::default());
        builds[Build::Plain as usize] = Ok(plain).into();
        Ok(Self { compiler, planted, source, builds, runs })
    }

    pub(crate) fn inputs(&self) -> &Data {
        &self.runs[0].0
    }

    pub(crate) fn build(&self, build: Build) -> Result<&Shader, Fault> {
        let compile = || {
            let compiler = self.planted.iter().fold(self.compiler.clone(), |all, it| all.define(&it.name, &it.body));
            let compiler = match build {
                Build::Plain => compiler,
                Build::Debug => compiler.debug_info(true).define("PLAIN_GLSL", "1"),
                Build::Speed => compiler.optimization(Optimization::Speed),
                Build::Size => compiler.optimization(Optimization::Size),
                Build::Set => self.settings().fold(compiler, |compiler, (name, value)| compiler.set(name, value)),
            };
            compiler.compile(&self.source).map_err(Fault::failed)
        };
        self.builds[build as usize].get_or_init(compile).as_ref().map_err(Fault::clone)
    }

    /// About two thirds of the inputs that `--set` can name, with the values of the first filling.
    fn settings(&self) -> impl Iterator<Item = (&String, String)> {
        let Data { fields, buffers, constants } = self.inputs();
        let uniforms = fields.iter().filter(|field| field.is_numeric && !BLOCKS[field.binding].is_writable);
        let constants = constants.iter().map(|(_, name, value)| (name, data::text(*value)));
        let all = uniforms.map(|field| (&field.name, field.read(buffers))).chain(constants);
        all.filter(|(name, _)| !name.bytes().map(u32::from).sum::<u32>().is_multiple_of(3))
    }

    pub(crate) fn interpret(&self, build: Build) -> Result<(), Fault> {
        let (shader, count) = (self.build(build)?, if build == Build::Set { 1 } else { self.runs.len() });
        self.runs[..count].iter().try_for_each(|run| compare(run, &interpret(shader, &run.0)?))
    }

    /// Judges what a device made of [`Self::inputs`].
    pub(crate) fn compare(&self, found: Result<Buffers, String>) -> Result<(), Fault> {
        compare(&self.runs[0], &found.map_err(Fault::failed)?)
    }
}

fn compare((data, expected): &(Data, Buffers), found: &Buffers) -> Result<(), Fault> {
    let differences = if expected == found { Vec::new() } else { data.differences(expected, found) };
    if differences.is_empty() { Ok(()) } else { Err(Fault::Differs(differences)) }
}

fn interpret(shader: &Shader, data: &Data) -> Result<Buffers, Fault> {
    let specialization = data.constants.iter().map(|(id, _, value)| (*id, value.to_bits())).collect();
    let options = interpret::Options { specialization, step_budget: 10_000_000, ..Default::default() };
    let slots = || (0..BLOCKS.len() as u32).map(|binding| interpret::Slot::new(0, binding));
    let mut resources = interpret::Resources::default();
    resources.slots.extend(slots().zip(data.buffers.iter().cloned().map(interpret::Resource::Buffer)));
    let run =
        interpret::Program::new(shader.module(), &options).and_then(|program| program.dispatch([1; 3], &mut resources));
    run.and_then(|()| slots().map(|slot| Ok(resources.buffer(slot)?.to_vec())).collect()).map_err(Fault::failed)
}
