//! The pieces that a written report is made of, as terminal text and as Markdown.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::output::{self, BAD, BOLD, DIM, GOOD, plain};

const WIDTH: usize = 100;

/// Every string is plain text, which may be a skill's.
pub enum Block {
    Title(String),
    Heading(String),
    Paragraph(String),
    /// What matters less.
    Note(String),
    Numbered(Vec<Item>),
    /// The first row is the header.
    Table(Vec<Vec<String>>),
    /// Lines that must keep their columns.
    Figure(Vec<String>),
}

pub struct Item {
    pub title: String,
    pub lines: Vec<Line>,
}

pub enum Line {
    Said(String),
    Removed(String),
    Added(String),
}

pub fn text(blocks: &[Block]) -> String {
    let shown = blocks.iter().map(|block| match block {
        Block::Title(text) | Block::Heading(text) => {
            let rule = if matches!(block, Block::Title(_)) { "=" } else { "-" };
            format!("{BOLD}{}{BOLD:#}\n{DIM}{}{DIM:#}", plain(text), rule.repeat(text.width()))
        }
        Block::Paragraph(text) => wrapped(text, 0),
        Block::Note(text) => format!("{DIM}{}{DIM:#}", wrapped(text, 0)),
        Block::Numbered(items) => items.iter().zip(1..).map(text_item).join("\n\n"),
        Block::Table(rows) => text_table(rows),
        Block::Figure(lines) => lines.iter().map(|line| plain(line)).join("\n"),
    });
    shown.map(|block| block + "\n").join("\n")
}

fn text_item((item, number): (&Item, usize)) -> String {
    let lines = item.lines.iter().map(|line| match line {
        Line::Said(text) => format!("\n    {}", wrapped(text, 4)),
        Line::Removed(text) => format!("\n      {BAD}-{BAD:#} {}", wrapped(text, 8)),
        Line::Added(text) => format!("\n      {GOOD}+{GOOD:#} {}", wrapped(text, 8)),
    });
    format!("{number:2}. {BOLD}{}{BOLD:#}{}", wrapped(&item.title, 4), lines.format(""))
}

fn text_table(rows: &[Vec<String>]) -> String {
    let rows =
        rows.iter().map(|row| row.iter().map(|cell| plain(cell)).collect_vec()).collect_vec();
    let widths = (0..rows[0].len() - 1)
        .map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0))
        .collect_vec();
    let indent = widths.iter().map(|width| width + 2).sum();
    let mut lines = rows.iter().map(|row| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| padded(cell, width + 2));
        format!("{}{}", cells.format(""), wrapped(&row[widths.len()], indent)).trim_end().to_owned()
    });
    let header = format!("{DIM}{}{DIM:#}", lines.next().unwrap_or_default());
    [header].into_iter().chain(lines).join("\n")
}

/// `text` with spaces after it, up to `width` columns of a terminal.
pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// `text` in lines that start at column `indent`, where the first already is.
fn wrapped(text: &str, indent: usize) -> String {
    let room = WIDTH.saturating_sub(indent).max(WIDTH / 3);
    let (mut lines, mut used) = (String::new(), 0);
    for word in plain(text).split_whitespace() {
        if used > 0 && used + 1 + word.width() > room {
            lines += &format!("\n{:indent$}", "");
            used = 0;
        } else if used > 0 {
            lines.push(' ');
            used += 1;
        }
        lines += word;
        used += word.width();
    }
    lines
}

pub fn markdown(blocks: &[Block]) -> String {
    let shown = blocks.iter().map(|block| match block {
        Block::Title(text) => format!("# {}", inline(text)),
        Block::Heading(text) => format!("## {}", inline(text)),
        Block::Paragraph(text) => inline(text),
        Block::Note(text) => format!("*{}*", inline(text)),
        Block::Numbered(items) => items.iter().zip(1..).map(markdown_item).join("\n"),
        Block::Table(rows) => {
            let row =
                |row: &Vec<String>| format!("| {} |", row.iter().map(|it| inline(it)).join(" | "));
            let rule = format!("{}|", "|---".repeat(rows[0].len()));
            [row(&rows[0]), rule].into_iter().chain(rows[1..].iter().map(row)).join("\n")
        }
        // A fence could be closed by a skill's name; an indented block can't.
        Block::Figure(lines) => lines.iter().map(|line| format!("    {}", plain(line))).join("\n"),
    });
    shown.map(|block| block + "\n").join("\n")
}

fn markdown_item((item, number): (&Item, usize)) -> String {
    let marker = format!("{number}. ");
    let indent = " ".repeat(marker.len());
    let lines = item.lines.iter().map(|line| match line {
        Line::Said(text) => format!("\n{indent}- {}", inline(text)),
        Line::Removed(text) => format!("\n{indent}  - Remove: {}", inline(text)),
        Line::Added(text) => format!("\n{indent}  - Add: {}", inline(text)),
    });
    format!("{marker}**{}**{}", inline(&item.title), lines.format(""))
}

/// Escaped, but for a plain name in backticks, which is as safe and reads better as code.
fn inline(text: &str) -> String {
    let is_name = |part: &str| {
        !part.is_empty() && part.chars().all(|it| it.is_alphanumeric() || "-_./: ".contains(it))
    };
    let parts = text.trim().split('`').collect_vec();
    let mut quoted = parts.iter().skip(1).step_by(2);
    let touch = parts.len() > 2 && parts[1..parts.len() - 1].contains(&"");
    if parts.len() % 2 == 0 || touch || !quoted.all(|part| is_name(part)) {
        return output::markdown(text.trim());
    }
    let shown = parts
        .iter()
        .enumerate()
        .map(|(at, part)| if at % 2 == 1 { format!("`{part}`") } else { output::markdown(part) });
    shown.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_lines_up_wide_characters() {
        let rows = [["Skill", "Health"], ["潮汐", "80"]].map(|row| row.map(String::from).to_vec());
        let text = anstream::adapter::strip_str(&text_table(&rows)).to_string();
        assert_eq!(text, "Skill  Health\n潮汐   80");
    }

    #[test]
    fn only_plain_names_stay_code() {
        assert_eq!(inline("`a-b` and *c*"), r"`a-b` and \*c\*");
        assert_eq!(inline("`a|b`"), r"\`a\|b\`");
        assert_eq!(inline("`a``b`"), r"\`a\`\`b\`");
        assert_eq!(inline("`a"), r"\`a");
    }
}
