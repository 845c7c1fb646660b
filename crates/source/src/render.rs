//! Reports as text for people.
//!
//! codespan-reporting draws the snippets. It is given only the lines that are to be shown, which is how long lines
//! are cut and how `#line` changes the numbers.

use std::io::Write;
use std::ops::Range;

use codespan_reporting::diagnostic as codespan;
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term::termcolor::{Buffer, Color, ColorSpec, WriteColor};
use codespan_reporting::term::{self, Chars, Config};

use crate::report::{Excerpt, printable};
use crate::{Report, ReportFix, ReportLabel, Severity};

/// The longest message, label or note that is printed whole.
const MAX_MESSAGE_CHARS: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// With snippets of the source, like rustc.
    Human,
    /// The same with ANSI colours.
    Colored,
    /// One line: `file:line:column: error[E0101]: message`.
    Short,
}

impl Report {
    /// The text to print, which ends in a newline.
    pub fn render(&self, style: Style) -> String {
        let mut buffer = match style {
            Style::Short => return self.one_line(),
            Style::Human => Buffer::no_color(),
            Style::Colored => Buffer::ansi(),
        };
        match self.draw(&mut buffer) {
            Ok(()) => String::from_utf8_lossy(buffer.as_slice()).into_owned(),
            Err(_) => self.one_line(),
        }
    }

    fn one_line(&self) -> String {
        let place = self.primary.as_ref().map_or(String::new(), |label| format!("{}: ", label.location));
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        tidy(&format!("{place}{severity}[{}]: {}", self.code, self.message)).replace('\n', " ") + "\n"
    }

    fn draw(&self, buffer: &mut Buffer) -> Result<(), Error> {
        let labels: Vec<_> = self.primary.iter().chain(&self.secondary).chain(&self.expanded_from).collect();
        let snippets = Snippets::new(&labels);
        let severity = match self.severity {
            Severity::Error => codespan::Severity::Error,
            Severity::Warning => codespan::Severity::Warning,
        };
        let mut diagnostic = codespan::Diagnostic::new(severity).with_code(self.code).with_message(tidy(&self.message));
        for (index, label) in labels.iter().enumerate() {
            let is_primary = index == 0 && self.primary.is_some();
            let style = if is_primary { codespan::LabelStyle::Primary } else { codespan::LabelStyle::Secondary };
            let (snippet, range) = snippets.find(label).ok_or(Error::FileMissing)?;
            diagnostic.labels.push(codespan::Label::new(style, snippet, range).with_message(tidy(&label.message)));
        }
        let includes = self.included_from.iter().map(|location| format!("note: included from {location}"));
        let notes = self.notes.iter().map(|note| format!("note: {note}"));
        let help = self.help.iter().map(|help| format!("help: {help}"));
        diagnostic.notes = includes.chain(notes).chain(help).map(|note| tidy(&note)).collect();

        let config =
            Config { chars: Chars::ascii(), start_context_lines: 0, end_context_lines: 0, ..Config::default() };
        let mut body = buffer.clone();
        term::emit_to_write_style(&mut body, &config, &snippets, &diagnostic)?;
        // The fixes go before the blank line that ends a diagnostic.
        buffer.write_all(body.as_slice().strip_suffix(b"\n").unwrap_or(body.as_slice()))?;
        for fix in &self.fixes {
            draw_fix(fix, buffer)?;
        }
        Ok(writeln!(buffer)?)
    }
}

