//! Modules, reflections and blobs to test with.

use rspirv::binary::Assemble;
use rspirv::dr::{Builder, Operand};
use rspirv::spirv;
use seedance_blob::*;

/// A made-up module: a chain of `length` steps with a switch on each width of integer at its end.
#[derive(Clone, Copy)]
pub(crate) struct Code {
    pub(crate) constant: u32,
    pub(crate) length: usize,
    /// Inserts one more instruction at this step.
    pub(crate) extra: Option<usize>,
    /// Adds debug information with this source text.
    pub(crate) source: Option<&'static str>,
    /// Ends with a `debugPrintfEXT` of this format.
    pub(crate) prints: Option<&'static str>,
}

pub(crate) const CODE: Code = Code { constant: 7, length: 3, extra: None, source: None, prints: None };

impl Code {
    pub(crate) fn words(self) -> Vec<u32> {
        let mut b = Builder::new();
        b.set_version(1, 3);
        b.capability(spirv::Capability::Shader);
        let file = self.source.map(|text| {
            let file = b.string("lit.frag");
            b.source(spirv::SourceLanguage::GLSL, 450, Some(file), Some(text));
            file
        });
        let (void, int, long) = (b.type_void(), b.type_int(32, 0), b.type_int(64, 0));
        let (pointer, signature) = (b.type_pointer(None, spirv::StorageClass::Output, int), b.type_function(void, []));
        let output = b.variable(pointer, None, spirv::StorageClass::Output, None);
        b.decorate(output, spirv::Decoration::Location, [Operand::LiteralBit32(5)]);
        let (constant, wide) = (b.constant_bit32(int, self.constant), b.constant_bit64(long, 9));
        let main = b.begin_function(void, None, spirv::FunctionControl::NONE, signature).unwrap();
        b.entry_point(spirv::ExecutionModel::Fragment, main, "main", [output]);
        b.begin_block(None).unwrap();
        let mut value = constant;
        for step in 0..self.length {
            if let Some((file, text)) = file.zip(self.source) {
                b.line(file, (text.len() + step) as u32, 0);
                b.name(value, text);
            }
            if self.extra == Some(step) {
                value = b.not(int, None, value).unwrap();
            }
            value = b.i_mul(int, None, value, constant).unwrap();
        }
        b.store(output, value, Some(spirv::MemoryAccess::ALIGNED), [Operand::LiteralBit32(4)]).unwrap();
        if let Some(format) = self.prints {
            let (set, format) = (b.ext_inst_import("NonSemantic.DebugPrintf"), b.string(format));
            b.ext_inst(void, None, set, 1, [Operand::IdRef(format)]).unwrap();
        }
        for (selector, case) in [(value, Operand::LiteralBit32(8)), (wide, Operand::LiteralBit64(8 << 32 | 8))] {
            let next = b.id();
            b.switch(selector, next, [(case, next)]).unwrap();
            b.begin_block(Some(next)).unwrap();
        }
        b.ret().unwrap();
        b.end_function().unwrap();
        b.module().assemble()
    }
}

pub(crate) fn binding(name: &str, set: u32, binding: u32, ty: DescriptorType) -> Binding {
    Binding::new(name.into(), set, binding, ty)
}

pub(crate) fn stage(stage: Stage, bindings: &[Binding]) -> Reflection {
    let mut reflection = Reflection::new(stage, "main".into());
    reflection.bindings = bindings.to_vec();
    reflection
}

pub(crate) fn member(name: &str, ty: impl Into<Type>, offset: u64, size: u64) -> Member {
    let mut member = Member::new(name.into(), ty.into());
    (member.offset, member.size) = (offset, size);
    member
}

pub(crate) fn structure(name: &str, members: &[Member]) -> Struct {
    let mut block = Struct::new(name.into());
    block.size = members.iter().map(|member| member.offset + member.size).max().unwrap_or(0);
    (block.alignment, block.members) = (16, members.to_vec());
    block
}

pub(crate) const VEC3: BaseType = BaseType::Vector(Scalar::F32, 3);

pub(crate) fn vertex() -> Reflection {
    let matrix = BaseType::Matrix { scalar: Scalar::F32, columns: 4, rows: 4, stride: 16, row_major: true };
    let mut reflection = stage(Stage::Vertex, &[]);
    reflection.push_constants = Some(structure("Draw", &[member("model", matrix, 0, 64)]));
    reflection.inputs = vec![Variable::new("position".into(), 0, VEC3.into())];
    reflection.built_in_outputs = vec!["Position".into()];
    reflection
}

