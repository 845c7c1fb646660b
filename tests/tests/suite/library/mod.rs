//! The standard library.

mod cases;
mod reflectance;
mod source;
mod values;

use seedance::{Source, Stage};
use seedance_tests::{PLAIN_AND_OPTIMIZED, compile, compiler};

/// An `#include` for every file.
fn whole_library() -> String {
    seedance_std::FILES.iter().map(|file| format!("#include <{}>\n", file.name)).collect()
}

#[test]
fn each_file_stands_alone_in_any_stage_and_profile() {
    let versions = ["450", "310 es\nprecision mediump float;"];
    for file in seedance_std::FILES {
        for (stage, version) in [Stage::Vertex, Stage::Fragment, Stage::Compute]
            .into_iter()
            .flat_map(|stage| versions.map(|version| (stage, version)))
        {
            let source = Source::text("a", format!("#version {version}\n#include <{}>\nvoid main() {{}}", file.name));
            let warnings = compiler().check(&source.stage(stage)).unwrap_or_else(|error| panic!("{error}"));
            assert!(warnings.is_empty(), "{warnings:?}");
        }
    }
}

#[test]
fn what_is_not_called_costs_nothing() {
    let shader = |includes: &str| {
        format!(
            "#version 450
            #extension GL_SEEDANCE_lighting : require
            {includes}
            layout(location = 0) in float depth;
            layout(location = 0) out float color;
            void main() {{ color = sd_fog(0.5, depth); }}"
        )
    };
    let alone = "float sd_fog(float density, float path) { return exp(-density * path); }";
    for compiler in PLAIN_AND_OPTIMIZED.map(|optimization| compiler().optimization(optimization)) {
        let [with, without] = [&whole_library(), alone].map(|text| compile(&compiler, "a.frag", &shader(text)));
        assert_eq!(with.assembly(), without.assembly());
    }
}
