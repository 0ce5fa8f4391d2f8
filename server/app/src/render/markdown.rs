//! A skill's text in Markdown, where it must stay text.

use crate::io::output::plain;

/// A skill's text as one line that Markdown will show and not obey, in a table cell too.
pub fn markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let plain = plain(text);
    for (at, character) in plain.char_indices() {
        let starts_link = character == ':' && plain[at..].starts_with("://");
        let starts_block = at == 0 && "-+=".contains(character);
        if "\\`*_[]<>|#~&$".contains(character) || starts_link || starts_block {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// As [`markdown`], for a message that has names in backticks: those stay code.
pub fn markdown_message(message: &str) -> String {
    let is_name = |text: &str| {
        !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "-_:./".contains(c))
    };
    let mut escaped = String::new();
    let mut rest = message;
    while let Some((before, after)) = rest.split_once('`') {
        escaped += &markdown(before);
        rest = match after
            .split_once('`')
            .filter(|(name, _)| is_name(name) && !escaped.ends_with('`'))
        {
            Some((name, after)) => {
                escaped.extend(["`", name, "`"]);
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
    fn markdown_gets_no_markup() {
        assert_eq!(markdown("![x](http://y) | `z`\n<b>"), r"!\[x\](http\://y) \| \`z\` \<b\>");
    }
}
