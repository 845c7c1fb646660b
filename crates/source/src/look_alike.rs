//! Characters that word processors, web pages and input methods put in place of ASCII.

use crate::{Code, Diagnostic, Span};

/// A character that cannot be told from the one that was meant, or cannot be seen at all.
#[derive(Clone, Copy, Debug)]
pub struct LookAlike {
    character: char,
    name: &'static str,
    meant: Option<char>,
}

impl LookAlike {
    /// How far the full-width forms are from ASCII.
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;

    pub fn at_start_of(text: &str) -> Option<Self> {
        Self::of(text.chars().next()?)
    }

    pub fn of(character: char) -> Option<Self> {
        let (name, meant) = match character {
            '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a non-breaking space", Some(' ')),
            '\u{3000}' => ("a full-width space", Some(' ')),
            '\u{2000}'..='\u{200a}' | '\u{205f}' => ("a typographic space", Some(' ')),
            '\u{200b}'..='\u{200d}' | '\u{2060}' => ("a zero-width character", None),
            '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => ("a direction mark", None),
            '\u{ad}' => ("a soft hyphen", None),
            '\u{feff}' => ("a byte order mark", None),
            '\u{2018}'..='\u{201f}' => ("a curly quote", Some('"')),
            '\u{2010}'..='\u{2015}' => ("a typographic dash", Some('-')),
            '\u{2212}' => ("a typographic minus sign", Some('-')),
            '\u{d7}' => ("a multiplication sign", Some('*')),
            '\u{37e}' => ("a Greek question mark", Some(';')),
            '\u{ff01}'..='\u{ff5e}' => {
                ("a full-width character", char::from_u32(u32::from(character) - Self::FULL_WIDTH_OFFSET))
            }
            _ => return None,
        };
        Some(Self { character, name, meant })
    }

    /// An error that names it and offers what was meant. `span` is the character's own.
    pub fn error(self, code: &'static Code, span: Span) -> Diagnostic {
        let error = code.at(span, format!("invalid character: {} (U+{:04X})", self.name, u32::from(self.character)));
        match self.meant {
            None => error.fix("remove it", span, ""),
            Some(' ') => error.fix("write a plain space", span, " "),
            Some(meant) => error.fix(format!("write `{meant}`"), span, meant),
        }
    }
}
