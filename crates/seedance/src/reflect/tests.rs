//! Reflects modules written as IR text, as the back end emits them.

use std::fmt::Write;

use seedance_blob::{BaseType, Blob, BlobBuilder, Reflection};
use seedance_ir::{ImageFormat, text};
use seedance_source::Span;
use seedance_spirv::{DebugInfo, EmitOptions, SourceFile, SourceLine, Sources, Target, VulkanVersion, emit};
use serde_json::{Value, json};

const EMPTY_MAIN: &str = "func @main() {\n return\n}";

fn reflect_for(vulkan: VulkanVersion, ir: &str) -> Reflection {
    let module = text::parse(ir).unwrap();
    seedance_ir::verify(&module).unwrap();
    let words = emit(&module, &EmitOptions { target: Target::new(vulkan), ..EmitOptions::default() }).unwrap();
    let reflection = super::reflect(&module, &words);
    assert_eq!(Reflection::from_bytes(&reflection.to_bytes()).as_ref(), Ok(&reflection));
    reflection
}

/// A stage that does nothing, and keeps every global in `declarations`.
fn keeping(stage: &str, declarations: &str) -> String {
    let globals = declarations.lines().filter_map(|line| line.trim().strip_prefix("global ")?.split(' ').next());
    format!("{declarations}\nkeep {}\nentry {stage} @main\n{EMPTY_MAIN}", Vec::from_iter(globals).join(", "))
}

fn reflect(ir: &str) -> Reflection {
    reflect_for(VulkanVersion::V1_0, ir)
}

fn json(ir: &str) -> Value {
    serde_json::to_value(reflect(ir)).unwrap()
}

/// The fields `keys` of each item of `list`.
fn columns(list: &Value, keys: &[&str]) -> Value {
    list.as_array().unwrap().iter().map(|item| Value::from_iter(keys.iter().map(|&key| item[key].clone()))).collect()
}

#[test]
fn the_json_of_a_compute_shader() {
    let ir = "
        struct !Light {
          color : vector<3xf32>
        }
        spec $count = 4u [id = 2]
        spec $dropped = 1.5 [id = 3]
        block !Frame {
          view : matrix<4x3xf32> [row_major, tag = CAMERA]
          lights : array<!Light, $count>
          weights : array<array<f32, 3>>
        }
        global @frame : buffer !Frame [std430, set = 1, binding = 2, read_only]
        global @dropped : handle sampler [set = 0, binding = 0]
        global @id : input vector<3xu32> [built_in = GlobalInvocationId]
        keep @frame, @id
        entry compute @main [workgroup_size = [$count, 8u, 1u]]";
    let count = json!({ "default": 4, "constant_id": 2 });
    let view = json!({ "kind": "matrix", "scalar": "f32", "columns": 4, "rows": 3, "stride": 16, "row_major": true });
    let lights = json!({ "kind": "struct", "index": 0, "array": [{ "length": count, "stride": 16 }] });
    let dimensions = json!([{ "length": "runtime", "stride": 12 }, { "length": 3, "stride": 4 }]);
    let weights = json!({ "kind": "scalar", "scalar": "f32", "array": dimensions });
    let color = json!({ "kind": "vector", "scalar": "f32", "components": 3 });
    let expected = json!({
        "stage": "compute",
        "entry_point": "main",
        "workgroup_size": [count, 8, 1],
        "bindings": [{
            "name": "frame", "set": 1, "binding": 2, "descriptor_type": "storage_buffer", "count": 1,
            "access": "read", "used": false,
            "block": { "name": "Frame", "size": 112, "alignment": 16, "members": [
                { "name": "view", "type": view, "offset": 0, "size": 48, "tag": "CAMERA" },
                { "name": "lights", "type": lights, "offset": 48, "size": 64 },
                { "name": "weights", "type": weights, "offset": 112, "size": 0 },
            ] },
        }],
        "inputs": [],
        "outputs": [],
        "built_in_inputs": ["GlobalInvocationId"],
        "built_in_outputs": [],
        "specialization_constants": [{ "id": 2, "type": "u32", "default": 4, "name": "count" }],
        "structs": [{ "name": "Light", "size": 16, "alignment": 16, "members": [
            { "name": "color", "type": color, "offset": 0, "size": 12 },
        ] }],
        "referenced_blocks": [],
        "composites": [],
        "requirements": { "vulkan": "1.0", "features": [], "extensions": [], "subgroup_operations": [] },
    });
    assert_eq!(json(&format!("{ir}\n{EMPTY_MAIN}")), expected);
}

