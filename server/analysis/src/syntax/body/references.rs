//! Finds the paths of files that a body says are bundled with the skill.

use rustc_hash::FxHashSet;

use super::markdown::{Kind, Line};
use crate::base::span::{Phrase, Span};

/// What hosts replace with the skill's own folder.
const SKILL_FOLDER: [&str; 3] = ["${CLAUDE_SKILL_DIR}/", "$CLAUDE_SKILL_DIR/", "{baseDir}/"];
/// A folder that skills have and projects don't. `scripts/` and `assets/` could be either's.
const BUNDLED: [&str; 2] = ["references/", "./references/"];
/// These mean the skill's own when the path heads a list item or a table row, as in a list of files.
const LISTED: [&str; 3] = ["scripts/", "assets/", "templates/"];
/// Words that make a path on their line an illustration, or a file yet to be written.
const HYPOTHETICAL: [&str; 13] = [
    "e.g",
    "for example",
    "such as",
    "if it exists",
    "if present",
    "optional",
    "create ",
    "write ",
    "save ",
    "move ",
    "generate",
    "example:",
    "never ",
];
/// Each costs a look at the disk.
const MOST: usize = 200;

#[derive(Default)]
pub(super) struct Reader {
    found: Vec<Phrase>,
    seen: FxHashSet<String>,
    /// The line being read.
    line: Span,
    line_is_item: bool,
    /// Where on that line its paths start to be only illustrations, once that has been looked up.
    hypothetical_from: Option<usize>,
}

impl Reader {
    pub fn start_line(&mut self, line: &Line) {
        self.line = line.content.clone();
        self.line_is_item = line.kind == Kind::Item;
        self.hypothetical_from = None;
    }

    /// Takes the bundled path, if any, from the inline code at `span`.
    pub fn code(&mut self, text: &str, span: Span) {
        let before = &text[self.line.start..span.start];
        let heads_entry = (self.line_is_item || before.starts_with('|'))
            && before.len() < 8
            && !before.contains(char::is_alphanumeric);
        let Some(path) = in_code(&text[span.clone()], heads_entry) else { return };
        let is_label = text[span.end..].starts_with("`]");
        // "other-skill's `references/a.md`", perhaps across a line break.
        let lead = text[..span.start].trim_end_matches('`').trim_end();
        let is_anothers = ["'s", "’s", " its"].iter().any(|owner| lead.ends_with(owner));
        if !is_label && !is_anothers {
            self.add(text, span.start + path.start..span.start + path.end);
        }
    }

    /// Takes the path at `span`, if it is one of a bundled file.
    pub fn add(&mut self, text: &str, span: Span) {
        let path = text[span.clone()].trim_start_matches("./").replace("%20", " ");
        if self.found.len() == MOST || !is_file(&path) {
            return;
        }
        let hypothetical_from = *self.hypothetical_from.get_or_insert_with(|| {
            let lower = text[self.line.clone()].to_ascii_lowercase();
            let first = HYPOTHETICAL.iter().filter_map(|words| lower.find(words)).min();
            first.map_or(usize::MAX, |at| self.line.start + at)
        });
        if span.start < hypothetical_from && self.seen.insert(path.clone()) {
            self.found.push(Phrase { text: path, span });
        }
    }

    pub fn finish(self) -> Vec<Phrase> {
        self.found
    }
}

/// The bundled path that a code span holds.
fn in_code(code: &str, heads_entry: bool) -> Option<Span> {
    if !code.contains('/') {
        return None;
    }
    let start = match SKILL_FOLDER.iter().find_map(|folder| Some(code.find(folder)? + folder.len()))
    {
        Some(start) => start,
        None => {
            let listed = if heads_entry { &LISTED[..] } else { &[] };
            BUNDLED.iter().chain(listed).any(|folder| code.starts_with(folder)).then_some(0)?
        }
    };
    let length = code[start..].find([' ', '#', '"', '\'', ':']).unwrap_or(code.len() - start);
    Some(start..start + length)
}

/// Is this one file's relative path, rather than an address, a pattern or a placeholder?
fn is_file(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    let is_placeholder =
        matches!(stem, "" | "foo" | "bar" | "file" | "filename" | "name" | "x" | "X")
            || ["path/to", "xxx", "XXX", "NNN", "YYYY", "your-", "..", "www."]
                .iter()
                .any(|s| path.contains(s));
    path.chars().all(|c| c.is_alphanumeric() || "-_./ ".contains(c))
        && !path.starts_with(['/', '.'])
        && (1..=6).contains(&extension.len())
        && !matches!(extension, "com" | "org" | "net" | "io" | "dev" | "ai")
        && !is_placeholder
}

#[cfg(test)]
mod tests {
    use crate::syntax::body::Body;

    fn paths(text: &str) -> Vec<String> {
        Body::parse(text, 0).references.into_iter().map(|path| path.text).collect()
    }

    #[test]
    fn reads_links_and_bundled_paths() {
        let text = "See [`knots`](./guide/knots.md#reef) and `references/rope.md`.\n\
                    Run `sh ${CLAUDE_SKILL_DIR}/scripts/tie.sh now`.";
        assert_eq!(paths(text), ["guide/knots.md", "references/rope.md", "scripts/tie.sh"]);
    }

    #[test]
    fn markdown_inside_an_authors_own_tags_is_still_markdown() {
        let text = "<steps>\n- [a](a.md)\n```\n[b](b.md)\n\n```\n</steps>\n\n<!--\n[c](c.md)\n-->\n\
                    [d](<my notes.md>)";
        assert_eq!(paths(text), ["a.md", "my notes.md"]);
    }

    #[test]
    fn a_script_is_the_skills_own_only_in_a_list_of_files() {
        assert_eq!(
            paths("- `scripts/tie.sh`: ties\n- Run `scripts/deploy.sh`"),
            ["scripts/tie.sh"]
        );
    }

    #[test]
    fn leaves_out_what_may_be_something_else() {
        let text = "[a](https://example.com/a.md) [b](../b.md) [c](url) `[d](d.md)` `src/e.rs`\n\
                    The guide's\n`references/h.md`\n`references/<topic>.md`, then create `references/f.md`\n```\n[g](g.md)\n```";
        assert_eq!(paths(text), [""; 0]);
    }
}
