//! The text has its resources where reflection says.

use seedance::Source;
use seedance::translation::{Language, Translation};
use seedance_tests::compiler;

use super::translate;

const FRAGMENT: &str = "#version 450
    layout(set = 1, binding = 0) uniform texture2D tiles[3];
    layout(set = 1, binding = 1) uniform sampler2DShadow shadow;
    layout(set = 1, binding = 2) uniform sampler nearest;
    layout(binding = 0) uniform Unused { float unused; };
    layout(binding = 1) readonly buffer Lights { vec4 lights[]; };
    layout(binding = 2, rgba8) uniform image2D trace;
    layout(binding = 3, input_attachment_index = 0) uniform subpassInput below;
    layout(push_constant) uniform Pushed { int tile; } pushed;
    layout(location = 0) out vec4 color;
    vec4 look(texture2D among[3], int which) { return texture(sampler2D(among[which], nearest), vec2(0.5)); }
    void main() {
        color = look(tiles, pushed.tile) * texture(shadow, lights[lights.length() - 1].xyz) + subpassLoad(below);
        imageStore(trace, ivec2(0), color);
    }";

/// `expected` has a resource on each line: its name, kind, group and slot, and then how the text declares it.
#[track_caller]
fn expect(shader: &Translation, expected: &str) {
    let number = |number: Option<u32>| number.map_or("-".into(), |number| number.to_string());
    let resources = shader.interface().resources.iter();
    let found = resources.map(|it| format!("{} {:?} {} {}", it.name, it.kind, number(it.group), number(it.slot)));
    let (described, declared): (Vec<_>, Vec<_>) =
        expected.lines().map(|it| it.trim().split_once(" | ").unwrap()).unzip();
    assert_eq!(found.collect::<Vec<_>>(), described);
    let text = shader.text().replace('\n', " ");
    declared.into_iter().for_each(|it| assert!(text.contains(it), "no `{it}` in {}", shader.text()));
}

#[test]
fn wgsl_keeps_bindings_and_moves_the_split_samplers() {
    expect(
        &translate(&compiler(), &Source::text("a.frag", FRAGMENT), Language::Wgsl),
        "Lights ReadOnlyStorageBuffer 0 1 | @group(0) @binding(1) var<storage> Lights
        trace WriteOnlyStorageTexture 0 2 | @group(0) @binding(2) var trace: texture_storage_2d<rgba8unorm,write>
        below Texture 0 3 | @group(0) @binding(3) var below: texture_2d<f32>
        tiles Texture 1 0 | @group(1) @binding(0) var tiles: binding_array<texture_2d<f32>, 3>
        shadow DepthTexture 1 1 | @group(1) @binding(1) var shadow: texture_depth_2d
        shadow_sampler ComparisonSampler 1 501 | @group(1) @binding(501) var shadow_sampler: sampler_comparison
        nearest Sampler 1 2 | @group(1) @binding(2) var nearest: sampler
        pushed PushConstants - - | var<immediate> pushed",
    );
}

#[test]
fn msl_numbers_each_table_from_zero() {
    let shader = translate(&compiler(), &Source::text("a.frag", FRAGMENT), Language::Msl);
    assert!(shader.text().contains(&format!(" {}(", shader.interface().entry_point)));
    expect(
        &shader,
        "Lights ReadOnlyStorageBuffer - 0 | Lights_1 [[buffer(0)]]
        trace WriteOnlyStorageTexture - 0 | trace [[texture(0)]]
        below Texture - 1 | below [[texture(1)]]
        tiles Texture - 1 | tiles [[buffer(1)]]
        shadow DepthTexture - 2 | shadow [[texture(2)]]
        shadow_sampler ComparisonSampler - 0 | shadow_sampler [[sampler(0)]]
        nearest Sampler - 1 | nearest [[sampler(1)]]
        pushed PushConstants - 2 | pushed [[buffer(2)]]
        _buffer_sizes BufferSizes - 3 | _buffer_sizes [[buffer(3)]]",
    );
}

#[test]
fn hlsl_makes_room_for_arrays() {
    expect(
        &translate(&compiler(), &Source::text("a.frag", FRAGMENT), Language::Hlsl),
        "Lights ReadOnlyStorageBuffer 0 1 | ByteAddressBuffer Lights_1 : register(t1)
        trace WriteOnlyStorageTexture 0 2 | trace : register(u2)
        below Texture 0 3 | below : register(t3)
        tiles Texture 1 0 | tiles[3] : register(t0, space1)
        shadow DepthTexture 1 3 | shadow : register(t3, space1)
        shadow_sampler ComparisonSampler 1 1 | = nagaComparisonSamplerHeap[nagaGroup1SamplerIndexArray[1]]
        nearest Sampler 1 2 | nearest = nagaSamplerHeap[nagaGroup1SamplerIndexArray[2]]
        pushed PushConstants 252 0 | register(b0, space252)
        nagaSamplerHeap SamplerHeap 253 0 | nagaSamplerHeap[2048]: register(s0, space253)
        nagaComparisonSamplerHeap ComparisonSamplerHeap 254 0 | SamplerHeap[2048]: register(s0, space254)
        nagaGroup1SamplerIndexArray SamplerIndices 255 1 | nagaGroup1SamplerIndexArray : register(t1, space255)",
    );
}

#[test]
fn what_the_host_must_add_to_a_dispatch_is_listed() {
    let text = "#version 450
        shared uvec3 counts[5];
        void main() { counts[gl_LocalInvocationIndex] = gl_NumWorkGroups; }";
    let source = Source::text("a.comp", text);
    let msl = translate(&compiler(), &source, Language::Msl);
    expect(&msl, "counts SharedMemory - 0 | & counts");
    assert_eq!(msl.interface().resources[0].size, Some(80));
    let hlsl = translate(&compiler(), &source, Language::Hlsl);
    expect(&hlsl, "_NagaConstants DrawConstants 252 1 | _NagaConstants: register(b1, space252)");
}
