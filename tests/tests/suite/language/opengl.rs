//! OpenGL-style source, compiled as it is.

use seedance::Source;
use seedance_tests::{DEVICE, PLAIN_AND_OPTIMIZED, compile, compiler, draw, full_screen, repository_file};
use seedance_vulkan::{Format, Image, Resource, Resources, Sampler, Shape};

#[test]
fn uv_waves_draws_its_formula() {
    let (width, height) = (48, 32);
    for optimization in PLAIN_AND_OPTIMIZED {
        let source = Source::file(repository_file("examples/uv-waves.frag"));
        let shader = compiler().optimization(optimization).compile(&source).unwrap();
        let resources = Resources::new().bind((0, 0), Resource::uniform_buffer(&[width as f32, height as f32]));
        let pixels = draw(&shader, [width, height], &resources);
        assert_eq!(pixels.len() as u32, width * height);
        for (index, pixel) in (0..).zip(pixels) {
            let (u, v) =
                (((index % width) as f32 + 0.5) / width as f32, ((index / width) as f32 + 0.5) / height as f32);
            let expected = [(u * 10.0).sin(), 0.0, (v * 8.0).cos(), 1.0];
            // The shader is `mediump`, which a device may compute in 16 bits.
            let is_close = pixel.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.02);
            assert!(is_close, "pixel {index} is {pixel:?}, not {expected:?}");
        }
    }
}

#[test]
fn numbers_are_assigned_in_order_around_those_that_are_given() {
    let text = "#version 330
        uniform sampler2D first;
        uniform vec3 tint;
        layout(binding = 0) uniform sampler2D fixed_at_zero;
        uniform Block { float member; };
        uniform float gain = 2.0;
        in mat2 wide;
        layout(location = 1) in float given;
        in float narrow;
        out vec4 color;
        void main() {}";
    let shader = compile(&compiler(), "numbers.frag", text);
    let reflection = shader.reflection();
    let bindings: Vec<_> = reflection.bindings.iter().map(|binding| (binding.binding, &binding.name[..])).collect();
    assert_eq!(bindings, [(0, "fixed_at_zero"), (1, "gl_DefaultUniformBlock"), (2, "first"), (3, "Block")]);
    let gain = reflection.bindings[1].block.as_ref().unwrap().member("gain").unwrap();
    assert_eq!((gain.offset, gain.initial_value.is_some()), (12, true));
    let inputs: Vec<_> = reflection.inputs.iter().map(|input| (input.location, &input.name[..])).collect();
    assert_eq!(inputs, [(0, "narrow"), (1, "given"), (2, "wide")]);
}

#[test]
fn samplers_are_lifted_out_of_structs_and_parameters() {
    let text = "#version 330
        struct Layer { float weight; sampler2D map; };
        struct Material { sampler2D base; Layer layers[2]; float bias; };
        uniform Material material;
        out vec4 color;
        float weighed(Layer layer) { layer.weight *= 2.0; return layer.weight * texture(layer.map, vec2(0)).r; }
        float both(Material m) { return weighed(m.layers[0]) + weighed(m.layers[1]); }
        void main() { color = vec4(texture(material.base, vec2(0)).r, weighed(material.layers[1]), both(material), material.bias); }";
    let texture = |red: f32| {
        Resource::SampledTexture(
            Image::new(Format::Rgba32Float, Shape::D2 { width: 1, height: 1 }, &[red; 4]),
            Sampler::default(),
        )
    };
    let resources = Resources::new()
        .bind((0, 0), Resource::uniform_buffer(&[[1_f32; 4], [10.0; 4], [0.5; 4]]))
        .bind((0, 1), texture(3.0))
        .bind((0, 2, 0), texture(5.0))
        .bind((0, 2, 1), texture(7.0));
    for optimization in PLAIN_AND_OPTIMIZED {
        let shader = compile(&compiler().optimization(optimization), "lifted.frag", text);
        assert_eq!(shader.reflection().bindings[2].name, "material.layers.map");
        assert_eq!(draw(&shader, [1, 1], &resources), [[3.0, 140.0, 150.0, 0.5]]);
    }
}

#[test]
fn each_element_of_frag_data_is_an_attachment() {
    let shader = compile(
        &compiler(),
        "data.frag",
        "void main() { gl_FragData[0] = vec4(1); gl_FragData[1] = vec4(2); gl_FragData[1].y = 3.0; }",
    );
    assert_eq!(shader.reflection().outputs.len(), 2);
    let job = full_screen(&shader, [1, 1]).target(Format::Rgba32Float).target(Format::Rgba32Float);
    let output = DEVICE.run(&job, &Resources::new()).unwrap();
    assert_eq!([0, 1].map(|location| output.color::<f32>(location).unwrap()), [[1.0; 4], [2.0, 3.0, 2.0, 2.0]]);
}
