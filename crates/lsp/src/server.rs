//! The life of a session, and which message goes where.

use std::io::{self, BufRead, Write};
use std::panic::{self, AssertUnwindSafe};

use serde_json::{Value, json};

use crate::features::{self, CHOOSE_VARIANT, Query};
use crate::inbox::Inbox;
use crate::protocol::{AboutDocument, Answer, Choice, ErrorCode, Message, Refusal, params};
use crate::text::Encoding;
use crate::workspace::Workspace;
use crate::{transport, uri};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

struct Server<W> {
    output: W,
    phase: Phase,
    workspace: Workspace,
    can_watch_files: bool,
}

/// Serves one client until it says `exit` or its input ends. That is an error unless it asked to shut down first.
pub fn serve(input: impl BufRead + Send + 'static, output: impl Write) -> io::Result<()> {
    let mut inbox = Inbox::new(input);
    let mut server = Server { output, phase: Phase::Starting, workspace: Workspace::default(), can_watch_files: false };
    loop {
        let message = match inbox.poll() {
            None if server.check_one_document()? => continue,
            waiting => waiting.or_else(|| inbox.wait()),
        };
        match message {
            Some(Message::Request { id, method, params }) => {
                let answer = guarded(|| server.request(&method, params));
                server.respond(&id, answer)?;
            }
            Some(Message::Refused { id, refusal }) => server.respond(&id, Err(refusal))?,
            Some(Message::Notification { method, params }) if method != "exit" => {
                server.notification(&method, params)?
            }
            _ if server.phase == Phase::ShutDown => return Ok(()),
            _ => return Err(io::Error::other("the client left without `shutdown`")),
        }
    }
}

/// A bug that one request meets must not cost the user the session.
fn guarded<T>(work: impl FnOnce() -> Answer<T>) -> Answer<T> {
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(ErrorCode::Internal.because("the server panicked; this is a bug in Seedance")))
}

impl<W: Write> Server<W> {
    fn respond(&mut self, id: &Value, answer: Answer) -> io::Result<()> {
        let response = match answer {
            Ok(result) => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
            Err(Refusal(code, message)) => {
                json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": message } })
            }
        };
        transport::write(&mut self.output, &response)
    }

    fn notify(&mut self, method: &str, params: &Value) -> io::Result<()> {
        transport::write(&mut self.output, &json!({ "jsonrpc": "2.0", "method": method, "params": params }))
    }

    fn log(&mut self, Refusal(_, message): Refusal) -> io::Result<()> {
        self.notify("window/logMessage", &json!({ "type": 1, "message": message }))
    }

    /// Returns whether there was one to check.
    fn check_one_document(&mut self) -> io::Result<bool> {
        let mut stale = self.workspace.documents.iter_mut().filter(|(_, document)| document.needs_checking);
        let Some((path, document)) = stale.next().filter(|_| self.phase == Phase::Running) else { return Ok(false) };
        document.needs_checking = false;
        let (path, uri, version) = (path.clone(), document.uri.clone(), document.version);
        match guarded(|| Ok(features::check(&mut self.workspace, &path))) {
            Ok(diagnostics) => self.notify(
                "textDocument/publishDiagnostics",
                &json!({ "uri": uri, "version": version, "diagnostics": diagnostics }),
            )?,
            Err(refusal) => self.log(refusal)?,
        }
        Ok(true)
    }

