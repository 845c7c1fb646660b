//! What the code does with each global.

use rustc_hash::{FxHashMap, FxHashSet};
use seedance_ir::{
    BuiltIn, Function, GlobalId, ImageAction, ImageOperands, Inst, InstFlags, Module, Op, Space, Value, Values,
};
use seedance_passes::support::path;
use seedance_source::{SideTable, Span};

/// The members that lead from a global to a part of it. Indices into arrays and vectors are left out.
pub(crate) type MemberPath = Vec<u32>;

#[derive(Clone, Default)]
pub(crate) struct Usage {
    /// Where the code first refers to it, if it does.
    pub(crate) first: Option<Span>,
    /// The same for each member of a struct that is reached directly.
    members: FxHashMap<u32, Span>,
    /// The same for the whole.
    whole: Option<Span>,
    pub(crate) is_read: bool,
    pub(crate) is_written: bool,
    pub(crate) atomics: FxHashSet<MemberPath>,
    /// It is an image or a sampler with which depths are compared.
    pub(crate) compares: bool,
}

impl Usage {
    pub(crate) fn first_of_member(&self, member: u32) -> Option<Span> {
        self.members.get(&member).copied().or(self.whole)
    }
}

#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) globals: SideTable<GlobalId, Usage>,
    pub(crate) first_precise: Option<Span>,
    pub(crate) writes_point_size: bool,
    /// Where a point first gets a size other than 1, which is the size that points have in WebGPU and Direct3D.
    pub(crate) first_point_size: Option<Span>,
    pub(crate) takes_derivatives: bool,
    pub(crate) clears_shared_memory: bool,
}

impl Survey {
    pub(crate) fn of(module: &Module) -> Self {
        let mut survey = Self::default();
        for function in module.reachable_functions().into_iter().map(|id| &module.functions[id]) {
            function.walk(function.body(), &mut |inst| survey.note(module, function, inst));
        }
        survey.clears_shared_memory = module.globals.iter().any(|(id, global)| {
            global.space == Space::Shared && global.initializer.is_some() && survey.globals[id].first.is_some()
        });
        survey
    }

    fn note(&mut self, module: &Module, function: &Function, inst: Inst) {
        let (op, span, args) = (function[inst].op, function[inst].span, function.args(inst));
        if function[inst].flags.contains(InstFlags::PRECISE) && matches!(op, Op::Math(_)) {
            self.first_precise.get_or_insert(span);
        }
        for global in args.iter().filter_map(|arg| arg.as_global()) {
            let usage = &mut self.globals[global];
            usage.first.get_or_insert(span);
            match args.get(1).filter(|_| op == Op::Access).and_then(|&index| module.integer_of(index)) {
                Some(member) => usage.members.entry(member as u32).or_insert(span),
                None => usage.whole.get_or_insert(span),
            };
        }
        match op {
            Op::Derivative(..) => self.takes_derivatives = true,
            Op::Store => self.note_store(module, function, inst),
            Op::Atomic(_) => {
                let is_texel = function.producer(args[0]).is_some_and(|it| function[it].op == Op::TexelPointer);
                if let Some(global) = function.root(args[0]).as_global() {
                    let members = if is_texel { Vec::new() } else { members_to(module, function, global, args[0]) };
                    self.globals[global].atomics.insert(members);
                }
            }
            Op::Image(op) => {
                self.takes_derivatives |= op.uses_derivatives();
                for global in descriptors(function, args[0]).into_iter().filter_map(|it| function.root(it).as_global())
                {
                    let usage = &mut self.globals[global];
                    usage.compares |= op.operands.contains(ImageOperands::REFERENCE);
                    usage.is_read |= op.action == ImageAction::Read;
                    usage.is_written |= op.action == ImageAction::Write;
                }
            }
            _ => {}
        }
    }

    fn note_store(&mut self, module: &Module, function: &Function, store: Inst) {
        let &[pointer, value] = function.args(store) else { return };
        let Some(id) = function.root(pointer).as_global() else { return };
        self.globals[id].is_written = true;
        let global = &module.globals[id];
        let member = module.types.as_struct(global.ty()).zip(path::to(function, pointer).first().copied());
        let member = member.and_then(|(block, index)| block.members.get(module.integer_of(index)? as usize));
        let is_one = value.as_constant().and_then(|constant| module.constants.as_float(constant)) == Some(1.0);
        if member.map_or(global.decorations, |it| it.decorations).built_in == Some(BuiltIn::PointSize) {
            self.writes_point_size = true;
            self.first_point_size = self.first_point_size.or((!is_one).then_some(function[store].span));
        }
    }
}

/// The pointers that `handle` was loaded from: an image's, and then a sampler's if it has one.
fn descriptors(function: &Function, handle: Value) -> Values {
    match function.producer(handle).map(|inst| (function[inst].op, function.args(inst))) {
        Some((Op::CombineSampler, parts)) => parts.iter().flat_map(|&part| descriptors(function, part)).collect(),
        Some((Op::Load, pointer)) => Values::from_slice(pointer),
        _ => Values::new(),
    }
}

fn members_to(module: &Module, function: &Function, global: GlobalId, pointer: Value) -> MemberPath {
    let (mut ty, mut members) = (module.globals[global].ty(), MemberPath::new());
    for index in path::to(function, pointer) {
        let position = module.integer_of(index).unwrap_or(0) as u32;
        members.extend(module.types.as_struct(ty).map(|_| position));
        ty = module.types.part(ty, position).expect("an index into a composite");
    }
    members
}