/// Shows the line as it would be after `fix`.
fn draw_fix(fix: &ReportFix, buffer: &mut Buffer) -> std::io::Result<()> {
    paint(buffer, Color::Cyan, "help")?;
    writeln!(buffer, ": {}", tidy(&fix.message))?;
    let Some(Excerpt { number, text, marked, .. }) = &fix.excerpt else { return Ok(()) };
    let untabbed = |text: &str| tidy(text).replace('\t', "    ");
    let (before, after) = (untabbed(&text[..marked.start]), untabbed(&text[marked.end..]));
    let (old, new) = (untabbed(&text[marked.clone()]), untabbed(&fix.replacement));
    let (shown, marker) = match (old.is_empty(), new.is_empty()) {
        (true, _) => (&new, "+"),
        (false, true) => (&old, "-"),
        (false, false) => (&new, "~"),
    };
    let gutter = format!("{} |", " ".repeat(number.to_string().len()));
    paint(buffer, Color::Blue, &format!("{gutter}\n"))?;
    for (number, line) in (u64::from(*number)..).zip(format!("{before}{shown}{after}").lines()) {
        paint(buffer, Color::Blue, &format!("{number} |"))?;
        writeln!(buffer, " {line}")?;
    }
    paint(buffer, Color::Blue, &gutter)?;
    if !shown.contains('\n') {
        let indent = " ".repeat(before.chars().count() + 1);
        paint(buffer, Color::Green, &(indent + &marker.repeat(shown.chars().count())))?;
    }
    writeln!(buffer)
}

fn paint(buffer: &mut Buffer, color: Color, text: &str) -> std::io::Result<()> {
    buffer.set_color(ColorSpec::new().set_fg(Some(color)).set_bold(true))?;
    buffer.write_all(text.as_bytes())?;
    buffer.reset()
}

/// Messages quote the shader, so they too may be huge or hold control codes.
fn tidy(text: &str) -> String {
    let mut characters = text.chars().map(printable);
    let kept: String = characters.by_ref().take(MAX_MESSAGE_CHARS).collect();
    if characters.next().is_some() { kept + "..." } else { kept }
}

/// The lines that one report shows, as a small file for each real one.
struct Snippets<'a>(Vec<Snippet<'a>>);

struct Snippet<'a> {
    /// The label whose location heads the snippet.
    head: &'a ReportLabel,
    text: String,
    /// The bytes of `text` and what they show. Blank lines make codespan-reporting draw a gap.
    lines: Vec<(Range<usize>, Option<&'a Excerpt>)>,
}

fn same_file(a: &ReportLabel, b: &ReportLabel) -> bool {
    a.location.path == b.location.path && a.location.file == b.location.file
}

impl<'a> Snippet<'a> {
    fn new(head: &'a ReportLabel, mut excerpts: Vec<&'a Excerpt>) -> Self {
        excerpts.sort_by_key(|excerpt| excerpt.key);
        excerpts.dedup_by_key(|excerpt| excerpt.key);
        let mut snippet = Self { head, text: String::new(), lines: Vec::new() };
        for (index, excerpt) in excerpts.iter().enumerate() {
            if index > 0 && excerpts[index - 1].key.0 + 1 < excerpt.key.0 {
                snippet.push(None);
                snippet.push(None);
            }
            snippet.push(Some(excerpt));
        }
        snippet
    }

    fn push(&mut self, excerpt: Option<&'a Excerpt>) {
        let start = self.text.len();
        self.text.extend([excerpt.map_or("", |excerpt| &excerpt.text), "\n"]);
        self.lines.push((start..self.text.len(), excerpt));
    }

    fn start_of(&self, excerpt: &Excerpt) -> Option<usize> {
        let (bytes, _) = self.lines.iter().find(|(_, shown)| shown.is_some_and(|shown| shown.key == excerpt.key))?;
        Some(bytes.start)
    }
}

impl<'a> Snippets<'a> {
    fn new(labels: &[&'a ReportLabel]) -> Self {
        let mut snippets: Vec<Snippet<'a>> = Vec::new();
        for &head in labels {
            if !snippets.iter().any(|snippet| same_file(snippet.head, head)) {
                let ours = labels.iter().filter(|label| same_file(label, head));
                snippets.push(Snippet::new(head, ours.flat_map(|label| [&label.first, &label.last]).collect()));
            }
        }
        Self(snippets)
    }

    /// The snippet that shows `label`, and the bytes to underline.
    fn find(&self, label: &ReportLabel) -> Option<(usize, Range<usize>)> {
        let index = self.0.iter().position(|snippet| same_file(snippet.head, label))?;
        let (first, last) = (self.0[index].start_of(&label.first)?, self.0[index].start_of(&label.last)?);
        Some((index, first + label.first.marked.start..last + label.last.marked.end))
    }

    fn line(&self, id: usize, index: usize) -> Result<&(Range<usize>, Option<&'a Excerpt>), Error> {
        let lines = &self.0[id].lines;
        lines.get(index).ok_or(Error::LineTooLarge { given: index, max: lines.len() })
    }
}

impl<'a> Files<'a> for Snippets<'_> {
    type FileId = usize;
    type Name = String;
    type Source = &'a str;

