//! The flags that every command that compiles takes.

mod inputs;
mod macros;

use std::path::PathBuf;

use clap::{ArgMatches, Args, ValueEnum};
use seedance::{Compiler, GlslVersion, Optimization, SpirvVersion, Validation, VulkanVersion, Warnings};

pub(crate) use self::inputs::{Input, Inputs};
use self::macros::Macros;

#[derive(Args)]
#[command(next_help_heading = "Compiling")]
pub(crate) struct CompileFlags {
    /// Look for included files in DIR
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    #[command(flatten)]
    macros: Macros,
    /// Make a tag, a specialization constant or a uniform member a constant, and prune
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_setting)]
    settings: Vec<(String, String)>,
    /// Use this version, such as 450, 450core or 310es, whatever #version says
    #[arg(long = "std", value_name = "VERSION", require_equals = true)]
    glsl_version: Option<GlslVersion>,
    /// The language of the inputs, which must be glsl
    #[arg(short = 'x', value_name = "LANGUAGE", value_parser = parse_language)]
    _language: Option<()>,
    /// Accept OpenGL-style source at any version
    #[arg(long)]
    relaxed: bool,
    /// vulkan1.0 (the default) to vulkan1.4
    #[arg(long, value_name = "ENV", value_parser = parse_environment)]
    target_env: Option<VulkanVersion>,
    /// spv1.0 to spv1.6 [default: the newest that the target environment has]
    #[arg(long, value_name = "VERSION", value_parser = parse_spirv)]
    target_spv: Option<SpirvVersion>,
    /// Optimize for speed
    #[arg(long = "O", overrides_with_all = ["for_size", "_unoptimized"])]
    for_speed: bool,
    /// Optimize for size
    #[arg(long = "Os", overrides_with = "_unoptimized")]
    for_size: bool,
    /// Do not optimize (the default)
    #[arg(long = "O0")]
    _unoptimized: bool,
    /// Put the source in the module, and without -O what a debugger needs to step through it
    #[arg(short = 'g')]
    debug_info: bool,
    /// Put only the source, its names and its line numbers in the module
    #[arg(long = "gline-tables-only")]
    line_tables_only: bool,
    /// Show no warnings
    #[arg(short = 'w')]
    ignore_warnings: bool,
    /// Treat warnings as errors
    #[arg(long = "Werror")]
    deny_warnings: bool,
    /// Give a binding to each resource that has none
    #[arg(long = "fauto-bind-uniforms")]
    auto_bind_uniforms: bool,
    /// Give a location to each input and output that has none
    #[arg(long = "fauto-map-locations")]
    auto_map_locations: bool,
    /// Keep unused resources when optimizing
    #[arg(long = "fpreserve-bindings")]
    preserve_bindings: bool,
    /// Negate the y of the position that the shader puts out
    #[arg(long = "finvert-y")]
    invert_y: bool,
    /// Make min, max and clamp prefer a number to a NaN
    #[arg(long = "fnan-clamp")]
    nan_clamp: bool,
    /// Export `main` under this name
    #[arg(long = "fentry-point", value_name = "NAME", require_equals = true)]
    entry_point: Option<String>,
    /// With `required`, fail if no validator can check the module
    #[arg(long, value_name = "WHEN", overrides_with = "no_validate")]
    validate: Option<Validate>,
    /// Do not pass the module through spirv-val
    #[arg(long)]
    no_validate: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Validate {
    Auto,
    Required,
}

fn parse_language(language: &str) -> Result<(), &'static str> {
    if language == "glsl" { Ok(()) } else { Err("only glsl is supported") }
}

fn parse_setting(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once('=').filter(|(name, _)| !name.is_empty());
    parts.map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("expected NAME=VALUE, such as EMISSION=0")
}

fn parse_environment(text: &str) -> Result<VulkanVersion, &'static str> {
    let version = if text == "vulkan" { Some("1.0") } else { text.strip_prefix("vulkan") };
    version.and_then(|version| version.parse().ok()).ok_or("only vulkan1.0 to vulkan1.4 are supported")
}

fn parse_spirv(text: &str) -> Result<SpirvVersion, &'static str> {
    text.strip_prefix("spv").and_then(|version| version.parse().ok()).ok_or("expected spv1.0 to spv1.6")
}

impl CompileFlags {
    pub(crate) fn compiler(&self) -> Compiler {
        self.settings.iter().fold(self.unset_compiler(), |compiler, (name, value)| compiler.set(name, value))
    }

    /// A compiler can hold an include resolver, so two are compared by how they describe themselves.
    pub(crate) fn are_defaults(&self) -> bool {
        format!("{:?}", self.compiler()) == format!("{:?}", Compiler::new())
    }

    /// The compiler that there would be without `--set`, if there is any.
    pub(crate) fn compiler_without_settings(&self) -> Option<Compiler> {
        (!self.settings.is_empty()).then(|| self.unset_compiler())
    }

    fn unset_compiler(&self) -> Compiler {
        let mut compiler = Compiler::new()
            .target_env(self.target_env.unwrap_or_default())
            .optimization(self.optimization())
            .debug_info(self.debug_info || self.line_tables_only)
            .line_tables_only(self.line_tables_only)
            .relaxed(self.relaxed)
            .auto_bind_uniforms(self.auto_bind_uniforms)
            .auto_map_locations(self.auto_map_locations)
            .preserve_bindings(self.preserve_bindings)
            .invert_y(self.invert_y)
            .nan_clamp(self.nan_clamp)
            .warnings(self.warnings())
            .validation(self.validation());
        compiler = self.include_dirs.iter().fold(compiler, Compiler::include_dir);
        compiler = self.glsl_version.into_iter().fold(compiler, Compiler::glsl_version);
        compiler = self.target_spv.into_iter().fold(compiler, Compiler::spirv_version);
        compiler = self.entry_point.iter().fold(compiler, Compiler::entry_point);
        self.macros.apply(compiler)
    }

    fn optimization(&self) -> Optimization {
        match (self.for_speed, self.for_size) {
            (true, _) => Optimization::Speed,
            (_, true) => Optimization::Size,
            _ => Optimization::None,
        }
    }

    pub(crate) fn warnings(&self) -> Warnings {
        match (self.ignore_warnings, self.deny_warnings) {
            (true, _) => Warnings::Ignore,
            (_, true) => Warnings::Deny,
            _ => Warnings::Report,
        }
    }

    fn validation(&self) -> Validation {
        match self.validate {
            _ if self.no_validate => Validation::Off,
            Some(Validate::Required) => Validation::Required,
            Some(Validate::Auto) | None => Validation::IfAvailable,
        }
    }
}

/// The values of a flag, each with its position among all arguments.
fn positioned<'a, T: Clone + Send + Sync + 'static>(
    matches: &'a ArgMatches,
    id: &str,
) -> impl Iterator<Item = (usize, &'a T)> + use<'a, T> {
    matches.indices_of(id).into_iter().flatten().zip(matches.get_many(id).into_iter().flatten())
}

/// Lets clap flatten a group of flags whose order matters. The type has `arguments()` and `read(&ArgMatches)`.
macro_rules! ordered_flags {
    ($group:ty) => {
        impl clap::Args for $group {
            fn augment_args(command: clap::Command) -> clap::Command {
                command.args(Self::arguments())
            }

            fn augment_args_for_update(command: clap::Command) -> clap::Command {
                Self::augment_args(command)
            }
        }

        impl clap::FromArgMatches for $group {
            fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
                Ok(Self::read(matches))
            }

            fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
                *self = Self::read(matches);
                Ok(())
            }
        }
    };
}
use ordered_flags;
