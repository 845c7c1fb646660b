//! What is in a blob, and how little work it takes.

use std::num::NonZero;
use std::sync::{Arc, Mutex};

use seedance::blob::{self, DescriptorType, Stage, Value};
use seedance::project::{Builder, Manifest, Shard};
use seedance::{Compiler, Optimization, Source, Validation};

use super::*;

#[test]
fn each_variant_is_what_compiling_it_alone_gives() {
    let project = Project::new();
    let build = project.build();
    let sources = ["shaders/lit.vert", "shaders/lit.frag"].map(|name| Source::file(project.path(name)));
    let compiler = Compiler::new().optimization(Optimization::Speed).include_dir(project.path("include"));
    assert_eq!(blob(&build).variants().len(), 6);
    for variant in blob(&build).variants() {
        let [(_, skinned), (name, mode)] = Vec::from_iter(variant.values())[..] else { panic!("{variant:?}") };
        let compiler = compiler.clone().validation(Validation::Off).define("SKINNED", skinned);
        let compiler = if mode == "keep" { compiler } else { compiler.set(name, mode) };
        let alone = compiler.compile_pipeline(&sources).unwrap();
        assert!(variant.shaders().map(|it| it.spirv()).eq(alone.iter().map(|it| it.words())), "{variant:?}");
    }
}

#[test]
fn the_layout_suits_every_variant() {
    let build = Project::new().build();
    let blob = blob(&build);
    let bindings = blob.layout().bindings(0).iter().map(|it| (it.descriptor_type, it.count, it.stages));
    let fragment = Stage::Fragment.into();
    let expected =
        [(DescriptorType::UniformBufferDynamic, 1, fragment), (DescriptorType::CombinedImageSampler, 4, fragment)];
    assert_eq!(Vec::from_iter(bindings), expected);
}

#[test]
fn a_dynamic_buffer_may_be_optimized_away() {
    let build = Project::new().edit("Seedance.toml", r#"["keep", 0, 1]"#, "[0]").build();
    assert_eq!(blob(&build).layout().sets, []);
}

#[test]
fn nothing_is_done_twice() {
    let project = Project::new();
    project.extend_manifest("defines.UNMENTIONED = [0, 1]\nset.\"frame.unread\" = [0, 1]\nspecialize.GAIN = [1, 2]");
    let manifest = Manifest::read(project.path("Seedance.toml")).unwrap();
    let build = Builder::new().build(&manifest.configure(|it| it.validation(Validation::Required)));
    let counts = build.statistics();
    assert_eq!(blob(&build).modules().len(), 2 + 3);
    assert_eq!(
        [counts.variants, counts.sources_checked, counts.variants_compiled, counts.modules_validated],
        [48, 3, 6, 5]
    );
}

#[test]
fn specialized_variants_share_modules_and_not_keys() {
    let build = Project::new().extend_manifest("specialize.GAIN = ['keep', 2]").build();
    let blob = blob(&build);
    let [kept, given] = [[0, 0, 0], [0, 0, 1]].map(|choices| blob.variant(&choices).unwrap());
    assert_eq!((kept.specialization(), given.specialization()), (&[][..], &[(3, Value::from(2.0f32)).into()][..]));
    assert!(kept.shaders().map(|it| it.module_index()).eq(given.shaders().map(|it| it.module_index())));
    assert_ne!(kept.content_key(), given.content_key());
}

#[test]
fn a_key_follows_the_code_and_not_its_comments_or_names() {
    let project = Project::new();
    project.edit("Seedance.toml", "[project]", "[project]\ndebug = true");
    project.edit("shaders/lit.frag", "color = tint * GAIN", "vec4 lit = tint; color = lit * GAIN");
    let key = |project: &Project| blob(&project.build()).variant(&[0, 0]).unwrap().content_key();
    let first = key(&project);
    assert_eq!(key(project.edit("shaders/lit.frag", "void main", "// Light.\nvoid main")), first);
    assert_eq!(key(project.edit("shaders/lit.frag", "lit", "renamed")), first);
    assert_ne!(key(project.edit("include/frame.glsl", "0.5", "0.25")), first);
}

#[test]
fn neither_the_folder_nor_the_threads_matter() {
    let build = |jobs| {
        let builder = Builder::new().jobs(NonZero::new(jobs).unwrap());
        Project::new().edit("Seedance.toml", "[project]", "[project]\ndebug = true").build_with(&builder)
    };
    assert_eq!(bytes(&build(1)), bytes(&build(5)));
}

#[test]
fn a_build_of_many_waves_is_whole() {
    let values = Vec::from_iter(0..50);
    let project = Project::new();
    project
        .edit("include/frame.glsl", "0.5", "float(STEP / 25)")
        .extend_manifest(&format!("defines.STEP = {values:?}"));
    project.edit(
        "include/frame.glsl",
        "#define BIAS float(STEP / 25)",
        "#if STEP < 25\n#define BIAS 1.0\n#else\n#define BIAS 2.0\n#endif",
    );
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&seen);
    let builder =
        Builder::new().jobs(NonZero::<usize>::MIN).on_progress(move |it| log.lock().unwrap().push((it.done, it.total)));
    let build = project.build_with(&builder);
    let key = |step| blob(&build).variant(&[1, 2, step]).unwrap().content_key();
    assert!(key(0) == key(24) && key(24) != key(25) && key(25) == key(49));
    assert_eq!([build.statistics().sources_checked, build.statistics().variants_compiled], [4, 12]);
    let seen = seen.lock().unwrap();
    assert!(seen.is_sorted() && seen.last() == Some(&(300, 300)), "{seen:?}");
}

