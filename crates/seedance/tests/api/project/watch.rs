//! Hot reload.

use seedance::project::Watcher;

use super::*;

fn watch(project: &Project) -> Watcher {
    project.edit("Seedance.toml", "[project]", "[project]\nvalidate = 'off'");
    project.extend_manifest("[pipeline.depth]\nstages = ['shaders/lit.vert']");
    let mut watcher = Watcher::new(Builder::new(), project.path("Seedance.toml"));
    assert_eq!(reloaded(&mut watcher), "lit depth");
    watcher
}

/// The pipelines that changed, or `error`. Nothing is left to do afterwards.
#[track_caller]
fn reloaded(watcher: &mut Watcher) -> String {
    let build = watcher.poll().expect("a file has changed");
    assert!(watcher.poll().is_none());
    let names = build.outputs().iter().map(|output| output.name());
    Vec::from_iter(names.chain(build.has_errors().then_some("error"))).join(" ")
}

#[test]
fn only_what_a_file_touches_is_built() {
    let project = Project::new();
    let mut watcher = watch(&project);
    project.edit("include/frame.glsl", "0.5", "0.6");
    let build = watcher.poll().unwrap();
    assert_eq!((build.outputs().len(), build.statistics().pipelines_unchanged), (1, 1));
    assert_eq!(watcher.blob("lit").unwrap().hash(), blob(&project.build()).hash());

    project.edit("shaders/lit.vert", "gl_Position = ", "gl_Position = -");
    assert_eq!(reloaded(&mut watcher), "lit depth");
    project.edit("shaders/lit.vert", "void main", "// Nothing new.\nvoid main");
    assert_eq!(reloaded(&mut watcher), "");
    project.write("shaders/frame.glsl", FRAME);
    assert_eq!(reloaded(&mut watcher), "lit");
}

#[test]
fn the_last_good_blob_outlasts_errors() {
    let project = Project::new();
    let mut watcher = watch(&project);
    let good = *watcher.blob("lit").unwrap().hash();
    project.edit("shaders/lit.frag", "frame.glsl", "new/frame.glsl");
    assert_eq!(reloaded(&mut watcher), "error");
    project.edit("Seedance.toml", "[project]", "[project");
    assert_eq!(reloaded(&mut watcher), "error");
    let manifest = fs::read_to_string(project.path("Seedance.toml")).unwrap();
    project.write("Seedance.toml", "");
    assert_eq!(reloaded(&mut watcher), "error");
    project.write("Seedance.toml", &manifest.replace("[project", "[project]"));
    assert_eq!(reloaded(&mut watcher), "error");
    assert_eq!(*watcher.blob("lit").unwrap().hash(), good);

    project.write("include/new/frame.glsl", &FRAME.replace("0.5", "0.6"));
    assert_eq!(reloaded(&mut watcher), "lit");
    assert_ne!(*watcher.blob("lit").unwrap().hash(), good);
    project.edit("Seedance.toml", "pipeline.depth", "pipeline.shadow");
    assert_eq!(reloaded(&mut watcher), "shadow");
    assert!(watcher.blob("depth").is_none());
}
