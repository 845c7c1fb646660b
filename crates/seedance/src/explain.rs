//! The explanations of all diagnostics.

use seedance_source::Code;

pub(crate) fn all() -> impl Iterator<Item = &'static Code> {
    let crates = [
        crate::codes::ALL,
        crate::project::codes::ALL,
        seedance_spirv::codes::ALL,
        #[cfg(feature = "translate")]
        seedance_translate::codes::ALL,
        seedance_preprocess::codes::ALL,
        seedance_grammar::codes::ALL,
        seedance_glsl::codes::ALL,
        seedance_graph::codes::ALL,
        seedance_passes::lighting::codes::ALL,
    ];
    crates.into_iter().flatten().copied()
}

/// The code of every error and warning, sorted.
pub fn codes() -> impl Iterator<Item = &'static str> {
    let mut ids: Vec<_> = all().map(|code| code.id).collect();
    ids.sort_unstable();
    ids.into_iter()
}

/// What a [code](crate::Diagnostic::code) means and how to mend it, in Markdown. Case does not matter.
///
/// ```
/// assert!(seedance::explain("E0002").unwrap().contains("#pragma shader_stage"));
/// assert_eq!(seedance::explain("E9999"), None);
/// ```
pub fn explain(code: &str) -> Option<String> {
    all().find(|known| known.id.eq_ignore_ascii_case(code)).map(Code::explanation)
}

#[cfg(test)]
mod tests {
    #[test]
    fn codes_are_well_formed_and_unique() {
        let codes: Vec<_> = super::codes().collect();
        for code in &codes {
            assert!(matches!(code.as_bytes(), [b'E' | b'W', digits @ ..] if digits.len() == 4), "{code}");
        }
        assert_eq!(codes.windows(2).find(|pair| pair[0] == pair[1]), None);
    }
}
