//! Tokens as the grammar sees them, with keywords recognised and numbers read.

use seedance_source::{Arena, Diagnostics, Handle, Name, Names, SideTable};

use crate::ast::{Literal, LiteralId, Precision, QualifierKeyword, SpirvQualifier};
use crate::codes::{NAME_TOO_LONG, RESERVED_WORD};
use crate::keyword::{Keyword, requirement};
use crate::{Dialect, GenericType, MAX_NAME_BYTES, Token, TokenKind, parse_number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Terminal {
    Name,
    Number,
    String,
    Bool(bool),
    Qualifier(QualifierKeyword),
    PrecisionQualifier(Precision),
    /// An operator that is only ever binary.
    Binary,
    /// `+` or `-`
    Sign,
    /// `!` or `~`
    Negation,
    /// `++` or `--`
    Step,
    CompoundAssignment,
    Assign,
    LeftParen,
    RightParen,
    LeftBracket,
    RightBracket,
    LeftBrace,
    RightBrace,
    /// The `<` before the arguments of a type.
    LeftAngle,
    RightAngle,
    Dot,
    Comma,
    Colon,
    Semicolon,
    Question,
    Break,
    Case,
    Continue,
    Default,
    Discard,
    Do,
    Else,
    For,
    If,
    Layout,
    Precision,
    Return,
    SpirvId,
    SpirvQualifier(SpirvQualifier),
    SpirvType,
    Struct,
    Switch,
    While,
    /// Stands for an expression that has been read ahead.
    ReadExpression,
    /// Stands for a statement that has been read ahead.
    ReadStatement,
    /// Stands for an expression that has been reported.
    BadExpression,
    /// Stands for a statement, member or declaration that has been reported.
    BadStatement,
    /// Stands for all that comes before the body of a function, which has been reported.
    BadSignature,
    /// Has no place in the grammar.
    Invalid,
}

/// What recovery edits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lexeme {
    pub(crate) terminal: Terminal,
    pub(crate) token: Token,
}

/// The index of a token.
#[derive(Clone, Copy, Debug)]
pub(crate) struct At(pub(crate) u32);

/// What the generated parser reads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Input(pub(crate) Terminal, pub(crate) At);

/// What was learnt of each distinct word and number when it was first met.
pub(crate) struct Words {
    pub(crate) literal_ids: SideTable<Name, Option<LiteralId>>,
    pub(crate) literals: Arena<LiteralId, Literal>,
    pub(crate) has_generic_types: bool,
}

pub(crate) fn classify(
    tokens: &[Token],
    dialect: &Dialect,
    names: &Names,
    diagnostics: &mut Diagnostics,
) -> (Vec<Terminal>, Words) {
    let literal_ids = SideTable::with_len(names.len());
    let mut words = Words { literal_ids, literals: Arena::with_capacity(names.len() / 2), has_generic_types: false };
    // One table for punctuators and then names, because a branch between the two cannot be predicted.
    let mut known = Vec::from_iter(TokenKind::ALL.iter().map(|&kind| Some(punctuator(kind))));
    known.resize(known.len() + names.len(), None);
    let terminals = tokens.iter().enumerate().map(|(position, token)| {
        let entry = &mut known[token.name.map_or(token.kind as usize, |name| TokenKind::ALL.len() + name.index())];
        entry.unwrap_or_else(|| match words.learn(*token, names, dialect, diagnostics) {
            // `nonuniformEXT(…)` is a call.
            qualifier @ Terminal::Qualifier(QualifierKeyword::NonUniform) => match tokens.get(position + 1) {
                Some(Token { kind: TokenKind::LeftParen, .. }) => Terminal::Name,
                _ => qualifier,
            },
            // It is reported wherever it stands.
            Terminal::BadExpression => Terminal::BadExpression,
            terminal => *entry.insert(terminal),
        })
    });
    (terminals.collect(), words)
}

impl Words {
    #[inline(never)]
    fn learn(&mut self, token: Token, names: &Names, dialect: &Dialect, diagnostics: &mut Diagnostics) -> Terminal {
        let Some(name) = token.name else { return Terminal::Invalid };
        let (terminal, literal) = match token.kind {
            TokenKind::Identifier => {
                self.has_generic_types |= GenericType::from_name(&names[name]).is_some();
                match word(token, &names[name], dialect, diagnostics) {
                    Terminal::Bool(value) => (Terminal::Bool(value), Literal::Bool(value)),
                    other => return other,
                }
            }
            TokenKind::Number if diagnostics.is_full() => return Terminal::BadExpression,
            TokenKind::Number => match parse_number(&names[name], token.span, dialect) {
                Ok(literal) => (Terminal::Number, literal),
                Err(error) => {
                    diagnostics.report(*error);
                    return Terminal::BadExpression;
                }
            },
            TokenKind::String => return Terminal::String,
            _ => return Terminal::Invalid,
        };
        self.literal_ids[name] = Some(self.literals.push(literal));
        terminal
    }
}

/// A word that may not be used is reported, once, and then is a name like any other.
fn word(token: Token, text: &str, dialect: &Dialect, diagnostics: &mut Diagnostics) -> Terminal {
    match Keyword::find(text) {
        Some(keyword) if dialect.has(keyword.since) => return keyword.terminal,
        Some(keyword) if dialect.has(keyword.reserved) => {
            let error = RESERVED_WORD.at(token.span, format!("`{text}` is a reserved word in {dialect}"));
            diagnostics.report(match keyword.terminal {
                Terminal::Name if text == "subroutine" => error.note("Vulkan has no subroutines"),
                Terminal::Name if text.ends_with("inline") => {
                    error.note(format!("as an attribute it needs {}", requirement(keyword.since, dialect)))
                }
                Terminal::Name => error.help("if it is meant as a name, choose another"),
                _ => error.note(format!("as a qualifier it needs {}", requirement(keyword.since, dialect))),
            });
        }
        _ if text.len() > MAX_NAME_BYTES => {
            let message = format!("this name is longer than the limit of {MAX_NAME_BYTES} characters");
            diagnostics.report(NAME_TOO_LONG.at(token.span, message));
        }
        _ => {}
    }
    Terminal::Name
}

fn punctuator(kind: TokenKind) -> Terminal {
    use TokenKind::*;
    match kind {
        LeftParen => Terminal::LeftParen,
        RightParen => Terminal::RightParen,
        LeftBracket => Terminal::LeftBracket,
        RightBracket => Terminal::RightBracket,
        LeftBrace => Terminal::LeftBrace,
        RightBrace => Terminal::RightBrace,
        Dot => Terminal::Dot,
        Comma => Terminal::Comma,
        Colon => Terminal::Colon,
        Semicolon => Terminal::Semicolon,
        Question => Terminal::Question,
        Plus | Minus => Terminal::Sign,
        Bang | Tilde => Terminal::Negation,
        PlusPlus | MinusMinus => Terminal::Step,
        Eq => Terminal::Assign,
        Error => Terminal::BadExpression,
        Star | Slash | Percent | Shl | Shr | Lt | Gt | Le | Ge | EqEq | Ne => Terminal::Binary,
        And | Caret | Or | AndAnd | CaretCaret | OrOr => Terminal::Binary,
        PlusEq | MinusEq | StarEq | SlashEq | PercentEq => Terminal::CompoundAssignment,
        ShlEq | ShrEq | AndEq | CaretEq | OrEq => Terminal::CompoundAssignment,
        Identifier | Number | String | Unknown | End | Hash | HashHash => Terminal::Invalid,
    }
}
