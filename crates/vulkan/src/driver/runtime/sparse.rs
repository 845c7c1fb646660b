//! Textures of which only some pages have memory.

use std::collections::{HashMap, HashSet};
use std::mem;
use std::sync::{Arc, Mutex};

use ash::vk;
use gpu_allocator::MemoryLocation;

use super::{Commands, Owned, Region, Scope, Texture, TextureBuilder, lock};
use crate::driver::scope::create;
use crate::error::{Error, Result, ensure, failed};
use crate::{Device, Shape};

/// A budget of pages that sparse textures share. Memory is taken as it is needed, and used again once it is unbound.
#[derive(Clone)]
pub struct PagePool(Arc<Pool>);

struct Pool {
    device: Device,
    capacity: usize,
    /// How many pages are bound, and the memory of those that no longer are.
    state: Mutex<(usize, Vec<Memory>)>,
}

struct Memory {
    _owned: Owned,
    raw: vk::DeviceMemory,
    offset: u64,
    /// The size and the memory types that it was allocated for.
    kind: (u64, u32),
}

impl PagePool {
    /// A pool of at most `capacity` pages, which on most devices take 64 KiB each.
    pub fn new(device: &Device, capacity: usize) -> Self {
        Self(Arc::new(Pool { device: device.clone(), capacity, state: Mutex::default() }))
    }

    /// How many more pages can be bound.
    pub fn available(&self) -> usize {
        self.0.capacity - lock(&self.0.state).0
    }

    fn take(&self, count: usize, page: vk::MemoryRequirements, name: &str) -> Result<Vec<Memory>> {
        let (bound, spare) = &mut *lock(&self.0.state);
        let available = self.0.capacity - *bound;
        ensure!(count <= available, Memory, "`{name}` needs {count} more pages, and its pool has {available}");
        let kind = (page.size, page.memory_type_bits);
        let mut take =
            || match spare.pop().filter(|memory| memory.kind == kind) {
                Some(memory) => Ok(memory),
                None => Owned::make(&self.0.device, |scope| allocate(scope, page))
                    .map(|(_owned, (raw, offset))| Memory { _owned, raw, offset, kind }),
            };
        (0..count).map(|_| take()).collect::<Result<_>>().inspect(|_| *bound += count)
    }

    fn give_back(&self, pages: Vec<Memory>) {
        let (bound, spare) = &mut *lock(&self.0.state);
        *bound -= pages.len();
        spare.extend(pages);
    }
}

fn allocate(scope: &mut Scope<'_>, requirements: vk::MemoryRequirements) -> Result<(vk::DeviceMemory, u64)> {
    let allocation = scope.allocate(requirements, MemoryLocation::GpuOnly, false)?;
    // SAFETY: the handle is only bound to, within the allocation.
    Ok((unsafe { allocation.memory() }, allocation.offset()))
}

/// One page of a [`SparseTexture`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Page {
    /// The mip level, below [`SparseTexture::first_tail_level`].
    pub level: u32,
    /// The array layer or cube face.
    pub layer: u32,
    /// Counted in pages.
    pub at: [u32; 3],
}

/// A texture whose pages are bound and unbound one by one. Its mip tail is always resident, outside the pool's budget.
pub struct SparseTexture {
    texture: Texture,
    page: vk::MemoryRequirements,
    page_extent: [u32; 3],
    first_tail_level: u32,
    resident: Arc<Resident>,
}

/// The image holds this too, so that its pages go back only when nothing can read them.
struct Resident {
    pool: PagePool,
    pages: Mutex<HashMap<Page, Memory>>,
}

impl Drop for Resident {
    fn drop(&mut self) {
        self.pool.give_back(mem::take(&mut *lock(&self.pages)).into_values().collect());
    }
}

