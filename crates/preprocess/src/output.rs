//! The preprocessed shader as text, and as a hash.

use std::hash::Hasher;

use seedance_grammar::{Profile, Token, TokenFlags, TokenKind};
use seedance_source::Pos;

use crate::version::line_offset;
use crate::{Pragmas, Preprocessed};

/// A longer run of blank lines becomes a `#line`.
const MAX_BLANK_LINES: u32 = 8;

const BYTE_ORDER_MARK: char = '\u{feff}';

impl Preprocessed {
    /// What `-E` prints: a shader that needs no includes or macros, with its lines numbered as in the source.
    pub fn text(&self) -> String {
        let file = self.sources.files().next().map_or("", |(_, file)| file.name());
        let mut writer = Writer { shader: self, text: String::new(), file, line: 1 };
        if let Some(version) = self.version_directive() {
            writer.text = version;
        }
        let mut directives = self.kept_directives.iter().peekable();
        for index in 0..=self.tokens.len() {
            while let Some(&(_, span)) = directives.next_if(|&&(before, _)| before == index) {
                writer.directive(span.start, self.sources.text(span).trim_end());
            }
            if let Some(token) = self.tokens.get(index) {
                writer.token(token, index.checked_sub(1).map(|previous| &self.tokens[previous]));
            }
        }
        writer.end_line();
        // Stray characters at the start must not be read back as the sign of an encoding.
        if writer.text.starts_with(BYTE_ORDER_MARK) || writer.text.bytes().take(2).any(|byte| byte == 0) {
            writer.text.insert(0, BYTE_ORDER_MARK);
        }
        writer.text
    }

    /// Feeds `hasher` all that the compiler sees of the shader, and nothing of its layout, comments or macros.
    pub fn hash_tokens(&self, hasher: &mut impl Hasher) {
        let mut line = |text: &str| {
            hasher.write(text.as_bytes());
            hasher.write(b"\n");
        };
        line(self.version_directive().as_deref().unwrap_or(""));
        self.dialect.extensions.iter().for_each(|extension| line(extension.name()));
        line("");
        let Pragmas { shader_stage, invariant_all, vulkan_memory_model, storage_buffer } = self.pragmas;
        line(shader_stage.map_or("", |stage| &self.names[stage.name]));
        line(invariant_all.map_or("", |_| "invariant"));
        line(if vulkan_memory_model { "use_vulkan_memory_model" } else { "" });
        line(if storage_buffer { "use_storage_buffer" } else { "" });
        self.tokens.iter().for_each(|token| line(token.text(&self.names)));
    }

    fn version_directive(&self) -> Option<String> {
        let profile = match self.dialect.profile {
            Profile::Es if self.dialect.version > 100 => " es",
            Profile::Compatibility => " compatibility",
            Profile::Es | Profile::Core => "",
        };
        (!self.dialect.unversioned).then(|| format!("#version {}{profile}", self.dialect.version))
    }
}

struct Writer<'a> {
    shader: &'a Preprocessed,
    text: String,
    /// Where a reader of `text` would now think that it is.
    file: &'a str,
    line: u32,
}

impl Writer<'_> {
    fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }

    fn end_line(&mut self) {
        if !self.is_at_line_start() {
            // A stray backslash must not come to continue the line.
            self.text += if self.text.ends_with('\\') { " \n" } else { "\n" };
            self.line = self.line.saturating_add(1);
        }
    }

    /// Starts a line that has the number of the one that holds `pos`.
    fn start_line(&mut self, pos: Pos) {
        self.end_line();
        let Some(line) = self.shader.sources.line(pos) else { return };
        match line.number.checked_sub(self.line) {
            Some(blank @ ..=MAX_BLANK_LINES) if line.file_name == self.file => {
                self.text.extend((0..blank).map(|_| '\n'))
            }
            _ => {
                self.text += &format!("#line {}", line.number.saturating_sub(line_offset(&self.shader.dialect)));
                if line.file_name != self.file {
                    self.text += &format!(" \"{}\"", line.file_name.replace('\\', "/").replace(['"', '\n', '\r'], "_"));
                }
                self.text.push('\n');
            }
        }
        (self.file, self.line) = (line.file_name, line.number);
    }

    fn directive(&mut self, pos: Pos, text: &str) {
        self.start_line(pos);
        self.text += text;
        self.line = self.line.saturating_add(text.matches('\n').count() as u32);
        self.end_line();
    }

    fn token(&mut self, token: &Token, previous: Option<&Token>) {
        if token.starts_line() || self.is_at_line_start() || previous.is_none() {
            self.start_line(token.span.start);
            self.text.extend((1..token.indent).map(|_| ' '));
        } else if previous.is_some_and(|previous| needs_space(previous, token)) {
            self.text.push(' ');
        }
        self.text += token.text(&self.shader.names);
    }
}

/// Tokens that a macro has brought together could read as one.
fn needs_space(previous: &Token, token: &Token) -> bool {
    use TokenKind::*;
    let stands_alone =
        |token: &Token| matches!(token.kind, LeftParen | RightParen | LeftBracket | RightBracket | Comma | Semicolon);
    let were_neighbours = previous.span.end == token.span.start && previous.kind != Number;
    token.flags.contains(TokenFlags::SPACED) || !(were_neighbours || stands_alone(previous) || stands_alone(token))
}
