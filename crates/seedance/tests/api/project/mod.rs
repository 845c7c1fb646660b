//! Manifests, and what is built from them.

mod cache;
mod errors;
mod manifest;
mod variants;
mod watch;

use std::fs;
use std::path::PathBuf;

use seedance::Validation;
use seedance::blob::Blob;
use seedance::project::{Build, Builder, Manifest};
use tempfile::TempDir;

const VERTEX: &str = "#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 tint;
void main() {
    tint = position;
#if SKINNED
    tint *= 2.0;
#endif
    gl_Position = position;
}";

const FRAGMENT: &str = r#"#version 450
#include "frame.glsl"
layout(constant_id = 3) const float GAIN = 1.0;
layout(binding = 1) uniform sampler2D cascades[4];
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 color;
void main() {
    color = tint * GAIN * BIAS;
    if (frame.shadow_mode > 0) color *= texture(cascades[2], tint.xy) * float(frame.shadow_mode);
}"#;

const FRAME: &str = "#define BIAS 0.5\nlayout(binding = 0) uniform Frame { int shadow_mode; float unread; } frame;\n";

const MANIFEST: &str = r#"
[project]
include = ["include"]

[pipeline.lit]
stages = ["shaders/lit.vert", "shaders/lit.frag"]
dynamic = ["Frame"]

[pipeline.lit.variants]
defines.SKINNED = [0, 1]
set."frame.shadow_mode" = ["keep", 0, 1]
"#;

/// A folder with the pipeline `lit`.
struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(TempDir::new().unwrap());
        project.write("shaders/lit.vert", VERTEX).write("shaders/lit.frag", FRAGMENT);
        project.write("include/frame.glsl", FRAME).write("Seedance.toml", MANIFEST);
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    #[track_caller]
    fn edit(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(old), "`{old}` is not in {name}");
        self.write(name, &text.replace(old, new))
    }

    fn extend_manifest(&self, lines: &str) -> &Self {
        self.write("Seedance.toml", &(fs::read_to_string(self.path("Seedance.toml")).unwrap() + lines + "\n"))
    }

    /// Does not depend on whether there is a validator.
    fn build_with(&self, builder: &Builder) -> Build {
        builder
            .build(&Manifest::read(self.path("Seedance.toml")).unwrap().configure(|it| it.validation(Validation::Off)))
    }

    fn build(&self) -> Build {
        self.build_with(&Builder::new())
    }
}

/// The first output of a build that must have no errors.
#[track_caller]
fn bytes(build: &Build) -> &[u8] {
    assert!(!build.has_errors(), "{:#?}", build.diagnostics());
    build.outputs()[0].bytes()
}

#[track_caller]
fn blob(build: &Build) -> Blob<'_> {
    Blob::parse(bytes(build)).unwrap()
}
