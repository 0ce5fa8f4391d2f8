//! A model hub on loopback that can misbehave.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

/// What goes wrong with the weights. The tokenizer is served, unless all is forbidden.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    CutOff,
    Corrupt,
    Endless,
    Stall,
    Silence,
    HangUp,
    Forbidden,
    /// Answers 429 this many times.
    Busy(u8),
}

#[derive(Default)]
struct State {
    fault: Option<Fault>,
    requests: Vec<String>,
    authorization: Option<String>,
}

pub struct Hub {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Hub {
    pub fn start(tokenizer: Vec<u8>, weights: Vec<u8>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let files = Arc::new([tokenizer, weights]);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let files = files.clone();
                let state = shared.clone();
                thread::spawn(move || serve(stream, &files, &state));
            }
        });
        Self { url, state }
    }

    pub fn set_fault(&self, fault: Option<Fault>) {
        self.state.lock().unwrap().fault = fault;
    }

    /// The paths asked for since the last call.
    pub fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }

    /// The `Authorization` header of the last request.
    pub fn authorization(&self) -> Option<String> {
        self.state.lock().unwrap().authorization.clone()
    }
}

fn serve(mut stream: TcpStream, files: &[Vec<u8>; 2], state: &Mutex<State>) -> io::Result<u64> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let path = head[0].split(' ').nth(1).unwrap();
    let is_weights = !path.ends_with("tokenizer.json");
    let fault = {
        let mut state = state.lock().unwrap();
        state.requests.push(path.into());
        state.authorization =
            head.iter().find_map(|line| Some(line.strip_prefix("authorization: ")?.to_owned()));
        let fault = state.fault.filter(|&fault| is_weights || fault == Fault::Forbidden);
        if let Some(Fault::Busy(times)) = fault {
            state.fault = (times > 1).then(|| Fault::Busy(times - 1));
        }
        fault
    };
    let file = &files[usize::from(is_weights)][..];
    let length = file.len();
    let whole = format!("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n");
    let (head, mut body): (&str, Box<dyn Read>) = match fault {
        None => (&whole, Box::new(file)),
        Some(Fault::CutOff | Fault::Stall) => (&whole, Box::new(&file[..length / 2])),
        Some(Fault::Corrupt) => (&whole, Box::new(file[1..].chain(&b"?"[..]))),
        Some(Fault::Endless) => ("HTTP/1.0 200 OK\r\n\r\n", Box::new(io::repeat(7))),
        Some(Fault::Silence | Fault::HangUp) => ("", Box::new(io::empty())),
        Some(Fault::Forbidden) => ("HTTP/1.0 403 Forbidden\r\n\r\n", Box::new(io::empty())),
        Some(Fault::Busy(_)) => {
            ("HTTP/1.0 429 Too Many Requests\r\nRetry-After: 0\r\n\r\n", Box::new(io::empty()))
        }
    };
    stream.write_all(head.as_bytes())?;
    if matches!(fault, Some(Fault::Stall | Fault::Silence)) {
        // Says no more until the client leaves.
        body = Box::new(body.chain(stream.try_clone()?));
    }
    io::copy(&mut body, &mut stream)
}
