//! `#if` and its relatives.

use seedance_source::{Diagnostic, Span};

use crate::codes::UNBALANCED_CONDITIONAL;
use crate::preprocessor::{Fatal, Input, Preprocessor, Stop};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Branch {
    If,
    IfDefined(bool),
    Elif,
    Else,
    Endif,
}

impl Branch {
    pub(crate) fn from_directive(word: &str) -> Option<Branch> {
        Some(match word {
            "if" => Self::If,
            "ifdef" => Self::IfDefined(true),
            "ifndef" => Self::IfDefined(false),
            "elif" => Self::Elif,
            "else" => Self::Else,
            "endif" => Self::Endif,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Active,
    /// No group has been taken yet.
    Waiting,
    /// A group has been taken.
    Done,
    /// The whole conditional lies in a group that is skipped.
    Skipped,
}

/// An `#if` whose `#endif` has not been reached.
pub(crate) struct Conditional {
    span: Span,
    state: State,
    otherwise: Option<Span>,
}

impl Conditional {
    pub(crate) fn unclosed(&self) -> Diagnostic {
        UNBALANCED_CONDITIONAL.at(self.span, "this conditional has no `#endif`")
    }
}

fn is_skipping(input: &Input<'_>) -> bool {
    input.conditionals.last().is_some_and(|conditional| conditional.state != State::Active)
}

impl Preprocessor<'_> {
    /// Carries out a conditional directive, and passes over the groups that it leaves out.
    pub(crate) fn conditional(&mut self, branch: Branch, span: Span, input: &mut Input<'_>) -> Result<(), Fatal> {
        let (mut next, mut skipped_from) = (Some((branch, span)), None);
        while let Some((branch, span)) = next {
            let result = self.branch(branch, span, input);
            self.recover(result, input)?;
            input.scanner.skip_line();
            next = if is_skipping(input) {
                skipped_from.get_or_insert(input.scanner.pos());
                self.next_branch(input)
            } else {
                self.trace
                    .skipped
                    .extend(skipped_from.filter(|_| self.options.for_editor).map(|start| Span::new(start, span.start)));
                None
            };
        }
        Ok(())
    }

    fn next_branch(&mut self, input: &mut Input<'_>) -> Option<(Branch, Span)> {
        loop {
            let (word, span) = input.scanner.next_directive()?;
            if let Some(branch) = Branch::from_directive(word) {
                return Some((branch, span));
            }
            input.scanner.skip_line();
        }
    }

    fn branch(&mut self, branch: Branch, span: Span, input: &mut Input<'_>) -> Result<(), Stop> {
        if matches!(branch, Branch::If | Branch::IfDefined(_)) {
            let state = if is_skipping(input) { State::Skipped } else { State::Waiting };
            input.conditionals.push(Conditional { span, state, otherwise: None });
        }
        let Some(current) = input.conditionals.last_mut() else {
            let message = format!("`{}` without `#if`", self.sources.text(span));
            return Err(UNBALANCED_CONDITIONAL.at(span, message).into());
        };
        let state = current.state;
        if state == State::Active {
            current.state = State::Done;
        }
        if let (Branch::Elif | Branch::Else, Some(otherwise)) = (branch, current.otherwise) {
            let message = format!("`{}` after `#else`", self.sources.text(span));
            return Err(UNBALANCED_CONDITIONAL.at(span, message).also(otherwise, "the `#else` is here").into());
        }
        match branch {
            Branch::Else => current.otherwise = Some(span),
            Branch::Endif => drop(input.conditionals.pop()),
            _ => {}
        }
        if state == State::Waiting && branch != Branch::Endif && self.holds(branch, input)? {
            input.conditionals.last_mut().into_iter().for_each(|current| current.state = State::Active);
        }
        let has_no_condition = matches!(branch, Branch::Else | Branch::Endif);
        if state == State::Waiting || (has_no_condition && state != State::Skipped) {
            self.expect_end(input)?;
        }
        Ok(())
    }

    fn holds(&mut self, branch: Branch, input: &mut Input<'_>) -> Result<bool, Stop> {
        let result = match branch {
            Branch::IfDefined(wanted) => {
                self.expect_name("the name of a macro", input).map(|(name, _)| self.is_defined(name) == wanted)
            }
            Branch::If | Branch::Elif => self.with_expanded_line(true, input, |_, line| Ok(line.value()? != 0)),
            Branch::Else | Branch::Endif => Ok(true),
        };
        // Nobody knows which group was meant.
        self.is_complete &= result.is_ok();
        result
    }
}
