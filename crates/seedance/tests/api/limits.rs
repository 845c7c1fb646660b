//! At each limit a shader compiles, and past it there is an error that names it, in bounded time and memory.

use std::process::Command;
use std::{env, thread};

use seedance::project::Manifest;
use seedance::{Compiler, Optimization, Source};

use crate::{chain, compiler};

const STACK_BYTES: usize = 2 << 20;
const MEMORY_MIB: usize = 512;
/// To stop a runaway, not to measure speed: an unoptimized build on a slow machine has to stay well below it.
const PROCESSOR_SECONDS: usize = 60;

/// Is set in the process that has the caps.
const CAPPED: &str = "SEEDANCE_TEST_IS_CAPPED";

/// Runs `test` on a small stack, and on Linux in a process of its own that is killed at the caps.
fn run_capped(name: &str, memory_mib: usize, test: fn()) {
    if !cfg!(target_os = "linux") || env::var_os(CAPPED).is_some() {
        return thread::Builder::new().stack_size(STACK_BYTES).spawn(test).unwrap().join().unwrap();
    }
    let memory_kib = memory_mib << 10;
    let script = format!("ulimit -d {memory_kib} && ulimit -t {PROCESSOR_SECONDS} && exec \"$0\" --exact {name}");
    let output = Command::new("sh").args(["-c", &script]).arg(env::current_exe().unwrap()).env(CAPPED, "1").output();
    let output = output.unwrap();
    let log = [output.stdout, output.stderr].concat();
    let log = String::from_utf8_lossy(&log);
    assert!(output.status.success() && log.contains(" 1 passed"), "{}\n{log}", output.status);
}

macro_rules! capped {
    ($(fn $name:ident() $body:block)+) => {
        $(#[test]
        fn $name() {
            run_capped(concat!("limits::", stringify!($name)), MEMORY_MIB, || $body);
        })+
    };
}

fn shader(globals: &str, body: &str) -> Source {
    let head = "#version 450\nlayout(binding = 0) buffer B { int x; };";
    Source::text("a.comp", format!("{head}\n{globals}\nvoid main() {{ {body} }}"))
}

#[track_caller]
fn compiles(compiler: &Compiler, source: &Source) {
    for optimization in [Optimization::None, Optimization::Speed] {
        let shader = compiler.clone().optimization(optimization).compile(source).unwrap();
        assert_eq!(shader.reflection().bindings.len(), 1);
    }
}

#[track_caller]
fn is_refused(compiler: &Compiler, source: &Source, words: &str) {
    let error = compiler.compile(source).unwrap_err();
    assert!(error.errors().count() == 1 && error.errors().all(|it| it.message().contains(words)), "{words}: {error}");
}

/// `shape` compiles at the size `most`. Just past that, and far past it, the error has `words`.
#[track_caller]
fn is_limited(most: usize, words: &str, shape: impl Fn(usize) -> Source) {
    compiles(&compiler(), &shape(most));
    for size in [most + 1, (2 * most).max(20_000)] {
        is_refused(&compiler(), &shape(size), words);
    }
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inner, &close.repeat(depth)].concat()
}

/// Every `#include "N"` gets `text(N)`.
fn including(text: fn(usize) -> String) -> Compiler {
    compiler().include_with(move |it| Ok(Some(Source::text(it.name(), text(it.name().parse().unwrap())))))
}

/// The size of a call's expansion is not foreseen, so there has to be room for the tokens up to the limit.
#[test]
fn tokens_from_macro_calls() {
    run_capped("limits::tokens_from_macro_calls", 4 * MEMORY_MIB, || {
        let body = nested("TWICE(", "x", ")", 60);
        is_refused(&compiler(), &shader("#define TWICE(a) a a", &body), "limit of 32 million");
    });
}

