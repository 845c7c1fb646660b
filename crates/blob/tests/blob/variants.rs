//! Building blobs and reading them back.

use seedance_blob::*;

use crate::samples::*;

/// Also holds the committed blob to what it was made from.
pub(crate) fn assert_is_lit(blob: &Blob<'_>) {
    assert_eq!((blob.name(), blob.state()), ("lit", &state()));
    assert_eq!(Vec::from_iter(blob.variants().map(Variant::choices)), LIT);
    assert_eq!(blob.modules().len(), 4);
    let variant = blob.find(&[("SHADOWS", "hard"), ("SKINNED", "1")]).unwrap();
    assert_eq!(Vec::from_iter(variant.values()), [("SKINNED", "1"), ("SHADOWS", "hard")]);
    assert_eq!(Vec::from_iter(variant.shaders().map(Shader::reflection)), [&vertex(), &fragment()]);
    assert_eq!(variant.shader(Stage::Vertex).unwrap().spirv(), Code { constant: 1, ..CODE }.words());
    assert_eq!(variant.shader(Stage::Fragment).unwrap().spirv(), Code { constant: 101, ..CODE }.words());
    assert_eq!(variant.specialization(), [(3, 4).into()]);
    assert_eq!(blob.layout().bindings(0)[0].descriptor_type, DescriptorType::UniformBufferDynamic);
    assert_eq!(blob.layout().bindings(2)[0].count, 5);
}

#[test]
fn the_order_of_adding_leaves_no_trace() {
    let mut backwards = lit(LIT.into_iter().rev());
    backwards.add_stage(&Code { constant: 55, ..CODE }.words(), &stage(Stage::Compute, &[])).unwrap();
    assert_eq!(backwards.finish(), lit(LIT).finish());
}

#[test]
fn modules_are_read_in_place_when_aligned_and_copied_when_not() {
    let bytes = lit(LIT).finish().unwrap();
    let mut storage = vec![0_u32; bytes.len() / 4 + 2];
    for offset in 0..4 {
        let placed = &mut bytemuck::cast_slice_mut(&mut storage)[offset..][..bytes.len()];
        placed.copy_from_slice(&bytes);
        let blob = Blob::parse(placed).unwrap();
        assert!(blob.modules().all(|module| placed.as_ptr_range().contains(&module.as_ptr().cast()) == (offset == 0)));
        assert_is_lit(&blob.into_owned());
    }
}

#[test]
fn a_failed_lookup_says_why() {
    let bytes = lit(LIT).finish().unwrap();
    let blob = Blob::parse(&bytes).unwrap();
    let error = |values: &[_]| blob.find(values).unwrap_err().to_string();
    assert_eq!(error(&[("FOG", "1")]), "there is no axis `FOG`");
    assert_eq!(error(&[("SKINNED", "2")]), "the axis `SKINNED` has no value `2`");
    assert_eq!(error(&[("SKINNED", "1")]), "the axis `SHADOWS` needs exactly one value");
    assert_eq!(error(&[("SKINNED", "1"), ("SKINNED", "0")]), "the axis `SKINNED` needs exactly one value");
    assert_eq!(error(&[("SKINNED", "1"), ("SHADOWS", "pcf")]), "the blob was built without that variant");
    assert!(blob.variant(&[0]).is_none());
}

#[test]
fn a_blob_holds_65536_variants_and_no_more() {
    let mut builder = BlobBuilder::new("wide");
    builder.axis("A", (0..257).map(|it| it.to_string())).axis("B", (0..256).map(|it| it.to_string()));
    let stages = [0, 1].map(|constant| builder.add_stage(&Code { constant, ..CODE }.words(), &vertex()).unwrap());
    for index in 0..MAX_VARIANTS as u32 {
        builder.add_variant(&[index % 256, index / 256], &[stages[index as usize % 2]], &[]);
    }
    let bytes = builder.clone().finish().unwrap();
    let blob = Blob::parse(&bytes).unwrap();
    let variant = blob.variant(&[255, 3]).unwrap();
    assert_eq!((variant.index(), variant.shader(Stage::Vertex).unwrap().module_index()), (255 * 256 + 3, 1));
    builder.add_variant(&[256, 0], &stages[..1], &[]);
    assert_eq!(builder.finish(), Err(BuildError::TooManyVariants));
}

#[test]
fn the_builder_refuses_what_no_pipeline_could_be() {
    let refusal = |choices: &[u32], stages: &[Reflection], specialization: &[Specialization]| {
        let mut builder = lit([[0, 0]]);
        let stages = Vec::from_iter(stages.iter().map(|stage| builder.add_stage(&CODE.words(), stage).unwrap()));
        builder.add_variant(choices, &stages, specialization);
        builder.finish().unwrap_err().to_string()
    };
    assert!(refusal(&[0, 0], &[vertex()], &[]).contains("two variants"));
    assert!(refusal(&[0, 3], &[vertex()], &[]).contains("one value on each axis"));
    assert!(refusal(&[1], &[vertex()], &[]).contains("one value on each axis"));
    assert!(refusal(&[0, 1], &[], &[]).contains("no stage"));
    assert!(refusal(&[0, 1], &[vertex(), vertex()], &[]).contains("a stage twice"));
    assert!(refusal(&[0, 1], &[vertex(), stage(Stage::Compute, &[])], &[]).contains("compute stage"));
    assert!(refusal(&[0, 1], &[vertex()], &[(1, 1).into(), (1, 2).into()]).contains("constant twice"));
    assert!(refusal(&[0, 1], &[fragment()], &[(3, 1.0_f32).into()]).contains("another type"));

    assert_eq!(lit([]).finish(), Err(BuildError::NoVariants));
    assert_eq!(lit([]).add_stage(&CODE.words()[..6], &vertex()), Err(BuildError::NotSpirv));
    assert_eq!(lit([]).axis("SKINNED", ["2"]).clone().finish(), Err(BuildError::Axis("SKINNED".into())));
    let mut swapped = state();
    swapped.depth = Some(Format::Rgba8);
    assert_eq!(
        lit(LIT).state(swapped).clone().finish(),
        Err(BuildError::State("the depth attachment has a colour format"))
    );
}

#[test]
fn names_parse_to_vulkans_numbers() {
    assert_eq!("rgba16f".parse().map(Format::to_vulkan), Ok(97));
    assert_eq!("d32f".parse().map(Format::to_vulkan), Ok(126));
    assert_eq!("back".parse().map(Cull::to_vulkan), Ok(2));
    assert!(Format::ALL.iter().all(|format| format.name().parse() == Ok(*format)));
    let error = "cw".parse::<FrontFace>().unwrap_err();
    assert_eq!(error.to_string(), "unknown name `cw`, expected one of `counter_clockwise`, `clockwise`");
}
