//! The language server's latency and memory while someone types.

use std::fmt::Write as _;
use std::fs;
use std::io::BufReader;
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use seedance_lsp::transport;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::commands::Contest;
use crate::{Result, timing};

const EDITS: usize = 10_000;
const HEADERS: usize = 4;
const FUNCTIONS_IN_A_FILE: usize = 100;
/// It is typed a character at a time and then deleted, so the shader is broken for most edits and whole for some.
const TYPED: &str = "color.rgb *= 2.0;";

/// Functions of ten lines, each of which `main` reaches.
fn functions(file: usize) -> (String, String) {
    let (mut text, mut calls) = (String::new(), String::new());
    for index in 0..FUNCTIONS_IN_A_FILE {
        let name = format!("layer_{file}_{index}");
        _ = write!(
            text,
            "// One layer of the material.
vec3 {name}(vec3 normal, vec2 at) {{
    vec3 texel = texture(map, at * {index}.5).rgb;
    float facing = max(dot(normal, normalize(frame.light)), 0.0);
    if (facing > 0.{index}) {{
        texel = mix(texel, frame.tint.rgb, facing * frame.tint.a);
    }}
    return texel * facing;
}}

"
        );
        _ = write!(calls, " color.rgb += {name}(normal, uv);");
    }
    (text, calls)
}

/// Writes the headers, and returns the shader with the line to type on.
fn write_shader(folder: &Path) -> Result<(String, usize)> {
    let mut shader = "#version 450
layout(binding = 0) uniform sampler2D map;
layout(binding = 1) uniform Frame { vec4 tint; vec3 light; } frame;
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;
"
    .to_owned();
    let (own, mut calls) = functions(HEADERS);
    for file in 0..HEADERS {
        let (text, more) = functions(file);
        fs::write(folder.join(format!("{file}.glsl")), text)?;
        writeln!(shader, "#include \"{file}.glsl\"")?;
        calls += &more;
    }
    write!(shader, "{own}void main() {{\n    color = vec4(0);{calls}\n")?;
    let line = shader.lines().count();
    Ok((shader + "\n}\n", line))
}

struct Session(ChildStdin, BufReader<ChildStdout>);

impl Session {
    /// Sends a message, and gives the next one from the server.
    fn exchange(&mut self, message: &Value) -> Result<Value> {
        transport::write(&mut self.0, message)?;
        Ok(serde_json::from_slice(&transport::read(&mut self.1)?.ok_or("the server has gone")?)?)
    }
}

fn resident_memory(process: u32) -> String {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")).map_or("unknown", str::trim).to_owned()
}

pub(crate) fn measure(seedc: &Path, contest: &Contest, scratch: &Path) -> Result {
    println!(
        "\nfrom an edit to its diagnostics, {} lines in {} files",
        (HEADERS + 1) * FUNCTIONS_IN_A_FILE * 10,
        HEADERS + 1
    );
    let folder = TempDir::new_in(scratch)?;
    let ((text, line), path) = (write_shader(folder.path())?, folder.path().join("layers.frag"));
    fs::write(&path, &text)?;
    let mut runs = (0..contest.runs.get()).map(|_| contest.glslc.time(&[&path], &[])).collect::<Result<Vec<_>>>()?;
    runs.sort();

    let mut server = Command::new(seedc).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let pipes = server.stdin.take().zip(server.stdout.take()).ok_or("there are no pipes")?;
    let (mut session, uri) = (Session(pipes.0, BufReader::new(pipes.1)), format!("file://{}", path.display()));
    session.exchange(&json!({ "id": 1, "method": "initialize", "params": {} }))?;
    session.exchange(
        &json!({ "method": "textDocument/didOpen", "params": { "textDocument": { "uri": uri, "text": text } } }),
    )?;
    let mut times = Vec::with_capacity(EDITS);
    for (edit, typed) in (1..=EDITS).zip((0..=TYPED.len()).cycle()) {
        let (start, new) = TYPED.get(typed..=typed).map_or((0, ""), |next| (typed, next));
        let range =
            json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": typed } });
        let params = json!({ "textDocument": { "uri": uri, "version": edit }, "contentChanges": [{ "range": range, "text": new }] });
        times.push(timing::time(|| {
            let published = session.exchange(&json!({ "method": "textDocument/didChange", "params": params }))?;
            let is_whole = new.is_empty() || typed + 1 == TYPED.len();
            let is_right = published["params"]["diagnostics"].as_array().is_some_and(|all| all.is_empty() == is_whole);
            if is_right { Ok(()) } else { Err(format!("edit {edit} gave {published}").into()) }
        })?);
        if [100, 1000, EDITS].contains(&edit) {
            println!("  resident memory after {edit} edits: {}", resident_memory(server.id()));
        }
    }
    session.exchange(&json!({ "id": 2, "method": "shutdown" }))?;
    drop(session);
    server.wait()?;

    times.sort();
    let (milliseconds, glslc, slow) =
        (|time: Duration| time.as_secs_f64() * 1e3, runs[runs.len() / 2], times[EDITS * 99 / 100]);
    println!("  median {:.2} ms, 99th percentile {:.2} ms", milliseconds(times[EDITS / 2]), milliseconds(slow));
    println!(
        "  one run of glslc takes {:.1} ms, {:.1} times that percentile",
        milliseconds(glslc),
        glslc.div_duration_f64(slow)
    );
    Ok(())
}
