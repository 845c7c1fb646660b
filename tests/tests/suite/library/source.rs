//! The library as text: its names, its comments, and the reference that is made from them.

use std::{env, fs};

use seedance_std::{FILES, File};
use seedance_tests::repository_file;

use super::cases::all_cases;

/// A function, a struct or a constant.
struct Item {
    name: String,
    /// Up to the body, on one line.
    declaration: String,
    comment: String,
}

/// An item starts at the left margin.
fn items(file: &File) -> Vec<Item> {
    let lines: Vec<_> = file.text.lines().collect();
    let item = |start: usize| {
        let rest = lines[start..].iter().map(|line| line.trim()).collect::<Vec<_>>().join(" ");
        let declaration = rest[..rest.find(['{', ';']).unwrap()].trim().replace("highp ", "");
        let name = declaration.split(['(', '=']).next().unwrap().split_whitespace().last().unwrap().to_owned();
        let mut comment: Vec<_> = lines[..start].iter().rev().map_while(|line| line.strip_prefix("/// ")).collect();
        comment.reverse();
        Item { name, declaration, comment: comment.join(" ") }
    };
    (0..lines.len()).filter(|&line| lines[line].starts_with(char::is_alphabetic)).map(item).collect()
}

#[test]
fn everything_has_the_prefix_and_a_comment_and_every_function_a_case() {
    let cases = all_cases();
    for Item { name, comment, .. } in FILES.iter().flat_map(items) {
        assert!(["sd_", "Sd", "SD_"].iter().any(|prefix| name.starts_with(prefix)), "`{name}` has no prefix");
        assert!(comment.ends_with('.'), "`{name}` has no comment");
        let is_tested = cases.iter().any(|case| case.expression.contains(&format!("{name}(")));
        assert!(is_tested || !name.starts_with("sd_"), "`{name}` has no case");
    }
}

/// `BLESS=1` rewrites it.
#[test]
fn the_reference_is_current() {
    const HEADING: &str = "## Reference\n";
    let path = repository_file("docs/standard-library.md");
    let page = fs::read_to_string(&path).unwrap();
    let mut expected = page[..page.find(HEADING).unwrap()].to_owned() + HEADING;
    expected += "\nThis part is made from the comments in `std/seedance`.\n";
    for file in FILES {
        expected += &format!("\n### `<{}>`\n\n", file.name);
        for line in file.text.lines().map_while(|line| line.strip_prefix("//")) {
            expected += &format!("{}\n", line.trim());
        }
        expected += "\n| Declaration | Meaning |\n|---|---|\n";
        for Item { declaration, comment, .. } in items(file) {
            expected += &format!("| `{declaration}`{} | {comment} |\n", members(file, &declaration));
        }
    }
    if env::var_os("BLESS").is_some() {
        fs::write(path, expected).unwrap();
    } else {
        assert!(page == expected, "docs/standard-library.md is out of date; run this test with BLESS=1");
    }
}

/// A line for each member, if `declaration` is that of a struct.
fn members(file: &File, declaration: &str) -> String {
    let Some((_, body)) =
        file.text.split_once(&format!("{declaration} {{\n")).filter(|_| declaration.starts_with("struct"))
    else {
        return String::new();
    };
    let member = |line: &str| {
        let (member, comment) = line.split_once(';')?;
        Some(format!("<br>`{}`{}", member.trim(), comment.trim().replace("//", "")))
    };
    body.lines().take_while(|line| *line != "};").filter_map(member).collect()
}