    fn request(&mut self, method: &str, given: Value) -> Answer {
        let feature: fn(&Query<'_>) -> Answer = match (self.phase, method) {
            (Phase::Starting, "initialize") => return Ok(self.initialize(&given)),
            (Phase::Starting, _) => return Err(ErrorCode::NotInitialized.because("`initialize` comes first")),
            (Phase::ShutDown, _) | (_, "initialize") => {
                return Err(ErrorCode::InvalidRequest.because("it is too late for this"));
            }
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                return Ok(Value::Null);
            }
            (_, "workspace/executeCommand") if given["command"] == CHOOSE_VARIANT => {
                self.choose(params(given["arguments"][0].clone())?);
                return Ok(Value::Null);
            }
            (_, "textDocument/codeAction") => {
                // Fixes come from the diagnostics, which must be those of the present text.
                while self.check_one_document().map_err(|error| ErrorCode::Internal.because(error))? {}
                features::actions
            }
            (_, "textDocument/completion") => features::completion,
            (_, "textDocument/definition") => features::definition,
            (_, "textDocument/documentSymbol") => features::symbols,
            (_, "textDocument/hover") => features::hover,
            (_, "textDocument/prepareRename") => features::prepare_rename,
            (_, "textDocument/references") => features::references,
            (_, "textDocument/rename") => features::rename,
            (_, "textDocument/signatureHelp") => features::signature_help,
            _ => return Err(ErrorCode::MethodNotFound.because(format!("`{method}` is not supported"))),
        };
        feature(&Query::new(&self.workspace, params(given)?)?)
    }

    fn initialize(&mut self, given: &Value) -> Value {
        let capabilities = &given["capabilities"];
        let takes_utf8 =
            capabilities["general"]["positionEncodings"].as_array().is_some_and(|all| all.contains(&json!("utf-8")));
        let folders = given["workspaceFolders"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|folder| &folder["uri"])
            .chain([&given["rootUri"]]);
        self.workspace.folders = folders.filter_map(Value::as_str).map(uri::to_path).collect();
        self.workspace.folders.dedup();
        self.workspace.encoding = if takes_utf8 { Encoding::Utf8 } else { Encoding::Utf16 };
        self.workspace.choice = params(given["initializationOptions"].clone()).unwrap_or_default();
        self.can_watch_files = capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        self.phase = Phase::Running;
        json!({
            "serverInfo": { "name": "seedc", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": if takes_utf8 { "utf-8" } else { "utf-16" },
                "textDocumentSync": { "openClose": true, "change": 2, "save": true },
                "codeActionProvider": true,
                "completionProvider": { "triggerCharacters": [".", "\"", "<", "/"] },
                "definitionProvider": true,
                "documentSymbolProvider": true,
                "executeCommandProvider": { "commands": [CHOOSE_VARIANT] },
                "hoverProvider": true,
                "referencesProvider": true,
                "renameProvider": { "prepareProvider": true },
                "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
            },
        })
    }

    /// What `choice` leaves out stays as it was.
    fn choose(&mut self, choice: Choice) {
        let chosen = &mut self.workspace.choice;
        chosen.pipeline = choice.pipeline.or(chosen.pipeline.take());
        chosen.variant.extend(choice.variant);
        self.workspace.invalidate(|_, _| true);
    }

    fn notification(&mut self, method: &str, given: Value) -> io::Result<()> {
        match method {
            _ if self.phase != Phase::Running => {}
            "initialized" if self.can_watch_files => {
                let watch = json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": { "watchers": [{ "globPattern": "**/*" }] } });
                let request = json!({ "jsonrpc": "2.0", "id": "watch", "method": "client/registerCapability", "params": { "registrations": [watch] } });
                transport::write(&mut self.output, &request)?;
            }
            "workspace/didChangeWatchedFiles" => {
                let changes = given["changes"].as_array().into_iter().flatten();
                changes
                    .filter_map(|change| change["uri"].as_str())
                    .for_each(|uri| self.workspace.changed(&uri::to_path(uri)));
            }
            "workspace/didChangeConfiguration" => {
                if let Ok(choice) = params(given["settings"]["seedance"].clone()) {
                    self.workspace.choice = Choice::default();
                    self.choose(choice);
                }
            }
            "textDocument/didOpen" | "textDocument/didChange" | "textDocument/didSave" | "textDocument/didClose" => {
                match params(given) {
                    Ok(about) => self.synchronize(method, about)?,
                    Err(refusal) => self.log(refusal)?,
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn synchronize(&mut self, method: &str, about: AboutDocument) -> io::Result<()> {
        let (id, path) = (&about.text_document, uri::to_path(&about.text_document.uri));
        match (method, self.workspace.documents.get_mut(&path)) {
            ("textDocument/didOpen", _) => {
                self.workspace.open(id.uri.clone(), id.version, id.text.as_deref().unwrap_or_default())
            }
            ("textDocument/didChange", Some(document)) => {
                about.content_changes.iter().for_each(|change| document.text.apply(change));
                document.version = id.version;
            }
            ("textDocument/didClose", Some(_)) => {
                self.workspace.documents.remove(&path);
                self.notify("textDocument/publishDiagnostics", &json!({ "uri": id.uri, "diagnostics": [] }))?;
            }
            _ => {}
        }
        self.workspace.changed(&path);
        Ok(())
    }
}
