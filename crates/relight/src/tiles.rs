//! The picture's tiles, and which of them show a part of the G-buffer that is new.

use seedance_vulkan::ash::vk::Rect2D;

pub(crate) const TILE_SIDE: u32 = crate::shaders::estimate::WORKGROUP_SIZE[0];

#[derive(Debug)]
pub(crate) struct Tiles {
    pixels: [u32; 2],
    /// A bit for each tile, row by row; empty if none is stale.
    stale: Vec<u32>,
}

impl Tiles {
    pub(crate) fn new(pixels: [u32; 2]) -> Self {
        Self { pixels, stale: Vec::new() }
    }

    pub(crate) fn pixels(&self) -> [u32; 2] {
        self.pixels
    }

    pub(crate) fn grid(&self) -> [u32; 2] {
        self.pixels.map(|side| side.div_ceil(TILE_SIDE))
    }

    pub(crate) fn count(&self) -> u32 {
        self.grid().iter().product()
    }

    pub(crate) fn stale_words(&self) -> usize {
        self.count().div_ceil(32) as usize
    }

    pub(crate) fn stale_bits(&self) -> Option<&[u32]> {
        (!self.stale.is_empty()).then_some(&self.stale)
    }

    pub(crate) fn invalidate(&mut self, area: Rect2D) {
        let covered = |start: i32, length: u32, side: u32| {
            let [start, end] =
                [0, length].map(|step| (i64::from(start) + i64::from(step)).clamp(0, side.into()) as u32);
            if start < end { start / TILE_SIDE..end.div_ceil(TILE_SIDE) } else { 0..0 }
        };
        let columns = covered(area.offset.x, area.extent.width, self.pixels[0]);
        let rows = covered(area.offset.y, area.extent.height, self.pixels[1]);
        let [width, _] = self.grid();
        for tile in rows.flat_map(|row| columns.clone().map(move |column| row * width + column)) {
            self.stale.resize(self.stale_words(), 0);
            self.stale[tile as usize / 32] |= 1 << (tile % 32);
        }
    }

    pub(crate) fn invalidate_all(&mut self) {
        self.stale = vec![u32::MAX; self.stale_words()];
    }

    pub(crate) fn validate_all(&mut self) {
        self.stale.clear();
    }
}

#[cfg(test)]
mod tests {
    use seedance_vulkan::ash::vk::{Extent2D, Offset2D};

    use super::*;

    fn stale_after(x: i32, y: i32, width: u32, height: u32) -> Option<u32> {
        let mut tiles = Tiles::new([40, 20]);
        tiles.invalidate(Rect2D { offset: Offset2D { x, y }, extent: Extent2D { width, height } });
        tiles.stale_bits().map(|words| words[0])
    }

    #[test]
    fn an_area_is_clipped_and_rounded_out() {
        assert_eq!(stale_after(15, 16, 2, 1), Some(0b011_000));
        assert_eq!(stale_after(-5, -5, 21, 21), Some(0b000_001));
        assert_eq!(stale_after(i32::MIN, i32::MIN, u32::MAX, u32::MAX), Some(0b111_111));
        assert_eq!([stale_after(40, 0, 8, 8), stale_after(3, 3, 0, 8), stale_after(-9, 0, 9, 8)], [None; 3]);
    }
}
