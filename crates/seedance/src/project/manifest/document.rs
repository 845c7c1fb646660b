//! TOML as a tree in the order of the text, whose nodes say what is wrong with them.

use std::ops::Range;
use std::str::FromStr;

use seedance_blob::UnknownName;
use seedance_source::{Diagnostic, Diagnostics, LookAlike, Pos, SUBSTITUTE, Span, closest};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::project::codes;

const ESCAPES: &str = "in double quotes, `\\` starts an escape; write paths with `/`";

pub(super) type Parsed<T> = Result<T, Diagnostic>;

/// A value and its key. The items of a list have the key of the list.
pub(super) struct Node {
    pub(super) key: String,
    pub(super) key_span: Span,
    pub(super) span: Span,
    pub(super) value: Value,
}

pub(super) enum Value {
    Text(String),
    /// As GLSL would write it.
    Number(String),
    Bool(bool),
    List(Vec<Node>),
    Table(Vec<Node>),
    /// A date, an infinity or the like, which no key takes.
    Other,
}

/// Parses `text`, whose first byte is at `start`.
pub(super) fn parse(text: &str, start: Pos) -> Parsed<Node> {
    let converter = Converter { start };
    // TOML has no place for the substitute, but a comment may be in any encoding.
    let lenient = text.replace(SUBSTITUTE, "?");
    let table = DeTable::parse(&lenient).map_err(|error| converter.syntax_error(text, &error))?;
    let span = converter.span(0..0);
    let root = Node { key: String::new(), key_span: span, span, value: converter.table(table.get_ref()) };
    let is_undecoded = |span: Span| text[converter.bytes(span)].contains(SUBSTITUTE);
    root.find_text(&is_undecoded).map(not_utf_8).map_or(Ok(root), Err)
}

fn not_utf_8(span: Span) -> Diagnostic {
    codes::NOT_TOML.at(span, "the manifest is not in UTF-8").help("save it as UTF-8")
}

struct Converter {
    start: Pos,
}

impl Converter {
    fn span(&self, bytes: Range<usize>) -> Span {
        Span::new(Pos(self.start.0 + bytes.start as u32), Pos(self.start.0 + bytes.end as u32))
    }

    fn bytes(&self, span: Span) -> Range<usize> {
        (span.start.0 - self.start.0) as usize..(span.end.0 - self.start.0) as usize
    }

    /// The parser takes a stray character for part of a word, so its error is only somewhere on the same line.
    fn syntax_error(&self, text: &str, error: &toml::de::Error) -> Diagnostic {
        let bytes = error.span().unwrap_or_default();
        let line_start = text.as_bytes()[..bytes.start].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let line = text[line_start..].lines().next().unwrap_or_default();
        let stray = unquoted(line).find_map(|(at, character)| {
            let span = self.span(line_start + at..line_start + at + character.len_utf8());
            let look_alike = LookAlike::of(character).map(|it| it.error(&codes::NOT_TOML, span));
            look_alike.or_else(|| (character == SUBSTITUTE).then(|| not_utf_8(span)))
        });
        stray.unwrap_or_else(|| {
            let error = codes::NOT_TOML.at(self.span(bytes), error.message());
            if line.contains('\\') { error.help(ESCAPES) } else { error }
        })
    }

    fn table(&self, table: &DeTable<'_>) -> Value {
        let entries = table.iter().map(|(key, value)| self.node(key.get_ref(), self.span(key.span()), value));
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|entry| entry.key_span.start);
        Value::Table(entries)
    }

    fn node(&self, key: &str, key_span: Span, node: &Spanned<DeValue<'_>>) -> Node {
        let value = match node.get_ref() {
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Integer(digits) => i128::from_str_radix(digits.as_str(), digits.radix())
                .map_or(Value::Other, |number| Value::Number(number.to_string())),
            DeValue::Float(digits) if digits.as_str().parse().is_ok_and(f64::is_finite) => {
                Value::Number(digits.as_str().trim_start_matches('+').to_owned())
            }
            DeValue::Boolean(truth) => Value::Bool(*truth),
            DeValue::Array(items) => Value::List(items.iter().map(|item| self.node(key, key_span, item)).collect()),
            DeValue::Table(table) => self.table(table),
            DeValue::Float(_) | DeValue::Datetime(_) => Value::Other,
        };
        Node { key: key.to_owned(), key_span, span: self.span(node.span()), value }
    }
}

/// The characters of a line that are neither in quotes nor in a comment, with their offsets.
fn unquoted(line: &str) -> impl Iterator<Item = (usize, char)> {
    let mut quote = None;
    let outside = line.char_indices().filter(move |&(_, character)| {
        match quote {
            None if matches!(character, '"' | '\'') => quote = Some(character),
            Some(open) if open == character => quote = None,
            _ => {}
        }
        quote.is_none()
    });
    outside.take_while(|&(_, character)| character != '#')
}

