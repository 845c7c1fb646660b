//! What changes a key, and what does not.

use std::collections::HashSet;

use seedance_blob::*;

use crate::samples::*;

struct Pipeline {
    name: &'static str,
    code: Code,
    reflection: Reflection,
    state: State,
    dynamic: Option<&'static str>,
    specialization: Vec<Specialization>,
}

fn key(edit: fn(&mut Pipeline)) -> ContentKey {
    let specialization = vec![(9, 1).into()];
    let mut it =
        Pipeline { name: "a", code: CODE, reflection: fragment(), state: state(), dynamic: None, specialization };
    edit(&mut it);
    let mut builder = BlobBuilder::new(it.name);
    let stage = builder.add_stage(&it.code.words(), &it.reflection).unwrap();
    builder.state(it.state).add_variant(&[], &[stage], &it.specialization);
    if let Some(name) = it.dynamic {
        builder.dynamic(name);
    }
    Blob::parse(&builder.finish().unwrap()).unwrap().variant(&[]).unwrap().content_key()
}

#[test]
fn every_part_of_a_pipeline_changes_the_content_key() {
    let edits: &[fn(&mut Pipeline)] = &[
        |_| {},
        |it| it.code.constant += 1,
        |it| it.code = Code { constant: 6, source: Some("a"), ..CODE },
        |it| it.code.extra = Some(1),
        |it| it.code.prints = Some("%u"),
        |it| it.code.prints = Some("%x"),
        |it| it.reflection.entry_point = "other".into(),
        |it| it.reflection.stage = Stage::Compute,
        |it| it.reflection.bindings[2].binding = 3,
        |it| it.reflection.bindings[2].set = 3,
        |it| it.reflection.bindings[0].count = Size::Fixed(2),
        |it| it.reflection.push_constants = vertex().push_constants,
        |it| it.dynamic = Some("lights"),
        |it| it.state.topology = Topology::LineList,
        |it| it.state.primitive_restart = true,
        |it| it.state.patch_control_points = 4,
        |it| it.state.polygon_mode = PolygonMode::Line,
        |it| it.state.cull = Cull::Front,
        |it| it.state.front_face = FrontFace::Clockwise,
        |it| it.state.samples = Samples::X4,
        |it| it.state.alpha_to_coverage = true,
        |it| it.state.color[0].format = Format::Rgba8,
        |it| it.state.color[0].blend = Blend::Additive,
        |it| it.state.depth = None,
        |it| it.state.depth_test = false,
        |it| it.state.depth_write = true,
        |it| it.state.depth_compare = Compare::Greater,
        |it| it.specialization.clear(),
        |it| it.specialization = vec![(9, 2).into()],
        |it| it.specialization = vec![(8, 1).into()],
    ];
    let mut keys = HashSet::new();
    for (index, &edit) in edits.iter().enumerate() {
        assert!(keys.insert(key(edit)), "edit {index}");
    }
}

#[test]
fn names_and_debug_information_leave_the_content_key_alone() {
    let plain = key(|_| {});
    assert_eq!(key(|it| it.code.source = Some("// a comment")), plain);
    assert_eq!(key(|it| it.code.source = Some("// another comment")), plain);
    assert_eq!(key(|it| it.name = "b"), plain);
    assert_eq!(key(|it| it.reflection.bindings[0].name = "renamed".into()), plain);
    let printing = key(|it| it.code.prints = Some("%u"));
    assert_eq!(key(|it| it.code = Code { prints: Some("%u"), source: Some("a"), ..CODE }), printing);
}

#[test]
fn every_part_of_a_fingerprint_changes_the_cache_key() {
    let edits: [fn(&mut DeviceFingerprint); 8] = [
        |_| {},
        |it| it.vendor_id = 1,
        |it| it.device_id = 1,
        |it| it.driver_id = 1,
        |it| it.driver_version = 1,
        |it| it.pipeline_cache_uuid[15] = 1,
        |it| it.pointer_width /= 2,
        // HMAC pads its key with zeros, so only the length tells this one apart.
        |it| it.options.push('\0'),
    ];
    let mut keys = HashSet::new();
    for edit in edits {
        let mut device = DeviceFingerprint::default();
        edit(&mut device);
        keys.extend([0, 1].map(|byte| device.cache_key(&ContentKey::from_bytes([byte; 32]))));
    }
    assert_eq!(keys.len(), 2 * edits.len());
}
