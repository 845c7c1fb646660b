//! The parts of JSON-RPC and of the Language Server Protocol 3.17 that the server reads.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorCode {
    Parse = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    Internal = -32603,
    NotInitialized = -32002,
    Cancelled = -32800,
    Failed = -32803,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Refusal(pub(crate) ErrorCode, pub(crate) String);

impl ErrorCode {
    pub(crate) fn because(self, reason: impl ToString) -> Refusal {
        Refusal(self, reason.to_string())
    }
}

pub(crate) type Answer<T = Value> = Result<T, Refusal>;

#[derive(Debug, PartialEq)]
pub(crate) enum Message {
    Request {
        id: Value,
        method: String,
        params: Value,
    },
    Notification {
        method: String,
        params: Value,
    },
    /// Its answer is known already.
    Refused {
        id: Value,
        refusal: Refusal,
    },
}

impl Message {
    /// A response from the client gives `None`: the server never waits for one.
    pub(crate) fn parse(body: &[u8]) -> Option<Self> {
        let mut message: Value = match serde_json::from_slice(body) {
            Ok(message) => message,
            Err(error) => return Some(Self::Refused { id: Value::Null, refusal: ErrorCode::Parse.because(error) }),
        };
        let is_response = message.get("result").or(message.get("error")).is_some();
        let mut take = |key| message.get_mut(key).map(Value::take);
        let (id, method, params) = (take("id"), take("method"), take("params").unwrap_or_default());
        let is_id = |id: &Value| id.is_number() || id.is_string();
        Some(match (id, method) {
            (Some(id), Some(Value::String(method))) if is_id(&id) => Self::Request { id, method, params },
            (None, Some(Value::String(method))) => Self::Notification { method, params },
            (_, None) if is_response => return None,
            (id, _) => {
                let refusal =
                    ErrorCode::InvalidRequest.because("a request needs a method, and a number or a string as its id");
                Self::Refused { id: id.filter(is_id).unwrap_or_default(), refusal }
            }
        })
    }
}

pub(crate) fn params<T: DeserializeOwned>(params: Value) -> Answer<T> {
    serde_json::from_value(params).map_err(|error| ErrorCode::InvalidParams.because(error))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Position {
    pub(crate) line: u32,
    pub(crate) character: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Range {
    pub(crate) start: Position,
    pub(crate) end: Position,
}

#[derive(Deserialize)]
pub(crate) struct DocumentId {
    pub(crate) uri: String,
    pub(crate) version: Option<i64>,
    /// Only when it is opened.
    pub(crate) text: Option<String>,
}

/// The parameters of every message about one document. Each message has some of them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct AboutDocument {
    pub(crate) text_document: DocumentId,
    pub(crate) position: Option<Position>,
    pub(crate) range: Option<Range>,
    pub(crate) new_name: Option<String>,
    #[serde(default)]
    pub(crate) content_changes: Vec<Change>,
    #[serde(default)]
    pub(crate) context: Value,
}

#[derive(Deserialize)]
pub(crate) struct Change {
    pub(crate) range: Option<Range>,
    pub(crate) text: String,
}

/// Which variant of which pipeline the user wants to see.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Choice {
    pub(crate) pipeline: Option<String>,
    /// A value for some of the axes.
    pub(crate) variant: BTreeMap<String, Value>,
}
