//! Runs WGSL through wgpu on lavapipe. Resources are given by their Vulkan bindings, and bound as reflection says.

use std::pin::pin;
use std::sync::LazyLock;
use std::task::{Context, Poll, Waker};

use seedance::translation::{ResourceKind, Translation};
use wgpu::util::{BufferInitDescriptor, DeviceExt, TextureDataOrder};
use wgpu::*;

/// The width and the height of textures and targets. A row of a target is then as long as a copy needs it to be.
pub(super) const SIZE: u32 = 16;

/// What is at a binding of set 0.
pub(super) enum Given<'a> {
    Buffer(&'a [u8]),
    /// Layers of RGBA8, which are filtered linearly.
    Colors(&'a [u8]),
    /// 16-bit depths, which are compared by "less".
    Depths(&'a [u8]),
}

#[derive(Default)]
pub(super) struct Inputs<'a> {
    pub(super) bindings: &'a [Given<'a>],
    pub(super) push_constants: &'a [u8],
    pub(super) overrides: &'a [(&'a str, f64)],
}

static GPU: LazyLock<(Device, Queue)> = LazyLock::new(|| {
    let flags = InstanceFlags::empty();
    let instance = Instance::new(InstanceDescriptor { flags, ..InstanceDescriptor::new_without_display_handle() });
    let mut adapters = ready(instance.enumerate_adapters(Backends::VULKAN)).into_iter();
    let lavapipe = adapters.find(|adapter| adapter.get_info().device_type == DeviceType::Cpu).expect("lavapipe");
    let required_features = Features::IMMEDIATES | Features::SHADER_F64 | Features::SHADER_INT64;
    let wanted = DeviceDescriptor { required_features, required_limits: lavapipe.limits(), ..Default::default() };
    ready(lavapipe.request_device(&wanted)).unwrap()
});

fn ready<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => value,
        Poll::Pending => panic!("wgpu waits only in a browser"),
    }
}

/// Runs one workgroup, and returns what the buffer at binding 0 holds afterwards.
pub(super) fn dispatch(shader: &Translation, inputs: &Inputs<'_>) -> Vec<u32> {
    let pipeline = GPU.0.create_compute_pipeline(&ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module(shader),
        entry_point: Some(&shader.interface().entry_point),
        compilation_options: PipelineCompilationOptions { constants: inputs.overrides, ..Default::default() },
        cache: None,
    });
    let (group, buffers) = bind(&[shader], inputs, &pipeline.get_bind_group_layout(0));
    let mut encoder = GPU.0.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    if !inputs.push_constants.is_empty() {
        pass.set_immediates(0, inputs.push_constants);
    }
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    let size = buffers[0].size();
    read_back(encoder, size, |encoder, copy| encoder.copy_buffer_to_buffer(&buffers[0], 0, copy, 0, size))
}

