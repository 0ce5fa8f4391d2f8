//! A model hub on loopback that can misbehave.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use skill_embedding::Files;

/// What goes wrong with the weights. The tokenizer is always served.
#[derive(Debug, Clone, Copy)]
pub enum Fault {
    CutOff,
    Corrupt,
    Endless,
    Stall,
    Silence,
    HangUp,
    Forbidden,
}

#[derive(Default)]
struct State {
    fault: Option<Fault>,
    requests: Vec<String>,
}

pub struct Hub {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Hub {
    pub fn start(files: Files) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (files, state) = (files.clone(), shared.clone());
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
}

fn serve(mut stream: TcpStream, files: &Files, state: &Mutex<State>) -> io::Result<u64> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let path = head[0].split(' ').nth(1).unwrap();
    let is_weights = path.ends_with(".onnx");
    let fault = {
        let mut state = state.lock().unwrap();
        state.requests.push(path.into());
        state.fault.filter(|_| is_weights)
    };
    let file = File::open(if is_weights { &files.weights } else { &files.tokenizer })?;
    let length = file.metadata()?.len();
    let whole = format!("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n");
    let (head, mut body): (&str, Box<dyn Read>) = match fault {
        None => (&whole, Box::new(file)),
        Some(Fault::CutOff | Fault::Stall) => (&whole, Box::new(file.take(300_000))),
        Some(Fault::Corrupt) => (&whole, Box::new(file.take(length - 1).chain(&b"?"[..]))),
        Some(Fault::Endless) => ("HTTP/1.0 200 OK\r\n\r\n", Box::new(io::repeat(7))),
        Some(Fault::Silence | Fault::HangUp) => ("", Box::new(io::empty())),
        Some(Fault::Forbidden) => {
            ("HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n", Box::new(io::empty()))
        }
    };
    stream.write_all(head.as_bytes())?;
    if matches!(fault, Some(Fault::Stall | Fault::Silence)) {
        // Says no more until the client leaves.
        body = Box::new(body.chain(stream.try_clone()?));
    }
    io::copy(&mut body, &mut stream)
}
