//! The frontmatter, the description, and how they stand among the other skills.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Signal, Signals};
use crate::base::prose::{and_list, quote};
use crate::base::severity::Severity;
use crate::base::span::Span;
use crate::base::text::{self, Language, Word};
use crate::features::review::cues::{Cue, Cues};
use crate::features::review::document::Document;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::predict::rarity;

/// The rarity from which a word tells a skill from others.
const DISTINCTIVE: f32 = 0.55;
/// Words that Anthropic's hosts keep out of a skill's name.
const RESERVED: [&str; 2] = ["claude", "anthropic"];
/// Fields that say that a user starts the skill.
const INVOKED: [&str; 2] = ["argument-hint", "user-invocable"];
const WORDS_NAMED: usize = 4;

impl Signals {
    pub fn add_listing(&mut self, cx: &Context<'_>, document: &Document<'_>, faults: &[Finding]) {
        let skill = cx.skill;
        let lines = self.get("lines").cloned().unwrap_or_default();
        self.set("tokens", Signal { value: skill.body.tokens as f64, ..lines });

        let faults = faults.iter().filter(|fault| fault.severity > Severity::Low);
        let faults = faults.sorted_by_key(|fault| std::cmp::Reverse(fault.severity)).collect_vec();
        let whole_line = |fault: &&Finding| {
            let (start, lines) = skill.source.lines(&fault.span);
            start..start + lines.len()
        };
        let advice = faults.first().map_or("", |fault| &fault.message);
        self.set("frontmatter-faults", Signal::count(faults.iter().map(whole_line)).naming(advice));
        let reserved = RESERVED.iter().find(|word| skill.name.contains(**word));
        let signal = Signal::count(reserved.map(|_| skill.name_span()));
        self.set("reserved-name", signal.naming(*reserved.unwrap_or(&"")));
        let fields = INVOKED.iter().filter(|key| skill.frontmatter.flag(key) != Some(false));
        let fields = fields.filter_map(|key| skill.frontmatter.field(key));
        self.set("invoked", Signal::count(fields.map(|field| field.key_span.clone())));

        self.add_description(cx, document);
        if cx.entry.manual_only() {
            let words = text::word_count(&skill.listing);
            self.set("menu-words", Signal::size(words, self.places("description")));
        } else {
            self.add_occasions(cx);
        }
        self.add_siblings(cx, document);
    }

    fn add_description(&mut self, cx: &Context<'_>, document: &Document<'_>) {
        let skill = cx.skill;
        let listing = &cx.skill.listing;
        let whole = (!listing.is_empty()).then(|| skill.file_span(0..listing.len()));
        self.set("description", Signal::size(listing.chars().count(), whole.clone()));
        let statements = skill.parts.statement.iter().map(|span| skill.file_span(span.clone()));
        self.set("statement", Signal::count(statements));

        let is_rare = |word: &Word| {
            !word.stop && !text::is_everyday(&word.stem) && rarity(&word.stem) >= DISTINCTIVE
        };
        let claimed = skill.parts.positive_text(listing);
        let terms = text::words(&claimed, skill.language).into_iter().filter(is_rare);
        let terms = terms.unique_by(|word| word.stem.clone()).collect_vec();
        let body = text::words(document.body(), skill.language);
        let used: FxHashSet<&str> = body.iter().map(|word| word.stem.as_str()).collect();
        let named = |source: &str, words: &[&Word]| {
            and_list(words.iter().take(WORDS_NAMED).map(|word| quote(&source[word.span.clone()])))
        };
        let unclaimed = body.iter().filter(|word| {
            is_rare(word) && word.stem.len() > 3 && !skill.stems.contains(&word.stem)
        });
        let groups = unclaimed.into_group_map_by(|word| &word.stem).into_values();
        let frequent =
            groups.sorted_by_key(|uses| (std::cmp::Reverse(uses.len()), uses[0].span.start));
        let advice = match &frequent.map(|uses| uses[0]).collect_vec()[..] {
            [] => String::new(),
            words => format!(" The body often says {}.", named(document.body(), words)),
        };
        self.set("terms", Signal::size(terms.len(), whole.clone()).naming(advice));
        if skill.language == document.language && !terms.is_empty() {
            let absent = terms.iter().filter(|term| !used.contains(&*term.stem)).collect_vec();
            let share = Signal::size(absent.len(), whole).over(terms.len());
            self.set("unbacked-terms", share.naming(named(&claimed, &absent)));
        }

        if skill.language == Language::English {
            for (name, cue) in [("sales-talk", "listing.sales"), ("wrong-person", "listing.person")]
            {
                let has = |span: &&Span| Cues::of(&listing[(*span).clone()]).has(Cue::named(cue));
                let found = skill.parts.statement.iter().filter(has).cloned();
                self.set(name, Signal::count(found.map(|span| skill.file_span(span))));
            }
        }
    }

    fn add_occasions(&mut self, cx: &Context<'_>) {
        let skill = cx.skill;
        let parts = &cx.skill.parts;
        let in_file = |span: &Span| skill.file_span(span.clone());
        let triggers = parts.triggers.iter().map(|trigger| in_file(&trigger.span));
        self.set("triggers", Signal::count(triggers.clone()));
        self.set("occasions", Signal::count(parts.occasions.iter().map(in_file).chain(triggers)));
        self.set("boundary", Signal::count(parts.negative.iter().map(in_file)));
        if skill.language == Language::English {
            let is_firm = Cues::of(&skill.listing).has(Cue::named("listing.firm"));
            self.set("firm", Signal::new(u8::from(is_firm), self.places("description")));
        }
    }

    fn add_siblings(&mut self, cx: &Context<'_>, document: &Document<'_>) {
        if let Some(&(rival, overlap)) = cx.rivals().first() {
            let signal = Signal::new(overlap, self.places("description"));
            self.set("rival-overlap", signal.naming(cx.name_of(rival)));
        }
        let is_sibling = |span: &&Span| {
            let name = document.source(span).trim_matches('`');
            cx.analysis.resolve(cx.id, name).is_some_and(|other| cx.name_of(other) != cx.skill.name)
        };
        let named = document.inline_code.iter().filter(is_sibling).cloned();
        let handed = cx.skill.parts.handoffs.iter().map(|to| cx.skill.file_span(to.span.clone()));
        let places = self.places("heading.related").chain(self.places("says.redirect"));
        self.set("siblings", Signal::count(places.chain(named).chain(handed)));
    }
}
