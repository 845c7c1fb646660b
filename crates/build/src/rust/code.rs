//! Indented lines of Rust.

#[derive(Default)]
pub(super) struct Code {
    text: String,
    depth: usize,
}

/// Adds a line, formatted as by `format!`.
macro_rules! emit {
    ($code:expr, $($format:tt)+) => { $code.lines(&format!($($format)+)) };
}
pub(super) use emit;

impl Code {
    pub(super) fn lines(&mut self, text: &str) {
        for line in text.lines() {
            self.text.extend(std::iter::repeat_n("    ", if line.is_empty() { 0 } else { self.depth }));
            self.text.extend([line, "\n"]);
        }
    }

    /// Sets the next item apart, unless it is the first of its block.
    pub(super) fn blank(&mut self) {
        if !self.text.ends_with("{\n") {
            self.text.push('\n');
        }
    }

    /// `head { … }`
    pub(super) fn block(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        self.enclosed(&format!("{head} {{"), "}", body);
    }

    /// `head [ … ];`, with a line for each of `rows`.
    pub(super) fn list(&mut self, head: &str, rows: impl IntoIterator<Item = String>) {
        self.enclosed(&format!("{head}["), "];", |code| rows.into_iter().for_each(|row| emit!(code, "{row},")));
    }

    fn enclosed(&mut self, opening: &str, closing: &str, body: impl FnOnce(&mut Self)) {
        self.lines(opening);
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.lines(closing);
    }

    /// `pub mod name { … }`. At the top, it also allows what a crate cannot mend in code that it did not write.
    pub(super) fn module(&mut self, name: &str, summary: &str, body: impl FnOnce(&mut Self)) {
        self.blank();
        emit!(self, "/// {summary}");
        if self.depth == 0 {
            self.lines(ALLOWED);
        }
        self.block(&format!("pub mod {name}"), body);
    }

    /// The path from here to the module `types`.
    pub(super) fn types(&self) -> String {
        "super::".repeat(self.depth) + "types"
    }

    pub(super) fn into_text(self) -> String {
        self.text
    }
}

/// A crate uses only some of what is generated, and the names are the shaders'.
const ALLOWED: &str = "\
#[allow(dead_code, unreachable_pub, unused_imports, unused_macros, non_camel_case_types)]
#[allow(clippy::disallowed_names, clippy::enum_variant_names, clippy::module_inception, clippy::upper_case_acronyms)]
#[allow(clippy::nursery, clippy::pedantic)]";
