//! Builds an acceleration structure, over one for the geometry of each instance.

use ash::{khr, vk};
use gpu_allocator::MemoryLocation;
use vk::BufferUsageFlags as Usage;

use super::scope::Scope;
use crate::error::{Result, ensure, failed};
use crate::{Geometry, Instance};

/// The most that a device may ask of a scratch address, which also suits every input.
const ALIGNMENT: usize = 256;

pub(super) fn check_support(scope: &Scope<'_>) -> Result<()> {
    ensure!(scope.has_command(c"vkCreateAccelerationStructureKHR"), Unsupported, "acceleration structures");
    Ok(())
}

/// The device must have passed [`check_support`].
pub(super) fn build(scope: &mut Scope<'_>, instances: &[Instance]) -> Result<vk::AccelerationStructureKHR> {
    let calls = khr::acceleration_structure::Device::new(&scope.context.instance.raw, scope.device);
    let mut builder = Builder { scope, calls };
    let records = instances.iter().map(|instance| builder.instance(instance)).collect::<Result<Vec<_>>>()?;
    let records = vk::AccelerationStructureGeometryInstancesDataKHR::default()
        .data(builder.input(bytemuck::cast_slice(&records))?);
    let geometry = vk::AccelerationStructureGeometryKHR::default()
        .geometry_type(vk::GeometryTypeKHR::INSTANCES)
        .geometry(vk::AccelerationStructureGeometryDataKHR { instances: records });
    builder.structure(vk::AccelerationStructureTypeKHR::TOP_LEVEL, geometry, instances.len())
}

struct Builder<'s, 'a> {
    scope: &'s mut Scope<'a>,
    calls: khr::acceleration_structure::Device,
}

impl Builder<'_, '_> {
    /// Builds the instance's geometry, and gives the words of a `VkAccelerationStructureInstanceKHR`.
    fn instance(&mut self, instance: &Instance) -> Result<[u32; 16]> {
        let (geometry, count) = self.geometry(&instance.geometry)?;
        let flags = if instance.is_opaque { vk::GeometryFlagsKHR::OPAQUE } else { vk::GeometryFlagsKHR::empty() };
        let structure = self.structure(vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL, geometry.flags(flags), count)?;
        let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(structure);
        // SAFETY: the structure is alive, in a buffer that has an address.
        let address = unsafe { self.calls.get_acceleration_structure_device_address(&info) };
        let ([x, y, z], mut words) = (instance.offset, [0; 16]);
        words[..12].copy_from_slice(&[1.0, 0.0, 0.0, x, 0.0, 1.0, 0.0, y, 0.0, 0.0, 1.0, z].map(f32::to_bits));
        words[12] = 0xff << 24 | u32::from(instance.custom_index);
        words[14..].copy_from_slice(bytemuck::cast_slice(&[address]));
        Ok(words)
    }

    /// Also gives the number of primitives.
    fn geometry(&mut self, geometry: &Geometry) -> Result<(vk::AccelerationStructureGeometryKHR<'static>, usize)> {
        use vk::AccelerationStructureGeometryDataKHR as Data;
        let (kind, data, count) = match geometry {
            Geometry::Triangles(all) => {
                let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                    .vertex_data(self.input(bytemuck::cast_slice(all))?)
                    .vertex_format(vk::Format::R32G32B32_SFLOAT)
                    .vertex_stride(size_of::<[f32; 3]>() as u64)
                    .max_vertex(3 * all.len() as u32 - 1)
                    .index_type(vk::IndexType::NONE_KHR);
                (vk::GeometryTypeKHR::TRIANGLES, Data { triangles }, all.len())
            }
            Geometry::Boxes(all) => {
                let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default()
                    .data(self.input(bytemuck::cast_slice(all))?)
                    .stride(size_of::<vk::AabbPositionsKHR>() as u64);
                (vk::GeometryTypeKHR::AABBS, Data { aabbs }, all.len())
            }
        };
        Ok((vk::AccelerationStructureGeometryKHR::default().geometry_type(kind).geometry(data), count))
    }

    fn input(&mut self, bytes: &[u8]) -> Result<vk::DeviceOrHostAddressConstKHR> {
        ensure!(!bytes.is_empty(), InvalidJob, "an acceleration structure or an instance is empty");
        let usage = Usage::SHADER_DEVICE_ADDRESS | Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        let buffer = self.scope.upload_buffer(bytes, usage)?;
        Ok(vk::DeviceOrHostAddressConstKHR { device_address: self.address(buffer.raw) })
    }

    fn room(&mut self, size: u64, usage: Usage) -> Result<vk::Buffer> {
        let usage = usage | Usage::SHADER_DEVICE_ADDRESS;
        Ok(self.scope.buffer(size as usize + ALIGNMENT, usage, MemoryLocation::GpuOnly)?.raw)
    }

    fn address(&self, buffer: vk::Buffer) -> vk::DeviceAddress {
        // SAFETY: every buffer made here has memory, and the usage for an address.
        unsafe { self.scope.device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer)) }
    }

    fn structure(
        &mut self,
        level: vk::AccelerationStructureTypeKHR,
        geometry: vk::AccelerationStructureGeometryKHR<'_>,
        count: usize,
    ) -> Result<vk::AccelerationStructureKHR> {
        let (geometries, count) = ([geometry], count as u32);
        let plan = vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).geometries(&geometries);
        let (on_device, mut sizes) = (vk::AccelerationStructureBuildTypeKHR::DEVICE, Default::default());
        // SAFETY: there is a count for the one geometry.
        unsafe { self.calls.get_acceleration_structure_build_sizes(on_device, &plan, &[count], &mut sizes) };
        let storage = self.room(sizes.acceleration_structure_size, Usage::ACCELERATION_STRUCTURE_STORAGE_KHR)?;
        let scratch = self.room(sizes.build_scratch_size, Usage::STORAGE_BUFFER)?;
        let device_address = self.address(scratch).next_multiple_of(ALIGNMENT as u64);
        let info = vk::AccelerationStructureCreateInfoKHR::default()
            .ty(level)
            .buffer(storage)
            .size(sizes.acceleration_structure_size);
        // SAFETY: the buffer is as large as the device asked for.
        let created = unsafe { self.calls.create_acceleration_structure(&info, None) };
        let (structure, calls) = (created.map_err(failed("vkCreateAccelerationStructureKHR"))?, self.calls.clone());
        // SAFETY: nothing else destroys it.
        self.scope.defer(move || unsafe { calls.destroy_acceleration_structure(structure, None) });

        let plan =
            plan.dst_acceleration_structure(structure).scratch_data(vk::DeviceOrHostAddressKHR { device_address });
        let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
        self.scope.barrier();
        // SAFETY: the barrier follows the uploads and builds that this reads, and the scratch memory is its own.
        unsafe { self.calls.cmd_build_acceleration_structures(self.scope.commands, &[plan], &[&[range]]) };
        Ok(structure)
    }
}