#[test]
fn every_kind_of_descriptor() {
    let reflection = json(&keeping(
        "fragment",
        "block !Anonymous {
           x : f32
         }
         global @g : handle image<subpass, f32, format = Unknown> [set = 1, binding = 0, input_attachment = 3]
         global @a : handle array<sampler, 2> [set = 0, binding = 0]
         global @b : handle array<sampled_image<cube, f32, arrayed, shadow>> [set = 0, binding = 1]
         global @c : handle image<3d, i32> [set = 0, binding = 2]
         global @d : handle image<2d, f32, format = R11fG11fB10f> [set = 0, binding = 3, write_only]
         global @e : handle sampled_image<buffer, f32> [set = 0, binding = 4]
         global @f : handle image<buffer, u32, format = R32ui> [set = 0, binding = 5]
         global @0 : uniform !Anonymous [std140, set = 0, binding = 6]",
    ));
    let expected = json!([
        ["a", "sampler", 2, "read"],
        ["b", "combined_image_sampler", "runtime", "read"],
        ["c", "sampled_image", 1, "read"],
        ["d", "storage_image", 1, "write"],
        ["e", "uniform_texel_buffer", 1, "read"],
        ["f", "storage_texel_buffer", 1, "read_write"],
        ["Anonymous", "uniform_buffer", 1, "read"],
        ["g", "input_attachment", 1, "read"],
    ]);
    let bindings = &reflection["bindings"];
    assert_eq!(columns(bindings, &["name", "descriptor_type", "count", "access"]), expected);
    let cube = json!({ "dimension": "cube", "scalar": "f32", "arrayed": true, "multisampled": false, "shadow": true });
    assert_eq!(bindings[1]["image"], cube);
    assert_eq!(bindings[3]["image"]["format"], "r11f_g11f_b10f");
    assert_eq!(bindings[7]["input_attachment_index"], 3);
    let features = json!(["fragmentStoresAndAtomics", "imageCubeArray", "runtimeDescriptorArray"]);
    assert_eq!(reflection["requirements"]["features"], features);
    assert_eq!(reflection["requirements"]["extensions"], json!(["VK_EXT_descriptor_indexing"]));
}

#[test]
fn every_image_format_has_a_name() {
    let formats = Vec::from_iter((1..).map_while(ImageFormat::from_u32));
    assert_eq!(formats.len(), 41);
    assert!(formats.into_iter().all(|format| super::binding::format(format).is_some()));
}

#[test]
fn blocks_of_stage_variables_are_listed_by_member() {
    let reflection = json(&keeping(
        "tess_control",
        "block !Data {
           frame : matrix<3x3xf32>
           id : i32 [flat]
           uv : vector<2xf32> [location = 9, component = 2, centroid]
         }
         block !gl_PerVertex {
           gl_Position : vector<4xf32> [built_in = Position]
         }
         global @data : input array<!Data, 32> [location = 2, no_perspective]
         global @gl_in : input array<!gl_PerVertex, 32>
         global @weights : output array<f32, 2> [location = 0, patch]",
    ));
    let keys = ["name", "block", "location", "locations", "component", "interpolation", "sampling", "per_vertex"];
    let expected = json!([
        ["frame", "Data", 2, 3, 0, "noperspective", "center", true],
        ["id", "Data", 5, 1, 0, "flat", "center", true],
        ["uv", "Data", 9, 1, 2, "noperspective", "centroid", true],
    ]);
    assert_eq!(columns(&reflection["inputs"], &keys), expected);
    assert_eq!(columns(&reflection["outputs"], &["locations", "patch", "per_vertex"]), json!([[2, true, false]]));
    assert_eq!(reflection["built_in_inputs"], json!(["Position"]));
}

#[test]
fn initial_values_are_laid_out_like_their_block() {
    let reflection = reflect(&keeping(
        "fragment",
        "struct !Pair {
           on : bool
           gain : f32
         }
         block !Loose {
           untouched : f32
           scale : f32 = 0.5
           turn : matrix<2x2xf32> = matrix<2x2xf32>(vector<2xf32>(1.0, 2.0), vector<2xf32>(3.0, 4.0)) [row_major]
           pairs : array<!Pair, 2> = array<!Pair, 2>(zero<!Pair>, !Pair(true, 6.0))
         }
         global @0 : uniform !Loose [std140, set = 0, binding = 0]",
    ));
    let block = reflection.binding("Loose").unwrap().block.as_ref().unwrap();
    let mut bytes = 9.0_f32.to_le_bytes().repeat(20);
    reflection.write_initial_values(block, &mut bytes);
    let floats = Vec::from_iter(bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)));
    let truth = f32::from_bits(1);
    let rows = [[9.0, 0.5, 9.0, 9.0], [1.0, 3.0, 9.0, 9.0], [2.0, 4.0, 9.0, 9.0], [0.0; 4], [truth, 6.0, 9.0, 9.0]];
    assert_eq!(floats, rows.concat());
    let values = columns(&serde_json::to_value(&block.members).unwrap(), &["initial_value"]);
    assert_eq!(values, json!([[null], [0.5], [[1.0, 2.0, 3.0, 4.0]], [{ "composite": 1 }]]));
}

