//! Pipeline layouts.

use seedance_blob::DescriptorType::*;
use seedance_blob::*;

use crate::samples::*;

/// Each stage is a variant of its own, numbered in order.
fn layout(stages: &[Reflection], dynamic: &[&str]) -> Result<PipelineLayout, LayoutError> {
    let mut builder = LayoutBuilder::new();
    for (variant, stage) in (0..).zip(stages) {
        builder.add(&[variant], stage, &[])?;
    }
    builder.finish(dynamic)
}

fn array(ty: DescriptorType, count: Size) -> Binding {
    let mut array = binding("array", 2, 1, ty);
    array.count = count;
    array
}

#[test]
fn sets_are_merged_over_stages() {
    let frame = binding("frame", 0, 0, UniformBuffer);
    let vertex = stage(Stage::Vertex, &[frame.clone(), array(SampledImage, Size::Fixed(4))]);
    let fragment =
        stage(Stage::Fragment, &[frame, binding("lights", 0, 3, StorageBuffer), array(SampledImage, Size::Runtime)]);
    let layout = layout(&[vertex, fragment], &["lights"]).unwrap();
    let rows = |set| {
        let row = |it: &LayoutBinding| (it.binding, it.descriptor_type.to_vulkan(), it.count, it.stages.to_vulkan());
        Vec::from_iter(layout.bindings(set).iter().map(row))
    };
    assert_eq!([rows(0), rows(1), rows(2)], [vec![(0, 6, 1, 0x11), (3, 9, 1, 0x10)], vec![], vec![(1, 2, 4, 0x11)]]);
    assert!(layout.bindings(2)[0].runtime_sized);
    assert_eq!((layout.set_count(), layout.raised_limits()), (3, vec![]));
}

#[test]
fn a_conflict_names_both_declarations() {
    let vertex = stage(Stage::Vertex, &[binding("camera", 1, 2, UniformBuffer)]);
    let fragment = stage(Stage::Fragment, &[binding("albedo", 1, 2, CombinedImageSampler)]);
    assert_eq!(
        layout(&[vertex, fragment], &[]).unwrap_err().to_string(),
        "set 1, binding 2 is `uniform_buffer` as `camera` in the vertex stage of variant [0], \
         but `combined_image_sampler` as `albedo` in the fragment stage of variant [1]"
    );
}

#[test]
fn a_texture_and_a_sampler_at_one_binding_are_combined() {
    let halves = stage(Stage::Fragment, &[binding("image", 0, 0, SampledImage), binding("filter", 0, 0, Sampler)]);
    assert_eq!(layout(&[halves], &[]).unwrap().bindings(0)[0].descriptor_type, CombinedImageSampler);
}

#[test]
fn only_sized_buffers_are_dynamic() {
    let dynamic = |binding, name| layout(&[stage(Stage::Compute, &[binding])], &[name]);
    assert_eq!(
        dynamic(array(UniformBuffer, Size::Fixed(1)), "arary"),
        Err(LayoutError::UnknownDynamic("arary".into()))
    );
    for refused in [array(StorageImage, Size::Fixed(1)), array(StorageBuffer, Size::Runtime)] {
        assert!(matches!(dynamic(refused, "array"), Err(LayoutError::CannotBeDynamic(_))));
    }
    for (ty, guaranteed) in [(UniformBuffer, 8), (StorageBuffer, 4)] {
        let raised = |count| dynamic(array(ty, Size::Fixed(count)), "array").unwrap().raised_limits();
        assert_eq!(raised(guaranteed), []);
        let [limit] = raised(guaranteed + 1)[..] else { panic!("one limit is passed") };
        assert_eq!((limit.needed - 1, limit.guaranteed), (guaranteed.into(), guaranteed.into()));
    }
}

#[test]
fn a_count_that_cannot_be_computed_is_an_error() {
    let mut stage = fragment();
    stage.bindings[1].count = Size::Derived { default: 8 };
    assert!(LayoutBuilder::new().add(&[], &stage, &[(3, 4).into()]).is_ok());
    assert!(matches!(LayoutBuilder::new().add(&[], &stage, &[(3, 5).into()]), Err(LayoutError::UnknownCount(_))));
}

#[test]
fn push_constant_ranges_are_aligned_and_share_no_stage_or_byte() {
    let ranges = |blocks: &[(Stage, u64, u64)]| {
        let stages = Vec::from_iter(blocks.iter().map(|&(kind, offset, size)| {
            let mut stage = stage(kind, &[]);
            stage.push_constants = Some(structure("Draw", &[member("m", VEC3, offset, size)]));
            stage
        }));
        let ranges = layout(&stages, &[])?.push_constants;
        Ok::<_, LayoutError>(Vec::from_iter(ranges.iter().map(|it| (it.stages.to_vulkan(), it.offset, it.size))))
    };
    use Stage::*;
    assert_eq!(ranges(&[(Fragment, 66, 4), (Vertex, 0, 64)]), Ok(vec![(1, 0, 64), (16, 64, 8)]));
    assert_eq!(ranges(&[(Vertex, 0, 64), (Fragment, 60, 12), (Geometry, 8, 4)]), Ok(vec![(25, 0, 72)]));
    assert_eq!(ranges(&[(Vertex, 32, 4), (Vertex, 8, 4)]), Ok(vec![(1, 8, 28)]));
    assert!(matches!(ranges(&[(Vertex, u32::MAX.into(), 4)]), Err(LayoutError::TooLarge(_))));
}

#[test]
fn vertex_inputs_are_listed_by_location() {
    let inputs = |inputs: &[(u32, u32, BaseType, u32)]| {
        let stages = Vec::from_iter(inputs.iter().map(|&(location, component, ty, locations)| {
            let (mut stage, mut input) = (stage(Stage::Vertex, &[]), Variable::new("v".into(), location, ty.into()));
            (input.component, input.locations) = (component, locations);
            stage.inputs = vec![input];
            stage
        }));
        let inputs = layout(&stages, &[])?.vertex_inputs;
        Ok::<_, LayoutError>(Vec::from_iter(inputs.iter().map(|it| (it.location, it.vulkan_format()))))
    };
    let doubles = BaseType::Matrix { scalar: Scalar::F64, columns: 2, rows: 3, stride: 0, row_major: false };
    let [float, int] = [Scalar::F32, Scalar::I32].map(BaseType::Scalar);
    assert_eq!(inputs(&[(4, 0, doubles, 4), (0, 0, int, 2)]), Ok(vec![(0, 99), (1, 99), (4, 118), (6, 118)]));
    assert_eq!(inputs(&[(0, 0, VEC3, 1), (0, 3, float, 1)]), Ok(vec![(0, 109)]));
    assert!(matches!(inputs(&[(0, 0, float, 1), (0, 0, int, 1)]), Err(LayoutError::Conflict(_))));
    assert!(matches!(inputs(&[(0, 0, float, 1 << 30)]), Err(LayoutError::TooLarge(_))));
}
