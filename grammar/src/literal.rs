//! The values of numbers.

use std::num::IntErrorKind;

use seedance_source::{Diagnostic, Span};

use crate::ast::Literal;
use crate::codes::INVALID_NUMBER;
use crate::keyword::requirement;
use crate::lex::digits_len;
use crate::widths::{DOUBLES, FLOAT16, INT16, INT64};
use crate::{Dialect, Since};

const UNSIGNED: Since = Since::new(130, 300);
const FLOAT_SUFFIX: Since = Since::new(120, 300);

/// The value of `text`, the text of a [`TokenKind::Number`](crate::TokenKind::Number) at `span`.
///
/// Floats are correctly rounded, to infinity if they are too large. A signed integer may use all its bits.
pub fn parse_number(text: &str, span: Span, dialect: &Dialect) -> Result<Literal, Box<Diagnostic>> {
    let number = Number { text, span, dialect };
    if let Some(hex) = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        return number.integer(hex.split_at(count(hex, u8::is_ascii_hexdigit)), 16);
    }
    // Most numbers have no suffix, and then need no taking apart.
    let plain = match (text.bytes().find(|byte| !byte.is_ascii_digit()), text.as_bytes()) {
        (None, [b'1'..=b'9', ..]) => text.parse().ok().map(Literal::Int),
        (Some(b'.'), [.., b'0'..=b'9']) => text.parse().ok().map(Literal::Float),
        _ => None,
    };
    if let Some(literal) = plain {
        return Ok(literal);
    }
    let whole = digits_len(text.as_bytes());
    let mut end = count(text, |&byte| byte.is_ascii_digit() || byte == b'.');
    if let [b'e' | b'E', b'0'..=b'9' | b'+' | b'-', ..] = text.as_bytes()[end..] {
        end += 2 + digits_len(&text.as_bytes()[end + 2..]);
    }
    if end > whole {
        number.float(text.split_at(end))
    } else {
        number.integer(text.split_at(end), if text.starts_with('0') { 8 } else { 10 })
    }
}

fn count(text: &str, wanted: impl Fn(&u8) -> bool) -> usize {
    text.bytes().take_while(wanted).count()
}

struct Number<'a> {
    text: &'a str,
    span: Span,
    dialect: &'a Dialect,
}

impl Number<'_> {
    fn integer(&self, (digits, suffix): (&str, &str), radix: u32) -> Result<Literal, Box<Diagnostic>> {
        let (since, width, literal): (_, _, fn(u64) -> Literal) = match suffix {
            "" => (Since::ALWAYS, 32, |bits| Literal::Int(bits as i32)),
            "u" | "U" => (UNSIGNED, 32, |bits| Literal::Uint(bits as u32)),
            "s" | "S" => (INT16, 16, |bits| Literal::Int16(bits as i16)),
            "us" | "uS" | "Us" | "US" => (INT16, 16, |bits| Literal::Uint16(bits as u16)),
            "l" | "L" => (INT64, 64, |bits| Literal::Int64(bits as i64)),
            "ul" | "uL" | "Ul" | "UL" => (INT64, 64, Literal::Uint64),
            "f" | "F" | "lf" | "LF" | "hf" | "HF" if radix != 16 => {
                let error = self.error("a float needs a decimal point or an exponent");
                return Err(error.fix("add a point", self.span, format!("{digits}.0{suffix}")).into());
            }
            _ => return Err(self.unknown_suffix(suffix)),
        };
        self.require(since, suffix)?;
        Err(Box::new(match u64::from_str_radix(digits, radix).map_err(|error| *error.kind()) {
            Ok(bits) if bits <= u64::MAX >> (64 - width) => return Ok(literal(bits)),
            Err(IntErrorKind::Empty) => self.error("no digits follow `0x`"),
            Err(IntErrorKind::InvalidDigit) => self.error("a leading zero makes it octal, which has no 8 or 9"),
            _ => self.error(&format!("it does not fit in {width} bits")),
        }))
    }

    fn float(&self, (digits, suffix): (&str, &str)) -> Result<Literal, Box<Diagnostic>> {
        let value = match suffix {
            "" => digits.parse().map(Literal::Float),
            // Drivers accept the suffix in shaders that name no version, so those use it.
            "f" | "F" if self.dialect.unversioned => digits.parse().map(Literal::Float),
            "f" | "F" => self.require(FLOAT_SUFFIX, suffix).map(|()| digits.parse().map(Literal::Float))?,
            "lf" | "LF" => self.require(DOUBLES, suffix).map(|()| digits.parse().map(Literal::Double))?,
            "hf" | "HF" => self.require(FLOAT16, suffix).map(|()| digits.parse().map(Literal::Half))?,
            _ => return Err(self.unknown_suffix(suffix)),
        };
        value.map_err(|_| self.error("it is malformed").into())
    }

    fn require(&self, since: Since, suffix: &str) -> Result<(), Box<Diagnostic>> {
        if self.dialect.has(since) {
            return Ok(());
        }
        Err(self.error(&format!("the suffix `{suffix}` needs {}", requirement(since, self.dialect))).into())
    }

    fn unknown_suffix(&self, suffix: &str) -> Box<Diagnostic> {
        self.error(&format!("`{suffix}` is not a suffix that it can have")).into()
    }

    fn error(&self, reason: &str) -> Diagnostic {
        INVALID_NUMBER.at(self.span, format!("invalid number `{}`: {reason}", self.text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Profile;

    fn value(text: &str, version: u16, profile: Profile) -> Option<Literal> {
        parse_number(text, Span::NONE, &Dialect::new(version, profile)).ok()
    }

    #[test]
    fn values() {
        for (text, expected) in [
            ("0", Literal::Int(0)),
            ("017", Literal::Int(15)),
            ("0XfF", Literal::Int(255)),
            ("0x1e3", Literal::Int(0x1e3)),
            ("4294967295", Literal::Int(-1)),
            ("0x80000000u", Literal::Uint(1 << 31)),
            ("09.5", Literal::Float(9.5)),
            ("1e3F", Literal::Float(1000.0)),
            ("1.e-1", Literal::Float(0.1)),
            ("1e50", Literal::Float(f32::INFINITY)),
            (".1lf", Literal::Double(0.1)),
            // Rounding to a double first would land on a tie and give 1.
            ("1.00000005960464477539062500001", Literal::Float(1.0 + f32::EPSILON)),
        ] {
            assert_eq!(value(text, 450, Profile::Core), Some(expected), "{text}");
        }
    }

    #[test]
    fn errors() {
        for text in ["09", "0x", "0x1h", "1f", "1e", "1l", "1.0u", "1.0Lf", "4294967296", "0x100000000u"] {
            assert_eq!(value(text, 450, Profile::Core), None, "{text}");
        }
        assert_eq!(value("1.0lf", 320, Profile::Es), None);
        assert_eq!(value("1u", 120, Profile::Core), None);
        assert_eq!(value("1.0f", 100, Profile::Es), None);
    }
}
