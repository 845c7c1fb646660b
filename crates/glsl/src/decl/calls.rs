//! What can be said of the calls once all are known: there is a `main`, no recursion, and a body for all that runs.

use seedance_ir::Function;
use seedance_source::{SideTable, Span};

use super::SignatureId;
use crate::checker::Checker;
use crate::codes;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Visit {
    #[default]
    Unseen,
    Open,
    Done,
}

impl Checker<'_> {
    /// Also drops the bodies of the functions that never run.
    pub(crate) fn check_calls(&mut self) {
        let name = self.module.entry.name;
        let main = self.functions.named(name).find(|&id| self.functions[id].definition.is_some());
        if main.is_none() && !self.functions.is_damaged(name) && !self.source_is_partial {
            self.report(
                codes::BAD_MAIN.at(Span::NONE, "the shader has no `main` function").help("add `void main() { … }`"),
            );
        }
        let mut visits = SideTable::with_len(self.functions.signatures.len());
        let roots =
            std::mem::take(&mut self.functions.initial_calls).into_iter().chain(main.map(|main| (main, Span::NONE)));
        roots.for_each(|call| self.follow_calls(call, &mut visits, true));
        let unused: Vec<_> = self.functions.signatures.handles().filter(|&id| visits[id] == Visit::Unseen).collect();
        for id in unused {
            self.follow_calls((id, Span::NONE), &mut visits, false);
            self.module.functions[self.functions[id].function] = Function::default();
        }
    }

    /// A depth-first search, on a stack of its own because a chain of calls may be as long as the source.
    fn follow_calls(&mut self, first: (SignatureId, Span), visits: &mut SideTable<SignatureId, Visit>, runs: bool) {
        let mut path = Vec::<(SignatureId, usize)>::new();
        let mut next = Some(first);
        loop {
            match next.map(|(callee, span)| (callee, span, visits[callee])) {
                Some((callee, span, Visit::Unseen)) => {
                    if runs {
                        self.check_defined(callee, span);
                    }
                    visits[callee] = Visit::Open;
                    path.push((callee, 0));
                }
                Some((callee, span, Visit::Open)) if !self.diagnostics.is_full() => {
                    self.report_recursion(&path, callee, span)
                }
                Some(_) => {}
                None => path.pop().into_iter().for_each(|(done, _)| visits[done] = Visit::Done),
            }
            let Some((caller, followed)) = path.last_mut() else { return };
            next = self.functions[*caller].calls.get(*followed).copied();
            *followed += 1;
        }
    }

    fn check_defined(&mut self, id: SignatureId, call: Span) {
        let name = self.functions[id].name;
        if self.functions[id].definition.is_none() && !self.functions.is_damaged(name.name) && !self.source_is_partial {
            let diagnostic =
                codes::UNDEFINED_FUNCTION.at(call, format!("`{}` is called, but has no body", self.text(name.name)));
            self.report(diagnostic.also(name.span, "declared here"));
        }
    }

    fn report_recursion(&mut self, path: &[(SignatureId, usize)], callee: SignatureId, span: Span) {
        const MAX_LISTED: usize = 8;
        let name = |id: SignatureId| self.text(self.functions[id].name.name);
        let mut diagnostic =
            codes::RECURSION.at(span, format!("`{}` calls itself", name(callee))).label("recursive call");
        let cycle = &path[path.iter().position(|&(id, _)| id == callee).unwrap_or(0)..path.len() - 1];
        for &(caller, followed) in cycle.iter().take(MAX_LISTED) {
            let (next, call) = self.functions[caller].calls[followed - 1];
            diagnostic = diagnostic.also(call, format!("`{}` calls `{}`", name(caller), name(next)));
        }
        self.report(diagnostic);
    }
}
