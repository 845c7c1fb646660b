//! The integer expressions of `#if` and `#line`, evaluated by precedence climbing in wrapping 32-bit arithmetic.

use seedance_grammar::ast::{BinaryOp, Literal};
use seedance_grammar::{MAX_NESTING, Token, TokenKind, parse_number};
use seedance_source::Span;

use crate::codes::{INVALID_EXPRESSION, LIMIT_EXCEEDED};
use crate::preprocessor::{Input, Preprocessor, Stop};

impl Preprocessor<'_> {
    /// Expands the macros in the rest of the line, and has `read` consume all of the result.
    pub(crate) fn with_expanded_line<T>(
        &mut self,
        allows_defined: bool,
        input: &mut Input<'_>,
        read: impl FnOnce(&Self, &mut Line<'_>) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let start = self.tokens.len();
        let result = self.push_line(allows_defined, input).and_then(|()| {
            let expanded = self.expand_range(start..self.tokens.len(), input)?;
            let end = Span::new(input.scanner.pos(), input.scanner.pos());
            let mut line = Line { preprocessor: self, tokens: &self.tokens[expanded], end };
            let value = read(self, &mut line)?;
            if line.is_at_end() { Ok(value) } else { Err(line.unexpected("an operator or the end of the line")) }
        });
        self.tokens.truncate(start);
        result
    }

    fn push_line(&mut self, allows_defined: bool, input: &mut Input<'_>) -> Result<(), Stop> {
        while let Some(mut token) = input.scanner.token_in_line(&mut self.names) {
            if allows_defined && token.text(&self.names) == "defined" {
                let value = if self.defined_operand(input)? { "1" } else { "0" };
                token = Token::new(TokenKind::Number, Some(self.names.intern(value)), token.span);
            }
            self.tokens.push(token);
        }
        Ok(())
    }

    fn defined_operand(&mut self, input: &mut Input<'_>) -> Result<bool, Stop> {
        let is_parenthesized = input.scanner.peek_in_line() == Some(b'(');
        if is_parenthesized {
            input.scanner.token_in_line(&mut self.names);
        }
        let (name, _) = self.expect_name("the name of a macro after `defined`", input)?;
        if is_parenthesized {
            self.expect(TokenKind::RightParen, "`)`", input)?;
        }
        Ok(self.is_defined(name))
    }
}

/// What is left of a directive after macro expansion.
pub(crate) struct Line<'a> {
    preprocessor: &'a Preprocessor<'a>,
    tokens: &'a [Token],
    end: Span,
}

/// Where in an expression an operand is.
#[derive(Clone, Copy)]
struct Place {
    depth: u32,
    /// False on the side of a `&&` or `||` that is not needed, where only the syntax matters.
    is_evaluated: bool,
}

