//! What a build says.

use seedance::Diagnostic;

use super::*;

/// The one diagnostic of a build, and the text under each of its labels.
#[track_caller]
fn only(project: &Project) -> (Diagnostic, Vec<String>) {
    let build = project.build();
    let [diagnostic] = build.diagnostics() else { panic!("{:#?}", build.diagnostics()) };
    let places = diagnostic.labels().map(|label| label.location());
    let texts = places.map(|place| fs::read_to_string(place.path()).unwrap()[place.bytes()].to_owned());
    (diagnostic.clone(), texts.collect())
}

#[test]
fn an_error_that_variants_and_pipelines_share_is_reported_once() {
    let project = Project::new();
    project.extend_manifest("[pipeline.again]\nstages = ['shaders/lit.frag']\ndebug = true");
    let (error, texts) = only(project.edit("include/frame.glsl", "float unread", "flot unread"));
    assert_eq!((texts, error.notes().any(|note| note.contains("variant"))), (vec!["flot".to_owned()], false));
}

#[test]
fn an_error_in_some_variants_says_which_and_spares_other_pipelines() {
    let project = Project::new();
    project.edit("shaders/lit.vert", "2.0", "weight").extend_manifest("[pipeline.fine]\nstages = ['shaders/lit.frag']");
    let note = "in 3 of the 6 variants of `lit`, such as `SKINNED=1 frame.shadow_mode=keep`";
    assert_eq!(only(&project).0.notes().last(), Some(note));
    assert_eq!(Vec::from_iter(project.build().outputs().iter().map(|output| output.name())), ["fine"]);
}

#[test]
fn a_missing_file_is_shown_in_the_manifest() {
    let (error, texts) = only(Project::new().edit("Seedance.toml", "lit.vert", "lot.vert"));
    assert_eq!((error.code(), &*texts[0]), ("E0001", "\"shaders/lot.vert\""));
}

#[test]
fn a_name_that_nothing_declares_is_shown_in_the_manifest() {
    let cases = [
        ("[\"Frame\"]", "['Frames']", "'Frames'", "`Frame`"),
        ("\"frame.shadow_mode\"", "'frame.shadow_mod'", "'frame.shadow_mod'", "frame.shadow_mode"),
        ("defines.SKINNED", "specialize.GAINS", "GAINS", "`GAIN`"),
    ];
    for (old, new, text, suggestion) in cases {
        let (error, texts) = only(Project::new().edit("Seedance.toml", old, new));
        assert_eq!((error.code(), &*texts[0]), ("E0025", text));
        assert!(error.help().chain(error.notes()).any(|help| help.contains(suggestion)), "{error}");
    }
}

#[test]
fn a_value_is_checked_even_if_it_has_no_effect() {
    assert_eq!(only(Project::new().extend_manifest("set.'frame.unread' = [0, 'much']")).0.code(), "E0802");
    assert_eq!(only(Project::new().extend_manifest("specialize.GAIN = [0, 'much']")).1, ["'much'"]);
}

#[test]
fn a_conflict_between_variants_shows_both_declarations() {
    let either = "#if SKINNED\nlayout(binding = 2) buffer B { vec4 by; } bones;
        #else\nlayout(binding = 2) uniform M { vec4 by; } model;\n#define bones model\n#endif\nvoid main";
    let project = Project::new();
    let (error, texts) = only(project.edit("shaders/lit.vert", "void main", either).edit(
        "shaders/lit.vert",
        "tint = position",
        "tint = bones.by",
    ));
    assert_eq!(error.message(), "the variants of `lit` disagree about set 0, binding 2");
    assert_eq!(texts, ["bones", "model"]);
}

#[test]
fn a_texture_cannot_be_dynamic() {
    let (error, texts) = only(Project::new().edit("Seedance.toml", "Frame", "cascades"));
    assert!(error.message().starts_with("`cascades` cannot have a dynamic offset"), "{error}");
    assert_eq!(texts, ["cascades"]);
}

#[test]
fn a_member_that_stages_see_differently_is_a_warning() {
    let project = Project::new();
    let declare = |members: &str| {
        let block = format!("layout(binding = 0) uniform Frame {{ {members} }};\nvoid main");
        project.write("shaders/lit.vert", &VERTEX.replace("void main", &block).replace("2.0", "shadow_mode"))
    };
    assert_eq!(declare("int shadow_mode;").build().diagnostics(), []);
    let (warning, texts) = only(declare("float time; int shadow_mode;"));
    assert_eq!((warning.code(), texts), ("W0020", vec!["shadow_mode".to_owned(); 2]));
    assert_eq!(project.build().outputs().len(), 1);
}
