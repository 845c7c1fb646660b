//! What `--set` replaces, and what it refuses.

use seedance::Shader;
use seedance_tests::{DEVICE, PLAIN_AND_OPTIMIZED, dispatch, draw};
use seedance_vulkan::{self as vulkan, Dispatch, Resource, Resources};

use super::{bindings, lookups, setting, source};

const OUT: &str = "layout(binding = 0) buffer Out { float r[]; };\n";

fn variants(name: &str, text: &str, settings: &str) -> [Shader; 2] {
    PLAIN_AND_OPTIMIZED.map(|level| setting(settings).optimization(level).compile(&source(name, text)).unwrap())
}

/// The shader may use no binding but `r`, which starts as `before`.
#[track_caller]
fn assert_computes(text: &str, settings: &str, before: &[f32], after: &[f32]) {
    for shader in variants("a.comp", &[OUT, text].concat(), settings) {
        assert_eq!(bindings(&shader), [(0, 0)]);
        assert_eq!(dispatch(&shader, before), after);
    }
}

#[track_caller]
fn assert_refused(text: &str, settings: &str, code: &str, words: &str) {
    let error = setting(settings).compile(&source("a.comp", &[OUT, text].concat())).unwrap_err();
    assert_eq!(error.errors().map(|error| error.code()).collect::<Vec<_>>(), [code], "{error}");
    assert!(error.to_string().contains(words), "{error}");
}

#[test]
fn side_effects_of_what_is_replaced_stay() {
    let text = "
        [[semantic(SHADOW)]] float shadow(out float extra) { r[1] += 1.0; extra = 7.0; return r[0]; }
        void main() {
            [[semantic(EMISSION)]] vec3 glow = vec3(r[2]++);
            r[0] = shadow(r[3]) + glow.y;
        }";
    assert_computes(text, "SHADOW=2 EMISSION=1,0.5,0", &[9.0, 0.0, 0.0, 0.0], &[2.5, 1.0, 1.0, 7.0]);
}

#[test]
fn a_tag_marks_only_the_initial_value() {
    let text = "void main() { [[semantic(SHADOW)]] float s = r[0]; s += r[1]; r[0] = s; }";
    assert_computes(text, "SHADOW=1", &[9.0, 2.0], &[3.0, 2.0]);
}

#[test]
fn members_go_by_instance_block_or_bare_name() {
    let text = "
        layout(binding = 1) uniform Frame { uint count; mat2 turn; } frame;
        layout(binding = 2) uniform Bare { vec3 tint; };
        layout(push_constant) uniform Push { bool on; } push;
        void main() {
            int i = int(r[0]);
            r[0] = float(frame.count) + (push.on ? 10.0 : 0.0);
            r[1] = frame.turn[i][0] + tint[i];
        }";
    assert_computes(text, "Frame.count=3 frame.turn=1,2,3,4 tint=0,0.5,0 push.on=true", &[1.0, 0.0], &[13.0, 3.5]);
}

#[test]
fn a_member_is_replaced_in_copies_of_what_holds_it() {
    let text = "
        struct Light { [[semantic(POWER)]] float power; float range; float bias; };
        layout(binding = 1) uniform Scene { Light lights[2]; } scene;
        void main() {
            Light all[2] = scene.lights, one = scene.lights[int(r[0])];
            r[0] = all[1].power + all[1].range + all[1].bias;
            r[1] = one.power + one.range + one.bias;
        }";
    let uniforms = [1.0f32, 2.0, 3.0, 0.0, 10.0, 20.0, 30.0, 0.0];
    for shader in variants("a.comp", &[OUT, text].concat(), "POWER=100 scene.lights.bias=1000") {
        let resources = Resources::new()
            .bind((0, 0), Resource::storage_buffer(&[0.0f32; 2]))
            .bind((0, 1), Resource::uniform_buffer(&uniforms));
        let output = DEVICE.run(&Dispatch::new(vulkan::Shader::new(shader.words())), &resources).unwrap();
        assert_eq!(output.read::<f32>((0, 0)).unwrap(), [1120.0, 1102.0]);
    }
}

