//! However a shader nests, it does not overflow the stack of the thread that compiles it.

use seedance::{Optimization, Source};

use crate::{chain, compiler};

/// Half of what a thread usually has: the rest is the caller's.
const STACK_BYTES: usize = 1 << 20;

/// Compiles `shape(size)` at sizes on both sides of the one at which the compiler moves to a stack of its own.
fn compiles_up_to(largest: usize, shape: fn(usize) -> (String, String)) {
    let compile_all = move || {
        for size in std::iter::successors(Some(largest), |size| Some(size * 3 / 4).filter(|&size| size > 8)) {
            let (globals, body) = shape(size);
            let text = format!(
                "#version 450\nlayout(binding = 0) buffer B {{ int x; }};\n{globals}\nvoid main() {{ {body} }}"
            );
            for optimization in [Optimization::None, Optimization::Speed] {
                let shader = compiler().optimization(optimization).compile(&Source::text("a.comp", &*text)).unwrap();
                assert_eq!(shader.reflection().bindings.len(), 1);
            }
        }
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(compile_all).unwrap().join().unwrap();
}

#[test]
fn calls_within_calls() {
    compiles_up_to(250, |n| (String::new(), format!("x = {}x{};", "abs(".repeat(n), ")".repeat(n))));
}

#[test]
fn prefix_operators() {
    compiles_up_to(250, |n| (String::new(), format!("x = {}x + 1;", "~".repeat(n))));
}

#[test]
fn loops_within_loops() {
    compiles_up_to(250, |n| (String::new(), format!("{}x--;", "while (x > 0) ".repeat(n))));
}

#[test]
fn a_chain_of_else_if() {
    compiles_up_to(1000, |n| (String::new(), chain(n, |i| format!("if (x == {i}) x++; else ")) + "x--;"));
}

#[test]
fn a_long_sum() {
    compiles_up_to(4000, |n| (String::new(), format!("x = x{};", "+x".repeat(n))));
}

#[test]
fn a_chain_of_functions() {
    compiles_up_to(500, |n| {
        let functions = chain(n, |i| format!("void f{i}() {{ if (x-- > 0) f{}(); }}", i - 1));
        (format!("void f0() {{}} {functions}"), format!("f{n}();"))
    });
}

#[test]
fn a_chain_of_specialization_constants() {
    compiles_up_to(2000, |n| {
        let constants = chain(n, |i| format!(", c{i} = ~c{}", i - 1));
        (format!("layout(constant_id = 0) const int c = 1; const int c0 = c + 1{constants};"), format!("x = c{n};"))
    });
}

#[test]
fn structs_within_structs() {
    compiles_up_to(250, |n| {
        let structs = chain(n, |i| format!("struct S{i} {{ S{} s; }};", i - 1));
        (format!("struct S0 {{ int i; }}; {structs} shared S{n} a, b;"), "x = int(a == b);".into())
    });
}
