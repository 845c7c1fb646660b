//! The tests' shaders, built instruction by instruction so that they do not depend on the compiler.

use rspirv::binary::Assemble;
use rspirv::dr::{Builder, Error, Operand};
use rspirv::spirv::{self, BuiltIn, Decoration, ExecutionMode, ExecutionModel, StorageClass, Word};
use seedance_vulkan::Shader;

/// A SPIR-V 1.4 module whose `main` is being written.
struct Module {
    b: Builder,
    globals: Vec<Word>,
    float: Word,
    vec4: Word,
    zero: Word,
}

impl Module {
    fn build(model: ExecutionModel, body: impl FnOnce(&mut Self) -> Result<(), Error>) -> Shader {
        Shader::new(&Self::words(model, body))
    }

    fn words(model: ExecutionModel, body: impl FnOnce(&mut Self) -> Result<(), Error>) -> Vec<u32> {
        let mut b = Builder::new();
        b.set_version(1, 4);
        b.capability(spirv::Capability::Shader);
        b.memory_model(spirv::AddressingModel::Logical, spirv::MemoryModel::GLSL450);
        let (void, float, uint) = (b.type_void(), b.type_float(32, None), b.type_int(32, 0));
        let (vec4, zero, signature) = (b.type_vector(float, 4), b.constant_bit32(uint, 0), b.type_function(void, []));
        let main = b.begin_function(void, None, spirv::FunctionControl::NONE, signature).unwrap();
        b.begin_block(None).unwrap();
        let mut module = Self { b, globals: Vec::new(), float, vec4, zero };
        body(&mut module).unwrap();
        let Self { mut b, globals, .. } = module;
        b.ret().and_then(|()| b.end_function()).unwrap();
        b.entry_point(model, main, "main", globals);
        match model {
            ExecutionModel::GLCompute => b.execution_mode(main, ExecutionMode::LocalSize, [1, 1, 1]),
            ExecutionModel::Fragment => b.execution_mode(main, ExecutionMode::OriginUpperLeft, []),
            _ => {}
        }
        b.module().assemble()
    }

    fn global(&mut self, class: StorageClass, ty: Word, decorations: &[(Decoration, u32)]) -> Word {
        let (pointer, id) = (self.b.type_pointer(None, class, ty), self.b.id());
        let variable = rspirv::dr::Instruction::new(spirv::Op::Variable, Some(pointer), Some(id), vec![class.into()]);
        self.b.module_mut().types_global_values.push(variable);
        for &(decoration, value) in decorations {
            self.b.decorate(id, decoration, [Operand::LiteralBit32(value)]);
        }
        self.globals.push(id);
        id
    }

    /// A pointer to the `vec4` that is a block's only member.
    fn block(&mut self, class: StorageClass, decorations: &[(Decoration, u32)]) -> Result<Word, Error> {
        let id = self.b.id();
        let block = self.b.type_struct_id(Some(id), [self.vec4]);
        self.b.decorate(block, Decoration::Block, []);
        self.b.member_decorate(block, 0, Decoration::Offset, [Operand::LiteralBit32(0)]);
        let variable = self.global(class, block, decorations);
        let pointer = self.b.type_pointer(None, class, self.vec4);
        self.b.access_chain(pointer, None, variable, [self.zero])
    }

    fn varying(&mut self, class: StorageClass, location: u32) -> Word {
        self.global(class, self.vec4, &[(Decoration::Location, location)])
    }

    fn load(&mut self, pointer: Word) -> Result<Word, Error> {
        self.b.load(self.vec4, None, pointer, None, [])
    }

    fn copy(&mut self, to: Word, from: Word) -> Result<(), Error> {
        let value = self.load(from)?;
        self.b.store(to, value, None, [])
    }
}

fn at(set: u32, binding: u32) -> [(Decoration, u32); 2] {
    [(Decoration::DescriptorSet, set), (Decoration::Binding, binding)]
}

/// `buffer(0, 0) += buffer(0, 0)`
pub(crate) fn double() -> Vec<u32> {
    Module::words(ExecutionModel::GLCompute, |m| {
        let buffer = m.block(StorageClass::StorageBuffer, &at(0, 0))?;
        let value = m.load(buffer)?;
        let sum = m.b.f_add(m.vec4, None, value, value)?;
        m.b.store(buffer, sum, None, [])
    })
}

/// `buffer(0, 0) = buffer(0, 0) * constant_id(7) + uniform(2, 3) + push_constant`; the constant's default is 1.
pub(crate) fn multiply_add() -> Shader {
    Module::build(ExecutionModel::GLCompute, |m| {
        let factor = m.b.spec_constant_bit32(m.float, 1f32.to_bits());
        m.b.decorate(factor, Decoration::SpecId, [Operand::LiteralBit32(7)]);
        let buffer = m.block(StorageClass::StorageBuffer, &at(0, 0))?;
        let old = m.load(buffer)?;
        let mut sum = m.b.vector_times_scalar(m.vec4, None, old, factor)?;
        for term in [m.block(StorageClass::Uniform, &at(2, 3))?, m.block(StorageClass::PushConstant, &[])?] {
            let term = m.load(term)?;
            sum = m.b.f_add(m.vec4, None, sum, term)?;
        }
        m.b.store(buffer, sum, None, [])
    })
}

/// `buffer(0, 0) = textureLod(sampler2DArray(0, 1), buffer(0, 0).xyz, buffer(0, 0).w)`
pub(crate) fn sample() -> Shader {
    Module::build(ExecutionModel::GLCompute, |m| {
        let image = m.b.type_image(m.float, spirv::Dim::Dim2D, 0, 1, 0, 1, spirv::ImageFormat::Unknown, None);
        let ty = m.b.type_sampled_image(image);
        let texture = m.global(StorageClass::UniformConstant, ty, &at(0, 1));
        let texture = m.b.load(ty, None, texture, None, [])?;
        let buffer = m.block(StorageClass::StorageBuffer, &at(0, 0))?;
        let place = m.load(buffer)?;
        let level = [Operand::IdRef(m.b.composite_extract(m.float, None, place, [3])?)];
        let texel = m.b.image_sample_explicit_lod(m.vec4, None, texture, place, spirv::ImageOperands::LOD, level)?;
        m.b.store(buffer, texel, None, [])
    })
}

/// Passes location 0 on as the position and location 1 as location 0.
pub(crate) fn vertex() -> Shader {
    Module::build(ExecutionModel::Vertex, |m| {
        let position = m.global(StorageClass::Output, m.vec4, &[(Decoration::BuiltIn, BuiltIn::Position as u32)]);
        for (location, output) in [(0, position), (1, m.varying(StorageClass::Output, 0))] {
            let input = m.varying(StorageClass::Input, location);
            m.copy(output, input)?;
        }
        Ok(())
    })
}

/// Writes its input to two targets.
pub(crate) fn fragment() -> Shader {
    Module::build(ExecutionModel::Fragment, |m| {
        let input = m.varying(StorageClass::Input, 0);
        (0..2).try_for_each(|location| {
            let output = m.varying(StorageClass::Output, location);
            m.copy(output, input)
        })
    })
}

/// Invalid: stores an integer to a `vec4`.
pub(crate) fn ill_typed() -> Shader {
    Module::build(ExecutionModel::GLCompute, |m| {
        let buffer = m.block(StorageClass::StorageBuffer, &at(0, 0))?;
        m.b.store(buffer, m.zero, None, [])
    })
}
