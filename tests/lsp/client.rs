//! A small editor: it keeps buffers, applies edits, and remembers what the server last published.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

/// Only a hung server takes this long: it may be downloading the model.
const PATIENCE: Duration = Duration::from_secs(600);

pub struct Editor {
    /// The button that it presses when the server asks.
    pub button: &'static str,
    pub server: Child,
    pub root: PathBuf,
    inbox: Receiver<Value>,
    next_id: u64,
    /// The version and text of each open file.
    pub buffers: BTreeMap<PathBuf, (i64, String)>,
    /// The parameters of each file's last `publishDiagnostics`.
    pub published: BTreeMap<PathBuf, Value>,
    pub publications: usize,
    /// The server's other notifications and requests.
    pub heard: Vec<Value>,
}

pub fn uri(file: &Path) -> String {
    Url::from_file_path(file).unwrap().into()
}

pub fn file_of(uri: &Value) -> PathBuf {
    Url::parse(uri.as_str().unwrap()).unwrap().to_file_path().unwrap()
}

pub fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({"line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count()})
}

pub fn offset(text: &str, position: &Value) -> usize {
    let [line, character] =
        ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let units: Vec<u16> = text[start..].encode_utf16().take(character).collect();
    start + String::from_utf16(&units).unwrap().len()
}

impl Editor {
    /// Starts `command`, with `root` as its one workspace folder.
    pub fn start(command: Command, root: &Path, settings: Value) -> Self {
        let mut editor = Self::spawn(command, root);
        editor.initialize(json!([{"uri": uri(root), "name": "root"}]), settings);
        editor
    }

    pub fn spawn(mut command: Command, root: &Path) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, inbox)) =
            (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0
                && output.read_line(&mut header).is_ok()
            {
                let length = header
                    .trim()
                    .strip_prefix("Content-Length: ")
                    .expect("only the protocol on standard output");
                let mut body = vec![0; length.parse().unwrap()];
                if output.read_exact(&mut body).is_err()
                    || sender.send(serde_json::from_slice(&body).unwrap()).is_err()
                {
                    break;
                }
                header.clear();
            }
        });
        let (root, buffers, published) = (root.to_owned(), BTreeMap::new(), BTreeMap::new());
        Self {
            button: "Discard",
            server,
            root,
            inbox,
            next_id: 0,
            buffers,
            published,
            publications: 0,
            heard: Vec::new(),
        }
    }

    pub fn initialize(&mut self, folders: Value, settings: Value) {
        let capabilities = json!({
            "workspace": {"applyEdit": true, "workspaceEdit": {"documentChanges": true, "resourceOperations": ["rename"]}},
            "textDocument": {
                "codeLens": {},
                "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
                "hover": {"contentFormat": ["markdown"]},
                "publishDiagnostics": {"relatedInformation": true},
            },
            "window": {"workDoneProgress": true, "showDocument": {"support": true}},
        });
        self.initialize_with(json!({"capabilities": capabilities, "workspaceFolders": folders, "initializationOptions": settings}));
    }

    pub fn initialize_with(&mut self, params: Value) {
        self.request("initialize", params);
        self.notify("initialized", json!({}));
    }

    pub fn send_bytes(&mut self, body: &[u8]) {
        let frame = [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
        self.server.stdin.as_mut().unwrap().write_all(&frame).unwrap();
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        self.send_bytes(message.to_string().as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    /// Sends a request without waiting, and gives its id.
    pub fn ask(&mut self, method: &str, params: Value) -> u64 {
        self.next_id += 1;
        self.send(json!({"id": self.next_id, "method": method, "params": params}));
        self.next_id
    }

    /// The whole response, which may be an error.
    pub fn response(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        self.wait(|message| message["id"] == id && message.get("method").is_none())
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.response(method, params);
        assert!(response.get("error").is_none(), "{method}: {response}");
        response["result"].take()
    }

    pub fn execute(&mut self, command: &str, arguments: Value) -> Value {
        self.request(
            "workspace/executeCommand",
            json!({"command": format!("skill-analyzer.{command}"), "arguments": arguments}),
        )
    }

    /// Takes in messages until one is `wanted`.
    pub fn wait(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.inbox.recv_timeout(PATIENCE).expect("the server to answer");
            match message["method"].as_str() {
                Some("textDocument/publishDiagnostics") => {
                    self.published
                        .insert(file_of(&message["params"]["uri"]), message["params"].clone());
                    self.publications += 1;
                }
                Some("window/showMessageRequest") => {
                    self.send(json!({"id": message["id"], "result": {"title": self.button}}));
                }
                Some("workspace/applyEdit") => {
                    self.apply(&message["params"]["edit"]);
                    self.send(json!({"id": message["id"], "result": {"applied": true}}));
                }
                Some(method) => {
                    if let Some(id) = message.get("id") {
                        self.send(json!({"id": id, "result": (method == "window/showDocument").then(|| json!({"success": true}))}));
                    }
                    self.heard.push(message.clone());
                }
                None => {}
            }
            if wanted(&message) {
                return message;
            }
        }
    }

    /// Waits until the server has no work left, and gives its status.
    pub fn settle(&mut self) -> Value {
        self.until(|_| true)
    }

    /// Waits until the server is at rest and `holds`, as after a change that it must notice itself.
    pub fn until(&mut self, holds: impl Fn(&Self) -> bool) -> Value {
        let (start, mut was_idle) = (Instant::now(), false);
        loop {
            let status = self.execute("status", json!([]));
            let idle = status["idle"] == true && status["model"] != "loading";
            // The last diagnostics can follow the first idle answer out.
            if idle && was_idle && holds(self) {
                return status;
            }
            was_idle = idle;
            let patience = if idle { PATIENCE / 20 } else { PATIENCE };
            assert!(
                start.elapsed() < patience,
                "gave up waiting: {status}\n{:#}",
                json!(self.published)
            );
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// The open buffer's text, or else the file's.
    pub fn text(&self, path: impl AsRef<Path>) -> String {
        let file = self.root.join(path);
        self.buffers
            .get(&file)
            .map_or_else(|| fs::read_to_string(&file).unwrap(), |(_, text)| text.clone())
    }

    pub fn open(&mut self, path: impl AsRef<Path>) {
        let file = self.root.join(path);
        let text = fs::read_to_string(&file).unwrap_or_default();
        let document =
            json!({"uri": uri(&file), "languageId": "markdown", "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
        self.buffers.insert(file, (0, text));
    }

    pub fn close(&mut self, path: impl AsRef<Path>) {
        let file = self.root.join(path);
        self.buffers.remove(&file);
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": uri(&file)}}));
    }

    /// Gives an open buffer a new text, by the smallest change, and gives the new version.
    pub fn change(&mut self, path: impl AsRef<Path>, new: &str) -> i64 {
        let file = self.root.join(path);
        let (version, old) = self.buffers.remove(&file).expect("an open file");
        let edit = skill_analysis::Edit::between(&old, new);
        let range =
            json!({"start": position(&old, edit.span.start), "end": position(&old, edit.span.end)});
        let params = json!({"textDocument": {"uri": uri(&file), "version": version + 1}, "contentChanges": [{"range": range, "text": edit.text}]});
        self.notify("textDocument/didChange", params);
        self.buffers.insert(file, (version + 1, new.to_owned()));
        version + 1
    }

    /// Waits for the diagnostics of one version of a file.
    pub fn await_version(&mut self, path: impl AsRef<Path>, version: i64) {
        let file = uri(&self.root.join(path));
        self.wait(|message| {
            message["params"]["uri"] == file && message["params"]["version"] == version
        });
    }

    /// Makes a workspace edit as an editor does, opening the files that it changes.
    pub fn apply(&mut self, edit: &Value) {
        for change in edit["documentChanges"].as_array().unwrap() {
            if change["kind"] == "rename" {
                self.move_path(&file_of(&change["oldUri"]), &file_of(&change["newUri"]));
                continue;
            }
            let file = file_of(&change["textDocument"]["uri"]);
            if let Some(version) = change["textDocument"]["version"].as_i64() {
                assert_eq!(version, self.buffers[&file].0);
            }
            if !self.buffers.contains_key(&file) {
                self.open(&file);
            }
            let mut text = self.text(&file);
            let edits = change["edits"].as_array().unwrap().iter();
            let mut edits: Vec<_> = edits
                .map(|edit| (self.span(&file, &edit["range"]), edit["newText"].as_str().unwrap()))
                .collect();
            edits.sort_by_key(|(span, _)| span.start);
            edits.into_iter().rev().for_each(|(span, new)| text.replace_range(span, new));
            self.change(&file, &text);
        }
    }

    /// Moves a file or a folder, and the buffers in it.
    fn move_path(&mut self, from: &Path, to: &Path) {
        fs::rename(from, to).unwrap();
        for (file, (_, text)) in self.buffers.clone() {
            if let Ok(rest) = file.strip_prefix(from) {
                let moved: PathBuf = to.join(rest).components().collect();
                self.close(&file);
                self.open(&moved);
                self.change(&moved, &text);
            }
        }
    }

    /// The messages that the server has shown, a line each.
    pub fn told(&self) -> String {
        let shown = self.heard.iter().filter(|message| message["method"] == "window/showMessage");
        shown
            .map(|message| format!("{}\n", message["params"]["message"].as_str().unwrap()))
            .collect()
    }

    pub fn span(&self, path: impl AsRef<Path>, range: &Value) -> std::ops::Range<usize> {
        let text = self.text(path);
        offset(&text, &range["start"])..offset(&text, &range["end"])
    }

    /// The parameters of a request with the cursor at the start of `needle`.
    pub fn at(&self, path: impl AsRef<Path>, needle: &str) -> Value {
        let (file, text) = (self.root.join(&path), self.text(&path));
        let at =
            position(&text, text.find(needle).unwrap_or_else(|| panic!("no {needle:?} in {text}")));
        let context = json!({"diagnostics": [], "includeDeclaration": false, "triggerKind": 1});
        json!({"textDocument": {"uri": uri(&file)}, "position": at, "range": {"start": at, "end": at}, "context": context})
    }

    pub fn request_at(&mut self, method: &str, path: impl AsRef<Path>, needle: &str) -> Value {
        self.request(&format!("textDocument/{method}"), self.at(path, needle))
    }

    /// A file's diagnostics with one code.
    pub fn diagnostics(&self, path: impl AsRef<Path>, code: &str) -> Vec<Value> {
        let all = self
            .published
            .get(&self.root.join(path))
            .and_then(|params| params["diagnostics"].as_array());
        all.into_iter().flatten().filter(|diagnostic| diagnostic["code"] == code).cloned().collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
