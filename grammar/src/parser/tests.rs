use seedance_source::{Diagnostics, Names};

use super::parse;
use crate::ast::*;
use crate::scanner::tests::scan;
use crate::{Dialect, Profile};

const GLSL_450: Dialect = Dialect::new(450, Profile::Core);

struct Parsed {
    tree: Tree,
    names: Names,
    errors: Vec<String>,
}

fn parse_as(dialect: Dialect, source: &str) -> Parsed {
    let (mut names, mut diagnostics) = (Names::default(), Diagnostics::default());
    let tree = parse(&scan(source, &mut names), &dialect, &names, &mut diagnostics);
    let line = |pos: u32| source[..pos as usize - 1].matches('\n').count() + 1;
    let errors = diagnostics.iter().map(|error| format!("{}: {}", line(error.primary.span.start.0), error.message));
    Parsed { tree, errors: errors.collect(), names }
}

fn errors(source: &str) -> Vec<String> {
    parse_as(GLSL_450, source).errors
}

impl Parsed {
    fn show(&self, id: ExprId) -> String {
        let list = |list| self.tree.expr_lists[list].iter().map(|&id| self.show(id)).collect::<Vec<_>>().join(", ");
        match self.tree.exprs[id].kind {
            ExprKind::Name(name) => self.names[name].to_owned(),
            ExprKind::String(text) => self.names[text].to_owned(),
            ExprKind::Literal(literal) => format!("{:?}", self.tree.literals[literal]),
            ExprKind::Unary(op, operand) => format!("({op:?} {})", self.show(operand)),
            ExprKind::Step(op, operand) => format!("({op:?} {})", self.show(operand)),
            ExprKind::Binary(op, a, b) => format!("({} {} {})", self.show(a), op.symbol(), self.show(b)),
            ExprKind::Assign(op, a, b) => {
                format!("({} {}= {})", self.show(a), op.map_or("", BinaryOp::symbol), self.show(b))
            }
            ExprKind::Conditional(a, b, c) => format!("({} ? {} : {})", self.show(a), self.show(b), self.show(c)),
            ExprKind::Sequence(a, b) => format!("({}, {})", self.show(a), self.show(b)),
            ExprKind::Index(base, index) => {
                format!("{}[{}]", self.show(base), index.map_or(String::new(), |id| self.show(id)))
            }
            ExprKind::Field(base, field) => {
                format!("{}.{}", self.show(base), &self.names[self.tree.fields[field].name])
            }
            ExprKind::Call(callee, arguments) => format!("{}({})", self.show(callee), list(arguments)),
            ExprKind::Generic(name, arguments) => format!("{}<{}>", &self.names[name], list(arguments)),
            ExprKind::Braces(elements) => format!("{{{}}}", list(elements)),
            ExprKind::Error => "error".to_owned(),
        }
    }

    fn variables(&self) -> impl Iterator<Item = &Variables> {
        self.tree
            .decls
            .values()
            .filter_map(|decl| if let DeclKind::Variables(variables) = &decl.kind { Some(variables) } else { None })
    }

    fn declared(&self) -> Vec<&str> {
        let declarators = self.variables().flat_map(|variables| &self.tree.declarators[variables.declarators]);
        let mut names = Vec::from_iter(declarators.map(|declarator| declarator.name));
        names.sort_by_key(|ident| ident.span.start);
        names.iter().map(|ident| &self.names[ident.name]).collect()
    }
}

