//! How the body speaks to the agent. Only English is measured.

use itertools::Itertools;

use super::{Signal, Signals};
use crate::base::text::Language;
use crate::features::review::cues::Cue;
use crate::features::review::document::{Document, Sentence};
use crate::features::review::stages::opens_with_verb;
use crate::features::review::tone::{self, ToneTarget};

/// The fewest words of prose that have a tone.
const LEAST_WORDS: usize = 30;
/// The lengths, in words, of an instruction that another sentence can follow.
const INSTRUCTION: std::ops::RangeInclusive<usize> = 5..=30;
/// How many sentences set the mood for the rest.
const OPENING: usize = 5;

impl Signals {
    pub fn add_tone(&mut self, document: &Document<'_>, profile: &ToneTarget) {
        if document.language != Language::English {
            return;
        }
        let words = document.words();
        let sentences = &document.sentences;
        if words >= LEAST_WORDS {
            self.set("english-prose", Signal::size(words, None));
        }
        let [reason, scope, threat] = ["says.reason", "says.scope", "says.threat"].map(Cue::named);
        let is_shouted = |it: &Sentence| tone::is_shouted(&it.voice) && !it.cues.has(scope);
        let shouted = sentences.iter().positions(is_shouted).collect_vec();
        let rate = Signal::of(shouted.iter().map(|&at| &sentences[at])).over(words.max(300));
        self.set("shout-rate", Signal { value: rate.value * 100.0, ..rate });
        let is_bare = |&&at: &&usize| !sentences[at..].iter().take(2).any(|it| it.cues.has(reason));
        self.set(
            "bare-shouts",
            Signal::of(shouted.iter().filter(is_bare).map(|&at| &sentences[at])),
        );
        let early =
            sentences.iter().take(OPENING).filter(|it| it.cues.has(threat) || is_shouted(it));
        self.set("harsh-opening", Signal::of(early));

        if let Some(energy) = self.get(&profile.energy).cloned() {
            self.set("energy", energy.naming(&profile.aim));
        }
        if profile.is_bold {
            self.combine("timid", &["says.timid"]);
        }
        self.add_instructions(document);
    }

    /// Plain sentences after which a missing one could go, the best first.
    fn add_instructions(&mut self, document: &Document<'_>) {
        let asides = ["heading.occasions", "heading.scope", "heading.examples", "heading.pitfalls"]
            .map(Cue::named);
        let [scope, check, repeats] = ["says.scope", "says.check", "says.loop"].map(Cue::named);
        let plain = document.sentences.iter().filter(|it| {
            INSTRUCTION.contains(&it.words)
                && !it.in_table
                && !it.cues.has(scope)
                && !it.voice.ends_with([':', '?'])
                && !asides.iter().any(|&cue| document.is_under(it.span.start, cue))
        });
        let is_whole = |it: &Sentence| {
            it.voice.ends_with('.')
                && it.voice.starts_with(char::is_uppercase)
                && !it.voice.contains([':', '—', '→'])
                && !document.source(&it.span).contains("**")
        };
        let mut plain = plain.sorted_by_cached_key(|it| !is_whole(it)).collect_vec();
        self.set("statements", Signal::of(plain.iter().copied()));

        let is_order = |it: &Sentence| {
            is_whole(it) && opens_with_verb(&it.voice) && !it.voice.starts_with("See ")
        };
        let is_limited = self.places("says.limit").next().is_some();
        let loops = plain.iter().filter(|it| !is_limited && it.cues.has(repeats));
        self.set("open-loops", Signal::of(loops.copied()));
        // The first sentence mostly restates the description, which makes it no step.
        let first = document.sentences.first().map(|it| &it.span);
        plain.sort_by_cached_key(|it| !is_order(it) || Some(&it.span) == first);
        self.set("instructions", Signal::of(plain.iter().copied()));
        plain.sort_by_cached_key(|it| !(is_order(it) && it.cues.has(check)));
        self.set("demands", Signal::of(plain));
    }
}
