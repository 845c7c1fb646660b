//! Quick fixes, and the choice of a variant.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Query;
use crate::protocol::{Answer, ErrorCode, Range};

/// Its one argument is a [`Choice`](crate::protocol::Choice).
pub(crate) const CHOOSE_VARIANT: &str = "seedance.chooseVariant";

pub(crate) struct Fix {
    pub(super) title: String,
    /// Where its diagnostic is shown.
    pub(super) at: Range,
    pub(super) diagnostic: Value,
    pub(super) edit: Value,
}

pub(crate) fn actions(query: &Query<'_>) -> Answer {
    let range = query.given.range.ok_or_else(|| ErrorCode::InvalidParams.because("missing field `range`"))?;
    let fixes = query
        .document
        .fixes
        .iter()
        .filter(|fix| fix.at.start.line <= range.end.line && range.start.line <= fix.at.end.line);
    let fixes = fixes.map(|fix| {
        let edit = json!({ "changes": { &query.document.uri: [fix.edit] } });
        json!({ "title": fix.title, "kind": "quickfix", "diagnostics": [fix.diagnostic], "edit": edit })
    });
    Ok(fixes.chain(if range.start.line == 0 { choices(query) } else { Vec::new() }).collect())
}

/// One action for each step away from the variant that is shown.
fn choices(query: &Query<'_>) -> Vec<Value> {
    let (project, shader) = (query.project(), query.document.includer.as_deref().unwrap_or(query.path));
    let Some((pipeline, shown)) = project.chosen(shader) else { return Vec::new() };
    let action = |title: String, choice| json!({ "title": title, "command": { "title": title, "command": CHOOSE_VARIANT, "arguments": [choice] } });
    let values: BTreeSet<_> = pipeline
        .variants()
        .flat_map(|variant| variant.values())
        .filter(|&value| shown.values().all(|own| own != value))
        .collect();
    let variants = values
        .into_iter()
        .map(|(axis, value)| action(format!("Show the variant {axis}={value}"), json!({ "variant": { axis: value } })));
    let pipelines = project.other_pipelines(shader, pipeline.name()).into_iter();
    variants
        .chain(pipelines.map(|name| action(format!("Show the pipeline {name}"), json!({ "pipeline": name }))))
        .collect()
}