#[test]
fn a_specialization_constant_is_fixed_wherever_it_was_used() {
    let text = "
        layout(constant_id = 0) const int COUNT = 1;
        layout(constant_id = 1) const int OTHER = 5;
        layout(local_size_x_id = 0) in;
        const int TWICE = 2 * COUNT;
        void main() {
            float values[TWICE];
            for (int i = 0; i < TWICE; i++) values[i] = float(i);
            r[gl_LocalInvocationID.x] = values[TWICE - 1] + float(values.length() * (OTHER + COUNT));
        }";
    assert_computes(text, "COUNT=2", &[0.0; 3], &[31.0, 31.0, 0.0]);
    for shader in variants("a.comp", &[OUT, text].concat(), "COUNT=2") {
        assert_eq!(shader.reflection().specialization_constants.iter().map(|it| it.id).collect::<Vec<_>>(), [1]);
    }
}

const SIZED: &str = "
    layout(constant_id = 0) const int COUNT = 4;
    layout(binding = 1) uniform Lights { vec4 colors[COUNT]; float exposure; };
    void main() { r[0] = colors[0].x * exposure; }";

#[test]
fn block_offsets_never_move() {
    for shader in variants("a.comp", &[OUT, SIZED].concat(), "COUNT=2") {
        let members = &shader.reflection().bindings[1].block.as_ref().unwrap().members;
        assert_eq!((members[0].size, members[1].offset), (32, 64));
    }
    assert_refused(SIZED, "COUNT=5", "E0803", "`colors`");
    assert_refused(SIZED, "COUNT=0", "E0803", "0 elements");
}

#[test]
fn a_texture_is_replaced_in_the_functions_that_it_is_passed_to() {
    let text = "
        [[semantic(ALBEDO)]] layout(binding = 0) uniform sampler2D base;
        [[semantic(EMISSION)]] layout(binding = 1) uniform sampler2D glow;
        layout(location = 0) out vec4 color;
        vec4 inner(sampler2D map) { return texture(map, gl_FragCoord.xy); }
        vec4 outer(sampler2D map) { return inner(map); }
        void main() { color = outer(base) + outer(glow); }";
    for shader in variants("a.frag", text, "ALBEDO=1,0.5,0") {
        assert_eq!((bindings(&shader), lookups(&shader)), (vec![(0, 1)], 1));
    }
    for shader in variants("a.frag", text, "ALBEDO=1,0.5,0 EMISSION=2") {
        assert_eq!(draw(&shader, [1, 1], &Resources::new()), [[3.0, 2.5, 2.0, 3.0]]);
    }
}

#[test]
fn inputs_and_outputs_can_be_set() {
    let text = "
        [[semantic(OCCLUSION)]] layout(location = 3) in float open;
        layout(location = 0) out vec4 color;
        [[semantic(RADIANCE)]] layout(location = 1) out vec3 second;
        layout(binding = 0) uniform sampler2D map;
        void main() { second = texture(map, vec2(open)).rgb; second.g = open; color = vec4(second, open); }";
    for shader in variants("a.frag", text, "OCCLUSION=0.5 RADIANCE=1,2,3") {
        assert_eq!((shader.reflection().inputs.len(), lookups(&shader)), (0, 0));
        assert!(shader.assembly().contains(" 0.5"));
    }
}

