//! The keys that `[project]` and each pipeline have in common.

use std::path::PathBuf;

use super::document::{Node, Parsed, Value};
use crate::{Compiler, Optimization, Validation, Warnings};

type Apply = fn(Compiler, &Node) -> Parsed<Compiler>;

const OPTIONS: &[(&str, Apply)] = &[
    ("target-env", |it, node| Ok(it.target_env(node.parsed("vulkan", "\"vulkan1.0\" to \"vulkan1.4\"")?))),
    ("target-spv", |it, node| Ok(it.spirv_version(node.parsed("spv", "\"spv1.0\" to \"spv1.6\"")?))),
    ("include", include),
    ("optimize", |it, node| Ok(it.optimization(optimization(node)?))),
    ("debug", |it, node| Ok(it.debug_info(node.bool()?))),
    ("std", |it, node| Ok(it.glsl_version(node.parsed("", "a version such as \"450\" or \"310es\"")?))),
    ("relaxed", |it, node| Ok(it.relaxed(node.bool()?))),
    ("auto-bind-uniforms", |it, node| Ok(it.auto_bind_uniforms(node.bool()?))),
    ("auto-map-locations", |it, node| Ok(it.auto_map_locations(node.bool()?))),
    ("preserve-bindings", |it, node| Ok(it.preserve_bindings(node.bool()?))),
    ("invert-y", |it, node| Ok(it.invert_y(node.bool()?))),
    ("nan-clamp", |it, node| Ok(it.nan_clamp(node.bool()?))),
    ("entry-point", |it, node| Ok(it.entry_point(node.text()?))),
    ("warnings", |it, node| Ok(it.warnings(node.one_of(WARNINGS)?))),
    ("validate", |it, node| Ok(it.validation(node.one_of(VALIDATIONS)?))),
];

const WARNINGS: [(&str, Warnings); 3] =
    [("report", Warnings::Report), ("ignore", Warnings::Ignore), ("deny", Warnings::Deny)];

const VALIDATIONS: [(&str, Validation); 3] =
    [("auto", Validation::IfAvailable), ("required", Validation::Required), ("off", Validation::Off)];

/// Applies `entry` of a table whose other keys are `others`.
pub(super) fn apply(compiler: &mut Compiler, entry: &Node, others: &[&'static str]) -> Parsed<()> {
    let unknown = || entry.unknown_key(others.iter().copied().chain(OPTIONS.iter().map(|&(key, _)| key)));
    let (_, apply) = OPTIONS.iter().find(|&&(key, _)| key == entry.key).ok_or_else(unknown)?;
    *compiler = apply(compiler.clone(), entry)?;
    Ok(())
}

/// A pipeline's folders are searched before the project's.
fn include(mut compiler: Compiler, node: &Node) -> Parsed<Compiler> {
    let folders = node.list()?.iter().map(|folder| folder.path().map(PathBuf::from));
    compiler.search.folders.splice(..0, folders.collect::<Parsed<Vec<_>>>()?);
    Ok(compiler)
}

fn optimization(node: &Node) -> Parsed<Optimization> {
    match node.value {
        Value::Bool(true) => Ok(Optimization::Speed),
        Value::Bool(false) => Ok(Optimization::None),
        _ => node.one_of([("speed", Optimization::Speed), ("size", Optimization::Size), ("none", Optimization::None)]),
    }
}
