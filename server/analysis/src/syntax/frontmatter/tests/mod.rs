mod editing;
mod properties;
mod reading;

use super::*;

/// A file with `yaml` between its fences.
fn file(yaml: &str) -> String {
    format!("---\n{yaml}\n---\n\n# Body\n")
}

fn description(text: &str) -> String {
    Frontmatter::parse(text).text("description").map(|it| it.text.clone()).unwrap_or_default()
}
