//! Byte ranges, and edits to them.

/// A range of bytes. Each use says which text it is in.
pub type Span = std::ops::Range<usize>;

/// A piece of text, and where it stands.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Phrase {
    pub text: String,
    pub span: Span,
}

/// Replaces `span` with `text`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }

    /// The smallest single edit that turns `old` into `new`. It never splits a CRLF.
    pub fn between(old: &str, new: &str) -> Self {
        let can_cut = |text: &str, at: usize| {
            text.is_char_boundary(at)
                && !(text[..at].ends_with('\r') && text[at..].starts_with('\n'))
        };
        let mut head = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
        while !(can_cut(old, head) && can_cut(new, head)) {
            head -= 1;
        }
        let ends = old[head..].bytes().rev().zip(new[head..].bytes().rev());
        let mut tail = ends.take_while(|(a, b)| a == b).count();
        while !(can_cut(old, old.len() - tail) && can_cut(new, new.len() - tail)) {
            tail -= 1;
        }
        Self::replace(head..old.len() - tail, &new[head..new.len() - tail])
    }

    /// `text` with this edit made.
    pub fn apply(&self, text: &str) -> String {
        [&text[..self.span.start], &self.text, &text[self.span.end..]].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn between_keeps_what_both_texts_share() {
        assert_eq!(Edit::between("a é b", "a è b"), Edit::replace(2..4, "è"));
        assert_eq!(Edit::between("a\r\nb", "a\nb"), Edit::replace(1..3, "\n"));
    }

    proptest! {
        #[test]
        fn between_round_trips(old in "[aé😀\r\n]{0,8}", new in "[aè😁\r\n]{0,8}") {
            prop_assert_eq!(Edit::between(&old, &new).apply(&old), new);
        }
    }
}
