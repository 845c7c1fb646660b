//! What the fuzz targets share. `docs/fuzzing.md` says how to run them.

pub mod blobs;
pub mod mutate;

use std::io;

use seedance::{Compiler, Diagnostic, Error, Source, Style};

/// Stands between an input's shader and the header that it includes.
const FORM_FEED: u8 = 0x0c;

/// The shader in `input`, and a compiler that reads no file: any `#include` but one of the standard library gets what
/// follows the input's first form feed.
pub fn shader_and_compiler(input: &[u8]) -> (&[u8], Compiler) {
    let mut files = input.splitn(2, |&byte| byte == FORM_FEED);
    let (shader, header) = (files.next().unwrap_or(input), files.next().map(<[u8]>::to_vec));
    let compiler = Compiler::new().include_with(move |include| match &header {
        _ if !include.is_quoted() && include.name().starts_with("seedance/") => Ok(None),
        Some(text) => Ok(Some(Source::text(include.name(), text.clone()))),
        None => Err(io::ErrorKind::NotFound.into()),
    });
    (shader, compiler)
}

/// What succeeded. A failure must be the input's fault, and must say so.
pub fn accepted<T>(outcome: Result<T, Error>) -> Option<T> {
    let explain = |error: Error| {
        assert!(error.errors().next().is_some(), "it failed without an error");
        assert!(error.errors().all(|it| !it.message().starts_with("internal compiler error")), "{error}");
        render(error.diagnostics());
    };
    outcome.map_err(explain).ok()
}

/// Renders the first and the last, since all of them would take most of the time.
pub fn render(diagnostics: &[Diagnostic]) {
    for (diagnostic, style) in [(diagnostics.first(), Style::Human), (diagnostics.last(), Style::Json)] {
        assert!(diagnostic.is_none_or(|it| it.render(style).contains(it.code())));
    }
}
