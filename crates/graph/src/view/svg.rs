//! The graph as a picture that needs no other program.

use std::collections::BTreeMap;

use petgraph::Direction::Incoming;
use petgraph::graph::NodeIndex;

use super::layout::{Layout, Slot};
use super::style::{Look, edge_color, escaped, tooltip};
use super::{NodeKind, View, ViewNode, node_id};

/// The advance of a monospace font at 12 pixels.
const CHAR_WIDTH: f32 = 7.3;
const LINE_HEIGHT: f32 = 14.0;
const PADDING: f32 = 12.0;
const MARGIN: f32 = 24.0;
const HEADING: f32 = 28.0;
const ARROW: f32 = 7.0;

const LEGEND: &str = "rounded: input or output · pointed: condition · dashed: control · grey: pruned";

impl View {
    pub fn to_svg(&self) -> String {
        let looks: Vec<_> = self.graph.node_weights().map(Look::of).collect();
        let layout = Layout::new(self, &looks.iter().map(size_of).collect::<Vec<_>>());
        let width = layout.width.max(text_width(LEGEND)) + 2.0 * MARGIN;
        let height = layout.height + 2.0 * (MARGIN + HEADING);
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" \
             viewBox=\"0 0 {width:.0} {height:.0}\" font-family=\"monospace\" font-size=\"12\">\n\
             <rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n\
             <g transform=\"translate({MARGIN} {})\">\n",
            MARGIN + HEADING
        );
        svg += &self.stage_bands(&layout);
        svg += &self.lines(&layout);
        svg += "<g text-anchor=\"middle\">\n";
        for (index, (node, look)) in self.graph.node_weights().zip(&looks).enumerate() {
            let has_inputs = self.graph.neighbors_directed(NodeIndex::new(index), Incoming).next().is_some();
            svg += &draw_node(index, node, has_inputs, look, layout.slots[index]);
        }
        svg + &format!(
            "</g>\n<text y=\"{:.0}\" fill=\"#64748b\">{LEGEND}</text>\n</g>\n</svg>\n",
            layout.height + HEADING + 8.0
        )
    }

    fn stage_bands(&self, layout: &Layout) -> String {
        let mut bands = BTreeMap::new();
        for (node, slot) in self.graph.node_weights().zip(&layout.slots) {
            let (left, right) = bands.entry((node.stage as u8, node.stage.name())).or_insert((slot.x, slot.x));
            (*left, *right) = (slot.x.min(*left), (slot.x + slot.width).max(*right));
        }
        let band = |((_, name), (left, right)): ((u8, &str), (f32, f32))| {
            format!(
                "<rect x=\"{:.0}\" y=\"{:.0}\" width=\"{:.0}\" height=\"{:.0}\" rx=\"8\" fill=\"#f8fafc\" stroke=\"#e2e8f0\"/>\n\
                 <text x=\"{left:.0}\" y=\"-18\" font-weight=\"bold\" fill=\"#334155\">{name}</text>\n",
                left - PADDING,
                -HEADING - 10.0,
                right - left + 2.0 * PADDING,
                layout.height + HEADING + 10.0 + PADDING,
            )
        };
        bands.into_iter().map(band).collect()
    }

    /// Each edge up to the first stretch of lane that another has drawn. What is pruned lies beneath the rest.
    fn lines(&self, layout: &Layout) -> String {
        let (mut layers, mut is_drawn) = ([String::new(), String::new()], vec![false; layout.slots.len()]);
        for ((from, to, edge), &first_hop) in self.edges().zip(&layout.first_hops) {
            let layer = &mut layers[usize::from(!edge.is_prunable)];
            let dashes = if edge.is_control { " stroke-dasharray=\"4 3\"" } else { "" };
            let color = edge_color(self.node(from), self.node(to), edge);
            *layer += &format!(
                "<path d=\"{}\" stroke=\"{color}\"{dashes}/>\n",
                curve(layout.slots[from], layout.slots[first_hop])
            );

            let (mut hop, mut lane) = (first_hop, String::new());
            while let Some(&next) = layout.onward.get(&hop).filter(|_| !std::mem::replace(&mut is_drawn[hop], true)) {
                let Slot { x, y, width, .. } = layout.slots[hop];
                lane += &format!("M{x:.1} {y:.1}h{width:.1}{}", curve(layout.slots[hop], layout.slots[next]));
                hop = next;
            }
            if !lane.is_empty() {
                let color = edge_color(self.node(to), self.node(to), edge);
                *layer += &format!("<path d=\"{lane}\" stroke=\"{color}\" stroke-width=\"1.6\"/>\n");
            }
        }
        format!("<g fill=\"none\">\n{}</g>\n", layers.concat())
    }
}

fn text_width(text: &str) -> f32 {
    text.chars().count() as f32 * CHAR_WIDTH
}

fn size_of(look: &Look) -> (f32, f32) {
    let lines = if look.detail.is_empty() { 1.0 } else { 2.0 };
    (text_width(&look.title).max(text_width(&look.detail)) + 2.0 * PADDING, lines * LINE_HEIGHT + 8.0)
}

/// From the right of one slot to the left of another. One that leads back swings out further.
fn curve(from: Slot, to: Slot) -> String {
    let (start, end) = (from.x + from.width, to.x);
    let (pull, rise) = if end > start { ((end - start) / 2.0, 0.0) } else { (70.0, 40.0) };
    format!(
        "M{start:.1} {:.1}C{:.1} {:.1} {:.1} {:.1} {end:.1} {:.1}",
        from.y,
        start + pull,
        from.y - rise,
        end - pull,
        to.y - rise,
        to.y
    )
}

fn draw_node(
    index: usize,
    node: &ViewNode,
    has_inputs: bool,
    look: &Look,
    Slot { x, y, width, height, .. }: Slot,
) -> String {
    let (top, half, Look { fill, outline, text, .. }) = (y - height / 2.0, height / 2.0, look);
    let shape = match node.kind {
        NodeKind::Condition => {
            format!("path d=\"M{x:.1} {y:.1}l8 -{half}h{0:.1}l8 {half}l-8 {half}h-{0:.1}z\"", width - 16.0)
        }
        kind => {
            let radius = if matches!(kind, NodeKind::Input | NodeKind::Output) { 11 } else { 2 };
            format!("rect x=\"{x:.1}\" y=\"{top:.1}\" width=\"{width:.1}\" height=\"{height}\" rx=\"{radius}\"")
        }
    };
    let mut svg = format!("<g id=\"{}\"><title>{}</title>", node_id(index), escaped(&tooltip(node)));
    svg += &format!("<{shape} fill=\"{fill}\" stroke=\"{outline}\"/>");
    if has_inputs {
        svg += &format!("<path d=\"M{x:.1} {y:.1}l-{ARROW} -3.5v7z\" fill=\"{outline}\"/>");
    }
    for (line, (words, weight)) in [(&look.title, ""), (&look.detail, " font-weight=\"bold\"")].into_iter().enumerate()
    {
        if !words.is_empty() {
            let (middle, baseline) = (x + width / 2.0, top + 1.0 + (line + 1) as f32 * LINE_HEIGHT);
            svg += &format!(
                "<text x=\"{middle:.1}\" y=\"{baseline:.1}\" fill=\"{text}\"{weight}>{}</text>",
                escaped(words)
            );
        }
    }
    svg + "</g>\n"
}