impl SparseTexture {
    /// A colour texture, 2D or 3D, with no page bound.
    pub fn new(pool: &PagePool, about: TextureBuilder) -> Result<Self> {
        let (device, name) = (&pool.0.device, about.name.clone());
        let is_plain = about.samples == vk::SampleCountFlags::TYPE_1 && !super::texels::has_depth(about.format);
        let residency = match about.shape {
            Shape::D3 { .. } if is_plain => "sparseResidencyImage3D",
            shape if is_plain && !matches!(shape, Shape::D1 { .. } | Shape::D1Array { .. }) => "sparseResidencyImage2D",
            _ => return Err(Error::Misuse(format!("`{name}` is 1D, depth or multisampled, and cannot be sparse"))),
        };
        [residency, "sparseBinding"].into_iter().try_for_each(|feature| device.0.require(feature, &name))?;
        let binds = device.0.adapter.queue_flags.contains(vk::QueueFlags::SPARSE_BINDING);
        ensure!(binds, Unsupported, "VK_QUEUE_SPARSE_BINDING_BIT on its queue, which `{name}` needs");

        let resident = Arc::new(Resident { pool: pool.clone(), pages: Mutex::default() });
        let (levels, layers, mut found) = (about.levels, about.shape.layers(), None);
        let flags = vk::ImageCreateFlags::SPARSE_BINDING | vk::ImageCreateFlags::SPARSE_RESIDENCY;
        let texture = about.build_with(device, flags, |scope, image| {
            scope.objects.hold(resident.clone());
            // SAFETY: the image is alive.
            let (whole, parts) = unsafe {
                let whole = scope.device.get_image_memory_requirements(image);
                (whole, scope.device.get_image_sparse_memory_requirements(image))
            };
            let color = parts.iter().find(|it| it.format_properties.aspect_mask.contains(vk::ImageAspectFlags::COLOR));
            found = color.map(|color| (whole.size(whole.alignment), *color));
            bind_tails(scope, image, whole, &parts, levels, layers)
        })?;
        let (page, color) = found.ok_or_else(|| Error::Unsupported(format!("the format of `{name}` as sparse")))?;
        let vk::Extent3D { width, height, depth } = color.format_properties.image_granularity;
        let first_tail_level = color.image_mip_tail_first_lod.min(levels);
        Ok(Self { texture, page, page_extent: [width, height, depth], first_tail_level, resident })
    }

    /// The texture, to bind and to copy to. A write to a page that is not bound is dropped.
    pub fn texture(&self) -> &Texture {
        &self.texture
    }

    /// The texels along each side of a page.
    pub fn page_extent(&self) -> [u32; 3] {
        self.page_extent
    }

    /// The first level of the mip tail, or the number of levels if there is no tail.
    pub fn first_tail_level(&self) -> u32 {
        self.first_tail_level
    }

    /// Whether the page has memory.
    pub fn is_resident(&self, page: Page) -> bool {
        lock(&self.resident.pages).contains_key(&page)
    }

    /// The texels of a page, which are fewer at the right and bottom edges.
    pub fn region(&self, page: Page) -> Result<Region> {
        let Region { level, layer, extent: whole, .. } = self.texture.region(page.level, page.layer);
        let offset: [u32; 3] = std::array::from_fn(|axis| page.at[axis].saturating_mul(self.page_extent[axis]));
        let extent = std::array::from_fn(|axis| whole[axis].saturating_sub(offset[axis]).min(self.page_extent[axis]));
        let exists = level < self.first_tail_level && layer < self.texture.0.about.shape.layers();
        ensure!(exists && !extent.contains(&0), Misuse, "`{}` has no {page:?}", self.texture.name());
        Ok(Region { level, layer, offset, extent })
    }