capped! {
    fn source_with_its_includes() {
        let compiler = including(|_| format!("//{}", " ".repeat((1 << 20) - 64)));
        let with_mebibytes = |count| shader(&"#include \"0\"\n".repeat(count), "x = 1;");
        compiles(&compiler, &with_mebibytes(64));
        is_refused(&compiler, &with_mebibytes(65), "limit of 64 MiB");
        is_refused(&compiler, &Source::text("a.comp", vec![b' '; Source::MAX_BYTES + 1]), "limit of 64 MiB");
    }

    fn include_depth() {
        let compiler = including(|left| if left > 1 { format!("#include \"{}\"", left - 1) } else { String::new() });
        compiles(&compiler, &shader("#include \"64\"", "x = 1;"));
        is_refused(&compiler, &shader("#include \"65\"", "x = 1;"), "limit of 64");
    }

    fn includes_that_never_end() {
        let cycle = including(|this| format!("#include \"{0}\"\n#include \"{0}\"", 1 - this));
        is_refused(&cycle, &shader("#include \"0\"", ""), "limit of 64");
        let doubling = including(|left| match left {
            0 => format!("//{:4000}", ""),
            _ => format!("#include \"{}\"\n", left - 1).repeat(2),
        });
        is_refused(&doubling, &shader("#include \"60\"", ""), "limit of 64 MiB");
    }

    fn nesting() {
        let body = |text: String| shader("#define F(a) a\n#define ONE 1", &text);
        is_limited(256, "limit of 256", |n| body(format!("x = {};", nested("(", "x + 1", ")", n))));
        is_limited(256, "limit of 256", |n| body(nested("{", "x++;", "}", n - 1)));
        is_limited(256, "limit of 256", |n| body(format!("x = {};", nested("F(", "ONE", ")", n))));
        is_limited(256, "limit of 256", |n| body(format!("x = 1 + {}x;", "~".repeat(n))));
        is_limited(256, "limit of 256", |n| body(format!("x = ({}1);", "x > 0 ? x : ".repeat(n - 1))));
        is_limited(256, "limit of 256", |n| body(format!("{}1;", "x = ".repeat(n))));
    }

    fn nesting_of_types() {
        is_limited(255, "255", |n| {
            let structs = chain(n - 1, |i| format!("struct S{i} {{ S{} s; }};", i - 1));
            shader(&format!("struct S0 {{ int i; }}; {structs} shared S{} a, b;", n - 1), "x = int(a == b);")
        });
        is_limited(255, "25", |n| shader(&format!("shared int a{};", "[1]".repeat(n)), "x = a.length();"));
    }

    fn a_long_sum_is_not_nesting() {
        compiles(&compiler(), &shader("", &format!("x = x{};", "+x".repeat(20_000))));
    }

    fn control_flow_depth() {
        is_limited(1023, "1023", |n| shader("", &(chain(n, |i| format!("if (x == {i}) x++; else ")) + "x--;")));
    }

    fn inlining_stays_within_the_depth_of_control_flow() {
        let functions = chain(1100, |i| format!("void f{i}() {{ if (x-- > 0) f{}(); }}", i - 1));
        compiles(&compiler(), &shader(&format!("void f0() {{}} {functions}"), "f1100();"));
    }

    fn elements_of_a_constant() {
        let elements = |n: usize| "1,".repeat(n - 1) + "2";
        is_limited(65_532, "65532", |n| shader(&format!("const int a[] = {{{}}};", elements(n)), "x = a[x];"));
        is_limited(65_532, "65532", |n| shader(&format!("const int a[] = int[]({});", elements(n)), "x = a[x];"));
    }

    fn cases_of_a_switch() {
        let labels = |n| chain(n, |i| format!("case {i}:"));
        is_limited(16_383, "16383", |n| shader("", &format!("switch (x) {{ {} x++; }}", labels(n))));
    }

    fn size_of_a_type() {
        let with_array = |size: &str| shader("", &format!("int a{size}; int b{size} = a; x = b.length();"));
        compiles(&compiler(), &shader("", "int a[(1 << 30) - 1]; a[x] = 1; int b[] = a; x = b[x + 1];"));
        for size in ["[1 << 30]", "[65536][65536]", "[0x7fffffff][0x7fffffff][0x7fffffff]"] {
            let error = compiler().compile(&with_array(size)).unwrap_err();
            assert!(error.errors().all(|it| it.message().contains("4 GiB")), "{error}");
        }
        let doubling = chain(40, |i| format!("struct S{i} {{ S{} a, b; }};", i - 1));
        is_refused(&compiler(), &shader(&format!("struct S0 {{ int i; }}; {doubling}"), ""), "4 GiB");
        is_refused(&compiler(), &shader("shared int a[1 << 29], b[1 << 29];", "x = int(a == b);"), "65532");
    }

    fn tokens_after_expansion() {
        let doubling = chain(60, |i| format!("#define A{i} A{0} A{0}\n", i - 1));
        is_refused(&compiler(), &shader(&format!("#define A0 x\n{doubling}"), "A60"), "limit of 32 million");
    }

    fn variants_of_a_pipeline() {
        let with_axes = |count| {
            let axes = chain(count, |axis| format!("variants.defines.A{axis} = [0, 1]\n"));
            Manifest::parse("", format!("[pipeline.a]\nstages = ['a.frag']\n{axes}"))
        };
        assert_eq!(with_axes(16).unwrap().pipelines()[0].variants().len(), 65_536);
        for count in [17, 200] {
            assert!(with_axes(count).unwrap_err().to_string().contains("limit of 65536"));
        }
    }

    fn errors_of_a_file() {
        for mistake in ["x = unknown#;", "x = 1.#;", "x = # #;", "\n#wrong#\n"] {
            let body = chain(20_000, |i| mistake.replacen("#;", &format!("{i};"), 1));
            assert_eq!(compiler().compile(&shader("", &body)).unwrap_err().errors().count(), 100, "{mistake}");
        }
    }

    fn recursion() {
        is_refused(&compiler(), &shader("void f() { f(); }", "f();"), "`f` calls itself");
        let ring = chain(10_000, |i| format!("void f{i}() {{ f{}(); }}", i - 1));
        let globals = format!("void f0(); {ring} void f0() {{ f10000(); }}");
        is_refused(&compiler(), &shader(&globals, "f0();"), "`f0` calls itself");
    }

    fn overloads_of_one_name() {
        let overloads = chain(10_000, |i| format!("struct S{i} {{ int a; }}; void f(out S{i} s, float v) {{}}"));
        let calls = chain(10_000, |i| format!("{{ S{i} s; f(s, 1); }}"));
        compiles(&compiler(), &shader(&format!("{overloads} void unused() {{ {calls} }}"), "x = 1;"));
    }

    fn overloads_that_differ_only_in_scalars() {
        let types = |i: usize| (0..9).map(move |place| ["int", "uint", "float"][i / 3_usize.pow(place) % 3]);
        let list = |i, end| Vec::from_iter(types(i).map(|ty| format!("{ty}{end}"))).join(",");
        let overloads = chain(10_000, |i| format!("int f({}) {{ return {i}; }}", list(i, "")));
        let calls = chain(10_000, |i| format!("f({});", list(i, "(1)")));
        let source = shader(&format!("{overloads} void unused() {{ {calls} }}"), &format!("x = f({});", list(4321, "(1)")));
        assert!(compiler().compile(&source).unwrap().words().contains(&4321));
    }
}
