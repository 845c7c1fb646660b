//! The frames that messages travel in.

use std::io::{self, BufRead, ErrorKind, Read, Write};

use serde_json::Value;

const MAX_HEADER_BYTES: u64 = 4096;
const LENGTH: &str = "content-length:";

/// The body of the next frame, or `None` at the end of the input. Whatever stands before a `Content-Length` is passed
/// over, so a damaged frame costs only itself.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let (mut length, mut line) = (None, Vec::new());
    loop {
        line.clear();
        if input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match (header.rsplit_once(LENGTH), length) {
            (Some((_, value)), _) => length = value.trim().parse::<u64>().ok(),
            (None, Some(length)) if header.trim().is_empty() => {
                // It grows with what really comes, whatever the header claims.
                let mut body = Vec::new();
                let is_whole = input.take(length).read_to_end(&mut body)? as u64 == length;
                return if is_whole { Ok(Some(body)) } else { Err(ErrorKind::UnexpectedEof.into()) };
            }
            _ => {}
        }
    }
}

pub fn write(output: &mut impl Write, message: &Value) -> io::Result<()> {
    let body = message.to_string();
    output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    output.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_frame_costs_only_itself() {
        let mut input = &b"Content-Length: many\r\n\r\n{}content-length: 2\r\nContent-Type: x\r\n\r\n[]Content-Length: 99999999999\r\n\r\n1"[..];
        assert_eq!(read(&mut input).unwrap().unwrap(), b"[]");
        assert_eq!(read(&mut input).unwrap_err().kind(), ErrorKind::UnexpectedEof);
        assert_eq!(read(&mut input).unwrap(), None);
    }
}
