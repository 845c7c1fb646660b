//! The source text that pruning removes.

use std::cmp::Reverse;

use seedance_ir::Module;
use seedance_source::{Location, SourceMap};

use crate::dependence::{Graph, Role};

/// A stretch of text is pruned if it holds the work of some node, and of none that counts in any call or stage.
pub(super) fn pruned(graph: &Graph, counts: &[bool], modules: &[Module], sources: &[&SourceMap]) -> Vec<Location> {
    let mut stretches = Vec::new();
    for (node, counts) in
        graph.nodes.node_weights().zip(counts.iter().copied()).filter(|(node, _)| !matches!(node.role, Role::Arm(_)))
    {
        let Some((function, inst)) = node.origin else { continue };
        let (map, span) = (sources[node.stage], modules[node.stage].functions[function][inst].span);
        if let Some((file, bytes)) = map.file_range(span).filter(|(_, bytes)| !bytes.is_empty()) {
            stretches.push((map.file(file).name(), bytes, counts, map, span));
        }
    }
    // Whatever lies inside a stretch comes after it.
    stretches.sort_by_key(|(file, bytes, counts, ..)| (*file, bytes.start, Reverse(bytes.end), *counts));

    let (mut removed, mut next_that_counts) = (Vec::<(&str, usize, &SourceMap, _)>::new(), None);
    for (file, bytes, counts, map, span) in stretches.into_iter().rev() {
        if counts {
            next_that_counts = Some((file, bytes.start));
        } else if next_that_counts.is_none_or(|(other, start)| other != file || start >= bytes.end) {
            while removed.pop_if(|(other, end, ..)| *other == file && *end <= bytes.end).is_some() {}
            removed.push((file, bytes.end, map, span));
        }
    }
    removed.into_iter().rev().filter_map(|(_, _, map, span)| map.resolve(span)).collect()
}
