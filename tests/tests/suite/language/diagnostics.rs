//! A line of `tests/shaders/refused` that ends in `//~ E0401` must get that diagnostic, and no other line any. So one
//! run finds every mistake, and none has an echo.

use seedance::{Source, Style};
use seedance_tests::compiler;

use super::shaders_in;

#[test]
fn exactly_the_marked_lines_are_reported() {
    for (path, text) in shaders_in("refused") {
        let marks = (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, line.split_once("//~")?.1)));
        let mut expected: Vec<_> =
            marks.flat_map(|(line, codes)| codes.split_whitespace().map(move |code| (line, code))).collect();
        let error = compiler().compile(&Source::file(&path)).unwrap_err();
        let line_of = |diagnostic: &seedance::Diagnostic| diagnostic.location().map_or(1, |location| location.line());
        let mut found: Vec<_> =
            error.diagnostics().iter().map(|diagnostic| (line_of(diagnostic), diagnostic.code())).collect();
        found.sort_unstable();
        expected.sort_unstable();
        assert_eq!(found, expected, "{error}");
    }
}

#[test]
fn messages_read_as_they_were_written() {
    for (path, text) in shaders_in("messages") {
        let name = path.file_name().unwrap().to_str().unwrap();
        let error = compiler().compile(&Source::text(name, text)).unwrap_err();
        let found: String = error.diagnostics().iter().map(|diagnostic| diagnostic.render(Style::Human)).collect();
        let expected = path.with_extension("txt");
        if std::env::var_os("BLESS").is_some() {
            std::fs::write(&expected, &found).unwrap();
        }
        assert_eq!(found, std::fs::read_to_string(expected).unwrap(), "BLESS=1 accepts the new text");
    }
}

#[test]
fn no_prefix_of_a_shader_crashes_the_compiler() {
    for (path, text) in shaders_in("accepted") {
        let name = path.file_name().unwrap().to_str().unwrap();
        for (end, _) in text.match_indices([' ', '(', ';']) {
            if let Err(error) = compiler().check(&Source::text(name, &text[..end])) {
                assert!(!error.to_string().contains("internal compiler error"), "{name} up to byte {end}: {error}");
            }
        }
    }
}

#[test]
fn an_unknown_attribute_of_a_declaration_is_only_a_warning() {
    let text = "#version 450\n#extension GL_EXT_maximal_reconvergence : require\n[[unheard_of(4)]] void main() {}";
    let shader = compiler().compile(&Source::text("a.comp", text)).unwrap();
    assert_eq!(Vec::from_iter(shader.warnings().iter().map(|warning| warning.code())), ["W0601"]);
}