fn shards(project: &Project, count: u32) -> Vec<Vec<u8>> {
    let shard = |part| bytes(&project.build_with(&Builder::new().shard(Shard::new(part, count).unwrap()))).to_vec();
    (1..=count).map(shard).collect()
}

#[test]
fn shards_merge_to_the_whole() {
    let project = Project::new();
    // Only some shards see this buffer.
    project.edit(
        "shaders/lit.vert",
        "void main",
        "#if SKINNED\nlayout(binding = 2) buffer Bones { vec4 bone; };\n#endif\nvoid main",
    );
    project.edit("shaders/lit.vert", "2.0", "bone").edit("Seedance.toml", r#"["Frame"]"#, r#"["Frame", "Bones"]"#);
    let whole = project.build();
    for count in [1, 4, 7] {
        assert_eq!(blob::merge(&shards(&project, count)).unwrap(), bytes(&whole), "{count} shards");
    }
}

#[test]
fn shards_of_different_sources_do_not_merge() {
    let project = Project::new();
    project.write("include/skin.glsl", "").edit("shaders/lit.vert", "#endif", "#include <skin.glsl>\n#endif");
    let before = shards(&project, 2);
    let after = shards(project.write("include/skin.glsl", "tint.x = 0.0;"), 2);
    for mixed in [[&before[0], &after[1]], [&after[0], &before[1]]] {
        assert_eq!(blob::merge(&mixed), Err(blob::MergeError::Foreign(1)));
    }
}

#[test]
fn the_delta_for_one_module_of_the_material_is_small() {
    let example = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../examples/material");
    let project = Project::new();
    for name in ["Seedance.toml", "material.vert", "material.frag"] {
        project.write(name, &fs::read_to_string(example.join(name)).unwrap());
    }
    // Few variants make the test harder, as well as quicker.
    let manifest = fs::read_to_string(project.path("Seedance.toml")).unwrap();
    let head = manifest.split("[pipeline.material.variants]").next().unwrap();
    project.write("Seedance.toml", head).extend_manifest("variants.defines.LEVEL = [0, 1, 2, 3]");
    let old = project.edit("material.frag", "seen * frame.exposure", "seen * frame.exposure + float(LEVEL)").build();
    let new = project
        .edit("material.frag", "    vec3 seen =", "#if LEVEL == 2\nradiance *= radiance.g;\n#endif\nvec3 seen =")
        .build();
    let changed = blob(&old).modules().zip(blob(&new).modules()).filter(|(old, new)| old != new).count();
    let delta = blob::diff(bytes(&old), bytes(&new)).unwrap();
    assert_eq!(changed, 1);
    assert!(delta.len() * 20 < bytes(&new).len(), "{} of {} bytes", delta.len(), bytes(&new).len());
    assert_eq!(blob::patch(bytes(&old), &delta).unwrap(), bytes(&new));
}
