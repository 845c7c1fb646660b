//! Debug information: sources, names and lines.

use seedance_ir::StructType;
use seedance_source::{Name, Span};
use spirv::{Op, SourceLanguage};

use super::{Id, Writer};
use crate::{DebugInfo, SourceLine};

/// A file's id and a line in it.
pub(super) type Line = (Id, u32);

/// As much of the start of `text` as a string literal may hold, and the rest.
pub(super) fn split_literal(text: &str) -> (&str, &str) {
    const MOST_BYTES: usize = 65_535;
    let end = (0..=text.len().min(MOST_BYTES)).rfind(|&end| text.is_char_boundary(end));
    text.split_at(end.unwrap_or(0))
}

/// A NUL would end the literal.
pub(super) fn without_nul(text: &str) -> String {
    text.replace('\0', " ")
}

impl Writer<'_> {
    /// Comes first, because names follow it in their section.
    pub(super) fn describe_sources(&mut self) {
        let language = if self.options.language.es { SourceLanguage::ESSL } else { SourceLanguage::GLSL };
        let (language, version) = (language as u32, self.options.language.version);
        let files = match self.options.debug {
            DebugInfo::None => return,
            DebugInfo::Names => return self.debug.inst(Op::Source, &[language, version], &[]),
            DebugInfo::Full(sources) | DebugInfo::Stepping(sources) => sources.files(),
        };
        for file in &files {
            let id = self.string(split_literal(&without_nul(file.name)).0);
            self.files.push(id);
        }
        for (file, &id) in files.iter().zip(&self.files) {
            let text = without_nul(file.text);
            let (mut part, mut rest) = split_literal(&text);
            self.debug.inst_with_string(Op::Source, &[language, version, id], part, &[]);
            while !rest.is_empty() {
                (part, rest) = split_literal(rest);
                self.debug.inst_with_string(Op::SourceContinued, &[], part, &[]);
            }
        }
        if let DebugInfo::Stepping(_) = self.options.debug {
            self.begin_stepping(&files, language);
        }
    }

    /// An `OpString`. `text` holds no NUL, and fits in a literal.
    pub(super) fn string(&mut self, text: &str) -> Id {
        let id = self.new_id();
        self.strings.inst_with_string(Op::String, &[id], text, &[]);
        id
    }

    #[inline]
    pub(super) fn place_of(&self, span: Span) -> Option<SourceLine> {
        let (DebugInfo::Full(sources) | DebugInfo::Stepping(sources)) = self.options.debug else { return None };
        if span.is_none() { None } else { sources.locate(span).filter(|place| place.file < self.files.len()) }
    }

    pub(super) fn line_of(&self, place: SourceLine) -> Line {
        (self.files[place.file], place.line)
    }

    pub(super) fn name(&mut self, id: Id, name: Option<Name>) {
        if let Some(name) = name {
            self.write_name(Op::Name, &[id], &self.module.names[name]);
        }
    }

    /// Reflection tools know a block without an instance name by its empty one.
    pub(super) fn name_global(&mut self, id: Id, name: Option<Name>) {
        self.write_name(Op::Name, &[id], name.map_or("", |name| &self.module.names[name]));
    }

    pub(super) fn name_struct(&mut self, id: Id, definition: &StructType) {
        self.name(id, definition.name);
        for (index, member) in (0..).zip(&definition.members) {
            self.write_name(Op::MemberName, &[id, index], &self.module.names[member.name]);
        }
    }

    fn write_name(&mut self, op: Op, subject: &[u32], name: &str) {
        if !matches!(self.options.debug, DebugInfo::None) {
            self.debug.inst_with_string(op, subject, split_literal(name).0, &[]);
        }
    }
}
