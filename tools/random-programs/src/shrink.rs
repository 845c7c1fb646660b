//! Makes a failing shader small, one part at a time, until no single step leaves it failing.

use crate::code::Code;

/// `fails` is also asked about text that does not compile, such as text that has lost a declaration.
pub(crate) fn shrink(mut code: Code, mut fails: impl FnMut(&Code) -> bool) -> Code {
    loop {
        let (mut position, mut has_shrunk) = (0, false);
        while let Some(part) = code.part_mut(&mut { position }) {
            let smaller = part.replacements().into_iter().find_map(|replacement| {
                let mut candidate = code.clone();
                *candidate.part_mut(&mut { position })? = replacement;
                fails(&candidate).then_some(candidate)
            });
            match smaller {
                Some(smaller) => (code, has_shrunk) = (smaller, true),
                None => position += 1,
            }
        }
        if !has_shrunk {
            return code;
        }
    }
}
