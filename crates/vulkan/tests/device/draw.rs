use seedance_vulkan::{Compare, Draw, Error, Format, Resources, Topology, VertexBuffer};

use crate::{DEVICE, modules};

/// A strip over the top row of 2 by 2 pixels at depth 0.25, once in red and then in green.
fn top_row() -> Draw {
    let corners = [[-1f32, -1.0, 0.25], [1.0, -1.0, 0.25], [-1.0, 0.0, 0.25], [1.0, 0.0, 0.25]];
    let colors = VertexBuffer::new(&[[255u8, 0, 0, 255], [0, 255, 0, 255]]).per_instance();
    Draw::new(modules::vertex(), modules::fragment(), [2, 2])
        .topology(Topology::TriangleStrip)
        .vertices(4)
        .instances(2)
        .vertex_buffer(VertexBuffer::new(&corners).attribute(0, Format::Rgb32Float, 0))
        .vertex_buffer(colors.attribute(1, Format::Rgba8Unorm, 0))
        .target(Format::Rgba8Unorm)
        .target_cleared(Format::Rgba32Float, [-1.0, 2.0, 3.0, 4.0])
}

#[test]
fn every_target_is_cleared_drawn_and_returned() {
    let output = DEVICE.run(&top_row(), &Resources::new()).unwrap();
    let green = [0u8, 255, 0, 255];
    assert_eq!(output.color(0), Some(vec![green, green, [0; 4], [0; 4]]));
    let (green, clear) = ([0f32, 1.0, 0.0, 1.0], [-1.0, 2.0, 3.0, 4.0]);
    assert_eq!(output.color(1), Some(vec![green, green, clear, clear]));
    assert_eq!(output.depth(), None);
}

#[test]
fn the_depth_test_keeps_the_first_instance() {
    let output = DEVICE.run(&top_row().depth(Compare::Less, 0.75), &Resources::new()).unwrap();
    assert_eq!(output.color::<[u8; 4]>(0).unwrap()[0], [255, 0, 0, 255]);
    assert_eq!(output.depth(), Some(vec![0.25, 0.25, 0.75, 0.75]));
}

#[test]
fn a_draw_can_be_timed() {
    assert_eq!(DEVICE.time(&top_row(), &Resources::new(), 2).unwrap().samples().len(), 2);
}

#[test]
fn contradictory_draws_are_refused() {
    let cases = [
        (top_row().vertices(5), "location 0 is too short for 5 records"),
        (top_row().instances(3), "location 1 is too short for 3 records"),
        (top_row().topology(Topology::Patches(4)), "need each other"),
        (top_row().layers(0), "is empty"),
        (top_row().depth(Compare::Less, 2.0), "outside 0 to 1"),
    ];
    for (draw, reason) in cases {
        let result = DEVICE.run(&draw, &Resources::new());
        assert!(matches!(&result, Err(Error::InvalidJob(text)) if text.contains(reason)), "{reason}: {result:?}");
    }
}
