//! The function that is being built, and where in it the next instruction goes.
//!
//! Code after a jump is still checked, into a block that nothing owns.

use seedance_ir::{Block, Function, InstFlags, Op, Terminator, Type, Value};
use seedance_source::{Name, Span};

use crate::checker::Checker;
use crate::codes;
use crate::decl::{SignatureId, VariableId};
use crate::lighting::Watches;

const MAX_CONTROL_DEPTH: u32 = 1023;

/// What a `break` or a `continue` can leave.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Loop { is_continued: bool },
    Switch,
}

pub(crate) struct Body {
    pub(crate) function: Function,
    /// `None` for the globals' initializers, and for a function whose header had an error.
    pub(crate) signature: Option<SignatureId>,
    pub(crate) block: Block,
    /// Whether control can reach the end of `block`.
    pub(crate) is_reachable: bool,
    /// Where variables go instead of `block`, if their scope spans several blocks.
    pub(crate) outer_block: Option<Block>,
    /// The `out` and `inout` parameters.
    pub(crate) outputs: Vec<VariableId>,
    /// The locals that were declared without a size.
    pub(crate) unsized_locals: Vec<Value>,
    pub(crate) has_return: bool,
    pub(crate) watches: Watches,
    pub(super) targets: Vec<Target>,
    /// The latest expression that was a whole statement.
    pub(super) statement: Span,
    depth: u32,
}

impl Body {
    pub(crate) fn new(function: Function, signature: Option<SignatureId>) -> Self {
        Self {
            block: function.body(),
            function,
            signature,
            is_reachable: true,
            outer_block: None,
            outputs: Vec::new(),
            unsized_locals: Vec::new(),
            has_return: false,
            watches: Watches::default(),
            targets: Vec::new(),
            statement: Span::NONE,
            depth: 0,
        }
    }

    pub(crate) fn for_initializers() -> Self {
        // Most shaders leave it empty, so it reserves nothing.
        let mut function = Function::default();
        function.add_block();
        Self::new(function, None)
    }
}

impl Checker<'_> {
    pub(crate) fn in_block<R>(&mut self, block: Block, build: impl FnOnce(&mut Self) -> R) -> R {
        let body = &mut self.body;
        let saved = (body.block, body.is_reachable, body.outer_block);
        (body.block, body.is_reachable, body.outer_block) = (block, true, None);
        let result = build(self);
        (self.body.block, self.body.is_reachable, self.body.outer_block) = saved;
        result
    }

    /// Builds a block for a region at `span`.
    pub(crate) fn in_new_block<R>(&mut self, span: Span, build: impl FnOnce(&mut Self) -> R) -> (Block, R) {
        self.body.depth += 1;
        if self.body.depth == MAX_CONTROL_DEPTH + 1 {
            let message = format!("control flow may nest at most {MAX_CONTROL_DEPTH} deep");
            self.report(codes::LIMIT.at(span, message).note("each `else if` counts as one level"));
        }
        let block = self.body.function.add_block();
        let result = self.in_block(block, build);
        self.body.depth -= 1;
        (block, result)
    }

    /// Ends the current block with `terminator` if control gets that far, and says whether it does.
    pub(crate) fn close_block(&mut self, terminator: Terminator, span: Span) -> bool {
        if self.body.is_reachable {
            self.at(span).exit(terminator, &[]);
        }
        self.body.is_reachable
    }

    pub(super) fn exit(&mut self, terminator: Terminator, args: &[Value], span: Span) {
        self.exit_with(terminator, args, InstFlags::empty(), span);
    }

    pub(super) fn exit_with(&mut self, terminator: Terminator, args: &[Value], flags: InstFlags, span: Span) {
        let mut builder = self.at(span);
        builder.flags = flags;
        builder.exit(terminator, args);
        (self.body.block, self.body.is_reachable) = (self.body.function.add_block(), false);
    }

    pub(super) fn push_region(&mut self, op: Op, args: &[Value], hint: InstFlags, span: Span) {
        let mut builder = self.at(span);
        builder.flags = hint;
        builder.push(op, args, &[]);
    }

    /// Memory for a local, which lasts as long as its scope.
    pub(crate) fn allocate(&mut self, name: Option<Name>, ty: Type, flags: InstFlags, span: Span) -> Value {
        let block = self.body.outer_block.unwrap_or(self.body.block);
        let mut builder = self.at(span);
        (builder.block, builder.flags) = (block, flags);
        builder.variable(name, ty)
    }
}
