//! Tokens as the preprocessor sees them: keywords are still identifiers, and numbers are still text.

use seedance_source::{Name, Names, Span};

use crate::ast::BinaryOp;

/// The longest identifier that GLSL allows.
pub const MAX_NAME_BYTES: usize = 1024;

macro_rules! token_kinds {
    ($($name:ident $text:literal)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum TokenKind {
            Identifier,
            Number,
            String,
            /// A character that starts no token.
            Unknown,
            /// Stands for something that the preprocessor has reported an error about.
            Error,
            /// The end of the input.
            End,
            $($name,)+
        }

        impl TokenKind {
            /// In the order of their discriminants.
            pub(crate) const ALL: &[Self] =
                &[Self::Identifier, Self::Number, Self::String, Self::Unknown, Self::Error, Self::End, $(Self::$name),+];

            /// The text of a punctuator. Other kinds have none.
            pub const fn symbol(self) -> &'static str {
                match self {
                    $(Self::$name => $text,)+
                    _ => "",
                }
            }
        }
    };
}

token_kinds! {
    LeftParen "(" RightParen ")" LeftBracket "[" RightBracket "]" LeftBrace "{" RightBrace "}" Dot "." Comma ","
    Colon ":" Semicolon ";" Question "?" Plus "+" Minus "-" Star "*" Slash "/" Percent "%" Bang "!" Tilde "~"
    PlusPlus "++" MinusMinus "--" Shl "<<" Shr ">>" Lt "<" Gt ">" Le "<=" Ge ">=" EqEq "==" Ne "!=" And "&"
    Caret "^" Or "|" AndAnd "&&" CaretCaret "^^" OrOr "||" Eq "=" PlusEq "+=" MinusEq "-=" StarEq "*=" SlashEq "/="
    PercentEq "%=" ShlEq "<<=" ShrEq ">>=" AndEq "&=" CaretEq "^=" OrEq "|=" Hash "#" HashHash "##"
}

impl TokenKind {
    /// Whether tokens of this kind keep their text in [`Token::name`].
    #[inline]
    pub fn has_text(self) -> bool {
        matches!(self, Self::Identifier | Self::Number | Self::String | Self::Unknown)
    }

    #[inline]
    pub fn binary_op(self) -> Option<BinaryOp> {
        Some(match self {
            Self::Star => BinaryOp::Mul,
            Self::Slash => BinaryOp::Div,
            Self::Percent => BinaryOp::Mod,
            Self::Plus => BinaryOp::Add,
            Self::Minus => BinaryOp::Sub,
            Self::Shl => BinaryOp::Shl,
            Self::Shr => BinaryOp::Shr,
            Self::Lt => BinaryOp::Lt,
            Self::Gt => BinaryOp::Gt,
            Self::Le => BinaryOp::Le,
            Self::Ge => BinaryOp::Ge,
            Self::EqEq => BinaryOp::Eq,
            Self::Ne => BinaryOp::Ne,
            Self::And => BinaryOp::BitAnd,
            Self::Caret => BinaryOp::BitXor,
            Self::Or => BinaryOp::BitOr,
            Self::AndAnd => BinaryOp::And,
            Self::CaretCaret => BinaryOp::Xor,
            Self::OrOr => BinaryOp::Or,
            _ => return None,
        })
    }

    /// The operator of a compound assignment.
    #[inline]
    pub fn assignment_op(self) -> Option<BinaryOp> {
        Some(match self {
            Self::StarEq => BinaryOp::Mul,
            Self::SlashEq => BinaryOp::Div,
            Self::PercentEq => BinaryOp::Mod,
            Self::PlusEq => BinaryOp::Add,
            Self::MinusEq => BinaryOp::Sub,
            Self::ShlEq => BinaryOp::Shl,
            Self::ShrEq => BinaryOp::Shr,
            Self::AndEq => BinaryOp::BitAnd,
            Self::CaretEq => BinaryOp::BitXor,
            Self::OrEq => BinaryOp::BitOr,
            _ => return None,
        })
    }
}

impl BinaryOp {
    /// From 1 for `||` up. All of them group from the left.
    #[inline]
    pub fn precedence(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::Xor => 2,
            Self::And => 3,
            Self::BitOr => 4,
            Self::BitXor => 5,
            Self::BitAnd => 6,
            Self::Eq | Self::Ne => 7,
            Self::Lt | Self::Gt | Self::Le | Self::Ge => 8,
            Self::Shl | Self::Shr => 9,
            Self::Add | Self::Sub => 10,
            Self::Mul | Self::Div | Self::Mod => 11,
        }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct TokenFlags: u8 {
        /// White space or a comment comes before the token.
        const SPACED = 1;
        /// The name of a macro that was met during its own expansion, and so is never expanded.
        const PAINTED = 2;
        /// The token was passed to a macro, so its neighbours in the source are not its neighbours now.
        const ARGUMENT = 4;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub flags: TokenFlags,
    /// For the first token of a line its column from 1, up to 255, and otherwise 0.
    pub indent: u8,
    /// The text, if the kind [has any](TokenKind::has_text).
    pub name: Option<Name>,
    pub span: Span,
}

impl Token {
    pub fn new(kind: TokenKind, name: Option<Name>, span: Span) -> Self {
        Self { kind, flags: TokenFlags::empty(), indent: 0, name, span }
    }

    pub fn text<'a>(&self, names: &'a Names) -> &'a str {
        self.name.map_or(self.kind.symbol(), |name| &names[name])
    }

    #[inline]
    pub fn identifier(&self) -> Option<Name> {
        self.name.filter(|_| self.kind == TokenKind::Identifier)
    }

    #[inline]
    pub fn starts_line(&self) -> bool {
        self.indent != 0
    }
}
