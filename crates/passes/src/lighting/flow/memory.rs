//! Which earlier writes a read may see.
//!
//! Each write to a place is a node that also depends on the previous one, so a read needs only the latest. No write
//! is taken to hide another.

use rustc_hash::FxHashMap;
use seedance_ir::{Decorations, Function, Global, GlobalId, Module, Op, Space, Value, ValueKind};

use super::Node;
use super::leaves::Path;
use crate::support::path;

/// Further places within one root count as the whole of it, which keeps a read's cost bounded.
const MAX_PLACES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::lighting) enum Root {
    Variable(Value),
    Global(GlobalId),
    /// Memory with no name of its own, such as the texels of images, or with several. Its parts are not told apart.
    Anywhere(Space),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::lighting) struct Place {
    pub(in crate::lighting) root: Root,
    pub(in crate::lighting) path: Path,
}

impl Place {
    pub(in crate::lighting) fn of_pointer(module: &Module, function: &Function, pointer: Value) -> Self {
        if let Some(texel) = function.producer(pointer).filter(|&inst| function[inst].op == Op::TexelPointer) {
            return Self::of_image(function, function.args(texel)[0]);
        }
        let (base, indices) = (function.root(pointer), path::to(function, pointer));
        if module.types.as_pointer(module.type_of(function, base)).is_some_and(|(space, _)| space == Space::RayState) {
            return Self::passed_by_reference(Space::RayState, base);
        }
        let root = match (base.kind(), function.producer(base).map(|inst| function[inst].op)) {
            (ValueKind::Global(global), _) if is_aliased(module, global) => {
                let Decorations { set, binding, .. } = module.globals[global].decorations;
                return Self {
                    root: Root::Anywhere(Space::Buffer),
                    path: Path::from_slice(&[set.or(Some(0)), binding]),
                };
            }
            (ValueKind::Global(global), _) if module.globals[global].space == Space::Device => {
                return Self { root: Root::Anywhere(Space::Device), path: Path::new() };
            }
            (ValueKind::Global(global), _) => Root::Global(global),
            (_, Some(Op::Variable(_))) => Root::Variable(base),
            _ => {
                let (space, _) = module.types.as_pointer(module.type_of(function, base)).expect("a pointer");
                return Self { root: Root::Anywhere(space), path: Path::new() };
            }
        };
        Self { root, path: indices.iter().map(|&index| module.integer_of(index).map(|index| index as u32)).collect() }
    }

    /// The texels of an image, given as a handle or a pointer to one. Those of a parameter may be any image's.
    pub(super) fn of_image(function: &Function, image: Value) -> Self {
        let load = function.producer(image).filter(|&inst| function[inst].op == Op::Load);
        Self::passed_by_reference(Space::Texel, function.root(load.map_or(image, |load| function.args(load)[0])))
    }

    /// What is behind a global, or behind a parameter, which may be any global.
    fn passed_by_reference(space: Space, root: Value) -> Self {
        let number = root.as_global().map(|global| seedance_source::Handle::index(global) as u32);
        Self { root: Root::Anywhere(space), path: Path::from_slice(&[number]) }
    }

    pub(super) fn joined(&self, rest: &Path) -> Self {
        let rest = if matches!(self.root, Root::Anywhere(_)) { &[] } else { &rest[..] };
        Self { root: self.root, path: self.path.iter().chain(rest).copied().collect() }
    }
}

/// Whether `global` is one of several buffer blocks that are declared at the same binding.
fn is_aliased(module: &Module, global: GlobalId) -> bool {
    let slot = |global: &Global| {
        let Decorations { set, binding, .. } = global.decorations;
        binding.filter(|_| global.space == Space::Buffer).map(|binding| (set.unwrap_or(0), binding))
    };
    let own = slot(&module.globals[global]);
    own.is_some() && module.globals.values().filter(|other| slot(other) == own).count() > 1
}

#[derive(Default)]
pub(super) struct Memory {
    latest: FxHashMap<Root, Vec<(Path, Node)>>,
    /// In the order of their first writes.
    roots: Vec<Root>,
}

impl Memory {
    /// Makes `node` the latest write to `place`, and returns the one that it follows.
    pub(super) fn write(&mut self, place: &Place, node: Node) -> Option<Node> {
        let places = self.latest.entry(place.root).or_default();
        if places.is_empty() {
            self.roots.push(place.root);
        }
        let path = if places.len() < MAX_PLACES { &place.path[..] } else { &[] };
        if let Some((_, latest)) = places.iter_mut().find(|(other, _)| other[..] == *path) {
            return Some(std::mem::replace(latest, node));
        }
        places.push((path.into(), node));
        None
    }

    /// The latest write to each place that may overlap `place`.
    pub(super) fn visible_at(&self, place: &Place) -> impl Iterator<Item = Node> {
        let may_meet = |(a, b): (&Option<u32>, &Option<u32>)| a.is_none() || b.is_none() || a == b;
        let places = self.latest.get(&place.root).into_iter().flatten();
        places.filter(move |(path, _)| path.iter().zip(&place.path).all(may_meet)).map(|&(_, node)| node)
    }

    /// The latest write to each place.
    pub(super) fn all(&self) -> impl Iterator<Item = (Place, Node)> {
        self.roots.iter().flat_map(|&root| {
            self.latest[&root].iter().map(move |(path, node)| (Place { root, path: path.clone() }, *node))
        })
    }
}
