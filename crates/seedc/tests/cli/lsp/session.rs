//! The protocol itself.

use serde_json::{Value, json};

use super::client::Client;
use crate::scratch::EMPTY;

fn error_code(response: &Value) -> i64 {
    response["error"]["code"].as_i64().unwrap_or_else(|| panic!("{response}"))
}

#[test]
fn a_session_has_a_start_and_an_end() {
    let mut client = Client::uninitialized(&[]);
    assert_eq!(error_code(&client.try_request("textDocument/hover", json!({}))), -32002);
    assert_eq!(
        client.request("initialize", json!({ "capabilities": {} }))["capabilities"]["positionEncoding"],
        "utf-16"
    );
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    assert_eq!(error_code(&client.try_request("textDocument/hover", json!({}))), -32600);
    client.notify("exit", Value::Null);
    assert!(client.server.wait().unwrap().success());

    let mut client = Client::new(&[]);
    client.notify("exit", Value::Null);
    assert_eq!(client.server.wait().unwrap().code(), Some(1));
}

#[test]
fn a_malformed_request_gets_an_error_and_the_session_goes_on() {
    let mut client = Client::new(&[("a.frag", EMPTY)]);
    client.open("a.frag");
    for (body, id, code) in [
        ("{\"id\": 1,", Value::Null, -32700),
        ("[]", Value::Null, -32600),
        ("{\"id\": 7, \"method\": 3}", json!(7), -32600),
    ] {
        client.send_raw(body);
        let response = client.response();
        assert_eq!((error_code(&response), &response["id"]), (code, &id));
    }
    assert_eq!(error_code(&client.try_request("textDocument/unheardOf", json!({}))), -32601);
    let document = json!({ "uri": client.uri("a.frag") });
    let position = json!({ "line": 0, "character": 0 });
    for params in [
        json!(null),
        json!({ "textDocument": document }),
        json!({ "textDocument": { "uri": "file:///shut" }, "position": position }),
    ] {
        assert_eq!(error_code(&client.try_request("textDocument/hover", params)), -32602);
    }
    let far = json!({ "textDocument": document, "position": { "line": 99, "character": 99 } });
    assert_eq!(client.request("textDocument/hover", far), Value::Null);
}

#[test]
fn a_cancelled_request_is_answered_once() {
    let mut client = Client::new(&[("a.frag", EMPTY)]);
    client.open("a.frag");
    client.send_raw(
        &json!({ "id": "late", "method": "textDocument/hover", "params": client.params_at("a.frag", "ma|in") })
            .to_string(),
    );
    client.notify("$/cancelRequest", json!({ "id": "late" }));
    // The cancellation may come too late.
    let response = client.response();
    assert!(response["id"] == "late" && (response["result"].is_object() || error_code(&response) == -32800));
    assert!(client.ask("hover", "a.frag", "ma|in").is_object());
}

#[test]
fn positions_count_in_the_units_that_were_agreed() {
    let (name, text) = ("café au lait/a.frag", "#version 450\r\nvoid main() { /* é🙂 */ missing; }\r\n");
    let mut client = Client::new(&[(name, text)]);
    client.open(name);
    assert_eq!(client.diagnostics(name)[0]["range"]["start"], json!({ "line": 1, "character": 24 }));
    client.replace(name, "missing;", "int a;\r\nb;");
    assert_eq!(client.marks(name), ["E0301 b"]);

    let mut client = Client::uninitialized(&[(name, text)]);
    client
        .request("initialize", json!({ "capabilities": { "general": { "positionEncodings": ["utf-8", "utf-16"] } } }));
    client.open(name);
    assert_eq!(client.diagnostics(name)[0]["range"]["start"], json!({ "line": 1, "character": 27 }));
}
