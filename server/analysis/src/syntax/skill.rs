//! One `SKILL.md`, parsed.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::base::compact;
use crate::base::decode::Encoding;
use crate::base::source::Source;
use crate::base::span::{Edit, Span};
use crate::base::text::{self, Language};
use crate::hosts::listing::Limit;
use crate::syntax::body::Body;
use crate::syntax::description::Parts;
use crate::syntax::frontmatter::{Frontmatter, Scalar, lines, mark_length};

/// The size of the largest `SKILL.md` that is analysed.
pub const MAX_BYTES: usize = 4 << 20;

/// How far past the frontmatter a host may look, for a closing fence or a description.
const OPENING_BYTES: usize = 16 << 10;

const DESCRIPTION: &str = "description";
const WHEN_TO_USE: &str = "when_to_use";

#[derive(Debug, Clone, PartialEq)]
pub struct Skill {
    pub source: Source,
    pub encoding: Encoding,
    pub frontmatter: Frontmatter,
    /// The name of the folder that the file is in.
    pub folder: String,
    /// The `name` field, or the folder's name where there is none.
    pub name: String,
    /// The text beside the name: `description`, then `when_to_use` if its host lists that.
    pub listing: String,
    /// The parts of `listing`.
    pub parts: Parts,
    pub language: Language,
    pub body: Body,
    /// Why the file wasn't read.
    pub refusal: Option<String>,
    /// The content words of the name and of what the listing claims.
    pub stems: Stems,
    /// The size of the file's text.
    pub bytes: usize,
    /// The file mentions `SKILL.md`, as one does that sends an agent to the skills inside it.
    pub mentions_skill_file: bool,
    pub(super) view: View,
    /// The start of the file, kept only where a host may read past the frontmatter.
    opening: Option<Box<str>>,
    /// This skill with only as much of `listing` as its host shows, where that is less.
    cut: Option<Box<Self>>,
}

/// How a file's place changes what counts in it. The default counts all that any host reads.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct View {
    /// The name that a command has, whatever its `name` field says.
    pub name: Option<String>,
    /// A command needs no frontmatter.
    pub is_command: bool,
    pub ignores_when_to_use: bool,
    /// Where its host cuts the listing.
    pub limit: Option<Limit>,
    /// The file is no Markdown, and only its text is kept.
    pub is_data: bool,
}

impl Skill {
    pub fn parse(folder: &str, text: &str, encoding: Encoding) -> Self {
        if text.len() > MAX_BYTES {
            return Self::unreadable(folder, "it is larger than 4 MiB".into());
        }
        let frontmatter = Frontmatter::parse(text);
        let body = Body::parse(text, frontmatter.body_start);
        let problem = frontmatter.problem.iter().map(|problem| problem.span.clone());
        let bad_byte = match encoding {
            Encoding::Damaged { first_bad } => Some(first_bad..first_bad),
            _ => None,
        };
        // With no frontmatter, the first line's end still shows which kind a fix should write.
        let head_end = frontmatter.body_start.max(lines::line_at(text, 0).next);
        let source = Source::new(text, head_end, body.spans().chain(problem).chain(bad_byte));

        let description = frontmatter.text(DESCRIPTION);
        let is_regular = frontmatter.problem.is_none()
            && description.is_some_and(|it| !it.text.is_empty() && it.truncated_at.is_none())
            && !text[frontmatter.yaml.clone()].contains("---");
        let opening_end = text.floor_char_boundary(frontmatter.body_start + OPENING_BYTES);
        let skill = Self {
            source,
            encoding,
            frontmatter,
            folder: folder.to_owned(),
            name: String::new(),
            listing: String::new(),
            parts: Parts::default(),
            language: Language::English,
            body,
            refusal: None,
            stems: Stems::default(),
            bytes: text.len(),
            mentions_skill_file: text.contains("SKILL.md"),
            view: View::default(),
            opening: (!is_regular).then(|| text[..opening_end].into()),
            cut: None,
        };
        compact(&skill.seen(View::default()))
    }

    /// This skill, with its name and listing as `view` has them.
    pub fn seen(mut self, view: View) -> Self {
        let value = |key| self.frontmatter.text(key).map_or("", |scalar| scalar.text.trim_end());
        let written = Some(value("name").trim()).filter(|name| !name.is_empty());
        self.name = view.name.as_deref().or(written).unwrap_or(&self.folder).to_owned();
        let listing = match value(WHEN_TO_USE) {
            when if when.is_empty() || view.ignores_when_to_use => value(DESCRIPTION).to_owned(),
            when => format!("{}\n{when}", value(DESCRIPTION)),
        };
        let shown = view.limit.map_or(&*listing, |limit| limit.unit.prefix(&listing, limit.size));
        self.view = view;
        self.cut = None;
        let cut = (shown.len() < listing.len()).then(|| self.clone().listing(shown.to_owned()));
        let mut skill = self.listing(listing);
        if let Some(cut) = cut {
            skill.stems = cut.stems.clone();
            skill.cut = Some(Box::new(cut));
        }
        skill
    }

