//! The cache gives what a build would, or nothing.

use std::thread;

use seedance::project::Cache;

use super::*;

fn cached(folder: &TempDir) -> Builder {
    Builder::new().cache(Cache::new(folder.path()))
}

/// Whether the blob came from the cache. Either way it is the right one.
#[track_caller]
fn is_hit(project: &Project, builder: &Builder) -> bool {
    let (build, fresh) = (project.build_with(builder), project.build());
    assert_eq!((bytes(&build), build.diagnostics()), (bytes(&fresh), fresh.diagnostics()));
    assert!(build.input_files().eq(fresh.input_files()) && build.missing_files().eq(fresh.missing_files()));
    build.statistics().variants_compiled == 0
}

#[test]
fn each_kind_of_change_is_a_miss() {
    let (project, folder) = (Project::new(), TempDir::new().unwrap());
    let builder = cached(&folder);
    let changes: [&dyn Fn(&Project) -> &Project; 7] = [
        &|it| it,
        &|it| it.edit("shaders/lit.vert", "2.0", "3.0"),
        &|it| it.edit("include/frame.glsl", "0.5", "0.6"),
        &|it| it.write("shaders/frame.glsl", &FRAME.replace("0.5", "0.7")),
        &|it| it.edit("Seedance.toml", "[project]", "[project]\ntarget-env = 'vulkan1.1'"),
        &|it| it.edit("Seedance.toml", "dynamic =", "state.cull = 'back'\ndynamic ="),
        &|it| it.extend_manifest("exclude = [{ SKINNED = 0 }]"),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        assert_eq!([is_hit(change(&project), &builder), is_hit(&project, &builder)], [false, true], "change {index}");
    }
}

#[test]
fn neither_the_folder_nor_an_undone_change_nor_a_comment_in_the_manifest_is() {
    let (project, folder) = (Project::new(), TempDir::new().unwrap());
    let builder = cached(&folder);
    assert!(!is_hit(&project, &builder) && !is_hit(project.edit("include/frame.glsl", "0.5", "0.6"), &builder));
    assert!(is_hit(Project::new().edit("Seedance.toml", "[project]", "# A comment.\n[project]"), &builder));
}

#[test]
fn warnings_come_back_with_the_blob() {
    let (project, folder) = (Project::new(), TempDir::new().unwrap());
    project.edit("include/frame.glsl", "#define", "#extension GL_EXT_unheard_of : enable\n#define");
    assert_eq!(project.build_with(&cached(&folder)).diagnostics().len(), 1);
    assert!(is_hit(&project, &cached(&folder)));
}

#[test]
fn a_damaged_entry_is_built_again() {
    let (project, folder) = (Project::new(), TempDir::new().unwrap());
    assert!(!is_hit(&project, &cached(&folder)));
    let entries = Vec::from_iter(folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path()));
    assert_eq!(entries.len(), 2);
    for entry in entries {
        let whole = fs::read(&entry).unwrap();
        let mut flipped = whole.clone();
        flipped[whole.len() / 2] ^= 4;
        for damaged in [&flipped, &whole[..whole.len() / 2]] {
            fs::write(&entry, damaged).unwrap();
            assert!(!is_hit(&project, &cached(&folder)));
            assert_eq!(fs::read(&entry).unwrap(), whole);
        }
    }
}

#[test]
fn builds_can_share_a_cache_that_is_too_small_for_them() {
    const MAX_BYTES: u64 = 100 << 10;
    let folder = TempDir::new().unwrap();
    let builder = Builder::new().cache(Cache::new(folder.path()).max_bytes(MAX_BYTES));
    let work = || {
        for bias in ["0.1", "0.2", "0.1", "0.3"] {
            is_hit(Project::new().edit("include/frame.glsl", "0.5", bias), &builder);
        }
    };
    thread::scope(|scope| (0..3).for_each(|_| drop(scope.spawn(work))));
    assert!((1..=3).contains(&folder.path().read_dir().unwrap().count()));
}

#[test]
fn a_cache_that_cannot_be_written_does_no_harm() {
    let project = Project::new();
    let build = project.build_with(&Builder::new().cache(Cache::new(project.path("Seedance.toml/cache"))));
    assert!(build.cache_error().is_some());
    assert_eq!(bytes(&build), bytes(&project.build()));
}
