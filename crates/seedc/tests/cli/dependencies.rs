//! `-M` and its relatives.

use crate::scratch::*;

const PREREQUISITES: &str = ": src/a.vert src/b\\ c.h lib/$$d.h\n";

fn project() -> Scratch {
    let shader = "#version 450\n#include \"b c.h\"\n#include <$d.h>\nvoid main() {}\n";
    Scratch::new(&[("src/a.vert", shader), ("src/b c.h", "#include \"$d.h\"\n"), ("lib/$d.h", "")])
}

#[test]
fn the_rule_is_printed() {
    let scratch = project();
    for (flags, target) in [("-M", "a.vert.spv"), ("-MM -S", "a.vert.spv"), ("-M -MT 'x y'", "x\\ y")] {
        assert_eq!(scratch.prints(&format!("{flags} -Ilib src/a.vert")), format!("{target}{PREREQUISITES}"));
    }
    assert_eq!(scratch.listing(), "lib src");
}

#[test]
fn the_rule_is_written() {
    for (flags, depfile, target, listing) in [
        ("-M -o d", "d", "a.vert.spv", "d lib src"),
        ("-M -MF d", "d", "a.vert.spv", "d lib src"),
        ("-MD -c", "a.vert.spv.d", "a.vert.spv", "a.vert.spv a.vert.spv.d lib src"),
        ("-MD -S", "a.vert.spvasm.d", "a.vert.spvasm", "a.vert.spvasm a.vert.spvasm.d lib src"),
        ("-MD -o 'lib/x y'", "lib/x y.d", "lib/x\\ y", "lib src"),
        ("-MD -MF d -MT t -o o", "d", "t", "d lib o src"),
    ] {
        let scratch = project();
        scratch.succeeds(&format!("src/a.vert -I lib {flags}"));
        assert_eq!([scratch.text(depfile), scratch.listing()], [format!("{target}{PREREQUISITES}"), listing.into()]);
    }
}
