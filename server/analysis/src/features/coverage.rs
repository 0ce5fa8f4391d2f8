//! A description's triggers against the requests that should fire it.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::Serialize;

use crate::base::text;
use crate::features::trigger_tests::draft;
use crate::features::vocabulary;
use crate::library::requests::Origin;
use crate::lint::context::Context;
use crate::syntax::skill::Stems;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Coverage {
    /// The requests that should fire the skill. The other lists give positions in this one.
    pub queries: Vec<Covered>,
    pub triggers: Vec<TriggerCoverage>,
    /// Words that requests use and the description lacks, commonest first.
    pub missing_words: Vec<WordUse>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Covered {
    pub query: String,
    pub origin: Origin,
    pub probability: f32,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct TriggerCoverage {
    pub trigger: String,
    pub words: Vec<WordUse>,
    /// The requests that have at least half of its words.
    pub catches: Vec<usize>,
    /// Whether there are requests, and it catches none.
    pub dead: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct WordUse {
    pub word: String,
    pub queries: Vec<usize>,
}

impl Coverage {
    pub fn new(cx: &Context<'_>) -> Self {
        let language = cx.skill.language;
        let trials = cx.trials().iter().filter(|trial| trial.request.should_fire).collect_vec();
        let asked =
            trials.iter().map(|trial| Stems::of(&trial.request.text, language)).collect_vec();
        let words_of = |phrase: &str| {
            let words = text::words(phrase, language).into_iter().filter(|word| !word.stop);
            words.map(|word| (phrase[word.span].to_lowercase(), word.stem)).collect_vec()
        };
        let word_use = |(word, stem): (String, text::Stem)| WordUse {
            word,
            queries: asked.iter().positions(|stems| stems.contains(&stem)).collect(),
        };

        let triggers = cx.skill.parts.triggers.iter().map(|trigger| {
            let stems = Stems::of(&trigger.text, language);
            let catches =
                asked.iter().positions(|query| stems.shared_with(query) * 2 >= stems.len().max(1));
            let catches = catches.collect_vec();
            let words = words_of(&trigger.text).into_iter().unique_by(|(_, stem)| stem.clone());
            TriggerCoverage {
                trigger: trigger.text.clone(),
                words: words.map(word_use).collect(),
                dead: catches.is_empty() && !asked.is_empty(),
                catches,
            }
        });
        let lacking = trials
            .iter()
            .flat_map(|trial| words_of(&trial.request.text))
            .filter(|(word, stem)| {
                !cx.skill.stems.contains(stem)
                    && !text::is_everyday(stem)
                    && word.contains(char::is_alphabetic)
            })
            .unique_by(|(_, stem)| stem.clone());
        let missing_words = lacking.map(word_use).sorted_by_key(|word| Reverse(word.queries.len()));

        let mut notes = Vec::new();
        if !cx.is_offered() {
            notes.push(draft::why_not_offered(cx).into());
        } else if trials.is_empty() {
            notes.push(
                "There are no requests to hold the triggers against. Give some with `--query`."
                    .into(),
            );
        } else if cx.skill.parts.triggers.is_empty() {
            notes.push(
                "The description names no trigger. List some after \"Use when user says:\".".into(),
            );
        }
        notes.extend(vocabulary::help_for_miss(cx.skill));
        let queries = trials.iter().map(|trial| Covered {
            query: trial.request.text.clone(),
            origin: trial.request.origin,
            probability: trial.probability,
        });
        Self {
            queries: queries.collect(),
            triggers: triggers.collect(),
            missing_words: missing_words.collect(),
            notes,
        }
    }
}