    /// Makes the pages of `bind` resident and the others of `unbind` not, in one batch, and waits for it. A page that
    /// becomes resident has undefined contents. Commands that are in flight must not be using the texture.
    ///
    /// If a page does not exist or the pool has too few, nothing changes.
    pub fn update(&self, bind: &[Page], unbind: &[Page]) -> Result<()> {
        bind.iter().chain(unbind).try_for_each(|&page| self.region(page).map(drop))?;
        let (pool, mut pages) = (&self.resident.pool, lock(&self.resident.pages));
        let wanted: HashSet<Page> = bind.iter().copied().collect();
        let leaving: HashSet<Page> =
            unbind.iter().copied().filter(|page| pages.contains_key(page) && !wanted.contains(page)).collect();
        let coming: Vec<Page> = wanted.into_iter().filter(|page| !pages.contains_key(page)).collect();
        let mut free = pool.take(coming.len().saturating_sub(leaving.len()), self.page, self.texture.name())?;
        free.extend(leaving.iter().filter_map(|page| pages.remove(page)));
        pages.extend(coming.iter().copied().zip(free.drain(..coming.len())));

        let binds = leaving.iter().chain(&coming).map(|&page| {
            let (copy, _) = self.texture.copy(self.region(page)?)?;
            let (memory, memory_offset) = pages.get(&page).map(|it| (it.raw, it.offset)).unwrap_or_default();
            let aspect_mask = vk::ImageAspectFlags::COLOR;
            let subresource = vk::ImageSubresource { aspect_mask, mip_level: page.level, array_layer: page.layer };
            let (offset, extent, flags) = (copy.image_offset, copy.image_extent, Default::default());
            Ok(vk::SparseImageMemoryBind { subresource, offset, extent, memory, memory_offset, flags })
        });
        let binds = binds.collect::<Result<Vec<_>>>();
        let result = binds.and_then(|binds| self.submit(&binds));
        pool.give_back(free);
        result
    }

    fn submit(&self, binds: &[vk::SparseImageMemoryBind]) -> Result<()> {
        if binds.is_empty() {
            return Ok(());
        }
        let device = &self.texture.0.owned.device;
        let images = [vk::SparseImageMemoryBindInfo::default().image(self.texture.raw()).binds(binds)];
        let mut scope = Scope::without_commands(&device.0);
        scope.objects.hold(self.texture.clone());
        bind_and_wait(&mut scope, vk::BindSparseInfo::default().image_binds(&images))?;
        // Memory that changed hands is an alias of what it was, so its earlier writes have to be ordered too.
        Commands::once(device, |_| Ok(()))
    }
}

/// Gives memory to each mip tail and to the metadata, layer by layer unless one tail serves them all.
fn bind_tails(
    scope: &mut Scope<'_>,
    image: vk::Image,
    whole: vk::MemoryRequirements,
    parts: &[vk::SparseImageMemoryRequirements],
    levels: u32,
    layers: u32,
) -> Result<()> {
    let mut binds = Vec::new();
    for part in parts {
        let is_metadata = part.format_properties.aspect_mask.contains(vk::ImageAspectFlags::METADATA);
        let is_single = part.format_properties.flags.contains(vk::SparseImageFormatFlags::SINGLE_MIPTAIL);
        let size = part.image_mip_tail_size;
        if size == 0 || !is_metadata && part.image_mip_tail_first_lod >= levels {
            continue;
        }
        for layer in 0..if is_single { 1 } else { u64::from(layers) } {
            let (memory, memory_offset) = allocate(scope, whole.size(size))?;
            let resource_offset = part.image_mip_tail_offset + layer * part.image_mip_tail_stride;
            let flags = if is_metadata { vk::SparseMemoryBindFlags::METADATA } else { Default::default() };
            binds.push(vk::SparseMemoryBind { resource_offset, size, memory, memory_offset, flags });
        }
    }
    let images = [vk::SparseImageOpaqueMemoryBindInfo::default().image(image).binds(&binds)];
    if binds.is_empty() {
        Ok(())
    } else {
        bind_and_wait(scope, vk::BindSparseInfo::default().image_opaque_binds(&images))
    }
}

/// Binds are not ordered with other work even on one queue, so the host waits.
fn bind_and_wait(scope: &mut Scope<'_>, info: vk::BindSparseInfo<'_>) -> Result<()> {
    let device = scope.device;
    // SAFETY: a fence needs no more than its defaults.
    let fence = unsafe { create!(scope, create_fence, destroy_fence, &vk::FenceCreateInfo::default()) }?;
    scope.context.enqueue(fence, &mut scope.objects, |queue| {
        // SAFETY: the queue is locked and binds; each bind is whole pages of the image, with memory that suits it.
        unsafe { device.queue_bind_sparse(queue, &[info], fence) }.map_err(failed("vkQueueBindSparse"))
    })
}
