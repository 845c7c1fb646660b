//! Descriptor heaps. Each is one variable without a type, which an access sees as an array of the descriptor it wants.
//!
//! A function cannot know whether its image comes from a heap, so where any may, all pointers to handles that are
//! computed or passed have no type.

use rustc_hash::FxHashMap;
use seedance_ir::{Global, GlobalId, Module, Space, Type, TypeKind, Value};
use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};

use super::form::Form;
use super::function::{FunctionWriter, Slot};
use super::{Id, Writer};

#[derive(Default)]
pub(super) struct Heaps {
    holds_handles: bool,
    variables: FxHashMap<BuiltIn, Id>,
    /// For each array on a heap, the type that the heap is seen as.
    views: FxHashMap<GlobalId, Id>,
}

impl Heaps {
    pub(super) fn new(module: &Module) -> Self {
        let is_of_handles = |global: &Global| global.space == Space::Handle && global.is_in_heap();
        let holds_handles = module.globals.values().any(is_of_handles)
            && module
                .used_globals(&module.reachable_functions())
                .into_iter()
                .any(|id| is_of_handles(&module.globals[id]));
        Self { holds_handles, ..Self::default() }
    }

    pub(super) fn has_untyped_pointers(&self, space: Space) -> bool {
        self.holds_handles && matches!(space, Space::Handle | Space::Texel)
    }
}

impl Writer<'_> {
    pub(super) fn untyped_pointer(&mut self, space: Space) -> Id {
        self.require(Capability::UntypedPointersKHR);
        self.intern(Op::TypeUntypedPointerKHR, None, &[self.storage_class(space) as u32])
    }

    fn heap(&mut self, built_in: BuiltIn) -> Id {
        self.heaps.variables.get(&built_in).copied().unwrap_or_else(|| {
            self.require(Capability::DescriptorHeapEXT);
            let pointer = self.untyped_pointer(Space::Handle);
            let id = self.declare(Op::UntypedVariableKHR, Some(pointer), &[StorageClass::UniformConstant as u32]);
            self.decorate(id, Decoration::BuiltIn, &[built_in as u32]);
            self.interface.push(id);
            self.heaps.variables.insert(built_in, id);
            id
        })
    }

    fn view_of_heap(&mut self, array: GlobalId, element: Type) -> Id {
        self.heaps.views.get(&array).copied().unwrap_or_else(|| {
            let global = &self.module.globals[array];
            self.require_narrow_storage(global.space, element);
            let descriptor = match global.space {
                Space::Handle => self.ty(element),
                space => self.intern(Op::TypeBufferEXT, None, &[self.storage_class(space) as u32]),
            };
            let uint = self.ty(Type::U32);
            let stride = match global.decorations.descriptor_stride {
                Some(stride) => self.uint(stride),
                None => self.intern(Op::ConstantSizeOfEXT, Some(uint), &[descriptor]),
            };
            let id = self.declare(Op::TypeRuntimeArray, None, &[descriptor]);
            self.annotations.inst(Op::DecorateId, &[id, Decoration::ArrayStrideIdEXT as u32, stride], &[]);
            self.heaps.views.insert(array, id);
            id
        })
    }
}

impl FunctionWriter<'_, '_> {
    /// A pointer to the handle or the block at `index` in an array that lies on a heap.
    pub(super) fn element_of_heap(&mut self, array: GlobalId, index: Value, non_uniform: bool) -> Slot {
        let (index, writer) = (self.id(index), &mut *self.writer);
        let (global, form) = (&writer.module.globals[array], Form::of_global(writer.module, array));
        let element = writer.module.types.innermost(global.ty());
        let is_sampler = matches!(writer.module.types.kind(element), TypeKind::Sampler { .. });
        let heap = writer.heap(if is_sampler { BuiltIn::SamplerHeapEXT } else { BuiltIn::ResourceHeapEXT });
        let (pointer, view) = (writer.untyped_pointer(Space::Handle), writer.view_of_heap(array, element));
        let mut id = writer.op(Op::UntypedAccessChainKHR, pointer, &[view, heap, index]);
        if global.space != Space::Handle {
            let pointer = writer.pointer_type(global.space, element, form);
            id = writer.op(Op::BufferPointerEXT, pointer, &[id]);
        }
        Slot { id, form, non_uniform }
    }

    /// The id of an argument. A parameter that points at a handle may have no type, where a global has one.
    pub(super) fn argument(&mut self, arg: Value) -> Id {
        let Some(global) = arg.as_global().map(|id| &self.writer.module.globals[id]) else { return self.id(arg) };
        if global.is_in_heap() {
            let message = "an array on a descriptor heap cannot be passed to a function";
            self.writer.fail(crate::codes::NOT_EXPRESSIBLE.at(self.writer.span, message).help("pass one element"));
        }
        if !self.writer.heaps.has_untyped_pointers(global.space) {
            return self.id(arg);
        }
        let (pointer, operands) =
            (self.writer.untyped_pointer(global.space), [self.writer.ty(global.ty()), self.id(arg)]);
        self.writer.op(Op::UntypedAccessChainKHR, pointer, &operands)
    }
}
