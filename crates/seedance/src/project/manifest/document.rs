//! TOML as a tree in the order of the text, whose nodes say what is wrong with them.

use std::ops::Range;
use std::str::FromStr;

use seedance_blob::UnknownName;
use seedance_source::{Diagnostic, Diagnostics, Pos, Span, closest};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::project::codes;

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
    let table = DeTable::parse(text).map_err(|error| {
        let bytes = error.span().unwrap_or_default();
        // Decoding has put this character in place of each byte that was not UTF-8.
        let is_encoding = text.get(bytes.start..).is_some_and(|rest| rest.starts_with('\x1a'));
        let message = if is_encoding { "the manifest is not in UTF-8" } else { error.message() };
        codes::NOT_TOML.at(converter.span(bytes), message)
    })?;
    let span = converter.span(0..0);
    Ok(Node { key: String::new(), key_span: span, span, value: converter.table(table.get_ref()) })
}

struct Converter {
    start: Pos,
}

impl Converter {
    fn span(&self, bytes: Range<usize>) -> Span {
        Span::new(Pos(self.start.0 + bytes.start as u32), Pos(self.start.0 + bytes.end as u32))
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

impl Node {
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
            return Err(self.expected("a path").help("in double quotes, `\\` starts an escape; write paths with `/`"));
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
