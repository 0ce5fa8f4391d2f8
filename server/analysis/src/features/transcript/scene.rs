//! One turn, as it bears on one skill.

use itertools::Itertools;

use super::cues::CUES;
use super::listing::{self, Listing};
use super::turns::{Load, Opener, Sign, Turn};
use crate::base::text::{self, Language};
use crate::library::requests::{Origin, Request};
use crate::library::{Entry, SkillId};
use crate::predict::trials::{self, FIRES};
use crate::predict::{Analysis, Query};
use crate::syntax::description::phrases::is_generic;

/// Cosines between a request and a description: below the first they have nothing in common, from
/// the second they touch, and from the third they have one subject.
const FAR: f32 = 0.12;
const NEAR: f32 = 0.25;
const CLOSE: f32 = 0.4;

/// The probability under which the router expects a skill to stay out.
const UNLIKELY: f32 = 0.3;

pub struct Scene {
    pub turn: Turn,
    /// The agent's own choice of the skill.
    pub load: Option<Load>,
    /// The user typed the skill's command.
    pub is_typed: bool,
    /// The other skills that loaded.
    pub others: Vec<Load>,
    pub offer: Offer,
    /// Whether the request should fire the skill, where the author has said.
    pub label: Option<bool>,
    /// Whether that was said on the command line.
    pub is_given: bool,
    /// How many telling words the request shares with the description.
    pub shared: usize,
    /// The request, normalised.
    words: String,
    /// Whether the request has the skill's name.
    pub names_it: bool,
    pub fit: Fit,
}

/// How the skill stood in the list of those on offer, and the list's line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Offer {
    Missing(usize),
    NameOnly(usize),
    /// No skill in the list had a description.
    AmongNames(usize),
    /// It was listed before a compaction, and not after.
    Forgotten,
    /// It was listed, or nothing says that it wasn't.
    Presumed,
}

/// The prediction for a request.
#[derive(Default)]
pub struct Fit {
    pub probability: f32,
    /// Absent without a model that knows the language.
    pub cosine: Option<f32>,
    is_reliable: bool,
    is_excluded: bool,
}

impl Scene {
    pub fn new(analysis: &Analysis, id: SkillId, mut turn: Turn, list: Option<&Listing>) -> Self {
        let entry = analysis.entry(id);
        let is_own = |name: &str| listing::is_named(entry, name, list);
        let is_typed = turn.typed().any(is_own);
        let real = std::mem::take(&mut turn.loads).into_iter();
        let real = real.filter(|load| is_real(analysis, load));
        let (own, mut others): (Vec<_>, Vec<_>) = real.partition(|load| is_own(&load.name));
        others.retain(|load| load.refusal.is_none());
        let load = own.into_iter().min_by_key(|it| (it.sign != Sign::Call, it.refusal.is_some()));
        let load = if is_typed { None } else { load.or_else(|| first_response(entry, &turn)) };
        let words = text::normalise(&turn.request);
        let stems = text::content_stems(&turn.request, entry.skill.language).into_iter().unique();
        let salience = stems.filter(|stem| !text::is_everyday(stem) && !text::is_filler(stem));
        Self {
            load,
            is_typed,
            others,
            offer: list.map_or(Offer::Presumed, |list| Offer::of(entry, list)),
            label: None,
            is_given: false,
            shared: salience.filter(|stem| entry.skill.stems.contains(stem)).count(),
            names_it: has(&words, &text::normalise(&entry.skill.name)),
            words,
            fit: Fit::default(),
            turn,
        }
    }

    /// Whether the request has these normalised words, or is the start of them that was kept.
    pub fn matches(&self, words: &str) -> bool {
        self.has(words) || (self.turn.request.ends_with('…') && words.starts_with(&self.words))
    }

    fn has(&self, words: &str) -> bool {
        has(&self.words, words)
    }

    pub fn is(&self, words: &str) -> bool {
        self.words == words
    }

    pub fn fired(&self) -> Option<&Load> {
        self.load.as_ref().filter(|load| load.refusal.is_none())
    }

    /// Whether the skill's text entered the conversation in this turn.
    pub fn is_present(&self) -> bool {
        self.is_typed || self.fired().is_some()
    }

    /// Whether the agent had a task to choose a skill for.
    pub fn is_task(&self) -> bool {
        let is_talk = self.turn.typed().next().is_some() || is_small_talk(&self.turn.request);
        let is_task = self.label.is_some() || !(is_talk || self.is_reproach());
        self.turn.is_answered && self.turn.opener != Opener::Agent && !self.is_typed && is_task
    }

    /// The skill should fire, by the author's word or by a firm prediction.
    pub fn is_wanted(&self) -> bool {
        let is_borne_out = self.shared > 0 || self.fit.cosine >= Some(NEAR);
        self.label.unwrap_or(self.fit.probability >= FIRES && is_borne_out)
    }