#[test]
fn operators_group_as_specified() {
    for (source, expected) in [
        ("a - b - c * d / e", "((a - b) - ((c * d) / e))"),
        ("a || b ^^ c && d | e ^ f & g", "(a || (b ^^ (c && (d | (e ^ (f & g))))))"),
        ("a == b < c << d + e % f", "(a == (b < (c << (d + (e % f)))))"),
        ("a % b + c >> d >= e != f", "(((((a % b) + c) >> d) >= e) != f)"),
        ("a = b += c || d ? e, f : g ? h : i = j", "(a = (b += ((c || d) ? (e, f) : (g ? h : (i = j)))))"),
        ("-a++ * !--b.c[d]", "((Minus (PostIncrement a)) * (Not (PreDecrement b.c[d])))"),
        ("a * (b + f(c - d, g())) - e, h", "(((a * (b + f((c - d), g()))) - e), h)"),
        ("float[](1.0, 2u).length()", "float[](Float(1.0), Uint(2)).length()"),
        (r#"f("a\"b", c)"#, r#"f("a\"b", c)"#),
    ] {
        let parsed = parse_as(GLSL_450, &format!("void f() {{ {source}; }}"));
        assert_eq!(parsed.show(parsed.tree.exprs.handles().next_back().unwrap()), expected);
    }
}

#[test]
fn an_else_belongs_to_the_nearest_if() {
    let tree = parse_as(GLSL_450, "void f() { if (a) while (b) if (c) ; else ; }").tree;
    let has_else =
        |stmt: &Stmt| if let StmtKind::If { otherwise, .. } = stmt.kind { Some(otherwise.is_some()) } else { None };
    assert_eq!(tree.stmts.values().filter_map(has_else).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn a_local_array_type_keeps_its_dimensions_in_order() {
    let parsed = parse_as(GLSL_450, "void f() { S[m][] a, b[2] = { c, { d }, }; }");
    let dimensions = &parsed.tree.dimensions[parsed.variables().next().unwrap().ty.dimensions];
    assert_eq!((parsed.show(dimensions[0].size.unwrap()), dimensions[1].size), ("m".to_owned(), None));
    assert_eq!(parsed.declared(), ["a", "b"]);
}

#[test]
fn attributes_gather_on_their_declaration() {
    let parsed =
        parse_as(GLSL_450, "[[a(1), b]] [[c]] layout(shared, x = 1) [[d]] uniform T t; void f() { [[e]] T u; }");
    let names = |variables: &Variables| -> String {
        parsed.tree.attributes[variables.qualifiers.attributes]
            .iter()
            .map(|attribute| &parsed.names[attribute.name.name])
            .collect()
    };
    assert_eq!(parsed.variables().map(names).collect::<Vec<_>>(), ["abcd", "e"]);
}

#[test]
fn every_form_of_declaration_and_statement_parses() {
    let source = "
        precision highp float; layout(x = 1) in; invariant a, b; float; const float[2]; struct S { [[t]] int a, b[2]; };
        buffer B { layout(y) struct { int i; } s[]; } b[2]; uniform U { float[2] f; }; float[2] f(void);
        int g(int i) [[a]] [[b(1)]]; [[a]] void h() [[b]] { S s = { }, t[2] = { {}, {} }; }
        void f(in float[2], out S s[2], [[t]] int) {
            struct T { int i; } t; void g(); [[unroll]] for (int i = 0; bool b = c; ) continue; for (;;) break;
            do discard; while (a); switch (a) { case a ? 1 : 2: default: return; } while (const bool b = c) return a;
        }";
    assert_eq!(errors(source), [""; 0]);
}

#[test]
fn keywords_depend_on_the_version() {
    let source = "float sample, buffer; float x = sample;";
    assert_eq!(parse_as(Dialect::new(330, Profile::Core), source).errors, [""; 0]);
    assert_eq!(
        parse_as(Dialect::new(300, Profile::Es), source).errors,
        ["1: `sample` is a reserved word in GLSL ES 300"]
    );
    let old = parse_as(Dialect::new(120, Profile::Core), "void f() { switch (a) { case 1: break; default: break; } }");
    assert_eq!(old.errors, ["1: `switch` needs `#version 130`"]);
}

#[test]
fn a_declaration_without_its_semicolon_still_declares() {
    let parsed = parse_as(GLSL_450, "struct S { int i\n}\nS s\nvoid f() {\n int a = 1\n g()\n h();\n int b = 2 + ;\n}");
    let lines: Vec<_> = parsed.errors.iter().map(|error| &error[..15]).collect();
    assert_eq!(
        lines[..5],
        ["1: expected `;`", "2: expected `;`", "3: expected `;`", "5: expected `;`", "6: expected `;`"]
    );
    assert_eq!(parsed.errors[5..], ["8: expected an expression, found `;`"]);
    assert_eq!(parsed.declared(), ["s", "a", "b"]);
}

#[test]
fn one_mistake_is_one_error() {
    for (source, expected) in [
        ("void f() {\n if (a) {\n  b = 1;\n c = 2;\n}\nvoid g() {\n}", "2: this `{` is never closed"),
        ("void f() {\na = 1;\nvoid g() {\n}", "1: this `{` is never closed"),
        ("void f() { if (a) { b = g(1", "1: expected `)`, found the end of the file"),
        ("void f() {\n if (a)\n  b = 1;\n }\n int c;\n c = 2;\n d = 3;\n}", "8: unexpected `}`"),
        ("void f() {}\n}\nint a;", "2: unexpected `}`"),
        ("void f()\n a = 1;\n}", "1: expected `{`, found `a`"),
        ("void f( {\n a = 1;\n}", "1: expected `)`, found `{`"),
        ("void f() { a = g(h(b), c; d = 1; }", "1: expected `)`, found `;`"),
        ("void f() { if (a > b { c = 1; } else { c = 2; } }", "1: expected `)`, found `{`"),
        ("void f() { if (a)) { c = 1; } else { c = 2; } }", "1: unexpected `)`"),
        ("void f() { if (a) b = * 2; else b = 1; }", "1: expected an expression, found `*`"),
        ("void f() { for (int i = 0; i < ; i++) { break; } }", "1: expected an expression, found `;`"),
        ("void f() { do { a = 1; } while (a +); }", "1: expected an expression, found `)`"),
        (
            "void f() { vec4 sample = a; b = sample * 2; sample.x = 1; }",
            "1: expected a name, found the keyword `sample`",
        ),
        ("void f(int a,, int b) { return; }", "1: expected a type, found `,`"),
        ("struct S { int a; int 2; int b; };", "1: expected a name or `[`, found `2`"),
        ("struct S {}; int a;", "1: expected a member, found `}`"),
        ("layout(x = 1 in vec3 p;\nint a;", "1: expected `)`, found the keyword `in`"),
        ("void f() { a = b @ c; }", "1: invalid character `@`"),
        ("void f() { a = 09 + 1; }", "1: invalid number `09`: a leading zero makes it octal, which has no 8 or 9"),
    ] {
        assert_eq!(errors(source), [expected], "{source}");
    }
}

#[test]
fn a_bad_line_in_the_margin_does_not_end_a_function() {
    let errors = errors("void f() {\n a = 1;\n@ b = 2;\n c = 3;\n d = 4;");
    assert_eq!(errors, ["3: invalid character `@`", "1: this `{` is never closed"]);
}

#[test]
fn skipped_names_are_recorded() {
    let parsed = parse_as(GLSL_450, "float 3 lost; float kept;");
    assert!(parsed.tree.skipped_names.contains(&parsed.names.get("lost").unwrap()));
    assert_eq!(parsed.declared(), ["kept"]);
}

#[test]
fn nesting_is_limited_and_length_is_not() {
    type Make = fn(usize) -> String;
    let cases: [(Make, usize); 8] = [
        (|n| format!("a = {}b{};", "(".repeat(n), ")".repeat(n)), 256),
        (|n| "{".repeat(n) + &"}".repeat(n), 255),
        (|n| "- ".repeat(n) + "a;", 256),
        (|n| "a = ".repeat(n) + "a;", 256),
        (|n| "a ? b : ".repeat(n) + "c;", 256),
        (|n| format!("a{};", ".x".repeat(n)), 256),
        (|n| format!("int a{};", "[1]".repeat(n)), 256),
        (|n| "if (a) {} else ".repeat(n) + ";", 1023),
    ];
    for (make, limit) in cases {
        assert_eq!(errors(&format!("void f() {{ {} }}", make(limit))), [""; 0], "{}", make(2));
        for too_deep in [limit + 1, 20_000] {
            let errors = errors(&format!("void f() {{ {} }}", make(too_deep)));
            assert!(errors.len() == 1 && errors[0].contains("limit"), "{}: {errors:?}", make(2));
        }
    }
    let long = parse_as(GLSL_450, &format!("int a = {}1, b[] = {{ {} }};", "1 + ".repeat(5000), "1, ".repeat(5000)));
    assert!(long.errors.is_empty() && long.tree.depth < 10);
}

#[test]
fn any_one_token_can_go_or_be_doubled() {
    let source = "layout ( a = 1 ) uniform U { int i ; } u ; int f ( int a [ 2 ] ) { for ( int i = 0 ; ; ) if ( a ) \
                  { do b ++ ; while ( c ) ; } else switch ( d ) { case 1 : return e ? f ( 1 , 2 ) : 3 ; } }";
    let words: Vec<_> = source.split(' ').collect();
    for index in 0..words.len() {
        for edited in
            [[&words[..index], &words[index + 1..]], [&words[..=index], &words[index..]], [&words[..index], &[]]]
        {
            let source = edited.concat().join(" ");
            assert!(errors(&source).len() <= 2, "{source}: {:?}", errors(&source));
        }
    }
}
