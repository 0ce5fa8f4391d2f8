//! Standard input and output. tower-lsp stops reading at the first message that it can't parse, so
//! each is checked here first.

use std::io::{self, BufRead, Read};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncWriteExt, DuplexStream};
use tower_lsp::jsonrpc::{Request, Response};

/// The request that stands in for a malformed message, and is answered with a parse error.
pub const MALFORMED: &str = "skill-analyzer/malformed";

/// Room for the largest file that is read, escaped.
const MAX_MESSAGE: u64 = 256 << 20;

/// How long the last answers have to get out, once the input has ended.
const GRACE: Duration = Duration::from_millis(500);

/// Works round what tower-lsp gets wrong in a request.
pub fn mend(request: Request, shut_down: &mut bool) -> Request {
    tracing::debug!("received {}", request.method());
    match (request.method(), request.id().cloned()) {
        // It hangs on `exit` while its input is open.
        ("exit", _) => std::process::exit(i32::from(!*shut_down)),
        // It refuses null params.
        ("shutdown", Some(id)) => {
            *shut_down = true;
            Request::build("shutdown").id(id).finish()
        }
        // It refuses a `trace` that it doesn't know, such as "compact". The server sends no trace.
        ("initialize", Some(id)) => {
            let mut params = request.params().cloned().unwrap_or_default();
            if let Some(params) = params.as_object_mut() {
                params.remove("trace");
            }
            Request::build("initialize").id(id).params(params).finish()
        }
        // It never answers an unknown request that starts so.
        (method, Some(id)) if method.starts_with("$/") => {
            Request::build(format!("unknown:{method}")).id(id).finish()
        }
        _ => request,
    }
}

/// The client's well-formed messages, and a future that ends soon after they do.
pub fn input() -> (DuplexStream, impl Future<Output = ()>) {
    let (mut checked, input) = tokio::io::duplex(1 << 16);
    let (alive, gone) = tokio::sync::oneshot::channel::<()>();
    let runtime = tokio::runtime::Handle::current();
    std::thread::spawn(move || {
        let _alive = alive;
        let mut stdin = io::stdin().lock();
        while let Some(body) = read_frame(&mut stdin) {
            let body = well_formed(&body);
            let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
            if runtime.block_on(checked.write_all(frame.as_bytes())).is_err() {
                break;
            }
        }
    });
    (input, async {
        let _ = gone.await;
        tokio::time::sleep(GRACE).await;
    })
}

/// Standard output with no line buffer, which would hold each message back until a second call.
pub fn output() -> io::Result<tokio::fs::File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
    Ok(tokio::fs::File::from_std(handle.into()))
}

/// The next message's body. Anything that isn't a frame is passed over.
fn read_frame(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.take(1 << 16).read_until(b'\n', &mut line).ok()? == 0 {
            return None;
        }
        let line = String::from_utf8_lossy(&line).to_lowercase();
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse().ok().filter(|&length| length <= MAX_MESSAGE);
        } else if let (Some(length), "") = (length, line.trim()) {
            let mut body = Vec::new();
            return input.take(length).read_to_end(&mut body).ok().map(|_| body);
        }
    }
}

fn well_formed(body: &[u8]) -> String {
    let text = String::from_utf8_lossy(body);
    let is_message = |text: &str| {
        serde_json::from_str::<Request>(text).is_ok()
            || serde_json::from_str::<Response>(text).is_ok()
    };
    if is_message(&text) {
        return text.into_owned();
    }
    let mended = without_lone_surrogates(&text);
    if is_message(&mended) {
        return mended;
    }
    let id =
        serde_json::from_str::<Value>(&mended).ok().and_then(|message| message.get("id").cloned());
    let id = id.filter(|id| id.is_i64() || id.is_string());
    json!({"jsonrpc": "2.0", "id": id, "method": MALFORMED}).to_string()
}

/// An editor's buffer can hold half an emoji. Dropping that edit would put the text out of step.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut mended = String::new();
    let mut rest = json;
    while let Some(at) = rest.find('\\') {
        let escape = &rest[at..];
        let (length, text) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => (12, &escape[..12]),
            (Some(0xD800..0xE000), _) => (6, "\\ufffd"),
            _ if escape.starts_with("\\\\") => (2, "\\\\"),
            _ => (1, "\\"),
        };
        mended.extend([&rest[..at], text]);
        rest = &escape[length..];
    }
    mended + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_frame_after_rubbish() {
        let mut input = &b"hello\r\n\r\nContent-Length: x\r\n\r\n{}Content-Length: 2\r\nContent-Type: a\r\n\r\n[]"[..];
        assert_eq!(read_frame(&mut input), Some(b"[]".to_vec()));
        assert_eq!(read_frame(&mut input), None);
    }

    #[test]
    fn replaces_only_lone_surrogates() {
        assert_eq!(
            without_lone_surrogates(r"\ud83d\ude00 \ud83d \\ud83d \n"),
            r"\ud83d\ude00 \ufffd \\ud83d \n"
        );
    }
}