    /// The request has the skill's subject, though the description may not catch it.
    pub fn is_close(&self) -> bool {
        self.is_wanted() || (self.is_open() && (self.shared > 1 || self.fit.cosine >= Some(CLOSE)))
    }

    pub fn is_near(&self) -> bool {
        let is_near = self.fit.cosine.map_or(self.shared > 0, |cosine| cosine >= NEAR);
        self.is_close() || (self.is_open() && is_near)
    }

    /// Nothing shows that the request is about something else.
    pub fn may_be_meant(&self) -> bool {
        self.is_near() || (self.is_open() && self.fit.cosine.is_none_or(|cosine| cosine >= FAR))
    }

    /// The request is predicted to have nothing to do with the skill.
    pub fn is_foreign(&self) -> bool {
        let Fit { probability, is_reliable, is_excluded, cosine } = self.fit;
        let is_apart = cosine.map_or(self.shared == 0, |cosine| cosine < FAR) && !self.names_it;
        self.label.is_none() && is_reliable && probability < UNLIKELY && (is_excluded || is_apart)
    }

    /// The user says that the skill should have loaded.
    pub fn is_reproach(&self) -> bool {
        self.has("skill") && CUES.reproach.is_match(&self.words)
    }

    /// The user says that it shouldn't have.
    pub fn is_objection(&self) -> bool {
        (self.names_it || self.has("skill")) && CUES.objection.is_match(&self.words)
    }

    /// The user says that the agent no longer keeps to a skill.
    pub fn is_complaint(&self) -> bool {
        CUES.lapse.is_match(&self.words) && (self.names_it || CUES.rules.is_match(&self.words))
    }

    fn is_open(&self) -> bool {
        self.label.is_none() && !self.fit.is_excluded
    }
}

impl Offer {
    fn of(entry: &Entry, list: &Listing) -> Self {
        match list.description(entry) {
            None if list.lacks(entry) => Self::Missing(list.line),
            Some(_) if list.has_forgotten(entry) => Self::Forgotten,
            Some(_) if list.is_names_only => Self::Presumed,
            Some(_) if list.skills.values().all(String::is_empty) => Self::AmongNames(list.line),
            Some("") => Self::NameOnly(list.line),
            _ => Self::Presumed,
        }
    }
}

/// Routes each scene's request.
pub fn predict(analysis: &Analysis, id: SkillId, scenes: &mut [Scene]) {
    let skill = analysis.skill(id);
    let claim = format!("{}: {}", skill.name, skill.parts.positive_text(&skill.listing));
    let claim = Query::build(&[&claim], analysis.embedder()).remove(0);
    let mut asked = scenes.iter_mut().filter(|it| !it.turn.request.is_empty()).collect_vec();
    // A routed request holds a vector for each word, so only a few are held at once.
    for scenes in asked.chunks_mut(32) {
        let requests =
            scenes.iter().map(|it| Request::new(&it.turn.request, true, Origin::Authored));
        let trials = trials::try_requests(analysis, id, requests.collect());
        for (scene, trial) in scenes.iter_mut().zip(trials) {
            let exclusion = analysis.predictor().explain(&trial.query, id).exclusion;
            let is_excluded = exclusion.is_some_and(|phrase| {
                let [phrase, request] = [&phrase, &scene.turn.request]
                    .map(|text| crate::syntax::skill::Stems::of(text, skill.language));
                phrase.shared_with(&request) * 2 > phrase.len()
            });
            scene.fit = Fit {
                probability: trial.probability,
                cosine: claim.sentence().zip(trial.query.sentence()).map(|(a, b)| a.cosine(b)),
                is_reliable: trial.reliable,
                is_excluded: is_excluded && !trial.fires(),
            };
        }
    }
}

/// "Yes", "thanks" and the like.
pub fn is_small_talk(request: &str) -> bool {
    let is_bare = || text::content_stems(request, Language::English).is_empty();
    !request.is_empty() && request.len() < 80 && (is_generic(request) || is_bare())
}

/// In "the right skill", the word before "skill" is no name.
pub fn is_real(analysis: &Analysis, load: &Load) -> bool {
    load.sign != Sign::Mention || listing::find(analysis, &load.name, None).is_some()
}

/// The load that a reply shows by opening with the skill's First response line. Only pasted text
/// needs this: elsewhere the line would follow a call.
fn first_response(entry: &Entry, turn: &Turn) -> Option<Load> {
    let line = text::normalise(&entry.skill.parts.first_response.as_ref()?.text);
    let is_said = turn.is_pasted && line.contains(' ') && has(&text::normalise(&turn.reply), &line);
    is_said.then(|| Load::mentioned(&entry.skill.name, turn.line))
}

/// Whether normalised `text` has `words`, whole.
fn has(text: &str, words: &str) -> bool {
    let is_edge = |side: Option<char>| side.is_none_or(|c| !c.is_ascii_alphanumeric());
    !words.is_empty()
        && text.match_indices(words).any(|(at, _)| {
            is_edge(text[..at].chars().next_back())
                && is_edge(text[at + words.len()..].chars().next())
        })
}
