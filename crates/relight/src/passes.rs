//! The compute passes, made from the blobs of `shaders`, and how large their dispatches are.

use seedance_vulkan::blob::Blob;
use seedance_vulkan::{Commands, Device, Pipeline, PipelineCache};

use crate::Result;
use crate::builder::Settings;
use crate::resources::Resources;
use crate::shaders::{self, trace as gpu};
use crate::tiles::Tiles;

#[derive(Debug)]
pub(crate) struct Passes {
    pub bake: Pipeline,
    pub casters: Pipeline,
    pub touch: Pipeline,
    pub cull: Pipeline,
    pub estimate: Pipeline,
    pub compact: Pipeline,
    pub trace: Pipeline,
    pub blend: Pipeline,
    pub redraw: Pipeline,
    pub predict: Pipeline,
}

impl Passes {
    pub(crate) fn new(device: &Device, cache: Option<&PipelineCache>, settings: &Settings) -> Result<Self> {
        let variant = |bytes: &[u8], values: &[(&str, &str)]| {
            let blob = Blob::parse(bytes).expect("the build script made this blob");
            let builder = Pipeline::builder(&blob).values(values);
            if let Some(cache) = cache { builder.cache(cache) } else { builder }.build(device)
        };
        let pass = |bytes| variant(bytes, &[]);
        Ok(Self {
            bake: pass(shaders::bake::BLOB)?,
            casters: pass(shaders::casters::BLOB)?,
            touch: pass(shaders::touch::BLOB)?,
            cull: pass(shaders::cull::BLOB)?,
            estimate: variant(shaders::estimate::BLOB, &[("BY_RADIUS", &settings.masks_by_radius.to_string())])?,
            compact: pass(shaders::compact::BLOB)?,
            trace: pass(shaders::trace::BLOB)?,
            blend: pass(shaders::blend::BLOB)?,
            redraw: pass(shaders::redraw::BLOB)?,
            predict: pass(shaders::predict::BLOB)?,
        })
    }
}

/// What a pass works through.
#[derive(Clone, Copy)]
pub(crate) enum Over {
    /// So many workgroups.
    Groups(usize),
    /// Every tile, with so many in a workgroup.
    Tiles(u32),
    /// Every pixel, in workgroups of this size.
    Pixels([u32; 3]),
    TouchedTiles,
    MaskedPixels,
}

impl Over {
    pub(crate) fn dispatch(self, commands: &mut Commands<'_>, resources: &Resources, tiles: &Tiles) -> Result<()> {
        match self {
            Self::Groups(0) => Ok(()),
            Self::Groups(count) => commands.dispatch([count as u32, 1, 1]),
            Self::Tiles(per_group) => commands.dispatch([tiles.count().div_ceil(per_group), 1, 1]),
            Self::Pixels([columns, rows, _]) => {
                let [width, height] = tiles.pixels();
                commands.dispatch([width.div_ceil(columns), height.div_ceil(rows), 1])
            }
            Self::TouchedTiles => commands.dispatch_indirect(&resources.queues, 0),
            Self::MaskedPixels => commands.dispatch_indirect(&resources.queues, gpu::Queue::SIZE as u64),
        }
    }
}
