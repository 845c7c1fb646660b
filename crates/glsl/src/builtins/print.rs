//! `debugPrintfEXT`, and strings.

use seedance_grammar::ast::{ExprId, ExprKind};
use seedance_grammar::{Extension, Since};
use seedance_ir::{Op, Values};
use seedance_source::{Name, Span};

use crate::checker::{Checked, Checker, check_all};
use crate::codes;
use crate::expr::Operand;

pub(super) const PRINTING: Since = Since::only(&[Extension::EXT_debug_printf]);

pub(super) fn print(checker: &mut Checker<'_>, args: &[ExprId], span: Span) -> Checked<Operand> {
    let first = args.first().map(|&first| checker.tree.exprs[first]);
    let Some((ExprKind::String(literal), at)) = first.map(|first| (first.kind, first.span)) else {
        let at = first.map_or(span, |first| first.span);
        return checker.fail(codes::BAD_ARGUMENT.at(at, "the first argument of `debugPrintfEXT` must be a string"));
    };
    let values: Values = check_all(args[1..].iter().map(|&arg| Ok(checker.rvalue(arg)?.value)))?;
    let format = checker.string_literal(literal, at)?;
    checker.at(span).push(Op::Print(format), &values, &[]);
    Ok(Operand::Void)
}

impl Checker<'_> {
    /// The text that a string stands for.
    pub(crate) fn string_literal(&mut self, literal: Name, span: Span) -> Checked<Name> {
        match unescape(self.text(literal)) {
            Ok(text) => Ok(self.module.names.intern(&text)),
            Err(escape) => self.fail(codes::BAD_ARGUMENT.at(span, format!("`\\{escape}` is not an escape"))),
        }
    }

    /// A string that is not a format may stand where no value is needed.
    pub(crate) fn stray_string(&mut self, span: Span) -> Checked<Operand> {
        if self.dialect.has(PRINTING) {
            Ok(Operand::Void)
        } else {
            self.fail(self.unavailable(PRINTING, span, "strings"))
        }
    }
}

/// The text of a literal, which as in C ends at a NUL. The error is the character after a bad backslash.
fn unescape(literal: &str) -> Result<String, char> {
    let (mut text, mut rest) = (String::new(), &literal[1..literal.len() - 1]);
    while let Some((plain, escape)) = rest.split_once('\\') {
        let (character, after) = escaped(escape)?;
        text.push_str(plain);
        text.push(character);
        rest = after;
    }
    text.push_str(rest);
    text.truncate(text.find('\0').unwrap_or(text.len()));
    Ok(text)
}

/// The character that `text` starts with the escape of, and the rest.
fn escaped(text: &str) -> Result<(char, &str), char> {
    let first = text.chars().next().unwrap_or(' ');
    let (digits, radix, most) = match "'\"?\\abfnrtv".find(first) {
        Some(position) => return Ok((b"'\"?\\\x07\x08\x0c\n\r\t\x0b"[position].into(), &text[1..])),
        None if first == 'x' => (&text[1..], 16, usize::MAX),
        None => (text, 8, 3),
    };
    let count = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
    // The specification leaves undefined what is not ASCII.
    let code = u8::from_str_radix(&digits[..count], radix).ok().filter(u8::is_ascii);
    if count == 0 { Err(first) } else { Ok((code.map_or(char::REPLACEMENT_CHARACTER, char::from), &digits[count..])) }
}

#[cfg(test)]
mod tests {
    use super::unescape;

    #[test]
    fn escapes_are_as_in_c() {
        assert_eq!(unescape(r#""a\tb\"\\\?\n""#).unwrap(), "a\tb\"\\?\n");
        assert_eq!(unescape(r#""\x41\x000042Z\1031\7é""#).unwrap(), "ABZC1\x07é");
        assert_eq!(unescape(r#""\xfff\200 cut\0 off""#).unwrap(), "\u{fffd}\u{fffd} cut");
        assert_eq!([r#""\q""#, r#""\x""#, r#""\é""#].map(unescape), [Err('q'), Err('x'), Err('é')]);
    }
}
