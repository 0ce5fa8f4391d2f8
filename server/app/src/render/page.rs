//! A report that is written once, and comes out as terminal text or as Markdown.
//!
//! Everything given to a page is plain text, and stays so. Only a name in backticks is markup.

use anstyle::Style;
use itertools::Itertools;
use skill_analysis::prose::and_list;
use unicode_width::UnicodeWidthStr;

use crate::io::output::{BAD, BOLD, DIM, GOOD, PREDICTION, WARN, plain};
use crate::render::markdown::{self, markdown_message};

/// The column at which prose is wrapped on a terminal.
const WIDTH: usize = 100;

/// The words that are coloured when they fill a table's cell.
const STYLES: [(&[&str], Style); 4] = [
    (&["pass"], GOOD),
    (&["warn", "medium"], WARN),
    (&["fail", "high", "critical", "error", "dead"], BAD),
    (&["skipped", "unverified"], DIM),
];

pub struct Page {
    is_markdown: bool,
    blocks: Vec<String>,
}

impl Page {
    pub fn text(title: &str) -> Self {
        Self { is_markdown: false, blocks: vec![format!("{BOLD}{}{BOLD:#}", plain(title))] }
    }

    pub fn markdown(title: &str) -> Self {
        Self { is_markdown: true, blocks: vec![format!("# {}", markdown_message(title))] }
    }

    pub fn heading(&mut self, text: &str) {
        self.blocks.push(if self.is_markdown {
            format!("## {}", markdown_message(text))
        } else {
            format!("{BOLD}{}{BOLD:#}", plain(text))
        });
    }

    pub fn subheading(&mut self, text: &str) {
        self.blocks.push(if self.is_markdown {
            format!("### {}", markdown::markdown_message(text))
        } else {
            format!("{BOLD}{}{BOLD:#}", wrapped("  ", text))
        });
    }

    pub fn paragraph(&mut self, text: &str) {
        self.blocks.push(if self.is_markdown {
            markdown_message(text)
        } else {
            wrapped("  ", text)
        });
    }

    /// A description, to be read or copied whole.
    pub fn quotation(&mut self, text: &str) {
        let mut lines = text.lines().filter(|line| !line.trim().is_empty());
        self.blocks.push(if self.is_markdown {
            lines.map(|line| format!("> {}", markdown::markdown(line.trim()))).join("\n>\n")
        } else {
            lines.join("\n").lines().map(|line| wrapped("      ", line)).join("\n")
        });
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = impl AsRef<str>>) {
        let item = |item: &str| {
            if self.is_markdown {
                format!("- {}", markdown_message(item))
            } else {
                wrapped("  - ", item)
            }
        };
        let block = items.into_iter().map(|text| item(text.as_ref())).join("\n");
        self.blocks.push(block);
    }

    /// Labelled values. Those that are empty are left out.
    pub fn facts<'a>(&mut self, facts: impl IntoIterator<Item = (&'a str, String)>) {
        let facts = facts.into_iter().filter(|(_, value)| !value.is_empty()).collect_vec();
        let width = facts.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
        let fact = |(label, value): &(&str, String)| {
            if self.is_markdown {
                format!("- **{label}:** {}", markdown_message(value))
            } else {
                wrapped(&format!("  {label:width$}  "), value)
            }
        };
        let block = facts.iter().map(fact).join("\n");
        self.blocks.push(block);
    }

    /// On a terminal the last column is wrapped, and a line break in it starts a new line.
    pub fn table<const N: usize>(
        &mut self,
        header: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        let rows = [header.map(String::from)].into_iter().chain(rows).collect_vec();
        if rows.len() > 1 {
            self.blocks.push(if self.is_markdown { markdown_table(&rows) } else { columns(&rows) });
        }
    }

    /// A numbered item. Each of its lines is a remark (` `), or text that goes (`-`) or comes (`+`).
    pub fn step(&mut self, number: usize, title: &str, lines: &[(char, String)]) {
        let line = |(sign, text): &(char, String)| match (self.is_markdown, sign) {
            (true, '-') => format!("\n       - Remove: {}", markdown_message(text)),
            (true, '+') => format!("\n       - Add: {}", markdown_message(text)),
            (true, _) => format!("\n     - {}", markdown_message(text)),
            (false, '-') => format!("\n        {BAD}-{BAD:#} {}", fill(text, 10)),
            (false, '+') => format!("\n        {GOOD}+{GOOD:#} {}", fill(text, 10)),
            (false, _) => format!("\n      {}", fill(text, 6)),
        };
        let title = if self.is_markdown {
            format!("{number}. **{}**", markdown_message(title.trim()))
        } else {
            format!("{number:4}. {BOLD}{}{BOLD:#}", fill(title, 6))
        };
        let block = format!("{title}{}", lines.iter().map(line).format(""));
        self.blocks.push(block);
    }

    /// Lines that must keep their columns.
    pub fn figure(&mut self, lines: &[String]) {
        // A fence could be closed by what it holds; an indented block can't.
        let indent = if self.is_markdown { "    " } else { "  " };
        self.blocks.push(lines.iter().map(|line| format!("{indent}{}", plain(line))).join("\n"));
    }

    /// Lines that open with `+`, `-` or a space.
    pub fn diff(&mut self, lines: impl IntoIterator<Item = (char, String)>) {
        let lines = lines.into_iter();
        self.blocks.push(if self.is_markdown {
            // No line can close the fence, as each opens with a sign and the fence is the longest.
            let body = lines.map(|(sign, line)| format!("{sign} {}", plain(&line))).join("\n");
            let longest = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest.max(2) + 1);
            format!("{fence}diff\n{body}\n{fence}")
        } else {
            let mut styled = lines.map(|(sign, line)| {
                let style = match sign {
                    '+' => GOOD,
                    '-' => BAD,
                    _ => DIM,
                };
                format!("{style}{}{style:#}", wrapped(&format!("  {sign} "), &line))
            });
            styled.join("\n")
        });
    }

    /// The page, with a last line on what its scores are worth.
    pub fn finish(self, semantic: bool) -> String {
        let basis = if semantic { "" } else { " With no embedding model, they go by words alone." };
        self.finish_with(&format!("{PREDICTION}{basis}"))
    }

    /// The page, with a last line of the caller's own words.
    pub fn finish_with(self, footer: &str) -> String {
        let footer =
            if self.is_markdown { format!("_{footer}_") } else { format!("{DIM}{footer}{DIM:#}") };
        let blocks = self.blocks.iter().filter(|block| !block.is_empty());
        blocks.chain([&footer]).join("\n\n") + "\n"
    }
}

