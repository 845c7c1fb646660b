//! Whether setting a name can change what a shader does.

use seedance_ir::{Module, Type};

use crate::Place;
use crate::dependence::{Graph, Subject};
use crate::describe::types_holding;
use crate::set::Targets;

/// False only if what `name` stands for reaches no output and no side effect, whatever else is set.
pub fn can_affect(module: &Module, name: &str) -> bool {
    let Targets { tag, constant_ids, members, .. } = Targets::find(module, name);
    // A specialization constant also sizes arrays and workgroups.
    if !constant_ids.is_empty() || tag.is_none() && members.is_empty() {
        return !constant_ids.is_empty();
    }
    let graph = Graph::build(std::slice::from_ref(module), &[]);
    let holds_tag = types_holding(module, |member| tag.is_some() && member.decorations.tag == tag);
    let type_of =
        |place: Place| -> Type { place.declaration(module).map_or(module.globals[place.global].ty(), |it| it.ty) };
    let is_target = |place: Place| {
        let is_named = members.iter().any(|(global, path)| *global == place.global && place.member == Some(path[0]));
        is_named || holds_tag[type_of(place)] || tag.is_some() && place.decorations(module).any(|it| it.tag == tag)
    };
    let slice = graph.slice();
    let is_tagged = |subject| matches!(subject, Some(Subject::Tagged { tag: it, .. }) if Some(it) == tag);
    graph.stages[0].cells.iter().any(|(&place, cell)| slice[cell.index()] && is_target(place))
        || graph.nodes.node_indices().any(|node| slice[node.index()] && is_tagged(graph.nodes[node].subject))
}
