//! What can be typed at the cursor.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use rustc_hash::FxHashSet;
use seedance::editor;
use seedance_glsl::outline::{Declaration, Kind, Shape};
use seedance_grammar::{Extension, TokenKind};
use seedance_ir::{Scalar, Type};
use serde_json::{Value, json};

use super::hover::documentation;
use super::{Query, markdown};
use crate::cursor::{Cursor, Word, before_opening};
use crate::index::Index;
use crate::protocol::Answer;

/// The protocol's `CompletionItemKind`.
#[derive(Clone, Copy)]
enum Icon {
    Method = 2,
    Function = 3,
    Field = 5,
    Variable = 6,
    Module = 9,
    Keyword = 14,
    File = 17,
    Folder = 19,
    Constant = 21,
    Struct = 22,
}

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "break", "buffer", "case", "const", "continue", "default", "discard", "do", "else", "false", "flat", "for", "highp",
    "if", "in", "inout", "layout", "mediump", "out", "precise", "readonly", "return", "shared", "struct", "switch",
    "true", "uniform", "void", "while", "writeonly",
];

/// How far back a chain such as `a.b[i].c` is followed.
const MAX_STEPS: usize = 64;

fn item(label: &str, icon: Icon, detail: &str) -> Value {
    json!({ "label": label, "kind": icon as u8, "detail": detail })
}

pub(crate) fn completion(query: &Query<'_>) -> Answer {
    let cursor = Cursor::new(&query.text().string, query.offset()?);
    let directive = cursor.line.trim_start().strip_prefix('#').map(str::trim_start);
    let after = |word| directive?.strip_prefix(word).map(str::trim_start);
    let is_triggered = matches!(query.given.context["triggerCharacter"].as_str(), Some("\"" | "<" | "/"));
    Ok(Value::Array(match (after("include"), &cursor.before[..]) {
        (Some(typed), _) => files(query, typed),
        _ if cursor.is_in_comment || is_triggered => Vec::new(),
        _ if after("extension").is_some() => {
            Extension::ALL.iter().map(|it| item(it.name(), Icon::Module, "")).collect()
        }
        (_, [receiver @ .., dot]) if dot.text == "." => {
            let index = query.index();
            let ty = type_of(index, &index.visible(query.path, Some(dot)), receiver, MAX_STEPS);
            ty.and_then(|ty| index.survey.outline.shapes.get(&ty))
                .map(|shape| members(index, shape))
                .unwrap_or_default()
        }
        (_, [.., number]) if number.kind == TokenKind::Number && cursor.line.ends_with(number.text) => Vec::new(),
        _ => names(query, &cursor),
    }))
}

fn names(query: &Query<'_>, cursor: &Cursor<'_>) -> Vec<Value> {
    let (index, mut seen) = (query.index(), FxHashSet::default());
    let declared = index
        .visible(query.path, cursor.before.last())
        .into_iter()
        .filter(|it| it.kind != Kind::Block && seen.insert(&it.name));
    let describe = |declaration: &Declaration| {
        let icon = match declaration.kind {
            Kind::Function => Icon::Function,
            Kind::Constant => Icon::Constant,
            Kind::Type | Kind::Block => Icon::Struct,
            Kind::Variable | Kind::Parameter | Kind::Member => Icon::Variable,
        };
        let mut item = item(&declaration.name, icon, &declaration.labels[0]);
        item["documentation"] = markdown(&documentation(index, declaration));
        item
    };
    let mut items: Vec<_> = declared.map(describe).collect();
    items.extend(
        index.macros.iter().filter(|it| seen.insert(&it.name)).map(|it| item(&it.name, Icon::Constant, &it.definition)),
    );
    items.extend(KEYWORDS.iter().map(|keyword| item(keyword, Icon::Keyword, "")));
    items
}

/// The type of the postfix expression that `words` end in.
fn type_of(index: &Index, visible: &[&Declaration], words: &[Word<'_>], steps: usize) -> Option<Type> {
    let (shapes, steps) = (&index.survey.outline.shapes, steps.checked_sub(1)?);
    let shape_of = |words| shapes.get(&type_of(index, visible, words, steps)?);
    let named = |name: &Word<'_>| visible.iter().find(|it| it.name == name.text);
    match words {
        [.., close] if close.text == "]" => shape_of(before_opening(words)?)?.element,
        [inner @ .., close] if close.text == ")" => match before_opening(words)?.last().and_then(named) {
            // What a built-in gives depends on its arguments. The most that it can have is four lanes.
            Some(callee) => callee.ty.or(callee.span.is_none().then_some(Type::vector(Scalar::F32, 4))),
            None => type_of(index, visible, inner, steps),
        },
        [base @ .., dot, field] if dot.text == "." => {
            let (whole, lanes) = (type_of(index, visible, base, steps)?, field.text.len());
            let member = shapes.get(&whole)?.members.iter().find(|(name, _)| name == field.text).map(|&(_, ty)| ty);
            member.or_else(|| whole.component().filter(|_| lanes <= 4).map(|scalar| Type::vector(scalar, lanes as u8)))
        }
        [.., name] => named(name)?.ty,
        [] => None,
    }
}

fn members(index: &Index, shape: &Shape) -> Vec<Value> {
    let shapes = &index.survey.outline.shapes;
    let mut items: Vec<_> = shape.members.iter().map(|(name, ty)| item(name, Icon::Field, &shapes[ty].name)).collect();
    for letters in ["xyzw", "rgba", "stpq"].map(|set| &set[..shape.lanes.into()]) {
        let swizzles = (0..letters.len())
            .map(|lane| &letters[lane..=lane])
            .chain((2..=letters.len()).map(|count| &letters[..count]));
        items.extend(swizzles.map(|swizzle| item(swizzle, Icon::Field, "")));
    }
    items.extend(shape.element.map(|_| item("length", Icon::Method, "int length()")));
    items
}

/// What the folders hold that an `#include` which starts as `typed` is looked for in.
fn files(query: &Query<'_>, typed: &str) -> Vec<Value> {
    let Some(name) = typed.strip_prefix(['"', '<']).filter(|name| !name.contains(['"', '>'])) else {
        return Vec::new();
    };
    let (folder, compiler) =
        (&name[..name.rfind('/').map_or(0, |slash| slash + 1)], query.project().context().compiler);
    let beside = query.path.parent().filter(|_| typed.starts_with('"'));
    let mut found = BTreeMap::new();
    for root in beside.into_iter().chain(editor::include_folders(&compiler).iter().map(AsRef::<Path>::as_ref)) {
        for entry in
            fs::read_dir(root.join(folder)).into_iter().flatten().flatten().filter(|entry| entry.path() != query.path)
        {
            found.insert(
                entry.file_name().to_string_lossy().into_owned(),
                if entry.path().is_dir() { Icon::Folder } else { Icon::File },
            );
        }
    }
    for rest in seedance_std::FILES.iter().filter_map(|file| file.name.strip_prefix(folder)) {
        let (name, icon) = rest.split_once('/').map_or((rest, Icon::File), |(name, _)| (name, Icon::Folder));
        found.insert(name.to_owned(), icon);
    }
    found.into_iter().filter(|(name, _)| !name.starts_with('.')).map(|(name, icon)| item(&name, icon, "")).collect()
}
