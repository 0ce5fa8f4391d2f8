//! Random work on a workspace, and the comparison of a server at rest with a fresh `check`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use super::client::{Editor, offset, uri};

const NAMES: [&str; 8] =
    ["tides", "berths", "charts", "ferries", "knots", "sails", "radio", "anchors"];

const SENTENCES: [&str; 12] = [
    "Looks up tide times for a harbour.",
    "Books a berth in a harbour or marina.",
    "Plans a passage on a sea chart ⚓.",
    "Finds ferry departures and fares.",
    "Use when someone asks for high or low water.",
    "Use when user says: plan my trip, book a berth, next ferry.",
    "Use when user says: \"plan my trip\", \"low tide\".",
    "Do NOT activate for: ferry fares (use ferries).",
    "For moorings, see berths.",
    "First response: \"Using tides.\"",
    "查询港口的潮汐时间。",
    "Explains how to tie sailing knots.",
];

const BODIES: [&str; 3] = [
    "# Steps\n",
    "## When to use\n\n- \"when is low tide\"\n- \"find me a berth\"\n",
    "See [the table](references/table.md).\n",
];

pub struct Churn {
    random: TestRng,
    /// How many folders each name can have.
    variants: usize,
    /// Where skills go, from the editor's root.
    pub places: Vec<PathBuf>,
    /// Whether some steps make a link to a skill's folder or file.
    pub makes_links: bool,
}

impl Churn {
    pub fn new(seed: u8, variants: usize) -> Self {
        let random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
        let places = ["skills", "skills", "skills", ".claude/skills"].map(PathBuf::from).into();
        Self { random, variants, places, makes_links: false }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.next_u32() as usize % limit
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn file(&mut self, editor: &Editor) -> PathBuf {
        let place = self.below(self.places.len());
        let name = self.pick(&NAMES);
        let suffix = Some(self.below(self.variants))
            .filter(|&n| n > 0)
            .map_or_else(String::new, |n| format!("-{n}"));
        editor.root.join(&self.places[place]).join(format!("{name}{suffix}/SKILL.md"))
    }

    fn text(&mut self, file: &Path) -> String {
        let name = file.parent().unwrap().file_name().unwrap().to_str().unwrap();
        let name = if self.below(8) == 0 { self.pick(&NAMES) } else { name };
        let description: Vec<&str> = (0..=self.below(3)).map(|_| self.pick(&SENTENCES)).collect();
        let extra = self.pick(&[
            "",
            "",
            "",
            "",
            "disable-model-invocation: true\n",
            "# skill-analyzer: allow overlap\n",
        ]);
        format!(
            "---\nname: {name}\ndescription: {}\n{extra}---\n{}",
            json!(description.join(" ")),
            self.pick(&BODIES)
        )
    }

    /// Writes a random skill to disk.
    pub fn create(&mut self, editor: &Editor) {
        let file = self.file(editor);
        write(&file, &self.text(&file));
    }

    /// Makes a link to a skill's folder or to its file. The skill may not exist yet.
    #[cfg(unix)]
    fn link(&mut self, editor: &Editor) {
        let mut link = self.file(editor);
        let mut target = self.file(editor);
        if self.below(3) > 0 {
            link.pop();
            target.pop();
        }
        if target != link && !target.is_symlink() && !target.parent().unwrap().is_symlink() {
            // Either fails where the place is taken.
            let _ = fs::create_dir_all(link.parent().unwrap());
            let _ = std::os::unix::fs::symlink(target, link);
        }
    }

    /// One edit, opening, closing, creation, renaming, deletion or cancelled request.
    pub fn step(&mut self, editor: &mut Editor) {
        #[cfg(unix)]
        if self.makes_links && self.below(6) == 0 {
            return self.link(editor);
        }
        let open: Vec<PathBuf> = editor.buffers.keys().cloned().collect();
        let (buffer, file) = (open.get(self.below(open.len().max(1))), self.file(editor));
        let folder = file.parent().unwrap();
        match (self.below(12), buffer) {
            (0 | 1, Some(buffer)) => drop(editor.change(buffer, &self.text(buffer))),
            (2..=4, Some(buffer)) => {
                let mut text = editor.text(buffer);
                let at = text.floor_char_boundary(self.below(text.len() + 1));
                let end = text.floor_char_boundary(at + self.below(6));
                text.replace_range(
                    at..end,
                    self.pick(&["", "harbour ", ": ", "\"", "\n", " #", "😀"]),
                );
                editor.change(buffer, &text);
            }
            (5, Some(buffer)) => editor.close(buffer),
            (6, Some(buffer)) => {
                let id = editor.ask("textDocument/codeAction", editor.at(buffer, ""));
                editor.notify("$/cancelRequest", json!({"id": id}));
            }
            (7, _) => drop(fs::remove_dir_all(folder)),
            (8, _) => drop(fs::rename(folder, self.file(editor).parent().unwrap())),
            (9, _) if file.exists() => {
                let tests = json!([{"query": self.pick(&["is the sea out", "book a berth"]), "should_trigger": self.below(2) == 0}]);
                fs::write(folder.join("triggers.json"), tests.to_string()).unwrap();
            }
            (10, _) => self.create(editor),
            _ if !open.contains(&file) && file.exists() && open.len() < 6 => editor.open(&file),
            _ => self.create(editor),
        }
    }
}

/// Writes a file, and first removes a link that leads nowhere from its way.
fn write(file: &Path, text: &str) {
    for path in [file.parent().unwrap(), file] {
        if path.is_symlink() && !path.exists() {
            fs::remove_file(path).unwrap();
        }
    }
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
}

/// Saves every buffer, so that `check` reads what the server does. As in an editor, a tab whose
/// file was saved from another tab is then read again.
pub fn save_all(editor: &mut Editor) {
    for (file, (_, text)) in editor.buffers.clone() {
        write(&file, &text);
        editor.notify("textDocument/didSave", json!({"textDocument": {"uri": uri(&file)}}));
    }
    for (file, (_, text)) in editor.buffers.clone() {
        let saved = fs::read_to_string(&file).unwrap();
        if saved != text {
            editor.change(&file, &saved);
        }
    }
}

/// The published diagnostics, a line each, as [`checked`] writes them.
pub fn published(editor: &Editor) -> BTreeSet<String> {
    let all = editor.published.iter().flat_map(|(file, params)| {
        params["diagnostics"].as_array().unwrap().iter().map(move |found| (file, found))
    });
    let lines = all.map(|(file, found)| {
        let path = file.strip_prefix(&editor.root).unwrap_or(file).to_str().unwrap().replace('\\', "/");
        // A link that leads nowhere is an unreadable skill, with no text.
        let text = fs::read_to_string(file).unwrap_or_default();
        let range = ["start", "end"].map(|end| {
            let before = &text[..offset(&text, &found["range"][end])];
            json!({"line": before.matches('\n').count() + 1, "column": before.rsplit('\n').next().unwrap().chars().count() + 1})
        });
        let severity = ["critical", "high", "medium", "low"][found["severity"].as_u64().unwrap() as usize - 1];
        json!([path, found["code"], severity, range, found["message"]]).to_string()
    });
    lines.collect()
}

/// The diagnostics in the JSON of `check`, a line each.
pub fn checked(report: &Value) -> BTreeSet<String> {
    let lines = report["diagnostics"].as_array().unwrap().iter().map(|found| {
        let range = [&found["range"]["start"], &found["range"]["end"]];
        let message = found["message"].as_str().unwrap().replace('\n', " ");
        json!([found["path"], found["rule"], found["severity"], range, message]).to_string()
    });
    lines.collect()
}
