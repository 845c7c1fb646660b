//! From a variant of a blob to a `VkPipeline`.

use std::ffi::CString;
use std::sync::Arc;

use ash::vk;
use seedance_blob::{Blob, PipelineLayout, Stage, Variant};

use super::{Inner, Layouts, Pipeline, VertexLayout, needs, vertex};
use crate::Device;
use crate::driver::fixed_function::{Graphics, Rendering, VertexInput};
use crate::driver::pipeline::{self, Creation};
use crate::driver::runtime::{Owned, PipelineCache, RenderPass, Scope, signature};
use crate::error::{Error, Result, ensure};

/// What an application adds to a blob to make a [`Pipeline`].
#[derive(Clone)]
#[must_use]
pub struct PipelineBuilder<'a> {
    blob: &'a Blob<'a>,
    values: &'a [(&'a str, &'a str)],
    variant: Option<Variant<'a>>,
    cache: Option<&'a PipelineCache>,
    pass: Option<(&'a RenderPass, u32)>,
    raw_pass: Option<(vk::RenderPass, u32)>,
    vertex_layouts: Vec<VertexLayout>,
    array_lengths: Vec<(&'a str, u32)>,
    depth_bias: bool,
}

impl<'a> PipelineBuilder<'a> {
    pub(super) fn new(blob: &'a Blob<'a>) -> Self {
        let (values, variant, cache, pass, raw_pass, vertex_layouts, array_lengths, depth_bias) = Default::default();
        Self { blob, values, variant, cache, pass, raw_pass, vertex_layouts, array_lengths, depth_bias }
    }

    /// Chooses the variant by a value for each axis. A blob without axes needs no choice.
    pub fn values(self, values: &'a [(&'a str, &'a str)]) -> Self {
        Self { values, variant: None, ..self }
    }

    /// Chooses one of the blob's own variants.
    pub fn variant(self, variant: Variant<'a>) -> Self {
        Self { variant: Some(variant), ..self }
    }

    /// Takes the driver's code from a cache, or puts it there.
    pub fn cache(self, cache: &'a PipelineCache) -> Self {
        Self { cache: Some(cache), ..self }
    }

    /// The subpass that a graphics pipeline draws in. Without one it is for dynamic rendering, with the blob's formats.
    pub fn pass(self, pass: &'a RenderPass, subpass: u32) -> Self {
        Self { pass: Some((pass, subpass)), raw_pass: None, ..self }
    }

    /// A subpass of the application's own, in which the application records the draws.
    ///
    /// # Safety
    /// `pass` must be alive during [`build`](Self::build), and the subpass must suit the blob's state and shaders.
    pub unsafe fn raw_pass(self, pass: vk::RenderPass, subpass: u32) -> Self {
        Self { raw_pass: Some((pass, subpass)), pass: None, ..self }
    }

    /// Describes the next vertex buffer, from binding 0. Without any, binding 0 has all inputs of all variants in
    /// their exact types, in the order of their locations.
    pub fn vertex_layout(mut self, layout: VertexLayout) -> Self {
        self.vertex_layouts.push(layout);
        self
    }

    /// The length of an array of descriptors that is declared without one.
    pub fn array_length(mut self, name: &'a str, length: u32) -> Self {
        self.array_lengths.push((name, length));
        self
    }

    /// Turns depth bias on, as dynamic state like the viewport and the scissor.
    pub fn depth_bias(self) -> Self {
        Self { depth_bias: true, ..self }
    }

    /// Checks that the device has all that the variant needs, and makes the layouts and the pipeline.
    pub fn build(self, device: &Device) -> Result<Pipeline> {
        let (blob, context, variant) = (self.blob, &*device.0, self.choose()?);
        let layout = self.layout()?;
        needs::check_device(context, blob, variant)?;
        needs::check_limits(context, blob.name(), &layout)?;
        let computes = variant.shader(Stage::Compute).is_some();
        let rendering = if computes { None } else { Some(self.rendering(device, variant)?) };
        let (input, feeds) = self.vertex_input(device, variant)?;
        let pass = self.pass.filter(|_| !computes).map(|(pass, subpass)| (pass.0.signature, subpass));
        let layouts = Layouts::get(device, &layout)?;

        let (owned, raw) = Owned::make(device, |scope| {
            let mut create = |cache| {
                let creation = Creation { cache, layout: layouts.raw, flags: Default::default() };
                let graphics = rendering.map(|rendering| Graphics {
                    state: blob.state(),
                    input: &input,
                    rendering,
                    depth_bias: self.depth_bias,
                });
                create_pipeline(scope, variant, creation, graphics)
            };
            match self.cache {
                None => create(vk::PipelineCache::null()).map(|(raw, _)| raw),
                Some(cache) => {
                    let lengths: Vec<u32> = self.array_lengths.iter().map(|array| array.1).collect();
                    let raw_subpass = self.raw_pass.map(|pass| pass.1);
                    let additions = signature((input.numbers(), lengths, pass, raw_subpass, self.depth_bias));
                    let slot = signature((blob.name(), Vec::from_iter(variant.values()), additions));
                    cache.create(device, (variant.content_key(), additions), slot, create)
                }
            }
        })?;
        let reflections = || variant.shaders().map(|shader| shader.reflection());
        let declarations = reflections().flat_map(|it| it.bindings.iter().map(|binding| (it.stage, binding.clone())));
        let constants = reflections().flat_map(|it| &it.push_constants).flat_map(|block| &block.members);
        Ok(Pipeline(Arc::new(Inner {
            owned,
            name: blob.name().into(),
            raw,
            layouts,
            layout,
            first_stage: variant.shaders().next().map_or(Stage::Compute, |shader| shader.stage()),
            pass,
            depth_bias: self.depth_bias,
            feeds,
            declarations: declarations.collect(),
            constants: constants
                .map(|it| (it.name.clone(), it.offset as usize..(it.offset + it.size) as usize))
                .collect(),
        })))
    }

    fn choose(&self) -> Result<Variant<'a>> {
        let name = self.blob.name();
        let Some(variant) = self.variant else {
            return self.blob.find(self.values).map_err(|error| Error::Misuse(format!("`{name}`: {error}")));
        };
        let is_own = self.blob.variant(variant.choices()).is_some_and(|own| {
            let reflection = |shader: seedance_blob::Shader<'_>| std::ptr::from_ref(shader.reflection());
            own.shaders().map(reflection).eq(variant.shaders().map(reflection))
        });
        ensure!(is_own, Misuse, "{variant:?} is of another blob than `{name}`");
        Ok(variant)
    }

    /// The blob's, with the lengths of its runtime arrays.
    fn layout(&self) -> Result<PipelineLayout> {
        let (mut layout, blob) = (self.blob.layout().clone(), self.blob.name());
        let mut found = 0;
        for binding in layout.sets.iter_mut().flat_map(|set| &mut set.bindings).filter(|it| it.runtime_sized) {
            let (name, least) = (&binding.name, binding.count.max(1));
            let length = self.array_lengths.iter().find(|array| array.0 == name).map_or(0, |array| array.1);
            ensure!(length >= least, Misuse, "`{name}` of `{blob}` needs an `array_length` of at least {least}");
            (binding.count, found) = (length, found + 1);
        }
        let given = &self.array_lengths;
        ensure!(
            found == given.len(),
            Misuse,
            "`{blob}` has {found} runtime arrays, and is given the lengths {given:?}"
        );
        Ok(layout)
    }

    fn rendering(&self, device: &Device, variant: Variant<'_>) -> Result<Rendering> {
        let name = self.blob.name();
        if let Some((pass, subpass)) = self.pass {
            pass.0.owned.check_device(&device.0, "the render pass")?;
            return pass.check_pipeline(subpass, self.blob, variant).map(|()| Rendering::Subpass(pass.raw(), subpass));
        }
        if let Some((pass, subpass)) = self.raw_pass {
            return Ok(Rendering::Subpass(pass, subpass));
        }
        let mut bindings = variant.shaders().flat_map(|shader| &shader.reflection().bindings);
        if let Some(input) = bindings.find(|binding| binding.input_attachment_index.is_some()) {
            return Err(Error::Misuse(format!("`{name}` reads the attachment `{}`, so it needs a pass", input.name)));
        }
        device.0.require("dynamicRendering", name).map(|()| Rendering::Dynamic)
    }

    fn vertex_input(&self, device: &Device, variant: Variant<'_>) -> Result<(VertexInput, Vec<vertex::Feed>)> {
        let inputs = &self.blob.layout().vertex_inputs;
        let read = variant.shader(Stage::Vertex).map_or(&[][..], |shader| &shader.reflection().inputs);
        let is_read = |location| read.iter().any(|it| (it.location..it.location + it.locations).contains(&location));
        let packed = [VertexLayout::packed(inputs)];
        let layouts = if self.vertex_layouts.is_empty() { &packed[..] } else { &self.vertex_layouts };
        vertex::resolve(&device.0, layouts, inputs, is_read)
    }
}

fn create_pipeline(
    scope: &mut Scope<'_>,
    variant: Variant<'_>,
    creation: Creation,
    graphics: Option<Graphics<'_>>,
) -> Result<(vk::Pipeline, bool)> {
    // The modules are not needed once the pipeline is made.
    let mut modules = Scope::without_commands(scope.context);
    let stages = variant.shaders().map(|shader| {
        let entry = CString::new(&*shader.reflection().entry_point);
        let entry = entry.map_err(|_| Error::Misuse("an entry point has a NUL in its name".into()))?;
        let constants = variant.specialization().iter().map(|constant| (constant.id, constant.value.as_bytes()));
        let kind = vk::ShaderStageFlags::from_raw(shader.stage().to_vulkan());
        pipeline::Stage::of(&mut modules, kind, shader.spirv(), entry, constants)
    });
    let stages = stages.collect::<Result<Vec<_>>>()?;
    match graphics {
        Some(graphics) => graphics.create(scope, &stages, creation),
        None => pipeline::create_compute(scope, &stages[0], creation),
    }
}
