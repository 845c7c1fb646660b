//! The overloads of the call that the cursor is in.

use seedance_glsl::outline::Kind;
use serde_json::{Value, json};

use super::hover::documentation;
use super::{Query, markdown};
use crate::cursor::Cursor;
use crate::protocol::Answer;

pub(crate) fn signature_help(query: &Query<'_>) -> Answer {
    let (cursor, index) = (Cursor::new(&query.text().string, query.offset()?), query.index());
    let Some((name, argument)) = cursor.call().filter(|_| !cursor.is_in_comment) else { return Ok(Value::Null) };
    let mut signatures = Vec::new();
    for found in
        index.macros.iter().filter(|it| it.name == name.text && it.definition[it.name.len()..].starts_with('('))
    {
        signatures.extend(
            found.definition.split_inclusive(')').next().map(|label| (label.to_owned(), index.comment(&found.place))),
        );
    }
    for declaration in index.declarations().iter().filter(|it| it.name == name.text) {
        let shapes = &index.survey.outline.shapes;
        let members = declaration
            .ty
            .filter(|_| declaration.kind == Kind::Type)
            .map(|ty| &shapes[&ty].members)
            .filter(|members| !members.is_empty());
        let labels = match members {
            Some(members) => {
                let members: Vec<_> = members.iter().map(|(name, ty)| format!("{} {name}", shapes[ty].name)).collect();
                vec![format!("{}({})", name.text, members.join(", "))]
            }
            None if declaration.kind == Kind::Function => declaration.labels.clone(),
            None => continue,
        };
        signatures.extend(labels.into_iter().map(|label| (label, documentation(index, declaration))));
    }
    let active = signatures.iter().position(|(label, _)| parameters(label).len() > argument).unwrap_or(0);
    let signatures: Vec<_> = (signatures.iter())
        .map(
            |(label, text)| json!({ "label": label, "documentation": markdown(text), "parameters": parameters(label) }),
        )
        .collect();
    Ok((!signatures.is_empty())
        .then(|| json!({ "signatures": signatures, "activeSignature": active, "activeParameter": argument }))
        .into())
}

/// Each by its offsets in the label, since two may read alike.
fn parameters(label: &str) -> Vec<Value> {
    let Some((head, list)) =
        label.strip_suffix(')').and_then(|label| label.split_once('(')).filter(|(_, list)| !list.is_empty())
    else {
        return Vec::new();
    };
    let mut next = head.len() + 1;
    let parameter = |text: &str| {
        let start = next + text.len() - text.trim_start().len();
        next += text.len() + 1;
        json!({ "label": [start, start + text.trim().len()] })
    };
    list.split(',').map(parameter).collect()
}
