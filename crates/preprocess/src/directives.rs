//! Tells directives apart, and carries out the small ones.

use seedance_grammar::ast::Ident;
use seedance_grammar::{Extension, Token, TokenKind};
use seedance_source::{LineDirective, LookAlike, Span, closest};

use crate::codes::*;
use crate::conditional::Branch;
use crate::preprocessor::{Fatal, Input, Preprocessor, Stop};
use crate::version::line_offset;

const DIRECTIVES: [&str; 14] = [
    "define",
    "undef",
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "else",
    "endif",
    "include",
    "error",
    "pragma",
    "extension",
    "version",
    "line",
];

impl Preprocessor<'_> {
    /// Carries out the directive that starts with the `#` at `hash`, and moves to the end of its line.
    pub(crate) fn directive(&mut self, hash: Span, input: &mut Input<'_>) -> Result<(), Fatal> {
        let Some(word) = input.scanner.token_in_line(&mut self.names) else { return Ok(()) };
        let span = hash.to(word.span);
        let result = match word.text(&self.names) {
            "define" => self.define(input),
            "undef" => self.undefine(input),
            "include" => self.include(span, input),
            "pragma" => self.pragma(span, input),
            "extension" => self.extension(span, input),
            "line" => self.line(input),
            "version" => Err(self.misplaced_version(span).into()),
            "error" => {
                // What follows is seldom valid once the shader has said that it is not.
                self.is_complete = false;
                Err(USER_ERROR.at(span, format!("#error {}", input.scanner.skip_line().trim()).trim_end()).into())
            }
            text => match Branch::from_directive(text) {
                Some(branch) => return self.conditional(branch, span, input),
                None => {
                    let suggestion = if text == "elseif" { Some("elif") } else { closest(text, DIRECTIVES) };
                    // It may have been meant to define, include or choose anything.
                    self.is_complete = false;
                    Err(INVALID_DIRECTIVE
                        .at(word.span, format!("unknown directive `#{text}`"))
                        .did_you_mean(suggestion)
                        .into())
                }
            },
        };
        self.recover(result, input).map(drop)
    }

    fn keep(&mut self, directive: Span, input: &Input<'_>) {
        self.kept_directives.push((self.tokens.len(), Span::new(directive.start, input.scanner.pos())));
    }

    fn extension(&mut self, directive: Span, input: &mut Input<'_>) -> Result<(), Stop> {
        const BEHAVIORS: &str = "`require`, `enable`, `warn` or `disable`";
        let (name, span) = self.expect_name("the name of an extension", input)?;
        self.expect(TokenKind::Colon, "`:`", input)?;
        let word = self.expect(TokenKind::Identifier, BEHAVIORS, input)?;
        self.expect_end(input)?;
        self.keep(directive, input);
        let (name, behavior) = (&self.names[name], word.text(&self.names));
        if !matches!(behavior, "require" | "enable" | "warn" | "disable") {
            return Err(INVALID_DIRECTIVE.at(word.span, self.expected(BEHAVIORS, Some(word))).into());
        }
        match Extension::from_name(name) {
            // An extension of the other profile is accepted and does nothing.
            Some(extension) if behavior == "disable" || !extension.exists_in(self.dialect.profile) => {}
            Some(extension) => self.dialect.extensions.enable(extension),
            None if name == "all" && matches!(behavior, "warn" | "disable") => {}
            None if name == "all" => {
                return Err(INVALID_DIRECTIVE.at(word.span, "`all` takes only `warn` or `disable`").into());
            }
            None => {
                self.is_complete &= behavior != "require";
                let code = if behavior == "require" { &UNSUPPORTED_EXTENSION } else { &IGNORED_EXTENSION };
                let same_but_for_case =
                    Extension::ALL.iter().map(|known| known.name()).find(|known| known.eq_ignore_ascii_case(name));
                self.diagnostics
                    .report(code.at(span, format!("extension not supported: {name}")).did_you_mean(same_but_for_case));
            }
        }
        Ok(())
    }

    /// Unknown pragmas are ignored, whatever they hold.
    fn pragma(&mut self, directive: Span, input: &mut Input<'_>) -> Result<(), Stop> {
        let Some(word) = input.scanner.token_in_line(&mut self.names) else { return Ok(()) };
        match word.text(&self.names) {
            "once" => {
                self.includes.once(self.sources.file(input.id).name());
                input.scanner.skip_line();
                return Ok(());
            }
            "shader_stage" => self.shader_stage(input)?,
            "use_vulkan_memory_model" => self.pragmas.vulkan_memory_model = true,
            "use_storage_buffer" => self.pragmas.storage_buffer = true,
            "STDGL" => self.standard_pragma(directive, input),
            // Otherwise a non-breaking space would hide a known pragma.
            text => {
                if let Some(look_alike) = LookAlike::at_start_of(text) {
                    return Err(look_alike.error(&INVALID_DIRECTIVE, word.span).into());
                }
            }
        }
        input.scanner.skip_line();
        self.keep(directive, input);
        Ok(())
    }

    fn standard_pragma(&mut self, directive: Span, input: &mut Input<'_>) {
        let mut next_is =
            |word| input.scanner.token_in_line(&mut self.names).is_some_and(|token| token.text(&self.names) == word);
        if ["invariant", "(", "all", ")"].into_iter().all(&mut next_is) {
            self.pragmas.invariant_all = Some(Span::new(directive.start, input.scanner.pos()));
        }
    }

    fn shader_stage(&mut self, input: &mut Input<'_>) -> Result<(), Stop> {
        self.expect(TokenKind::LeftParen, "`(`", input)?;
        let (name, span) = self.expect_name("the name of a stage", input)?;
        self.expect(TokenKind::RightParen, "`)`", input)?;
        let first = *self.pragmas.shader_stage.get_or_insert(Ident { name, span });
        if first.name != name {
            let error = INVALID_DIRECTIVE.at(span, "this stage conflicts with an earlier `#pragma shader_stage`");
            return Err(error.also(first.span, "first given here").into());
        }
        self.macros.forget_absences();
        Ok(())
    }

    /// `#line N`, `#line N FILE_NUMBER` or `#line N "name"`.
    fn line(&mut self, input: &mut Input<'_>) -> Result<(), Stop> {
        let previous = self.sources.line_directive(input.id).cloned().unwrap_or_default();
        let directive = self.with_expanded_line(false, input, |this, line| {
            let number = line.value()?.max(0) as u32 + line_offset(&this.dialect);
            let mut directive = LineDirective { line: number, ..previous };
            if let Some(name) = line.take_if(TokenKind::String) {
                directive.file_name = Some(unquoted(name, this).into());
            } else if !line.is_at_end() {
                directive.file_number = line.value()?.max(0) as u32;
                directive.file_name = (directive.file_number != 0).then(|| directive.file_number.to_string().into());
            }
            Ok(directive)
        })?;
        self.sources.add_line_directive(input.scanner.pos(), directive);
        Ok(())
    }
}

fn unquoted<'a>(string: Token, preprocessor: &'a Preprocessor<'_>) -> &'a str {
    let text = string.text(&preprocessor.names);
    &text[1..text.len() - 1]
}