/// Uses every kind of field.
pub(crate) fn fragment() -> Reflection {
    let mut array = Type::from(BaseType::Struct(0));
    array.array = vec![Dimension::new(Size::Derived { default: 2 }, 16)];
    let mut all = member("all", array, 0, 32);
    (all.initial_value, all.tag) = (Some(InitialValue::Composite(1)), Some("direct".into()));
    let mut lights = binding("lights", 0, 0, DescriptorType::UniformBuffer);
    lights.block = Some(structure("Lights", &[all]));

    let mut image = Image::new(ImageDimension::D2, Scalar::F32);
    (image.arrayed, image.format) = (true, Some(Format::Rgba16f));
    let mut cascades = binding("cascades", 2, 1, DescriptorType::StorageImage);
    (cascades.count, cascades.image) = (Size::Specialized { id: 3, default: 4 }, Some(image));
    (cascades.access, cascades.used) = (Access::Write, false);
    let mut textures = binding("textures", 2, 2, DescriptorType::SampledImage);
    textures.count = Size::Runtime;

    let mut normal = Variable::new("normal".into(), 1, VEC3.into());
    (normal.component, normal.interpolation, normal.sampling) = (1, Interpolation::Flat, Sampling::Centroid);
    let mut count = SpecializationConstant::new(3, Scalar::I32, 4.into());
    count.name = Some("CASCADES".into());

    let mut reflection = stage(Stage::Fragment, &[lights, cascades, textures]);
    (reflection.inputs, reflection.specialization_constants) = (vec![normal], vec![count]);
    reflection.structs = vec![structure("Light", &[member("color", VEC3, 0, 12)])];
    let color = InitialValue::Scalars([1.0_f32, 0.5, -2.0].map(Value::from).into());
    reflection.composites = vec![vec![color], vec![InitialValue::Zero, InitialValue::Composite(0)]];
    reflection.requirements.vulkan = VulkanVersion::V1_1;
    reflection.requirements.features = vec!["fragmentStoresAndAtomics".into()];
    reflection
}

pub(crate) fn state() -> State {
    let mut state = State::default();
    (state.cull, state.depth, state.depth_write) = (Cull::Back, Some(Format::D32f), false);
    state.color = vec![Format::Rgba16f.into()];
    state.color[0].blend = Blend::Alpha;
    state
}

/// The choices of the pipeline `lit`, which has no skinned variant with PCF.
pub(crate) const LIT: [[u32; 2]; 5] = [[0, 0], [0, 1], [0, 2], [1, 0], [1, 1]];

/// The pipeline `lit` with some of its variants.
pub(crate) fn lit(variants: impl IntoIterator<Item = [u32; 2]>) -> BlobBuilder {
    let mut builder = BlobBuilder::new("lit");
    builder.axis("SKINNED", ["0", "1"]).axis("SHADOWS", ["off", "hard", "pcf"]).state(state()).dynamic("Lights");
    for choices @ [skinned, shadows] in variants {
        let fragment =
            builder.add_stage(&Code { constant: 100 + shadows.min(1), ..CODE }.words(), &fragment()).unwrap();
        let vertex = builder.add_stage(&Code { constant: skinned, ..CODE }.words(), &vertex()).unwrap();
        builder.add_variant(&choices, &[fragment, vertex], &[(3, 3 + shadows as i32).into()]);
    }
    builder
}

/// `lit` after an edit: a variant more, whose module has an instruction more.
pub(crate) fn lit_edited() -> Vec<u8> {
    let mut builder = lit(LIT);
    let code = Code { constant: 101, extra: Some(0), ..CODE };
    let stage = builder.add_stage(&code.words(), &fragment()).unwrap();
    builder.add_variant(&[1, 2], &[stage], &[]);
    builder.finish().unwrap()
}

/// A pipeline with one axis, and one fragment module for each variant.
pub(crate) fn blob_of(modules: impl IntoIterator<Item = Code>) -> Vec<u8> {
    let (mut builder, mut count) = (BlobBuilder::new("many"), 0);
    for code in modules {
        let stage = builder.add_stage(&code.words(), &fragment()).unwrap();
        builder.add_variant(&[count], &[stage], &[]);
        count += 1;
    }
    builder.axis("N", (0..count).map(|value| value.to_string()));
    builder.finish().unwrap()
}