impl Node {
    /// The first key or text in this tree whose span is `wanted`.
    fn find_text(&self, wanted: &impl Fn(Span) -> bool) -> Option<Span> {
        match &self.value {
            _ if wanted(self.key_span) => Some(self.key_span),
            Value::Text(_) => Some(self.span).filter(|&span| wanted(span)),
            Value::List(nodes) | Value::Table(nodes) => nodes.iter().find_map(|node| node.find_text(wanted)),
            _ => None,
        }
    }

    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        codes::BAD_VALUE
            .at(self.span, format!("`{}` cannot have this value", self.key))
            .label(format!("expected {what}"))
    }

    pub(super) fn unknown_key<'a>(&self, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        let known = Vec::from_iter(known);
        let error = codes::UNKNOWN_KEY.at(self.key_span, format!("unknown key `{}`", self.key));
        error.note(format!("the keys here are {}", listed(&known))).did_you_mean(closest(&self.key, known))
    }

    pub(super) fn text(&self) -> Parsed<&str> {
        if let Value::Text(text) = &self.value { Ok(text) } else { Err(self.expected("text in quotes")) }
    }

    pub(super) fn bool(&self) -> Parsed<bool> {
        if let Value::Bool(truth) = self.value { Ok(truth) } else { Err(self.expected("`true` or `false`")) }
    }

    pub(super) fn list(&self) -> Parsed<&[Node]> {
        if let Value::List(items) = &self.value { Ok(items) } else { Err(self.expected("a list in `[` and `]`")) }
    }

    pub(super) fn table(&self) -> Parsed<&[Node]> {
        if let Value::Table(entries) = &self.value { Ok(entries) } else { Err(self.expected("a table")) }
    }

    /// Text, or a number as it is spelt.
    pub(super) fn word(&self) -> Option<&str> {
        if let Value::Text(word) | Value::Number(word) = &self.value { Some(word) } else { None }
    }

    /// What follows `prefix`, parsed.
    pub(super) fn parsed<T: FromStr>(&self, prefix: &str, expected: &str) -> Parsed<T> {
        self.word().and_then(|word| word.strip_prefix(prefix)?.parse().ok()).ok_or_else(|| self.expected(expected))
    }

    /// A value of one of the blob's enums, whose words may be joined by `-` like those of a key.
    pub(super) fn named<T: FromStr<Err = UnknownName>>(&self) -> Parsed<T> {
        let name = self.word().unwrap_or_default().replace('-', "_");
        name.parse().map_err(|error: UnknownName| self.not_one_of(error.expected()))
    }

    pub(super) fn one_of<T: Copy, const N: usize>(&self, choices: [(&str, T); N]) -> Parsed<T> {
        let found = choices.iter().find(|(name, _)| self.word() == Some(name));
        found.map(|&(_, value)| value).ok_or_else(|| self.not_one_of(&choices.map(|(name, _)| name)))
    }

    pub(super) fn not_one_of(&self, names: &[&str]) -> Diagnostic {
        let near = self.word().and_then(|word| closest(word, names.iter().copied())).map(|name| format!("{name:?}"));
        self.expected(&format!("one of {}", listed(names))).did_you_mean(near.as_deref())
    }

    /// A path, with `/` between its parts on every system.
    pub(super) fn path(&self) -> Parsed<String> {
        let text = self.text()?;
        if text.contains(char::is_control) {
            return Err(self.expected("a path").help(ESCAPES));
        }
        Ok(text.replace('\\', "/"))
    }

    /// Reads each entry of a table, so that an error in one does not hide those in the others.
    pub(super) fn each_entry<'a>(
        &'a self,
        diagnostics: &mut Diagnostics,
        mut read: impl FnMut(&'a Node, &mut Diagnostics) -> Parsed<()>,
    ) -> Parsed<()> {
        for entry in self.table()? {
            if diagnostics.is_full() {
                break;
            }
            read(entry, diagnostics).unwrap_or_else(|error| diagnostics.report(error));
        }
        Ok(())
    }

    /// What is not a table, in this table and those in it, each with its keys joined by `.`.
    pub(super) fn leaves(&self) -> Parsed<Vec<(String, &Node)>> {
        let mut leaves = Vec::new();
        for entry in self.table()? {
            match entry.leaves() {
                Ok(inner) => {
                    leaves.extend(inner.into_iter().map(|(name, leaf)| (format!("{}.{name}", entry.key), leaf)))
                }
                Err(_) => leaves.push((entry.key.clone(), entry)),
            }
        }
        Ok(leaves)
    }
}

fn listed(names: &[&str]) -> String {
    format!("`{}`", names.join("`, `"))
}
