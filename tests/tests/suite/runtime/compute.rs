//! Dispatches, the barriers between them, and buffers in each kind of memory.

use seedance_vulkan::Stopwatch;

use super::*;

#[test]
fn one_dispatch_sizes_the_next_in_every_placement() {
    on_device(|device| {
        let count = Pipeline::builder(blob("count")).build(device)?;
        let scales = blob("scale").variants().map(|it| Pipeline::builder(blob("scale")).variant(it).build(device));
        let (scales, stopwatch) = (scales.collect::<Outcome<Vec<_>>>()?, Stopwatch::new(device, 2)?);
        assert_eq!(stopwatch.laps()?, None);
        for placement in [Placement::Device, Placement::Upload, Placement::ReadBack] {
            let usage = BufferUse::STORAGE_BUFFER | BufferUse::INDIRECT_BUFFER;
            let arguments = Buffer::new(device, "arguments", 12, usage, placement)?;
            let numbers = Buffer::with(device, "numbers", &[1u32, 2, 0, 4], usage, placement)?;
            numbers.write(8, &[3u32])?;
            refused(numbers.write(16, &[0u32]), "outside the buffer `numbers`");
            let mut commands = Commands::new(device)?;
            commands.start(&stopwatch)?;
            for (scale, groups) in scales.iter().zip([3u32, 2]) {
                commands.bind_pipeline(&count)?;
                commands.bind_group(&count.group(0).bind("arguments", &arguments).build()?, &[])?;
                commands.push_constants(0, &groups)?;
                commands.dispatch([1; 3])?;
                commands.bind_pipeline(scale)?;
                commands.bind_group(&scale.group(0).bind("Numbers", &numbers).build()?, &[])?;
                commands.dispatch_indirect(&arguments, 0)?;
                commands.lap(&stopwatch)?;
            }
            refused(commands.lap(&stopwatch), "only 2 laps");
            assert_eq!(commands.history().iter().filter(|line| *line == "barrier").count(), 3);
            commands.submit()?;
            assert_eq!(numbers.read::<u32>()?, [6, 12, 6, 4]);
            assert_eq!(stopwatch.laps()?.map(|laps| laps.len()), Some(2));
        }
        Ok(())
    });
}

#[test]
fn an_update_may_be_larger_than_one_command_holds() {
    on_device(|device| {
        let numbers = Buffer::with(device, "numbers", &[0u32; 20_001], BufferUse::STORAGE_BUFFER, Placement::Device)?;
        let (expected, mut commands) = (Vec::from_iter(0..20_001u32), Commands::new(device)?);
        refused(commands.update_buffer(&numbers, 4, &expected), "`numbers`");
        refused(commands.update_buffer(&numbers, 2, &[1u32]), "`numbers`");
        refused(commands.update_buffer(&numbers, 0, &[1u16]), "`numbers`");
        commands.update_buffer(&numbers, 4, &[9u32])?;
        commands.update_buffer(&numbers, 4, &expected[1..])?;
        commands.submit()?;
        assert_eq!(numbers.read::<u32>()?, expected);
        Ok(())
    });
}

#[test]
fn images_texel_buffers_and_runtime_arrays_are_bound_by_name() {
    let source = "#version 450
        #extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0, r32ui) uniform writeonly uimage2D result;
        layout(binding = 1) uniform usamplerBuffer table;
        layout(set = 2, binding = 0) readonly buffer Term { uint value; } terms[];
        void main() {
            uint sum = texelFetch(table, 1).r + terms[gl_WorkGroupID.x].value;
            imageStore(result, ivec2(gl_WorkGroupID.x, 0), uvec4(sum));
        }";
    let blob = compute_blob("sum", source, "target-env = 'vulkan1.2'");
    seedance_tests::on_newer_lavapipe(|| {
        on_device(|device| {
            refused(Pipeline::builder(&blob).build(device), "`terms` of `sum` needs an `array_length`");
            let pipeline = Pipeline::builder(&blob).array_length("terms", 2).build(device)?;
            let result = texture(device, "result", vk::Format::R32_UINT, ImageUse::STORAGE)?;
            let usage = BufferUse::STORAGE_BUFFER | BufferUse::UNIFORM_TEXEL_BUFFER;
            let buffer = |contents: &[u32]| Buffer::with(device, "numbers", contents, usage, Placement::Device);
            let first =
                pipeline.group(0).bind("result", &result).bind("table", (&buffer(&[0, 40])?, vk::Format::R32_UINT));
            let mut commands = Commands::new(device)?;
            commands.bind_pipeline(&pipeline)?;
            commands.bind_group(&first.build()?, &[])?;
            commands
                .bind_group(&pipeline.group(2).bind_array("terms", &[buffer(&[1])?, buffer(&[2])?]).build()?, &[])?;
            commands.dispatch([2, 1, 1])?;
            commands.submit()?;
            assert_eq!(result.read::<u32>(result.region(0, 0))?[..2], [41, 42]);
            Ok(())
        });
    });
}
