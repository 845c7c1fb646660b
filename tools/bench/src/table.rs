//! The comparisons of one run, as a Markdown table and as a chart.

use std::fmt::{self, Write as _};
use std::time::Duration;

/// Seedance beside a rival. In each pair ours comes first.
pub(crate) struct Row {
    pub(crate) work: String,
    pub(crate) rival: &'static str,
    pub(crate) times: [Duration; 2],
    pub(crate) peak_bytes: Option<[u64; 2]>,
}

impl Row {
    fn speedup(&self) -> f64 {
        self.times[1].div_duration_f64(self.times[0])
    }
}

#[derive(Default)]
pub(crate) struct Table(pub(crate) Vec<Row>);

pub(crate) fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / 1e6
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "| Work | Beside | Ours | Theirs | Times as fast | Peak memory, MB |\n|---|---|--:|--:|--:|--:|")?;
        for row in &self.0 {
            let [ours, theirs] = row.times.map(|time| time.as_secs_f64());
            let memory = row.peak_bytes.map(|bytes| bytes.map(megabytes));
            let memory = memory.map_or(String::new(), |[ours, theirs]| format!("{ours:.1} and {theirs:.1}"));
            let (work, rival, speedup) = (&row.work, row.rival, row.speedup());
            writeln!(f, "| {work} | {rival} | {ours:.3} s | {theirs:.3} s | {speedup:.2} | {memory} |")?;
        }
        Ok(())
    }
}

impl Table {
    /// A bar for each row that compares Seedance with glslc.
    pub(crate) fn chart(&self) -> String {
        const ROW_HEIGHT: usize = 28;
        const LABEL_WIDTH: f64 = 440.0;
        const LONGEST_BAR: f64 = 300.0;
        let rows = Vec::from_iter(self.0.iter().filter(|row| row.rival == "glslc"));
        let scale = LONGEST_BAR / rows.iter().map(|row| row.speedup()).fold(1.0, f64::max);
        let height = (rows.len() + 1) * ROW_HEIGHT + 12;
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="800" height="{height}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="white"/>
<text x="{LABEL_WIDTH}" y="20" font-weight="bold">Times as fast as glslc</text>
"#
        );
        for (row, top) in rows.iter().zip((ROW_HEIGHT + 4..).step_by(ROW_HEIGHT)) {
            let (speedup, baseline) = (row.speedup(), top + 14);
            let (width, label) =
                (speedup * scale, row.work.replace('&', "&amp;").replace('<', "&lt;").replace('`', ""));
            _ = writeln!(svg, r#"<text x="{}" y="{baseline}" text-anchor="end">{label}</text>"#, LABEL_WIDTH - 8.0);
            _ = writeln!(svg, r##"<rect x="{LABEL_WIDTH}" y="{top}" width="{width:.0}" height="20" fill="#2a7f62"/>"##);
            _ = writeln!(svg, r#"<text x="{:.0}" y="{baseline}">{speedup:.1}</text>"#, LABEL_WIDTH + width + 6.0);
        }
        svg + "</svg>\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table() -> Table {
        let times = [1, 20].map(Duration::from_secs);
        Table(vec![Row { work: "a<b&c".into(), rival: "glslc", times, peak_bytes: Some([2_000_000, 50_000_000]) }])
    }

    #[test]
    fn a_row_gives_the_ratio() {
        assert!(table().to_string().ends_with("| a<b&c | glslc | 1.000 s | 20.000 s | 20.00 | 2.0 and 50.0 |\n"));
    }

    #[test]
    fn a_folder_name_stays_text_in_the_chart() {
        assert!(table().chart().contains(">a&lt;b&amp;c<"));
    }
}
