//! The top corner of the heatmap, as lines of text that need no colour.

use itertools::Itertools;
use skill_analysis::prose::clip;
use unicode_width::UnicodeWidthStr;

use super::document::Heatmap;
use crate::io::output::plain;
use crate::render::page::padded;

/// As many rows as fit in 100 columns.
pub const ROWS: usize = 20;

const LABEL: usize = 30;

/// `names` are those of the first rows.
pub fn lines(heatmap: &Heatmap<'_>, names: &[&str]) -> Vec<String> {
    let size = names.len();
    let mut grid = vec![vec!["·".to_owned(); size]; size];
    for &(row, column, overlap) in heatmap.cells.iter().filter(|cell| cell.1 < size) {
        // Three digits would touch the next cell.
        grid[row][column] = overlap.min(99).to_string();
        grid[column][row] = grid[row][column].clone();
    }
    let labels = names.iter().map(|name| plain(&clip(name, LABEL))).collect_vec();
    let width = labels.iter().map(|label| label.width()).max().unwrap_or(0);
    let numbers = (1..=size).map(|number| format!("{number:3}")).join("");
    let rows = grid.into_iter().zip(labels).enumerate().map(|(at, (mut row, label))| {
        row[at] = "\\".to_owned();
        let cells = row.iter().map(|cell| format!("{cell:>3}")).join("");
        format!("{:2} {}{cells}", at + 1, padded(&label, width))
    });
    [format!("   {}{numbers}", padded("", width))].into_iter().chain(rows).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_numbers_on_both_sides_of_the_diagonal() {
        let cells = vec![(0, 1, 100), (1, 2, 35), (2, 3, 60)];
        let heatmap = Heatmap { skills: Vec::new(), cells, bands: [20, 50, 80] };
        assert_eq!(
            lines(&heatmap, &["tides", "sea", "b"]),
            ["          1  2  3", " 1 tides  \\ 99  ·", " 2 sea   99  \\ 35", " 3 b      · 35  \\"]
        );
    }
}
