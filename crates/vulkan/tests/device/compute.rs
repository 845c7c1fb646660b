use seedance_vulkan::{Dispatch, Error, Filter, Format, Image, Resource, Resources, Sampler, Shape, Wrap};

use crate::{DEVICE, modules};

pub(crate) fn multiply_add_resources() -> Resources {
    Resources::new()
        .bind((0, 0), Resource::storage_buffer(&[1f32, 2.0, 3.0, 4.0]))
        .bind((2, 3), Resource::uniform_buffer(&[10f32; 4]))
        .push_constants(&[100f32, 200.0, 300.0, 400.0])
}

#[test]
fn buffers_and_constants_reach_the_shader() {
    let dispatch = Dispatch::new(modules::multiply_add().specialize(7, 2f32));
    let output = DEVICE.run(&dispatch, &multiply_add_resources()).unwrap();
    assert_eq!(output.read((0, 0)), Some(vec![112f32, 214.0, 316.0, 418.0]));
    assert_eq!(output.read::<f32>((2, 3)), None);
}

#[test]
fn writable_resources_come_back_by_slot() {
    let cube = Image::from_fn(Format::R32Uint, Shape::Cube { size: 1 }, 1, |_, [_, _, face]| face);
    let resources = multiply_add_resources()
        .bind((1, 0, 0), Resource::storage_buffer(&[5u8, 6, 7]))
        .bind((1, 0, 1), Resource::storage_buffer(&[8u8]))
        .bind((1, 1), Resource::StorageImage(cube))
        .bind((1, 2), Resource::storage_texel_buffer(Format::R32Sint, &[-1, -2]));
    let output = DEVICE.run(&Dispatch::new(modules::multiply_add()), &resources).unwrap();
    assert_eq!(output.read((1, 0, 0)), Some(vec![5u8, 6, 7]));
    assert_eq!(output.read((1, 0, 1)), Some(vec![8u8]));
    assert_eq!(output.read((1, 1)), Some(vec![0u32, 1, 2, 3, 4, 5]));
    assert_eq!(output.read((1, 2)), Some(vec![-1, -2]));
}

#[test]
fn textures_are_addressed_by_level_layer_filter_and_wrap() {
    let shape = Shape::D2Array { width: 4, height: 2, layers: 3 };
    let image = Image::from_fn(Format::Rgba32Float, shape, 3, |level, [x, y, z]| [x, y, z, level].map(|n| n as f32));
    let sample = |sampler: Sampler, place: [f32; 4]| {
        let resources = Resources::new()
            .bind((0, 0), Resource::storage_buffer(&place))
            .bind((0, 1), Resource::SampledTexture(image.clone(), sampler));
        DEVICE.run(&Dispatch::new(modules::sample()), &resources).unwrap().read::<f32>((0, 0)).unwrap()
    };
    let nearest = Sampler::default();
    assert_eq!(sample(nearest, [0.6, 0.9, 1.0, 0.0]), [2.0, 1.0, 1.0, 0.0]);
    assert_eq!(sample(nearest, [0.6, 0.9, 2.0, 1.0]), [1.0, 0.0, 2.0, 1.0]);
    assert_eq!(sample(nearest.filter(Filter::Linear), [0.5, 0.5, 0.0, 0.0]), [1.5, 0.5, 0.0, 0.0]);
    assert_eq!(sample(nearest.mip_filter(Filter::Linear), [0.1, 0.1, 0.0, 1.5]), [0.0, 0.0, 0.0, 1.5]);
    let wraps = [Wrap::ClampToEdge, Wrap::ClampToBorder, Wrap::Repeat, Wrap::MirroredRepeat];
    assert_eq!(wraps.map(|wrap| sample(nearest.wrap(wrap), [1.3, 0.1, 0.0, 0.0])[0]), [3.0, 0.0, 1.0, 2.0]);
}

#[test]
fn timing_has_one_sample_for_each_repeat() {
    let (dispatch, resources) = (Dispatch::new(modules::multiply_add()), multiply_add_resources());
    let timing = DEVICE.time(&dispatch, &resources, 3).unwrap();
    let mut samples = timing.samples().to_vec();
    samples.sort();
    assert_eq!((samples.len(), samples[1]), (3, timing.median()));
    assert!(matches!(DEVICE.time(&dispatch, &resources, 0), Err(Error::InvalidJob(_))));
}
