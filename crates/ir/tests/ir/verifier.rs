use seedance_ir::{Function, Module, Op, verify};

use crate::{EVERYTHING, parse};

const DECLARATIONS: &str = "
    block !Data { count : i32, items : array<f32> }
    global @data : buffer !Data [std430]
    global @uv : input vector<2xf32>
    global @map : handle sampled_image<2d, f32>
    entry fragment @main";

fn module(body: &str) -> Module {
    parse(&format!("{DECLARATIONS}\nfunc @main() {{\n{}\nreturn }}", body.replace(';', "\n")))
}

#[test]
fn valid_modules_pass() {
    assert_eq!(verify(&parse(EVERYTHING)), Ok(()));
    assert_eq!(verify(&module(&("if true {;".repeat(1023) + &"yield };".repeat(1023)))), Ok(()));
    let manual = include_str!("../../../../docs/ir.md");
    let example: Vec<_> = manual.lines().filter(|line| line.starts_with("    ")).collect();
    assert_eq!(verify(&parse(&example.join("\n"))), Ok(()));
}

#[test]
fn each_broken_rule_is_named() {
    let mut expected = "";
    for line in include_str!("invalid.txt").lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
        match line.strip_prefix("  ") {
            Some(body) => assert_eq!(verify(&module(body)).map_err(|error| error.rule), Err(expected), "{body}"),
            None => expected = line,
        }
    }
}

#[test]
fn an_error_shows_the_instruction_as_it_is_printed() {
    let error = verify(&module("%a = if true -> i32 { %b = load @uv : vector<2xf32>; yield %b } else { yield 1 }"));
    assert_eq!(
        error.unwrap_err().to_string(),
        "the arguments do not match the terminator's target: in @main, `yield %1` with arguments (vector<2xf32>)"
    );
}

#[test]
fn nothing_is_listed_twice() {
    let rule_after = |edit: fn(&mut Function)| {
        let mut module = module("demote; if true { yield }");
        edit(&mut module.functions[module.entry.function]);
        verify(&module).unwrap_err().rule
    };
    let repeat_first = |function: &mut Function| {
        let body = function.body();
        let first = function[body].insts[0];
        function[body].insts.insert(0, first);
    };
    let nest_in_itself = |function: &mut Function| {
        let (body, branch) = (function.body(), function[function.body()].insts[1]);
        function[branch].op = Op::If { then: body, otherwise: body };
    };
    assert_eq!(rule_after(repeat_first), "the instruction is listed twice");
    assert_eq!(rule_after(nest_in_itself), "a block is listed twice");
    assert_eq!(rule_after(|function| *function = Function::default()), "the function has no body");
}

/// The fixture with each word left out, and with each word in place of the next one that is like it.
#[test]
fn damaged_text_never_panics() {
    let words: Vec<_> = EVERYTHING.split(' ').collect();
    let mut outcomes = [0; 3];
    for (position, word) in words.iter().enumerate().filter(|(_, word)| !word.is_empty()) {
        let similar =
            words[..position].iter().rfind(|other| other.bytes().next() == word.bytes().next() && *other != word);
        for replacement in ["", similar.unwrap_or(&"\"")] {
            let text = [&words[..position], &[replacement], &words[position + 1..]].concat().join(" ");
            outcomes[seedance_ir::text::parse(&text).map_or(0, |module| 1 + usize::from(verify(&module).is_ok()))] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 0), "{outcomes:?}");
}
