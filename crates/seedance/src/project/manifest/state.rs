//! A pipeline's `state`.

use seedance_blob::{ColorTarget, Format, State};
use seedance_source::Diagnostics;

use super::document::{Node, Parsed, Value};
use crate::project::codes;

type Apply = fn(&mut State, &Node) -> Parsed<()>;

const FIELDS: &[(&str, Apply)] = &[
    ("topology", |state, node| node.named().map(|it| state.topology = it)),
    ("primitive-restart", |state, node| node.bool().map(|it| state.primitive_restart = it)),
    ("patch-control-points", |state, node| node.parsed("", "a count").map(|it| state.patch_control_points = it)),
    ("polygon-mode", |state, node| node.named().map(|it| state.polygon_mode = it)),
    ("cull", |state, node| node.named().map(|it| state.cull = it)),
    ("front-face", |state, node| node.named().map(|it| state.front_face = it)),
    ("samples", |state, node| node.named().map(|it| state.samples = it)),
    ("alpha-to-coverage", |state, node| node.bool().map(|it| state.alpha_to_coverage = it)),
    ("color", |state, node| node.list()?.iter().map(target).collect::<Parsed<_>>().map(|it| state.color = it)),
    ("depth", |state, node| node.named().map(|it| state.depth = Some(it))),
    ("depth-test", |state, node| node.bool().map(|it| state.depth_test = it)),
    ("depth-write", |state, node| node.bool().map(|it| state.depth_write = it)),
    ("depth-compare", |state, node| node.named().map(|it| state.depth_compare = it)),
];

pub(super) fn read(state: &mut State, table: &Node, diagnostics: &mut Diagnostics) -> Parsed<()> {
    table.each_entry(diagnostics, |entry, _| {
        let unknown = || entry.unknown_key(FIELDS.iter().map(|&(key, _)| key));
        let (_, apply) = FIELDS.iter().find(|&&(key, _)| key == entry.key).ok_or_else(unknown)?;
        let mut changed = state.clone();
        apply(&mut changed, entry)?;
        if let Some(fault) = changed.fault() {
            return Err(codes::BAD_VALUE.at(entry.span, fault));
        }
        *state = changed;
        Ok(())
    })
}

/// `"rgba8"`, or `{ format = "rgba8", blend = "alpha" }`.
fn target(node: &Node) -> Parsed<ColorTarget> {
    let Value::Table(entries) = &node.value else { return node.named::<Format>().map(ColorTarget::from) };
    let (mut format, mut blend) = Default::default();
    for entry in entries {
        match entry.key.as_str() {
            "format" => format = Some(entry.named::<Format>()?),
            "blend" => blend = entry.named()?,
            _ => return Err(entry.unknown_key(["format", "blend"])),
        }
    }
    let mut target = ColorTarget::from(format.ok_or_else(|| node.expected("a `format`"))?);
    target.blend = blend;
    Ok(target)
}
