//! `#version` and `-std=`.

use seedance_grammar::{Dialect, Profile, TokenKind};
use seedance_source::{Diagnostic, Span};

use crate::codes::INVALID_VERSION;
use crate::preprocessor::{Fatal, Input, Preprocessor, Stop};

/// The dialect of `-std=450core`, `-std=310es` or `-std=450`.
pub fn parse_std(text: &str) -> Option<Dialect> {
    let (number, profile) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    // The option may leave out `es`, and may add a profile where the directive takes none.
    dialect(number, profile)
        .or_else(|_| dialect(number, if profile.is_empty() { "es" } else { "?" }))
        .ok()
        .or_else(|| dialect(number, "").ok().filter(|dialect| profile == if dialect.is_es() { "es" } else { "core" }))
}

fn dialect(number: &str, profile: &str) -> Result<Dialect, String> {
    let version = number.parse().unwrap_or(0);
    let profile = match (version, profile) {
        (100, "") | (300 | 310 | 320, "es") => Profile::Es,
        (300 | 310 | 320, _) => return Err(format!("version {version} is GLSL ES: write `#version {version} es`")),
        (110 | 120 | 130 | 140, "") => Profile::Core,
        (100 | 110 | 120 | 130 | 140, _) => return Err(format!("version {version} takes no profile")),
        (150 | 330 | 400 | 410 | 420 | 430 | 440 | 450 | 460, _) => match profile {
            "" | "core" => Profile::Core,
            "compatibility" => Profile::Compatibility,
            _ => return Err(format!("the profile of version {version} is `core` or `compatibility`, not `{profile}`")),
        },
        _ => return Err(format!("there is no GLSL version {number}")),
    };
    Ok(Dialect::new(version, profile))
}

/// Before desktop 330, `#line N` gave the number of its own line, not of the next.
pub(crate) fn line_offset(dialect: &Dialect) -> u32 {
    u32::from(!dialect.is_es() && dialect.version < 330)
}

impl Preprocessor<'_> {
    /// Reads the `#version` that the shader starts with, if it has one.
    pub(crate) fn leading_version(&mut self, input: &mut Input<'_>) -> Result<(), Fatal> {
        let mut ahead = input.scanner.clone();
        let hash = ahead.token(&mut self.names);
        if hash.kind != TokenKind::Hash
            || ahead.token_in_line(&mut self.names).is_none_or(|word| word.text(&self.names) != "version")
        {
            return Ok(());
        }
        input.scanner = ahead;
        if self.options.forced_dialect.is_some() {
            input.scanner.skip_line();
            return Ok(());
        }
        let result = self.version(hash.span, input);
        // In an unknown version, every other error could be a false one.
        self.recover(result, input)?.ok_or(Fatal)
    }

    fn version(&mut self, hash: Span, input: &mut Input<'_>) -> Result<(), Stop> {
        let number = self.expect(TokenKind::Number, "a version such as `450`", input)?;
        let profile = input.scanner.token_in_line(&mut self.names);
        if let Some(stray) = profile.filter(|token| token.kind == TokenKind::Unknown) {
            return Err(INVALID_VERSION.at(stray.span, self.expected("a profile", profile)).into());
        }
        let span = number.span.to(profile.unwrap_or(number).span);
        let profile = profile.map_or("", |profile| profile.text(&self.names));
        self.dialect =
            dialect(number.text(&self.names), profile).map_err(|message| INVALID_VERSION.at(span, message))?;
        self.expect_end(input)?;
        let before = &self.sources.file(input.id).spliced()[..(hash.start.0 - self.sources.start(input.id).0) as usize];
        if self.dialect.is_es() && !self.dialect.is_opengl_style() && before.contains('\n') {
            let message = format!("in {}, `#version` must be on the first line", self.dialect);
            self.diagnostics.report(INVALID_VERSION.at(hash.to(span), message));
        }
        Ok(())
    }

    pub(crate) fn misplaced_version(&mut self, span: Span) -> Diagnostic {
        self.is_complete &= !self.dialect.unversioned;
        INVALID_VERSION.at(span, "`#version` must come first in the shader").note("only comments may stand before it")
    }
}
