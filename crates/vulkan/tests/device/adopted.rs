//! The runtime on a device and in a command buffer that it did not make.

#![allow(unsafe_code, reason = "these tests play the application")]

use seedance_vulkan::ash::{self, vk};
use seedance_vulkan::blob::{Access, Binding, Blob, BlobBuilder, DescriptorType, Reflection, Stage};
use seedance_vulkan::{Buffer, Commands, Device, Pipeline, Placement};

use crate::{builder, modules};

fn doubling(feature: Option<&str>) -> Blob<'static> {
    let mut reflection = Reflection::new(Stage::Compute, "main".into());
    reflection.bindings.push(Binding::new("numbers".into(), 0, 0, DescriptorType::StorageBuffer));
    reflection.bindings[0].access = Access::ReadWrite;
    reflection.requirements.features.extend(feature.map(String::from));
    let mut blob = BlobBuilder::new("double");
    let stage = blob.add_stage(&modules::double(), &reflection).unwrap();
    blob.add_variant(&[], &[stage], &[]);
    Blob::parse(&blob.finish().unwrap()).unwrap().into_owned()
}

/// Doubles four numbers twice in the application's command buffer, through separate `Commands`.
fn double_twice(device: &Device, family: u32, queue: vk::Queue, synchronizes: bool) -> Vec<f32> {
    let (raw, pipeline) = (device.raw(), Pipeline::builder(&doubling(None)).build(device).unwrap());
    let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::TRANSFER_SRC;
    let numbers = Buffer::with(device, "numbers", &[1f32, 2.0, 3.0, 4.0], usage, Placement::ReadBack).unwrap();
    // SAFETY: the pool and its buffer are this function's alone, and all is kept until the queue is idle.
    unsafe {
        let pool =
            raw.create_command_pool(&vk::CommandPoolCreateInfo::default().queue_family_index(family), None).unwrap();
        let one = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let buffers = raw.allocate_command_buffers(&one).unwrap();
        raw.begin_command_buffer(buffers[0], &Default::default()).unwrap();
        let _in_flight = [(); 2].map(|()| {
            let numbers = Buffer::adopt(device, "theirs", numbers.raw(), 16, usage).unwrap();
            let mut commands = Commands::adopt(device, buffers[0]);
            // The layer lets two dispatches write one buffer, so it takes a copy to show a missing barrier.
            let copy = Buffer::new(device, "copy", 16, usage, Placement::Device).unwrap();
            commands.copy_buffer(&numbers, 0..16, &copy, 0).unwrap();
            commands.bind_pipeline(&pipeline).unwrap();
            commands.bind_group(&pipeline.group(0).bind("numbers", &numbers).build().unwrap(), &[]).unwrap();
            commands.dispatch([1; 3]).unwrap();
            if synchronizes {
                commands.barrier().unwrap();
            }
            assert!(commands.submit().is_err());
            commands.finish().unwrap()
        });
        raw.end_command_buffer(buffers[0]).unwrap();
        if synchronizes {
            raw.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&buffers)], vk::Fence::null()).unwrap();
            raw.queue_wait_idle(queue).unwrap();
        }
        raw.destroy_command_pool(pool, None);
    }
    numbers.read().unwrap()
}

#[test]
fn an_applications_device_has_only_the_features_that_it_enabled() {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let mut features = vk::PhysicalDeviceFeatures2::default();
    features.features.shader_int64 = vk::TRUE;
    let mut storage = vk::PhysicalDevice16BitStorageFeatures::default().storage_buffer16_bit_access(true);
    let info =
        vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features).push_next(&mut storage);
    // SAFETY: each object is made from the one before, and destroyed after all that was made from it.
    unsafe {
        let entry = ash::Entry::load().unwrap();
        let instance =
            entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None).unwrap();
        let physical = instance.enumerate_physical_devices().unwrap()[0];
        let raw = instance.create_device(physical, &info, None).unwrap();
        let queue = raw.get_device_queue(0, 0);
        let device = Device::adopt(&instance, physical, &raw, &info, 0, queue).unwrap();
        assert_eq!(double_twice(&device, 0, queue, true), [4.0, 8.0, 12.0, 16.0]);
        let build = |feature| Pipeline::builder(&doubling(Some(feature))).build(&device).map(drop);
        assert!(build("shaderInt64").is_ok() && build("storageBuffer16BitAccess").is_ok());
        let error = build("shaderFloat64").unwrap_err().to_string();
        assert_eq!(error, "the device does not support `shaderFloat64`, which `double` needs");
        drop(device);
        raw.destroy_device(None);
        instance.destroy_instance(None);
    }
}

/// The tests that expect no message rely on this.
#[test]
fn strict_validation_reports_a_missing_barrier() {
    let device = builder().strict_validation().open().unwrap();
    double_twice(&device, 0, vk::Queue::null(), false);
    let messages = device.messages();
    assert!(messages.iter().any(|message| message.to_lowercase().contains("hazard")), "{messages:?}");
}
