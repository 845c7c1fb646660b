//! Reports in a form that can be written out and read back, for a cache to repeat its warnings.

use serde::{Deserialize, Serialize};

use crate::report::Excerpt;
use crate::{Code, Location, Report, ReportFix, ReportLabel};

type StoredLabel = (String, Location, Excerpt, Excerpt);

/// All of a [`Report`], whose own serialised form leaves out the lines that it shows.
#[derive(Serialize, Deserialize)]
pub struct StoredReport {
    code: String,
    message: String,
    /// The primary, the secondary and those in macros.
    labels: [Vec<StoredLabel>; 3],
    included_from: Vec<Location>,
    notes: Vec<String>,
    help: Vec<String>,
    fixes: Vec<(String, Location, String, Option<Excerpt>)>,
}

impl From<Report> for StoredReport {
    fn from(report: Report) -> Self {
        let Report { code, message, primary, secondary, expanded_from, included_from, notes, help, fixes, .. } = report;
        let label = |ReportLabel { message, location, first, last }| (message, location, first, last);
        let fix = |ReportFix { message, location, replacement, excerpt }| (message, location, replacement, excerpt);
        let labels = [Vec::from_iter(primary), secondary, expanded_from].map(|it| it.into_iter().map(label).collect());
        let fixes = fixes.into_iter().map(fix).collect();
        Self { code: code.to_owned(), message, labels, included_from, notes, help, fixes }
    }
}

impl StoredReport {
    /// The report, with the severity of its code, if that is among `codes`.
    pub fn restore(self, mut codes: impl Iterator<Item = &'static Code>) -> Option<Report> {
        let Self { code, message, labels, included_from, notes, help, fixes } = self;
        let code = codes.find(|known| known.id == code)?;
        let label = |(message, location, first, last)| ReportLabel { message, location, first, last };
        let fix = |(message, location, replacement, excerpt)| ReportFix { message, location, replacement, excerpt };
        let [mut primary, secondary, expanded_from] = labels.map(|it| Vec::from_iter(it.into_iter().map(label)));
        let (primary, fixes) = (primary.pop(), fixes.into_iter().map(fix).collect());
        let (code, severity) = (code.id, code.severity());
        Some(Report { code, severity, message, primary, secondary, expanded_from, included_from, notes, help, fixes })
    }
}
