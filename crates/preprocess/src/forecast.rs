//! Foresees that a macro will expand past the limits, so that the user need not wait for it to.
//!
//! The size is exact for macros built only of other object-like macros, which is how a few lines come to mean billions
//! of tokens. Anything else is stopped when it reaches a limit.

use rustc_hash::FxHashMap;
use seedance_grammar::MAX_NESTING;

use crate::macros::{MacroId, Macros, Meaning};

#[derive(Clone, Copy, Default)]
pub(crate) struct Size {
    /// The tokens of the result.
    pub(crate) tokens: usize,
    /// The tokens of every replacement on the way.
    pub(crate) work: usize,
}

pub(crate) struct Forecast<'a> {
    macros: &'a Macros,
    sizes: FxHashMap<MacroId, Option<Size>>,
}

impl<'a> Forecast<'a> {
    pub(crate) fn new(macros: &'a Macros) -> Self {
        Self { macros, sizes: FxHashMap::default() }
    }

    /// `None` if the macro involves calls, `##` or itself. `depth` starts at 0.
    pub(crate) fn size(&mut self, id: MacroId, depth: u32) -> Option<Size> {
        if let Some(&size) = self.sizes.get(&id) {
            return size;
        }
        self.sizes.insert(id, None);
        let macros = self.macros;
        let definition = Some(macros.definitions[id]).filter(|it| it.parameters.is_none() && it.operands.is_empty())?;
        let mut size = Size { tokens: 0, work: definition.body.len() };
        for token in &macros.bodies[definition.body] {
            let inner = match token.identifier().map(|name| macros.meanings[name]) {
                _ if depth > MAX_NESTING => return None,
                Some(Meaning::Macro(inner) | Meaning::Expanding(inner)) => self.size(inner, depth + 1)?,
                _ => Size { tokens: 1, work: 0 },
            };
            size =
                Size { tokens: size.tokens.saturating_add(inner.tokens), work: size.work.saturating_add(inner.work) };
        }
        self.sizes.insert(id, Some(size));
        Some(size)
    }
}
