//! How nodes and edges look, in DOT and in SVG alike.

use super::{NodeKind, ViewEdge, ViewNode};

/// A fill, and a darker colour for its outline and its edges.
type Tint = (&'static str, &'static str);

const KNOWN_TAGS: [(&str, Tint); 9] = [
    ("ALBEDO", ("#ffd9cc", "#c2410c")),
    ("EMISSION", ("#ffd6ec", "#be185d")),
    ("NORMAL_MAP", ("#dcd9ff", "#5b4bd6")),
    ("ROUGHNESS", ("#dff0c2", "#4d7c0f")),
    ("METALLIC", ("#c9f0ee", "#0f766e")),
    ("OCCLUSION", ("#ecdcc8", "#8a5a2b")),
    ("SHADOW", ("#cfe0ff", "#1d4ed8")),
    ("LIGHT", ("#fff3b0", "#a17a00")),
    ("RADIANCE", ("#ffe0a8", "#c26a00")),
];
const OTHER_TAGS: [Tint; 3] = [("#f0d9ff", "#8b2fc9"), ("#ccf2d9", "#15803d"), ("#cdeeff", "#0369a1")];
const PLAIN: Tint = ("#ffffff", "#475569");
const OUTPUT: Tint = ("#dde5ee", "#0f172a");
const PRUNED: Tint = ("#f4f4f4", "#c4c4c4");

const MAX_SHOWN_CHARS: usize = 36;

pub(super) struct Look {
    pub(super) fill: &'static str,
    pub(super) outline: &'static str,
    pub(super) text: &'static str,
    pub(super) title: String,
    /// The tag and the constant, or nothing.
    pub(super) detail: String,
}

impl Look {
    pub(super) fn of(node: &ViewNode) -> Self {
        let (fill, outline) = match &node.tag {
            _ if node.is_pruned => PRUNED,
            Some(tag) => tint_of(tag),
            None if node.kind == NodeKind::Output => OUTPUT,
            None => PLAIN,
        };
        let value = node.value.as_ref().map(|value| format!("= {value}")).or(node.is_const.then(|| "constant".into()));
        let detail = node.tag.iter().chain(&value).map(String::as_str).collect::<Vec<_>>().join(" ");
        let [title, detail] = [&node.name, &detail].map(|text| shortened(text, MAX_SHOWN_CHARS));
        Self { fill, outline, text: if node.is_pruned { "#8e8e8e" } else { "#0f172a" }, title, detail }
    }
}

fn tint_of(tag: &str) -> Tint {
    let other = || OTHER_TAGS[tag.bytes().map(usize::from).sum::<usize>() % OTHER_TAGS.len()];
    KNOWN_TAGS.iter().find(|(known, _)| *known == tag).map_or_else(other, |&(_, tint)| tint)
}

/// An edge has the colour of the tag that it leaves, or else of the one that it enters.
pub(super) fn edge_color(from: &ViewNode, to: &ViewNode, edge: ViewEdge) -> &'static str {
    match from.tag.as_ref().or(to.tag.as_ref().filter(|tag| *tag != "RADIANCE")) {
        _ if edge.is_prunable => "#d9d9d9",
        Some(tag) => tint_of(tag).1,
        None => "#7c8aa0",
    }
}

pub(super) fn shortened(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        text.to_owned()
    } else {
        text.chars().take(most - 1).chain(['…']).collect()
    }
}

/// The full name and the place, to show under the pointer.
pub(super) fn tooltip(node: &ViewNode) -> String {
    node.at.as_ref().map_or_else(|| node.name.clone(), |at| format!("{} ({at})", node.name))
}

/// `text` as character data of XML, which Graphviz also reads in labels. XML has no way to write a control code.
pub(super) fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ if character.is_control() => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}
