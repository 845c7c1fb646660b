//! What the runtime has to know of Vulkan's core formats.

use ash::vk;

/// The bytes of a texel, or of a compressed block, and the texels along a block's side. For a depth format it is what
/// a copy of the depth aspect takes.
pub(super) fn block(format: vk::Format) -> Option<(u64, u32)> {
    let number = format.as_raw();
    let bytes = match number {
        1 | 9..=15 => 1,
        2..=8 | 16..=22 | 70..=76 | 124 | 128 => 2,
        23..=36 => 3,
        37..=69 | 77..=83 | 122 | 123 | 125 | 126 | 129 | 130 => 4,
        84..=90 => 6,
        91..=97 => 8,
        98..=109 => 4 * (1 + (number - 98) / 3),
        110..=121 => 8 * (1 + (number - 110) / 3),
        // BC, ETC2 and EAC, and ASTC 4x4.
        131..=134 | 139 | 140 | 147..=150 | 153 | 154 => return Some((8, 4)),
        135..=138 | 141..=146 | 151 | 152 | 155..=158 => return Some((16, 4)),
        _ => return None,
    };
    Some((bytes as u64, 1))
}

pub(super) fn has_depth(format: vk::Format) -> bool {
    matches!(format, vk::Format::D16_UNORM | vk::Format::X8_D24_UNORM_PACK32 | vk::Format::D32_SFLOAT)
        || has_stencil(format)
}

fn has_stencil(format: vk::Format) -> bool {
    matches!(format, vk::Format::D16_UNORM_S8_UINT | vk::Format::D24_UNORM_S8_UINT | vk::Format::D32_SFLOAT_S8_UINT)
}

/// For a format that shaders see as integers, whether they are signed.
pub(super) fn integer_sign(format: vk::Format) -> Option<bool> {
    // Each UINT format is followed by its SINT.
    const UNSIGNED: [i32; 21] =
        [13, 20, 27, 34, 41, 48, 55, 62, 68, 74, 81, 88, 95, 98, 101, 104, 107, 110, 113, 116, 119];
    [false, true].into_iter().find(|&signed| UNSIGNED.contains(&(format.as_raw() - i32::from(signed))))
}

/// The aspect that shaders and copies see.
pub(super) fn main_aspect(format: vk::Format) -> vk::ImageAspectFlags {
    if has_depth(format) { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
}

pub(super) fn all_aspects(format: vk::Format) -> vk::ImageAspectFlags {
    main_aspect(format) | if has_stencil(format) { vk::ImageAspectFlags::STENCIL } else { Default::default() }
}

pub(super) fn read_only_layout(format: vk::Format) -> vk::ImageLayout {
    use vk::ImageLayout as Layout;
    if has_depth(format) { Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL } else { Layout::SHADER_READ_ONLY_OPTIMAL }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The name of an uncompressed colour format spells its bits and its kind.
    #[test]
    fn sizes_and_signs_agree_with_the_names() {
        for format in (1..=123).map(vk::Format::from_raw) {
            let name = format!("{format:?}");
            let channels = name.split('_').next().unwrap().split(char::is_alphabetic);
            let bits: u64 = channels.filter_map(|bits| bits.parse::<u64>().ok()).sum();
            assert_eq!(block(format), Some((bits / 8, 1)), "{name}");
            let sign = [("UINT", false), ("SINT", true)].into_iter().find(|kind| name.contains(kind.0));
            assert_eq!(integer_sign(format), sign.map(|kind| kind.1), "{name}");
        }
        let compressed = [vk::Format::BC1_RGBA_SRGB_BLOCK, vk::Format::BC4_SNORM_BLOCK, vk::Format::BC7_SRGB_BLOCK];
        assert_eq!(compressed.map(block), [Some((8, 4)), Some((8, 4)), Some((16, 4))]);
    }
}
