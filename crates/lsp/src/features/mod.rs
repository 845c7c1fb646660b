//! One file for each thing that an editor asks.

mod actions;
mod completion;
mod diagnostics;
mod hover;
mod navigation;
mod signature;
mod symbols;

use std::path::Path;

use serde_json::{Value, json};

pub(crate) use self::actions::{CHOOSE_VARIANT, Fix, actions};
pub(crate) use self::completion::completion;
pub(crate) use self::diagnostics::check;
pub(crate) use self::hover::hover;
pub(crate) use self::navigation::{definition, prepare_rename, references, rename};
pub(crate) use self::signature::signature_help;
pub(crate) use self::symbols::symbols;
use crate::context::Project;
use crate::index::Index;
use crate::protocol::{AboutDocument, Answer, ErrorCode};
use crate::text::Text;
use crate::uri;
use crate::workspace::{Document, Workspace};

/// A request about an open document.
pub(crate) struct Query<'w> {
    workspace: &'w Workspace,
    path: &'w Path,
    document: &'w Document,
    given: AboutDocument,
}

impl<'w> Query<'w> {
    pub(crate) fn new(workspace: &'w Workspace, given: AboutDocument) -> Answer<Self> {
        let uri = &given.text_document.uri;
        let open = workspace.documents.get_key_value(&uri::to_path(uri));
        let (path, document) = open.ok_or_else(|| ErrorCode::InvalidParams.because(format!("`{uri}` is not open")))?;
        Ok(Self { workspace, path, document, given })
    }

    fn text(&self) -> &'w Text {
        &self.document.text
    }

    fn offset(&self) -> Answer<usize> {
        self.given
            .position
            .map(|position| self.text().offset(position))
            .ok_or_else(|| ErrorCode::InvalidParams.because("missing field `position`"))
    }

    fn project(&self) -> Project<'w> {
        Project::around(self.workspace, self.path)
    }

    fn index(&self) -> &'w Index {
        self.document.index.get_or_init(|| Index::new(self.project().context()))
    }
}

fn location(workspace: &Workspace, file: &Path, bytes: &std::ops::Range<usize>) -> Option<Value> {
    Some(json!({ "uri": workspace.uri_of(file)?, "range": workspace.with_text(file, |text| text.range(bytes)) }))
}

fn markdown(text: &str) -> Value {
    json!({ "kind": "markdown", "value": text })
}
