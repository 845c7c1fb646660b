//! The shader that a job runs: one that was just compiled, or a stage of a blob.

use std::ffi::CString;

use seedance::blob::{DescriptorType, Specialization, Variant};
use seedance::{Reflection, Shader, Stage};
use seedance_ir::{Module, Op};

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Code<'a> {
    reflection: &'a Reflection,
    words: &'a [u32],
    specialization: &'a [Specialization],
    /// A blob has none.
    module: Option<&'a Module>,
}

impl<'a> Code<'a> {
    pub(crate) fn compiled(shader: &'a Shader) -> Self {
        Self {
            reflection: shader.reflection(),
            words: shader.words(),
            specialization: &[],
            module: Some(shader.module()),
        }
    }

    pub(crate) fn of_variant(variant: Variant<'a>) -> Result<Self> {
        let shader = variant.shader(Stage::Fragment).or(variant.shader(Stage::Compute));
        let shader = shader.ok_or_else(|| Error::Setting("the pipeline has no fragment or compute shader".into()))?;
        let (reflection, words) = (shader.reflection(), shader.spirv());
        Ok(Self { reflection, words, specialization: variant.specialization(), module: None })
    }

    pub(crate) fn reflection(self) -> &'a Reflection {
        self.reflection
    }

    pub(crate) fn words(self) -> &'a [u32] {
        self.words
    }

    pub(crate) fn module(self) -> Result<&'a Module> {
        self.module.ok_or_else(|| Error::Setting("the interpreter does not run a stage of a blob".into()))
    }

    /// With `words` for its module.
    pub(crate) fn for_device(self, words: &[u32]) -> seedance_vulkan::Shader {
        let entry = CString::new(&*self.reflection.entry_point).expect("a name has no NUL");
        let shader = seedance_vulkan::Shader::new(words).entry(&entry);
        self.specialization.iter().fold(shader, |shader, &Specialization { id, value, .. }| {
            match value.scalar().size() {
                1 => shader.specialize(id, value.to_bits() as u8),
                2 => shader.specialize(id, value.to_bits() as u16),
                4 => shader.specialize(id, value.to_bits() as u32),
                _ => shader.specialize(id, value.to_bits()),
            }
        })
    }

    /// Reflection does not say which textures would then have to hold depths, or which samplers compare. Without the
    /// IR, any separate sampler is suspected in a module that has a depth image.
    pub(crate) fn compares_with_separate_sampler(self) -> bool {
        let Some(module) = self.module else {
            let mut bindings = self.reflection.bindings.iter();
            return bindings.any(|it| it.used && it.descriptor_type == DescriptorType::Sampler)
                && self.has_depth_image();
        };
        module.reachable_functions().into_iter().map(|id| &module.functions[id]).any(|function| {
            let combined = function.all_insts().into_iter().filter(|&inst| function[inst].op == Op::CombineSampler);
            let mut types = combined.map(|inst| module.type_of(function, function.result(inst)));
            types.any(|ty| module.types.as_image(ty).is_some_and(|image| image.shadow))
        })
    }

    fn has_depth_image(self) -> bool {
        const OP_TYPE_IMAGE: u32 = 25;
        let next = |rest: &&'a [u32]| rest.get((*rest.first()? as usize >> 16).max(1)..);
        std::iter::successors(self.words.get(5..), next)
            .any(|rest| matches!(rest, [first, _, _, _, 1, ..] if first & 0xffff == OP_TYPE_IMAGE))
    }
}