/// Draws a triangle without vertex buffers, and returns the pixels, top row first.
pub(super) fn draw(vertex: &Translation, fragment: &Translation, inputs: &Inputs<'_>) -> Vec<[f32; 4]> {
    let format = TextureFormat::Rgba32Float;
    let pipeline = GPU.0.create_render_pipeline(&RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: VertexState {
            module: &module(vertex),
            entry_point: Some(&vertex.interface().entry_point),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(FragmentState {
            module: &module(fragment),
            entry_point: Some(&fragment.interface().entry_point),
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let (group, _) = bind(&[vertex, fragment], inputs, &pipeline.get_bind_group_layout(0));
    let target = GPU.0.create_texture(&texture(format, 1, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC));
    let view = target.create_view(&Default::default());
    let ops = Operations { load: LoadOp::Clear(Color::TRANSPARENT), store: StoreOp::Store };
    let color_attachments =
        &[Some(RenderPassColorAttachment { view: &view, depth_slice: None, resolve_target: None, ops })];
    let mut encoder = GPU.0.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&RenderPassDescriptor { color_attachments, ..Default::default() });
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.draw(0..3, 0..1);
    drop(pass);
    let layout = TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(16 * SIZE), rows_per_image: None };
    read_back(encoder, (16 * SIZE * SIZE).into(), |encoder, buffer| {
        encoder.copy_texture_to_buffer(target.as_image_copy(), TexelCopyBufferInfo { buffer, layout }, target.size());
    })
}

fn module(shader: &Translation) -> ShaderModule {
    GPU.0.create_shader_module(ShaderModuleDescriptor { label: None, source: ShaderSource::Wgsl(shader.text().into()) })
}

fn texture(format: TextureFormat, layers: u32, usage: TextureUsages) -> TextureDescriptor<'static> {
    TextureDescriptor {
        label: None,
        size: Extent3d { width: SIZE, height: SIZE, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

enum Made {
    Buffer(Buffer),
    View(TextureView),
    Sampler(Sampler),
}

fn make(given: &Given<'_>, kind: ResourceKind) -> Made {
    let (device, queue) = &*GPU;
    let view = |format, layers, texels| {
        let wanted = texture(format, layers, TextureUsages::TEXTURE_BINDING);
        let texture = device.create_texture_with_data(queue, &wanted, TextureDataOrder::LayerMajor, texels);
        Made::View(texture.create_view(&Default::default()))
    };
    let sampler = |filter, compare| {
        let wanted = SamplerDescriptor { mag_filter: filter, min_filter: filter, compare, ..Default::default() };
        Made::Sampler(device.create_sampler(&wanted))
    };
    match (given, kind) {
        (_, ResourceKind::Sampler) => sampler(FilterMode::Linear, None),
        (_, ResourceKind::ComparisonSampler) => sampler(FilterMode::Nearest, Some(CompareFunction::Less)),
        (Given::Colors(texels), _) => view(TextureFormat::Rgba8Unorm, texels.len() as u32 / (4 * SIZE * SIZE), texels),
        (Given::Depths(texels), _) => view(TextureFormat::Depth16Unorm, 1, texels),
        (Given::Buffer(contents), _) => {
            let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_SRC;
            Made::Buffer(device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage }))
        }
    }
}

/// The group, and the buffers in it by binding.
fn bind(shaders: &[&Translation], inputs: &Inputs<'_>, layout: &BindGroupLayout) -> (BindGroup, Vec<Buffer>) {
    let resources = shaders.iter().flat_map(|shader| &shader.interface().resources);
    let made: std::collections::BTreeMap<_, _> =
        resources.filter_map(|it| Some((it.slot?, make(&inputs.bindings[it.binding? as usize], it.kind)))).collect();
    let entries = Vec::from_iter(made.iter().map(|(&binding, made)| BindGroupEntry {
        binding,
        resource: match made {
            Made::Buffer(buffer) => buffer.as_entire_binding(),
            Made::View(view) => BindingResource::TextureView(view),
            Made::Sampler(sampler) => BindingResource::Sampler(sampler),
        },
    }));
    let group = GPU.0.create_bind_group(&BindGroupDescriptor { label: None, layout, entries: &entries });
    (group, made.into_values().filter_map(|made| if let Made::Buffer(it) = made { Some(it) } else { None }).collect())
}

fn read_back<T: bytemuck::Pod>(
    mut encoder: CommandEncoder,
    size: u64,
    copy: impl FnOnce(&mut CommandEncoder, &Buffer),
) -> Vec<T> {
    let (usage, (device, queue)) = (BufferUsages::MAP_READ | BufferUsages::COPY_DST, &*GPU);
    let buffer = device.create_buffer(&BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    copy(&mut encoder, &buffer);
    queue.submit([encoder.finish()]);
    // The poll of another test's thread may be the one that maps it.
    let (sender, mapped) = std::sync::mpsc::channel();
    buffer.map_async(MapMode::Read, .., move |outcome| sender.send(outcome).unwrap());
    device.poll(PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    bytemuck::pod_collect_to_vec(&buffer.get_mapped_range(..).unwrap())
}