#[test]
fn a_switch_goes_through_structs_and_shared_functions() {
    let text = "
        layout(binding = 0) uniform Material { float coat; float glow; } material;
        layout(binding = 1) uniform sampler2D coat_map;
        layout(binding = 2) uniform sampler2D glow_map;
        layout(binding = 3) uniform sampler2D base_map;
        layout(location = 0) out vec4 color;
        struct Surface { float strength; vec4 coat; vec4 base; };
        vec4 shade(Surface s) { return s.strength > 0.0 ? s.coat * s.base : s.base; }
        vec4 fetch(sampler2D map, float amount) { return amount * texture(map, gl_FragCoord.xy); }
        void main() {
            Surface s = Surface(material.coat, texture(coat_map, vec2(0.5)), fetch(base_map, gl_FragCoord.z));
            color = shade(s) + fetch(glow_map, material.glow);
        }";
    for shader in variants("a.frag", text, "material.coat=0 material.glow=0") {
        assert_eq!((bindings(&shader), lookups(&shader)), (vec![(0, 3)], 1));
    }
    let kept = setting("material.coat=0").preserve_bindings(true).compile(&source("a.frag", text)).unwrap();
    assert_eq!(bindings(&kept).len(), 4);
}

#[test]
fn a_precise_product_with_zero_stays() {
    let text = "
        layout(push_constant) uniform Push { float scale; };
        void main() { precise float product = r[0] * scale; r[0] = float(isnan(product)); }";
    for shader in variants("a.comp", &[OUT, text].concat(), "scale=0") {
        assert!(shader.assembly().contains("OpFMul"));
    }
}

#[test]
fn what_is_set_is_a_constant_to_gradients() {
    let text = "
        layout(push_constant) uniform Push { float k; };
        void main() {
            float x = r[0];
            [[semantic(EMISSION)]] float glow = floatBitsToUint(x) > 0u ? 10.0 * x : 0.0;
            r[0] = gradient(x * x * glow, x);
            r[1] = gradient(k * k, k) + k;
        }";
    assert_computes(text, "EMISSION=2 k=5", &[3.0, 0.0], &[12.0, 5.0]);
}

#[test]
fn a_gradient_that_a_setting_makes_zero_is_no_mistake() {
    let text = "void main() { float x = r[0]; [[semantic(EMISSION)]] float glow = x * x; r[0] = gradient(glow, x); }";
    for shader in variants("a.comp", &[OUT, text].concat(), "EMISSION=2") {
        assert_eq!((shader.warnings(), dispatch(&shader, &[3.0f32])), (&[][..], vec![0.0]));
    }
}

#[test]
fn the_last_value_for_a_name_counts() {
    assert_computes("void main() { [[semantic(X)]] float x = r[0]; r[0] = x; }", "X=1 X=2", &[0.0], &[2.0]);
}

#[test]
fn an_unknown_name_lists_the_near_ones() {
    let text = "
        layout(binding = 1) uniform Frame { uint light_count; } frame;
        void main() { [[semantic(EMISSION)]] float glow = r[0]; }";
    assert_refused(text, "EMISION=0", "E0801", "did you mean `EMISSION`?");
    assert_refused(text, "light_count=0", "E0801", "did you mean `frame.light_count`?");
    assert_refused(text, "FOG=0", "E0801", "it could be `EMISSION` or `frame.light_count`");
    assert_refused(text, "r=0", "E0801", "storage buffer");
}

#[test]
fn a_value_must_suit_what_it_sets_even_if_that_is_unused() {
    let text = "
        struct Pair { float a, b; };
        layout(binding = 1) uniform Frame { uint count; vec3 tint; bool on; Pair pair; };
        void main() {}";
    assert_refused(text, "count=-1", "E0802", "a `uint` cannot hold that");
    assert_refused(text, "count=0.5", "E0802", "a `uint` cannot hold that");
    assert_refused(text, "on=2", "E0802", "a `bool` cannot hold that");
    assert_refused(text, "tint=1e40", "E0802", "a `vec3` cannot hold that");
    assert_refused(text, "tint=1,2", "E0802", "takes 1 or 3 numbers, not 2");
    assert_refused(text, "tint=red", "E0802", "expected `true`");
    assert_refused(text, "pair=1", "E0802", "can only be set to 0");
}
