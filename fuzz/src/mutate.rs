//! Mutates text token by token. A change to single bytes seldom gets past a parser.

use std::ops::Range;

use fastrand::Rng;

/// Has libFuzzer mutate with the words of a file in `dictionaries`.
#[macro_export]
macro_rules! mutate_tokens {
    ($file:literal) => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
            use $crate::mutate::Dictionary;
            static WORDS: std::sync::OnceLock<Dictionary> = std::sync::OnceLock::new();
            let words = WORDS.get_or_init(|| Dictionary::new(include_str!(concat!("../dictionaries/", $file))));
            words.mutate(data, size, max_size, seed)
        });
    };
}

/// A dictionary in libFuzzer's format, whose paragraphs each hold words that can stand for one another.
pub struct Dictionary(Vec<Vec<&'static str>>);

impl Dictionary {
    pub fn new(text: &'static str) -> Self {
        let word = |line: &'static str| line.strip_prefix('"')?.strip_suffix('"').filter(|word| !word.contains('\\'));
        let lines = Vec::from_iter(text.lines());
        let paragraphs = lines.split(|line| line.is_empty()).map(|lines| lines.iter().copied().filter_map(word));
        Self(paragraphs.map(Vec::from_iter).filter(|words| !words.is_empty()).collect())
    }

    /// For `fuzz_mutator!`: changes the first `size` bytes of `data`, and gives their new number.
    pub fn mutate(&self, data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
        let mut random = Rng::with_seed(seed.into());
        let text = str::from_utf8(&data[..size]).ok().filter(|_| random.u8(..8) > 0);
        match text.and_then(|text| (0..16).find_map(|_| self.mutated(text, &mut random))) {
            Some(new) if new.len() <= max_size => {
                data[..new.len()].copy_from_slice(new.as_bytes());
                new.len()
            }
            _ => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
        }
    }

    fn mutated(&self, text: &str, random: &mut Rng) -> Option<String> {
        let tokens = tokens(text);
        let (here, there) = (random.choice(&tokens)?.clone(), random.choice(&tokens)?.clone());
        let (token, other) = (&text[here.clone()], &text[there.clone()]);
        let any_paragraph = random.choice(&self.0)?;
        let any_word = random.choice(any_paragraph)?;
        let (replaced, new) = match random.u8(..14) {
            0..4 => (here, (*random.choice(self.0.iter().find(|words| words.contains(&token))?)?).to_owned()),
            4 | 5 if is_word(token) && is_word(other) => (here, other.to_owned()),
            6 => (here, format!("{any_word} {token}")),
            7 if is_word(token) => (here, format!("{token}{any_word}")),
            8 if is_word(token) => (here, format!("{any_word}({token})")),
            9 if is_word(token) && is_word(other) => (here, format!("({token} {any_word} {other})")),
            10 => (statement(text, here.start)?, String::new()),
            11 => {
                let start = statement(text, here.start)?.start;
                (start..start, text[statement(text, there.start)?].to_owned())
            }
            12 => (bracketed(text, here.start)?, text[bracketed(text, there.start)?].to_owned()),
            13 if is_word(token) => (here, text[there.start..bracketed(text, there.end)?.end].to_owned()),
            _ => return None,
        };
        Some([&text[..replaced.start], &new, &text[replaced.end..]].concat())
    }
}

fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphanumeric() || first == '_')
}

/// Words, and the other characters one by one.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let mut tokens: Vec<Range<usize>> = Vec::new();
    for (at, character) in text.char_indices().filter(|(_, character)| !character.is_whitespace()) {
        let end = at + character.len_utf8();
        match tokens.last_mut() {
            Some(last) if last.end == at && is_word(&text[at..]) && is_word(&text[last.start..]) => last.end = end,
            _ => tokens.push(at..end),
        }
    }
    tokens
}

/// The statement or the line around `at`, with its block if it has one.
fn statement(text: &str, at: usize) -> Option<Range<usize>> {
    let start = text[..at].rfind([';', '{', '}', '\n']).map_or(0, |before| before + 1);
    let last = at + text[at..].find([';', '{', '\n'])?;
    Some(start..bracketed(text, last).map_or(last + 1, |block| block.end))
}

/// From a bracket that opens at `at` to the one that closes it.
fn bracketed(text: &str, at: usize) -> Option<Range<usize>> {
    let mut depth = 0;
    for (offset, byte) in text[at..].bytes().enumerate() {
        depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
        if depth <= 0 {
            return (offset > 0).then_some(at..at + offset + 1);
        }
    }
    None
}
