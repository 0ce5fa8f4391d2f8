//! A skill's text in Markdown, where it must stay text.

use crate::io::output::plain;

/// A skill's text as one line that Markdown will show and not obey, in a table cell too. Editors
/// show a page's source, so a character is escaped only where it could be markup.
pub fn markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let plain = plain(text);
    for (at, character) in plain.char_indices() {
        let before = &plain[..at];
        let after = &plain[at + character.len_utf8()..];
        let is_markup = match character {
            '`' | '*' | '[' | ']' | '|' | '~' | '$' => true,
            '-' | '+' | '=' | '#' => before.trim().is_empty(),
            '>' => before.trim().is_empty() || !before.ends_with(' '),
            '<' | '&' => !after.starts_with(' '),
            '\\' => !after.starts_with(char::is_alphanumeric),
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            ':' => after.starts_with("//"),
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// As [`markdown`], for a message that has words in backticks: those stay code.
pub fn markdown_message(message: &str) -> String {
    // A bar would end a table's cell even there, and not every reader of Markdown hides a tag.
    let is_code = |text: &str| {
        !text.trim().is_empty() && !text.contains(|c: char| c.is_control() || "|<[".contains(c))
    };
    let mut escaped = String::new();
    let mut rest = message;
    while let Some((before, after)) = rest.split_once('`') {
        escaped += &markdown(before);
        rest = match after
            .split_once('`')
            .filter(|(name, _)| is_code(name) && !escaped.ends_with('`'))
        {
            Some((name, after)) => {
                escaped.extend(["`", &plain(name), "`"]);
                after
            }
            None => {
                escaped += "\\`";
                after
            }
        };
    }
    escaped + &markdown(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_stay_code() {
        assert_eq!(markdown_message("`pr_review` has `<b>` *"), r"`pr_review` has \`\<b\>\` \*");
    }

    #[test]
    fn what_is_no_markup_gets_no_backslash() {
        for text in ["Q & A in CLAUDE_MD.md", "issue #4, if a < b > c", r"C:\temp", "`--type a`"] {
            assert_eq!(markdown_message(text), text);
        }
        assert_eq!(markdown(r"## _a_ &amp; \*"), r"\## \_a\_ \&amp; \\\*");
    }

    #[test]
    fn markdown_gets_no_markup() {
        assert_eq!(markdown("![x](http://y) | `z`\n<b>"), r"!\[x\](http\://y) \| \`z\` \<b\>");
    }
}
