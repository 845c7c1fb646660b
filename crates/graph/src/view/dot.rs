//! The graph in Graphviz's language.

use std::collections::BTreeMap;

use super::style::{Look, edge_color, escaped, tooltip};
use super::{NodeKind, View, node_id};

/// The inside of a quoted string, where a backslash would start an escape.
fn quoted(text: &str) -> String {
    escaped(text).replace('\\', "\\\\")
}

impl View {
    pub fn to_dot(&self) -> String {
        let mut dot = "digraph lighting {\n  rankdir=LR\n  node [fontname=\"monospace\", fontsize=11]\n".to_owned();
        let mut stages = BTreeMap::<_, String>::new();
        for (index, node) in self.graph.node_weights().enumerate() {
            let Look { fill, outline, text, title, detail } = Look::of(node);
            let label =
                [title, detail].iter().filter(|line| !line.is_empty()).map(|line| quoted(line)).collect::<Vec<_>>();
            let (shape, style) = match node.kind {
                NodeKind::Condition => ("hexagon", "filled"),
                NodeKind::Input | NodeKind::Output => ("box", "filled,rounded"),
                _ => ("box", "filled"),
            };
            *stages.entry((node.stage as u8, node.stage.name())).or_default() += &format!(
                "    {} [label=\"{}\", tooltip=\"{}\", shape={shape}, style=\"{style}\", fillcolor=\"{fill}\", \
                 color=\"{outline}\", fontcolor=\"{text}\"]\n",
                node_id(index),
                label.join("\\n"),
                quoted(&tooltip(node)),
            );
        }
        for ((_, stage), nodes) in stages {
            dot += &format!("  subgraph cluster_{stage} {{\n    label=\"{stage}\"\n{nodes}  }}\n");
        }
        for (from, to, edge) in self.edges() {
            let (color, style) =
                (edge_color(self.node(from), self.node(to), edge), if edge.is_control { "dashed" } else { "solid" });
            dot += &format!("  {} -> {} [color=\"{color}\", style={style}]\n", node_id(from), node_id(to));
        }
        dot + "}\n"
    }
}