/// Up to `most` names in backticks, and how many more there are.
pub fn some_names(names: impl IntoIterator<Item = impl AsRef<str>>, most: usize) -> String {
    let mut names = names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect_vec();
    if names.len() > most {
        let more = format!("{} more", names.len() - most);
        names.truncate(most);
        names.push(more);
    }
    and_list(names)
}

/// `text` with spaces after it, up to `width` columns of a terminal.
pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// `text` after `lead`, with later lines indented as far.
fn wrapped(lead: &str, text: &str) -> String {
    format!("{lead}{}", fill(text, lead.chars().count()))
}

/// `text` in lines that start at column `indent`, where the first is taken to stand already.
fn fill(text: &str, indent: usize) -> String {
    let room = WIDTH.saturating_sub(indent).max(40);
    let mut filled = String::new();
    let mut used = 0;
    for word in plain(text).split(' ').filter(|word| !word.is_empty()) {
        let length = word.width();
        if used > 0 && used + 1 + length > room {
            filled += &format!("\n{:indent$}", "");
            used = 0;
        } else if used > 0 {
            filled.push(' ');
            used += 1;
        }
        filled += word;
        used += length;
    }
    filled
}

fn markdown_table<const N: usize>(rows: &[[String; N]]) -> String {
    let cell = |cell: &String| cell.lines().map(markdown_message).join(" — ");
    let mut lines =
        rows.iter().map(|row| format!("| {} |", row.iter().map(cell).join(" | "))).collect_vec();
    lines.insert(1, format!("|{}", "---|".repeat(N)));
    lines.join("\n")
}

fn columns<const N: usize>(rows: &[[String; N]]) -> String {
    let width = |at: usize| rows.iter().map(|row| plain(&row[at]).width()).max().unwrap_or(0);
    let widths = (0..N - 1).map(width).collect_vec();
    let indent = 2 + widths.iter().map(|width| width + 2).sum::<usize>();
    let line = |(number, row): (usize, &[String; N])| {
        let style_of = |cell: &str| match STYLES.iter().find(|(words, _)| words.contains(&cell)) {
            _ if number == 0 => DIM,
            found => found.map_or(Style::new(), |(_, style)| *style),
        };
        let cells = row.iter().zip(&widths).map(|(cell, &width)| {
            let style = style_of(cell);
            format!("{style}{}{style:#}  ", padded(&plain(cell), width))
        });
        let last = row[N - 1].lines().map(|line| fill(line, indent));
        let style = style_of(&row[N - 1]);
        let joint = format!("\n{:indent$}", "");
        format!("  {}{style}{}{style:#}", cells.format(""), last.format(&joint))
    };
    rows.iter().enumerate().map(line).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_lines_up_wide_characters() {
        let rows = [["Skill", "Health"], ["潮汐", "80"]].map(|row| row.map(String::from));
        let text = anstream::adapter::strip_str(&columns(&rows)).to_string();
        assert_eq!(text, "  Skill  Health\n  潮汐   80");
    }
}
