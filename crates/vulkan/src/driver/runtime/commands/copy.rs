//! Copies between buffers and textures.

use std::ops::Range;

use ash::vk::{self, BufferUsageFlags as Usage, ImageLayout as Layout};
use bytemuck::NoUninit;

use super::{Commands, Use, id};
use crate::driver::runtime::{Buffer, Region, Texture, texels};
use crate::error::{Result, ensure};

const TRANSFER: vk::PipelineStageFlags = vk::PipelineStageFlags::TRANSFER;

/// In bytes, for one `vkCmdUpdateBuffer`.
const LARGEST_UPDATE: usize = 65536;

impl Commands<'_> {
    /// Copies some bytes of `source`, at least one, to the byte `offset` of `target`.
    pub fn copy_buffer(&mut self, source: &Buffer, bytes: Range<u64>, target: &Buffer, offset: u64) -> Result<()> {
        let size = bytes.end.saturating_sub(bytes.start);
        self.use_bytes("copy_buffer", source, Usage::TRANSFER_SRC, bytes.start, size, 1)?;
        self.use_bytes("copy_buffer", target, Usage::TRANSFER_DST, offset, size, 1)?;
        let overlaps = source.raw() == target.raw() && bytes.start.abs_diff(offset) < size;
        ensure!(!overlaps, Misuse, "a copy within `{}` overlaps itself", source.0.name);
        self.order(&[Use::buffer(source, TRANSFER, false), Use::buffer(target, TRANSFER, true)])?;
        let copy = vk::BufferCopy { src_offset: bytes.start, dst_offset: offset, size };
        // SAFETY: both ranges are within their buffers, and apart.
        unsafe { self.scope.device.cmd_copy_buffer(self.scope.commands, source.raw(), target.raw(), &[copy]) };
        self.log("copy_buffer", Some(&target.0.name));
        Ok(())
    }

    /// Fills whole words of a buffer with one value.
    pub fn fill_buffer(&mut self, buffer: &Buffer, bytes: Range<u64>, value: u32) -> Result<()> {
        let size = bytes.end.saturating_sub(bytes.start);
        self.use_bytes("fill_buffer", buffer, Usage::TRANSFER_DST, bytes.start, size, 4)?;
        self.order(&[Use::buffer(buffer, TRANSFER, true)])?;
        // SAFETY: the range is of whole words within the buffer.
        unsafe { self.scope.device.cmd_fill_buffer(self.scope.commands, buffer.raw(), bytes.start, size, value) };
        self.log("fill_buffer", Some(&buffer.0.name));
        Ok(())
    }

    /// Writes whole words to the byte `offset` of a buffer. They travel in the command buffer, so frames in flight need
    /// no staging buffer each. It suits some kilobytes; more is quicker by [`copy_buffer`](Self::copy_buffer).
    pub fn update_buffer<T: NoUninit>(&mut self, buffer: &Buffer, offset: u64, contents: &[T]) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(contents);
        self.use_bytes("update_buffer", buffer, Usage::TRANSFER_DST, offset, bytes.len() as u64, 4)?;
        self.order(&[Use::buffer(buffer, TRANSFER, true)])?;
        for (start, part) in (offset..).step_by(LARGEST_UPDATE).zip(bytes.chunks(LARGEST_UPDATE)) {
            // SAFETY: the part is of whole words within the buffer, and not too large.
            unsafe { self.scope.device.cmd_update_buffer(self.scope.commands, buffer.raw(), start, part) };
        }
        self.log("update_buffer", Some(&buffer.0.name));
        Ok(())
    }

    /// Copies tightly packed texels from the byte `offset` of `source`.
    pub fn copy_to_texture(&mut self, source: &Buffer, offset: u64, target: &Texture, region: Region) -> Result<()> {
        self.copy_texels("copy_to_texture", source, offset, target, region, true)
    }

    /// Copies texels, tightly packed, to the byte `offset` of `target`.
    pub fn copy_from_texture(&mut self, source: &Texture, region: Region, target: &Buffer, offset: u64) -> Result<()> {
        self.copy_texels("copy_from_texture", target, offset, source, region, false)
    }

    fn copy_texels(
        &mut self,
        call: &'static str,
        buffer: &Buffer,
        offset: u64,
        texture: &Texture,
        region: Region,
        uploads: bool,
    ) -> Result<()> {
        let (usage, image_usage, layout) = match uploads {
            true => (Usage::TRANSFER_SRC, vk::ImageUsageFlags::TRANSFER_DST, Layout::TRANSFER_DST_OPTIMAL),
            false => (Usage::TRANSFER_DST, vk::ImageUsageFlags::TRANSFER_SRC, Layout::TRANSFER_SRC_OPTIMAL),
        };
        let ((copy, size), about) = (texture.copy(region)?, &texture.0.about);
        let unit = texels::block(about.format).filter(|_| !texels::has_depth(about.format)).map_or(4, |block| block.0);
        let name = &buffer.0.name;
        ensure!(offset.is_multiple_of(unit), Misuse, "the offset {offset} into `{name}` is not a multiple of {unit}");
        self.use_bytes(call, buffer, usage, offset, size, 1)?;
        texture.check_usage(image_usage)?;
        self.keep(id(texture.raw()), &texture.0.owned, texture.name(), texture)?;
        self.order(&[Use::buffer(buffer, TRANSFER, !uploads)])?;

        let range = vk::ImageSubresourceRange {
            aspect_mask: texels::all_aspects(about.format),
            base_mip_level: region.level,
            level_count: 1,
            base_array_layer: region.layer,
            layer_count: 1,
        };
        let (device, raw, image) = (self.scope.device, self.scope.commands, texture.raw());
        let copies = [copy.buffer_offset(offset)];
        // The two changes of layout also order the copy with all else that uses these texels.
        self.scope.change_layout(image, range, texture.layout(), layout);
        // SAFETY: the region is within the image, and its bytes within the buffer.
        unsafe {
            match uploads {
                true => device.cmd_copy_buffer_to_image(raw, buffer.raw(), image, layout, &copies),
                false => device.cmd_copy_image_to_buffer(raw, image, layout, buffer.raw(), &copies),
            }
        }
        self.scope.change_layout(image, range, layout, texture.layout());
        self.log(call, Some(&about.name));
        Ok(())
    }

    /// Takes a new texture to the layout in which it rests.
    pub(in crate::driver::runtime) fn initialize(&mut self, texture: &Texture) -> Result<()> {
        let about = &texture.0.about;
        self.keep(id(texture.raw()), &texture.0.owned, &about.name, texture)?;
        let whole = about.whole(texels::all_aspects(about.format));
        self.scope.change_layout(texture.raw(), whole, Layout::UNDEFINED, texture.layout());
        Ok(())
    }

    fn use_bytes(
        &mut self,
        call: &str,
        buffer: &Buffer,
        usage: Usage,
        offset: u64,
        size: u64,
        unit: u64,
    ) -> Result<()> {
        self.outside(call)?;
        let is_whole = size > 0 && size.is_multiple_of(unit);
        ensure!(
            is_whole,
            Misuse,
            "`{call}` takes {size} bytes of `{}`, not a multiple of {unit} above 0",
            buffer.0.name
        );
        buffer.check_range(&(offset..offset.saturating_add(size)))?;
        self.use_buffer(call, buffer, usage, offset, unit)
    }
}
