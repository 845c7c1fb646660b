//! "Did you mean".

/// The candidate that `written` is most likely a misspelling of. Ties go to the earliest.
pub fn closest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = if written.len() < 3 { 0 } else { (written.len() / 3).min(4) };
    let distance = |candidate: &str| {
        if candidate.eq_ignore_ascii_case(written) { 0 } else { strsim::osa_distance(written, candidate) }
    };
    candidates
        .into_iter()
        .filter(|&candidate| candidate != written && candidate.len().abs_diff(written.len()) <= allowed)
        .map(|candidate| (distance(candidate), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn suggests_near_names_only() {
        assert_eq!(closest("normalise", ["normal", "normalize"]), Some("normalize"));
        assert_eq!(closest("UV", ["u", "uv"]), Some("uv"));
        assert_eq!(closest("a", ["b"]), None);
        assert_eq!(closest("albedo", ["shadow"]), None);
    }
}
