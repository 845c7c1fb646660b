//! GLSL's tokens, grammar and syntax tree.
//!
//! Internal to Seedance; use the `seedance` crate.

pub mod ast;
pub mod codes;
mod dialect;
mod extension;
mod generic;
mod keyword;
mod lex;
mod literal;
mod parser;
mod scanner;
mod token;
pub mod widths;

pub use dialect::{Dialect, Profile, Since};
pub use extension::{Extension, Extensions};
pub use generic::GenericType;
pub use keyword::is_keyword;
pub use literal::parse_number;
pub use parser::{MAX_CONTROL_DEPTH, MAX_NESTING, parse};
pub use scanner::Scanner;
pub use token::{MAX_NAME_BYTES, Token, TokenFlags, TokenKind};
