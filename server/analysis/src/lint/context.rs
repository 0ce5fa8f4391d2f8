//! One skill in its library: what rules, fixes and reports ask about it, each worked out once.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use crate::base::span::Edit;
use crate::base::text::Language;
use crate::hosts::{HostSet, listing};
use crate::library::config::Profile;
use crate::library::requests::{self, Origin, Request};
use crate::library::{Entry, SkillId};
use crate::lint::finding::{Fix, FixKind};
use crate::lint::heuristics::{self, Heuristics};
use crate::lint::rules::RuleId;
use crate::predict::conflict::Conflict;
use crate::predict::trials::{self, Trial};
use crate::predict::{Analysis, Query};
use crate::syntax::skill::Skill;

pub struct Context<'a> {
    pub analysis: &'a Analysis,
    pub id: SkillId,
    pub entry: &'a Entry,
    pub skill: &'a Skill,
    given: Option<Vec<Request>>,
    rivals: OnceCell<Vec<(SkillId, u8)>>,
    conflicts: OnceCell<Vec<Conflict>>,
    trials: OnceCell<Vec<Trial>>,
    won: OnceCell<Vec<Arc<Query>>>,
    heuristics: OnceCell<Heuristics>,
}

/// How many of a skill's rivals get a finding each.
pub const RIVALS_SHOWN: usize = 5;

/// The error from which a wrong outcome on a derived request counts.
const SURE: f32 = 0.8;

impl<'a> Context<'a> {
    pub fn new(analysis: &'a Analysis, id: SkillId) -> Self {
        let entry = analysis.entry(id);
        Self {
            analysis,
            id,
            entry,
            skill: &entry.skill,
            given: None,
            rivals: OnceCell::new(),
            conflicts: OnceCell::new(),
            trials: OnceCell::new(),
            won: OnceCell::new(),
            heuristics: OnceCell::new(),
        }
    }

    /// A context whose skill is tried on `requests`, in place of its trigger-test files.
    pub fn with_requests(analysis: &'a Analysis, id: SkillId, requests: Vec<Request>) -> Self {
        Self { given: Some(requests), ..Self::new(analysis, id) }
    }

    /// The hosts that the skill is judged by: none when there is no clue.
    pub fn hosts(&self) -> HostSet {
        self.entry.place.hosts
    }

    /// Whether a model is shown a description of this skill, to choose it by.
    pub fn is_offered(&self) -> bool {
        !self.entry.manual_only() && !self.skill.listing.trim().is_empty()
    }

    /// The nearest competing skills and their overlap, worst first.
    pub fn rivals(&self) -> &[(SkillId, u8)] {
        self.rivals.get_or_init(|| {
            if self.is_offered() { self.analysis.predictor().rivals(self.id) } else { Vec::new() }
        })
    }

    /// The rivals past the pass band that the author hasn't accepted, worst first.
    pub fn contested(&self) -> impl Iterator<Item = SkillId> {
        let pass = self.analysis.config().bands.overlap[0];
        let close = self.rivals().iter().take_while(move |(_, overlap)| *overlap > pass);
        close.map(|(rival, _)| *rival).filter(|&rival| !self.excuses(RuleId::OVERLAP, rival))
    }

    /// The first few of [`contested`](Self::contested), in detail.
    pub fn conflicts(&self) -> &[Conflict] {
        let details = |rival| Conflict::new(self.analysis, self.id, rival);
        self.conflicts.get_or_init(|| self.contested().take(RIVALS_SHOWN).map(details).collect())
    }

    /// Whether the config lists this skill and `rival` as meant to overlap.
    pub fn accepts(&self, rival: SkillId) -> bool {
        self.analysis.config().accepts(&self.skill.name, self.name_of(rival))
    }

    /// Whether a rule should say nothing of `rival`: the author has accepted the pair or silenced
    /// it, the two are seldom in one list, or they fight over one name, which is the cause to report.
    pub fn excuses(&self, rule: RuleId, rival: SkillId) -> bool {
        let is_rival = |&other: &SkillId| {
            self.analysis.standing_copy(other) == self.analysis.standing_copy(rival)
        };
        let is_namesake = self
            .analysis
            .installs()
            .clash(self.id)
            .is_some_and(|clash| clash.certain && clash.others.iter().any(is_rival));
        let are_apart = self.analysis.seldom_meet(self.id, rival);
        is_namesake || are_apart || self.accepts(rival) || self.silences(rule, Some(rival))
    }

