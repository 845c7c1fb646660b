//! The library as a program sees it.

mod diagnostics;
mod includes;
mod limits;
mod nesting;
mod project;
mod saved;

use seedance::{Compiler, Diagnostic, Error, Listing, Optimization, Shader, Source, Validation};

/// Does not depend on whether there is a validator.
fn compiler() -> Compiler {
    Compiler::new().validation(Validation::Off)
}

/// `link(1)`, `link(2)` and so on up to `link(count)`.
fn chain(count: usize, link: impl Fn(usize) -> String) -> String {
    (1..=count).map(link).collect()
}

#[test]
fn everything_can_be_shared_between_threads() {
    fn shareable<T: Send + Sync + 'static>() {}
    shareable::<(Compiler, Source, Shader, Listing, Error, Diagnostic)>();

    let (compiler, source) = (compiler(), Source::text("a.comp", "#version 450\nvoid main() {}"));
    let compile = || compiler.compile(&source).unwrap().into_words();
    assert_eq!(std::thread::scope(|scope| scope.spawn(compile).join().unwrap()), compile());
}

#[test]
fn debug_lines_are_those_of_the_embedded_text() {
    let text = "#version 450\nlayout(location = 0) out int o;\n#line 70\nvoid main() {\no = 1;\n}";
    let assembly = compiler().debug_info(true).compile(&Source::text("a.frag", text)).unwrap().assembly();
    let before_store = assembly.split("OpStore").next().unwrap();
    let line = before_store.rsplit("OpLine").next().unwrap().split_whitespace().nth(1);
    assert_eq!(line, Some("5"), "{assembly}");
}

#[test]
fn optimizing_keeps_the_order_of_shared_variables() {
    let text = "#version 450
        layout(binding = 0) buffer B { uint n; };
        shared float in_main[3], dropped[7], in_callee[5];
        void callee() { in_callee[n] = 1.0; }
        void main() {
            in_main[n] = 2.0;
            if (false) dropped[n] = 3.0;
            callee();
            barrier();
            n = uint(in_main[1] + in_callee[1]);
        }";
    let lengths = |level| {
        let assembly = compiler().optimization(level).compile(&Source::text("a.comp", text)).unwrap().assembly();
        let length = |line: &str| {
            let array = line.split_once("OpVariable %_ptr_Workgroup_")?.1.split(' ').next()?;
            assembly.split_once(&format!("%{array} = OpTypeArray %float %uint_"))?.1.chars().next()
        };
        assembly.lines().filter_map(length).collect::<String>()
    };
    assert_eq!([Optimization::None, Optimization::Speed, Optimization::Size].map(lengths), ["537", "53", "53"]);
}
