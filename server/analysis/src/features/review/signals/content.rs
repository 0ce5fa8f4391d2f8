//! Examples, rules and the things that go stale.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use rustc_hash::FxHashSet;

use super::{Signal, Signals};
use crate::base::span::Span;
use crate::base::text::word_count;
use crate::features::review::cues::{Cue, Cues};
use crate::features::review::document::{Document, Sentence};

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

static DATED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)\b(?:as of|until|before|after|starting) (?:[a-z]+ )?(?:[0-9]{1,2},? )?20[2-9][0-9]\b",
    )
});
static BACKSLASH_PATH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)\b(?:scripts|references?|assets|templates)\\[\w-]+\.\w+"));
static UNFINISHED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\[?(?:TODO|TBD|FIXME) ?[:\]]|^(?:Lorem ipsum|Coming soon)"));
static VERSION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?-u)\bv\d+(?:\.\d+)*\b|@\^?\d+\.\d+|[>=]= ?\d+\.\d+|\b[A-Z][\w.]+ \d+(?:\.\d+)*(?:\+|\.x)|\b[A-Z][\w.]+ \d+\.\d+\.\d+|\b[Vv]ersions?\b[ *:`]+\d",
    )
});
static SETUP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?m-u)^\s*(?:import |from [\w.]+ import |use \w+::|using \w|#include)|\brequire\(|\b(?:npm|pnpm|yarn|bun|pip|uv|cargo|brew|go|gem) (?:install|add|get|i) |\bnpx ",
    )
});
static STAND_IN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)\b(?:foo|baz|qux|doSomething|do_something|myFunction)\b"));

/// How much prose before a code block, and how much of its start, may label it right or wrong.
const LABEL_BYTES: usize = 80;

impl Signals {
    pub(super) fn add_content(&mut self, document: &Document<'_>) {
        let said = |regex: &Regex| {
            Signal::of(document.sentences.iter().filter(|it| regex.is_match(&it.voice)))
        };
        let written = |regex: &Regex| {
            let start = document.body_start;
            let found = regex.find_iter(document.body());
            Signal::count(found.map(|it| start + it.start()..start + it.end()))
        };
        self.set("dated", said(&DATED));
        self.set("unfinished", said(&UNFINISHED));
        self.set("backslash-paths", written(&BACKSLASH_PATH));
        self.set("versions", written(&VERSION));
        self.set("setup", written(&SETUP));
        self.set("stand-in-names", written(&STAND_IN));
        self.combine("pitfalls", &["heading.pitfalls", "heading.errors"]);
        self.add_examples(document);
        self.add_rules(document);
    }

    fn add_examples(&mut self, document: &Document<'_>) {
        let blocks = document.blocks.iter().map(|block| block.span.clone());
        let shown = blocks.chain(document.quotations.iter().cloned());
        let mut examples = Signal::count(shown.chain(self.places("heading.examples")));
        // An example in passing is worth a part of a worked one.
        examples.value += self.places("says.example").count() as f64 / 3.0;
        examples.places.extend(self.places("says.example"));
        self.set("examples", examples);

        let wrong = Cue::named("says.wrong");
        let is_labelled = |span: &&Span| {
            let end = document.text.floor_char_boundary(span.end.min(span.start + LABEL_BYTES));
            let start = document.text.floor_char_boundary(span.start.saturating_sub(LABEL_BYTES));
            document.text[start..end].lines().any(|line| Cues::of(line).has(wrong))
        };
        let blocks = document.blocks.iter().map(|block| &block.span).filter(is_labelled).cloned();
        let prose = self.places("says.wrong");
        let places = blocks.chain(prose).sorted_by_key(|span| span.start);
        let apart = places.dedup_by(|a, b| b.start <= a.end + LABEL_BYTES / 8);
        self.set("contrasts", Signal::count(apart));
    }

    fn add_rules(&mut self, document: &Document<'_>) {
        let rule = Cue::named("says.rule");
        let section = Cue::named("heading.rules");
        if !rule.covers(document.language) {
            return;
        }
        let items = document.lists.iter().flat_map(|list| &list.items);
        let listed = items.filter(|item| document.is_under(item.start, section));
        let listed = listed.filter_map(|item| document.sentences_in(item).first());
        let stated = document.saying("says.rule").filter(|it| !it.in_table);
        let rules = stated.chain(listed).sorted_by_key(|it| it.span.start);
        let rules = rules.dedup_by(|a, b| a.span == b.span).collect_vec();
        self.set("rules", Signal::of(rules.iter().copied()));
        let words = rules.iter().map(|rule| rule.words).sum();
        self.set("rule-share", Signal::size(words, None).over(word_count(document.body())));
        if self.get("says.hedge").is_some() {
            self.set(
                "hedge-share",
                Signal::of(document.saying("says.hedge")).over(rules.len().max(8)),
            );
            self.set("opposite-orders", opposites(&rules));
        }
    }
}

/// The bans on something that another rule demands in the same words.
fn opposites(rules: &[&Sentence]) -> Signal {
    let after = |sentence: &Sentence, openings: &[&str]| {
        let voice = sentence.voice.to_lowercase();
        let rest = openings.iter().find_map(|opening| voice.strip_prefix(opening))?;
        (!rest.contains('0')).then(|| rest.trim_end_matches(['.', '!']).to_owned())
    };
    let demanded: FxHashSet<String> =
        rules.iter().filter_map(|it| after(it, &["always "])).collect();
    let is_demanded = |rule: &&Sentence| {
        after(rule, &["never ", "do not ", "don't "]).is_some_and(|it| demanded.contains(&it))
    };
    Signal::of(rules.iter().copied().filter(is_demanded))
}
