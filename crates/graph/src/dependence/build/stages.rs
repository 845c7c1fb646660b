//! What crosses between stages, and what leaves the pipeline.

use seedance_ir::{Decorations, Module, Space};

use crate::dependence::{Edge, Fact, Graph, NodeId};
use crate::describe::block_of;
use crate::link::declared_globals;
use crate::{Link, Place};

/// Whether anything but the next of `modules` can see an output of `stage`.
pub(crate) fn is_external(modules: &[Module], stage: usize, output: Place) -> bool {
    let (module, global) = (&modules[stage], &modules[stage].globals[output.global]);
    let is_seen = |it: &Decorations| it.built_in.is_some() || it.xfb_offset.is_some();
    let members = block_of(module, global).filter(|_| output.member.is_none()).into_iter().flat_map(|it| &it.members);
    stage + 1 == modules.len() || output.decorations(module).chain(members.map(|it| &it.decorations)).any(is_seen)
}

pub(super) fn join(graph: &mut Graph, modules: &[Module], links: &[Link]) {
    for &Link { from, output, input } in links {
        let inputs: Vec<_> = graph.cells(from + 1, input).collect();
        if !inputs.is_empty() {
            let outputs = cells_of(graph, modules, from, output);
            for (&output, &input) in outputs.iter().flat_map(|output| inputs.iter().map(move |input| (output, input))) {
                graph.nodes.add_edge(output, input, Edge::Value(0));
            }
            let ty = plain_type(&modules[from], output);
            if ty.is_some() && ty == plain_type(&modules[from + 1], input) {
                graph.nodes[inputs[0]].fact = Fact::Unreached;
            }
        }
    }
    for (stage, module) in modules.iter().enumerate() {
        // What is declared or tagged has a node even if it is never accessed.
        for global in declared_globals(module) {
            let members = block_of(module, &module.globals[global]).into_iter().flat_map(|block| &block.members);
            let tagged = members.zip(0..).filter(|(member, _)| member.decorations.tag.is_some());
            for member in tagged.map(|(_, position)| Some(position)).chain([None]) {
                cells_of(graph, modules, stage, Place { global, member });
            }
        }
        let is_root = |place: Place| place.space(module) == Space::Output && is_external(modules, stage, place);
        graph
            .roots
            .extend(graph.stages[stage].cells.iter().filter(|&(&place, _)| is_root(place)).map(|(_, &cell)| cell));
    }
}

/// At least one cell.
fn cells_of(graph: &mut Graph, modules: &[Module], stage: usize, place: Place) -> Vec<NodeId> {
    if graph.cells(stage, place).next().is_none() {
        let cell = graph.add_cell(stage, &modules[stage], place);
        graph.stages[stage].cells.insert(place, cell);
    }
    graph.cells(stage, place).collect()
}

/// The type of a varying that is one number, vector or matrix, and that arrives as it was written.
fn plain_type(module: &Module, place: Place) -> Option<seedance_ir::Numeric> {
    let ty = module.globals[place.global].ty();
    let is_plain = module.types.as_array(ty).is_none() && place.decorations(module).all(|it| it.built_in.is_none());
    place.declaration(module).map_or(ty, |member| member.ty).as_numeric().filter(|_| is_plain)
}
