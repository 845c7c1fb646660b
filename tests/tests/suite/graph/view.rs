//! The graph as it is shown.

use seedance::Source;
use seedance::graph::{Graph, Node, NodeKind};
use seedance_tests::compiler;

use super::{HEADER, setting, source};

const LIT: &str = "
    layout(constant_id = 0) const bool FOG = false;
    [[semantic(ALBEDO)]] layout(binding = 0) uniform sampler2D base;
    layout(binding = 1) uniform sampler2D glow_map;
    layout(binding = 2) uniform Frame { float depth; int mode; } frame;
    layout(location = 0) in vec2 uv;
    layout(location = 1) in float height;
    layout(location = 0) out vec4 color;
    layout(location = 1) out vec4 bloom;
    vec4 doubled(vec4 v) { return v + v; }
    void main() {
        [[semantic(EMISSION)]] vec4 glow = texture(glow_map, uv);
        color = doubled(texture(base, uv));
        bloom = doubled(glow);
        if (height > 0.0) {
            if (FOG) { color *= exp(frame.depth); }
        }
    }";

fn graph(settings: &str) -> Graph {
    setting(settings).graph(&[source("a.frag", LIT)]).unwrap()
}

fn node<'a>(graph: &'a Graph, name: &str) -> Node<'a> {
    graph.nodes().find(|node| node.name() == name).unwrap_or_else(|| panic!("no `{name}` in {}", graph.to_json()))
}

fn outputs<'a>(graph: &'a Graph, name: &str) -> Vec<&'a str> {
    node(graph, name).outputs().map(Node::name).collect()
}

#[test]
fn outputs_are_told_apart_across_calls_of_one_function() {
    let graph = graph("");
    assert_eq!([outputs(&graph, "glow"), outputs(&graph, "base")], [["bloom"], ["color"]]);
    assert_eq!(outputs(&graph, "uv"), ["color", "bloom"]);
    assert_eq!([outputs(&graph, "height"), outputs(&graph, "FOG")], [["color"], ["color"]]);
    assert_eq!((node(&graph, "base").tag(), node(&graph, "base").kind()), (Some("ALBEDO"), NodeKind::Resource));
    assert!(graph.nodes().all(|node| !node.is_const() && !node.is_pruned()));
    assert!(graph.edges().all(|edge| !edge.is_prunable()));
    assert_eq!(graph.pruned().len(), 0);
}

#[test]
fn a_control_edge_from_a_constant_condition_is_prunable() {
    for (settings, reached) in [("FOG=true", &["color"][..]), ("FOG=false", &[])] {
        let graph = graph(settings);
        let control: Vec<_> = graph.edges().filter(|edge| edge.is_control() && edge.from().is_const()).collect();
        assert!(!control.is_empty() && control.iter().all(|edge| edge.is_prunable()));
        assert!(node(&graph, "FOG").is_const());
        assert_eq!([outputs(&graph, "height"), outputs(&graph, "frame.depth")], [reached; 2]);
    }
}

#[test]
fn what_is_set_cuts_off_what_fed_it() {
    let graph = graph("EMISSION=0 FOG=false");
    let state = |name| (node(&graph, name).is_const(), node(&graph, name).is_pruned());
    assert_eq!(["glow", "glow_map", "uv"].map(state), [(true, false), (false, true), (false, false)]);
    assert_eq!([outputs(&graph, "glow"), outputs(&graph, "uv")], [["bloom"], ["color"]]);
    let text = [HEADER, LIT].concat();
    let pruned: Vec<_> = graph.pruned().map(|place| &text[place.bytes()]).collect();
    assert_eq!(pruned[0], "texture(glow_map, uv)");
    assert!(pruned.len() == 2 && pruned[1].starts_with("if (height > 0.0)"), "{pruned:?}");
}

#[test]
fn dependence_crosses_stages_and_memory() {
    let vertex = "
        layout(location = 0) in vec2 at;
        layout(location = 0) out vec2 uv;
        layout(location = 1) out float height;
        vec2 kept;
        void keep() { kept = at; }
        void main() { keep(); uv = kept; height = 1.0; }";
    let graph = compiler().graph(&[source("a.vert", vertex), source("a.frag", LIT)]).unwrap();
    assert_eq!(outputs(&graph, "at"), ["uv", "color", "bloom"]);
    assert!(node(&graph, "height > 0.0").is_const());
}

#[test]
fn the_json_has_the_documented_fields() {
    let json: serde_json::Value = serde_json::from_str(&graph("EMISSION=1,0.5,0,1").to_json()).unwrap();
    let named = |name: &str| json["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name).unwrap();
    let (glow, map) = (named("glow"), named("glow_map"));
    assert_eq!([&glow["sem_tag"], &glow["value"], &glow["kind"]], ["EMISSION", "1,0.5,0,1", "value"]);
    assert!(glow["is_const"] == true && glow["at"].as_str().unwrap().starts_with("a.frag:14:"));
    assert!(glow["inputs"].as_array().unwrap().contains(&map["id"]));
    let edge = serde_json::json!({ "from": map["id"], "to": glow["id"], "kind": "semantic", "prunable": true });
    assert!(json["edges"].as_array().unwrap().contains(&edge));
}

#[test]
fn names_stay_text() {
    let text = "#version 450
        layout(location = 0) in float x;
        void main() { if (x < /* \"</text>&\\N \u{1} */ 1.0) discard; }";
    let graph = compiler().graph(&[Source::text("<a>\"&.frag", text)]).unwrap();
    let (svg, dot) = (graph.to_svg(), graph.to_dot());
    assert!(svg.contains("x &lt; /* &quot;&lt;/text&gt;&amp;\\N \u{fffd} */ 1.0"), "{svg}");
    assert!(dot.contains("x &lt; /* &quot;&lt;/text&gt;&amp;\\\\N \u{fffd} */ 1.0"), "{dot}");
    assert!([svg, dot].iter().all(|text| text.contains("&lt;a&gt;&quot;&amp;.frag:3:")));
    let json: serde_json::Value = serde_json::from_str(&graph.to_json()).unwrap();
    assert_eq!(json["nodes"][1]["name"], "x < /* \"</text>&\\N \u{1} */ 1.0");
}

#[test]
fn edges_grow_linearly_when_everything_depends_on_everything() {
    let edges = |count: usize| {
        let members: String = (0..count).map(|at| format!("float m{at};")).collect();
        let sum: String = (0..count).map(|at| format!("sum += m{at};")).collect();
        let tests: String = (0..count).map(|at| format!("if (sum == {at}.0) discard;")).collect();
        let text =
            format!("layout(binding = 0) uniform U {{ {members} }}; void main() {{ float sum = 0.0; {sum} {tests} }}");
        let graph = compiler().graph(&[source("a.frag", &text)]).unwrap();
        assert_eq!(outputs(&graph, "m0"), ["discard"]);
        graph.edges().len()
    };
    assert!(edges(600) < 600 * 70);
}