    /// What a message calls a skill. See [`Library::label`](crate::library::Library::label).
    pub fn label_of(&self, id: SkillId) -> Cow<'a, str> {
        self.analysis.label(id)
    }

    /// The bare name, as a description or the config would give it.
    pub fn name_of(&self, id: SkillId) -> &'a str {
        &self.analysis.skill(id).name
    }

    /// The skill's requests, routed.
    pub fn trials(&self) -> &[Trial] {
        self.trials.get_or_init(|| {
            trials::try_requests(self.analysis, self.id, self.requests(self.rivals()))
        })
    }

    /// The requests that should fire the skill, and do. They cost far less than all its trials.
    pub fn won(&self) -> &[Arc<Query>] {
        let won = |trials: &[Trial]| {
            let won =
                trials.iter().filter(|it| it.request.should_fire && it.reliable && it.fires());
            won.map(|it| it.query.clone()).collect()
        };
        self.won.get_or_init(|| match self.trials.get() {
            Some(trials) => won(trials),
            None => {
                let mut requests = self.requests(&[]);
                requests.retain(|request| request.should_fire);
                won(&trials::try_requests(self.analysis, self.id, requests))
            }
        })
    }

    fn requests(&self, rivals: &[(SkillId, u8)]) -> Vec<Request> {
        if !self.is_offered() {
            return Vec::new();
        }
        let given = self.given.clone().unwrap_or_else(|| requests::authored(self.entry));
        trials::completed(self.analysis, self.id, rivals, given)
    }

    /// Whether an author or a verdict may say how one of its trials should go, or goes.
    pub fn has_known_requests(&self) -> bool {
        self.given.is_some()
            || !self.entry.suites.is_empty()
            || !self.analysis.verdict_file().requests.is_empty()
    }

    /// Whether a trial's failure is reported above a hint: when it is confirmed, and under `strict`
    /// when it is predicted too.
    pub fn is_alarming(&self, trial: &Trial) -> bool {
        let is_strict = self.analysis.config().profile == Profile::Strict;
        trial.is_confirmed_wrong() || (is_strict && self.is_suspect(trial))
    }

    /// Whether a trial goes wrong in a way that is worth at least a hint. A derived request is
    /// often a fragment, so it counts only when it is in a user's words, the router is sure, and
    /// no other skill would get it first.
    pub fn is_suspect(&self, trial: &Trial) -> bool {
        let request = &trial.request;
        let is_clear = || {
            if request.should_fire {
                self.skill
                    .body
                    .examples
                    .iter()
                    .any(|example| example.quoted && example.text == request.text)
            } else {
                trial.lost_to().is_none()
            }
        };
        trial.goes_wrong()
            && (request.origin != Origin::Derived || (trial.error() >= SURE && is_clear()))
    }

    pub fn heuristics(&self) -> &Heuristics {
        self.heuristics.get_or_init(|| heuristics::run(self))
    }

    /// The most characters that the skill's hosts list in full.
    pub fn limit(&self) -> usize {
        listing::description_limit(self.hosts())
    }

    /// The most characters that a new listing may have. One that is past the limit may stay as long.
    pub fn longest_rewording(&self) -> usize {
        self.limit().max(self.skill.listing.chars().count())
    }

    /// The edit that makes the listing read `new`, unless that grows it past the host's limit.
    pub fn reword(&self, new: &str) -> Option<Edit> {
        let fits = new.chars().count() <= self.longest_rewording();
        let editable = !self.entry.place.read_only && new != self.skill.listing;
        (fits && editable).then(|| self.skill.edit_listing(new))?
    }

    /// A fix that adds English words to the listing, making it read `new`.
    pub fn wording_fix(&self, title: &str, new: &str) -> Option<Fix> {
        Some(Fix::new(
            FixKind::Wording,
            format!("{title}{}", self.language_note()),
            self.id,
            self.reword(new)?,
        ))
    }

    /// What a title must add when its fix puts English into this skill's description.
    pub fn language_note(&self) -> &'static str {
        if self.skill.language == Language::English { "" } else { " (adds English text)" }
    }
}
