//! Global variables. Inputs and outputs are private ones, which `entry` fills and empties.

use std::rc::Rc;

use naga::{AddressSpace, Handle, ImageClass, ImageDimension, MemoryDecorations, StorageAccess, TypeInner};
use seedance_ir::{Dim, GlobalId, ImageFormat, ImageType, ImageUse, Layout, Qualities, Space};

use super::Lowering;
use super::stored::{Form, Memory, Shape};
use super::types::array_size;
use crate::Language;
use crate::refusal::{Outcome, Refusal, refuse};
use crate::resources::{self, Kind, Resource, Resources};

type Declared = (Handle<naga::GlobalVariable>, Rc<Form>);

impl Lowering<'_> {
    /// They come first and in order, which is also that of Metal's buffer sizes.
    pub(super) fn declare_resources(&mut self, resources: &Resources) -> Outcome<()> {
        for (position, (id, resource)) in resources.declared.iter().enumerate() {
            let span = self.module.globals[*id].span;
            self.span = span;
            let (space, form) = self.resource(*id, resource).map_err(|refusal| refusal.or_at(span))?;
            let handle = self.declare(*id, space, form)?.0;
            self.out.global_variables[handle].binding = resources::key(position, resource, self.language);
        }
        Ok(())
    }

    /// Whatever is no resource is declared when it is first used.
    pub(super) fn global(&mut self, id: GlobalId) -> Outcome<Declared> {
        if let Some(known) = self.globals.get(&id) {
            return Ok(known.clone());
        }
        let global = &self.module.globals[id];
        let space = match global.space {
            Space::Private | Space::Input | Space::Output => AddressSpace::Private,
            Space::Shared => AddressSpace::WorkGroup,
            Space::Device => return refuse("a buffer reference"),
            _ => return self.ty(global.ty()).and(refuse("a variable with this storage")),
        };
        if global.space == Space::Shared && global.packing.is_some() {
            return refuse("a `shared` block");
        }
        let form = self.form_of(id, global.ty())?;
        self.declare(id, space, form)
    }

    fn declare(&mut self, id: GlobalId, space: AddressSpace, form: Rc<Form>) -> Outcome<Declared> {
        let (module, mut memory_decorations) = (self.module, MemoryDecorations::empty());
        let global = &module.globals[id];
        if space == (AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE }) {
            let qualities = resources::any_qualities(module, global);
            memory_decorations.set(MemoryDecorations::COHERENT, qualities.contains(Qualities::COHERENT));
            memory_decorations.set(MemoryDecorations::VOLATILE, qualities.contains(Qualities::VOLATILE));
        }
        let init = global.initializer.filter(|_| space == AddressSpace::Private);
        let init = init.map(|constant| self.initializer(constant)).transpose()?;
        let block = module.types.as_struct(module.types.innermost(global.ty()));
        let name = self.name(global.name.or(block.and_then(|block| block.name)));
        let variable = naga::GlobalVariable { name, space, binding: None, ty: form.ty, init, memory_decorations };
        let span = self.here();
        let declared = (self.out.global_variables.append(variable, span), form);
        self.globals.insert(id, declared.clone());
        Ok(declared)
    }

    /// The form of `ty`, which is that of the global or of one of its descriptors.
    fn form_of(&mut self, id: GlobalId, ty: seedance_ir::Type) -> Outcome<Rc<Form>> {
        let global = &self.module.globals[id];
        let atomics: Vec<_> = self.survey.globals[id].atomics.iter().map(Vec::as_slice).collect();
        self.form(ty, Memory { space: global.space, layout: global.packing.map(Layout::new) }, &atomics)
    }

    fn resource(&mut self, id: GlobalId, resource: &Resource) -> Outcome<(AddressSpace, Rc<Form>)> {
        let ty = self.module.types.innermost(self.module.globals[id].ty());
        let space = match resource.kind {
            Kind::PushConstants => AddressSpace::Immediate,
            Kind::UniformBuffer => AddressSpace::Uniform,
            Kind::ReadOnlyStorageBuffer => AddressSpace::Storage { access: StorageAccess::LOAD },
            Kind::StorageBuffer => AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE },
            _ => AddressSpace::Handle,
        };
        let element = if space == AddressSpace::Handle {
            let inner = match self.module.types.as_image(ty) {
                Some(image) => self.image(id, image, resource.kind)?,
                None => TypeInner::Sampler { comparison: resource.kind == Kind::ComparisonSampler },
            };
            Rc::new(Form { ty: self.add_type(inner), shape: Shape::Plain })
        } else {
            self.form_of(id, ty)?
        };
        let Some(length) = resource.length else { return Ok((space, element)) };
        match (self.language, space) {
            (Language::Msl | Language::Hlsl, AddressSpace::Uniform) => return refuse("an array of uniform blocks"),
            (Language::Hlsl, AddressSpace::Storage { .. }) => return refuse("an array of buffers"),
            _ => {}
        }
        let ty = self.add_type(TypeInner::BindingArray { base: element.ty, size: array_size(Some(length)) });
        Ok((space, Rc::new(Form { ty, shape: Shape::Elements { element, is_padded: false } })))
    }

    fn image(&self, id: GlobalId, image: ImageType, kind: Kind) -> Outcome<TypeInner> {
        let (is_wgsl, multi) = (self.language == Language::Wgsl, image.multisampled);
        let dim = match image.dim {
            Dim::D1 if is_wgsl && image.arrayed => return refuse("an array of 1D images"),
            Dim::D1 if kind == Kind::DepthTexture => return refuse("a 1D depth texture"),
            Dim::D2 if is_wgsl && image.arrayed && multi => return refuse("an array of multisampled images"),
            Dim::D1 => ImageDimension::D1,
            Dim::D2 => ImageDimension::D2,
            Dim::D3 => ImageDimension::D3,
            Dim::Cube => ImageDimension::Cube,
            Dim::Buffer => return refuse("a texel buffer"),
            Dim::Rect | Dim::Subpass | Dim::Tile => return refuse("this kind of image"),
        };
        let class = match image.usage {
            ImageUse::Sampled if kind == Kind::DepthTexture => ImageClass::Depth { multi },
            ImageUse::Sampled if image.texel.bytes() != 4 => return refuse("a texture whose texels are not 32-bit"),
            ImageUse::Sampled => ImageClass::Sampled { kind: self.scalar(image.texel)?.kind, multi },
            ImageUse::Storage(_) if multi => return refuse("a multisampled storage image"),
            ImageUse::Storage(_) if image.dim == Dim::Cube => return refuse("a storage cube"),
            ImageUse::Storage(format) => {
                ImageClass::Storage { format: storage_format(format)?, access: self.image_access(id, kind)? }
            }
        };
        Ok(TypeInner::Image { dim, arrayed: image.arrayed, class })
    }

    fn image_access(&self, id: GlobalId, kind: Kind) -> Outcome<StorageAccess> {
        let (usage, qualities) = (&self.survey.globals[id], self.module.globals[id].decorations.qualities);
        Ok(match kind {
            Kind::ReadOnlyStorageTexture => StorageAccess::LOAD,
            Kind::WriteOnlyStorageTexture => StorageAccess::STORE,
            _ if usage.is_read && qualities.intersects(Qualities::COHERENT | Qualities::VOLATILE) => {
                return refuse("a `coherent` image that is both read and written");
            }
            _ if usage.atomics.is_empty() => StorageAccess::LOAD | StorageAccess::STORE,
            _ => StorageAccess::all(),
        })
    }
}

