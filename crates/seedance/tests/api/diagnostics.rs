//! Errors as data.

use seedance::{Severity, Source, Warnings};

use crate::compiler;

#[test]
fn a_fix_can_be_applied() {
    let mut text = "#version 450\nvoid main() { float color; colr = 1.0; }".to_owned();
    let error = compiler().check(&Source::text("a.frag", &*text)).unwrap_err();
    let fix = error.diagnostics()[0].fixes().next().unwrap();
    text.replace_range(fix.location().bytes(), fix.replacement());
    assert_eq!(compiler().check(&Source::text("a.frag", text)).unwrap(), []);
}

#[test]
fn one_run_finds_the_errors_of_every_step() {
    let text = "#version 450\n#undef\nvoid f() { 1 +; }\nvoid main() { missing; }";
    let error = compiler().compile(&Source::text("a.frag", text)).unwrap_err();
    assert_eq!(error.errors().map(|error| error.location().unwrap().line()).collect::<Vec<_>>(), [2, 3, 4]);
    for shown in [format!("{error}"), format!("{error:?}")] {
        assert!(shown.contains("\n4 | void main() { missing; }\n"), "{shown}");
    }
}

#[test]
fn warnings_follow_the_policy() {
    let source = Source::text("a.frag", "#version 450\n#extension GL_EXT_unheard_of : enable\nvoid main() {}");
    let compile = |policy| compiler().warnings(policy).compile(&source);
    assert_eq!(compile(Warnings::Report).unwrap().warnings()[0].severity(), Severity::Warning);
    assert_eq!(compile(Warnings::Ignore).unwrap().warnings(), []);
    assert_eq!(compile(Warnings::Deny).unwrap_err().errors().count(), 1);
}

#[test]
fn a_misspelt_stage_has_a_fix() {
    let source = Source::text("a.frag", "#version 450\n#pragma shader_stage(fragmnet)\nvoid main() {}");
    let error = compiler().compile(&source).unwrap_err();
    assert_eq!(error.diagnostics()[0].fixes().next().unwrap().replacement(), "fragment");
}

#[test]
fn an_entry_point_must_be_a_c_string() {
    let source = Source::text("a.frag", "#version 450\nvoid main() {}");
    assert_eq!(compiler().entry_point("a\0b").compile(&source).unwrap_err().diagnostics()[0].code(), "E0003");
    assert_eq!(compiler().entry_point("other").compile(&source).unwrap().reflection().entry_point, "other");
}
