//! Everything that is said to the user, all of it on standard error.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};
use seedance::project::Progress;
use seedance::{Diagnostic, Style};

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

/// Why a command, or its work on one file, failed.
#[derive(Debug)]
pub(crate) enum Failure {
    Shader(seedance::Error),
    Message(String),
    /// There is nothing more to say.
    Silent,
}

impl Failure {
    pub(crate) fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        Self::Message(format!("cannot {action} `{}`: {error}", path.display()))
    }
}

impl From<seedance::Error> for Failure {
    fn from(error: seedance::Error) -> Self {
        Self::Shader(error)
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Self {
        Self::Message(message.to_owned())
    }
}

#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Messages")]
pub(crate) struct Console {
    /// How errors and warnings are written
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human")]
    message_format: Format,
    /// Whether messages have colours
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: Color,
    /// Say what was written, and whether it was validated
    #[arg(short, long, global = true)]
    verbose: bool,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    #[default]
    Human,
    Short,
    Json,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Color {
    #[default]
    Auto,
    Always,
    Never,
}

impl Console {
    pub(crate) fn diagnostics(self, diagnostics: &[Diagnostic]) {
        diagnostics.iter().for_each(|diagnostic| say(&diagnostic.render(self.style())));
    }

    pub(crate) fn warn(self, message: &str) {
        self.message("warning", YELLOW, message);
    }

    /// Says what has been done, as cargo does.
    pub(crate) fn status(self, verb: &str, rest: &str) {
        match self.style() {
            Style::Json => self.message("note", GREEN, &format!("{verb} {rest}")),
            Style::Colored => say(&format!("{GREEN}{verb}{PLAIN} {rest}\n")),
            _ => say(&format!("{verb} {rest}\n")),
        }
    }

    /// What shows the progress of builds, if a person is watching. The bar goes when a build ends.
    pub(crate) fn progress_bar(self) -> Option<impl Fn(Progress) + Send + Sync + 'static> {
        (self.message_format != Format::Json && io::stderr().is_terminal()).then(|| {
            let style = ProgressStyle::with_template("Compiling [{bar:30}] {pos}/{len} variants");
            let bar = ProgressBar::new(0).with_style(style.expect("the template is valid").progress_chars("=> "));
            move |Progress { done, total, .. }| {
                if bar.is_finished() && done < total {
                    bar.reset();
                }
                bar.set_length(total as u64);
                if done < total { bar.set_position(done as u64) } else { bar.finish_and_clear() }
            }
        })
    }

    /// Says something under `--verbose`.
    pub(crate) fn detail(self, message: impl FnOnce() -> String) {
        if self.verbose {
            self.message("note", GREEN, &message());
        }
    }

    /// Reports the failure, if there is one, so that all that remains of it is the exit status.
    pub(crate) fn finish(self, outcome: Outcome) -> Outcome {
        outcome.map_err(|failure| {
            match failure {
                Failure::Shader(error) => self.shader_error(&error),
                Failure::Message(message) => self.message("error", RED, &message),
                Failure::Silent => {}
            }
            Failure::Silent
        })
    }

    fn shader_error(self, error: &seedance::Error) {
        self.diagnostics(error.diagnostics());
        if let (Format::Human, Some(first)) = (self.message_format, error.errors().next()) {
            say(&format!("For more information, try `seedc explain {}`.\n", first.code()));
        }
    }

    /// A message that has no code and no place in a shader.
    fn message(self, severity: &str, color: &str, message: &str) {
        say(&match self.style() {
            Style::Json => {
                let fields = serde_json::json!({
                    "code": null, "severity": severity, "message": message,
                    "primary": null, "secondary": [], "expanded_from": [], "included_from": [],
                    "notes": [], "help": [], "fixes": [], "rendered": format!("{severity}: {message}\n"),
                });
                format!("{fields}\n")
            }
            Style::Colored => format!("{color}{severity}{PLAIN}: {message}\n"),
            _ => format!("{severity}: {message}\n"),
        });
    }

    fn style(self) -> Style {
        match self.message_format {
            Format::Human if self.has_colors() => Style::Colored,
            Format::Human => Style::Human,
            Format::Short => Style::Short,
            Format::Json => Style::Json,
        }
    }

    fn has_colors(self) -> bool {
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        match self.color {
            Color::Auto => io::stderr().is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb",
            Color::Always => true,
            Color::Never => false,
        }
    }
}

const RED: &str = "\x1b[1;31m";
const GREEN: &str = "\x1b[1;32m";
const YELLOW: &str = "\x1b[1;33m";
const PLAIN: &str = "\x1b[0m";

fn say(text: &str) {
    // If standard error is closed, there is nowhere to say so.
    let _ = io::stderr().write_all(text.as_bytes());
}
