//! What `-g` tells a debugger.

use seedance::blob::{Blob, BlobBuilder};
use seedance::{Optimization, Shader, Source};
use seedance_tests::{compile, compiler, dispatch};

use super::shaders_in;

const SHADER: &str = "#version 450
layout(binding = 0) buffer Data { int total; };
int twice(int given, out int copy) {
    copy = given;
    return 2 * given;
}
void main() {
    int outer = 3;
    for (int inner = 0; inner < 2; inner++) {
        total += twice(inner, outer) + outer;
    }
}";

/// The disassembly, as the result and the words of each instruction.
struct Listing(Vec<(String, Vec<String>)>);

impl Listing {
    fn of(shader: &Shader) -> Self {
        let instruction = |line: &str| {
            let (result, rest) = line.split_once(" = ").unwrap_or(("", line));
            (result.trim().to_owned(), rest.split_whitespace().map(str::to_owned).collect())
        };
        Self(shader.assembly().lines().map(instruction).collect())
    }

    fn definition(&self, id: &str) -> &[String] {
        &self.0.iter().find(|(result, _)| result == id).unwrap().1
    }

    /// The number or the string that `id` is.
    fn literal(&self, id: &str) -> &str {
        self.definition(id).last().unwrap().trim_matches('"')
    }

    /// The operands of each description of this kind.
    fn all(&self, kind: &str) -> impl Iterator<Item = &[String]> {
        self.0
            .iter()
            .filter(move |(_, words)| words.get(3).is_some_and(|word| word == kind))
            .map(|(_, words)| &words[4..])
    }
}

#[test]
fn functions_scopes_and_variables_are_described() {
    let shader = compile(&compiler().debug_info(true), "steps.comp", SHADER);
    assert_eq!(dispatch(&shader, &[0]), [3]);
    let listing = Listing::of(&shader);
    let functions: Vec<_> =
        listing.all("DebugFunction").map(|it| (listing.literal(&it[0]), listing.literal(&it[3]))).collect();
    assert_eq!(functions, [("twice", "3"), ("main", "7")]);
    let local = |it: &[String]| {
        let position = it.get(7).map(|id| listing.literal(id));
        (listing.literal(&it[0]), listing.literal(&it[3]), &listing.definition(&it[5])[3][..], position)
    };
    let expected = [
        ("given", "3", "DebugFunction", Some("1")),
        ("copy", "3", "DebugFunction", Some("2")),
        ("outer", "8", "DebugFunction", None),
        ("inner", "9", "DebugLexicalBlock", None),
    ];
    assert_eq!(listing.all("DebugLocalVariable").map(local).collect::<Vec<_>>(), expected);
    assert_eq!(listing.all("DebugDeclare").count(), expected.len());
    assert!(listing.all("DebugLine").any(|it| listing.literal(&it[1]) == "10"));
}

#[test]
fn every_kind_of_shader_stays_valid() {
    for (path, _) in ["values", "accepted"].into_iter().flat_map(shaders_in) {
        let compiled = compiler().debug_info(true).define("AT_RUN_TIME", "1").compile(&Source::file(&path));
        assert!(compiled.unwrap_or_else(|error| panic!("{error}")).is_validated());
    }
}

#[test]
fn line_tables_and_optimized_modules_ask_nothing_of_the_device() {
    let asks = |compiler: seedance::Compiler| {
        let shader = compile(&compiler.debug_info(true), "steps.comp", SHADER);
        shader.reflection().requirements.extensions.clone()
    };
    assert_eq!(asks(compiler()), ["VK_KHR_shader_non_semantic_info"]);
    assert!(asks(compiler().line_tables_only(true)).is_empty());
    assert!(asks(compiler().optimization(Optimization::Speed)).is_empty());
}

#[test]
fn the_content_key_ignores_comments_and_names_but_not_code() {
    let key = |text: &str| {
        let (shader, mut builder) =
            (compile(&compiler().debug_info(true), "steps.comp", text), BlobBuilder::new("steps"));
        let stage = builder.add_stage(shader.words(), shader.reflection()).unwrap();
        builder.add_variant(&[], &[stage], &[]);
        Blob::parse(&builder.finish().unwrap()).unwrap().variant(&[]).unwrap().content_key()
    };
    assert_eq!(
        key(SHADER),
        key(&SHADER.replace("void main", "// A comment.\n\n\nvoid main").replace("outer", "renamed"))
    );
    assert_ne!(key(SHADER), key(&SHADER.replace("= 3", "= 4")));
}