    fn listing(self, listing: String) -> Self {
        let parts = Parts::parse(&listing);
        let language = text::language(&listing);
        let name = self.name.replace(['-', '_'], " ");
        let stems = Stems::of(&format!("{name} {}", parts.positive_text(&listing)), language);
        Self { listing, parts, language, stems, ..self }
    }

    /// Whether [`seen`](Self::seen) would change nothing that counts. Most views don't.
    pub fn looks_the_same_in(&self, view: &View) -> bool {
        let drops_text = view.ignores_when_to_use && self.frontmatter.text(WHEN_TO_USE).is_some();
        let is_cut = view.limit.is_some_and(|limit| limit.unit.measure(&self.listing) > limit.size);
        self.view == *view
            || (self.view == View::default() && !view.is_command && !drops_text && !is_cut)
    }

    /// This skill as far as its host shows it. Scores come from this, and edits go to the whole.
    pub fn as_listed(&self) -> &Self {
        self.cut.as_deref().unwrap_or(self)
    }

    /// The start of the file without a byte order mark, as far as any host reads for its list.
    pub(crate) fn opening(&self) -> &str {
        let text = self.opening.as_deref().unwrap_or(self.source.head());
        &text[mark_length(text)..]
    }

    /// A file that isn't Markdown, such as a manifest, kept whole for findings to point into.
    pub fn data_file(text: &str, encoding: Encoding) -> Self {
        Self {
            source: Source::new(text, text.len(), None),
            view: View { is_data: true, ..View::default() },
            ..Self::parse("", "", encoding)
        }
    }

    /// The same file with another text.
    pub fn reparsed(&self, text: &str, encoding: Encoding) -> Self {
        if self.view.is_data {
            return Self::data_file(text, encoding);
        }
        let skill = Self::parse(&self.folder, text, encoding);
        if self.view == View::default() { skill } else { skill.seen(self.view.clone()) }
    }

    /// A skill whose file couldn't be read. `cause` follows "because".
    pub fn unreadable(folder: &str, cause: String) -> Self {
        Self { refusal: Some(cause), ..Self::parse(folder, "", Encoding::default()) }
    }

    /// A skill known only by its name and description, as in a manifest.
    pub fn from_description(name: &str, description: &str) -> Self {
        let [quoted_name, description] = [name, description].map(serde_json::Value::from);
        let text = format!("---\nname: {quoted_name}\ndescription: {description}\n---\n");
        Self::parse(name, &text, Encoding::default())
    }

    /// This skill with an edit made to its head, for trying a fix. Places in the body go stale.
    /// An edit further down changes nothing here, as the body's text isn't kept.
    pub fn edited(&self, edit: &Edit) -> Self {
        if edit.span.end > self.source.head().len() {
            return self.clone();
        }
        let head = self.reparsed(&edit.apply(self.source.head()), self.encoding);
        Self { body: self.body.clone(), ..head }
    }

    pub fn description(&self) -> Option<&str> {
        self.frontmatter.text(DESCRIPTION).map(|scalar| scalar.text.as_str())
    }

    /// Whether the frontmatter keeps the model from choosing this skill.
    pub fn manual_only(&self) -> bool {
        self.frontmatter.flag("disable-model-invocation") == Some(true)
    }

    /// Where a finding about the whole description goes: its key, or else the file's start.
    pub fn anchor(&self) -> Span {
        let field = self.frontmatter.field(DESCRIPTION).or(self.frontmatter.field(WHEN_TO_USE));
        field.map_or(0..0, |field| field.key_span.clone())
    }

    /// The place of the `name` value, or else the [`anchor`](Self::anchor).
    pub fn name_span(&self) -> Span {
        let name = self.frontmatter.text("name");
        name.map_or_else(|| self.anchor(), |name| name.file_span(0..name.text.trim_end().len()))
    }

    /// The place in the file of a span of the listing.
    pub fn file_span(&self, in_listing: Span) -> Span {
        let field =
            self.listed_fields().filter(|field| field.span.start <= in_listing.start).last();
        field.map_or_else(
            || self.anchor(),
            |field| {
                let inside = |at: usize| at.min(field.span.end) - field.span.start;
                field.scalar.file_span(inside(in_listing.start)..inside(in_listing.end))
            },
        )
    }

