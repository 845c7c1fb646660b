//! What is said on standard error.

use serde_json::{Value, json};

use crate::scratch::*;

#[test]
fn an_error_is_shown_in_the_chosen_format() {
    let scratch = Scratch::new(&[("a.frag", BROKEN)]);
    let human = scratch.fails("a.frag");
    assert_has(&human, "2 | void main() { float a = missing; }");
    assert_lacks(&human, "\x1b");
    assert_has(&scratch.fails("a.frag --color always"), "\x1b[");

    let json: Value = serde_json::from_str(&scratch.fails("a.frag --message-format=json --color=always")).unwrap();
    let field = |name: &str| json[name].as_str().unwrap();
    assert_eq!(json["primary"]["location"]["bytes"], json!({ "start": 37, "end": 44 }));
    assert!(human.starts_with(field("rendered")));

    let short = format!("a.frag:2:25: error[{}]: {}\n", field("code"), field("message"));
    assert_eq!(scratch.fails("check a.frag --message-format short"), short);
}

#[test]
fn every_json_message_has_the_same_fields() {
    let scratch = Scratch::new(&[("a.frag", BROKEN)]);
    let fields = |line: &str| {
        let message: Value = serde_json::from_str(&scratch.fails(&format!("{line} --message-format=json"))).unwrap();
        message.as_object().unwrap().keys().cloned().collect::<Vec<_>>()
    };
    assert_eq!(fields("a.frag -MF x"), fields("a.frag"));
}

#[test]
fn warnings_can_be_dropped_or_denied() {
    let scratch = Scratch::new(&[("a.frag", WARNS)]);
    assert_has(&scratch.fails("a.frag -Werror"), "error[W");
    assert_eq!(scratch.listing(), "a.frag");
    assert_has(&scratch.says("a.frag"), "warning[W");
    scratch.succeeds("a.frag -Werror -w");
    scratch.prints("a.frag -M");
}

#[test]
fn build_scripts_can_probe_for_an_extension() {
    let scratch = Scratch::new(&[("a.comp", &WARNS.replace("enable", "require"))]);
    assert_has(&scratch.fails("-o - -fshader-stage=compute a.comp"), "extension not supported: GL_EXT_unheard_of");
}

#[test]
fn messages_come_in_the_order_of_the_inputs() {
    let scratch = Scratch::new(&[]);
    let names: Vec<_> = (0..20).rev().map(|n| format!("{n}.frag")).collect();
    names.iter().for_each(|name| scratch.write(name, BROKEN));
    let said = scratch.fails(&format!("-c -j4 --message-format=short {}", names.join(" ")));
    assert_eq!(said.lines().filter_map(|line| line.split(':').next()).collect::<Vec<_>>(), names);
}