#[test]
fn nesting_does_not_multiply_the_description() {
    let mut ir = "struct !S0 {\n x : f32\n}\nconst $0 = !S0(1.0)\n".to_owned();
    for (inner, outer) in (0..24).zip(1..) {
        writeln!(ir, "struct !S{outer} {{\n a : !S{inner}\n b : !S{inner}\n}}").unwrap();
        writeln!(ir, "const ${outer} = !S{outer}(${inner}, ${inner})").unwrap();
    }
    ir += "block !Top {\n tree : !S24 = $24\n many : array<f32, 100000000> = zero<array<f32, 100000000>>\n}\n";
    let reflection = reflect(&keeping("vertex", &(ir + "global @top : uniform !Top [std140, set = 0, binding = 0]")));
    assert_eq!((reflection.structs.len(), reflection.composites.len()), (25, 25));
    assert_eq!(reflection.structs[24].size, 16 << 24);
}

#[test]
fn a_struct_is_described_once_for_each_layout() {
    let reflection = reflect(&keeping(
        "compute",
        "struct !Item {
           x : f32
         }
         block !A {
           plain : !Item
           turned : !Item [row_major]
         }
         block !B {
           item : !Item
         }
         global @a : uniform !A [std140, set = 0, binding = 0]
         global @b : push_constant !B [std430]",
    ));
    assert_eq!(Vec::from_iter(reflection.structs.iter().map(|item| item.size)), [16, 4]);
    assert_eq!(reflection.push_constants.unwrap().members[0].ty.base, BaseType::Struct(1));
}

#[test]
fn features_follow_from_what_a_stage_does() {
    let ir = "
        block !Counts {
          total : u64
        }
        global @counts : buffer !Counts [scalar, set = 0, binding = 0]
        global @maps : handle array<image<2d, f32, format = Unknown>, 4> [set = 0, binding = 1, write_only]
        global @which : input i32 [location = 0, flat]
        global @second : output vector<4xf32> [location = 0, index = 1]
        keep @second
        entry fragment @main
        func @main() {
          %total = access @counts, 0 : ptr<buffer, u64>
          %before = atomic<add> %total, 1_u64 : u64
          %which = load @which : i32
          %place = access @maps, %which : ptr<handle, image<2d, f32, format = Unknown>>
          %map = load %place : image<2d, f32, format = Unknown>
          %all = vote<all> true : bool
          return
        }";
    let old = reflect_for(VulkanVersion::V1_1, ir);
    assert!(old.bindings.iter().all(|binding| binding.used));
    let mut features = vec![
        "dualSrcBlend",
        "fragmentStoresAndAtomics",
        "scalarBlockLayout",
        "shaderBufferInt64Atomics",
        "shaderInt64",
        "shaderStorageImageArrayDynamicIndexing",
        "shaderStorageImageWriteWithoutFormat",
    ];
    assert_eq!(old.requirements.features, features);
    assert_eq!(old.requirements.extensions, ["VK_EXT_scalar_block_layout", "VK_KHR_shader_atomic_int64"]);
    assert!(old.requirements.subgroup_operations.iter().any(|bit| bit == "VK_SUBGROUP_FEATURE_VOTE_BIT"));

    let new = reflect_for(VulkanVersion::V1_3, ir).requirements;
    features.pop();
    assert_eq!(new.features, features);
    assert_eq!((new.vulkan.name(), new.extensions.len()), ("1.3", 0));
}

struct TwoFiles;

impl Sources for TwoFiles {
    fn files(&self) -> Vec<SourceFile<'_>> {
        ["lit.frag", "common.glsl"].map(|name| SourceFile { name, text: "// a comment" }).into()
    }

    fn locate(&self, _: Span) -> Option<SourceLine> {
        Some(SourceLine { file: 1, line: 1, offset: 0 })
    }
}

#[test]
fn debug_information_changes_neither_reflection_nor_the_content_key() {
    let ir = "
        global @map : handle sampled_image<2d, f32> [set = 0, binding = 1]
        global @color : output vector<4xf32> [location = 0]
        entry fragment @main
        func @main() {
          %map = load @map : sampled_image<2d, f32>
          %texel = image<sample> %map, coordinate = vector<2xf32>(0.5, 0.5), lod = 1.0 : vector<4xf32>
          %turned = shuffle<3, 2, 1, 0> %texel : vector<4xf32>
          store @color, %turned
          return
        }";
    let module = text::parse(ir).unwrap();
    let [bare, named, full] = [DebugInfo::None, DebugInfo::Names, DebugInfo::Full(&TwoFiles)].map(|debug| {
        let words = emit(&module, &EmitOptions { debug, ..EmitOptions::default() }).unwrap();
        let (reflection, mut builder) = (super::reflect(&module, &words), BlobBuilder::new("lit"));
        let stage = builder.add_stage(&words, &reflection).unwrap();
        builder.add_variant(&[], &[stage], &[]);
        (reflection, Blob::parse(&builder.finish().unwrap()).unwrap().variant(&[]).unwrap().content_key())
    });
    assert_eq!([&named, &full], [&bare; 2]);
}
