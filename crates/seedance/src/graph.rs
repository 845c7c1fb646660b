//! The lighting semantic graph of a shader or a pipeline.
//!
//! ```
//! use seedance::{Compiler, Source};
//!
//! let text = "#version 450
//!     #extension GL_SEEDANCE_lighting : require
//!     layout(binding = 0) uniform sampler2D glow_map;
//!     layout(location = 0) out vec4 color;
//!     void main() {
//!         [[semantic(EMISSION)]] vec4 glow = texture(glow_map, gl_FragCoord.xy);
//!         color = glow;
//!     }";
//! let sources = [Source::text("a.frag", text)];
//!
//! let graph = Compiler::new().graph(&sources)?;
//! let glow = graph.nodes().find(|node| node.tag() == Some("EMISSION")).unwrap();
//! assert_eq!(glow.outputs().map(|output| output.name()).collect::<Vec<_>>(), ["color"]);
//!
//! let graph = Compiler::new().set("EMISSION", "0").graph(&sources)?;
//! let pruned: Vec<_> = graph.pruned().map(|place| &text[place.bytes()]).collect();
//! assert_eq!(pruned, ["texture(glow_map, gl_FragCoord.xy)"]);
//! # Ok::<(), seedance::Error>(())
//! ```

use std::fmt;
use std::path::PathBuf;

use seedance_graph::set::Replaced;
use seedance_graph::view::{self, View, ViewEdge, ViewNode};

use crate::pipeline::{Checked, Remarks, Stages};
use crate::{Compiler, Diagnostic, Error, Location, Source, Stage, reflect};

impl Compiler {
    /// The lighting semantic graph of one shader, or of the stages of one pipeline, with what is [`set`](Self::set).
    pub fn graph(&self, sources: &[Source]) -> Result<Graph, Error> {
        let (view, remarks) = Stages::run(self, Checked::all(self, sources)?, |stages| {
            stages.specialize(Replaced::Shown)?;
            stages.link()?;
            let sources: Vec<_> = stages.sessions.iter().map(|session| &*session.sources).collect();
            Some(view::view(std::mem::take(&mut stages.modules), &sources, &stages.links, &self.settings))
        })?;
        Ok(Graph { view, remarks: Remarks::join(remarks) })
    }
}

/// What depends on what, and what pruning removes. See [the module](self) for an example.
#[derive(Clone, Debug)]
pub struct Graph {
    view: View,
    remarks: Remarks,
}

impl Graph {
    /// The nodes, in the order of the JSON.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'_>> {
        (0..self.view.graph.node_count()).map(|index| Node { view: &self.view, index })
    }

    /// The edges, in order of their targets.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge<'_>> {
        let node = |index| Node { view: &self.view, index };
        self.view.edges().map(move |(from, to, edge)| Edge { from: node(from), to: node(to), edge })
    }

    /// The expressions and statements that are never run or have no effect, by file and in order.
    pub fn pruned(&self) -> impl ExactSizeIterator<Item = Location<'_>> {
        self.view.pruned.iter().map(Location)
    }

    /// The graph as JSON, with lists of `nodes` and `edges`.
    pub fn to_json(&self) -> String {
        self.view.to_json()
    }

    /// The graph in the language of Graphviz.
    pub fn to_dot(&self) -> String {
        self.view.to_dot()
    }

    /// A picture of the graph.
    pub fn to_svg(&self) -> String {
        self.view.to_svg()
    }

    /// As [`Shader::warnings`](crate::Shader::warnings).
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.remarks.diagnostics
    }

    /// As [`Shader::included_files`](crate::Shader::included_files).
    pub fn included_files(&self) -> &[PathBuf] {
        &self.remarks.included_files
    }
}

/// What a [`Node`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NodeKind {
    /// A stage input.
    Input,
    /// A texture, a sampler or an image, or a member of a uniform, push-constant or storage block.
    Resource,
    /// A specialization constant.
    SpecializationConstant,
    /// A tagged variable, member of a struct, or result of a function.
    Value,
    /// What a branch, a loop or a choice between values depends on.
    Condition,
    /// A stage output, a store into a buffer or an image, or `discard`.
    Output,
    /// An unnamed value that very many nodes flow into.
    Junction,
}

/// A node of a [`Graph`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    view: &'a View,
    index: usize,
}

impl<'a> Node<'a> {
    fn data(self) -> &'a ViewNode {
        self.view.node(self.index)
    }

    /// Its position among [`Graph::nodes`].
    pub fn index(self) -> usize {
        self.index
    }

    /// The name in the source, or for a condition its text.
    pub fn name(self) -> &'a str {
        &self.data().name
    }

    /// What it stands for.
    pub fn kind(self) -> NodeKind {
        match self.data().kind {
            view::NodeKind::Input => NodeKind::Input,
            view::NodeKind::Resource => NodeKind::Resource,
            view::NodeKind::SpecializationConstant => NodeKind::SpecializationConstant,
            view::NodeKind::Value => NodeKind::Value,
            view::NodeKind::Condition => NodeKind::Condition,
            view::NodeKind::Output => NodeKind::Output,
            view::NodeKind::Junction => NodeKind::Junction,
        }
    }

    /// The stage that it is in.
    pub fn stage(self) -> Stage {
        reflect::stage(self.data().stage)
    }

    /// Its semantic tag.
    pub fn tag(self) -> Option<&'a str> {
        self.data().tag.as_deref()
    }

    /// Whether its value is known at compile time.
    pub fn is_const(self) -> bool {
        self.data().is_const
    }

    /// Whether pruning removes it.
    pub fn is_pruned(self) -> bool {
        self.data().is_pruned
    }

    /// Where it is declared or written.
    pub fn location(self) -> Option<Location<'a>> {
        self.data().at.as_ref().map(Location)
    }

    /// The outputs, in this stage and the later ones, that depend on it after pruning.
    pub fn outputs(self) -> impl ExactSizeIterator<Item = Node<'a>> {
        self.view.outputs_of(self.index).into_iter().map(move |index| Node { index, ..self })
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.data().fmt(f)
    }
}

/// An edge of a [`Graph`].
#[derive(Clone, Copy, Debug)]
pub struct Edge<'a> {
    from: Node<'a>,
    to: Node<'a>,
    edge: ViewEdge,
}

impl<'a> Edge<'a> {
    /// What is depended on.
    pub fn from(self) -> Node<'a> {
        self.from
    }

    /// What depends on it.
    pub fn to(self) -> Node<'a> {
        self.to
    }

    /// Whether a condition decides. Otherwise a value flows.
    pub fn is_control(self) -> bool {
        self.edge.is_control
    }

    /// Whether pruning removes the dependence.
    pub fn is_prunable(self) -> bool {
        self.edge.is_prunable
    }
}
