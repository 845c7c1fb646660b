//! Rust identifiers for names that may be any text.

use std::collections::{HashMap, HashSet};

/// In every edition. They are written as raw identifiers.
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false final fn \
    for gen if impl in let loop macro match mod move mut override priv pub ref return static struct trait true try type \
    typeof unsafe unsized use virtual where while yield";

/// The keywords that have no raw form.
const PATH_KEYWORDS: [&str; 5] = ["_", "crate", "self", "Self", "super"];

#[derive(Clone, Copy)]
pub(super) enum Case {
    Snake,
    Screaming,
    Camel,
}

impl Case {
    /// A name that is in this case already stays as it is.
    pub(super) fn apply(self, name: &str) -> String {
        let words = words(name);
        let spelt = match self {
            Self::Snake => words.join("_").to_ascii_lowercase(),
            Self::Screaming => words.join("_").to_ascii_uppercase(),
            Self::Camel if name.chars().all(|it| it.is_ascii_alphanumeric()) => capitalized(name),
            Self::Camel => words.iter().map(|word| capitalized(&word.to_ascii_lowercase())).collect(),
        };
        let needs_start = spelt.is_empty() || spelt.starts_with(|first: char| first.is_ascii_digit());
        match self {
            Self::Camel if needs_start => format!("V{spelt}"),
            _ if needs_start => format!("_{spelt}"),
            _ => spelt,
        }
    }

    fn separator(self) -> &'static str {
        if matches!(self, Self::Camel) { "" } else { "_" }
    }
}

/// The words of `viewProj`, `SSAORadius` or `lit.frag`, in ASCII.
fn words(name: &str) -> Vec<String> {
    let characters = Vec::from_iter(name.chars());
    let mut words = vec![String::new()];
    for (index, &character) in characters.iter().enumerate() {
        let follows_lower = index > 0 && characters[index - 1].is_ascii_lowercase();
        let precedes_lower = characters.get(index + 1).is_some_and(char::is_ascii_lowercase);
        let is_boundary = match character {
            'A'..='Z' => follows_lower || precedes_lower,
            _ => !character.is_alphanumeric(),
        };
        let is_leading_underscore = index == 0 && character == '_';
        if is_boundary && (is_leading_underscore || words.last().is_some_and(|word| !word.is_empty())) {
            words.push(String::new());
        }
        let word = words.last_mut().expect("there is a first word");
        if character.is_ascii_alphanumeric() {
            word.push(character);
        } else if character.is_alphanumeric() {
            word.push_str(&format!("u{:x}", u32::from(character)));
        }
    }
    words
}

fn capitalized(word: &str) -> String {
    let (first, rest) = word.split_at(word.len().min(1));
    first.to_ascii_uppercase() + rest
}

/// The identifiers in one Rust namespace.
pub(super) struct Scope {
    case: Case,
    taken: HashSet<String>,
    /// Where to go on counting, for each identifier that was wanted more than once.
    counts: HashMap<String, u32>,
}

impl Scope {
    pub(super) fn new(case: Case, reserved: &[&str]) -> Self {
        Self { case, taken: reserved.iter().map(|&name| name.to_owned()).collect(), counts: HashMap::new() }
    }

    /// A new identifier for `name`, with a number if another has its spelling.
    pub(super) fn claim(&mut self, name: &str) -> String {
        let mut wanted = self.case.apply(name);
        if PATH_KEYWORDS.contains(&wanted.as_str()) {
            wanted.push('_');
        }
        let mut identifier = wanted.clone();
        while !self.taken.insert(identifier.clone()) {
            let count = self.counts.entry(wanted.clone()).and_modify(|count| *count += 1).or_insert(2);
            identifier = format!("{}{}{count}", wanted.trim_end_matches('_'), self.case.separator());
        }
        if KEYWORDS.split(' ').any(|keyword| keyword == identifier) { format!("r#{identifier}") } else { identifier }
    }

    /// An identifier for each name. Those that need no change go first, so that `a_b` never stands for `aB` beside it.
    pub(super) fn claim_all<S: AsRef<str>>(&mut self, names: impl IntoIterator<Item = S>) -> Vec<String> {
        let mut names = Vec::from_iter(names.into_iter().enumerate());
        names.sort_by_cached_key(|(_, name)| self.case.apply(name.as_ref()) != name.as_ref());
        let mut claimed = Vec::from_iter(names.iter().map(|(index, name)| (*index, self.claim(name.as_ref()))));
        claimed.sort_unstable();
        claimed.into_iter().map(|(_, identifier)| identifier).collect()
    }
}

/// `text` as code in a doc comment, which it cannot end.
pub(super) fn quoted(text: &str) -> String {
    format!("`{}`", text.escape_debug().to_string().replace('`', "'"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_change_case() {
        let snake =
            ["viewProj", "SSAORadius", "tex2D", "lit.frag", "_x", "2d a", "a__b", "é"].map(|it| Case::Snake.apply(it));
        assert_eq!(snake, ["view_proj", "ssao_radius", "tex2d", "lit_frag", "_x", "_2d_a", "a_b", "ue9"]);
        let camel = ["UBO", "point_light", "frame.shadow_mode", "MAX_LIGHTS", "0", ""].map(|it| Case::Camel.apply(it));
        assert_eq!(camel, ["UBO", "PointLight", "FrameShadowMode", "MaxLights", "V0", "V"]);
    }

    #[test]
    fn identifiers_are_distinct_and_no_keywords() {
        let names = Scope::new(Case::Snake, &[]).claim_all(["aB", "a_b", "A_B", "type", "Type", "self", "_", "a_b_2"]);
        assert_eq!(names, ["a_b_3", "a_b", "a_b_4", "r#type", "type_2", "self_", "__", "a_b_2"]);
    }
}
