use std::thread;
use std::time::Duration;

use seedance_vulkan::{Dispatch, Error, Format, Image, Resource, Resources, Shader, Shape};

use crate::compute::multiply_add_resources;
use crate::{DEVICE, builder, modules};

#[test]
fn an_unknown_name_lists_the_devices() {
    let error = builder().name("no such card").open().unwrap_err();
    assert!(matches!(error, Error::NoSuchDevice { .. }) && error.to_string().contains(DEVICE.name()), "{error}");
}

#[test]
fn the_layer_refuses_an_invalid_module() {
    let result = DEVICE.run(&Dispatch::new(modules::ill_typed()), &multiply_add_resources());
    assert!(matches!(&result, Err(Error::Validation(errors)) if errors[0].contains("OpStore")), "{result:?}");
}

/// The one error also recurs more often than the layer would report by default.
#[test]
fn validation_errors_reach_only_the_job_that_caused_them() {
    let dispatch = Dispatch::new(modules::multiply_add());
    thread::scope(|threads| {
        for _ in 0..4 {
            threads.spawn(|| {
                for _ in 0..10 {
                    assert!(matches!(DEVICE.run(&dispatch, &Resources::new()), Err(Error::Validation(_))));
                    let output = DEVICE.run(&dispatch, &multiply_add_resources()).unwrap();
                    assert_eq!(output.read((0, 0)), Some(vec![111f32, 212.0, 313.0, 414.0]));
                }
            });
        }
    });
}

#[test]
fn faulty_descriptions_are_refused() {
    let texel = Image::new(Format::R32Float, Shape::D2 { width: 1, height: 1 }, &[0f32]);
    let short = Image::new(Format::R32Float, Shape::D1 { width: 2 }, &[0f32]);
    let with = |slot: (u32, u32, u32), resource| multiply_add_resources().bind(slot, resource);
    let cases = [
        (with((1, 0, 0), Resource::StorageBuffer(Vec::new())), "a buffer is empty"),
        (with((1, 0, 1), Resource::storage_buffer(&[0])), "does not follow"),
        (with((0, 0, 1), Resource::uniform_buffer(&[0])), "does not follow"),
        (with((1, 0, 0), Resource::Texture(short)), "take 8 bytes, not 4"),
        (with((1, 0, 0), Resource::Texture(texel.clone().levels(2))), "mip levels, not 2"),
        (with((1, 0, 0), Resource::InputAttachment(0, texel)), "a dispatch has an input attachment"),
        (with((1, 0, 0), Resource::uniform_texel_buffer(Format::R32Uint, &[0u8; 6])), "not whole texels"),
        (with((1000, 0, 0), Resource::storage_buffer(&[0])), "does not support descriptor set 1000"),
        (multiply_add_resources().push_constants(&[0u8; 65536]), "does not support 65536 bytes"),
    ];
    for (resources, reason) in cases {
        let error = DEVICE.run(&Dispatch::new(modules::multiply_add()), &resources).unwrap_err();
        assert!(error.to_string().contains(reason), "{reason}: {error}");
    }
    let error = DEVICE.run(&Dispatch::new(Shader::new(&[0; 8])), &Resources::new()).unwrap_err();
    assert_eq!(error.to_string(), "invalid job: a shader is not SPIR-V");
}

#[test]
fn a_job_that_outlasts_the_timeout_is_an_error() {
    let device = builder().timeout(Duration::ZERO).open().unwrap();
    let dispatch = Dispatch::new(modules::multiply_add()).groups([1024, 1024, 1]);
    let run = || device.run(&dispatch, &multiply_add_resources());
    assert!(matches!(run(), Err(Error::Timeout(_))));
    assert!(matches!(run(), Err(Error::Hung | Error::Timeout(_))));
}
