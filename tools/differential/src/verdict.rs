//! What is found of one shader, and the lines in which a worker says so.

use std::fmt::Display;
use std::time::Duration;

use crate::builds::Build;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Same,
    /// The same, but with nothing to tell: every pixel or number is alike, or is not finite.
    Blank,
    Explained,
    Timed,
    NotRun,
    Fault,
}

impl Kind {
    const ALL: [Self; 6] = [Self::Same, Self::Blank, Self::Explained, Self::Timed, Self::NotRun, Self::Fault];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Blank => "blank",
            Self::Explained => "explained",
            Self::Timed => "timed",
            Self::NotRun => "not-run",
            Self::Fault => "fault",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Verdict {
    pub(crate) kind: Kind,
    /// One line.
    pub(crate) detail: String,
}

impl Verdict {
    pub(crate) fn new(kind: Kind, detail: impl Display) -> Self {
        Self { kind, detail: detail.to_string().lines().next().unwrap_or_default().into() }
    }

    /// glslc's builds run first, so what goes wrong only after them is our doing.
    pub(crate) fn failure(build: Build, why: impl Display) -> Self {
        let kind = if matches!(build, Build::Seedc(_)) { Kind::Fault } else { Kind::NotRun };
        Self::new(kind, format!("{build}: {why}"))
    }

    pub(crate) fn timed(times: [Duration; 2]) -> Self {
        let [theirs, ours] = times.map(|time| time.as_secs_f64() * 1e6);
        Self::new(Kind::Timed, format!("{theirs:.1} us by glslc, {ours:.1} us by seedc, {:.3}", ours / theirs))
    }

    /// What [`Self::timed`] was given, in microseconds.
    pub(crate) fn times(&self) -> Option<[f64; 2]> {
        let mut numbers = self.detail.split(' ').filter_map(|word| word.parse().ok());
        (self.kind == Kind::Timed).then(|| Some([numbers.next()?, numbers.next()?]))?
    }
}

/// A line from a worker.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Message {
    /// The verdict if the worker says no more.
    Provisional(Verdict),
    Final(Verdict),
}

impl Message {
    pub(crate) fn to_line(&self) -> String {
        let (mark, verdict) = match self {
            Self::Provisional(verdict) => ("provisional", verdict),
            Self::Final(verdict) => ("final", verdict),
        };
        format!("{mark} {} {}", verdict.kind.name(), verdict.detail)
    }

    /// A driver may write lines of its own, which are no messages.
    pub(crate) fn from_line(line: &str) -> Option<Self> {
        let (mark, (kind, detail)) =
            line.split_once(' ').and_then(|(mark, rest)| Some((mark, rest.split_once(' ')?)))?;
        let verdict = Verdict::new(Kind::ALL.into_iter().find(|it| it.name() == kind)?, detail);
        match mark {
            "provisional" => Some(Self::Provisional(verdict)),
            "final" => Some(Self::Final(verdict)),
            _ => None,
        }
    }
}
