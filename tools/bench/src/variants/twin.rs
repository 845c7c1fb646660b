//! Rewrites a shader whose features `--set` switches off into the one that its author would have written with `#if`.

use crate::Result;

/// A name that is set, and the value that switches its feature off.
pub(super) struct Feature<'a> {
    pub(super) name: &'a str,
    pub(super) off: &'a str,
}

/// The macro that is 1 while feature `index` is on, and otherwise 0.
pub(super) fn switch(index: usize) -> String {
    format!("FEATURE_{index}")
}

/// A tagged local or function gets its constant under `#else`. An `if` or a `for` that tests a uniform, which 0 makes
/// dead, goes under `#if`. Any other use of a feature is an error, since the twin would not be the same shader.
pub(super) fn rewrite(text: &str, features: &[Feature<'_>]) -> Result<String> {
    let mut lines = text.lines().filter(|line| !line.contains("GL_SEEDANCE_lighting") && !line.starts_with("//"));
    let mut twin = Vec::new();
    while let Some(line) = lines.next() {
        let (tag, code) = without_tag(line);
        let Some(index) = features.iter().position(|it| tag == Some(it.name) || mentions(line, it.name)) else {
            twin.push(code);
            continue;
        };
        twin.extend([format!("#if {}", switch(index)), code.clone()]);
        if line.ends_with('{') {
            let closing = format!("{}}}", &line[..line.len() - line.trim_start().len()]);
            twin.extend(lines.by_ref().take_while(|&line| line != closing).map(|line| without_tag(line).1));
            twin.push(closing);
        }
        let (off, ty) = (features[index].off, code.split_whitespace().next().unwrap_or_default());
        match (tag, code.split_once('=')) {
            (Some(_), _) if code.ends_with('{') => twin.push(format!("#else\n{code} return {ty}({off}); }}")),
            (Some(_), Some((declaration, _))) if code.ends_with(';') => {
                twin.push(format!("#else\n{declaration}= {ty}({off});"))
            }
            (None, _) if matches!(ty, "if" | "for") && code.ends_with('{') && off == "0" => {}
            _ => return Err(format!("cannot rewrite this with #if: {line}").into()),
        }
        twin.push("#endif".into());
    }
    Ok(twin.join("\n") + "\n")
}

fn without_tag(line: &str) -> (Option<&str>, String) {
    let parts = line.split_once("[[semantic(").and_then(|(indent, rest)| Some((indent, rest.split_once(")]] ")?)));
    parts.map_or((None, line.to_owned()), |(indent, (tag, rest))| (Some(tag), [indent, rest].concat()))
}

fn mentions(line: &str, member: &str) -> bool {
    line.split(|it: char| !it.is_alphanumeric() && !"_.".contains(it)).any(|word| word == member && word.contains('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FEATURES: [Feature<'_>; 2] = [Feature { name: "GLOW", off: "1,0" }, Feature { name: "u.fog", off: "0" }];

    #[test]
    fn tags_and_branches_become_conditionals() {
        let text =
            "[[semantic(GLOW)]] vec2 g = f();\nif (u.fog > 0.0) {\n  a(u.fog);\n}\n[[semantic(B)]] int b = u.foggy;";
        let expected = "#if FEATURE_0\nvec2 g = f();\n#else\nvec2 g = vec2(1,0);\n#endif\n\
            #if FEATURE_1\nif (u.fog > 0.0) {\n  a(u.fog);\n}\n#endif\nint b = u.foggy;\n";
        assert_eq!(rewrite(text, &FEATURES).unwrap(), expected);
    }

    #[test]
    fn a_use_that_it_cannot_follow_is_an_error() {
        assert!(rewrite("a *= u.fog;", &FEATURES).is_err());
    }
}