fn storage_format(format: ImageFormat) -> Outcome<naga::StorageFormat> {
    macro_rules! formats {
        ($($ours:ident $theirs:ident,)+) => {
            match format {
                $(ImageFormat::$ours => Ok(naga::StorageFormat::$theirs),)+
                ImageFormat::Unknown => {
                    Err(Refusal::new("a storage image without a format").help("give it one, such as `layout(rgba8)`"))
                }
                ImageFormat::R64i => refuse("the format `r64i`"),
            }
        };
    }
    formats! {
        R8 R8Unorm, Rg8 Rg8Unorm, Rgba8 Rgba8Unorm, R8Snorm R8Snorm, Rg8Snorm Rg8Snorm, Rgba8Snorm Rgba8Snorm,
        R8ui R8Uint, Rg8ui Rg8Uint, Rgba8ui Rgba8Uint, R8i R8Sint, Rg8i Rg8Sint, Rgba8i Rgba8Sint,
        R16 R16Unorm, Rg16 Rg16Unorm, Rgba16 Rgba16Unorm, R16Snorm R16Snorm, Rg16Snorm Rg16Snorm,
        Rgba16Snorm Rgba16Snorm, R16ui R16Uint, Rg16ui Rg16Uint, Rgba16ui Rgba16Uint,
        R16i R16Sint, Rg16i Rg16Sint, Rgba16i Rgba16Sint, R16f R16Float, Rg16f Rg16Float, Rgba16f Rgba16Float,
        R32ui R32Uint, Rg32ui Rg32Uint, Rgba32ui Rgba32Uint, R32i R32Sint, Rg32i Rg32Sint, Rgba32i Rgba32Sint,
        R32f R32Float, Rg32f Rg32Float, Rgba32f Rgba32Float, R64ui R64Uint,
        Rgb10A2 Rgb10a2Unorm, Rgb10a2ui Rgb10a2Uint, R11fG11fB10f Rg11b10Ufloat,
    }
}