impl Line<'_> {
    pub(crate) fn is_at_end(&self) -> bool {
        self.tokens.is_empty()
    }

    pub(crate) fn take_if(&mut self, kind: TokenKind) -> Option<Token> {
        self.tokens.first().filter(|token| token.kind == kind)?;
        self.tokens.split_off_first().copied()
    }

    pub(crate) fn value(&mut self) -> Result<i32, Stop> {
        self.binary(1, Place { depth: 0, is_evaluated: true })
    }

    fn binary(&mut self, precedence: u8, place: Place) -> Result<i32, Stop> {
        let mut left = self.operand(place)?;
        while let [token, rest @ ..] = self.tokens
            && let Some(op) = token.kind.binary_op().filter(|&op| op.precedence() >= precedence && op != BinaryOp::Xor)
        {
            self.tokens = rest;
            let is_settled = (op == BinaryOp::And && left == 0) || (op == BinaryOp::Or && left != 0);
            let right =
                self.binary(op.precedence() + 1, Place { is_evaluated: place.is_evaluated && !is_settled, ..place })?;
            left = match apply(op, left, right) {
                None if place.is_evaluated => return Err(INVALID_EXPRESSION.at(token.span, "division by zero").into()),
                value => value.unwrap_or(0),
            };
        }
        Ok(left)
    }

    fn operand(&mut self, place: Place) -> Result<i32, Stop> {
        use TokenKind::*;
        let [token @ Token { kind: Number | Identifier | LeftParen | Plus | Minus | Tilde | Bang, .. }, rest @ ..] =
            self.tokens
        else {
            return Err(self.unexpected("an expression"));
        };
        if place.depth > MAX_NESTING {
            let message = format!("the nesting of this expression is deeper than the limit of {MAX_NESTING}");
            return Err(LIMIT_EXCEEDED.at(token.span, message).into());
        }
        self.tokens = rest;
        let inner = Place { depth: place.depth + 1, ..place };
        match token.kind {
            Number => self.number(token),
            Identifier => self.undefined_name(token, place),
            Plus => self.operand(inner),
            Minus => self.operand(inner).map(i32::wrapping_neg),
            Tilde => self.operand(inner).map(|value| !value),
            Bang => self.operand(inner).map(|value| i32::from(value == 0)),
            _ => {
                let value = self.binary(1, inner)?;
                self.take_if(RightParen).map(|_| value).ok_or_else(|| self.unexpected("`)`"))
            }
        }
    }

    fn number(&self, token: &Token) -> Result<i32, Stop> {
        let text = token.text(&self.preprocessor.names);
        match parse_number(text, token.span, &self.preprocessor.dialect).map_err(|error| Stop::Line(Some(error)))? {
            Literal::Int(value) => Ok(value),
            Literal::Uint(value) => Ok(value as i32),
            _ => Err(INVALID_EXPRESSION
                .at(token.span, format!("the preprocessor takes only integers, not `{text}`"))
                .into()),
        }
    }

    fn undefined_name(&self, token: &Token, place: Place) -> Result<i32, Stop> {
        let Preprocessor { names, dialect, .. } = self.preprocessor;
        match token.text(names) {
            "defined" => Err(INVALID_EXPRESSION
                .at(token.span, "`defined` works only when written in an `#if` or `#elif` itself")
                .into()),
            name if place.is_evaluated && dialect.is_es() && !dialect.unversioned => {
                let error = INVALID_EXPRESSION
                    .at(token.span, format!("`{name}` is not defined, which GLSL ES does not read as 0"));
                Err(error.help(format!("test `defined({name})` first")).into())
            }
            _ => Ok(0),
        }
    }

    fn unexpected(&self, what: &str) -> Stop {
        match self.tokens.first().copied() {
            Some(token) if token.kind == TokenKind::Error => Stop::Line(None),
            found => INVALID_EXPRESSION
                .at(found.map_or(self.end, |token| token.span), self.preprocessor.expected(what, found))
                .into(),
        }
    }
}

/// `None` for a division by zero.
fn apply(op: BinaryOp, left: i32, right: i32) -> Option<i32> {
    Some(match op {
        BinaryOp::Div | BinaryOp::Mod if right == 0 => return None,
        BinaryOp::Mul => left.wrapping_mul(right),
        BinaryOp::Div => left.wrapping_div(right),
        BinaryOp::Mod => left.wrapping_rem(right),
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Sub => left.wrapping_sub(right),
        BinaryOp::Shl => left.wrapping_shl(right as u32),
        BinaryOp::Shr => left.wrapping_shr(right as u32),
        BinaryOp::BitAnd => left & right,
        BinaryOp::BitXor => left ^ right,
        BinaryOp::BitOr => left | right,
        BinaryOp::Lt => i32::from(left < right),
        BinaryOp::Gt => i32::from(left > right),
        BinaryOp::Le => i32::from(left <= right),
        BinaryOp::Ge => i32::from(left >= right),
        BinaryOp::Eq => i32::from(left == right),
        BinaryOp::Ne => i32::from(left != right),
        BinaryOp::And => i32::from(left != 0 && right != 0),
        BinaryOp::Xor => i32::from((left != 0) != (right != 0)),
        BinaryOp::Or => i32::from(left != 0 || right != 0),
    })
}
