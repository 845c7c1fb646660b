//! `#include` and `#pragma once`. Finding and reading files is the caller's business.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use seedance_source::{SourceFile, Span};

use crate::codes::*;
use crate::preprocessor::{Fatal, Input, Preprocessor, Stop};

pub const MAX_INCLUDE_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IncludeKind {
    /// `#include "name"`
    Quoted,
    /// `#include <name>`
    Angled,
}

#[derive(Clone, Copy, Debug)]
pub struct IncludeRequest<'a> {
    /// What stands between the quotes or brackets.
    pub name: &'a str,
    pub kind: IncludeKind,
    /// The name of the file that holds the directive, whatever `#line` says.
    pub requester: &'a str,
    /// 1 for an `#include` in the shader itself.
    pub depth: usize,
}

#[derive(Clone, Debug)]
pub struct IncludedFile {
    /// For diagnostics and depfiles, and the `requester` of its own includes.
    pub name: String,
    /// What `#pragma once` knows the file by, such as its canonical path, if `name` is not its only name.
    pub identity: Option<String>,
    pub contents: Cow<'static, [u8]>,
}

pub trait Includer {
    /// The file, or why there is none. A file's repeated requests are made only once.
    fn include(&self, request: &IncludeRequest<'_>) -> Result<IncludedFile, String>;
}

impl<F: Fn(&IncludeRequest<'_>) -> Result<IncludedFile, String>> Includer for F {
    fn include(&self, request: &IncludeRequest<'_>) -> Result<IncludedFile, String> {
        self(request)
    }
}

#[derive(Default)]
pub(crate) struct Includes {
    pub(crate) names: Vec<String>,
    /// The identity of each file in `names`.
    identities: FxHashMap<String, String>,
    /// By requester, name and kind.
    answers: FxHashMap<(String, String, IncludeKind), Arc<SourceFile>>,
    once: FxHashSet<String>,
    depth: usize,
}

impl Includes {
    fn identity<'a>(&'a self, name: &'a str) -> &'a str {
        self.identities.get(name).map_or(name, String::as_str)
    }

    pub(crate) fn once(&mut self, name: &str) {
        self.once.insert(self.identity(name).to_owned());
    }
}

impl Preprocessor<'_> {
    pub(crate) fn include(&mut self, directive: Span, input: &mut Input<'_>) -> Result<(), Stop> {
        let quoted = input.scanner.delimited(b'"', b'"').map(|name| (name, IncludeKind::Quoted));
        let Some(((name, span), kind)) =
            quoted.or_else(|| Some((input.scanner.delimited(b'<', b'>')?, IncludeKind::Angled)))
        else {
            self.is_complete = false;
            let found = input.scanner.token_in_line(&mut self.names).map_or(directive, |token| token.span);
            return Err(INVALID_DIRECTIVE.at(found, "expected `\"name\"` or `<name>` after `#include`").into());
        };
        let end = self.expect_end(input);
        self.recover(end, input)?;
        let requester = Arc::clone(self.sources.file(input.id));
        let request = IncludeRequest { name, kind, requester: requester.name(), depth: self.includes.depth + 1 };
        let file = self.find(&request, span)?;
        if self.options.for_editor {
            self.trace.includes.push((span, file.name().to_owned()));
        }
        if self.includes.once.contains(self.includes.identity(file.name())) {
            return Ok(());
        }
        if request.depth > MAX_INCLUDE_DEPTH {
            let error =
                LIMIT_EXCEEDED.at(span, format!("the include depth is greater than the limit of {MAX_INCLUDE_DEPTH}"));
            return Err(self.fatal(error.help("files that include each other need `#pragma once`")).into());
        }
        let mut included = self.open(&file, directive.to(span))?;
        self.includes.depth += 1;
        self.read(&mut included)?;
        self.includes.depth -= 1;
        Ok(())
    }

    fn find(&mut self, request: &IncludeRequest<'_>, span: Span) -> Result<Arc<SourceFile>, Fatal> {
        let key = (request.requester.to_owned(), request.name.to_owned(), request.kind);
        if let Some(file) = self.includes.answers.get(&key) {
            return Ok(Arc::clone(file));
        }
        let answer = self.options.includer.ok_or_else(|| "no way to find files was given".to_owned());
        let IncludedFile { name, identity, contents } =
            answer.and_then(|includer| includer.include(request)).map_err(|reason| {
                self.fatal(INCLUDE_FAILED.at(span, format!("cannot include `{}`: {reason}", request.name)))
            })?;
        let file = self.load(&name, contents.into_owned(), span)?;
        if self.includes.identities.insert(name.clone(), identity.unwrap_or_else(|| name.clone())).is_none() {
            self.includes.names.push(name);
        }
        self.includes.answers.insert(key, Arc::clone(&file));
        Ok(file)
    }
}