    fn name(&'a self, id: usize) -> Result<String, Error> {
        Ok(tidy(&self.0[id].head.location.file))
    }

    fn source(&'a self, id: usize) -> Result<&'a str, Error> {
        Ok(&self.0[id].text)
    }

    fn line_index(&'a self, id: usize, offset: usize) -> Result<usize, Error> {
        Ok(self.0[id].lines.partition_point(|(bytes, _)| bytes.start <= offset).saturating_sub(1))
    }

    fn line_number(&'a self, id: usize, index: usize) -> Result<usize, Error> {
        // `#line 0` is valid, and codespan-reporting panics on that number.
        Ok(self.line(id, index)?.1.map_or(1, |excerpt| excerpt.number.max(1) as usize))
    }

    fn location(&'a self, id: usize, _: usize) -> Result<codespan_reporting::files::Location, Error> {
        let head = &self.0[id].head.location;
        Ok(codespan_reporting::files::Location { line_number: head.line as usize, column_number: head.column as usize })
    }

    fn line_range(&'a self, id: usize, index: usize) -> Result<Range<usize>, Error> {
        Ok(self.line(id, index)?.0.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::Style;
    use crate::map::tests::add;
    use crate::{Code, LineDirective, Pos, SourceMap, Span};

    static CODE: Code = Code::new("E0000", "");

    #[test]
    fn shows_trails_and_fixes() {
        let mut map = SourceMap::default();
        let outer = add(&mut map, "a.frag", "#include \"b.h\"\n", Span::NONE);
        let find = add(&mut map, "b.h", "#define N colr + 1\n\n\nx = N;\n", outer("#include"));
        let base =
            map.add_expansion(find("N c").before().to(find(" colr").before()), find("colr + 1"), find("N")).unwrap();
        let diagnostic =
            CODE.at(Span::new(base, Pos(base.0 + 4)), "no `colr`").label("here").did_you_mean(Some("color"));
        let report = map.report(&diagnostic);
        assert_eq!(report.render(Style::Short), "b.h:4:5: error[E0000]: no `colr`\n");
        let expected = "\
error[E0000]: no `colr`
  --> b.h:4:5
  |
1 | #define N colr + 1
  |           ---- expanded from macro `N`
  .
4 | x = N;
  |     ^ here
  |
  = note: included from a.frag:1:1
help: did you mean `color`?
  |
1 | #define N color + 1
  |           ~~~~~

";
        assert_eq!(report.render(Style::Human), expected);
        assert!(report.render(Style::Colored).contains("\x1b["));
    }

    #[test]
    fn a_huge_line_is_cut_around_the_span() {
        let mut map = SourceMap::default();
        let padding = "\u{e9}".repeat(50_000);
        let find = add(&mut map, "a", &format!("{padding} \x1b oops {padding}"), Span::NONE);
        let text = map.report(&CODE.at(find("oops"), "bad")).render(Style::Human);
        assert!(text.len() < 500 && text.contains("a:1:50004") && text.contains(" ? oops "), "{text}");
    }

    #[test]
    fn line_zero_can_be_shown() {
        let mut map = SourceMap::default();
        let find = add(&mut map, "a", "#line 0\noops", Span::NONE);
        map.add_line_directive(find("0").end, LineDirective::default());
        assert!(map.report(&CODE.at(find("oops"), "bad")).render(Style::Human).contains("--> a:0:1"));
    }

    #[test]
    fn no_span_means_no_snippet() {
        let report = SourceMap::default().report(&CODE.at(Span::NONE, "bad"));
        assert_eq!(report.render(Style::Human).trim_end(), "error[E0000]: bad");
        assert_eq!(report.render(Style::Short), "error[E0000]: bad\n");
    }
}
