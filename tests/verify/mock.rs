//! Both HTTP protocols, served on loopback by a function of the prompt.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

pub enum Response {
    Text(String),
    CutOff(String),
    Refusal,
    /// A status, further header lines, and an error's message.
    Error(u16, &'static str, String),
    /// A success that is no JSON.
    Page,
    Silence,
}

#[derive(Clone)]
pub struct Request {
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Value,
}

pub struct Mock {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    /// `respond` gets how many requests came before, and the prompt.
    pub fn new(respond: impl Fn(usize, &str) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let seen = requests.clone();
        let respond = Arc::new(respond);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (seen, respond) = (seen.clone(), respond.clone());
                thread::spawn(move || serve(stream, &seen, &*respond));
            }
        });
        Self { url, requests }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn serve(
    mut stream: TcpStream,
    seen: &Mutex<Vec<Request>>,
    respond: &dyn Fn(usize, &str) -> Response,
) {
    let mut reader = BufReader::new(stream.try_clone().unwrap());
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") && reader.read_line(&mut head).unwrap() > 0 {}
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    let mut body = vec![0; length.parse().unwrap()];
    reader.read_exact(&mut body).unwrap();
    let body: Value = serde_json::from_slice(&body).unwrap();
    let is_anthropic = head.starts_with("post /v1/messages ");
    let prompt: String = match &body["messages"][0]["content"] {
        Value::Array(blocks) => {
            blocks.iter().map(|block| block["text"].as_str().unwrap()).collect()
        }
        text => text.as_str().unwrap().to_owned(),
    };
    let number = {
        let mut seen = seen.lock().unwrap();
        seen.push(Request { head, body });
        seen.len() - 1
    };
    let message = |text: &str, endings: [&str; 2]| {
        let body = if is_anthropic {
            json!({"content": [{"type": "thinking", "thinking": "{\"1\": 0}"}, {"type": "text", "text": text}],
                   "stop_reason": endings[0],
                   "usage": {"input_tokens": 30, "cache_read_input_tokens": 60, "output_tokens": 10}})
        } else {
            json!({"choices": [{"message": {"content": text, "refusal": null}, "finish_reason": endings[1]}],
                   "usage": {"prompt_tokens": 90, "completion_tokens": 10}})
        };
        (200, "", body.to_string())
    };
    let (status, headers, body) = match respond(number, &prompt) {
        Response::Text(text) => message(&text, ["end_turn", "stop"]),
        Response::CutOff(text) => message(&text, ["max_tokens", "length"]),
        Response::Refusal => message("", ["refusal", "content_filter"]),
        Response::Error(status, headers, said) => {
            (status, headers, json!({"error": {"message": said}}).to_string())
        }
        Response::Page => (200, "", "<html>Sign in</html>".to_owned()),
        Response::Silence => {
            // Until the client gives up.
            let _ = reader.read(&mut [0]);
            return;
        }
    };
    let length = body.len();
    let _ = write!(
        stream,
        "HTTP/1.1 {status} X\r\n{headers}connection: close\r\ncontent-length: {length}\r\n\r\n{body}"
    );
}
