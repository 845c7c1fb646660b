//! The formats of storage images. A parameter cannot name one in GLSL and must have one in SPIR-V, so a function that
//! takes images is copied for each set of formats that it is called with.

use rustc_hash::FxHashMap;
use seedance_ir::{Function, FunctionId, ImageFormat, ImageType, ImageUse, Op, Space, Type, Value};
use seedance_source::Span;

use crate::checker::{Checked, Checker};
use crate::codes;

const MAX_COPIES: usize = 4096;

/// The function for a callee and the types of its arguments.
type Copies = FxHashMap<(FunctionId, Vec<Type>), FunctionId>;

impl Checker<'_> {
    pub(crate) fn check_atomic_format(&mut self, image: ImageType, span: Span) -> Checked<()> {
        match image.usage {
            ImageUse::Storage(
                ImageFormat::R32i | ImageFormat::R32ui | ImageFormat::R32f | ImageFormat::R64i | ImageFormat::R64ui,
            ) => Ok(()),
            _ => self.fail(codes::BAD_ARGUMENT.at(
                span,
                "an atomic operation needs an image in the format `r32i`, `r32ui`, `r32f`, `r64i` or `r64ui`",
            )),
        }
    }

    pub(crate) fn pass_formats_to_callees(&mut self) -> Checked<()> {
        let (mut pending, mut copies) = (vec![self.module.entry.function], Copies::default());
        let limit = self.module.functions.len() + MAX_COPIES;
        while let Some(id) = pending.pop() {
            let mut function = std::mem::take(&mut self.module.functions[id]);
            let outcome = self.follow_formats(&mut function, &mut copies, &mut pending);
            if self.module.functions.len() > limit {
                let message =
                    format!("functions that take images may be copied at most {MAX_COPIES} times, for their formats");
                return self.fail(codes::LIMIT.at(function.span, message));
            }
            self.module.functions[id] = function;
            outcome?;
        }
        Ok(())
    }

    /// Carries the types of the parameters through the body, and on to the callees.
    fn follow_formats(
        &mut self,
        function: &mut Function,
        copies: &mut Copies,
        pending: &mut Vec<FunctionId>,
    ) -> Checked<()> {
        for inst in function.all_insts() {
            let types: Vec<_> = function.args(inst).iter().map(|&arg| self.module.type_of(function, arg)).collect();
            let handle = types
                .first()
                .and_then(|&ty| self.module.types.as_pointer(ty))
                .filter(|&(space, _)| space == Space::Handle);
            match (function[inst].op, handle) {
                (Op::Call(callee), _) => {
                    let copy = copies.entry((callee, types)).or_insert_with_key(|(_, types)| {
                        pending.push(self.with_parameter_types(callee, types));
                        pending[pending.len() - 1]
                    });
                    function[inst].op = Op::Call(*copy);
                }
                (Op::Load, Some((_, pointee))) => retype(function, function.result(inst), pointee),
                (Op::Access, Some((space, array))) => {
                    let element = types[1..].iter().fold(array, |ty, _| self.module.types.part(ty, 0).unwrap_or(ty));
                    retype(function, function.result(inst), self.module.types.pointer(space, element));
                }
                (Op::TexelPointer, Some((_, image))) => {
                    self.module
                        .types
                        .as_image(image)
                        .map_or(Ok(()), |image| self.check_atomic_format(image, function[inst].span))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn with_parameter_types(&mut self, id: FunctionId, types: &[Type]) -> FunctionId {
        let original = &self.module.functions[id];
        let params = original.params(original.body()).to_vec();
        let is_image =
            |&ty: &Type| self.module.types.as_pointer(ty).is_some_and(|(_, pointee)| self.is_storage_image(pointee));
        if !types.iter().any(is_image) {
            return id;
        }
        let mut copy = original.clone();
        params.into_iter().zip(types).for_each(|(param, &ty)| retype(&mut copy, param, ty));
        self.module.functions.push(copy)
    }
}

fn retype(function: &mut Function, value: Value, ty: Type) {
    if let Some(local) = value.as_local() {
        function.set_local_type(local, ty);
    }
}
