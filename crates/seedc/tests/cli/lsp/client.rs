//! An editor, as far as the tests need one.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use seedance_lsp::transport;
use serde_json::{Value, json};

use crate::scratch::Scratch;

/// Only keeps a hung server from hanging the tests.
const PATIENCE: Duration = Duration::from_secs(120);

pub(super) struct Client {
    pub(super) folder: Scratch,
    pub(super) server: Child,
    pub(super) input: ChildStdin,
    messages: Receiver<Value>,
    /// The text of each open document, and the latest diagnostics for each URI.
    texts: BTreeMap<String, String>,
    published: BTreeMap<String, Vec<Value>>,
    next_id: u32,
}

impl Client {
    pub(super) fn uninitialized(files: &[(&str, &str)]) -> Self {
        let folder = Scratch::new(files);
        let mut server = folder.command("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| transport::read(&mut output).unwrap())
                .try_for_each(|body| sender.send(serde_json::from_slice(&body).unwrap()))
        });
        Self { folder, server, input, messages, texts: BTreeMap::new(), published: BTreeMap::new(), next_id: 0 }
    }

    pub(super) fn new(files: &[(&str, &str)]) -> Self {
        let mut client = Self::uninitialized(files);
        client.request("initialize", json!({ "rootUri": client.uri(""), "capabilities": {} }));
        client.notify("initialized", json!({}));
        client
    }

    pub(super) fn uri(&self, name: &str) -> String {
        let path = self.folder.path(name).to_str().unwrap().replace('\\', "/");
        format!(
            "file:///{}",
            path.trim_start_matches('/').replace(':', "%3A").replace(' ', "%20").replace('é', "%C3%A9")
        )
    }

    pub(super) fn notify(&mut self, method: &str, params: Value) {
        transport::write(&mut self.input, &json!({ "jsonrpc": "2.0", "method": method, "params": params })).unwrap();
    }

    pub(super) fn send_raw(&mut self, body: &str) {
        write!(self.input, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    pub(super) fn response(&mut self) -> Value {
        loop {
            let message = self.messages.recv_timeout(PATIENCE).unwrap();
            match message["method"].as_str() {
                None => return message,
                Some("textDocument/publishDiagnostics") => {
                    let params = &message["params"];
                    self.published.insert(
                        params["uri"].as_str().unwrap().to_owned(),
                        params["diagnostics"].as_array().unwrap().clone(),
                    );
                }
                Some(_) => panic!("{message}"),
            }
        }
    }

    /// The whole response.
    pub(super) fn try_request(&mut self, method: &str, params: Value) -> Value {
        self.next_id += 1;
        transport::write(
            &mut self.input,
            &json!({ "jsonrpc": "2.0", "id": self.next_id, "method": method, "params": params }),
        )
        .unwrap();
        let response = self.response();
        assert_eq!(response["id"], self.next_id);
        response
    }

    #[track_caller]
    pub(super) fn request(&mut self, method: &str, params: Value) -> Value {
        let response = self.try_request(method, params);
        response.get("result").unwrap_or_else(|| panic!("{method}: {response}")).clone()
    }

    pub(super) fn open(&mut self, name: &str) {
        self.open_with(name, &self.folder.text(name));
    }

    pub(super) fn open_with(&mut self, name: &str, text: &str) {
        self.texts.insert(name.to_owned(), text.to_owned());
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": self.uri(name), "languageId": "glsl", "version": 1, "text": text } }),
        );
    }

    /// Replaces the first `old`, by an incremental change.
    pub(super) fn replace(&mut self, name: &str, old: &str, new: &str) {
        let range =
            json!({ "start": self.position(name, &format!("|{old}")), "end": self.position(name, &format!("{old}|")) });
        self.edit(name, &json!({ "range": range, "newText": new }));
    }

    pub(super) fn edit(&mut self, name: &str, edit: &Value) {
        let text = self.texts.get_mut(name).unwrap();
        text.replace_range(bytes(text, &edit["range"]), edit["newText"].as_str().unwrap());
        let change = json!({ "range": edit["range"], "text": edit["newText"] });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": self.uri(name), "version": 2 }, "contentChanges": [change] }),
        );
    }

    pub(super) fn text(&self, name: &str) -> String {
        self.texts.get(name).cloned().unwrap_or_else(|| self.folder.text(name))
    }

    /// Where the `|` of `marked` is, at the first place where the rest of it is found.
    pub(super) fn position(&self, name: &str, marked: &str) -> Value {
        let text = self.text(name);
        let start = text.find(&marked.replace('|', "")).unwrap_or_else(|| panic!("`{marked}` is not in {name}"));
        position_after(&text[..start + marked.find('|').unwrap()])
    }

    pub(super) fn params_at(&self, name: &str, marked: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(name) }, "position": self.position(name, marked), "context": { "includeDeclaration": true } })
    }

    #[track_caller]
    pub(super) fn ask(&mut self, what: &str, name: &str, marked: &str) -> Value {
        self.request(&format!("textDocument/{what}"), self.params_at(name, marked))
    }

    pub(super) fn actions(&mut self, name: &str, range: &Value) -> Vec<Value> {
        let params =
            json!({ "textDocument": { "uri": self.uri(name) }, "range": range, "context": { "diagnostics": [] } });
        self.request("textDocument/codeAction", params).as_array().unwrap().clone()
    }

    /// Asking for actions makes the server publish what is due first.
    pub(super) fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.actions(name, &json!({ "start": position_after(""), "end": position_after("") }));
        self.published[&self.uri(name)].clone()
    }

    /// The code of each diagnostic, or `grey`, and the text that it covers.
    pub(super) fn marks(&mut self, name: &str) -> Vec<String> {
        let diagnostics = self.diagnostics(name);
        diagnostics
            .iter()
            .map(|it| format!("{} {}", it["code"].as_str().unwrap_or("grey"), self.covered(name, &it["range"])))
            .collect()
    }

    pub(super) fn covered(&self, name: &str, range: &Value) -> String {
        let text = self.text(name);
        text[bytes(&text, range)].to_owned()
    }

    /// `file:line`, with lines from 1.
    pub(super) fn describe(&self, location: &Value) -> String {
        let uri = location["uri"].as_str().unwrap();
        format!(
            "{}:{}",
            uri.strip_prefix(&self.uri("")).unwrap_or(uri),
            location["range"]["start"]["line"].as_u64().unwrap() + 1
        )
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if self.server.try_wait().unwrap().is_none() {
            self.send_raw(r#"{"jsonrpc":"2.0","id":0,"method":"shutdown"}"#);
            self.send_raw(r#"{"jsonrpc":"2.0","method":"exit"}"#);
            self.server.wait().unwrap();
        }
    }
}

pub(super) fn position_after(text: &str) -> Value {
    json!({ "line": text.matches('\n').count(), "character": text.rsplit('\n').next().unwrap().encode_utf16().count() })
}

pub(super) fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |position: &Value| {
        let lines: usize =
            text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize).map(str::len).sum();
        let units: Vec<_> =
            text[lines..].encode_utf16().take(position["character"].as_u64().unwrap() as usize).collect();
        lines + String::from_utf16(&units).unwrap().len()
    };
    offset(&range["start"])..offset(&range["end"])
}
