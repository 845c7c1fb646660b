//! Keeps the table in `docs/extensions.md` in step with the tables of built-ins.

use std::fmt::Write;

use seedance_grammar::{Extension, Profile, Since};

use crate::types::WIDTHS;
use crate::{builtins, decl};

/// A name that some versions or extensions have.
pub(crate) type Offer = (&'static str, Since);

const HEADER: &str = "| Extension | Profile | Enables too | Names that it adds or extends |\n|---|---|---|---|\n";
const MOST_NAMES: usize = 12;

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut distinct = Vec::new();
    for name in names.map(|name| format!("`{name}`")) {
        if !distinct.contains(&name) {
            distinct.push(name);
        }
    }
    match distinct.len().saturating_sub(MOST_NAMES) {
        0 | 1 => distinct.join(", "),
        more => format!("{} and {more} more", distinct[..MOST_NAMES].join(", ")),
    }
}

fn table() -> String {
    let types = WIDTHS.iter().map(|width| (width.name, width.since));
    let mut offers: Vec<Offer> = types.chain(builtins::offers()).chain(decl::offers()).collect();
    // What the fewest extensions offer says the most about each.
    offers.sort_by_key(|(_, since)| since.extensions.iter().count());
    let (mut table, mut extensions) = (HEADER.to_owned(), Extension::ALL.to_vec());
    extensions.sort_by_key(|extension| extension.name());
    for extension in extensions {
        let profile = match (extension.exists_in(Profile::Core), extension.exists_in(Profile::Es)) {
            (true, true) => "both",
            (true, false) => "desktop",
            (false, _) => "ES",
        };
        let implied = listed(extension.implied().iter().map(|implied| implied.name()));
        let names = listed(offers.iter().filter(|(_, since)| since.extensions.contains(extension)).map(|it| it.0));
        writeln!(table, "| `{}` | {profile} | {implied} | {names} |", extension.name()).unwrap();
    }
    table.replace("|  ", "| ")
}

#[test]
fn the_table_of_extensions_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/extensions.md");
    let page = std::fs::read_to_string(path).unwrap();
    let current = page[..page.find(HEADER).expect("the page ends in the table")].to_owned() + &table();
    if std::env::var_os("BLESS").is_some() {
        return std::fs::write(path, current).unwrap();
    }
    assert!(
        page == current,
        "docs/extensions.md is stale: run `BLESS=1 cargo test -p seedance-glsl table_of_extensions`"
    );
}
