//! What is shown for the name under the pointer.

use seedance_glsl::outline::Declaration;
use serde_json::{Value, json};

use super::{Query, markdown};
use crate::cursor::{self, Cursor};
use crate::index::{Index, Target};
use crate::protocol::Answer;

const MAX_OVERLOADS: usize = 12;

pub(crate) fn hover(query: &Query<'_>) -> Answer {
    let (string, offset) = (&query.text().string, query.offset()?);
    let Some(word) = cursor::identifier_at(string, offset) else { return Ok(Value::Null) };
    let index = query.index();
    let page = match (index.at(query.path, offset), &Cursor::new(string, word.bytes.start).before[..]) {
        (_, [.., attribute, open]) if (attribute.text, open.text) == ("semantic", "(") => Some(tag(index, word.text)),
        (Some(&(_, Target::Declared(position))), _) => Some(describe(index, &index.declarations()[position])),
        (Some(&(_, Target::Macro(position))), _) => {
            let found = &index.macros[position];
            Some(page(&[format!("#define {}", found.definition)], [index.comment(&found.place)]))
        }
        (None, [.., dot]) if dot.text == "." => None,
        (None, _) => index
            .declarations()
            .iter()
            .find(|it| it.span.is_none() && it.name == word.text)
            .map(|built_in| describe(index, built_in)),
    };
    Ok(page.map(|page| json!({ "contents": markdown(&page), "range": query.text().range(&word.bytes) })).into())
}

fn page<const N: usize>(code: &[String], paragraphs: [String; N]) -> String {
    let code = format!("```glsl\n{}\n```", code[..code.len().min(MAX_OVERLOADS)].join("\n"));
    paragraphs
        .iter()
        .map(|text| text.trim())
        .filter(|text| !text.is_empty())
        .fold(code, |page, text| page + "\n\n" + text)
}

fn describe(index: &Index, declaration: &Declaration) -> String {
    page(&declaration.labels, [documentation(index, declaration)])
}

pub(super) fn documentation(index: &Index, declaration: &Declaration) -> String {
    let comment = index.place(declaration.span).map(|place| index.comment(&place)).unwrap_or_default();
    format!("{comment}\n\n{}", declaration.facts).trim().to_owned()
}

/// The outputs that a semantic tag reaches in the chosen variant.
fn tag(index: &Index, name: &str) -> String {
    let context = &index.context;
    let Ok(graph) = context.specialized.as_ref().unwrap_or(&context.compiler).graph(&context.stages) else {
        return format!("The semantic tag `{name}`. What it reaches is known once the shader compiles.");
    };
    let tagged = graph.nodes().filter(|node| node.tag() == Some(name));
    let mut outputs: Vec<_> =
        tagged.flat_map(|node| node.outputs()).map(|output| format!("`{}`", output.name())).collect();
    outputs.sort();
    outputs.dedup();
    format!(
        "The semantic tag `{name}` reaches {}.",
        if outputs.is_empty() { "no output".to_owned() } else { outputs.join(", ") }
    )
}