    /// The place in the listing of an offset in the file.
    pub fn listing_offset(&self, in_file: usize) -> Option<usize> {
        self.listed_fields()
            .find_map(|field| Some(field.span.start + field.scalar.text_offset(in_file)?))
    }

    /// The edit that makes the listing read `new`. The change must lie within one field.
    pub fn edit_listing(&self, new: &str) -> Option<Edit> {
        let change = Edit::between(&self.listing, new);
        let holds = |span: &Span| span.start <= change.span.start && change.span.end <= span.end;
        let field = self.listed_fields().find(|field| holds(&field.span))?;
        let span = change.span.start - field.span.start..change.span.end - field.span.start;
        let value = Edit { span, ..change }.apply(&field.scalar.text);
        self.frontmatter.set_text(self.source.head(), field.key, &value)
    }

    fn listed_fields(&self) -> impl Iterator<Item = ListedField<'_>> {
        let when_to_use = (!self.view.ignores_when_to_use).then_some(WHEN_TO_USE);
        [DESCRIPTION].into_iter().chain(when_to_use).filter_map(|key| {
            let scalar = self.frontmatter.text(key)?;
            let length = scalar.text.trim_end().len();
            let start =
                if key == DESCRIPTION { 0 } else { self.listing.len().checked_sub(length)? };
            (key == DESCRIPTION || length > 0).then_some(ListedField {
                key,
                scalar,
                span: start..start + length,
            })
        })
    }
}

/// A field that is part of the listing, and its place there.
struct ListedField<'a> {
    key: &'static str,
    scalar: &'a Scalar,
    span: Span,
}

/// The set of a text's content words, stemmed and hashed.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Stems(Box<[u64]>);

impl Stems {
    pub fn of(text: &str, language: Language) -> Self {
        let mut hashes: Vec<u64> =
            text::content_stems(text, language).iter().map(|stem| hash(stem)).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes.into())
    }

    /// The hash that stands for a stem.
    pub fn key(stem: &str) -> u64 {
        hash(stem)
    }

    /// The hashes, sorted.
    pub fn keys(&self) -> &[u64] {
        &self.0
    }

    pub fn contains(&self, stem: &str) -> bool {
        self.0.binary_search(&hash(stem)).is_ok()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many of these words `other` has too.
    pub fn shared_with(&self, other: &Self) -> usize {
        self.0.iter().filter(|hash| other.0.binary_search(hash).is_ok()).count()
    }
}

fn hash(stem: &str) -> u64 {
    FxBuildHasher.hash_one(stem)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "---\ndescription: >\n  Reads 😀 tide\n  tables.\nwhen_to_use: 'At the harbour.'\n---\nBody\n";

    fn parse(text: &str) -> Skill {
        Skill::parse("tides", text, Encoding::default())
    }

    #[test]
    fn the_listing_joins_both_fields_and_keeps_their_places() {
        let skill = parse(TEXT);
        assert_eq!(
            (skill.name.as_str(), skill.listing.as_str()),
            ("tides", "Reads 😀 tide tables.\nAt the harbour.")
        );
        for word in ["tables", "harbour"] {
            let at = skill.listing.find(word).unwrap();
            let in_file = skill.file_span(at..at + word.len());
            assert_eq!(&TEXT[in_file.clone()], word);
            assert_eq!(skill.listing_offset(in_file.start), Some(at));
        }
    }

    #[test]
    fn a_listing_edit_goes_to_its_field() {
        let skill = parse(TEXT);
        for (old, new) in [("Reads", "Prints"), ("harbour", "quay")] {
            let edit = skill.edit_listing(&skill.listing.replace(old, new)).unwrap();
            assert_eq!(edit.apply(TEXT), TEXT.replace(old, new));
        }
    }

    #[test]
    fn a_fix_can_be_tried_on_a_file_with_a_bad_byte_in_its_body() {
        let text = format!("{TEXT}\nMore\n\nCaf\u{fffd}\n");
        let skill = Skill::parse("tides", &text, Encoding::Damaged { first_bad: text.len() - 4 });
        let edit = skill.edit_listing(&skill.listing.replace("Reads", "Prints")).unwrap();
        assert!(skill.edited(&edit).listing.starts_with("Prints"));
    }

    #[test]
    fn exclusions_are_not_claimed_words() {
        let skill = Skill::from_description("tide-tables", "Looks up high water. Not for weather.");
        assert!(skill.stems.contains("tide") && skill.stems.contains("water"));
        assert!(!skill.stems.contains("weather"));
    }

    #[test]
    fn a_huge_file_is_refused() {
        assert!(parse(&"a".repeat(MAX_BYTES + 1)).refusal.unwrap().contains("4 MiB"));
    }
}
